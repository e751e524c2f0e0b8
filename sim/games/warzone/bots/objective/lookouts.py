"""The ground's part in a threat map: who could see a spot, how soon, and through what cover.

The enemy is reduced to a few groups, each looking from one point, and a spot is tried against eight
of them at once. So the map is coarse in who shoots but exact in where one stands, which a grid is
not: half a base decides whether a wall hides it. These are a player's estimates, and no rule uses
them.
"""

from typing import Annotated

from sim.core.kernels import singles
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import ALL, lowest
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.singles import Single, Singles
from sim.games.warzone.bots.objective.scenery import Outlines, Scenery, gaps
from sim.tabletop.estimates import Estimates, each, greater, lesser, load, squared, where
from sim.tabletop.geometry import ASKEW
from sim.tabletop.sight import BASE_RADIUS, TOUCHING

MAX_GROUPS = 16

ByGroup = Annotated[list[Single], Slots(MAX_GROUPS)]

_PAST_A_VEIL = 2.5  # the walk that usually opens a line through a wood
_OUT_OF_A_SHADOW = 0.1  # the least walk


class Lookouts(Record):
    count: int
    xs: ByGroup
    ys: ByGroup
    # A box around them all.
    west: float
    east: float
    south: float
    north: float


# From a spot to eight lookouts: its x and y, and the share of each line in one pas along each axis.
_Lines = tuple[float, float, Estimates, Estimates]


@inline_kernel
def offsets(lookouts: Lookouts, first: int, x: float, y: float) -> tuple[Estimates, Estimates]:
    return load(lookouts.xs, first) - x + ASKEW, load(lookouts.ys, first) - y + ASKEW


@inline_kernel
def post(lookouts: Lookouts, group: int, x: float, y: float) -> None:
    lookouts.xs[group], lookouts.ys[group] = x, y
    lookouts.west, lookouts.east = min(lookouts.west, x), max(lookouts.east, x)
    lookouts.south, lookouts.north = min(lookouts.south, y), max(lookouts.north, y)


@inline_kernel
def _inside(outlines: Outlines, slot: int, lines: _Lines, margin: float) -> Estimates:
    """The share of each line that is in a rectangle; under 0 if it misses."""
    x, y, per_x, per_y = lines
    middle_x, middle_y = (
        per_x * (each(outlines.xs[slot]) - x),
        per_y * (each(outlines.ys[slot]) - y),
    )
    width, depth = each(outlines.half_widths[slot]), each(outlines.half_depths[slot])
    if margin:
        width, depth = width + margin, depth + margin
    half_x, half_y = abs(per_x) * width, abs(per_y) * depth
    enters = greater(greater(middle_x - half_x, middle_y - half_y), each(0.0))
    return lesser(lesser(middle_x + half_x, middle_y + half_y), each(1.0)) - enters


@inline_kernel
def _between(outlines: Outlines, first: int, lookouts: Lookouts, x: float, y: float) -> int:
    """Of sixteen rectangles, those that touch a box around the spot and all the lookouts."""
    west, east = min(lookouts.west, x), max(lookouts.east, x)
    south, north = min(lookouts.south, y), max(lookouts.north, y)
    across, along = gaps(outlines, first, (west + east) / 2, (south + north) / 2)
    return (across <= (east - west) / 2) & (along <= (north - south) / 2)


@inline_kernel
def _unit(x: Singles, y: Singles) -> tuple[Singles, Singles]:
    scale = singles.each(1.0) / (singles.sqrt(singles.squared(x, y)) + ASKEW)
    return x * scale, y * scale


