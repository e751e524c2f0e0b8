"""The cells of an XLS workbook.

xlrd reads them, since calamine tells nothing there of hidden rows or errors, and a damaged file can
make it end the process. Neither gives the text of a formula.
"""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import xlrd

from sim.core.files.archives import damaged
from sim.core.files.sheets.survey import Marks
from sim.core.files.sheets.table import MAX_CELLS, too_large


def read_xls(path: Path, raw: bytes) -> Iterator[tuple[str, list[list[Any]], Marks]]:
    """Each sheet's name, values and marks."""
    try:
        book = xlrd.open_workbook(
            file_contents=raw, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception:  # it raises many kinds
        raise damaged(path) from None
    fonts = {n for n, font in enumerate(book.font_list) if font.struck_out}
    striking = {n for n, style in enumerate(book.xf_list) if style.font_index in fonts}
    room = MAX_CELLS
    for sheet in book.sheets():
        values = [[_value(cell, book.datemode) for cell in row] for row in sheet.get_rows()]
        filled = [
            (row, column)
            for row, cells in enumerate(values)
            for column, value in enumerate(cells)
            if value != ""
        ]
        marks = Marks(
            merges=[(top, left, below - top) for top, below, left, _ in sheet.merged_cells],
            struck={cell for cell in filled if striking and sheet.cell_xf_index(*cell) in striking},
            hidden=bool(sheet.visibility),
            hidden_rows=[range(n, n + 1) for n, row in sheet.rowinfo_map.items() if row.hidden],
            hidden_columns=[range(n, n + 1) for n, own in sheet.colinfo_map.items() if own.hidden],
            height=max((row + 1 for row, _ in filled), default=0),
            width=max((column + 1 for _, column in filled), default=0),
        )
        if (room := room - marks.height * marks.width) < 0:
            raise too_large(path)
        yield sheet.name, [cells[: marks.width] for cells in values[: marks.height]], marks


def _value(cell: Any, epoch: int) -> Any:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_000_000:  # later, Python has no year
        return xlrd.xldate_as_datetime(cell.value, epoch)
    return cell.value
