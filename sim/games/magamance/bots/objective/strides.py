"""Where a unit would get to, on its way to each point that it might make for."""

from sim.core.kernels.bits import lowest
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import (
    WIDTH,
    Singles,
    before,
    each,
    greater,
    lane,
    lesser,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.games.magamance.bots.objective import spots, ways
from sim.games.magamance.bots.objective.lines import (
    bounded,
    depth_in,
    gather_along,
    inverse,
    through,
)
from sim.games.magamance.bots.objective.mind import RACING, WALKING, Mind
from sim.games.magamance.ids import Kind
from sim.games.magamance.rules import placing, routes, terrain
from sim.games.magamance.rules.moves import SHORTEST_BOOST
from sim.games.magamance.rules.paces import WALK, flies, gives_way, wheeled
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import has
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import ROUGH, SOLID
from sim.tabletop.rects import contains, nearest_point
from sim.tabletop.table import any_at, found, gather

_WADING = 4.4  # the mean of the higher of two dice; a third adds half an inch


@inline_kernel
def _clear_run(
    battle: Battle, mind: Mind, unit: Unit, dx: Singles, dy: Singles, inches: Singles
) -> Singles:
    """How far it gets along unit vectors before an enemy stops it."""
    listed, rim = mind.spots, unit.radius + 0.3 * mind.arms[unit.number].depth
    for index in range(listed.neighbour_count):
        other = battle.units[listed.neighbours[index]]
        if other.side != unit.side:
            x, y, room = other.x - unit.x, other.y - unit.y, mind.arms[other.number].rim + rim + 1
            ahead, aside = dx * x + dy * y, dy * x - dx * y
            chord = room * room - aside * aside
            half = sqrt(abs(chord))
            passed = (inches > ahead + half) * (flies(unit) or gives_way(other, unit))
            met = (ahead > 0.0) & (chord > 0.0) & ~passed
            inches = where(met, lesser(inches, greater(ahead - half, each(0.0))), inches)
    return inches


@kernel
def _meet(battle: Battle, unit: Unit, traits: int, dx: Singles, dy: Singles, margin: float) -> int:
    """The moves that pass within `margin` of such a piece, or land there if it flies."""
    table, x, y, met = battle.table, each(unit.x), each(unit.y), each(0.0)
    per_x, per_y = inverse(dx), inverse(dy)
    for index in range(gather_along(table, traits, x, y, dx, dy)):
        piece = found(table, index)
        rect, room = piece.rect, max(margin, 1.25 * placing.girth(piece, unit.radius))
        if flies(unit):
            met = greater(met, depth_in(rect, x + dx, y + dy) + room)
        else:  # from beside a piece, it is enough to stay out of it
            room *= not contains(rect, unit.x, unit.y, room)
            met = greater(met, through(rect, x, y, per_x, per_y, room))
    return met > 0.0


@kernel
def _off_the_walls(battle: Battle, room: float, x: float, y: float) -> tuple[float, float]:
    """A crowd that hugs a wall is strung out round its corners, so it keeps `room` if it can."""
    table = battle.table
    for index in range(gather(table, SOLID, x - room, y - room, x + room, y + room)):
        rect = found(table, index).rect
        near_x, near_y = nearest_point(rect, x, y)
        if 0 < length(x - near_x, y - near_y) < room:
            dx, dy = heading(x - near_x, y - near_y)
            to_x, to_y = near_x + dx * room, near_y + dy * room
            return (x, y) if any_at(table, SOLID, to_x, to_y, 0.6 * room) else (to_x, to_y)
    return x, y


@kernel
def _go_round(
    battle: Battle, mind: Mind, unit: Unit, number: int, stopped: bool, far: bool
) -> tuple[bool, bool]:
    """Follow the rules' own way. Whether it meets a danger; and whether it stops off its aim."""
    aims, own, walls = mind.aims, mind.arms[unit.number], placing.barred(battle, unit)
    x, y, to_x, to_y = aims.x[number], aims.y[number], aims.to_x[number], aims.to_y[number]
    risky = shifted = False
    if far and not (stopped or flies(unit)):  # the rules begin to go round a wall from afar
        stopped = terrain.meets(battle.table, walls, unit.x, unit.y, x, y, unit.radius - 0.5)
    if stopped:
        limit = aims.limit[number]
        to_x, to_y, shunned = routes.route(battle, unit, x, y, limit, spots.MANNER)
        aims.inches[number] = min(1.15 * length(to_x - unit.x, to_y - unit.y), limit)
        perils = terrain.perils(battle, unit) * (not shunned)
        risky = terrain.meets(battle.table, perils, unit.x, unit.y, to_x, to_y, 0.0)
    if far and own.depth > 1.2:
        x, y = _off_the_walls(battle, min(0.5 + 0.7 * own.depth, 3.0), to_x, to_y)
        to_x, to_y, shifted = x, y, x != to_x or y != to_y
    aims.to_x[number], aims.to_y[number] = to_x, to_y
    return risky, shifted


@inline_kernel
def _wades(
    battle: Battle, mind: Mind, unit: Unit, dx: Singles, dy: Singles, inches: Singles
) -> Singles:
    """The share of each move that it can expect to make, on foot."""
    rolled = _WADING + 0.5 * (terrain.difficult_dice(unit) - 2)
    if wheeled(unit) or flies(unit) or not inches > rolled:
        return each(1.0)
    rough = _meet(battle, unit, ROUGH, dx, dy, min(mind.arms[unit.number].depth, 1.0))
    hatch = greater(inches - WALK, each(0.0))  # beyond a walk, it has a hatch's reach
    return where(rough & (inches > rolled), (hatch + rolled) * inverse(inches), 1.0)


@kernel
def _take(battle: Battle, mind: Mind, unit: Unit, first: int) -> None:
    aims, listed, own, table = mind.aims, mind.spots, mind.arms[unit.number], battle.table
    used, limit, edge = before(aims.count - first), load(aims.limit, first), own.rim + 0.2
    x = where(used, bounded(load(aims.x, first), table.bounds.half_width - edge), unit.x)
    y = where(used, bounded(load(aims.y, first), table.bounds.half_depth - edge), unit.y)
    away = sqrt(squared(x - unit.x, y - unit.y))
    dx, dy = (x - unit.x) * inverse(away), (y - unit.y) * inverse(away)
    wanted = where(used, lesser(away, limit), 0.0)
    inches = _clear_run(battle, mind, unit, dx, dy, wanted)
    dx, dy, perils = dx * inches, dy * inches, terrain.perils(battle, unit)
    mired = perils != 0 and any_at(table, perils, unit.x, unit.y, 0.0)
    avoided = placing.barred(battle, unit) | perils * (not mired)
    blocked = _meet(battle, unit, avoided, dx, dy, min(own.rim, 1.0))
    store(aims.x, first, x)
    store(aims.y, first, y)
    store(aims.to_x, first, dx + unit.x)
    store(aims.to_y, first, dy + unit.y)
    store(aims.inches, first, inches)

    detours, stopped, far = (
        aims.detours >> first & used,
        blocked | (inches < wanted - 2),
        away > limit,
    )
    left, risks, short = detours & (stopped | far), used * mired, ~detours * wheeled(unit)
    while left:
        slot, left = lowest(left), left & left - 1
        risky, shifted = _go_round(
            battle, mind, unit, first + slot, has(stopped, slot), has(far, slot)
        )
        risks, short = risks | risky << slot, short | shifted << slot
    to_x, to_y, inches = load(aims.to_x, first), load(aims.to_y, first), load(aims.inches, first)
    share = _wades(battle, mind, unit, to_x - unit.x, to_y - unit.y, inches)
    store(aims.to_x, first, (to_x - unit.x) * share + unit.x)
    store(aims.to_y, first, (to_y - unit.y) * share + unit.y)
    store(aims.x, first, where(short, to_x, x))
    store(aims.y, first, where(short, to_y, y))

    cruising, racing = inches > WALK, inches > 2 * WALK
    left = (detours | used & ~blocked) & (inches > 0.3)
    if flies(unit) and left & blocked:  # it cannot land on a building, even on the way to its goal
        left &= ~(_meet(battle, unit, SOLID, dx, dy, 0.5 * own.depth) & far)
    left &= ~(racing & (inches < SHORTEST_BOOST + 0.5) * (unit.kind == Kind.BIKE))
    peril = spots.peril(mind, unit)
    while left:
        slot, left = lowest(left), left & left - 1
        number, last = first + slot, listed.count & 0xFF
        speed = WALKING + has(cruising, slot) + has(racing, slot)
        end_x, end_y = aims.to_x[number], aims.to_y[number]
        if spots.add(battle, mind, unit, end_x, end_y, speed, peril * has(risks, slot)):
            listed.inches[last] = min(aims.limit[number], WALK * speed + 99 * (speed == RACING))
            listed.aim_x[last], listed.aim_y[last] = aims.x[number], aims.y[number]
            if has(aims.leading, number):
                goal_x, goal_y = lane(x, slot), lane(y, slot)
                listed.shortcut[last] = ways.shortcut(
                    battle, mind, unit, goal_x, goal_y, end_x, end_y
                )


@kernel
def take_all(battle: Battle, mind: Mind, unit: Unit) -> None:
    """Add a spot for each of `mind.aims` that the unit can move toward, and empty those."""
    aims = mind.aims
    for first in range(0, aims.count, WIDTH):
        _take(battle, mind, unit, first)
    aims.count = aims.detours = aims.leading = 0
