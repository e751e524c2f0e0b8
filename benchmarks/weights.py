"""Fitting a player's weights by self-play. CMA-ES searches their logarithms."""

import argparse

import numpy as np
from cmaes import CMA

CANDIDATES = 16


def fit(start, bounds, score, generations, seed, step):
    """From the weights `start`, each within its `bounds`.

    `score(own, rival, generation)` plays one candidate, with the search's own mean as its rival.
    All the candidates of a generation should meet the same tables and dice.
    """
    limits = np.log([bounds[name] for name in start])
    first = np.clip(np.log(list(start.values())), limits[:, 0] + 0.01, limits[:, 1] - 0.01)
    search, means = CMA(first, step, limits, seed=seed, population_size=CANDIDATES), []

    def named(logs):
        return dict(zip(start, np.exp(logs), strict=True))

    for generation in range(generations):
        rival, candidates = named(search.mean), [search.ask() for _ in range(CANDIDATES)]
        search.tell([(logs, -score(named(logs), rival, generation)) for logs in candidates])
        means.append(search.mean.copy())
    # The mean wanders with the dice, so its last third is averaged.
    return named(np.mean(means[-max(generations // 3, 1) :], axis=0))


def main(description, fit_game, generations, games):
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--generations", type=int, default=generations)
    parser.add_argument("--games", type=int, default=games, help="on each table, for a candidate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--step", type=float, default=0.4, help="the first, in logarithms")
    for name, weight in fit_game(**vars(parser.parse_args())).items():
        print(f"{name} = {weight:.2g}")
