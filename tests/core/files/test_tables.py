import csv
import datetime
import os
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError
from sim.core.files.sheets import ENDINGS, read_book, read_number, read_span, titles, write_book
from sim.core.files.text import until_edited
from tests.core.files.books import cell, edited, ods, row, unzipped, xlsx, zipped

TITLES = titles({"unit": "Unité", "cost": "Coût", "save": "Svg", "range": "Portée"})
SHEET = "xl/worksheets/sheet1.xml"
HEADER = ["Unit", "Cost", "Save", "Range"]
ROWS = [HEADER, ["Élite", 1.5, 3, 24], ["Char", 1500, 2, 48]]
CLEAN = "Unit,Cost,Save,Range\nÉlite,1.5,3,24\nChar,1500,2,48\n"
FRENCH = 'UNITE ; coût (pts);Svg;Portée\r\n Élite ;1,5;3+;24"\r\nChar;1 500;2+;48 pas\r\n'
ODS = [row(*map(cell, own)) for own in ROWS]
BOOK = xlsx(ROWS)
SHARING = edited(BOOK, SHEET, b'"inlineStr"><is><t>Char</t></is>', b'"s"><v>0</v>')
SHARED = '<sst uniqueCount="99999999999999"><si><t>Char</t></si></sst>'


def book(tmp_path, content):
    path = tmp_path / "list.dat"  # the content tells the format, whatever the name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_book(path, TITLES, "Unit,Cost")


def values(tmp_path, content):
    return [
        [own.text("unit"), own.number("cost"), own.whole("save"), own.whole("range")]
        for table in book(tmp_path, content).tables
        for own in table.rows
    ]


