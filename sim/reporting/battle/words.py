"""What the things on a battle's table, and their states, are called."""

import re
from collections.abc import Iterator

from sim.core import language
from sim.core.language import later, say, translated
from sim.reporting.battle import scenery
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


def state(word: str) -> str:
    own = next((phrase for phrase in _STATES if phrase == word), None)
    return translated(own) if own else language.name(word)


def named(board: Board, thing: Thing) -> str:
    name = thing["name"]
    if thing["what"] == "zone":
        return say("{side}'s zone", side=language.name(board.sides[thing["side"]]))
    if prop := scenery.props().get(thing["what"]):
        return prop.named(thing)
    return language.name(name, "Ground" if thing["what"] == "terrain" else "")


def for_script(board: Board) -> dict[str, str]:
    """Every word that the page's script may show, by its English."""
    things = {thing["name"]: named(board, thing) for thing in _ever(board)}
    return (
        {word: state(word) for word in _words(board)}
        | things
        | {
            "held_by": language.template("held ({hold})"),
            "load": language.template("carrying {n}"),
            "holder": language.template("held by: {side}"),
            "strength": language.template("{there} on the table, {lost} lost"),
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


def _ever(board: Board) -> Iterator[Thing]:
    """Each thing under each name that it has had."""
    for changes in board.changes:
        for number, change in changes.items():
            if "name" in change:
                yield board.things[number] | change


def _words(board: Board) -> Iterator[str]:
    yield from (*_STATES, *board.sides, *(w for w, own in scenery.props().items() if own.one_entry))
    for changes in board.changes:
        for change in changes.values():
            yield from filter(None, map(change.get, ("profile", "gone", "held", "shaken")))
