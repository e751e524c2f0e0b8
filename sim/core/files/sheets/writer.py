"""Writing tables as CSV, XLSX or ODS. Text stays text: no cell ever becomes a formula or a date."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files.sheets.cells import visible
from sim.core.files.sheets.mishaps import becomes_a_date
from sim.core.files.text import write_bytes
from sim.core.language import later

ENDINGS = (".csv", ".xlsx", ".ods")

Value = str | int | float | bool | None
Rows = list[list[Value]]
Sheets = Mapping[str, Iterable[Sequence[object]]]

_MOST_ROWS = 2**20  # of a sheet in Excel and LibreOffice


def write_book(path: Path, sheets: Sheets, french: bool = False) -> None:
    """Replaces `path`, in the format that its ending names. A sheet's header is its first row
    that is no "# comment".

    A CSV file holds the sheets one under the other. In `french`, it has semicolons and decimal
    commas, as a French spreadsheet expects.
    """
    write_bytes(path, book_bytes(path, sheets, french))


def book_bytes(path: Path, sheets: Sheets, french: bool = False) -> bytes:
    """What `write_book` would write."""
    ending = path.suffix.lower()
    if ending not in ENDINGS:
        raise InputError(
            later("{file}: end the name with {endings}.", file=path, endings=", ".join(ENDINGS)),
            "out",
        )
    plain = {
        re.sub(r"[][*?:/\\'\s]", " ", visible(name))[:31]: [list(map(_value, row)) for row in rows]
        for name, rows in sheets.items()
    }
    if ending == ".csv":
        return _csv(plain, french)
    if any(len(rows) > _MOST_ROWS for rows in plain.values()):
        raise InputError(
            later(
                "{file}: a sheet holds {most:,} rows at most; use .csv.", file=path, most=_MOST_ROWS
            ),
            "out",
        )
    return _xlsx(plain) if ending == ".xlsx" else _ods(plain)


def _value(value: object) -> Value:
    if type(value).__module__ == "numpy":
        value = value.item()  # type: ignore[attr-defined]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, str) and not value:
        return None
    if value is None or type(value) in (int, bool):
        return value  # type: ignore[return-value]
    return visible(str(value))


def _header(rows: Rows) -> int:
    return next((n for n, row in enumerate(rows) if row and str(row[0])[:2] != "# "), 0)


def _numeric(rows: Rows) -> set[int]:
    """The columns that hold numbers. Their title and any other text are aligned with those."""
    return {at for row in rows[:200] for at, value in enumerate(row) if type(value) in (int, float)}


def _widths(rows: Rows) -> list[int]:
    """In characters. A row of one cell is a note, which runs over its neighbours."""
    widths = [4] * max(map(len, rows), default=0)
    for row in rows[:200]:
        for column, value in enumerate(row if len(row) > 1 else ()):
            size = min(len(str(value or "")), 50 if isinstance(value, str) else 10)
            widths[column] = max(widths[column], size)
    return [width + 3 for width in widths]


def _csv(sheets: dict[str, Rows], french: bool) -> bytes:
    def text(value: Value) -> Value:
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, str):
            changed = re.match(r"(?s)\s*[-=+@].", value) or becomes_a_date(value)
            return f"'{value}" if changed else value
        return repr(value).replace(".", ",") if french and value is not None else value

    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if french else ",")
    for number, rows in enumerate(sheets.values()):
        writer.writerows([[]] * bool(number) + [[text(value) for value in row] for row in rows])
    # Excel needs the mark to read accents, and other programs are better off without it.
    return out.getvalue().encode("utf-8" if out.getvalue().isascii() else "utf-8-sig")


def _xlsx(sheets: dict[str, Rows]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book, bold = Workbook(write_only=True), Font(name="Calibri", size=11, bold=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        header, numeric = _header(rows), _numeric(rows)
        sheet.freeze_panes = f"A{header + 2}"
        for column, width in enumerate(_widths(rows), start=1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        for number, row in enumerate(rows):
            cells = [WriteOnlyCell(sheet, value) for value in row]
            for column, (cell, value) in enumerate(zip(cells, row, strict=True)):
                if isinstance(value, str):  # and 1-6 typed over it makes no date
                    cell.data_type, cell.number_format = "s", "@"
                    if column in numeric and len(row) > 1:
                        cell.alignment = Alignment(horizontal="right")
                if number == header:
                    cell.font = bold
            sheet.append(cells)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _ods(sheets: dict[str, Rows]) -> bytes:
    from odfdo import Cell, Column, Document, Row, Style, Table

    document = Document("spreadsheet")
    document.body.clear()

    @cache
    def column_style(width: int) -> str:
        style = Style("table-column", width=f"{2 * width}mm")
        return str(document.insert_style(style, automatic=True))

    @cache
    def cell_style(bold: bool, right: bool) -> str:
        style = Style("table-cell")
        style.set_properties({"fo:text-align": "end" if right else "start"}, area="paragraph")
        style.set_properties({"fo:font-weight": "bold" if bold else "normal"}, area="text")
        return str(document.insert_style(style, automatic=True))

    for name, rows in sheets.items():
        table, header, numeric = Table(name.strip() or "_"), _header(rows), _numeric(rows)
        document.body.append(table)  # while it is empty: moving a full one is very slow
        table.extend(Column(style=column_style(width)) for width in _widths(rows))
        for number, values in enumerate(rows):
            row = Row()
            for column, value in enumerate(values or [None]):
                style = cell_style(number == header, column in numeric and len(values) > 1)
                row.extend([Cell(value, style=style)])
            table.extend([row])
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()
