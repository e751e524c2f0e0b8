"""What a game adds to the shared drawing of a table. Its manifest names one as `SCENERY`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.core.experiments import catalogue
from sim.core.language import name, number

if TYPE_CHECKING:
    from sim.reporting.battle.board import Board, Event, Thing

INK, RED = "#1c2630", "#c1121f"
OWN = "side"  # in place of a colour: that of the thing's side


class Stroke(NamedTuple):
    path: str  # SVG, where a figure's base is 1 across
    ink: str = INK
    width: float = 0.1
    fill: str = "none"


class Prop(NamedTuple):
    """How a kind of thing looks. One that is `open` is drawn faint, and left out of a still."""

    strokes: Sequence[Stroke] = ()
    marker: tuple[str, str, int] | None = None  # in a still: matplotlib's, its colour and its size
    haze: tuple[str, str] | None = (
        None  # the fill and outline of a disc, as wide as the thing's `w`
    )
    above: bool = False  # over the figures
    reach: float = 1.1  # of its strokes, from its centre
    named: Callable[[Thing], str] = lambda thing: name(thing["name"])
    one_entry: bool = False  # the legend has its kind, and not each of its names


class Scenery(NamedTuple):
    note: Callable[[Board, Event], None] = lambda board, event: None  # draws its own events
    props: Mapping[str, Prop] = {}  # by the `what` of the things that `note` adds
    distance: Callable[[int], str] = number  # a length, with its unit
    key_events: Collection[str] = ()  # those that a summary of the game lists
    deeds: Mapping[str, Callable[[int], str]] = {}  # what a unit did, if it had so many of an event


@cache
def of_games() -> dict[str, Scenery]:
    return {own.name: own.load(own.scenery) for own in catalogue.games().values() if own.scenery}


def of(experiment: Any) -> Scenery:
    game = catalogue.game_of(experiment.name)
    return of_games().get(game.name if game else "", Scenery())


def props() -> dict[str, Prop]:
    """Those of every game, since a `Board` is made from events alone."""
    return {what: prop for own in of_games().values() for what, prop in own.props.items()}
