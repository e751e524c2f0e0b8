"""An Ombre campaign in the player."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sim.core.experiments.offers import Events, Viewer
from sim.core.language import capital, name, say
from sim.games.ombre.experiments.campaign import Ombre
from sim.games.ombre.files import maps
from sim.games.ombre.keys.rules import Building, Colour
from sim.games.ombre.viewer import hexmap
from sim.reporting.player.page import player
from sim.reporting.player.scene import Member, Scene, Team, Words
from sim.reporting.text import phrases
from sim.reporting.text.wording import sentences

# Each goes with one of `hexmap.FILLS`, and is dark enough to draw on any of them.
_INKS = ("#a17c00", "#00629b", "#b3301a", "#00764a", "#6b3fa0", "#b85c00", "#22272c", "#7d7a70")
_SHOWN = ("meeting", "bye", "phase", "attack", "conquest_roll", "taken", "razed", "built")


class _Campaign:
    """What the events did to the map, and who did it."""

    def __init__(self, ombre: Ombre, events: Events) -> None:
        drawn = ombre._map()
        self.colours = [str(colour) for colour in list(Colour)[: ombre.coalitions]]
        self.size = math.sqrt(3) * (drawn.width + 0.5), 2 + 1.5 * drawn.hexes[-1].row
        self.hexes = [self._hex(drawn, number) for number in range(len(drawn.hexes))]
        self.changes: list[dict[int, dict[str, Any]]] = [{} for _ in events]
        self.changes[0] = {number: dict(own) for number, own in enumerate(self.hexes)}
        self.marks: dict[int, dict[str, Any]] = {}
        self.steps: dict[int, int | None] = {}
        self.concerned: list[set[int]] = []
        self.counts = [Counter[str]() for _ in self.colours]
        self.key_moments: dict[int, str] = {}
        self._attacked = 0
        self._parties: set[int] = set()
        for moment, event in enumerate(events):
            self._follow(moment, event)

    def _hex(self, drawn: maps.Map, number: int) -> dict[str, Any]:
        hex_ = drawn.hexes[number]
        x, y = hexmap.centre(drawn, hex_)
        return {
            "number": number,
            "x": round(x - self.size[0] / 2, 3),
            "y": round(self.size[1] / 2 - y, 3),
            "member": int(hex_.owner),
            "building": str(hex_.building),
            "terrain": [maps.TERRAIN[letter] for letter in hex_.terrain],
        }

    def _follow(self, moment: int, event: Any) -> None:
        kind = event["event"]
        named = [event.get(role) for role in ("colour", "opponent", "owner", "side")]
        sides = [self.colours.index(own) for own in named if own in self.colours]
        # A roll or a duel names nobody: it belongs to the attack or the meeting before it.
        if event["depth"] < 2 or kind in ("attack", "built"):
            self._parties = set(sides)
        self.concerned.append(self._parties | set(sides))
        if kind in ("turn", "phase"):
            self.steps[moment] = sides[0] if sides else None
        if sides:
            self.counts[sides[0]][kind] += event["wins"] if kind == "phase" else 1
        match event:
            case {"event": "attack", "hex": number}:
                self._attacked = number
                self._mark(moment, "attack", number, side=sides[0], brief=True)
            case {"event": "conquest_roll", "first": first, "second": second}:
                roll = {key: event[key] for key in ("needed", "success")}
                self._mark(moment, "roll", self._attacked, dice=[first, second], brief=True, **roll)
            case {"event": "taken", "hex": number}:
                loser = self.hexes[number]["member"]
                self.counts[loser]["lost"] += 1
                self._change(moment, number, member=sides[0])
                self._mark(moment, "taken", number, side=sides[0])
                self.key_moments[moment] = say(
                    "{said}, from {loser}", said=event["text"], loser=name(self.colours[loser])
                )
            case {"event": "built", "hex": number, "building": building}:
                self._change(moment, number, building=building)
                self._mark(moment, "built", number, side=sides[0])
            case {"event": "razed", "hex": number}:
                self._change(moment, number, building=str(Building.NONE))

    def _change(self, moment: int, number: int, **values: Any) -> None:
        self.hexes[number] |= values
        self.changes[moment][number] = values

    def _mark(self, moment: int, what: str, number: int, **more: Any) -> None:
        self.marks[moment] = {"what": what} | {k: self.hexes[number][k] for k in "xy"} | more


def _did(counts: Counter[str]) -> str:
    return sentences(
        say("Won {n} {n:duel|duels}.", n=counts["phase"]),
        say(
            "Took {n} {n:hex|hexes} in {tries} {tries:attack|attacks}, and lost {lost}.",
            n=counts["taken"],
            tries=counts["attack"],
            lost=counts["lost"],
        ),
        say("Raised {n} {n:building|buildings}.", n=counts["built"]),
    )


def page(ombre: Ombre, events: Events) -> Markup:
    played = _Campaign(ombre, events)
    names = [capital(name(colour)) for colour in played.colours]
    strategies = [phrases.value(getattr(ombre, own).strategy, "strategy") for own in played.colours]
    ids = [*maps.TERRAIN.values(), *Building.ids()]
    scene = Scene(
        script=Markup(Path(__file__).with_name("drawing.js").read_text("utf-8")),
        drawing={
            "letters": hexmap.initials(ombre.coalitions),
            "counts": [say("{n} {n:hex|hexes}", n=n) for n in range(len(played.hexes) + 1)],
            "words": {id_: name(id_) for id_ in ids}
            | {
                "hex": say("Hex {n}: {what}", n="{n}", what="{what}"),
                "attack": say("mark::under attack"),
                "taken": say("mark::just taken"),
                "built": say("mark::just built"),
            },
        },
        size=played.size,
        teams=[*map(Team, played.colours, names, hexmap.FILLS, _INKS)],
        changes=played.changes,
        marks=played.marks,
        cast=[
            Member(names[side], side, say("plays “{strategy}”", strategy=own), _did(counts))
            for side, (own, counts) in enumerate(zip(strategies, played.counts, strict=True))
        ],
        steps=played.steps,
        concerned=played.concerned,
        roles=[],
        beats=[moment for moment, event in enumerate(events) if event["event"] in _SHOWN],
        key_moments=played.key_moments,
        words=Words(
            say("The map"),
            say("button::Coalition"),
            say("tab::Coalitions"),
            say(
                "Each hex shows its owner's initial and its number. Touch one to follow its "
                "coalition, or a line of the log to go there."
            ),
        ),
        pace=3,
    )
    return player(scene, events)


VIEWER = Viewer(page, hexmap.pictures)
