"""The right profile and the right weapons on each model of a roster, however it lists them."""

import pytest

import sim
from tests.games.magamance.files import rosters
from tests.games.magamance.files.reading import counts, loadouts, profiles, said
from tests.games.magamance.files.rosters import (
    card,
    carrier,
    hero,
    pick,
    rifle,
    squad,
    trooper,
    troopers,
    weapon,
)

GUN = '36"|5|4|Heavy 3'
LEADER = trooper("Sergeant", "Infantry (Character)|4|4|4|4|1|4|2|9|3+")
HULL = card("Vehicle", "Battle Tank", "4|13|11|10|3|Tank")


def bare(name, number=4):
    return pick(name, number=number, points=15 * number, type="model")


def sergeant(*under):
    return pick("Sergeant", LEADER, *under, points=25, type="model")


def tank(*under, number=1):
    return pick("Tank", HULL, *under, number=number, points=100, type="model", role="Elites")


def kinds(army):
    return [(own["type"], own["count"]) for own in profiles(army)]


def played_as(army, name):
    return next(own for own in army["weapons"] if own["name"] == name)


@pytest.mark.parametrize("name", ["Boarders", "Carrier Guards of the Hold", "Carrier Crew"])
@pytest.mark.parametrize("type_", ["model", "upgrade", "unit"])
def test_men_with_no_profile_take_their_leaders_and_never_their_transports(roster, name, type_):
    army = roster(squad(bare(name), sergeant(), rifle("Rifles"), carrier(type=type_)))
    assert kinds(army) == [("infantry", 1), ("infantry", 4), ("vehicle", 1)]
    assert loadouts(army) == {"Rifles": 5, "": 1}
    assert said(army, f"{name} has no profile, so it takes Sergeant's.")


@pytest.mark.parametrize(
    "transport", [[carrier()], [carrier()["cards"][0], bare("Carrier", 1)]], ids=["own", "held"]
)
def test_with_no_leader_they_are_plain_soldiers(roster, transport):
    army = roster(squad(bare("Boarders"), *transport))
    assert kinds(army) == [("infantry", 4), ("vehicle", 1)]
    assert [profiles(army)[0][stat] for stat in ("ws", "t", "ld", "save")] == [3, 3, 7, 5]
    assert "plain soldier's" in army["warnings"][0]


def test_a_profile_is_found_by_name_in_another_unit_and_the_rank_and_file_come_first(roster):
    veteran = pick("Veteran", trooper("Veteran", "Infantry|6|4|4|4|1|4|1|8|3+"), points=9)
    army = roster(
        squad(sergeant(), bare("Veterans")),
        squad(sergeant(), veteran, bare("Heavy Gunner", 1)),
        squad(trooper("Scout"), pick("Scout w/ Rifle", number=3, points=30)),
    )
    assert [(own["ws"], own["count"]) for own in profiles(army)] == [(4, 1), (6, 4)]
    assert [own["ws"] for own in profiles(army, 1)] == [4, 6, 6]
    assert counts(army)[2][2] == 3


def test_a_vehicle_with_no_profile_does_not_walk_with_its_squad(roster):
    army = roster(squad(troopers(5), bare("Drop Pod", 1)), squad(HULL, bare("Mk II", 2)))
    assert (kinds(army), counts(army)[0][2:]) == ([("infantry", 5)], (6, 65))
    assert said(army, "Drop Pod (15 points) has no profile of a model or a vehicle")
    assert [(own["type"], own["count"]) for own in profiles(army, 1)] == [("vehicle", 2)]


def gun(name="Gun", **keys):
    return weapon(name, GUN, **keys)


