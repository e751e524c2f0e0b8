"""A designer's hazards, and `curve`, in a battle."""

import random

import pytest

import sim
from tests.games.warzone.battle.games import battle, own, side, traces
from tests.games.warzone.battle.test_invariants import check_rows
from tests.games.warzone.test_own_hazards import BOG_GAS, random_steps

SMALL = {"scenario": "annihilation", "attacker.points": 300, "defender.points": 300, "deadline": 4}
SMALL |= {"attacker.doctrine": "basic", "defender.doctrine": "basic"}


def in_a_bog(steps):
    band = {"automatic": [], "penalties": "1-20 hazard", "hazards": "1-20 own"}
    rules = {"environments": {"bog": {"11-19": band}}, "hazards": {"own": {"steps": steps}}}
    return sim.Warzone(**SMALL, environment="bog", level=11, rules=rules)


def test_a_delayed_step_takes_at_the_turns_end_those_who_failed_and_still_stand():
    tested = 0
    for trace in traces(in_a_bog(BOG_GAS), 5):
        owing, striking = set(), False
        for event in trace.events:
            kind = event["event"], event.get("test")
            striking = kind[0] == "hazard" or (striking and kind[0] in ("test", "knocked_down"))
            if striking and kind[0] == "knocked_down":
                owing.add(event["who"])
            elif kind[0] == "killed":
                owing.discard(event["who"])
            elif kind == ("test", "survival"):
                tested += event["who"] in owing
                owing.discard(event["who"])
            elif kind[0] == "turn":
                assert not owing
    assert tested > 5


@pytest.mark.parametrize("seed", range(10))
def test_any_steps_leave_nothing_behind(seed):
    check_rows(in_a_bog(random_steps(random.Random(seed))))


def test_curve_aims_at_a_battles_result():
    """One marksman shoots another before it can answer, unless it cannot see so far."""
    mild = {"automatic": [], "penalties": "1-20 none", "hazards": "1-20 rockfall"}
    bands = {"15-19": mild, "11-14": mild | {"automatic": ["low_visibility 3"]}}
    duel = [side("attacker", "killer"), side("defender", "dummy", idle=True)]
    keys = {"environment": "fog", "rules.environments.fog": bands, "deadline": 1}
    game = battle(own("annihilation"), *duel, keys).changed({"profiles.killer.move": 1})
    aim = {"metric": "win.attacker", "wanted": "0,0", "bands": True}
    found = sim.curve(game, **aim, trials=50, seed=1).to_dict()
    assert found["rows"][0]["before"] > 0.5
    assert (found["reached"], found["tolerance"]) == (True, 0.05)
    assert "rules.environments.fog.15-19.automatic" in found["edits"]
    assert found["tables"][0]["automatic"][0].startswith("low_visibility")
