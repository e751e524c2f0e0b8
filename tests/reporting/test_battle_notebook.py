"""The `scenarios` and `tuning` notebooks."""

import re

import nbformat

import sim
from sim.reporting.notebooks import execution
from sim.reporting.notebooks.report import summary

FEW = {
    r"WORLDS, TRIALS = .*": "WORLDS, TRIALS = 8, 24",
    r"LOPSIDED = .*": "LOPSIDED = ['ambush']",
    r"page = Page\(": "Page.plot = lambda *_, **__: None\npage = Page(",  # most of the time
}


def findings(folder, name, edits):
    notebook = nbformat.read(execution.discover()[name], as_version=4)
    for old, new in (FEW | edits).items():
        cells = [cell for cell in notebook.cells if re.search(old, cell.source)]
        assert cells, old
        for cell in cells:
            cell.source = re.sub(old, new, cell.source)
    nbformat.write(notebook, folder / "few.ipynb")
    sim.run("warzone", trials=1)  # compiled here, where a failure is easier to read
    done = {}
    execution.execute({name: folder / "few.ipynb"}, done.__setitem__)
    return summary(done[name])["findings"]


def test_the_scenarios_follow_the_rules_even_from_few_trials(tmp_path):
    edits = {
        r"stock = sim.Warzone\(\)": "stock = sim.Warzone(profiles={'trooper': {'move': 4}})",
        r"trials=tried,": "trials=tried, rounds=0,",
    }
    ambush, *others = findings(tmp_path, "scenarios", edits)
    assert ambush["headline"].startswith("Ambush")
    assert "1,500 for each defender. It lasts the printed 8 turns" in ambush["detail"]
    assert ambush["kind"] != "holds"  # eight worlds cannot say
    assert all(own["kind"] for own in others)
    # 23 moves of 4 pas, where 3 pas a move fall short.
    assert "84 pas, and a trooper covers 92 in 8 turns: on foot it is possible" in str(others)


def test_a_few_trials_never_make_a_scenario_even(tmp_path):
    ambush, *others = findings(tmp_path, "tuning", {r'trials=(5000|"20k")': "trials=200"})
    assert "Ambush" in ambush["headline"]
    assert "even on average" not in ambush["headline"]
    assert ambush["kind"] != "holds"
    assert len(others) == 2
