"""What a result rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Protocol, runtime_checkable

from sim.core.experiments import keys, ranges
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.sweep import Cell
from sim.core.experiments.values import Values
from sim.core.version import __version__


@dataclass(frozen=True)
class Shelved:
    """Takes the place of an experiment in a stored result, whose keys may no longer exist."""

    manifest: Mapping[str, Any]
    kept_metrics: Sequence[Metric]
    kept_warnings: Sequence[str]

    @property
    def name(self) -> str:
        return str(self.manifest["experiment"])

    def metrics(self) -> Sequence[Metric]:
        return self.kept_metrics

    def warnings(self) -> Sequence[str]:
        return self.kept_warnings

    def names(self) -> Mapping[str, str]:
        return dict(self.manifest.get("names", {}))

    def review(self) -> None:
        return None


def names_in(cells: Sequence[Cell]) -> dict[str, str]:
    """The names of ids that hold in every cell."""
    first = cells[0].experiment.names() if cells else {}
    return {k: v for k, v in first.items() if all(c.experiment.names().get(k) == v for c in cells)}


def provenance(
    cells: Sequence[Cell], seed: int | None, warnings: Sequence[str] = ()
) -> dict[str, Any]:
    """The head of every JSON document: enough to get the same figures again, and to doubt them."""
    first: Experiment | Shelved = cells[0].experiment
    sweep = {
        name: list({repr(cell.swept[name]): cell.swept[name] for cell in cells}.values())
        for name in cells[0].swept
    }
    facts = first.manifest if isinstance(first, Shelved) else _facts(cells, sweep)
    said = [warning for cell in cells for warning in cell.experiment.warnings()]
    extras = {"files": facts.get("files"), "names": names_in(cells)}
    return {
        "experiment": first.name,
        "settings": {key: value for key, value in facts["settings"].items() if key not in sweep},
        "sweep": sweep,
        "seed": seed,
        "version": facts["version"],
        "stand_ins": list(facts["stand_ins"]),
        "rulings": list(facts["rulings"]),
        "warnings": list(dict.fromkeys([*said, *warnings])),
    } | {field: dict(own) for field, own in extras.items() if own}


def headline(experiment: Experiment | Shelved) -> dict[str, Any]:
    """The main keys, and any other that is not at its default."""
    if isinstance(experiment, Shelved):
        return dict(experiment.manifest["headline"])
    main = {
        name: str(value) if isinstance(value, int) and type(value) not in (int, bool) else value
        for name, value in vars(experiment).items()
        if isinstance(value, str | int | float)
    }
    given = main | experiment.departures()
    return {k: PurePath(own).name if isinstance(own, Loaded) else own for k, own in given.items()}


def changed_keys(experiment: Experiment | Shelved) -> list[str]:
    if isinstance(experiment, Shelved):
        return list(experiment.manifest["changed"])
    return list(experiment.departures())


def _facts(cells: Sequence[Cell], sweep: Mapping[str, Sequence[Any]]) -> Mapping[str, Any]:
    found = list(keys.walk(cells[0].experiment))
    values = [*(value for _, value in found), *(v for own in sweep.values() for v in own)]
    files = {str(value): value.digest for value in values if isinstance(value, Loaded)}
    absent = set.intersection(*(set(cell.experiment._absent()) for cell in cells))
    stand_ins = [key.name for key, _ in found if key.origin == "stand-in"]
    stand_ins = [name for name in stand_ins if name.partition(".")[0] not in absent]
    return {
        "settings": {key.name: value for key, value in found},
        "version": __version__,
        "stand_ins": _not_replaced(stand_ins, cells) if files else stand_ins,
        "rulings": [key.name for key, _ in found if key.origin == "ruling"],
        "files": files,
    }


@runtime_checkable
class _ReadsFiles(Protocol):
    def files_as_keys(self) -> Mapping[str, Any]:
        """A file's entry has keys only once one of them is set. This sets one of each, as it is."""


def unpacked(experiment: Experiment) -> tuple[Experiment, tuple[str, ...]]:
    """The same, with keys for the entries of a designer's files; and how those keys start."""
    edits = experiment.files_as_keys() if isinstance(experiment, _ReadsFiles) else {}
    return experiment.changed(edits), tuple(f"{name.rpartition('.')[0]}." for name in edits)


def key_rows(experiment: Experiment, own: Mapping[str, Values | None]) -> list[dict[str, Any]]:
    """What `rules` lists. A designer's file, and each figure in it, has the origin `file`.

    `own` are a study's ranges.
    """
    doubts = {
        name: {"plausible": values, "why": why}
        for name, values, why in ranges.described(experiment, own)
    }
    experiment, filed = unpacked(experiment)
    rows, worked_out = [], experiment.worked_out()
    for row in keys.rows(experiment):
        row["value"] = worked_out.get(row["key"], row["value"])
        doubt = doubts.get(row["key"], {"plausible": None, "why": ""})
        from_a_file = isinstance(row["value"], Loaded) or row["key"].startswith(filed)
        rows.append(row | doubt | ({"origin": "file"} if from_a_file else {}))
    return rows


def _not_replaced(stand_ins: list[str], cells: Sequence[Cell]) -> list[str]:
    """A designer's own figures are no stand-ins, and the stock ones that they replace are idle."""
    idle = set(stand_ins)
    # Cells that differ only by numbers use the same lists.
    kinds = {repr([v for v in cell.swept.values() if isinstance(v, str)]): cell for cell in cells}
    for _, experiment in kinds.values():
        groups = tuple(f"{group}." for group in (*experiment.unread(), *experiment.departures()))
        idle = {name for name in idle if f"{name}.".startswith(groups)}
    return [name for name in stand_ins if name not in idle]
