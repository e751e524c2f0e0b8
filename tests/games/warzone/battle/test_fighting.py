"""Single shots, blows and saves against exact odds, then command, morale and first aid.

The defender stands at the origin with one action, which it has no reason to spend on a move. Unless
changed, both figures are troopers: TIR 8, COM 7, AUT 10, FOR 4, ARM 8, with a rifle of DOM 10.
"""

import itertools
import math
from fractions import Fraction

import pytest

from tests.games.warzone.battle.games import at, battle, climate, events, own, side, squad, traces
from tests.games.warzone.battle.onlooker import Onlooker
from tests.support import assert_means

D20 = range(1, 21)


def fails_save(damage, armour=8):
    return Fraction(sum(face != 1 and face > armour + 10 - damage for face in D20), 20)


def wounds(score, damage, armour=8, critical=4, jams_above=20):
    """The chance that one attack roll ends in a wound."""
    hits = [face for face in D20 if face == 1 or face <= min(score, 19, jams_above)]
    return sum(fails_save(damage + critical * (face == 1), armour) for face in hits) / 20


def duel(pas, *parts, shooter=(), target=(), terrain="none"):
    return battle(
        own("hold", at(0, pas), at(0, 0), objective="centre 0.1", deadline=1, terrain=terrain),
        squad("defender", {"actions": 1} | dict(shooter)),
        squad("attacker", dict(target), idle=True),
        {"rulings.table_size": 100},
        *parts,
    )


def kills(game, chance):
    assert_means(game, 25_000, **{"losses.attacker": chance})


def test_a_troopers_shot_at_a_zombie_10_pas_away_wounds_one_time_in_four():
    game = duel(10, side("attacker", "horde", idle=True))
    assert wounds(8, 10) == Fraction(1, 4)
    assert_means(game, 200_000, **{"losses.attacker": 1 / 4})
    assert_means(game.changed({"base.critical_damage": 0}), 200_000, **{"losses.attacker": 6 / 25})


@pytest.mark.parametrize(
    ("pas", "keys", "chance"),
    [
        (6, {}, wounds(9, 10)),
        (24, {}, wounds(6, 10)),
        (24.5, {}, 0),
        (10, {"shooter": {"shooting": 0}}, wounds(0, 10)),
        (10, {"shooter": {"shooting": 30}}, wounds(30, 10)),
        (10, {"shooter": {"weapon": "pistol"}}, wounds(6, 8)),
        (10, {"target": {"armour": 13}}, wounds(8, 10, 13)),
        (10, {"target": {"armour": 0}}, wounds(8, 10, 0)),
        (10, {"target": {"wounds": 2}}, 0),
        (5, {"shooter": {"weapon": "flamer"}}, fails_save(11)),
        (5, {"shooter": {"weapon": "flamer"}, "target": {"wounds": 3}}, fails_save(11) ** 3),
        (10, {"terrain": "wall at 0 9.25 4 x 0.5"}, wounds(8 - 3, 10)),
        (10, {"terrain": "wood at 0 10 4 x 4"}, wounds(8 - 2, 10)),
        (10, {"terrain": "wood at 0 10 4 x 4", "target": {"flyer": True}}, wounds(8, 10)),
        (10, {"terrain": "building at 0 5 9 x 1"}, 0),
        (10, {"terrain": ["building at 0 4 9 x 1", "platform centre 3"]}, wounds(8, 10)),
        (10, {"terrain": "building at 0 5 9 x 1", "target": {"flyer": True}}, wounds(8, 10)),
        (12, {"terrain": "wall at 0 9 4 x 0.5"}, wounds(8 - 1, 10)),
    ],
)
def test_one_shot(pas, keys, chance):
    kills(duel(pas, **keys), chance)


def test_a_machine_gun_fires_twice_and_a_natural_20_spoils_the_next_shot():
    second = (19 * wounds(8, 12) - wounds(8, 12) * 20 * wounds(8, 12) + wounds(4, 12)) / 20
    kills(duel(10, shooter={"weapon": "machine_gun"}), wounds(8, 12) + second)


@pytest.mark.parametrize(("vehicle", "damage"), [(False, 13), (True, 16)])
def test_a_rocket_ignores_cover_and_is_anti_tank_and_a_miss_deviates(vehicle, damage):
    """A miss still touches the base if it deviates by 1 of its d10 pas."""
    game = duel(
        20,
        shooter={"weapon": "rocket"},
        target={"armour": 13, "vehicle": vehicle},
        terrain="ruin at 0 20 3 x 3",
    )
    kills(game, wounds(7, damage, 13) + Fraction(13, 20) / 10 * fails_save(damage, 13))


