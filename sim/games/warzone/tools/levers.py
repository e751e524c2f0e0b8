"""What `errata` may change in a scenario."""

import re
from collections.abc import Iterator

from sim.analysis import levers
from sim.analysis.levers import Lever, along
from sim.core.language import later, name
from sim.games.warzone.experiments.battle.order_of_battle import OrderOfBattle
from sim.games.warzone.keys.scenarios import TerrainStyle, Victory

_FLANKS = re.compile(r"at -(\d+(?:\.\d+)?) (0 \S+ x \S+) \+ at \1 \2")


def _pas(number: float) -> str:
    return later("{n:g} pas", n=number)


def _percent(share: float) -> str:
    return later("{n:.0%}", n=share)


def of_a_scenario(order: OrderOfBattle) -> Iterator[Lever]:
    settings, scenario = order.settings, order.scenario
    budgets = [_budget(order, side) for side in order.sides]
    for side, (key, points), (_, other) in zip(order.sides, budgets, budgets[::-1], strict=True):
        # Where the book prints no budget, only the ratio can go into it.
        against = other if key in settings.unprinted else 0
        yield levers.points(key, later("the {side}'s points", side=name(side)), points, against)
        yield from _zone(f"{order.key}.{side}_zone", side, getattr(scenario, f"{side}_zone"))
    if last := order.deadline:
        key = "deadline" if settings.deadline else f"{order.key}.deadline"
        turns = range(max(last - 4, 2), last + 7)
        yield along(key, later("the length of the game"), last, turns, levers.turns)
    least = min(scenario.tables, default=36)
    sizes = (size for size in range(36, 73, 6) if size >= least)
    yield along("rulings.table_size", later("the table's size"), order.width, sizes, _pas)
    amounts = {
        "sparse": later("half as much"),
        "usual": later("the usual amount"),
        "dense": later("half as much again"),
    }
    usual = TerrainStyle.ids()[settings.terrain]
    yield levers.among("terrain", later("the amount of scattered terrain"), usual, amounts, 0.5)
    yield from _special_numbers(order)


def _budget(order: OrderOfBattle, side: str) -> tuple[str, int]:
    """The key that sets a side's points, and their number."""
    if points := getattr(order.settings, side).points:
        return f"{side}.points", points
    if side in order.barracks.lists:
        return f"{side}.points", order.barracks.points(side)
    return f"{order.key}.{side}_points", getattr(order.scenario, f"{side}_points")


def _zone(key: str, side: str, area: str) -> list[Lever]:
    if flanks := _FLANKS.fullmatch(area):
        rule = later("the distance from the table's middle to the {side}'s zones", side=name(side))
        printed = float(flanks[1])

        def moved(pas: float) -> str:
            return f"at -{pas:g} {flanks[2]} + at {pas:g} {flanks[2]}"

        distances = (printed + 3 * step for step in range(-2, 5) if printed + 3 * step > 0)
        return [along(key, rule, printed, distances, _pas, span=24, value=moved)]
    return levers.depth(key, later("the depth of the {side}'s zone", side=name(side)), area, _pas)


def _special_numbers(order: OrderOfBattle) -> Iterator[Lever]:
    settings, rules = order.settings, order.settings.rules
    if order.victory == Victory.DEMOLITION:
        rule, printed = later("the modifier to defuse"), rules.demolition.defuse_modifier
        modifiers = range(printed - 6, printed + 7)
        yield along("rules.demolition.defuse_modifier", rule, printed, modifiers, span=10)
        rule, printed = later("the fuse's length"), settings.rulings.sabotage_fuse
        yield along("rulings.sabotage_fuse", rule, printed, range(6), levers.turns, span=3)
    if order.victory == Victory.CONVOY:
        rule = later("the share of the convoy that must get through")
        shares = (twentieths / 20 for twentieths in range(2, 19))
        yield along("rules.convoy.share", rule, rules.convoy.share, shares, _percent)
    if order.victory == Victory.ESCORT:
        personality = settings.profiles["personality"]
        rule = later("the personality's BLE")
        yield along("profiles.personality.wounds", rule, personality.wounds, range(1, 9))
        rule = later("the personality's DEP")
        yield along("profiles.personality.move", rule, personality.move, range(2, 7))
    if order.victory == Victory.AIRLIFT:
        rule, printed = later("the helicopter's first turn"), rules.airlift.first_landing
        yield along("rules.airlift.first_landing", rule, printed, range(2, order.last_turn + 1))
        rule = later("the attackers needed to overrun the pad")
        yield along("rules.airlift.overrun", rule, rules.airlift.overrun, (2, 3, 4, 6, 8, 10))
    if "horde" in order.scenario.special:
        key = f"rules.horde.{settings.difficulty}.reinforcement_share"
        rule, printed_share = later("the reinforcements"), order.horde.reinforcement_share
        yield along(key, rule, printed_share, (0, 0.25, 0.5, 0.75, 1.5, 2), _percent, span=1)