@pytest.mark.parametrize(
    ("gear", "expected"),
    [
        # The riders list the gun, and the mount lists it again.
        ([troopers(3, gun(number=3)), pick("Hover Bike", gun())], {"Gun": 3}),
        ([troopers(3, gun(number=3)), pick("Sky Sled", gun())], {"Gun": 3}),
        ([troopers(3, gun(number=3)), pick("Jetbike", gun(number=3), number=3)], {"Gun": 3}),
        ([troopers(1, gun(), pick("Jetbike", gun()))], {"Gun": 1}),
        # One of them has swapped it.
        ([troopers(2, gun(number=2)), troopers(1, gun("Melter")), pick("Jetbike", gun())],
         {"Gun": 2, "Melter": 1}),
        # Only the mount lists it.
        ([troopers(3), pick("Combat Bike", gun())], {"Gun": 3}),
        ([troopers(3, rifle(number=3)), pick("Combat Bike", gun())], {"Gun+Rifle": 3}),
        ([troopers(3), rifle(points=10), pick("Bike with Gun", card("Weapon", "Gun", GUN))],
         {"Gun": 2, "Gun+Rifle": 1}),
    ],
)  # fmt: skip
def test_each_rider_has_his_mounts_gun_once(roster, gear, expected):
    assert loadouts(roster(squad(*gear))) == expected


def test_a_mounts_profile_is_its_riders(roster):
    mounted = trooper("Hero on Bike", "Bike (Character)|6|5|4|5|3|5|3|10|2+")
    army = roster(hero(pick("Combat Bike", mounted, gun(), points=25)))
    [rider] = profiles(army)
    assert [rider[key] for key in ("count", "type", "t", "points")] == [1, "bike", 5, 125]
    assert rider["weapons"] == ["Gun"]


def standard(*under):
    return pick("Standard Wargear", *under)


SHELLS = [card("Weapon", f"{kind} Shells", '30"|4|4|Rapid Fire') for kind in ("Long", "Hot")]
PISTOL = weapon("Pistol", '12"|4|5|Pistol')


@pytest.mark.parametrize(
    ("gear", "expected"),
    [
        ([standard(SHELLS[0], rifle())], {"Long Shells+Rifle": 5}),
        ([standard(*SHELLS, PISTOL)], {"Hot Shells+Long Shells+Pistol": 5}),
        ([standard(rifle(), gun("Launcher"))], {"Launcher+Rifle": 5}),
        ([rifle(), pick("Special Ammunition", *SHELLS)], {"Hot Shells+Long Shells+Rifle": 5}),
        ([standard(rifle(), PISTOL), gun(number=3, points=30)],
         {"Gun+Pistol": 3, "Pistol+Rifle": 2}),
        ([card("Weapon", "Rifle", GUN), rifle(number=5)], {"Rifle": 5}),
    ],
)  # fmt: skip
def test_standard_wargear_goes_to_all_who_have_not_swapped_it(roster, gear, expected):
    assert loadouts(roster(squad(troopers(5), *gear))) == expected


def test_a_leader_keeps_his_own_pistol_and_is_given_no_second(roster):
    own = weapon("Plasma Pistol", '12"|7|2|Pistol', points=15)
    army = roster(squad(sergeant(own), troopers(1, PISTOL), troopers(3), standard(PISTOL)))
    assert loadouts(army) == {"Plasma Pistol": 1, "Pistol": 4}


@pytest.mark.parametrize(
    ("gear", "number", "expected"),
    [
        ([pick("Gun Sponsons", card("Weapon", "Gun", GUN))], 1, ["Gun"] * 2),
        ([pick("Gun Sponsons", card("Weapon", "Gun", GUN), number=2)], 1, ["Gun"] * 2),
        ([pick("Sponsons", gun(number=2))], 1, ["Gun"] * 2),
        ([pick("Two Guns", gun())], 1, ["Gun"] * 2),
        ([pick("Three Guns", card("Weapon", "Gun", GUN))], 1, ["Gun"] * 3),
        ([gun(), gun()], 1, ["Gun"] * 2),
        ([card("Weapon", "Gun", GUN), gun()], 1, ["Gun"]),
        ([gun(), rifle()], 3, ["Gun", "Rifle"]),
        ([pick("Gun and Rifle", *gun()["cards"], *rifle()["cards"])], 1, ["Gun", "Rifle"]),
    ],
)
def test_a_vehicles_guns_are_counted(roster, gear, number, expected):
    [own] = profiles(roster(tank(*gear, number=number)))
    assert (own["count"], own["weapons"]) == (number, expected)


def test_a_batterys_gun_is_on_its_carriage(roster):
    carriage = pick("Carriage", trooper("Carriage", "Artillery|-|-|-|7|2|-|-|-|3+"), points=40)
    army = roster(squad(carriage, troopers(2), gun()))
    assert {own["name"]: own["weapons"] for own in profiles(army)} == {
        "Carriage": ["Gun"],
        "Trooper": [],
    }


