"""What was read from a file: tables, whose rows know their place."""

import difflib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from sim.core.errors import InputError, shown
from sim.core.files.sheets.cells import is_nothing, read_number
from sim.core.language import later, names

MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 2_000_000

T = TypeVar("T")


def too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: more than the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS} columns or "
        f"{MAX_CELLS:,} cells; remove what lies outside the table, or split the file."
    )


def letters(column: int) -> str:
    """A column's name in a spreadsheet: 0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class Line(NamedTuple):
    """A row that holds something, before any header is known."""

    number: int  # from 1, as an editor or a spreadsheet shows it
    cells: list[str]
    merged: frozenset[int] = frozenset()  # columns that repeat a merged cell from above


@dataclass
class Table:
    """A header and the rows under it. A column is asked for by its id, or by its position."""

    path: Path
    sheet: str  # empty in a CSV file
    caption: str  # what stands alone on the row above the header, if anything
    header: Line
    columns: dict[str, int]  # the position of each known column
    rows: list["Row"] = field(default_factory=list)

    def place(self, number: int | None = None, column: str | int | None = None) -> str:
        parts = [str(self.path)] + [f"sheet {shown(self.sheet)}"] * bool(self.sheet)
        parts.append(f"{'row' if self.sheet else 'line'} {number or self.header.number}")
        if column is not None:
            parts.append(f"column {self.title(column)}")
        return ", ".join(parts)

    def title(self, column: str | int) -> str:
        """A column as a message names it."""
        at = self.columns.get(column, column) if isinstance(column, str) else column
        if isinstance(at, str):
            return shown(at)
        return shown(self.header.cells[at]) if self.header.cells[at] else letters(at)

    def error(self, cause: object, column: str | int | None = None) -> InputError:
        """An error in the header."""
        return InputError(f"{self.place(None, column)}: {cause}")

    def unread(self, offered: Collection[str] = ()) -> list[str]:
        """A warning for each unknown column that holds something, with the nearest title."""
        said: list[str] = []
        spellings = {names.fold(title): title for title in offered}
        for column, title in enumerate(self.header.cells):
            if column not in self.columns.values() and any(r.cells[column] for r in self.rows):
                close = difflib.get_close_matches(names.fold(title[:100]), spellings, 1, 0.75)
                left = later(
                    "Column {title} is unknown, so it is left out.", title=self.title(column)
                )
                said += [
                    later("{said} Did you mean {title}?", said=left, title=spellings[c])
                    for c in close
                ] or [left]
        return said


@dataclass(frozen=True, slots=True)
class Row:
    table: Table = field(repr=False, compare=False)
    line: int
    cells: list[str]  # as many as the header has, each on one line
    merged: frozenset[int]
    typed: list[str]  # the same, with their line breaks

    def text(self, column: str | int) -> str:
        """Empty if the table has no such column."""
        at = self.table.columns.get(column) if isinstance(column, str) else column
        return "" if at is None else self.cells[at]

    def items(self, column: str | int) -> list[str]:
        """What a cell lists, between commas, semicolons, bullets or line breaks."""
        at = self.table.columns.get(column) if isinstance(column, str) else column
        parts = [] if at is None else re.split(r"[;•·\n]|,(?!\d)|(?<!\d),", self.typed[at])
        return [part.strip() for part in parts if not is_nothing(part)]

    def repeats(self, column: str) -> bool:
        """Whether the cell is merged with the one above, so that a cost there counts once."""
        return self.table.columns.get(column) in self.merged

    def read(self, column: str | int, parse: Callable[[str], T], default: T | None = None) -> T:
        """The parsed cell. An empty one, or a dash, gives `default`, or an error without one."""
        text = self.text(column)
        if default is not None and is_nothing(text):
            return default
        if isinstance(column, str) and column not in self.table.columns:
            raise self.table.error(f"a column {shown(column)} is needed; add it.")
        if not text:
            raise self.error("is empty; fill it in.", column)
        try:
            return parse(text)
        except ValueError as error:
            raise self.error(error, column) from None

    def number(self, column: str | int, default: float | None = None) -> float:
        return self.read(column, read_number, default)

    def whole(self, column: str | int, default: int | None = None) -> int:
        return self.read(column, lambda text: int(read_number(text, whole=True)), default)

    def error(self, cause: object, column: str | int | None = None) -> InputError:
        return InputError(f"{self.table.place(self.line, column)}: {cause}")


class Book(NamedTuple):
    tables: list[Table]  # at least one, in the file's order
    warnings: list[str]  # the sheets that were left out
