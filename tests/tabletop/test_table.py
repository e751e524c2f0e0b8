"""Sight, cover, paths, templates and scattered terrain, against plain geometry."""

import itertools
import math
import random
from typing import Annotated

import numpy as np
import pytest
from numba import float64

from sim.core.kernels import lanes
from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice
from sim.core.kernels.records import new, pack
from sim.tabletop import crowd, ground
from sim.tabletop.ground import Ground
from sim.tabletop.paths import Search, waypoint
from sim.tabletop.rects import Rect
from sim.tabletop.scatter import Layout, lay_out
from sim.tabletop.sight import Cover, cover, in_sight
from sim.tabletop.table import Table, any_at
from sim.tabletop.templates import under_blast, under_flame
from tests.tabletop.plain import inside, meets, shortest_way

TABLE = new(Table)  # one for all tests, so that what an earlier table leaves behind would show


def laid(*lines, size=(48, 48), seed=1):
    """Lay out `TABLE`, and give the boxes of each kind."""
    steps = [step | {"material": 0} for step in ground.unfold(lines, size, 0)]
    layout = pack(Layout, width=size[0], depth=size[1], count=len(steps), steps=steps)
    lay_out(TABLE, pack(Dice, counter=seed), layout, new(Rect))
    boxes = {str(kind): [] for kind in Ground}
    for piece in TABLE["pieces"][: TABLE["count"]]:
        boxes[str(Ground(piece["kind"]))].append(piece["rect"].item())
    return boxes


def spot(chance, size):
    return tuple(chance.uniform(-side / 2, side / 2) for side in size)


@pytest.mark.parametrize(("size", "share"), [((48, 48), 12), ((72, 48), 8), ((250, 250), 6)])
def test_sight_is_symmetric_and_only_buildings_block_it(size, share):
    """The largest table holds several hundred pieces."""
    lines = f"{share}% building table", "3% wood table", "0.2% wall table"
    buildings, chance, seen = laid(*lines, size=size)["building"], random.Random(1), 0
    for _ in range(600):
        a = spot(chance, size)
        near = (a[0] + chance.uniform(-20, 20), a[1] + chance.choice([0, chance.uniform(-20, 20)]))
        b = chance.choice([near, spot(chance, size)])
        expected = not any(meets(a, b, box) for box in buildings)
        assert in_sight(TABLE, *a, *b) == in_sight(TABLE, *b, *a) == expected, (a, b)
        seen += expected
    assert 100 < seen < 500


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("wall at 0 0.75 4 x 0.5", Cover.HARD),
        ("hedge at 0 0.75 4 x 0.5", Cover.SOFT),
        ("ruin centre 3", Cover.HARD),
        ("wood centre 3", Cover.SOFT),
        ("wall at 0 3.5 4 x 0.5", Cover.OBSCURED),
        ("wall at 0 6 4 x 0.5", Cover.NONE),  # more than 4 from the target
        ("wall at 0 -0.75 4 x 0.5", Cover.NONE),  # behind it
        ("wall at 0.75 0 0.5 x 4", Cover.NONE),  # beside it
        ("sandbags at 0 0.75 3 x 0.5", Cover.HARD),
        ("dragon_teeth at 0 1 3 x 1", Cover.HARD),
        ("trench centre 3 x 2", Cover.HARD),
        ("barbed_wire at 0 0.75 3 x 0.5", Cover.NONE),
        ("rough centre 3", Cover.NONE),
    ],
)
def test_the_cover_at_the_origin_from_the_north(line, expected):
    laid(line)
    assert cover(TABLE, 0, 0, 0, 15, 4) == expected


def test_a_shooters_own_wall_shelters_nobody_else():
    laid("wall at 0 3.25 4 x 0.5")
    assert (cover(TABLE, 0, 0, 0, 4, 4), cover(TABLE, 0, 4, 0, 0, 4)) == (Cover.NONE, Cover.HARD)


def follow(start, goal):
    """The corners of the way, by asking again at each. None if there is no way."""
    way, search = [start], new(Search)
    while way[-1] != goal:
        *corner, found = waypoint(TABLE, search, ground.SOLID, *way[-1], *goal, 0.0)
        if not found:
            return None
        way.append(tuple(corner))
        assert len(way) < 30
    return way


@pytest.mark.parametrize("seed", range(4))
def test_paths_clear_every_building_and_are_as_short_as_any(seed):
    buildings, chance = laid("22% building centre 26", seed=seed)["building"], random.Random(seed)
    detours = 0
    for _ in range(12):
        start, goal = spot(chance, (30, 30)), spot(chance, (30, 30))
        if any(inside(end, box, 0.65) for end in (start, goal) for box in buildings):
            continue
        legs = list(itertools.pairwise(follow(start, goal)))
        assert not any(meets(*leg, box, 0.44) for leg in legs for box in buildings)
        # Corners are passed a little over a base's radius away.
        assert (
            sum(math.dist(*leg) for leg in legs) <= shortest_way(start, goal, buildings, 0.6) + 1e-6
        )
        detours += len(legs) > 1
    assert detours


