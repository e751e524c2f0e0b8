"""Where bases must stand to keep an enemy from a place: across gaps, or in a ring around it.

Solid pieces, the table's edge and plugged gaps make a cordon if they form a loop that crosses the
straight line from the enemy to the place an odd number of times. The cheapest such loop is found by
a shortest-path search that keeps count of whether it has crossed an odd or an even number so far.
"""

import math
from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.records import Record, Short, Slots
from sim.core.kernels.spans import span
from sim.tabletop.geometry import bearing, length
from sim.tabletop.ground import HOUSE_PARTS, ROOFED, SOLID, WALLED
from sim.tabletop.houses import house_at
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import Rect, contains, nearest_point
from sim.tabletop.table import NO_PIECE, Table, any_at

MAX_POSTS = 32
BARS = 1.9  # the width that one base closes to another, with a little to spare

_MOST_PIECES = 96
_EDGE = _MOST_PIECES  # the table's edge, as one more piece
_MOST_GAPS = 512
_UNREACHED = 1e9
_NO_GAP = -1
_STEPS = 120  # round a ring


class Post(Record):
    x: float
    y: float


class Race(Record):
    """Who is where. A gap is no use if the enemy gets there first."""

    enemy: Post
    place: Post
    guards: Post
    guards_speed: float  # as a share of the enemy's
    head_start: float  # how far the guards go before the enemy moves
    most: int  # bases to spare


class _Gap(Record):
    one: Short
    other: Short
    bases: Short  # that it takes to close it
    crossings: Short  # 1 if odd
    cost: float
    start: Post
    end: Post


class _Reached(Record):
    cost: float
    by: int  # the gap


class Cordon(Record):
    count: int
    posts: Annotated[list[Post], Slots(MAX_POSTS)]
    # Scratch.
    pieces: Annotated[list[Short], Slots(_MOST_PIECES)]
    gap_count: int
    gaps: Annotated[list[_Gap], Slots(_MOST_GAPS)]
    reached: Annotated[list[_Reached], Slots(2 * _MOST_PIECES + 2)]  # two to a piece: even, odd


@inline_kernel
def add_post(cordon: Cordon, x: float, y: float) -> None:
    if cordon.count < MAX_POSTS:
        cordon.posts[cordon.count].x, cordon.posts[cordon.count].y = x, y
        cordon.count += 1


@kernel
def _cuts(race: Race, ax: float, ay: float, bx: float, by: float) -> int:
    """1 if a segment crosses the enemy's line. A point on that line counts as to its right."""
    x, y, dx, dy = race.enemy.x, race.enemy.y, race.place.x, race.place.y
    dx, dy = dx - x, dy - y
    straddles = (dx * (ay - y) > dy * (ax - x)) != (dx * (by - y) > dy * (bx - x))
    from_enemy = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
    from_place = (bx - ax) * (y + dy - ay) - (by - ay) * (x + dx - ax)
    return int(straddles and from_enemy * from_place < 0)


@kernel
def _add_gap(
    cordon: Cordon, race: Race, one: int, other: int, ax: float, ay: float, bx: float, by: float
) -> bool:
    bases = max(math.ceil((length(bx - ax, by - ay) - 2 * CLEARANCE) / BARS), 0)
    if bases > race.most or cordon.gap_count == _MOST_GAPS:
        return False
    x, y = (ax + bx) / 2, (ay + by) / 2
    walk = length(x - race.guards.x, y - race.guards.y)
    time = length(x - race.enemy.x, y - race.enemy.y)
    if bases and walk > race.head_start + race.guards_speed * time:
        return False
    gap = cordon.gaps[cordon.gap_count]
    gap.one, gap.other, gap.bases, gap.cost = one, other, bases, bases * (1 + walk / 100)
    gap.start.x, gap.start.y, gap.end.x, gap.end.y = ax, ay, bx, by
    gap.crossings = _cuts(race, ax, ay, bx, by)
    cordon.gap_count += 1
    return True


@inline_kernel
def _facing(one: float, one_half: float, other: float, other_half: float) -> tuple[float, float]:
    """Along one axis, the nearest points of two ranges. Where they overlap, it is halfway."""
    low, high = max(one - one_half, other - other_half), min(one + one_half, other + other_half)
    if low <= high:
        return (low + high) / 2, (low + high) / 2
    return (high, low) if one < other else (low, high)


@kernel
def _list_gaps(cordon: Cordon, table: Table, race: Race) -> None:
    count, cordon.gap_count = 0, 0
    radius = length(race.enemy.x - race.place.x, race.enemy.y - race.place.y) + table.half / 2
    house = house_at(table, race.place.x, race.place.y)  # any other is taken as one block
    for piece in span(table.pieces, 0, table.count):
        near = contains(piece.rect, race.place.x, race.place.y, radius)
        own = house != NO_PIECE and house <= piece.number <= house + HOUSE_PARTS
        if piece.traits & (WALLED if own else SOLID | ROOFED) and near and count < _MOST_PIECES:
            cordon.pieces[count], count = piece.number, count + 1
    for one in range(count):
        a = table.pieces[cordon.pieces[one]].rect
        for other in range(one):
            b = table.pieces[cordon.pieces[other]].rect
            ax, bx = _facing(a.x, a.half_width, b.x, b.half_width)
            ay, by = _facing(a.y, a.half_depth, b.y, b.half_depth)
            if _add_gap(cordon, race, one, other, ax, ay, bx, by):
                inside = _cuts(race, a.x, a.y, ax, ay) ^ _cuts(race, bx, by, b.x, b.y)
                cordon.gaps[cordon.gap_count - 1].crossings ^= inside
        for quarter in range(4):
            dx, dy = bearing(90 * quarter)
            bx, by = nearest_point(table.bounds, a.x + 1e3 * dx, a.y + 1e3 * dy)
            ax, ay = nearest_point(a, bx, by)
            # A base's centre may go right up to the edge, where a wall would keep it off.
            if _add_gap(cordon, race, one, _EDGE, ax, ay, bx + CLEARANCE * dx, by + CLEARANCE * dy):
                cordon.gaps[cordon.gap_count - 1].crossings ^= _cuts(race, a.x, a.y, ax, ay)


