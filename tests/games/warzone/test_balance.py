"""The designer's tools, on whole battles."""

import numpy as np
import pytest

import sim
from sim.analysis.nudges import nudges, under
from sim.analysis.prices import ratio
from sim.core.experiments import keys
from sim.games.warzone.keys.scenarios import SHIPPED
from sim.games.warzone.tools.purchases import Market
from tests.analysis.known import example, row
from tests.support import means

# Small and symmetric, so that it is quick and even.
DUEL = {
    "scenario": "duel",
    "rules": {"scenarios": {"duel": {"victory": "annihilation", "terrain": ["8% wood table"]}}},
    "rulings": {"table_size": 30},
    "armies": {"plain": {"units": ["5 trooper"]}},
    "attacker": {"army": "plain", "points": 360},
    "defender": {"army": "plain", "points": 360},
}


def test_the_tuned_last_stand_is_even_on_fresh_dice_and_checked_under_each_doctrine():
    vary = {"attacker.points": (750, 3000)}
    found = sim.tune(sim.Warzone(), vary=vary, target="even", trials=1500, seed=1)
    again = row(sim.run(found.experiment, trials=3000, seed=2), metric="win.attacker")
    assert again["low"] <= 0.53  # the interval reaches to within 3 points of even
    assert again["high"] >= 0.47
    styles = {own["style"]: own for own in found.to_dict()["styles"]}
    assert list(styles) == ["objective", "basic", "aggressive", "cautious"]
    both = {f"{side}.doctrine": "aggressive" for side in ("attacker", "defender")}
    rushed = means(found.experiment.changed(both), trials=styles["aggressive"]["trials"], seed=1)
    assert styles["aggressive"]["mean"] == pytest.approx(
        rushed["win.attacker"] - rushed["win.defender"]
    )


BATTLES = [{"scenario": name} for name in SHIPPED] + [
    {"environment": "jungle", "level": 11, "night": True},
    {"defender": {"mines": "4 mustard_gas + 4 flare", "fortifications": "4 sandbags"}},
    {"scenario": "living_dead", "difficulty": "hell", "rules": {"barrels": {"count": 4}}},
]


@pytest.mark.parametrize("settings", BATTLES, ids=str)
def test_keys_said_to_be_unread_change_no_battle(settings):
    battle = sim.Warzone(**settings)
    groups = battle.unread()
    changes = {
        nudge.key.name: nudge.value
        for key, value in keys.walk(battle)
        if under(key.name, groups) and not key.name.endswith(".victory")
        for nudge in nudges(key, value)
    }
    assert len(changes) > 200
    assert (
        not sim.compare(battle, battle.changed(changes), trials=12, seed=1).summary()["mean"].any()
    )


def test_sensitivity_plays_only_the_keys_that_can_matter():
    found = sim.sensitivity(sim.Warzone(**DUEL), trials=1, seed=1).to_dict()
    played = {own["key"] for own in found["rows"]}
    assert {"profiles.trooper.armour", "weapons.rifle.damage", "base.save"} <= played
    assert {"profiles.walker.armour", "rules.hazards.python.fear"} <= set(found["unread"]) - played


def test_an_unread_key_is_played_if_it_is_named():
    found = sim.sensitivity(
        "warzone", keys="rules.hazards.python.fear,rules.night", trials=5, seed=1
    )
    assert set(found.summary()["key"]) == {"rules.hazards.python.fear"}
    assert set(found.summary()["verdict"]) == {"no detectable effect"}
    assert "rules.night.sight" in found.to_dict()["unread"]


def test_a_figure_of_the_list_is_worth_its_cost_whatever_its_label():
    twins = {"dear": {"cost": 54}, "cheap": {"cost": 9}}  # troopers in all but name
    found = sim.price(
        sim.Warzone(**DUEL, profiles=twins),
        items=["trooper", "dear", "cheap", "5 trooper", "shooting"],
        trials=1500,
        seed=1,
    )
    for item, points in (("trooper", 18), ("dear", 18), ("cheap", 18), ("5 trooper", 90)):
        worth = row(found, item=item)
        assert abs(worth["mean"] - points) < worth["high"] - worth["low"]
    verdicts = [row(found, item=item)["verdict"] for item in ("dear", "cheap", "+1 shooting")]
    assert verdicts == ["overpriced", "a bargain", "helps"]
    assert found.plot().axes


