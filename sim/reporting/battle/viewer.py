"""A battle as a page that steps through it. The script only draws what `Board` worked out."""

from typing import Any

from markupsafe import Markup

from sim.core.experiments.offers import Events, Viewer
from sim.core.language import say
from sim.reporting.battle import looks, words
from sim.reporting.battle.board import Board
from sim.reporting.html import markup
from sim.reporting.html.replay_page import log


def page(experiment: Any, events: Events) -> Markup:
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
        "letters": words.letters(board),
        "words": words.for_script(board),
    }
    outcome = [events[number]["text"] for number in numbers("result")]
    return markup.beside(__file__, "battle", data=data, log=log(events), outcome=outcome)


def pictures(replay: Any) -> Markup:
    """The table at the start, at the end, and twice in between."""
    from sim.reporting.battle.stills import stills  # here, since a page needs no matplotlib
    from sim.reporting.html.display import picture

    if not all(Board(replay.events).size):
        return Markup()
    last = sum(event["event"] == "turn" for event in replay.events)
    turns = sorted({round(last * third / 3) for third in range(4)})
    return picture(stills(replay, turns, say("The table as the game goes on")))


VIEWER = Viewer(page, pictures)
