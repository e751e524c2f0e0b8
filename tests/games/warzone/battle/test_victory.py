"""Each victory condition of each scenario, forced for each side."""

import pytest

import sim
from tests.games.warzone.battle.games import (
    FOUR,
    PLAYERS,
    SIDES,
    at,
    bare,
    battle,
    climate,
    events,
    own,
    side,
    small,
    squad,
    traces,
)
from tests.support import means, played

EACH_SIDE = pytest.mark.parametrize(("one", "other"), [SIDES, SIDES[::-1]])
NO_WAVES = {"rules.horde.nightmare.reinforcement_share": 0}


def always(game, outcome, ending, **metrics):
    found = means(game, trials=30)
    expected = {outcome: 1, **({f"end.{ending}": 1} if ending else {}), **metrics}
    assert {name: found[name] for name in expected} == expected


def zones(scenario, **areas):
    return {f"rules.scenarios.{scenario}.{name}_zone": area for name, area in areas.items()}


# The plans lie on the first rectangle. Deploying in the second, no statue stands on them.
OFF_THE_PLANS = zones(
    "priority_target",
    attacker=f"south 1 x 1 + {at(0, -16, 12, 6)}",
    defender=f"north 1 x 1 + {at(0, 16, 12, 6)}",
)


def idle(*names):
    return {key: value for name in names for key, value in side(name, "statue", idle=True).items()}


@EACH_SIDE
@pytest.mark.parametrize("scenario", ["last_stand", "annihilation", "rescue"])
def test_annihilating_the_enemy(scenario, one, other):
    game = battle(
        bare(scenario),
        squad(one, {"weapon": "ray", "shooting": 30, "move": 1}),
        side(other, "dummy", 2, idle=True),
    )
    always(game, f"win.{one}", "annihilation", **{f"losses.{other}": 2, f"points_lost.{other}": 20})


def test_last_stand_one_defender_in_the_square_after_six_turns():
    always(battle(bare("last_stand"), idle(*SIDES)), "win.defender", "deadline", turns=6)


@pytest.mark.parametrize(("players", "winner"), [(2, "attacker"), (4, "defender")])
def test_last_stand_a_defender_outside_the_square_holds_nothing(players, winner):
    """It stands 8 from the centre, and a second defending player widens the square to 18."""
    game = battle(bare("last_stand"), idle(*SIDES), zones("last_stand", defender=at(0, 8)))
    always(game.changed({"players": players}), f"win.{winner}", "deadline", turns=6)


def test_last_stand_the_unconscious_hold_nothing_and_are_no_kills():
    game = battle(
        bare("last_stand"),
        climate("1-20 fainting"),
        squad("attacker", {"survival": 20}, idle=True),
        squad("defender", {"survival": -10}, idle=True),
    )
    always(game, "win.attacker", "annihilation", **{"losses.defender": 0})


def test_annihilation_of_both_is_a_draw():
    """The first eruption is all but sure to kill both, and the dice of these trials do."""
    game = battle(
        own("annihilation", at(0, -2), at(0, 2)),
        climate("1-20 hazard", "eruption"),
        {"rules.hazards.eruption.difficulty": 1},
        *(squad(name, {"survival": -10}, idle=True) for name in SIDES),
    )
    outcomes = [trace.metrics for trace in traces(game, 20)]
    assert sum(found["draw"] for found in outcomes) > 10
    for found in outcomes:
        assert found["draw"] == (found["losses.attacker"] == found["losses.defender"] == 1)


def test_annihilation_a_defender_carried_out_of_its_zone_is_lost_at_once():
    game = battle(
        bare("annihilation"),
        zones("annihilation", defender=at(0, 10)),
        climate("1-20 hazard", "venusian_devil"),
        squad("attacker", {"survival": 20}, idle=True),
        squad("defender", {"survival": -10, "wounds": 50, "move": 12}),
    )
    always(game, "win.attacker", "annihilation")
    for trace in traces(game, 5):
        assert [e["event"] for e in events(trace, "thrown", "leaves")] == ["thrown", "leaves"]


@EACH_SIDE
def test_plunder_by_objects(one, other):
    game = battle(bare("plunder"), side(one, "runner"), idle(other))
    always(game, f"win.{one}", "deadline", turns=8)


@EACH_SIDE
def test_plunder_by_kills_unless_only_objects_score(one, other):
    game = battle(
        bare("plunder"),
        side(one, "killer"),
        side(other, "dummy", 3, idle=True),
        {"rules.objects.per_player": 0},
    )
    always(game, f"win.{one}", "deadline", turns=8)
    assert {e["side"]: e["points"] for e in events(traces(game, 1)[0], "score")} == {
        one: 30,
        other: 0,
    }
    always(game.changed({"rulings.plunder_score": "objects"}), "draw", "deadline")


