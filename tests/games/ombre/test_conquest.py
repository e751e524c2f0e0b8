"""The conquest roll, against the rulebook's table and against icepool."""

import itertools
from fractions import Fraction
from pathlib import Path

import icepool
import pytest

import sim
from tests.games.ombre.referee import out_of_36
from tests.support import agrees, scripted


def odds(**keys):
    return Fraction(sim.exact(sim.Conquest(**keys)).to_dict()["rows"][0]["fraction"])


def by_icepool(modifier, target=3):
    def succeeds(first, second):
        return (
            first + second + modifier >= target if first != second or 1 < first < 6 else first == 6
        )

    return icepool.map(succeeds, icepool.d6, icepool.d6).probability(True)


@pytest.mark.parametrize("target", range(-1, 16))
def test_odds_are_those_of_the_rulings(target):
    assert odds(rules={"conquest": {"target": target}}) == Fraction(out_of_36(target), 36)


def test_every_combination_of_modifiers_exact_and_sampled():
    table = {
        "adjacent": {True: 0, False: -4},
        "building": {"none": 0, "bunker": -1, "city": -1, "factory": 0, "mine": 0, "generator": -2},
        "ruins": {False: 0, True: -2},
        "shielded": {False: 0, True: -1},
        "beaten": {False: 0, True: 1},
        "attempt": {1: 0, 2: -1, 4: -3},
    }
    sweep = {key: list(values) for key, values in table.items()}
    exact = sim.exact("conquest", sweep=sweep).to_dict()["rows"]
    sampled = sim.run("conquest", sweep=sweep, trials=200_000, seed=1).to_dict()["rows"]
    assert len(exact) == len(list(itertools.product(*sweep.values())))
    for row, rolled in zip(exact, sampled, strict=True):
        truth = by_icepool(sum(table[key][row[key]] for key in table))
        assert Fraction(row["fraction"]) == truth, row
        assert agrees(rolled, truth), rolled


@pytest.mark.parametrize(
    ("number", "situation"),
    [
        ("not_adjacent", {"adjacent": False}),
        ("bunker", {"building": "bunker"}),
        ("city", {"building": "city"}),
        ("ruins", {"ruins": True}),
        ("generator", {"building": "generator"}),
        ("shielded", {"shielded": True}),
        ("beaten", {"beaten": True}),
        ("extra_attempt", {"attempt": 2}),
    ],
)
def test_each_number_is_a_key_that_acts_only_in_its_situation(number, situation):
    rules = {"conquest": {number: -6}}
    assert odds(rules=rules, **situation) == by_icepool(-6)
    assert odds(rules=rules) == by_icepool(0)


@pytest.mark.parametrize(
    ("ruling", "modifier"), [("cumulative", -4), ("flat", -1), ("successes_only", -3)]
)
def test_readings_of_the_extra_attempt(ruling, modifier):
    found = odds(attempt=5, failures=1, rulings={"extra_attempt_penalty": ruling})
    assert found == by_icepool(modifier)


@pytest.mark.parametrize(
    ("ruling", "building", "modifier"),
    [
        ("once_per_row", "generator", -3),
        ("once_per_row", "none", -1),
        ("per_generator", "generator", -5),
        ("per_generator", "none", -3),
        ("best_only", "generator", -2),
        ("best_only", "bunker", -2),
    ],
)
def test_readings_of_three_neighbouring_generators(ruling, building, modifier):
    keys = {"shielded": True, "generators": 3, "rulings": {"shield_stacking": ruling}}
    assert odds(building=building, **keys) == by_icepool(modifier)


def test_doubles_override_the_modifiers():
    assert not scripted(sim.Conquest(beaten=True), 1, 1).metrics["success"]
    hopeless = sim.Conquest(adjacent=False, building="generator", ruins=True, attempt=5)
    assert scripted(hopeless, 6, 6).metrics["success"]
    assert not scripted(hopeless, 6, 5).metrics["success"]


def test_more_failures_than_attempts_are_refused():
    with pytest.raises(sim.InputError, match="failures: must be less than attempt"):
        sim.Conquest(attempt=2, failures=2)


def test_a_stored_playthrough():
    """This shows a change of rules or dice as a diff. Only the other tests say which is right."""
    roll = sim.Conquest(building="bunker", ruins=True, shielded=True, beaten=True, attempt=3)
    stored = Path(__file__).with_name("conquest_playthrough.txt").read_text(encoding="utf-8")
    assert [event["text"] for event in sim.replay(roll, seed=7).events] == stored.splitlines()
