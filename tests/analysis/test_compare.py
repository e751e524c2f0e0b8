import json
import math

import pytest

import sim
from sim.cli.main import answer
from tests.analysis.known import row, two_dice
from tests.support import agrees


@pytest.mark.parametrize(
    ("experiment", "twice"),
    [("survival", "level=13,13"), ("march", "night=true,true"), ("ombre", "turns=3,3")],
)
def test_a_variant_differs_from_itself_by_exactly_nothing(experiment, twice):
    rows = json.loads(answer(["compare", experiment, twice, "--trials", "500", "--json"]))["rows"]
    assert {(r["mean"], r["verdict"]) for r in rows} == {(0, "no detectable difference")}
    assert all(r["low"] < 0 < r["high"] for r in rows)


def test_intervals_cover_the_exact_difference_95_times_in_100():
    truth = two_dice(6) - two_dice(5)  # a third attempt needs 5, and a bunker one more
    attack, sweep = sim.Conquest(attempt=3), {"building": ["none", "bunker"]}
    rows = [
        row(sim.compare(attack, sweep=sweep, trials=1000, seed=s, threads=1)) for s in range(600)
    ]
    covered = sum(r["low"] <= truth <= r["high"] for r in rows) / len(rows)
    assert abs(covered - 0.95) < 3 * math.sqrt(0.95 * 0.05 / len(rows))


def test_pairing_leaves_only_the_variance_of_the_trials_that_differ():
    found = row(
        sim.compare("survival", sweep={"level": [15, 14]}, trials="1M", seed=1), metric="failed"
    )
    assert agrees(found, 1 / 20)
    assert (found["level"], found["verdict"]) == (14, "higher")
    paired, apart = 0.05 * 0.95, 0.25 * 0.75 + 0.3 * 0.7  # only a roll of 15 differs
    assert found["high"] - found["mean"] == pytest.approx(1.96 * math.sqrt(paired / 1e6), rel=0.02)
    assert found["saving"] == pytest.approx(apart / paired, rel=0.02)


def test_each_later_cell_is_its_run_less_the_first_on_any_threads():
    how = {"sweep": {"level": "11..19", "night": [False, True]}, "trials": 200, "seed": 3}
    means = sim.run("march", **how).summary().set_index(["level", "night", "metric"])["mean"]
    rows = sim.compare("march", **how, threads=2).to_dict()["rows"]
    assert len(rows) == 17 * 8
    for r in rows:
        expected = means[r["level"], r["night"], r["metric"]] - means[11, False, r["metric"]]
        assert r["mean"] == pytest.approx(expected, abs=1e-12)
    assert rows == sim.compare("march", **how, threads=1).to_dict()["rows"]


def test_shares_with_different_divisors_are_paired_too():
    squads = [sim.March(squad={"fighters": n}) for n in (5, 8)]
    found = row(sim.compare(*squads, trials=40, seed=2), metric="firepower")
    gaps = [
        b - a
        for trial in range(40)
        for a, b in [[sim.replay(s, seed=2, trial=trial).metrics["firepower"] for s in squads]]
    ]
    mean = sum(gaps) / 40
    deviation = math.sqrt(sum((gap - mean) ** 2 for gap in gaps) / 39)
    assert found["squad.fighters"] == 8
    assert found["mean"] == pytest.approx(mean)
    assert found["saving"] > 1
    assert found["high"] - mean == pytest.approx(max(1.96 * deviation / 40**0.5, 3 / 40), rel=1e-3)


def test_a_precision_bounds_each_difference_by_itself():
    found = sim.compare("conquest", sweep={"attempt": [4, 4, 5]}, precision=0.01, seed=1)
    # A seventh or so of the rolls differ: 1.96 * sqrt(5/36 * 31/36 / n) is under 0.01 from 4,600.
    assert [r["trials"] for r in found.to_dict()["rows"]] == [1000, 8000]
    capped = sim.compare("conquest", sweep={"attempt": [4, 5]}, precision=0.001, trials=1500)
    assert "not reached" in capped.warnings[0]


def test_study_files_are_variants(tmp_path):
    paths = [tmp_path / name for name in ("a.toml", "b.toml")]
    for path, building in zip(paths, ("none", "generator"), strict=True):
        path.write_text(f'experiment = "conquest"\nbuilding = "{building}"')
    words = ["compare", *map(str, paths), "attempt=2", "--seed", "1", "--trials", "100k"]
    (found,) = json.loads(answer([*words, "--json"]))["rows"]
    assert (found["study"], found["building"]) == (str(paths[1]), "generator")
    assert agrees(found, two_dice(6) - two_dice(4))
    assert "Lower: success" in " ".join(answer(words).split())


def test_a_notebook_shows_the_text_and_a_plot_with_names_as_text():
    odd = sim.March(weapons={"<b>x</b>": {"ranges": "0", "damage": 9}})
    sweep = {"squad.weapon": ["rifle", "<b>x</b>"]}
    page = sim.compare(odd, sweep=sweep, trials=100, seed=1)._repr_html_()
    assert "<img " in page
    assert "&lt;b&gt;x" in page
    assert "<b>" not in page


@pytest.mark.parametrize(
    ("subjects", "said"),
    [(["march"], "needs two variants"), (["march", "hazard"], "one experiment")],
)
def test_refusals(subjects, said):
    with pytest.raises(sim.InputError, match=said):
        sim.compare(*subjects)
