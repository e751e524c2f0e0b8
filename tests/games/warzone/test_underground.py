"""Each value is worked out from the rulebook, for the squad described in `squads`."""

import pytest

from sim.core.kernels import records
from sim.games.warzone.rules import rescue
from sim.games.warzone.rules.field import Field, State
from tests.games.warzone.squads import cost, meets, seen
from tests.support import assert_means, scripted


def test_rockfall_is_one_morale_test():
    # A panicked leader has two tries a turn, on 10 and then on 8. The first costs 2 actions and
    # the second 3; if both fail, the other four lose one each and it all starts again.
    panic = (2 * 0.5 + 3 * 0.5 * 0.4 + 7 * 0.5 * 0.6) / (1 - 0.5 * 0.6)
    assert_means(meets("rockfall"), panicked=0.5, actions_lost=0.5 * panic, routed=0, wounds=0)


@pytest.mark.parametrize(("leadership", "panicked"), [(0, 19 / 20), (30, 1 / 20)])
def test_a_natural_1_passes_and_a_natural_20_fails(leadership, panicked):
    assert_means(meets("rockfall", leadership=leadership), 20_000, panicked=panicked)


def test_a_squad_that_has_lost_its_leader_has_one_try_a_turn_to_rally():
    """The blizzard kills the leader of two, and the other fails its test for half strength."""
    led = scripted(meets("rockfall", actions=4), 11, 20, 20, 1)
    assert seen(led, "test", "target") == [10, 10, 8, 6]
    leaderless = scripted(meets("blizzard", fighters=2, actions=4), 16, 1, 20, 20, 1)
    turns = [e["event"] for e in leaderless.events if e["event"] in ("turn", "rally")]
    assert turns == ["turn", "rally", "turn", "rally"]


def test_a_squad_that_can_never_rally_is_unfinished():
    trace = scripted(meets("rockfall", actions=1), 11)
    assert trace.metrics["unfinished"] == 1


@pytest.mark.parametrize("actions", [1, 2, 4])
def test_tremor_floors_everyone(actions):
    trace = scripted(meets("tremor", base={"stand_actions": actions}))
    assert cost(trace) == {"actions_lost": 5 * actions}


@pytest.mark.parametrize(("lasts", "wounds"), [("turn", 1), ("game", 3)])
def test_fumes_wound_the_unconscious(lasts, wounds):
    lone = meets("poison_fumes", {"fumes_lasts": lasts}, fighters=1, wounds=3)
    assert_means(lone, wounds=0.5 * wounds, killed=0.5 * (wounds == 3), stuck=0)


def test_fumes_wound_whoever_is_too_slow_to_leave():
    assert scripted(meets("poison_fumes", fighters=1, move=2), 10).metrics["killed"] == 1


def test_fumes_diagram():
    trace = scripted(meets("poison_fumes", fighters=3, spacing=3), 10, 10, 11)
    assert seen(trace, "drags", "who", "victim") == [(2, 3)]
    assert seen(trace, "thrown", "who", "x") == [(3, 6 + 3 / 2)]
    assert cost(trace) == {"actions_lost": 2 + 1}  # a move and a drag, and standing up


@pytest.mark.parametrize(("spacing", "inside"), [(2, 5), (2.1, 4), (3, 3), (9, 1)])
def test_eruption_reaches_8_pas(spacing, inside):
    squad = meets("eruption", spacing=spacing, base={"half_strength_test": False})
    assert_means(squad, killed=inside / 4, shots_blocked=3 * inside * 3 / 4)


def test_leeches():
    dies = (10 / 20 + 14 / 20 + 18 / 20 + 1) / 4
    assert_means(meets("rock_leeches"), killed=4 * dies)


@pytest.mark.parametrize(("face", "count", "save"), [(5, 1, 10), (6, 2, 6), (15, 3, 2)])
def test_each_leech_takes_an_action(face, count, save):
    lone = meets("rock_leeches", fighters=1, wounds=2)
    assert cost(scripted(lone, face, save)) == {"actions_lost": count}
    assert cost(scripted(lone, face, save + 1)) == {"actions_lost": count, "wounds": 1}


def test_four_leeches_wound_every_turn_until_allies_remove_them():
    alone = scripted(meets("rock_leeches", fighters=1, wounds=4), 16)
    assert (seen(alone, "turn", "turn"), cost(alone)) == ([1, 2, 3, 4], {"wounds": 4, "killed": 1})
    # Two moves and one leech in the first turn, and three leeches in the second.
    helped = scripted(meets("rock_leeches", fighters=2, spacing=7, wounds=4), 16)
    assert seen(helped, "leech_removed", "who", "host") == [(1, 2)] * 4
    assert cost(helped) == {"wounds": 2, "actions_lost": 6}


def test_komodo_dragon_floors_its_first_victim_only():
    squad = meets("komodo_dragon", {"predator_prey": "another"}, wounds=2)
    assert seen(scripted(squad, 11, 11), "knocked_down", "who") == [5]
    assert not seen(scripted(meets("python", wounds=2), 10), "knocked_down", "who")


@pytest.mark.parametrize("infested", [False, True])
def test_a_fighter_saved_by_another_units_medic_still_has_its_leeches_seen_to(infested):
    field = records.pack(Field, figures=[{"state": State.DEAD, "infested": infested}])
    rescue._revive(field, field.figures[0])
    assert field.figures[0].state == State.PRESENT
    assert field.units[0].troubled == field.units[0].needy == infested
