"""The plot that goes with a finding: of what it is about, and not of every metric."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from sim.analysis.measures import WIN
from sim.core.experiments.experiment import Metric
from sim.core.experiments.offers import Focus
from sim.core.language import say
from sim.reporting import charts
from sim.reporting.charts import plots
from sim.reporting.text.amount import Amount
from sim.reporting.text.lookup import Lookup, rows_of
from sim.verbs.study_report.findings import words

_MOST_BARS, _MOST_SIDES = 16, 4


def of_a_cell(figures: Mapping[str, Amount], focus: Focus) -> Figure:
    """Who wins, where anyone does. Otherwise, what happened."""
    outcomes = {m: own for m, own in figures.items() if m.startswith(WIN) or m in ("draw", "tie")}
    drawn = outcomes or {metric: own for metric, own in figures.items() if own.mean} or figures
    small = bool(focus.small_counts) and focus.small_counts[0] in figures
    if small:
        drawn = {m: own for m, own in figures.items() if own.percent or m in focus.small_counts}
    named = {
        (say("rates" if own.percent else "means"), words(metric)): own
        for metric, own in sorted(drawn.items(), key=lambda pair: not pair[1].percent)[:_MOST_BARS]
    }
    figure = charts.bars(
        rows_of(named, "kind", "metric"),
        "metric",
        title=say("Who wins") if outcomes else say("What happens"),
        panels="kind" if len({kind for kind, _ in named}) > 1 else None,
        same_scale=False,
    )
    if outcomes or figures.keys() & focus.shares:
        # A fixed scale, so that a slider is seen to move a bar.
        for axes in figure.axes if small else figure.axes[:1]:
            axes.set_xlim(0, max(1.19, axes.get_xlim()[1]))
    return figure


def of_a_sweep(found: Lookup, metric: Metric) -> Figure:
    sweep = {key: values for key, values in found.head["sweep"].items() if len(values) > 1}
    if not metric.name.startswith(WIN):
        return plots.swept(found.of(metric.name), sweep, say("What each setting gives"))
    sides = [name for name in dict.fromkeys(found.rows["metric"]) if name.startswith(WIN)]
    shown = sides if len(sides) <= _MOST_SIDES else metric.name
    return plots.swept(found.of(shown), sweep, say("Who wins"))
