"""Which strategy is best, and can it be exploited?"""

from collections.abc import Sequence
from typing import NamedTuple

from sim.analysis import equilibrium, reply, tournament
from sim.analysis.contest import Weights
from sim.analysis.entries import Entry
from sim.analysis.sources import Referee
from sim.core.experiments.options import Plan
from sim.core.kernels.batch import seed_key
from sim.core.running.ledger import FIRST_STAGE
from sim.core.running.work import Watcher


class Standing(NamedTuple):
    """All that was found in one cell of a sweep."""

    entry: Entry
    tournament: tournament.Tournament
    order: Sequence[int]  # of the strategies, best first
    equilibrium: equilibrium.Equilibrium
    weights: Weights
    replies: Sequence[reply.Reply]  # first, to the field that the weights were searched against
    candidate_trials: int
    rolled: int  # trials, the search included


def rank(
    entries: Sequence[Entry], plan: Plan, search_trials: int, watch: Watcher | None = None
) -> list[Standing]:
    referee = Referee(plan, watch, len(entries))
    return [_rank(entry, search_trials, referee) for entry in entries]


def margin(played: tournament.Tournament) -> float:
    return max(played.share(number).margin for number in range(len(played.strategies)))


def _tournament(entry: Entry, referee: Referee) -> tournament.Tournament:
    cap, precision = referee.plan.trials, referee.plan.precision
    trials = min(FIRST_STAGE, cap) if precision else cap
    while True:
        played = tournament.play(entry.contest, entry.strategies, trials, referee)
        if not precision or trials == cap or margin(played) <= precision:
            return played
        # Each stage starts again, so skip those that are sure to fall short.
        wanted = max(2 * trials, trials * (margin(played) / precision) ** 2)
        while trials < min(wanted, cap):
            trials = min(2 * trials, cap)


def _rank(entry: Entry, trials: int, referee: Referee) -> Standing:
    contest, before = entry.contest, referee.rolled
    played = _tournament(entry, referee)
    order = sorted(range(len(entry.strategies)), key=lambda number: -played.share(number).mean)
    best_first = [entry.strategies[number] for number in order]
    # A search takes some hundred thousand games, too many against a strategy that thinks long.
    quick = next((name for name in best_first if not contest.cost(name)), best_first[0])
    opponents = len(contest.seats) - 1
    fields = [entry.field or [quick] * opponents]
    if not entry.field and quick != best_first[0]:
        fields.append([best_first[0]] * opponents)
    weights = reply.search(contest, fields[0], contest.weights(quick), trials, referee)
    replies = [reply.measure(contest, field, weights, trials, referee) for field in fields]
    mix = equilibrium.solve(played, seed_key(referee.plan.seed, "equilibrium"))
    judged_on = reply.candidate_trials(contest, fields[0], trials)
    return Standing(entry, played, order, mix, weights, replies, judged_on, referee.rolled - before)
