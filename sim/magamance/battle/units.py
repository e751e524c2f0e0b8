"""Looking units up, counting their models, and what follows when none is left."""

import math
from collections.abc import Iterable

from sim.core.dice import Dice, note
from sim.core.events import event
from sim.core.kernel import inline_kernel, kernel
from sim.core.spans import span
from sim.magamance.battle.state import Arrival, Battle, Model, Place, Unit
from sim.magamance.ids import (
    MAX_GUNS,
    NOBODY,
    Fate,
    Fire,
    Kind,
    Objective,
    Role,
    Skill,
    Special,
)
from sim.tabletop.crowd import lift
from sim.tabletop.geometry import length
from sim.tabletop.sight import BASE_RADIUS

LEAVES = event("leaves", "{who} leaves the table: {state}", who="fighter", state=Place)
LOST = event("unit_lost", "{unit} is lost: {state}", unit="unit", state=Place)
RECYCLED = event("recycled", "{unit} goes back into reserve, at full strength", unit="unit")

FAR = 1e9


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
    return armoured(unit) or has(unit.own_rules, Skill.FEARLESS)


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
def is_hull(model: Model) -> bool:
    return model.kit.radius > BASE_RADIUS


@kernel
def pick_up(battle: Battle, model: Model) -> None:
    """It keeps its position, but is in nobody's way."""
    if is_hull(model):
        battle.hulls[model.hull].x = FAR
    else:
        lift(battle.crowd, model.number)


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
        else:
            pick_up(battle, model)
    if unit.alive:
        # Like models stand together in a list, so any majority includes the middle one.
        unit.typical = battle.living[unit.lead + (unit.alive - 1) // 2]
        unit.own_rules = nth(battle, unit, unit.alive - 1).kit.rules
        locate(battle, unit)
        _size_up(battle, unit)


@kernel
def standing(battle: Battle, unit: Unit) -> int:
    """Its own models, without a character who has joined them."""
    count = 0
    for model in span(battle.models, unit.first, unit.end):
        count += model.wounds > 0
    return count


@kernel
def kill_points(battle: Battle, unit: Unit) -> float:
    """What the enemy scores for destroying it."""
    objective, weights = battle.terms.objective, battle.laws.rules.kill_points
    if objective == Objective.DESTRUCTION:
        return unit.points
    if objective == Objective.WEIGHTED_KILLS:
        light = unit.role == Role.TROOPS or unit.role == Role.TRANSPORT
        return weights.hq if unit.role == Role.HQ else weights.troops if light else weights.other
    return 1.0 if objective < Objective.CAPTURE else 0.0


@kernel
def _recycle(battle: Battle, unit: Unit) -> None:
    for model in span(battle.models, unit.first, unit.end):
        model.wounds, model.lost_guns, model.immobilised = model.kit.w, 0, False
        model.shaken = model.stunned = 0
    if unit.ride != NOBODY:
        battle.units[unit.ride].cargo = NOBODY
    unit.place, unit.arrival, unit.due = Place.RESERVE, Arrival.EDGE, battle.turn + 1
    unit.ride = unit.cargo = NOBODY
    roll_call(battle, unit)
    note(battle.fate, RECYCLED, unit.label)


@kernel
def _lose(battle: Battle, unit: Unit, place: int) -> None:
    note(battle.fate, LOST, unit.label, place)
    unit.place, unit.alive, unit.combat, unit.pinned, unit.fleeing = place, 0, 0, 0, False
    unit.fate = max(unit.fate, Fate.MAULED if place == Place.FLED else Fate.WIPED_OUT)
    battle.sides[1 - unit.side].score += kill_points(battle, unit)
    if (special(battle, Special.ENDLESS_TROOPS) and unit.role == Role.TROOPS) or (
        special(battle, Special.ENDLESS_WAR) and not armoured(unit)
    ):
        _recycle(battle, unit)


@kernel
def _part(battle: Battle, unit: Unit) -> Unit:
    """Make the unit's character a unit of its own again, in the same plight."""
    escort = battle.units[unit.escort]
    unit.escort, unit.lead = NOBODY, unit.first
    escort.place, escort.ride, escort.combat = unit.place, unit.ride, unit.combat
    escort.fleeing, escort.pinned, escort.mustered = unit.fleeing, unit.pinned, unit.mustered
    escort.fought, escort.fired_at = unit.fought, unit.fired_at
    escort.moved, escort.charged, escort.may_assault = unit.moved, unit.charged, unit.may_assault
    roll_call(battle, escort)
    return escort


@kernel
def recount(battle: Battle, unit: Unit, lost_as: int) -> None:
    """Take the fallen away. A character and the unit that it leads are each lost by themselves."""
    if unit.escort != NOBODY and not (
        standing(battle, unit) and standing(battle, battle.units[unit.escort])
    ):
        escort = _part(battle, unit)
        if not escort.alive:
            escort.ride = NOBODY
            _lose(battle, escort, lost_as)
        elif unit.place == Place.EMBARKED:
            battle.units[unit.ride].cargo, unit.ride = escort.number, NOBODY
    roll_call(battle, unit)
    if not unit.alive:
        _lose(battle, unit, lost_as)


@kernel
def count_loss(battle: Battle, model: Model) -> None:
    side = battle.sides[battle.units[model.unit].side]
    model.wounds = 0
    side.losses += 1
    side.points_lost += model.kit.points


@kernel
def take_off(battle: Battle, unit: Unit, place: int) -> None:
    """Lift a unit from the table, unharmed."""
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        pick_up(battle, model)
        if on_table(unit):
            note(battle.fate, LEAVES, model.label, place)
    unit.place = place


@kernel
def remove(battle: Battle, unit: Unit, place: int) -> None:
    """The whole unit is lost at once."""
    take_off(battle, unit, place)
    for rank in range(unit.alive):
        count_loss(battle, nth(battle, unit, rank))
    recount(battle, unit, place)
