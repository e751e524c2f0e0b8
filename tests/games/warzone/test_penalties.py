"""The ten penalties, night and their rulings, on scripted dice."""

import pytest

import sim
from tests.games.warzone.squads import DANGER, FAIL, PASS, marches, seen
from tests.support import scripted

MISS = 12  # and no jam


def effects(automatic, rolled="none", **keys):
    """After a failed test: the first score to hit, the actions left, and the pas covered."""
    trace = scripted(marches(automatic, rolled, **keys), *FAIL, then_random=True)
    scores = seen(trace, "shot", "target")
    actions = 3 - trace.metrics["actions_lost"]
    return scores[0] if scores else None, actions, round(trace.metrics["distance"] * 9)


@pytest.mark.parametrize(
    ("penalty", "expected"),
    [
        ("none", (8, 3, 9)),
        ("low_morale -4", (8, 3, 9)),
        ("slowed -1", (8, 3, 6)),
        ("slowed -5", (8, 3, 3)),  # DEP stays at 1
        ("hard_fighting -3", (5, 3, 9)),
        ("fatigue", (8, 2, 6)),
        ("fever", (4, 2, 6)),
        ("exhaustion", (2, 1, 0)),
        ("low_visibility 10", (8, 3, 9)),
        ("low_visibility 9", (None, 3, 9)),
        ("no_comms", (8, 3, 9)),
    ],
)
def test_each_penalty_whether_automatic_or_rolled(penalty, expected):
    assert effects([penalty]) == effects([], penalty) == expected


@pytest.mark.parametrize(
    ("automatic", "target"),
    [(["low_morale -3"], 7), (["fever"], 6), (["exhaustion"], 4), (["low_morale -3", "fever"], 3)],
)
def test_penalties_to_leadership(automatic, target):
    trace = scripted(marches(automatic), *DANGER, 1, then_random=True)
    assert seen(trace, "test", "test", "target") == [("morale", target)]


@pytest.mark.parametrize(
    ("automatic", "target"), [("hard_fighting -3", 5), ("fever", 4), ("jamming", 8)]
)
def test_penalties_to_combat(automatic, target):
    game = marches([automatic], hazards="1-20 sand_vipers", squad={"fighters": 2})
    trace = scripted(game, *DANGER, 1, 11, 5, then_random=True)  # the leader charges its friend
    assert seen(trace, "blow", "target") == [target]


@pytest.mark.parametrize(
    ("automatic", "rolled", "heavier", "added"),
    [
        ("hard_fighting -2", "hard_fighting -3", (5, 3, 9), (3, 3, 9)),
        ("hard_fighting -3", "hard_fighting -2", (5, 3, 9), (3, 3, 9)),
        ("slowed -1", "slowed -1", (8, 3, 6), (8, 3, 3)),
        ("fatigue", "fatigue", (8, 2, 6), (8, 1, 3)),
        ("fatigue", "fever", (4, 2, 6), (4, 1, 3)),
        ("fatigue", "exhaustion", (2, 1, 0), (None, 0, 0)),
        ("low_visibility 9", "low_visibility 12", (None, 3, 9), (None, 3, 9)),
    ],
)
def test_stacking(automatic, rolled, heavier, added):
    assert effects([automatic], rolled) == heavier
    assert effects([automatic], rolled, rulings={"penalty_stacking": "add"}) == added


@pytest.mark.parametrize(
    ("kinds", "score", "actions"),
    [("by_kind", -9, 2), ("by_characteristic", -5, 2), ("by_id", -9, 1)],
)
def test_jungle_11_with_fever(kinds, score, actions):
    game = sim.March(
        level=11, turns=1, range=3, squad={"fighters": 1}, rulings={"penalty_kinds": kinds}
    )
    trace = scripted(game, *FAIL, *[MISS] * actions)
    assert seen(trace, "shot", "target") == [8 + 1 + score] * actions


