"""Where the bases stand, and questions that are put to many of them at once.

A unit's bases are side by side, from its `lead`. Answers are bits, for `WIDTH` bases from `first`.
"""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.dice import word
from sim.core.kernels.lanes import WIDTH, before, each, lane, least, load, lowest, squared, where
from sim.core.kernels.records import Record, Slots
from sim.games.magamance.ids import MAX_MODELS
from sim.tabletop.rects import Rect

FAR = 1e9
GRAZE = 0.01  # bases that overlap by less only touch

_MOST = 4 * MAX_MODELS + WIDTH  # two against two


class Bases(Record):
    x: Annotated[list[float], Slots(_MOST)]
    y: Annotated[list[float], Slots(_MOST)]
    radius: Annotated[list[float], Slots(_MOST)]


@inline_kernel
def put(bases: Bases, slot: int, x: float, y: float, radius: float) -> None:
    bases.x[word(slot)], bases.y[word(slot)], bases.radius[word(slot)] = x, y, radius


@inline_kernel
def lift(bases: Bases, slot: int) -> None:
    bases.x[word(slot)] = FAR


@inline_kernel
def overlapped(bases: Bases, first: int, radius: float, x: float, y: float) -> int:
    """By a disc."""
    dx, dy = load(bases.x, first) - x, load(bases.y, first) - y
    apart = load(bases.radius, first) + (radius - GRAZE)
    return dx * dx + dy * dy < apart * apart


@inline_kernel
def inside(bases: Bases, first: int, rect: Rect) -> int:
    across, along = abs(load(bases.x, first) - rect.x), abs(load(bases.y, first) - rect.y)
    return (across <= rect.half_width) & (along <= rect.half_depth)


@inline_kernel
def behind(bases: Bases, first: int, rect: Rect, x: float, y: float) -> int:
    """Those whose line to (x, y) enters the rectangle."""
    dx, dy = (load(bases.x, first) - x) * 0.5, (load(bases.y, first) - y) * 0.5
    mid_x, mid_y, width, depth = (
        dx + (x - rect.x),
        dy + (y - rect.y),
        rect.half_width,
        rect.half_depth,
    )
    return (
        (abs(mid_x) < abs(dx) + width)
        & (abs(mid_y) < abs(dy) + depth)
        & (abs(mid_x * dy - mid_y * dx) <= abs(dy) * width + abs(dx) * depth)
    )


@inline_kernel
def nearest(bases: Bases, first: int, count: int, x: float, y: float) -> int:
    """Its rank among so many."""
    best, ranks, rank = each(FAR), each(0.0), 0
    while rank < count:
        squares = squared(load(bases.x, first + rank) - x, load(bases.y, first + rank) - y)
        nearer = (squares < best) & before(count - rank)
        best, ranks = where(nearer, squares, best), where(nearer, float(rank), ranks)
        rank += WIDTH
    number = lowest(best <= least(best))
    return int(lane(ranks, number)) + number
