"""The population that `rank` grows: the strategies that it was given, and the replies to them."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from sim.analysis import equilibrium, reply, tournament
from sim.analysis.contest import Contest
from sim.analysis.entries import most_strategies
from sim.analysis.growth import Challenge
from sim.analysis.reply import Field, Mix, Reply
from sim.analysis.sources import Referee
from sim.core.kernels.batch import seed_key
from sim.core.running import runner

_LEAST_SHARE = 0.01
_MOST_CONTENDERS = 6
_WATCHED = 24  # games, to see what a reply does


class Solved(NamedTuple):
    """The equilibrium of some strategies."""

    strategies: Sequence[str]
    equilibrium: equilibrium.Equilibrium
    games: int

    def mix(self) -> Mix:
        """Those that are played, the most played first."""
        shares = zip(self.strategies, self.equilibrium.shares, strict=True)
        played = sorted(shares, key=lambda own: -own[1].mean)
        return {name: share.mean for name, share in played if share.mean >= _LEAST_SHARE}


class Challenger(NamedTuple):
    name: str
    does: Sequence[str]  # for a searched one, the phrases that make its name
    reply: Reply


class League:
    """Only the contenders meet again in each round. The others may come back as replies."""

    def __init__(
        self, contest: Contest, played: tournament.Tournament, trials: int, referee: Referee
    ) -> None:
        self.contest, self.members = contest, list(played.strategies)
        self._trials, self._referee = trials, referee
        self._solved = self._solve(played)
        self._newcomers: list[str] = []
        self._replies: dict[str, Reply] = {}

    def solve(self) -> Solved:
        if self._newcomers:
            # Those who have just dropped out may be needed against the newcomers.
            known = [*self._newcomers, *self._solved.mix(), *self._solved.strategies[:3]]
            most = min(_MOST_CONTENDERS, most_strategies(len(self.contest.seats)))
            contenders, self._newcomers = list(dict.fromkeys(known))[:most], []
            played = tournament.play(
                self.contest, contenders, self._trials // 2, self._referee, 0.05
            )
            self._solved = self._solve(played)
        return self._solved

    def challenge(self, mix: Solved, number: int) -> list[Challenge[Challenger]]:
        shares = mix.mix()
        field = shares if len(shares) > 1 else [*shares] * (len(self.contest.seats) - 1)
        found = [self._named(self.reply_to(field))]
        if absent := [name for name in self.members if name not in mix.strategies]:
            found.append(self._best_of(absent, field))
        return [Challenge(own, own.reply.figures["gain"], own.reply.trials) for own in found]

    def admit(self, reply: Challenger) -> None:
        if reply.name not in self.members:
            self.contest = self.contest.joined(reply.name, reply.reply.entrant)
            self.members.append(reply.name)
        self._newcomers.append(reply.name)

    def reply_to(self, field: Field) -> Reply:
        """It starts as the field's first strategy."""
        if str(field) not in self._replies:
            how = self._trials, self._referee
            weights = reply.search(self.contest, field, next(iter(field)), *how)
            self._replies[str(field)] = reply.measure(self.contest, field, weights, *how)
        return self._replies[str(field)]

    def _solve(self, played: tournament.Tournament) -> Solved:
        found = equilibrium.solve(played, seed_key(self._referee.plan.seed, "equilibrium"))
        return Solved(played.strategies, found, played.games.total())

    def _best_of(self, absent: Sequence[str], field: Field) -> Challenger:
        def measured(name: str, trials: int, dice: str) -> Reply:
            return reply.measure(self.contest, field, name, trials, self._referee, dice)

        few = max(1, self._trials // 30)
        best = max(absent, key=lambda name: measured(name, few, "heat").figures["gain"].mean)
        return Challenger(best, (), measured(best, self._trials, "final"))

    def _named(self, found: Reply) -> Challenger:
        key, seats = seed_key(self._referee.plan.seed, "watch"), len(self.contest.seats)
        ways = reply.tables(self.contest, found.field, _WATCHED // seats, key)
        games = [(way.with_(found.entrant), way.seat) for way in (ways * _WATCHED)[:_WATCHED]]
        does = runner.each([partial(self.contest.conduct, games, key)], self._referee.plan)[0]
        stem = "_".join(does).replace(" ", "_")
        numbered = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        taken = {*self.members, *self.contest.strategies()}
        return Challenger(next(name for name in numbered if name not in taken), does, found)
