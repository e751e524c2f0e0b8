"""One entry and one function make a verb, everywhere."""

import ast
import inspect
import json
import shutil
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from sim.cli.parser import parse
from sim.cli.words import read_study
from sim.reporting.answering import checked
from sim.verbs.table import VERBS
from tests.support import command

TOOL = """
from sim.core.experiments.options import Options
from sim.core.experiments.study import open_study
from sim.core.running import measurement
from sim.reporting.answering import Question, answer, takes_lang
from sim.reporting.results.result import Result


@takes_lang
def repeat(experiment, *, times=1, seed=None, out=None, lang=None):
    cells = open_study(experiment).cells()
    plan = Options.read(100 * int(times), seed=seed).plan(1)
    play = lambda plan, watch: Result(measurement.sample(cells, plan, watch))
    return answer(Question("repeat", cells), plan, play, "Rolling", out, None)
"""
MANIFEST = 'TITLE = "Dice"\nEXPERIMENTS = {}\nTOOLS = {"repeat": "verbs:REPEAT"}\n'
ENTRY = """
from sim.core.verb import OUT_STORE, SEED, Option, Verb

TIMES = Option("times", "N", "how many hundreds")
REPEAT = Verb("Rolls by the hundred.", "sim.games.dice.tool:repeat", (TIMES, SEED, OUT_STORE))
"""


@pytest.mark.parametrize("name", [name for name, verb in VERBS.items() if not verb.command])
def test_the_flags_of_a_verb_are_the_arguments_of_its_function(name):
    arguments = {own.rstrip("_") for own in inspect.signature(getattr(sim, name)).parameters}
    flags = {option.name for option in VERBS[name].options}
    assert flags == arguments - {"experiment", "sweep", "lang"}


def test_the_examples_of_the_help_are_good_input():
    lines = [
        line.split()[1:] for line in answer(["--help"]).splitlines() if line.startswith("  sim ")
    ]
    requests = [request for request in map(parse, lines) if request.words]
    assert len(requests) > 5
    for request in requests:
        assert checked(request.verb.load(), read_study(request.words), request.options).cells


def test_a_type_checker_sees_the_shared_verbs_and_their_results():
    tree = ast.parse(Path(sim.__file__).read_text(encoding="utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    seen = {f"{node.module}:{own.asname}" for node in imports for own in node.names}
    declared = {own for verb in VERBS.values() for own in (verb.function, verb.gives) if own}
    assert {own for own in declared - seen if not own.startswith("sim.games.")} == set()


def test_a_game_adds_a_verb_from_its_own_folder(tmp_path):
    shutil.copytree(Path(sim.__file__).parent, tmp_path / "sim")
    (game := tmp_path / "sim/games/dice").mkdir()
    for name, text in {"__init__": MANIFEST, "verbs": ENTRY, "tool": TOOL}.items():
        (game / f"{name}.py").write_text(text, encoding="utf-8")

    def printed(line):
        return command(*line.split(), cwd=tmp_path).stdout

    assert "repeat       Rolls by the hundred." in printed("--help")
    assert "how many hundreds" in printed("repeat --help")
    [row] = json.loads(printed("repeat conquest --times 3 --out kept --json"))["rows"]
    assert row["trials"] == 300
    assert json.loads(printed("show kept --json"))["rows"] == [row]
