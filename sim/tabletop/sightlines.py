"""Many lines against one rectangle, for a player's estimates, in whichever vectors it thinks in.

A kernel has one signature, so each function here makes it for one type of vector.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from sim.core.kernels.decorator import inline_kernel
from sim.tabletop.geometry import length
from sim.tabletop.rects import Rect

ASKEW = 1e-7  # keeps a line off the axes, so that it can be divided by

_AT_LEAST = 0.1  # the walk out of any shadow

V = TypeVar("V")
Pair = Callable[[V, V], V]


def through_in(
    vector: Any, origin: Any, each: Callable[[float], V], lesser: Pair[V], greater: Pair[V]
) -> Callable[[Rect, Any, Any, V, V, float], V]:
    """`origin`: the type of where the lines start, which is `float` if they share that."""

    @inline_kernel
    def through(
        rect: Rect, x: origin, y: origin, per_x: vector, per_y: vector, margin: float
    ) -> vector:
        """The share of each line from (x, y) that is in the rectangle; under 0 if it misses."""
        middle_x, half_x = per_x * (rect.x - x), abs(per_x) * (rect.half_width + margin)
        middle_y, half_y = per_y * (rect.y - y), abs(per_y) * (rect.half_depth + margin)
        enters = greater(greater(middle_x - half_x, middle_y - half_y), each(0.0))
        leaves: vector = lesser(lesser(middle_x + half_x, middle_y + half_y), each(1.0))
        return leaves - enters

    return through


def shadow_in(
    vector: Any, each: Callable[[float], V], lesser: Pair[V], greater: Pair[V]
) -> Callable[[Rect, float, float, V, V], V]:
    @inline_kernel
    def shadow(rect: Rect, x: float, y: float, dx: vector, dy: vector) -> vector:
        """How far points behind a rectangle are from the lines that graze its two corners."""
        west, east = rect.x - rect.half_width - x, rect.x + rect.half_width - x
        south, north = rect.y - rect.half_depth - y, rect.y + rect.half_depth - y
        near_x, near_y = west if west > 0 else east, south if south > 0 else north
        left_x = west if south > 0 else east if north < 0 else near_x
        left_y = north if west > 0 else south if east < 0 else near_y
        right_x = east if south > 0 else west if north < 0 else near_x
        right_y = south if west > 0 else north if east < 0 else near_y
        left = (dx * left_y - dy * left_x) * (1 / (length(left_x, left_y) + ASKEW))
        right = (dy * right_x - dx * right_y) * (1 / (length(right_x, right_y) + ASKEW))
        return greater(lesser(left, right), each(_AT_LEAST))

    return shadow
