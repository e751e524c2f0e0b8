"""The terrain on the table, and finding the pieces near a point or a line.

Sets of pieces are bit masks. Each strip of the table knows which pieces begin before it and which
end after it, so four look-ups give the pieces that a segment's bounding box touches.
"""

from typing import Annotated

from numba.cpython.unsafe.numbers import trailing_zeros

from sim.core.dice import Dice, note
from sim.core.events import event, tenths
from sim.core.intrinsics import clear, copy
from sim.core.kernel import inline_kernel, kernel
from sim.core.records import Long, Record, Short, Slots
from sim.tabletop.areas import MAX_TABLE
from sim.tabletop.geometry import heading
from sim.tabletop.ground import ANY, MAX_PIECES, Ground, Trait
from sim.tabletop.rects import Rect, contains, crosses, entry, set_rect

NO_PIECE = -1
SLACK = 1.5  # the greatest margin that a search may add around pieces

_STRIP = 2  # pas
_STRIPS = MAX_TABLE // _STRIP + 1
_TRAITS = len(Trait)

LAID = event(
    "terrain",
    "{kind} at ({x}, {y}), {along_x} by {along_y}",
    piece=int,
    kind=Ground,
    x=tenths,
    y=tenths,
    along_x=tenths,
    along_y=tenths,
)


class Piece(Record):
    rect: Rect
    number: Short
    kind: Ground
    traits: int
    # For the game's own use.
    material: Short
    wounds: Short
    flag: Short


class _Strip(Record):
    from_west: Long  # pieces that begin in this strip or before
    to_east: Long
    from_south: Long
    to_north: Long


class _Shelf(Record):
    """64 pieces."""

    having: Annotated[list[Long], Slots(_TRAITS)]
    strips: Annotated[list[_Strip], Slots(_STRIPS)]


class Table(Record):
    bounds: Rect
    half: float  # of its longer side; 0 where there is no table, only open country
    count: int
    shelves_used: int
    shelves: Annotated[list[_Shelf], Slots(MAX_PIECES // 64)]
    pieces: Annotated[list[Piece], Slots(MAX_PIECES)]
    found: Annotated[list[Short], Slots(MAX_PIECES)]  # by the last `gather`


@kernel
def bare(table: Table, width: float, depth: float) -> None:
    set_rect(table.bounds, 0.0, 0.0, width / 2, depth / 2)
    table.half, table.count, table.shelves_used = max(width, depth) / 2, 0, 0


@inline_kernel
def _strip(table: Table, position: float) -> int:
    return int(min(max(position + table.half, 0.0), 2 * table.half) / _STRIP)


@kernel
def set_traits(table: Table, piece: Piece, traits: int) -> None:
    """With no traits, the piece is gone."""
    piece.traits = traits
    shelf, bit = table.shelves[piece.number >> 6], 1 << (piece.number & 63)
    for trait in range(_TRAITS):
        shelf.having[trait] = shelf.having[trait] & ~bit | bit * ((traits >> trait) & 1)


@kernel
def add_piece(table: Table, dice: Dice, kind: int, traits: int, rect: Rect) -> Piece:
    piece, shelf = table.pieces[table.count], table.shelves[table.count >> 6]
    if table.count & 63 == 0:
        clear(shelf)
        table.shelves_used += 1
    clear(piece)
    copy(piece.rect, rect)
    piece.number, piece.kind = table.count, kind  # type: ignore[assignment]
    table.count += 1
    set_traits(table, piece, traits | ANY)

    bit = 1 << (piece.number & 63)
    width, depth = rect.half_width + SLACK, rect.half_depth + SLACK
    west, east = _strip(table, rect.x - width), _strip(table, rect.x + width)
    south, north = _strip(table, rect.y - depth), _strip(table, rect.y + depth)
    for index in range(_strip(table, table.half) + 1):
        strip = shelf.strips[index]
        strip.from_west |= bit * (index >= west)
        strip.to_east |= bit * (index <= east)
        strip.from_south |= bit * (index >= south)
        strip.to_north |= bit * (index <= north)
    if kind != Ground.CLEAR and kind != Ground.MINEFIELD:
        note(
            dice, LAID, piece.number, kind, rect.x, rect.y, 2 * rect.half_width, 2 * rect.half_depth
        )
    return piece


@inline_kernel
def gather(table: Table, traits: int, ax: float, ay: float, bx: float, by: float) -> int:
    """Put in `table.found` the pieces with any of these traits near a box, and count them."""
    west, east = _strip(table, min(ax, bx)), _strip(table, max(ax, bx))
    south, north = _strip(table, min(ay, by)), _strip(table, max(ay, by))
    count = 0
    for number in range(table.shelves_used):
        shelf, mask, wanted = table.shelves[number], 0, traits
        while wanted:
            mask |= shelf.having[trailing_zeros(wanted)]
            wanted &= wanted - 1
        mask &= shelf.strips[east].from_west & shelf.strips[west].to_east
        mask &= shelf.strips[north].from_south & shelf.strips[south].to_north
        while mask:
            bit = trailing_zeros(mask)
            mask ^= 1 << bit
            table.found[count] = 64 * number + bit
            count += 1
    return count


@inline_kernel
def found(table: Table, index: int) -> Piece:
    return table.pieces[table.found[index]]


@kernel
def traits_at(table: Table, x: float, y: float, margin: float) -> int:
    """Those of all the pieces within `margin` of a point."""
    traits = 0
    for index in range(gather(table, ANY, x, y, x, y)):
        piece = found(table, index)
        traits |= piece.traits * contains(piece.rect, x, y, margin)
    return traits


@kernel
def kind_at(table: Table, kind: Ground, x: float, y: float, margin: float) -> bool:
    there = False
    for index in range(gather(table, ANY, x, y, x, y)):
        there |= found(table, index).kind == kind and contains(
            found(table, index).rect, x, y, margin
        )
    return there


@kernel
def first_in_way(
    table: Table, traits: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> tuple[int, float]:
    """The first such piece that a segment enters from outside, and how far along; or NO_PIECE."""
    number, least = NO_PIECE, 1e9
    for index in range(gather(table, traits, ax, ay, bx, by)):
        piece = found(table, index)
        if crosses(piece.rect, ax, ay, bx, by, margin) and not contains(
            piece.rect, ax, ay, margin - 0.01
        ):
            dx, dy = heading(bx - ax, by - ay)
            along = entry(piece.rect, ax, ay, dx, dy, margin)
            if along < least:
                number, least = piece.number, along
    return number, least
