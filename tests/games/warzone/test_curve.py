import json
import re
from itertools import pairwise

import pandas as pd
import pytest

import sim
from sim.cli.main import answer

LEVELS = range(19, 10, -1)


def test_the_faces_that_give_a_wanted_chance_of_a_hazard(tmp_path):
    # A hazard needs a failed test, (20 - level) / 20, and then one of its faces on a d20.
    faces = dict(zip(LEVELS, (1, 2, 1, 3, 3, 1, 5, 4, 10), strict=True))
    wanted = {level: (20 - level) / 20 * faces[level] / 20 for level in LEVELS}
    found = sim.curve(
        "survival", metric="hazard", wanted=wanted, tolerance=0.001, seed=1, out=tmp_path / "c.toml"
    )
    assert found.reached
    exact = sim.exact(tmp_path / "c.toml").summary().query("metric == 'hazard'")
    assert dict(zip(exact["level"], exact["mean"], strict=True)) == pytest.approx(wanted)
    edited = {int(key.split(".")[3]) for key in found.to_dict()["edits"]}
    assert edited == {level for level in LEVELS if faces[level] > 1}
    assert found.table()["automatic"][0] == "low_visibility 15"  # as printed: no needless edit
    assert found.table()["penalties"][1].endswith("19-20 hazard *")


def test_a_ladder_that_is_already_even_is_left_alone():
    words = "curve survival --metric failed --from 0.05 --to 0.45 --trials 50k --seed 1 --json"
    found = json.loads(answer(words.split()))
    assert (found["reached"], found["edits"]) == (True, {})


def test_what_no_table_can_change_is_reported_as_missed():
    wanted = "5%,10%,15%,20%,25%,30%,35%,40%,90%"  # a test fails on the level alone
    words = f"curve survival --metric failed --wanted {wanted} --trials 20k --seed 1 --json"
    found = json.loads(answer(words.split()))
    assert [row["reached"] for row in found["rows"]] == [True] * 8 + [False]
    assert (found["reached"], found["edits"]) == (False, {})


def test_the_jungle_is_smoothed_and_its_limits_never_ease():
    march = sim.March(turns=2, squad={"fighters": 2})
    found = sim.curve(
        march, metric="firepower", from_=0.68, to=0.04, tolerance=0.04, trials=2000, seed=1
    )
    rows = sim.run(found.experiment, sweep={"level": LEVELS}, trials=10_000, seed=2).summary()
    wanted = [0.68 - 0.08 * step for step in range(9)]
    assert rows.query("metric == 'firepower'")["mean"].tolist() == pytest.approx(wanted, abs=0.04)

    def harshness(table):
        parts = (entry.partition(" ") for entry in table["automatic"])
        return {
            name: 1 / int(n) if name == "low_visibility" else abs(int(n or 1))
            for name, _, n in parts
        }

    for milder, harder in pairwise(map(harshness, found.to_dict()["tables"])):
        assert all(harder[name] >= amount for name, amount in milder.items())
    assert found.plot().axes


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("conquest --metric success", "conquest has none"),
        ("march environment=none --metric killed", "needs an environment"),
        ("march environment=jungle,desert --metric killed", "no sweep"),
        ("march", "needs --metric"),
        ("march --metric killed --wanted 1,2,3", "takes 9 values"),
        ("march --metric killed --from 0 --wanted 1,2,3", "not both"),
        ("march --metric routed --to 30", "from 0 to 1"),
        ("march --metric killed,wounds --to 1", "--to takes 2 values"),
        ("march --metric killed --bands --wanted 1,2,3", "takes 5 values, for levels 19, 17"),
        ("march --metric killed --lock hazard", "did you mean hazards"),
        ("march --metric killed --lock hazards,penalties --lock automatic", "every column"),
        ("march --metric killed --step fatigue=2", "--step takes 1 to 24"),
    ],
)
def test_refusals(words, said):
    with pytest.raises(sim.InputError, match=said):
        answer(["curve", *words.split()])


