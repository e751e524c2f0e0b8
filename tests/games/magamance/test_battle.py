"""The rules of the 5th edition, against values worked out by hand."""

import json

import pytest

import sim
from tests.games.magamance.games import (
    MARINE,
    ORK,
    RHINO,
    battle,
    duel,
    games,
    seen,
    side_of,
    timeline,
)
from tests.support import agrees, assert_means, command, means

BOLTER, LASGUN, LASCANNON = {"strength": 4, "ap": 5}, {"strength": 3}, {"strength": 9, "ap": 2}
IN_A_WOOD = "wood at 0 9 4 x 4"


def kills(experiment, chance):
    assert_means(experiment, trials=8000, **{"losses.defender": chance})


@pytest.mark.parametrize(
    ("firer", "gun", "victim", "chance"),
    [
        (MARINE, BOLTER, MARINE, 1 / 9),
        (MARINE, BOLTER, ORK, 1 / 3),
        (MARINE | {"bs": 3}, LASGUN, MARINE, 1 / 18),
        (MARINE, LASCANNON, RHINO, 4 / 27),
        (MARINE, BOLTER | {"rules": ["twin_linked"]}, ORK, 8 / 9 / 2),
        (MARINE, LASCANNON, MARINE | {"w": 3}, 2 / 3 * 5 / 6),  # instant death
        (MARINE, LASCANNON, MARINE | {"invulnerable": 4}, 2 / 3 * 5 / 6 / 2),
        (MARINE, BOLTER, ORK | {"rules": ["feel_no_pain"]}, 1 / 6),
        # Glances on a 1 and penetrates otherwise; only a penetrating 5 or 6 destroys.
        (MARINE | {"rules": ["tank_hunters"]}, LASCANNON, RHINO, 2 / 3 * 5 / 6 / 3),
        (MARINE, LASCANNON, RHINO | {"rules": ["crew_armour"]}, 2 / 3 * 3 / 6 / 3),
        (
            MARINE,
            {"strength": 8, "ap": 1},
            MARINE | {"type": "bike", "t": 5, "w": 3},
            2 / 3 * 5 / 6,
        ),
        # A sniper wounds on 4+, and its 6 rends.
        (MARINE, LASGUN | {"rules": ["sniper"]}, MARINE, 2 / 3 * (1 / 6 + 2 / 6 / 3)),
        (RHINO | {"bs": 3, "rules": ["crew_gunnery"]}, BOLTER, ORK, 1 / 3),
    ],
)
def test_one_shot(firer, gun, victim, chance):
    kills(duel(firer, victim, gun=gun), chance)


@pytest.mark.parametrize(("rules", "save"), [([], 1 / 2), (["stealth"], 2 / 3)])
def test_cover(rules, save):
    kills(duel(MARINE, ORK | {"rules": rules}, gun=BOLTER, terrain=IN_A_WOOD), (1 - save) / 3)


@pytest.mark.parametrize(("kind", "save"), [("barbed_wire", 1), ("hedge", 2), ("trench", 4)])
def test_kinds_of_cover(kind, save):
    kills(duel(MARINE, ORK, gun=BOLTER, terrain=f"{kind} at 0 9 4 x 4"), (1 - save / 6) / 3)


def test_a_building_hides():
    assert not seen(duel(MARINE, ORK, gun=BOLTER, terrain="building at 0 0 40 x 2"), "fires")


@pytest.mark.parametrize(
    ("rules", "charging", "later"),
    [
        ([], 1 / 12, 1 / 12),
        (["furious_charge"], 1 / 9, 1 / 12),
        (["preferred_enemy"], 1 / 8, 1 / 8),
    ],
)
def test_blows(rules, charging, later):
    """Two blows on the charge, and one in the defender's turn."""
    fight = duel(MARINE | {"rules": rules}, MARINE | {"a": 0}, apart=8)
    kills(fight, 1 - (1 - charging) ** 2 * (1 - later))


def test_counter_attack_needs_leadership_8_which_passes_13_in_18():
    """The ork has no attack of its own, and hits and wounds on 4+."""
    charger = MARINE | {"t": 3, "save": 7, "ld": 10}
    fight = duel(
        charger, ORK | {"a": 0, "ld": 8, "w": 20, "rules": ["counter_attack", "fearless"]}, apart=8
    )
    assert_means(fight, trials=8000, **{"losses.attacker": 13 / 18 / 4})


def test_night_vision_rerolls_the_sighting():
    """17 inches need 6 or more on 2d6."""
    night = {"rules.missions.duel.special": ["night"]}
    kills(duel(MARINE, ORK, gun=BOLTER).changed(night), 26 / 36 / 3)
    keen = duel(MARINE | {"rules": ["night_vision"]}, ORK, gun=BOLTER).changed(night)
    kills(keen, (1 - (10 / 36) ** 2) / 3)


