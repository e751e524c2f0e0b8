"""How a figure is spread over the worlds, once the dice's noise is taken out.

The worlds' means are first drawn in towards their average, until their variance is that between
worlds alone. That blurs clumps, such as those of a switch. So where it explains the trials clearly
better, the points are then reweighed by expectation-maximisation.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from sim.analysis.worlds.drawing import Floats
from sim.core.running import intervals
from sim.core.running.intervals import Estimate, student

RESAMPLES = 100
_POINTS, _STEPS = 100, 100
_MIDDLES = (np.arange(_POINTS) + 0.5) / _POINTS
_CLUMPED = 16  # a smooth spread seldom gains so much from reweighing
_NEGLIGIBLE = 1e-3  # noise, as a share of the variance between worlds


class Distribution(NamedTuple):
    values: Floats  # in order
    weights: Floats

    def quantile(self, share: float) -> float:
        return float(np.interp(share, np.cumsum(self.weights) - self.weights / 2, self.values))

    def within(self, low: float, high: float) -> float:
        return min(1.0, float(self.weights[(low <= self.values) & (self.values <= high)].sum()))


def effective(weights: Floats) -> float:
    """As many worlds of equal weight would say as much (Kish)."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def around(found: float, resampled: Sequence[float] | Floats) -> Estimate:
    """The middle 95% of a bootstrap, stretched to hold the estimate."""
    low, high = np.quantile(resampled, (0.025, 0.975))
    return Estimate(found, min(found, float(low)), max(found, float(high)))


