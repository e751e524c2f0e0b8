"""Tables that a die is rolled on, written as the page prints them: `"7-13 hard_fighting -2"`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from sim.core.errors import shown
from sim.core.language import later

T = TypeVar("T")

_ROW = re.compile(
    r"\s*(\d{1,9})(?:\s*(?:[-–—]|\.\.)\s*(\d{1,9}))?(?:\s*[:=]\s*|\s+)(\S.*)", re.DOTALL
)


def lines(value: Any) -> list[str]:
    """The rows of a table given as a list, as one text with semicolons, or by face."""
    if isinstance(value, str):
        return [row.strip() for row in re.split(r"[;\n]", value) if row.strip()]
    if isinstance(value, Mapping):
        return [f"{faces} {entry}" for faces, entry in value.items()]
    if isinstance(value, list | tuple) and all(isinstance(row, str) for row in value):
        return [row for row in value if row.strip()]
    raise ValueError(
        later("expected a list of rows, each in quotes, not {value}.", value=shown(value))
    )


def read_table(value: Any, read_entry: Callable[[str], object], sides: int = 20) -> tuple[str, ...]:
    """Check that every face has exactly one row, and write the rows in their proper form."""
    rows = []
    for row in lines(value):
        match = _ROW.fullmatch(row)
        if not match:
            raise ValueError(
                later('row {row} must give its faces, then a result: "1-6 result".', row=shown(row))
            )
        low, high = int(match[1]), int(match[2] or match[1])
        if not 1 <= low <= high <= sides:
            raise ValueError(
                later(
                    "row {row} must have faces from 1 to {sides}, lowest first.",
                    row=shown(row),
                    sides=sides,
                )
            )
        try:
            rows.append((low, high, read_entry(match[3].strip()), row))
        except ValueError as error:
            raise ValueError(later("row {row}: {cause}", row=shown(row), cause=error)) from None
    rows.sort(key=lambda row: row[:2])
    reached, before = 0, ""
    for low, high, _, row in rows:
        if low <= reached:
            raise ValueError(
                later(
                    "row {row} overlaps row {before} on {faces}; give each face one row.",
                    row=shown(row),
                    before=shown(before),
                    faces=_faces(low, min(high, reached)),
                )
            )
        if low > reached + 1:
            raise ValueError(
                later(
                    "a gap before row {row} leaves {faces} with no result; give each face one row.",
                    row=shown(row),
                    faces=_faces(reached + 1, low - 1),
                )
            )
        reached, before = high, row
    if reached < sides:
        where = (
            later("after row {before}", before=shown(before))
            if rows
            else later("in this empty table")
        )
        raise ValueError(
            later(
                "a gap {where} leaves {faces} with no result; give each face one row.",
                where=where,
                faces=_faces(reached + 1, sides),
            )
        )
    return tuple(f"{_span(low, high)} {entry}" for low, high, entry, _ in rows)


def _span(low: int, high: int) -> str:
    return f"{low}-{high}" if low < high else str(low)


def _faces(low: int, high: int) -> str:
    return later("{several:faces|face} {span}", several=low < high, span=_span(low, high))


def by_face(table: Sequence[str], read_entry: Callable[[str], T]) -> list[T]:
    """The entry of each face of a checked table, face 1 first."""
    entries = []
    for row in table:
        span, _, entry = row.partition(" ")
        low, _, high = span.partition("-")
        entries += [read_entry(entry)] * (int(high or low) - int(low) + 1)
    return entries
