import html
import json
import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.analysis import nudges
from sim.cli.main import answer
from sim.core.experiments.study import open_study
from sim.games.warzone.tools.purchases import Market
from tests.core.files.books import xlsx

STATS = "COM,TIR,AUT,ACT,BLE,FOR,DEP,ARM,TAI"
SERGEANT, HUSSAR, CAPTAIN = "8,9,12,3,1,4,3,9,2", "7,8,10,3,1,4,3,8,2", "10,10,14,3,2,5,3,10,2"
RIFLE, PISTOL = "AG-17,+1/0/-2,10", "P-30,0/-2,8"
ARMY = f"""Unit,Figure,Count,Cost,{STATS},Weapon,Ranges,DOM,Abilities
Hussars,Sergeant,1,24,{SERGEANT},{RIFLE},
Hussars,Hussar,4,19,{HUSSAR},{RIFLE},Survival +2
Captain,Captain,1,50,{CAPTAIN},{PISTOL},Officer
"""
WEAPONS = "Arme,0-6,6-12,12-24,DOM\nAG-17,+1,±0,−2,10\nP-30,0,-2,-,8\n"
LAYOUTS = {
    "french, leader last, totals": (
        f"Mon armée\n\nUnité;Profil;Figurines;Total;{STATS};Arme;Portée;DOM;Survie;Officier;Chef\n"
        f"Hussars;Hussar;4;76 pts;{HUSSAR};{RIFLE};+2;;\n;Sergeant;1;24;{SERGEANT};{RIFLE};;non;x\n"
        f"Captain;;1;50;{CAPTAIN};{PISTOL};-;oui\nTotal;;6;150\n"
    ).replace(",", ";"),
    "headings": (
        f"Unit,Name,Nb,Points,{STATS},Weapon,Special\nHussars\n,Sergeant,x1,24,{SERGEANT},AG-17\n"
        f",Hussar,x4,19,{HUSSAR},ag 17,Survie (+2)\nCaptain\n,Captain,1,50,{CAPTAIN},P-30,Officier"
        f"\n\nWeapons\n{WEAPONS}"
    ),
    "three sheets": xlsx(
        *(
            [line.split(",") for line in table.splitlines()]
            for table in (
                "Unit,Figure,Count\nHussars,Sergeant,1\nHussars,hussar,4\nCaptain,Captain,1",
                f"Figure,Cost,{STATS},Weapon,Rules\nHussar,19,{HUSSAR},AG-17,Survival 2\n"
                f"Sergeant,24,{SERGEANT},AG-17\nCaptain,50,{CAPTAIN},P-30,Officer",
                WEAPONS,
            )
        )
    ),
    "merged": xlsx(
        [line.split(",") for line in ARMY.splitlines()],
        merge=["A2:A3", "N2:N3", "O2:O3", "P2:P3"],
    ),
    "a row a figure": ARMY.replace(
        f"Hussars,Hussar,4,19,{HUSSAR},{RIFLE},Survival +2\n",
        f"Hussars,Hussar,1,19,{HUSSAR},{RIFLE},Survival +2\n" * 4,
    ),
}


