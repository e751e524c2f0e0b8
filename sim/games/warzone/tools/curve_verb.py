"""`curve`: what it takes, checked before anything is played."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.analysis import slope
from sim.analysis.goals import aim, read_tolerance
from sim.analysis.measures import find_metric
from sim.core.errors import InputError
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import later, say
from sim.games.warzone.tools.curve_result import Curve
from sim.games.warzone.tools.ladder import LEVELS, Ladder
from sim.reporting.answering import (
    Count,
    File,
    Question,
    only_cell,
    rolled,
    takes_lang,
    trials_of_a_variant,
)
from sim.reporting.results import saving

if TYPE_CHECKING:
    from sim.analysis.samples import Roller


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
    options, within = Options.read(trials, precision, seed, threads), read_tolerance(tolerance)
    study = open_study(experiment)
    study = replace(study, sweep={k: v for k, v in study.sweep.items() if k != "level"})
    ladder = Ladder(only_cell(study.cells(), "curve").experiment)
    if metric is None:
        raise InputError(later("curve needs --metric, as in --metric firepower."), "metric")
    chosen = find_metric(ladder.experiment, metric)
    ends = [None if end is None else aim(chosen, end, None).target for end in (from_, to)]
    if wanted is not None and ends != [None, None]:
        raise InputError(later("give --wanted, or --from and --to, but not both."), "wanted")
    targets = None if wanted is None else slope.listed(chosen, wanted, LEVELS)
    plan = options.plan(trials_of_a_variant(study), study.options)

    def roll(roller: Roller) -> Curve:
        from sim.games.warzone.tools import curve as curving

        today = curving.ends(ladder, chosen, roller)
        first, last = (own if end is None else end for own, end in zip(today, ends, strict=True))
        goals = slope.goals(chosen, targets or slope.even(first, last, LEVELS), LEVELS, within)
        found = curving.curve(ladder, chosen, goals, today[1] - today[0], roller)
        return Curve(found, roller.plan.seed, study)

    asked = {"metric": chosen.name, "from, to": ends, "wanted": targets, "tolerance": within}
    question = Question("curve", [Cell({}, ladder.experiment)], asked)
    return rolled(question, plan, roll, say("Editing"), out, scheduler, saving.WITH_STUDY)
