"""Many points, and straight lines, tried against the terrain at once."""

from sim.core.kernels.bits import count, lowest
from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.singles import Singles, each, greater, greatest, least, lesser, where
from sim.tabletop.geometry import ASKEW, length
from sim.tabletop.ground import OPAQUE, SOLID
from sim.tabletop.rects import Rect, contains
from sim.tabletop.table import Table, gather, having, in_box

_FEW = 4  # pieces, which it is quicker to try than to look up
_AT_LEAST = 0.1  # the walk out of any shadow


@inline_kernel
def through(
    rect: Rect, x: Singles, y: Singles, per_x: Singles, per_y: Singles, margin: float
) -> Singles:
    """The share of each line from (x, y) that is in the rectangle; under 0 if it misses."""
    middle_x, half_x = per_x * (rect.x - x), abs(per_x) * (rect.half_width + margin)
    middle_y, half_y = per_y * (rect.y - y), abs(per_y) * (rect.half_depth + margin)
    enters = greater(greater(middle_x - half_x, middle_y - half_y), each(0.0))
    leaves = lesser(lesser(middle_x + half_x, middle_y + half_y), each(1.0))
    return leaves - enters


@inline_kernel
def _shadow(rect: Rect, x: float, y: float, dx: Singles, dy: Singles) -> Singles:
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


@inline_kernel
def clamp(values: Singles) -> Singles:
    return lesser(greater(values, each(0.0)), each(1.0))


@inline_kernel
def bounded(values: Singles, half: float) -> Singles:
    """Between `half` and its opposite."""
    return lesser(greater(values, each(-max(half, 0.0))), each(max(half, 0.0)))


@inline_kernel
def inverse(values: Singles) -> Singles:
    return each(1.0) / (values + ASKEW)


@inline_kernel
def depth_in(rect: Rect, x: Singles, y: Singles) -> Singles:
    """How far each point is inside the rectangle; under 0 if it is outside."""
    return lesser(rect.half_width - abs(x - rect.x), rect.half_depth - abs(y - rect.y))


@inline_kernel
def gather_along(
    table: Table, traits: int, x: Singles, y: Singles, dx: Singles, dy: Singles
) -> int:
    """`gather`, for a box that holds all the lines."""
    west, east = least(lesser(x, x + dx)), greatest(greater(x, x + dx))
    south, north = least(lesser(y, y + dy)), greatest(greater(y, y + dy))
    return gather(table, traits, west, south, east, north)


@inline_kernel
def shadows(
    table: Table, x: float, y: float, dx: Singles, dy: Singles, margin: float
) -> tuple[Singles, float, int]:
    """How deep each spot lies in a shadow, seen from (x, y); and how far off the last wall is.

    It also gives the spots whose line passes within `margin` of a wall.
    """
    deep, wall, grazed, per_x, per_y = each(0.0), 0.0, 0, inverse(dx), inverse(dy)
    for shelf in range(table.shelves_used):
        screens = having(table, shelf, OPAQUE)
        if count(screens) > _FEW:
            west, east = x + min(least(dx), 0.0), x + max(greatest(dx), 0.0)
            south, north = y + min(least(dy), 0.0), y + max(greatest(dy), 0.0)
            screens &= in_box(table, shelf, west, south, east, north)
        while screens:
            piece, screens = table.pieces[64 * shelf + lowest(screens)], screens & screens - 1
            rect = piece.rect
            near = through(rect, each(x), each(y), per_x, per_y, margin) > 0.0
            if not near:
                continue
            hidden = through(rect, each(x), each(y), per_x, per_y, 0.0) > 0.0
            if piece.traits & SOLID:
                grazed |= near * (not contains(rect, x, y, margin))
            else:  # it hides what is behind it, not in it
                hidden &= ~(depth_in(rect, dx + x, dy + y) > 0.0) * (not contains(rect, x, y))
            if hidden:
                deep = where(hidden, greater(deep, _shadow(rect, x, y, dx, dy)), deep)
                wall = length(rect.x - x, rect.y - y)
    return deep, wall, grazed