def saved(folder, content=ARMY, name="army.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def read(folder, content):
    return sim.Warzone(attacker={"army": saved(folder, content)}).attacker.army.content


def fielded(battle, side=0):
    order = battle.order()
    return [[order.barracks.profiles[own] for own in unit] for unit in order.forces[side].units]


def test_each_cell_reaches_its_figure(tmp_path):
    army = sim.army(saved(tmp_path)).to_dict()
    assert (army["experiment"], army["points"], army["warnings"]) == ("warzone", 150, [])
    assert [(u["name"], u["models"], u["points"]) for u in army["units"]] == [
        ("Hussars", 5, 100),
        ("Captain", 1, 50),
    ]
    keys = "combat shooting leadership actions wounds strength move armour size".split()  # noqa: SIM905
    profiles = [profile for unit in army["units"] for profile in unit["profiles"]]
    assert [",".join(str(p[key]) for key in keys) for p in profiles] == [SERGEANT, HUSSAR, CAPTAIN]
    assert [(p["survival"], p["officer"], p["weapons"]) for p in profiles] == [
        (0, False, ["AG-17"]),
        (2, False, ["AG-17"]),
        (0, True, ["P-30"]),
    ]
    weapons = [(weapon["ranges"], weapon["damage"]) for weapon in army["weapons"]]
    assert weapons == [("1/0/-2/x/x", 10), ("0/-2/x/x/x", 8)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_army(tmp_path, layout):
    army, plain = read(tmp_path, LAYOUTS[layout]), read(tmp_path, ARMY)
    assert (army.units, army.profiles, army.weapons) == (plain.units, plain.profiles, plain.weapons)
    assert army.warnings == []


def test_two_squads_may_share_a_name(tmp_path):
    header, sergeant, hussars, _ = ARMY.splitlines(keepends=True)
    for rows, sizes in ((sergeant + hussars) * 2, [5, 5]), (hussars * 2, [4, 4]):
        assert [len(unit.figures) for unit in read(tmp_path, header + rows).units] == sizes


def test_weapons_in_every_place(tmp_path):
    army = read(
        tmp_path,
        f"Figure,Cost,{STATS},Weapon,Range,DOM,Weapon 2,Range 2,DOM 2,Rules\n"
        f'A,9,{HUSSAR},Gun,24",9,Axe,CC,9,"Blast (3), Anti-char (-3)"\n'
        f"B,9,{HUSSAR},Fusil + Gun\n,,,,,,,,,,,Claw,,FOR+8\n",
    )
    held = [(p.weapon, p.second_weapon, p.blade) for p in army.profiles.values()]
    assert held == [("gun", "none", 9 - (4 + 3)), ("rifle", "gun", 8 - 3)]
    gun = army.weapons["gun"]
    assert (gun.ranges, gun.blast, gun.anti_tank) == ("0/0/0/x/x", 3, 3)


@pytest.mark.parametrize(("damage", "doubted"), [("7", 1), ("3", 1), ("8", 0), ("+3", 0)])
def test_a_blade_that_may_have_lost_its_plus_is_pointed_out(tmp_path, damage, doubted):
    rows = f"Figure,Cost,{STATS},Weapon,Range,DOM\nA,9,{HUSSAR},Axe,CC,{damage}\n"  # bare: 4 + 3
    assert sum(f"write FOR+{damage}" in said for said in read(tmp_path, rows).warnings) == doubted


def test_nothing_is_dropped_without_a_word(tmp_path):
    army = read(
        tmp_path,
        "Figure,Count,Cost,COM,POU,Weapons,Abilities,Painted\n"
        'Sniper,5,90,7,3,"rifle, pistol, grenade",Stealth,yes\nToubib,1\nto buy\nTotal,,90\n',
    )
    said = " ".join(army.warnings)
    for part in (
        "'POU' is not played",
        "'Painted' is unknown",
        "No column gives TIR, AUT",
        "'rifle' has no figures here, so a stand-in",
        "'Sniper' does not use 'grenade'",
        "'Stealth', which is not played",
        "Row 2 is read as 90 points for each figure",
        "'Toubib' has no figures here, so a stand-in",
        "No profile is at line 4, so 'to buy' is left out",
        "a total of 90 points for what costs 472",  # and the stock medic costs 22
    ):
        assert part in said


def test_nor_between_sheets_and_headings(tmp_path):
    first = [["Unit", "Figure", "Count", "Abilities"], ["A", None, 2, "Vol"], [None, "Hussar", 3]]
    second = [["Unit", "Figure", "Count"], ["B", "Hussar", 1]]
    profiles = [["Figure", "Cost", "COM"], ["Hussar", 9, 7], ["Hero", 50, 12]]
    said = " ".join(read(tmp_path, xlsx(first, second, profiles)).warnings)
    assert "Sheets 'S0' and 'S1' are added up" in said
    assert "Row 2 only names a unit, and 'Count' and 'Abilities' are left out" in said
    assert "No unit fields 'Hero'" in said
    with pytest.raises(sim.InputError, match="rows 2 and 4 both give a profile of 'Hussar'"):
        read(tmp_path, xlsx(second, [*profiles, ["Hussar", 9, 8]]))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (",4,19,7", ",4,19,", "line 3, column 'COM': is empty"),
        (",4,19,7", ",4,19,77", "line 3, column 'COM': must be a whole number from 0 to 30"),
        (",4,19,7", ",4,19,n/a", "line 3, column 'COM': expected a number"),
        (",4,19,", ",,19,", "line 3, column 'Count': is empty"),
        (",4,19,", ",400,19,", "line 3, column 'Count': a unit may have 100"),
        (",4,19,", ",4,,", "line 3, column 'Cost': is empty"),
        (",4,19,", ",4,19.5,", "line 3, column 'Cost': expected a whole number"),
        ("Cost", "Total", "line 3, column 'Total': 19 points do not divide among 4"),
        (PISTOL, "P-30,,", "line 4, column 'Weapon': 'P-30' has no figures"),
        (PISTOL, "AG-17,0/-2,8", "line 4, column 'Weapon': 'AG-17' has other figures on row 2"),
        (PISTOL, "P-30,-2,8", "line 4, column 'Ranges': expected modifiers"),
        (CAPTAIN, ",,,,,,,,", "line 4, column 'Figure': 'Captain' has no profile"),
        ("Survival +2", "Survival", "line 3, column 'Abilities': survival needs a number"),
        (STATS, "CC,CT,F,E,PV,I,A,Cd,Svg", "line 1: these are the titles of a 40K list"),
    ],
)
def test_refusals_name_the_place(tmp_path, old, new, said):
    with pytest.raises(sim.InputError, match=f"attacker.army: .*army.csv, {said}"):
        read(tmp_path, ARMY.replace(old, new))


