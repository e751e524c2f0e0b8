"""Lines of sight and cover, from the centre of one base to the centre of another."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import kernel
from sim.core.kernels.lanes import Lanes, each, greater, lesser, lowest
from sim.core.kernels.vectors import total
from sim.core.language.names import Choice
from sim.tabletop.geometry import HAIR, length, within
from sim.tabletop.ground import COVER, HARD_COVER, OPAQUE, SUNKEN, VEIL, WALLED
from sim.tabletop.table import Table, containing, crossed, having, in_box, shares_inside

BASE_RADIUS = 0.5
_ASKEW = 1e-9  # keeps a line off the axes, so that it can be divided by
TOUCHING = 1.0  # a base whose centre is this close to a piece counts as touching it


class Cover(Choice):
    NONE = 0
    OBSCURED = 1  # something near the target is in the way
    SOFT = 2
    HARD = 3


@kernel
def in_sight(table: Table, ax: float, ay: float, bx: float, by: float) -> bool:
    """If one sees the other, the other sees it."""
    hidden = 0
    for shelf in range(table.shelves_used):
        hidden |= crossed(table, shelf, having(table, shelf, OPAQUE), ax, ay, bx, by, 0.0)
    return not hidden


@kernel
def seen_through(table: Table, ax: float, ay: float, bx: float, by: float, depth: float) -> bool:
    """As `in_sight`, where a line may also run through only so many pas of woods and ruins."""
    shares, hidden = lanes.each(0.0), 0
    for shelf in range(table.shelves_used):
        shares = shares + shares_inside(table, shelf, having(table, shelf, VEIL), ax, ay, bx, by)
        hidden |= crossed(table, shelf, having(table, shelf, OPAQUE), ax, ay, bx, by, 0.0)
    share = total(shares)
    return within(share * (bx - ax), share * (by - ay), depth) & (not hidden)


@kernel
def surely_hidden(
    table: Table, x: float, y: float, xs: Lanes, ys: Lanes, among: int, depth: float
) -> int:
    """Of these among eight points, most of those that `seen_through` hides from (x, y).

    It leaves out the walls of houses, and any line that only grazes a piece.
    """
    dx, dy = lanes.where(among, xs - x, 0.0) + _ASKEW, lanes.where(among, ys - y, 0.0) + _ASKEW
    west, east = x + min(lanes.least(dx), 0.0), x + max(lanes.greatest(dx), 0.0)
    south, north = y + min(lanes.least(dy), 0.0), y + max(lanes.greatest(dy), 0.0)
    per_x, per_y, veiled = each(1.0) / dx, each(1.0) / dy, each(0.0)
    for shelf in range(table.shelves_used):
        screens = having(table, shelf, VEIL | OPAQUE) & ~having(table, shelf, WALLED)
        screens &= in_box(table, shelf, west, south, east, north)
        while screens:
            piece, screens = table.pieces[64 * shelf + lowest(screens)], screens & screens - 1
            rect = piece.rect
            mid_x, half_x = per_x * (rect.x - x), abs(per_x) * (rect.half_width - HAIR)
            mid_y, half_y = per_y * (rect.y - y), abs(per_y) * (rect.half_depth - HAIR)
            enters = greater(greater(mid_x - half_x, mid_y - half_y), each(0.0))
            share = lesser(lesser(mid_x + half_x, mid_y + half_y), each(1.0)) - enters
            veiled = veiled + greater(share, each(0.0)) * (1e6 if piece.traits & OPAQUE else 1.0)
    return among & (veiled * veiled * lanes.squared(dx, dy) > (depth + 1e-3) ** 2)


@kernel
def cover(table: Table, x: float, y: float, from_x: float, from_y: float, reach: float) -> int:
    """The cover at (x, y): a piece that it stands in, or one within `reach` toward the shooter."""
    distance = max(length(from_x - x, from_y - y), 1.0)
    dx, dy = (from_x - x) / distance, (from_y - y) / distance
    # What the shooter itself leans on shelters nobody else.
    far = max(min(reach + BASE_RADIUS, distance - 2 * TOUCHING), TOUCHING)
    ax, ay, bx, by = x + dx * BASE_RADIUS, y + dy * BASE_RADIUS, x + dx * far, y + dy * far
    best = 0
    for shelf in range(table.shelves_used):
        among = having(table, shelf, COVER)
        sheltering = containing(table, shelf, among, x, y, 0.0)
        among &= ~having(table, shelf, SUNKEN)
        sheltering |= crossed(table, shelf, among, ax, ay, bx, by, BASE_RADIUS / 2)
        touched = containing(table, shelf, sheltering, x, y, TOUCHING)
        hard = touched & having(table, shelf, HARD_COVER)
        best = max(best, (sheltering != 0) + (touched != 0) + (hard != 0))  # a step up for each
    return best
