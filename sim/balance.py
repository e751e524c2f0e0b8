"""The designer's tools, as Python functions: the verbs that go from a figure to a cure.

`experiment`, `trials`, `precision`, `seed`, `threads` and `lang` are as for the other verbs.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis import nudges, slope
from sim.analysis.axes import first_allowed, read_axes
from sim.analysis.figures import find_metric
from sim.analysis.goals import aim, read_goals, read_tolerance
from sim.analysis.records import read_records
from sim.analysis.variants import variants
from sim.core.errors import InputError, shown
from sim.core.language import say
from sim.core.options import Options, Plan
from sim.core.study import Study, Subject, open_study
from sim.reporting import saving
from sim.reporting.agreement import Agreement
from sim.reporting.comparison import Comparison
from sim.reporting.curve import Curve
from sim.reporting.prices import Prices
from sim.reporting.progress import progress
from sim.reporting.sensitivity import Sensitivity
from sim.reporting.spoken import takes_lang
from sim.reporting.tuning import Tuning
from sim.verbs import Count, only_cell

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

File = str | os.PathLike[str]

_TUNING_TRIALS = 8000  # at least: the lead of one side is then known to about 2 points


def _one_of_many(study: Study) -> int:
    """The default trials of a verb that plays hundreds of variants."""
    return max(study.base.default_trials // 10, 1000)


@contextmanager
def _rolling(plan: Plan, doing: str) -> Iterator[Roller]:
    from sim.analysis.samples import Roller  # after the checks: bad input never waits for numba

    with progress(doing) as watch:
        yield Roller(plan, watch)


@takes_lang
def compare(
    experiment: Subject,
    *others: Subject,
    sweep: Mapping[str, Any] | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    lang: str | None = None,
) -> Comparison:
    """What does this change do? Each later variant less the first, on the same dice.

    The variants are the cells of the `sweep`, or `experiment` and the `others`.
    """
    options = Options.read(trials, precision, seed, threads)
    studies = [open_study(subject).override({}, sweep) for subject in (experiment, *others)]
    cells = variants(studies)
    plan = options.plan(studies[0].base.default_trials, studies[0].options)
    from sim.analysis import compare as comparing

    with _rolling(plan, say("Comparing")) as roller:
        return Comparison(comparing.compare(cells, roller), plan.seed)


@takes_lang
def tune(
    experiment: Subject,
    *,
    vary: Mapping[str, Any] | str | Sequence[str] = (),
    target: Mapping[str, Any] | str | Sequence[str] = (),
    tolerance: float | str | None = None,
    out: File | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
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
    goals = read_goals(first_allowed(study, axes), target, within)
    plan = options.plan(max(study.base.default_trials, _TUNING_TRIALS), study.options)
    path = None if out is None else saving.destination(out, saving.WITH_STUDY)
    from sim.analysis import tune as tuning

    with _rolling(plan, say("Tuning")) as roller:
        found = Tuning(tuning.tune(study, axes, goals, roller, strict=within is not None))
    if path:
        found.save(path)
    return found


@takes_lang
def curve(
    experiment: Subject,
    *,
    metric: str | None = None,
    from_: float | str | None = None,
    to: float | str | None = None,
    wanted: Mapping[int, float] | Sequence[float] | str | None = None,
    tolerance: float | str | None = None,
    out: File | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    lang: str | None = None,
) -> Curve:
    """Which edits to an environment's tables take a `metric` evenly `from_` level 19 `to` 11?

    An end that is not given stays where it is today. `wanted` gives each level's value instead.
    By default the `tolerance` is a quarter of the step between levels. `out` saves a study.
    """
    from sim.warzone.ladder import LEVELS, Ladder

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
    path = None if out is None else saving.destination(out, saving.WITH_STUDY)
    from sim.warzone import curve as curving

    with _rolling(plan, say("Editing")) as roller:
        today = curving.ends(ladder, chosen, roller)
        first, last = (own if end is None else end for own, end in zip(today, ends, strict=True))
        goals = slope.goals(chosen, targets or slope.even(first, last, LEVELS), LEVELS, within)
        found = Curve(curving.curve(ladder, chosen, goals, today[1] - today[0], roller), plan.seed)
    if path:
        found.save(path)
    return found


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
    from sim.analysis import sensitivity as sensing

    with _rolling(plan, say("Nudging")) as roller:
        return Sensitivity(sensing.sensitivity(cells, chosen, tried, unread, roller), plan.seed)


@takes_lang
def price(
    experiment: Subject,
    *,
    side: str | None = None,
    items: str | Sequence[str] | None = None,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    lang: str | None = None,
) -> Prices:
    """What is each of the `items` worth to one `side` (by default the first), in army points?

    An item is a profile, a fortification, a mine, a characteristic, a unit such as
    `"leader + 4 trooper"`, or a whole kind such as `"mines"`. By default, every kind is priced.
    """
    from sim.warzone.wares import Market

    options = Options.read(trials, None, seed, threads)
    study = open_study(experiment)
    market = Market(only_cell(study.cells(), "price").experiment, side)
    gifts, refusals = market.gifts(items)
    plan = options.plan(study.base.default_trials, replace(study.options, precision=None))
    from sim.warzone import prices

    with _rolling(plan, say("Pricing")) as roller:
        return Prices(prices.price(market, gifts, refusals, roller), plan.seed)


@takes_lang
def check(
    experiment: Subject,
    file: File,
    *,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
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
    with _rolling(plan, say("Checking")) as roller:
        return Agreement(checking.check(records, roller), plan.seed)
