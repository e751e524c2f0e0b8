"""How far it is to a place: round the walls, and for a unit that is not on the table yet."""

from sim.core.kernels.bits import lowest
from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.singles import ALL, Singles, each, greater, lane, lesser, sqrt, squared, where
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import mazes
from sim.games.magamance.bots.objective.arms import body_of, will_deploy
from sim.games.magamance.bots.objective.lines import depth_in, inverse, through
from sim.games.magamance.bots.objective.mind import GIRTHS, MAX_PASSAGES, Mind
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import deployment, placing, terrain
from sim.games.magamance.rules.paces import flies, scouts
from sim.games.magamance.rules.state import Arrival, Ask, Battle, Unit
from sim.games.magamance.rules.units import asked_about, has, nearest_enemy, on_table
from sim.tabletop.geometry import length
from sim.tabletop.ground import SOLID
from sim.tabletop.rects import Rect, Zone, contains, nearest_part, nearest_point, overlaps
from sim.tabletop.table import any_at, having

SCATTER = 5.0  # by which a deep strike misses, on average

# `walls` are the traits of the pieces that a unit goes round, and then these bits.
_TRAITS, _SIZE, _LADEN = (1 << 24) - 1, 24, 1 << 26
_GETTING_OUT = 6.0  # inches that it costs passengers to go on without their transport
_ELBOW_ROOM = 0.8  # in which a corner is rounded
_TOUCHING = 1.4  # inches between two pieces, which leave no room to round their corners
_WIDEST_PASSAGE, _LONG_WALL = 12.0, 6.5  # inches across; and from the middle to an end


@inline_kernel
def _corner(rect: Rect, number: int) -> tuple[float, float]:
    x = rect.x + (rect.half_width + _ELBOW_ROOM) * (1 - 2 * (number & 1))
    return x, rect.y + (rect.half_depth + _ELBOW_ROOM) * (1 - (number & 2))


@inline_kernel
def _half_length(rect: Rect) -> float:
    return max(rect.half_width, rect.half_depth)


@kernel
def _note_passage(mind: Mind, one: Rect, other: Rect) -> None:
    """A wall that is soon walked round makes none."""
    x, y = nearest_point(one, other.x, other.y)
    across_x, across_y = nearest_point(other, x, y)
    x, y = nearest_point(one, across_x, across_y)
    width = length(across_x - x, across_y - y)
    shorter = min(_half_length(one), _half_length(other))
    if 1 < width < _WIDEST_PASSAGE and shorter > _LONG_WALL and mind.passage_count < MAX_PASSAGES:
        passage, mind.passage_count = mind.passages[mind.passage_count], mind.passage_count + 1
        passage.x, passage.y, passage.width = (x + across_x) / 2, (y + across_y) / 2, width


@kernel
def chart(battle: Battle, mind: Mind) -> None:
    """The passages, the corners that the table's edge or another wall shuts, and any maze."""
    table, mazy = battle.table, False
    for piece in span(table.pieces, mind.charted, table.count):
        mind.dead_ends[piece.number] = 0
        for number in range(4 * (piece.traits & SOLID != 0)):
            x, y = _corner(piece.rect, number)
            shut = any_at(table, SOLID, x, y, 0.0) or not contains(table.bounds, x, y)
            mind.dead_ends[piece.number] |= shut << number
        for other in span(table.pieces, 0, piece.number * (piece.traits & SOLID != 0)):
            if other.traits & SOLID:
                _note_passage(mind, piece.rect, other.rect)
                longer = max(_half_length(piece.rect), _half_length(other.rect))
                gap = _WIDEST_PASSAGE if longer > _LONG_WALL else _TOUCHING
                mazy |= overlaps(piece.rect, other.rect, gap)
    for size in range(len(GIRTHS) * mazy):
        mazes.chart(table, mind.mazes[size], GIRTHS[size])
    mind.charted = table.count


@kernel
def _round(rect: Rect, dead_ends: int, x: Singles, y: Singles, dx: Singles, dy: Singles) -> Singles:
    """What it adds to go by the farthest corner on the left, or that on the right."""
    left, right = each(0.0), each(0.0)
    for number in range(4):
        corner_x, corner_y = _corner(rect, number)
        to_x, to_y = corner_x - x, corner_y - y
        inches = sqrt(squared(dx - to_x, dy - to_y)) + sqrt(squared(to_x, to_y))
        inches = inches + mazes.NO_WAY * has(dead_ends, number)
        leftward = dx * to_y > dy * to_x
        left = where(leftward, greater(left, inches), left)
        right = where(leftward, right, greater(right, inches))
    return greater(lesser(left, right) - sqrt(squared(dx, dy)), each(0.0))


@rare_kernel
def _in_a_maze(
    battle: Battle, mind: Mind, walls: int, x: Singles, y: Singles, dx: Singles, dy: Singles
) -> Singles:
    """Where a transport has no way, its passengers may have one."""
    size = walls >> _SIZE & 3
    maze = mind.mazes[size * (mind.mazes[size].count > 0)]
    inches = mazes.detours(battle.table, maze, ALL, x, y, dx, dy)
    shut = (inches > mazes.NO_WAY / 2) * (walls & _LADEN != 0)
    afoot = mazes.detours(battle.table, mind.mazes[0], shut, x, y, dx, dy)
    return where(shut, afoot + _GETTING_OUT, inches)


