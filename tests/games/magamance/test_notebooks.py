"""The `missions` and `magamance` notebooks, in French and from few trials."""

import pytest

from sim.core.language import speaking
from sim.reporting.notebooks import execution, page

FEW = {
    "TRIALS = 40": "TRIALS = 1",
    "WORLDS = 64": "WORLDS = 2",
    "list(+met)": "['recovery']",
    "season.drawn()": "['marines', 'necrons']",
}


@pytest.fixture
def findings(monkeypatch):
    """Runs a notebook's code in this process, with some of its lines replaced."""
    monkeypatch.setattr(page, "display", lambda *_, **__: None)
    monkeypatch.setattr(page.Page, "plot", lambda *_, **__: None)  # most of the time
    monkeypatch.setattr(page.matplotlib, "rcParams", page.matplotlib.rcParams.copy())

    def run(name, edits, cells=None):
        cells = execution.read(execution.discover()[name]).cells[:cells]
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        for old, new in edits.items():
            assert code.count(old) == 1
            code = code.replace(old, new)
        with speaking("fr"):
            exec(code, scope := {})
        return scope["page"]._findings

    return run


def headline(finding):
    return " ".join(finding["headline"].split())


def test_attendance_wins_a_season_unless_the_other_player_never_loses(findings):
    said = findings("magamance", {"TRIALS = 10_000": "TRIALS = 150"})
    # A weak regular expects about 20 x 2.1 points, and the strong absentee 12 x 2.6.
    assert headline(said[0]).startswith("Un joueur faible toujours présent bat un joueur fort")
    edits = {"TRIALS = 10_000": "TRIALS = 150", "STRONG = -0.5, 1": "STRONG = -9, 9"}
    [said] = findings("magamance", edits, cells=5)
    assert headline(said).startswith("Un joueur fort qui manque 40 % des soirées")


def test_a_few_battles_leave_the_missions_in_doubt(findings):
    said = findings("missions", FEW)
    assert len(said) == 8
    # Two worlds cannot show that anything is true in three quarters of them.
    assert [own["kind"] != "holds" for own in said if own["doubted"]] == [True] * 3
