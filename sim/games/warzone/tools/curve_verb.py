"""`curve`: what it takes, checked before anything is played."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.analysis import slope
from sim.analysis.goals import Goal, aim, read_tolerance
from sim.analysis.measures import find_metric, wins
from sim.core.errors import InputError, shown
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import later, names, placed, say
from sim.games.warzone.ids import Penalty
from sim.games.warzone.keys.environments import Band
from sim.games.warzone.tools.curve_result import ENDINGS, Curve
from sim.games.warzone.tools.ladder import Freedom, Ladder
from sim.reporting.answering import (
    Count,
    File,
    Question,
    only_cell,
    rolled,
    takes_lang,
    trials_of_a_variant,
)

if TYPE_CHECKING:
    from sim.analysis.samples import Roller


_COLUMNS = {
    **{column: column for column in Band.model_fields},
    **dict.fromkeys(("limits", "limitations", "automatique"), "automatic"),
    "pénalités": "penalties",
    "dangers": "hazards",
}
_WITH_AMOUNTS = ("low_visibility", "low_morale", "hard_fighting", "slowed")
_NEAR_IN_A_BATTLE = 0.05  # the least default tolerance of a rate, which 1,000 battles can tell

Several = float | str | Sequence[float | str | None] | None
Wanted = Mapping[int, float] | Sequence[float] | str


@takes_lang
def curve(
    experiment: Subject,
    *,
    metric: str | Sequence[str] | None = None,
    from_: Several = None,
    to: Several = None,
    wanted: Wanted | Sequence[Wanted] | None = None,
    tolerance: Several = None,
    bands: bool = False,
    lock: str | Sequence[str] | None = None,
    step: int | str | Mapping[str, int] | Sequence[str] | None = None,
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
    By default the `tolerance` is a quarter of the step between levels. For several metrics, each
    of these is a list. `bands` keeps the bands of levels, `lock` names columns to leave alone, and
    distances keep to multiples of `step`. `out` saves the tables as a page, a sheet or a study.
    """
    options = Options.read(trials, precision, seed, threads)
    study = open_study(experiment)
    study = replace(study, sweep={k: v for k, v in study.sweep.items() if k != "level"})
    given = only_cell(study.cells(), "curve").experiment
    freedom = Freedom(_locked(lock), _steps(step), coarse=bool(wins(given)))
    ladder = Ladder(given, freedom, bool(bands))
    metrics = _metrics(ladder.experiment, metric)
    firsts, lasts = (
        [None if end is None else aim(own, end, None).target for own, end in _each(metrics, *pair)]
        for pair in (("from", from_), ("to", to))
    )
    within = [read_tolerance(own) for _, own in _each(metrics, "tolerance", tolerance)]
    if wanted is not None and any(end is not None for end in firsts + lasts):
        raise InputError(later("give --wanted, or --from and --to, but not both."), "wanted")
    targets = _targets(metrics, wanted, ladder.levels)
    plan = options.plan(trials_of_a_variant(study), study.options)

    def goals(n: int, today: Sequence[float]) -> dict[int, Goal]:
        ends = [
            own if end is None else end
            for own, end in zip(today, (firsts[n], lasts[n]), strict=True)
        ]
        aimed = targets[n] if targets else slope.even(ends[0], ends[1], ladder.levels)
        found = slope.goals(metrics[n], aimed, ladder.levels, within[n])
        least = _NEAR_IN_A_BATTLE * (freedom.coarse and metrics[n].rate and not within[n])
        return {k: own._replace(tolerance=max(own.tolerance, least)) for k, own in found.items()}

    def roll(roller: Roller) -> Curve:
        from sim.games.warzone.tools import curve as curving

        today = curving.ends(ladder, metrics, roller)
        by_metric = [goals(n, own) for n, own in enumerate(today)]
        by_level = {level: [own[level] for own in by_metric] for level in ladder.levels}
        trends = [last - first for first, last in today]
        found = curving.curve(ladder, metrics, by_level, trends, roller)
        return Curve(found, roller.plan.seed, study)

    asked = {
        "metric": ",".join(own.name for own in metrics),
        "from, to": firsts + lasts,
        "wanted": targets,
        "tolerance": within,
        "bands": [*ladder.spans.values()],
        "lock": sorted(freedom.locked),
        "step": [list(own) for own in freedom.steps],
    }
    question = Question("curve", [Cell({}, ladder.experiment)], asked)
    return rolled(question, plan, roll, say("Editing"), out, scheduler, ENDINGS)


