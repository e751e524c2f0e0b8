"""Looking units up, measuring between them, and counting their models."""

import math
from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import WIDTH, before, lowest
from sim.core.kernels.spans import span
from sim.games.magamance.ids import MAX_GUNS, NOBODY, Fire, Kind, Role, Skill
from sim.games.magamance.rules import bases
from sim.games.magamance.rules.bases import FAR as FAR
from sim.games.magamance.rules.state import Battle, Model, Place, Unit
from sim.tabletop.geometry import length

_MOB = 10  # a larger one is fearless
_SYNAPSE = 12.0
_TOUGHNESS, _WEAPON_SKILL, _INITIATIVE = range(3)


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
def asked(battle: Battle, unit: Unit, ask: int) -> bool:
    """Whether the rules are putting this question to the unit's player."""
    return battle.moment.ask == ask and battle.moment.side == unit.side


@inline_kernel
def asked_about(battle: Battle, unit: Unit, ask: int) -> bool:
    now = battle.moment
    return now.ask == ask and now.unit == unit.number and not now.answered


@inline_kernel
def ready(unit: Unit) -> bool:
    return on_table(unit) and not (unit.combat or unit.pinned or unit.surprised)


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


@inline_kernel
def nearest_model(battle: Battle, unit: Unit, x: float, y: float) -> Model:
    return nth(battle, unit, bases.nearest(battle.bases, unit.lead, unit.alive, x, y))


@inline_kernel
def around(battle: Battle, first: int, end: int, x: float, y: float, reach: float) -> int:
    """Put in `battle.found` the units of a range that are on the table and seem within reach."""
    count = 0
    while first < end:
        near = bases.overlapped(battle.spreads, first, reach + 2 * bases.GRAZE, x, y)
        near &= before(end - first)
        while near:
            battle.found[count] = first + lowest(near)
            count += on_table(battle.units[battle.found[count]])
            near &= near - 1
        first += WIDTH
    return count


@inline_kernel
def enemies_around(battle: Battle, unit: Unit, reach: float) -> int:
    enemy = battle.sides[1 - unit.side]
    return around(battle, enemy.first, enemy.end, unit.x, unit.y, reach)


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
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        least = min(least, between(model, nearest_model(battle, other, model.x, model.y)))
    return least


@kernel
def in_synapse(battle: Battle, unit: Unit) -> bool:
    for friend in army(battle, unit.side):
        leads = has(friend.any_rules, Skill.SYNAPSE) and friend.player == unit.player
        if leads and on_table(friend) and gap(battle, unit, friend) <= _SYNAPSE:
            return True
    return False


@kernel
def fearless(battle: Battle, unit: Unit) -> bool:
    """A character is as fearless as the unit that it leads."""
    mob = has(unit.own_rules, Skill.MOB_RULE) and unit.alive > _MOB
    return armoured(unit) or has(unit.own_rules, Skill.FEARLESS) or mob or in_synapse(battle, unit)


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
    unit.spread = math.sqrt(spread) + unit.radius
    bases.put(battle.spreads, unit.number, unit.x, unit.y, unit.spread)


@kernel
def carry(battle: Battle, vehicle: Unit) -> None:
    """Its passengers, if it has any, are where it is."""
    if vehicle.cargo != NOBODY:
        unit = battle.units[vehicle.cargo]
        unit.x, unit.y, unit.spread = vehicle.x, vehicle.y, vehicle.spread
        for rank in range(unit.alive):
            nth(battle, unit, rank).x, nth(battle, unit, rank).y = vehicle.x, vehicle.y


@kernel
def _add_guns(unit: Unit, gun: int, count: int) -> None:
    for battery in span(unit.batteries, 0, unit.battery_count):
        if battery.gun == gun:
            battery.count += count
            return
    if unit.battery_count < MAX_GUNS:
        battery = unit.batteries[unit.battery_count]
        battery.gun, battery.count = gun, count
        unit.battery_count += 1


