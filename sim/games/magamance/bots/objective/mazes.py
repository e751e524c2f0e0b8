"""The true length of a way among walls that touch, as those of a yard or a lane do."""

from sim.core.kernels.bits import lowest
from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.singles import (
    WIDTH,
    Singles,
    before,
    each,
    greater,
    lane,
    least,
    lesser,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective.lines import inverse, through
from sim.games.magamance.bots.objective.mind import MAX_CORNERS, Maze
from sim.tabletop.geometry import length
from sim.tabletop.ground import SOLID
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import contains
from sim.tabletop.table import Table, any_at

NO_WAY = 200.0

_ELBOW_ROOM = 0.15


@kernel
def _straight(table: Table, maze: Maze, x: float, y: float, dx: Singles, dy: Singles) -> Singles:
    """The length of each line from (x, y), or NO_WAY where a base could not follow it."""
    per_x, per_y, barred = inverse(dx), inverse(dy), 0
    for piece in span(table.pieces, 0, table.count):
        if piece.traits & SOLID and not contains(piece.rect, x, y):
            off = max(
                abs(x - piece.rect.x) - piece.rect.half_width,
                abs(y - piece.rect.y) - piece.rect.half_depth,
            )
            margin = min(maze.clearance, 0.9 * off)
            barred |= through(piece.rect, each(x), each(y), per_x, per_y, margin) > 0.0
    return where(barred, NO_WAY, sqrt(squared(dx, dy)))


@inline_kernel
def _to_corners(table: Table, maze: Maze, first: int, x: float, y: float) -> Singles:
    inches = _straight(table, maze, x, y, load(maze.x, first) - x, load(maze.y, first) - y)
    return where(before(maze.count - first), inches, NO_WAY)


@rare_kernel
def chart(table: Table, maze: Maze, girth: float) -> None:
    """With too many corners it is left empty."""
    maze.count, maze.clearance = 0, CLEARANCE + girth
    clearance, out = maze.clearance, maze.clearance + _ELBOW_ROOM
    for piece in span(table.pieces, 0, table.count):
        for number in range(4 * (piece.traits & SOLID != 0)):
            x = piece.rect.x + (piece.rect.half_width + out) * (1 - 2 * (number & 1))
            y = piece.rect.y + (piece.rect.half_depth + out) * (1 - (number & 2))
            if contains(table.bounds, x, y, -clearance) and not any_at(
                table, SOLID, x, y, clearance
            ):
                if maze.count == MAX_CORNERS:
                    maze.count = 0
                    return
                maze.x[maze.count], maze.y[maze.count], maze.count = x, y, maze.count + 1
    for corner in range(maze.count):
        for first in range(0, maze.count, WIDTH):
            inches = _to_corners(table, maze, first, maze.x[corner], maze.y[corner])
            store(maze.lengths, corner * MAX_CORNERS + first, inches)
    for via in range(maze.count):  # Floyd and Warshall's method
        for row in range(0, maze.count * MAX_CORNERS, MAX_CORNERS):
            for first in range(0, maze.count, WIDTH):
                inches = load(maze.lengths, via * MAX_CORNERS + first) + maze.lengths[row + via]
                store(maze.lengths, row + first, lesser(inches, load(maze.lengths, row + first)))


@kernel
def _start_at(table: Table, maze: Maze, x: float, y: float) -> None:
    for first in range(0, maze.count, WIDTH):
        store(maze.from_start, first, each(NO_WAY))
    for block in range(0, maze.count, WIDTH):
        inches = _to_corners(table, maze, block, x, y)
        seen = inches < NO_WAY
        while seen:
            slot, seen = lowest(seen), seen & seen - 1
            for first in range(0, maze.count, WIDTH):
                way = load(maze.lengths, (block + slot) * MAX_CORNERS + first) + lane(inches, slot)
                store(maze.from_start, first, lesser(way, load(maze.from_start, first)))


@rare_kernel
def detours(
    table: Table, maze: Maze, used: int, x: Singles, y: Singles, dx: Singles, dy: Singles
) -> Singles:
    """What the walls add to the lines in these lanes."""
    inches, start_x, start_y = each(0.0), 1e9, 0.0
    while used:
        slot = lowest(used)
        if lane(x, slot) != start_x or lane(y, slot) != start_y:
            start_x, start_y = lane(x, slot), lane(y, slot)
            _start_at(table, maze, start_x, start_y)
        end_x, end_y = lane(x + dx, slot), lane(y + dy, slot)
        ways = _straight(table, maze, end_x, end_y, each(start_x - end_x), each(start_y - end_y))
        for first in range(0, maze.count, WIDTH):
            last_leg = _to_corners(table, maze, first, end_x, end_y)
            ways = lesser(ways, load(maze.from_start, first) + last_leg)
        alike = used & ~(
            squared(x - start_x, y - start_y) + squared(x + dx - end_x, y + dy - end_y) > 1e-6
        )
        inches = where(alike, least(ways) - length(end_x - start_x, end_y - start_y), inches)
        used &= ~(alike | 1 << slot)
    return greater(inches, each(0.0))
