"""Files as designers have stored them. Never write them again: add new ones beside them."""

from pathlib import Path

import pytest

import sim
from sim.core.experiments.options import Options
from sim.core.experiments.study import open_study
from sim.verbs.study_report.steps import read_steps

KEPT = Path(__file__).with_name("kept")


@pytest.mark.parametrize("file", ["army.xlsx", "armee.csv"])
def test_a_warzone_army(file):
    army = sim.army(KEPT / file).to_dict()
    squads = (24 + 8 * 18 + 36) + (24 + 6 * 18 + 36 + 22)
    assert (army["points"], army["models"]) == (squads + 6 * 26 + 120 + 50, 27)
    assert not army["warnings"]


def test_an_environment():
    rows = sim.exact(sim.Survival(environment=KEPT / "environment.csv", level=12)).summary()
    # 8 tests in 20 fail at level 12, and 2 faces of its 20 penalties are a hazard.
    assert rows.set_index("metric")["mean"]["hazard"] == pytest.approx(8 / 20 * 2 / 20)


def test_recorded_games():
    rows = sim.check("warzone", KEPT / "games.csv", trials=4, seed=1).summary()
    observed = rows.set_index("metric")["observed"]
    assert (observed["win.attacker"], observed["turns"]) == pytest.approx((3 / 5, 27 / 5))


def test_a_map():
    _, _, text = sim.Ombre(map=KEPT / "map.csv").map.partition("\n")  # after the file's name
    assert (len(text.split()), text.count("+city")) == (24, 4)


@pytest.mark.parametrize(
    ("file", "verbs"), [("study", ["run", "tune", "compare"]), ("scenario", ["tune", "replay"])]
)
def test_a_study_with_steps(file, verbs):
    steps = read_steps(open_study(KEPT / f"{file}.toml"), Options())
    assert [step.verb for step in steps] == verbs
