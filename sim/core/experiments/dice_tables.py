"""Tables that a die is rolled on, written as the page prints them: `"7-13 hard_fighting -2"`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from sim.core.errors import shown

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
    raise ValueError(f"expected a list of rows, each in quotes, not {shown(value)}.")


def read_table(value: Any, read_entry: Callable[[str], object], sides: int = 20) -> tuple[str, ...]:
    """Check that every face has exactly one row, and write the rows in their proper form."""
    rows = []
    for row in lines(value):
        match = _ROW.fullmatch(row)
        if not match:
            raise ValueError(f'row {shown(row)} must give its faces, then a result: "1-6 result".')
        low, high = int(match[1]), int(match[2] or match[1])
        if not 1 <= low <= high <= sides:
            raise ValueError(f"row {shown(row)} must have faces from 1 to {sides}, lowest first.")
        try:
            rows.append((low, high, read_entry(match[3].strip()), row))
        except ValueError as error:
            raise ValueError(f"row {shown(row)}: {error}") from None
    rows.sort(key=lambda row: row[:2])
    reached, before = 0, ""
    for low, high, _, row in rows:
        if low <= reached:
            raise ValueError(
                f"row {shown(row)} overlaps row {shown(before)} on "
                f"{_faces(low, min(high, reached))}; give each face one row."
            )
        if low > reached + 1:
            raise ValueError(
                f"a gap before row {shown(row)} leaves {_faces(reached + 1, low - 1)} "
                "with no result; give each face one row."
            )
        reached, before = high, row
    if reached < sides:
        where = f"after row {shown(before)}" if rows else "in this empty table"
        raise ValueError(
            f"a gap {where} leaves {_faces(reached + 1, sides)} with no result; "
            "give each face one row."
        )
    return tuple(f"{_span(low, high)} {entry}" for low, high, entry, _ in rows)


def _span(low: int, high: int) -> str:
    return f"{low}-{high}" if low < high else str(low)


def _faces(low: int, high: int) -> str:
    return f"face{'s' * (low < high)} {_span(low, high)}"


def by_face(table: Sequence[str], read_entry: Callable[[str], T]) -> list[T]:
    """The entry of each face of a checked table, face 1 first."""
    entries = []
    for row in table:
        span, _, entry = row.partition(" ")
        low, _, high = span.partition("-")
        entries += [read_entry(entry)] * (int(high or low) - int(low) + 1)
    return entries
