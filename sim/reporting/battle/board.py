"""What stands on a battle's table after each event, worked out from the events alone.

It knows no game. It draws the events of `sim.tabletop.events` that have the values listed there,
then shows every event to the games' `Scenery`.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from sim.reporting.battle import scenery
from sim.tabletop.events import DRAWN

Event = Mapping[str, Any]
# `what` it is, its `name`, its centre `x`, `y`, and for an area its sides `w`, `h`.
Thing = dict[str, Any]
Key = tuple[str, Any]

_FLAME_WIDTH = 1 / 3  # of its length, where the event does not say


class Board:
    """The table after some events.

    `changes[n]` holds what event n did to each thing, by its number. `marks[n]` is what the event
    draws for a while: a move, a shot, a template. A thing that has left is `gone`, and says why.
    """

    def __init__(self, events: Sequence[Event], unit_of: Mapping[str, str] = {}) -> None:
        self._unit_of = unit_of  # for figures that deploy with no `unit`
        self.size = (0.0, 0.0)
        # The attacker keeps the first colour, whoever deploys first.
        self.sides = ["attacker"] if any(e.get("side") == "attacker" for e in events) else []
        self.things: list[Thing] = []
        self.changes: list[dict[int, Thing]] = []
        self.marks: dict[int, Thing] = {}
        self._numbers: dict[Key, int] = {}
        for event in events:
            self.changes.append({})
            if _is_drawn(event):
                self._draw(event)
            for own in scenery.of_games().values():
                own.note(self, event)

    def _draw(self, event: Event) -> None:
        self._table(event)
        self._markers(event)
        self._units(event)
        if figure := self.find("figure", event.get("who")):
            self._moves(event, figure)
            self._states(event, figure)

    def having(self, **values: Any) -> list[Thing]:
        """The things on the table with these values."""
        there = (thing for thing in self.things if not thing["gone"])
        return [thing for thing in there if values.items() <= thing.items()]

    def find(self, kind: str, name: Any) -> Thing | None:
        return self.things[self._numbers[kind, name]] if (kind, name) in self._numbers else None

    def add(self, what: str, name: str, event: Event, key: Key | None = None, **more: Any) -> None:
        number = len(self.things)
        if key:
            number = self._numbers.setdefault(key, number)
        if number == len(self.things):
            self.things.append({"number": number})
        if "along_x" in event:
            more |= {"w": event["along_x"], "h": event["along_y"]}
        place = {"x": event["x"], "y": event["y"]}
        self.change(self.things[number], what=what, name=name, gone="", **place, **more)

    def change(self, thing: Thing | None, **values: Any) -> None:
        if thing is None:
            return
        changed = {key: value for key, value in values.items() if thing.get(key) != value}
        if changed:
            thing.update(changed)
            self.changes[-1].setdefault(thing["number"], {}).update(changed)

    def mark(self, what: str, at: Event | None, to: Event | None = None, **more: Any) -> None:
        if at is not None:
            end = to or at
            line = {"x": at["x"], "y": at["y"], "to_x": end["x"], "to_y": end["y"]}
            self.marks[len(self.changes) - 1] = {"what": what, **line, **more}

    def side(self, name: str) -> int:
        if name not in self.sides:
            self.sides.append(name)
        return self.sides.index(name)

    def _table(self, event: Event) -> None:
        match event:
            case {"event": "table", "along_x": width, "along_y": depth}:
                self.size = (width, depth)
            case {"event": "terrain", "kind": kind}:
                key = ("piece", event["piece"]) if "piece" in event else None
                self.add("terrain", kind, event, key, **({"open": True} if kind == "door" else {}))
            case {"event": "zone", "side": side}:
                self.add("zone", f"{side}'s zone", event, side=self.side(side))
            case {"event": "objective"}:
                self.add("objective", "objective", event)
            case {"event": "terrain_gone", "piece": piece}:
                self.change(self.find("piece", piece), gone="destroyed")
            case {"event": "barricade" | "door", "piece": piece, "shut": shut}:
                self.change(self.find("piece", piece), open=not shut)

    def _markers(self, event: Event) -> None:
        token = self.find("token", event.get("token"))
        match event:
            case {"event": "token", "token": number}:
                thing = event.get("thing", "token")
                self.add("token", thing, event, ("token", number), label=str(number))
            case {"event": "token_taken", "who": who} if token:
                self._hand(token, self.find("figure", who), gone="carried")
            case {"event": "token_dropped", "x": x, "y": y} if token:
                self._hand(token, None, gone="", x=x, y=y)
            case {"event": "token_gone"} if token:
                self._hand(token, None, gone="removed")
            case {"event": "holds"}:
                self.change(token, holder=self.side(event["side"]) if "side" in event else None)
            case {"event": "blast", "size": size}:
                self.mark("blast", event, size=size)
            case {"event": "flame_template", "to_x": x, "to_y": y}:
                end = {"x": x, "y": y}
                size = event.get("width", round(_FLAME_WIDTH * _apart(event, end), 1))
                self.mark("flame", event, end, size=size)

    def _hand(self, token: Thing, carrier: Thing | None, **values: Any) -> None:
        if (before := token.get("carrier")) is not None:
            self.change(self.things[before], carrying=self.things[before]["carrying"] - 1)
        if carrier:
            self.change(carrier, carrying=carrier.get("carrying", 0) + 1)
        self.change(token, carrier=carrier and carrier["number"], **values)

    def _units(self, event: Event) -> None:
        match event:
            case {"event": "deploys", "who": who, "side": side}:
                unit = event.get("unit") or self._unit_of.get(who)
                kit = {"profile": event.get("profile", who), "unit": unit}
                kit |= {"size": event["size"]} if "size" in event else {}
                self.add("figure", who, event, ("figure", who), side=self.side(side), **kit)
            case {"event": "activation", "unit": unit}:
                for figure in self.having(unit=unit, waiting=True):
                    self.change(figure, waiting=False)
            case {"event": "morale", "unit": unit, "morale": morale}:
                for figure in self.things:  # the fallen too, whom a medic may bring back
                    if figure.get("unit") == unit:
                        self.change(figure, shaken="" if morale == "steady" else morale)

    def _moves(self, event: Event, figure: Thing) -> None:
        side = figure["side"]
        match event:
            case {"event": "move" | "thrown", "x": x, "y": y}:
                self.mark("move", figure, event, side=side)
                self.change(figure, x=x, y=y)
            case {"event": "revived", "x": x, "y": y}:
                self.change(figure, x=x, y=y)
            case {"event": "fires" | "attacks" as act, "victim": name}:
                if victim := self.find("figure", name):
                    self.mark("shot" if act == "fires" else "blow", figure, victim, side=side)
            case {"event": "attacks_piece", "piece": piece}:
                if target := self.find("piece", piece):
                    self.mark("shot", figure, target, side=side)

    def _states(self, event: Event, figure: Thing) -> None:
        match event:
            case {"event": "wound"}:
                self.change(figure, wounded=True)
                self.mark("wound", figure)
            case {"event": "killed"}:
                self.change(figure, gone="killed", held="", waiting=False)
                self.mark("wound", figure)
            case {"event": "leaves"}:
                self.change(figure, gone=event.get("state", "left"))
            case {"event": "revived"}:
                self.change(figure, gone="", down=True)
            case {"event": "goes_prone"}:
                self.change(figure, down=True)
            case {"event": "knocked_down"}:
                self.change(figure, down=True, waiting=False)
            case {"event": "stands" | "climbs"}:
                self.change(figure, down=False, held="")
            case {"event": "held", "hold": hold}:
                self.change(figure, held="" if hold == "free" else hold, waiting=False)
            case {"event": "freed"}:
                self.change(figure, held="", down=event.get("down", False))
            case {"event": "waits" | "reacts" as act}:
                self.change(figure, waiting=act == "waits")
            case {"event": "marked"}:
                self.change(figure, marked=True)


def _is_drawn(event: Event) -> bool:
    return event["event"] in DRAWN and all(value in event for value in DRAWN[event["event"]])


def _apart(one: Event, other: Event) -> float:
    return math.hypot(one["x"] - other["x"], one["y"] - other["y"])
