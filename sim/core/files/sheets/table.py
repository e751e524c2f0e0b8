"""What was read from a file: tables, whose rows know their place."""

import difflib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from sim.core.errors import InputError, shown
from sim.core.files.sheets.cells import is_nothing, read_number
from sim.core.files.sheets.mishaps import is_date, is_error, mishap, notation
from sim.core.language import later, names, placed

MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 2_000_000

T = TypeVar("T")


def too_large(path: Path) -> InputError:
    return InputError(
        later(
            "{file}: more than the limit of {rows:,} rows, {columns} columns or {cells:,} "
            "cells; remove what lies outside the table, or split the file.",
            file=path,
            rows=MAX_ROWS,
            columns=MAX_COLUMNS,
            cells=MAX_CELLS,
        )
    )


def letters(column: int) -> str:
    """A column's name in a spreadsheet: 0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class Line(NamedTuple):
    """A row that holds something, before any header is known."""

    number: int  # from 1, as an editor or a spreadsheet shows it
    cells: list[str]
    merged: frozenset[int] = frozenset()  # columns that repeat a merged cell from above
    formulas: Mapping[int, str] = {}  # by column, without their =
    hidden: bool = False


class Grid(NamedTuple):
    """A sheet, or a CSV file."""

    lines: list[Line]
    hidden_columns: frozenset[int] = frozenset()
    struck: frozenset[tuple[int, int]] = frozenset()  # a line's number, and a column


@dataclass(eq=False)
class Table:
    """A header and the rows under it. A column is asked for by its id, or by its position."""

    path: Path
    sheet: str  # empty in a CSV file
    caption: str  # what stands alone on the row above the header, if anything
    header: Line
    columns: dict[str, int]  # the position of each known column
    rows: list["Row"] = field(default_factory=list)
    comments: list["Row"] = field(default_factory=list)  # of one cell that starts with #

    def where(self, number: int | None = None) -> str:
        """A row's place in its file, or else the header's."""
        row = number or self.header.number
        if self.sheet:
            return later("sheet {sheet}, row {row}", sheet=shown(self.sheet), row=row)
        return later("line {row}", row=row)

    def place(self, number: int | None = None, column: str | int | None = None) -> str:
        place = later("{file}, {place}", file=self.path, place=self.where(number))
        if column is None:
            return place
        return later("{place}, column {title}", place=place, title=self.title(column))

    def title(self, column: str | int) -> str:
        """A column as a message names it."""
        at = self.columns.get(column, column) if isinstance(column, str) else column
        if isinstance(at, str):
            return shown(at)
        return shown(self.header.cells[at]) if self.header.cells[at] else letters(at)

    def error(self, cause: object, column: str | int | None = None) -> InputError:
        """An error in the header."""
        return InputError(placed(self.place(None, column), cause))

    def commented(self) -> list[tuple["Row", "Row"]]:
        """Each comment that stands straight above a row, as a heading would, with that row."""
        rows = {row.line: row for row in self.rows} if self.comments else {}
        return [(own, rows[own.line + 1]) for own in self.comments if own.line + 1 in rows]

    def doubtful_comments(self, column: str) -> list[str]:
        """A warning for each that may head the rows below, which leave this column empty."""
        return [
            later(
                "{text} at {place} is read as a comment. If it heads the rows below, remove its #.",
                text=shown(comment.cells[0]),
                place=comment.where(),
            )
            for comment, below in self.commented()
            if self.columns.get(column) == 0 and not below.text(column)
        ]

    def unread(self, offered: Collection[str] = ()) -> list[str]:
        """A warning for each unknown column that holds something, with the nearest title."""
        said: list[str] = []
        spellings = {names.fold(title): title for title in offered if title}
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
    typed: list[str]  # the same, with their line breaks and the designer's notes
    formulas: Mapping[int, str]

    @property
    def filled(self) -> list[str]:
        """Its cells in known columns, so that no note changes what it is. Or else its others."""
        known = [self.cells[at] for at in sorted(self.table.columns.values()) if self.cells[at]]
        return known or [cell for cell in self.cells if cell]

    def where(self) -> str:
        return self.table.where(self.line)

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

    def own(self, column: str) -> str:
        """As `text`, but empty if the cell only repeats a merged one."""
        return "" if self.repeats(column) else self.text(column)

    def as_typed(self, *columns: str) -> "Row":
        """With +2/0/-3 in these columns again, where a spreadsheet took it for a division."""
        cells = list(self.cells)
        for at in (self.table.columns[own] for own in columns if own in self.table.columns):
            formula = cells[at][1:] if cells[at].startswith("=") else self.formulas.get(at, "")
            cells[at] = (formula and notation(formula)) or cells[at]
        return self if cells == self.cells else replace(self, cells=cells)

    def refuse_mishaps(self, *columns: str) -> None:
        """For columns that are read so freely that a date or an error could pass for a value."""
        for column in columns:
            if is_date(text := self.text(column)) or is_error(text):
                raise self.error(mishap(text), column)

    def read(self, column: str | int, parse: Callable[[str], T], default: T | None = None) -> T:
        """The parsed cell. An empty one, or a dash, gives `default`, or an error without one."""
        text = self.text(column)
        if default is not None and is_nothing(text):
            return default
        if not text:
            raise self.missing(column)
        try:
            return parse(text)
        except ValueError as error:
            raise self.error(mishap(text) or error, column) from None

    def number(self, column: str | int, default: float | None = None) -> float:
        return self.read(column, read_number, default)

    def whole(self, column: str | int, default: int | None = None) -> int:
        return self.read(column, lambda text: int(read_number(text, whole=True)), default)

    def missing(self, column: str | int) -> InputError:
        if isinstance(column, str) and column not in self.table.columns:
            cause = later("a column {title} is needed; add it.", title=shown(column))
            return self.table.error(cause)
        return self.error(later("is empty; fill it in."), column)

    def error(self, cause: object, column: str | int | None = None) -> InputError:
        return InputError(placed(self.table.place(self.line, column), cause))


class Book(NamedTuple):
    tables: list[Table]  # at least one, in the file's order
    warnings: list[str]  # of sheets that were left out, and of what is hidden or broken
