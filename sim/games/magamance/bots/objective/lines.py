"""Many points, and straight lines, tried against the terrain at once."""

from sim.core.kernels.bits import count, lowest
from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.singles import Singles, each, greater, greatest, least, lesser, where
from sim.tabletop.geometry import length
from sim.tabletop.ground import OPAQUE, SOLID
from sim.tabletop.rects import Rect, contains
from sim.tabletop.sightlines import ASKEW, shadow_in, through_in
from sim.tabletop.table import Table, gather, having, in_box

_FEW = 4  # pieces, which it is quicker to try than to look up

through = through_in(Singles, Singles, each, lesser, greater)
_shadow = shadow_in(Singles, each, lesser, greater)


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
