"""Fit the weights of Warzone's `objective` by self-play: `python -m benchmarks.warzone_weights`.

Each candidate plays both sides of every scenario, with each pair of armies in turn, against `basic`
and against the search's own mean. It also plays the first draws of the tests' puzzles, so that no
skill is traded away; later draws are left to check it. It prints the weights to put in
`keys/playbooks.py`.
"""

import itertools

import numpy as np

import sim
from benchmarks import weights
from benchmarks.players import SIDES
from sim.core.running.trials import TrialRunner
from sim.games.warzone.keys.armies import Doctrine
from sim.games.warzone.keys.playbooks import Playbook
from tests.games.warzone.battle import drawn_puzzles, puzzles

# `impatience` is left out: waiting always pays, and two players who both wait finish no game.
_NO_WEIGHTS = {*Doctrine.model_fields, "player", "rollouts", "grain", "impatience"}
WEIGHTS = ("foresight", *(name for name in Playbook.model_fields if name not in _NO_WEIGHTS))
ARMIES = (("line", "line"), ("assault", "line"), ("line", "line"), ("line", "elite"))
MARGIN = 0.3  # the worth of a whole army, against 1 for the win. It tells close games apart.
PUZZLE_GAMES = 2


class Table:
    """One side of one battle. Weights are written straight into the packed set-up, for speed."""

    def __init__(self, battle, side, seed):
        self.side, self.runner = SIDES.index(side), TrialRunner(battle, seed)
        self.columns = [metric.name for metric in self.runner.metrics]
        self.match = self.runner._engine.setup

    def means(self, own, rival, first, games):
        for side, values in ((self.side, own), (1 - self.side, rival)):
            for name, value in values.items():
                self.match["playbooks"][side][name] = value
        return dict(zip(self.columns, self.runner.rows(first, games).mean(axis=0), strict=True))


class Battle(Table):
    def __init__(self, scenario, side, rival, armies, seed):
        other = SIDES[side == SIDES[0]]
        keys = {f"{side}.army": armies[0], f"{other}.army": armies[1], f"{other}.doctrine": rival}
        if "horde" in sim.Warzone().rules.scenarios[scenario].special:
            del keys["attacker.army"]
        super().__init__(sim.Warzone(scenario=scenario, **keys), side, seed)

    def score(self, own, rival, first, games):
        means = self.means(own, rival, first, games)
        lost = [
            means[f"points_lost.{SIDES[side]}"] / self.match["setup"]["sides"][side]["points"]
            for side in (self.side, 1 - self.side)
        ]
        result = means[f"win.{SIDES[self.side]}"] + means["draw"] / 2
        return result + MARGIN * (lost[1] - lost[0])


class Puzzle(Table):
    def __init__(self, make, number, seed):
        puzzle, turn = drawn_puzzles.draw(make, number)
        super().__init__(puzzles.game(puzzle, turn), puzzle.solver, seed)

    def score(self, own, first):
        return self.means(own, {}, first, PUZZLE_GAMES)[f"win.{SIDES[self.side]}"]


def fit(generations, games, seed, step):
    stock = sim.Warzone()
    cases = list(itertools.product(stock.rules.scenarios, SIDES, ("basic", "objective")))
    battles = [
        [Battle(*case, armies, seed + number) for number, case in enumerate(cases)]
        for armies in ARMIES
    ]
    riddles = [
        [Puzzle(make, number, seed) for make in drawn_puzzles.DRAWN]
        for number in range(len(ARMIES))
    ]

    def score(own, rival, generation):
        turn = generation % len(ARMIES)
        fought = [table.score(own, rival, generation * games, games) for table in battles[turn]]
        solved = [table.score(own, generation * PUZZLE_GAMES) for table in riddles[turn]]
        return np.mean(fought) + np.mean(solved)

    start = {name: getattr(stock.doctrines["objective"], name) for name in WEIGHTS}
    bounds = dict.fromkeys(WEIGHTS, (0.05, 15)) | {"boldness": (0.1, 15)}
    return weights.fit(start, bounds, score, generations, seed, step)


if __name__ == "__main__":
    weights.main(__doc__, fit, generations=32, games=2)
