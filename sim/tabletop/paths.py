"""The way round obstacles: A* over the corners of only those pieces that turn out to be in it."""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import lowest
from sim.core.kernels.records import Long, Record, Short, Slots
from sim.tabletop.geometry import length
from sim.tabletop.ground import MAX_PIECES, SHUNNED, SOLID
from sim.tabletop.rects import contains
from sim.tabletop.table import NO_PIECE, Table, containing, crossed, having

CLEARANCE = 0.45  # a little under a base's radius, so that a base can slide along a wall
_CORNER = 0.6
_MAX_CORNERS = 128
_UNREACHED = 1e9
_ON_IT = 0.01  # a corner this near is the start: heading for it would be no move


class _Corner(Record):
    x: float
    y: float
    cost: float
    whole: float  # with the straight line to the goal
    first: Short  # the first corner on the best way here
    closed: bool


class Search(Record):
    """Scratch space."""

    count: int
    # By shelf: the pieces to go round, and those whose corners have been added.
    avoided: Annotated[list[Long], Slots(MAX_PIECES // 64)]
    met: Annotated[list[Long], Slots(MAX_PIECES // 64)]
    corners: Annotated[list[_Corner], Slots(_MAX_CORNERS)]


@inline_kernel
def _in_the_way(
    table: Table, shelf: int, among: int, ax: float, ay: float, bx: float, by: float, girth: float
) -> int:
    mask = crossed(table, shelf, among, ax, ay, bx, by, CLEARANCE)
    if girth:
        solid = among & having(table, shelf, SOLID)
        mask |= crossed(table, shelf, solid, ax, ay, bx, by, CLEARANCE + girth)
    return mask


@inline_kernel
def _blocker(
    table: Table, search: Search, ax: float, ay: float, bx: float, by: float, girth: float
) -> int:
    for shelf in range(table.shelves_used):
        mask = _in_the_way(table, shelf, search.avoided[shelf], ax, ay, bx, by, girth)
        if mask:
            return 64 * shelf + lowest(mask)
    return NO_PIECE


@inline_kernel
def _add_corner(search: Search, x: float, y: float) -> None:
    corner = search.corners[search.count]
    corner.x, corner.y, corner.first = x, y, search.count
    corner.cost, corner.whole, corner.closed = _UNREACHED, _UNREACHED, False
    search.count += 1


@inline_kernel
def _add_corners(table: Table, search: Search, number: int, girth: float) -> None:
    shelf, bit = number >> 6, 1 << (number & 63)
    if search.met[shelf] & bit:
        return
    search.met[shelf] |= bit
    rect, inset = table.pieces[number].rect, girth + CLEARANCE if girth else 0.0
    out = _CORNER + girth * (table.pieces[number].traits & SOLID != 0)
    for which in range(4):
        x = rect.x + (rect.half_width + out) * (1 if which & 1 else -1)
        y = rect.y + (rect.half_depth + out) * (1 if which & 2 else -1)
        if search.count < _MAX_CORNERS and contains(table.bounds, x, y, -inset):
            _add_corner(search, x, y)


@inline_kernel
def waypoint(
    table: Table,
    search: Search,
    traits: int,
    ax: float,
    ay: float,
    bx: float,
    by: float,
    girth: float = 0.0,
) -> tuple[float, float, bool]:
    """Where to head first, from a to b round pieces with these traits; and if there is a way.

    A base with `girth` more than the usual radius keeps that much farther from solid pieces.
    """
    in_the_way = 0
    for shelf in range(table.shelves_used):
        in_the_way |= _in_the_way(table, shelf, having(table, shelf, traits), ax, ay, bx, by, girth)
    return _detour(table, search, traits, ax, ay, bx, by, girth) if in_the_way else (bx, by, True)


@kernel
def _detour(
    table: Table,
    search: Search,
    traits: int,
    ax: float,
    ay: float,
    bx: float,
    by: float,
    girth: float,
) -> tuple[float, float, bool]:
    for shelf in range(table.shelves_used):
        among = having(table, shelf, traits)
        leaving = containing(table, shelf, among, ax, ay, CLEARANCE - 0.01)
        needed = containing(table, shelf, among & having(table, shelf, SHUNNED), bx, by, CLEARANCE)
        search.avoided[shelf], search.met[shelf] = among & ~(leaving | needed), 0
    search.count = 0
    _add_corner(search, ax, ay)
    search.corners[0].cost, current = 0.0, 0
    while current >= 0:
        here = search.corners[current]
        here.closed, here.whole = True, _UNREACHED
        blocker = _blocker(table, search, here.x, here.y, bx, by, girth)
        if blocker == NO_PIECE:
            first = search.corners[here.first]
            return (first.x, first.y, True) if here.cost >= _ON_IT else (bx, by, True)
        _add_corners(table, search, blocker, girth)

        at_start = here.cost < _ON_IT
        current, best, index = -1, _UNREACHED, 1
        while index < search.count:  # which grows as more pieces are met
            corner = search.corners[index]
            dx, dy = corner.x - here.x, corner.y - here.y
            new = corner.cost == _UNREACHED
            if new or (not corner.closed and here.cost + length(dx, dy) < corner.cost):
                blocker = _blocker(table, search, here.x, here.y, corner.x, corner.y, girth)
                if blocker == NO_PIECE:
                    corner.cost = here.cost + length(dx, dy)
                    corner.whole = corner.cost + length(bx - corner.x, by - corner.y)
                    corner.first = index if at_start else here.first
                else:
                    _add_corners(table, search, blocker, girth)
            current, best = index if corner.whole < best else current, min(best, corner.whole)
            index += 1
    return bx, by, False