def test_a_way_out_of_a_dead_end_and_none_out_of_a_closed_yard():
    yard = "building at 0 5 11 x 1 + at -5 0 1 x 11 + at 5 0 1 x 11"
    laid(yard)
    assert min(y for _, y in follow((0.0, 3.0), (0.0, 9.0))) < -5.5
    laid(yard, "building at 0 -5 11 x 1")
    assert follow((0.0, 3.0), (0.0, 9.0)) is None


def test_no_way_leaves_the_table():
    laid("building centre 48 x 1")
    assert follow((0.0, -5.0), (0.0, 5.0)) is None


def test_scattered_pieces_keep_to_their_area_and_apart_and_cover_their_share():
    shares = []
    for seed in range(30):
        boxes = laid("clear centre 12", "10% wood north 24", "5% building table", seed=seed)
        assert all(y - depth >= 0 and y + depth <= 24 for _, y, _, depth in boxes["wood"])
        for one, other in itertools.combinations(itertools.chain(*boxes.values()), 2):
            assert any(abs(one[n] - other[n]) >= one[n + 2] + other[n + 2] for n in (0, 1))
        shares.append(sum(4 * width * depth for *_, width, depth in boxes["wood"]) / (48 * 24))
    assert len(set(shares)) == 30
    assert sum(shares) / 30 == pytest.approx(0.10, abs=0.012)


def test_templates_hit_every_base_that_they_touch():
    assert [under_blast(0, pas, 5) for pas in (0, 3, 3.01)] == [True, True, False]
    cone = {(0, 1): True, (0, 6.5): True, (0, 6.6): False, (0, -1): False}
    cone |= {(1.45, 6): True, (1.6, 6): False, (-0.95, 3): True, (-1.1, 3): False}
    for (x, y), expected in cone.items():
        assert under_flame(x, y, 0, 1, 6, 2) == under_flame(-y, x, -1, 0, 6, 2) == expected


def test_the_crowd_finds_exactly_the_bases_near_a_point():
    bases, chance, spots = new(crowd.Crowd), random.Random(2), {}
    crowd.empty(bases, 30, 100)
    for _ in range(1000):
        number = chance.randrange(100)
        if chance.random() < 0.2:
            crowd.lift(bases, number)
            spots.pop(number, None)
        else:
            spots[number] = spot(chance, (30, 30))
            crowd.put(bases, number, 0, *spots[number])
        centre, radius = spot(chance, (40, 40)), chance.uniform(0, 9)
        found = bases["found"][: crowd.around(bases, *centre, radius)]
        assert sorted(found) == sorted(n for n in spots if math.dist(spots[n], centre) <= radius)


@pytest.mark.parametrize("size", [(48, 48), (250, 250)])
def test_the_pieces_near_a_point(size):
    boxes, chance, hits = laid("6% building table", "3% wood table", size=size), random.Random(3), 0
    for _ in range(500):
        point, margin = spot(chance, size), chance.uniform(0, 1.5)
        expected = any(inside(point, box, margin) for box in boxes["building"])
        assert any_at(TABLE, ground.SOLID, *point, margin) == expected
        hits += expected
    assert hits > 20


@kernel
def taken(bases: crowd.Crowd, number: int, spots: Annotated[np.ndarray, float64[::1]]) -> int:
    return crowd.taken(bases, number, lanes.load(spots, 0), lanes.load(spots, 8))


def test_room_in_a_press_of_bases():
    """Shoulder to shoulder up to the table's corner, so that cells hold more than eight."""
    bases, chance = new(crowd.Crowd), random.Random(4)
    crowd.empty(bases, 12, 100)
    rows = [(6 - x - y % 2 / 2, 6 - 0.87 * y) for x in range(10) for y in range(10)]
    spots = {number: rows[number] for number in range(100) if chance.random() < 0.85}
    for number, place in spots.items():
        crowd.put(bases, number, number < 20, *place)
    assert bases["counts"].max() > 8
    verdicts = set()
    for _ in range(300):
        number, (x, y) = chance.randrange(100), spot(chance, (12, 12))
        tried = [(x, y), rows[number], *(np.add((x, y), spot(chance, (4, 4))) for _ in range(6))]
        others = {n: place for n, place in spots.items() if n != number}
        blocked = [any(math.dist(p, place) < 0.99995 for place in others.values()) for p in tried]
        mask = taken(bases, number, np.array(tried).T.flatten())
        assert [bool(mask >> lane & 1) for lane in range(8)] == blocked
        foe = any((n < 20) != (number < 20) and math.dist((x, y), others[n]) < 1.4 for n in others)
        assert crowd.has_room(bases, number, number < 20, x, y, 1.4) == (not (blocked[0] or foe))
        near = sorted(n for n in spots if math.dist(spots[n], (x, y)) <= 1.5)
        assert sorted(bases["found"][: crowd.around(bases, x, y, 1.5)]) == near
        verdicts.add((blocked[0], foe))
    assert len(verdicts) == 4