@inline_kernel
def guns_at_once(model: Model) -> int:
    return 1 if model.kit.kind < Kind.MONSTER else 2 if model.kit.kind == Kind.MONSTER else MAX_GUNS


@kernel
def _size_up(battle: Battle, unit: Unit) -> None:
    """What players need to know of a unit: its guns, and whether it shoots or brawls."""
    blows = fire = reach = still = 0.0
    unit.battery_count = alike = 0
    for rank in range(unit.alive):
        model, alike = nth(battle, unit, rank), alike + 1
        if rank + 1 < unit.alive and not armoured(unit):
            after = nth(battle, unit, rank + 1)
            if (after.profile == model.profile) & (after.unit == model.unit):
                continue
        kit = model.kit
        blows, fire = blows + alike * kit.blows, fire + alike * kit.fire
        reach += alike * kit.fire * kit.reach
        for slot in range(min(kit.gun_count, guns_at_once(model))):
            if not has(model.lost_guns | model.spent_guns, slot):
                _add_guns(unit, kit.guns[slot], alike)
        if kit.gun_count and not relentless(model):
            still += alike * kit.fire * (battle.laws.guns[kit.guns[0]].type == Fire.HEAVY)
        alike = 0
    unit.longest = 0.0
    for battery in span(unit.batteries, 0, unit.battery_count):
        unit.longest = max(unit.longest, battle.laws.guns[battery.gun].range)
    unit.brawler = blows > fire and unit.kind != Kind.VEHICLE
    unit.planted = still > 0.4 * fire
    unit.reach = reach / fire if fire else 1.0


@inline_kernel
def _value(model: Model, which: int) -> int:
    kit = model.kit
    return kit.t if which == _TOUGHNESS else kit.ws if which == _WEAPON_SKILL else kit.i


@kernel
def _majority(battle: Battle, unit: Unit, which: int) -> int:
    """The value that most of its models have, and the highest of those on a tie."""
    best, most = _value(battle.models[unit.typical], which), 0
    for rank in range(unit.alive):
        most += _value(nth(battle, unit, rank), which) == best
    for value in range(11 * (2 * most <= unit.alive)):
        count = 0
        for rank in range(unit.alive):
            count += _value(nth(battle, unit, rank), which) == value
        if count > most or (count == most and value > best):
            best, most = value, count
    return best


@kernel
def _enrol(battle: Battle, unit: Unit, own: Unit) -> None:
    for model in span(battle.models, own.first, own.end):
        if model.wounds > 0:
            model.slot = unit.lead + unit.alive
            battle.living[model.slot] = model.number
            bases.put(battle.bases, model.slot, model.x, model.y, model.kit.radius)
            unit.alive += 1
            unit.all_rules &= model.kit.rules
            unit.any_rules |= model.kit.rules
            unit.leadership = max(unit.leadership, model.kit.ld)
            unit.radius = max(unit.radius, model.kit.radius)
            unit.worth += model.kit.points


@kernel
def roll_call(battle: Battle, unit: Unit) -> None:
    unit.alive = unit.allotted = unit.leadership = unit.any_rules = 0
    unit.all_rules, unit.worth, unit.radius, unit.bereaved = -1, 0.0, 0.0, False
    if unit.escort != NOBODY:
        _enrol(battle, unit, battle.units[unit.escort])
    _enrol(battle, unit, unit)
    if unit.alive:
        # Leaders come first in a list, so the middle model is one of the rank and file.
        unit.typical = battle.living[unit.lead + (unit.alive - 1) // 2]
        unit.own_rules = nth(battle, unit, unit.alive - 1).kit.rules
        if has(unit.own_rules, Skill.MOB_RULE):
            unit.leadership = max(unit.leadership, min(unit.alive, _MOB))
        unit.toughness = _majority(battle, unit, _TOUGHNESS)
        unit.weapon_skill = _majority(battle, unit, _WEAPON_SKILL)
        unit.initiative = _majority(battle, unit, _INITIATIVE)
        unit.immobilised = battle.models[unit.typical].immobilised
        locate(battle, unit)
        _size_up(battle, unit)