SAVED = {
    "clean": CLEAN,
    "windows": FRENCH.encode("cp1252"),
    "mark": FRENCH.encode("utf-8-sig"),
    "tabs": FRENCH.replace(";", "\t").encode("utf-16"),
    "separator named": "sep=;\n" + FRENCH,
    "decomposed": CLEAN.replace("É", "E\u0301"),
    "title and gaps": "Cost of our unit, by range\n\n" + CLEAN.replace("\n", "\n,,,\n"),
    "quoted": CLEAN.replace("1.5", '"1,5"').replace("24", '"24"""').replace("48", '="48"'),
    "units under titles": CLEAN.replace("Range\n", "Range\n,(pts),,pas\n"),
    "dashes among the units": CLEAN.replace("Range\n", "Range\n-,(pts),-,pas\n"),
    "a comment with commas": CLEAN.replace("Char", "# Then a tank, slow, but dear\nChar"),
    "mac": FRENCH.replace("\r\n", "\r").encode("mac-roman"),
    "titles on two rows": "Unit,Profile,,Range\n,Cost,Save,\n" + CLEAN.partition("\n")[2],
    "header again": CLEAN.replace("Char", "Unit,Cost,Save,Range\nChar"),
    "xlsx": BOOK,
    "numbers as text": xlsx([[str(value) for value in own] for own in ROWS]),
    "offset": xlsx([["Our list"], [], *([None, *own] for own in ROWS)], merge=["A1:E1"]),
    "two sheets": xlsx(ROWS[:2], [HEADER[::-1], ROWS[2][::-1]]),
    "saved formula": edited(BOOK, SHEET, b"<v>1500</v>", b"<f>3*500</f><v>1500</v>"),
    "false size": edited(BOOK, SHEET, b'ref="A1:D3"', b'ref="A1:XFD1048576"'),
    "shared text, falsely counted": zipped(unzipped(SHARING) | {"xl/sharedStrings.xml": SHARED}),
    "ods": ods(*ODS),
    "ods to the last row": ods(
        *ODS, row('<table:table-cell table:number-columns-repeated="16384"/>', repeated=1048573)
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    assert values(tmp_path, SAVED[form]) == ROWS[1:]


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    spanning = cell("A", 'table:number-rows-spanned="2"')
    covered = "<table:covered-table-cell/>"
    for content in (
        xlsx([HEADER[:2], ["A", 1], [None, 2], [None, 3]], merge=["A2:A3"]),
        ods(ODS[0], row(spanning, cell(1)), row(covered, cell(2)), row(cell(""), cell(3))),
    ):
        rows = book(tmp_path, content).tables[0].rows
        seen = [(own.text("unit"), own.repeats("unit")) for own in rows]
        assert seen == [("A", False), ("A", True), ("", False)]


def test_nothing_is_left_out_without_a_word(tmp_path):
    rows = [["Unit", "Cots"], ["A", 1, "stray"]]
    read = book(tmp_path, xlsx([["Read me"]], rows, ROWS, hidden=[2]))
    assert sorted(read.warnings + read.tables[0].unread(["cost"])) == [
        "Column 'Cots' is unknown, so it is left out. Did you mean cost?",
        "Column C is unknown, so it is left out.",
        "Sheet 'S0' has no known column, so it is left out.",
        "Sheet 'S2' is hidden, so it is left out.",
    ]


def with_cost(value):
    return xlsx([HEADER, ["A", value, 3, 24]])


ERROR = '<table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell>'  # noqa: E501
ENTITIES = b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'
REFUSED = {
    "empty": ("", "no row names the columns"),
    "blank cell": (CLEAN.replace("1.5", ""), "line 2, column 'Cost': is empty"),
    "thousands": (CLEAN.replace("1500", '"1,500"'), "line 3, column 'Cost': '1,500' can be read"),
    "two numbers": (CLEAN.replace("24", "12 24"), "line 2, column 'Range': expected a number"),
    "split cell": (CLEAN.replace("1.5", "1,5"), "line 2: 5 cells under 4 titles"),
    "no column": ("Unit,Save\nA,3\n", "line 1: a column 'cost' is needed"),
    "formula": (with_cost("=1+1"), "sheet 'S0', row 2, column 'Cost': .* no saved result"),
    "error": (with_cost("#DIV/0!"), "row 2, column 'Cost': holds .* error '#DIV/0!'"),
    "ods error": (ods(ODS[0], row(cell("A"), ERROR)), "row 2, column 'Cost': .* error '#REF!'"),
    "date": (with_cost(datetime.date(2025, 5, 1)), "row 2, column 'Cost': .* made a date of it"),
    "old excel": (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged or locked"),
    "other zip": (zipped({"word/document.xml": "<a/>"}), "not a spreadsheet"),
    "cut short": (BOOK[:-40], "damaged"),
    "entities": (edited(BOOK, SHEET, b"<worksheet", ENTITIES), "entities"),
    "nested": (ods("<a>" * 200 + "</a>" * 200), "nested deeper than the limit of 100"),
    "far cell": (edited(BOOK, SHEET, b'r="D3"', b'r="XFD1048576"'), "limit of 100,000 rows"),
    "rows repeated": (ods(*ODS, row(cell(1), repeated=10**9)), "limit of 100,000 rows"),
    "cells repeated": (
        ods(row(cell(1, 'table:number-columns-repeated="400"'), repeated=90_000)),
        "2,000,000 cells",
    ),
    "spaces repeated": (ods(row(cell('<text:s text:c="9999999999"/>'))), "more than the limit"),
    "text repeated": (ods(row(cell("x" * 30_000), repeated=90_000)), "more than the limit"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_the_file_the_place_and_the_cause(tmp_path, form):
    content, said = REFUSED[form]
    with pytest.raises(InputError, match=f"list.dat.*{said}"):
        values(tmp_path, content)


def test_sizes_past_the_limits_are_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 20 MB"):
        book(tmp_path, bytes(20_000_001))
    with pytest.raises(InputError, match="limit of 100 MB"):
        book(tmp_path, zipped(unzipped(BOOK) | {"xl/padding.xml": bytes(100_000_000)}))


@pytest.mark.parametrize(
    ("shown", "typed"),
    [
        *((form, (1, 6)) for form in ("1-6", "1 à 6", "1–6", "01-juin", "6-Jan", "01/06/2026")),
        ("2026-06-01", (1, 6)),  # in France
        ("2026-01-06", (1, 6)),  # in the United States
        ("2013-07-01", (7, 13)),
        ("juil-13", (7, 13)),
        ("nov.-20", (11, 20)),
        ("20", (20, 20)),
    ],
)
def test_a_range_of_faces_survives_being_taken_for_a_date(shown, typed):
    assert read_span(shown) == typed


@given(st.text("0123456789 ,.+-–%\"'e/àjuin=", max_size=9) | st.text(max_size=4))
def test_any_cell_is_a_number_or_a_value_error(text):
    for read in (read_number, read_span):
        try:
            read(text)
        except ValueError as error:
            assert repr(text) in str(error)  # noqa: PT017 (either is right)


@settings(max_examples=200)
@given(
    st.sampled_from([(BOOK, SHEET), (BOOK, "xl/workbook.xml"), (ods(*ODS), "content.xml")]),
    st.floats(0, 1),
    st.integers(0, 6),
    st.sampled_from([b"", b"0", b"-1", b"99999", b'"', b"<", b"/>", b"<c/>", b"\xff", b"ZZZ"]),
)
def test_any_damage_to_a_workbook_gives_a_table_or_a_clear_error(
    tmp_path_factory, sample, place, cut, patch
):
    parts = unzipped(sample[0])
    part = parts[sample[1]]
    at = int(place * len(part))
    parts[sample[1]] = part[:at] + patch + part[at + cut :]
    with suppress(InputError):
        assert book(tmp_path_factory.getbasetemp(), zipped(parts)).tables


NAMES = ["=1+1", "+A1", "-x", "@SUM(A1)", "<b>x</b>", "[red]x", "$x$", 'a;b,"c"', "#N/A", "É&t"]


@pytest.mark.parametrize("french", [False, True])
@pytest.mark.parametrize("ending", ENDINGS)
def test_what_is_written_reads_back_as_the_same_text(tmp_path, ending, french):
    path = tmp_path / f"out{ending}"
    rows = [[name, -1.5] for name in [*NAMES, "a\x1b\x00b"]]
    write_book(path, {"A/B": [HEADER[:2], *rows]}, french)
    read = read_book(path, TITLES, "").tables[0].rows
    assert [(own.text("unit"), own.number("cost")) for own in read] == [
        (name, -1.5) for name in [*NAMES, "ab"]
    ]


def test_no_written_cell_is_a_formula(tmp_path):
    for ending in ENDINGS:
        write_book(tmp_path / f"out{ending}", {"A": [NAMES, [" =1+1", "\t=1+1"]]})
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(own.value, own.data_type) for own in sheet[1]] == [(name, "s") for name in NAMES]
    assert b"formula" not in unzipped((tmp_path / "out.ods").read_bytes())["content.xml"]
    lines = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert not [own for line in lines for own in line if own.strip()[0] in "=+-@"]


def test_a_file_is_read_again_only_once_it_is_edited(tmp_path):
    path, reads = tmp_path / "a.csv", []
    read = until_edited(lambda path: reads.append(path.read_text()))
    for text in ("1", "2"):  # the same size, and perhaps the same tick of the clock
        path.write_text(text)
        read(path)
    os.utime(path, (0, 0))
    for _ in range(3):
        read(path)
    assert reads == ["1", "2", "2"]
