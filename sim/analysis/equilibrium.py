"""A mix of strategies that nobody gains by leaving, if everyone draws theirs from it."""

import math
from typing import Any, NamedTuple

import numpy as np

from sim.analysis.tournament import Tournament, ways
from sim.core.running.intervals import Estimate

_RESAMPLES = 120
_STEPS = 600
_PACE = 4.0
_SETTLED = 1e-5


class Equilibrium(NamedTuple):
    shares: list[Estimate]
    regret: float  # the most that a player gains by leaving the mix, on the measured table


def solve(tournament: Tournament, seed: int) -> Equilibrium:
    """A symmetric Nash equilibrium. Intervals come from solving resampled tables too."""
    mixes = np.array(tournament.mixes())
    orders = np.array([ways(mix) for mix in tournament.mixes()])
    tables = _tables(tournament, np.random.default_rng(seed)) * orders

    def payoffs(shares: Any) -> Any:
        return np.einsum("tsm,tm->ts", tables, math.prod(shares[:, seat] for seat in mixes.T))

    def step(shares: Any, towards: Any) -> Any:
        grown = shares * np.exp(_PACE * towards)
        # The floor lets a strategy that had died out come back when the others change.
        return np.maximum(grown / grown.sum(axis=1, keepdims=True), 1e-12)

    # Replicator dynamics that look one step ahead (mirror prox). Plain ones circle for ever round
    # a game such as rock, paper, scissors.
    shares = np.full(tables.shape[:2], 1 / tables.shape[1])
    for _ in range(_STEPS):
        now = payoffs(shares)
        if _regrets(shares, now).max() < _SETTLED:
            break
        shares = step(shares, payoffs(step(shares, now)))
    regret = float(_regrets(shares, payoffs(shares))[0])
    shares = shares.round(3)
    lows, highs = np.quantile(shares, [0.025, 0.975], axis=0).tolist()
    ends = zip(shares[0].tolist(), lows, highs, strict=True)
    return Equilibrium([Estimate(x, min(x, low), max(x, high)) for x, low, high in ends], regret)


def _regrets(shares: Any, payoffs: Any) -> Any:
    return np.maximum(payoffs.max(axis=1) - (shares * payoffs).sum(axis=1), 0)


def _tables(tournament: Tournament, dice: np.random.Generator) -> Any:
    """By table, strategy and mix: the measured payoffs, then draws from their posterior."""
    mixes = {mix: column for column, mix in enumerate(tournament.mixes())}
    tables = np.zeros((1 + _RESAMPLES, len(tournament.strategies), len(mixes)))
    for line_up, games in sorted(tournament.games.items()):
        present = sorted(set(line_up))
        wins = [tournament.wins[line_up, strategy] for strategy in present]
        counts = np.array([*wins, games - sum(wins)])
        chances = np.vstack([counts / games, dice.dirichlet(counts + 0.5, _RESAMPLES)])
        for column, strategy in enumerate(present):
            place = line_up.index(strategy)
            mix = mixes[line_up[:place] + line_up[place + 1 :]]
            tables[:, strategy, mix] = chances[:, column] / line_up.count(strategy)
    return tables
