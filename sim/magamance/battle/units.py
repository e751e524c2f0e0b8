"""Looking units up, measuring between them, and counting their models."""

import math
from collections.abc import Iterable

from sim.core.dice import Dice
from sim.core.kernel import inline_kernel, kernel
from sim.core.spans import span
from sim.magamance.battle import bases
from sim.magamance.battle.bases import FAR as FAR
from sim.magamance.battle.state import Battle, Model, Place, Unit
from sim.magamance.ids import (
    MAX_GUNS,
    NOBODY,
    Fire,
    Kind,
    Role,
    Skill,
)
from sim.tabletop.geometry import length

_MOB = 10  # a larger one is fearless


@inline_kernel
def has(rules: int, rule: int) -> bool:
    return (rules >> rule) & 1 != 0


@inline_kernel
def special(battle: Battle, rule: int) -> bool:
    return has(battle.terms.special, rule)


@inline_kernel
def dice_of(battle: Battle, unit: Unit) -> Dice:
    return battle.sides[unit.side].dice


@inline_kernel
def army(battle: Battle, side: int) -> Iterable[Unit]:
    return span(battle.units, battle.sides[side].first, battle.sides[side].end)


@inline_kernel
def everyone(battle: Battle) -> Iterable[Unit]:
    return span(battle.units, 0, battle.unit_count)


@inline_kernel
def nth(battle: Battle, unit: Unit, rank: int) -> Model:
    """Among those alive at the last `recount`: the victims of a volley stay until it ends."""
    return battle.models[battle.living[unit.lead + rank]]


@inline_kernel
def on_table(unit: Unit) -> bool:
    return unit.place == Place.TABLE


@inline_kernel
def armoured(unit: Unit) -> bool:
    return unit.kind >= Kind.WALKER


@inline_kernel
def fearless(unit: Unit) -> bool:
    """A character is as fearless as the unit that it leads."""
    mob = has(unit.own_rules, Skill.MOB_RULE) and unit.alive > _MOB
    return armoured(unit) or has(unit.own_rules, Skill.FEARLESS) or mob


@inline_kernel
def relentless(model: Model) -> bool:
    kind = model.kit.kind
    return kind == Kind.BIKE or kind >= Kind.MONSTER or has(model.kit.rules, Skill.RELENTLESS)


@inline_kernel
def scoring(unit: Unit) -> bool:
    return (
        unit.role == Role.TROOPS
        and not (armoured(unit) or unit.fleeing or has(unit.own_rules, Skill.SWARM))
        and (on_table(unit) or unit.place == Place.EMBARKED)
    )


@inline_kernel
def rough_gap(unit: Unit, other: Unit) -> float:
    """By eye: never more than the true gap between the nearest bases."""
    return length(unit.x - other.x, unit.y - other.y) - unit.spread - other.spread


@kernel
def nearest_model(battle: Battle, unit: Unit, x: float, y: float) -> Model:
    best, least = 0, FAR
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        squared = (model.x - x) ** 2 + (model.y - y) ** 2
        if squared < least:
            best, least = rank, squared
    return nth(battle, unit, best)


@kernel
def line_up(battle: Battle, unit: Unit) -> None:
    """For `nearest_in_line`, which is quicker than `nearest_model` when many ask."""
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        bases.put(battle.lined_up, rank, model.x, model.y, model.kit.radius)
    bases.close(battle.lined_up, unit.alive)


@inline_kernel
def nearest_in_line(battle: Battle, unit: Unit, model: Model) -> Model:
    return nth(battle, unit, bases.nearest(battle.lined_up, model.x, model.y))


@inline_kernel
def gap_to(model: Model, x: float, y: float) -> float:
    return length(model.x - x, model.y - y) - model.kit.radius


@inline_kernel
def between(model: Model, other: Model) -> float:
    return gap_to(model, other.x, other.y) - other.kit.radius