def test_relentless_fires_a_heavy_weapon_on_the_move():
    short = BOLTER | {"range": 14}
    kills(duel(MARINE | {"a": 0}, ORK, gun=short), 0)
    kills(duel(MARINE | {"a": 0, "rules": ["relentless"]}, ORK, gun=short), 1 / 3)


def test_fleet_charges_after_running():
    assert not seen(duel(MARINE, ORK | {"a": 0}, apart=15), "charge")
    assert seen(duel(MARINE | {"rules": ["fleet"]}, ORK | {"a": 0}, apart=15), "charge")


def _mine(event):
    return side_of(event) == "attacker"


@pytest.mark.parametrize(
    ("skill", "army", "name", "where"),
    [
        ("infiltrate", "horde", "infiltrates", _mine),
        ("scouts", "horde", "scouts", _mine),
        ("hit_and_run", "horde", "hit_and_run", _mine),
        ("move_through_cover", "horde", "difficult_terrain", lambda e: e["dice"] == 3),
        ("move_through_cover", "fast", "roll", lambda e: e["check"].endswith("terrain_again")),
        ("crew_driving", "mechanised", "roll", lambda e: e["check"].endswith("terrain_again")),
        ("crew_nerve", "mechanised", "unshaken", _mine),
    ],
)
def test_a_veteran_skill_shows_only_when_held(skill, army, name, where):
    green = battle(attacker=army, defender="fast", **{"terrain.pieces": "30% wood table"})
    assert not seen(green, name, where, 4)
    assert seen(green.changed({"attacker.veterans": [skill]}), name, where, 40)


def test_the_fearless_never_fall_back():
    green = battle(attacker="gunline", defender="horde")
    assert seen(green, "falls_back", _mine)
    assert not seen(green.changed({"attacker.veterans": ["fearless"]}), "falls_back", _mine)


def test_games_last_5_6_and_7_turns_equally_often():
    idle = battle(points=200, **{"attacker.doctrine": "idle", "defender.doctrine": "idle"})
    shares = sim.run(idle, trials=4000, seed=1).distribution("turns").set_index("value")["share"]
    assert shares.to_dict() == pytest.approx({5: 1 / 3, 6: 1 / 3, 7: 1 / 3}, abs=0.03)


@pytest.mark.parametrize("mission", ["pitched_battle", "night_fight"])
def test_mirror_matches_are_even(mission):
    rows = sim.run(battle(mission), trials=1000, seed=1).to_dict()["rows"]
    assert agrees(rows[0], (1 - rows[2]["mean"]) / 2, sigmas=3.5)


@pytest.mark.parametrize(
    ("mission", "army"),
    [("pitched_battle", "elite"), ("breakthrough", "elite"), ("domination", "mechanised")],
)
def test_objective_beats_idle(mission, army):
    game = battle(mission, army, army, 1500, **{"defender.doctrine": "idle"})
    assert means(game, trials=300)["win.attacker"] >= 0.9


def test_models_stay_on_the_table_and_the_dead_do_nothing():
    for game in games(battle(attacker="horde", defender="mechanised"), 5):
        dead, places = set(), {}
        for event in timeline(game):
            if event["event"] in ("move", "deploys"):
                assert abs(event["x"]) <= 36
                assert abs(event["y"]) <= 24
                assert event["who"] not in dead
                assert event["event"] == "deploys" or event["who"] in places
                places[event["who"]] = event["x"], event["y"]
            elif event["event"] == "killed":
                assert event["who"] not in dead
                dead.add(event["who"])


def test_what_cannot_be_played_is_said():
    tank = duel(RHINO | {"rules": ["Machine Spirit"]}, ORK).changed({"mission": "blitzkrieg"})
    said = " ".join(sim.run(tank, trials=1, seed=1).to_dict()["warnings"])
    assert "attacker has no unit that blitzkrieg deploys" in said
    assert "attacker has no Troops on foot" in said
    assert "not played: Machine Spirit" in said
    assert "force organisation, and plays as it is: hq: 0 (1-2), troops: 1 (2-6)." in said


@pytest.mark.parametrize("army", ["elite", "horde", "gunline", "mechanised", "fast"])
def test_the_stand_in_lists_are_legal(army):
    for points in (1000, 1500, 2000):
        assert not battle(attacker=army, points=points).warnings()


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"mission": "crusad"}, "did you mean crusade"),
        ({"attacker.army": "squats"}, "attacker.army"),
        ({"attacker.points": 10}, "buys no unit"),
        ({"attacker.veterans": "nobody: fleet"}, "attacker.veterans"),
        ({"armies.elite.units.scouts.models": "3 ghost"}, "scouts.models"),
        ({"attacker.army": "mechanised", "profiles.rhino.capacity": 5}, "do not fit"),
    ],
)
def test_bad_input(keys, said):
    with pytest.raises(sim.InputError, match=said):
        sim.Mission(**keys)


def test_french_names_on_the_command_line():
    done = command("run", "mission", "mission=Tête de pont", "--trials", 2, "--json")
    assert json.loads(done.stdout)["settings"]["mission"] == "bridgehead"
