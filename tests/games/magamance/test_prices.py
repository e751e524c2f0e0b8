"""`price` on a 40K mission."""

import pytest

import sim
from sim.games.magamance.tools.purchases import Market
from tests.games.magamance.test_file_edits import army_file, fielded, mission


def test_a_unit_of_the_sides_own_list_is_worth_about_its_cost():
    """The yardstick buys the very same unit, so the truth is its cost."""
    units = {f"armies.line.units.u{n}.models": "3 marine" for n in range(7)}
    battle = sim.Mission(**units, attacker={"army": "line"}, defender={"army": "line"})
    (row,) = sim.price(battle, items="units", trials=400, seed=1, threads=1).to_dict()["rows"]
    assert (row["item"], row["cost"], row["copies"]) == ("u0", 48, 1)
    assert row["mean"] == pytest.approx(48)


def test_a_gift_adds_to_what_the_side_fields_and_to_nothing_else(tmp_path):
    battle = mission(army_file(tmp_path), **{"profiles.hussar.t": 5})
    market = Market(battle, None)
    gifts, refusals = market.gifts("second,2 hussar,t,save")
    second, hussars, tougher, safer = (gift.battle for gift in gifts)
    assert [(own.cost, own.copies) for own in gifts] == [(70, 1), (20, 1), (None, 10), (None, 10)]
    assert (second.bought("attacker")[:4], market.spent(second)) == ([10, 5, 5, 0], 186 + 70)
    assert fielded(hussars, "t")[-3:] == [5, 5, 5]
    assert fielded(tougher, "t") == [5] + [6] * 9 + [4] + [5] * 4
    assert fielded(safer, "save") == [2] * 10 + [3] * 5
    assert tougher.bought("defender") == battle.bought("defender")
    assert not refusals


def test_every_item_of_a_real_army_can_be_given():
    market = Market(sim.Mission(defender={"army": "guard"}), "defender")
    gifts, refusals = market.gifts(None)
    assert not refusals
    for gift in gifts:
        assert market.spent(gift.battle) == market.points + (gift.cost or 0) * gift.copies
        gift.battle.engine()


@pytest.mark.parametrize(
    ("items", "said"),
    [
        ("terminatrs", "did you mean terminators"),
        ("61 marine", "60"),
        ("rhino + marine", "vehicles"),
    ],
)
def test_a_bad_item_is_refused(items, said):
    with pytest.raises(sim.InputError, match=said):
        sim.price(sim.Mission(attacker={"army": "marines"}), items=items)
