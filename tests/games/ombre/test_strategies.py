"""Shipped strategies, weights, and a designer's functions."""

import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim import OmbreMove
from sim.games.ombre.experiments import engine
from tests.games.ombre.referee import BLOCKS, COLOURS, out_of_36
from tests.games.ombre.variants import drawings, everyone, refereed, variants
from tests.support import command, means

BUILDINGS = ("bunker", "city", "factory", "mine", "generator")
WEIGHTS = ("attack", "leader", "loot", "shelter", "patience", *BUILDINGS)


def yellow_wins(strategy, against, trials):
    campaign = sim.Ombre(**everyone(against) | {"yellow.strategy": strategy})
    return sim.run(campaign, trials=trials, seed=1).to_dict()["rows"][0]


def test_greedy_beats_three_randoms():
    assert yellow_wins("greedy", "random", 5000)["low"] > 0.35


def test_lookahead_gains_six_points_over_greedy():
    gain = (
        yellow_wins("lookahead", "greedy", 300)["low"]
        - yellow_wins("greedy", "greedy", 5000)["high"]
    )
    assert gain > 0.06


def test_rollouts_alone_gain_six_points_too():
    campaign = sim.Ombre(strategies={"thinker": {"budget": 50}}, yellow={"strategy": "thinker"})
    row = sim.run(campaign, trials=300, seed=1).to_dict()["rows"][0]
    assert row["low"] > yellow_wins("greedy", "greedy", 5000)["high"] + 0.06


def test_lookahead_cannot_see_its_next_roll():
    """If it could, it would attack only when about to succeed."""
    campaign = sim.Ombre(turns=1, rules={"conquest": {"target": 7}}, **everyone("lookahead"))
    events = [e for trial in range(150) for e in sim.replay(campaign, seed=1, trial=trial).events]
    rolls = [event for event in events if event["event"] == "conquest_roll"]
    chances = [out_of_36(event["needed"]) / 36 for event in rolls]
    surplus = sum(event["success"] for event in rolls) - sum(chances)
    assert len(rolls) > 500
    assert abs(surplus) < 4 * math.sqrt(sum(chance * (1 - chance) for chance in chances))


@settings(max_examples=50)
@given(
    variants,
    drawings,
    st.dictionaries(
        st.sampled_from(WEIGHTS), st.integers(-10, 20).map(lambda n: n / 10), min_size=1
    ),
    st.integers(0, 10**6),
)
def test_weights_always_take_an_action_of_the_highest_score(variant, drawing, weights, trial):
    """The engine scores few hexes; this scores them all, as docs/ombre.md describes."""

    def check(referee, event):
        weight = {name: Fraction(str(referee.key[f"strategies.own.{name}"])) for name in WEIGHTS}
        city, last = referee.key["rules.buildings.city_power"], referee.turn == referee.key["turns"]
        top = max(referee.power(colour) for colour in COLOURS if colour != referee.me)
        scores = {("passed", None): 0}
        for h in referee.targets():
            worth = city if referee.building[h] == "city" else 1
            worth += weight["leader"] * (referee.power(referee.owner[h]) == top)
            worth += weight["loot"] * (referee.building[h] != "none")
            worth += weight["shelter"] * referee.defence(h)
            scores["attack", h] = (
                Fraction(out_of_36(referee.needed(h)), 36) * worth + weight["attack"]
            )
        for building in filter(referee.sites, BUILDINGS):
            score = weight[building] * (not last or building not in ("factory", "mine"))
            if building == "city":
                score = score * (city - 1) - weight["patience"] * (not last)
            scores["built", building] = score
        assert scores[event["event"], event.get("building", event.get("hex"))] == max(
            scores.values()
        )

    keys = variant | everyone("own") | {"strategies.own": weights}
    refereed(keys, drawing, trial, before_action=check)


def test_each_strategy_does_what_its_name_says():
    def played(strategy):
        return means(sim.Ombre(yellow={"strategy": strategy}), 2000)

    greedy, raider, investor = played("greedy"), played("raider"), played("investor")
    assert raider["attempts.yellow"] == raider["duels.yellow"]
    assert played("turtle")["builds.yellow.generator"] > 1.9 > greedy["builds.yellow.generator"]
    assert min(investor["builds.yellow.mine"], investor["builds.yellow.factory"]) > 1.5
    first_turn = means(sim.Ombre(turns=1, yellow={"strategy": "builder", "skill": 20}), 100)
    assert first_turn["builds.yellow.city"] == 2


def test_random_gives_every_legal_action_the_same_chance():
    # Two hexes to attack, and on its own one a bunker, a factory, a mine or a generator.
    start = {"opponent": "blue", "order": "yellow", "builds": 1}
    keys = {"turns": 1, "start": start, "yellow": {"duels_won": 1, "strategy": "random"}}
    mean = means(sim.Ombre(map="Aw B C\n", **keys), 30_000)
    assert mean["attempts.yellow"] == pytest.approx(2 / 6, abs=0.012)
    assert mean["builds.yellow.mine"] == pytest.approx(1 / 6, abs=0.01)
    assert mean["hex1.taken"] == pytest.approx(35 / 36 / 6, abs=0.01)


