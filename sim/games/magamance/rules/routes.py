"""Where a unit's centre gets to on its way somewhere: round walls, dangers and enemies."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel, rare_kernel
from sim.core.kernels.lanes import before, load, lowest
from sim.games.magamance.rules import placing
from sim.games.magamance.rules.paces import flies, gives_way
from sim.games.magamance.rules.placing import KEEP_AWAY
from sim.games.magamance.rules.scratch import BENDS
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.terrain import meets, perils
from sim.games.magamance.rules.units import distance, enemies_around, nearest_model, nth
from sim.tabletop.geometry import bearing, heading, length, within
from sim.tabletop.ground import ROUGH, SOLID
from sim.tabletop.paths import CLEARANCE, waypoint
from sim.tabletop.rects import contains, nearest_point
from sim.tabletop.sight import BASE_RADIUS
from sim.tabletop.table import any_at, first_in_way, found, gather

# A player's manner of moving, as bits.
DIRECT = 0
ROUND_ENEMIES = 1  # it bears off if an enemy is in the way, and that gains ground
INTO_DANGER = 2  # it enters dangerous terrain if its goal lies there

LEGS = 4  # straight stretches in one move


@kernel
def _search(
    battle: Battle, traits: int, x: float, y: float, to_x: float, to_y: float, girth: float
) -> int:
    """The slot of `battle.bends` that has the answer."""
    bends, key = battle.bends, traits | battle.table.count << 16 | int(10 * girth) << 26
    known = before(bends.count)
    for row, value in enumerate((x, y, to_x, to_y)):
        known &= abs(load(bends.asked, row * BENDS) - value) <= 0.0
    if known and bends.keys[lowest(known)] == key:
        return lowest(known)
    slot, bends.count = bends.count % BENDS, bends.count + 1
    for row, value in enumerate((x, y, to_x, to_y)):
        bends.asked[row * BENDS + slot] = value
    bends.keys[slot] = key
    bends.via_x[slot], bends.via_y[slot], bends.way[slot] = waypoint(
        battle.table, battle.search, traits, x, y, to_x, to_y, girth
    )
    return slot


@inline_kernel
def next_bend(
    battle: Battle, traits: int, x: float, y: float, to_x: float, to_y: float, girth: float
) -> tuple[float, float, bool]:
    """Where to head first, round pieces with these traits; and whether there is a way."""
    if not meets(battle.table, traits, x, y, to_x, to_y, CLEARANCE + girth):
        return to_x, to_y, True
    bends, slot = battle.bends, _search(battle, traits, x, y, to_x, to_y, girth)
    return bends.via_x[slot], bends.via_y[slot], bends.way[slot] != 0


@kernel
def _follow(
    battle: Battle, unit: Unit, traits: int, to_x: float, to_y: float, inches: float, girth: float
) -> tuple[float, float, bool]:
    """Where so many inches lead, round pieces with these traits; and whether there is a way."""
    table, x, y = battle.table, unit.x, unit.y
    if unit.alive > 1 and any_at(table, traits & SOLID, x, y, CLEARANCE + girth):
        middle = nearest_model(battle, unit, x, y)  # of a unit that is bent round a corner
        x, y = middle.x, middle.y
    for _ in range(LEGS):
        via_x, via_y, way = next_bend(battle, traits, x, y, to_x, to_y, girth)
        leg = length(via_x - x, via_y - y)
        if leg >= inches or not way:
            share = min(inches / max(leg, 1e-6), 1.0)
            return x + (via_x - x) * share, y + (via_y - y) * share, way
        x, y, inches = via_x, via_y, inches - leg
        if x == to_x and y == to_y:
            break
    return x, y, True


@kernel
def _before_enemies(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """How far toward (x, y) the unit's centre gets, since only a tank goes through enemies."""
    dx, dy = heading(x - unit.x, y - unit.y)
    inches = length(x - unit.x, y - unit.y)
    for index in range(enemies_around(battle, unit, inches + unit.radius + KEEP_AWAY)):
        enemy = battle.units[battle.found[index]]
        if not gives_way(enemy, unit):
            for rank in range(enemy.alive):
                model = nth(battle, enemy, rank)
                ahead = (model.x - unit.x) * dx + (model.y - unit.y) * dy
                aside = abs((model.x - unit.x) * dy - (model.y - unit.y) * dx)
                room = model.kit.radius + unit.radius + KEEP_AWAY
                if ahead > 0 and aside < room:
                    inches = min(inches, max(ahead - math.sqrt(room**2 - aside**2), 0.0))
    return unit.x + dx * inches, unit.y + dy * inches


@kernel
def _past_enemies(
    battle: Battle, unit: Unit, x: float, y: float, goal_x: float, goal_y: float, shunned: int
) -> tuple[float, float]:
    """Toward (x, y). With an enemy in the way, it bears off if that gains ground."""
    best_x, best_y = _before_enemies(battle, unit, x, y)
    if within(best_x - x, best_y - y, 1.0):
        return best_x, best_y
    dx, dy, least = x - unit.x, y - unit.y, length(goal_x - best_x, goal_y - best_y)
    for turn in range(6):
        cosine, sine = bearing(25 * (1 + (turn >> 1)))
        sine *= 1 - 2 * (turn & 1)
        x, y = unit.x + dx * cosine - dy * sine, unit.y + dx * sine + dy * cosine
        x, y = _before_enemies(battle, unit, x, y)
        left, traits = length(goal_x - x, goal_y - y), placing.barred(battle, unit) | shunned
        if left < least and not meets(battle.table, traits, unit.x, unit.y, x, y, CLEARANCE):
            best_x, best_y, least = x, y, left
    return best_x, best_y


