"""Moving a unit: its pace, terrain, and the way round what it cannot cross."""

import math

from sim.core.dice import note, roll
from sim.core.events import event, tenths
from sim.core.kernel import inline_kernel, kernel
from sim.magamance.battle import aftermath, harm, placing
from sim.magamance.battle.placing import KEEP_AWAY, SPIRAL_X, SPIRAL_Y
from sim.magamance.battle.rolls import Check, d6
from sim.magamance.battle.state import Battle, Model, Unit
from sim.magamance.battle.units import (
    armoured,
    army,
    dice_of,
    has,
    locate,
    nearest_enemy,
    nth,
    on_table,
    pick_up,
    special,
)
from sim.magamance.ids import Kind, Party, Skill, Special
from sim.tabletop.geometry import crosses_circle, heading, length, within
from sim.tabletop.ground import ROUGH, SHUNNED
from sim.tabletop.paths import CLEARANCE, waypoint
from sim.tabletop.rects import contains, crosses, nearest_point
from sim.tabletop.table import Table, found, gather

MOVES = event("move", "{who} moves to ({x}, {y})", who="fighter", x=tenths, y=tenths)
SLOWED = event(
    "difficult_terrain",
    "{unit} rolls {dice} dice for difficult terrain: {inches} inches",
    unit="unit",
    dice=int,
    inches=int,
)
WARPED = event("teleporter", "{who} is caught by the teleporter", who="fighter")

DANGEROUS = SHUNNED  # the trait of a piece
WALK = 6.0

_LEGS = 4
_NUDGES = 19  # two rings of the spiral


@inline_kernel
def flies(unit: Unit) -> bool:
    return unit.kind == Kind.JUMP_INFANTRY or has(unit.all_rules, Skill.SKIMMER)


@inline_kernel
def wheeled(unit: Unit) -> bool:
    """Difficult terrain does not slow it, but is dangerous."""
    return unit.kind == Kind.BIKE or unit.kind == Kind.VEHICLE


@inline_kernel
def pace(unit: Unit) -> float:
    return 2 * WALK if wheeled(unit) or unit.kind == Kind.JUMP_INFANTRY else WALK


@inline_kernel
def top_speed(unit: Unit) -> float:
    """With no shooting: a bike's boost, or a fast vehicle flat out."""
    if unit.kind == Kind.VEHICLE and has(unit.all_rules, Skill.FAST):
        return 4 * WALK if flies(unit) else 3 * WALK
    return 4 * WALK if unit.kind == Kind.BIKE else pace(unit)


@kernel
def mobile(battle: Battle, unit: Unit) -> bool:
    for rank in range(unit.alive * armoured(unit)):
        if nth(battle, unit, rank).stunned or nth(battle, unit, rank).immobilised:
            return False
    return not unit.pinned


