"""Which strategy is best, and can it be exploited?"""

from collections.abc import Sequence
from typing import NamedTuple

from sim.analysis import growth, reply, tournament
from sim.analysis.entries import Entry
from sim.analysis.league import Challenger, League, Solved
from sim.analysis.sources import Referee
from sim.core.experiments.options import Plan
from sim.core.running.intervals import Estimate
from sim.core.running.ledger import FIRST_STAGE
from sim.core.running.work import Watcher


class Standing(NamedTuple):
    """All that was found in one cell of a sweep."""

    entry: Entry
    tournament: tournament.Tournament
    order: Sequence[int]  # of the strategies, best first
    solved: Solved  # the last equilibrium
    rounds: Sequence[growth.Round[Solved, Challenger]]
    reply: reply.Reply | None  # to the entry's field, or else to the best strategy
    candidate_trials: int | None
    rolled: int  # trials, the search included

    def added(self) -> list[Challenger]:
        """The searched replies that joined the population."""
        challenges = (own for round_ in self.rounds[:-1] for own in round_.challenges)
        return [own.reply for own in challenges if own.succeeds and own.reply.does]

    def shares(self) -> dict[str, Estimate]:
        """In the last equilibrium: the strategies, best first, then those replies."""
        names = [self.tournament.strategies[number] for number in self.order]
        none = dict.fromkeys([*names, *(own.name for own in self.added())], Estimate(0.0, 0.0, 0.0))
        return none | dict(zip(self.solved.strategies, self.solved.equilibrium.shares, strict=True))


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
    league = League(contest, played, trials, referee)
    rounds = growth.grow(league, entry.rounds - 1) if entry.rounds else []
    field = entry.field or [entry.strategies[order[0]]] * (len(contest.seats) - 1)
    found, judged_on = None, None
    if entry.field or rounds:
        found, judged_on = league.reply_to(field), reply.candidate_trials(contest, field, trials)
    referee.finish_part()
    rolled = referee.rolled - before
    return Standing(entry, played, order, league.solve(), rounds, found, judged_on, rolled)
