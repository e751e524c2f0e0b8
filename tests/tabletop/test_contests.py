"""Choosing among options by trial games, on outcomes whose means are known."""

import random

import pytest

from sim.core.kernels.records import new
from sim.tabletop import contests


def hold(means, allowed, seed, noise=0.3):
    """The winner, and the games played. The options of one game share most of its luck."""
    contest, draw, played = new(contests.Contest), random.Random(seed), 0
    playing = contests.begin(contest, len(means), allowed)
    while playing:
        luck = random.Random(f"{seed} {contest['games']}").gauss(0, 1)
        outcome = means[contest["option"]] + luck + draw.gauss(0, noise)
        playing, played = contests.report(contest, outcome, False), played + 1
    return contests.winner(contest), played


@pytest.mark.parametrize("best", range(6))
def test_a_clearly_better_option_wins_within_the_budget(best):
    means = [0.6 * (option == best) for option in range(6)]
    for seed in range(10):
        winner, played = hold(means, 200, seed)
        assert winner == best
        assert played <= 200


def test_options_that_play_just_as_the_first_are_soon_dropped():
    winner, played = hold([0.5] * 5, 300, 1, noise=0)
    assert winner == 0
    assert played <= 100


def test_too_small_a_budget_keeps_the_first_option():
    assert hold([0, 1, 1], 8, 1) == (0, 0)