def test_fortifications_and_mines_are_given_for_free():
    battle = sim.Warzone(defender={"mines": "2 conventional"})
    gifts, _ = Market(battle, "defender").gifts("sandbags,bounding,wounds")
    attack, defence = battle.order().forces
    sandbags, bounding, wounds = (gift.battle.order().forces for gift in gifts)
    assert sandbags[1].units == bounding[1].units == defence.units
    assert sandbags[1].fortifications == ["sandbags"] * gifts[0].copies
    assert bounding[1].mines == ["conventional"] * 2 + ["bounding"] * gifts[1].copies

    def total(forces, side, settings):
        return sum(settings.profiles[name].wounds for unit in forces[side].units for name in unit)

    before = [total([attack, defence], side, battle) for side in (0, 1)]
    after = [total(wounds, side, gifts[2].battle) for side in (0, 1)]
    assert after == [before[0], before[1] + gifts[2].copies]


def test_the_interval_of_a_ratio_covers_it_95_times_in_100():
    draws = np.random.default_rng(1).multivariate_normal([6, 2], [[1, 0.2], [0.2, 0.16]], 4000)
    found = [ratio(top, bottom, (1, 0.16), 0.2) for top, bottom in draws if bottom > 0.8]
    assert np.mean([own.low <= 3 <= own.high for own in found]) == pytest.approx(0.95, abs=0.012)


@pytest.mark.parametrize(
    ("battle", "options", "said"),
    [
        ("march", {}, "needs a battle"),
        ("warzone", {"side": "yellow"}, "side 'yellow' is unknown"),
        ("warzone", {"items": "sandbag"}, "did you mean sandbags"),
        ("warzone", {"items": "trench"}, "no room left for trench"),
        ({"attacker": {"points": 100}}, {"trials": 50}, "points make no scale here"),
    ],
)
def test_price_refusals(battle, options, said):
    with pytest.raises(sim.InputError, match=said):
        sim.price(battle if isinstance(battle, str) else sim.Warzone(**battle), **options)


def test_a_tenth_scenario_from_a_study_is_played_to_its_own_end(tmp_path):
    study = tmp_path / "bridge.toml"
    study.write_text(example("toml", "# bridge.toml"))
    found = sim.run(study, sweep={"defender.doctrine": ["idle", "objective"]}, trials=1000, seed=1)
    unopposed, opposed = ({"defender.doctrine": name} for name in ("idle", "objective"))
    assert row(found, metric="win.attacker", **unopposed)["mean"] > 0.9
    assert row(found, metric="charges", **unopposed)["mean"] > 0.5
    wins = [row(found, metric="win.defender", **own) for own in (unopposed, opposed)]
    assert wins[1]["low"] > wins[0]["high"]  # the defender's bots know what to defend
    assert found.distribution("turns")["value"].max() <= 7


def test_a_hazard_with_other_numbers_from_a_study(tmp_path):
    study = tmp_path / "python.toml"
    study.write_text(
        example("toml", "# giant_python.toml").replace('"march"\nlevel = 12', '"hazard"')
    )
    most = [
        sim.run(own, trials=20_000, seed=1).distribution("wounds")["value"].max()
        for own in ("hazard", study)
    ]
    assert most == [3, 5]  # one wound an attack


def test_recorded_battles_are_read(tmp_path):
    (tmp_path / "games.csv").write_text(
        "date,scenario,attacker.points,winner,turns\n"
        "2025-03-01,last_stand,1400,attacker,3\n"
        "2025-03-08,last_stand,1000,defender,6\n"
        "2025-03-15,ambush,1000,attacker,5\n"
    )
    found = sim.check("warzone", tmp_path / "games.csv", trials=100, seed=1)
    assert row(found, metric="win.attacker")["observed"] == pytest.approx(2 / 3)
    assert row(found, metric="turns")["observed"] == pytest.approx(14 / 3)
