"""Movement, transports and morale, read from the events of played games."""

from collections import Counter
from itertools import pairwise

from tests.games.magamance.games import (
    MARINE,
    ORK,
    duel,
    games,
    plain_battle,
    seen,
    side_of,
    timeline,
)

BIKER = MARINE | {"type": "bike"}


def _dangerous(event):
    return "dangerous" in event["check"]


def _tag(label):
    """A3, for the unit and for each of its models."""
    return label.split()[-1].partition(".")[0]


def _phases(experiment, count):
    for game in games(experiment, count):
        phase = []
        for event in timeline(game):
            if event["event"] == "activation":
                yield phase
                phase = []
            phase.append(event)


def test_one_model_in_difficult_terrain_slows_its_unit():
    line = duel(MARINE, ORK, apart=30, models=7, terrain="wood at 6 -12 4 x 2")
    assert seen(line, "difficult_terrain")
    assert not seen(line.changed({"terrain.pieces": "wood at 10 -12 4 x 2"}), "difficult_terrain")


def test_a_bike_that_goes_round_a_wood_takes_no_test():
    assert not seen(duel(BIKER, ORK, 30, terrain="wood at 0 -11 4 x 3"), "roll", _dangerous)
    assert seen(duel(BIKER, ORK, 30, terrain="wood at 0 -11 72 x 3"), "roll", _dangerous)


def test_landing_in_dangerous_terrain_takes_a_test():
    drop = plain_battle("bridgehead", **{"rules.missions.bridgehead.special": ["landslide"]})
    assert seen(drop, "roll", lambda e: _dangerous(e) and not e["on_turn"])


def test_difficult_terrain_is_dangerous_to_a_deep_strike():
    def tested(terrain):
        drop = plain_battle("bridgehead", **{"terrain.pieces": terrain})
        return seen(drop, "roll", lambda e: _dangerous(e) and not e["on_turn"], 2)

    assert (tested("wood at 0 0 72 x 48"), tested("none")) == (True, False)


def test_cavalry_learns_to_ride_and_not_to_move_through_cover():
    def dice(kind):
        rider = duel(MARINE | {"type": kind}, ORK, 30, terrain="wood at 0 -11 72 x 3")
        [game] = games(rider.changed({"attacker.veterans": "move_through_cover"}), 1)
        return {e["dice"] for e in game.events if e["event"] == "difficult_terrain"}

    assert (dice("infantry"), dice("beast")) == ({3}, {2})


def test_all_jump_infantry_may_deep_strike():
    def drops(event):
        return event["unit"].startswith("stormboyz") and event["by"] == "deep_strike"

    assert seen(plain_battle("counter_attack", "horde"), "arrives", drops)


def test_a_flame_hits_every_enemy_unit_under_it():
    flamer = {"type": "assault", "strength": 10, "ap": 1, "rules": ["template"]}
    column = {
        "armies.other.units.second": {"models": ["1 other"]},
        "rules.missions.duel.defender.zone": "at 0 2 1 x 8",
    }
    shots = games(duel(MARINE | {"a": 0}, ORK, 6, flamer).changed(column), 8)
    assert max(game.metrics["losses.defender"] for game in shots) == 2


def test_both_sides_pile_in_after_the_blows():
    """An idle and fearless defender has no other reason to move."""
    keys = {"defender.doctrine": "idle", "defender.veterans": "fearless"}
    piled = False
    for phase in _phases(plain_battle("take_and_hold", "horde", "horde", **keys), 40):
        fought = set()
        for event in phase:
            if event["event"] == "attacks" and event["active"] != side_of(event) == "defender":
                fought.add(_tag(event["who"]))
            piled |= event["event"] == "move" and _tag(event["who"]) in fought
    assert piled


def test_tank_shock_tests_the_morale_of_all_but_tank_hunters():
    def tests(skills):
        keys = {"defender.veterans": skills, "defender.doctrine": "idle"}
        return {
            (after["event"], after.get("unit")) == ("leadership", event["target"])
            for game in games(plain_battle("breakthrough", "mechanised", "gunline", **keys), 15)
            for event, after in pairwise(game.events)
            if event["event"] == "tank_shock"
        }

    assert True in tests([])
    assert tests(["tank_hunters"]) == {False}


def test_a_unit_boards_its_transport_again_and_stays_in_for_that_turn():
    boarded = 0
    for phase in _phases(plain_battle("relentless_advance", "mechanised", "gunline", 1500), 15):
        aboard = {_tag(e["who"]) for e in phase if e.get("state") == "embarked"}
        boarded += len(aboard)
        first = next((n for n, e in enumerate(phase) if e.get("state") == "embarked"), 0)
        assert not any(
            e["event"] == "disembarks" and _tag(e["unit"]) in aboard for e in phase[first:]
        )
    assert boarded


def test_a_unit_on_a_marker_may_go_to_ground():
    """These armies have nothing that pins."""
    assert seen(plain_battle("recovery", "horde", "horde"), "gone_to_ground", count=20)
    assert not seen(plain_battle("search_and_destroy", "horde", "horde"), "gone_to_ground")


def test_marines_that_regroup_move_at_once():
    moved = False
    for phase in _phases(plain_battle("recovery", "elite", "gunline"), 20):
        if phase and phase[0].get("phase") == "movement":
            regrouped = {_tag(e["unit"]) for e in phase if e["event"] == "regroups"}
            movers = {_tag(e["who"]) for e in phase if e["event"] == "move"}
            assert not any(tag.startswith("D") for tag in regrouped & movers)
            moved |= bool(regrouped & movers)
    assert moved


def test_a_mob_is_fearless_above_ten_and_then_as_brave_as_it_is_large():
    tested = []
    for game in games(plain_battle("night_fight", "horde", "gunline"), 15):
        alive, shot_at = Counter(), False
        for event in game.events:
            shot_at = event.get("phase", "shooting" * shot_at) == "shooting"
            if event["event"] in ("deploys", "killed"):
                alive[_tag(event["who"])] += 1 if event["event"] == "deploys" else -1
            elif (
                shot_at
                and event.get("test") == "morale"
                and event["unit"][:6] in ("boyz_2", "shoota")
            ):
                tested.append((alive[_tag(event["unit"])], event["needed"]))
    assert tested
    assert all(size <= 10 and needed == max(size, 7) for size, needed in tested)


def test_a_character_on_foot_does_not_ride_with_bikes():
    keys = {"armies.fast.units.captain.models": ["1 captain"]}
    for phase in _phases(plain_battle(attacker="fast", **keys), 2):
        tags = {_tag(e["who"]) for e in phase if e["event"] == "move"}
        if ("A1" in tags) != ("A2" in tags):
            return
    raise AssertionError("the captain always moves with the bikes")
