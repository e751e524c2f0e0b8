import io
import json
import zipfile

import pytest

import sim
from tests.games.magamance.files import rosters
from tests.games.magamance.files.reading import (
    SAMPLES,
    counts,
    loadouts,
    played,
    profiles,
    refusal,
    said,
)
from tests.games.magamance.files.rosters import (
    card,
    carrier,
    hero,
    patrol,
    pick,
    rifle,
    squad,
    trooper,
    troopers,
    weapon,
)

PATROL = [("Hero", "hq", 1, 100), ("Squad", "troops", 11, 170), ("Buggy", "fast_attack", 1, 35)]


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.ros", content)
    return out.getvalue()


@pytest.mark.parametrize("schema", rosters.SCHEMAS)
def test_each_schema_gives_the_same_army(roster, schema):
    army = roster(*patrol(), schema=schema)
    assert (army["points"], army["models"], counts(army)) == (305, 13, PATROL)
    assert loadouts(army, 1) == {"Power Fist": 1, "Melter+Rifle": 1, "Rifle": 8, "": 1}
    assert loadouts(army, 2) == {"Rifle+Rifle": 1}
    leader, buggy = profiles(army)[0], profiles(army, 2)[0]
    assert [leader[stat] for stat in ("ws", "w", "ld", "save", "invulnerable")] == [6, 3, 10, 2, 4]
    assert (buggy["type"], buggy["rules"]) == ("vehicle", ["fast", "open_topped"])
    assert army["units"][0]["joins"] == ["Squad"]
    assert profiles(army, 1)[0]["rules"] == ["stubborn"]
    assert army["weapons"][0]["rules"] == ["master_crafted"]
    assert said(army, "Bitter Pride")
    assert said(army, "and not played: Hull Points.")


@pytest.mark.parametrize("name", ["patrol.ros", "patrol.rosz", "patrol.json"])
def test_stored_samples_still_read(name):
    assert counts(sim.army(SAMPLES / name).to_dict()) == PATROL


@pytest.mark.parametrize(
    "save",
    [
        lambda text: zipped(other_name=text),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: b"\xef\xbb\xbf\r\n " + text.encode(),
    ],
)
@pytest.mark.parametrize("name", ["army.rosz", "army.csv"])
def test_the_content_decides_and_not_the_name(saved, roster, save, name):
    army = sim.army(saved(save(rosters.text(*patrol())), name)).to_dict()
    assert played(army) == played(roster(*patrol()))


def test_models_are_found_by_their_profiles_whatever_their_type(roster):
    army = roster(
        squad(trooper(), pick("Troopers", number=5, points=50, type="model"), name="On the unit"),
        pick("As a model", troopers(4), type="model", role="Troops:"),
        squad(*[pick("Guard", trooper(), points=7)] * 3, name="As upgrades"),
        squad(pick("Adept", pick("Rank", trooper()), rifle(), points=9, type="model"), name="Deep"),
        squad(trooper(), troopers(2), name="Twice"),
        [squad(troopers(6), name="Ally")],
    )
    assert [unit[2:] for unit in counts(army)] == [
        (5, 50),
        (4, 40),
        (3, 21),
        (1, 9),
        (2, 20),
        (6, 60),
    ]
    assert loadouts(army, 3) == {"Rifle": 1}


def test_a_units_profiles_go_to_its_models_by_name(roster):
    cards = trooper("Sergeant", "Infantry|5|4|4|4|1|4|2|9|3+"), trooper(), trooper("Hound")
    men = pick("Troopers", number=4, points=40, type="model"), pick("Sergeant", type="model")
    army = roster(squad(*cards, *men))
    assert [(p["name"], p["count"], p["ws"]) for p in profiles(army)] == [
        ("Sergeant", 1, 5),
        ("Trooper", 4, 4),
    ]
    assert said(army, "no model has the profile Hound")


@pytest.mark.parametrize(
    ("gear", "expected"),
    [
        ([pick("Standard Wargear", rifle("Rifles"))], {"Rifles": 5}),
        ([rifle()], {"Rifle": 5}),
        ([rifle(number=3)], {"Rifle": 3, "": 2}),
        ([rifle(points=50)], {"Rifle": 5}),
        ([rifle("Flamer", points=5)], {"Flamer": 1, "": 4}),
        ([rifle("Flamer"), rifle("Rifles")], {"Flamer+Rifles": 1, "Rifles": 4}),
        ([rifle(number=4), rifle("Cannon", points=25)], {"Cannon": 1, "Rifle": 4}),
        ([rifle("Rifle x 2", number=5)], {"Rifle x 2+Rifle x 2": 5}),
    ],
)
def test_who_carries_what_is_listed_beside_the_models(roster, gear, expected):
    army = roster(squad(troopers(5), *gear))
    assert loadouts(army) == expected
    assert army["points"] == 50 + sum(map(rosters.total, gear))


