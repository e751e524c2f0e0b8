"""What both games read alike in an army's spreadsheet. Each cost is worked out by hand."""

import pytest

import sim
from tests.core.files.books import xlsx

GAMES = {
    "warzone": (
        "COM,TIR,AUT,ACT,BLE,FOR,DEP,ARM,TAI",
        "7,8,10,3,1,4,3,8,2",
        ["Weapon,Ranges,DOM", "Gun,+1/0/-2,10"],
    ),
    "mission": (
        "WS,BS,S,T,W,I,A,Ld,Save",
        "4,4,4,4,1,4,1,8,3+",
        ["Weapon,Range,S,AP,Type", "Gun,24,4,5,Rapid Fire"],
    ),
}
HEADER = "Unit,Model,Number,Points each,Total,{titles},Weapons"
ALPHA = ["Alpha,Boss,1,24,,{profile},Gun", ",Man,4,18,,{profile},Gun"]  # 96 points
BETA = ["Beta,Man,3,18,,{profile},Gun"]  # 54 points
BOTH = [("Alpha", 5, 96), ("Beta", 3, 54)]


@pytest.fixture(params=GAMES)
def read(request, tmp_path):
    """The units of these rows, and the warnings but that on 40K's roles."""
    titles, profile, weapons = GAMES[request.param]

    def army(*rows, header=HEADER, merge=()):
        text = "\n".join([header, *rows, "", *weapons]).format(titles=titles, profile=profile)
        cells = [line.split(",") for line in text.splitlines()]
        (path := tmp_path / "army").write_bytes(
            xlsx(cells, merge=merge) if merge else text.encode()
        )
        found = sim.army(path).to_dict()
        assert found["experiment"] == request.param
        units = [(unit["name"], unit["models"], unit["points"]) for unit in found["units"]]
        return units, [said for said in found["warnings"] if "role" not in said]

    return army


@pytest.mark.parametrize(
    "subtotal",
    ["Total Alpha,,5,,96", ",Sous-total,,,96", "Alpha (total),,,96", "Alpha,Total,5,,96 pts"],
)
@pytest.mark.parametrize("total", ["Total,,8,,150", ",,8,,150", "Total Beta,,3,,54"])
def test_sums_are_not_fielded(read, subtotal, total):
    assert read(*ALPHA, subtotal, *BETA, total) == (BOTH, [])


@pytest.mark.parametrize(
    ("rows", "line", "stated", "cost"),
    [
        ([*ALPHA, "Total Alpha,,5,,90", *BETA], 4, 90, 96),
        ([*ALPHA, *BETA, "Total,,,,54"], 5, 54, 150),
        ([*ALPHA, "Beta,Man,3,18,90,{profile},Gun"], 4, 90, 54),
        (["Alpha,,,,90", *ALPHA], 2, 90, 96),
    ],
)
def test_a_sum_that_disagrees_is_said(read, rows, line, stated, cost):
    assert read(*rows)[1] == [
        f"At line {line}, the file gives a total of {stated} points for what costs {cost}."
    ]


@pytest.mark.parametrize("name", ["#1 Alpha", "Total War"])
def test_a_heading_is_no_comment_and_no_sum(read, name):
    man = ",Man,4,18,,{profile},Gun"
    rows = [f"{name},,,,72", man, "# the reserve", "#2 Beta", man]
    assert read(*rows) == ([(name, 4, 72), ("#2 Beta", 4, 72)], [])


def test_a_unit_may_be_called_somme(read):
    assert read(*BETA, "Somme,Man,2,18,,,,,,,,,,,Gun") == ([BOTH[1], ("Somme", 2, 36)], [])


def test_columns_of_notes_change_no_row(read):
    rows = ["first,Alpha,,,,,,,,,,,,,,,to paint", *(f",{row}" for row in ALPHA), "remember glue"]
    rows += ["check,Total,,5,,96"]
    assert read(*rows, header=f"Notes,{HEADER},Remarques,Description") == (BOTH[:1], [])


def test_a_total_on_the_row_that_gives_a_profile_is_for_that_rows_models(read):
    rows = ["Alpha,Man,4,,72,{profile},Gun", "Beta,Man,3"]
    assert read(*rows) == ([("Alpha", 4, 72), ("Beta", 3, 54)], [])


def test_a_row_of_dashes_is_left_out(read):
    said = "No profile is at line 2, so '-' is left out."
    assert read(",,-,-,-,-", *BETA) == (BOTH[1:], [said])


def test_a_merged_model_is_counted_once(read):
    rows = [*BETA, "Beta,,,,,,,,,,,,,,Gun"]
    assert read(*rows, merge=[f"{c}2:{c}3" for c in "BCDFGHIJKLMN"])[0] == BOTH[1:]


def test_a_count_merged_over_two_kinds_is_refused_unless_it_is_one(read):
    assert read(*ALPHA, merge=["C2:C3"])[0] == [("Alpha", 2, 42)]
    with pytest.raises(sim.InputError, match="row 3, column 'Number': is merged"):
        read(ALPHA[0].replace(",1,", ",5,"), ALPHA[1], merge=["C2:C3"])


def test_a_misspelt_name_is_refused_with_the_nearest(read):
    with pytest.raises(sim.InputError, match=r"line 4, column 'Model': 'Bross' has no .* Boss\?"):
        read(*ALPHA, "Beta,Bross,1")


@pytest.mark.parametrize(
    "subtotal",
    [",,5,,96", ",,,,96", ",,5", "Somme Alpha,,5,,96", "Alpha Résultat,,5,,96", ",S/Total,,,96"],
)
def test_a_subtotal_needs_no_plain_label(read, subtotal):
    assert read(*ALPHA, subtotal, *BETA) == (BOTH, [])


