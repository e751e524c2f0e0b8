"""Playing a range of one experiment's trials, on the calling thread."""

import math
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sim.core.experiments.experiment import Experiment
from sim.core.kernels import events, records
from sim.core.kernels.batch import MAX_EVENTS, Batch
from sim.core.kernels.decorator import Kernel, Rows, prepare_hook
from sim.core.running import standings
from sim.core.running.fold import MAX_WEIGHT, fold
from sim.core.running.outcomes import MAX_LINES, Outcomes, roll_outcomes
from sim.core.running.tally import Tally

_BLOCK_VALUES = 1 << 21  # 8 MB of rows
_ONES = np.ones(1 << 16, np.int64)


class _Scratch(threading.local):
    """Records that each thread keeps from one range of trials to the next."""

    def __init__(self) -> None:
        self.batch = records.new(Batch)
        self.block = np.empty(_BLOCK_VALUES, np.int32)
        self.states: dict[Any, Any] = {}


_scratch = _Scratch()


class TrialRunner:
    """An experiment, packed and ready to play the trials of one key."""

    def __init__(self, experiment: Experiment, key: int) -> None:
        self.experiment = experiment
        self.metrics = experiment.metrics()
        self.key = key
        self._engine = experiment.engine()
        for hook in self._engine.hooks:
            prepare_hook(hook)
        self.table = self._play_every_combination() if self._engine.sides else None
        # The fewest trials worth a call, and the most that one can take.
        self.least = 16 if self.table is None else 1 << 20
        block = min(len(_ONES), _BLOCK_VALUES // len(self.metrics))
        self.most = block if self.table is None else MAX_WEIGHT

    def tally(self, first: int, count: int) -> Tally:
        if self.table is None:
            return fold(self.rows(first, count), _ONES, count, self.metrics)
        return fold(*self._outcomes.roll(self.key, first, count), count, self.metrics)

    @cached_property
    def _outcomes(self) -> Outcomes:
        assert self.table is not None
        return Outcomes(self.table, self._engine.sides[0])

    def exact_tally(self) -> Tally | None:
        """The tally of every combination of dice, if there are few enough to play."""
        return (
            None if self.table is None else fold(self.table, _ONES, len(self.table), self.metrics)
        )

    def rows(self, first: int, count: int) -> Rows:
        """One row per trial, valid until this thread's next call."""
        rows = _scratch.block[: count * len(self.metrics)].reshape(count, -1)
        rows.fill(0)
        self._play(_scratch.batch, first, rows)
        return rows

    def first_rows(self, end: int, start: int = 0) -> Rows:
        """The rows of the trials before `end`, each as `trace` plays it."""
        if self.table is not None:
            return self.table[[self._outcome(trial) for trial in range(start, end)]]
        starts = range(start, end, self.most)
        return np.concatenate([self.rows(at, min(self.most, end - at)).copy() for at in starts])

    def _outcome(self, trial: int) -> int:
        assert self.table is not None
        return int(roll_outcomes(self.key, trial, 1, len(self.table)).argmax())

    def trace(self, trial: int, script: Sequence[int] = ()) -> "Trace":
        """Play one trial with its events recorded. A `script` fixes its first rolls."""
        batch = records.pack(Batch, tracing=True, script=script, script_length=len(script))
        if self.table is not None and not script:
            self._count_through(batch)
            trial = self._outcome(trial)
        rows = np.zeros((1, len(self.metrics)), np.int32)
        self._play(batch, trial, rows)
        return Trace(self, batch, rows[0].tolist())

    def _count_through(self, batch: Batch) -> None:
        batch.counted = len(self._engine.sides)
        batch.sides[: batch.counted] = self._engine.sides

    def _play_every_combination(self) -> Rows:
        outcomes = math.prod(self._engine.sides)
        assert outcomes <= MAX_LINES
        batch = _scratch.batch
        table = np.zeros((outcomes, len(self.metrics)), np.int32)
        self._count_through(batch)
        try:
            self._play(batch, 0, table)
        finally:
            batch.counted = batch.script_length = 0
        return table

    def _play(self, batch: Batch, first: int, rows: Rows) -> None:
        play = self._engine.play
        assert isinstance(play, Kernel)
        kind = list(play.annotations.values())[1]
        if kind not in _scratch.states:
            _scratch.states[kind] = records.new(kind)
        batch.key, batch.first = self.key, first
        try:
            play(self._engine.setup, _scratch.states[kind], batch, rows, *self._engine.hooks)
        except Exception as error:
            if (blamed := self._engine.blame(error, _scratch.states[kind])) is None:
                raise
            raise blamed from None


def trace(experiment: Experiment, key: int, trial: int) -> "Trace":
    return TrialRunner(experiment, key).trace(trial)


class Trace:
    """One trial, roll by roll."""

    def __init__(self, runner: TrialRunner, batch: Batch, row: Sequence[int]) -> None:
        labels = runner.experiment.labels()
        noted: Any = batch.events[: min(batch.noted, MAX_EVENTS)]
        told = zip(noted["code"].tolist(), noted["values"].tolist(), strict=True)
        self.events = [*standings.news(events.decode(*own, labels) for own in told)]
        self.events_left_out = max(0, int(batch.noted) - MAX_EVENTS)
        self.scripted_rolls = int(batch.script_used)
        self.metrics = {
            metric.name: value if metric.scale == 1 else value / metric.scale
            for metric, value in zip(runner.metrics, row, strict=True)
        }
