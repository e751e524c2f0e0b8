"""What the things on a battle's table, and their states, are called."""

import re
from collections.abc import Iterator

from sim.core import language
from sim.core.language import later, say, translated
from sim.reporting.battle.board import Board, Thing

# A figure's states and the marks of what it does.
_STATES = (
    later("figure::down"),
    later("figure::hidden"),
    later("figure::held"),
    later("figure::waiting"),
    later("figure::wounded"),
    later("figure::carrying"),
    later("figure::marked"),
    later("figure::panicked"),
    later("figure::killed"),
    later("figure::left"),
    later("mark::move"),
    later("mark::shot"),
    later("mark::blow"),
    later("mark::wound"),
    later("mark::blast"),
    later("mark::flame"),
)
_KINDS = {"terrain": "Ground", "cloud": "Veil", "flare": "light"}


def state(word: str) -> str:
    own = next((phrase for phrase in _STATES if phrase == word), None)
    return translated(own) if own else language.name(word)


def named(board: Board, thing: Thing) -> str:
    name = thing["name"]
    if thing["what"] == "zone":
        return say("{side}'s zone", side=language.name(board.sides[thing["side"]]))
    if thing["what"] == "mine" and language.french():  # where a mine's name says that it is one
        name = name.removesuffix(" mine")
    return language.name(name, _KINDS.get(thing["what"], ""))


def for_script(board: Board) -> dict[str, str]:
    """Every word that the page's script may show, by its English."""
    things = {thing["name"]: named(board, thing) for thing in board.things}
    return (
        {word: state(word) for word in _words(board)}
        | things
        | {
            "helicopter": language.name("helicopter"),
            "helicopter, in the air": say("helicopter, in the air"),
            "side": say("army::side"),
            "on the table": say("on the table"),
            "Set-up": say("Set-up"),
            "Play": say("button::Play"),
            "Pause": say("button::Pause"),
            "held_by": language.template("held ({hold})"),
            "load": language.template("carrying {n}"),
            "turn_of": language.template("Turn {turn} of {turns}"),
            "moment": language.template("{when}, event {n} of {last}"),
        }
    )


def letters(board: Board) -> dict[str, str]:
    """The initial on each profile's base: if it can be, one that no shorter name has taken."""
    names = {
        own["profile"]: language.name(own["profile"]) for own in board.things if "profile" in own
    }
    chosen: dict[str, str] = {}
    for profile in sorted(names, key=lambda own: len(names[own])):
        initials = [word[0].upper() for word in re.findall(r"\w{3,}", names[profile])]
        free = [initial for initial in initials if initial not in chosen.values()]
        chosen[profile] = (free or [names[profile][:1].upper()])[0]
    return chosen


def _words(board: Board) -> Iterator[str]:
    yield from (*_STATES, *board.sides, "mine")
    for changes in board.changes:
        for change in changes.values():
            yield from filter(None, map(change.get, ("profile", "gone", "held", "shaken")))
