"""Each value is worked out from the rulebook, for the squad described in `squads`."""

from math import comb

import pytest

from tests.games.warzone.squads import AHEAD, DANGER, PASS, cost, marches, meets, seen
from tests.support import assert_means, scripted


def test_glare_gives_each_fighter_a_d20_of_sight():
    assert_means(meets("glare", pas=10), shots_blocked=15 * 9 / 20, actions_lost=0)
    hidden = sum(pas > sight for pas in range(1, 25) for sight in range(1, 21)) / (24 * 20)
    assert_means(meets("glare", pas=None), shots_blocked=15 * hidden)
    assert seen(scripted(meets("glare", fighters=2), 9, 10), "no_sight", "who") == [1]


def test_glare_never_extends_sight_and_ends_with_the_turn():
    assert not seen(
        scripted(marches(["low_visibility 6"], hazards="1-20 glare"), *DANGER, 20), "shot"
    )
    trace = scripted(marches(hazards="1-20 glare", turns=2), *DANGER, 1, *PASS, 2, 2, 2)
    assert trace.metrics["firepower"] > 0


def test_climbers_leave_a_crevasse_for_three_actions():
    assert cost(scripted(meets("crevasse", spacing=0, climber=True))) == {"actions_lost": 15}
    too_slow = meets("crevasse", fighters=1, climber=True, actions=2)
    assert cost(scripted(too_slow)) == {"actions_lost": 2, "stuck": 1}


@pytest.mark.parametrize(
    ("keys", "failing"),
    [
        ({}, 5),
        ({"survival": 3}, 2),
        ({"survival": 3, "rulings": {"hazard_survival_bonus": False}}, 5),
        ({"survival": 5}, 0),
        ({"survival": 5, "rulings": {"survival_natural_20": True}}, 1),
        ({"armour": 40}, 5),  # a direct wound allows no save
    ],
)
def test_blizzard(keys, failing):
    assert_means(meets("blizzard", **keys), killed=5 * failing / 20)


def test_a_squad_at_half_strength_tests_morale():
    halved = sum(comb(5, dead) * 0.25**dead * 0.75 ** (5 - dead) for dead in (3, 4))
    assert_means(meets("blizzard"), panicked=halved * 13 / 20, routed=0)
    assert_means(meets("blizzard", base={"half_strength_test": False}), panicked=0)


def test_a_medic_has_one_try_from_2_pas_to_save_a_fighter_lost_this_turn():
    squad, third_dies = meets("blizzard", medic=True), (15, 15, 16, 15, 15)
    saved = scripted(squad, *third_dies, 6)
    # The medic's try, and the patient's standing up in the next turn.
    assert cost(saved) == {"wounds": 1, "actions_lost": 1 + 1}
    assert cost(scripted(squad, *third_dies, 7)) == {"wounds": 1, "killed": 1, "actions_lost": 1}
    fourth_dies = 15, 15, 15, 16, 15  # 4 pas from the medic, which is a move away
    assert cost(scripted(squad, *fourth_dies, 7)) == {"wounds": 1, "killed": 1, "actions_lost": 2}
    assert cost(scripted(squad, 15, 16, 15, 15, 15)) == {"wounds": 1, "killed": 1}


def test_mirage_wastes_shots_on_the_ground():
    assert_means(meets("polar_mirage"), actions_lost=15 / 2, killed=0)


def test_mirage_crashes_flyers():
    crashes = 0.5 * (4 / 20 + 1 / 20 * 0.5)
    assert_means(meets("polar_mirage", flyer=True, medic=True), killed=5 * crashes)
    higher = meets("polar_mirage", flyer=True, base={"altitude": 4})
    assert_means(higher, killed=5 * 0.5 * (1 / 20 * 0.5))


@pytest.mark.parametrize(
    ("faces", "killed"),
    [((10,), 0), ((11, 15), 0), ((11, 16), 1), ((11, 19), 1), ((11, 20, 10), 0), ((11, 20, 11), 1)],
)
def test_mirage_diagram(faces, killed):
    trace = scripted(meets("polar_mirage", fighters=1, flyer=True, wounds=3), *faces)
    assert (trace.metrics["killed"], trace.metrics["actions_lost"]) == (killed, 0)


def test_avalanche():
    free, trapped, buried = 1 / 2, 1 / 4, 1 / 4
    assert_means(meets("avalanche", fighters=1), killed=buried, stuck=trapped)
    not_found = trapped + buried + free * 0.75**3
    assert_means(meets("avalanche", fighters=2), killed=2 * buried * not_found)


def test_avalanche_diagram():
    trace = scripted(meets("avalanche", fighters=2), AHEAD, 7, 10, 11, 11, 5)
    assert seen(trace, "thrown", "who", "x", "y") == [(1, 0, 7), (2, 2, 7)]
    assert seen(trace, "buried", "who") == seen(trace, "found", "who") == [2]
    assert cost(trace) == {"actions_lost": 1 + 2}  # the search, and both stand up


def test_avalanche_victim_is_dug_out_in_contact():
    trace = scripted(meets("avalanche", fighters=2), AHEAD, 1, 10, 11, 10)
    assert cost(trace) == {"actions_lost": 3 + 1}


def test_the_buried_take_a_wound_a_turn_until_found():
    fruitless = [6] * 3
    squad = meets("avalanche", fighters=2, wounds=3)
    trace = scripted(squad, AHEAD, 1, 10, 11, 11, *fruitless, *fruitless, 5)
    assert (seen(trace, "wound", "left"), trace.metrics["killed"]) == ([2, 1], 0)


def test_worm_attacks_twice_unless_it_kills():
    burns = 14 / 20
    assert_means(meets("polar_worm"), killed=2 * burns * (1 + (1 - burns) ** 2))
    assert_means(meets("polar_worm", spacing=4), killed=1 - (1 - burns) ** 2)


def test_worm_burns_until_a_save_is_passed():
    trace = scripted(meets("polar_worm", fighters=1, wounds=5), 7, 7, 6, 7, 6)
    assert cost(trace) == {"wounds": 3}
