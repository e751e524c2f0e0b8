"""`rank` and `advise`: how best to play a game that has strategies."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sim.analysis.contest import offering
from sim.analysis.entries import enter
from sim.core.experiments.options import Options, Plan
from sim.core.experiments.study import Subject, open_study
from sim.core.language import say
from sim.core.running.work import Watcher
from sim.reporting.answering import (
    Count,
    File,
    Question,
    answer,
    only_cell,
    takes_lang,
)
from sim.reporting.results.advice import Advice
from sim.reporting.results.choices import Choices
from sim.reporting.results.ranking import Ranking
from sim.reporting.text.progress import progress
from sim.verbs.rank_battles import rank_battles

_RANK_TRIALS = 100_000


@takes_lang
def rank(
    experiment: Subject,
    *,
    sweep: Mapping[str, Any] | None = None,
    strategies: Any = None,
    field: Any = None,
    rounds: Count | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Ranking | Choices:
    """Which strategy is best, and can it be exploited?

    Plays `strategies` (names or functions; by default all) in every mix and seat, about `trials`
    games each. Then searches the weights for the best reply to their equilibrium, adds it and
    solves again, at most `rounds` times. With a `field` (one strategy, or one for each opponent),
    it searches for the best reply to that instead.

    In a battle, each side chooses its list, its purchases and its way of playing instead.
    """
    options = Options.read(trials, precision, seed, threads)
    study = open_study(experiment).override({}, sweep)
    if hasattr(study.base, "menus"):
        refused = {"strategies": strategies, "field": field, "precision": precision}
        return rank_battles(study, options, rounds, refused, out, scheduler)
    entries = [enter(cell, strategies, field, rounds) for cell in study.cells()]
    plan = options.plan(_RANK_TRIALS, study.options)

    def play(plan: Plan, watch: Watcher | None) -> Ranking:
        from sim.analysis import rank as ranking

        # A precision is about the tournament, and its cap says nothing of how long to search.
        search_trials = min(plan.trials, _RANK_TRIALS) if plan.precision else plan.trials
        return Ranking(ranking.rank(entries, plan, search_trials, watch), plan.bare())

    entrants: dict[str, Any] = {"strategies": entries[0].strategies, "field": entries[0].field}
    entrants |= {} if rounds is None else {"rounds": entries[0].rounds}
    question = Question("rank", [entry.cell for entry in entries], entrants)
    return answer(question, plan, play, say("Ranking"), out, scheduler)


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
    """Which action now gives the best chance of winning, and how should the turn go on?

    Plays `trials` games after each action. By default, it plays what fits in a few seconds.
    """
    options = Options.read(trials, None, seed, threads)
    study = open_study(experiment)
    cell = only_cell(study.cells(), "advise")
    decide = offering(cell.experiment, "decision", "advise")
    from sim.analysis import advice
    from sim.core.running import runner

    thorough = (options.trials or study.options.trials) is not None
    with progress() as watch:
        decision = runner.each([partial(decide, thorough)], Options(threads=1).plan(1), watch)[0]

    def play(plan: Plan, watch: Watcher | None) -> Advice:
        prospects, course = advice.advise(decision, plan, watch)
        drawing = partial(decision.draw, course)
        return Advice(cell.experiment, decision.metric, prospects, plan.bare(), (course, drawing))

    plan = options.plan(decision.default_trials, replace(study.options, precision=None))
    return answer(Question("advise", [cell]), plan, play, say("Rolling"), out, scheduler)
