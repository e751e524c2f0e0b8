import json
import os
import subprocess
import sys
import threading

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp

import sim
from sim.cli.main import answer
from sim.core import language
from sim.core.experiments import keys
from sim.core.experiments.study import open_study
from sim.core.kernels.compiling import Compiling
from sim.core.running.work import Status
from sim.reporting.notebooks import execution
from sim.verbs.lab import controls, explorer, jupyter, preview


def test_the_lab_adds_what_is_missing_and_keeps_every_edit(tmp_path):
    folder = tmp_path / "mon labo"
    everything = {f"{name}.ipynb" for name in [*execution.discover(), "explore"]}
    assert set(jupyter.copy_notebooks(folder).copied) == everything
    nbformat.validate(nbformat.read(folder / "explore.ipynb", as_version=4))
    (folder / "explore.ipynb").write_text("my edits")
    (folder / "ombre.ipynb").unlink()
    assert jupyter.copy_notebooks(folder) == (["ombre.ipynb"], [])
    assert (folder / "explore.ipynb").read_text() == "my edits"
    with pytest.raises(sim.InputError, match="cannot be used as a folder"):
        jupyter.copy_notebooks(folder / "explore.ipynb")


def test_jupyter_starts_in_the_folder_with_a_kernel_that_has_sim(tmp_path, monkeypatch):
    started = {}

    def launch(words):
        started.update(words=words, kernel=KernelSpecManager().get_kernel_spec("python3"))

    monkeypatch.setattr(LabApp, "launch_instance", launch)
    monkeypatch.setenv("JUPYTER_PATH", "")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    said = answer(["lab", str(tmp_path), "--lang", "fr", "--json", "--", "--no-browser"])
    assert "explore.ipynb" in json.loads(said)["copied"]
    words, kernel = started["words"], started["kernel"]
    assert words[0] == f"--ServerApp.root_dir={tmp_path}"
    assert words[-1] == "--no-browser"
    assert not [word for word in words if "token" in word or ".ip=" in word or "allow" in word]
    code = "import sim; from sim.core import language; print(sim.__file__, language.current())"
    found = subprocess.check_output(
        [kernel.argv[0], "-c", code], cwd=tmp_path, env=os.environ | kernel.env, text=True
    )
    assert (kernel.argv[0], found.strip()) == (sys.executable, f"{sim.__file__} fr")


@pytest.mark.parametrize("game", controls.panels())
def test_every_entry_of_a_menu_can_be_played(game):
    experiment = open_study(game).base
    for control in controls.controls(experiment):
        assert control.value in control.values
        for value in () if control.slides else control.values:
            changed = experiment.changed({control.key: value} if value != controls.UNSET else {})
            assert keys.value_of(changed, control.key) == (
                None if value == controls.UNSET else value
            )
            assert control.key != "scenario" or controls.controls(changed)


def test_the_points_start_at_the_scenarios_own():
    offered = {own.key: own.value for own in controls.controls(sim.Warzone(scenario="last_stand"))}
    assert (offered["attacker.points"], offered["defender.points"]) == (1400, 750)


@pytest.mark.parametrize(
    ("trials", "took", "fit"), [(100, 0.01, 5000), (20, 2, 5), (1, 60, 1), (1000, 0, 2_000_000)]
)
def test_trials_are_sized_to_the_time(trials, took, fit):
    assert preview.fitting(trials, took, seconds=0.5) == fit


@pytest.fixture
def lab(monkeypatch):
    monkeypatch.setattr(preview, "fitting", lambda *_: 200)
    monkeypatch.setattr(preview, "_FIRST", 200)
    own = explorer.Explorer(open_study(sim.Hazard(hazard="python")), seed=7)
    own.drawing.result()
    return own


def move(lab, key, value):
    lab.inputs[key].value = value
    lab.drawing.result()
    return lab.page.value


def test_the_page_follows_the_controls_and_says_how_to_get_its_figures(lab):
    first = lab.page.value
    page = move(lab, "hazard", "glare")
    assert "sim run hazard hazard=glare --trials 200 --seed 7" in page
    assert "Killed: under" in page  # glare only dazzles
    assert "Killed: under" not in first
    assert (">before<" in first, ">before<" in page) == (False, True)
    assert "<img" in page
    assert "Tués" in move(lab, "lang", "fr")
    assert lab.inputs["hazard"].value == "glare"
    assert lab.inputs["squad.fighters"].description == "Combattants"


def test_it_says_when_it_compiles_and_drops_a_run_that_is_overtaken(lab, monkeypatch):
    compiling, moved, finished, roll = threading.Event(), threading.Event(), [], preview.roll

    def slow(study, plan, seconds, watch):
        watch(Status(0, 0, Compiling("sim.games.ombre.experiments.engine", 0.5)))
        compiling.set()
        moved.wait()
        watch(Status(0, 0))
        finished.append(study.values["squad.fighters"])
        return roll(study, plan, seconds, watch)

    monkeypatch.setattr(preview, "roll", slow)
    lab.inputs["squad.fighters"].value = 2
    compiling.wait()
    said = lab.status.value
    lab.inputs["squad.fighters"].value = 3
    moved.set()
    lab.drawing.result()
    assert "Ombre: compiling the rules (only the first time)… 50%" in said
    assert "Compiling" not in lab.status.value
    assert set(finished) == {3}


def test_a_scenario_brings_its_points_and_its_refusals(monkeypatch):
    def validate_only(study, *_):
        study.cells()
        raise explorer._OvertakenError

    monkeypatch.setattr(preview, "roll", validate_only)
    own = explorer.Explorer(None, seed=1)
    move(own, "game", "warzone")
    move(own, "scenario", "annihilation")
    move(own, "attacker.points", 2000)
    move(own, "scenario", "last_stand")
    assert own.inputs["attacker.points"].value == 1400
    move(own, "scenario", "exfiltration")
    move(own, "attacker.army", "mechanised")
    assert "allows no vehicle" in own.status.value
    move(own, "attacker.army", controls.UNSET)
    assert own._study().values == {"scenario": "exfiltration"}


def test_explore_refuses_what_has_no_sliders():
    with pytest.raises(sim.InputError, match="not conquest"):
        sim.explore("conquest")


@pytest.mark.parametrize(
    ("user", "said"), [(0, "sim lab -- --allow-root"), (1000, "did not start")]
)
def test_a_jupyter_that_refuses_to_start_ends_with_what_to_do(tmp_path, monkeypatch, user, said):
    monkeypatch.setattr(LabApp, "launch_instance", lambda words: sys.exit(1))
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    monkeypatch.setenv("JUPYTER_PATH", "")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    with pytest.raises(sim.InputError, match=said):
        answer(["lab", str(tmp_path)])


def test_the_stock_armies_have_french_names_in_their_menu():
    [menu] = [own for own in controls.controls(sim.Warzone()) if own.key == "attacker.army"]
    with language.speaking("fr"):
        shown = [menu.shown(army) for army in ("line", "mechanised")]
    assert shown == ["De ligne", "Mécanisée"]