@EACH_SIDE
@pytest.mark.parametrize("scenario", ["priority_target", "rescue"])
def test_bringing_the_plans_or_the_object_home(scenario, one, other):
    game = battle(bare(scenario), OFF_THE_PLANS, side(one, "runner"), idle(other))
    always(game, f"win.{one}", "objective")


@pytest.mark.parametrize("winner", FOUR)
@pytest.mark.parametrize(
    ("scenario", "ending"),
    [("plunder", "deadline"), ("priority_target", "objective"), ("rescue", "objective")],
)
def test_each_of_four_players_can_win(scenario, ending, winner):
    game = battle(bare(scenario), OFF_THE_PLANS, idle(*FOUR), side(winner, "runner"), players=4)
    always(game, f"win.{winner}", ending)


@EACH_SIDE
def test_priority_target_on_army_points_after_eight_turns(one, other):
    game = battle(bare("priority_target"), side(one, "statue", 2, idle=True), idle(other))
    always(game, f"win.{one}", "deadline", turns=8)
    always(game.changed({f"{one}.points": 10}), "draw", "deadline")


def test_priority_target_plans_near_ones_zone_earn_a_bonus():
    """The plans lie 14 from one zone, for (20 - 14) x 5, and 22 from the other, for nothing."""
    game = battle(
        bare("priority_target"),
        zones("priority_target", attacker="south 10", defender="north 2"),
        idle("attacker"),
        side("defender", "statue", 3, idle=True),
        {"rulings.table_size": 24},
    )
    assert [event["points"] for event in events(traces(game, 1)[0], "score")] == [10 + 30, 30]
    always(game, "win.attacker", "deadline")


@EACH_SIDE
def test_priority_target_by_killing_the_costliest_fighter(one, other):
    game = battle(
        bare("priority_target"),
        side(one, "killer"),
        squad(other, "statue", {"cost": 11, "armour": 0}, idle=True),
        {f"{other}.points": 21, "rulings.priority_target_mode": "kill"},
    )
    always(game, f"win.{one}", "objective", **{f"points_lost.{other}": 11})
    always(game.changed({f"{one}.doctrine": "idle"}), "unfinished", None, turns=30)


def test_exfiltration_the_personality_reaches_the_far_edge():
    game = battle(
        bare("exfiltration"), side("attacker", "killer"), side("defender", "dummy", idle=True)
    )
    always(game, "win.attacker", "objective", escaped=1)


def test_exfiltration_the_personality_is_killed_and_cost_nothing():
    guard = squad("attacker", {"armour": 40, "leadership": 0}, idle=True)
    game = battle(bare("exfiltration"), guard, side("defender", "killer"))
    always(game, "win.defender", "objective", **{"losses.attacker": 1, "points_lost.attacker": 0})


def test_exfiltration_the_escort_is_gone():
    game = battle(
        bare("exfiltration"),
        side("attacker", "dummy", idle=True),
        side("defender", "killer"),
        {"profiles.personality.armour": 40},
    )
    always(game, "win.defender", "annihilation", **{"points_lost.attacker": 10})


@pytest.mark.parametrize("fuse", [2, 1])
def test_sabotage_the_charge_explodes_at_the_end_of_the_second_turn_after(fuse):
    switch = {"rulings.sabotage_fuse": 1} if fuse == 1 else {}
    game = battle({"scenario": "sabotage"}, side("attacker", "runner"), idle("defender"), switch)
    always(game, "win.attacker", "objective", charges=1)
    for trace in traces(game, 5):
        assert trace.metrics["turns"] == events(trace, "token")[0]["turn"] + fuse
        assert played(trace.events)[-3]["event"] == "turn_end"


def test_sabotage_the_attacker_is_annihilated():
    game = battle(
        {"scenario": "sabotage"}, side("attacker", "dummy", idle=True), side("defender", "killer")
    )
    always(game, "win.defender", "annihilation", charges=0)


SNIPER = {"cost": 10, "weapon": "ray", "shooting": 30, "leadership": 0, "move": 1, "actions": 6}


def planted(*defenders):
    """The saboteur starts at the wall and acts first. The defenders are 20 pas off, in the open."""
    return battle(
        {"scenario": "sabotage", "rules.scenarios.sabotage.terrain": "building centre 3"},
        zones("sabotage", attacker=at(0, -2), defender=at(0, -23, 2, 1)),
        squad("attacker", {"leadership": 30, "weapon": "none", "move": 1}),
        {"profiles.sniper": SNIPER, "armies.guard.units": defenders},
        {"profiles.sapper": {"cost": 10, "weapon": "none", "leadership": 9, "move": 5}},
        side("defender", "guard", len(defenders)),
    )