@inline_kernel
def detours(
    battle: Battle, mind: Mind, walls: int, x: Singles, y: Singles, dx: Singles, dy: Singles
) -> Singles:
    """What the pieces with those traits add to the way from (x, y) to points so far from it."""
    if walls and mind.mazes[0].count:
        return _in_a_maze(battle, mind, walls, x, y, dx, dy)
    table, per_x, per_y, inches = battle.table, inverse(dx), inverse(dy), each(0.0)
    for shelf in range(table.shelves_used):
        pieces = having(table, shelf, walls & _TRAITS)
        while pieces:
            piece, pieces = table.pieces[64 * shelf + lowest(pieces)], pieces & pieces - 1
            barred = through(piece.rect, x, y, per_x, per_y, 0.0) > 0.0
            if barred:
                detour = _round(piece.rect, mind.dead_ends[piece.number], x, y, dx, dy)
                inches = inches + where(barred & (depth_in(piece.rect, x, y) < 0.0), detour, 0.0)
    return inches


@kernel
def lengths(
    battle: Battle, mind: Mind, walls: int, x: float, y: float, dx: Singles, dy: Singles
) -> Singles:
    return sqrt(squared(dx, dy)) + detours(battle, mind, walls, each(x), each(y), dx, dy)


@inline_kernel
def walls_of(battle: Battle, unit: Unit) -> int:
    size = int(unit.radius > 1) + int(unit.radius > 1.5)
    walls = placing.barred(battle, unit) | size << _SIZE | _LADEN * (unit.cargo != NOBODY)
    return walls * (not flies(unit))


@inline_kernel
def may_bend(battle: Battle, walls: int, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether the straight way meets a wall, or is too narrow."""
    return terrain.meets(
        battle.table, walls & _TRAITS, x, y, to_x, to_y, GIRTHS[walls >> _SIZE & 3]
    )


@kernel
def between(
    battle: Battle, mind: Mind, walls: int, x: float, y: float, to_x: float, to_y: float
) -> float:
    if not may_bend(battle, walls, x, y, to_x, to_y):
        return length(to_x - x, to_y - y)
    return lane(lengths(battle, mind, walls, to_x, to_y, each(x - to_x), each(y - to_y)), 0)


@kernel
def shortcut(
    battle: Battle, mind: Mind, unit: Unit, goal_x: float, goal_y: float, x: float, y: float
) -> float:
    """What `lengths` overlooks of a step to (x, y) along the rules' way, among several walls."""
    walls = walls_of(battle, unit)
    if not may_bend(battle, walls, unit.x, unit.y, goal_x, goal_y):
        return 0.0
    gained = between(battle, mind, walls, unit.x, unit.y, goal_x, goal_y)
    gained -= between(battle, mind, walls, x, y, goal_x, goal_y)
    return max(0.8 * length(x - unit.x, y - unit.y) - gained, 0.0)


@kernel
def from_zone(battle: Battle, mind: Mind, unit: Unit, zone: Zone, x: float, y: float) -> float:
    from_x, from_y = nearest_point(nearest_part(zone, x, y), x, y, -mind.arms[unit.number].rim)
    return between(battle, mind, walls_of(battle, body_of(battle, unit)), from_x, from_y, x, y)


@kernel
def from_flank(battle: Battle, mind: Mind, unit: Unit, flank: int, x: float, y: float) -> float:
    """`flank` is 1 or -1."""
    bounds, entry = battle.table.bounds, battle.terms.orders[unit.side].entry
    from_x, from_y = flank * (bounds.half_width - 0.5), y
    if entry.count == 1 and entry.rects[0].half_depth > entry.rects[0].half_width:
        from_x, from_y = x, flank * (bounds.half_depth - 0.5)
    inches = between(battle, mind, walls_of(battle, body_of(battle, unit)), from_x, from_y, x, y)
    return inches + mind.arms[unit.number].rim


@kernel
def _from_the_start(battle: Battle, mind: Mind, unit: Unit, x: float, y: float) -> float:
    """Infiltrators and scouts have a head start."""
    orders, body = battle.terms.orders[unit.side], body_of(battle, unit)
    inches = max(from_zone(battle, mind, unit, orders.zone, x, y), orders.clearance - length(x, y))
    if deployment.can_infiltrate(battle, body):
        sentry = nearest_enemy(battle, unit.side, x, y)[1] - mind.arms[unit.number].rim
        inches = min(inches, max(battle.laws.base.infiltration + 1 - sentry, 0.0))
    return inches


@kernel
def to(battle: Battle, mind: Mind, unit: Unit, x: float, y: float) -> float:
    """From where it is, or could come to the table. A wait in reserve counts as inches too."""
    body, arms = body_of(battle, unit), mind.arms[unit.number]
    if on_table(body):
        inches = between(battle, mind, walls_of(battle, body), arms.x, arms.y, x, y)
        return inches + arms.speed * (unit.combat != 0)
    if will_deploy(battle, body):
        return max(_from_the_start(battle, mind, unit, x, y) - head_start(battle, mind, body), 0.0)
    wait = arms.speed * (0.0 if body.arrival == Arrival.WALK_ON else max(2.0 - battle.turn, 0.5))
    if body.arrival == Arrival.DEEP_STRIKE:
        return wait + SCATTER + arms.pace
    if asked_about(battle, body, Ask.ARRIVAL):
        return from_zone(battle, mind, unit, battle.gate, x, y)
    if body.arrival == Arrival.OUTFLANK:
        one, other = (
            from_flank(battle, mind, unit, 1, x, y),
            from_flank(battle, mind, unit, -1, x, y),
        )
        return wait + min(one, other)
    return wait + from_zone(battle, mind, unit, battle.terms.orders[unit.side].entry, x, y)


@inline_kernel
def head_start(battle: Battle, mind: Mind, body: Unit) -> float:
    """The scout move that it has still to make."""
    return mind.arms[body.number].pace * (battle.moment.ask < Ask.SCOUTING and scouts(battle, body))
