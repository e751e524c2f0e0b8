"""The events that are drawn: what the games note, and what the viewer reads."""

import re
from pathlib import Path

import pytest

from sim.reporting import battle
from sim.reporting.battle.board import Board
from sim.tabletop.events import DRAWN, drawn


def test_an_event_that_could_not_be_drawn_is_refused():
    with pytest.raises(TypeError, match="cannot draw move without x, y"):
        drawn("move", "{who} moves", who="fighter")


def test_the_viewer_reads_each_declared_event_and_no_other():
    folder = Path(battle.__file__).parent
    cases = re.findall(r'case \{"event": ([\w" |]+)', (folder / "board.py").read_text("utf-8"))
    assert {*re.findall(r'"(\w+)"', " ".join(cases)), "turn"} == DRAWN.keys()


def test_the_declared_values_are_all_that_the_viewer_needs():
    first = ("table", "objective", "terrain", "deploys", "token")
    order = [*first, *(name for name in DRAWN if name not in first)]
    board = Board([{"event": name} | dict.fromkeys(DRAWN[name], 1) for name in order])
    assert {thing["what"] for thing in board.things} >= {"figure", "zone", "token", "terrain"}


def test_an_event_that_lacks_a_value_changes_nothing():
    assert Board([{"event": "objective", "x": 0, "y": 0, "along_x": 4}]).things == []
