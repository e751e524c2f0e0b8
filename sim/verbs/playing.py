"""The verbs, as Python functions. The command line is a thin layer over them.

`experiment` is an experiment such as `sim.Survival(level=13)`, its name, or a study file's path.
`out` is a folder that stores the result, and from which the same call resumes; or a file to export
to, as for `save`. `scheduler` is a Dask cluster's address, or a `distributed.Client`.
`lang` is "en" or "fr": the language in which the result prints, plots and saves itself.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.contest import offering
from sim.analysis.entries import enter
from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue
from sim.core.experiments.options import MAX_TRIALS, Options, Plan, whole_number
from sim.core.experiments.provenance import key_rows
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.files import seals
from sim.core.language import say, translated
from sim.core.running.work import Stopped, Watcher
from sim.reporting.results.advice import Advice
from sim.reporting.results.army import Army
from sim.reporting.results.localised import takes_lang
from sim.reporting.results.ranking import Ranking
from sim.reporting.results.replay import Replay
from sim.reporting.results.result import Result
from sim.reporting.results.stored import Stored
from sim.reporting.text import terms
from sim.reporting.text.progress import progress
from sim.verbs.answering import File, Question, answer, placed

if TYPE_CHECKING:
    import pandas as pd

    from sim.games.magamance.season.fit import Fit

Count = int | float | str

_RANK_TRIALS = 100_000
_FIT_TRIALS = 80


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
    """What happened in one trial (counted from 0) of a run with this seed, roll by roll?"""
    number = whole_number("trial", trial, 0, MAX_TRIALS - 1)
    study = open_study(experiment)
    cell = only_cell(study.cells(), "replay")
    plan = replace(Options.read(seed=seed).plan(1, study.options), threads=1)
    from sim.core.kernels import batch
    from sim.core.running import runner
    from sim.core.running.trials import trace

    work = partial(trace, cell.experiment, batch.seed_key(plan.seed), number)
    with placed(plan, scheduler) as plan, progress() as watch:
        if plan.cluster:
            cell.experiment.engine()  # its modules declare the events, which are translated here
        return Replay(cell.experiment, plan.seed, number, runner.each([work], plan, watch)[0])


@takes_lang
def rank(
    experiment: Subject,
    *,
    sweep: Mapping[str, Any] | None = None,
    strategies: Any = None,
    field: Any = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Ranking:
    """Which strategy is best, and can it be exploited?

    Plays `strategies` (names or functions; by default all) in every mix and seat, about `trials`
    games each. Then searches the weights for the best reply to a `field`: one strategy, or one for
    each opponent; by default the best that is quick enough to search against.
    """
    options = Options.read(trials, precision, seed, threads)
    study = open_study(experiment).override({}, sweep)
    entries = [enter(cell, strategies, field) for cell in study.cells()]
    plan = options.plan(_RANK_TRIALS, study.options)

    def play(plan: Plan, watch: Watcher | None) -> Ranking:
        from sim.analysis import rank as ranking

        # A precision is about the tournament, and its cap says nothing of how long to search.
        search_trials = min(plan.trials, _RANK_TRIALS) if plan.precision else plan.trials
        return Ranking(ranking.rank(entries, plan, search_trials, watch), plan.bare())

    entrants = {"strategies": entries[0].strategies, "field": entries[0].field}
    question = Question("rank", [entry.cell for entry in entries], entrants)
    return answer(question, plan, play, say("Ranking"), out, scheduler)


@takes_lang
def fit(
    experiment: Subject,
    *,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Fit:
    """Fit the odds of `battles=odds` to `trials` battles of each match-up, and give their error.

    The file `out` can then be given as the key `odds`.
    """
    study = open_study(experiment)
    season, *others = (cell.experiment for cell in study.cells())
    if others or not hasattr(season, "fit"):
        raise InputError("fit takes magamance, with no sweep.")
    plan = Options.read(trials, None, seed, threads).plan(_FIT_TRIALS, Options())
    if out is not None:
        seals.check(Path(out), seals.ODDS)
    with placed(plan, scheduler) as plan, progress() as watch:
        fitted: Fit = season.fit(plan, watch)
    if out is not None:
        seals.write(Path(out), fitted.text, seals.ODDS)
    return fitted


@takes_lang
def advise(
    experiment: Subject,
    *,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Advice:
    """Which action now gives the best chance of winning? Plays `trials` games after each one."""
    options = Options.read(trials, None, seed, threads)
    study = open_study(experiment)
    cell = only_cell(study.cells(), "advise")
    decide = offering(cell.experiment, "decision", "advise")
    from sim.analysis import advice
    from sim.core.running import runner

    with progress() as watch:
        decision = runner.each([decide], Options(threads=1).plan(1), watch)[0]

    def play(plan: Plan, watch: Watcher | None) -> Advice:
        prospects = advice.advise(cell.experiment, decision, plan, watch)
        return Advice(cell.experiment, decision.metric, prospects, plan.bare())

    plan = options.plan(decision.default_trials, replace(study.options, precision=None))
    return answer(Question("advise", [cell]), plan, play, say("Rolling"), out, scheduler)


def load(folder: File, *, lang: str | None = None) -> Result | Stored:
    """The result that a verb's `out` stored in a folder, even one that was interrupted.

    That of `run` or `exact` is a `Result`. Another verb's has the same `summary`, `to_dict`, `plot`
    and `save`, and prints as it did then.
    """
    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"expected the folder of a stored result, not {shown(folder)}.")
    from sim.core.store import loading

    found = loading.load(Path(os.path.expanduser(folder)))  # noqa: PTH111 (never raises)
    with language.speaking(lang):
        return Stored(found) if isinstance(found, loading.Kept) else Result(found)


def army(file: str | os.PathLike[str], *, lang: str | None = None) -> Army:
    """What was read from an army list: a 40K roster, or a spreadsheet for either game."""
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"army takes the name of a file, not {shown(file)}.")
    from sim.games.magamance.files import assembly
    from sim.games.warzone.files.listing import is_for_warzone, listing

    name = os.fsdecode(file)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (takes any text without raising)
    with language.speaking(lang):
        return Army(name, listing(path) if is_for_warzone(path) else assembly.read(path).listing)


def only_cell(cells: Sequence[Cell], verb: str) -> Cell:
    if len(cells) > 1:
        swept = ", ".join(cells[0].swept)
        raise InputError(f"{verb} takes no sweep; give one value for {swept}.")
    return cells[0]


def list(*, lang: str | None = None) -> pd.DataFrame:
    """The experiments: `experiment`, `game`, and what one `trial` is."""
    import pandas as pd

    with language.speaking(lang):
        return pd.DataFrame(row | {"trial": translated(row["trial"])} for row in catalogue.rows())


@takes_lang
def rules(experiment: Subject, *, lang: str | None = None) -> pd.DataFrame:
    """Every `key` of an experiment, with its `value`, `meaning`, `origin` and `legal` values."""
    import pandas as pd

    rows = key_rows(open_study(experiment).cells()[0].experiment)
    return pd.DataFrame(map(terms.described, rows))
