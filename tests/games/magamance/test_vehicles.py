"""Vehicles and their passengers, on positions that are set up by hand."""

import pytest

from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import (
    charges,
    moves,
    shooting,
    transports,
)
from sim.games.magamance.rules.state import Ask, Place
from tests.games.magamance.bench import move, position, shot_at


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


def test_smoke_gives_cover_for_one_turn_once_a_game():
    peas = {"weapons.deffgun": {"strength": 5, "ap": 7, "shots": 12, "rules": []}}
    bench, state, (rhino, lootas) = position([("1 rhino", 0, -10)], [("5 loota", 0, 10)], **peas)
    assert shooting.pop_smoke(bench.until(Ask.SHOOTING), rhino)
    assert not shooting.shoot(state, rhino, lootas, 0)
    assert shot_at(bench, lootas, rhino) == {4}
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
    shot_at(bench, tank, mob)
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
    shot_at(bench, guns, rhino)
    assert len(bench.events("wreck")) == 1
    assert [(e["kind"], e["x"], e["y"]) for e in bench.events("terrain")] == [("rough", 3, 10)]


def test_a_wreck_gives_cover():
    theirs = [("1 rhino", 0, 5), ("1 boy", 0, 15)]
    bench, _, (guns, rhino, boy) = position([("30 lascannon_marine", 0, -15)], theirs)
    shot_at(bench, guns, rhino)
    assert rhino.place == Place.DESTROYED
    assert shot_at(bench, guns, boy) == {4}


@pytest.mark.parametrize(("x", "y", "armour"), [(5, 20, 13), (25, 5, 11), (-5, -20, 10)])
def test_a_shot_meets_the_armour_that_faces_it(x, y, armour):
    bench, state, (tank, guns) = position([("1 predator", 0, 0)], [("5 lascannon_marine", x, y)])
    assert moves.face(state, tank, 0.0, 10.0)
    shot_at(bench, guns, tank)
    assert {event["armour"] for event in bench.events("penetration")} == {armour}


@pytest.mark.parametrize(
    ("vehicle", "guns"),
    [
        ("predator", {0: 3, 6: 1, 12: 0}),
        ("speeder", {6: 2, 12: 1, 13: 0}),
        ("wave_serpent", {12: 2, 13: 0}),  # its catapult is a defensive weapon
        ("dreadnought", {6: 2}),
    ],
)
def test_fire_on_the_move(vehicle, guns):
    for inches, count in guns.items():
        bench, state, (ours, mob) = position([(f"1 {vehicle}", 0, -12)], [("20 boy", 0, 12)])
        move(state, ours, 0, 12, inches)
        shooting.shoot(bench.until(Ask.SHOOTING), ours, mob, 0)
        bench.until(Ask.ASSAULT)
        assert len(bench.events("fires")) == count


def _damage(vehicles, inches, guns):
    """The saves and the results, over some volleys."""
    saves, results = set(), set()
    for trial in range(20):
        ours, theirs = [(vehicles, -12, -10)], [(f"{guns} lascannon_marine", 0, 15)]
        bench, state, (target, firer) = position(ours, theirs, trial=trial)
        assert move(state, target, 30, -10, inches)
        saves |= shot_at(bench, firer, target)
        results |= {event["result"] for event in bench.events("damage")}
    return saves, results


def test_a_skimmer_flat_out_has_cover_and_crashes_if_it_is_immobilised():
    saves, results = _damage("1 speeder", 12, 5)
    assert (saves, {"immobilised", "stunned"} <= results) == (set(), True)
    saves, results = _damage("1 speeder", 24, 9)
    assert (saves, "immobilised" in results, "wrecked" in results) == ({4}, False, True)


def test_in_a_squadron_nobody_is_stunned_or_left_immobilised():
    assert _damage("3 speeder", 12, 5)[1] == {"shaken", "weapon_destroyed", "wrecked", "explodes"}


@pytest.mark.parametrize(("inches", "needed"), [(0, 1), (6, 4), (7, 6)])
def test_a_vehicle_is_as_hard_to_strike_as_it_went_fast(inches, needed):
    bench, state, (rhino, boy) = position([("1 rhino", -inches, 0)], [("1 boy", 0, 6)])
    move(state, rhino, 0, 0)
    assert charges.charge(bench.until(Ask.ASSAULT, 1), boy, rhino, NOBODY)
    bench.until(Ask.TURN)
    assert {e["needed"] for e in bench.events("roll") if e["check"] == "to_strike"} == {needed}


@pytest.mark.parametrize(("vehicle", "needed"), [("rhino", 4), ("trukk", 5)])
def test_passengers_get_out_of_a_wreck_and_each_is_hit_if_it_explodes(vehicle, needed):
    """At Strength 4, or 3 if it is open-topped, against Toughness 4."""
    ours = [{"models": ["10 marine"]}, (f"1 {vehicle}", 0, -10)]
    keys, ends = {"armies.ours.units.u1.carries": "u0"}, set()
    for trial in range(6):
        bench, _, (_, transport, guns) = position(
            ours, [("25 lascannon_marine", 0, 15)], trial=trial, **keys
        )
        shot_at(bench, guns, transport)
        [wreck] = bench.events("wreck")
        wounds = [e["needed"] for e in bench.events("roll") if e["check"] == "to_wound"]
        assert wounds == [needed] * 10 * (not wreck["burning"])
        assert bench.events("leadership")[0]["test"] == "pinning"
        ends.add(wreck["burning"])
    assert ends == {True, False}
