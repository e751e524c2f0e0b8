"""Fit the weights of 40K's `objective` by self-play: `python -m benchmarks.magamance_weights`.

Each weight is nudged up or down at random. The player with those nudges meets the one with the
opposite nudges twice, on the same table and dice, with the sides exchanged. So every game tells
something of every weight. The first variations of the tests' puzzles are played in the same way,
so that no skill is traded away; later ones are left to check it.

It prints the weights to put in `keys/playbooks.py`. The dice alone move one that hardly matters by
a fifth or so.
"""

import argparse
from itertools import product

import numpy as np

import sim
from benchmarks.players import SIDES
from sim.core.running.trials import TrialRunner
from sim.games.magamance.keys.armies import REAL_ARMIES, Doctrine
from sim.games.magamance.keys.playbooks import Playbook
from tests.games.magamance.puzzles import PUZZLES
from tests.games.magamance.puzzles.positions import variation

_NO_WEIGHTS = {*Doctrine.model_fields, "player", "rollouts"}
WEIGHTS = ("charge_odds", *(name for name in Playbook.model_fields if name not in _NO_WEIGHTS))
MOST = np.array([Playbook.model_fields[name].metadata[-1].le for name in WEIGHTS])
NUDGE = 0.5  # in logarithms
PUZZLE_NUDGE = 0.2  # a puzzle should break only near the weights in use
RATE = 20  # the step in a logarithm, for each share of the games that it would win
MARGIN = 0.2  # the worth of a whole army, against 1 for the win. It tells close games apart.
SIZES = (1500, 1500, 1500, 1000, 500)  # in points, taken in turn
VARIATIONS = 6


class Table:
    """One battle. Weights are written straight into the packed set-up, for speed."""

    def __init__(self, mission, seed):
        self.runner = TrialRunner(mission, seed)
        self.columns = [metric.name for metric in self.runner.metrics]

    def seat(self, side, logs):
        doctrine = self.runner._engine.setup["doctrines"][side]
        for name, value in zip(WEIGHTS, np.minimum(np.exp(logs), MOST), strict=True):
            doctrine[name] = value

    def play(self, trial):
        return dict(zip(self.columns, self.runner.rows(trial, 1)[0].tolist(), strict=True))


class Battle(Table):
    def __init__(self, mission, attacker, defender, points, seed):
        armies = zip(SIDES, (attacker, defender), strict=True)
        sides = {side: {"army": army, "points": points} for side, army in armies}
        super().__init__(sim.Mission(mission=mission, **sides), seed)
        self.points = points

    def gain(self, logs, nudges, trial):
        """Of the player who is nudged, over one who is not."""
        gain = 0
        for sign in (1, -1):
            self.seat(0, logs + sign * nudges)
            self.seat(1, logs - sign * nudges)
            row = self.play(trial)
            margin = (row["points_lost.defender"] - row["points_lost.attacker"]) / self.points
            gain += sign * (row["win.attacker"] + row["draw"] / 2 + MARGIN * margin) / 4
        return gain


class Puzzle(Table):
    def __init__(self, mission, solver, seed):
        super().__init__(mission, seed)
        self.solver = solver

    def gain(self, logs, nudges, trial):
        gain = 0
        for sign in (1, -1):
            self.seat(SIDES.index(self.solver), logs + sign * nudges)
            gain += sign * self.play(trial)[f"win.{self.solver}"] / 2
        return gain


def _slopes(tables, logs, nudge, trials, draw):
    """The share of the games that each logarithm wins, for each unit that is added to it."""
    signs = draw.choice((-1, 1), (len(tables) * len(trials), len(logs)))
    games = zip(product(tables, trials), signs, strict=True)
    gains = [table.gain(logs, nudge * own, trial) for (table, trial), own in games]
    return signs.T @ gains / (len(gains) * nudge)


def fit(rounds, pairs, seed):
    stock, draw = sim.Mission(), np.random.default_rng(seed)
    cases = enumerate(product(stock.rules.missions, REAL_ARMIES, REAL_ARMIES))
    battles = [
        Battle(*case, SIZES[(n + n // 6 + n // 36) % len(SIZES)], seed + n) for n, case in cases
    ]
    puzzles = [Puzzle(*variation(*case), seed) for case in product(PUZZLES, range(VARIATIONS))]
    path = [np.log([getattr(stock.doctrines["objective"], name) for name in WEIGHTS])]
    for number in range(rounds):
        trials = range(number * pairs, (number + 1) * pairs)
        slopes = _slopes(battles, path[-1], NUDGE, trials, draw)
        slopes += _slopes(puzzles, path[-1], PUZZLE_NUDGE, trials, draw)
        path.append(np.minimum(path[-1] + RATE * slopes, np.log(MOST)))
    # The weights wander with the dice, so the second half of their path is averaged.
    return dict(zip(WEIGHTS, np.exp(np.mean(path[len(path) // 2 :], axis=0)), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--pairs", type=int, default=10, help="of games on each table, in a round")
    parser.add_argument("--seed", type=int, default=50_000)
    for name, weight in fit(**vars(parser.parse_args())).items():
        print(f"{name} = {weight:.2g}")
