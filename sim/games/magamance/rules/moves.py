"""Moving a unit: its pace, terrain, and the way round what it cannot cross."""

import math

from sim.core.kernels import bits
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import NOBODY, Kind, Skill
from sim.games.magamance.rules import aftermath, harm, placing, sight
from sim.games.magamance.rules.placing import KEEP_AWAY, SPIRAL_X, SPIRAL_Y
from sim.games.magamance.rules.rolls import Check, d6
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import armoured, dice_of, enemies_around, has, locate, nth
from sim.tabletop.events import MOVES
from sim.tabletop.geometry import bearing, crosses_circle, heading, length, within
from sim.tabletop.ground import ROUGH, SHUNNED
from sim.tabletop.paths import CLEARANCE, waypoint
from sim.tabletop.rects import contains, crosses, nearest_point
from sim.tabletop.table import Table, crossed, found, gather, having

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


@inline_kernel
def flies(unit: Unit) -> bool:
    return unit.kind == Kind.JUMP_INFANTRY or has(unit.all_rules, Skill.SKIMMER)


@inline_kernel
def wheeled(unit: Unit) -> bool:
    """Difficult terrain does not slow it, but is dangerous."""
    return unit.kind == Kind.BIKE or unit.kind == Kind.VEHICLE


@inline_kernel
def is_tank(unit: Unit) -> bool:
    light = has(unit.all_rules, Skill.SKIMMER) or has(unit.all_rules, Skill.OPEN_TOPPED)
    return unit.kind == Kind.VEHICLE and not light


@inline_kernel
def charge_range(unit: Unit) -> float:
    return 2 * WALK if unit.kind == Kind.BEAST else WALK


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
    met = 0
    for shelf in range(table.shelves_used):
        met |= crossed(table, shelf, having(table, shelf, traits), ax, ay, bx, by, margin)
    return met != 0


@kernel
def wades(battle: Battle, unit: Unit, traits: int, dx: float, dy: float) -> bool:
    """Whether any of its models would meet such a piece, if all moved by (dx, dy)."""
    table, x, y, spread = battle.table, unit.x, unit.y, unit.spread
    west, east = x + min(dx, 0.0) - spread, x + max(dx, 0.0) + spread
    south, north = y + min(dy, 0.0) - spread, y + max(dy, 0.0) + spread
    for index in range(gather(table, traits, west, south, east, north)):
        rect = found(table, index).rect
        for rank in range(unit.alive * crosses(rect, x, y, x + dx, y + dy, spread)):
            model = nth(battle, unit, rank)
            if crosses(rect, model.x, model.y, model.x + dx, model.y + dy, 0.0):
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


@inline_kernel
def follow(
    battle: Battle, traits: int, x: float, y: float, to_x: float, to_y: float, inches: float
) -> tuple[float, float, bool]:
    """Where so many inches lead, round pieces with these traits; and whether there is a way."""
    for _ in range(_LEGS):
        via_x, via_y, way = to_x, to_y, True
        if traits and meets(battle.table, traits, x, y, to_x, to_y, CLEARANCE):
            via_x, via_y, way = waypoint(battle.table, battle.search, traits, x, y, to_x, to_y)
        leg = length(via_x - x, via_y - y)
        if leg >= inches or not way:
            share = min(inches / max(leg, 1e-6), 1.0)
            return x + (via_x - x) * share, y + (via_y - y) * share, way
        x, y, inches = via_x, via_y, inches - leg
        if x == to_x and y == to_y:
            break
    return x, y, True


@inline_kernel
def perils(battle: Battle, unit: Unit) -> int:
    """The traits of the terrain that is dangerous to it."""
    return DANGEROUS * battle.perilous | ROUGH * (wheeled(unit) or flies(unit))


@kernel
def brave_terrain(battle: Battle, unit: Unit, model: Model, x: float, y: float) -> None:
    """A test for the model, if it came from (x, y) through dangerous terrain."""
    table, dice, traits = battle.table, dice_of(battle, unit), perils(battle, unit)
    if flies(unit) or battle.near.shunned:  # over it, or round it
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
    placing.stand(battle, model, x, y)
    if (x == from_x and y == from_y) or model.wounds <= 0:  # lost in a squadmate's stead
        return
    note(battle.fate, MOVES, model.label, x, y)
    if unit.fleeing and placing.warded(battle, unit):
        reach = battle.laws.rules.teleporter + model.kit.radius
        if crosses_circle(x - from_x, y - from_y, -from_x, -from_y, reach):
            note(battle.fate, WARPED, model.label)
            harm.kill(battle, unit, model)
    if model.wounds > 0 and perils(battle, unit):
        brave_terrain(battle, unit, model, from_x, from_y)


