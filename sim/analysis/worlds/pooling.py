"""An experiment over all plausible worlds, for a search: each of its trials is one world's mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sim.analysis.measures import Figure
from sim.analysis.samples import NextTrials, Sample
from sim.analysis.worlds.drawing import Draw, Floats, design
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.ranges import Range
from sim.core.kernels.batch import seed_key
from sim.core.running.intervals import Estimate, Z
from sim.core.running.trials import TrialRunner
from sim.core.running.work import Recipe

_FEWEST_TRIALS, _MOST_WORLDS = 8, 1024
_REDRAWS = 8  # of a world that the rules refuse
_WIDEST = 2**30


@dataclass(frozen=True)
class Pool:
    """Each sample's dice bring worlds of their own."""

    doubts: Sequence[Range]
    worlds: int
    each: int  # trials in a world

    @classmethod
    def of(cls, doubts: Sequence[Range], trials: int) -> "Pool":
        worlds = max(2, min(trials // _FEWEST_TRIALS, _MOST_WORLDS))
        return cls(doubts, worlds, max(trials // worlds, 1))

    def sampler(self) -> Callable[..., Sample]:
        return partial(PooledSample, pool=self, designs={})


def _finer(metric: Metric) -> Metric:
    """A world's mean is held as a whole number, so it needs a finer unit than a trial's."""
    unit = 4096 if metric.rate else 64 if metric.scale < 1000 else 1
    return replace(metric, rate=False, scale=metric.scale * unit)


class PooledSample(Sample):
    def __init__(
        self,
        variants: Sequence[Experiment],
        figures: Sequence[Figure],
        key: int,
        pool: Pool,
        designs: dict[int, Floats],
    ) -> None:
        super().__init__(variants, figures, key)
        self.pool, self._rates = pool, {term for term, own in self.terms.items() if own.rate}
        self.terms = {term: _finer(metric) for term, metric in self.terms.items()}
        if key not in designs:
            designs[key] = design(pool.worlds, len(pool.doubts), key)[0]
        self.places = designs[key]

    def stored_as(self) -> list[object]:
        return [*super().stored_as(), self.pool.worlds, self.pool.each]

    def recipe(self) -> Recipe:
        return partial(_NextWorlds, self)

    def estimate(self, figure: Figure, z: float = Z) -> Estimate:
        found = super().estimate(figure, z)
        is_rate = figure.minus is None and figure.term in self._rates
        return found._replace(high=min(found.high, 1.0)) if is_rate else found


class _Worlds:
    """Plays as a `TrialRunner` does, with a row for each world."""

    table, least, most = None, 1, 256

    def __init__(self, experiment: Experiment, sample: PooledSample) -> None:
        self._experiment, self._key = experiment, sample.key
        self._pool, self._places = sample.pool, sample.places
        self.metrics = [_finer(metric) for metric in experiment.metrics()]
        self._needed = {term.metric for term in sample.terms}

    def _world(self, number: int) -> Experiment:
        """One that the rules refuse is drawn again; at last, the keys stay as they are."""
        places, dice = self._places[number], np.random.default_rng([self._key, number])
        for _ in range(_REDRAWS):
            try:
                world = self._experiment.changed(Draw(self._pool.doubts, places).changes())
                if self._needed <= {metric.name for metric in world.metrics()}:
                    return world
            except InputError:
                pass
            places = dice.random(len(places))
        return self._experiment

    def rows(self, first: int, count: int) -> np.ndarray:
        rows, each = np.zeros((count, len(self.metrics))), self._pool.each
        for row, number in zip(rows, range(first, first + count), strict=True):
            runner = TrialRunner(self._world(number), seed_key(self._key, str(number)))
            starts = range(0, each, runner.most)
            parts = [runner.tally(start, min(runner.most, each - start)).sums for start in starts]
            totals = zip(runner.metrics, np.sum(parts, axis=0, dtype=float), strict=True)
            means = {metric.name: total / each / metric.scale for metric, total in totals}
            row[:] = [means.get(metric.name, 0) * metric.scale for metric in self.metrics]
        return rows.round().clip(-_WIDEST, _WIDEST).astype(np.int32)


class _NextWorlds(NextTrials):
    @staticmethod
    def runner(variant: Experiment, sample: Sample) -> TrialRunner:
        return _Worlds(variant, sample)  # type: ignore[arg-type, return-value]
