"""Lines of sight and cover, from the centre of one base to the centre of another."""

from sim.core.kernel import kernel
from sim.core.names import Choice
from sim.tabletop.geometry import length
from sim.tabletop.ground import COVER, HARD_COVER, OPAQUE
from sim.tabletop.rects import contains, crosses
from sim.tabletop.table import Table, found, gather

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
    hidden = False
    for index in range(gather(table, OPAQUE, ax, ay, bx, by)):
        hidden |= crosses(found(table, index).rect, ax, ay, bx, by, 0.0)
    return not hidden


@kernel
def cover(table: Table, x: float, y: float, from_x: float, from_y: float, reach: float) -> int:
    """The cover at (x, y): a piece that it stands in, or one within `reach` toward the shooter."""
    distance = max(length(from_x - x, from_y - y), 1.0)
    dx, dy = (from_x - x) / distance, (from_y - y) / distance
    # What the shooter itself leans on shelters nobody else.
    far = max(min(reach + BASE_RADIUS, distance - 2 * TOUCHING), TOUCHING)
    ax, ay, bx, by = x + dx * BASE_RADIUS, y + dy * BASE_RADIUS, x + dx * far, y + dy * far
    best = 0
    for index in range(gather(table, COVER, x, y, bx, by)):
        piece = found(table, index)
        if contains(piece.rect, x, y) | crosses(piece.rect, ax, ay, bx, by, BASE_RADIUS / 2):
            touched = Cover.HARD if piece.traits & HARD_COVER else Cover.SOFT
            best = max(best, touched if contains(piece.rect, x, y, TOUCHING) else Cover.OBSCURED)
    return best
