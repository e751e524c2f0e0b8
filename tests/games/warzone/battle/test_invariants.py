"""What must hold in every battle. The kernels are bounds-checked here."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import sim
from sim.core.experiments import keys
from sim.core.running.trials import TrialRunner
from tests.games.warzone.battle.games import PLAYERS, SIDES, own, small, traces
from tests.games.warzone.battle.long_run import GAMES, equip, referee, stormy
from tests.games.warzone.battle.onlooker import Onlooker
from tests.games.warzone.battle.verdicts import judge

VICTORIES = (
    *("annihilation", "hold", "loot", "prize", "plans"),
    *("assassination", "escort", "demolition", "convoy", "airlift"),
)
SPECIALS = ("free_for_all", "steadfast", "confined", "no_vehicles", "road", "horde")
CLUTTER = (
    *(
        "barricade at 0 -4 3 x 0.5",
        "barrel at 3 3 1 x 1 + at 4 4 1 x 1",
        "sandbags at -4 0 3 x 0.5",
    ),
    *("building of thatch at 8 0 2 x 9", "platform centre 3", "road centre 6 x 250"),
    *(
        "house at -9 9 5 x 4",
        "4% house table",
        "8% building table",
        "10% wood table",
        "10% rough table",
        "2% wall of brick table",
    ),
)


@pytest.mark.parametrize(("scenario", "players"), GAMES)
def test_a_printed_game_keeps_the_rules(scenario, players):
    game = sim.Warzone(scenario=scenario, players=players)
    for trace in traces(game, 2):
        judge(game, trace)


@pytest.mark.parametrize("first", range(0, 240, 20))
def test_so_do_games_of_any_players_armies_and_weather(first):
    """One in four is between players who try anything, legal or not."""
    for number in range(first, first + 20):
        referee(number)


@pytest.mark.parametrize(
    "number",
    [
        pytest.param(3017, id="a medic makes several moves among mines"),
        pytest.param(5033, id="two flyers in melee take off one after the other"),
        pytest.param(5141, id="a confined defender flees a cloud"),
    ],
)
def test_so_do_these_rare_games(number):
    referee(number)


def check_rows(game, trials=4):
    """No trial sees what an earlier trial or game left in the records."""
    player = TrialRunner(game, key=5)
    rows = player.rows(0, trials).copy()
    with ThreadPoolExecutor(1) as fresh_records:
        backwards = fresh_records.submit(
            lambda: [player.rows(trial, 1)[0].tolist() for trial in reversed(range(trials))]
        )
    assert backwards.result()[::-1] == rows.tolist(), game
    assert rows.min() >= 0
    ends = [m.name.startswith(("win.", "draw", "unfinished")) for m in game.metrics()]
    assert (rows[:, ends].sum(axis=1) == 1).all()
    return rows


@pytest.mark.parametrize("victory", VICTORIES)
def test_every_victory_condition_with_every_special_rule(victory):
    two_sided = victory in ("hold", "escort", "demolition", "convoy", "airlift")
    for special in [*SPECIALS[two_sided:], SPECIALS[1:]]:
        players = 4 if special == "free_for_all" else 2
        values = own(
            victory, "south 6", "north 6", special=special, players=[players], terrain=CLUTTER,
            attacker_points=150, defender_points=150, objective="centre 4", deadline=7,
        )  # fmt: skip
        game = sim.Warzone(**values, **{"rules.objects.per_player": 2})
        rows = check_rows(game, 2)
        trace = traces(game, 1, key=5)[0]
        Onlooker(game, trace)
        assert list(trace.metrics.values()) == rows[0].tolist()


def _random_keys(chance, game):
    """Legal values for some of the keys, often at the ends of their ranges."""
    values = {}
    for key, _ in keys.walk(game):
        fixed = (
            "rules.scenarios",
            "rules.objects",
            "rules.environments",
            "player",
            "rulings.table",
        )
        if chance.random() > 0.15 or key.name.startswith(fixed) or key.name.endswith(".points"):
            continue
        if key.numeric and not key.name.endswith((".cost", ".length", ".width", "turn_cap")):
            low, high = key.bounds
            values[key.name] = key.kind(chance.choice([low, high, chance.uniform(low, high)]))
        elif key.kind is bool and not key.name.endswith(".vehicle"):
            values[key.name] = chance.random() < 0.5
        elif hasattr(key.kind, "ids") and key.name != "deadline_winner":
            values[key.name] = chance.choice(key.kind.ids())
    values.pop("rules.fieldworks.edge_distance", None)  # or there may be no room
    return values | {"deadline": chance.randint(1, 9)}


@pytest.mark.parametrize("scenario", PLAYERS)
def test_random_legal_settings(scenario):
    chance = random.Random(scenario)
    for _ in range(4):
        values = equip(chance, scenario, small(scenario, None, 330))
        game = sim.Warzone(**values, **stormy(chance))
        game = game.changed(_random_keys(chance, game))
        rows = check_rows(game)
        assert list(TrialRunner(game, key=5).trace(0).metrics.values()) == rows[0].tolist()


@pytest.mark.parametrize("scenario", PLAYERS)
def test_replayed_trials_add_up_to_the_run_on_any_number_of_threads(scenario):
    game = sim.Warzone(**small(scenario, None, 100), environment="jungle", level=13)
    runs = [sim.run(game, trials=70, seed=3, threads=n).to_dict()["rows"] for n in (1, 3)]
    assert runs[0] == runs[1]
    replays = [sim.replay(game, seed=3, trial=trial).metrics for trial in range(4)]
    for row in sim.run(game, trials=4, seed=3).to_dict()["rows"]:
        assert row["mean"] == pytest.approx(sum(found[row["metric"]] for found in replays) / 4)


def test_the_largest_battle():
    points = {f"{name}.points": 10_000 for name in SIDES} | {f"{s}.army": "horde" for s in SIDES}
    game = sim.Warzone(**own("annihilation", "south 23", "north 23"), **points, deadline=1)
    trace = TrialRunner(game, key=1).trace(0)
    assert len({(e["x"], e["y"]) for e in trace.events if e["event"] == "deploys"}) == 2000
    assert trace.metrics["losses.attacker"] > 0
