"""Hazards on a sheet of an environment's workbook: a row for each step, a column for each field."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sim.core import language
from sim.core.files.sheets import Row, Table, is_nothing
from sim.core.language import later, names, say
from sim.games.warzone.ids import MAX_OWN_HAZARDS, Peril
from sim.games.warzone.keys.hazard_steps import (
    FIELDS,
    Step,
    StepError,
    Written,
    read_steps,
    tidy,
    written_out,
)
from sim.games.warzone.keys.hazards import LONGEST_NAME, SHARED_NUMBERS, OwnHazard

SPELLINGS = {
    "who": "Qui, Victims, Victimes, Target, Cible, Cibles",
    "test": "",
    "effect": "Effects, Effet, Effets",
    "fail": "On a failure, If failed",
    "pass": "Success, On a success, If passed, Réussite, Succès, En cas de réussite",
    "when": "Quand",
    "table": "D20 table, Table d20",
    "zone": "",
    "rescue": "Secours, Sauvetage",
    "times": "Fois",
    "until": "Jusqu'à",
    "id": "Identifiant",
    "name": "Nom",
    "step": "Étape",
}


def holds_steps(table: Table) -> bool:
    return "level" not in table.columns and bool(table.columns.keys() & {"who", "test", "effect"})


def read_hazards(tables: Iterable[Table]) -> dict[str, OwnHazard]:
    """A row that names no hazard goes on with the one above."""
    rows: dict[str, list[Row]] = {}
    titles: dict[str, str] = {}
    last = ""
    for table in tables:
        if "penalties" in table.columns:  # "Échec" is a title of both kinds of table
            table.columns.setdefault("fail", table.columns["penalties"])
        column = next((own for own in ("id", "hazards") if own in table.columns), "name")
        typed = "" if column in table.columns else table.caption or table.sheet
        for row in table.rows:
            typed = row.text(column) or typed
            id_ = names.find(typed, Peril.ids()) or names.fold(typed)
            if not id_:
                raise row.missing("hazards" if column not in table.columns else column)
            if id_ in rows and id_ != last:
                cause = later(
                    "this hazard's steps began at {place}; keep them together, or rename one.",
                    place=rows[id_][0].where(),
                )
                raise row.error(cause, column)
            if id_ not in rows and len(rows) == MAX_OWN_HAZARDS:
                most = MAX_OWN_HAZARDS
                raise row.error(later("give {most} hazards of your own at most.", most=most))
            titles.setdefault(id_, row.text("name") or row.text("hazards") or typed)
            rows.setdefault(last := id_, []).append(row)
    return {id_: _hazard(id_, titles[id_], own) for id_, own in rows.items()}


def _hazard(id_: str, name: str, rows: list[Row]) -> OwnHazard:
    if len(name) > LONGEST_NAME:
        raise rows[0].error(later("a name has {most} characters at most.", most=LONGEST_NAME))
    filled = [(row, step) for row in rows if (step := _step(row))] or [(rows[0], {})]
    try:
        steps = tidy([step for _, step in filled])
        read_steps(steps, SHARED_NUMBERS)
    except StepError as error:
        row = filled[error.number][0]
        column = error.field if error.field in row.table.columns else None
        raise row.error(error.cause, column) from None
    return OwnHazard(name="" if name == id_ else name, steps=steps)


def _step(row: Row) -> Written:
    cells = {field: row.typed[at] for field, at in row.table.columns.items() if field in FIELDS}
    if "table" in cells:  # its rows may follow one another on a line, as the book's do
        faces = r",? +(?=\d+ ?(?:[-–—]|à|to) ?\d+\b)"
        cells["table"] = re.sub(faces, "; ", cells["table"])
    return {field: text for field, text in cells.items() if not is_nothing(text)}


def sheet(hazards: Mapping[str, Sequence[Step]], every_column: bool = False) -> list[list[str]]:
    """The rows that read back as these hazards, each by its name, in the current language."""
    written = {name: [written_out(step) for step in steps] for name, steps in hazards.items()}
    used = {field for steps in written.values() for step in steps for field in step}
    fields = [field for field in FIELDS if every_column or field in used | {"who"}]
    titles = [language.capital(FIELDS[own] if language.french() else own) for own in fields]
    rows = [[say("sheet::Hazard"), *titles]]
    for name, steps in written.items():
        for number, step in enumerate(steps):
            rows.append(
                ["" if number else name, *(_cell(own, step.get(own, "")) for own in fields)]
            )
    return rows


def _cell(field: str, value: str | list[str]) -> str:
    return value if isinstance(value, str) else ("; " if field == "table" else ", ").join(value)
