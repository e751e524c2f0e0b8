"""Fit the weights of 40K's `objective` by self-play: `python -m benchmarks.magamance_weights`.

Each candidate plays every mission, side and real army, against `basic`, the search's own mean, and
now and then `idle`. It also plays the first variations of the tests' puzzles, so that no skill is
traded away; later ones are left to check it. It prints the weights to put in `keys/playbooks.py`.
"""

import numpy as np

import sim
from benchmarks import weights
from benchmarks.magamance_players import cases
from benchmarks.players import SIDES
from sim.core.running.trials import TrialRunner
from sim.games.magamance.keys.armies import Doctrine
from sim.games.magamance.keys.playbooks import Playbook
from tests.games.magamance.puzzles import PUZZLES
from tests.games.magamance.puzzles.positions import variation

_NO_WEIGHTS = {*Doctrine.model_fields, "player", "rollouts"}
WEIGHTS = ("charge_odds", *(name for name in Playbook.model_fields if name not in _NO_WEIGHTS))
RIVALS = (*("basic", "objective") * 3, "idle")
ROUNDS = 4  # of pairings, taken in turn
MARGIN = 0.3  # the worth of a whole army, against 1 for the win. It tells close games apart.
POINTS = 1500
PUZZLE_GAMES = 4


class Table:
    """One side of one battle. Weights are written straight into the packed set-up, for speed."""

    def __init__(self, mission, side, seed):
        self.side, self.runner = SIDES.index(side), TrialRunner(mission, seed)
        self.columns = [metric.name for metric in self.runner.metrics]

    def means(self, own, rival, first, games):
        for side, values in ((self.side, own), (1 - self.side, rival)):
            for name, value in values.items():
                self.runner._engine.setup["doctrines"][side][name] = value
        return dict(zip(self.columns, self.runner.rows(first, games).mean(axis=0), strict=True))


class Battle(Table):
    def __init__(self, keys, side, rival, seed):
        keys = keys | {f"{SIDES[side == SIDES[0]]}.doctrine": rival}
        super().__init__(sim.Mission(**keys), side, seed)
        self.self_play = rival == "objective"

    def score(self, own, rival, first, games):
        means = self.means(own, rival if self.self_play else {}, first, games)
        us, them = SIDES[self.side], SIDES[1 - self.side]
        margin = (means[f"points_lost.{them}"] - means[f"points_lost.{us}"]) / POINTS
        return means[f"win.{us}"] + means["draw"] / 2 + MARGIN * np.clip(margin, -1, 1)


class Puzzle(Table):
    def score(self, own, first):
        return self.means(own, {}, first, PUZZLE_GAMES)[f"win.{SIDES[self.side]}"]


def fit(generations, games, seed, step):
    battles = [
        [
            Battle(keys, side, RIVALS[(number + turn) % len(RIVALS)], seed + number)
            for number, (keys, side) in enumerate(cases(turn))
        ]
        for turn in range(ROUNDS)
    ]
    puzzles = [
        [Puzzle(*variation(own, 2 * turn + more), seed) for own in PUZZLES for more in (0, 1)]
        for turn in range(ROUNDS)
    ]

    def score(own, rival, generation):
        turn = generation % ROUNDS
        fought = [table.score(own, rival, generation * games, games) for table in battles[turn]]
        solved = [table.score(own, generation * PUZZLE_GAMES) for table in puzzles[turn]]
        return np.mean(fought) + np.mean(solved)

    stock = sim.Mission().doctrines["objective"]
    start = {name: getattr(stock, name) for name in WEIGHTS}
    most = {name: Playbook.model_fields[name].metadata[-1].le for name in WEIGHTS}
    bounds = {name: (0.01, min(most[name], 10)) for name in WEIGHTS}
    return weights.fit(start, bounds, score, generations, seed, step)


if __name__ == "__main__":
    weights.main(__doc__, fit, generations=30, games=1)
