"""Each value is worked out from the rulebook, for the squad described in `squads`."""

import pytest

import sim
from tests.games.warzone.squads import AHEAD, ALONG, DANGER, cost, marches, meets, seen
from tests.support import assert_means, means, scripted

SELF = {"stuck_rescue": "self"}


@pytest.mark.parametrize(
    ("keys", "failing"),
    [
        ({}, 5),
        ({"survival": 3}, 2),
        ({"survival": 3, "rulings": {"hazard_survival_bonus": False}}, 5),
    ],
)
def test_swarm_wastes_actions_until_everyone_is_out(keys, failing):
    moves_out = 3 + 2 + 1 + 1  # from 0, 2, 4 and 6 pas to beyond 6
    lost = moves_out * failing / (20 - failing)
    assert_means(meets("insect_swarm", **keys), actions_lost=lost, wounds=0)


def test_swarm_outlasts_the_turn():
    trace = scripted(meets("insect_swarm", fighters=1), 15, 16, 15, 15)
    assert seen(trace, "turn", "turn") == [1, 2]
    assert cost(trace) == {"actions_lost": 1}


@pytest.mark.parametrize(("pas", "shots"), [(12, 1), (13, 0)])
def test_swarm_cuts_sight_to_12(pas, shots):
    unable_to_leave = marches(["exhaustion"], hazards="1-20 insect_swarm", range=pas)
    trace = scripted(unable_to_leave, *DANGER, 15, *[10] * shots)
    assert len(seen(trace, "shot", "roll")) == shots


def test_vine_floors_on_one_failure_and_holds_on_two():
    floored, held = 0.6 * 0.4, 0.6 * 0.6
    lone = meets("strangling_vine", fighters=1)
    assert_means(lone, stuck=held, actions_lost=floored + 3 * held, killed=0)
    # Each try takes a whole activation, and then the fighter must stand up.
    lone = meets("strangling_vine", SELF, fighters=1)
    assert_means(lone, stuck=0, actions_lost=floored + held * (3 / 0.4 + 1))


def test_vine_spares_force_7():
    assert not any(means(meets("strangling_vine", strength=7), 1000).values())
    assert_means(meets("strangling_vine", fighters=1, strength=6), stuck=0.4 * 0.4)


def test_vine_tests_the_rescuer_too():
    freed = scripted(meets("strangling_vine", fighters=2), 8, 9, 9, 8)
    assert cost(freed) == {"actions_lost": 3}  # a move, a cut, and standing up
    caught = scripted(meets("strangling_vine", fighters=2), 8, 9, 9, 9, 9)
    assert cost(caught) == {"actions_lost": 6, "stuck": 2}


def test_a_rescuer_caught_on_the_way_has_no_whole_activation_to_free_itself():
    squad = meets("strangling_vine", SELF, fighters=2)
    trace = scripted(squad, 8, 9, 9, 9, 9, 9, then_random=True)
    first_turn = trace.events[: [e["event"] for e in trace.events].index("turn_end")]
    assert [e["who"][-1] for e in first_turn if e["event"] == "test"] == list("122112")


@pytest.mark.parametrize("wounds", [1, 3])
def test_quicksand_drowns_a_lone_fighter(wounds):
    lone = meets("quicksand", fighters=1, wounds=wounds)
    assert_means(lone, killed=1, wounds=wounds, actions_lost=3 * 2 * wounds)


def test_quicksand_with_self_rescue():
    sinks = 0.6 * 0.5
    assert_means(meets("quicksand", SELF, fighters=1), killed=sinks / (sinks + 0.4))


def test_quicksand_takes_those_within_3_of_the_farthest():
    trace = scripted(meets("quicksand"))
    assert seen(trace, "held", "who") == seen(trace, "freed", "who") == [4, 5]
    assert seen(scripted(meets("quicksand", spacing=3), then_random=True), "held", "who") == [4, 5]
    assert seen(scripted(meets("quicksand", spacing=3.1)), "held", "who") == [5]


def test_a_rescuer_leaves_nobody_to_a_comrade_who_cannot_act_this_turn():
    # The leader frees fighter 2, who acts next turn, steps forward and frees fighter 3.
    trace = scripted(meets("quicksand", spacing=1), 10, 11, then_random=True)
    assert seen(trace, "helps", "who", "victim")[:2] == [(1, 2), (1, 3)]
    assert seen(trace, "test", "who", "passed")[:2] == [(4, True), (5, False)]
    assert trace.metrics["killed"] == 1


