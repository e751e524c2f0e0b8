"""A weapon's ranges, as designers type them and as spreadsheets leave them."""

import datetime

import pytest

import sim
from tests.core.files.books import edited, xlsx

HEADER = [
    "Unit",
    "Figure",
    "Count",
    "Cost",
    "COM",
    "TIR",
    "AUT",
    "ACT",
    "BLE",
    "FOR",
    "DEP",
    "ARM",
    "TAI",
    "Weapon",
    "DOM",
]
SCOUTS = ["Alpha", "Scout", 4, 18, 7, 8, 10, 3, 1, 4, 3, 8, 2, "Carbine", 9]


@pytest.fixture
def read(tmp_path):
    def weapons(*ranges, titles=("Ranges",), result=None, rows=(SCOUTS,)):
        content = xlsx([[*HEADER, *titles], *([*row, *ranges] for row in rows)])
        if result:
            saved = b"</f><v>%d</v>" % result
            content = edited(content, "xl/worksheets/sheet1.xml", b"</f><v></v>", saved)
        (path := tmp_path / "army.xlsx").write_bytes(content)
        found = sim.army(path).to_dict()
        return {own["name"]: own["ranges"] for own in found["weapons"]}, found["warnings"]

    return weapons


@pytest.mark.parametrize(
    ("cell", "result", "ranges"),
    [
        ("=-3/-1", 3, "-3/-1/x/x/x"),
        ("=+2/0/-3", None, "2/0/-3/x/x"),
        ("=3*(X3)/1*(X2)/-2", -1, "3(x3)/1(x2)/-2/x/x"),
        ("0/2/4", None, "0/2/4/x/x"),
    ],
)
def test_modifiers_are_read_as_they_were_typed(read, cell, result, ranges):
    assert read(cell, result=result) == ({"Carbine": ranges}, [])


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        *((own, "looks like distances") for own in ("6/12/18", "4 / 8", "12/24/48", '3"/6"')),
        (datetime.date(2001, 2, 3), "made a date of it"),  # 3/2/1
        ("03/02/2001", "made a date of it"),
        (36925, "made a date of it"),
        ("#DIV/0!", "the spreadsheet's error"),
        (-0.5, "takes modifiers such as -3/-1 for a division"),
    ],
)
def test_what_cannot_be_modifiers_is_refused(read, cell, said):
    with pytest.raises(sim.InputError, match=f"row 2, column 'Ranges': .*{said}"):
        read(cell)


def test_distances_are_refused_in_the_bands_own_columns(read):
    with pytest.raises(sim.InputError, match="'6/12/18' looks like distances"):
        read(6, 12, 18, titles=("PB", "SR", "MR"))


@pytest.mark.parametrize(("cell", "said"), [(3, "for a division"), ("12/10/8", "+12 to TIR")])
def test_doubtful_ranges_are_played_with_a_warning(read, cell, said):
    assert said in read(cell)[1][-1]


def test_an_armour_of_another_edition_is_said(read):
    said = "At sheet 'S0', row 2, 'ARM' is 24, where 2 to 17 is usual; check it."
    assert read("0/0", rows=[[*SCOUTS[:11], 24, *SCOUTS[12:]]])[1] == [said]


def test_weapons_may_differ_by_a_mark_alone(read):
    better = ["Beta", *SCOUTS[1:13], "Carbine+", 11]
    assert list(read("0/0", rows=[SCOUTS, better])[0]) == ["Carbine", "Carbine+"]
