"""Opening a stored result. It rests on its manifest alone, never on today's keys or rules."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.options import Plan
from sim.core.experiments.provenance import Shelved, changed_keys, headline, provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import later
from sim.core.running.measurement import Measurement, so_far
from sim.core.running.tally import Tally
from sim.core.store import layout, parquet


class Kept(NamedTuple):
    """What a verb other than `run` and `exact` answered."""

    verb: str
    document: dict[str, Any]
    texts: Mapping[str, str]  # by language
    rates: frozenset[str]


def load(folder: Path) -> Measurement | Kept:
    is_folder = os.path.isdir(folder)  # noqa: PTH112 (never raises)
    stored = layout.read_manifest(folder) if is_folder else None
    if stored is None:
        cause = later("holds no stored result") if is_folder else later("is not a folder")
        raise InputError(
            later(
                "{folder} {cause}; give one that `sim run ... --out` wrote.",
                folder=folder,
                cause=cause,
            )
        )
    try:
        if stored["verb"] in layout.TALLIES_ALONE:
            return _measurement(folder, stored)
        return _kept(folder, stored)
    except (KeyError, IndexError, TypeError, AttributeError):
        raise layout.damaged(folder / layout.MANIFEST) from None


def _kept(folder: Path, stored: Mapping[str, Any]) -> Kept:
    answer = layout.read_answer(folder)
    if answer is None:
        raise InputError(
            later(
                "{folder} holds a `sim {verb}` that has not finished; the same command goes on "
                "from there.",
                folder=folder,
                verb=stored["verb"],
            )
        )
    rates = (m["name"] for metrics in stored["metrics"] for m in metrics if m["rate"])
    try:
        document, texts = dict(answer["document"]), dict(answer["texts"])
    except (KeyError, TypeError, ValueError):
        raise layout.damaged(folder / layout.ANSWER) from None
    return Kept(stored["verb"], document, texts, frozenset(rates))


def _tallies(folder: Path, owner: str) -> dict[int, Tally]:
    while True:
        paths = list(layout.parts(folder).values())
        try:
            return parquet.tallies(parquet.read(paths, owner))
        except FileNotFoundError as error:  # unless a writer has just merged it into another
            if paths == list(layout.parts(folder).values()):
                raise layout.damaged(Path(error.filename)) from None


def _warning(said: Mapping[str, str]) -> str:
    phrase = language.Phrase(said["en"])
    phrase.english, phrase.values = "{said}", {"said": said["fr"]}
    return phrase


def _measurement(folder: Path, stored: Mapping[str, Any]) -> Measurement:
    warnings = [_warning(said) for said in stored["warnings"]]
    experiments = [
        cast(Experiment, Shelved(stored, [Metric(**metric) for metric in metrics], warnings))
        for metrics in stored["metrics"]
    ]
    sweep = list(stored["sweep"].items())
    cells = [
        Cell({sweep[n][0]: sweep[n][1][at] for n, at in enumerate(places)}, experiments[number])
        for number, *places in stored["cells"]
    ]
    kept = _tallies(folder, stored["id"])
    plan = Plan(stored["trials"], stored["precision"], stored["seed"], 1)
    exact = stored["verb"] == "exact"
    found = so_far(cells, [kept.get(n) for n in range(len(cells))], None if exact else plan)
    if found is None:
        raise InputError(
            later(
                "{folder} holds no trial yet; the command that made it goes on from there.",
                folder=folder,
            )
        )
    # A manifest that lacks a part is refused now, and not halfway through a table.
    headline(experiments[0])
    changed_keys(experiments[0])
    provenance(cells[:1], None)
    return found
