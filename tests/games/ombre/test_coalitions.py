"""Two to eight coalitions, their maps, and ties."""

from collections import Counter

import pytest

import sim
from sim.games.ombre.files import maps
from tests.games.ombre.referee import EIGHT
from tests.support import assert_means, means


def turns_into_itself(drawn, coalitions, images=()):
    """Whether each hex has an image in the next empire, with its terrain and its neighbours."""
    if len(images) == len(drawn.hexes):
        return True
    neighbours, number = drawn.neighbours(), len(images)
    wanted = (drawn.hexes[number].owner + 1) % coalitions, drawn.hexes[number].terrain
    return any(
        turns_into_itself(drawn, coalitions, (*images, image))
        for image, hex_ in enumerate(drawn.hexes)
        if (hex_.owner, hex_.terrain) == wanted and image not in images
        if all(
            (n in neighbours[number]) == (own in neighbours[image]) for n, own in enumerate(images)
        )
    )


@pytest.mark.parametrize("coalitions", range(2, 9))
def test_each_ring_is_fair(coalitions):
    drawn = maps.load("ring", coalitions)
    yellows = [hex_.terrain for hex_ in drawn.hexes if hex_.owner == 0]
    assert sorted(yellows) == ["", "", "", "c", "r", "w"]
    assert turns_into_itself(drawn, coalitions)
    assert (maps.load("blocks", coalitions) == drawn) == (coalitions != 4)
    mean = means(sim.Ombre(coalitions=coalitions, map="ring"), 20_000)
    wins = [mean[f"win.{colour}"] for colour in EIGHT[:coalitions]]
    assert sum(wins) + mean["tie"] == pytest.approx(1)
    assert max(wins) - min(wins) < 0.02


def test_the_map_of_blocks_has_no_such_turn():
    assert not turns_into_itself(maps.load("blocks"), 4)


@pytest.mark.parametrize("coalitions", range(2, 9))
def test_a_round_robin_has_each_pair_and_each_bye_once(coalitions):
    rounds = coalitions - 1 + coalitions % 2
    events = sim.replay(sim.Ombre(coalitions=coalitions, turns=rounds), seed=2).events
    met = Counter((e["colour"], e["opponent"]) for e in events if e["event"] == "meeting")
    assert list(met.values()) == [1] * (coalitions * (coalitions - 1) // 2)
    byes = [event["colour"] for event in events if event["event"] == "bye"]
    assert sorted(byes) == sorted(EIGHT[:coalitions] * (coalitions % 2))


def test_the_pairs_of_the_starting_turn_can_be_given():
    keys = {"start.pairs": "purple blue red green", "purple.duels_won": 4, "duels.bye": 3}
    campaign = sim.Ombre(coalitions=5, turns=1, **keys)
    assert_means(campaign, 10, **{"duels.yellow": 3, "duels.purple": 4, "duels.blue": 1})


def test_a_coalition_that_is_not_on_the_map_or_not_in_play_is_named():
    usual = sim.run("ombre", trials=1).to_dict()
    assert usual["warnings"] == []
    assert [key for key in usual["stand_ins"] if key.endswith(".skill")] == [
        f"{colour}.skill" for colour in EIGHT[:4]
    ]
    [landless] = sim.run(sim.Ombre(map="A B\n C C"), trials=1).warnings
    assert landless.startswith("green has no hex on this map")
    [absent] = sim.Ombre(coalitions=3, green={"skill": 1}).warnings()
    assert absent.startswith("green is not among the 3 coalitions")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"coalitions": 9}, "from 2 to 8, not 9"),
        ({"coalitions": 5, "map": "pinwheel"}, "pinwheel seats 4 coalitions, not 5"),
        ({"coalitions": 5, "map": "A B\n C D"}, "4 hexes cannot seat 5 coalitions"),
        ({"map": "A B\n E D"}, r"hex 2 belongs to E \(purple\), .* set coalitions=5"),
        ({"coalitions": 3, "start.opponent": "green"}, "green is not among the 3 coalitions"),
        ({"coalitions": 6, "start.pairs": "red blue"}, "must name 6 different coalitions"),
        ({"start.pairs": "red blue green yellow", "start.opponent": "red"}, "give only one"),
    ],
)
def test_a_table_that_cannot_be_seated_is_refused(keys, said):
    with pytest.raises(sim.InputError, match=said):
        sim.Ombre(**keys)


@pytest.mark.parametrize(
    ("keys", "outcome"),
    [
        ({}, "tie"),
        ({"rulings.tie_break": "hexes"}, "win.blue"),
        ({"rulings.tie_break": "duels"}, "win.yellow"),
        ({"rulings.tie_break": "duels", "blue.earlier_duels": 1}, "tie"),
        ({"rulings.tie_break": "duels", "blue.earlier_duels": 2}, "win.blue"),
    ],
)
def test_a_tie_for_first(keys, outcome):
    """Both have a power of 3 and nothing to spend. Yellow has a city, and one duel more."""
    level = {"map": "A+city A B B B\n", "start.opponent": "blue", "yellow.duels_won": 3}
    idle = {"rules.turn.actions_per_win": 0, "rules.turn.free_builds": 0}
    assert_means(sim.Ombre(coalitions=2, turns=1, **level, **idle, **keys), 5, **{outcome: 1})
