"""`clash` against odds worked out here from the 5th edition's charts."""

from math import comb

import pytest

import sim
from sim.core.running.trials import TrialRunner
from tests.support import assert_means

TRIALS = 6000
# Fearless, so that nothing follows the wounds: BS 4, S 4, T 4, a 4+ save.
DUMMY = {"points": 10, "ws": 4, "bs": 4, "s": 4, "t": 4, "ld": 10, "save": 4, "rules": ["fearless"]}


def clash(attacker, defender, **keys):
    return sim.Clash(**{"attacker.unit": attacker, "defender.unit": defender} | keys)


def firing(gun, target=None, count=1, firer=None, **keys):
    """Firers with one gun, at one target that never runs out of wounds."""
    profiles = {
        "firer": DUMMY | {"weapons": ["gun"]} | (firer or {}),
        "mark": DUMMY | {"w": 20} | (target or {}),
    }
    weapons = {"gun": {"type": "assault", "range": 24, "strength": 4} | gun}
    return clash(f"{count} firer", "mark", profiles=profiles, weapons=weapons, **keys)


def test_the_whole_distribution_and_each_step():
    # Twenty bolter shots: 3+ to hit, 4+ to wound, and no save against AP 5.
    kills = 2 / 3 / 2
    truths = {
        f"at_least.{n}": sum(comb(20, k) * kills**k * (1 - kills) ** (20 - k) for k in range(n, 21))
        for n in range(1, 13)
    }
    truths |= {"attacks.attacker": 20, "hits.attacker": 40 / 3, "wounding.attacker": 20 * kills}
    truths |= {"saves.defender": 0, "payoff.attacker": 20 * kills * 6 / 160}
    assert_means(clash("10 marine", "20 boy"), TRIALS, **truths)


HIT, WOUND, FAIL = 2 / 3, 1 / 2, 1 / 2


@pytest.mark.parametrize(
    ("gun", "target", "keys", "wounds"),
    [
        ({"type": "rapid_fire"}, {}, {"range": 12}, 2 * HIT * WOUND * FAIL),
        ({"type": "rapid_fire"}, {}, {"range": 12.1}, HIT * WOUND * FAIL),
        ({"type": "rapid_fire"}, {}, {"range": 24}, HIT * WOUND * FAIL),
        ({"type": "rapid_fire"}, {}, {"range": 24.1}, 0),
        ({"type": "pistol", "range": 12}, {}, {}, HIT * WOUND * FAIL),
        ({"type": "heavy", "shots": 3, "strength": 5, "ap": 4}, {}, {}, 3 * HIT * 2 / 3),
        ({"ap": 2}, {}, {"cover": "soft"}, HIT * WOUND * 2 / 3),
        ({"ap": 2}, {}, {"cover": "hard"}, HIT * WOUND / 2),
        ({"ap": 2}, {"rules": ["fearless", "stealth"]}, {"cover": "hard"}, HIT * WOUND / 3),
        ({"ap": 2}, {"type": "monster"}, {"cover": "hard"}, HIT * WOUND / 2),
        ({"ap": 2, "rules": ["ignores_cover"]}, {}, {"cover": "hard"}, HIT * WOUND),
        ({"ap": 2}, {"invulnerable": 5}, {}, HIT * WOUND * 2 / 3),
        ({}, {"rules": ["fearless", "feel_no_pain"]}, {}, HIT * WOUND * FAIL / 2),
        ({"rules": ["twin_linked"]}, {}, {}, 8 / 9 * WOUND * FAIL),
        ({"rules": ["master_crafted"], "shots": 2}, {}, {}, (4 / 3 + 5 / 9 * HIT) * WOUND * FAIL),
        ({"rules": ["rending"]}, {}, {}, HIT * (1 / 6 + 2 / 6 * FAIL)),
        ({"rules": ["sniper"]}, {"t": 8}, {}, HIT * (1 / 6 + 2 / 6 * FAIL)),
        ({"rules": ["poisoned"]}, {"t": 8}, {}, HIT * FAIL / 2),
        ({"rules": ["rerolls_wounds"]}, {}, {}, HIT * 3 / 4 * FAIL),
        ({"rules": ["d3_shots"]}, {}, {}, 2 * HIT * WOUND * FAIL),
        ({"rules": ["template"]}, {}, {"range": 6, "cover": "hard"}, WOUND * FAIL),
        # A marker stays on its target on a hit, or if 2D6 less BS 4 leaves at most 2 inches, or 3.
        ({"rules": ["blast"]}, {}, {"range": 20}, (1 / 3 + 2 / 3 * 15 / 36) * WOUND * FAIL),
        ({"rules": ["large_blast"]}, {}, {"range": 20}, (1 / 3 + 2 / 3 * 21 / 36) * WOUND * FAIL),
    ],
)
def test_each_kind_of_fire_matches_its_odds(gun, target, keys, wounds):
    assert_means(firing(gun, target, 3, **keys), TRIALS, **{"wounds.defender": 3 * wounds})


