"""`run`, `exact` and `replay`: playing an experiment as it is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sim.analysis.measures import wins
from sim.core.errors import InputError
from sim.core.experiments.options import MAX_TRIALS, Options, Plan, whole_number
from sim.core.experiments.study import Subject, open_study
from sim.core.language import later, names, say
from sim.core.running.work import Stopped, Watcher
from sim.reporting.answering import (
    Count,
    File,
    Question,
    answer,
    only_cell,
    takes_lang,
)
from sim.reporting.results.replay import Replay
from sim.reporting.results.result import Result

_PICKS = {"typical": "typical", "typique": "typical", "upset": "upset", "surprise": "upset"}


@takes_lang
def run(
    experiment: Subject,
    *,
    sweep: Mapping[str, Any] | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Result:
    """How often, and how much? Rolls `trials` trials of each cell of the sweep.

    With a `precision`, each cell stops once its rates are known that closely, and `trials` is a
    cap. Without a `seed`, one is drawn. The rows depend on settings and seed, never on `threads`.
    """
    options = Options.read(trials, precision, seed, threads)
    study = open_study(experiment).override({}, sweep)
    cells, plan = study.cells(), options.plan(study.base.default_trials, study.options)

    def play(plan: Plan, watch: Watcher | None) -> Result:
        from sim.core.running import (
            measurement,  # after the checks: bad input never waits for numba
        )

        with Stopped.shown_as(Result):
            return Result(measurement.sample(cells, plan, watch))

    return answer(Question("run", cells), plan, play, say("Rolling"), out, scheduler)


@takes_lang
def exact(
    experiment: Subject,
    *,
    sweep: Mapping[str, Any] | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Result:
    """The rows of `run` with no sampling error, where every combination of dice can be played."""
    cells = open_study(experiment).override({}, sweep).cells()

    def play(plan: Plan, watch: Watcher | None) -> Result:
        from sim.core.running import measurement

        return Result(measurement.enumerate_exactly(cells, plan, watch))

    plan = Options(seed=0).plan(1)
    return answer(Question("exact", cells), plan, play, say("Rolling"), out, scheduler)


@takes_lang
def replay(
    experiment: Subject,
    *,
    seed: int | None = None,
    trial: Count = 0,
    scheduler: Any = None,
    lang: str | None = None,
) -> Replay:
    """What happened in one trial (counted from 0) of a run with this seed, roll by roll?

    `trial` may also be "typical" or "upset", to have one picked among the first.
    """
    wanted = _PICKS.get(names.fold(trial)) if isinstance(trial, str) else None
    number = 0 if wanted else whole_number("trial", trial, 0, MAX_TRIALS - 1)
    study = open_study(experiment)
    cell = only_cell(study.cells(), "replay")
    if wanted == "upset" and len(wins(cell.experiment)) < 2:
        said = later(
            "{name} has no sides, so no upset; ask for a typical trial.", name=study.base.name
        )
        raise InputError(said, "trial")
    plan = replace(Options.read(seed=seed).plan(1, study.options), threads=1)

    def play(plan: Plan, watch: Watcher | None) -> Replay:
        from sim.analysis.picking import MOST_GAMES, pick, rows_of
        from sim.core.kernels.batch import seed_key
        from sim.core.running import runner
        from sim.core.running.trials import trace
        from sim.core.running.work import Status

        if plan.cluster:
            cell.experiment.engine()  # its modules declare the events, which are translated here
        key, picked, warnings = seed_key(plan.seed), None, []

        def some_games(start: int, end: int) -> Any:
            def searching(status: Status) -> None:
                if watch:
                    watch(Status(start, MOST_GAMES, status.compiling) if start else status)

            if start:
                searching(Status(0, 0))  # a quick batch would tell nothing by itself
            rows = partial(rows_of, cell.experiment, key, start, end)
            return runner.each([rows], plan, searching)[0]

        if wanted:
            picked = pick(cell.experiment, wanted == "upset", some_games)
            if wanted == "upset" and not picked.upset:
                none = later(
                    "No upset was found in {n:,} games: this one is typical.", n=picked.games
                )
                warnings.append(none)
        chosen = picked.trial if picked else number
        [traced] = runner.each([partial(trace, cell.experiment, key, chosen)], plan, watch)
        return Replay(cell.experiment, plan.seed, chosen, traced, picked, warnings)

    return answer(Question("replay", [cell]), plan, play, say("Rolling"), None, scheduler)
