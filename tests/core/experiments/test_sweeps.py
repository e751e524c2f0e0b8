import itertools

import pytest

import sim
from sim.core.experiments.study import open_study
from sim.core.experiments.sweep import grid


def swept(**sweep):
    sweep = {name.replace("__", "."): values for name, values in sweep.items()}
    return [tuple(cell.swept.values()) for cell in open_study("march").override({}, sweep).cells()]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1..3", [1, 2, 3]),
        ("2..2", [2]),
        ("1..10:4", [1, 5, 9]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("5, 1..2 ,0.5", [5, 1, 2, 0.5]),
    ],
)
def test_ranges_and_lists(text, values):
    assert swept(squad__spacing=text) == [(value,) for value in values]


def test_a_grid_has_json_types_and_its_last_key_changes_fastest():
    found = swept(environment="Désert,arctic", night="false,true")
    assert found == [("desert", False), ("desert", True), ("arctic", False), ("arctic", True)]


def test_the_largest_sweep_is_allowed():
    assert len(swept(turns="1..1000", range="1..1.99:0.01")) == 100_000


@pytest.mark.parametrize(
    "sweep",
    [
        {"turns": "1..1000", "range": "1..2:0.01"},
        {"turns": "1..999999999999999999"},
        {"turns": range(10**30)},
        {"turns": itertools.count(1)},
    ],
)
def test_a_larger_sweep_is_refused_before_any_cell_is_made(monkeypatch, sweep):
    monkeypatch.setattr(sim.March, "changed", lambda *_: pytest.fail("a cell was made"))
    with pytest.raises(sim.InputError, match="limit of 100,000 cells"):
        sim.run("march", sweep=sweep)


def test_null_leaves_a_side_its_scenarios_army():
    fixed = grid(sim.Warzone(attacker={"army": "elite"}), {}, {"attacker.army": "null"})
    swept = grid(sim.Warzone(), {"attacker.army": "null,elite"}, {})
    assert [cell.experiment.attacker.army for cell in fixed + swept] == [None, None, "elite"]
