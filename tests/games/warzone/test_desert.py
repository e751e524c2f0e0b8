"""Each value is worked out from the rulebook, for the squad described in `squads`."""

import math

import pytest

from tests.games.warzone.squads import AHEAD, ALONG, BACK, DANGER, PASS, cost, marches, meets, seen
from tests.support import assert_means, scripted


def deviations(extra=0):
    return [
        (pas * math.cos(math.radians(angle)), pas * math.sin(math.radians(angle)))
        for angle in range(360)
        for pas in range(1 + extra, 11 + extra)
    ]


def test_dust_devil_hides_what_is_behind_it():
    hidden = [y > 0 and abs(x) <= 2.5 for x, y in deviations(extra=6)]
    lone = meets("dust_devil", fighters=1, pas=24)
    assert_means(lone, shots_blocked=3 * sum(hidden) / len(hidden), actions_lost=0)


def test_dust_devil_drifts_after_each_fighter():
    trace = scripted(meets("dust_devil", fighters=3), AHEAD, 1, BACK, ALONG, ALONG)
    assert seen(trace, "drift", "x", "y") == [(-3, 7), (0, 7), (3, 7)]
    assert seen(trace, "no_sight", "who") == [1]
    assert seen(trace, "cloud_gone", "cloud") == ["dust_devil"]


@pytest.mark.parametrize("pit", ["sand_pit", "crevasse"])
@pytest.mark.parametrize(
    ("squad", "lost"),
    [
        ({}, {"actions_lost": 2 * (2 + 1)}),  # two victims to haul out, who then stand up
        ({"spacing": 4}, {"actions_lost": 1 + 2 + 1}),  # one victim, and a move to reach it
        ({"spacing": 0.75}, {"actions_lost": 15, "stuck": 5}),  # nobody is left to help
        ({"flyer": True}, {"actions_lost": 6}),
    ],
)
def test_pits(pit, squad, lost):
    assert cost(scripted(meets(pit, **squad))) == lost


def test_climbing_is_no_help_in_sand():
    assert scripted(meets("sand_pit", fighters=1, climber=True)).metrics["stuck"] == 1


def test_pit_with_self_rescue():
    trace = scripted(meets("sand_pit", {"stuck_rescue": "self"}, fighters=1), 9, 8)
    assert cost(trace) == {"actions_lost": 3 + 3 + 1}


def test_a_rescue_can_span_turns():
    # With one action each: two to haul, during which the victim waits, and one to stand.
    trace = scripted(meets("sand_pit", fighters=2, spacing=3.5, actions=1))
    assert seen(trace, "helps", "who") == [1, 1]
    assert trace.metrics["stuck"] == 0


def test_half_a_rescue_is_forgotten_once_the_victim_is_out():
    # Both comrades begin to haul fighter 3 out, and the nearer one finishes. Then it falls again.
    squad = {"fighters": 3, "spacing": 0.5, "actions": 1, "weapon": "flamer"}
    game = marches(hazards="1-20 sand_pit", squad=squad, range=3, turns=5)
    game = game.changed({"rules.hazards.sand_pit.radius": 0})
    trace = scripted(game, *DANGER, *PASS, *PASS, *DANGER, *PASS)
    assert seen(trace, "helps", "who") == [2, 1, 2] * 2


def test_mud_torrent_floors_those_within_6_of_the_marker():
    spots = deviations()
    swept = sum(math.hypot(x - at, y) <= 6 + 1e-9 for x, y in spots for at in (0, 2, 4, 6, 8))
    assert_means(meets("mud_torrent"), actions_lost=swept / len(spots), wounds=0)
    assert cost(scripted(meets("mud_torrent", size=3), ALONG, 4, 5)) == {}


def test_mud_torrent_diagram():
    trace = scripted(meets("mud_torrent", fighters=3), BACK, 4, 7)
    assert seen(trace, "thrown", "who", "x", "y") == [(1, -7, 0), (2, -5, 0)]
    assert cost(trace) == {"actions_lost": 2}


