"""A spreadsheet's points, which may be those of a model, of a row or of a whole unit."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.core.errors import shown
from sim.core.files.sheets import Row, read_number
from sim.core.language import later
from sim.games.magamance.files import words
from sim.games.magamance.files.drafts import Draft, Entry, Figure, Notes, share

COLUMNS = ("total", "each", "points")

_DEAR = 50  # points: the rank and file of a whole army never cost this much each
_CHEAP = 3  # nor does any model cost less
_SQUAD = 3  # models, from which a row is one of rank and file


class Member(NamedTuple):
    row: Row
    described: Row  # the same, or the one that gives the profile
    figures: list[Figure]


@dataclass
class Unit:
    entry: Entry
    first: Row  # a heading, or that of its first member
    members: list[Member] = field(default_factory=list)

    @property
    def headed(self) -> bool:
        return not self.members or self.members[0].row is not self.first


class _Cell(NamedTuple):
    row: Row
    column: str

    def read(self) -> float:
        return self.row.read(self.column, _cost)


def _cost(text: str) -> float:
    if words.is_dash(text):
        return 0
    # No cost has three decimals, so 1.200 is refused like 1,200.
    if (points := read_number(text, whole=bool(re.search(r"^\d+\.\d{3}$", text)))) < 0:
        raise ValueError(f"a cost cannot be {shown(text)}; mend it.")
    return points


def _cells(*rows: Row) -> list[_Cell]:
    return [_Cell(r, c) for r in rows for c in COLUMNS if r.text(c) and not r.repeats(c)]


def is_priced(row: Row) -> bool:
    return bool(_cells(row))


def stated(row: Row) -> float | None:
    """The figure on a row of totals."""
    try:
        return next((read_number(cell.row.text(cell.column)) for cell in _cells(row)), None)
    except ValueError:
        return None


def _by_the_row(draft: Draft, units: list[Unit]) -> bool:
    """Whether a bare Points column holds the cost of a row's models, and not that of one."""
    rows = [
        (_Cell(member.row, "points").read(), len(member.figures))
        for unit in units
        for member in unit.members
        if [cell.column for cell in _cells(member.row)] == ["points"] and not _whole_cost(unit)
    ]
    each, whole = sum(cost * count for cost, count in rows), sum(cost for cost, _ in rows)
    # A sum of the column proves nothing, if a model would then cost next to nothing.
    summed = draft.stated_points == whole and all(cost >= _CHEAP * n for cost, n in rows if cost)
    if each == whole or draft.stated_points == each:
        return False
    if summed or min((cost for cost, count in rows if count >= _SQUAD), default=0) >= _DEAR:
        draft.notes.warn(
            later("Points are read as the cost of a whole row. If not, title them Points each.")
        )
        return True
    draft.notes.assume(later("Points are read as the cost of one model. If not, title them Total."))
    return False


def _whole_cost(unit: Unit) -> _Cell | None:
    """The one cost of a unit of several rows, on its heading or on its first row."""
    others = [member for member in unit.members if member.row is not unit.first]
    cells = _cells(unit.first)
    if not cells or not others or any(is_priced(member.row) for member in others):
        return None
    cell = cells[0]
    if cell.column == "total" or unit.headed or others[0].row.repeats(cell.column):
        return cell
    priced = all(is_priced(member.described) for member in others)
    return cell if cell.column == "points" and cell.read() >= _DEAR and not priced else None


def _price(unit: Unit, by_the_row: bool, notes: Notes) -> None:
    everyone = unit.entry.parties[0]
    if cell := _whole_cost(unit):
        share(cell.read(), everyone)
        if cell.column != "total" and not unit.headed:
            said = {"unit": unit.entry.name}
            notes.assume(later("{unit}: its one cost is read as the whole unit's.", **said))
        return
    for row, described, figures in unit.members:
        cells = _cells(row, described)
        # Beside a cost for each model, a total that other rows lack is the whole unit's.
        if not all(m.row.text("total") and not m.row.repeats("total") for m in unit.members):
            cells.sort(key=lambda cell: cell.column == "total")
        blank = _Cell(row, next((c for c in COLUMNS[::-1] if c in row.table.columns), "points"))
        cell = (cells or [blank])[0]
        whole = cell.column == "total" or (
            cell.column == "points" and by_the_row and cell.row is row
        )
        share(cell.read() * (1 if whole else len(figures)), figures)
    total = sum(figure.points for figure in everyone)
    if unit.headed and abs((given := stated(unit.first) or total) - total) > 0.01:
        said = {"unit": unit.entry.name}
        notes.warn(
            later(
                "{unit} is headed {stated:,g} points, but its models cost {total:,g}.",
                stated=given,
                total=total,
                **said,
            )
        )


def price(draft: Draft, units: list[Unit]) -> None:
    by_the_row = _by_the_row(draft, units)
    for unit in units:
        _price(unit, by_the_row, draft.notes)
