"""Naming what is measured: a metric of one variant, or its lead over another."""

from typing import Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.language import later, metric_names

WIN = "win."


class Term(NamedTuple):
    metric: str
    variant: int = 0


class Figure(NamedTuple):
    """One term, or its lead over another, trial by trial."""

    term: Term
    minus: Term | None = None


def change(metric: str, variant: int) -> Figure:
    """A later variant less the first."""
    return Figure(Term(metric, variant), Term(metric))


def lead(metric: str, other: str, variant: int = 0) -> Figure:
    return Figure(Term(metric, variant), Term(other, variant))


def find_metric(experiment: Experiment, typed: Any) -> Metric:
    known = {metric.name: metric for metric in experiment.metrics()}
    name = metric_names.find(typed, known) if isinstance(typed, str) else None
    if name is None:
        cause = metric_names.unknown(typed, [name for name in known if not known[name].detail])
        raise InputError(later("metric {cause}", cause=cause), "metric")
    return known[name]


def wins(experiment: Experiment) -> list[str]:
    """The metric of each side's wins."""
    return [metric.name for metric in experiment.metrics() if metric.name.startswith(WIN)]


def sign(low: float, high: float) -> int:
    """1 or -1, or 0 if this interval holds zero."""
    return (low > 0) - (high < 0)
