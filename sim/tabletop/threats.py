"""Lines from one spot to eight others, against a rectangle. These are a player's estimates."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.lanes import Lanes, each, greater, lesser
from sim.tabletop.geometry import length
from sim.tabletop.rects import Rect

_ASKEW = 1e-7  # keeps a line off the axes, so that it can be divided by
_AT_LEAST = 0.1  # the walk out of any shadow


@inline_kernel
def through(rect: Rect, x: float, y: float, per_x: Lanes, per_y: Lanes, margin: float) -> Lanes:
    """The share of each line from (x, y) that is in the rectangle; under 0 if it misses."""
    middle_x, half_x = per_x * (rect.x - x), abs(per_x) * (rect.half_width + margin)
    middle_y, half_y = per_y * (rect.y - y), abs(per_y) * (rect.half_depth + margin)
    enters = greater(greater(middle_x - half_x, middle_y - half_y), each(0.0))
    return lesser(lesser(middle_x + half_x, middle_y + half_y), each(1.0)) - enters


@inline_kernel
def shadow(rect: Rect, x: float, y: float, dx: Lanes, dy: Lanes) -> Lanes:
    """How far points behind a rectangle are from the lines that graze its two corners."""
    west, east = rect.x - rect.half_width - x, rect.x + rect.half_width - x
    south, north = rect.y - rect.half_depth - y, rect.y + rect.half_depth - y
    near_x, near_y = west if west > 0 else east, south if south > 0 else north
    left_x = west if south > 0 else east if north < 0 else near_x
    left_y = north if west > 0 else south if east < 0 else near_y
    right_x = east if south > 0 else west if north < 0 else near_x
    right_y = south if west > 0 else north if east < 0 else near_y
    left = (dx * left_y - dy * left_x) * (1 / (length(left_x, left_y) + _ASKEW))
    right = (dy * right_x - dx * right_y) * (1 / (length(right_x, right_y) + _ASKEW))
    return greater(lesser(left, right), each(_AT_LEAST))


@inline_kernel
def total(values: Lanes) -> float:
    """The sum of the lanes, in an order that is the same on every processor."""
    result = 0.0
    for lane in range(lanes.WIDTH):
        result += lanes.lane(values, lane)
    return result