@pytest.mark.parametrize(
    ("written", "expected", "note"),
    [
        ("12|4|-|Pistol", ("pistol", 12, 4, None, 1, []), ""),
        ('48"|5|4|Heavy 2, Blast (5")', ("heavy", 48, 5, 4, 2, ["large_blast"]), ""),
        ('24"|4|5|Rapid-fire, Twin Linked', ("rapid_fire", 24, 4, 5, 1, ["twin_linked"]), ""),
        ("Template|4|5|Assault 1", ("assault", 8, 4, 5, 1, ["template"]), ""),
        ('36"|X|6|Heavy 1, Sniper', ("heavy", 36, 3, 6, 1, ["rending", "sniper", "pinning"]), ""),
        ('18" - 42"|D|1|Ordnance 1', ("ordnance", 42, 10, 1, 1, []), 'is played as 0-42"'),
        ('< 18"|6|4|Salvo 2/4', ("heavy", 18, 6, 4, 4, []), "Salvo 2/4 is played as Heavy 4"),
        ('24"|5|4|Assault 2D6', ("assault", 24, 5, 4, 7, []), "2D6 is played as 7"),
        ("|5|4|Heavy 1", ("heavy", 24, 5, 4, 1, []), "Range is missing, so 24 is assumed"),
        ("-|User|3|Melee, Rending (6+)", ("melee", 0, 0, 3, 1, ["rending"]), ""),
        ("-|+2|4|Melee", ("melee", 0, 2, 4, 1, []), ""),
        ("-|2x|2|Melee, Unwieldy", ("melee", 0, 0, 2, 1, ["power_fist"]), ""),
        ("-|x2|2|Melee", ("melee", 0, 4, 2, 1, []), ""),
        ("-|10|2|Melee", ("melee", 0, 6, 2, 1, []), ""),
    ],
)
def test_weapons(roster, written, expected, note):
    army = roster(squad(troopers(1, weapon("Arm", written))))
    keys = ("type", "range", "strength", "ap", "shots", "rules")
    assert tuple(army["weapons"][0][key] for key in keys) == expected
    assert said(army, note) if note else not army["warnings"]


def test_weapons_that_are_not_fired_are_listed(roster):
    modes = card("Weapon", "Frag", '48"|4|6|Heavy 1'), card("Weapon", "Krak", '48"|8|3|Heavy 1')
    thrown = weapon("Frag Grenades", '8"|3|-|Assault 1'), weapon("Melta Bombs", "-|8|1|Unwieldy")
    tank = card("Vehicle", "Tank", "4|13|11|10|3|Tank")
    once = weapon("Rocket", '60"|8|3|Heavy 1, One-shot')
    army = roster(
        squad(troopers(1, pick("Launcher", *modes), *thrown)),
        squad(tank, pick("Launcher", *modes), once, rifle(number=8), points=100),
    )
    assert loadouts(army) == {"Frag+Krak": 1}
    assert profiles(army)[0]["rules"] == ["assault_grenades", "melta_bombs"]
    assert profiles(army, 1)[0]["weapons"] == ["Krak", *["Rifle"] * 7]
    assert said(army, "Frag, Rifle (past 8 guns on a model) and Rocket (past 8 guns on a model).")


@pytest.mark.parametrize(
    ("written", "expected"),
    [("3+", (3, None)), ("2", (2, None)), ("3+/4++", (3, 4)), ("-/4++", (None, 4))],
)
def test_saves(roster, written, expected):
    army = roster(squad(trooper(values=f"Infantry|4|4|4|4|1|4|1|8|{written}"), points=9))
    assert (profiles(army)[0]["save"], profiles(army)[0]["invulnerable"]) == expected


@pytest.mark.parametrize(
    ("written", "kind", "rules"),
    [
        ("Jump Infantry (Character)", "jump_infantry", []),
        ("Jet Pack Infantry", "infantry", ["relentless"]),
        ("Jetbike", "bike", []),
        ("Cavalry", "beast", []),
        ("Dreadnought (Heavy)", "monster", []),
        ("Infantry, Swarm", "infantry", ["swarm"]),
    ],
)
def test_unit_types(roster, written, kind, rules):
    army = roster(squad(trooper(values=f"{written}|4|4|4|4|1|4|1|8|3+"), points=9))
    assert (profiles(army)[0]["type"], profiles(army)[0]["rules"]) == (kind, rules)


def test_wargear_gives_its_save_and_a_weaker_rule_is_not_played_as_the_full_one(roster):
    field = pick("Field", card("Wargear Item", "Field", "Confers a 5+ Invulnerable save."))
    army = roster(squad(troopers(2), field, rules=["Feel No Pain (6+)", "Hit & Run"]))
    assert (profiles(army)[0]["invulnerable"], profiles(army)[0]["rules"]) == (5, ["hit_and_run"])
    assert said(army, "Field is played as Inv. 5+")
    assert said(army, "not played: Feel No Pain (6+) on 2 models.")


