import pytest

import sim

FEW = {"trials": 200, "seed": 1}


def games(folder):
    (folder / "games.csv").write_text("success\n1\n0\n")
    return sim.check("conquest", folder / "games.csv", **FEW)


@pytest.mark.parametrize(
    "ask",
    [
        lambda _: sim.run("conquest", **FEW),
        lambda _: sim.compare("conquest", sweep={"attempt": [1, 2]}, **FEW),
        lambda _: sim.tune("conquest", vary="attempt=1..4", target="success=0.7", **FEW),
        lambda _: sim.sensitivity(sim.Conquest(attempt=5), **FEW),
        games,
    ],
)
def test_a_notebook_shows_a_result_as_a_table_and_a_plot(ask, tmp_path):
    page = ask(tmp_path)._repr_html_()
    assert "<table" in page
    assert page.count("<img") == 1
    assert "seed 1" in page
    assert "─" not in page


def test_a_notebook_shows_a_replay_in_its_own_language():
    page = sim.replay(sim.Conquest(building="city"), seed=1, lang="fr")._repr_html_()
    assert 'class="log"' in page
    assert "Cité" in page


def test_a_notebook_shows_a_stored_result(tmp_path):
    sim.compare("conquest", sweep={"attempt": [1, 2]}, out=tmp_path / "kept", **FEW)
    page = sim.load(tmp_path / "kept")._repr_html_()
    assert "“on attempt 2” against “on attempt 1”" in page
    assert page.count("<img") == 1
