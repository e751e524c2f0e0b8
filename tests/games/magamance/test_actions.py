"""A player's actions, on positions that are set up by hand."""

import math
from collections import Counter

import pytest

from sim.core.kernels.records import new
from sim.games.magamance.bots import play
from sim.games.magamance.bots.basic import player
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import (
    battlefield,
    characters,
    charges,
    copying,
    deployment,
    moves,
    shooting,
    turns,
)
from sim.games.magamance.rules.state import Arrival, Ask, Place
from tests.games.magamance.bench import Bench, move, position, shot_at
from tests.games.magamance.games import plain_battle


def test_a_unit_moves_once_in_its_own_phase_and_no_farther_than_its_pace():
    bench, state, (ours, theirs) = position([("10 marine", 0, -20)], [("1 boy", 30, 20)])
    start = ours.y
    assert not move(state, theirs, 0, 0)
    assert not shooting.shoot(state, ours, theirs, 0)
    assert move(state, ours, 0, 20)
    assert ours.y - start == pytest.approx(6, abs=0.3)
    assert ours.moved <= 6
    assert not move(state, ours, 0, 20)
    assert len(bench.events("move")) == 10


def test_a_boost_goes_18_inches_or_not_at_all_and_ends_the_turn():
    bench, state, (bikes, theirs) = position([("3 biker", 0, -20)], [("1 boy", 0, 9)])
    assert not moves.boost(state, bikes, 0.0, -5.0, 0)
    assert moves.boost(state, bikes, 0.0, 3.0, 0)
    assert not shooting.shoot(bench.until(Ask.SHOOTING), bikes, theirs, 0)
    assert not charges.charge(bench.until(Ask.ASSAULT), bikes, theirs, NOBODY)
    assert [event["gait"] for event in bench.events("manoeuvre")] == ["boost"]


def test_no_boost_through_a_wood():
    _, state, (bikes, _) = position(
        [("3 biker", 0, -20)], [("1 boy", 30, 20)], "wood at 0 -9 72 x 2"
    )
    assert not moves.boost(state, bikes, 0.0, 3.0, 0)


@pytest.mark.parametrize(("width", "reaches"), [(1, True), (12, False)])
def test_a_charge_goes_round_a_building_if_it_has_the_inches(width, reaches):
    wall = f"building at 0 0 {width} x 1"
    bench, _, (ours, theirs) = position([("1 marine", 0, -2.5)], [("1 boy", 0, 2.5)], wall)
    assert charges.charge(bench.until(Ask.ASSAULT), ours, theirs, NOBODY)
    assert (len(bench.events("charge")), len(bench.events("charge_fails"))) == (
        reaches,
        not reaches,
    )
    assert bool(bench.events("move")) == reaches


@pytest.mark.parametrize(("screen", "reaches"), [([0], True), (range(-5, 6), False)])
def test_a_charge_goes_round_other_enemies_but_never_through_them(screen, reaches):
    foes = [("1 boy", 0, 2), *(("1 boy", 1.1 * x, 0) for x in screen)]
    bench, _, (ours, theirs, *_) = position([("1 marine", 0, -2.5)], foes)
    assert charges.charge(bench.until(Ask.ASSAULT), ours, theirs, NOBODY)
    assert len(bench.events("charge")) == reaches


@pytest.mark.parametrize(("model", "initiative"), [("marine", 4), ("dire_avenger", 1)])
def test_a_charge_through_terrain_strikes_last_without_grenades(model, initiative):
    wood = "wood at 0 0 20 x 20"
    bench, _, (ours, theirs) = position([(f"1 {model}", 0, -1)], [("1 terminator", 0, 1.01)], wood)
    assert charges.charge(bench.until(Ask.ASSAULT), ours, theirs, NOBODY)
    turns.advance(bench.battle)
    assert [e["initiative"] for e in bench.events("attacks") if e["charge"]] == [initiative]


def test_a_boost_gives_a_cover_save_of_3():
    bench, state, (bikes, guns) = position([("3 biker", 0, -20)], [("9 lascannon_marine", 20, 15)])
    assert moves.boost(state, bikes, 0.0, 3.0, 0)
    assert shot_at(bench, guns, bikes) == {3}


def test_going_to_ground_gives_a_save_of_6_and_costs_a_turn():
    bench, _, (mob, guns) = position([("20 boy", 0, -9)], [("10 marine", 0, 9)])
    assert shooting.shoot(bench.until(Ask.SHOOTING, 1), guns, mob, 0)
    assert shooting.go_to_ground(bench.until(Ask.UNDER_FIRE), mob)
    assert not move(bench.until(Ask.MOVEMENT), mob, 0, 9)
    assert {e["needed"] for e in bench.events("roll") if e["check"] == "to_save"} == {6}
    assert move(bench.until(Ask.MOVEMENT), mob, 0, 9)


