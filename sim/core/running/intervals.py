"""95% intervals."""

import math
from typing import NamedTuple

from sim.core.experiments.experiment import Metric
from sim.core.running.tally import Tally

Z = 1.959963984540054
_MANY = 1000  # values, from which Student's factor is the normal one to about a thousandth


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.high - self.mean, self.mean - self.low)


def wilson(successes: int, trials: int, z: float = Z) -> Estimate:
    """Wilson's score interval, which stays honest for rates near 0 and 1."""
    centre = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    low = centre - half if successes else 0.0
    return Estimate(successes / trials, low, centre + half if successes < trials else 1.0)


def student(count: float, z: float = Z) -> float:
    """The half-width of a mean's interval from so many values, in standard errors."""
    if count >= _MANY:
        return z
    from scipy import special  # slow to load, and most runs do without it

    return -float(special.stdtrit(max(count - 1, 1), special.ndtr(-z)))


def normal(total: int, squares: int, trials: int, scale: float = 1, z: float = Z) -> Estimate:
    """Student's interval of a mean, from exact sums.

    It reaches at least 3 / trials on each side, so that what was never seen is not called
    impossible.
    """
    return _of_a_mean(total, squares, trials, scale, student(trials, z))


def _of_a_mean(total: int, squares: int, trials: int, scale: float, factor: float) -> Estimate:
    variance = (trials * squares - total * total) / (trials * max(trials - 1, 1))
    half = max(factor * math.sqrt(variance / trials) / scale, 3 / trials)
    mean = total / trials / scale
    return Estimate(mean, mean - half, mean + half)


def estimate(tally: Tally, column: int, metric: Metric, by_student: bool = True) -> Estimate:
    if metric.rate:
        return wilson(tally.sums[column], tally.trials)
    factor = student(tally.trials) if by_student else Z
    found = _of_a_mean(
        tally.sums[column], tally.squares[column], tally.trials, metric.scale, factor
    )
    return found if metric.signed else found._replace(low=max(found.low, 0.0))
