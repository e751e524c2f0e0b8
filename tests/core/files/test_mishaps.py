"""What a spreadsheet hides, computes or sums up, in any table."""

import datetime
import io
from pathlib import Path

import openpyxl
import pytest

from sim import InputError
from sim.core.files.sheets import (
    date_parts,
    is_date,
    read_book,
    read_drawing,
    titles,
    without_totals,
    write_book,
)
from tests.core.files.books import cell, edited, ods, row, xlsx

TITLES = titles({"name": "", "cost": "", "turns": "", "range": "", "band": "7-12", "far": "12-24"})
SHEET = "xl/worksheets/sheet1.xml"
ROWS = [["Name", "Cost"], ["A", 1], ["B", 2]]
HIDDEN_ROW = "In sheet 'S0', row 3 is hidden, but read all the same; delete what should not count."
HIDDEN_COLUMN = HIDDEN_ROW.replace("row 3", "column 'Cost'")


@pytest.fixture
def book(tmp_path):
    def read(content):
        (path := tmp_path / "a").write_bytes(content.encode() if type(content) is str else content)
        return read_book(path, TITLES, "")

    return read


def in_ods(more="", before=""):
    rows = [row(*map(cell, own)) for own in ROWS]
    return ods(before, *rows[:2], rows[2].replace("<table:table-row", f"<table:table-row {more}"))


def in_xlsx(old, new):
    return edited(xlsx(ROWS), SHEET, old, new)


COLUMNS = b'<cols><col min="2" max="16384" hidden="1"/></cols><sheetData>'
ODS_COLUMNS = '<table:table-column/><table:table-column table:visibility="collapse"/>'
HIDDEN = {
    "row": (in_xlsx(b'<row r="3"', b'<row r="3" hidden="true"'), HIDDEN_ROW),
    "flat row": (in_xlsx(b'<row r="3"', b'<row r="3" ht="0"'), HIDDEN_ROW),
    "column": (in_xlsx(b"<sheetData>", COLUMNS), HIDDEN_COLUMN),
    "ods row": (in_ods('table:visibility="collapse"'), HIDDEN_ROW),
    "ods filter": (in_ods('table:visibility="filter"'), HIDDEN_ROW),
    "ods column": (in_ods(before=ODS_COLUMNS), HIDDEN_COLUMN),
}


@pytest.mark.parametrize("form", HIDDEN)
def test_what_is_hidden_is_read_with_a_warning(book, tmp_path, form):
    content, said = HIDDEN[form]
    read = book(content)
    assert [own.whole("cost") for own in read.tables[0].rows] == [1, 2]
    assert read.warnings == [said]
    with pytest.raises(InputError, match=r"cell [AB][23] is hidden"):
        read_drawing(tmp_path / "a", lambda text: len(text) == 1)


def test_an_xls_file_opens_with_its_merges_dates_errors_and_hidden_parts(book):
    read = book((Path(__file__).parent / "saved_as_xls.xls").read_bytes())
    assert [(own.cells, own.repeats("name")) for own in read.tables[0].rows] == [
        (["Élite", "1.5", "2026-06-01"], False),
        (["Élite", "2", "#DIV/0!"], True),
    ]
    assert read.warnings == [
        "Sheet 'S1' is hidden, so it is left out.",
        HIDDEN_ROW,
        HIDDEN_COLUMN,
        "At sheet 'S0', row 3, column 'Range' holds the spreadsheet's error '#DIV/0!'.",
    ]


def computed(formula, result):
    kind = b' t="e"' * result.startswith("#")
    new = b'<c r="B2"%s><f>%s</f><v>%s</v>' % (kind, formula.encode(), result.encode())
    return edited(xlsx([["Name", "Range"], ["A", 1]]), SHEET, b'<c r="B2" t="n"><v>1</v>', new)


@pytest.mark.parametrize(
    ("formula", "result", "shown", "typed"),
    [
        ("2/0/-3", "#DIV/0!", "2/0/-3", "2/0/-3"),
        ("-3/-1", "3", "3", "-3/-1"),
        ("+1/-2/x/x", "#NAME?", "+1/-2/x/x", "+1/-2/x/x"),
        ("3*(X3)/1*(X2)/-2", "0", "0", "3(x3)/1(x2)/-2"),
        ("- Fatigue", "#NAME?", "- Fatigue", "- Fatigue"),
        ("2*12", "24", "24", "24"),
        ("C2/D2", "3", "3", "3"),
        ("VLOOKUP(A2,F:G,2)", "#N/A", "#N/A", "#N/A"),
    ],
)
def test_text_that_became_a_formula_can_be_read_as_typed(book, formula, result, shown, typed):
    [read] = book(computed(formula, result)).tables[0].rows
    assert (read.text("range"), read.as_typed("range").text("range")) == (shown, typed)


