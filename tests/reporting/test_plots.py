"""`Result.plot()` and a result's HTML."""

import subprocess
import sys

import matplotlib
import pytest
from matplotlib.container import ErrorbarContainer

import sim
from sim.reporting import charts
from sim.reporting.charts import style
from sim.reporting.html import tables
from sim.reporting.text.amount import Amount
from sim.reporting.text.lookup import rows_of


def conquest(**sweep):
    return sim.run("conquest", sweep=sweep, trials=500, seed=1)


def whiskers(figure, along):
    """The two ends of every interval drawn along x (0) or y (1)."""
    drawn = [c for axes in figure.axes for c in axes.containers if isinstance(c, ErrorbarContainer)]
    return sorted(tuple(ends[:, along]) for c in drawn for ends in c.lines[2][0].get_segments())


@pytest.mark.parametrize(
    ("sweep", "along"),
    [
        ({}, 0),
        ({"attempt": "1..5"}, 1),
        ({"building": "none,bunker,generator"}, 0),
        ({"building": "none,bunker", "adjacent": [True, False]}, 0),
        ({"building": "none,bunker", "attempt": [4, 1, 2], "ruins": [True, False]}, 1),
    ],
)
def test_every_cell_is_drawn_with_its_interval(sweep, along):
    result = conquest(**sweep)
    figure, rows = result.plot(), result.summary()
    assert whiskers(figure, along) == [
        pytest.approx(ends) for ends in sorted(zip(rows.low, rows.high, strict=True))
    ]
    assert "500 trials a figure, seed 1" in figure.texts[1].get_text()
    assert style.png(figure).startswith(b"\x89PNG")


def test_too_many_series_become_shades():
    result = conquest(attempt="1..12", **{"rules.conquest.target": "-3..6"})
    shades = result.plot().axes[0].images[0].get_array()
    assert shades.T.ravel().tolist() == result.summary()["mean"].tolist()


def test_one_metric_is_drawn_as_its_distribution():
    result = sim.run(sim.Hazard(hazard="blizzard"), trials=2000, seed=1)
    figure = result.plot("Killed")
    heights = [bar.get_height() for bar in figure.axes[0].patches]
    assert heights == result.distribution("killed")["share"].tolist()
    assert len(whiskers(figure, 1)) == len(heights)
    assert "stand-ins" in figure.texts[1].get_text()
    with pytest.raises(sim.InputError, match="did you mean killed"):
        result.plot("kiled")


def test_an_exact_result_says_so_and_leaves_out_what_cannot_happen():
    figure = sim.exact(sim.Survival(environment="jungle", level=15)).plot()
    names = {label.get_text() for axes in figure.axes for label in axes.get_yticklabels()}
    assert {"survival test failed", "quicksand"} <= names
    assert "blizzard" not in names
    assert figure.texts[1].get_text().startswith("Exact")


def test_a_name_is_neither_mathematics_nor_markup():
    name = r"$\broken{$ <b>x</b>"
    rows = rows_of({(name, n): Amount(n, n, n) for n in (1, 2)}, "unit", "n")
    for figure in (
        charts.bars(rows[:1], "unit", title=name, panels="unit"),
        charts.lines(rows, "n", by="unit", title=name),
        charts.grid(rows, "n", "unit", title=name),
    ):
        style.png(figure)  # mathtext would refuse the name
    html = tables.html(rows, name)
    assert "<b>" not in html
    assert html.count("&lt;b&gt;x&lt;/b&gt;") == 3


def test_bars_can_start_from_an_even_game():
    rows = rows_of({"hard": Amount(0.25, 0.2, 0.3), "easy": Amount(0.625, 0.6, 0.7)}, "mission")
    drawn = charts.bars(rows, "mission", title="Wins", even=0.5).axes[0].patches
    assert [(bar.get_x(), bar.get_width()) for bar in drawn] == [(0.5, -0.25), (0.5, 0.125)]


def test_the_callers_matplotlib_settings_are_left_alone():
    with matplotlib.rc_context({"font.size": 23}):
        before = dict(matplotlib.rcParams.copy())
        style.png(conquest().plot())
        assert dict(matplotlib.rcParams.copy()) == before


def test_a_script_needs_no_screen_and_a_run_loads_no_plotting(tmp_path):
    script = """
import sim, sys
result = sim.run("conquest", trials=10, seed=1)
print(result)
assert not {"pandas", "matplotlib"} & set(sys.modules)
result.plot().savefig("odds.svg")
assert "matplotlib.pyplot" not in sys.modules
"""
    conquest()  # so that the script finds its kernel compiled
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert "<svg" in (tmp_path / "odds.svg").read_text()


def test_a_results_html_is_a_table_and_a_plot():
    html = sim.exact("conquest", sweep={"building": "none,generator"})._repr_html_()
    assert html.index("none") < html.index("97.2222%") < html.index("83.3333%")
    assert html.count("<img") == 1