@kernel
def _close_loop(cordon: Cordon, first: int, limit: float) -> float:
    """The cost of the cheapest cordon through a gap that is crossed, if it is under `limit`."""
    for reached in span(cordon.reached, 0, 2 * _MOST_PIECES + 2):
        reached.cost, reached.by = _UNREACHED, _NO_GAP
    cordon.reached[2 * cordon.gaps[first].one].cost = cordon.gaps[first].cost
    improved = True
    while improved:
        improved = False
        for number in range(cordon.gap_count):
            gap = cordon.gaps[number]
            for way in range(4 * (number != first)):
                start, end = (gap.one, gap.other) if way & 2 else (gap.other, gap.one)
                cost = cordon.reached[2 * start + (way & 1)].cost + gap.cost
                reached = cordon.reached[2 * end + (way & 1 ^ gap.crossings)]
                if cost < min(reached.cost, limit):
                    reached.cost, reached.by, improved = cost, number, True
    return cordon.reached[2 * cordon.gaps[first].other].cost


@kernel
def _plug(cordon: Cordon, gap: _Gap) -> None:
    dx, dy = gap.end.x - gap.start.x, gap.end.y - gap.start.y
    margin = CLEARANCE / max(length(dx, dy), 2 * CLEARANCE)
    for base in range(gap.bases):
        share = margin + (1 - 2 * margin) * (base + 0.5) / gap.bases
        add_post(cordon, gap.start.x + dx * share, gap.start.y + dy * share)


@kernel
def across_gaps(cordon: Cordon, table: Table, race: Race) -> bool:
    """The fewest posts that shut the enemy out, and whether there are bases enough for them."""
    _list_gaps(cordon, table, race)
    cordon.count, least = 0, _UNREACHED
    for first in range(cordon.gap_count):
        gap = cordon.gaps[first]
        cost = _close_loop(cordon, first, least) if gap.crossings and gap.cost < least else least
        if cost < least:
            cordon.count, least, at = 0, cost, 2 * gap.other
            _plug(cordon, gap)
            while cordon.reached[at].by != _NO_GAP:
                step = cordon.gaps[cordon.reached[at].by]
                _plug(cordon, step)
                at = 2 * (step.one + step.other - at // 2) + (at & 1 ^ step.crossings)
    return 0 < cordon.count <= min(race.most, MAX_POSTS - 1)


@kernel
def _on_ring(rect: Rect, offset: float, step: int) -> tuple[float, float]:
    """Round the rectangle at that distance. Half of the steps go to its sides."""
    quarter, part = divmod(step % _STEPS, _STEPS // 4)
    turned = min(part / (_STEPS // 8), 1.0)
    along = max(part / (_STEPS // 8) - 1, 0.0)
    dx, dy = bearing(90 * quarter + int(90 * turned))
    east, north = (1.0 if quarter in (0, 3) else -1.0), (1.0 if quarter < 2 else -1.0)
    x = east * (1 - 2 * along * (quarter % 2 == 0))
    y = north * (1 - 2 * along * (quarter % 2 == 1))
    return rect.x + x * rect.half_width + dx * offset, rect.y + y * rect.half_depth + dy * offset


@kernel
def _walk_ring(cordon: Cordon, table: Table, rect: Rect, offset: float, spacing: float) -> float:
    """Post a base every `spacing` along the part of a ring that can be stood on, and measure it."""
    walked, due = 0.0, spacing / 2
    for step in range(_STEPS):
        ax, ay = _on_ring(rect, offset, step)
        bx, by = _on_ring(rect, offset, step + 1)
        if contains(table.bounds, ax, ay) and not any_at(table, SOLID | WALLED, ax, ay, CLEARANCE):
            stretch = length(bx - ax, by - ay)
            while due < walked + stretch:
                share = (due - walked) / stretch
                add_post(cordon, ax + (bx - ax) * share, ay + (by - ay) * share)
                due += spacing
            walked += stretch
    return walked


@kernel
def in_a_ring(cordon: Cordon, table: Table, rect: Rect, offset: float, most: int) -> bool:
    """Posts round a rectangle, closer together if there are bases to spare. False if too few."""
    cordon.count = 0
    around = _walk_ring(cordon, table, rect, offset, _UNREACHED)
    needed = math.ceil(around / BARS)
    if not 0 < needed <= min(most, MAX_POSTS):
        return False
    bases = max(min(most, MAX_POSTS, int(around / 1.3)), needed)
    _walk_ring(cordon, table, rect, offset, around / bases)
    return True
