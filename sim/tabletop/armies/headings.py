"""Where units start, in a table that does not say so plainly."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from sim.core.errors import InputError, shown
from sim.core.files.sheets import Row, Table, is_a_total, is_dash
from sim.core.language import later
from sim.tabletop.armies.rows import Unit, name_column, read_count, unit_title
from sim.tabletop.armies.spelling import marked


def with_headings(table: Table, warnings: list[str]) -> list[Row]:
    """Its rows. Where none names a unit, a row such as "# Alpha" does, and is no comment."""
    if not table.comments or name_column(table) == "unit":
        return table.rows
    if table.columns.get("unit") != 0:
        warnings += [
            later(
                "{text} at {place} is read as a comment. If it starts a unit, write it in a column "
                "Unit.",
                text=shown(comment.cells[0]),
                place=comment.where(),
            )
            for comment, below in table.commented()
            if not below.text("unit")
        ]
        return table.rows
    comments = {row.line for row in table.comments}
    every = sorted([*table.rows, *table.comments], key=lambda row: row.line)
    unclaimed = [
        row
        for row, below in pairwise(every)
        if row.line in comments and marked(row.cells[0]).strip("#*-") and not below.text("unit")
    ]
    if not any(unit_title(row) and not is_a_total(row.cells, True) for row in table.rows):
        return sorted([*table.rows, *unclaimed], key=lambda row: row.line)
    warnings += [
        later(
            "{text} at {place} is read as a comment. If it starts a unit, remove its #.",
            text=shown(row.cells[0]),
            place=row.where(),
        )
        for row in unclaimed
    ]
    return table.rows


def doubts(units: list[Unit]) -> Iterator[str]:
    """A warning for each mark that may have been meant to part units, or to leave one out."""
    hashed = [unit for unit in units if re.match(r"#+ ?[^\d #]", unit.name) and not unit.headed]
    tables = {unit.row.table for unit in units}
    filled = {(table, row.line) for table in tables for row in (*table.rows, *table.comments)}
    for unit in units:
        said = {"unit": shown(unit.name), "place": unit.row.where()}
        if is_dash(unit.name):
            yield later("{unit} at {place} starts a unit. If it should not, delete it.", **said)
        rows = [(row, row is member.row) for member in unit.members for row in member.rows]
        gaps = [(b, own) for (a, _), (b, own) in pairwise(rows) if b.line > a.line + 1]
        for row, own in gaps if len(gaps) < len(rows) - 1 else ():
            if own and not row.text("unit") and (row.table, row.line - 1) not in filled:
                said["place"] = row.where()
                yield later(
                    "After an empty row, {unit} goes on at {place}. If another unit starts there, "
                    "name it.",
                    **said,
                )
    for unit in hashed if len(hashed) < len(units) else ():
        yield later(
            "{unit} at {place} is fielded. To leave it out, give it a count of 0.",
            unit=shown(unit.name),
            place=unit.row.where(),
        )


def continuing(rows: list[Row], has_profile: Callable[[Row], bool], said: list[str]) -> set[int]:
    """The lines of the rows that name no model, and yet belong to the unit above.

    Two rows of "Tank" are two units. One of "Alpha" beside eight others is their leader.
    """
    lines = set()
    for first, *others in _runs(rows, has_profile):
        lines |= {row.line for row in others if not row.own("unit")}
        if len({_count(row) == 1 for row in (first, *others)}) > 1:
            joined = {row.line for row in others if _figures(row) != _figures(first)} - lines
            lines |= joined
            said += [
                later(
                    "The rows of {unit} from {place} name no model, and are read as one unit. "
                    "To part them, give each its own name.",
                    unit=shown(first.text("unit")),
                    place=first.where(),
                )
            ] * bool(joined)
    return lines


def _runs(rows: list[Row], has_profile: Callable[[Row], bool]) -> Iterator[list[Row]]:
    """Profiles that follow one another under one unit's name, with no name of their own."""
    run: list[Row] = []
    for row in rows:
        unnamed = has_profile(row) and not (row.text("model") or row.text("name"))
        title = marked(row.text("unit"))
        if run and not (unnamed and title in ("", marked(run[0].text("unit")))):
            yield run
            run = []
        if unnamed and (run or title):
            run.append(row)
    yield from [run] * bool(run)


def _count(row: Row) -> int:
    try:
        return row.read("count", read_count, 1)
    except InputError:  # it is refused when the row is fielded
        return 1


def _figures(row: Row) -> list[str]:
    return [row.text(own) for own in row.table.columns if own not in ("unit", "count", "total")]