def test_an_ods_formula_can_be_read_as_typed(book):
    divided = (
        '<table:table-cell table:formula="of:=-3/-1" office:value-type="float" office:value="3"/>'
    )
    [read] = book(ods(row(cell("Name"), cell("Range")), row(cell("A"), divided))).tables[0].rows
    assert read.as_typed("range").text("range") == "-3/-1"


@pytest.mark.parametrize("error", ["#N/A", "#NOM?", "#VALEUR!", "#REF!", "Err:508", "#####"])
def test_an_error_is_never_taken_for_nothing_or_for_a_name(book, tmp_path, error):
    read = book(f"Name;Cost\n{error};{error}\n")
    assert f"column 'Name' holds the spreadsheet's error '{error}'" in read.warnings[0]
    with pytest.raises(InputError, match="column 'Cost': holds the spreadsheet's error"):
        read.tables[0].rows[0].whole("cost", default=1)


def test_an_error_in_a_drawing_is_no_comment(tmp_path):
    (path := tmp_path / "a.csv").write_text("# a map\nA;B\n#REF!;#REF!\n")
    with pytest.raises(InputError, match="line 3: holds the spreadsheet's error"):
        read_drawing(path, str.isalpha)


def test_titles_that_became_dates_are_known(book):
    header = ["Name", datetime.date(2026, 12, 7), datetime.date(2024, 12, 1)]
    assert book(xlsx([header, ["A", 1, 2]])).tables[0].columns == {"name": 0, "band": 1, "far": 2}


def test_an_exported_fraction_does_not_open_as_a_date(book, tmp_path):
    texts = ["1/4", "1-6", "13/11/10", "1:2"]
    write_book(path := tmp_path / "out.csv", {"A": [["Name"], *([own] for own in texts)]})
    assert path.read_text().split()[1:] == [f"'{own}" for own in texts]
    assert [own.text("name") for own in book(path.read_bytes()).tables[0].rows] == texts


GAMES = "A,10,5 B,10,4 C,25,6"
TOTALS = {
    "labelled": (f"{GAMES} Total,45,15", [5]),
    "of a month": ("A,10,5 B,10,4 Total-mars,20,9 C,25,6 Sous-total,25,6", [4, 6]),
    "bare": (f"{GAMES} ,45,15", [5]),
    "of one column": (f"{GAMES} ,,15", [5]),
    "with a count": (f"{GAMES} 3,45,15", [5]),
    "of one game": ("A,10,5 ,10,5", [3]),
    "on top": (f",45,15 {GAMES}", [2]),
    "bare subtotals": ("A,10,5 B,10,4 ,20,9 C,25,6 D,5,1 ,30,7 ,50,16", [4, 7, 8]),
    "means": ("A,10,5 B,10,4 C,20,4 ,13.3,4.33", [5]),
    "sums then means": ("A,10,5 B,10,4 C,20,4 ,40,13 ,13.3,4.33", [5, 6]),
    "with no names": (",10,5 ,10,4 ,20,9", [4]),
    "under a game with no name": ("A,10,5 ,10,4 C,25,6 D,5,1 ,50,16", [6]),
    "a game with no name": (f"{GAMES} ,10,5", []),
    "a game as long as two": (",,2 ,,3 ,,5", []),
    "a game like the others": ("A,10,5 B,10,5 ,10,5", []),
    "a name": (f"{GAMES} Max,45,15", []),
}


@pytest.mark.parametrize("form", TOTALS)
def test_totals_are_told_from_other_rows(book, form):
    rows, lines = TOTALS[form]
    [table] = book("\n".join(["Name,Cost,Turns", *rows.split()])).tables
    said = [f"The row at line {line} is a total, so it is left out." for line in lines]
    assert without_totals(table) == said
    assert len(table.rows) == len(rows.split()) - len(lines)


@pytest.mark.parametrize(
    ("formula", "is_total"),
    [
        ("=MAX($B$2:B3)", True),
        ("=SUBTOTAL(109,Table1[Cost])", True),
        ("=SUM(D4:F4)", False),
        ("=SUM(Prices!B2:B3)", False),
    ],
)
def test_a_formula_over_its_own_column_makes_a_total(book, formula, is_total):
    [table] = book(xlsx([*ROWS, ["Dearest", formula]])).tables
    assert bool(without_totals(table)) == is_total


