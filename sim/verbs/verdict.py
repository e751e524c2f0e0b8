"""`verdict`: one question, asked in many plausible worlds."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.recorded_games import Records, read_records
from sim.analysis.worlds.doubts import as_typed, read_doubts, read_worlds
from sim.analysis.worlds.quantities import find_quantity
from sim.core.errors import InputError, shown
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.options import Options
from sim.core.experiments.study import Study, Subject, open_study
from sim.core.language import later, say
from sim.reporting.answering import Count, File, Question, only_cell, rolled, takes_lang
from sim.reporting.results import saving
from sim.reporting.results.verdict import Verdict

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

_FEWEST_TRIALS = 6144  # 48 in each of 128 worlds
_MOST_SETTINGS = 64  # of the recorded games: each is played in every world


@takes_lang
def verdict(
    experiment: Subject,
    *,
    metric: str | None = None,
    doubt: Mapping[str, Any] | str | Sequence[str] | None = None,
    worlds: Count | None = None,
    games: File | None = None,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Verdict:
    """Who is favoured, in what share of plausible worlds, and what does that depend on?

    A world draws every stand-in within its plausible range, and every ruling, but for the keys that
    are set. `doubt` takes what `tune`'s `vary` takes, and then only those keys are drawn. `trials`
    are shared among the `worlds`. A file of recorded `games` weighs them.
    """
    options, count = Options.read(trials, None, seed, threads), read_worlds(worlds)
    study = open_study(experiment)
    cell = only_cell(study.cells(), "verdict")
    quantity = find_quantity(cell.experiment, metric)
    doubts = read_doubts(study, cell.experiment, doubt)
    records = None if games is None else _records(study, games)
    usual = study.base.default_trials
    if not all(own.values.single for own in doubts):
        usual = max(usual, _FEWEST_TRIALS)
    plan = options.plan(usual, replace(study.options, precision=None))

    def roll(roller: Roller) -> Verdict:
        from sim.analysis.worlds import verdict as judging

        return Verdict(judging.verdict(cell.experiment, doubts, quantity, count, records, roller))

    asked = {
        "metric": quantity.name,
        "doubt": as_typed(doubts),
        "worlds": count,
        "games": records and Loaded[None].of(str(records.path), None, records.digest()),
    }
    question = Question("verdict", [cell], asked)
    return rolled(question, plan, roll, say("Drawing worlds"), out, scheduler, saving.WITH_PAGE)


def _records(study: Study, games: Any) -> Records:
    if not isinstance(games, str | os.PathLike):
        raise InputError(
            later("expected the path of a CSV file of games, not {file}.", file=shown(games))
        )
    beside = study.file.path.parent / games if study.file else games
    records = read_records(study, Path(beside if os.path.isfile(beside) else games))  # noqa: PTH113
    if len(records.groups) > _MOST_SETTINGS:
        raise InputError(
            later(
                "{file}: a verdict weighs games of {most} different settings at most; keep fewer.",
                file=records.path,
                most=_MOST_SETTINGS,
            ),
            "games",
        )
    return records
