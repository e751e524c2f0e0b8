"""What `price` can put a price on, each as a battle in which one side gets it for free."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count, groupby
from typing import Any

from sim.analysis import markets
from sim.analysis.markets import STAKE, Gift
from sim.core.errors import InputError, shown
from sim.core.language import later
from sim.games.warzone.experiments.battle.experiment import Warzone
from sim.games.warzone.experiments.battle.forces import PERSONALITY, Force
from sim.games.warzone.keys import armies
from sim.games.warzone.keys.sides import HANDS

_PIECES = 12  # fortifications or mines in a gift, if there is room
_SQUAD = 5
_OWN_LIST = "as_priced"
# For each characteristic, one figure in so many gets +1. More would decide the battle alone.
_CHARACTERISTICS = {
    "combat": 1,
    "shooting": 1,
    "leadership": 1,
    "actions": 2,
    "wounds": 3,
    "strength": 1,
    "move": 1,
    "armour": 1,
}


class Market(markets.Market):
    battle: Warzone

    def __init__(self, battle: Warzone, side: Any) -> None:
        self.battle, self.scenario = battle, battle.scenario
        self.side = self.side_among(battle.order().sides, side)
        self._force = self._force_in(battle)
        self._barracks = battle.order().barracks
        self._units = [[own for own in unit if own != PERSONALITY] for unit in self._force.units]
        self.points = self.spent(battle)
        self._stake = round(STAKE * self.points)

    def _force_in(self, battle: Warzone) -> Force:
        return next(force for force in battle.order().forces if force.name == self.side)

    def spent(self, battle: Warzone) -> int:
        force, rules = self._force_in(battle), battle.rules
        figures = [own for unit in force.units for own in unit if own != PERSONALITY]
        profiles = battle.order().barracks.profiles
        return (
            sum(profiles[own].cost for own in figures)
            + sum(rules.mines[own].cost for own in force.mines)
            + sum(int(getattr(rules.fortifications, own).cost) for own in force.fortifications)
        )

    def yardstick(self) -> Warzone:
        return self.battle.changed({f"{self.side}.points": self.points + self._stake})

    def kinds(self) -> dict[str, list[str]]:
        battle = self.battle
        return {
            "figures": [name for name in self._barracks.profiles if name != PERSONALITY],
            "fortifications": list(vars(battle.rules.fortifications)),
            "mines": list(battle.rules.mines),
            "characteristics": list(_CHARACTERISTICS),
        }

    def _written_unit(self, word: str) -> str:
        unit = armies.resolved(word, self.kinds()["figures"], "items")
        if not 0 < sum(number for number, _ in unit) <= armies.MAX_UNIT:
            raise InputError(
                later(
                    "{word} must have 1 to {most} figures.", word=shown(word), most=armies.MAX_UNIT
                )
            )
        return _written([name for number, name in unit for _ in range(number)])

    def _gift(self, kind: str, item: str) -> Gift:
        if kind == "characteristics":
            return self._improved(item)
        if kind in ("fortifications", "mines"):
            return self._works(kind, item)
        return self._figures(kind.removesuffix("s"), item, 1.0)

    def at_cost(self, gift: Gift, cost: float) -> Gift | None:
        if gift.cost and gift.kind in ("figure", "unit"):
            with suppress(InputError):  # too many to field, or a cost past its limit
                return self._figures(gift.kind, gift.item, cost / gift.cost)
        return None

    def _figures(self, kind: str, item: str, markup: float) -> Gift:
        """A `markup` goes on copies of their profiles, since both armies may use the same ones."""
        profiles = self._barracks.profiles
        unit = [name for n, name in armies.resolved(item, profiles, "items") for _ in range(n)]
        costs = {name: max(1, round(markup * profiles[name].cost)) for name in unit}
        tagged = {
            f"{name}_tagged": vars(profiles[name]) | {"cost": cost}
            for name, cost in costs.items()
            if markup != 1
        }
        cost, listed = sum(costs[name] for name in unit), sum(profiles[name].cost for name in unit)
        copies = max(1, round(self._stake / cost))
        alone = kind == "unit" or profiles[item].officer or profiles[item].vehicle
        size, unit = 1 if alone else _SQUAD, [name + "_tagged" * bool(tagged) for name in unit]
        extra = [unit * min(size, copies - first) for first in range(0, copies, size)]
        battle = self._fielding(self._units + extra, copies * cost, {}, tagged)
        return Gift(item, kind, listed, copies, battle)

    def _works(self, kind: str, item: str) -> Gift:
        rules, copies = self.battle.rules, _PIECES
        cost = (rules.mines[item] if kind == "mines" else getattr(rules.fortifications, item)).cost
        while True:
            bought = {f"{self.side}.{kind}": _written(getattr(self._force, kind) + [item] * copies)}
            try:
                battle = self._fielding(self._units, copies * cost, bought)
            except InputError:
                if not (copies := copies // 2):
                    raise
            else:
                return Gift(item, kind.removesuffix("s"), cost, copies, battle)

    def _improved(self, characteristic: str) -> Gift:
        """On copies of the side's profiles, since the enemy may use the same ones."""
        places, every = count(), _CHARACTERISTICS[characteristic]
        marked = [[(own, next(places) % every == 0) for own in unit] for unit in self._units]
        chosen = [own for unit in marked for own, better in unit if better]
        profiles = self._barracks.profiles
        copies = {
            f"{own}_better": vars(profiles[own])
            | {characteristic: getattr(profiles[own], characteristic) + 1}
            for own in chosen
        }
        units = [[own + "_better" * better for own, better in unit] for unit in marked]
        battle = self._fielding(units, 0, {}, copies)
        return Gift(f"+1 {characteristic}", "characteristic", None, len(chosen), battle)

    def _fielding(
        self,
        units: list[list[str]],
        extra: int,
        changes: dict[str, Any],
        profiles: Mapping[str, dict[str, Any]] = {},
    ) -> Warzone:
        """The battle in which the side has exactly these units, which may use further profiles.

        Its list gives way to keys, so what came from a spreadsheet is copied into keys too.
        """
        barracks = self._barracks
        fielded = dict.fromkeys(own for unit in units for own in unit)
        copied = [own for own in fielded if own in profiles or own in barracks.names]
        for own in copied:
            profile = dict(profiles.get(own) or vars(barracks.profiles[own]))
            for hand in HANDS:
                if (weapon := profile[hand]) in barracks.weapon_names:
                    profile[hand] = f"{weapon}_{_OWN_LIST}"
                    changes = changes | _keys(
                        f"weapons.{profile[hand]}", vars(barracks.weapons[weapon])
                    )
            changes = changes | _keys(f"profiles.{own}_{_OWN_LIST}", profile)
        units = [[own + f"_{_OWN_LIST}" * (own in copied) for own in unit] for unit in units]
        most = armies.MAX_UNIT  # only a horde's are larger, and it forms its squads again
        listed = [_written(own[n : n + most]) for own in units for n in range(0, len(own), most)]
        return self.battle.changed(
            changes
            | {f"armies.{_OWN_LIST}.units": listed, f"{self.side}.army": _OWN_LIST}
            | {f"{self.side}.points": self.points + extra}
        )


def _keys(group: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{group}.{name}": value for name, value in values.items()}


def _written(ids: Sequence[str]) -> str:
    runs = [(len(list(run)), name) for name, run in groupby(ids)]
    return " + ".join(f"{number} {name}" if number > 1 else name for number, name in runs)