@pytest.fixture(scope="module")
def printable():
    gas = {"name": "Gaz <des> marais", "steps": [{"test": "survie 10", "fail": "blessure"}]}
    rules = {"hazards": {"gas": gas, "python": {"fear": -2}}}
    march = sim.March(turns=2, squad={"fighters": 2}, rules=rules)
    march = march.changed({"rules.environments.jungle.11.hazards": "1-10 gas; 11-20 python"})
    options = {"bands": True, "lock": "dangers", "step": [3, "low_morale=2"], "trials": 1500}
    return sim.curve(march, metric="firepower", from_=0.7, to=0.1, seed=1, lang="fr", **options)


def test_it_keeps_the_bands_a_locked_column_and_steps(printable):
    found, before = printable.to_dict(), sim.March().rules.environments["jungle"]
    assert [table["span"] for table in found["tables"]] == list(before)
    assert [row["wanted"] for row in found["rows"]] == pytest.approx([0.7, 0.55, 0.4, 0.25, 0.1])
    assert sum(abs(row["mean"] - row["wanted"]) for row in found["rows"]) < 0.2
    assert sum(abs(row["before"] - row["wanted"]) for row in found["rows"]) > 0.4
    for table in found["tables"][:-1]:
        assert table["hazards"] == list(before[table["span"]].hazards)
    text = json.dumps(found["tables"])
    assert {int(pas) % 3 for pas in re.findall(r"low_visibility (\d+)", text)} == {0}
    assert {int(size) % 2 for size in re.findall(r"low_morale -(\d+)", text)} == {0}


@pytest.mark.parametrize("ending", [".html", ".xlsx", ".ods", ".csv", ".toml"])
def test_what_it_saves_is_an_environment_for_any_experiment(printable, tmp_path, ending):
    file = printable.save(tmp_path / f"saved{ending}")
    printable.save(file)  # it is still sealed
    for level in LEVELS:
        edited = printable.experiment.changed({"level": level})
        read = sim.March(environment=file, level=level, turns=2, squad={"fighters": 2})
        assert read.engine().setup.tobytes() == edited.engine().setup.tobytes()
    assert not read.warnings()
    assert sim.Warzone(environment=file).environment == str(file)
    assert sim.Hazard(environment=file, hazard="gaz des marais").hazard
    odds = sim.exact(sim.Survival(environment=file, level=11)).summary()
    assert odds[odds["metric"].str.startswith("hazard.ga")]["mean"].item() > 0


def test_the_page_has_the_books_words_and_the_csv_file_its_figures(printable, tmp_path):
    page = printable.save(tmp_path / "saved.html").read_text("utf-8")
    for words in (
        "Combat en jungle",
        "Limitations automatiques",
        "Danger environnemental",
        "14-15",
    ):
        assert words in page
    assert re.search(r"Visibilité réduite \(\d+ pas\)", page)
    assert "<des>" not in page
    found = sim.curve("survival", metric="failed", trials=2000, seed=1, out=tmp_path / "plain.csv")
    table = pd.read_csv(tmp_path / "plain.csv")
    assert table["mean"].tolist() == pytest.approx(found.summary()["mean"].tolist())


def test_several_metrics_at_once():
    # Only the penalties' column gives hazards more faces, and only the hazards' brings pythons.
    words = "curve survival --metric hazard,hazard.python --bands --trials 400k --seed 1 --json"
    wanted = "--wanted 0.0025,0.015,0.0125,0.0175,0.0225 --wanted 0,0.0075,0,0.004375,0.01125"
    found = json.loads(answer([*words.split(), *wanted.split(), "--tolerance", "0.002,0.002"]))
    assert found["reached"]
    assert {key.split(".")[3] for key in found["edits"]} == {"16-17"}
    assert found["tables"][1]["penalties"][-1] == "19-20 hazard"
    assert found["tables"][1]["hazards"][-1] == "11-20 python"
