"""Values of a 40K spreadsheet that became dates, or are otherwise unlikely."""

from datetime import date

import pytest

import sim
from tests.core.files.books import xlsx


def tank(tmp_path, armour="13/11/10", reach=24, ap=5, skill=4):
    rows = [
        ["Unité", "Nombre", "Points", "CT", "Blindage", "Armes"],
        ["Char", 1, 120, skill, armour, "Canon"],
    ]
    arms = [["Arme", "Portée", "F", "PA", "Type"], ["Canon", reach, 8, ap, "Lourde 1"]]
    (path := tmp_path / "army.xlsx").write_bytes(xlsx(rows, arms))
    found = sim.army(path).to_dict()
    profile = found["units"][0]["profiles"][0]
    return [profile[facing] for facing in ("front", "side", "rear")], " ".join(found["warnings"])


# As French Excel, American Excel and a CSV file leave 12/11/10.
@pytest.mark.parametrize("armour", [date(2010, 11, 12), date(2010, 12, 11), "12/11/2010"])
def test_an_armour_is_read_as_typed_with_a_warning(tmp_path, armour):
    facings, said = tank(tmp_path, armour)
    assert facings == [12, 11, 10]
    assert "made a date of the armour, which is read as 12/11/10" in said


@pytest.mark.parametrize(
    ("column", "given"),
    [
        ("Blindage", {"armour": date(2026, 11, 12)}),
        ("Portée", {"reach": "01/06/2024"}),  # 6-24
        ("PA", {"ap": "03/02/2026"}),
        ("PA", {"ap": "03/02/26"}),
        ("Blindage", {"armour": 40495}),
    ],
)
def test_any_other_date_is_refused_as_one(tmp_path, column, given):
    with pytest.raises(sim.InputError, match=f"column '{column}': a spreadsheet made a date"):
        tank(tmp_path, **given)


def test_an_armour_that_became_a_formula_is_read_as_typed(tmp_path):
    assert tank(tmp_path, "=13/11/10")[0] == [13, 11, 10]


def test_unlikely_values_are_said(tmp_path):
    _, said = tank(tmp_path, "10/11/13", reach=2)
    assert "the rear is thicker than the front" in said
    assert "'Portée' is 2, where 6 to 120 is usual" in said


def test_a_roll_to_hit_is_no_ballistic_skill(tmp_path):
    with pytest.raises(sim.InputError, match=r"column 'CT': '3\+' is a roll"):
        tank(tmp_path, skill="3+")
