"""Binding plans, plans that a designer gives, and a function's plan and memory."""

import numpy as np
import pytest

import sim
from sim import OmbreMove
from tests.games.ombre.referee import BLOCKS
from tests.games.ombre.variants import everyone, refereed
from tests.support import means, scripted

BINDING = {"rulings.planning": "binding"}
# Red, then yellow. Hex 0 is red's, 1 yellow's, 2 blue's ruins, and 3 to 5 are green's.
EXAMPLE = {
    "map": "C A Br\n D D D",
    "turns": 1,
    "start": {"opponent": "blue", "order": "red yellow"},
    "yellow.duels_won": 3,
    "red.duels_won": 1,
    "red.plan": "pass",
} | BINDING


def actions(events, colour="yellow"):
    return [
        (event.get("building", event["event"]), event["hex"])
        for event in events
        if event["event"] in ("attack", "built") and event["colour"] == colour
    ]


def plan_of(colour, events):
    start = next(n for n, e in enumerate(events) if e["event"] == "plan" and e["colour"] == colour)
    end = next(n for n, e in enumerate(events) if n > start and e["event"] != "planned")
    return [event["text"] for event in events[start + 1 : end]]


def test_the_worked_example_as_a_plan():
    keys = EXAMPLE | {"yellow.plan": "conquer 0; conquer 2 retry; pass", "rules.conquest.ruins": -1}
    trace = scripted(sim.Ombre(**keys), 2, 1, 1, 1, 3, 3)
    assert [e["needed"] for e in trace.events if e["event"] == "conquest_roll"] == [3, 4, 5]
    assert actions(trace.events) == [("attack", 0), ("attack", 2), ("attack", 2)]


def test_without_retry_it_goes_on_and_an_illegal_entry_is_skipped():
    keys = EXAMPLE | {"yellow.plan": "conquer 2; bunker 2; conquer 1; bunker 1; pass"}
    trace = scripted(sim.Ombre(**keys), 1, 1)
    assert actions(trace.events) == [("attack", 2), ("bunker", 1)]
    assert [e["entry"] for e in trace.events if e["event"] == "skipped"] == [2, 3]


def test_an_entry_can_take_back_a_hex_that_is_lost_meanwhile():
    keys = EXAMPLE | {"red.plan": "conquer 1; pass", "yellow.plan": "conquer 1; pass"}
    assert actions(scripted(sim.Ombre(**keys), 6, 6, 6, 6).events) == [("attack", 1)]
    assert actions(scripted(sim.Ombre(**keys), 1, 1).events) == []


@pytest.mark.parametrize("strategy", ["random", "greedy", "lookahead", "expert"])
def test_no_planner_sees_a_rivals_plan(strategy):
    def planned(rivals_plan, trial):
        keys = EXAMPLE | {"red.plan": rivals_plan, "yellow.strategy": strategy}
        return plan_of("yellow", sim.replay(sim.Ombre(**keys), seed=1, trial=trial).events)

    for trial in range(5):
        assert planned("conquer 1 retry; pass", trial) == planned("pass", trial) != []


def test_a_planner_expects_to_lose_its_city_and_plans_to_take_it_back():
    keys = EXAMPLE | {"map": "C A+city A\n D A B"}
    events = sim.replay(sim.Ombre(**keys), seed=1).events
    assert plan_of("yellow", events)[0] == "Attack hex 1, until it falls"


def test_in_live_play_the_strategy_spends_what_a_plan_leaves():
    keys = EXAMPLE | {"rulings.planning": "live", "yellow.plan": ["Usine 1"]}
    mean = means(sim.Ombre(**keys | {"yellow.strategy": "raider"}), 20)
    assert (mean["builds.yellow.factory"], mean["attempts.yellow"]) == (1, 3)


def test_binding_plans_cut_the_edge_of_acting_last_among_regicides():
    def edge(planning):
        keys = {"rulings.planning": planning, "rules.turn.order": "random"}
        mean = means(sim.Ombre(**keys, **everyone("regicide")), 3000)
        return mean["acts4.wins"] - mean["acts1.wins"]

    assert edge("binding") < edge("live") - 0.15


def whole_plan(view):
    view.plan[0] = OmbreMove.CONQUER, 2, 1
    view.plan[1] = OmbreMove.GENERATOR, 1, 0
    return OmbreMove.PASS, 0


@pytest.mark.parametrize("planning", ["live", "binding"])
def test_a_function_can_give_a_whole_plan(planning):
    keys = EXAMPLE | {"rulings.planning": planning, "yellow.strategy": whole_plan}
    trace = scripted(sim.Ombre(**keys), 1, 1, 6, 6)
    assert actions(trace.events) == [("attack", 2), ("attack", 2), ("generator", 1)]


def best_odds(view):
    return (OmbreMove.CONQUER, np.argmax(view.chance)) if view.actions else (OmbreMove.PASS, 0)


def test_a_function_that_gives_no_plan_is_asked_action_by_action():
    for trial in range(5):
        _, referee = refereed(BINDING | {"blue.strategy": best_odds}, BLOCKS, trial)
        assert referee.count["attempts.blue"] > 0


def every_other_turn(view):
    """It is asked once a turn, as it builds with its only action."""
    view.memory[0] += 1
    for hex_ in range(view.hexes):
        if view.memory[0] % 2 == 0 and view.legal[OmbreMove.FACTORY, hex_]:
            return OmbreMove.FACTORY, hex_
    return OmbreMove.PASS, 0


def test_each_coalition_has_its_own_memory_for_one_campaign():
    keys = {"turns": 3, "rules.turn.actions_per_win": 0, "blue.strategy": best_odds}
    keys |= {"yellow.strategy": every_other_turn, "red.strategy": every_other_turn}
    mean = means(sim.Ombre(**keys), 10)
    assert [mean[f"builds.{colour}.factory"] for colour in ("yellow", "blue", "red")] == [1, 0, 1]


def test_a_planning_function_sees_the_order_and_arrays_as_long_as_the_table():
    def inspector(view):
        seen = len(view.power), view.coalitions, view.planning, view.place[view.me]
        view.plan[0] = OmbreMove.CONQUER, seen[0] * 1000 + seen[1] * 100 + seen[2] * 10 + seen[3], 0
        return OmbreMove.PASS, 0

    keys = EXAMPLE | {"coalitions": 5, "map": "C A B\n D D E", "yellow.strategy": inspector}
    with pytest.raises(sim.InputError, match=r'planned "conquer 5514", but hexes go from 0 to 5'):
        sim.replay(sim.Ombre(**keys), seed=1)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"yellow.plan": "conquer 6"}, "yellow.plan: 'conquer 6' names a hex that does not exist"),
        ({"yellow.plan": "bunker 1 retry"}, "needs no roll"),
        ({"yellow.plan": "conquer 2 retri"}, "did you mean retry"),
        ({"yellow.plan": "conquer"}, 'expected "conquer 9"'),
        ({"yellow.plan": 3}, "expected actions"),
        ({"yellow.plan": "conquer 2;" * 97}, "keep to 96"),
        ({"start.action": "conquer 1"}, "give red.plan"),
        (
            {"start.done": "conquer 1; conquer 2"},
            "start.done: red cannot play .conquer 2.",
        ),
    ],
)
def test_a_bad_plan_is_refused(changes, said):
    with pytest.raises(sim.InputError, match=said):
        sim.replay(sim.Ombre(**EXAMPLE).changed(changes), seed=1)