def test_a_missing_value_is_taken_from_the_unit_and_said(roster):
    leader = pick("Leader", trooper("Leader", "Infantry|4|4|4|5|1|4|2|9|3+"), type="model")
    men = pick("Men", trooper(values="Infantry|4|4|4||1|4|1|8|3+"), number=4, points=40)
    army = roster(squad(leader, men), schema="json")
    assert profiles(army)[1]["t"] == 5
    assert said(army, "Trooper: T is missing, so 5 is assumed.")


def test_a_retinue_and_its_transport_stay_in_the_files_unit_and_play_as_three(saved):
    path = saved(rosters.text(hero(squad(troopers(5), carrier(6, type="unit"), name="Guard"))))
    assert counts(sim.army(path).to_dict()) == [("Hero", "hq", 7, 185)]
    units = sim.Mission(attacker={"army": path}).units("attacker")
    assert [(u.name, str(u.role), len(u.models), u.joins, u.carries) for u in units] == [
        ("Hero", "hq", 1, "Trooper", "none"),
        ("Trooper", "hq", 5, "none", "none"),
        ("Carrier", "transport", 1, "none", "Trooper"),
    ]


def test_nobody_is_put_in_a_transport_that_is_too_small(roster):
    army = roster(hero(), squad(troopers(10), carrier(10)), squad(troopers(11), carrier(10)))
    assert army["units"][0]["joins"] == ["Squad 2"]
    assert said(army, "Carrier 2 starts empty")


def test_points_that_buy_nothing_playable_are_counted_and_said(roster):
    bunker = card("Building", "Bunker", "14|4")
    army = roster(
        squad(troopers(5)),
        pick("Bunker", bunker, pick("Wire", points=5), points=55, type="model"),
        pick("Rite of War", points=25, rules=["Reaving"]),
        stated=140,
    )
    assert (army["points"], counts(army)[1]) == (135, ("Bunker", None, 1, 60))
    for words in ("Bunker (60 points)", "Rite of War (25 points)", "Reaving", "a total of 140"):
        assert said(army, words)


@pytest.mark.parametrize(
    ("system", "profile"),
    [
        ("Warhammer 40,000 8th Edition", trooper()),
        ("Club rules", card("Unit", "Gaunt", "4+|4+|3|3|1|6+", "WS|BS|S|T|W|Save")),
        ("Age of Sigmar 4.0", card("Unit", "Orruk", "2|5+", "Health|Save")),
        ("Warhammer Fantasy 6th", trooper()),
    ],
)
def test_other_games_are_refused_by_name(saved, system, profile):
    assert system in refusal(saved(rosters.text(squad(profile, points=9), system=system)))


@pytest.mark.parametrize(
    "system", ["Warhammer 40k 5th Edition", "Horus Heresy (2022)", "Club rules"]
)
def test_any_game_with_these_profiles_is_read(roster, system):
    assert roster(squad(troopers(5)), system=system)["points"] == 50


def nested(depth):
    selection = troopers(1)
    for _ in range(depth):
        selection = pick("Box", selection)
    return selection


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"<roster>" + b" " * 20_000_000, "limit of 20 MB"),
        (lambda: zipped(army=b"<roster>" + b" " * 100_000_000), "limit of 100 MB"),
        (lambda: rosters.text(nested(50)), "nested deeper than the limit"),
        (lambda: rosters.text(nested(50), schema="json"), "nested deeper than the limit"),
        (lambda: '{"roster":' + "[" * 100_000, "nested deeper than the limit"),
        (lambda: "<roster>" + "<a/>" * 400_000, "300,000 elements"),
        (lambda: rosters.text(squad(troopers(61))), "60 models in a unit"),
        (lambda: rosters.text(squad(troopers(100_000))), "limit of 512 models"),
        (lambda: rosters.text(*[squad(troopers(1))] * 65), "64 units"),
        (lambda: rosters.text(squad(troopers(-1))), "the number of 'Troopers' cannot be '-1'"),
        (lambda: rosters.text(squad(troopers(1, points=0))), "no model has a cost"),
        (lambda: rosters.text(), "holds no model"),
        (lambda: '<!DOCTYPE r [<!ENTITY a "b">]><roster name="&a;"/>', "entities are not read"),
        (lambda: rosters.text(*patrol())[:-30], "damaged XML"),
        (lambda: '<?xml version="1.0"?><catalogue/>', "holds 'catalogue', not a roster"),
        (lambda: "<html><body>List</body></html>", "a web page"),
        (lambda: json.dumps({"units": []}), "holds no roster"),
        (lambda: zipped(one="<roster/>", other="<roster/>"), "holds 2 rosters"),
    ],
)
def test_refusals(saved, content, cause):
    assert cause in refusal(saved(content()))
