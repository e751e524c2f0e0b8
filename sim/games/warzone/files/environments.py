"""An environment's tables, laid out like the rulebook's: a band of levels and its three lists.

A list may fill one cell or run down the rows, and its faces may have a column of their own.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from sim.core.errors import InputError, shown
from sim.core.files.sheets import (
    Book,
    Row,
    Table,
    is_nothing,
    read_book,
    read_span,
    titles,
    without_totals,
)
from sim.core.language import later, names
from sim.games.warzone.files import hazard_sheets
from sim.games.warzone.ids import Penalty
from sim.games.warzone.keys.environments import (
    HIGHEST_LEVEL,
    LOWEST_LEVEL,
    Band,
    read_entry,
    read_hazard,
    unprinted,
)
from sim.games.warzone.keys.places import Tables
from sim.reporting.results import exports

_SPELLINGS = {
    "environment": "Environnement, Milieu",
    "level": "Levels, Niveau, Niveaux, Niv, Niveau difficulté, Niveau de difficulté, Difficulté, "
    "Difficulty, Difficulty level, Band",
    "automatic": "Automatic limits, Automatic penalties, Limits, Limitations automatiques, "
    "Limitation automatique, Limitations, Automatique, Automatiques, Pénalités automatiques",
    "penalties": "Penalty, Failed test, Failure, Pénalités, Pénalité, Échec, Test raté",
    "hazards": "Hazard, Dangers, Danger, Danger environnemental, Dangers environnementaux",
}
_TITLES = titles(_SPELLINGS | hazard_sheets.SPELLINGS)
_PRINTED_TITLES = {
    "en_cas_d_echec": "penalties",
    "on_a_failed_survival": "penalties",
    "en_cas_de_danger": "hazards",
    "on_a_hazard": "hazards",
}
_USUAL: dict[int, tuple[int, int]] = {  # about twice what the book's own tables reach
    Penalty.SLOWED: (1, 4),
    Penalty.HARD_FIGHTING: (1, 10),
    Penalty.LOW_MORALE: (1, 12),
    Penalty.LOW_VISIBILITY: (2, 48),
}
_DIE = re.compile(r"(^|_)(1?d20|des?|jets?|rolls?|faces?|die)($|_)")
_FACES = re.compile(
    r"(?<!\S)(\d{1,3}(?: ?(?:[-–—−]|à|to|\.\.) ?\d{1,3})?) ?[:.=]? ?(?!(?:pas|ps)\b)(?=[^\W\d])",
    re.IGNORECASE,
)


# What `curve` writes beside the tables in a CSV file.
_FIGURES = exports.spellings(
    *("metric", "id", "mean", "low", "high", "trials", "wanted", "before", "reached"),
    *("experiment", "seed", "version", "settings", "stand_ins", "warnings", "seal"),
)


def _known(title: str) -> str | None:
    if title in _FIGURES:
        return title
    printed = (id_ for start, id_ in _PRINTED_TITLES.items() if names.fold(title).startswith(start))
    # A table of levels ignores the columns of steps, however many of them it has.
    again = title.removeprefix("second ") in hazard_sheets.SPELLINGS and title.startswith("second ")
    return title if again else _TITLES(title) or next(printed, None)


def read_tables(path: Path) -> Tables:
    example = later("Level,Automatic,Penalties,Hazards")
    book = _without_figures(read_book(path, _known, example, numbered_headings=True))
    warnings = list(book.warnings)
    rows: dict[range, list[Row]] = {}
    of_steps = [table for table in book.tables if hazard_sheets.holds_steps(table)]
    hazards = hazard_sheets.read_hazards(of_steps)
    warnings += [said for table in of_steps for said in table.unread(hazard_sheets.SPELLINGS)]
    of_levels = [table for table in book.tables if table not in of_steps]
    for table in of_levels:
        table.columns = {
            id_: at for id_, at in table.columns.items() if id_ in _SPELLINGS or id_ in _FIGURES
        }
        _find_dice(table)
        warnings += without_totals(table) + table.unread(_SPELLINGS)
        warnings += table.doubtful_comments("level")
        levels = None
        for row in table.rows:
            if row.filled == [text := row.text("level")] and not re.search(r"\d|^#", text):
                said = {"place": row.where(), "text": shown(text)}
                warnings.append(later("No level is at {place}, so {text} is left out.", **said))
                levels = None
                continue
            if row.text("level") or levels is None:
                levels = row.read("level", _read_levels)
            rows.setdefault(levels, []).append(row)
    if not (rows or hazards):
        raise book.tables[0].error(
            later("nothing is under these titles; give a row for each band.")
        )
    _check_one_environment([row for table in of_levels for row in table.rows])
    for levels, own in rows.items():
        for other in rows:  # of two bands that hold a level, the narrower one applies
            if other.start < levels.start < other.stop and len(other) == len(levels):
                raise own[0].error(
                    later(
                        "{band} holds level {level} too; keep one.",
                        band=_band(other),
                        level=levels[0],
                    ),
                    "level",
                )
    bands = {_band(levels): _read_band(own) for levels, own in rows.items()}
    warnings += [said for own in rows.values() for row in own for said in _unusual(row)]
    mentions = {
        typed: row.table.place(row.line, "hazards")
        for row in reversed([row for own in rows.values() for row in own])
        for _, typed in unprinted(tuple(_entries(row, "hazards")))
    }
    return Tables(bands, hazards, warnings, mentions)


def _without_figures(book: Book) -> Book:
    """The workbook that `curve` saves goes on with its figures, in sheets that every export has."""
    exported = exports.spellings("rows", "about", "settings", "tables")
    tables = [table for table in book.tables if table.sheet not in exported]
    if not tables or not any(table.sheet in exports.spellings("rows") for table in book.tables):
        return book
    named = [shown(sheet) for sheet in exported]
    return Book(tables, [said for said in book.warnings if not any(own in said for own in named)])


def _find_dice(table: Table) -> None:
    """Both columns of faces may have the same title, so each is known by its neighbour."""
    for part in ("penalties", "hazards"):
        left = table.columns.get(part, 0) - 1
        unknown = left >= 0 and left not in table.columns.values()
        if unknown and _DIE.search(names.fold(table.header.cells[left])):
            table.columns[f"{part} faces"] = left


def _check_one_environment(rows: list[Row]) -> None:
    named = [row for row in rows if row.text("environment")]
    for row in named:
        if names.fold(row.text("environment")) != names.fold(named[0].text("environment")):
            raise row.error(
                later("this is a second environment; give each its own file."), "environment"
            )


def _read_levels(text: str) -> range:
    low, high = sorted(read_span(re.sub(r"(?i)^#|^(?:niveaux?|levels?) ", "", text)))
    if not LOWEST_LEVEL <= low <= high <= HIGHEST_LEVEL:
        raise ValueError(
            later("{text} must be levels from 11 to 19, such as 15 or 14-15.", text=shown(text))
        )
    return range(low, high + 1)


def _band(levels: range) -> str:
    return f"{levels[0]}-{levels[-1]}" if len(levels) > 1 else str(levels[0])


def _read_band(rows: list[Row]) -> Band:
    parts = {part: [e for row in rows for e in _entries(row, part)] for part in Band.model_fields}
    try:
        return Band.model_validate(parts)
    except ValidationError as error:
        problem = error.errors()[0]
        raise _refusal(rows, str(problem["loc"][0]), problem["ctx"]["error"]) from None


def _unusual(row: Row) -> Iterator[str]:
    results = [entry.partition(" ")[2] for entry in _entries(row, "penalties")]
    for entry in map(read_entry, [*_entries(row, "automatic"), *results]):
        least, most = _USUAL.get(entry.outcome, (1, 1))
        if entry.amount and not least <= entry.amount <= most:
            yield later(
                "At {place}, {entry} is far beyond the printed tables; check it.",
                place=row.where(),
                entry=str(entry),
            )


def _refusal(rows: list[Row], part: str, cause: Exception) -> InputError:
    if part not in rows[0].table.columns:
        return rows[0].missing(part)
    if rows[-1].table is rows[0].table:
        return rows[0].error(cause, part)
    return rows[0].error(later("{cause} Keep one environment to a file.", cause=cause), part)


def _entries(row: Row, part: str) -> Iterator[str]:
    """Each entry of a cell, as a study file would write it."""
    if row.repeats(part) and (row.repeats(f"{part} faces") or not row.text(f"{part} faces")):
        return
    if not is_nothing(row.text(f"{part} faces")):
        low, high = row.read(f"{part} faces", read_span)
        yield f"{low}-{high} {row.read(part, lambda text: _result(part, text))}"
        return
    for item in row.items(part):
        try:
            yield from _listed(part, item.removeprefix("- "))
        except ValueError as error:
            raise row.error(error, part) from None


def _listed(part: str, item: str) -> Iterator[str]:
    if part == "automatic":
        yield from (
            _result(part, own) for own in re.split(r"(?<=\)) +| (?:et|and|\+) ", item) if own
        )
        return
    before, *pairs = _FACES.split(item)
    if before:
        raise ValueError(
            later('{text} must give its faces, then a result: "1-6 result".', text=shown(item))
        )
    for faces, result in zip(pairs[::2], pairs[1::2], strict=True):
        low, high = read_span(faces)
        yield f"{low}-{high} {_result(part, result)}"


def _result(part: str, text: str) -> str:
    text = re.sub(r"""(?<=\d) ?(?:["”″]|'')""", "", text).strip(" .")
    if is_nothing(text) or names.fold(text) in ("rien", "nothing", "no_effect", "aucun_effet"):
        text = "none"
    return read_hazard(text) if part == "hazards" else str(read_entry(text))
