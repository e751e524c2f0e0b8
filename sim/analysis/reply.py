"""Searching the weights for the best reply to a field of opponents, then measuring it afresh."""

import math
import random
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np

from sim.analysis.contest import Contest, Entrant, Weights
from sim.analysis.sources import Paired, Referee, rates_of_seating
from sim.analysis.tournament import afforded, some_seatings
from sim.core.kernels.batch import seed_key
from sim.core.running import intervals
from sim.core.running.intervals import Estimate
from sim.core.running.work import Recipe

_GENERATIONS = 30
_AVERAGED = 8  # the last generations, whose mean is less noisy than any of them
_POPULATION = 14
_CANDIDATE_SHARE = 1 / 100  # of `trials`, for one candidate of one generation
_MEASURE_SHARE = 1 / 3
_SEARCHER = -1  # in a seating
_DRAWS = 50  # tables drawn from a mix, for each seat of the reply

Mix = Mapping[str, float]  # each opponent draws its strategy, with these chances
Field = Sequence[str] | Mix


class Reply(NamedTuple):
    """How an entrant does in one seat against a field.

    `figures` has its `win`, the `usual` win of the field's first strategy (or of its mix) in the
    same seat on the same dice, the `gain` of one over the other, and the game's habits.
    """

    field: Field
    entrant: Entrant
    figures: dict[str, Estimate]
    trials: int


class Table(NamedTuple):
    seat: int  # the reply's
    usual: Sequence[str]  # who sits where, without the reply

    def with_(self, entrant: Entrant) -> list[Entrant]:
        return [entrant if seat == self.seat else own for seat, own in enumerate(self.usual)]


def tables(contest: Contest, field: Field, draws: int, key: int) -> list[Table]:
    dice, seats = random.Random(key), len(contest.seats)
    if not isinstance(field, Mapping):
        line_up = [_SEARCHER, *(field.index(strategy) for strategy in field)]
        return [
            Table(seating.index(_SEARCHER), [field[max(number, 0)] for number in seating])
            for seating in some_seatings(line_up, seats * draws, dice)
        ]

    def column() -> list[str]:
        """Each strategy as often as its share says, so that the draws add little noise."""
        ends = np.cumsum(list(field.values())) / sum(field.values())
        places = np.searchsorted(ends, (np.arange(draws) + dice.random()) / draws)
        return dice.sample([list(field)[place] for place in places], draws)

    return [
        Table(seat, usual)
        for seat in range(seats)
        for usual in zip(*(column() for _ in range(seats)), strict=True)
    ]


def _cost(contest: Contest, field: Field) -> float:
    if isinstance(field, Mapping):
        mean = sum(share * contest.cost(name) for name, share in field.items())
        return mean * (len(contest.seats) - 1)
    return sum(map(contest.cost, field))


def candidate_trials(contest: Contest, field: Field, trials: int) -> int:
    """How many games the search judges one set of weights on."""
    return math.ceil(afforded(trials * _CANDIDATE_SHARE, _cost(contest.hasty(), field)))


def search(
    contest: Contest, field: Field, like: str | None, trials: int, referee: Referee
) -> Weights:
    """CMA-ES, from the weights of the strategy `like`. The reply also thinks as that one does.

    A search takes some hundred thousand games, so in it nobody plays out its options. The
    candidates of a generation share their dice, and each generation has new ones.
    """
    from cmaes import CMA

    hasty, start, (low, high) = contest.hasty(), contest.weights(like), contest.search_range
    seed = seed_key(referee.plan.seed, f"search {field}")
    optimiser = CMA(
        mean=np.clip(list(start.values()), low * 0.9, high * 0.9).astype(float),
        sigma=contest.search_step(like),
        bounds=np.array([(low, high)] * len(start), float),
        seed=seed % 2**32,
        population_size=_POPULATION,
    )

    def weights(point: Sequence[float]) -> dict[str, float]:
        # Rounded as they are printed, so that a study file plays exactly what was measured.
        return {name: round(float(x), 2) + 0.0 for name, x in zip(start, point, strict=True)}

    def recipe(point: Sequence[float], table: Table, key: int) -> Recipe:
        entrants = table.with_(weights(point) | manner)
        wins = [f"win.{contest.seats[table.seat]}"]
        return partial(rates_of_seating, hasty, entrants, key, wins, each)

    manner, means = dict(hasty.manner(like)), []
    judged_on = candidate_trials(contest, field, trials)
    generations = min(max(judged_on // 2, 2), _GENERATIONS)  # on few games, more would add nothing
    for generation in range(generations):
        ways = tables(contest, field, 1, seed + generation)
        keys = [seed_key(seed, f"{generation} {number}") for number in range(len(ways))]
        each = math.ceil(judged_on / len(ways))
        points = [optimiser.ask() for _ in range(_POPULATION)]
        sources = [recipe(p, *table) for p in points for table in zip(ways, keys, strict=True)]
        wins = [tally.sums[0] for tally in referee.play(sources, each, 0.1 / generations)]
        totals = np.reshape(wins, (len(points), -1)).sum(axis=1)
        optimiser.tell([(point, -float(won)) for point, won in zip(points, totals, strict=True)])
        means.append(optimiser.mean.copy())
    return weights(np.mean(means[-_AVERAGED:], axis=0)) | dict(contest.manner(like))


def measure(
    contest: Contest, field: Field, entrant: Entrant, trials: int, referee: Referee, dice: str = ""
) -> Reply:
    """On dice that the search never saw. Other `dice` give another measurement."""
    seed = seed_key(referee.plan.seed, f"reply {field}{dice}")

    def recipe(number: int, table: Table) -> partial[Paired]:
        seat = contest.seats[table.seat]
        variants = [contest.seated(table.usual), contest.seated(table.with_(entrant))]
        names = [f"win.{seat}", *contest.habits(seat).values()]
        return partial(Paired, variants, seed_key(seed, str(number)), names)

    cost = _cost(contest, field) + (contest.cost(entrant) if isinstance(entrant, str) else 0)
    games = afforded(trials * _MEASURE_SHARE, cost)
    ways = tables(contest, field, min(_DRAWS, math.ceil(games / len(contest.seats))), seed)
    sources = [recipe(*way) for way in enumerate(ways)]
    tally = reduce(add, referee.play(sources, math.ceil(games / len(ways)), 0.05))
    metrics = sources[0]().metrics
    found = [intervals.estimate(tally, column, metric) for column, metric in enumerate(metrics)]
    win, *habits, gain = found[len(found) // 2 :]
    named = dict(zip(contest.habits(contest.seats[0]), habits, strict=True))
    figures = {"win": win, "usual": found[0], "gain": gain, **named}
    return Reply(field, entrant, figures, tally.trials)
