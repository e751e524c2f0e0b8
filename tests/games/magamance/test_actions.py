"""A player's actions, on positions that are set up by hand. The referee sees each game too."""

import math
from collections import Counter

import pytest

import sim
from sim.core.kernels.batch import Batch
from sim.core.kernels.records import new, pack
from sim.core.running.trials import Trace, TrialRunner
from sim.games.magamance.bots import play
from sim.games.magamance.bots.basic import player
from sim.games.magamance.experiments import engine
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import (
    battlefield,
    characters,
    charges,
    copying,
    deployment,
    moves,
    shooting,
    transports,
    turns,
)
from sim.games.magamance.rules.state import Arrival, Ask, Place
from tests.games.magamance.games import battle
from tests.games.magamance.referee import judge


class Bench:
    """A game whose questions the test answers. Those that it skips take their default."""

    def __init__(self, experiment, trial=0):
        self.experiment, self.game = experiment, new(play.Game)
        self.battle, self.batch = self.game.battle, pack(Batch, tracing=True)
        setup = experiment.engine().setup
        self.battle.laws = setup.laws
        engine.prepare(setup, self.game, self.batch, trial)
        play.begin(self.game)

    def until(self, ask, side=0):
        while (turns.advance(self.battle), self.battle.moment.side) != (ask, side):
            assert self.battle.moment.ask != Ask.NOTHING
        return self.battle

    def events(self, name):
        runner = TrialRunner(self.experiment, key=0)
        events = Trace(runner, self.batch, [0] * len(runner.metrics)).events
        judge(self.experiment, [*events, {"event": "", "text": ""}])
        return [event for event in events if event["event"] == name]


def position(ours, theirs, terrain="none", trial=0, **keys):
    """Each unit is its models and its place, or the keys of its entry and no place."""
    armies = {
        name: {
            "units": {
                f"u{n}": u if isinstance(u, dict) else {"models": [u[0]]}
                for n, u in enumerate(units)
            }
        }
        for name, units in (("ours", ours), ("theirs", theirs))
    }
    anywhere = {"attacker": {"zone": "table"}, "defender": {"zone": "table"}}
    experiment = sim.Mission(
        mission="bench",
        rules={"missions": {"bench": anywhere}},
        terrain={"pieces": terrain},
        armies=armies,
        attacker={"army": "ours"},
        defender={"army": "theirs"},
    ).changed(keys)
    bench, number = Bench(experiment, trial), 0
    for side, units in enumerate((ours, theirs)):
        state = bench.until(Ask.DEPLOYMENT, side)
        for unit in units:
            if not isinstance(unit, dict):
                assert deployment.deploy(state, state.units[number], *map(float, unit[1:]))
            number += 1
    return bench, bench.until(Ask.MOVEMENT), list(bench.battle.units[:number])


def move(state, unit, x, y, inches=99):
    return moves.move(state, unit, float(x), float(y), float(inches), 0)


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


def test_a_charge_on_two_units_makes_one_combat():
    foes = [("3 guardsman", -2.5, 3), ("3 guardsman", 2.5, 3)]
    bench, _, (mob, left, right) = position([("12 boy", 0, -4)], foes)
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


def _mounted(vehicle, **keys):
    ours = [{"models": ["1 melta_marine", "9 marine"]}, (f"1 {vehicle}", 0, -10)]
    carries = {"armies.ours.units.u1.carries": "u0"}
    return position(ours, [("20 boy", 0, 8)], **carries | keys)


@pytest.mark.parametrize(
    ("vehicle", "inches", "firers"),
    [("rhino", 6, 2), ("rhino", 7, 0), ("chimera", 6, 5), ("trukk", 6, 10)],
)
def test_fire_points(vehicle, inches, firers):
    bench, state, (squad, transport, mob) = _mounted(vehicle)
    assert move(state, transport, 0, 8, inches)
    assert shooting.shoot(bench.until(Ask.SHOOTING), squad, mob, 0) == bool(firers)
    bench.until(Ask.ASSAULT)
    assert len({event["passenger"] for event in bench.events("fires")}) == firers


@pytest.mark.parametrize(("vehicle", "charges_"), [("rhino", False), ("trukk", True)])
def test_passengers_charge_from_a_moving_transport_only_if_it_is_open(vehicle, charges_):
    bench, state, (squad, transport, mob) = _mounted(vehicle)
    assert move(state, transport, 0, 8, 7)
    assert transports.disembark(state, squad, 0.0, 8.0)
    assert not move(state, squad, 0, 8)
    assert not transports.embark(state, squad, transport)
    assert charges.charge(bench.until(Ask.ASSAULT), squad, mob, NOBODY) == charges_
    assert len(bench.events("charge")) == charges_