class Spread:
    """From each world's mean, that mean's variance, the trials that counted, and its weight."""

    def __init__(
        self, means: Floats, noise: Floats, counts: Floats, weights: Floats, rate: bool, key: int
    ) -> None:
        self._means, self._counts, self._rate, self._key = means, counts, rate, key
        self._weights = weights / weights.sum()
        known = noise[~np.isnan(noise)]  # one trial shows none
        self._noise = np.where(np.isnan(noise), known.max() if known.size else 0.25, noise)
        self.worlds = effective(weights)

    @property
    def noise(self) -> float:
        """The variance that the dice add to a world's mean."""
        return float(self._weights @ self._noise)

    def mean(self) -> Estimate:
        """Worlds count as independent draws. A Sobol design does better, so this errs wide."""
        mean, trials = (
            float(self._weights @ self._means),
            1 / (self._weights**2 @ (1 / self._counts)),
        )
        variance = max(self._moments(self._weights)[1], self.noise) / self.worlds
        factor = student(self.worlds if len(self._means) > 1 else trials)
        half = max(factor * variance**0.5, 3 / trials * (self._rate or not variance))
        if not self._rate:
            return Estimate(mean, mean - half, mean + half)
        dice = intervals.wilson(round(mean * round(trials)), round(trials))
        if len(self._means) == 1:
            return dice
        low, high = min(mean - half, dice.low), max(mean + half, dice.high)
        return Estimate(mean, max(low, 0.0), min(high, 1.0))

    def _moments(self, weights: Floats) -> tuple[float, float, float]:
        """The mean, the variance that was seen, and the part of it that is between worlds."""
        seen = self._seen(weights)
        between = seen - float(weights @ self._noise) + self._shortfall
        return float(weights @ self._means), seen, max(between, 0.0)

    @cached_property
    def _shortfall(self) -> float:
        """By chance, the worlds may look more alike than dice allow. Resamples make it up."""
        return max(self.noise - self._seen(self._weights), 0.0)

    def _seen(self, weights: Floats) -> float:
        squares, lost = (
            (self._means - weights @ self._means) ** 2,
            1 - self._weights @ self._weights,
        )
        return float(weights @ squares / lost) if lost > 1e-9 else 0.0

    def excess(self) -> Floats:
        """Each world's part in the variance between worlds, which is their mean."""
        count = len(self._means)
        squares = np.square(self._means - self._means.mean())
        return np.asarray(squares * count / max(count - 1, 1) - self._noise)

    @property
    def detectable(self) -> bool:
        """Whether the worlds differ by more than their dice explain."""
        count, parts = len(self._means), self.excess()
        if count < 2 or not np.ptp(self._means):
            return False
        # Were all worlds alike, the variance seen would be the noise times a chi-square.
        limit = special.chdtri(count - 1, 0.01) / (count - 1) - 1
        return bool(parts.mean() > limit * self._noise.mean())

    def shrunk(self, weights: Floats | None = None) -> Floats:
        mean, seen, between = self._moments(self._weights if weights is None else weights)
        return np.asarray(mean + (self._means - mean) * np.sqrt(between / seen if seen else 0))

    def _drawn_in(self, weights: Floats) -> Distribution:
        shrunk = self.shrunk(weights)
        order = np.argsort(shrunk, kind="stable")
        order = order[weights[order] > 0]
        if self.noise <= _NEGLIGIBLE * self._moments(weights)[2]:
            return Distribution(shrunk[order], weights[order])
        # Few trials give few distinct means, so the points are laid between them too.
        distinct, firsts = np.unique(shrunk[order], return_index=True)
        lumps = np.add.reduceat(weights[order], firsts)
        values = np.interp(_MIDDLES, np.cumsum(lumps) - lumps / 2, distinct)
        return Distribution(values, np.full(_POINTS, 1 / _POINTS))

    def _reweighed(self, weights: Floats) -> tuple[Distribution, float]:
        """And how much better that explains the trials, as a chi-square."""
        values, shares = self._drawn_in(weights)
        chances = self._chances(values)
        before = chances @ shares
        for _ in range(_STEPS):
            shares = shares * ((weights / (chances @ shares)) @ chances)
        gain = 2 * self.worlds * float(weights @ np.log(chances @ shares / before))
        return Distribution(values, shares), gain

    @cached_property
    def _has_clumps(self) -> bool:
        """Where it has none, reweighing would only add noise."""
        noisy = self.noise > _NEGLIGIBLE * self._moments(self._weights)[2] > 0
        return noisy and self._reweighed(self._weights)[1] > _CLUMPED

    def _fit(self, weights: Floats) -> Distribution:
        if self._has_clumps and self.noise > _NEGLIGIBLE * self._moments(weights)[2]:
            return self._reweighed(weights)[0]
        return self._drawn_in(weights)

    def _chances(self, values: Floats) -> Floats:
        """By world and value: how likely its trials were, if that is its true figure."""
        means, counts = self._means[:, None], self._counts[:, None]
        if self._rate:
            rates = values.clip(1e-9, 1 - 1e-9)
            logs = counts * (means * np.log(rates) + (1 - means) * np.log1p(-rates))
        else:
            noise = np.maximum(self._noise[:, None], self.noise / 10)
            logs = -((means - values) ** 2) / (2 * noise)
        return np.asarray(np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -50)))

    @cached_property
    def distribution(self) -> Distribution:
        return self._fit(self._weights)

    def resampled_weights(self) -> Floats:
        """Rubin's Bayesian bootstrap, which keeps every world in each resample."""
        dice = np.random.default_rng(self._key)
        drawn = dice.exponential(size=(RESAMPLES, len(self._means))) * self._weights
        return np.asarray(drawn / drawn.sum(axis=1, keepdims=True))

    @cached_property
    def _resampled(self) -> list[Distribution]:
        if len(self._means) == 1:  # only its dice are in doubt
            return [Distribution(np.array([end]), np.ones(1)) for end in self.mean()[1:]] * 40
        return [self._fit(weights) for weights in self.resampled_weights()]

    def _estimate(self, figure: Callable[[Distribution], float]) -> Estimate:
        return around(figure(self.distribution), [figure(own) for own in self._resampled])

    def quantile(self, share: float) -> Estimate:
        return self._estimate(lambda own: own.quantile(share))

    def within(self, low: float, high: float) -> Estimate:
        """The share of the worlds whose figure is between these, both included."""
        return self.of_worlds(self._estimate(lambda own: own.within(low, high)))

    def of_worlds(self, share: Estimate) -> Estimate:
        """A share of the worlds. A kind of world that was never drawn may still exist."""
        if len(self._means) == 1:
            return share
        count = max(round(self.worlds), 1)
        drawn = intervals.wilson(round(share.mean * count), count)
        return Estimate(share.mean, min(share.low, drawn.low), max(share.high, drawn.high))
