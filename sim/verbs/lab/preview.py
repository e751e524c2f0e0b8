"""A quick look at some settings: as many trials as a moment allows, and a small page of them."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from sim.core.experiments.options import Plan
from sim.core.experiments.study import Study
from sim.core.language import say, translated
from sim.core.running import measurement
from sim.core.running.work import Watcher
from sim.reporting.html import display, markup, tables
from sim.reporting.notebooks import assumptions
from sim.reporting.results.result import Result
from sim.reporting.text.amount import Amount
from sim.verbs.study_report import findings, pictures
from sim.verbs.study_report.steps import Step

_FIRST = 20  # trials, to learn how long one takes
_MOST = 2_000_000
_DPI = 130  # sharp enough for a screen, and quicker to draw


class Preview(NamedTuple):
    html: str
    figures: Mapping[str, Amount]
    trials: int


def fitting(trials: int, took: float, seconds: float) -> int:
    """How many trials would take `seconds`, rounded down to 1, 2, 3 or 5 and some zeros."""
    wanted = min(max(trials * seconds / max(took, 1e-6), 1), _MOST)
    power = 10 ** math.floor(math.log10(wanted))
    return int(max(first * power for first in (1, 2, 3, 5) if first * power <= wanted))


def roll(study: Study, plan: Plan, seconds: float, watch: Watcher) -> Result:
    """Ever larger runs, until one is too long to learn more from; then one that fills the time."""
    cells = study.cells()
    measurement.sample(cells, replace(plan, trials=1), watch)  # it may have to compile
    trials = _FIRST
    while True:
        began = time.perf_counter()
        found = measurement.sample(cells, replace(plan, trials=trials), watch)
        took = time.perf_counter() - began
        more = fitting(trials, took, seconds)
        if took > seconds / 3 or more <= trials:
            return Result(found)
        trials = more if took > seconds / 20 else min(more, 10 * trials)


def preview(study: Study, result: Result, before: Mapping[str, Amount]) -> Preview:
    """`before` holds the figures of the settings that came before these, if any."""
    document, experiment = result.to_dict(), study.cells()[0].experiment
    figures = findings.amounts(document, experiment)
    trials = document["rows"][0]["trials"]
    finding = findings.of_a_cell(document, experiment)._asdict()
    stand_in = bool(document["stand_ins"])
    table = {
        say("metric"): [findings.words(metric) for metric in figures],
        say("now"): list(figures.values()),
    }
    if before:
        table[say("before")] = [before.get(metric) for metric in figures]
    step = Step("run", study, {"trials": trials, "seed": document["seed"]})
    html = markup.document(
        "preview",
        finding=markup.part("finding", finding=finding | {"stand_in": stand_in}, number=1),
        plot=display.picture(pictures.of_a_cell(figures, findings.focus(experiment.name)), _DPI),
        table=tables.html(pd.DataFrame(table), ""),
        warnings=[*map(translated, document["warnings"])],
        command=assumptions.in_language(step.command()),
    )
    return Preview(html, figures, trials)
