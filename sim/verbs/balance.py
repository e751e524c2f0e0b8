"""The designer's tools, as Python functions: the verbs that go from a figure to a cure.

`experiment`, `trials`, `precision`, `seed`, `threads`, `out`, `scheduler` and `lang` are as for the
other verbs.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sim.analysis import nudges, slope
from sim.analysis.axes import first_allowed, read_axes
from sim.analysis.goals import aim, read_goals, read_tolerance
from sim.analysis.measures import find_metric
from sim.analysis.recorded_games import read_records
from sim.analysis.variants import variants
from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.options import Options, Plan
from sim.core.experiments.study import Study, Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import names, say
from sim.core.running.work import Stopped, Watcher
from sim.core.store.layout import is_stored
from sim.games.warzone.tools.curve_result import Curve
from sim.games.warzone.tools.prices_result import Prices
from sim.reporting.results import saving
from sim.reporting.results.agreement import Agreement
from sim.reporting.results.comparison import Comparison
from sim.reporting.results.localised import takes_lang
from sim.reporting.results.result import Result
from sim.reporting.results.saving import Saved
from sim.reporting.results.sensitivity import Sensitivity
from sim.reporting.results.tuning import Tuning
from sim.verbs.answering import File, Question, answer
from sim.verbs.playing import Count, load, only_cell

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

A = TypeVar("A", bound=saving.Saved)

_TUNING_TRIALS = 8000  # at least: the lead of one side is then known to about 2 points


def _one_of_many(study: Study) -> int:
    """The default trials of a verb that plays hundreds of variants."""
    return max(study.base.default_trials // 10, 1000)


def _rolled(
    question: Question,
    plan: Plan,
    roll: Callable[[Roller], A],
    doing: str,
    out: File | None,
    scheduler: Any,
    endings: Collection[str] = saving.EXPORTS,
) -> A:
    def play(plan: Plan, watch: Watcher | None) -> A:
        from sim.analysis.samples import Roller  # after the checks: bad input never waits for numba

        return roll(Roller(plan, watch))

    return answer(question, plan, play, doing, out, scheduler, endings)


def compare(
    experiment: Subject | Result,
    *others: Subject | Result,
    sweep: Mapping[str, Any] | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Comparison:
    """What does this change do? Each later variant less the first, on the same dice.

    The variants are the cells of the `sweep`, or `experiment` and the `others`. These may instead
    all be results of `run`, or their folders: nothing is then played, and the intervals are wider.
    """
    options, subjects = Options.read(trials, precision, seed, threads), (experiment, *others)
    unplayed = [s for s in subjects if not isinstance(s, Saved) and not is_stored(s)]
    with language.speaking(lang):
        if len(unplayed) < len(subjects):
            for other in unplayed:
                if isinstance(other, str) and not re.search(r"=|\.toml$", other):
                    _refuse_if_mistyped(other)
            if unplayed or sweep or options != Options() or scheduler:
                raise InputError(
                    "stored results are compared as they are; give only results, with no keys and "
                    "no options for playing."
                )
            return _compare_results(subjects, out)
        studies = [open_study(subject).override({}, sweep) for subject in unplayed]
        language.prefer(studies[0].options.lang)
        cells = variants(studies)
        plan = options.plan(studies[0].base.default_trials, studies[0].options)

        def roll(roller: Roller) -> Comparison:
            from sim.analysis import compare as comparing

            with Stopped.shown_as(lambda so_far: Comparison(so_far, roller.plan.seed)):
                return Comparison(comparing.compare(cells, roller), roller.plan.seed)

        return _rolled(Question("compare", cells), plan, roll, say("Comparing"), out, scheduler)


def _refuse_if_mistyped(word: str) -> None:
    """Beside a stored result, a word that names no experiment was meant for another's folder."""
    if not names.find(word, catalogue.entries()):
        load(word)


def _compare_results(subjects: Sequence[Any], out: File | None) -> Comparison:
    from sim.analysis import unpaired

    file, named = None if out is None else saving.destination(out), []
    for number, subject in enumerate(subjects, start=1):
        result = subject if isinstance(subject, Saved) else load(subject)
        name = f"result {number}" if result is subject else os.fspath(subject)
        if not isinstance(result, Result):
            raise InputError(f"{name} comes from another verb; compare takes the results of run.")
        named.append((name, result._measurement))
    compared = unpaired.compare(named)
    found = Comparison(compared, compared.unpaired_seeds[0])
    if file:
        found.save(file)
    return found