def _listed(given: Any) -> list[Any]:
    """One value or several, in a list or between commas. An empty place is None."""
    values = given if isinstance(given, list | tuple | set) else [given]
    parts = [part for own in values for part in (own.split(",") if isinstance(own, str) else [own])]
    return [own.strip() or None if isinstance(own, str) else own for own in parts]


def _metrics(experiment: Experiment, typed: Any) -> list[Metric]:
    metrics = [find_metric(experiment, own) for own in _listed(typed) if own is not None]
    if not metrics:
        raise InputError(later("curve needs --metric, as in --metric firepower."), "metric")
    for own in metrics:
        if metrics.count(own) > 1:
            raise InputError(later("{key} is given twice; keep one.", key=own.name), "metric")
    return metrics


def _each(metrics: Sequence[Metric], option: str, given: Any) -> Iterator[tuple[Metric, Any]]:
    values = [None] * len(metrics) if given is None else _listed(given)
    if len(values) != len(metrics):
        raise InputError(
            later(
                "--{option} takes {n} {n:value|values}, one for each metric, with a point for "
                "decimals.",
                option=option,
                n=len(metrics),
            ),
            option,
        )
    return zip(metrics, values, strict=True)


def _targets(metrics: Sequence[Metric], wanted: Any, levels: Sequence[int]) -> list[list[float]]:
    if wanted is None:
        return []
    by_metric = isinstance(wanted, list | tuple) and len(wanted) == len(metrics)
    if not by_metric and len(metrics) > 1:
        raise InputError(later("give --wanted once for each metric, in their order."), "wanted")
    return [
        slope.listed(metric, own, levels)
        for metric, own in zip(metrics, wanted if by_metric else [wanted], strict=True)
    ]


def _locked(typed: Any) -> frozenset[str]:
    columns = set()
    for own in filter(None, _listed(typed)):
        if not (found := names.find(str(own), _COLUMNS)):
            cause = names.refusal(
                own, names.nearest(str(own), _COLUMNS), ", ".join(Band.model_fields)
            )
            raise InputError(placed("--lock", cause), "lock")
        columns.add(_COLUMNS[found])
    if len(columns) == len(Band.model_fields):
        raise InputError(later("every column is locked; leave one to edit."), "lock")
    return frozenset(columns)


def _steps(given: Any) -> tuple[tuple[int, int], ...]:
    """A number alone is for distances; `low_morale=2` is for a modifier."""
    if isinstance(given, Mapping):
        given = [f"{penalty}={size}" for penalty, size in given.items()]
    steps = {}
    for own in (str(own) for own in _listed(given) if own is not None):
        typed, _, size = own.rpartition("=")
        penalty = names.find(typed or _WITH_AMOUNTS[0], _WITH_AMOUNTS)
        number = re.fullmatch(r"\s*(\d\d?)\s*(?:pas)?\s*", size)
        if not (penalty and number and 1 <= int(number[1]) <= 24):
            raise InputError(
                later(
                    "--step takes 1 to 24 pas, or a penalty and its step as in low_morale=2; not "
                    "{given}.",
                    given=shown(own),
                ),
                "step",
            )
        steps[int(Penalty.parse(penalty))] = int(number[1])
    return tuple(sorted(steps.items()))
