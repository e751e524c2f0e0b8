import functools
import itertools

import numpy as np
import pytest

import sim
from tests.analysis.known import example, row
from tests.support import agrees, scripted


@functools.cache
def attacker_wins(attackers, defenders, fortress=0):
    """Risk's odds, by trying every roll of every round."""
    if not (attackers and defenders):
        return float(attackers > 0)
    return sum(
        share * attacker_wins(attackers - lost, defenders - killed, fortress)
        for (lost, killed), share in one_round(
            min(attackers, 3), min(defenders, 2), fortress
        ).items()
    )


@functools.cache
def one_round(attack, defence, fortress):
    shares = {}
    for faces in itertools.product(range(1, 7), repeat=attack + defence):
        pairs = zip(sorted(faces[:attack])[::-1], sorted(faces[attack:])[::-1], strict=False)
        won = [mine > theirs + fortress for mine, theirs in pairs]
        outcome = won.count(False), won.count(True)
        shares[outcome] = shares.get(outcome, 0) + 6.0 ** -len(faces)
    return shares


@pytest.fixture(scope="module")
def risk():
    code = example("python", "@sim.procedure")
    assert len(code.splitlines()) < 25
    scope = {}
    exec(code.replace('target="even"', 'target="even", trials=2000'), scope)
    return scope["Risk"]


def test_the_example_in_the_docs_has_the_odds_of_its_game(risk):
    found = sim.run(risk(), sweep={"attackers": [1, 10]}, trials=100_000, seed=1)
    for attackers in (1, 10):
        assert agrees(
            row(found, attackers=attackers, metric="win.attacker"), attacker_wins(attackers, 10)
        )
    one_thread = sim.run(risk(), sweep={"attackers": [1, 10]}, trials=100_000, seed=1, threads=1)
    assert found.to_dict() == one_thread.to_dict()
    assert found.plot().axes


def test_a_hand_played_round(risk):
    trace = scripted(risk(attackers=3, defenders=2), 2, 6, 5, 4, 5)
    assert trace.metrics == {"win.attacker": 1, "win.defender": 0, "survivors": 3}
    assert [event["face"] for event in trace.events] == [2, 6, 5, 4, 5]


def test_every_verb_but_exact_works_on_it(risk, tmp_path):
    how = {"trials": 20_000, "seed": 1}
    walled = row(sim.compare(risk(), risk(fortress=1), **how), metric="win.attacker")
    assert agrees(walled, attacker_wins(10, 10, 1) - attacker_wins(10, 10))

    even = min(range(1, 40), key=lambda n: abs(attacker_wins(n, 10, 1) - 0.5))
    fair = sim.tune(risk(fortress=1), vary={"attackers": (1, 60)}, target="even", **how)
    assert fair.best == {"attackers": even}
    assert sim.rules(fair.save(tmp_path / "fair.toml"))["value"].tolist() == [even, 10, 1]

    assert sim.sensitivity(risk(), **how).summary()["key"][0] == "fortress"
    (tmp_path / "games.csv").write_text("attackers,winner\n" + "1,attacker\n" * 3)
    assert not sim.check(risk(), tmp_path / "games.csv", **how).agrees
    assert "D6: " in str(sim.replay(risk(), seed=1))
    with pytest.raises(sim.InputError, match="sample it with run"):
        sim.exact(risk())


def test_decimals_switches_and_a_table_that_a_notebook_changes():
    table = np.array([1.0, 2.0, 6.0])

    @sim.procedure("gain")
    def Bet(dice, stake=0.5, lose=False):
        return table[dice.roll(3) - 1] * (-stake if lose else stake)

    assert agrees(row(sim.run(Bet(stake=0.25, lose=True), trials=10_000, seed=1)), -0.75)
    table[:] = 8
    assert row(sim.run(Bet(), trials=100, seed=1))["mean"] == 4


def test_what_goes_wrong_in_a_trial_is_a_short_error():
    @sim.procedure("x")
    def Fragile(dice, sides=6, divisor=1, stop=6, size=1):
        while dice.roll(sides) != stop:
            pass
        return size * size // divisor

    for keys, said in [
        ({"sides": 0}, "1 to 10,000 sides"),
        ({"divisor": 0}, "ZeroDivisionError"),
        ({"stop": 7}, "may never end"),
        ({"size": 100_000}, "must be within"),
    ]:
        with pytest.raises(sim.InputError, match=said):
            sim.run(Fragile(**keys), trials=10)


@pytest.mark.parametrize(
    ("metrics", "limits", "function", "said"),
    [
        ((), {}, lambda dice: 1, "name from 1 to 64 metrics"),
        (("a", "A"), {}, lambda dice: 1, "named twice"),
        (("a",), {}, lambda: 1, "must take the dice"),
        (("a",), {}, lambda dice, n: 1, "give n a default"),
        (("a",), {}, lambda dice, engine=1: 1, "another name"),
        (("a",), {"m": (1, 2)}, lambda dice, n=1: 1, "not one of its keys"),
        (("a",), {"n": (2, 6)}, lambda dice, n=1: 1, "around its default"),
        (("a", "b"), {}, lambda dice: 1, "for each metric, in this order: a, b"),
        (("a",), {}, lambda dice: dice.rol(6), "cannot be compiled: Unknown attribute 'rol'"),
    ],
)
def test_refusals(metrics, limits, function, said):
    with pytest.raises(sim.InputError, match=said):
        sim.run(sim.procedure(*metrics, **limits)(function)(), trials=1)
