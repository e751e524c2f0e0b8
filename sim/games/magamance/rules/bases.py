"""Where the bases stand, and questions that are put to many of them at once.

A unit's bases are side by side, from its `lead`. Answers are bits, for `WIDTH` bases from `first`.
"""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.dice import word
from sim.core.kernels.lanes import (
    WIDTH,
    before,
    each,
    lane,
    least,
    load,
    lowest,
    sqrt,
    squared,
    where,
)
from sim.core.kernels.records import Record, Slots
from sim.games.magamance.ids import MAX_MODELS, MAX_UNITS
from sim.tabletop.rects import Rect

FAR = 1e9
GRAZE = 0.01  # bases that overlap by less only touch

# Two against two. A character has slots of its own and in its unit, and any unit has one spare.
ALL_SLOTS = 4 * (2 * MAX_MODELS + MAX_UNITS)
_MOST = ALL_SLOTS + WIDTH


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
def free_run(
    bases: Bases,
    first: int,
    used: int,
    radius: float,
    margin: float,
    start: tuple[float, float],
    way: tuple[float, float],
) -> float:
    """How far a disc goes along a unit vector before it is within `margin` of one, or FAR.

    It need only keep off the base of one that it starts that near to.
    """
    dx, dy = load(bases.x, first) - start[0], load(bases.y, first) - start[1]
    along, away = dx * way[0] + dy * way[1], squared(dx, dy)
    touching = load(bases.radius, first) + (radius - 2 * GRAZE)
    apart = touching + margin
    apart = where(away < apart * apart, touching, apart)
    chord = apart * apart - away + along * along
    met = (chord > 0.0) & (along > 0.0) & used
    return least(where(met, along - sqrt(abs(chord)), FAR)) if met else FAR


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
