import json
import tomllib
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from tests.analysis.known import row, two_dice
from tests.support import agrees

STUDIES = Path(__file__).parent / "studies"
TARGET = "rules.conquest.target"


@sim.procedure("arch", "sum", "gap")
def Shapes(dice, x=0.0, y=0.0):
    """Known means under noise: an arch whose top is 1 at x = 0.33, and two straight lines."""
    noise = (dice.roll(21) - 11) / 100
    return 1 - 4 * (x - 0.33) ** 2 + noise, x + y + noise, x - 2 * y + noise


def tune(experiment, vary, target, **options):
    return sim.tune(
        experiment, vary=vary, target=target, **({"trials": 20_000, "seed": 1} | options)
    )


@pytest.mark.parametrize("level", range(11, 20))
def test_it_finds_the_level_at_which_a_share_of_tests_fail(level):
    found = tune("survival", "level=11..19", {"failed": (20 - level) / 20}, trials=100_000)
    assert (found.best, found.reached) == ({"level": level}, True)
    assert found.to_dict()["as_good"] == {"level": [level, level]}


def test_a_target_out_of_reach_gives_the_closest_and_exit_code_0():
    words = ["tune", "survival", "--vary", "level=11..19", "--target", "failed=90%", "--seed", "1"]
    found = json.loads(answer([*words, "--trials", "50k", "--json"]))
    assert (found["best"], found["reached"]) == ({"level": 11}, False)
    assert agrees(found["rows"][0], 9 / 20)
    assert "Not reached. The closest is at level 11 (level=11)" in answer(
        [*words, "--trials", "50k"]
    )


def test_a_target_between_two_whole_numbers_names_both():
    assert two_dice(7) - 0.5 == pytest.approx(0.5 - two_dice(8))
    found = tune("conquest", TARGET, {"success": 0.5}).to_dict()
    assert (found["reached"], found["as_good"]) == (False, {TARGET: [7, 8]})
    assert tune("conquest", TARGET, {"success": 0.5}, tolerance=0.1).reached


def test_a_plateau_is_the_range_and_its_value_nearest_to_the_rulebook_is_best():
    # A double 1 always fails, so every target up to 3 is the same.
    for usual, best in ((-7, -7), (9, 3)):
        attack = sim.Conquest(rules={"conquest": {"target": usual}})
        found = tune(attack, TARGET, {"success": 1})
        assert (found.best, found.to_dict()["as_good"]) == ({TARGET: best}, {TARGET: [-30, 3]})


def test_choices():
    found = tune(sim.Conquest(attempt=3), "building", {"success": two_dice(6)})
    assert found.to_dict()["as_good"] == {"building": ["bunker", "city"]}
    assert tune("conquest", {"adjacent": [True, False]}, "success=21/36").best == {
        "adjacent": False
    }


def test_two_whole_keys_and_two_targets():
    # Of the four environments, only the jungle has a python: half of level 11's hazards.
    vary = {"environment": ["desert", "jungle", "arctic"], "level": (11, 19), "bonus": range(4)}
    targets = {"failed": 7 / 20, "hazard.python": 7 / 20 / 20 / 2}
    found = tune("survival", vary, targets, trials=1_000_000)
    assert (found.best, found.reached) == ({"environment": "jungle", "level": 11, "bonus": 2}, True)


def test_a_decimal_key_and_its_range():
    found = tune(Shapes(), {"x": (-10, 10)}, {"sum": 6.3}, tolerance=0.55)
    assert found.best == {"x": 6.3}
    assert found.to_dict()["as_good"] == {"x": [5.8, 6.8]}


def test_a_peak_between_two_points_of_the_first_grid():
    found = tune(Shapes(), "x=-5..5:0.01", {"arch": 1.5})
    assert not found.reached
    assert found.best["x"] == pytest.approx(0.33, abs=0.03)


def test_a_second_crossing_is_reported():
    found = tune(Shapes(), {"x": (-1, 2)}, {"arch": 0.36})  # at x = -0.07 and x = 0.73
    assert found.reached
    assert found.best["x"] in (-0.07, 0.73)
    assert "also crossed" in found.warnings[0]


def test_two_decimal_keys_solve_two_equations():
    found = tune(Shapes(), {"x": (-4, 4), "y": (-4, 4)}, {"sum": 2.37, "gap": 1.02})
    assert found.reached
    assert found.best == pytest.approx({"x": 1.92, "y": 0.45}, abs=0.03)


def test_most_trials_go_near_the_answer():
    searched = tune(Shapes(), {"x": (-10, 10)}, {"sum": 6.3}).to_dict()["searched"]
    near = sum(r["trials"] for r in searched if abs(r["x"] - 6.3) <= 0.5)
    assert near > 0.7 * sum(r["trials"] for r in searched)


def test_the_answer_is_measured_on_other_dice_than_chose_it():
    found = tune("survival", "level", {"failed": 0.25})
    (searched,) = [r for r in found.to_dict()["searched"] if r["level"] == 15]
    assert searched["trials"] == row(found, metric="failed")["trials"]
    assert searched["mean"] != row(found, metric="failed")["mean"]
    assert found.to_dict() == tune("survival", "level", {"failed": 0.25}, threads=1).to_dict()


