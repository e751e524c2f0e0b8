"""`check`: the model against games that were really played."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.recorded_games import read_records
from sim.core.errors import InputError, shown
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.language import later, say
from sim.reporting.answering import (
    Count,
    File,
    Question,
    rolled,
    takes_lang,
)
from sim.reporting.results.agreement import Agreement

if TYPE_CHECKING:
    from sim.analysis.samples import Roller


@takes_lang
def check(
    experiment: Subject,
    file: File,
    *,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Agreement:
    """Do the games recorded in a CSV `file` agree with the model?

    Each row is one game. Its columns are named after keys, after metrics, or `winner`.
    """
    options = Options.read(trials, precision, seed, threads)
    if not isinstance(file, str | os.PathLike):
        raise InputError(
            later("expected the path of a CSV file of games, not {file}.", file=shown(file))
        )
    study = open_study(experiment)
    records = read_records(study, Path(file))
    from sim.analysis import check as checking

    plan = options.plan(checking.usual_trials(records, study.base.default_trials), study.options)

    def roll(roller: Roller) -> Agreement:
        return Agreement(checking.check(records, roller), roller.plan.seed)

    games = Loaded[None].of(os.fspath(file), None, records.digest())
    question = Question("check", [group.cell for group in records.groups], {"file": games})
    return rolled(question, plan, roll, say("Checking"), out, scheduler)
