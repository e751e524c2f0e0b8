"""What `rank` lets a side choose: its list, its way of playing, fortifications and mines."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sim.analysis.choices import Menu, Slot, usual_first
from sim.games.warzone.experiments.battle.order_of_battle import OrderOfBattle
from sim.games.warzone.ids import MAX_WORKS

_FORTIFICATIONS = (2, 4, 8, 16, 24, MAX_WORKS)
_MINES = (2, 4, 8, 16)
_MOST_SPENT = 0.4  # of a side's points, on one kind


def of_a_side(order: OrderOfBattle, side: str, styles: Iterable[str]) -> Menu:
    settings, force = order.settings, order.forces[order.sides.index(side)]
    own, slots = getattr(settings, side), []
    undead = {name for name, profile in order.barracks.profiles.items() if profile.undead}

    def is_living(units: list[list[str]]) -> bool:
        return not all(name in undead for unit in units for name in unit)

    slots.append(Slot(f"{side}.doctrine", usual_first(own.doctrine, list(styles))))
    if not is_living(force.listed):  # a horde has no list to pick, and nobody to dig or lay mines
        return Menu(side, slots)
    lists = [
        name
        for name, army in settings.armies.items()
        if is_living(army.listed(settings.profiles, ""))
    ]
    usual = order.scenario.attacker_army if side == "attacker" else "line"
    slots.append(Slot(f"{side}.army", usual_first(usual, lists)))
    from_a_file = side in order.barracks.lists and not own.points
    points = order.barracks.points(side) if from_a_file else own.points or force.allowance
    fortifications = vars(settings.rules.fortifications)
    slots += _purchases(f"{side}.fortifications", fortifications, _FORTIFICATIONS, points)
    slots += _purchases(f"{side}.mines", settings.rules.mines, _MINES, points)
    return Menu(side, slots, {f"{side}.points": points} if from_a_file else {})


def _purchases(
    key: str, kinds: Mapping[str, Any], counts: Iterable[int], points: int
) -> Iterator[Slot]:
    for name, kind in kinds.items():
        affordable = [count for count in counts if count * kind.cost <= _MOST_SPENT * points]
        options = [f"{count} {name}" for count in affordable]
        yield Slot(key, ["none", *options], [0, *(count * kind.cost for count in affordable)])