def test_a_study_file_adds_a_strategy(tmp_path):
    study = tmp_path / "miner.toml"
    study.write_text('experiment = "ombre"\nred.strategy = "Miner"\n[strategies.miner]\nmine = 9\n')
    assert means(study, 500)["builds.red.mine"] > 1.8


def best_odds(view):
    if view.actions and view.chance.max() > 0:
        return OmbreMove.CONQUER, np.argmax(view.chance)
    for hex_ in range(view.hexes):
        if view.legal[OmbreMove.GENERATOR, hex_] and view.luck < 0.5:
            return OmbreMove.GENERATOR, hex_
    return OmbreMove.PASS, 0


def test_a_function_sees_the_true_odds_and_leaves_the_engine_compiled():
    def check(referee, event):
        if referee.me == "green" and referee.actions:
            odds = {h: out_of_36(referee.needed(h)) for h in referee.targets()}
            assert event["hex"] == max(odds, key=odds.get)

    compiled = engine.play.dispatcher().signatures
    for trial in range(10):
        refereed({"green.strategy": best_odds}, BLOCKS, trial, before_action=check)
    assert engine.play.dispatcher().signatures == compiled
    result = sim.run(sim.Ombre(green={"strategy": best_odds}), trials=100, seed=1)
    assert result.settings["green.strategy"] == "best_odds"


def test_a_new_process_runs_a_function_on_the_cached_engine():
    means(sim.Ombre(), 1)
    script = (
        "import sim; from sim.games.ombre.experiments.engine import play\n"
        "sim.run(sim.Ombre(red={'strategy': lambda view: (0, 0)}), trials=1)\n"
        "print(len(play.dispatcher().stats.cache_misses))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "0"


def test_the_view_shows_the_position():
    def inspector(view):
        seen = (
            (view.me, view.opponent, view.turn, view.turns, view.hexes) == (1, 3, 2, 3, 4),
            (view.actions, view.free_builds, view.attempts) == (3, 1, 1),
            (view.power[0], view.power[1], view.wins[1], view.wins[3]) == (2, 1, 4, 1),
            (view.waiting[0], view.waiting[2], view.built[OmbreMove.MINE]) == (0, 1, 2),
            (view.owner[2], view.owner[4], view.building[0]) == (3, -1, OmbreMove.CITY),
            (view.ruins[3], view.minable[1], view.adjacent[2], view.touches[0, 3]) == (1, 1, 1, 0),
            (view.legal[OmbreMove.MINE, 1], view.legal[OmbreMove.BUNKER, 1]) == (0, 1),
        )
        return OmbreMove.CONQUER, 100 + sum(seen)  # the refusal then says how many held

    campaign = sim.Ombre(
        map="A+city Bw\n D Cr",
        turns=3,
        start={"turn": 2, "opponent": "red", "order": "blue red", "attempts": 1},
        blue={"duels_won": 4, "built": {"mine": 2}, "strategy": inspector},
    )
    with pytest.raises(sim.InputError, match=r'blue.strategy: .* inspector chose "conquer 107"'):
        sim.replay(campaign, seed=1)


def test_a_function_follows_a_change_to_the_numbers_it_reads():
    site = 0

    def builds_there(view):
        return (OmbreMove.BUNKER if view.legal[OmbreMove.BUNKER, site] else OmbreMove.PASS), site

    keys = {"turns": 1, "start": {"opponent": "red", "order": "yellow"}}
    campaign = sim.Ombre(yellow={"strategy": builds_there, "duels_won": 0}, **keys)
    assert means(campaign, 1)["builds.yellow.bunker"] == 1
    site = 23
    assert means(campaign, 1)["builds.yellow.bunker"] == 0


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda view: (OmbreMove.MINE, 0), r'trial 0, turn 1, .*"mine 0".* river or carbonite'),
        (lambda view: (OmbreMove.CONQUER, -1), "hexes go from 0 to 23"),
        (lambda view: (9, 0), "returned move 9"),
        (lambda view: (0, view.owner[64]), "raised IndexError"),
        (lambda view: (OmbreMove.CONQUER, 9.5), "must always return a move and a hex"),
        (lambda view: (0, view.hexs), "no field 'hexs'. Did you mean hexes"),
        (lambda view: (0, command()), r"line \d+, cannot be compiled: .*'command'"),
        (lambda view: (0, np.random.randint(3)), "use view.luck"),
        (lambda: (0, 0), "must take one argument"),
        (3, "expected a strategy's name or a Python function"),
        ("gready", "did you mean greedy"),
    ],
)
def test_a_bad_strategy_is_refused_with_its_place_and_reason(function, said):
    start = {"opponent": "red", "order": "yellow"}
    with pytest.raises(sim.InputError, match=said):
        sim.replay(sim.Ombre(start=start, yellow={"strategy": function, "duels_won": 2}), seed=1)