@kernel
def approach(battle: Battle, unit: Unit, model: Model, x: float, y: float, inches: float) -> None:
    """Take a lifted model as near to (x, y) as its move and the other bases allow."""
    x, y = nearest_point(battle.table.bounds, x, y, -0.5)
    traits = battle.near.barred * (not flies(unit))
    if traits or not within(x - model.x, y - model.y, inches - 0.01):
        x, y, _ = follow(battle, traits, model.x, model.y, x, y, inches)
    radius = model.kit.radius
    if within(x - model.x, y - model.y, inches) & placing.fits(battle, radius, x, y):
        step(battle, unit, model, x, y)
        return
    nudge = 1.8 * radius * (1 - 2 * unit.side)
    for _ in range(3):  # then again, nearer to where it stands
        likely = placing.likely_nudges(battle, model, x, y, nudge, inches)
        while likely:
            point, likely = bits.lowest(likely), likely & likely - 1
            px, py = x + SPIRAL_X[point] * nudge, y + SPIRAL_Y[point] * nudge
            if within(px - model.x, py - model.y, inches) and placing.fits(battle, radius, px, py):
                step(battle, unit, model, px, py)
                return
        x, y = (x + 2 * model.x) / 3, (y + 2 * model.y) / 3
    step(battle, unit, model, model.x, model.y)


@kernel
def finish(battle: Battle, unit: Unit) -> None:
    locate(battle, unit)
    unit.shelter = sight.cover_at(battle.table, unit.x, unit.y)
    if unit.struck:
        aftermath.settle(battle)


