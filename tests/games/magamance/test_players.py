"""`objective` and `expert`: the puzzles, the gain over `basic`, and what they may know."""

import numpy as np
import pytest

from sim.core.running.trials import TrialRunner
from sim.games.magamance.bots import play
from sim.games.magamance.keys.armies import REAL_ARMIES
from sim.games.magamance.rules import zones
from sim.games.magamance.rules.state import Ask
from tests.games.magamance.bench import Bench
from tests.games.magamance.games import battle, games, side_of, timeline
from tests.games.magamance.puzzles import PUZZLES
from tests.games.magamance.puzzles.positions import share_won

UNFITTED = range(20, 24)  # the weights are fitted on earlier variations
MISSIONS = list(battle().rules.missions)


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.__name__)
def test_objective_solves_the_puzzle(puzzle):
    assert np.mean(share_won(puzzle, UNFITTED, 50)) >= 0.95


def test_most_of_them_are_too_hard_for_basic():
    failed = [np.mean(share_won(puzzle, range(2), 20, "basic")) < 0.8 for puzzle in PUZZLES]
    assert sum(failed) > len(PUZZLES) / 2


def _wins(doctrine, count):
    """Against `basic`, in each mission, with the sides and the armies in turn."""
    for number, mission in enumerate(MISSIONS):
        us, them = ("attacker", "defender")[:: 1 if number % 2 else -1]
        army, doctrines = REAL_ARMIES[number % 6], {f"{them}.doctrine": "basic"}
        experiment = battle(mission, army, army, **doctrines | {f"{us}.doctrine": doctrine})
        yield TrialRunner(experiment, number).rows(0, count)[:, int(us == "defender")].mean()


def test_objective_gains_ten_points_over_basic():
    assert np.mean(list(_wins("objective", 30))) >= np.mean(list(_wins("basic", 30))) + 0.1


@pytest.mark.parametrize("doctrine", ["objective", "expert"])
def test_a_game_owes_nothing_to_those_played_before_it(doctrine):
    keys = {"attacker.doctrine": doctrine, "doctrines.expert.rollouts": 40}
    runner = TrialRunner(battle("recovery", "guard", "eldar", 500, **keys), 3)
    in_a_row = runner.rows(0, 6).copy()
    TrialRunner(battle("crusade", "orks", "marines", **keys), 4).rows(0, 1)
    for trial in reversed(range(6)):
        assert (runner.rows(trial, 1)[0] == in_a_row[trial]).all()


def test_an_expert_with_no_rollouts_is_objective_and_with_some_it_is_not():
    def rows(**keys):
        return TrialRunner(battle("recovery", "marines", "orks", 500, **keys), 5).rows(0, 12).copy()

    expert = {"attacker.doctrine": "expert"}
    assert (rows(**expert, **{"doctrines.expert.rollouts": 0}) == rows()).all()
    assert (rows(**expert) != rows()).any()


def test_it_plays_alike_however_long_the_game_is_to_last():
    def moves(last_turn):
        bench = Bench(battle("recovery", "eldar", "guard"))
        bench.battle.last_turn = last_turn
        play.play_on(bench.game)
        return [event["text"] for event in bench.events("move")]

    short, long = moves(5), moves(7)
    assert 0 < len(short) < len(long)
    assert short == long[: len(short)]


def test_it_deploys_alike_whichever_edge_the_enemy_has_picked_in_secret():
    def places(edge, side):
        bench = Bench(battle("recon_in_force", "necrons", "necrons"))
        assert zones.pick_edge(bench.until(Ask.EDGE), edge)
        play.play_on(bench.game)
        placed = [event["text"] for event in bench.events("deploys") if side_of(event) == side]
        return placed[:40]  # later ones may be of the fallen, who get up again

    assert places(0, "defender") == places(2, "defender") != []
    assert places(0, "attacker") != places(2, "attacker")


def test_it_places_markers_alike_whoever_is_to_win_the_first_turn():
    def markers(lucky):
        bench = Bench(battle("domination", "eldar", "necrons"))
        bench.battle.lucky = lucky
        play.play_on(bench.game)
        return [event["text"] for event in bench.events("token")]

    assert markers(0) == markers(1) != []


def test_a_replay_tells_the_role_of_every_unit_that_advances():
    for game in games(battle("pitched_battle", "marines", "tyranids"), 3):
        told, advanced = set(), set()
        for event in timeline(game):
            if event["event"] == "role":
                told.add(event["unit"].split()[-1])
            elif event["event"] == "manoeuvre" and event["gait"] == "advance":
                advanced.add(event["unit"].split()[-1])
        assert advanced
        assert advanced <= told