def test_a_trench_adds_3_to_saves_against_a_blast():
    game = duel(20, shooter={"weapon": "rocket"}, terrain="trench at 0 20 3 x 2")
    assert {e["target"] for t in traces(game, 60) for e in events(t, "test")} == {
        8 + 10 - 13 + 3,
        4,
    }


@pytest.mark.parametrize(
    ("pas", "keys", "chance"),
    [
        (10, {"night": True}, wounds(8 - 4, 10)),
        (13, {"night": True}, 0),
        (9, {"environment": "jungle", "level": 15}, wounds(8 - 3, 10)),
        (10, {"environment": "jungle", "level": 15}, 0),
        (9, {"environment": "jungle", "level": 15, "night": True}, wounds(8 - 4, 10)),
    ],
)
def test_night_and_automatic_penalties_apply_on_the_table(pas, keys, chance):
    kills(duel(pas, keys, shooter={"survival": 20}, target={"survival": 20}), chance)


def test_weapons_jam_above_the_level():
    game = duel(10, climate(automatic=["jamming"]), shooter={"shooting": 18})
    kills(game, wounds(18, 10, jams_above=11))


def test_at_night_a_unit_that_has_fired_shows_beyond_12_pas_at_minus_8():
    """The defender cannot miss seeing the first attacker, and only then shows to the second."""
    game = battle(
        own("annihilation", f"{at(0, 5)} + {at(0, -20)}", at(0, 0), deadline=1),
        {"night": True, "weapons.toy": {"ranges": "0/0/0", "damage": 1}},
        side("attacker", "toys", 2),
        {
            "armies.toys.units": ["toy"],
            "profiles.toy": {
                "cost": 10,
                "weapon": "toy",
                "shooting": 20,
                "actions": 1,
                "armour": 9,
            },
        },
        side("defender", "toys"),
    )
    scores = set()
    for trace in traces(game, 20):
        Onlooker(game, trace)
        scores |= {event["target"] for event in events(trace, "shot")}
    assert scores == {20 - 4, 20 - 8}


def brawl(**keys):
    fighter = {"weapon": "none", "actions": 1} | keys
    return battle(
        own("annihilation", at(0, 0), at(0, 4), deadline=1),
        squad("attacker", fighter),
        squad("defender", {}, idle=True),
    )


@pytest.mark.parametrize(("keys", "damage"), [({}, 4 + 3 + 1), ({"blade": 3}, 4 + 6 + 1)])
def test_a_charge_strikes_at_plus_1_and_plus_1(keys, damage):
    assert_means(brawl(**keys), 25_000, **{"losses.defender": wounds(7 + 1, damage, critical=0)})


def test_later_blows_have_no_bonus():
    blows = [[e["target"] for e in events(t, "blow")] for t in traces(brawl(actions=2), 20)]
    assert [8, 7] in blows
    assert all(scores in ([8], [8, 7], [8, 3]) for scores in blows)


def test_aiming_adds_3():
    game = duel(10, shooter={"shooting": 1, "actions": 2})
    assert [(e["event"], e.get("target")) for e in events(traces(game, 1)[0], "aims", "shot")] == [
        ("aims", None),
        ("shot", 4),
    ]


def test_one_who_waits_shoots_once_on_an_aut_test():
    """The defender acts first, and its enemy then walks into range."""
    game = duel(
        26, squad("attacker", {"weapon": "none", "leadership": 0}), shooter={"leadership": 20}
    )
    assert_means(game, 25_000, **{"losses.attacker": Fraction(19, 20) * wounds(6, 10)})


def test_one_who_waits_shoots_at_a_charge_before_it_lands():
    """Each has one action. The defender acts first, while its enemy is under a marker."""
    charger = squad("attacker", {"weapon": "none", "leadership": 0, "move": 8, "actions": 1})
    keys = {"rules.scenarios.trial.markers": "attacker", "rules.scenarios.trial.decoys": False}
    game = duel(8, charger, keys, shooter={"leadership": 30})
    kills(game, Fraction(19, 20) * wounds(8, 10))


def test_initiative_is_a_d20_plus_the_best_aut_and_ties_are_rolled_again():
    pair = squad("attacker", {"leadership": 3}, {"leadership": 14}, idle=True)
    game = battle(own("annihilation", deadline=1), pair, squad("defender", {}, idle=True))
    rolls = [events(trace, "initiative") for trace in traces(game, 60)]
    assert {(e["side"], e["total"] - e["roll"]) for found in rolls for e in found} == {
        ("attacker", 14),
        ("defender", 10),
    }
    assert max(map(len, rolls)) > 2
    assert all(found[-1]["total"] != found[-2]["total"] for found in rolls)