def test_a_weapon_with_no_profile_takes_one_from_the_roster_or_the_armoury(roster):
    army = roster(squad(troopers(2, pick("Rifle", number=2), pick("Meltagun"))), hero(rifle()))
    assert loadouts(army) == {"Rifle": 1, "Meltagun+Rifle": 1}
    assert (played_as(army, "Meltagun")["strength"], played_as(army, "Rifle")["range"]) == (8, 24)
    assert said(army, "Meltagun has no profile in the file")


CANNON = card("Weapon", "Cannon", GUN)
MODES = [card("Weapon", f"Cannon ({mode})", GUN) for mode in ("shell", "shot")]


@pytest.mark.parametrize(
    "entry",
    [
        pick("Twin-linked Cannon", CANNON),
        pick("Hull-mounted twin linked cannon", CANNON),
        pick("TL Cannon", CANNON),
        pick("Canons jumelés", CANNON),
        pick("Twin-linked Cannon", *MODES),
        pick("Cannon", *MODES, rules=["Twin-linked"]),
        pick("Twin-linked Turret", pick("Cannon", CANNON)),
        pick("Cannon", CANNON, pick("Twin-linked", points=10)),
    ],
    ids=lambda entry: entry["name"],
)
def test_twin_linked_is_read_wherever_it_is_written(roster, entry):
    assert [own["rules"] for own in roster(tank(entry))["weapons"]] == [["twin_linked"]]


def test_a_name_says_nothing_of_the_other_weapon_of_its_entry(roster):
    both = pick("Cannon and Twin-linked Rifle", CANNON, *rifle()["cards"])
    army = roster(tank(both), tank(pick("Twin-linked Cannon", CANNON)))
    assert {own["name"]: own["rules"] for own in army["weapons"]} == {
        "Cannon": [],
        "Rifle": ["twin_linked"],
        "Twin-linked Cannon": ["twin_linked"],
    }


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("-|User/+1|3/2|Melee", (0, 0, 3)),
        ("-|+1 / User|3 / 4|Melee", (0, 1, 3)),
        ("-|User/x2|-/2|Melee", (0, 4, 2)),
        ("-|+2|3/2|Melee", (0, 2, 3)),
        ('72"|10/7/5|1/2/3|Heavy 1', (72, 10, 1)),
        ('12"/24"|8/6|2/4|Heavy 1', (12, 8, 2)),
        ('12"/24"|8/6|2|Heavy 1', (12, 8, 2)),
    ],
)
def test_of_several_values_one_matching_set_is_played(roster, written, expected):
    army = roster(hero(weapon("Arm", written)))
    assert tuple(army["weapons"][0][key] for key in ("range", "strength", "ap")) == expected
    assert said(army, "is played as")
    assert not said(army, "is assumed")


def test_a_star_is_a_footnote_and_a_model_plays_the_first_of_two_values(roster):
    profile = trooper(values="Infantry|4/5|4|4|4|1|4|2/3|8|3+")
    army = roster(squad(profile, weapon("Axe", "-|+1*|2*|Melee"), points=9))
    assert (profiles(army)[0]["ws"], profiles(army)[0]["a"]) == (4, 2)
    assert (army["weapons"][0]["strength"], army["weapons"][0]["ap"]) == (1, 2)


EMPLACEMENT = pick("Quad Gun", trooper("Quad Gun", "-|-|-|-|7|2|-|-|-|3+"), gun(), points=50)
WALLS = "BS|Front|Side|Rear|HP|Type"


@pytest.mark.parametrize(
    "fort",
    [
        pick("Fort", HULL, gun(), points=50, type="model", role="Fortification"),
        pick("Fort", EMPLACEMENT, type="unit", role="Fortifications:"),
        pick("Fort", card("Fortification", "Fort", "2|14|14|14|4|-", WALLS), gun(), points=50),
        pick("Fort", card("Vehicle", "Fort", "2|14|14|14|4|Building"), points=50, role="Elites"),
    ],
)
def test_a_fortification_is_paid_for_and_not_played(roster, fort):
    army = roster(squad(troopers(5, rifle(number=5))), fort)
    assert (army["points"], counts(army)[1], profiles(army, 1)) == (100, ("Fort", None, 1, 50), [])
    assert army["warnings"][0] == "Fort (50 points) is a fortification, so it is not played."


