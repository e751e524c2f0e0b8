"""Starting from the middle of a campaign."""

import pytest

import sim
from tests.support import assert_means

# The last action of the campaign. Yellow has power 3, blue 4, red and green 1.
LAST_ACTION = {
    "map": "A+bunker A A Br\n C B+city B D",
    "start.turn": 4,
    "start.opponent": "red",
    "start.order": "yellow",
    "start.builds": 1,
    "start.attempts": 2,
    "yellow.duels_won": 3,
}


def events(kind, trial=0, **keys):
    log = sim.replay(sim.Ombre(**keys), seed=1, trial=trial).events
    return [event for event in log if event["event"] == kind]


def test_a_chosen_action_is_played_first():
    position = sim.Ombre(**LAST_ACTION, **{"start.action": "Build Cité on hex 0"})
    assert_means(position, 100, **{"tie": 1, "power.yellow": 4, "builds.yellow.city": 1})


def test_given_duels_are_not_fought_again_and_the_other_pair_is():
    keys = {"start": {"turn": 4, "opponent": "green"}, "yellow": {"duels_won": 4}}
    assert [(e["colour"], e["opponent"]) for e in events("meeting", **keys)] == [("blue", "red")]
    wins = {event["colour"]: event["wins"] for event in events("phase", **keys)}
    assert (wins["yellow"], wins["green"]) == (4, 1)


def test_only_those_listed_act_and_in_that_order():
    keys = {"start": {"turn": 4, "opponent": "red", "order": "green red blue"}}
    phases = events("phase", green={"duels_won": 1}, **keys)
    assert [event["colour"] for event in phases] == ["green", "red", "blue"]


def test_the_round_robin_goes_on_from_the_opponents_already_met():
    for trial in range(10):
        meetings = events("meeting", trial, start={"turn": 2, "met": "red", "opponent": "green"})
        assert [e["opponent"] for e in meetings if e["colour"] == "yellow"][:2] == ["green", "blue"]


def test_builds_already_used_count_against_the_cap():
    keys = {"start": {"turn": 2}, "red": {"strategy": "turtle", "built": {"generator": 1}}}
    built = sim.run(sim.Ombre(**keys), trials=200, seed=1).distribution("builds.red.generator")
    assert built["value"].max() == 1


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"start.action": "conquer 0"}, "yellow cannot play .conquer 0.: it owns hex 0"),
        ({"start.action": "conquer 8"}, "hexes go from 0 to 7"),
        (
            {"start.action": "conquer 4", "start.attempts": 3, "start.builds": 0},
            "no duel won is left",
        ),
        ({"start.action": "bunker 1", "start.attempts": 3}, "no action left"),
        ({"start.action": "bunker 4"}, "hex 4 is red's"),
        ({"start.action": "factory 0"}, "hex 0 already holds a bunker"),
        ({"start.action": "city 1"}, "a city needs a bunker"),
        ({"start.action": "mine 1"}, "a mine needs river or carbonite"),
        ({"start.action": "city 0", "yellow.built.city": 2}, "used its 2 builds of a city"),
        (
            {"start.action": "bunker 0", "map": "Ar B\n", "rulings.build_on_ruins": "forbidden"},
            "rulings.build_on_ruins forbids it",
        ),
        (
            {"map": "Ar+bunker B\n", "rulings.build_on_ruins": "forbidden"},
            "hex 0 has a bunker on ruins",
        ),
        ({"start.action": "conquer"}, 'expected "conquer 9"'),
        ({"start.turn": 5}, "start.turn: must be at most turns"),
        ({"start.opponent": "yellow"}, "cannot meet itself"),
        ({"start.opponent": None}, "start.opponent: is needed"),
        ({"start.order": "yellow yellow"}, "names a coalition twice"),
        ({"start.order": "blue"}, "blue.duels_won: is needed"),
        ({"start.order": ""}, "start.order: is needed"),
        ({"start.met": "red blue green red"}, "names 4 opponents before turn 4"),
        ({"start.taken": 3}, "at most start.attempts"),
        ({"start.builds": 3}, "3 is too few to pay"),
        ({"red.duels_won": 3}, "fight 5 duels, so cannot win 6"),
        ({"red.built.mine": 3}, "red.built.mine: must be at most rules.buildings.cap"),
    ],
)
def test_an_impossible_position_is_refused(changes, said):
    with pytest.raises(sim.InputError, match=said):
        sim.replay(sim.Ombre(**LAST_ACTION | changes), seed=1)
