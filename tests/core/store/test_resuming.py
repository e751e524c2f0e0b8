"""Every verb that stores goes on in another process, and rolls no trial twice."""

import json
import os
import subprocess
import sys
from functools import partial

import pytest

import sim
from sim.cli.main import answer
from sim.core.store.digests import digest
from sim.verbs.table import VERBS
from tests.core.store import rolling
from tests.released.survey import ADVISED, KEPT, SMALL_BATTLE

LINES = {
    "run": "run conquest attempt=1..4 --trials 2000",
    "compare": "compare conquest attempt=1..4 --precision 0.01",
    "tune": "tune survival --vary level=11..19 --target failed=0.3 --trials 2000",
    "tune in decimals": "tune ombre --vary strategies.greedy.loot=0..1.5:0.5 --target tie=0.1 "
    "--trials 100",
    "curve": "curve survival --metric failed --trials 200",
    "sensitivity": "sensitivity conquest --trials 500",
    "price": f"price warzone {SMALL_BATTLE} --items armour --trials 200",
    "card": "card KEPT/40k_army.csv drawn_armies=orks points=400 --trials 60",
    "verdict": "verdict conquest --worlds 8 --trials 800 --games KEPT/games.csv",
    "tune over worlds": "tune survival --vary level=14..16 --target failed=0.25 --doubt bonus=0..2 "
    "--trials 160",
    "errata": f"errata warzone {SMALL_BATTLE} --trials 8",
    "rank a battle": f"rank warzone {SMALL_BATTLE} attacker.mines=none defender.mines=none "
    "defender.fortifications=none --trials 8",
    "check": "check conquest KEPT/games.csv --trials 500",
    "rank": "rank ombre --strategies greedy,raider --trials 40",
    "rank to a precision": (
        "rank ombre --strategies greedy,raider --rounds 1 --precision 0.001 --trials 2000"
    ),
    "advise": f"advise ombre {ADVISED} --trials 40",
}


def command(case):
    return [*(word.replace("KEPT", str(KEPT)) for word in LINES[case].split()), "--seed", "1"]


def elsewhere(*arguments):
    """In a process with other addresses, and another order in its sets."""
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_every_verb_that_stores_is_tried_here():
    options = [(name, option) for name, verb in VERBS.items() for option in verb.options]
    storing = {name for name, own in options if own.name == "out" and "a folder" in own.meaning}
    assert storing == {"exact", *(line.split()[0] for line in LINES.values())}


@pytest.mark.parametrize("case", LINES)
def test_a_verb_goes_on_in_another_process(tmp_path, case):
    words = [*command(case), "--threads", "1", "--out"]
    whole, needed = rolling.rolled([*words, str(tmp_path / "unbroken")])

    words.append(str(tmp_path / "broken"))
    with rolling.counted(most=needed // 2) as before, pytest.raises(rolling.PowerCut):
        answer(words)
    resumed, after = elsewhere(rolling.__file__, *words)
    assert resumed == whole
    assert 0 < after == needed - sum(before) < needed

    assert rolling.rolled(words) == (whole, 0)


def test_exact_odds_are_not_worked_out_again(tmp_path):
    words = ["exact", "conquest", "attempt=1..4", "--out", str(tmp_path)]
    whole, cells = rolling.rolled(words)
    assert cells == 4
    assert elsewhere(rolling.__file__, *words) == [whole, 0]


DESCRIBED = """
import json, sys, sim
from sim.core.experiments.sweep import Cell
from sim.core.store import digests, manifest

def bold(view):
    return 1 if view.turn in {1, 2, 3} else 0

folder = sys.argv[1]
experiments = [
    sim.Warzone(attacker={"army": f"{folder}/warzone_army.csv"}),
    sim.Mission(attacker={"army": f"{folder}/40k_army.csv"}),
    sim.Ombre(yellow={"strategy": bold}),
]
arguments = {"field": bold}
described = [manifest.describe("run", [Cell({}, own)], arguments) for own in experiments]
print(json.dumps([described, digests.digest(experiments)]))
"""


def test_armies_and_functions_have_the_same_names_in_every_process(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["-c", str(KEPT)])
    exec(DESCRIBED, {"__name__": "__main__"})
    assert elsewhere("-c", DESCRIBED, KEPT) == json.loads(capsys.readouterr().out)


def test_work_is_named_by_its_settings():
    def named(**settings):
        return digest(partial(print, sim.Ombre(**settings), 7))

    weights = {"a": {"loot": 1}}
    assert named(map="pinwheel", strategies=weights) == named(strategies=weights, map="pinwheel")
    assert named() != named(map="pinwheel")
    one, other = (lambda view: 1), (lambda view: 2)
    assert named(red={"strategy": one}) != named(red={"strategy": other})


def test_an_object_with_no_settings_names_nothing():
    with pytest.raises(TypeError, match="cannot name stored work"):
        digest(partial(print, object()))
