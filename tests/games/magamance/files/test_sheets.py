import openpyxl
import pytest

import sim
from tests.games.magamance.files.reading import (
    SAMPLES,
    counts,
    loadouts,
    played,
    profiles,
    refusal,
    said,
)

STATS, MARINE = "WS,BS,S,T,W,I,A,Ld,Save", "4,4,4,4,1,4,1,8,3+"
BLANK = ",,,,,,,,"
RIFLE = "\nWeapon,Range,S,AP,Type\nRifle,24,4,5,Rapid Fire\nKnife,-,User,-,Melee\n"


@pytest.fixture
def sheet(saved):
    return lambda *lines: sim.army(saved("\n".join(lines), "army.csv")).to_dict()


@pytest.mark.parametrize("ending", ["csv", "xlsx", "ods"])
def test_a_french_sheet_in_each_format(ending):
    army = sim.army(SAMPLES / f"compagnie.{ending}").to_dict()
    assert counts(army) == [
        ("Capitaine", "hq", 1, 115),
        ("Escouade", "troops", 9, 150),
        ("Char", "heavy_support", 1, 120),
    ]
    captain, tank = profiles(army)[0], profiles(army, 2)[0]
    stats = ("ws", "bs", "s", "t", "w", "i", "a", "ld", "save", "invulnerable", "rules")
    assert [captain[stat] for stat in stats] == [5, 5, 4, 4, 3, 5, 3, 10, 3, 4, ["fearless"]]
    assert [tank[stat] for stat in ("type", "front", "side", "rear")] == ["vehicle", 13, 11, 10]
    assert army["units"][0]["joins"] == ["Escouade"]
    assert loadouts(army, 1) == {
        "Fusil+Pistolet": 1,
        "Fusil+Lance-missiles (antichar)+Lance-missiles (frag)": 1,
        "Fusil": 7,
    }
    assert tank["weapons"] == ["Canon laser"] * 2
    rules = {weapon["name"]: weapon["rules"] for weapon in army["weapons"]}
    assert rules["Épée énergétique"] == ["power_weapon"]
    assert rules["Lance-missiles (frag)"] == ["blast"]
    assert army["warnings"] == ["Likely to matter, and not played: Rage on 8 models."]


def test_a_windows_file_in_other_letters_reads_like_a_clean_one(saved):
    clean = SAMPLES / "compagnie.csv"
    typed = clean.read_text("utf-8").replace("Unité;Rôle", " UNITE ;role").replace("\n", "\r\n")
    army = sim.army(saved(typed.encode("cp1252"), "army.csv"))
    assert played(army.to_dict()) == played(sim.army(clean).to_dict())


@pytest.mark.parametrize(
    "lines",
    [
        # The unit's name on each row.
        [f"Unit,Model,Number,Points,{STATS},Weapons", f"A,Boss,1,20,{MARINE},Rifle+Knife",
         f"A,Man,4,10,{MARINE},Rifles", RIFLE],
        # Headings above the models, and the cost of each row.
        [f"Unit,Model,Number,Total,{STATS},Weapons", "TROOPS", "A,,,60",
         f",Boss,1,20,{MARINE},Rifle and Knife", f",Man,4,40,{MARINE},Rifle", RIFLE],
        # Bare points, which the total shows to be those of a row.
        [f"Unit,Model,Number,Points,{STATS},Weapons", f"A,Boss,1,20,{MARINE},Rifle;Knife",
         f",Man,4,40,{MARINE},Rifle", "Total,,,60", RIFLE],
        # A list beside a table of profiles.
        ["Unit,Profile,Number", "A,Boss,1", "A,Man,4", "", f"Name,Cost,{STATS},Weapons",
         f"Boss,20,{MARINE},Rifle", f",,{BLANK},Knife", f"Man,10,{MARINE},Rifle",
         f"Dog,5,{MARINE},Knife", RIFLE],
        # Weapons on their bearers' rows.
        [f"Unit,Model,Number,Points,{STATS},Weapon,Range,S,AP,Type",
         f"A,Boss,1,20,{MARINE},Rifle,24,4,5,Rapid Fire", f",,,,{BLANK},Knife,-,User,-,Melee",
         f",Man,4,10,{MARINE},Rifle"],
        # Weapons among the models, each under its bearer.
        [f"Unit,Name,Number,Points,{STATS},Range,AP,Type", f"A,Boss,1,15,{MARINE}",
         ",Rifle,,,,,4,,,,,,,24,5,Rapid Fire", ",Knife,,5,,,User,,,,,,,-,-,Melee",
         f",Man,4,10,{MARINE}", ",Rifle,,,,,4,,,,,,,24,5,Rapid Fire"],
    ],
)  # fmt: skip
def test_layouts(sheet, lines):
    army = sheet(*lines)
    assert counts(army) == [("A", "troops", 5, 60)]
    assert [(p["name"], p["points"], p["weapons"]) for p in profiles(army)] == [
        ("Boss", 20, ["Rifle", "Knife"]),
        ("Man", 10, ["Rifle"]),
    ]
    assert (army["weapons"][0]["type"], army["weapons"][0]["strength"]) == ("rapid_fire", 4)


