"""Tallying a few chosen metrics of one experiment, or of several on the same dice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.analysis.contest import Contest, Entrant
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.options import Plan
from sim.core.running import runner
from sim.core.running.fold import fold
from sim.core.running.tally import Tally
from sim.core.running.trials import TrialRunner
from sim.core.running.work import Recipe, Status, Watcher


def _columns(variant: TrialRunner, names: Sequence[str]) -> list[int]:
    known = [metric.name for metric in variant.metrics]
    return [known.index(name) for name in names]


class Rates:
    """Some rates of one experiment. A tournament has thousands of these, so it skips `fold`."""

    def __init__(self, experiment: Experiment, key: int, names: Sequence[str], least: int) -> None:
        self._runner = TrialRunner(experiment, key)
        self._columns = _columns(self._runner, names)
        self.metrics: Sequence[Metric] = [self._runner.metrics[c] for c in self._columns]
        self.most = self._runner.most
        self.least = min(least, self.most)

    def tally(self, first: int, count: int) -> Tally:
        sums = tuple(self._runner.rows(first, count)[:, self._columns].sum(axis=0).tolist())
        return Tally(count, sums, sums, {})


def rates_of_seating(
    contest: Contest, entrants: Sequence[Entrant], key: int, names: Sequence[str], least: int
) -> Rates:
    return Rates(contest.seated(entrants), key, names, least)


class Paired:
    """Variants on the same dice: for each, the named metrics, then its lead in the first of them
    over the first variant."""

    def __init__(self, variants: Sequence[Experiment], key: int, names: Sequence[str]) -> None:
        self._runners = [TrialRunner(variant, key) for variant in variants]
        self._columns = _columns(self._runners[0], names)
        chosen = [self._runners[0].metrics[column] for column in self._columns]
        lead = replace(chosen[0], name="lead", rate=False, signed=True)
        self.metrics: Sequence[Metric] = [*chosen, lead] * len(variants)
        self.least, self.most = 1, min(own.most for own in self._runners)

    def tally(self, first: int, count: int) -> Tally:
        rows = np.empty((count, len(self._runners), len(self._columns) + 1), np.int32)
        for number, own in enumerate(self._runners):
            rows[:, number, :-1] = own.rows(first, count)[:, self._columns]
        rows[:, :, -1] = rows[:, :, 0] - rows[:, :1, 0]
        return fold(rows.reshape(count, -1), np.ones(count, np.int64), count, self.metrics)


class Referee:
    """Runs the many batches of one question, and shows them as a single piece of progress."""

    def __init__(self, plan: Plan, watch: Watcher | None, parts: int) -> None:
        self.plan = plan
        self.rolled = 0
        self._watch = watch
        self._parts, self._finished, self._done = parts, 0, 0.0

    def play(self, sources: Sequence[Recipe], trials: int, share: float) -> list[Tally]:
        """Play `trials` of each source. That is about this `share` of one part of the work."""

        def watch(status: Status) -> None:
            done = self._done + share * status.done / max(status.total, 1)
            # A search cannot tell how long it will be, so past 0.8 the bar slows and never fills.
            done = self._finished + (done if done < 0.8 else 1 - 0.04 / (done - 0.6))
            if self._watch:
                self._watch(status._replace(done=round(1000 * done), total=1000 * self._parts))

        tallies = runner.run(sources, replace(self.plan, trials=trials, precision=None), watch)
        watch(Status(1, 1))  # a short batch ends before the runner's tick
        self._done += share
        self.rolled += sum(tally.trials for tally in tallies)
        return tallies

    def finish_part(self) -> None:
        self._finished, self._done = self._finished + 1, 0.0
