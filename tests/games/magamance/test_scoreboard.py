"""What a replay says of the score agrees with its other events, and with the game's result."""

import pytest

import sim

SIDES = ("attacker", "defender")
RULES = sim.Mission().rules.missions
ONE_OF_EACH = {str(own.objective): name for name, own in RULES.items()}


@pytest.mark.parametrize("objective", ONE_OF_EACH)
def test_the_score_runs_from_the_goal_to_the_result(objective):
    replay = sim.replay(sim.Mission(mission=ONE_OF_EACH[objective]), seed=5)
    points, holders, lost, leader, goals = {}, {}, dict.fromkeys("AD", 0), None, 0
    for event in replay.events:
        match event:
            case {"event": "goal"}:
                goals += 1
            case {"event": "standing"}:
                points[event["side"]] = event["points"]
            case {"event": "holds"}:
                holders[event["token"]] = event.get("side")
            case {"event": "ahead"}:
                leader = event.get("side")
            case {"event": "unit_lost"}:
                lost[event["unit"].split()[-1][0]] += 1
            case {"event": "turn" | "reason"}:
                assert goals == 2
                if objective in ("capture", "control", "secure"):
                    assert points == {side: [*holders.values()].count(side) for side in SIDES}
                    assert holders
                elif objective == "kills":  # and more, for units that are falling back
                    assert points["attacker"] >= lost["D"]
                    assert points["defender"] >= lost["A"]
    assert points == {side: pytest.approx(replay.metrics[f"score.{side}"]) for side in SIDES}
    winner = next((side for side in SIDES if replay.metrics[f"win.{side}"]), None)
    [reason] = [event for event in replay.events if event["event"] == "reason"]
    assert leader == reason.get("side") == winner
