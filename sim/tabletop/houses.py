"""Houses: a floor, then its walls, windows and door; and the way in and out.

A search for a path takes a house as one block, which is far quicker than going round twelve pieces.
"""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import lowest
from sim.core.kernels.spans import span
from sim.tabletop.geometry import length, within
from sim.tabletop.ground import GATE, HOUSE_PARTS, HOUSE_WALLS, ROOFED, TRAITS, WALLED, Ground
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import Rect, crosses, set_rect
from sim.tabletop.table import NO_PIECE, Piece, Table, add_piece, containing, having

OPENING = 1.5  # the width of a door or a window

_WALL, _WINDOW, _DOOR = TRAITS[Ground.HOUSE_WALL], TRAITS[Ground.WINDOW], TRAITS[Ground.DOOR]
_THRESHOLD = CLEARANCE - 0.01  # a base this near to a floor can only be standing in an opening
_STEP_CLEAR = 0.75  # from the middle of a wall to a base that is clear of it
_SHUT_DOOR = 6.0  # pas that it is worth walking to find an opening that is not shut


@inline_kernel
def _outward(side: int) -> tuple[float, float]:
    """Sides are numbered anticlockwise from the south."""
    return float((side == 1) - (side == 3)), float((side == 2) - (side == 0))


@inline_kernel
def side_facing_centre(floor: Rect) -> int:
    if abs(floor.x) > abs(floor.y):
        return 3 if floor.x > 0 else 1
    return 2 if floor.y < 0 else 0


@kernel
def build(table: Table, dice: Dice, floor: Piece, door_side: int, rect: Rect) -> Piece:
    """Lay the parts of the house whose floor was laid last, and return its door.

    They take the floor's material and wounds. `rect` is scratch space.
    """
    house, door = floor.rect, floor
    for side in range(4):
        dx, dy = _outward(side)
        half = house.half_depth if dx else house.half_width
        x = house.x + dx * (house.half_width - HOUSE_WALLS / 2)
        y = house.y + dy * (house.half_depth - HOUSE_WALLS / 2)
        for part in range(-1, 2):
            along = part * (half + OPENING / 2) / 2
            size = (half - OPENING / 2) / 2 if part else OPENING / 2
            if dx:
                set_rect(rect, x, y + along, HOUSE_WALLS / 2, size)
            else:
                set_rect(rect, x + along, y, size, HOUSE_WALLS / 2)
            if part:
                piece = add_piece(table, dice, Ground.HOUSE_WALL, _WALL, rect)
            elif side == door_side:
                door = piece = add_piece(table, dice, Ground.DOOR, _DOOR, rect)
            else:
                piece = add_piece(table, dice, Ground.WINDOW, _WINDOW, rect)
            piece.material, piece.wounds = floor.material, floor.wounds
    floor.wounds = 0  # a house is breached, and never razed
    return door


@inline_kernel
def house_at(table: Table, x: float, y: float, margin: float = 0.0) -> int:
    """The number of the floor within `margin` of a point, or NO_PIECE."""
    for shelf in range(table.shelves_used):
        mask = containing(table, shelf, having(table, shelf, ROOFED), x, y, margin)
        if mask:
            return 64 * shelf + lowest(mask)
    return NO_PIECE


@inline_kernel
def shell(table: Table, floor: int) -> Iterable[Piece]:
    """A house's walls, windows and door, standing or not."""
    return span(table.pieces, floor + 1, floor + 1 + HOUSE_PARTS)


@kernel
def _walled_off(table: Table, floor: int, ax: float, ay: float, bx: float, by: float) -> bool:
    for piece in shell(table, floor):
        if piece.traits & WALLED and crosses(piece.rect, ax, ay, bx, by, CLEARANCE):
            return True
    return False


@kernel
def _opening(
    table: Table, floor: int, ax: float, ay: float, bx: float, by: float
) -> tuple[float, float, float, float]:
    """The middle of the door or breach that makes the shortest way from a to b, and its outside."""
    best_x, best_y, best_side, least = 0.0, 0.0, 0, 1e9
    for piece in shell(table, floor):
        if piece.traits & WALLED:
            continue
        side, part = divmod(piece.number - floor - 1, 3)
        inward = (1 - part) * HOUSE_WALLS / 2  # the next side's wall narrows a breach at a corner
        x, y = piece.rect.x + inward * (not side & 1), piece.rect.y + inward * (side & 1)
        way = length(x - ax, y - ay) + length(bx - x, by - y)
        way += _SHUT_DOOR if piece.traits & GATE else 0.0
        if way < least:
            best_x, best_y, best_side, least = x, y, side, way
    dx, dy = _outward(best_side)
    return best_x, best_y, dx * _STEP_CLEAR, dy * _STEP_CLEAR


@inline_kernel
def by_the_door(
    table: Table, ax: float, ay: float, bx: float, by: float
) -> tuple[float, float, bool]:
    """Where to head first from a to b if either is indoors; and whether that is straight ahead."""
    here, there = house_at(table, ax, ay, _THRESHOLD), house_at(table, bx, by, _THRESHOLD)
    if here == NO_PIECE and there == NO_PIECE:
        return bx, by, False
    return _through(table, here, there, ax, ay, bx, by)


@kernel
def _through(
    table: Table, here: int, there: int, ax: float, ay: float, bx: float, by: float
) -> tuple[float, float, bool]:
    if here == there and not _walled_off(table, here, ax, ay, bx, by):
        return bx, by, True
    if here == there:  # one of the two is in an opening
        x, y, dx, dy = _opening(table, here, ax, ay, bx, by)
        at_it = within(x - dx - ax, y - dy - ay, 0.05)
        return (bx, by, True) if at_it else (x - dx, y - dy, True)
    if here != NO_PIECE:
        x, y, dx, dy = _opening(table, here, ax, ay, bx, by)
        out = -1.0 if _walled_off(table, here, ax, ay, x + dx, y + dy) else 1.0
        return x + out * dx, y + out * dy, True
    x, y, dx, dy = _opening(table, there, ax, ay, bx, by)
    if within(x - ax, y - ay, 2 * OPENING) and not _walled_off(
        table, there, ax, ay, x - dx, y - dy
    ):
        return x - dx, y - dy, True
    return x + dx, y + dy, False