def test_a_sum_that_was_dragged_across_the_profile_is_not_fielded(read):
    assert read(*ALPHA, *BETA, ",,8,60,,,,,,3")[0] == BOTH


def test_a_subtotal_may_stand_under_its_units_merged_name(read):
    assert read(*ALPHA, ",,5,,96", *BETA, merge=["A2:A4"]) == (BOTH, [])


def test_a_row_that_lost_its_name_is_no_silent_sum(read):
    assert read(*ALPHA, ",,2", *BETA) == (
        BOTH,
        ["The row at line 4 has no name, so it is left out."],
    )


def test_a_column_with_an_unknown_title_changes_no_row(read):
    rows = ["Alpha", *ALPHA, ",,5,,96", *BETA, "Total,,8,,150"]
    noted = [f"to paint,{row}" for row in rows]
    said = "Column 'Status' is unknown, so it is left out."
    assert read(*noted, header=f"Status,{HEADER}") == (BOTH, [said])


@pytest.mark.parametrize("names", [("# Alpha", "# Beta"), ("#Alpha", "# 2")])
def test_headings_may_all_start_with_a_hash(read, names):
    man = ",Man,4,18,,{profile},Gun"
    rows = ["# a comment", names[0], man, names[1], man]
    assert read(*rows) == ([(name, 4, 72) for name in names], [])


def test_a_comment_that_may_be_a_heading_is_said(read):
    units, [said] = read(*ALPHA, "# Beta", ",Man,3")
    assert units == [("Alpha", 8, 150)]
    assert said.startswith("'# Beta' at line 4 is read as a comment.")


def test_rows_that_name_no_model_still_make_their_unit(read):
    leader, men = "Alpha,,1,24,,{profile},Gun", "Alpha,,4,18,,{profile},Gun"
    units, [said] = read(leader, men)
    assert (units, "read as one unit" in said) == (BOTH[:1], True)
    assert read(leader, men.removeprefix("Alpha")) == (BOTH[:1], [])
    assert read(men, men) == ([("Alpha", 4, 72)] * 2, [])


def test_an_empty_column_of_units_is_said(read):
    said = "No row under line 1 names its unit, so they all make one."
    assert read(ALPHA[0].removeprefix("Alpha"), ALPHA[1]) == ([("Boss", 5, 96)], [said])


def test_a_table_for_each_unit_is_said(read):
    header = HEADER.removeprefix("Unit,")
    table = [header, "Boss,1,24,,{profile},Gun", "Man,4,18,,{profile},Gun"]
    said = read(*table, "", "Beta", *table, header="Alpha")[1]
    assert said == [f"No column at line {n} names units, so each row is one." for n in (2, 7)]


def test_names_may_differ_by_a_mark_alone(read):
    rows = ["A,Guard,1,18,,{profile},Gun", "A,Guard+,1,20,,{profile},Gun"]
    rows += ["A+,Guard*,1,30,,{profile},Gun", "B,guard +,2", "C,GUARD*,2"]
    assert read(*rows) == ([("A", 2, 38), ("A+", 1, 30), ("B", 2, 40), ("C", 2, 60)], [])


def test_a_footnotes_star_still_finds_its_profile_and_its_weapon(read):
    units, said = read(*BETA, "Gamma,Man*,2,,,,,,,,,,,,Gun*")
    assert units == [BOTH[1], ("Gamma", 2, 36)]
    assert said == [
        f"'{name}*' has no figures of its own, and takes those of '{name}'."
        for name in ("Man", "Gun")
    ]


def test_a_name_that_became_a_date_is_said(read):
    assert "made the date '01-févr' of a name" in read(BETA[0].replace("Beta", "01-févr"))[1][0]


def test_a_cost_that_is_more_likely_a_count_is_said(read):
    [said] = read("Beta,Man,18,2,,{profile},Gun")[1]
    assert said.startswith("At line 2, 'Points each' is 2, where ")


@pytest.mark.parametrize("label", ["Nombre Alpha,,5,,96", "Alpha,,5,,96", ",Points restants,,26"])
def test_a_sum_under_any_label_is_left_out_with_a_word(read, label):
    units, [said] = read(*ALPHA, label, *BETA)
    assert units == BOTH
    assert "line 4" in said
    assert "is left out" in said


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([*ALPHA, "", ",Scout,3,18,,{profile},Gun"], "'Alpha' goes on at line 5"),
        ([*ALPHA, "-,Man,3,18,,{profile},Gun"], "'-' at line 4 starts a unit"),
        ([*ALPHA, f"# {BETA[0]}"], "'# Beta' at line 4 is fielded"),
        (["Alpha,Man,55,18,,{profile},Gun"], "'Number' is 55, where 1 to"),
    ],
)
def test_what_may_have_been_meant_otherwise_is_said(read, rows, said):
    assert [said in own for own in read(*rows)[1]] == [True]


def test_a_comment_that_may_head_a_unit_is_said_where_no_column_names_units(read):
    header = HEADER.removeprefix("Unit,")
    _, said = read("# Alpha", "Man,4,18,,{profile},Gun", header=header)
    assert ["'# Alpha' at line 2 is read as a comment" in own for own in said] == [True]


def test_a_subtotal_of_every_column_is_not_fielded(read):
    summed = "Total Alpha,,5,,96,8,8,8,8,2,8,2,9,6"
    assert read(*ALPHA, summed, *BETA) == (BOTH, [])