def test_barbed_vines_entangle_the_standing_without_a_wound():
    def lost(actions, held):
        if not actions:
            return held / 0.4  # it struggles on in later turns
        if held:
            return 1 + 0.4 * lost(actions - 1, False) + 0.6 * lost(actions - 1, True)
        return 0.5 * lost(actions - 1, False) + 0.5 * (1 + lost(actions - 1, True))

    assert_means(meets("barbed_vines", fighters=1), actions_lost=lost(3, False), wounds=0, stuck=0)


@pytest.mark.parametrize("medic", [False, True])
def test_barbed_vines_tear_apart_those_in_cover(medic):
    assert_means(meets("barbed_vines", posture="cover", medic=medic), killed=5 * 12 / 20)


def test_barbed_vines_helper_saves_then_adds_the_victims_force():
    trace = scripted(meets("barbed_vines", fighters=2), 11, 9, 9, 10, 12, 10)
    assert seen(trace, "test", "who", "test", "target")[3:5] == [
        (2, "armour", 10),
        (2, "strength", 12),
    ]
    assert cost(trace) == {"actions_lost": 3 + 2}


def test_vipers_kill_a_lone_fighter_only_by_coma():
    survives = sum(0.95**bites for bites in (1, 2, 3, 4)) / 4
    assert_means(meets("sand_vipers", fighters=1), killed=1 - survives)


def test_vipers_go_round_from_the_leader_until_all_have_bitten():
    trace = scripted(meets("sand_vipers", fighters=3), 6, 10, 11, 10, 10, 11, 4, 4)
    assert seen(trace, "viper", "who") == [1, 2, 3, 1, 2]
    assert (seen(trace, "venom", "who"), cost(trace)) == ([2, 2], {})


@pytest.mark.parametrize(
    ("squad", "faces", "floored", "lost"),
    [
        ({}, (4,), [], {}),
        ({}, (5, 8), [2], {"actions_lost": 1}),  # a charge at COM 7 + 1, with no save
        ({}, (9, 9), [], {}),
        ({"spacing": 5}, (9,), [1], {"actions_lost": 1}),  # too far to charge, so it dives
        ({}, (10, 10), [], {"actions_lost": 1}),
        ({}, (14, 11, 10), [], {"actions_lost": 3, "panicked": 1}),
        ({}, (15, 9, 9), [], {"wounds": 1, "killed": 1}),
        ({}, (19, 9, 8), [], {}),
        ({}, (19, 1, 5), [], {"wounds": 1, "killed": 1}),  # a natural 1 adds 4 DOM
        ({"weapon": "rocket"}, (15, 8, 11), [], {"wounds": 1, "killed": 1}),  # too near: a blow
        ({}, (20,), [1], {"actions_lost": 3, "wounds": 1, "killed": 1}),
        ({"wounds": 2}, (20,), [1], {"actions_lost": 4, "wounds": 1}),
    ],
)
def test_each_venom_on_the_leader(squad, faces, floored, lost):
    trace = scripted(meets("sand_vipers", **squad), 5, 11, *faces)
    assert (seen(trace, "knocked_down", "who"), cost(trace)) == (floored, lost)


def test_two_who_bleed_make_one_morale_test():
    assert cost(scripted(meets("sand_vipers"), 6, 11, 11, 10, 10, 10)) == {"actions_lost": 2}


@pytest.mark.parametrize(("lasts", "lost"), [("turn", 15), ("next_turn", 30)])
def test_sandstorm_ends_the_turn(lasts, lost):
    assert cost(scripted(meets("sandstorm", {"sandstorm_lasts": lasts}))) == {"actions_lost": lost}


def test_sandstorm_grounds_flyers_for_their_next_activation():
    hazards, mirage = "1 sandstorm; 2-20 polar_mirage", (20, 20, 2)
    game = marches(hazards=hazards, squad={"flyer": True, "actions": 1}, turns=3)
    # On the ground a failed test loses the shot. In the air it brings a dive.
    trace = scripted(game, *DANGER, *mirage, 11, *mirage, 11, 1, 10)
    assert (seen(trace, "lands", "who"), seen(trace, "dive", "left")) == ([1], [1])
