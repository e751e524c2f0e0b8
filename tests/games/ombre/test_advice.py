"""Asking what to do, in the middle of a turn or between two."""

import json
import re
from fractions import Fraction

import pytest

import sim
from sim.cli.main import answer
from tests.games.ombre.brute_force import BruteForce, outcomes
from tests.games.ombre.referee import Referee
from tests.games.ombre.test_position import LAST_ACTION
from tests.games.ombre.variants import everyone
from tests.support import agrees, means


def test_advice_gives_the_odds_worked_out_by_hand():
    # A third attempt needs 5+. Any of blue's hexes wins, and any other hex or a city only ties.
    truths = {"conquer 6": 30 / 36, "conquer 5": 26 / 36, "conquer 3": 21 / 36}
    advice = sim.advise(sim.Ombre(**LAST_ACTION), trials=4000, seed=1)
    rows = [row for row in advice.to_dict()["rows"] if row["metric"] == "win.yellow"]
    builds = [f"{kind} {h}" for kind in ("bunker", "factory", "generator") for h in (1, 2)]
    legal = ["pass", "city 0", *builds, *(f"conquer {h}" for h in range(3, 8))]
    assert sorted(row["action"] for row in rows) == sorted(legal)
    for row in rows:
        assert agrees(row, truths.get(row["action"], 0)), row
    assert (advice.best, advice.to_dict()["as_good"]) == ("conquer 6", [])
    lead = advice.summary().query("action == 'conquer 5' and metric == 'lead'").iloc[0]
    assert agrees(lead, -4 / 36)


def test_advice_says_when_actions_are_as_good_as_each_other():
    position = sim.Ombre(
        **LAST_ACTION | {"map": "A A A B\n C B B D", "start.builds": 3, "start.attempts": 0}
    )
    found = sim.advise(position, trials=500, seed=1).to_dict()
    assert {found["best"], *found["as_good"]} == {f"conquer {h}" for h in (3, 4, 5, 6)}  # in reach


def test_advice_on_the_command_line(tmp_path):
    study = tmp_path / "now.toml"
    lines = [f"{key} = {json.dumps(value)}" for key, value in LAST_ACTION.items()]
    study.write_text("\n".join(['experiment = "ombre"', *lines]))
    assert "Best: conquer 6." in answer(["advise", str(study), "--trials", "2k", "--seed", "1"])
    picture = tmp_path / "plan.svg"
    answer(["advise", str(study), "--trials", "50", "--lang", "fr", "--out", str(picture)])
    assert "1. attaque" in picture.read_text(encoding="utf-8")


# Yellow acts last, with three duels won and a power of 3. Blue has 7.
BEHIND = "A A+bunker Br B\n C B+city B B+city"
LAST_PHASE = {"start.turn": 4, "start.opponent": "red", "start.order": "yellow"}
LAST_PHASE |= {"yellow.duels_won": 3}


def test_the_plan_of_the_last_phase_is_the_best_in_every_branch():
    position = sim.Ombre(map=BEHIND, **LAST_PHASE)
    board = Referee(sim.replay(position, seed=1).to_dict()["settings"], BEHIND)
    board.me, board.opponent, board.actions, board.free = "yellow", {"yellow": "red"}, 3, 1
    board.attempts, board.fresh, board.new = 0, set(), set()
    solver, failures = BruteForce(), []

    def check(board, steps):
        if not steps:
            assert solver.chance(board) == (board.winner() == board.me)
            return
        move, hex_ = steps[0]["action"].replace("conquer", "attack").split()
        assert solver.after(board, move, int(hex_)) == solver.chance(board)
        (odds, success), *failure = outcomes(board, move, int(hex_))
        check(success, steps[1:])
        if steps[0]["if_failed"] is not None:
            assert Fraction(steps[0]["odds"]).limit_denominator(36) == odds
            assert steps[0]["needs"] == max(board.needed(int(hex_)), 3)
            failures.append(hex_)
            check(failure[0][1], steps[0]["if_failed"])

    advice = sim.advise(position, trials=3000, seed=1)
    check(board, advice.plan)
    assert len(failures) >= 3
    assert 0 < solver.chance(board) < 1
    assert agrees(advice.to_dict()["plan_wins"], float(solver.chance(board)))


def test_a_plan_for_an_earlier_phase_spends_every_action_in_every_branch():
    keys = {"start": {"turn": 3, "opponent": "red", "order": "blue red"}, "blue.duels_won": 2}
    advice = sim.advise(sim.Ombre(**keys), trials=1000, seed=1)

    def lengths(steps):
        yield len(steps)
        for place, step in enumerate(steps):
            if step["if_failed"] is not None:
                yield from (place + 1 + rest for rest in lengths(step["if_failed"]))

    assert advice.plan[0]["action"] == advice.best
    assert len(found := list(lengths(advice.plan))) > 1
    assert set(found) == {3}
    assert advice.to_dict()["plan_wins"]["low"] > means(sim.Ombre(**keys), 5000)["win.blue"]


@pytest.mark.parametrize(("planning", "trials"), [("live", 1000), ("binding", 250)])
def test_between_turns_it_writes_a_list_that_does_as_well_in_a_study(planning, trials):
    keys = {"start.turn": 3, "start.advised": "red", "rulings.planning": planning}
    advice = sim.advise(sim.Ombre(**keys), trials=trials, seed=1)
    written = re.search(r'red.plan = "(.*)"', str(advice))[1]
    assert [own.removesuffix(" retry") for own in written.split("; ")][:6] == [
        step["action"] for step in advice.plan[:6]
    ]
    promised = advice.to_dict()["plan_wins"]
    assert agrees(promised, means(sim.Ombre(**keys, red={"plan": written}), 10_000)["win.red"])
    assert promised["low"] > means(sim.Ombre(**keys), 5000)["win.red"]


@pytest.mark.parametrize("seed", range(4))
def test_the_verdicts_are_those_of_the_printed_figures(seed):
    keys = LAST_PHASE | {"start.turn": 3, "yellow.duels_won": 1}
    advice = sim.advise(sim.Ombre(**keys), trials=1500, seed=seed)
    lines = re.findall(r"^(\w+ \d+) .* ([-+][\d.]+)% ±([\d.]+) +(\D+)$", str(advice), re.M)
    found = advice.to_dict()
    assert len(lines) >= 10
    for action, lead, margin, verdict in lines:
        worse = float(lead) + float(margin) < 0
        assert verdict.startswith("worse") == worse == (action not in found["as_good"])
    leads = [row for row in found["rows"] if row["metric"] == "lead"][1:]
    assert found["as_good"] == [row["action"] for row in leads if row["high"] >= 0]


def test_slow_strategies_are_hurried_unless_the_trials_are_given():
    keys = LAST_PHASE | {"start.order": "yellow red", "yellow.duels_won": 0}
    position = sim.Ombre(**keys, **everyone("expert"))
    assert "played without it" in sim.advise(position, seed=1).warnings[0]
    assert sim.advise(position, trials=4, seed=1).warnings == []


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"start.advised": "red"}, "red has already acted"),
        ({"start.attempts": 3}, "yellow has nothing left to do"),
        ({"start.done": "conquer 9"}, "names a hex that does not exist"),
    ],
)
def test_advice_that_cannot_be_given_is_refused(changes, said):
    with pytest.raises(sim.InputError, match=said):
        sim.advise(sim.Ombre(**LAST_ACTION | changes))
