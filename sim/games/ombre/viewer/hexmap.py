"""An Ombre campaign as pictures: the map at the start, and after each turn."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from sim.core import language
from sim.core.experiments.offers import Events
from sim.core.language import say
from sim.games.ombre.experiments.campaign import Ombre
from sim.games.ombre.files import maps
from sim.games.ombre.keys.rules import Building, Colour
from sim.reporting.html import markup
from sim.reporting.html.replay_page import log
from sim.reporting.text.narration import told

# Pale enough for dark text. Each hex also bears its owner's initial, for the colour-blind.
FILLS = ("#f5dc6a", "#8fc3ea", "#f09a86", "#8fd3ae", "#c9aee6", "#f8bd77", "#a3a8ae", "#e9e7e0")
_ENDINGS = ("tie_broken", "won", "tied")
_RADIUS = 50  # as in the template


def centre(drawn: maps.Map, hex_: maps.Hex) -> tuple[float, float]:
    """From the top left corner, for hexes of radius 1."""
    return math.sqrt(3) * (hex_.column + 0.5 + drawn.shifted(hex_.row) / 2), 1 + 1.5 * hex_.row


def campaign(ombre: Ombre, events: Events, logs: bool = True) -> Markup:
    outcome = ". ".join(event["text"] for event in events if event["event"] in _ENDINGS)
    stages = list(_stages(ombre, events))
    return markup.beside(__file__, "campaign", outcome=outcome, stages=stages, logs=logs)


def pictures(replay: Any) -> Markup:
    """The maps alone."""
    return campaign(replay._experiment, told(replay.events), logs=False)


def _stages(ombre: Ombre, events: Events) -> Iterator[dict[str, Any]]:
    drawn, colours = ombre._map(), initials(ombre.coalitions)
    start = say("At the start")
    yield {"picture": _picture(drawn, [], start, colours), "caption": start}
    starts = [place for place, event in enumerate(events) if event["event"] == "turn"]
    for first, end in pairwise([*starts, len(events)]):
        heading, *turn = (event for event in events[first:end] if event["event"] not in _ENDINGS)
        drawn = _after(drawn, turn)
        powers = [f"{language.name(colour)} {power}" for colour, power in _powers(turn).items()]
        caption = say("Turn {turn}: {powers}", turn=heading["turn"], powers=", ".join(powers))
        picture = _picture(drawn, turn, caption, colours)
        yield {"heading": heading["text"], "log": log(turn), "picture": picture, "caption": caption}


def _powers(turn: Events) -> dict[Colour, int]:
    """Four coalitions' are in one event. With any other number, each has its own."""
    powers: dict[Colour, int] = {}
    for event in turn:
        if event["event"] == "standings":
            powers |= {colour: event[str(colour)] for colour in Colour if str(colour) in event}
        elif event["event"] == "power":
            powers[Colour.parse(event["colour"])] = event["power"]
    return powers


def initials(coalitions: int) -> list[str]:
    """The fewest letters that tell each coalition from the others in play."""
    named = [language.name(colour).capitalize() for colour in list(Colour)[:coalitions]]
    starts = Counter(own[:length] for own in named for length in (1, 2))
    return [next((own[:n] for n in (1, 2) if starts[own[:n]] == 1), own[:3]) for own in named]


def _after(drawn: maps.Map, events: Events) -> maps.Map:
    hexes = list(drawn.hexes)
    for event in events:
        if event["event"] == "taken":
            hexes[event["hex"]] = hexes[event["hex"]]._replace(owner=Colour.parse(event["colour"]))
        elif event["event"] in ("built", "razed"):
            building = Building.parse(event["building"] if event["event"] == "built" else "none")
            hexes[event["hex"]] = hexes[event["hex"]]._replace(building=building)
    return replace(drawn, hexes=tuple(hexes))


def _picture(drawn: maps.Map, turn: Events, caption: str, letters: list[str]) -> Markup:
    taken = {event["hex"] for event in turn if event["event"] == "taken"}
    built = {event["hex"] for event in turn if event["event"] == "built"}
    hexes = []
    for number, hex_ in enumerate(drawn.hexes):
        x, y = (round(_RADIUS * along, 1) for along in centre(drawn, hex_))
        terrain = [language.name(maps.TERRAIN[letter]) for letter in hex_.terrain]
        building = [language.name(hex_.building)] * bool(hex_.building)
        owner = language.name(hex_.owner)
        hexes.append(
            {
                "x": x,
                "y": y,
                "number": number,
                "fill": FILLS[hex_.owner],
                "letter": letters[hex_.owner],
                "terrain": " ".join(name[:3] if terrain[1:] else name for name in terrain),
                "building": "".join(building).partition(" ")[0],
                "changed": number in taken,
                "new": number in built,
                "title": say(
                    "Hex {n}: {what}", n=number, what=", ".join([owner, *terrain, *building])
                ),
            }
        )
    width = round(_RADIUS * math.sqrt(3) * (drawn.width + 0.5))
    height = round(_RADIUS * (2 + 1.5 * drawn.hexes[-1].row))
    return markup.beside(
        __file__, "hexmap", hexes=hexes, width=width, height=height, caption=caption
    )