def test_a_list_is_played_as_written_or_bought_to_the_points(tmp_path):
    battle = sim.Warzone(attacker={"army": saved(tmp_path), "mines": "2 conventional"})
    (tmp_path / "army.csv").unlink()
    battle = pickle.loads(pickle.dumps(battle))
    assert [len(unit) for unit in fielded(battle)] == [5, 1]
    assert "with 150 points, where the scenario gives the attacker 1,400" in battle.warnings()[0]
    more = battle.changed({"attacker.points": 150 + 24 + 2 * 19, "attacker.mines": "none"})
    assert ([len(unit) for unit in fielded(more)], more.warnings()) == ([5, 1, 3], [])


def test_a_file_plays_exactly_as_the_same_keys_do(tmp_path):
    gun = {"weapon": "gun"}
    keyed = sim.Warzone(
        scenario="annihilation",
        attacker={"army": "own", "points": 100},
        defender={"points": 100},
        weapons={"gun": {"ranges": "+1/0/-2", "damage": 10}},
        profiles={
            "a": gun | {"cost": 24, "combat": 8, "shooting": 9, "leadership": 12, "armour": 9},
            "b": gun | {"cost": 19, "survival": 2},
        },
        armies={"own": {"units": ["a + 4 b"]}},
    )
    filed = sim.Warzone(
        scenario="annihilation",
        attacker={"army": saved(tmp_path), "points": 100},
        defender={"points": 100},
    )
    rows = [sim.run(own, trials=50, seed=1, threads=1).to_dict()["rows"] for own in (filed, keyed)]
    assert rows[0] == rows[1]


