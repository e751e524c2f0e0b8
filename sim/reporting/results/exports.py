"""A result's JSON document as a spreadsheet: its rows, and what they rest on."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.core import language
from sim.core.experiments import catalogue, keys
from sim.core.files.sheets import book_bytes
from sim.core.language import say, translated
from sim.reporting.text import terminal, terms

Document = Mapping[str, Any]
Rows = list[list[Any]]

# Fields that have a sheet of their own, or a line for each of their entries.
_APART = ("settings", "sweep", "stand_ins", "rulings", "warnings")
_WORDS = ("verdict", "origin", "outcome")  # columns of words, not of ids


def spreadsheet(path: Path, document: Document, own: Mapping[str, Rows] | None = None) -> bytes:
    """A CSV file is one plain table. A workbook has a sheet for each, and for the settings.

    A verb's `own` sheets open a workbook, and end a CSV file.
    """
    if (document["seed"] or 0) >= 10**15:  # a spreadsheet would round it
        document = {**document, "seed": str(document["seed"])}
    run = {field: document[field] for field in ("experiment", "seed", "version")}
    tuned = document["best"] if isinstance(document.get("best"), dict) else {}
    listed = [tuned | row | _name(row, document) | run for row in document["rows"]]
    rows = _table(listed or [run], document)
    if path.suffix.lower() == ".csv":
        after = {**own, "seal": [["# "]]} if own else {}  # the seal fills the last cell
        return book_bytes(path, {"rows": _with_basis(rows, document), **after}, language.french())
    others = {name: value for name, value in document.items() if _is_table(value)}
    sheets = {"rows": rows, "about": list(_about(document)), "settings": _settings(document)}
    sheets |= {name: _table(table, document) for name, table in others.items() if name != "rows"}
    titled = {_title(name): table for name, table in sheets.items()}
    return book_bytes(path, {**(own or {}), **titled}, language.french())


def one_table(path: Path, table: Rows, document: Document) -> bytes:
    """A CSV file of a verb's own table, in place of its rows."""
    return book_bytes(path, {"rows": _with_basis(table, document)}, language.french())


def spellings(*fields: str) -> set[str]:
    """The titles that these sheets or columns have in an export, in either language."""
    return {*fields, *(language.catalogue("exported").get(field, field) for field in fields)}


def _name(row: Document, document: Document) -> Document:
    """That which the user gave to the id in a row's metric."""
    id_ = str(row.get("metric")).rpartition(".")[2]
    return {"name": document["names"].get(id_)} if "names" in document else {}


def description(document: Document) -> str:
    """For a picture's properties. Its trials, seed and stand-ins are written on it."""
    return f"sim {document['version']}: {document['experiment']} {_changed(document)}".strip()


def _title(field: str) -> str:
    return language.catalogue("exported").get(field, field) if language.french() else field


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _cell(value: Any) -> Any:
    if isinstance(value, Mapping):
        return " ".join(f"{key}={terminal.spelled(own)}" for key, own in value.items())
    if isinstance(value, list | tuple):
        return "; ".join(str(_cell(item)) for item in value)
    return terminal.spelled(value) if isinstance(value, str) else value


def _table(rows: Sequence[Document], document: Document) -> Rows:
    if language.french():
        rows = [*map(_in_french, rows)]
    fields = list({field: 0 for row in rows for field in row})
    keyed = document["settings"].keys() | document["sweep"].keys()

    def cell(row: Document, field: str) -> Any:
        value = row.get(field)
        return translated(value) if field in _WORDS and isinstance(value, str) else _cell(value)

    header = [field if field in keyed else _title(field) for field in fields]
    return [header, *([cell(row, field) for field in fields] for row in rows)]


def _in_french(row: Document) -> Document:
    """A metric by its French name, with its id beside it."""
    worded: dict[str, Any] = {}
    for field, value in row.items():
        worded |= {field: terms.metric(value), "id": value} if field == "metric" else {field: value}
    return worded


def _changed(document: Document) -> str:
    """The keys that are not at their default. With the version, they give all the others."""
    usual = {key.name: own for key, own in keys.walk(catalogue.load(document["experiment"])())}
    settings = document["settings"].items()
    return str(_cell({key: own for key, own in settings if usual.get(key, ...) != own}))


def _with_basis(table: Rows, document: Document) -> Rows:
    """More columns, so that any program still reads it. Long text is in the first row only."""
    once = {
        "settings": _changed(document),
        "stand_ins": terminal.assumptions(document),
        "warnings": " ".join(map(translated, document["warnings"])),
        "seal": None,
    }
    header, first, *rows = table
    blank = [None] * len(once)
    return [[*header, *map(_title, once)], [*first, *once.values()], *(row + blank for row in rows)]


def _about(document: Document) -> Iterator[list[Any]]:
    yield [_title("name"), _title("value")]
    for field, value in document.items():
        if field not in _APART and not _is_table(value) and value not in ([], {}):
            yield [_title(field), _cell(value)]
    yield [_title("settings"), _changed(document)]
    yield [_title("stand_ins"), terminal.assumptions(document)]
    yield [f"{_title('low')}, {_title('high')}", say("The 95% interval. Rates run from 0 to 1.")]
    for warning in document["warnings"]:
        yield [_title("warnings"), translated(warning)]


def _settings(document: Document) -> Rows:
    origins = dict.fromkeys(document["stand_ins"], "stand-in")
    origins |= dict.fromkeys(document["rulings"], "ruling")
    rows = [
        {"key": key, "value": value, "origin": origins.get(key, "rulebook")}
        for key, value in (document["sweep"] | document["settings"]).items()
    ]
    return _table(rows, document)
