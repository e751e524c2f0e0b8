"""The way round obstacles: A* over the corners of only those pieces that turn out to be in it."""

from typing import Annotated

from sim.core.kernel import kernel
from sim.core.records import Record, Short, Slots
from sim.core.spans import span
from sim.tabletop.geometry import length
from sim.tabletop.ground import SHUNNED
from sim.tabletop.rects import contains, crosses
from sim.tabletop.table import NO_PIECE, Table, found, gather

CLEARANCE = 0.45  # a little under a base's radius, so that a base can slide along a wall
_CORNER = 0.6
_MAX_CORNERS = 128
_UNREACHED = 1e9
_ON_IT = 0.01  # a corner this near is the start: heading for it would be no move


class _Corner(Record):
    x: float
    y: float
    cost: float
    to_goal: float
    piece: Short
    first: Short  # the first corner on the best way here
    closed: bool


class Search(Record):
    """Scratch space."""

    count: int
    goal_x: float
    goal_y: float
    corners: Annotated[list[_Corner], Slots(_MAX_CORNERS)]


@kernel
def _blocker(table: Table, search: Search, traits: int, start: _Corner, x: float, y: float) -> int:
    origin = search.corners[0]
    for index in range(gather(table, traits, start.x, start.y, x, y)):
        piece = found(table, index)
        if crosses(piece.rect, start.x, start.y, x, y, CLEARANCE):
            leaving = contains(piece.rect, origin.x, origin.y, CLEARANCE - 0.01)
            needed = contains(piece.rect, search.goal_x, search.goal_y, CLEARANCE)
            if not (leaving or (needed and piece.traits & SHUNNED)):
                return piece.number
    return NO_PIECE


@kernel
def _add_corner(search: Search, piece: int, x: float, y: float) -> None:
    corner = search.corners[search.count]
    corner.x, corner.y, corner.piece, corner.first = x, y, piece, search.count
    corner.cost, corner.closed = _UNREACHED, False
    corner.to_goal = length(search.goal_x - x, search.goal_y - y)
    search.count += 1


@kernel
def _add_corners(table: Table, search: Search, number: int) -> None:
    for corner in span(search.corners, 0, search.count):
        if corner.piece == number:
            return
    rect = table.pieces[number].rect
    for which in range(4):
        x = rect.x + (rect.half_width + _CORNER) * (1 if which & 1 else -1)
        y = rect.y + (rect.half_depth + _CORNER) * (1 if which & 2 else -1)
        if search.count < _MAX_CORNERS and contains(table.bounds, x, y):
            _add_corner(search, number, x, y)


@kernel
def waypoint(
    table: Table, search: Search, traits: int, ax: float, ay: float, bx: float, by: float
) -> tuple[float, float, bool]:
    """Where to head first, from a to b round pieces with these traits; and if there is a way."""
    search.count, search.goal_x, search.goal_y = 0, bx, by
    _add_corner(search, NO_PIECE, ax, ay)
    search.corners[0].cost, current = 0.0, 0
    while current >= 0:
        here = search.corners[current]
        here.closed = True
        blocker = _blocker(table, search, traits, here, bx, by)
        if blocker == NO_PIECE:
            first = search.corners[here.first]
            return (first.x, first.y, True) if here.cost >= _ON_IT else (bx, by, True)
        _add_corners(table, search, blocker)

        at_start = here.cost < _ON_IT
        current, best, index = -1, _UNREACHED, 1
        while index < search.count:  # which grows as more pieces are met
            corner = search.corners[index]
            cost = here.cost + length(corner.x - here.x, corner.y - here.y)
            if not corner.closed and cost < corner.cost:
                blocker = _blocker(table, search, traits, here, corner.x, corner.y)
                if blocker == NO_PIECE:
                    corner.cost, corner.first = cost, index if at_start else here.first
                else:
                    _add_corners(table, search, blocker)
            if not corner.closed and corner.cost + corner.to_goal < best:
                current, best = index, corner.cost + corner.to_goal
            index += 1
    return bx, by, False
