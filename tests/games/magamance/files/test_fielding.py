import json
import pickle
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from tests.games.magamance.files import rosters
from tests.games.magamance.files.reading import SAMPLES, said
from tests.games.magamance.files.rosters import card, patrol, pick, rifle, squad, trooper, troopers

PATROL = SAMPLES / "patrol.ros"


def fielded(mission, side="attacker"):
    return sum(mission.bought(side))


def run(experiment, **options):
    return sim.run(experiment, **{"trials": 4, "seed": 1, "threads": 1} | options).to_dict()


def test_every_model_of_both_files_is_deployed_under_its_own_name():
    sides = {"attacker.army": PATROL, "defender.army": SAMPLES / "compagnie.xlsx"}
    mission = sim.Mission(**sides)
    assert (fielded(mission), fielded(mission, "defender")) == (13, 11)
    game = sim.replay(mission, seed=1)
    names = {event["profile"] for event in game.events if "profile" in event}
    assert {"Buggy", "Carrier", "Capitaine", "Soldat", "Char"} <= names


def test_a_files_weapons_are_the_ones_that_are_fired(saved):
    def losses(weapon):
        path = saved(rosters.text(squad(troopers(20, rosters.weapon("Gun", weapon, number=20)))))
        idle = {"army": "gunline", "points": 300, "doctrine": "idle"}
        rows = run(sim.Mission(attacker={"army": path}, defender=idle))["rows"]
        return next(row["mean"] for row in rows if row["metric"] == "losses.defender")

    assert losses('72"|10|1|Assault 10') > losses('1"|1|-|Assault 1')


@pytest.mark.parametrize(
    ("points", "models", "words"),
    [(None, 13, ""), (305, 13, ""), (270, 12, "is less"), (510, 25, "is more")],
)
def test_other_points_cut_or_repeat_the_list_and_say_so(points, models, words):
    mission = sim.Mission(attacker={"army": PATROL, "points": points})
    assert fielded(mission) == models
    resized = [warning for warning in mission.warnings() if "costs 305 points" in warning]
    assert [words in warning for warning in resized] == [True] * bool(words)


def test_what_is_not_played_still_costs_its_points(saved):
    bunker = pick("Bunker", card("Building", "Bunker", "14|4"), points=100, type="model")
    path = saved(rosters.text(squad(troopers(5)), bunker))
    sizes = [fielded(sim.Mission(attacker={"army": path, "points": p})) for p in (50, 150, 200)]
    assert sizes == [5, 5, 10]


def test_results_warn_of_the_file_and_do_not_call_it_a_stand_in():
    mission = sim.Mission(
        mission="blitzkrieg", attacker={"army": PATROL}, defender={"army": PATROL}
    )
    for head in (run(mission), sim.replay(mission, seed=1).to_dict()):
        assert head["settings"]["attacker.army"] == str(PATROL)
        assert not [k for k in head["stand_ins"] if k.endswith(".army") or "profiles." in k]
        [brief] = [
            text
            for text in head["warnings"]
            if text.startswith("patrol.ros") and "not played" in text
        ]
        assert "Bitter Pride" in brief
        assert said(head, "the mission starts Hero, Squad and Carrier in reserve")
    assert "patrol.ros  [file]" in answer(["rules", "mission", f"attacker.army={PATROL}"])
    alone = run(sim.Mission(attacker={"army": PATROL}))
    assert "defender.army" in alone["stand_ins"]
    assert said(alone, "fields 305 points and the defender 1,500")


def test_the_file_is_read_once_and_afresh_when_edited(saved):
    path = saved(rosters.text(squad(troopers(5))))
    first = sim.Mission(attacker={"army": path})
    saved(rosters.text(squad(troopers(6))))
    assert fielded(sim.Mission(attacker={"army": path})) == 6
    path.unlink()
    copy = pickle.loads(pickle.dumps(first)).changed({"attacker.doctrine": "cautious"})
    assert fielded(copy) == 5
    assert run(copy)["rows"]


def test_a_study_finds_the_file_beside_it_and_may_sweep_it(saved):
    saved(rosters.text(*patrol()), "a, b.ros")
    study = saved('experiment = "mission"\n[sweep]\nattacker.army = ["a, b.ros", "fast"]', "s.toml")
    armies = {row["attacker.army"] for row in run(study)["rows"]}
    assert armies == {str(study.parent / "a, b.ros"), "fast"}


def test_a_missing_file_and_a_mistyped_name_are_told_apart():
    with pytest.raises(sim.InputError, match=r"attacker\.army: lost\.ros: cannot be read"):
        sim.Mission(attacker={"army": "lost.ros"})
    with pytest.raises(sim.InputError, match="did you mean elite"):
        sim.Mission(attacker={"army": "elit"})