@takes_lang
def tune(
    experiment: Subject,
    *,
    vary: Mapping[str, Any] | str | Sequence[str] = (),
    target: Mapping[str, Any] | str | Sequence[str] = (),
    tolerance: float | str | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Tuning:
    """Which values of the keys in `vary` bring the metrics closest to their `target`?

    `vary` gives each key a range, as `(750, 3000)` or `"750..3000:50"`, or a list of choices.
    `target` gives each metric a value, or is `"even"`. By default the `tolerance` is a twentieth of
    the target. The best is measured again on `trials` fresh trials, and `out` saves it as a study.
    """
    options, within = Options.read(trials, precision, seed, threads), read_tolerance(tolerance)
    study = open_study(experiment)
    axes = read_axes(study.base, vary)
    first = first_allowed(study, axes)
    goals = read_goals(first, target, within)
    plan = options.plan(max(study.base.default_trials, _TUNING_TRIALS), study.options)

    def roll(roller: Roller) -> Tuning:
        from sim.analysis import tune as tuning

        return Tuning(tuning.tune(study, axes, goals, roller, strict=within is not None), study)

    asked = {
        "vary": {axis.name: [axis.listed, axis.unit] for axis in axes},
        "target": {goal.name: [goal.target, goal.tolerance] for goal in goals},
    }
    question = Question("tune", [Cell({}, first)], asked)
    return _rolled(question, plan, roll, say("Tuning"), out, scheduler, saving.WITH_STUDY)


@takes_lang
def curve(
    experiment: Subject,
    *,
    metric: str | None = None,
    from_: float | str | None = None,
    to: float | str | None = None,
    wanted: Mapping[int, float] | Sequence[float] | str | None = None,
    tolerance: float | str | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Curve:
    """Which edits to an environment's tables take a `metric` evenly `from_` level 19 `to` 11?

    An end that is not given stays where it is today. `wanted` gives each level's value instead.
    By default the `tolerance` is a quarter of the step between levels. `out` saves a study.
    """
    from sim.games.warzone.tools.ladder import LEVELS, Ladder

    options, within = Options.read(trials, precision, seed, threads), read_tolerance(tolerance)
    study = open_study(experiment)
    study = replace(study, sweep={k: v for k, v in study.sweep.items() if k != "level"})
    ladder = Ladder(only_cell(study.cells(), "curve").experiment)
    if metric is None:
        raise InputError("curve needs --metric, as in --metric firepower.", "metric")
    chosen = find_metric(ladder.experiment, metric)
    ends = [None if end is None else aim(chosen, end, None).target for end in (from_, to)]
    if wanted is not None and ends != [None, None]:
        raise InputError("give --wanted, or --from and --to, but not both.", "wanted")
    targets = None if wanted is None else slope.listed(chosen, wanted, LEVELS)
    plan = options.plan(_one_of_many(study), study.options)

    def roll(roller: Roller) -> Curve:
        from sim.games.warzone.tools import curve as curving

        today = curving.ends(ladder, chosen, roller)
        first, last = (own if end is None else end for own, end in zip(today, ends, strict=True))
        goals = slope.goals(chosen, targets or slope.even(first, last, LEVELS), LEVELS, within)
        found = curving.curve(ladder, chosen, goals, today[1] - today[0], roller)
        return Curve(found, roller.plan.seed, study)

    asked = {"metric": chosen.name, "from, to": ends, "wanted": targets, "tolerance": within}
    question = Question("curve", [Cell({}, ladder.experiment)], asked)
    return _rolled(question, plan, roll, say("Editing"), out, scheduler, saving.WITH_STUDY)


@takes_lang
def sensitivity(
    experiment: Subject,
    *,
    metric: str | None = None,
    keys: str | Sequence[str] | None = None,
    sweep: Mapping[str, Any] | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Sensitivity:
    """Which rules, rulings and stand-ins move a `metric` (by default the first) most?

    `keys` limits the changes to some keys or groups, such as `"rulings"`. With a `sweep`, the
    effects are those in its first cell, and each later cell's lead is checked under every ruling.
    """
    options = Options.read(trials, precision, seed, threads)
    study = open_study(experiment).override({}, sweep)
    cells = study.cells()
    first = cells[0].experiment
    chosen = first.metrics()[0] if metric is None else find_metric(first, metric)
    tried, unread = nudges.chosen(first, keys)
    plan = options.plan(_one_of_many(study), study.options)

    def roll(roller: Roller) -> Sensitivity:
        from sim.analysis import sensitivity as sensing

        found = sensing.sensitivity(cells, chosen, tried, unread, roller)
        return Sensitivity(found, roller.plan.seed)

    question = Question("sensitivity", cells, {"metric": chosen.name, "keys": keys})
    return _rolled(question, plan, roll, say("Nudging"), out, scheduler)


@takes_lang
def price(
    experiment: Subject,
    *,
    side: str | None = None,
    items: str | Sequence[str] | None = None,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Prices:
    """What is each of the `items` worth to one `side` (by default the first), in army points?

    An item is a profile, a fortification, a mine, a characteristic, a unit such as
    `"leader + 4 trooper"`, or a whole kind such as `"mines"`. By default, every kind is priced.
    """
    from sim.games.warzone.tools.purchases import Market

    options = Options.read(trials, None, seed, threads)
    study = open_study(experiment)
    market = Market(only_cell(study.cells(), "price").experiment, side)
    gifts, refusals = market.gifts(items)
    plan = options.plan(study.base.default_trials, replace(study.options, precision=None))

    def roll(roller: Roller) -> Prices:
        from sim.games.warzone.tools import prices

        return Prices(prices.price(market, gifts, refusals, roller), roller.plan.seed)

    asked = {"side": market.side, "items": items}
    question = Question("price", [Cell({}, market.battle)], asked)
    return _rolled(question, plan, roll, say("Pricing"), out, scheduler)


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
        raise InputError(f"expected the path of a CSV file of games, not {shown(file)}.")
    study = open_study(experiment)
    records = read_records(study, Path(file))
    from sim.analysis import check as checking

    plan = options.plan(checking.usual_trials(records, study.base.default_trials), study.options)

    def roll(roller: Roller) -> Agreement:
        return Agreement(checking.check(records, roller), roller.plan.seed)

    games = Loaded[None].of(os.fspath(file), None, records.digest())
    question = Question("check", [group.cell for group in records.groups], {"file": games})
    return _rolled(question, plan, roll, say("Checking"), out, scheduler)
