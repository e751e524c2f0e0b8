"""The terrain on the table, and finding the pieces near a point or a line.

Sets of pieces are bit masks. Each strip of the table knows which pieces begin before it and which
end after it, so four look-ups give the pieces that a segment's bounding box touches. Those are then
tested eight at a time.
"""

from typing import Annotated

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import Dice, note
from sim.core.kernels.events import tenths
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.lanes import ALL, WIDTH, Lanes, load, lowest
from sim.core.kernels.records import Long, Record, Short, Slots
from sim.tabletop.areas import MAX_TABLE
from sim.tabletop.events import drawn
from sim.tabletop.geometry import HAIR, heading
from sim.tabletop.ground import ANY, MAX_PIECES, Ground, Trait
from sim.tabletop.rects import Rect, contains, entry, set_rect

NO_PIECE = -1
SLACK = 1.5  # the greatest margin that a search may add around pieces

_STRIP = 2  # pas
_STRIPS = MAX_TABLE // _STRIP + 1
_TRAITS = len(Trait)
_FEW = 16  # pieces, which it is quicker to test than to look up

LAID = drawn(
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
    xs: Annotated[list[float], Slots(64 + WIDTH)]
    ys: Annotated[list[float], Slots(64 + WIDTH)]
    half_widths: Annotated[list[float], Slots(64 + WIDTH)]
    half_depths: Annotated[list[float], Slots(64 + WIDTH)]
    strips: Annotated[list[_Strip], Slots(_STRIPS)]


class Table(Record):
    bounds: Rect
    half: float  # of its longer side; 0 where there is no table, only open country
    count: int
    shelves_used: int
    changes: int  # a count, which tells whether an earlier search still holds
    shelves: Annotated[list[_Shelf], Slots(MAX_PIECES // 64)]
    pieces: Annotated[list[Piece], Slots(MAX_PIECES)]
    found: Annotated[list[Short], Slots(MAX_PIECES)]  # by the last `gather`


@kernel
def bare(table: Table, width: float, depth: float) -> None:
    set_rect(table.bounds, 0.0, 0.0, width / 2, depth / 2)
    table.half, table.count, table.shelves_used = max(width, depth) / 2, 0, 0


@kernel
def copy_table(target: Table, source: Table) -> None:
    copy(target.bounds, source.bounds)
    target.half, target.count, target.changes = source.half, source.count, source.changes
    target.shelves_used = source.shelves_used
    for shelf in range(source.shelves_used):
        copy(target.shelves[shelf], source.shelves[shelf])
    for number in range(source.count):
        copy(target.pieces[number], source.pieces[number])


@inline_kernel
def _strip(table: Table, position: float) -> int:
    return int(min(max(position + table.half, 0.0), 2 * table.half) / _STRIP)


@kernel
def set_traits(table: Table, piece: Piece, traits: int) -> None:
    """With no traits, the piece is gone."""
    piece.traits, table.changes = traits, table.changes + 1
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

    slot = piece.number & 63
    shelf.xs[slot], shelf.half_widths[slot] = rect.x, rect.half_width
    shelf.ys[slot], shelf.half_depths[slot] = rect.y, rect.half_depth
    bit = 1 << slot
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
def having(table: Table, shelf: int, traits: int) -> int:
    """The pieces of a shelf that have any of these traits."""
    mask = 0
    while traits:
        mask |= table.shelves[shelf].having[lowest(traits)]
        traits &= traits - 1
    return mask


@inline_kernel
def _near(table: Table, shelf: int, ax: float, ay: float, bx: float, by: float) -> int:
    strips = table.shelves[shelf].strips
    return (
        strips[_strip(table, max(ax, bx))].from_west
        & strips[_strip(table, min(ax, bx))].to_east
        & strips[_strip(table, max(ay, by))].from_south
        & strips[_strip(table, min(ay, by))].to_north
    )


@rare_kernel
def _narrowed(table: Table, shelf: int, ax: float, ay: float, bx: float, by: float) -> int:
    """`_near`, out of line: LLVM would work it out even where it is not wanted."""
    return _near(table, shelf, ax, ay, bx, by)


@inline_kernel
def in_box(table: Table, shelf: int, ax: float, ay: float, bx: float, by: float) -> int:
    """The pieces of a shelf that may touch the box with these two corners."""
    return _near(table, shelf, ax, ay, bx, by)


@inline_kernel
def containing(table: Table, shelf: int, among: int, x: float, y: float, margin: float) -> int:
    """Of these pieces of a shelf, those for which `rects.contains` holds."""
    pieces, mask = table.shelves[shelf], 0
    left = among if lanes.count(among) <= _FEW else among & _narrowed(table, shelf, x, y, x, y)
    while left:
        first = lowest(left)
        across = abs(load(pieces.xs, first) - x) <= load(pieces.half_widths, first) + margin + HAIR
        along = abs(load(pieces.ys, first) - y) <= load(pieces.half_depths, first) + margin + HAIR
        mask |= (across & along) << first
        left &= ~(ALL << first)
    return mask & among


@inline_kernel
def crossed(
    table: Table, shelf: int, among: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> int:
    """Of these pieces of a shelf, those for which `rects.crosses` holds."""
    pieces, mask, dx, dy = table.shelves[shelf], 0, (bx - ax) / 2, (by - ay) / 2
    left = among if lanes.count(among) <= _FEW else among & _narrowed(table, shelf, ax, ay, bx, by)
    while left:
        first = lowest(left)
        x, y = load(pieces.xs, first) - (ax + bx) / 2, load(pieces.ys, first) - (ay + by) / 2
        width = load(pieces.half_widths, first) + margin
        depth = load(pieces.half_depths, first) + margin
        mask |= (
            (abs(x) < width + abs(dx))
            & (abs(y) < depth + abs(dy))
            & (abs(x * dy - y * dx) <= width * abs(dy) + depth * abs(dx))
        ) << first
        left &= ~(ALL << first)
    return mask & among


@inline_kernel
def shares_inside(
    table: Table, shelf: int, among: int, ax: float, ay: float, bx: float, by: float
) -> Lanes:
    """The share of a segment that runs inside these pieces of a shelf, as a sum over the lanes."""
    pieces, shares = table.shelves[shelf], lanes.each(0.0)
    per_x, per_y = 1 / (bx - ax or HAIR), 1 / (by - ay or HAIR)
    while among:
        first = lowest(among)
        x, y = (load(pieces.xs, first) - ax) * per_x, (load(pieces.ys, first) - ay) * per_y
        width = load(pieces.half_widths, first) * abs(per_x)
        depth = load(pieces.half_depths, first) * abs(per_y)
        enters = lanes.greater(lanes.greater(x - width, y - depth), lanes.each(0.0))
        leaves = lanes.lesser(lanes.lesser(x + width, y + depth), lanes.each(1.0))
        shares = lanes.where((leaves > enters) & among >> first, shares + leaves - enters, shares)
        among &= ~(ALL << first)
    return shares


@inline_kernel
def gather(table: Table, traits: int, ax: float, ay: float, bx: float, by: float) -> int:
    """Put in `table.found` the pieces with any of these traits near a box, and count them."""
    count = 0
    for shelf in range(table.shelves_used):
        mask = having(table, shelf, traits) & _near(table, shelf, ax, ay, bx, by)
        while mask:
            table.found[count] = 64 * shelf + lowest(mask)
            mask &= mask - 1
            count += 1
    return count


@inline_kernel
def found(table: Table, index: int) -> Piece:
    return table.pieces[table.found[index]]


@inline_kernel
def any_at(table: Table, traits: int, x: float, y: float, margin: float) -> bool:
    """Whether a piece with any of these traits is within `margin` of a point."""
    mask = 0
    for shelf in range(table.shelves_used):
        mask |= containing(table, shelf, having(table, shelf, traits), x, y, margin)
    return mask != 0


@kernel
def traits_at(table: Table, x: float, y: float, margin: float) -> int:
    """Those of all the pieces within `margin` of a point."""
    traits = 0
    for shelf in range(table.shelves_used):
        mask = containing(table, shelf, having(table, shelf, ANY), x, y, margin)
        while mask:
            traits |= table.pieces[64 * shelf + lowest(mask)].traits
            mask &= mask - 1
    return traits


@kernel
def kind_at(table: Table, kind: Ground, x: float, y: float, margin: float) -> bool:
    there = False
    for index in range(gather(table, ANY, x, y, x, y)):
        there |= found(table, index).kind == kind and contains(
            found(table, index).rect, x, y, margin
        )
    return there


@rare_kernel
def _reached(rect: Rect, ax: float, ay: float, bx: float, by: float, margin: float) -> float:
    dx, dy = heading(bx - ax, by - ay)
    return entry(rect, ax, ay, dx, dy, margin)


@inline_kernel
def first_in_way(
    table: Table, traits: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> tuple[int, float]:
    """The first such piece that a segment enters from outside, and how far along; or NO_PIECE."""
    number, least = NO_PIECE, 1e9
    for shelf in range(table.shelves_used):
        mask = crossed(table, shelf, having(table, shelf, traits), ax, ay, bx, by, margin)
        while mask:
            piece = table.pieces[64 * shelf + lowest(mask)]
            mask &= mask - 1
            if not contains(piece.rect, ax, ay, margin - 0.01):
                along = _reached(piece.rect, ax, ay, bx, by, margin)
                if along < least:
                    number, least = piece.number, along
    return number, least