def test_a_monster_fires_two_guns_and_never_goes_to_ground():
    bench, state, (lord, mob) = position([("1 wraithlord", 0, -5)], [("20 shoota_boy", 0, 4)])
    shot_at(bench, lord, mob)
    assert len(bench.events("fires")) == 2  # of its three
    assert shooting.shoot(bench.until(Ask.SHOOTING, 1), mob, lord, 0)
    assert turns.advance(state) == Ask.SHOOTING


@pytest.mark.parametrize(("y", "fired"), [(7.5, []), (5, ["battle_cannon"])])
def test_a_blast_is_never_aimed_over_a_friend(y, fired):
    """The large marker reaches 2.5 inches, and a base half an inch more."""
    ours = [("1 leman_russ", 0, -20), ("1 guardsman", 0, y)]
    bench, _, (tank, _, boy) = position(ours, [("1 boy", 0, 10)])
    shot_at(bench, tank, boy)
    assert [e["weapon"] for e in bench.events("fires")] == [*fired, "heavy_bolter"]


def test_a_charge_on_two_units_makes_one_combat():
    foes = [("3 guardsman", -2.5, 3), ("3 guardsman", 2.5, 3), ("1 guardsman", 30, 20)]
    bench, _, (mob, left, right, _) = position([("12 boy", 0, -4)], foes)
    assert charges.charge(bench.until(Ask.ASSAULT), mob, left, right.number)
    assert mob.combat == left.combat == right.combat > 0
    bench.until(Ask.TURN, 1)
    struck = {e["victim"].split()[-1][:2] for e in bench.events("attacks") if "boy" in e["who"]}
    assert struck == {"D1", "D2"}


def _routed(ring):
    """A guardsman who is falling back, with enemies 3 inches from it on these bearings."""
    foes = [("1 boy", 3 * math.cos(math.radians(d)), 3 * math.sin(math.radians(d))) for d in ring]
    bench, _, (ours, *_) = position([("1 guardsman", 0, 0)], foes)
    bench.until(Ask.TURN)
    ours.fleeing = True
    bench.until(Ask.MOVEMENT)
    return ours


def test_a_unit_falls_back_round_an_enemy_and_is_destroyed_if_it_cannot():
    assert _routed(range(0, 360, 45)).place == Place.DESTROYED
    free = _routed([270])
    assert (free.place, free.y < 0) == (Place.TABLE, True)
    assert abs(free.x) > 1


def test_a_character_joins_within_2_inches_and_leaves_again():
    ours = [("1 captain", -7, -20), ("5 marine", 0, -20)]
    bench, state, (captain, squad, _) = position(ours, [("1 boy", 30, 20)])
    assert not characters.join(state, captain, squad)
    assert move(state, captain, squad.x, squad.y, 4)
    assert characters.join(state, captain, squad)
    assert (squad.alive, squad.leadership, captain.place) == (6, 10, Place.JOINED)
    assert not move(state, squad, 0, 0)
    bench.until(Ask.MOVEMENT)
    assert characters.leave(state, captain)
    assert move(state, captain, -20, 0)
    assert move(state, squad, 20, 0)
    assert (squad.alive, squad.leadership) == (5, 8)
    assert len(bench.events("joins")) == len(bench.events("parts")) == 1


def test_the_waaagh_makes_orks_fleet_for_one_turn_after_the_first():
    bench, state, (mob, foe) = position([("5 boy", 0, -6)], [("1 guardsman", 0, 0)])
    assert not moves.call_waaagh(bench.until(Ask.SHOOTING), mob)
    assert moves.run(state, mob, mob.x, mob.y + 0.5, 0)
    assert not charges.may_charge(bench.until(Ask.ASSAULT), mob, foe)
    assert moves.call_waaagh(bench.until(Ask.SHOOTING), mob)
    assert moves.run(state, mob, mob.x, mob.y + 0.5, 0)
    assert charges.may_charge(bench.until(Ask.ASSAULT), mob, foe)
    assert not moves.call_waaagh(bench.until(Ask.SHOOTING), mob)
    assert len(bench.events("waaagh")) == 1


@pytest.mark.parametrize(("x", "tests"), [(12, 0), (20, 1)])
def test_synapse_makes_fearless_within_12_inches(x, tests):
    theirs = [("12 termagant", 0, 8), ("1 tyranid_warrior", x, 8)]
    bench, _, (squad, brood, _) = position([("12 marine", 0, -5)], theirs, trial=1)
    shot_at(bench, squad, brood)
    assert 0 < brood.alive <= 9
    assert len(bench.events("leadership")) == tests


def test_players_place_markers_and_may_give_away_the_first_turn():
    bench = Bench(plain_battle(**{"terrain.pieces": "none"}))
    state, placer, winner = bench.battle, bench.battle.placer, bench.battle.lucky
    bench.until(Ask.MARKER, placer)
    assert not battlefield.place_marker(state, 25.0, 0.0)
    assert battlefield.place_marker(state, 20.0, 0.0)
    assert not battlefield.place_marker(state, -20.0, 0.0)
    bench.until(Ask.MARKER, 1 - placer)
    assert not battlefield.place_marker(state, 9.0, 0.0)
    assert turns.go_second(bench.until(Ask.FIRST_TURN, winner))
    assert (turns.advance(state), state.moment.side) == (Ask.ZONE, 1 - winner)