def test_too_few_trials_widen_only_a_default_tolerance():
    widened = tune("survival", "level", {"failed": 0.25}, trials=100)
    assert widened.to_dict()["tolerance"] > 0.07  # 1.96 * sqrt(0.25 * 0.75 / 100) is 0.085
    assert "widened" in widened.warnings[0]
    kept = tune("survival", "level", {"failed": 0.25}, trials=100, tolerance=0.001)
    assert kept.to_dict()["tolerance"] == 0.001
    assert "unsure" in kept.warnings[0]


def test_values_that_the_rules_refuse_are_skipped_with_a_warning():
    attack = sim.Conquest(attempt=4, rulings={"extra_attempt_penalty": "successes_only"})
    found = tune(attack, "failures=0..20", {"success": two_dice(5)})
    assert found.best == {"failures": 1}
    assert "must be less than attempt" in found.warnings[0]


def test_even_with_four_sides_is_checked_under_each_strategy():
    found = tune("ombre", "yellow.skill=-1,0,1", "even", trials=4000)
    assert (found.best, found.reached) == ({"yellow.skill": 0}, True)
    assert {"raider", "builder", "turtle"} <= {r["style"] for r in found.to_dict()["styles"]}
    assert found.plot().get_label() == "Reached with a skill of 0 for yellow"


def test_the_saved_study_gives_the_same_rows(tmp_path):
    odd = {
        'a "b" =1': {"11-19": {"automatic": [], "penalties": "1-20 none", "hazards": "1-20 glare"}}
    }
    survival = sim.Survival(environment='a "b" =1', bonus=2, rules={"environments": odd})
    found = tune(survival, "level", {"failed": 0.15}, out=tmp_path / "fair.toml")
    assert tomllib.loads((tmp_path / "fair.toml").read_text(encoding="utf-8"))["level"] == 15
    again = sim.run(tmp_path / "fair.toml", trials=20_000, seed=1)
    assert again.to_dict()["rows"] == found.to_dict()["rows"]


def test_a_saved_study_keeps_a_drawn_map(tmp_path):
    found = tune(sim.Ombre(map="pinwheel"), "turns=3,4", {"tie": 0.1}, trials=100)
    drawing = Path(sim.__file__).parent / "games" / "ombre" / "data" / "pinwheel.txt"
    (tmp_path / "mine.txt").write_bytes(drawing.read_bytes())
    own = tune(sim.Ombre(map=str(tmp_path / "mine.txt")), "turns=3,4", {"tie": 0.1}, trials=100)
    own.save(tmp_path / "fair.toml")
    (tmp_path / "mine.txt").unlink()
    assert (
        sim.run(tmp_path / "fair.toml", trials=100, seed=1).to_dict()["rows"]
        == found.to_dict()["rows"]
    )


def test_only_an_unedited_answer_is_ever_replaced(tmp_path):
    path = tmp_path / "fair.toml"
    tune("survival", "level", {"failed": 0.25}, out=path)
    tune("survival", "level", {"failed": 0.4}, out=path)
    edited = path.read_text(encoding="utf-8").replace("level = 12", "level = 13")
    for mine in (edited, 'experiment = "march"\n', ""):
        path.write_text(mine, encoding="utf-8")
        with pytest.raises(sim.InputError, match="your own file"):
            tune("survival", "level", {"failed": 0.25}, out=path)
        assert path.read_text(encoding="utf-8") == mine


def test_studies_saved_by_the_first_release_still_open():
    assert sim.rules(STUDIES / "fair.toml").set_index("key")["value"]["attacker.points"] == 976
    hazards = sim.exact(STUDIES / "steeper.toml").summary().query("metric == 'hazard'")
    wanted = [0.0025, 0.01, 0.015, 0.02, 0.025, 0.03, 0.035, 0.06, 0.09]
    assert hazards["mean"].tolist() == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--target failed=0.2", "needs --vary"),
        ("--vary level", "needs --target"),
        ("--vary levle=11..19 --target failed=0.2", "did you mean level"),
        ("--vary level=19..11 --target failed=0.2", "reversed"),
        ("--vary level=5..19 --target failed=0.2", "from 11 to 19"),
        ("--vary level=11..19:0.5 --target failed=0.2", "whole number"),
        ("--vary level=11,x --target failed=0.2", "not 'x'"),
        ("--vary level= --target failed=0.2", "level must be"),
        ("--vary environment --target failed=0.2", "environment=a,b,c"),
        ("--vary environment=a..b --target failed=0.2", "only numbers"),
        ("--vary environment=jungle,dessert,arctic --target failed=0.2", "did you mean desert"),
        ("--vary level --vary level --target failed=0.2", "twice"),
        ("--vary level --target faled=0.2", "did you mean failed"),
        ("--vary level --target failed", "METRIC=VALUE or even"),
        ("--vary level --target failed=25", "from 0 to 1"),
        ("--vary level --target failed=nan", "must be a number"),
        ("--vary level --target failed=1/0", "must be a number"),
        ("--vary level --target failed=0.2 --target failed=0.3", "two targets"),
        ("--vary level --target even", "no sides"),
        ("--vary level --target failed=0.2 --tolerance 0", "above 0"),
        ("--vary level --target failed=0.2 --robust --precision 0.1", "not --precision"),
        ("--vary level --target failed=0.2 --doubt level", "both varied and doubted"),
        ("--vary level --target failed=0.2 --out fair.txt", ".toml"),
        ("--vary level --target failed=0.2 --out no/such/fair.toml", "no such folder"),
    ],
)
def test_refusals(words, said):
    with pytest.raises(sim.InputError, match=said):
        answer(["tune", "survival", *words.split()])
