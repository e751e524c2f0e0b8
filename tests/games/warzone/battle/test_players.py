"""What holds of `objective` and `expert`, however their weights are fitted."""

import pytest

import sim
from sim.core.running.trials import TrialRunner
from tests.games.warzone.battle.games import events, small, traces
from tests.games.warzone.battle.verdicts import judge


def reached(keys):
    """The modules whose kernels a battle compiles."""
    program = sim.Warzone(**keys).engine().play
    return " ".join({kernel.function.__module__ for kernel in program.helpers})


def test_no_player_is_compiled_unless_it_plays():
    assert "bots.expert" in reached({"attacker.doctrine": "expert"})
    assert "bots.expert" not in reached({"attacker.doctrine": "basic"})
    assert "bots.basic.player" in reached({"attacker.doctrine": "basic"})
    assert "bots.basic.player" not in reached({})


def test_an_expert_with_no_budget_is_objective_and_with_one_plays_otherwise():
    game = sim.Warzone(**small("rescue", None, 130))
    plain, idle, thinking = (
        TrialRunner(game.changed(keys), 1).rows(0, 10).tolist()
        for keys in (
            {},
            {"attacker.doctrine": "expert", "doctrines.expert.rollouts": 0},
            {"attacker.doctrine": "expert"},
        )
    )
    assert plain == idle != thinking


@pytest.mark.parametrize("scenario", ["last_stand", "exfiltration"])
def test_an_experts_rollouts_leave_no_trace_in_its_game(scenario):
    keys = {"attacker.doctrine": "expert", "defender.doctrine": "expert"}
    game = sim.Warzone(**small(scenario, None, 130), **keys)
    judge(game, traces(game, 1)[0])


def test_a_replay_tells_each_units_role_before_it_moves():
    (trace,) = traces(sim.Warzone(**small("sabotage")), 1)
    unit_of, told = {event["who"]: event["unit"] for event in events(trace, "deploys")}, set()
    for event in events(trace, "role", "move"):
        if event["event"] == "role":
            told.add(event["unit"])
        else:
            assert unit_of[event["who"]] in told
    assert told == set(unit_of.values())
