"""Growing a population by best replies: solve it, find the best reply, add that, and solve again.

This is the loop of policy-space response oracles (Lanctot and others, 2017). What a member is, and
how games are played and solved, is left to the `Population`.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from sim.core.language import say
from sim.core.running.intervals import Estimate

Mix = TypeVar("Mix")
Member = TypeVar("Member")

WORTH_ADDING = 0.01  # a reply that gains less than a point changes nothing that a player can feel


class Challenge(NamedTuple, Generic[Member]):
    """The best reply found to a mix. Its gain is measured on dice that the search never saw."""

    reply: Member
    gain: Estimate  # over drawing from the mix, as a share of the games
    trials: int

    @property
    def succeeds(self) -> bool:
        return self.gain.low > 0 and self.gain.mean >= WORTH_ADDING


class Round(NamedTuple, Generic[Mix, Member]):
    mix: Mix
    challenges: Sequence[Challenge[Member]]

    @property
    def best(self) -> Challenge[Member]:
        return max(self.challenges, key=lambda challenge: challenge.gain.mean)

    @property
    def settled(self) -> bool:
        return not any(challenge.succeeds for challenge in self.challenges)


class Population(Protocol[Mix, Member]):
    def solve(self) -> Mix:
        """Play the games that its members still lack, and give their equilibrium."""

    def challenge(self, mix: Mix, number: int) -> Sequence[Challenge[Member]]:
        """One for each side that has members of its own. The round's `number` names its dice."""

    def admit(self, reply: Member) -> None: ...


def grow(population: Population[Mix, Member], most: int) -> list[Round[Mix, Member]]:
    """Add replies for at most so many rounds. The last mix has always been challenged too."""
    rounds: list[Round[Mix, Member]] = []
    while True:
        mix = population.solve()
        rounds.append(Round(mix, population.challenge(mix, len(rounds))))
        if rounds[-1].settled or len(rounds) > most:
            return rounds
        for challenge in rounds[-1].challenges:
            if challenge.succeeds:
                population.admit(challenge.reply)


def ending(last: Round[Mix, Member]) -> str:
    """How far the last reply still gained, and what that shows."""
    points = {name: 100 * value for name, value in last.best.gain._asdict().items()}
    if last.settled:
        return say(
            "The last reply gained {mean:+.1f} points ({low:+.1f} to {high:+.1f}), too little to "
            "be added. A search may miss a better one.",
            **points,
        )
    return say(
        "The last reply still gained {mean:+.1f} points ({low:+.1f} to {high:+.1f}), so the "
        "equilibrium can be beaten. Allow more rounds.",
        **points,
    )
