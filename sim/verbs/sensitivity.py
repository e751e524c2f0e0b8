"""`sensitivity`: nudging each key in turn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis import nudges
from sim.analysis.measures import find_metric
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.language import say
from sim.reporting.answering import (
    Count,
    File,
    Question,
    rolled,
    takes_lang,
    trials_of_a_variant,
)
from sim.reporting.results.sensitivity import Sensitivity

if TYPE_CHECKING:
    from sim.analysis.samples import Roller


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
    plan = options.plan(trials_of_a_variant(study), study.options)

    def roll(roller: Roller) -> Sensitivity:
        from sim.analysis import sensitivity as sensing

        found = sensing.sensitivity(cells, chosen, tried, unread, roller)
        return Sensitivity(found, roller.plan.seed)

    question = Question("sensitivity", cells, {"metric": chosen.name, "keys": keys})
    return rolled(question, plan, roll, say("Nudging"), out, scheduler)
