"""The terrain as the threat map looks at it: a list for each use, read sixteen pieces at a time."""

from typing import Annotated

from sim.core.kernels import singles
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.records import Record, Short, Slots
from sim.core.kernels.singles import WIDTH, Single, Singles, each, load, store
from sim.core.kernels.spans import span
from sim.tabletop.ground import (
    COVER,
    GATE,
    HARD_COVER,
    MAX_PIECES,
    OPAQUE,
    ROOFED,
    SUNKEN,
    VEIL,
    WALLED,
)
from sim.tabletop.houses import shell
from sim.tabletop.table import Piece, Table

_NOWHERE = 1e6
SOFTER = 1.0  # pas that a figure goes to have hard cover rather than soft

_ByPiece = Annotated[list[Single], Slots(MAX_PIECES + WIDTH)]
_Numbers = Annotated[list[Short], Slots(MAX_PIECES + 1)]


class Outlines(Record):
    """Rectangles. Those past the last lie far off the table."""

    count: int
    xs: _ByPiece
    ys: _ByPiece
    half_widths: _ByPiece
    half_depths: _ByPiece


class CoverWorth(Record):
    """What each kind of cover does to an attack, as a number under 0."""

    obscured: float
    soft: float
    hard: float
    reach: float  # how near a piece must be to obscure


class Scenery(Record):
    drawn: int  # the table's `changes` then
    cover: CoverWorth
    veils: Outlines
    screens: Outlines  # but for houses
    houses: Outlines
    walls: Outlines  # that hide, house by house
    first_walls: _Numbers  # by house
    shelters: Outlines
    # By shelter.
    pieces: _Numbers
    levels: _ByPiece  # of its cover
    reaches: _ByPiece  # the farthest from it that it may cover a base
    detours: _ByPiece  # pas that a figure would rather go, for the best kind


@kernel
def _add(outlines: Outlines, piece: Piece) -> None:
    slot, rect = outlines.count, piece.rect
    outlines.xs[slot], outlines.half_widths[slot] = rect.x, rect.half_width
    outlines.ys[slot], outlines.half_depths[slot] = rect.y, rect.half_depth
    outlines.count += 1


@kernel
def _close(outlines: Outlines) -> None:
    store(outlines.xs, outlines.count, each(_NOWHERE))


@kernel
def _add_shelter(scenery: Scenery, piece: Piece) -> None:
    slot, cover, hard = scenery.shelters.count, scenery.cover, piece.traits & HARD_COVER
    scenery.pieces[slot], scenery.levels[slot] = piece.number, cover.hard if hard else cover.soft
    scenery.reaches[slot] = 0.0 if piece.traits & SUNKEN else cover.reach + 1.0
    plain_wall = piece.traits & WALLED and piece.traits & OPAQUE
    scenery.detours[slot] = _NOWHERE if plain_wall else 0.0 if hard else SOFTER
    _add(scenery.shelters, piece)


@part_kernel
def draw(scenery: Scenery, table: Table) -> None:
    lists = scenery.veils, scenery.screens, scenery.houses, scenery.walls, scenery.shelters
    for outlines in lists:
        outlines.count = 0
    scenery.drawn = table.changes
    for piece in span(table.pieces, 0, table.count):
        if piece.traits & VEIL:
            _add(scenery.veils, piece)
        if piece.traits & OPAQUE and not piece.traits & (WALLED | GATE):
            _add(scenery.screens, piece)
        if piece.traits & COVER:
            _add_shelter(scenery, piece)
        if piece.traits & ROOFED:
            _add(scenery.houses, piece)
            for wall in shell(table, piece.number):
                if wall.traits & OPAQUE:
                    _add(scenery.walls, wall)
            scenery.first_walls[scenery.houses.count] = scenery.walls.count
    for outlines in lists:
        _close(outlines)


@inline_kernel
def gaps(outlines: Outlines, first: int, x: float, y: float) -> tuple[Singles, Singles]:
    """From a point to sixteen of them, along each axis. Under 0 where it is level with one."""
    across = abs(load(outlines.xs, first) - x) - load(outlines.half_widths, first)
    return across, abs(load(outlines.ys, first) - y) - load(outlines.half_depths, first)


@inline_kernel
def walks_to_shelter(scenery: Scenery, first: int, x: float, y: float) -> Singles:
    """To sixteen shelters, of which the poorer count as farther."""
    across, along = gaps(scenery.shelters, first, x, y)
    squares = singles.squared(singles.greater(across, each(0.0)), singles.greater(along, each(0.0)))
    return singles.sqrt(squares) + load(scenery.detours, first)
