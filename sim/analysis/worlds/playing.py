"""Playing worlds. Each has dice of its own, which its variants share.

A world is made on the thread or the worker that plays it, while others play theirs.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sim.analysis.measures import find_metric
from sim.analysis.samples import Roller
from sim.analysis.worlds.drawing import Draw, Floats
from sim.analysis.worlds.quantities import Quantity
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.running.fold import fold
from sim.core.running.outcomes import roll_outcomes
from sim.core.running.tally import Tally
from sim.core.running.trials import TrialRunner

_UNCHANGED = Draw()
_SCALE_UNIT = 2**40  # a tally holds whole numbers only
_COLUMN = Metric("", rate=True)  # as a rate, it keeps no histogram


class World(NamedTuple):
    draw: Draw
    key: int  # of its dice
    variants: Sequence[Draw] = (_UNCHANGED,)  # each is laid over the draw


def made(base: Experiment, changes: Mapping[str, Any], wanted: Sequence[Quantity]) -> Experiment:
    """Raises InputError if the rules refuse it, or if it lacks a metric."""
    experiment = base.changed(changes) if changes else base
    known = {metric.name for metric in experiment.metrics()}
    for name in {name for own in wanted for name in (own.metric, *own.among)} - known:
        find_metric(experiment, name)
    return experiment


class _Trials:
    """For each variant and quantity, the tally holds its values and whether each trial counts.

    With several variants, it adds their differences from the first's, whose squares give the
    covariances. After those come each quantity's scale, and whether the variant was really rolled.
    """

    def __init__(
        self, base: Experiment, world: World, wanted: Sequence[Quantity], played: int
    ) -> None:
        self._played, self._wanted, self._key = played, wanted, world.key
        self._runners: list[TrialRunner | None] = []
        drawn = world.draw.changes()
        asked = [drawn | variant.changes() for variant in world.variants]
        for changes in asked:
            first = self._runners[0] if self._runners else None
            if first and changes == asked[0]:
                self._runners.append(first)
            elif first and changes.keys() >= asked[0].keys():  # it shares most of the first's work
                apart = {k: own for k, own in changes.items() if asked[0].get(k, ...) != own}
                self._runners.append(self._runner(first.experiment, apart))
            else:
                self._runners.append(self._runner(base, changes))
        allowed = list(filter(None, self._runners))
        self._table = next((own.table for own in allowed), None)
        self.least = min((own.least for own in allowed), default=1 << 20)
        self.most = min((own.most for own in allowed), default=1 << 16)

    def _runner(self, base: Experiment, changes: Mapping[str, Any]) -> TrialRunner | None:
        try:
            experiment = made(base, changes, self._wanted)
        except InputError:
            return None
        return TrialRunner(experiment, self._key)

    def tally(self, first: int, count: int) -> Tally:
        first += self._played
        if self._table is None:
            weights = np.ones(count, np.int64)
        else:  # one roll picks the same line of every variant's table
            weights = roll_outcomes(self._key, first, count, len(self._table))
        shape = len(weights), len(self._runners), len(self._wanted)
        rows = np.zeros((*shape, 2 if len(self._runners) == 1 else 6), np.int32)
        scales, rolled = np.zeros(shape[1:]), [0] * len(self._runners)
        for variant, runner in enumerate(self._runners):
            if variant and runner is self._runners[0]:
                rows[:, variant], scales[variant] = rows[:, 0], scales[0]
            elif runner:
                played = runner.rows(first, count) if runner.table is None else runner.table
                places = {metric.name: place for place, metric in enumerate(runner.metrics)}
                for number, own in enumerate(self._wanted):
                    counts = played[:, [places[name] for name in own.among]].sum(axis=1)
                    rows[:, variant, number, 0] = played[:, places[own.metric]]
                    rows[:, variant, number, 1] = counts if own.among else 1
                    scales[variant, number] = runner.metrics[places[own.metric]].scale
                rolled[variant] = count
        if len(self._runners) > 1:
            rows[..., 2:4] = rows[..., :2] - rows[:, :1, :, :2]
            rows[..., 4:6] = rows[..., :2] - rows[:, :1, :, 1::-1]
        flat = rows.reshape(len(rows), -1)
        tally = fold(flat, weights, count, [_COLUMN] * flat.shape[1])
        more = (*(count * round(scale * _SCALE_UNIT) for scale in scales.flat), sum(rolled))
        return Tally(count, tally.sums + more, tally.squares + (0,) * len(more), {})


class Readings:
    """Arrays by world, variant and quantity. A mean is NaN where no trial counted."""

    def __init__(self, tallies: Sequence[Tally], variants: int, quantities: int) -> None:
        shape, cells = (len(tallies), variants, quantities), variants * quantities
        sums = np.array([tally.sums for tally in tallies], float)
        squares = np.array([tally.squares for tally in tallies], float)
        self.trials = np.array([tally.trials for tally in tallies])
        scales = sums[:, -cells - 1 : -1].reshape(shape) / self.trials[:, None, None] / _SCALE_UNIT
        self.allowed = scales[..., 0] > 0
        self._scales = np.where(scales > 0, scales, 1)
        self._squares = squares[:, : -cells - 1].reshape(*shape, -1)
        totals, self.counts = np.moveaxis(sums[:, : -cells - 1].reshape(*shape, -1)[..., :2], -1, 0)
        self._raw = totals / np.where(self.counts > 0, self.counts, np.nan)
        self.means: Floats = self._raw / self._scales
        self._pairs = np.where(self.counts > 1, self.counts * (self.counts - 1), np.nan)
        scatter = np.maximum(self._squares[..., 0] - totals * self._raw, 0)
        self.noise: Floats = scatter / self._pairs / self._scales**2  # the variance of each mean

    def squared_changes(self) -> Floats:
        """Unbiased estimates of each variant's squared distance from the first, dice taken out."""
        yy, ww, *apart = np.moveaxis(self._squares, -1, 0)
        # Sums of products with the first variant's values (y) and counted trials (w).
        y_y, w_w = (yy + yy[:, :1] - apart[0]) / 2, (ww + ww[:, :1] - apart[1]) / 2
        y_w, w_y = (yy + ww[:, :1] - apart[2]) / 2, (ww + yy[:, :1] - apart[3]) / 2
        own, first = self._raw, self._raw[:, :1]
        products = y_y - first * y_w - own * w_y + own * first * w_w
        units = np.sqrt(self._pairs * self._pairs[:, :1]) * self._scales * self._scales[:, :1]
        noise = self.noise + self.noise[:, :1] - 2 * products / units
        alike = (apart[0] == 0) & (apart[1] == 0) & (self._scales == self._scales[:, :1])
        both = (self.allowed & self.allowed[:, :1])[..., None]
        return np.where(alike & both, 0, (self.means - self.means[:, :1]) ** 2 - noise)


