import pytest

import sim
from sim.core import language
from sim.core.experiments import keys
from sim.core.experiments.study import open_study
from sim.verbs.lab import controls, topics


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("game", controls.panels())
def test_every_entry_of_a_menu_can_be_played(game):
    experiment = open_study(game).base
    for control in controls.controls(experiment):
        values = [value for _, value in control.entries]
        if control.counted:
            values = [f"1 {own}" for own in values]
        assert control.value in values or control.counted
        for value in () if control.slides else values:
            changed = experiment.changed({control.key: value} if value != controls.UNSET else {})
            assert keys.value_of(changed, control.key) == (
                None if value == controls.UNSET else value
            )
            assert control.key != "scenario" or controls.controls(changed)


def test_the_points_start_at_the_scenarios_own():
    offered = {own.key: own.value for own in controls.controls(sim.Warzone(scenario="last_stand"))}
    assert (offered["attacker.points"], offered["defender.points"]) == (1400, 750)


def test_the_stock_armies_have_french_names_in_their_menu():
    with language.speaking("fr"):
        [menu] = [own for own in controls.controls(sim.Warzone()) if own.key == "attacker.army"]
    assert {("De ligne", "line"), ("Mécanisée", "mechanised")} <= set(menu.entries)


def test_a_file_of_the_folder_is_offered_by_the_menus_that_can_read_it():
    sim.new("warzone_army", "mine.xlsx")
    sim.new("environment", "swamp.ods")
    offered = {own.key: dict(own.entries) for own in controls.controls(sim.Warzone())}
    files = {
        key: [own for own in menu if own[-4:] in ("xlsx", ".ods")] for key, menu in offered.items()
    }
    assert {key: own for key, own in files.items() if own} == {
        "environment": ["swamp.ods"],
        "attacker.army": ["mine.xlsx"],
        "defender.army": ["mine.xlsx"],
    }


@pytest.mark.parametrize(
    ("trials", "took", "fit"), [(100, 0.01, 5000), (20, 2, 5), (1, 60, 1), (1000, 0, 2_000_000)]
)
def test_trials_are_sized_to_the_time(trials, took, fit):
    assert topics.fitting(trials, took, seconds=0.5) == fit


def test_explore_refuses_what_has_no_sliders():
    with pytest.raises(sim.InputError, match="not conquest"):
        sim.explore("conquest")