def test_in_a_season_only_its_player_fields_it_and_the_odds_say_what_they_lack():
    season = sim.Magamance(players=4, evenings=3, player2={"army": PATROL})
    assert said(run(season), "The odds know nothing of patrol.ros's profiles")
    for trial in range(6):
        events = sim.replay(season, seed=1, trial=trial).events
        own = [event["text"] for event in events if "patrol.ros" in event["text"]]
        assert own
        assert all("player2" in text.lower() for text in own)


def test_odds_that_were_fitted_with_the_file_know_it_until_it_changes(saved):
    def season(models, **keys):
        path = saved(rosters.text(squad(troopers(models), rifle("Rifles"))))
        return sim.Magamance(points=250, player1={"army": path}, **keys)

    # As `sim fit` would write them, if the file's army fared like the elite one.
    shipped = (Path(sim.__file__).parent / "games/magamance/data/odds.toml").read_text("utf-8")
    name = season(5).labels()["army"][-1]
    odds = str(saved(shipped.replace("[losses.elite]", f'[losses."{name}"]'), "odds.toml"))
    assert not said(run(season(5, odds=odds)), "The odds know nothing")
    assert said(run(season(6, odds=odds)), "The odds know nothing")
    # The first format named a file by another digest, so only the file's name can be matched.
    text = "missions.any = { draw = 1, slope = 2, edges = {} }\n[losses.'army.ros (0a1b2c)']\n"
    text += "Squad = { wiped_out = [1, 1, 1], hurt = [1, 1, 1] }\n[losses.other]\n"
    text += "unit = { wiped_out = [0, 0, 0], hurt = [0, 0, 0] }"
    old = season(5, odds=str(saved(text, "old.toml")))
    assert said(run(old), "cannot tell whether army.ros changed")
    assert not said(run(old), "The odds know nothing")
    stranger = season(5, odds=str(saved(text.replace("army.ros", "b.ros"), "other.toml")))
    assert old.engine().setup.tobytes() != stranger.engine().setup.tobytes()


def test_fit_is_given_the_armies_that_a_study_names(saved, monkeypatch):
    monkeypatch.setattr(sim.Magamance, "fit", lambda season, *_: [*season.fielded().values()])
    saved(rosters.text(*patrol()))
    study = saved('experiment = "magamance"\nplayer1.army = "army.ros"', "study.toml")
    assert str(study.parent / "army.ros") in sim.fit(study)


def test_played_seasons_fight_with_the_files_profiles(saved):
    def points(values):
        men = pick("Men", trooper(values=values), rifle(number=10), number=10, points=125)
        player = {"army": saved(rosters.text(squad(men)))}
        keys = {"players": 2, "evenings": 4, "attendance": 1, "points": 250, "battles": "played"}
        head = run(sim.Magamance(player1=player, **keys), trials=2)
        assert not said(head, "The odds know nothing")
        return next(row["mean"] for row in head["rows"] if row["metric"] == "points.player1")

    assert points("Infantry|9|9|9|9|9|9|9|10|2+/2++") > points("Infantry|1|0|1|1|1|1|1|2|-")


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "[red]x", "{x}", "none", "a.b; 9 c"])
def test_a_name_stays_text(saved, tmp_path, name):
    men = pick(name, trooper(name), rifle(name, number=5), number=5, points=50)
    path = saved(rosters.text(squad(men, name=name, rules=[name]), schema="json"))
    assert json.loads(answer(["army", str(path), "--json"]))["units"][0]["name"] == name
    assert answer(["army", str(path)]).count(name) >= 5
    game = sim.replay(sim.Mission(attacker={"army": path}, defender={"points": 100}), seed=1)
    assert f"{name[0].upper()}{name[1:]} A1.1 is placed" in str(game)
    assert "<b>x" not in game.save(tmp_path / "game.html").read_text("utf-8")


def test_control_characters_never_reach_the_terminal(saved):
    name = "a\x1b[2J\x07\u202e\ud800b"
    path = saved(
        rosters.text(squad(trooper(name), name=name, rules=[name], points=9), schema="json")
    )
    for shown in (
        str(sim.army(path)),
        str(sim.replay(sim.Mission(attacker={"army": path}), seed=1)),
    ):
        assert "a [2J b" in shown
        assert shown.replace("\n", "").isprintable()


def test_army_speaks_french_and_its_json_does_not():
    army = sim.army(PATROL, lang="fr")
    for words in ("305 points, 3 unités, 13 figurines", "CC  CT  F  E  PV", "Tir rapide", "(QG)"):
        assert words in str(army)
    assert army.to_dict() == sim.army(PATROL).to_dict()