def test_two_files_and_the_stock_may_use_the_same_names(tmp_path):
    ours = ARMY.replace("Captain", "Officer").replace("P-30", "Rifle")
    theirs = ours.replace(HUSSAR, CAPTAIN).replace("/-2,10", "/-2,14")
    files = [saved(tmp_path, own, f"{n}.csv") for n, own in enumerate((ours, theirs))]
    sides = {"player1": {"army": files[0]}, "player2": {"army": files[1]}}
    battle = sim.Warzone(scenario="plunder", players=4, **sides)
    weapons = battle.order().barracks.weapons
    second = [fielded(battle, side)[0][1] for side in range(3)]
    assert [(own.combat, weapons[own.weapon].damage) for own in second] == [
        (7, 10),
        (10, 14),
        (7, 10),
    ]
    assert weapons[fielded(battle)[1][0].weapon].damage == 8
    with pytest.raises(sim.InputError, match="two armies have a different hussar"):
        battle.changed({"profiles.hussar.cost": 5})


def test_a_key_edits_a_files_profile_and_price_values_it(tmp_path):
    battle = sim.Warzone(
        attacker={"army": saved(tmp_path)},
        profiles={"Hussar": {"armour": 11}},
        weapons={"ag_17": {"shots": 2}},
    )
    hussar = fielded(battle)[0][1]
    assert (hussar.armour, hussar.cost, hussar.survival) == (11, 19, 2)
    gifts, _ = Market(battle, "attacker").gifts("hussar,armour")
    armour = [[own.armour for unit in fielded(gift.battle) for own in unit] for gift in gifts]
    assert armour == [[9, 11, 11, 11, 11, 10, 11], [10, 12, 12, 12, 12, 11]]
    for own in (battle, gifts[0].battle):
        weapon = own.order().barracks.weapons[fielded(own)[0][1].weapon]
        assert (weapon.damage, weapon.shots) == (10, 2)


def test_rules_lists_the_figures_of_a_file(tmp_path):
    rows = sim.rules(sim.Warzone(attacker={"army": saved(tmp_path)})).set_index("key")
    assert rows.loc["profiles.captain.armour", ["value", "origin"]].tolist() == [10, "file"]
    assert rows.loc["profiles.trooper.armour", "origin"] == "stand-in"


def test_sensitivity_moves_the_figures_of_a_file(tmp_path):
    battle = sim.Warzone(attacker={"army": saved(tmp_path)}, profiles={"Hussar": {"cost": 30}})
    tried = {(n.key.name, n.value): n.origin for n in nudges.chosen(battle, None)[0]}
    assert tried["profiles.sergeant.armour", 10] == tried["weapons.p_30.damage", 7] == "file"
    assert tried["profiles.Hussar.cost", 33] == "file"
    assert tried["profiles.trooper.armour", 9] == "stand-in"
    found = sim.sensitivity(
        battle, metric="losses.attacker", keys="profiles.captain.armour", trials=20, seed=1
    )
    rows = found.to_dict()["rows"]
    assert {(row["usual"], row["value"], row["origin"]) for row in rows} == {
        (10, 9, "file"),
        (10, 11, "file"),
    }


def test_a_study_sweeps_over_the_files_beside_it_and_sees_edits(tmp_path):
    saved(tmp_path, ARMY, "a, b.csv")
    saved(tmp_path, ARMY.replace(",4,19", ",6,19"))
    study = saved(
        tmp_path,
        'experiment = "warzone"\nsweep.defender.army = ["a, b.csv", "army.csv", "elite"]',
        "study.toml",
    )

    def squads():
        return [len(fielded(cell.experiment, 1)[0]) for cell in open_study(study).cells()]

    assert squads() == [5, 7, 5]
    saved(tmp_path, ARMY.replace(",4,19", ",8,19"))
    assert squads() == [5, 9, 5]


