"""A battle as a page that steps through it. The script only draws what `Board` worked out."""

from typing import Any

from markupsafe import Markup

from sim.reporting.battle import board_looks as looks
from sim.reporting.battle import board_words
from sim.reporting.battle.board import Board
from sim.reporting.html import markup
from sim.reporting.html.replay_page import Events, log


def battle(experiment: Any, events: Events) -> Markup:
    board = Board(events)
    if not all(board.size):
        return log(events)

    def numbers(name: str) -> list[int]:
        return [number for number, event in enumerate(events) if event["event"] == name]

    kinds = {thing["name"] for thing in board.things if thing["what"] == "terrain"}
    data = {
        "size": board.size,
        "table": looks.TABLE,
        "sides": [{"name": name} | looks.side(n)._asdict() for n, name in enumerate(board.sides)],
        "terrain": [{"name": kind} | looks.ground(kind)._asdict() for kind in sorted(kinds)],
        "changes": board.changes,
        "marks": board.marks,
        "actors": board.actors,
        "turns": numbers("turn"),
        "activations": numbers("activation"),
        "letters": board_words.letters(board),
        "words": board_words.for_script(board),
    }
    outcome = [events[number]["text"] for number in numbers("result")]
    return Markup(markup.document("battle", data=data, log=log(events), outcome=outcome))
