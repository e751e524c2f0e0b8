"""What is a thing worth in army points? What it does to a side's wins, over what a point does.

Wins are taken as log-odds, which go on rising with points where a rate flattens out.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.analysis.markets import Gift, Market
from sim.analysis.measures import WIN, Figure, Term
from sim.analysis.samples import Roller, Sample
from sim.core import language
from sim.core.errors import InputError
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.intervals import Estimate, Z

_LOPSIDED = 0.1  # a side that wins less often, or loses less often, makes a poor scale
_MOST_TAGS = 3  # new costs that a mispriced gift is tried at

Weights = Mapping[Term, float]


class Priced(NamedTuple):
    market: Market
    wins: list[Estimate]  # the side's: as it is, and with more points
    budgets: list[int]
    prices: list[tuple[Gift, Estimate]]
    trials: int
    rolled: int
    warnings: list[str]


def ratio(top: float, bottom: float, variances: tuple[float, float], covariance: float) -> Estimate:
    """Fieller's interval, which holds even where the divisor is uncertain. It must not reach 0."""
    a = bottom**2 - Z**2 * variances[1]
    b = top * bottom - Z**2 * covariance
    half = math.sqrt(max(b**2 - a * (top**2 - Z**2 * variances[0]), 0))
    return Estimate(top / bottom, (b - half) / a, (b + half) / a)


class _LogOdds:
    """Sums of the terms' log-odds, with their errors by the delta method."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample

    def _rate(self, term: Term) -> float:
        trials = self._sample.trials
        return (self._sample.estimate(Figure(term)).mean * trials + 0.5) / (trials + 1)

    def spread(self, term: Term) -> float:
        return self._rate(term) * (1 - self._rate(term))

    def mean(self, weights: Weights) -> float:
        return sum(w * math.log(self._rate(t) / (1 - self._rate(t))) for t, w in weights.items())

    def covariance(self, one: Weights, other: Weights) -> float:
        return sum(v * w * self._between(a, b) for a, v in one.items() for b, w in other.items())

    def _between(self, a: Term, b: Term) -> float:
        spreads = self.spread(a), self.spread(b)
        shared = spreads[0] if a == b else self._sample.covariance(*sorted((a, b)))
        return shared / spreads[0] / spreads[1] / self._sample.trials


def price(market: Market, gifts: Sequence[Gift], warnings: list[str], roller: Roller) -> Priced:
    richer = market.yardstick()
    usual, more = (Term(WIN + market.side, variant) for variant in range(2))
    key, budgets = seed_key(roller.plan.seed), [market.points, market.spent(richer)]
    roller.expected = roller.plan.trials * (len(gifts) + 4)

    # The scale is played alone first, so that a useless one is refused before the long part.
    scale = Sample([market.battle, richer], [Figure(usual, more)], key)
    roller.complete([scale])
    a_point = {more: 1 / (width := max(budgets[1] - budgets[0], 1)), usual: -1 / width}
    odds, wins = _LogOdds(scale), [scale.estimate(Figure(term)) for term in (usual, more)]
    slope, slope_variance = odds.mean(a_point), odds.covariance(a_point, a_point)
    if slope <= Z * math.sqrt(slope_variance):
        raise InputError(
            later(
                "points make no scale here: {side} wins {low:.0%} with {fewer} and {high:.0%} "
                "with {more}. Allow more trials, or first make the battle even with tune.",
                side=language.name(market.side),
                low=wins[0].mean,
                fewer=budgets[0],
                high=wins[1].mean,
                more=budgets[1],
            )
        )
    if not _LOPSIDED <= wins[0].mean <= 1 - _LOPSIDED:
        warnings = [*warnings, later("This battle is one-sided; an even one gives surer prices.")]

    def worths(offered: Sequence[Gift]) -> tuple[list[tuple[Gift, Estimate]], int]:
        given = [Term(WIN + market.side, 2 + number) for number in range(len(offered))]
        figures = [Figure(usual, more), *(Figure(own, t) for own in (usual, more) for t in given)]
        sample = Sample([market.battle, richer, *(own.battle for own in offered)], figures, key)
        roller.complete([sample])
        odds, found = _LogOdds(sample), []
        for gift, term in zip(offered, given, strict=True):
            gain = {term: 1 / gift.copies, usual: -1 / gift.copies}
            variances = odds.covariance(gain, gain), slope_variance
            shared = odds.covariance(gain, a_point)
            mean, low, high = ratio(odds.mean(gain), slope, variances, shared)
            # As everywhere, what was never seen is not called impossible: 3 / trials, in points.
            least = 3 / sample.trials / odds.spread(usual) / gift.copies / slope
            found.append((gift, Estimate(mean, min(low, mean - least), max(high, mean + least))))
        return found, sample.trials

    prices, trials = worths(gifts)
    # The players go for what costs most, so an overpriced figure gains as a decoy.
    tags = {number: gift.cost for number, gift in enumerate(gifts) if gift.cost}
    for _ in range(_MOST_TAGS):
        again = {}
        for number, tag in tags.items():
            gift, (mean, low, high) = prices[number]
            if low > 0 and not low <= tag <= high and (tagged := market.at_cost(gift, mean)):
                again[number], tags[number] = tagged, mean
        if not again:
            break
        roller.expected += roller.plan.trials * (len(again) + 2)
        for number, found in zip(again, worths([*again.values()])[0], strict=True):
            prices[number] = found
    return Priced(market, wins, budgets, prices, trials, roller.rolled, warnings)
