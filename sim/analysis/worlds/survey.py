"""A quantity over many worlds: its mean and its range, and whom each world favours."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sim.analysis.samples import Roller
from sim.analysis.worlds.drawing import Draw, Floats, design
from sim.analysis.worlds.playing import Readings, World, Worlds
from sim.analysis.worlds.quantities import EVEN, EVEN_WITHIN, Quantity, shares
from sim.analysis.worlds.spread import Spread, around
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.ranges import Range
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.intervals import Estimate

ENDS = (0.05, 0.95)  # of the range
_HAIR = 1e-9


class Survey:
    """Worlds that are drawn for one `purpose`. Another gets other worlds, and other dice."""

    def __init__(
        self,
        experiment: Experiment,
        doubts: Sequence[Range],
        quantity: Quantity,
        count: int,
        roller: Roller,
        purpose: str,
        fixed: Mapping[str, Any] = {},
    ) -> None:
        self.experiment, self.doubts, self.quantity = experiment, doubts, quantity
        self.roller, self.purpose = roller, purpose
        self.sides = shares(experiment)
        self.places, self.redrawn = design(count, len(doubts), self.key("design"))
        self.draws = [Draw(doubts, row, fixed) for row in self.places]
        # One world rolls the dice of `run`.
        keys = [self.key(n) if count > 1 else seed_key(roller.plan.seed) for n in range(count)]
        worlds = list(map(World, self.draws, keys))
        self._worlds = Worlds(experiment, worlds, [quantity, *self.sides], roller)
        self.readings: Readings

    def key(self, use: object) -> int:
        return seed_key(self.roller.plan.seed, f"{self.purpose} {use}")

    def attempt(self, trials: int, only: Sequence[int] | None = None) -> "Figures | None":
        """Play so many more trials in each world, or in some. None if none gives a figure."""
        self.readings = self._worlds.play(trials, only)
        return self.figures(np.ones(len(self.draws))) if self.usable.any() else None

    def play(self, trials: int) -> "Figures":
        if figures := self.attempt(trials):
            return figures
        if not self.readings.allowed.any():
            cause = self._worlds.refusal(0)
            raise InputError(later("the rules refuse every world: {cause}", cause=cause), cause.key)
        raise InputError(
            later(
                "no game was decided, so no side has a share; choose another --metric, such as "
                "{metric}.",
                metric=self.quantity.metric,
            ),
            "metric",
        )

    @property
    def usable(self) -> np.ndarray:
        return np.asarray(self.readings.counts[:, 0, 0] > 0)

    @property
    def refused(self) -> int:
        return int((~self.readings.allowed).sum())

    @property
    def undecided(self) -> int:
        return int((~self.usable).sum()) - self.refused

    def figures(self, weights: Floats) -> "Figures":
        return Figures(self, self.readings, weights)

    def warnings(self) -> list[str]:
        said, drawn = [], len(self.draws)
        if self.refused:
            said.append(
                later(
                    "The rules refuse {n:,} of the {drawn:,} worlds, which are left out. The "
                    "first: {cause}",
                    n=self.refused,
                    drawn=drawn,
                    cause=self._worlds.refusal(int(self.readings.allowed[:, 0].argmin())),
                )
            )
        if self.undecided:
            said.append(
                later(
                    "In {n:,} of the {drawn:,} worlds no game was decided, and they are left out.",
                    n=self.undecided,
                    drawn=drawn,
                )
            )
        return said


class Figures:
    """What a survey shows, with each world at some weight."""

    def __init__(self, survey: Survey, readings: Readings, weights: Floats) -> None:
        self._readings, self._weights, self._key = readings, weights, survey.key("resamples")
        self.quantity = survey.quantity
        self._sides = [own.side for own in survey.sides]
        self.trials = int(readings.trials[readings.allowed[:, 0]].sum())
        self.spread = self._spread(0, survey.quantity.rate)
        self.mean = self.spread.mean()
        self._lead = self.spread if survey.sides[:1] == [survey.quantity] else None

    def _spread(self, quantity: int, rate: bool) -> Spread:
        own = self._readings
        kept = own.counts[:, 0, quantity] > 0
        columns = (column[kept, 0, quantity] for column in (own.means, own.noise, own.counts))
        means, noise, counts = columns
        return Spread(means, noise, counts, self._weights[kept], rate, self._key)

    @cached_property
    def range(self) -> tuple[Estimate, Estimate]:
        return self.spread.quantile(ENDS[0]), self.spread.quantile(ENDS[1])

    @cached_property
    def favoured(self) -> dict[str, Estimate]:
        """The share of the worlds that favour each side, and of those that are even."""
        if not self._sides:
            return {}
        if not self._readings.counts[:, 0, 1].any():  # nobody ever wins, so nobody is favoured
            return dict.fromkeys(self._sides, Estimate(0, 0, 1)) | {EVEN: Estimate(1, 0, 1)}
        if len(self._sides) > 2:
            return self._among_several()
        lead, low, high = self._lead or self._spread(1, True), 0.5 - EVEN_WITHIN, 0.5 + EVEN_WITHIN
        return {
            self._sides[0]: lead.within(high + 2 * _HAIR, np.inf),
            self._sides[1]: lead.within(-np.inf, low - 2 * _HAIR),
            EVEN: lead.within(low - _HAIR, high + _HAIR),
        }

    def _among_several(self) -> dict[str, Estimate]:
        """A world favours the side that wins most, if that is more than 5 points over its due."""
        spreads = [self._spread(1 + side, True) for side in range(len(self._sides))]
        bar = 1 / len(spreads) + EVEN_WITHIN

        def split(wins: Floats, weights: Floats) -> Floats:
            leaders = np.where(wins.max(axis=0) > bar, wins.argmax(axis=0), len(spreads))
            return np.bincount(leaders, weights / weights.sum(), len(spreads) + 1).clip(max=1)

        weights = self._weights[self._readings.counts[:, 0, 1] > 0]
        found = split(np.array([own.shrunk() for own in spreads]), weights)
        if len(weights) == 1:  # only its dice are in doubt
            ends = np.array([own.mean()[1:] for own in spreads])
            others = [split(ends[:, [end]], weights) for end in (0, 1)] * 40
        else:
            resampled = spreads[0].resampled_weights()
            others = [split(np.array([own.shrunk(w) for own in spreads]), w) for w in resampled]
        return {
            side: spreads[0].of_worlds(around(float(found[n]), np.array(others)[:, n]))
            for n, side in enumerate([*self._sides, EVEN])
        }
