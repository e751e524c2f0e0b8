import json

import pytest

import sim
from sim.cli.main import answer
from tests.analysis.known import row, two_dice

NO_EFFECT = "no detectable effect"


@sim.procedure("six")
def Fidget(dice, a=1, b=1, c=1, d=1, e=1, f=1, g=1, h=1, i=1, j=1):
    """Each key changes which die is read, and so the trial, but never the odds."""
    for _ in range(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j):
        dice.roll(6)
    return dice.roll(6) == 6


@pytest.fixture(scope="module")
def third_attempt():
    return sim.sensitivity(sim.Conquest(attempt=3), metric="success", trials=50_000, seed=1)


@pytest.mark.parametrize(
    ("key", "value", "needs"),
    [
        ("rules.conquest.target", 4, 6),
        ("rules.conquest.target", 2, 4),
        ("rules.conquest.extra_attempt", -2, 7),
        ("rules.conquest.extra_attempt", 0, 3),
        ("rulings.extra_attempt_penalty", "flat", 4),
    ],
)
def test_each_effect_is_the_change_in_the_odds(third_attempt, key, value, needs):
    found = row(third_attempt, key=key, value=value)
    assert found["low"] <= two_dice(needs) - two_dice(5) <= found["high"]
    assert found["verdict"] == ("raises" if needs < 5 else "lowers")


def test_the_largest_effect_comes_first(third_attempt):
    rows = third_attempt.to_dict()["rows"]
    assert (rows[0]["key"], rows[0]["value"]) == ("rules.conquest.extra_attempt", -2)
    assert [abs(r["mean"]) for r in rows] == sorted((abs(r["mean"]) for r in rows), reverse=True)
    labels = [label.get_text() for label in third_attempt.plot().axes[0].get_yticklabels()]
    assert labels[0] == "conquest extra attempt: -1"
    assert not any("bunker" in label for label in labels)


def test_a_key_that_no_rule_reads_has_no_detectable_effect(third_attempt):
    found = row(third_attempt, key="rules.conquest.bunker", value=0)  # the hex holds none
    assert (found["mean"], found["verdict"]) == (0, NO_EFFECT)
    assert "rules.conquest.bunker" in str(third_attempt).partition("No detectable effect")[2]


def test_noise_is_not_listed_as_an_effect():
    runs = [sim.sensitivity(Fidget(), trials=600, seed=seed).summary() for seed in range(40)]
    assert all((rows["mean"] != 0).sum() > 10 for rows in runs)
    # With 20 plain 95% intervals, about half of the runs would list one.
    assert sum((rows["verdict"] != NO_EFFECT).any() for rows in runs) <= 5


def test_a_conclusion_that_rests_on_a_ruling_is_flagged():
    # Attempts 2 and 3 need 4 and 5, unless the penalty is flat. A bunker always costs 1.
    sweep = {"building": ["none", "bunker"], "attempt": [2, 3]}
    found = sim.sensitivity("conquest", sweep=sweep, trials=20_000, seed=1).to_dict()
    later, bunker = found["conclusions"][:2]
    assert "attempt=3 is lower than" in later["conclusion"]
    assert not later["survives"]
    assert later["unsure"] == [{"key": "rulings.extra_attempt_penalty", "value": "flat"}]
    assert bunker["survives"]


def test_a_ruling_that_makes_a_difference_appear_overturns_its_absence():
    shielded = sim.Conquest(attempt=4, shielded=True)
    found = sim.sensitivity(shielded, sweep={"generators": [1, 2]}, trials=20_000, seed=1)
    first = found.to_dict()["conclusions"][0]
    assert "not detectably different" in first["conclusion"]
    assert first["against"] == [{"key": "rulings.shield_stacking", "value": "per_generator"}]


def test_keys_chooses_groups_patterns_and_switches():
    words = ["sensitivity", "conquest", "--keys", "rulings,*.ci*,Adjacent", "--trials", "100"]
    assert {r["key"] for r in json.loads(answer([*words, "--json"]))["rows"]} == {
        "rulings.extra_attempt_penalty",
        "rulings.shield_stacking",
        "rules.conquest.city",
        "adjacent",
    }


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"metric": "sucess"}, "did you mean success"),
        ({"keys": "ruling.s"}, "unknown key"),
        ({"keys": "*.zzz"}, "names no number or switch"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(sim.InputError, match=said):
        sim.sensitivity("conquest", **options)


def test_the_table_gives_a_change_as_its_two_values():
    found = sim.sensitivity("survival", keys="level", trials=20_000, seed=1)
    lines = [line.split() for line in repr(found).splitlines() if "→" in line]
    assert sorted(line[1:5] for line in lines) == [
        ["15", "→", "14", "rulebook"],
        ["15", "→", "16", "rulebook"],
    ]