def test_a_tuned_study_finds_its_file_warns_of_it_and_calls_it_no_stand_in(tmp_path, monkeypatch):
    saved(tmp_path, ARMY.replace("Officer", "Stealth"))
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path)
    words = "tune warzone scenario=annihilation attacker.army=army.csv defender.army=army.csv "
    words += "--vary attacker.points=50,150,400 --target even --trials 100 --seed 1 --threads 1"
    tuned = json.loads(answer([*words.split(), "--out", "out/even.toml", "--json"]))
    assert tuned["best"] == {"attacker.points": 150}  # both sides then have the same army
    assert "army.csv: 'Captain' has 'Stealth', which is not played." in tuned["warnings"]
    groups = {key.partition(".")[0] for key in tuned["stand_ins"]}
    assert "base" in groups
    assert not groups & {"profiles", "weapons", "armies"}
    assert "attacker.army" not in tuned["stand_ins"]
    monkeypatch.chdir(tmp_path.parent)
    again = open_study(tmp_path / "out" / "even.toml").cells()[0].experiment
    assert again.attacker.army.digest == tuned["files"]["army.csv"]


def test_names_stay_text(tmp_path):
    names = {"Hussar,": "<b>x</b>", "Sergeant,": "$\\x$ [red]y", "AG-17,": "</script>=1+1"}
    content = ARMY.replace("Captain", "a\x1b[2J\u202eb")
    for old, new in names.items():
        content = content.replace(old, f"{new},")
    side = {"army": saved(tmp_path, content, "$\\y$\x1b.csv")}
    battle = sim.Warzone(scenario="annihilation", attacker=side, defender=side)
    replay = sim.replay(battle, seed=1)
    page = replay.save(tmp_path / "game.html").read_text("utf-8")
    for text in (str(sim.army(side["army"])), str(replay)):
        assert all(name in text for name in names.values())
        assert not {"\x1b", "\u202e"} & set(text)
    assert "<b>x" not in page
    assert "</script>=" not in page
    assert "<b>x</b>" in html.unescape(page)
    swept = sim.run(battle, sweep={"defender.army": [side["army"], "line"]}, trials=4, threads=1)
    assert "\x1b" not in str(swept)
    assert "y$" in swept.save(tmp_path / "plot.svg").read_text("utf-8")  # and not as a formula


PIECES = [*',,,\n\n"-/x+(', "0", "999", "Total", "Unit", "DOM", "FOR", "Hussar", "trooper", "24"]
SAMPLES = [ARMY, LAYOUTS["headings"], LAYOUTS["french, leader last, totals"].replace(";", ",")]


@settings(max_examples=150)
@given(
    st.sampled_from(SAMPLES),
    st.floats(0, 1),
    st.integers(0, 30),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=4).map("".join),
)
def test_any_slip_gives_an_army_or_a_clear_error(tmp_path_factory, sample, place, cut, patch):
    at = int(place * len(sample))
    path = saved(tmp_path_factory.getbasetemp(), sample[:at] + patch + sample[at + cut :])
    with suppress(sim.InputError):
        assert sim.Warzone(attacker={"army": path}).engine()
        assert str(sim.army(path))


def test_a_card_with_shots_by_range_two_saves_charges_and_flares(tmp_path):
    (tmp_path / "army.csv").write_text(
        "Figurine;Coût;COM;TIR;ARM;Arme;Portée;DOM;Facultés\n"
        "Razide;86;12;9;14;Nazgaroth;+3 (x3)/+1 (×2)/-2;11 (x2);"
        "Élite, Charges explosives, Fusées éclairantes 2\n",
        encoding="utf-8",
    )
    barracks = sim.Warzone(attacker={"army": str(tmp_path / "army.csv")}).order().barracks
    gun, razide = barracks.weapons["nazgaroth"], barracks.profiles["razide"]
    assert [gun.shots_at(pas) for pas in (6, 12, 24)] == [3, 2, 1]
    assert (gun.modifier(6), gun.damage, gun.saves) == (3, 11, 2)
    assert (razide.elite, razide.charges, razide.flares) == (True, True, 2)
    listed = str(sim.army(tmp_path / "army.csv"))
    assert all(words in listed for words in ("+3 (x3)", "11 (x2)", "2 flares"))