def test_nor_is_one_that_a_squad_buys(roster):
    wall = pick("Wall", card("Building", "Wall", "14|4"), points=20, type="model")
    army = roster(squad(troopers(5), wall))
    assert (kinds(army), army["points"]) == ([("infantry", 5)], 70)


BOLT = '18"|4|2|Assault 4'
SPELL = card("Psychic Power", "Bolt", "1|Lightning leaps.", "Warp Charge|Details")


@pytest.mark.parametrize(
    "power",
    [
        card("Psychic Weapon", "Bolt", BOLT, "Range|Strength|AP|Type"),
        pick("Bolt", card("Power", "Bolt", f"1|{BOLT}", "Warp Charge|Range|Strength|AP|Type")),
        weapon("Bolt", BOLT + ", Psychic Focus"),
        weapon("Bolt", BOLT, rules=["Witchfire"]),
        pick("Bolt", SPELL, card("Weapon", "Bolt", BOLT)),
        pick("Psychic Discipline: Storms", weapon("Bolt", BOLT), points=20),
        pick("Biomancy", card("Weapon", "Bolt", BOLT)),
    ],
)
def test_a_psychic_power_is_no_gun(roster, power):
    army = roster(hero(power, weapon("Force Staff", "-|+2|4|Melee, Force"), pick("Psychic Hood")))
    assert loadouts(army) == {"Force Staff": 1}
    assert said(army, "Psychic powers are not played: Bolt.")
    assert not said(army, "The file gives a total")


@pytest.mark.parametrize(
    "cards",
    [["Boltgun", "Melter"], ["Boltgun"], ["Melter"]],
)
def test_a_combi_weapon_is_a_bolter_and_a_single_shot(roster, cards):
    written = {"Boltgun": '24"|4|5|Rapid Fire', "Melter": '12"|8|1|Assault 1, Melta'}
    army = roster(hero(pick("Combi-melta", *(card("Weapon", c, written[c]) for c in cards))))
    assert [(own["strength"], own["rules"]) for own in army["weapons"]] == [
        (4, []),
        (8, ["melta", "one_shot"]),
    ]


def test_grenades_bombs_smoke_and_fire_points(roster):
    thrown = [card("Weapon", f"Grenades ({kind})", '8"|3|-|Assault 1') for kind in ("Frag", "Krak")]
    hatch = card("Transport", "Seats", "Ten models|Two - Top Hatch", "Capacity|Fire Points")
    smoke = pick("Searchlight and Smoke Launchers")
    army = roster(
        squad(
            sergeant(),
            troopers(9),
            pick("Grenades", *thrown),
            weapon("Melta Bombs", "-|8|1|Armourbane, Unwieldy", points=5),
            pick("Carrier", carrier()["cards"][0], hatch, smoke, points=35),
        )
    )
    leader, men, vehicle = profiles(army)
    assert men["rules"] == ["assault_grenades", "krak_grenades"]
    assert leader["rules"] == [*men["rules"], "melta_bombs"]
    assert [vehicle[key] for key in ("capacity", "fire_points", "rules")] == [
        10,
        2,
        ["smoke_launchers"],
    ]


def test_the_listing_says_what_matters_first(saved):
    trivia = [f"Custom {number}" for number in range(50)]
    path = saved(
        rosters.text(
            hero(rifle(), pick("Relic", points=30)),
            squad(troopers(20, rifle(number=20)), rules=["Bulky", *trivia, "Feel No Pain (5+)"]),
        )
    )
    army = sim.army(path)
    first = (
        "Likely to matter, and not played: Feel No Pain (5+) on 20 models and Relic for 30 points."
    )
    assert army.warnings[0] == first
    assert all(name in army.warnings[-2] for name in trivia)
    assert army.warnings[-1] == "Of little or no effect here, and not played: Bulky."
    assert str(army).index("Feel No Pain") < str(army).index("Trooper") < str(army).index("Custom")
    brief = " ".join(sim.Mission(attacker={"army": path}).warnings())
    assert "such as Feel No Pain (5+), Relic and" in brief
