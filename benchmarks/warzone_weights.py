"""Fit the weights of Warzone's `objective` by self-play: `python -m benchmarks.warzone_weights`.

CMA-ES searches the weights' logarithms. Each candidate plays both sides of every scenario, with
each pair of armies in turn, against `basic` and against the search's own mean. All the candidates
of a generation meet the same tables and dice. It prints the weights to put in `keys/playbooks.py`.
"""

import argparse
import itertools

import numpy as np
from cmaes import CMA

import sim
from sim.core.running.trials import TrialRunner
from sim.games.warzone.keys.armies import Doctrine
from sim.games.warzone.keys.playbooks import Playbook

_NO_WEIGHTS = {*Doctrine.model_fields, "player", "rollouts", "grain"}
WEIGHTS = ("foresight", *(name for name in Playbook.model_fields if name not in _NO_WEIGHTS))
ARMIES = (("line", "line"), ("assault", "line"), ("line", "line"), ("line", "elite"))
SIDES = ("attacker", "defender")
CANDIDATES = 16
MARGIN = 0.3  # the worth of a whole army, against 1 for the win. It tells close games apart.


class Table:
    """One side of one scenario. Weights are written straight into the packed set-up, for speed."""

    def __init__(self, scenario, side, rival, armies, seed):
        keys = {"scenario": scenario, f"{SIDES[1 - side]}.doctrine": rival}
        keys |= {f"{SIDES[side]}.army": armies[0], f"{SIDES[1 - side]}.army": armies[1]}
        if "horde" in sim.Warzone().rules.scenarios[scenario].special:
            del keys["attacker.army"]
        self.side, self.runner = side, TrialRunner(sim.Warzone(**keys), seed)
        self.columns = [metric.name for metric in self.runner.metrics]

    def score(self, own, rival, first, games):
        match = self.runner._engine.setup
        for side, weights in ((self.side, own), (1 - self.side, rival)):
            for name, weight in zip(WEIGHTS, weights, strict=True):
                match["playbooks"][side][name] = weight
        means = dict(zip(self.columns, self.runner.rows(first, games).mean(axis=0), strict=True))
        lost = [
            means[f"points_lost.{SIDES[side]}"] / match["setup"]["sides"][side]["points"]
            for side in (self.side, 1 - self.side)
        ]
        result = means[f"win.{SIDES[self.side]}"] + means["draw"] / 2 + means["unfinished"] / 4
        return result + MARGIN * (lost[1] - lost[0])


def fit(generations, games, seed, step):
    stock = sim.Warzone()
    start = np.log([getattr(stock.doctrines["objective"], name) for name in WEIGHTS])
    rounds = [
        [
            Table(scenario, side, rival, armies, seed)
            for scenario, side, rival in itertools.product(
                stock.rules.scenarios, (0, 1), ("basic", "objective")
            )
        ]
        for armies in ARMIES
    ]
    bounds = np.array([[np.log(0.05), np.log(10.0)]] * len(WEIGHTS))
    start = np.clip(start, *(bounds[0] + (0.01, -0.01)))
    search, means = CMA(start, step, bounds, seed=seed, population_size=CANDIDATES), []
    for generation in range(generations):
        tables, rival, scored = rounds[generation % len(rounds)], np.exp(search.mean), []
        for _ in range(CANDIDATES):
            logs = search.ask()
            scores = [
                table.score(np.exp(logs), rival, generation * games, games) for table in tables
            ]
            scored.append((logs, -np.mean(scores)))
        search.tell(scored)
        means.append(search.mean.copy())
    # The mean wanders with the dice, so its last third is averaged.
    return dict(
        zip(WEIGHTS, np.exp(np.mean(means[-max(generations // 3, 1) :], axis=0)), strict=True)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--games", type=int, default=3, help="on each table, for each candidate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--step", type=float, default=0.4, help="the first, in logarithms")
    for name, weight in fit(**vars(parser.parse_args())).items():
        print(f"{name} = {weight:.2g}")
