"""Each weapon's special rule, against odds that are counted here from every roll of the dice."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.games.magamance.games import MARINE, ORK, RHINO, duel, games, seen
from tests.support import assert_means

D6, D3 = range(1, 7), range(1, 4)
HIT = Fraction(2, 3)  # at Ballistic Skill 4
BOLTER = {"strength": 4, "ap": 5}
GIANT = {"points": 100, "type": "monster", "t": 8, "save": 3}
NAKED = ORK | {"save": 7, "rules": ["fearless"]}


def tank(armour, **more):
    return RHINO | dict.fromkeys(("front", "side", "rear"), armour) | more


def destroyed(totals, strength, armour, damage=0):
    """By one hit, given each equally likely roll to penetrate: 5 or more on the damage table."""
    outcomes = [
        strength + total >= armour and face + damage - 2 * (strength + total == armour) >= 5
        for total in totals
        for face in D6
    ]
    return Fraction(sum(outcomes), len(outcomes))


ONE_DIE = list(D6)
TWO_DICE = [a + b for a, b in product(D6, D6)]
HIGHER_DIE = [max(a, b) for a, b in product(D6, D6)]
RENDING_DIE = [face + d3 * (face == 6) for face, d3 in product(D6, D3)]


def kills(experiment, chance, side="defender"):
    assert_means(experiment, trials=8000, **{f"losses.{side}": chance})


def gun(strength, ap, *rules, **more):
    return {"strength": strength, "ap": ap, "rules": list(rules)} | more


@pytest.mark.parametrize(
    ("weapon", "victim", "chance"),
    [
        # A rending 6 wounds whatever the Toughness, and allows no armour save.
        (gun(4, 5, "rending"), GIANT, HIT / 6),
        (gun(4, 5), GIANT, 0),
        (gun(4, 5, "rending"), GIANT | {"rules": ["feel_no_pain"]}, HIT / 6),
        (gun(4, 5, "rending"), MARINE, HIT * (Fraction(1, 6) + Fraction(2, 6) / 3)),
        (gun(1, 7, "poisoned"), GIANT, HIT / 2 / 3),
        (gun(6, 5, "poisoned"), ORK, HIT * 5 / 6),
        (gun(4, 5, "rerolls_wounds"), ORK, HIT * 3 / 4),
        (gun(4, 5, "master_crafted"), ORK, Fraction(8, 9) / 2),
        (gun(8, 3), MARINE | {"w": 2, "rules": ["eternal_warrior"]}, 0),
        (gun(8, 4), ORK | {"rules": ["feel_no_pain"]}, HIT * 5 / 6),
        (gun(4, 2), MARINE | {"rules": ["feel_no_pain"]}, HIT / 2),
        # Against armour.
        (gun(6, 4, "rending"), tank(14), HIT * destroyed(RENDING_DIE, 6, 14)),
        (gun(6, 4, "rending"), tank(11), HIT * destroyed(RENDING_DIE, 6, 11)),
        (gun(3, 6, "sniper"), tank(10), HIT * destroyed(RENDING_DIE, 3, 10)),
        (gun(8, 1, "melta"), tank(14), HIT * destroyed(TWO_DICE, 8, 14, +1)),
        (gun(8, 1, "melta", range=24), tank(14), HIT * destroyed(ONE_DIE, 8, 14, +1)),
        (gun(8, 3, type="ordnance"), tank(12), HIT * destroyed(HIGHER_DIE, 8, 12)),
        (gun(8, 2, "lance"), tank(14), HIT * destroyed(ONE_DIE, 8, 12)),
        (gun(8, 2, "lance"), tank(11), HIT * destroyed(ONE_DIE, 8, 11)),
        (gun(9, 7), tank(11), HIT * destroyed(ONE_DIE, 9, 11, -1)),
        (gun(9, 2), tank(11, rules=["open_topped"]), HIT * destroyed(ONE_DIE, 9, 11, +1)),
        # A 6 glances, and a glance with AP 1 destroys on a 6.
        (gun(4, 1, "gauss"), tank(14), HIT / 6 / 6),
    ],
)
def test_one_shot(weapon, victim, chance):
    kills(duel(MARINE | {"a": 0}, victim, gun=weapon), chance)


def test_ballistic_skill_above_5_rerolls_misses():
    kills(duel(MARINE | {"bs": 8}, ORK, gun=BOLTER), (Fraction(5, 6) + Fraction(1, 6) / 2) / 2)


def test_master_crafted_rerolls_one_miss_only():
    """Of two shots, the first miss is rolled again."""
    rolls = list(product((True, True, False), repeat=3))
    hits = sum(a + b + (again and not (a and b)) for a, b, again in rolls) / len(rolls)
    pair = duel(MARINE, NAKED, gun=gun(4, 5, "master_crafted", shots=2))
    kills(_mob(pair, 6), hits / 2)


def _mob(experiment, count):
    keys = {
        "armies.other.units.other.models": [f"{count} other"],
        "rules.missions.duel.defender.zone": "at 0 9 12 x 1",
    }
    return experiment.changed(keys)


def test_d3_shots():
    lootas = _mob(duel(MARINE, NAKED, gun=gun(4, 5, "d3_shots", shots=2)), 6)
    kills(lootas, 2 * HIT / 2)
    counts = {sum(e.get("check") == "to_hit" for e in game.events) for game in games(lootas, 30)}
    assert counts == {1, 2, 3}


@pytest.mark.parametrize(("apart", "shots"), [(12, 2), (14, 1)])
def test_rapid_fire(apart, shots):
    """The firer is a tank that is already as near as it wants to be."""
    firer = RHINO | {"bs": 4}
    volley = duel(firer, NAKED, apart + 1.5, BOLTER | {"type": "rapid_fire", "range": 48})
    [game] = games(volley, 1)
    assert sum(e.get("check") == "to_hit" for e in game.events) == shots


def test_gets_hot_wounds_the_firer_on_a_1():
    kills(duel(MARINE, ORK, gun=gun(7, 2, "gets_hot")), Fraction(1, 6) / 3, "attacker")
    kills(duel(MARINE, ORK, gun=gun(7, 2, "gets_hot", "twin_linked")), 1 / 54, "attacker")
    kills(duel(RHINO | {"bs": 4}, ORK, gun=gun(7, 2, "gets_hot")), 0, "attacker")


@pytest.mark.parametrize(("rules", "chance"), [([], 1 / 2), (["twin_linked"], 3 / 4)])
def test_a_template_hits_by_itself_and_ignores_cover(rules, chance):
    flame = gun(4, 5, "template", *rules, type="assault")
    kills(duel(RHINO | {"bs": 1}, ORK, 7, flame, terrain="wood at 0 4 4 x 4"), chance)


def test_ignores_cover():
    kills(duel(MARINE, ORK, gun=gun(4, 5, "ignores_cover"), terrain="wood at 0 9 4 x 4"), HIT / 2)


def on_target(inches, skill):
    """A hit on the scatter die, or 2D6 less the skill that is short enough."""
    short = Fraction(sum(total - skill <= inches for total in TWO_DICE), 36)
    return Fraction(1, 3) + Fraction(2, 3) * short


@pytest.mark.parametrize(("size", "inches"), [("blast", 2), ("large_blast", 3)])
def test_a_blast_scatters(size, inches):
    """It touches a base whose centre is within its radius and half an inch."""
    kills(duel(MARINE, ORK, gun=gun(4, 5, size)), on_target(inches, 4) / 2)


def test_a_blast_that_misses_the_hull_has_half_its_strength():
    """The hull is 2 inches in radius, and Strength 4 cannot harm it."""
    kills(duel(MARINE, tank(11), gun=gun(9, 2, "blast")), on_target(2, 4) * destroyed(D6, 9, 11))


def test_a_barrage_needs_no_sight_and_then_scatters_in_full():
    mortar, wall = gun(4, 5, "blast", "barrage"), "building at 0 0 60 x 2"
    kills(duel(MARINE, ORK, gun=mortar), on_target(2, 4) / 2)
    assert not seen(duel(MARINE, ORK, gun=gun(4, 5, "blast"), terrain=wall), "fires")
    # The marker's middle may land in the building, 8 inches off, but then it hits nobody.
    kills(duel(MARINE, ORK, gun=mortar, terrain=wall), on_target(2, 0) / 2)


def test_a_barrage_strikes_side_armour_and_pins():
    shell = gun(8, 3, "blast", "barrage")
    kills(duel(MARINE, tank(14, side=11), gun=shell), on_target(2, 4) * destroyed(D6, 8, 11))
    crowd = _mob(duel(MARINE, ORK, gun=shell), 6)
    assert seen(crowd, "leadership", lambda e: e["test"] == "pinning")
    assert not seen(crowd.changed({"weapons.gun.rules": ["blast"]}), "gone_to_ground")


def test_a_gun_that_needs_no_sight_fires_over_a_building():
    impaler = gun(4, 5, "needs_no_sight")
    blocked = duel(MARINE, ORK, gun=impaler, terrain="building at 0 0 60 x 2")
    kills(blocked, HIT / 2 / 2)  # the building still gives cover


def test_a_combi_weapon_fires_its_second_barrel_once():
    keys = {
        "rules.turns": 3,
        "weapons.barrel": gun(7, 2, "one_shot", type="assault", range=48),
        "profiles.one.weapons": ["gun", "barrel"],
    }
    [game] = games(duel(MARINE | {"a": 0}, NAKED | {"w": 20}, 40, BOLTER).changed(keys), 1)
    assert [e["weapon"] for e in game.events if e["event"] == "fires"] == ["barrel", "gun", "gun"]


@pytest.mark.parametrize(
    ("models", "needed"),
    [
        (["2 other", "1 ogre", "3 other"], 3),
        (["1 ogre", "5 other"], 3),
        (["2 other", "3 ogre"], 6),
        (["1 other", "2 ogre", "1 other"], 6),  # a tie goes to the higher
    ],
)
def test_a_mixed_unit_is_wounded_on_its_majority_toughness(models, needed):
    keys = {
        "profiles.ogre": NAKED | {"t": 6, "w": 20},
        "armies.other.units.other.models": models,
    }
    mixed = _mob(duel(MARINE, NAKED | {"t": 3, "w": 20}, gun=BOLTER | {"shots": 9}), 1)
    [game] = games(mixed.changed(keys), 1)
    assert {e["needed"] for e in game.events if e.get("check") == "to_wound"} == {needed}


def test_instant_death_takes_an_unwounded_model():
    keys = {
        "weapons.cannon": gun(8, 1, type="heavy", range=48),
        "profiles.gunner": MARINE | {"weapons": ["cannon"]},
        "armies.one.units.one.models": ["1 one", "1 gunner"],
    }
    both = Counter()
    for game in games(duel(MARINE, NAKED | {"w": 2}, gun=gun(6, 1), models=4).changed(keys), 30):
        hurt = {e["event"]: e["who"] for e in game.events if e["event"] in ("wound", "killed")}
        both[len(hurt), len(set(hurt.values()))] += 1
    assert both[2, 2] > 3
    assert not both[2, 1]


@pytest.mark.parametrize(("wood", "save"), [("0 9 4 x 3", 0), ("0 5 8 x 3", 1 / 2)])
def test_a_tank_has_cover_only_from_terrain_that_hides_it(wood, save):
    shot = duel(MARINE, tank(11), gun=gun(9, 2), terrain=f"wood at {wood}")
    kills(shot, HIT * destroyed(D6, 9, 11) * (1 - save))


def charge(striker, victim, *weapons):
    """One round of blows, on the charge. The game then ends, since the defender went first."""
    keys = {
        "rules.missions.duel.first": "defender",
        "profiles.one.weapons": [f"blade_{n}" for n in range(len(weapons))],
    } | {f"weapons.blade_{n}": {"type": "melee", "rules": r} for n, r in enumerate(weapons)}
    return duel(striker, victim | {"a": 0}, apart=8).changed(keys)


def any_of(blows, chance):
    return 1 - (1 - chance) ** blows


@pytest.mark.parametrize(
    ("weapons", "victim", "chance"),
    [
        ([["power_weapon"]], MARINE, any_of(2, 1 / 4)),
        ([[], ["power_weapon"]], MARINE, any_of(3, 1 / 4)),
        ([[], ["power_fist"]], MARINE | {"w": 2}, any_of(2, 5 / 12)),
        ([["power_fist"], ["power_fist"]], MARINE, any_of(3, 5 / 12)),
        ([["power_weapon", "rerolls_wounds"]], MARINE, any_of(2, 3 / 8)),
        ([["rending"]], GIANT | {"ws": 4, "rules": ["fearless"]}, any_of(2, 1 / 12)),
        ([["power_weapon"]], MARINE | {"rules": ["defensive_grenades"]}, 1 / 4),
        ([["power_weapon"]], MARINE | {"ws": 9}, any_of(2, 1 / 6)),
    ],
)
def test_blows_on_the_charge(weapons, victim, chance):
    kills(charge(MARINE | {"points": 1}, victim, *weapons), chance)


@pytest.mark.parametrize(
    ("rule", "victim", "chance"),
    [
        ("krak_grenades", tank(14, rear=10), destroyed(D6, 6, 10)),
        ("melta_bombs", tank(14), destroyed(TWO_DICE, 8, 14)),
        ("melta_bombs", tank(12, type="walker", ws=4), destroyed(TWO_DICE, 8, 12) / 6),
        ("assault_grenades", tank(9), destroyed(D6, 4, 9)),
    ],
)
def test_one_grenade_against_a_vehicle_that_stood_still(rule, victim, chance):
    kills(charge(MARINE | {"s": 2, "rules": [rule]}, victim), chance)


def test_a_monster_rolls_two_dice_against_armour():
    beast = GIANT | {"ws": 4, "s": 6, "a": 0}
    kills(charge(beast, tank(14)), destroyed(TWO_DICE, 6, 14))


def test_a_necron_gets_up_on_a_5_while_its_unit_stands():
    necron = NAKED | {"rules": ["reanimation", "fearless"]}
    kills(_mob(duel(MARINE, necron, gun=BOLTER), 5), HIT / 2 * 2 / 3)
    kills(duel(MARINE, necron, gun=BOLTER), HIT / 2)


def test_a_master_crafted_blade_rerolls_one_miss():
    """Of two blows on a 4+, both hit 1 time in 2 and one 3 in 8. Each then wounds on a 4+."""
    blade = ["power_weapon", "master_crafted"]
    kills(charge(MARINE | {"points": 1}, MARINE, blade), 1 / 2 * 3 / 4 + 3 / 8 / 2)


def caught(lead):
    """By a sweeping advance, with this lead in Initiative."""
    return Fraction(sum(own + lead >= other for own, other in product(D6, D6)), 36)


# Two blows each wound 1 time in 4, and only a double 1 passes a test on Leadership 2.
ONE_WOUND, TWO_WOUNDS, BREAKS = Fraction(6, 16), Fraction(1, 16), Fraction(35, 36)


@pytest.mark.parametrize(
    ("victim", "chance"),
    [
        ({"w": 9}, (ONE_WOUND + TWO_WOUNDS) * BREAKS * caught(0)),
        ({"w": 9, "i": 2}, (ONE_WOUND + TWO_WOUNDS) * BREAKS * caught(2)),
        # Leadership 8 fails on 8 or more when it loses by 1, and on 7 or more when by 2.
        ({"w": 9, "ld": 8}, (ONE_WOUND * 15 / 36 + TWO_WOUNDS * 21 / 36) * caught(0)),
        ({"w": 9, "ld": 8, "rules": ["stubborn"]}, (ONE_WOUND + TWO_WOUNDS) * 10 / 36 * caught(0)),
        # No Retreat doubles the wounds.
        ({"w": 2, "rules": ["fearless"]}, ONE_WOUND + TWO_WOUNDS),
        ({"w": 3, "rules": ["fearless"]}, TWO_WOUNDS),
        ({"w": 2, "rules": ["know_no_fear"]}, TWO_WOUNDS + ONE_WOUND * BREAKS * caught(0)),
    ],
)
def test_the_loser_of_a_combat(victim, chance):
    kills(charge(MARINE | {"points": 1}, MARINE | {"save": 7, "ld": 2} | victim), chance)


def test_a_monster_has_cover_only_from_terrain_that_hides_it():
    for wood, save in (("0 9 3 x 2", 0), ("0 5 8 x 3", 1 / 2)):
        shot = duel(MARINE, GIANT, gun=gun(10, 2), terrain=f"wood at {wood}")
        kills(shot, HIT * 5 / 6 * (1 - save))