def test_plant_matters_when_it_rises_within_6():
    result = sim.run(meets("carnivorous_plant", fighters=1), trials=100_000, seed=1)
    untroubled = result.distribution("actions_lost").set_index("value").share[0]
    assert untroubled == pytest.approx(4 / 10, abs=0.007)
    trace = scripted(meets("carnivorous_plant", fighters=1), AHEAD, 7)
    assert (seen(trace, "plant_gone", "killed"), cost(trace)) == ([False], {})


def test_plant_dies_of_three_wounds():
    trace = scripted(meets("carnivorous_plant", fighters=1), AHEAD, 6, *[9, 13] * 3)
    assert seen(trace, "plant_save", "target", "left") == [(12, 2), (12, 1), (12, 0)]
    assert (seen(trace, "plant_gone", "killed"), cost(trace)) == ([True], {"actions_lost": 3})


def test_plant_attacks_at_the_end_of_every_turn():
    misses = [19] * 3
    lone = meets("carnivorous_plant", fighters=1)
    trace = scripted(lone, AHEAD, 6, *misses, 16, *misses, 15, 3, *misses, 15, 4)
    assert seen(trace, "plant_attack", "target", "hit") == [(15, False), (15, True), (15, True)]
    assert seen(trace, "blow", "target") == [7] * 6  # once charged, it cannot shoot
    assert cost(trace) == {"wounds": 1, "killed": 1, "actions_lost": 9}


@pytest.mark.parametrize(
    ("squad", "killed"),
    [
        ({}, 2.5 * 0.6**2),
        ({"medic": True}, 2.5 * 0.6**2),  # the dead are removed at once
        ({"fighters": 2}, 1.75 * 0.6**2),
        ({"size": 1}, 2.5),
        ({"size": 3}, 0),
    ],
)
def test_devils(squad, killed):
    assert_means(meets("venusian_devil", **squad), killed=killed, wounds=killed)


@pytest.mark.parametrize(
    ("faces", "x", "lost"),
    [
        ((8,), 5, {"actions_lost": 1}),
        ((9, 8), 8, {"actions_lost": 2}),
        ((9, 9), 11, {"actions_lost": 2, "wounds": 1}),
    ],
    ids="ABC",
)
def test_devil_diagram(faces, x, lost):
    trace = scripted(meets("venusian_devil", fighters=2, wounds=2), 5, *faces)
    assert (seen(trace, "thrown", "who", "x", "y"), cost(trace)) == ([(2, x, 0)], lost)


def test_devils_take_the_leader_last():
    trace = scripted(meets("venusian_devil", fighters=3), 16, 1, 1, ALONG, 1)
    assert seen(trace, "devil", "who") == [3, 2, 1]


@pytest.mark.parametrize("predator", ["python", "komodo_dragon"])
@pytest.mark.parametrize(("fear", "first_fails"), [("at_once", 0.75), ("next_test", 0.5)])
def test_predators(predator, fear, first_fails):
    routed = first_fails * 0.75
    squad = meets(predator, {"predator_fear": fear})
    assert_means(squad, killed=1 + first_fails + routed, panicked=first_fails, routed=routed)


@pytest.mark.parametrize(
    ("prey", "victims", "targets"),
    [("wounded", [5, 5, 4], [10, 5]), ("another", [5, 4, 3], [10, 10])],
)
def test_python_picks_the_wounded_then_the_farthest(prey, victims, targets):
    trace = scripted(meets("python", {"predator_prey": prey}, wounds=2), 11, 11)
    assert seen(trace, "predator", "who") == victims
    assert seen(trace, "test", "target") == targets


@pytest.mark.parametrize("predator", ["python", "komodo_dragon"])
def test_a_predator_takes_a_new_victim_each_time(predator):
    assert seen(scripted(meets(predator, wounds=2), 11, 11), "predator", "who") == [5, 4, 3]


def test_the_routed_are_not_killed():
    trace = scripted(meets("python"), 6, 6)
    assert seen(trace, "flees", "who") == [1, 2]
    assert cost(trace) == {"wounds": 3, "killed": 3, "actions_lost": 6, "panicked": 1, "routed": 1}
