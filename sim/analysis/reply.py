"""Searching the weights for the best reply to a field of opponents, then measuring it afresh."""

import math
from collections.abc import Sequence
from functools import partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np

from sim.analysis.contest import Contest, Entrant, Weights
from sim.analysis.sources import Paired, Referee, rates_of_seating
from sim.analysis.tournament import LineUp, afforded, seatings
from sim.core.kernels.batch import seed_key
from sim.core.running import intervals
from sim.core.running.intervals import Estimate
from sim.core.running.work import Recipe

_GENERATIONS = 30
_POPULATION = 14
_CANDIDATE_SHARE = 1 / 100  # of `trials`, for one candidate of one generation
_MEASURE_SHARE = 1 / 8
_SEARCHER = -1  # in a seating


class Reply(NamedTuple):
    """How the searched weights do in one seat against a field.

    `figures` has their `win`, the `usual` win of the field's first strategy in the same seat on
    the same dice, the `gain` of one over the other, and the game's habits.
    """

    field: Sequence[str]
    figures: dict[str, Estimate]
    trials: int


def _seatings(field: Sequence[str]) -> list[LineUp]:
    return seatings([_SEARCHER, *(field.index(strategy) for strategy in field)])


def _entrants(seating: LineUp, field: Sequence[str], searcher: Entrant) -> list[Entrant]:
    return [searcher if number == _SEARCHER else field[number] for number in seating]


def _each(contest: Contest, field: Sequence[str], trials: float) -> int:
    return math.ceil(afforded(trials, sum(map(contest.cost, field))) / len(_seatings(field)))


def candidate_trials(contest: Contest, field: Sequence[str], trials: int) -> int:
    """How many games the search judges one set of weights on."""
    return _each(contest, field, trials * _CANDIDATE_SHARE) * len(_seatings(field))


def search(
    contest: Contest, field: Sequence[str], start: Weights, trials: int, referee: Referee
) -> Weights:
    """CMA-ES. The candidates of a generation share their dice, and each generation has new ones."""
    from cmaes import CMA

    low, high = contest.search_range
    optimiser = CMA(
        mean=np.clip(list(start.values()), low * 0.9, high * 0.9).astype(float),
        sigma=(high - low) / 10,
        bounds=np.array([(low, high)] * len(start), float),
        seed=seed_key(referee.plan.seed, "search") % 2**32,
        population_size=_POPULATION,
    )

    def weights(point: Sequence[float]) -> Weights:
        # Rounded as they are printed, so that a study file plays exactly what was measured.
        return {name: round(float(x), 2) + 0.0 for name, x in zip(start, point, strict=True)}

    def recipe(point: Sequence[float], seating: LineUp, generation: int) -> Recipe:
        entrants = _entrants(seating, field, weights(point))
        key = seed_key(referee.plan.seed, f"search {generation} {seating}")
        wins = [f"win.{contest.seats[seating.index(_SEARCHER)]}"]
        return partial(rates_of_seating, contest, entrants, key, wins, least)

    ways, each = _seatings(field), _each(contest, field, trials * _CANDIDATE_SHARE)
    least = 1 if any(map(contest.cost, field)) else each
    for generation in range(_GENERATIONS):
        points = [optimiser.ask() for _ in range(_POPULATION)]
        sources = [recipe(point, way, generation) for point in points for way in ways]
        wins = [tally.sums[0] for tally in referee.play(sources, each, 0.2 / _GENERATIONS)]
        totals = np.reshape(wins, (len(points), -1)).sum(axis=1)
        optimiser.tell([(point, -float(won)) for point, won in zip(points, totals, strict=True)])
    return weights(optimiser.mean)


def measure(
    contest: Contest, field: Sequence[str], weights: Weights, trials: int, referee: Referee
) -> Reply:
    """On dice that the search never saw."""

    def recipe(seating: LineUp) -> partial[Paired]:
        seat = contest.seats[seating.index(_SEARCHER)]
        variants = [contest.seated(_entrants(seating, field, who)) for who in (field[0], weights)]
        key = seed_key(referee.plan.seed, f"reply {seating}")
        return partial(Paired, variants, key, [f"win.{seat}", *contest.habits(seat).values()])

    ways = _seatings(field)
    sources = [recipe(seating) for seating in ways]
    tally = reduce(add, referee.play(sources, _each(contest, field, trials * _MEASURE_SHARE), 0.05))
    metrics = sources[0]().metrics
    found = [intervals.estimate(tally, column, metric) for column, metric in enumerate(metrics)]
    win, *habits, gain = found[len(found) // 2 :]
    named = dict(zip(contest.habits(contest.seats[0]), habits, strict=True))
    return Reply(field, {"win": win, "usual": found[0], "gain": gain, **named}, tally.trials)