class Worlds:
    """Worlds with as many variants each, and their trials so far."""

    def __init__(
        self, base: Experiment, worlds: Sequence[World], wanted: Sequence[Quantity], roller: Roller
    ) -> None:
        self._base, self._worlds, self._wanted, self._roller = base, worlds, wanted, roller
        self._tallies: dict[int, Tally] = {}

    def play(self, trials: int, only: Sequence[int] | None = None) -> Readings:
        """Play so many more trials in each world, or in those of these numbers."""
        numbers, tallies = range(len(self._worlds)) if only is None else only, self._tallies
        recipes = [
            partial(_Trials, self._base, self._worlds[number], self._wanted, played)
            for number in numbers
            for played in [tallies[number].trials if number in tallies else 0]
        ]
        variants = len(self._worlds[0].variants)
        found = self._roller.play(recipes, trials, trials * variants * len(recipes))
        for number, tally in zip(numbers, found, strict=True):
            tallies[number] = tallies[number] + tally if number in tallies else tally
            self._roller.rolled += tally.sums[-1]
        return Readings(list(tallies.values()), variants, len(self._wanted))

    def refusal(self, number: int, variant: int = 0) -> InputError:
        """Why the rules refused this world."""
        world = self._worlds[number]
        try:
            made(self._base, world.draw.changes() | world.variants[variant].changes(), self._wanted)
        except InputError as error:
            return error
        raise LookupError(f"world {number} is allowed")
