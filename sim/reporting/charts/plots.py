"""Choosing the chart that suits a result."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
from matplotlib.figure import Figure

from sim.core.language import say
from sim.core.running.measurement import Measurement
from sim.reporting import charts
from sim.reporting.charts import style
from sim.reporting.text import phrases, terms
from sim.reporting.text.amount import Amount
from sim.reporting.text.lookup import Lookup, rows_of

if TYPE_CHECKING:
    from sim.reporting.results.result import Result

_MOST_PANELS = 10
_MOST_DISTRIBUTIONS = 6
_MOST_MARKS = 100  # in one panel of bars


def measurement(result: "Result", metric: str | None) -> Figure:
    """Every main metric, or one: its distribution in a few cells, its mean over many."""
    measured, found = result._measurement, Lookup(result)
    sweep = {key: values for key, values in found.head["sweep"].items() if len(values) > 1}
    title = phrases.title(measured.cells[0].experiment, sweep)
    if metric is None:
        rows = found.of(main_metrics(measured, found, _MOST_PANELS if sweep else 40))
        return swept(rows, sweep, title) if sweep else _one_cell(rows, title)
    rows = found.of(metric)
    if sweep and (len(rows) > _MOST_DISTRIBUTIONS or rows["amount"].iloc[0].percent):
        return swept(rows, sweep, title)
    shares: dict[tuple[str, float], Amount] = {}
    for cell in rows.to_dict("records"):
        where = {key: cell[key] for key in sweep}
        mean = say("mean {amount}", amount=cell["amount"])
        name = terms.labelled(_named(where), mean) if where else mean
        shares |= {(name, value): share for value, share in found.shares(metric, **where).items()}
    rows = rows_of(shares, "cell", "value")
    return charts.columns(rows, "value", panels="cell", title=title, xlabel=phrases.metric(metric))


def main_metrics(measured: Measurement, found: Lookup, most: int) -> list[str]:
    """At most so many metrics. Families go first: members that never occurred, then the rest."""
    metrics = [metric for cell in measured.cells for metric in cell.experiment.metrics()]
    names = list(dict.fromkeys(metric.name for metric in metrics if not metric.detail))
    if len(names) > min(most, 20):
        pairs = zip(found.rows["metric"], found.rows["amount"], strict=True)
        seen = {name for name, amount in pairs if amount.mean}
        names = [name for name in names if name in seen or "." not in name]
    if len(names) > most:
        names = [name for name in names if "." not in name or name.startswith("win.")] or names
    return names[:most]


def _one_cell(rows: pd.DataFrame, title: str) -> Figure:
    """Metrics share a scale only with their own kind."""
    kinds = [
        phrases.family(name.partition(".")[0])
        if "." in name
        else say("rates" if amount.percent else "means")
        for name, amount in zip(rows["metric"], rows["amount"], strict=True)
    ]
    panels = "kind" if len(set(kinds)) > 1 else None
    rows = rows.assign(kind=kinds, metric=rows["metric"].map(phrases.metric))
    rows = _without_empty(rows, "kind")
    return charts.bars(rows, "metric", panels=panels, title=title, same_scale=False)


def swept(rows: pd.DataFrame, sweep: Mapping[str, Sequence[Any]], title: str) -> Figure:
    """The longest key (numeric, if any has three values) makes the axis; the others make series."""
    numeric = [key for key, values in sweep.items() if {*map(type, values)} <= {int, float}]
    long = [key for key in numeric if len(sweep[key]) > 2]
    axis = max(long or sweep, key=lambda key: len(sweep[key]))
    others = [key for key in sweep if key != axis]
    by = "series" if others else None
    rows = _without_empty(rows, "metric")
    rows, xlabel = rows.assign(metric=rows["metric"].map(phrases.metric)), phrases.key_name(axis)
    if others:
        cells = rows[others].to_dict("records")
        rows = rows.assign(series=[_named(cell) for cell in cells])
    series = rows["series"].nunique() if others else 1
    if long and series <= len(style.COLOURS):
        return charts.lines(
            rows, axis, by=by, panels="metric", title=title, xlabel=xlabel, same_scale=False
        )
    if not long and series <= 4 and len(sweep[axis]) * series <= _MOST_MARKS:
        rows = rows.assign(name=[_named({axis: value}) for value in rows[axis].tolist()])
        return charts.bars(rows, "name", by=by, panels="metric", title=title, same_scale=False)
    rows = rows.assign(
        **{axis: [phrases.value(value, axis) for value in rows[axis].tolist()]},
        series=rows["series"] if others else "",
    )
    return charts.grid(rows, axis, "series", panels="metric", title=title, xlabel=xlabel)


def _without_empty(rows: pd.DataFrame, panels: str) -> pd.DataFrame:
    """Less the panels in which nothing ever occurred, unless that is all of them."""
    filled = rows[panels][[bool(amount.mean) for amount in rows["amount"]]]
    return rows[rows[panels].isin(filled)] if len(filled) else rows


def _named(cell: Mapping[Any, Any]) -> str:
    return phrases.label({k: None if pd.isna(own) is True else own for k, own in cell.items()})
