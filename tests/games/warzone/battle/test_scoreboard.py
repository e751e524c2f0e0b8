"""What a replay says of the score agrees with what its other events show."""

import pytest

import sim
from sim.reporting.battle.board import Board
from tests.games.warzone.battle.games import PLAYERS, small


def of_kind(events, kind):
    return [event for event in events if event["event"] == kind]


def standing(events, side, measure):
    told = of_kind(events, "standing")
    return [e["points"] for e in told if (e["side"], e["measure"]) == (side, measure)][-1]


@pytest.mark.parametrize("scenario", PLAYERS)
def test_every_game_has_its_goal_a_score_for_each_side_and_names_its_winner(scenario):
    for trial in range(4):
        replay = sim.replay(sim.Warzone(**small(scenario, None, 200)), seed=5, trial=trial)
        kinds = [event["event"] for event in replay.events]
        set_up = replay.events[: kinds.index("turn")]
        assert of_kind(set_up, "goal")
        assert {e["side"] for e in of_kind(set_up, "standing")} == set(Board(set_up).sides)
        [reason] = of_kind(replay.events, "reason")
        winners = [name[4:] for name, won in replay.metrics.items() if won and name[:4] == "win."]
        assert winners == [reason["side"]] if "side" in reason else not winners
        if replay.metrics["end.deadline"] and "ahead" in kinds:
            assert of_kind(replay.events, "ahead")[-1].get("side") == reason.get("side")


def test_the_holders_are_the_defenders_who_stand_in_the_objective():
    events = sim.replay(sim.Warzone(scenario="last_stand"), seed=5).events
    counts = set()
    for moment in (n for n, event in enumerate(events) if event["event"] == "turn_end"):
        board = Board(events[:moment])
        [area] = board.having(what="objective")
        outside = [
            max(
                abs(own["x"] - area["x"]) - area["w"] / 2, abs(own["y"] - area["y"]) - area["h"] / 2
            )
            for own in board.having(what="figure", side=1)
        ]
        told = standing(events[:moment], "defender", "fighters_in_the_objective")
        # Events round places to a tenth.
        assert sum(gap < -0.1 for gap in outside) <= told <= sum(gap < 0.1 for gap in outside)
        counts.add(told)
    assert len(counts) > 1


def test_a_convoy_needs_half_its_points_and_a_score_is_told_only_when_it_changes():
    game = sim.Warzone(**small("ambush", None, 200), rules={"convoy": {"share": 0.5}})
    told = of_kind(sim.replay(game, seed=5).events, "standing")
    through, on_the_way = (
        [e for e in told if e["measure"] == own] for own in ("points_through", "points_on_the_way")
    )
    assert through[0]["needed"] == on_the_way[0]["points"] / 2
    points = [event["points"] for event in on_the_way]
    assert len(points) == len(set(points)) > 1


def test_the_plunder_is_scored_for_kills_as_the_losses_say():
    replay = sim.replay(sim.Warzone(scenario="plunder"), seed=5)
    for side, enemy in [("attacker", "defender"), ("defender", "attacker")]:
        assert standing(replay.events, side, "objects_home") == replay.metrics[f"objects.{side}"]
        kills = standing(replay.events, side, "points_for_kills")
        assert 0 < kills <= replay.metrics[f"points_lost.{enemy}"]  # those who fled score nothing
        assert standing(replay.events, side, "final_score") >= kills
