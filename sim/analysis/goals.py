"""Reading what a search aims at: figures, each with a target and a tolerance."""

import math
from itertools import combinations
from typing import Any, NamedTuple

from sim.analysis.axes import pairs
from sim.analysis.measures import Figure, Term, find_metric, lead, wins
from sim.core.errors import InputError, shown
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.language import later, names

EVEN = "even"
_SHARE = 0.05  # of the target, by default
_EVEN_GAP = 0.06  # each of two sides is then within 3 points of even
_NEXT_TO_NOTHING = 0.005  # for a target of 0, or a rate of 1


class Goal(NamedTuple):
    figure: Figure
    target: float
    tolerance: float
    rate: bool

    @property
    def name(self) -> str:
        return " - ".join(term.metric for term in self.figure if term)


def number(name: str, given: Any) -> float:
    """Read 0.7, 70% or 1/3."""
    text = str(given).strip()
    over, slash, under = text.removesuffix("%").partition("/")
    try:
        value = float(over) / float(under if slash else 1) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not abs(value) < 1e15:
        raise InputError(
            later(
                "{name} must be a number such as 0.7, 70% or 1/3, not {given}.",
                name=name,
                given=shown(given),
            ),
            name,
        )
    return value


def read_tolerance(given: Any) -> float | None:
    if given is None:
        return None
    if (tolerance := number("tolerance", given)) < 1e-12:
        raise InputError(
            later("tolerance must be above 0, not {given}.", given=shown(given)), "tolerance"
        )
    return tolerance


def aim(metric: Metric, given: Any, tolerance: float | None) -> Goal:
    target = number(later("the target of {metric}", metric=metric.name), given)
    if metric.rate and not 0 <= target <= 1:
        raise InputError(
            later(
                "{metric} is a rate, so its target runs from 0 to 1 (or to 100%), not {given}.",
                metric=metric.name,
                given=shown(given),
            ),
            "target",
        )
    room = min(target, 1 - target) if metric.rate else abs(target)
    usual = float(f"{_SHARE * room:.2g}") or _NEXT_TO_NOTHING
    return Goal(Figure(Term(metric.name)), target, tolerance or usual, metric.rate)


def read_goals(experiment: Experiment, target: Any, tolerance: float | None) -> list[Goal]:
    goals = []
    for typed, value in pairs(target, "target", "METRIC=VALUE"):
        if value is not None:
            goals.append(aim(find_metric(experiment, typed), value, tolerance))
        elif names.fold(typed) != EVEN:
            raise InputError(
                later("a target is METRIC=VALUE or even, not {typed}.", typed=shown(typed)),
                "target",
            )
        elif len(sides := wins(experiment)) < 2:
            raise InputError(
                later(
                    "{experiment} has no sides to make even; give --target METRIC=VALUE.",
                    experiment=experiment.name,
                ),
                "target",
            )
        else:
            gaps = [lead(*pair) for pair in combinations(sides, 2)]
            goals += [Goal(gap, 0.0, tolerance or _EVEN_GAP, rate=True) for gap in gaps]
    for goal in goals:
        if sum(other.figure == goal.figure for other in goals) > 1:
            raise InputError(later("{goal} has two targets; keep one.", goal=goal.name), "target")
    return goals
