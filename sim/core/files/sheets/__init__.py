"""Tables in CSV, XLSX, ODS and XLS files, as spreadsheets and people really save them.

TITLES = titles({"unit": "Unité, Squad", "count": "Nombre, Nb, Models"})
book = read_book(path, TITLES, "unit,count")
for table in book.tables:
    warnings += without_totals(table)
    for row in table.rows:
        name, count = row.text("unit"), row.whole("count", default=1)
    warnings += table.unread()
warnings += book.warnings

write_book(path, {"Army": [["Unit", "Count"], ["=1+1", 5]]})
"""

from sim.core.files.sheets.cells import (
    is_dash,
    is_nothing,
    read_number,
    read_span,
    read_switch,
)
from sim.core.files.sheets.mishaps import date_parts, is_date, is_day_count, mishap
from sim.core.files.sheets.reader import NOTES, read_book, read_drawing, titles
from sim.core.files.sheets.table import Book, Row, Table
from sim.core.files.sheets.totals import (
    gathers,
    is_a_summary,
    is_a_total,
    totalled,
    unlabelled_totals,
    without_totals,
)
from sim.core.files.sheets.writer import ENDINGS, book_bytes, write_book

__all__ = [
    "ENDINGS",
    "NOTES",
    "Book",
    "Row",
    "Table",
    "book_bytes",
    "date_parts",
    "gathers",
    "is_a_summary",
    "is_a_total",
    "is_dash",
    "is_date",
    "is_day_count",
    "is_nothing",
    "mishap",
    "read_book",
    "read_drawing",
    "read_number",
    "read_span",
    "read_switch",
    "titles",
    "totalled",
    "unlabelled_totals",
    "without_totals",
    "write_book",
]