@kernel
def meets(
    table: Table, traits: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> bool:
    for index in range(gather(table, traits, ax, ay, bx, by)):
        if crosses(found(table, index).rect, ax, ay, bx, by, margin):
            return True
    return False


@kernel
def difficult_roll(battle: Battle, unit: Unit) -> float:
    """The highest of two dice, or of three."""
    dice, best = dice_of(battle, unit), 0
    count = 2 + (has(unit.all_rules, Skill.MOVE_THROUGH_COVER) or unit.kind == Kind.MONSTER)
    for _ in range(count):
        best = max(best, roll(dice, 6))
    note(dice, SLOWED, unit.label, count, best)
    return float(best)


@kernel
def follow(
    battle: Battle, traits: int, x: float, y: float, to_x: float, to_y: float, inches: float
) -> tuple[float, float, bool]:
    """Where so many inches lead, round pieces with these traits; and whether there is a way."""
    for _ in range(_LEGS):
        via_x, via_y, way = to_x, to_y, True
        if meets(battle.table, traits, x, y, to_x, to_y, CLEARANCE):
            via_x, via_y, way = waypoint(battle.table, battle.search, traits, x, y, to_x, to_y)
        leg = length(via_x - x, via_y - y)
        if leg >= inches or not way:
            share = min(inches / max(leg, 1e-6), 1.0)
            return x + (via_x - x) * share, y + (via_y - y) * share, way
        x, y, inches = via_x, via_y, inches - leg
        if x == to_x and y == to_y:
            break
    return x, y, True


@kernel
def _brave_terrain(battle: Battle, unit: Unit, model: Model, x: float, y: float) -> None:
    """A test for the model, if it came from (x, y) through dangerous terrain."""
    table, dice = battle.table, dice_of(battle, unit)
    traits = DANGEROUS | ROUGH * (wheeled(unit) or flies(unit))
    if flies(unit):
        exposed = meets(table, traits, x, y, x, y, 0.0)
        exposed |= meets(table, traits, model.x, model.y, model.x, model.y, 0.0)
    else:
        exposed = meets(table, traits, x, y, model.x, model.y, 0.0)
    if not exposed or d6(dice, model, Check.FOR_DANGEROUS_TERRAIN, 2) > 1:
        return
    skilled = has(model.kit.rules, Skill.CREW_DRIVING if armoured(unit) else Skill.SKILLED_RIDER)
    if skilled and d6(dice, model, Check.FOR_DANGEROUS_TERRAIN_AGAIN, 2) > 1:
        return
    if armoured(unit):
        harm.damage(battle, unit, model, harm.Damage.IMMOBILISED)
    else:
        harm.plain_blow(battle, 0)
        harm.suffer(battle, unit, model, 0)


@kernel
def step(battle: Battle, unit: Unit, model: Model, x: float, y: float) -> None:
    """Stand a lifted model at the end of its move."""
    from_x, from_y = model.x, model.y
    placing.stand(battle, unit, model, x, y)
    if (x == from_x and y == from_y) or model.wounds <= 0:  # lost in a squadmate's stead
        return
    note(battle.fate, MOVES, model.label, x, y)
    warded = special(battle, Special.TELEPORTER) and unit.side == Party.DEFENDER
    if warded and unit.fleeing:
        reach = battle.laws.rules.teleporter + model.kit.radius
        if crosses_circle(x - from_x, y - from_y, -from_x, -from_y, reach):
            note(battle.fate, WARPED, model.label)
            harm.kill(battle, unit, model)
    if model.wounds > 0 and (battle.perilous or wheeled(unit) or flies(unit)):
        _brave_terrain(battle, unit, model, from_x, from_y)


@kernel
def approach(
    battle: Battle, unit: Unit, model: Model, x: float, y: float, inches: float, away: float
) -> None:
    """Take a lifted model as near to (x, y) as its move and the other bases allow."""
    x, y = nearest_point(battle.table.bounds, x, y, -0.5)
    traits = placing.barred(battle, unit) * (not flies(unit))
    x, y, _ = follow(battle, traits, model.x, model.y, x, y, inches)
    nudge = 1.8 * model.kit.radius * (1 - 2 * unit.side)
    for _ in range(3):  # then again, nearer to where it stands
        for point in range(_NUDGES):
            px, py = x + SPIRAL_X[point] * nudge, y + SPIRAL_Y[point] * nudge
            if within(px - model.x, py - model.y, inches) and placing.fits(
                battle, unit, model, px, py, away
            ):
                step(battle, unit, model, px, py)
                return
        x, y = (x + 2 * model.x) / 3, (y + 2 * model.y) / 3
    step(battle, unit, model, model.x, model.y)


@kernel
def finish(battle: Battle, unit: Unit) -> None:
    locate(battle, unit)
    if unit.struck:
        aftermath.settle(battle)


@kernel
def shift(battle: Battle, unit: Unit, x: float, y: float, inches: float) -> None:
    """Bring the unit's centre to (x, y). Models keep their order, and stragglers close up."""
    pitch = battle.sides[unit.side].doctrine.spacing + 2 * battle.models[unit.typical].kit.radius
    radius = 0.55 * pitch * math.sqrt(unit.alive)
    # With no enemy in reach, the search for room can be narrower.
    _, enemy = nearest_enemy(battle, unit.side, unit.x, unit.y)
    away = KEEP_AWAY * (enemy < unit.spread + inches + 2 * KEEP_AWAY)
    for rank in range(unit.alive):
        pick_up(battle, nth(battle, unit, rank))
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        dx, dy = model.x - unit.x, model.y - unit.y
        closer = 1.0 if within(dx, dy, radius) else radius / length(dx, dy)
        approach(battle, unit, model, x + dx * closer, y + dy * closer, inches, away)
    finish(battle, unit)


@kernel
def _before_enemies(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """How far toward (x, y) the unit's centre gets, since it cannot go through an enemy."""
    dx, dy = heading(x - unit.x, y - unit.y)
    inches = length(x - unit.x, y - unit.y)
    for enemy in army(battle, 1 - unit.side):
        if on_table(enemy) and within(enemy.x - unit.x, enemy.y - unit.y, inches + enemy.spread):
            for rank in range(enemy.alive):
                model = nth(battle, enemy, rank)
                ahead = (model.x - unit.x) * dx + (model.y - unit.y) * dy
                aside = abs((model.x - unit.x) * dy - (model.y - unit.y) * dx)
                if ahead > 0 and aside < model.kit.radius + 0.5:
                    inches = min(inches, max(ahead - model.kit.radius - KEEP_AWAY, 0.0))
    return unit.x + dx * inches, unit.y + dy * inches


@kernel
def _route(battle: Battle, unit: Unit, x: float, y: float, inches: float) -> tuple[float, float]:
    """Round whatever is dangerous to the unit, if there is such a way."""
    traits = placing.barred(battle, unit) * (not flies(unit))
    shunned = (DANGEROUS | ROUGH * wheeled(unit)) * (not (flies(unit) or unit.fleeing))
    # A goal inside a piece has no way round it: stop at the piece's edge instead.
    table = battle.table
    for index in range(gather(table, traits | shunned & ROUGH, x, y, x, y)):
        rect = found(table, index).rect
        if contains(rect, x, y, CLEARANCE) and not contains(rect, unit.x, unit.y):
            x, y = nearest_point(rect, unit.x, unit.y, 1.0)
    to_x, to_y, way = follow(battle, traits | shunned, unit.x, unit.y, x, y, inches)
    if not way and shunned:
        to_x, to_y, way = follow(battle, traits, unit.x, unit.y, x, y, inches)
    return to_x, to_y


@kernel
def advance(battle: Battle, unit: Unit, x: float, y: float, inches: float, slows: bool) -> None:
    """Move toward (x, y). Difficult terrain `slows` a normal move, but no run or flight."""
    x, y = nearest_point(battle.table.bounds, x, y, -0.5)
    to_x, to_y = _route(battle, unit, x, y, inches)
    on_foot = slows and not (wheeled(unit) or flies(unit))
    if on_foot and meets(battle.table, ROUGH, unit.x, unit.y, to_x, to_y, min(unit.spread, 1.5)):
        inches = min(inches, difficult_roll(battle, unit))
        to_x, to_y = _route(battle, unit, x, y, inches)
    if not (flies(unit) or unit.fleeing):
        to_x, to_y = _before_enemies(battle, unit, to_x, to_y)
    from_x, from_y = unit.x, unit.y
    if not within(to_x - from_x, to_y - from_y, 0.2):
        shift(battle, unit, to_x, to_y, inches)
        unit.moved += max(length(unit.x - from_x, unit.y - from_y) - 1e-6, 0.1)
