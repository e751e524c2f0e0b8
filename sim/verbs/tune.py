"""`tune`: searching some keys for the values that meet a target."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.axes import first_allowed, read_axes
from sim.analysis.goals import read_goals, read_tolerance
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import say
from sim.reporting.answering import (
    Count,
    File,
    Question,
    rolled,
    takes_lang,
)
from sim.reporting.results import saving
from sim.reporting.results.tuning import Tuning

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

_TUNING_TRIALS = 8000  # at least: the lead of one side is then known to about 2 points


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
        "vary": {axis.name: axis.listed for axis in axes},
        "target": {goal.name: [goal.target, goal.tolerance] for goal in goals},
    }
    question = Question("tune", [Cell({}, first)], asked)
    return rolled(question, plan, roll, say("Tuning"), out, scheduler, saving.WITH_STUDY)
