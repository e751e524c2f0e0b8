"""What stands on a battle's table after each event, worked out from the events alone.

It knows no game. An event that `sim.tabletop.events` does not declare, or that lacks one of the
values listed there, changes nothing.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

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

    def __init__(self, events: Sequence[Event]) -> None:
        self.size = (0.0, 0.0)
        # The attacker keeps the first colour, whoever deploys first.
        self.sides = ["attacker"] if any(e.get("side") == "attacker" for e in events) else []
        self.things: list[Thing] = []
        self.changes: list[dict[int, Thing]] = []
        self.marks: dict[int, Thing] = {}
        self.actors: dict[int, int] = {}
        self._numbers: dict[Key, int] = {}
        for event in events:
            self.changes.append({})
            drawn = _is_drawn(event)
            if drawn:
                self._scenery(event)
                self._markers(event)
                self._units(event)
            if (who := self._numbers.get(("figure", event.get("who")))) is not None:
                self.actors[len(self.changes) - 1] = who
                if drawn:
                    self._moves(event, self.things[who])
                    self._states(event, self.things[who])

    def having(self, **values: Any) -> list[Thing]:
        """The things on the table with these values."""
        there = (thing for thing in self.things if not thing["gone"])
        return [thing for thing in there if values.items() <= thing.items()]

    def _find(self, kind: str, name: Any) -> Thing | None:
        return self.things[self._numbers[kind, name]] if (kind, name) in self._numbers else None

    def _add(self, what: str, name: str, event: Event, key: Key | None = None, **more: Any) -> None:
        number = len(self.things)
        if key:
            number = self._numbers.setdefault(key, number)
        if number == len(self.things):
            self.things.append({"number": number})
        if "along_x" in event:
            more |= {"w": event["along_x"], "h": event["along_y"]}
        place = {"x": event["x"], "y": event["y"]}
        self._set(self.things[number], what=what, name=name, gone="", **place, **more)

    def _set(self, thing: Thing | None, **values: Any) -> None:
        if thing is None:
            return
        changed = {key: value for key, value in values.items() if thing.get(key) != value}
        if changed:
            thing.update(changed)
            self.changes[-1].setdefault(thing["number"], {}).update(changed)

    def _mark(self, what: str, at: Event | None, to: Event | None = None, **more: Any) -> None:
        if at is not None:
            end = to or at
            line = {"x": at["x"], "y": at["y"], "to_x": end["x"], "to_y": end["y"]}
            self.marks[len(self.changes) - 1] = {"what": what, **line, **more}

    def _side(self, name: str) -> int:
        if name not in self.sides:
            self.sides.append(name)
        return self.sides.index(name)

    def _nearest(self, event: Event, **values: Any) -> Thing | None:
        """Clouds and plants have no name of their own, only a place."""
        return min(self.having(**values), key=lambda thing: _apart(thing, event), default=None)

    def _scenery(self, event: Event) -> None:
        match event:
            case {"event": "table", "along_x": width, "along_y": depth}:
                self.size = (width, depth)
            case {"event": "terrain", "kind": kind}:
                key = ("piece", event["piece"]) if "piece" in event else None
                self._add("terrain", kind, event, key, **({"open": True} if kind == "door" else {}))
            case {"event": "zone", "side": side}:
                self._add("zone", f"{side}'s zone", event, side=self._side(side))
            case {"event": "objective"}:
                self._add("objective", "objective", event)
            case {"event": "mine", "mine": mine, "piece": piece}:
                self._add("mine", f"{mine} mine", event, ("piece", piece))
            case {"event": "terrain_gone" | "mine_triggered", "piece": piece}:
                self._set(self._find("piece", piece), gone="destroyed")
            case {"event": "barricade" | "door", "piece": piece, "shut": shut}:
                self._set(self._find("piece", piece), open=not shut)
            case {"event": "helicopter", "landed": landed}:
                for pad in self.having(what="objective")[:1]:
                    name = "helicopter" if landed else "helicopter, in the air"
                    self._add("helicopter", name, pad, ("helicopter", 0), open=not landed)
            case {"event": "helicopter_gone"}:
                self._set(self._find("helicopter", 0), gone="flown")

    def _markers(self, event: Event) -> None:
        token = self._find("token", event.get("token"))
        match event:
            case {"event": "token", "token": number}:
                self._add("token", event.get("thing", "token"), event, ("token", number))
            case {"event": "token_taken", "who": who} if token:
                self._hand(token, self._find("figure", who), gone="carried")
            case {"event": "token_dropped", "x": x, "y": y} if token:
                self._hand(token, None, gone="", x=x, y=y)
            case {"event": "token_gone"} if token:
                self._hand(token, None, gone="removed")
            case {"event": "demolished"}:
                for work in self.having(what="objective")[:1]:
                    self._mark("blast", work, size=2 * max(work["w"], work["h"]))
            case {"event": "cloud", "cloud": name, "radius": radius}:
                self._add("cloud", name, event, w=2 * radius, h=2 * radius)
            case {"event": "drift", "cloud": name, "x": x, "y": y}:
                self._set(self._nearest(event, what="cloud", name=name), x=x, y=y)
            case {"event": "cloud_gone", "cloud": name}:
                self._set(self._nearest(event, what="cloud", name=name), gone="cleared")
            case {"event": "marker", "marker": number, "side": side}:
                hides = event.get("unit")
                name = "marker" if hides else "decoy"
                self._add(
                    "marker", name, event, ("marker", number), side=self._side(side), hides=hides
                )
                self._conceal(hides, True)
            case {"event": "marker_turned", "marker": number}:
                if marker := self._find("marker", number):
                    self._set(marker, gone="removed")
                    self._conceal(marker.get("hides"), False)
            case {"event": "flare", "radius": radius}:
                self._add("flare", "flare", event, w=2 * radius, h=2 * radius)
            case {"event": "flares_out"}:
                for flare in self.having(what="flare"):
                    self._set(flare, gone="cleared")
            case {"event": "plant"}:
                self._add("plant", "plant", event)
            case {"event": "plant_gone"}:
                self._set(self._nearest(event, what="plant"), gone="removed")
            case {"event": "blast", "size": size}:
                self._mark("blast", event, size=size)
            case {"event": "flame_template", "to_x": x, "to_y": y}:
                end = {"x": x, "y": y}
                size = event.get("width", round(_FLAME_WIDTH * _apart(event, end), 1))
                self._mark("flame", event, end, size=size)

    def _conceal(self, unit: str | None, hidden: bool) -> None:
        for thing in self.things:
            if unit and thing.get("unit") == unit:
                self._set(thing, hidden=hidden)

    def _hand(self, token: Thing, carrier: Thing | None, **values: Any) -> None:
        if (before := token.get("carrier")) is not None:
            self._set(self.things[before], carrying=self.things[before]["carrying"] - 1)
        if carrier:
            self._set(carrier, carrying=carrier.get("carrying", 0) + 1)
        self._set(token, carrier=carrier and carrier["number"], **values)

    def _units(self, event: Event) -> None:
        match event:
            case {"event": "deploys", "who": who, "side": side}:
                kit = {"profile": event.get("profile", who), "unit": event.get("unit")}
                kit |= {"size": event["size"]} if "size" in event else {}
                self._add("figure", who, event, ("figure", who), side=self._side(side), **kit)
            case {"event": "activation", "unit": unit}:
                for figure in self.having(unit=unit, waiting=True):
                    self._set(figure, waiting=False)
            case {"event": "turn_cut_short"}:
                for figure in self.having(waiting=True):
                    self._set(figure, waiting=False)
            case {"event": "morale", "unit": unit, "morale": morale}:
                for figure in self.things:  # the fallen too, whom a medic may bring back
                    if figure.get("unit") == unit:
                        self._set(figure, shaken="" if morale == "steady" else morale)

    def _moves(self, event: Event, figure: Thing) -> None:
        side = figure["side"]
        match event:
            case {"event": "move" | "thrown", "x": x, "y": y}:
                self._mark("move", figure, event, side=side)
                self._set(figure, x=x, y=y)
            case {"event": "found" | "revived", "x": x, "y": y}:
                self._set(figure, x=x, y=y)
            case {"event": "fires" | "attacks" as act, "victim": name}:
                if victim := self._find("figure", name):
                    self._mark("shot" if act == "fires" else "blow", figure, victim, side=side)
            case {"event": "attacks_piece", "piece": piece}:
                if target := self._find("piece", piece):
                    self._mark("shot", figure, target, side=side)
            case {"event": "plant_attack"}:
                if plant := self._nearest(event, what="plant"):
                    far = _apart(plant, figure) or 1  # it ends one base from its prey
                    place = {k: round(figure[k] + (plant[k] - figure[k]) / far, 2) for k in "xy"}
                    self._set(plant, **place)
                    self._mark("blow", plant, figure)

    def _states(self, event: Event, figure: Thing) -> None:
        match event:
            case {"event": "wound"}:
                self._set(figure, wounded=True)
                self._mark("wound", figure)
            case {"event": "killed"}:
                self._set(figure, gone="killed", held="", waiting=False)
                self._mark("wound", figure)
            case {"event": "leaves"}:
                self._set(figure, gone=event.get("state", "left"))
            case {"event": "revived"}:
                self._set(figure, gone="", down=True)
            case {"event": "goes_prone"}:
                self._set(figure, down=True)
            case {"event": "knocked_down"}:
                self._set(figure, down=True, waiting=False)
            case {"event": "stands" | "climbs"}:
                self._set(figure, down=False, held="")
            case {"event": "held" | "found", "hold": hold}:
                self._set(figure, held="" if hold == "free" else hold, waiting=False)
            case {"event": "buried"}:
                self._set(figure, held="buried", waiting=False)
            case {"event": "freed"}:
                self._set(figure, held="", down=event.get("down", False))
            case {"event": "waits" | "reacts" as act}:
                self._set(figure, waiting=act == "waits")
            case {"event": "marked"}:
                self._set(figure, marked=True)


def _is_drawn(event: Event) -> bool:
    return event["event"] in DRAWN and all(value in event for value in DRAWN[event["event"]])


def _apart(one: Event, other: Event) -> float:
    return math.hypot(one["x"] - other["x"], one["y"] - other["y"])
