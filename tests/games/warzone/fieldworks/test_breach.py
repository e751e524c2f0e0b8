"""Hits until a piece falls: BLE failed saves, so a negative binomial."""

import pytest

import sim
from tests.support import assert_means, means, scripted

# ARM, BLE and the special rule, as printed.
PRINTED = {
    "Terre, paille, chaume": (2, 2, "vulnerable"),
    "Paroi en bois": (6, 3, "vulnerable"),
    "Bois épais": (8, 3, "vulnerable"),
    "Mur de briques": (10, 4, None),
    "Pierre": (12, 5, None),
    "Métal": (14, 6, "vulnerable"),
    "Métal renforcé": (16, 7, None),
    "Sacs de sable": (14, 3, "impenetrable"),
    "Barbelés": (15, 2, None),
    "Dents de dragons": (15, 4, None),
    "Tranchées": (15, 8, "impenetrable"),
}


@pytest.mark.parametrize("obstacle", PRINTED)
@pytest.mark.parametrize("damage", [7, 12, 30])
def test_the_mean_number_of_hits(obstacle, damage):
    armour, wounds, rule = PRINTED[obstacle]
    target = armour + 10 - damage - 2 * (rule == "vulnerable")
    saved = [f == 1 or f <= target or (rule == "impenetrable" and f <= 10) for f in range(1, 21)]
    game = sim.Breach(obstacle=obstacle, damage=damage)
    assert_means(game, 20_000, hits=wounds * 20 / saved.count(False), unfinished=0)


def test_each_failed_save_is_one_wound():
    """Brick saves on 10 against DOM 10."""
    assert scripted(sim.Breach(), 10, 11, 20, 1, 11, 11).metrics["hits"] == 6


def test_the_switch_for_impenetrability():
    game = sim.Breach(obstacle="sandbags", damage=20, rulings={"impenetrability": False})
    assert_means(game, 20_000, hits=3 * 20 / 16)


@pytest.mark.parametrize(
    ("keys", "stands"),
    [
        ({"obstacle": "barbed_wire", "explosive": False}, 1),
        ({"obstacle": "dragon_teeth", "explosive": False}, 1),
        ({"obstacle": "sandbags", "explosive": False}, 0),
        ({"obstacle": "reinforced_metal", "damage": 6}, 1),  # a 20 is no automatic failure
    ],
)
def test_what_cannot_be_harmed_is_unfinished(keys, stands):
    assert means(sim.Breach(**keys), 100)["unfinished"] == stands