@pytest.mark.parametrize(
    ("apart", "keys", "special", "regroups"),
    [
        (6, {}, "none", False),
        (7, {}, "none", True),
        (4, {"night": True}, "none", False),
        (5, {"night": True}, "none", True),
        (9, {}, "steadfast", False),
    ],
)
def test_out_of_command_a_fighter_only_returns_to_its_leader(apart, keys, special, regroups):
    game = battle(
        own(
            "hold",
            at(0, 10),
            f"{at(-apart / 2, 0)} + {at(apart / 2, 0)}",
            special=special,
            objective="centre 12",
            deadline=1,
        ),
        squad("defender", {"actions": 1}, {"actions": 1}),
        squad("attacker", {"wounds": 9}, idle=True),
        keys,
    )
    acts = [event["event"] for event in events(traces(game, 1)[0], "fires", "move")]
    assert acts == ["fires", "move" if regroups else "fires"]


def test_a_squad_tests_once_at_aut_less_3_when_it_falls_to_half():
    game = battle(
        own("annihilation"),
        side("attacker", "killer"),
        squad("defender", *["dummy"] * 4, idle=True),
    )
    for trace in traces(game, 5):
        told = [e for e in events(trace, "killed", "test") if e.get("test") != "armour"]
        assert [e.get("target") for e in told] == [None, None, 7, None, None]


@pytest.mark.parametrize(
    ("scenario", "flees"), [("annihilation", 1), ("last_stand", 0), ("living_dead", 0)]
)
def test_the_routed_flee_but_never_from_a_last_stand(scenario, flees):
    game = battle(
        {"scenario": scenario},
        climate("1-20 hazard", "rockfall"),
        squad("attacker", {"survival": 20, "armour": 40}, idle=True),
        squad("defender", {"survival": -10, "leadership": 0, "move": 12, "weapon": "none"}),
    )
    for trace in traces(game, 5):
        states = {event["morale"] for event in events(trace, "morale")}
        assert "panicked" in states
        assert ("routed" in states) == trace.metrics["losses.defender"] == flees


def test_the_routed_leave_even_an_area_that_they_were_holding():
    game = battle(
        own("hold", defender_zone="centre 3", objective="centre 3", deadline=20),
        climate("1-20 hazard", "rockfall"),
        squad("attacker", {"survival": 20}, idle=True),
        squad("defender", {"survival": -10, "leadership": 0, "move": 12, "weapon": "none"}),
    )
    assert [trace.metrics["losses.defender"] for trace in traces(game, 5)] == [1] * 5


@pytest.mark.parametrize("vehicle", [False, True])
def test_a_medic_saves_the_fallen_on_6_but_mends_no_vehicle(vehicle):
    game = battle(
        own("annihilation", at(0, -9), at(0, 0, 2, 1), deadline=1),
        side("attacker", "killer"),
        squad(
            "defender",
            {"armour": 0, "vehicle": vehicle, "leadership": 0},
            {"medic": True, "armour": 40, "leadership": 0},
        ),
        {"base.half_strength_test": False},
    )
    found = traces(game, 20)
    assert {e["target"] for t in found for e in events(t, "test") if e["test"] == "medic"} == (
        set() if vehicle else {6}
    )
    assert any(events(trace, "revived") for trace in found) != vehicle


def test_two_comrades_carry_the_fainted_to_a_medic():
    game = battle(
        own("hold", defender_zone="centre 16", objective="centre 16", deadline=8),
        climate("1-20 fainting"),
        squad("attacker", {"survival": 20}, idle=True),
        {
            "profiles.frail": {"cost": 10, "survival": -5},
            "profiles.tough": {"cost": 10, "survival": 20},
        },
        {"profiles.doctor": {"cost": 10, "survival": 20, "medic": True, "move": 1}},
        {"armies.patrol.units": ["2 tough + frail", "doctor"]},
        side("defender", "patrol", 4),
        {"rulings.table_size": 100},
    )
    told = []
    for trace in traces(game, 20):
        Onlooker(game, trace)
        told.append([event["event"] for event in events(trace, "carries", "freed")])
    assert any(("carries", "freed") in itertools.pairwise(kinds) for kinds in told)


@pytest.mark.parametrize("automatic", [[], ["no_comms"]])
def test_officers_give_orders_unless_communications_are_down(automatic):
    game = battle(
        own("annihilation", at(0, -9, 6, 6), at(0, 9, 6, 6), deadline=2),
        climate(automatic=automatic),
        {"attacker.points": 430, "defender.points": 430},
    )
    assert any(events(trace, "order") for trace in traces(game, 10)) != bool(automatic)


