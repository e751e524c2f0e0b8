"""Choosing a game worth watching among the first trials of a seed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sim.analysis.measures import WIN
from sim.core.experiments.experiment import Experiment
from sim.core.kernels.decorator import Rows
from sim.core.running.trials import TrialRunner

_GAMES = 60  # enough to tell the usual outcome, and few enough to wait for
MOST_GAMES = 960  # in search of an upset


class Pick(NamedTuple):
    trial: int
    games: int  # how many it was chosen from
    alike: int  # how many of those had its outcome
    upset: bool


def rows_of(experiment: Experiment, key: int, start: int, end: int) -> Rows:
    return TrialRunner(experiment, key).first_rows(end, start)


def pick(experiment: Experiment, upset: bool, play: Callable[[int, int], Rows]) -> Pick:
    """A typical game has the commonest outcome, and of those, the figures nearest the median.

    An upset is a typical win of the side that wins least. If one side always wins, there is none,
    and a typical game is given. `play` gives `rows_of` a few trials at a time, and may stop it.
    """
    metrics, games = experiment.metrics(), _GAMES
    wins = [n for n, metric in enumerate(metrics) if metric.name.startswith(WIN)]
    rows = play(0, games)
    while upset and rows[:, wins].any(axis=0).sum() < 2 and games < MOST_GAMES:
        rows = np.concatenate([rows, play(games, games + _GAMES)])
        games += _GAMES
    outcomes = rows[:, wins] @ np.arange(1, len(wins) + 1)  # 0 where nobody won
    counts = np.bincount(outcomes)
    winners = np.flatnonzero(counts[1:]) + 1
    upset = upset and len(winners) > 1
    outcome = winners[counts[winners].argmin()] if upset else counts.argmax()
    trials = np.flatnonzero(outcomes == outcome)
    main = rows[trials][:, [not metric.detail for metric in metrics]]
    spread = main.std(axis=0)
    gaps = np.abs(main - np.median(main, axis=0)) / np.where(spread, spread, 1)
    return Pick(int(trials[gaps.sum(axis=1).argmin()]), games, len(trials), upset)