def test_the_first_marker_and_the_first_turn_are_two_roll_offs():
    experiment = plain_battle()
    battles = (Bench(experiment, trial).battle for trial in range(24))
    assert len({(state.placer, state.lucky) for state in battles}) == 4


@pytest.mark.parametrize(("gap", "passes"), [(3.5, False), (4.5, True)])
def test_a_vehicle_needs_a_gap_as_wide_as_itself(gap, passes):
    walls = [f"building at {side * (18 + gap / 4)} 0 {36 - gap / 2} x 2" for side in (-1, 1)]
    bench, state, (rhino, _) = position([("1 rhino", 0, -5)], [("1 boy", 30, 20)], walls)
    move(state, rhino, 0, 6)
    assert rhino.y == pytest.approx(6 if passes else -3, abs=0.3)
    assert bench.events("move")


def test_jump_infantry_aimed_at_an_enemy_land_an_inch_short_of_it():
    bench, state, (ours, _) = position([("1 jump_marine", 0, -11)], [("1 boy", 0, 0)])
    move(state, ours, 0, 0)
    assert ours.y == pytest.approx(-2, abs=0.3)
    assert bench.events("move")


def test_a_mob_files_through_an_alley():
    """It has 23 inches to go, which are four moves in the open."""
    walls = [f"building at {x} 0 12 x 8" for x in (-7.5, 7.5)]
    bench, state, (mob, _) = position([("20 boy", 2, -10)], [("1 boy", -34, 22)], walls)
    for _ in range(4):
        move(state, mob, 0, 13)
        bench.until(Ask.MOVEMENT)
    move(state, mob, 0, 13)
    assert min(model.y for model in state.models[: mob.alive]) > 4
    assert bench.events("move")


def test_only_those_that_may_are_held_in_reserve():
    state = Bench(plain_battle("war_of_attrition")).until(Ask.DEPLOYMENT)
    troops, terminators = state.units[1], state.units[3]
    assert not deployment.hold(state, troops, int(Arrival.EDGE))
    assert not deployment.hold(state, terminators, int(Arrival.OUTFLANK))
    assert deployment.hold(state, terminators, int(Arrival.DEEP_STRIKE))
    assert not deployment.deploy(state, terminators, 0.0, -20.0)


def test_a_game_that_nobody_answers_is_legal_and_ends():
    for mission in ("bridgehead", "recon_in_force", "invasion"):
        bench = Bench(plain_battle(mission, "marines", "tyranids"))
        while turns.advance(bench.battle) != Ask.NOTHING:
            pass
        assert bench.events("result")


def _copy(game):
    spare = new(play.Game)
    spare.basic = game.basic
    copying.copy_battle(spare.battle, game.battle)
    return spare


def _ending(game):
    player.answer(game.battle, game.basic)
    play.play_on(game)
    models = game.battle.models[: game.battle.model_count]
    return game.battle.turn, *(models[name].tolist() for name in ("x", "y", "wounds"))


def _played_to(experiment, questions):
    bench = Bench(experiment)
    for _ in range(questions):
        turns.advance(bench.battle)
        player.answer(bench.battle, bench.game.basic)
    turns.advance(bench.battle)
    return bench


@pytest.mark.parametrize("questions", [0, 5, 8, 20, 41, 77, 110])
def test_a_copy_plays_on_as_the_battle_would(questions):
    bench = _played_to(plain_battle("recovery", "marines", "orks", 1500), questions)
    same, other = _copy(bench.game), _copy(bench.game)
    copying.reroll(other.battle, 0, 1)
    noted = bench.batch.noted
    elsewhere = _ending(other)
    assert bench.batch.noted == noted
    assert _ending(same) == _ending(bench.game) != elsewhere


def _rerolled(state, side, name):
    values, spare = Counter(), new(play.Game).battle
    for number in range(900):
        copying.copy_battle(spare, state)
        copying.reroll(spare, side, number)
        values[spare[name]] += 1
    return values


def test_a_copy_rolls_afresh_what_a_player_cannot_know():
    state = Bench(plain_battle("recon_in_force")).until(Ask.DEPLOYMENT, 1)
    assert _rerolled(state, 1, "last_turn") == pytest.approx({5: 300, 6: 300, 7: 300}, abs=50)
    assert len(_rerolled(state, 1, "seizing")) == 6
    assert len(_rerolled(state, 1, "secret_edge")) == 4
    assert len(_rerolled(state, 0, "secret_edge")) == 1
    state.turn = 6
    assert _rerolled(state, 1, "last_turn") == pytest.approx({6: 450, 7: 450}, abs=50)