def strides(terrain, *parts, special="none", **profile):
    """How far north a lone fighter has come after each move, from y = -20."""
    game = battle(
        own(
            "convoy",
            at(20, 20),
            at(0, -20),
            objective="north 0.5 x 2",
            terrain=terrain,
            special=special,
            deadline=2,
        ),
        side("attacker", "statue", idle=True),
        squad("defender", {"weapon": "none"} | profile),
        *parts,
    )
    spots = [
        (e["x"], e["y"])
        for e in events(traces(game, 1)[0], "deploys", "move")
        if "defender" in e["who"]
    ]
    return [round(math.dist(*move), 1) for move in itertools.pairwise(spots)]


@pytest.mark.parametrize(
    ("terrain", "profile", "pas"),
    [
        ("none", {}, 3),
        ("rough table", {}, 1.5),
        ("wood table", {}, 1.5),
        ("rough table", {"vehicle": True}, 3),
        ("building at 0 -15 48 x 1", {"flyer": True}, 3),
        ("barbed_wire at 0 -16 48 x 0.5", {"vehicle": True}, 3),
        ("barbed_wire at 0 -16 48 x 0.5", {"size": 4}, 3),
        ("dragon_teeth at 0 -16 48 x 1", {}, 3),
    ],
)
def test_a_move_over_terrain(terrain, profile, pas):
    assert strides(terrain, **profile) == [pas] * 6


@pytest.mark.parametrize("kind", ["barbed_wire", "sandbags", "wall", "trench"])
def test_crossing_takes_an_action_of_its_own(kind):
    up_to, over, beyond, *_ = strides(f"{kind} at 0 -15 48 x 0.5", move=12)
    assert up_to < 4.75 < 5.25 < up_to + over < 7
    assert beyond == 12


def test_dragon_teeth_stop_a_vehicle():
    assert sum(strides("dragon_teeth at 0 -15 48 x 1", vehicle=True)) < 4.5


@pytest.mark.parametrize(
    ("terrain", "profile", "slowed", "ruling", "pas"),
    [
        ("road centre 6 x 48", {}, False, "terrain", 5),
        ("none", {}, False, "terrain", 4),
        ("none", {"vehicle": True}, False, "terrain", 3),
        ("road centre 6 x 48", {}, True, "terrain", 3),
        ("road centre 6 x 48", {}, True, "terrain_and_slowed", 5),
        ("none", {}, True, "terrain_and_slowed", 2),
    ],
)
def test_on_and_off_the_road(terrain, profile, slowed, ruling, pas):
    keys = climate(automatic=["slowed -2"] * slowed) | {"rulings.ambush_road": ruling}
    assert strides(terrain, keys, special="road", move=5, **profile) == [pas] * 6


@pytest.mark.parametrize(("pas", "mean"), [(6, 1.46), (12, 0.80), (24, 0.27)])
def test_the_published_heavy_machine_guns_wounds_per_action(pas, mean):
    """Three, two or one shots, at +3, +1 or -2, each hit calling for two saves against DOM 11."""
    shots, score = {6: (3, 11), 12: (2, 9), 24: (1, 6)}[pas]
    one_in_two = (score - 1) / 20 * (1 - 0.35**2) + (1 - 0.15**2) / 20  # a fresh trooper dies
    assert shots * one_in_two == pytest.approx(mean, abs=0.02)
    game = duel(pas, {"base.fumble": 0}, shooter={"weapon": "heavy_machine_gun"})
    kills(game, 1 - (1 - one_in_two) ** shots)


def hazard_at_the_last_stand(hazard, defenders, **keys):
    return battle(
        {"scenario": "last_stand", "rules.scenarios.last_stand.defender_zone": "centre 3"},
        climate("1-20 hazard", hazard),
        squad("attacker", {"survival": 20, "armour": 40}, idle=True),
        side("defender", "garrison", 30) | {"armies.garrison.units": defenders},
        keys,
    )


def test_defenders_who_never_rout_never_suffer_a_predators_third_attack():
    game = hazard_at_the_last_stand("python", ["8 trooper"], **{"defender.points": 144})
    bites = set()
    for trace in traces(game, 30):
        told = "".join(e["event"][0] for e in events(trace, "hazard", "predator"))
        bites |= set(map(len, told.split("h")[1:]))
    assert bites == {1, 2}


def test_the_bot_frees_a_stuck_ally_of_another_unit():
    keys = {"defender.points": 140, "profiles.trooper.survival": 20}
    game = hazard_at_the_last_stand("sand_pit", ["officer", "5 trooper"], **keys)
    helps = [event for trace in traces(game, 5) for event in events(trace, "helps")]
    assert {(e["who"][:10], e["victim"]) for e in helps} == {("trooper D2", "officer D1.1")}
