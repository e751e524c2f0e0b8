"""The cells of an XLSX, ODS or XLS workbook, as text."""

import datetime
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sim.core.errors import InputError, shown
from sim.core.files.archives import damaged, is_zip, unzip
from sim.core.files.sheets.cells import clean
from sim.core.files.sheets.mishaps import is_error, is_mere_text
from sim.core.files.sheets.survey import Marks, Survey
from sim.core.files.sheets.table import Grid, Line
from sim.core.language import later


def read_workbook(path: Path, raw: bytes) -> tuple[dict[str, Grid], list[str]]:
    """Each visible sheet, and a warning for each hidden one."""
    if is_zip(raw):
        found = _read_zipped(path, raw)
    else:
        from sim.core.files.sheets.old_excel import read_xls

        found = read_xls(path, raw)
    sheets: dict[str, Grid] = {}
    warnings: list[str] = []
    try:
        for name, values, marks in found:
            if marks.hidden:
                said = later("Sheet {name} is hidden, so it is left out.", name=shown(name))
                warnings.append(said)
            else:
                sheets[name] = _grid(values, marks)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine is no Exception
        raise damaged(path) from None
    return sheets, warnings


def _read_zipped(path: Path, raw: bytes) -> Iterator[tuple[str, list[list[Any]], Marks]]:
    parts = {name.lower().replace("\\", "/"): part for name, part in unzip(path, raw).items()}
    if "xl/workbook.xml" in parts:
        parts = {name: part for name, part in parts.items() if name.endswith((".xml", ".rels"))}
        parts.pop("content.xml", None)
    elif b"spreadsheet" in parts.get("mimetype", b"") and "content.xml" in parts:
        manifest = parts.get("meta-inf/manifest.xml", b"")
        parts = {"content.xml": parts["content.xml"], "META-INF/manifest.xml": manifest}
        parts["mimetype"] = b"application/vnd.oasis.opendocument.spreadsheet"
    else:
        raise InputError(
            later(
                "{file}: not a spreadsheet that can be read; save it as XLSX, ODS or CSV.",
                file=path,
            )
        )
    survey = Survey(path, dict(parts))
    book = CalamineWorkbook.from_filelike(_zipped(parts))
    for sheet in book.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            yield sheet.name, [], Marks(hidden=True)
        elif sheet.typ == SheetTypeEnum.WorkSheet:
            values = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            yield sheet.name, values, survey.sheets[sheet.name]


def _zipped(parts: dict[str, bytes]) -> io.BytesIO:
    """Calamine gets the very bytes that were surveyed, less a count that it would allocate."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            if name == "xl/sharedstrings.xml":
                part = re.sub(rb"""\suniqueCount\s*=\s*["'][^"']*["']""", b"", part)
            archive.writestr(name, part)
    packed.seek(0)
    return packed


def _grid(values: list[list[Any]], marks: Marks) -> Grid:
    grid = [[_text(value) for value in row] for row in values]
    grid += [[] for _ in range(marks.height - len(grid))]
    for cells in grid:
        cells += [""] * (marks.width - len(cells))
    for (row, column), text in marks.texts.items():
        grid[row][column] = clean(text)
    formulas: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), formula in marks.formulas.items():
        formulas[row][column] = formula
        if is_error(grid[row][column]) and formula and is_mere_text(formula):
            grid[row][column] = clean(formula)  # such as "- Fatigue", in a list
    filled = [any(cells) for cells in grid]
    merged: dict[int, set[int]] = defaultdict(set)
    for top, column, rows in marks.merges:
        for row in range(top + 1, min(top + rows, len(grid)) if column < marks.width else 0):
            if column in merged[row]:
                break
            grid[row][column] = grid[top][column]
            merged[row].add(column)
            if column in formulas.get(top, ()):
                formulas[row][column] = formulas[top][column]
    hidden = _within(marks.hidden_rows, len(grid))
    lines = [
        Line(row + 1, cells, frozenset(merged.get(row, ())), formulas.get(row, {}), row in hidden)
        for row, cells in enumerate(grid)
        if filled[row] and any(cells)
    ]
    struck = frozenset((row + 1, column) for row, column in marks.struck)
    return Grid(lines, _within(marks.hidden_columns, marks.width), struck)


def _within(spans: list[range], size: int) -> frozenset[int]:
    return frozenset(n for span in spans for n in range(max(span.start, 0), min(span.stop, size)))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value and clean(value)
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return str(value).lower()
