import json
from itertools import pairwise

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
    ],
)
def test_refusals(words, said):
    with pytest.raises(sim.InputError, match=said):
        answer(["curve", *words.split()])
