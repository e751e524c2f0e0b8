"""Areas and terrain, as a designer writes them."""

import pytest

from sim.tabletop import areas, ground


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("table", [(0, 0, 36, 24)]),
        ("Center 12", [(0, 0, 6, 6)]),
        ("centre 6 × 250", [(0, 0, 3, 24)]),
        ("south 6", [(0, -21, 36, 3)]),
        ("north 6x24", [(0, 21, 12, 3)]),
        ("west 2 + east 4 x 10", [(-35, 0, 1, 24), (34, 0, 2, 5)]),
        ("at -9 1.5 3 x 24", [(-9, 1.5, 1.5, 12)]),
        ("at 36 0 4 x 4", [(35, 0, 1, 2)]),
        ("at 50 0 4 x 4", []),
    ],
)
def test_an_area_on_a_table_72_by_48(text, expected):
    assert areas.boxes(areas.read_area(text), (72, 48)) == expected


def test_edges_count_no_corner_twice_and_only_centres_grow():
    assert sum(box.area for box in areas.boxes("edges 3", (72, 48))) == 72 * 48 - 66 * 42
    assert areas.boxes("centre 12 + south 2", (48, 48), 6) == [(0, 0, 9, 9), (0, -23, 24, 1)]


def test_room_leaves_out_buildings_and_counts_no_place_twice():
    zone = areas.boxes("centre 10 x 3")
    assert areas.room(zone, []) == areas.room(zone + zone, []) == 30
    assert areas.room(zone, areas.boxes("centre 2 x 9")) == 24


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("wood", "must read like"),
        ("10% wod table", "did you mean wood?"),
        ("10% road table", "can be scattered"),
        ("0% wood table", "above 0%"),
        ("wood middle 3", "is no area"),
        ("wood centre 0", "none of them empty"),
        ("wood edges 1 + edges 2 + south 3", "1 to 8 rectangles"),
    ],
)
def test_a_bad_line_is_refused_with_the_reason(line, words):
    with pytest.raises(ValueError, match=words.replace("?", r"\?")):
        ground.read_terrain([line])