def _shot_at(bench, firer, target):
    """The saves that it is offered."""
    known = len(bench.events("roll"))
    assert shooting.shoot(bench.until(Ask.SHOOTING, firer.side), firer, target, 0)
    bench.until(Ask.ASSAULT, firer.side)
    return {e["needed"] for e in bench.events("roll")[known:] if e["check"] == "to_save"}


def test_smoke_gives_cover_for_one_turn_once_a_game():
    peas = {"weapons.deffgun": {"strength": 5, "ap": 7, "shots": 12, "rules": []}}
    bench, state, (rhino, lootas) = position([("1 rhino", 0, -10)], [("5 loota", 0, 10)], **peas)
    assert shooting.pop_smoke(bench.until(Ask.SHOOTING), rhino)
    assert not shooting.shoot(state, rhino, lootas, 0)
    assert _shot_at(bench, lootas, rhino) == {4}
    assert not shooting.pop_smoke(bench.until(Ask.SHOOTING), rhino)
    assert not rhino.smoking


@pytest.mark.parametrize(
    ("rules", "inches", "fired"),
    [([], 0, 1), (["lumbering"], 0, 2), (["lumbering"], 6, 2), (["lumbering"], 12, 0)],
)
def test_ordnance_is_fired_alone_but_by_a_lumbering_tank(rules, inches, fired):
    keys = {"profiles.leman_russ.rules": rules}
    bench, state, (tank, mob) = position([("1 leman_russ", 0, -20)], [("20 boy", 0, 10)], **keys)
    assert move(state, tank, 0, 10, inches) == bool(inches)
    _shot_at(bench, tank, mob)
    assert len(bench.events("fires")) == fired


def test_a_lumbering_tank_cruises_6_and_a_d6():
    inches = set()
    for trial in range(30):
        _, state, (tank, _) = position([("1 leman_russ", 0, -20)], [("1 boy", 30, 20)], trial=trial)
        move(state, tank, 0, 20)
        inches.add(round(tank.moved))
    assert inches == {7, 8, 9, 10, 11, 12}


def test_a_destroyed_vehicle_leaves_terrain():
    bench, _, (guns, rhino) = position([("30 lascannon_marine", 0, -15)], [("1 rhino", 3, 10)])
    _shot_at(bench, guns, rhino)
    assert len(bench.events("wreck")) == 1
    assert [(e["kind"], e["x"], e["y"]) for e in bench.events("terrain")] == [("rough", 3, 10)]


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
    _shot_at(bench, squad, brood)
    assert 0 < brood.alive <= 9
    assert len(bench.events("leadership")) == tests


def test_players_place_markers_and_may_give_away_the_first_turn():
    bench = Bench(battle(**{"terrain.pieces": "none"}))
    state, winner = bench.battle, bench.battle.lucky
    bench.until(Ask.MARKER, winner)
    assert not battlefield.place_marker(state, 25.0, 0.0)
    assert battlefield.place_marker(state, 20.0, 0.0)
    assert not battlefield.place_marker(state, -20.0, 0.0)
    bench.until(Ask.MARKER, 1 - winner)
    assert not battlefield.place_marker(state, 9.0, 0.0)
    assert turns.go_second(bench.until(Ask.FIRST_TURN, winner))
    assert (turns.advance(state), state.moment.side) == (Ask.ZONE, 1 - winner)


def test_only_those_that_may_are_held_in_reserve():
    state = Bench(battle("war_of_attrition")).until(Ask.DEPLOYMENT)
    troops, terminators = state.units[1], state.units[3]
    assert not deployment.hold(state, troops, int(Arrival.EDGE))
    assert not deployment.hold(state, terminators, int(Arrival.OUTFLANK))
    assert deployment.hold(state, terminators, int(Arrival.DEEP_STRIKE))
    assert not deployment.deploy(state, terminators, 0.0, -20.0)


def test_a_game_that_nobody_answers_is_legal_and_ends():
    for mission in ("bridgehead", "recon_in_force", "invasion"):
        bench = Bench(battle(mission, "marines", "tyranids"))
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
    bench = _played_to(battle("recovery", "marines", "orks", 1500), questions)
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
    state = Bench(battle("recon_in_force")).until(Ask.DEPLOYMENT, 1)
    assert _rerolled(state, 1, "last_turn") == pytest.approx({5: 300, 6: 300, 7: 300}, abs=50)
    assert len(_rerolled(state, 1, "seizing")) == 6
    assert len(_rerolled(state, 1, "secret_edge")) == 4
    assert len(_rerolled(state, 0, "secret_edge")) == 1
    state.turn = 6
    assert _rerolled(state, 1, "last_turn") == pytest.approx({6: 450, 7: 450}, abs=50)