@pytest.mark.parametrize(
    ("rulings", "scores"),
    [
        ({}, [6, 8, 6]),
        ({"penalty_lasts": "game"}, [6, 6, 6]),
        ({"penalty_lasts": "game", "penalty_stacking": "add"}, [6, 6, 4]),
    ],
)
def test_how_long_a_penalty_lasts(rulings, scores):
    game = marches([], "hard_fighting -2", squad={"actions": 1}, turns=3, rulings=rulings)
    trace = scripted(game, *FAIL, MISS, *PASS, MISS, *FAIL, MISS)
    assert seen(trace, "shot", "target") == scores


@pytest.mark.parametrize(
    ("automatic", "keys", "score"),
    [
        ([], {"range": 12}, 8 - 4),
        ([], {"range": 13}, None),
        ([], {"range": 13, "target_fired": True}, 8 - 2 - 8),
        ([], {"range": 12, "target_fired": True}, 8 - 4),
        (["low_visibility 18"], {"range": 19, "target_fired": True}, None),
        (["low_visibility 9"], {}, None),
        (["hard_fighting -3"], {}, 8 - 4),
        (["hard_fighting -5"], {}, 8 - 5),
        (["hard_fighting -3"], {"rulings": {"night_stacking": "add"}}, 8 - 7),
        (["fever"], {}, 8 - 4 - 4),
    ],
)
def test_night(automatic, keys, score):
    assert effects(automatic, night=True, **keys)[0] == score


def test_a_jam_loses_the_action_and_spoils_the_next_shot_of_the_turn():
    trace = scripted(marches(["jamming"], turns=2), *PASS, 16, 15, 16, *PASS, 15, 15, 15)
    assert seen(trace, "shot", "target") == [8 - 4, 8, 8, 8]
    assert trace.metrics["actions_lost"] == 2


@pytest.mark.parametrize(
    ("threshold", "jams"), [("level", [16, 18, 19]), ("level_and_bonus", [19])]
)
def test_jam_threshold(threshold, jams):
    game = marches(["jamming"], squad={"survival": 3}, rulings={"jam_threshold": threshold})
    assert seen(scripted(game, *PASS, 16, 18, 19), "jam", "roll") == jams


def test_a_natural_20_spoils_the_next_shot_even_next_turn():
    trace = scripted(marches(squad={"actions": 2}, turns=2), *PASS, MISS, 20, *PASS, MISS, MISS)
    assert seen(trace, "shot", "target") == [8, 8, 4, 8]


def fainting(turns, rulings=None, **squad):
    flamers = {"fighters": 3, "weapon": "flamer"} | squad  # whose shots roll no dice
    return marches([], "fainting", squad=flamers, range=3, turns=turns, rulings=rulings or {})


def test_the_fainted_stay_down_without_a_medic():
    trace = scripted(fainting(3, survival=2), *FAIL, 17, 17, 18, *PASS, *PASS)
    assert (trace.metrics["actions_lost"], trace.metrics["killed"]) == (9, 0)


def test_a_medic_puts_the_fainted_back_on_their_feet():
    trace = scripted(fainting(3, medic=True), *FAIL, 15, 15, 16, *PASS, *PASS)
    assert seen(trace, "helps", "who", "victim") == [(2, 3)]
    assert trace.metrics["actions_lost"] == 2 + 3  # the medic's move and care, the patient's turn


def test_the_fainted_may_wake_on_a_later_test():
    game = fainting(3, {"fainting_recovery": "retest"})
    trace = scripted(game, *FAIL, 15, 15, 16, 16, *PASS, 15, *PASS)
    assert trace.metrics["actions_lost"] == 3 + 3 + 1


def test_the_panicked_do_not_advance():
    trace = scripted(marches(squad={"fighters": 2}), *DANGER, 11, 11, 11, MISS, MISS)
    assert (trace.metrics["distance"], trace.metrics["actions_lost"]) == (0, 3 + 1)