@inline_kernel
def _walled(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """Whether any of its models might have to go round something, on the way to (x, y)."""
    near, walled = battle.near, False
    for index in range(near.piece_count):
        piece = battle.table.pieces[near.pieces[index]]
        close = crosses(piece.rect, unit.x, unit.y, x, y, unit.spread + CLEARANCE)
        walled |= close & (piece.traits & near.barred != 0)
    return walled


@kernel
def shift(battle: Battle, unit: Unit, x: float, y: float, inches: float, shunned: int) -> None:
    """Bring the unit's centre to (x, y). Models keep their order, and stragglers close up."""
    pitch = battle.sides[unit.side].doctrine.spacing + 2 * battle.models[unit.typical].kit.radius
    radius = 0.55 * pitch * math.sqrt(unit.alive)
    room = length(x - unit.x, y - unit.y) / 2 + unit.spread + pitch
    placing.lift(battle, unit)
    placing.survey(battle, unit, (x + unit.x) / 2, (y + unit.y) / 2, room, KEEP_AWAY, shunned)
    battle.near.barred *= _walled(battle, unit, x, y)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        dx, dy = model.x - unit.x, model.y - unit.y
        closer = 1.0 if within(dx, dy, radius) else radius / length(dx, dy)
        approach(battle, unit, model, x + dx * closer, y + dy * closer, inches)
    finish(battle, unit)


@inline_kernel
def gives_way(unit: Unit, to: Unit) -> bool:
    return is_tank(to) and not (armoured(unit) or unit.combat)


@kernel
def _before_enemies(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """How far toward (x, y) the unit's centre gets, since only a tank goes through enemies."""
    dx, dy = heading(x - unit.x, y - unit.y)
    inches = length(x - unit.x, y - unit.y)
    for index in range(enemies_around(battle, unit, inches)):
        enemy = battle.units[battle.found[index]]
        near = within(enemy.x - unit.x, enemy.y - unit.y, inches + enemy.spread)
        if near and not gives_way(enemy, unit):
            for rank in range(enemy.alive):
                model = nth(battle, enemy, rank)
                ahead = (model.x - unit.x) * dx + (model.y - unit.y) * dy
                aside = abs((model.x - unit.x) * dy - (model.y - unit.y) * dx)
                if ahead > 0 and aside < model.kit.radius + 0.5:
                    inches = min(inches, max(ahead - model.kit.radius - KEEP_AWAY, 0.0))
    return unit.x + dx * inches, unit.y + dy * inches


@kernel
def _past_enemies(
    battle: Battle, unit: Unit, x: float, y: float, goal_x: float, goal_y: float, shunned: int
) -> tuple[float, float]:
    """Toward (x, y). With an enemy in the way to its marker, it bears off if that gains ground."""
    best_x, best_y = _before_enemies(battle, unit, x, y)
    if within(best_x - x, best_y - y, 1.0) or unit.marker == NOBODY:
        return best_x, best_y
    dx, dy, least = x - unit.x, y - unit.y, length(goal_x - best_x, goal_y - best_y)
    for turn in range(4):
        cosine, sine = bearing(25 * (1 + (turn >> 1)))
        sine *= 1 - 2 * (turn & 1)
        x, y = unit.x + dx * cosine - dy * sine, unit.y + dx * sine + dy * cosine
        x, y = _before_enemies(battle, unit, x, y)
        left, traits = length(goal_x - x, goal_y - y), placing.barred(battle, unit) | shunned
        if left < least and not meets(battle.table, traits, unit.x, unit.y, x, y, CLEARANCE):
            best_x, best_y, least = x, y, left
    return best_x, best_y


@kernel
def _short_of(battle: Battle, unit: Unit, traits: int, x: float, y: float) -> tuple[float, float]:
    """A point in such a piece gives way to the piece's near edge."""
    table = battle.table
    for index in range(gather(table, traits, x, y, x, y)):
        rect = found(table, index).rect
        if contains(rect, x, y, CLEARANCE) and not contains(rect, unit.x, unit.y):
            x, y = nearest_point(rect, unit.x, unit.y, 1.0)
    return x, y


@kernel
def _route(
    battle: Battle, unit: Unit, x: float, y: float, inches: float
) -> tuple[float, float, int]:
    """Round what is dangerous to the unit, if there is such a way; then also the traits of that."""
    traits = placing.barred(battle, unit) * (not flies(unit))
    shunned = perils(battle, unit) * (not unit.fleeing)
    x, y = _short_of(battle, unit, traits, x, y)
    if flies(unit):
        x, y, _ = follow(battle, 0, unit.x, unit.y, x, y, inches)
    to_x, to_y = _short_of(battle, unit, shunned & ROUGH, x, y)
    # It takes the risk once it is at the edge of the piece, and has to be inside.
    needed = flies(unit) or (unit.marker != NOBODY and unit.cargo == NOBODY and not unit.on_marker)
    way = not (needed and within(to_x - unit.x, to_y - unit.y, 3.0) and (to_x != x or to_y != y))
    if way:
        round_it = (traits | shunned) * (not flies(unit))
        to_x, to_y, way = follow(battle, round_it, unit.x, unit.y, to_x, to_y, inches)
    if shunned and not way:
        to_x, to_y, _ = follow(battle, traits, unit.x, unit.y, x, y, inches)
    return to_x, to_y, shunned * (way and placing.is_open(battle, shunned, to_x, to_y))


@kernel
def advance(battle: Battle, unit: Unit, x: float, y: float, inches: float, slows: bool) -> None:
    """Move toward (x, y). Difficult terrain `slows` a normal move, but no run or flight."""
    x, y = nearest_point(battle.table.bounds, x, y, -0.5)
    to_x, to_y, shunned = _route(battle, unit, x, y, inches)
    on_foot = slows and not (wheeled(unit) or flies(unit))
    if on_foot and wades(battle, unit, ROUGH, to_x - unit.x, to_y - unit.y):
        inches = min(inches, difficult_roll(battle, unit))
        to_x, to_y, shunned = _route(battle, unit, x, y, inches)
    if not (flies(unit) or unit.fleeing):
        to_x, to_y = _past_enemies(battle, unit, to_x, to_y, x, y, shunned)
    from_x, from_y = unit.x, unit.y
    if not within(to_x - from_x, to_y - from_y, 0.2):
        shift(battle, unit, to_x, to_y, inches, shunned)
        unit.moved += max(length(unit.x - from_x, unit.y - from_y) - 1e-6, 0.1)
