"""The `missions` and `magamance` notebooks, in French and from few trials."""

import pytest

from sim.core.language import speaking
from sim.reporting import notebooks, page


@pytest.fixture
def findings(monkeypatch):
    """Runs a notebook's code in this process, with some of its lines replaced."""
    monkeypatch.setattr(page, "display", lambda *_, **__: None)
    monkeypatch.setattr(page.Page, "plot", lambda *_, **__: None)  # most of the time
    monkeypatch.setattr(page.matplotlib, "rcParams", page.matplotlib.rcParams.copy())

    def run(name, edits):
        cells = notebooks.read(notebooks.discover()[name]).cells
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        for old, new in edits.items():
            assert code.count(old) == 1
            code = code.replace(old, new)
        with speaking("fr"):
            exec(code, scope := {})
        return [" ".join(found["headline"].split()) for found in scope["page"]._findings]

    return run


def test_attendance_wins_a_season_unless_the_other_player_never_loses(findings):
    said = findings("magamance", {"TRIALS = 10_000": "TRIALS = 150"})
    # A weak regular expects about 20 x 2.1 points, and the strong absentee 12 x 2.6.
    assert said[0].startswith("Un joueur faible toujours présent bat un joueur fort")
    edits = {"TRIALS = 10_000": "TRIALS = 150", "STRONG = -0.5, 1": "STRONG = -9, 9"}
    assert findings("magamance", edits)[0].startswith("Un joueur fort qui manque 40 % des soirées")


def test_a_few_battles_leave_the_missions_in_doubt(findings):
    said = findings("missions", {"TRIALS = 40": "TRIALS = 1"})
    assert len(said) == 6
    # Of 4 games, even 4 wins have a Wilson interval that starts at 51%, and 3 wins at 30%.
    assert said[1].startswith("Aucun scénario ne penche nettement")
