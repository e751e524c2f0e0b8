"""The `scenarios` notebook."""

import nbformat

import sim
from sim.reporting.notebooks import execution
from sim.reporting.notebooks.report import summary


def test_its_findings_follow_the_rules_even_from_few_trials(tmp_path):
    notebook = nbformat.read(execution.discover()["scenarios"], as_version=4)
    edits = {
        "TRIALS = 100": "TRIALS = 2",
        "stock = sim.Warzone()": "stock = sim.Warzone(profiles={'trooper': {'move': 4}})",
        "page = Page(": "Page.plot = lambda *_, **__: None\npage = Page(",  # most of the time
    }
    for old, new in edits.items():
        [cell] = [cell for cell in notebook.cells if old in cell.source]
        cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, tmp_path / "scenarios.ipynb")
    sim.run("warzone", trials=1)  # compiled here, where a failure is easier to read
    done = {}
    execution.execute({"scenarios": tmp_path / "scenarios.ipynb"}, done.__setitem__)
    said = " ".join(
        f"{f['headline']} {f['detail']}" for f in summary(done["scenarios"])["findings"]
    )
    # 23 moves of 4 pas, where 3 pas a move fall short.
    assert (
        "round trip of 84 pas, and a trooper covers 92 in 8 turns: on foot it is possible" in said
    )
    assert "Idle at least 9 times in 10 on 0 of the 18 sides" in said  # two games cannot say