def test_merged_cells_give_one_unit_and_one_cost(tmp_path):
    book = openpyxl.Workbook()
    for row in (f"Unit,Model,Number,Points,{STATS}", f"A,Boss,1,45,{MARINE}", f",Man,4,,{MARINE}"):
        book.active.append(row.split(","))
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("D2:D3")
    book.save(tmp_path / "army.xlsx")
    assert counts(sim.army(tmp_path / "army.xlsx").to_dict()) == [("A", "troops", 5, 45)]


def test_two_squads_may_share_a_name(sheet):
    rows = [f"A,Boss,1,20,{MARINE}", f"A,Man,4,10,{MARINE}"] * 2
    assert [u[2] for u in counts(sheet(f"Unit,Model,Number,Points,{STATS}", *rows))] == [5, 5]


@pytest.mark.parametrize(
    ("cost", "points", "note"), [(16, 160, "one model"), (160, 160, "whole row")]
)
def test_how_bare_points_are_read_is_said(sheet, cost, points, note):
    army = sheet(f"Name,Number,Points,{STATS}", f"Men,10,{cost},{MARINE}")
    assert army["points"] == points
    assert said(army, note)


def test_a_row_that_sums_every_column_is_no_model_and_misleads_no_cost(sheet):
    rows = f"Boss,1,26,{MARINE}", f"Men,9,16,{MARINE}", "Total,10,42,8,8,8,8,2,8,2,16,"
    army = sheet(f"Name,Number,Points,{STATS}", *rows)
    assert (army["models"], army["points"]) == (10, 170)


def test_vehicles_may_have_a_table_of_their_own_and_carry_a_unit(sheet):
    army = sheet(
        f"Nom,Nombre,Points,{STATS}",
        f"Men,10,16,{MARINE}",
        "",
        "Nom,Nombre,Points,CC,CT,F,Blindage,I,A,Transporte",
        "Truck,1,35,,4,,11/11/10,,,Men",
        "Strider,1,90,4,4,6,12-12-10,4,2,",
    )
    truck, strider = profiles(army, 1)[0], profiles(army, 2)[0]
    assert (army["units"][1]["role"], army["units"][1]["carries"]) == ("transport", ["Men"])
    assert [truck[stat] for stat in ("type", "front", "rear")] == ["vehicle", 11, 10]
    assert [strider[stat] for stat in ("type", "side", "s", "a")] == ["walker", 12, 6, 2]


def test_a_bad_facing_names_the_column_that_holds_all_three(saved):
    rows = "Nom,Nombre,Points,CT,Blindage\nChar,1,35,4,11/11/99"
    assert "column 'Blindage'" in refusal(saved(rows, "army.csv"))


def test_what_is_left_out_or_borrowed_is_said(sheet):
    army = sheet(
        f"Name,Number,Points,{STATS},Weapons,Wargear,Painted",
        "Men,10,16,4,4,4,4,1,4,1,8,,Bolter,Banner,yes",
        f"Spare,0,16,{MARINE}",
        "Buy more glue",
        "Total,,170",
    )
    assert (army["points"], army["weapons"][0]["range"]) == (160, 24)
    for words in (
        "Column 'Painted' is unknown",
        "Men (line 2): Save is missing",
        "Bolter has no profile in the file: a stand-in",
        "Spare has a number of 0",
        "No profile is at line 4",
        "a total of 170 points",
        "not played: Banner",
    ):
        assert said(army, words)


@pytest.mark.parametrize(
    ("row", "place", "cause"),
    [
        ("A,HQ,1,16,4,4,4,,1,4,1,8,3+,,", "line 2, column 'T'", "is empty"),
        ("A,HQ,1,16,4,4,4,11,1,4,1,8,3+,,", "line 2, column 'T'", "from 1 to 10"),
        ("A,HQ,1,16,four,4,4,4,1,4,1,8,3+,,", "line 2, column 'WS'", "expected a number"),
        ("A,HQ,1,16,4,4,4,4,1,4,1,8,good,,", "line 2, column 'Save'", "expected a save"),
        (f"A,HQ,1,,{MARINE},,", "line 2, column 'Points'", "is empty"),
        (f"A,HQ,1,n/a,{MARINE},,", "line 2, column 'Points'", "expected a number"),
        (f"A,HQ,1,1.200,{MARINE},,", "line 2, column 'Points'", "two ways"),
        (f"A,HQ,,16,{MARINE},,", "line 2, column 'Number'", "is empty"),
        (f"A,HQ,9999,16,{MARINE},,", "line 2, column 'Number'", "limit of 512"),
        (f"A,Boss,1,16,{MARINE},,", "line 2, column 'Role'", "is no role"),
        (f"A,HQ,1,16,{MARINE},Riffle,", "line 2, column 'Weapons'", "Did you mean 'Rifle'?"),
        (f"A,HQ,1,16,{MARINE},,B", "line 2, column 'Joins'", "is no other unit"),
        (f"A,HQ,1,16,{MARINE},Odd,", "line 8, column 'Type'", "expected a type"),
        (f"A,HQ,1,16,{MARINE},,\nB,HQ,1,16", "line 3, column 'Name'", "has no profile"),
    ],
)
def test_a_bad_value_names_its_place(saved, row, place, cause):
    lines = [f"Name,Role,Number,Points,{STATS},Weapons,Joins", row, RIFLE, "Odd,24,4,5,Loud"]
    message = refusal(saved("\n".join(lines), "army.csv"))
    assert place in message
    assert cause in message