def test_instant_death_overheating_and_pinning():
    slain = firing({"strength": 8, "ap": 2}, {"w": 3})
    assert_means(
        slain, TRIALS, **{"losses.defender": HIT * 5 / 6, "wounds.defender": 3 * HIT * 5 / 6}
    )
    assert_means(firing({"rules": ["gets_hot"]}), TRIALS, **{"losses.attacker": FAIL / 6})
    # Each side fires in both rounds, but a mark that is pinned loses its shot.
    mark = {"rules": [], "ld": 6, "weapons": ["gun"]}
    pinned = firing({"rules": ["pinning"], "ap": 2}, mark, firer={"t": 7, "w": 20}, rounds=2)
    first = HIT * WOUND * 21 / 36
    assert_means(pinned, TRIALS, **{"attacks.defender": 2 * (1 - first)})


@pytest.mark.parametrize(
    ("gun", "keys", "through"),
    [
        ({"strength": 8}, {}, 3 / 6),
        ({"strength": 8, "rules": ["melta"]}, {"range": 12}, 33 / 36),
        ({"strength": 8, "rules": ["melta"]}, {"range": 13}, 3 / 6),
        ({"strength": 8, "type": "ordnance"}, {}, 3 / 4),
        ({"strength": 4, "rules": ["rending"]}, {}, 1 / 6 * 2 / 3),
        ({"strength": 3, "rules": ["gauss"]}, {}, 1 / 6),
        ({"strength": 8, "rules": ["lance"]}, {"profiles.mark.front": 14}, 3 / 6),
        ({"strength": 8}, {"cover": "hard"}, 3 / 6 / 2),
    ],
)
def test_fire_at_a_vehicles_front(gun, keys, through):
    game = firing(gun, {"type": "vehicle", "w": 1, "front": 12, "save": 7}).changed(keys)
    assert_means(game, TRIALS, **{"wounds.defender": HIT * through})


def test_morale_follows_a_quarter_lost():
    hits = 1 - (1 - HIT * 2 / 3) ** 2  # two shots, either of which kills a guardsman
    assert_means(clash("marine", "4 guardsman"), TRIALS, **{"broken.defender": hits * 15 / 36})


def test_a_charge_is_fought_in_order_of_initiative():
    # The boy strikes first: 2 attacks and 1 for two weapons, at 4+, 5+ and past a 2+ save.
    stands = (1 - 1 / 2 / 3 / 6) ** 3
    kills = stands * (1 - (1 - 1 / 2 * 5 / 6) ** 3)  # 2 attacks and 1 for the charge, with a fist
    truths = {"losses.attacker": 1 - stands, "losses.defender": kills}
    truths |= {"attacks.defender": 3, "attacks.attacker": 3 * stands}
    assert_means(clash("terminator", "boy", action="charge"), 20_000, **truths)


def test_small_units_all_fight():
    profiles = {"ours": DUMMY | {"a": 1, "w": 20}}
    game = clash("5 ours", "10 ours", action="charge", profiles=profiles)
    assert_means(game, 300, **{"attacks.attacker": 5 * 2, "attacks.defender": 10})


def test_with_more_rounds_both_sides_fire_in_turn():
    game = firing({}, {"w": 1, "weapons": ["gun"]}, rounds=30)
    misses = 1 - HIT * WOUND * FAIL
    assert_means(game, TRIALS, **{"win.attacker": 1 / (1 + misses), "draw": 0})


def test_a_unit_that_cannot_regroup_has_lost():
    rows = sim.run(
        clash("10 marine", "10 guardsman", rounds=5, range=20), trials=200, seed=1
    ).sample(200)
    ran = rows[rows["broken.defender"] == 1]
    assert len(ran) > 20
    assert ran["win.attacker"].all()


@pytest.mark.parametrize("action", ["shoot", "charge"])
@pytest.mark.parametrize("army", ["marines", "orks", "guard", "eldar", "necrons", "tyranids"])
def test_every_stock_unit_plays_and_no_trial_sees_another(army, action):
    for number, name in enumerate(sim.Clash().armies[army].units):
        party, other = (
            {"army": army, "unit": name},
            {"unit": ("30 boy", "dreadnought", "3 rhino")[number % 3]},
        )
        sides = (
            {"attacker": party, "defender": other}
            if number % 2
            else {"attacker": other, "defender": party}
        )
        runner = TrialRunner(sim.Clash(**sides, action=action, rounds=3, range=6), key=2)
        rows = runner.rows(0, 3).tolist()
        assert [runner.rows(trial, 1)[0].tolist() for trial in (2, 1, 0)][::-1] == rows, name
    replayed = [
        own * m.scale
        for own, m in zip(runner.trace(1).metrics.values(), runner.metrics, strict=True)
    ]
    assert replayed == pytest.approx(rows[1])


def test_units_from_a_file(tmp_path):
    file = sim.new("40k_army", tmp_path / "army.csv")
    unit = sim.army(file).to_dict()["units"][1]
    game = sim.Clash(attacker={"army": file, "unit": unit["name"]})
    assert {m.name: m.scale for m in game.metrics()}["payoff.attacker"] == unit["points"]
    assert (
        sim.run(game, trials=50, seed=1).summary().set_index("metric")["mean"]["attacks.attacker"]
    )


@pytest.mark.parametrize(
    ("unit", "said"),
    [
        ("5 terminater", "did you mean terminator"),
        ("61 boy", "1 to 60"),
        ("rhino + boy", "their own"),
    ],
)
def test_refusals(unit, said):
    with pytest.raises(sim.InputError, match=f"attacker.unit: .*{said}"):
        clash(unit, "boy")