def test_a_column_of_notes_is_no_part_of_any_table(book):
    [table] = book("Observations,Name,Cost,Note 2\nnice,A,1,\nsee below,,,and here\n").tables
    assert ([own.filled for own in table.rows], table.unread()) == ([["A", "1"]], [])


def struck_xlsx():
    made = openpyxl.load_workbook(io.BytesIO(xlsx(ROWS)))
    made.active["A2"].font = openpyxl.styles.Font(strike=False)
    made.active["A3"].font = openpyxl.styles.Font(strike=True)
    made.save(packed := io.BytesIO())
    return packed.getvalue()


def struck_ods():
    style = (
        '<s:style xmlns:s="urn:style" s:name="ce1">'
        '<s:text-properties s:text-line-through-style="solid"/></s:style>'
    )
    last = row(cell("B", 'table:style-name="ce1"'), cell(2))
    return ods(style, *(row(*map(cell, own)) for own in ROWS[:2]), last)


@pytest.mark.parametrize("made", [struck_xlsx, struck_ods])
def test_what_is_struck_out_is_read_with_a_warning(book, made):
    read = book(made())
    assert [own.text("name") for own in read.tables[0].rows] == ["A", "B"]
    [said] = read.warnings
    assert "what is struck out in row 3 is read" in said


@pytest.mark.parametrize(
    "content",
    [
        'Name,Cost\n"A, B",1\nidem,2\n',
        'Name;Cost;Cost (€)\n"A, B";1;9\n"""";2;9\n',
        xlsx([["Name;Cost"], ['"A, B";1'], ['"A, B";2']]),
        xlsx([["Name,Cost"], ['"A, B",1'], ['"A, B",2']]),  # as French Excel opens commas
        'Name,Cost\n"""A, B"",1"\n"""A, B"",2"\n',  # and as it saves them again
    ],
    ids=["idem", "ditto and a price", "semicolons in column A", "commas in column A", "in quotes"],
)
def test_other_ways_to_keep_the_same_table(book, content):
    rows = book(content).tables[0].rows
    assert [(own.text("name"), own.whole("cost")) for own in rows] == [("A, B", 1), ("A, B", 2)]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("mar. 3 mars 2026", [3, 3, 2026]),
        ("dimanche 1er février 2026", [1, 2, 2026]),
        ("March 5, 2026", [5, 3, 2026]),
        ("juil.-13", [7, 13]),
        ("02/01", [2, 1]),
        ("2/1", []),
        ("5 Marines", []),
        ("3 Décurions", []),
    ],
)
def test_dates_are_told_from_names_and_rules(text, parts):
    assert (is_date(text), date_parts(text)) == (bool(parts), parts)


@pytest.mark.parametrize(
    ("foot", "left_out"),
    [
        ("Max,,,6 Min,,,4", 2),
        (",,,5", 1),  # a mean that happens to be whole
        ("Victoires,,Ann,2 ,,Bob,1", 2),
        ("Total-mars,far,,7", 1),
        ("Max,far,Ann,6", 0),
        ("Max,far,Ann,", 0),
        ("Total-mars,,,25 ,,Ann,5", 1),
        (",,Ann,5", 0),
    ],
)
def test_a_summary_lacks_what_other_rows_have(book, foot, left_out):
    games = ["A,far,Ann,5", "B,far,Bob,4", "C,far,Ann,6", "D,far,Bob,5", "E,far,Ann,5"]
    [table] = book("\n".join(["Day,Range,Name,Turns", *games, *foot.split()])).tables
    assert len(without_totals(table)) == left_out
    assert len(table.rows) == len(games) + len(foot.split()) - left_out


def test_tables_side_by_side_are_read_apart(book):
    left, right = book("Name,Cost,,Name,Range\nA,1,,B,24\n,,,C,12\n").tables
    assert [own.filled for own in left.rows] == [["A", "1"]]
    assert [own.filled for own in right.rows] == [["B", "24"], ["C", "12"]]


def test_a_title_with_no_letter_is_near_no_other(book):
    [table] = book("#,Name,Cost\n1,A,1\n").tables
    assert table.unread(["", "Name"]) == ["Column '#' is unknown, so it is left out."]
