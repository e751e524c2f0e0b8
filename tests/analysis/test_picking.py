"""A typical game, or an upset."""

import pytest

import sim
from sim.cli.main import answer
from sim.reporting.text.progress import watched_by


@sim.procedure("win.strong", "win.weak", "length")
def Duel(dice, upsets=1):
    weak = dice.roll(10) <= upsets
    return not weak, weak, dice.roll(99)


def test_a_typical_game_has_the_usual_winner_and_a_middling_length():
    trials = sim.run(Duel(), trials=60, seed=3).sample(60)
    usual = trials[trials["win.strong"] == 1]
    replay = sim.replay(Duel(), seed=3, trial="typical")
    gaps = (usual["length"] - usual["length"].median()).abs()
    assert gaps[replay.trial] == gaps.min()
    assert replay.events == sim.replay(Duel(), seed=3, trial=replay.trial).events
    assert f"A typical game: {len(usual)} of the first 60" in " ".join(str(replay).split())


def test_an_upset_is_won_by_the_side_that_wins_least_or_is_said_to_be_missing():
    assert sim.replay(Duel(), seed=3, trial="upset").metrics["win.weak"] == 1
    assert sim.replay(Duel(upsets=9), seed=3, trial="Surprise").metrics["win.strong"] == 1
    none = sim.replay(Duel(upsets=0), seed=3, trial="upset")
    assert none.to_dict()["warnings"] == ["No upset was found in 960 games: this one is typical."]


def test_the_search_for_an_upset_tells_its_progress_and_can_be_stopped():
    def watch(status):
        if status.total == 960 and status.done >= 120:
            raise TimeoutError(status.done)

    with watched_by(watch), pytest.raises(TimeoutError, match="120"):
        sim.replay(Duel(upsets=0), seed=3, trial="upset")


def test_what_has_no_sides_has_a_typical_trial_and_no_upset():
    assert "The most typical" in answer(["replay", "conquest", "--trial", "typical"])
    with pytest.raises(sim.InputError, match="no sides, so no upset"):
        sim.replay("conquest", trial="upset")
