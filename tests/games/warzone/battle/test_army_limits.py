"""The published limits on an army: the stock lists keep to them, and a designer's is warned."""

import pytest

import sim
from sim.games.warzone.experiments.battle.army_limits import breaches
from sim.games.warzone.keys.armies import buy

STOCK = sim.Warzone()
GRUNTS = "leader + 4 trooper"


@pytest.mark.parametrize("army", STOCK.armies)
def test_a_stock_list_is_legal_at_any_points(army):
    listed = STOCK.armies[army].listed(STOCK.profiles, "")
    for points in range(18, 1600):
        units = list(buy(listed, STOCK.profiles, points))
        assert not list(breaches(units, STOCK.profiles, STOCK.army_limits)), points


@pytest.mark.parametrize(
    ("units", "words"),
    [
        (["leader + 3 trooper + gunner"], None),
        (["leader + 2 trooper + gunner"], "unit 1 has more than one specialist for every 4"),
        ([GRUNTS, "leader + 6 trooper + gunner + medic"], "unit 2 has more than one specialist"),
        ([GRUNTS, "3 elite + gunner"], None),
        ([GRUNTS, "4 elite + gunner + medic", "6 trooper"], "specialist for every 3"),
        ([GRUNTS, "6 elite"], "at least as large"),
        ([GRUNTS, "4 elite", "4 flyer"], "a grunt squad of its own"),
        ([GRUNTS, GRUNTS, "walker"], None),
        ([GRUNTS, "4 elite", "walker"], "needs 2 grunt squads"),
        ([GRUNTS, "officer"], None),
        ([GRUNTS, "officer", "officer"], "needs a squad"),
        (["25 zombie"], None),
    ],
)
def test_a_designers_list_is_played_with_a_warning(units, words):
    game = sim.Warzone(armies={"own": {"units": units}}, attacker={"army": "own"})
    listed = game.armies["own"].listed(game.profiles, "")
    points = sum(game.profiles[name].cost for unit in listed for name in unit)
    warnings = game.changed({"attacker.points": points}).warnings()
    assert [words in warning and "attacker" in warning for warning in warnings] == [True] * bool(
        words
    )
