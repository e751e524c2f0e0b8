"""The loop of best replies, on a game in which each number beats the one below it."""

import pytest

from sim.analysis.growth import Challenge, ending, grow
from sim.core.running.intervals import Estimate


class Ladder:
    def __init__(self, top, gain_at_the_top=Estimate(0.02, -0.01, 0.05)):  # noqa: B008
        self.members, self.top, self.gain_at_the_top = [0], top, gain_at_the_top

    def solve(self):
        return max(self.members)

    def challenge(self, mix, number):
        gain = Estimate(0.2, 0.1, 0.3) if mix < self.top else self.gain_at_the_top
        return [Challenge(-1, Estimate(-0.3, -0.4, -0.2), 100), Challenge(mix + 1, gain, 100)]

    def admit(self, reply):
        self.members.append(reply)


@pytest.mark.parametrize("gain", [Estimate(0.02, -0.01, 0.05), Estimate(0.004, 0.002, 0.006)])
def test_it_stops_at_a_reply_that_gains_little_or_nothing_surely(gain):
    ladder = Ladder(2, gain)
    rounds = grow(ladder, 9)
    assert [own.mix for own in rounds] == ladder.members == [0, 1, 2]
    assert "too little to be added" in ending(rounds[-1])


def test_a_population_cut_short_says_how_far_it_can_still_be_beaten():
    ladder = Ladder(9)
    rounds = grow(ladder, 1)
    assert ladder.members == [0, 1]
    assert "still gained +20.0 points (+10.0 to +30.0)" in ending(rounds[-1])
