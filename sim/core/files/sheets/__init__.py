"""Tables in CSV, XLSX and ODS files, as spreadsheets and people really save them.

TITLES = titles({"unit": "Unité, Squad", "count": "Nombre, Nb, Models"})
book = read_book(path, TITLES, "unit,count")
for table in book.tables:
    for row in table.rows:
        name, count = row.text("unit"), row.whole("count", default=1)
    warnings += table.unread()
warnings += book.warnings

write_book(path, {"Army": [["Unit", "Count"], ["=1+1", 5]]})
"""

from sim.core.files.sheets.cells import (
    is_a_total,
    is_dash,
    is_nothing,
    read_number,
    read_span,
    read_switch,
)
from sim.core.files.sheets.reader import NOTES, read_book, read_drawing, titles
from sim.core.files.sheets.table import Book, Row, Table
from sim.core.files.sheets.writer import ENDINGS, book_bytes, write_book

__all__ = [
    "ENDINGS",
    "NOTES",
    "Book",
    "Row",
    "Table",
    "book_bytes",
    "is_a_total",
    "is_dash",
    "is_nothing",
    "read_book",
    "read_drawing",
    "read_number",
    "read_span",
    "read_switch",
    "titles",
    "write_book",
]
