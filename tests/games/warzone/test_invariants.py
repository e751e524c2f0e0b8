"""What must hold whatever the settings. The kernels are bounds-checked here."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import sim
from sim.core.experiments import keys
from sim.core.running.trials import TrialRunner
from tests.games.warzone.printed import HAZARDS
from tests.games.warzone.squads import marches, meets
from tests.support import means

ENTRIES = (
    "low_morale -20",
    "slowed -2",
    "hard_fighting -20",
    "fatigue",
    "fever",
    "exhaustion",
    "low_visibility 999",
    "low_visibility 1",
    "jamming",
    "no_comms",
)


def random_keys(experiment, chance):
    """Legal values for about a third of the keys, often at the ends of their ranges."""
    values = {}
    for key, _ in keys.walk(experiment):
        if chance.random() > 0.3 or key.name == "range":
            continue
        if key.numeric:
            low, high = key.bounds
            values[key.name] = key.kind(chance.choice([low, high, chance.uniform(low, high)]))
        elif key.kind is bool:
            values[key.name] = chance.random() < 0.5
        elif hasattr(key.kind, "ids"):
            values[key.name] = chance.choice(key.kind.ids())
    weapon = chance.choice(list(experiment.weapons))
    return values | {"squad.fighters": chance.choice([1, 2, 3, 5, 9]), "squad.weapon": weapon}


def random_hazard(chance, hazard):
    return sim.Hazard().changed(random_keys(sim.Hazard(), chance) | {"hazard": hazard})


def random_march(chance):
    """Hazards of every environment, in most turns, so that they meet each other."""
    rolled = chance.choices([*ENTRIES, "fainting"], k=5)
    penalties = "; ".join([*(f"{n + 1} {entry}" for n, entry in enumerate(rolled)), "6-20 hazard"])
    few = chance.sample(list(HAZARDS.values()), chance.choice([2, 5, 24]))
    hazards = [f"{face} {chance.choice(few)}" for face in range(1, 21)]
    game = marches(chance.sample(ENTRIES[:7], chance.choice([0, 0, 2])), penalties, hazards)
    turns = chance.choice([3, 20])
    return game.changed(random_keys(game, chance) | {"turns": turns, "range": None})


def check(game, rows):
    squad = game.squad
    found = dict(zip((metric.name for metric in game.metrics()), rows.T, strict=True))
    assert rows.min() >= 0
    assert (found["killed"] <= squad.fighters).all()
    assert (found["wounds"] >= found["killed"] * squad.wounds).all()
    assert squad.medic or (found["wounds"] <= squad.fighters * squad.wounds).all()
    assert (found["routed"] <= found["panicked"]).all()
    assert (found["panicked"] <= 1).all()
    if isinstance(game, sim.March):
        actions = game.turns * squad.fighters * squad.actions
        assert (found["hazards"] <= game.turns).all()
        assert (found["actions_lost"] <= actions).all()
        assert (found["distance"] <= actions * squad.move).all()
        shots = max(game.weapons[squad.weapon].shots, 3 * (squad.weapon == "heavy_machine_gun"))
        assert (found["firepower"] <= actions * shots).all()
    else:
        assert (found["stuck"] + found["killed"] <= squad.fighters).all()


def play(game, trials=40):
    """Check a game, and that no trial sees what an earlier trial or game left in the records."""
    player = TrialRunner(game, key=5)
    rows = player.rows(0, trials).copy()
    check(game, rows)
    with ThreadPoolExecutor(1) as fresh_records:
        backwards = fresh_records.submit(
            lambda: [player.rows(trial, 1)[0].tolist() for trial in reversed(range(trials))]
        )
    assert backwards.result()[::-1] == rows.tolist(), game
    # A replay is the same trial, and every one of its events can be worded.
    scales = [metric.scale for metric in game.metrics()]
    if rows[0, 2] < 200:
        replayed = player.trace(0).metrics.values()
        assert [round(v * s) for v, s in zip(replayed, scales, strict=True)] == rows[0].tolist()


@pytest.mark.parametrize("hazard", HAZARDS.values())
def test_hazards_under_random_settings(hazard):
    chance = random.Random(hazard)
    for _ in range(6):
        play(random_hazard(chance, hazard))


@pytest.mark.parametrize("seed", range(6))
def test_marches_under_random_settings(seed):
    chance = random.Random(seed)
    for _ in range(20):
        play(random_march(chance))


@pytest.mark.parametrize("hazard", HAZARDS.values())
def test_the_largest_and_toughest_squad(hazard):
    game = meets(hazard, fighters=100, wounds=100, spacing=0.1, medic=True, actions=10)
    check(game, TrialRunner(game, key=1).rows(0, 2))


def test_wounds_do_not_overflow():
    crash = meets("polar_worm", fighters=100, wounds=100, spacing=0, rules={"attacks": 20})
    assert means(crash.changed({"rules.hazards.polar_worm.damage": 40}), 50)["wounds"] > 127 * 10


@pytest.mark.parametrize("penalty", ["hard_fighting -20", "slowed -20", "fever", "exhaustion"])
@pytest.mark.parametrize("kinds", ["by_kind", "by_characteristic", "by_id"])
def test_a_thousand_turns_of_added_penalties_never_wrap_round(penalty, kinds):
    rulings = {"penalty_lasts": "game", "penalty_stacking": "add", "penalty_kinds": kinds}
    squad = {"survival": -10, "move": 6, "shooting": 10}
    game = marches([penalty], f"1-19 {penalty}; 20 none", squad=squad, turns=1000, rulings=rulings)
    found = means(game.changed({"level": 11}), 20)
    if penalty == "hard_fighting -20":
        assert found["firepower"] == pytest.approx(1 / 9.8, rel=0.1)  # only a natural 1 hits
    elif penalty == "slowed -20":
        assert found["distance"] == pytest.approx(1 / 6)
    else:
        assert found["actions_lost"] > 2990


def test_the_longest_march_of_the_largest_squad():
    squad = {"fighters": 100, "actions": 10, "move": 24, "weapon": "flamer"}
    game = sim.March(environment="none", turns=1000, squad=squad, **{"weapons.flamer.shots": 10})
    found = means(game, 2)
    assert (found["firepower"], found["distance"]) == (1, 1)


def test_more_markers_than_there_is_room_for():
    # An exhausted squad cannot leave its swarms, so they pile up.
    game = marches(["exhaustion"], "1 none; 2-20 hazard", "1-20 insect_swarm", turns=1000)
    assert means(game, 2)["hazards"] > 200
