"""What any designer expects of win rates."""

import itertools
import math

import pytest

import sim
from tests.games.warzone.battle.games import FOUR, PLAYERS, SIDES, own, small
from tests.support import means

SYMMETRIC = [
    *({"scenario": scenario} for scenario in ("plunder", "priority_target", "rescue")),
    {"scenario": "priority_target", "rulings.priority_target_mode": "kill"},
]


def assert_even(found, names, trials):
    for one, other in itertools.combinations(names, 2):
        a, b = found[f"win.{one}"], found[f"win.{other}"]
        assert a + b > 0.6 / len(names), found
        assert abs(a - b) < 3.8 * math.sqrt((a + b) / trials), found


@pytest.mark.parametrize("keys", SYMMETRIC, ids=lambda keys: " ".join(keys.values()))
@pytest.mark.parametrize(("names", "trials"), [(SIDES, 3000), (FOUR, 1500)], ids=["two", "four"])
def test_equal_sides_win_equally_often(keys, names, trials):
    game = sim.Warzone(**small(keys["scenario"], len(names), 130) | keys)
    assert_even(means(game, trials), names, trials)


def test_equal_sides_are_equal_under_hazards_and_at_night():
    keys = {f"{name}.points": 130 for name in SIDES} | {"environment": "arctic", "night": True}
    assert_even(means(sim.Warzone(**own("annihilation"), **keys), 2000), SIDES, 2000)


def test_an_army_does_as_well_first_in_the_list_as_second():
    game = sim.Warzone(**small("rescue"))
    first, second = (means(game.changed({f"{name}.army": "elite"}), 2000) for name in SIDES)
    assert first["win.attacker"] == pytest.approx(
        second["win.defender"], abs=3.8 * math.sqrt(0.5 / 2000)
    )


@pytest.mark.parametrize("scenario", PLAYERS)
def test_more_points_help(scenario):
    """From a third of the printed odds to three times them."""
    keys = small(scenario, None, 250)
    name = "defender" if scenario in ("exfiltration", "living_dead") else "attacker"
    few, many = (
        means(sim.Warzone(**keys | {f"{name}.points": int(keys[f"{name}.points"] * times)}), 150)
        for times in (1 / 3, 3)
    )
    assert many[f"win.{name}"] > few[f"win.{name}"] + 0.1


@pytest.mark.parametrize("scenario", PLAYERS)
@pytest.mark.parametrize(("one", "other"), [SIDES, SIDES[::-1]])
def test_objective_beats_idle_nine_times_in_ten(scenario, one, other):
    game = sim.Warzone(scenario=scenario, **{f"{other}.doctrine": "idle"})
    assert means(game, 100)[f"win.{one}"] >= 0.9


@pytest.mark.parametrize("scenario", ["annihilation", "exfiltration", "rescue", "sabotage"])
def test_few_games_with_no_deadline_are_unfinished(scenario):
    assert means(sim.Warzone(scenario=scenario), 300)["unfinished"] < 0.03


def overall_lead(doctrine, rival, games):
    """In standard errors. Each plays both sides of every scenario, whose bias then cancels."""
    lead = 0
    for scenario, (one, other) in itertools.product(PLAYERS, (SIDES, SIDES[::-1])):
        keys = {f"{one}.doctrine": doctrine, f"{other}.doctrine": rival}
        found = means(sim.Warzone(scenario=scenario, **keys), games)
        lead += (found[f"win.{one}"] - found[f"win.{other}"]) / (2 * len(PLAYERS))
    return lead * math.sqrt(games * 2 * len(PLAYERS))


@pytest.mark.parametrize("temper", ["objective", "aggressive", "cautious"])
def test_each_temper_of_the_planning_player_does_better_overall_than_basic(temper):
    assert overall_lead(temper, "basic", 40) > 4


def test_objective_does_better_overall_than_aggressive():
    assert overall_lead("objective", "aggressive", 80) > 4


def test_a_convoy_gets_past_a_weak_ambush_about_as_often_as_basics_does():
    """At the printed odds nobody gets through, which would hide a convoy that is badly led."""
    game = sim.Warzone(scenario="ambush", **{"attacker.points": 600})
    own, basic = (
        means(game.changed({"defender.doctrine": name}), 150)["win.defender"]
        for name in ("objective", "basic")
    )
    assert own > basic - 3 * math.sqrt(0.5 / 150)
