"""Lines of sight and cover, from the centre of one base to the centre of another."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import kernel
from sim.core.language.names import Choice
from sim.tabletop.geometry import length, within
from sim.tabletop.ground import COVER, HARD_COVER, OPAQUE, SUNKEN, VEIL
from sim.tabletop.table import Table, containing, crossed, having, shares_inside

BASE_RADIUS = 0.5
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
    shares, share = lanes.each(0.0), 0.0
    for shelf in range(table.shelves_used):
        shares = shares + shares_inside(table, shelf, having(table, shelf, VEIL), ax, ay, bx, by)
    for lane in range(lanes.WIDTH):
        share += lanes.lane(shares, lane)
    return within(share * (bx - ax), share * (by - ay), depth) and in_sight(table, ax, ay, bx, by)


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