@kernel
def _landing(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """The last point on a flight to (x, y) that is clear of enemies."""
    (dx, dy), inches = heading(x - unit.x, y - unit.y), length(x - unit.x, y - unit.y)
    room = unit.radius + KEEP_AWAY + 0.05
    enemies, nearest = enemies_around(battle, unit, inches + room), 0.0
    while inches > 0 and nearest < room:
        x, y, nearest = unit.x + dx * inches, unit.y + dy * inches, room
        for index in range(enemies):
            nearest = min(nearest, distance(battle, battle.units[battle.found[index]], x, y))
        inches -= max(room - nearest, 0.25)
    return x, y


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
def _beside_walls(battle: Battle, girth: float, x: float, y: float) -> tuple[float, float]:
    """A point that is too near to a wall for a large base moves straight out from it."""
    table, room = battle.table, BASE_RADIUS + girth
    for index in range(gather(table, SOLID, x - girth, y - girth, x + girth, y + girth)):
        rect = found(table, index).rect
        across = rect.half_width + room - abs(x - rect.x)
        along = rect.half_depth + room - abs(y - rect.y)
        # Off a corner, it moves out both ways.
        if min(across, along) > 0 and (across < along or across < room):
            x += math.copysign(across, x - rect.x)
        if min(across, along) > 0 and (along <= across or along < room):
            y += math.copysign(along, y - rect.y)
    return x, y


@rare_kernel
def _before_the_gap(
    battle: Battle, unit: Unit, traits: int, girth: float, goal_x: float, goal_y: float
) -> tuple[float, float]:
    """How far a large base can follow the way that a small one would take."""
    x, y, room = unit.x, unit.y, CLEARANCE + girth
    last_x, last_y = x, y
    for _ in range(2 * LEGS):
        x, y, way = next_bend(battle, traits, x, y, goal_x, goal_y, 0.0)
        wide_x, wide_y = _beside_walls(battle, girth, x, y)
        if not (way and next_bend(battle, traits, unit.x, unit.y, wide_x, wide_y, girth)[2]):
            break
        last_x, last_y = wide_x, wide_y
    _, free = first_in_way(battle.table, SOLID, last_x, last_y, x, y, room)
    share = min(max(free - 0.1, 0.0) / max(length(x - last_x, y - last_y), 0.1), 1.0)
    return last_x + (x - last_x) * share, last_y + (y - last_y) * share


@part_kernel
def route(
    battle: Battle, unit: Unit, x: float, y: float, inches: float, manner: int
) -> tuple[float, float, int]:
    """Where so many inches lead, and the traits of the dangerous terrain that it stays out of."""
    traits = placing.barred(battle, unit) * (not flies(unit))
    shunned = perils(battle, unit) * (not unit.fleeing)
    x, y = nearest_point(battle.table.bounds, x, y, -unit.radius)
    x, y = _short_of(battle, unit, traits, x, y)
    girth = unit.radius - BASE_RADIUS
    if flies(unit):
        x, y, _ = _follow(battle, unit, 0, x, y, inches, 0.0)
        if not unit.fleeing:
            x, y = _landing(battle, unit, x, y)
    elif girth:
        x, y = _beside_walls(battle, girth, x, y)
    to_x, to_y = _short_of(battle, unit, shunned & ROUGH, x, y)
    if girth and not flies(unit) and (to_x != x or to_y != y):
        to_x, to_y = _beside_walls(battle, girth, to_x, to_y)
    # It takes the risk once it is at the edge of the piece, and has to be inside.
    needed = flies(unit) or manner & INTO_DANGER != 0
    way = not (needed and within(to_x - unit.x, to_y - unit.y, 3.0) and (to_x != x or to_y != y))
    if way:
        round_it = (traits | shunned) * (not flies(unit))
        to_x, to_y, way = _follow(battle, unit, round_it, to_x, to_y, inches, girth)
    passes = way
    if shunned and not way:
        to_x, to_y, passes = _follow(battle, unit, traits, x, y, inches, girth)
    if girth and not passes:
        to_x, to_y = _before_the_gap(battle, unit, traits, girth, x, y)
        to_x, to_y, _ = _follow(battle, unit, traits, to_x, to_y, inches, girth)
    shunned *= way and placing.is_open(battle, shunned, to_x, to_y)
    if not (flies(unit) or unit.fleeing):
        if manner & ROUND_ENEMIES:
            to_x, to_y = _past_enemies(battle, unit, to_x, to_y, x, y, shunned)
        else:
            to_x, to_y = _before_enemies(battle, unit, to_x, to_y)
    return to_x, to_y, shunned
