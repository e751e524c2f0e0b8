"""What a verdict is about: a metric, or one side's share of the decided games."""

from typing import Any, NamedTuple

from sim.analysis.measures import WIN, find_metric
from sim.core.experiments.experiment import Experiment
from sim.core.language import metric_names

SHARE = "share."
EVEN = "even"
EVEN_WITHIN = 0.05  # of a fair share: 45 to 55, between two sides


class Quantity(NamedTuple):
    metric: str
    rate: bool
    among: tuple[str, ...] = ()  # if given, only the trials in which one of these happened count

    @property
    def name(self) -> str:
        return SHARE + self.side if self.among else self.metric

    @property
    def side(self) -> str:
        return self.metric.removeprefix(WIN)


def shares(experiment: Experiment) -> list[Quantity]:
    """One for each side. What has fewer than two is not a game, and has none."""
    wins = tuple(own.name for own in experiment.metrics() if own.rate and own.name.startswith(WIN))
    return [Quantity(name, True, wins) for name in wins] if len(wins) > 1 else []


def favours(share: float, quantity: Quantity) -> str:
    """Whom one side's share favours, between two."""
    if 0.5 - EVEN_WITHIN <= share <= 0.5 + EVEN_WITHIN:
        return EVEN
    other = next(name for name in quantity.among if name != quantity.metric)
    return quantity.side if share > 0.5 else other.removeprefix(WIN)


def find_quantity(experiment: Experiment, typed: Any) -> Quantity:
    """By default the first side's share, or else the first metric."""
    known = {own.name: own for own in shares(experiment)}
    if typed is None and known:
        return next(iter(known.values()))
    if isinstance(typed, str) and (name := metric_names.find(typed, known)):
        return known[name]
    metric = experiment.metrics()[0] if typed is None else find_metric(experiment, typed)
    return Quantity(metric.name, metric.rate)
