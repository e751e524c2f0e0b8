"""`mission=all` and `scenario=all`. Nothing is played."""

import pytest

import sim
from sim.analysis.axes import each_cell, read_axes
from sim.cli.words import read_study
from sim.core.experiments.study import open_study

OWN = 'experiment = "mission"\n{top}\n[rules.missions.{name}]\nattacker.zone = "south 12"\n'
OWN += 'defender.zone = "north 12"\n{end}'


def swept(study, key="mission"):
    return [cell.swept[key] for cell in study.cells()]


def own_study(tmp_path, name="raid", top="", end=""):
    (file := tmp_path / "study.toml").write_text(OWN.format(name=name, top=top, end=end))
    return str(file)


@pytest.mark.parametrize("word", ["all", "ALL", "toutes"])
def test_all_is_the_twenty_missions(word):
    missions = swept(read_study(["mission", f"mission={word}"]))
    assert len(set(missions)) == 20
    assert {"night_fight", "infestation"} < {*missions}


def test_all_is_every_scenario():
    study = open_study("warzone").override({}, {"scenario": "all"})
    assert swept(study, "scenario") == list(sim.Warzone().rules.scenarios)


def test_a_designers_own_entries_are_among_them(tmp_path):
    typed = read_study([own_study(tmp_path), "mission=all"])
    written = open_study(own_study(tmp_path, end='[sweep]\nmission = "all"'))
    made = open_study(typed.cells()[0].experiment).override({}, {"mission": "all"})
    for study in (typed, written, made):
        assert swept(study)[19:] == ["infestation", "raid"]


def test_tune_goes_through_them_or_chooses_among_them(tmp_path):
    study = read_study([own_study(tmp_path), "mission=all"])
    assert len(each_cell(study, read_axes(study, "attacker.points=1000..2000"))) == 21
    assert read_axes(study, "mission=all")[0].size == 21


def test_an_entry_called_all_is_still_itself(tmp_path):
    file = own_study(tmp_path, name="all", top='mission = "all"')
    for study in (open_study(file), read_study([file, "mission=all"])):
        assert [cell.experiment.mission for cell in study.cells()] == ["all"]


def test_a_study_that_sets_all_is_told_to_sweep_it(tmp_path):
    with pytest.raises(sim.InputError, match=r"line 2: mission has several values; move it under"):
        open_study(own_study(tmp_path, top='mission = "all"'))
