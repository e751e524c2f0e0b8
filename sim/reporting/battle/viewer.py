"""A battle in the player. The script only draws what `Board` worked out."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sim.core.experiments.offers import Events, Viewer
from sim.core.language import capital, name, say
from sim.reporting.battle import looks, scenery, words
from sim.reporting.battle.board import Board
from sim.reporting.battle.cast import Cast, unit_of
from sim.reporting.html.replay_page import log
from sim.reporting.player.page import player
from sim.reporting.player.scene import Scene, Team, Words


def page(experiment: Any, events: Events) -> Markup:
    labels = experiment.labels()
    board = Board(events, unit_of(labels))
    if not all(board.size):
        return log(events)
    cast, own = Cast(events, board, labels), scenery.of(experiment)
    scene = Scene(
        script=Markup(Path(__file__).with_name("drawing.js").read_text("utf-8")),
        drawing=_drawing(board, cast),
        size=board.size,
        teams=[
            Team(side, capital(name(side)), looks.side(number).fill, looks.side(number).ink)
            for number, side in enumerate(board.sides)
        ],
        changes=_changes(board, cast),
        marks=board.marks,
        cast=cast.members(own),
        steps=cast.steps,
        concerned=cast.concerned,
        roles=cast.roles,
        beats=_beats(events, board, cast),
        key_moments=_key_moments(events, own) | cast.wiped_out(),
        words=Words(
            say("The table, with north at the top"),
            say("button::Unit"),
            say("tab::Units"),
            say(
                "North is at the top, (0, 0) at the centre, and grid lines are 6 apart. A move is "
                "drawn straight, even where it went round something. Touch a figure to follow its "
                "unit, or a line of the log to go there."
            ),
        ),
    )
    return player(scene, events)


def _drawing(board: Board, cast: Cast) -> dict[str, Any]:
    kinds = {thing["name"] for thing in board.things if thing["what"] == "terrain"}
    there = {thing["what"] for thing in board.things}
    return {
        "table": looks.TABLE,
        "bases": [looks.side(number)._asdict() for number in range(len(board.sides))],
        "terrain": [{"name": kind} | looks.ground(kind)._asdict() for kind in sorted(kinds)],
        "props": {
            what: prop._replace(named=None)._asdict()  # type: ignore[arg-type]
            for what, prop in scenery.props().items()
            if what in there
        },
        "tags": cast.tags,
        "letters": words.letters(board),
        "words": words.for_script(board),
    }


def _changes(board: Board, cast: Cast) -> list[dict[int, dict[str, Any]]]:
    """The board's, where each figure also knows its place in the cast."""
    return [
        {
            number: change | {"member": cast.member(board.things[number])}
            if change.get("what") == "figure"
            else change
            for number, change in changes.items()
        }
        for changes in board.changes
    ]


def _beats(events: Events, board: Board, cast: Cast) -> list[int]:
    """The moments that show something. A unit moves, fires or falls all at once."""

    def run(moment: int) -> tuple[str, Sequence[int]]:
        kind = events[moment]["event"]
        return "killed" if kind == "wound" else kind, sorted(cast.concerned[moment])

    shown = [n for n in range(len(events)) if board.changes[n] or n in board.marks]
    return [n for n, after in pairwise(shown) if run(n) != run(after)] + shown[-1:]


def _key_moments(events: Events, own: scenery.Scenery) -> dict[int, str]:
    kinds = [event["event"] for event in events]
    start = kinds.index("turn") if "turn" in kinds else 0
    found = {n: events[n]["text"] for n in range(start, len(events)) if kinds[n] in own.key_events}
    if "killed" in kinds:
        first = kinds.index("killed")
        found[first] = say("First loss. {said}", said=events[first]["text"])
    return found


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
