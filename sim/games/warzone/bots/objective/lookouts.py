"""The ground's part in a threat map: who could see a spot, how soon, and through what cover.

The enemy is reduced to a few groups, each looking from one point, and a spot is tried against eight
of them at once. So the map is coarse in who shoots but exact in where one stands, which a grid is
not: half a base decides whether a wall hides it. These are a player's estimates, and no rule uses
them.
"""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import ALL, lowest
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.singles import Single
from sim.tabletop.estimates import (
    Estimates,
    each,
    greater,
    lesser,
    load,
    squared,
    where,
)
from sim.tabletop.ground import COVER, HARD_COVER, OPAQUE, ROOFED, SUNKEN, VEIL, WALLED
from sim.tabletop.houses import shell
from sim.tabletop.rects import contains
from sim.tabletop.sight import BASE_RADIUS, TOUCHING
from sim.tabletop.sightlines import ASKEW, shadow_in, through_in
from sim.tabletop.table import Piece, Table, found, gather, having, in_box

MAX_GROUPS = 16

ByGroup = Annotated[list[Single], Slots(MAX_GROUPS)]

_PAST_A_VEIL = 2.5  # the walk that usually opens a line through a wood

through = through_in(Estimates, float, each, lesser, greater)
shadow = shadow_in(Estimates, each, lesser, greater)


class Lookouts(Record):
    count: int
    xs: ByGroup
    ys: ByGroup
    # A box around them all.
    west: float
    east: float
    south: float
    north: float


class CoverWorth(Record):
    """What each kind of cover does to an attack, as a number under 0."""

    obscured: float
    soft: float
    hard: float
    reach: float  # how near a piece must be to obscure


@inline_kernel
def offsets(lookouts: Lookouts, first: int, x: float, y: float) -> tuple[Estimates, Estimates]:
    return load(lookouts.xs, first) - x + ASKEW, load(lookouts.ys, first) - y + ASKEW


@inline_kernel
def post(lookouts: Lookouts, group: int, x: float, y: float) -> None:
    lookouts.xs[group], lookouts.ys[group] = x, y
    lookouts.west, lookouts.east = min(lookouts.west, x), max(lookouts.east, x)
    lookouts.south, lookouts.north = min(lookouts.south, y), max(lookouts.north, y)


@kernel
def _past_walls(
    table: Table, floor: Piece, x: float, y: float, dx: Estimates, dy: Estimates
) -> Estimates:
    per_x, per_y, walk = each(1.0) / dx, each(1.0) / dy, each(0.0)
    for wall in shell(table, floor.number):
        hidden = (through(wall.rect, x, y, per_x, per_y, 0.0) > 0.0) * (wall.traits & OPAQUE > 0)
        if hidden:
            walk = where(hidden, greater(walk, shadow(wall.rect, x, y, dx, dy)), walk)
    return walk


@inline_kernel
def walk_to_see(
    table: Table, lookouts: Lookouts, x: float, y: float, dx: Estimates, dy: Estimates, depth: float
) -> tuple[Estimates, Estimates]:
    """How far each lookout must walk to see (x, y); and the part of it that walls account for.

    `depth`: how far one sees through woods and ruins.
    """
    per_x, per_y, walk, veiled = each(1.0) / dx, each(1.0) / dy, each(0.0), each(0.0)
    west, east = min(lookouts.west, x), max(lookouts.east, x)
    south, north = min(lookouts.south, y), max(lookouts.north, y)
    for shelf in range(table.shelves_used):
        between = in_box(table, shelf, west, south, east, north)
        veils = having(table, shelf, VEIL) & between
        while veils:
            rect, veils = table.pieces[64 * shelf + lowest(veils)].rect, veils & veils - 1
            veiled = veiled + greater(through(rect, x, y, per_x, per_y, 0.0), each(0.0))
        screens = having(table, shelf, OPAQUE | ROOFED) & ~having(table, shelf, WALLED) & between
        while screens:
            piece, screens = table.pieces[64 * shelf + lowest(screens)], screens & screens - 1
            hidden, rect = through(piece.rect, x, y, per_x, per_y, 0.0) > 0.0, piece.rect
            if hidden and piece.traits & ROOFED:  # from outside to outside, a house is one block
                indoors = abs(dx + (x - rect.x)) < rect.half_width
                indoors &= abs(dy + (y - rect.y)) < rect.half_depth
                indoors |= ALL * contains(rect, x, y)
                if indoors:
                    inner = _past_walls(table, piece, x, y, dx, dy)
                    walk, hidden = where(indoors, greater(walk, inner), walk), hidden & ~indoors
            if hidden:
                walk = where(hidden, greater(walk, shadow(rect, x, y, dx, dy)), walk)
    too_deep = veiled * veiled * squared(dx, dy) > depth * depth
    return where(too_deep, greater(walk, each(_PAST_A_VEIL)), walk), walk


@kernel
def cover_from(
    table: Table,
    worth: CoverWorth,
    x: float,
    y: float,
    dx: Estimates,
    dy: Estimates,
    distance: Estimates,
) -> Estimates:
    """What the cover at (x, y) is worth against each lookout."""
    reach, best = worth.reach + BASE_RADIUS, each(0.0)
    looked = greater(lesser(distance - 2 * TOUCHING, each(reach)), each(TOUCHING))
    per_x, per_y = distance / (dx * looked), distance / (dy * looked)
    for index in range(gather(table, COVER, x - reach, y - reach, x + reach, y + reach)):
        piece = found(table, index)
        level = worth.hard if piece.traits & HARD_COVER else worth.soft
        if contains(piece.rect, x, y):
            if level == worth.hard:
                return each(level)
            best = lesser(best, each(level))
        elif not piece.traits & SUNKEN:
            level = level if contains(piece.rect, x, y, TOUCHING) else worth.obscured
            between = through(piece.rect, x, y, per_x, per_y, BASE_RADIUS / 2) > 0.0
            best = where(between, lesser(best, each(level)), best)
    return best
