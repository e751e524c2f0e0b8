"""Keys that edit the profiles and weapons of an army's file."""

import pickle

import pytest

import sim
from sim.analysis.nudges import chosen
from sim.core.experiments.provenance import key_rows
from sim.core.experiments.study import open_study


def army_file(folder, name="army.csv", toughness=4):
    """Of 26 + 9 x 10 + 30 + 4 x 10 = 186 points."""
    (file := folder / name).write_text(
        "Unit,Role,Model,Number,Points each,WS,BS,S,T,W,I,A,Ld,Save,Weapons\n"
        "First,Troops,Sergeant,1,26,4,4,4,4,1,4,2,9,3+,Carbine\n"
        f"First,Troops,Hussar,9,10,4,4,4,{toughness},1,4,1,8,3+,Carbine\n"
        "Second,Troops,Sergeant,1,30,4,4,4,4,1,4,2,9,3+,Long gun\n"
        f"Second,Troops,Hussar,4,10,4,4,4,{toughness},1,4,1,8,3+,Carbine\n\n"
        "Weapon,Range,S,AP,Type\nCarbine,24,4,5,Rapid Fire\nLong gun,48,7,4,Heavy 1\n"
    )
    return str(file)


@pytest.fixture
def army(tmp_path):
    return army_file(tmp_path)


def mission(army, **keys):
    return sim.Mission(**{"attacker.army": army, "defender.points": 200} | keys)


def rows(experiment):
    return sim.run(experiment, trials=40, seed=1, threads=1).to_dict()["rows"]


def fielded(battle, figure):
    profiles = battle.stocked().profiles
    return [getattr(profiles[m], figure) for u in battle.units("attacker") for m in u.models]


def test_a_key_plays_as_the_same_edit_of_the_file(army, tmp_path):
    by_key = mission(army, **{"profiles.Hussar.t": 6})
    by_hand = mission(army_file(tmp_path, "tough.csv", toughness=6))
    assert rows(by_key) == rows(by_hand) != rows(mission(army))
    assert rows(pickle.loads(pickle.dumps(by_key))) == rows(by_hand)
    assert rows(sim.Mission(**by_key.departures())) == rows(by_hand)


def test_a_cost_is_swept_and_the_list_stays_whole(army):
    study = open_study(mission(army)).override({}, {"profiles.hussar.points": "10,20"})
    battles = [cell.experiment for cell in study.cells()]
    assert [own.attacker.army.content.points for own in battles] == [186, 186 + 13 * 10]
    assert [own.bought("attacker")[:2] for own in battles] == [[10, 5]] * 2


def test_a_weapon_is_edited_in_every_hand_that_holds_it(army):
    battle = mission(army, **{"weapons.carbine.strength": 9, "profiles.hussar.bs": 5})
    weapons = battle.stocked().weapons
    strengths = [weapons[held[0]].strength for held in fielded(battle, "weapons")]
    assert strengths == [9] * 10 + [7] + [9] * 4


def test_namesakes_are_numbered_and_the_result_says_which_is_left(army):
    battle = mission(army, **{"profiles.own_sergeant_2.w": 3})
    assert fielded(battle, "w") == [1] * 10 + [3] + [1] * 4
    assert any("No key changes profiles.own_sergeant." in said for said in battle.warnings())


def test_a_profile_of_a_studys_own_list_is_not_the_files(army):
    own = {"profiles.hussar.points": 5, "armies.mine.units.all.models": "40 hussar"}
    battle = mission(army, **own, **{"defender.army": "mine"})
    assert (battle.profiles["hussar"].t, set(fielded(battle, "t"))) == (1, {4})
    assert set(fielded(battle.changed({"profiles.own_hussar.t": 5}), "t")) == {4, 5}


def test_rules_lists_the_keys_and_sensitivity_moves_them(army):
    listed = {row["key"]: row for row in key_rows(mission(army), {})}
    assert (listed["profiles.hussar.t"]["value"], listed["profiles.hussar.t"]["origin"]) == (
        4,
        "file",
    )
    nudges, unread = chosen(mission(army), "profiles.hussar,weapons.long_gun")
    moved = [own.applied(mission(army)) for own in nudges if own.key.name == "profiles.hussar.t"]
    assert ([fielded(own, "t")[1] for own in moved], unread) == ([3, 5], [])


def test_a_clash_and_a_season_take_them_too(army):
    clash = sim.Clash(**{"attacker.army": army, "profiles.hussar.points": 20})
    season = sim.Magamance(**{"player1.army": army, "profiles.hussar.points": 20})
    assert clash.attacker.army.content.points == season.player1.army.content.points == 316


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"profiles.hussar.t": 11}, "profiles.hussar.t must be a whole number from 1 to 10"),
        ({"profiles.hussar.type": "vehicle"}, "edit it there"),
        ({"profiles.hussar.weapons": "zzz"}, "is unknown"),
        ({"profiles.husar.t": 5}, "did you mean profiles.hussar"),
    ],
)
def test_a_bad_edit_is_refused(army, keys, said):
    with pytest.raises(sim.InputError, match=said):
        mission(army, **keys)


def test_two_files_that_differ_cannot_share_a_key(army, tmp_path):
    other = army_file(tmp_path, "other.csv", toughness=5)
    with pytest.raises(sim.InputError, match="two armies have a different hussar"):
        mission(army, **{"defender.army": other, "profiles.hussar.w": 2})
