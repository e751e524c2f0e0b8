"""What `errata` may change in a mission."""

from collections.abc import Iterator, Mapping

from sim.analysis import levers
from sim.analysis.levers import Lever, along
from sim.core.language import later, name
from sim.games.magamance.ids import Objective
from sim.games.magamance.keys.battle import BattleSettings


def _inches(number: float) -> str:
    return later("{n:g} {n:inch|inches}", n=number)


def _times(number: float) -> str:
    return later("{n:.0%}", n=number)


def of_a_mission(settings: BattleSettings, id_: str, points: Mapping[str, int]) -> Iterator[Lever]:
    """`points` are those of each side."""
    rules, mission, key = settings.rules, settings.rules.missions[id_], f"rules.missions.{id_}"
    for side, usual in points.items():
        orders, who = getattr(mission, side), name(side)
        other = (
            sum(points.values()) - usual
        )  # players choose the budget, so the ratio is what counts
        yield levers.points(f"{side}.points", later("the {side}'s points", side=who), usual, other)
        rule = later("the depth of the {side}'s zone", side=who)
        yield from levers.depth(f"{key}.{side}.zone", rule, orders.zone, _inches)
        if orders.clearance:
            rule = later("the {side}'s distance from the centre", side=who)
            distances = range(0, 22, 3)
            yield along(f"{key}.{side}.clearance", rule, orders.clearance, distances, _inches, 24)
        if orders.exit != "none":
            rule = later("the first turn on which the {side} may leave", side=who)
            yield along(f"{key}.{side}.exit_turn", rule, orders.exit_turn, range(1, 6), span=5)
    rule = later("the turns that are always played")
    yield along("rules.turns", rule, rules.turns, range(3, 9), levers.turns)
    sides = {side: later("the {side}", side=name(side)) for side in points}
    sides["roll_off"] = later("the winner of a roll-off")
    yield levers.among(f"{key}.first", later("the first turn"), str(mission.first), sides, 0.2)
    rule, density = later("the amount of terrain"), settings.terrain.density
    yield along("terrain.density", rule, density, (0.5, 1.5, 2), _times)
    if mission.objective >= Objective.CAPTURE:
        rule = later("the distance at which a marker is held")
        yield along("rules.markers.reach", rule, rules.markers.reach, (1, 6, 9), _inches, 12)
    if "teleporter" in mission.special:
        rule = later("the teleporter's reach")
        yield along("rules.teleporter", rule, rules.teleporter, (0, 3, 9), _inches, 12)
    if "rising_sun" in mission.special:
        rule = later("the roll for sunrise")
        yield along("rules.sunrise", rule, rules.sunrise, range(2, 7), span=6)
