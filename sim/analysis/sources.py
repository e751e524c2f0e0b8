"""Tallying a few chosen metrics of one experiment, or of several on the same dice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.analysis.contest import Contest, Entrant
from sim.core import runner
from sim.core.experiment import Experiment, Metric
from sim.core.fold import fold
from sim.core.options import Plan
from sim.core.player import Player
from sim.core.tally import Tally
from sim.core.work import Recipe, Status, Watcher


def _columns(player: Player, names: Sequence[str]) -> list[int]:
    known = [metric.name for metric in player.metrics]
    return [known.index(name) for name in names]


class Rates:
    """Some rates of one experiment. A tournament has thousands of these, so it skips `fold`."""

    def __init__(self, experiment: Experiment, key: int, names: Sequence[str], least: int) -> None:
        self._player = Player(experiment, key)
        self._columns = _columns(self._player, names)
        self.metrics: Sequence[Metric] = [self._player.metrics[c] for c in self._columns]
        self.most = self._player.most
        self.least = min(least, self.most)

    def tally(self, first: int, count: int) -> Tally:
        sums = tuple(self._player.rows(first, count)[:, self._columns].sum(axis=0).tolist())
        return Tally(count, sums, sums, {})


def rates_of_seating(
    contest: Contest, entrants: Sequence[Entrant], key: int, names: Sequence[str], least: int
) -> Rates:
    return Rates(contest.seated(entrants), key, names, least)


class Paired:
    """Variants on the same dice: for each, the named metrics, then its lead in the first of them
    over the first variant."""

    def __init__(self, variants: Sequence[Experiment], key: int, names: Sequence[str]) -> None:
        self._players = [Player(variant, key) for variant in variants]
        self._columns = _columns(self._players[0], names)
        chosen = [self._players[0].metrics[column] for column in self._columns]
        lead = replace(chosen[0], name="lead", rate=False, signed=True)
        self.metrics: Sequence[Metric] = [*chosen, lead] * len(variants)
        self.least, self.most = 1, min(player.most for player in self._players)

    def tally(self, first: int, count: int) -> Tally:
        rows = np.empty((count, len(self._players), len(self._columns) + 1), np.int32)
        for number, player in enumerate(self._players):
            rows[:, number, :-1] = player.rows(first, count)[:, self._columns]
        rows[:, :, -1] = rows[:, :, 0] - rows[:, :1, 0]
        return fold(rows.reshape(count, -1), np.ones(count, np.int64), count, self.metrics)


class Referee:
    """Runs the many batches of one question, and shows them as a single piece of progress."""

    def __init__(self, plan: Plan, watch: Watcher | None, parts: int) -> None:
        self.plan = plan
        self.rolled = 0
        self._watch = watch
        self._parts, self._done = parts, 0.0

    def play(self, sources: Sequence[Recipe], trials: int, share: float) -> list[Tally]:
        """Play `trials` of each source. That is about this `share` of one part of the work."""

        def watch(status: Status) -> None:
            done = min(self._done + share * status.done / max(status.total, 1), self._parts)
            if self._watch:
                self._watch(status._replace(done=round(1000 * done), total=1000 * self._parts))

        tallies = runner.run(sources, replace(self.plan, trials=trials, precision=None), watch)
        watch(Status(1, 1, compiling=False))  # a short batch ends before the runner's tick
        self._done += share
        self.rolled += sum(tally.trials for tally in tallies)
        return tallies
