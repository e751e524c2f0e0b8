"""Every strategy against every mix of opponents, in every seat."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement, permutations
from statistics import NormalDist

from sim.analysis.contest import Contest
from sim.analysis.sources import Referee, rates_of_seating
from sim.core.kernels.batch import seed_key
from sim.core.running.intervals import Estimate, Z, wilson
from sim.core.running.work import Recipe

LineUp = tuple[int, ...]  # the strategies in a game, by their numbers, lowest first

_AGAINST_A_FIELD = 3  # one strategy against copies of another is the entry that people read
_FEW_SEATS = 4
_QUICK_CALL = 512  # trials


def ways(line_up: Sequence[int]) -> int:
    """How many seatings it has."""
    copies = Counter(line_up).values()
    return math.factorial(len(line_up)) // math.prod(map(math.factorial, copies))


def some_seatings(line_up: Sequence[int], games: float, dice: random.Random) -> list[LineUp]:
    """All of them, up to four seats. At a larger table, a few are drawn."""
    if len(line_up) <= _FEW_SEATS:
        return sorted(set(permutations(line_up)))
    drawn = dice.sample(list(line_up), len(line_up))
    # In turn round the table, so that each strategy has each seat as often.
    turned = [(*drawn[seat:], *drawn[:seat]) for seat in range(len(drawn))]
    return turned[: max(2, math.ceil(games))]


def afforded(trials: float, cost: float) -> float:
    """For a given time, errors are least when trials go as 1 / sqrt(cost) (Neyman's allocation)."""
    return trials / math.sqrt(1 + cost)


@dataclass(frozen=True)
class Tournament:
    """For each line-up, how many games were played and how many each strategy won outright."""

    strategies: Sequence[str]
    seats: int
    games: Counter[LineUp]
    wins: Counter[tuple[LineUp, int]]

    def mixes(self) -> list[LineUp]:
        """Every mix of opponents."""
        return list(combinations_with_replacement(range(len(self.strategies)), self.seats - 1))

    def payoff(self, strategy: int, mix: LineUp) -> tuple[Estimate, int]:
        """One seat's chance against this mix, and the games behind it.

        Copies of a strategy cannot both win, so a game is one observation however many there are.
        """
        line_up = tuple(sorted((strategy, *mix)))
        any_copy = wilson(self.wins[line_up, strategy], self.games[line_up])
        copies = line_up.count(strategy)
        return Estimate(*(figure / copies for figure in any_copy)), self.games[line_up]

    def trials(self, strategy: int) -> int:
        return sum(games for line_up, games in self.games.items() if strategy in line_up)

    def share(self, strategy: int) -> Estimate:
        """Its chance in a seat drawn at random, each opponent being drawn at random too."""
        mean, variance = self._lead(strategy, None)
        half = max(Z * math.sqrt(variance), 3 / self.trials(strategy))
        return Estimate(mean, max(mean - half, 0.0), min(mean + half, 1.0))

    def ranks(self) -> list[int]:
        """One more than the number of strategies that are surely better.

        The test allows for the number of pairs, so that noise alone rarely splits any rank.
        """
        numbers = range(len(self.strategies))
        z = NormalDist().inv_cdf(1 - 0.025 / max(1, math.comb(len(numbers), 2)))

        def beats(one: int, other: int) -> bool:
            mean, variance = self._lead(one, other)
            return mean > max(z * math.sqrt(variance), 3 / self.trials(one))

        return [1 + sum(beats(one, other) for one in numbers if one != other) for other in numbers]

    def _lead(self, one: int, other: int | None) -> tuple[float, float]:
        """The mean and variance of one strategy's share, less another's if it is given."""
        places = self.seats * len(self.strategies) ** (self.seats - 1)
        mean = variance = 0.0
        for line_up, games in self.games.items():
            if one in line_up or other in line_up:
                weight = ways(line_up) / places
                up = self.wins[line_up, one] / games
                down = 0 if other is None else self.wins[line_up, other] / games
                mean += weight * (up - down)
                # A lone game shows no spread, so it gets the most that there can be.
                spread = (up + down - (up - down) ** 2) / (games - 1) if games > 1 else 1
                variance += weight**2 * spread
        return mean, variance


def play(
    contest: Contest, strategies: Sequence[str], trials: int, referee: Referee, part: float = 0.6
) -> Tournament:
    """Play about `trials` games with each strategy, and fewer where a slow one takes part."""
    seats, numbers = len(contest.seats), range(len(strategies))
    mixes = math.comb(len(strategies) + seats - 2, seats - 1)
    batches: dict[tuple[int, float], list[LineUp]] = defaultdict(list)
    dice = random.Random(seed_key(referee.plan.seed, "seatings"))
    for line_up in combinations_with_replacement(numbers, seats):
        cost = sum(contest.cost(strategies[number]) for number in line_up)
        boost = _AGAINST_A_FIELD if max(Counter(line_up).values()) >= seats - 1 else 1
        games = afforded(boost * trials / mixes, cost)
        tables = some_seatings(line_up, games, dice)
        batches[math.ceil(games / len(tables)), cost] += tables

    def recipe(seating: LineUp, cost: float) -> Recipe:
        names = [strategies[number] for number in seating]
        # Dice of its own make each seating's error independent of every other's.
        key = seed_key(referee.plan.seed, f"rank {names}")
        wins = [f"win.{seat}" for seat in contest.seats]
        least = math.ceil(_QUICK_CALL / (1 + cost))
        return partial(rates_of_seating, contest, names, key, wins, least)

    found = Tournament(strategies, seats, Counter(), Counter())
    work = {(each, cost): each * (1 + cost) * len(own) for (each, cost), own in batches.items()}
    for (each, cost), tables in batches.items():
        sources = [recipe(seating, cost) for seating in tables]
        share = part * work[each, cost] / sum(work.values())
        for seating, tally in zip(tables, referee.play(sources, each, share), strict=True):
            line_up = tuple(sorted(seating))
            found.games[line_up] += tally.trials
            for strategy, wins in zip(seating, tally.sums, strict=True):
                found.wins[line_up, strategy] += wins
    return found