@kernel
def distance(battle: Battle, unit: Unit, x: float, y: float) -> float:
    """From the nearest base, or from the hull of the transport."""
    body = battle.units[unit.ride] if unit.place == Place.EMBARKED else unit
    return gap_to(nearest_model(battle, body, x, y), x, y)


@kernel
def gap(battle: Battle, unit: Unit, other: Unit) -> float:
    least = FAR
    line_up(battle, other)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        least = min(least, between(model, nearest_in_line(battle, other, model)))
    return least


@kernel
def nearest_enemy(battle: Battle, side: int, x: float, y: float) -> tuple[int, float]:
    """The unit, or NOBODY, and about how far its nearest base is."""
    number, least = NOBODY, FAR
    for enemy in army(battle, 1 - side):
        if on_table(enemy):
            away = length(enemy.x - x, enemy.y - y) - enemy.spread
            if away < least:
                number, least = enemy.number, away
    return number, least


@kernel
def locate(battle: Battle, unit: Unit) -> None:
    x = y = spread = 0.0
    for rank in range(unit.alive):
        x += nth(battle, unit, rank).x
        y += nth(battle, unit, rank).y
    unit.x, unit.y = x / unit.alive, y / unit.alive
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        spread = max(spread, (model.x - unit.x) ** 2 + (model.y - unit.y) ** 2)
    unit.spread = math.sqrt(spread) + battle.models[unit.typical].kit.radius


@kernel
def _add_gun(unit: Unit, gun: int) -> None:
    for battery in span(unit.batteries, 0, unit.battery_count):
        if battery.gun == gun:
            battery.count += 1
            return
    if unit.battery_count < MAX_GUNS:
        unit.batteries[unit.battery_count].gun, unit.batteries[unit.battery_count].count = gun, 1
        unit.battery_count += 1


@inline_kernel
def guns_at_once(model: Model) -> int:
    return 1 if model.kit.kind < Kind.MONSTER else 2 if model.kit.kind == Kind.MONSTER else MAX_GUNS


@kernel
def _size_up(battle: Battle, unit: Unit) -> None:
    """What the bots need to know of a unit: its guns, and whether it shoots or brawls."""
    blows = fire = reach = still = 0.0
    unit.battery_count = 0
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        kit = model.kit
        blows, fire, reach = blows + kit.blows, fire + kit.fire, reach + kit.fire * kit.reach
        for slot in range(min(kit.gun_count, guns_at_once(model))):
            if not has(model.lost_guns, slot):
                _add_gun(unit, kit.guns[slot])
        if kit.gun_count and not relentless(model):
            still += kit.fire * (battle.laws.guns[kit.guns[0]].type == Fire.HEAVY)
    unit.brawler = blows > fire and unit.kind != Kind.VEHICLE
    unit.planted = still > 0.4 * fire
    unit.reach = reach / fire if fire else 1.0


@kernel
def roll_call(battle: Battle, unit: Unit) -> None:
    unit.alive = unit.allotted = unit.leadership = unit.any_rules = 0
    unit.all_rules, unit.worth = -1, 0.0
    for model in span(battle.models, unit.lead, unit.end):
        if model.wounds > 0:
            battle.living[unit.lead + unit.alive] = model.number
            unit.alive += 1
            unit.all_rules &= model.kit.rules
            unit.any_rules |= model.kit.rules
            unit.leadership = max(unit.leadership, model.kit.ld)
            unit.worth += model.kit.points
    if unit.alive:
        # Like models stand together in a list, so any majority includes the middle one.
        unit.typical = battle.living[unit.lead + (unit.alive - 1) // 2]
        unit.own_rules = nth(battle, unit, unit.alive - 1).kit.rules
        if has(unit.own_rules, Skill.MOB_RULE):
            unit.leadership = max(unit.leadership, min(unit.alive, _MOB))
        locate(battle, unit)
        _size_up(battle, unit)