def test_sabotage_a_live_charge_outlasts_the_attacker():
    always(planted("sniper"), "win.attacker", "objective", turns=3, **{"losses.attacker": 1})


def test_sabotage_a_charge_is_removed_on_aut_less_3_or_goes_off_at_once():
    passed = set()
    for trace in traces(planted("sniper", "sapper"), 30):
        kinds = [event["event"] for event in trace.events]
        if "defuses" in kinds:
            test, result = trace.events[kinds.index("defuses") + 1 :][:2]
            assert test["target"] == 9 - 3
            assert result["event"] == ("token_gone" if test["passed"] else "demolished")
            assert trace.metrics["win.attacker"] != test["passed"]  # it had only the one charge
            passed.add(test["passed"])
    assert passed == {True, False}


@pytest.mark.parametrize(
    ("snails", "winner", "ending"), [(1, "defender", "objective"), (2, "attacker", "deadline")]
)
def test_ambush_exactly_half_of_the_convoy_is_enough(snails, winner, ending):
    game = battle(
        {"scenario": "ambush", "armies.convoy.units": ["runner", "snail", "snail"]},
        idle("attacker"),
        side("defender", "convoy", 1 + snails),
    )
    always(game, f"win.{winner}", ending, escaped=1, **({"turns": 8} if snails == 2 else {}))


@pytest.mark.parametrize(("dummies", "ending"), [(2, "objective"), (1, "deadline")])
def test_ambush_more_than_half_of_the_convoy_is_destroyed_or_held_back(dummies, ending):
    convoy = squad("defender", "statue", *["dummy"] * dummies, idle=True)
    game = battle(bare("ambush"), side("attacker", "killer"), convoy)
    always(game, "win.attacker", ending, **{"losses.defender": dummies})


def test_living_dead_one_defender_leaves_by_helicopter():
    game = battle(
        {"scenario": "living_dead", "attacker.doctrine": "idle"}, side("defender", "runner")
    )
    always(game, "win.defender", "objective", turns=6, landed=1, escaped=1)


def test_living_dead_the_helicopter_leaves_empty_after_eight_turns():
    game = battle({"scenario": "living_dead", "attacker.doctrine": "idle"}, idle("defender"))
    always(game, "win.attacker", "deadline", turns=8, landed=1, escaped=0)


def test_living_dead_one_zombie_on_the_pad_keeps_it_from_landing():
    game = battle(
        {"scenario": "living_dead"},
        zones("living_dead", attacker=at(2.5, 0), defender=at(-4, 0)),
        NO_WAVES,
        idle("attacker"),
        side("defender", "runner"),
    )
    always(game, "win.attacker", "deadline", landed=0)
    assert [event["turn"] for event in events(traces(game, 1)[0], "helicopter")] == [6, 7, 8]


def test_living_dead_the_defenders_are_killed():
    game = battle({"scenario": "living_dead"}, side("defender", "dummy", idle=True))
    always(game, "win.attacker", "annihilation")


@pytest.mark.parametrize(("zombies", "ending"), [(5, "objective"), (4, "deadline")])
def test_living_dead_five_zombies_overrun_a_landed_helicopter(zombies, ending):
    game = battle(
        bare("living_dead"),
        zones("living_dead", attacker=at(0, -6, 6, 1), defender=at(0, 25)),
        NO_WAVES,
        idle("defender"),
        {"attacker.points": 10 * zombies, "rules.airlift.first_landing": 1},
    )
    always(game, "win.attacker", ending, landed=1)


@pytest.mark.parametrize("scenario", PLAYERS)
def test_every_scenario_takes_a_deadline_and_its_winner(scenario):
    game = sim.Warzone(**small(scenario), **{f"{name}.doctrine": "idle" for name in SIDES})
    for winner in (*SIDES, "draw"):
        outcome = "draw" if winner == "draw" else f"win.{winner}"
        always(
            game.changed({"deadline": 3, "deadline_winner": winner}), outcome, "deadline", turns=3
        )


@pytest.mark.parametrize("scenario", ["annihilation", "exfiltration", "rescue", "sabotage"])
def test_with_no_deadline_a_game_is_unfinished_at_the_cap_and_never_a_draw(scenario):
    game = battle({"scenario": scenario}, idle(*SIDES))
    always(game, "unfinished", None, turns=30, draw=0)
    always(game.changed({"rulings.turn_cap": 4}), "unfinished", None, turns=4)
    always(game.changed({"deadline": 4}), "draw", "deadline", turns=4)