@inline_kernel
def _out_of_shadows(
    outlines: Outlines, first: int, among: int, lines: _Lines, dx: Estimates, dy: Estimates
) -> Estimates:
    """How far each lookout is from the edge of the shadow that these among sixteen cast on it."""
    pick, walk = singles.where, each(0.0)
    x, y = singles.load(outlines.xs, first) - lines[0], singles.load(outlines.ys, first) - lines[1]
    width, depth = (
        singles.load(outlines.half_widths, first),
        singles.load(outlines.half_depths, first),
    )
    west, east, south, north = x - width, x + width, y - depth, y + depth
    # The edges run from the spot past the two corners that stand out the most.
    near_x, near_y = pick(west > 0.0, west, east), pick(south > 0.0, south, north)
    left_x, left_y = _unit(
        pick(south > 0.0, west, pick(north < 0.0, east, near_x)),
        pick(west > 0.0, north, pick(east < 0.0, south, near_y)),
    )
    right_x, right_y = _unit(
        pick(south > 0.0, east, pick(north < 0.0, west, near_x)),
        pick(west > 0.0, south, pick(east < 0.0, north, near_y)),
    )
    while among:
        lane, among = lowest(among), among & among - 1
        hidden = _inside(outlines, first + lane, lines, 0.0) > 0.0
        left = dx * singles.lane(left_y, lane) - dy * singles.lane(left_x, lane)
        right = dy * singles.lane(right_x, lane) - dx * singles.lane(right_y, lane)
        walk = where(
            hidden, greater(walk, greater(lesser(left, right), each(_OUT_OF_A_SHADOW))), walk
        )
    return walk


@kernel
def _past_houses(scenery: Scenery, lines: _Lines, dx: Estimates, dy: Estimates) -> Estimates:
    """From outside to outside, a house is one block. Otherwise, each of its walls counts."""
    houses, walk = scenery.houses, each(0.0)
    for house in range(houses.count):
        crossing = _inside(houses, house, lines, 0.0) > 0.0
        x, y = lines[0] - houses.xs[house], lines[1] - houses.ys[house]
        width, depth = houses.half_widths[house], houses.half_depths[house]
        indoors = (abs(dx + x) < width) & (abs(dy + y) < depth)
        indoors |= ALL * ((abs(x) <= width) & (abs(y) <= depth))
        if crossing & ~indoors:
            walk = where(
                indoors, walk, greater(walk, _out_of_shadows(houses, house, 1, lines, dx, dy))
            )
        if indoors:
            first = scenery.first_walls[house]
            walls = singles.before(scenery.first_walls[house + 1] - first)
            inner = _out_of_shadows(scenery.walls, first, walls, lines, dx, dy)
            walk = where(indoors, greater(walk, inner), walk)
    return walk


@inline_kernel
def walk_to_see(
    scenery: Scenery,
    lookouts: Lookouts,
    x: float,
    y: float,
    dx: Estimates,
    dy: Estimates,
    depth: float,
) -> tuple[Estimates, Estimates]:
    """How far each lookout must walk to see (x, y); and the part of it that walls account for.

    `depth`: how far one sees through woods and ruins.
    """
    lines = x, y, each(1.0) / dx, each(1.0) / dy
    walk = veiled = each(0.0)
    if scenery.houses.count:
        walk = _past_houses(scenery, lines, dx, dy)
    for first in range(0, scenery.screens.count, singles.WIDTH):
        among = _between(scenery.screens, first, lookouts, x, y)
        if among:
            walk = greater(walk, _out_of_shadows(scenery.screens, first, among, lines, dx, dy))
    for first in range(0, scenery.veils.count, singles.WIDTH):
        among = _between(scenery.veils, first, lookouts, x, y)
        while among:
            slot, among = first + lowest(among), among & among - 1
            veiled = veiled + greater(_inside(scenery.veils, slot, lines, 0.0), each(0.0))
    too_deep = veiled * veiled * squared(dx, dy) > depth * depth
    return where(too_deep, greater(walk, each(_PAST_A_VEIL)), walk), walk


@inline_kernel
def cover_from(
    scenery: Scenery, x: float, y: float, dx: Estimates, dy: Estimates, distance: Estimates
) -> Estimates:
    """What the cover at (x, y) is worth against each lookout."""
    shelters, reach, best = scenery.shelters, scenery.cover.reach + BASE_RADIUS, each(0.0)
    scale = distance / greater(lesser(distance - 2 * TOUCHING, each(reach)), each(TOUCHING))
    lines = x, y, scale / dx, scale / dy
    for first in range(0, shelters.count, singles.WIDTH):
        across, along = gaps(shelters, first, x, y)
        away = singles.greater(across, along)
        levels = singles.where(
            away <= TOUCHING, singles.load(scenery.levels, first), scenery.cover.obscured
        )
        near = away <= singles.load(scenery.reaches, first)
        while near:
            lane, near = lowest(near), near & near - 1
            between = _inside(shelters, first + lane, lines, BASE_RADIUS / 2) > 0.0
            best = where(between, lesser(best, each(singles.lane(levels, lane))), best)
    return best
