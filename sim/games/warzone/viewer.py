"""What only Warzone puts on a replay's table: mines, markers, flares, hazards, the helicopter."""

import math

from sim.core import language
from sim.core.language import name, say
from sim.reporting.battle.board import Board, Event, Thing
from sim.reporting.battle.scenery import INK, OWN, RED, Prop, Scenery, Stroke


def _note(board: Board, event: Event) -> None:
    _scenario(board, event)
    _night_and_markers(board, event)
    _hazards(board, event)


def _scenario(board: Board, event: Event) -> None:
    match event:
        case {"event": "mine", "mine": mine, "piece": piece, "x": _, "y": _}:
            board.add("mine", f"{mine} mine", event, ("piece", piece))
        case {"event": "token", "thing": "ammunition", "token": number}:  # there are dozens
            board.change(board.find("token", number), size=0.45, label="")
        case {"event": "mine_triggered", "piece": piece}:
            board.change(board.find("piece", piece), gone="destroyed")
        case {"event": "helicopter", "landed": landed}:
            for pad in board.having(what="objective")[:1]:
                said = "helicopter" if landed else "helicopter, in the air"
                board.add("helicopter", said, pad, ("helicopter", 0), open=not landed)
        case {"event": "helicopter_gone"}:
            board.change(board.find("helicopter", 0), gone="flown")
        case {"event": "demolished"}:
            for work in board.having(what="objective")[:1]:
                board.mark("blast", work, size=2 * max(work["w"], work["h"]))


def _night_and_markers(board: Board, event: Event) -> None:
    match event:
        case {"event": "marker", "marker": number, "side": side, "x": _, "y": _}:
            hides = event.get("unit")
            kind = "marker" if hides else "decoy"
            board.add("marker", kind, event, ("marker", number), side=board.side(side), hides=hides)
            _conceal(board, hides, True)
        case {"event": "marker_turned", "marker": number}:
            if marker := board.find("marker", number):
                board.change(marker, gone="removed")
                _conceal(board, marker.get("hides"), False)
        case {"event": "flare", "radius": radius, "x": _, "y": _}:
            board.add("flare", "flare", event, w=2 * radius, h=2 * radius)
        case {"event": "flares_out"}:
            for flare in board.having(what="flare"):
                board.change(flare, gone="cleared")


def _conceal(board: Board, unit: str | None, hidden: bool) -> None:
    for thing in board.things:
        if unit and thing.get("unit") == unit:
            board.change(thing, hidden=hidden)


def _hazards(board: Board, event: Event) -> None:
    match event:
        case {"event": "cloud", "cloud": cloud, "radius": radius, "x": _, "y": _}:
            board.add("cloud", cloud, event, w=2 * radius, h=2 * radius)
        case {"event": "drift", "cloud": cloud, "x": x, "y": y}:
            board.change(_nearest(board, x, y, what="cloud", name=cloud), x=x, y=y)
        case {"event": "cloud_gone", "cloud": cloud, "x": x, "y": y}:
            board.change(_nearest(board, x, y, what="cloud", name=cloud), gone="cleared")
        case {"event": "plant", "x": _, "y": _}:
            board.add("plant", "plant", event)
        case {"event": "plant_attack", "who": who, "x": x, "y": y}:
            plant, prey = _nearest(board, x, y, what="plant"), board.find("figure", who)
            if plant and prey:  # it ends one base from its prey
                far = math.hypot(plant["x"] - prey["x"], plant["y"] - prey["y"]) or 1
                board.change(
                    plant, **{k: round(prey[k] + (plant[k] - prey[k]) / far, 2) for k in "xy"}
                )
                board.mark("blow", plant, prey)
        case {"event": "plant_gone", "x": x, "y": y}:
            board.change(_nearest(board, x, y, what="plant"), gone="removed")
        case {"event": "buried", "who": who}:
            board.change(board.find("figure", who), held="buried", waiting=False)
        case {"event": "found", "who": who, "x": x, "y": y, "hold": hold}:
            held = "" if hold == "free" else hold
            board.change(board.find("figure", who), x=x, y=y, held=held, waiting=False)
        case {"event": "turn_cut_short"}:
            for figure in board.having(waiting=True):
                board.change(figure, waiting=False)


def _nearest(board: Board, x: float, y: float, **values: str) -> Thing | None:
    """Clouds and plants have no name of their own, only a place."""
    there = board.having(**values)
    return min(there, key=lambda own: math.hypot(own["x"] - x, own["y"] - y), default=None)


def _mine(mine: Thing) -> str:
    """A mine's French name already says that it is one."""
    return name(mine["name"].removesuffix(" mine") if language.french() else mine["name"])


def _helicopter(own: Thing) -> str:
    return name("helicopter") if own["name"] == "helicopter" else say("helicopter, in the air")


_PROPS = {
    "mine": Prop(
        [
            Stroke("M-.5 0H.5M0 -.5V.5M-.35 -.35L.35 .35M-.35 .35L.35 -.35"),
            Stroke("M-.27 0a.27 .27 0 1 0 .54 0a.27 .27 0 1 0 -.54 0", INK, 0.08, RED),
        ],
        ("P", RED, 4),
        named=_mine,
        one_entry=True,
    ),
    "helicopter": Prop(
        [
            Stroke(
                "M-.6 -.7a.6 .8 0 0 1 1.2 0Q.6 .5 .13 .8V2.1H.5V2.35H-.5V2.1H-.13V.8Q-.6 .5 -.6-.7",
                width=0.06,
                fill="#7c8b55",
            ),
            Stroke("M-1.5 -1.8L1.5 1.2M-1.5 1.2L1.5 -1.8", width=0.14),
        ],
        ("X", "#7c8b55", 12),
        reach=2.3,
        named=_helicopter,
        one_entry=True,
    ),
    "marker": Prop(
        [
            Stroke("M-.65 -.85h1.3v1.7h-1.3Z", OWN, 0.12, "white"),
            Stroke("M-.25 -.25a.25 .25 0 1 1 .35 .23q-.1 .05 -.1 .25M0 .38v.16", OWN, 0.16),
        ],
        ("?", INK, 7),
        above=True,
    ),
    "plant": Prop(
        [
            Stroke(
                "M0 -.9L.2 -.3L.85 -.3L.33 .12L.53 .75L0 .37L-.53 .75L-.33 .12L-.85 -.3L-.2 -.3Z",
                width=0.07,
                fill="#58b327",
            )
        ],
        ("*", "#58b327", 4),
    ),
    "cloud": Prop(
        haze=("#9f86c0", "#5e548e"), above=True, named=lambda own: name(own["name"], "cloud")
    ),
    "flare": Prop(
        haze=("#fff27a", "#b58900"),
        above=True,
        named=lambda _: name("flare", "light"),
        one_entry=True,
    ),
}

SCENERY = Scenery(
    _note,
    _PROPS,
    distance=lambda length: say("{n:,} pas", n=length),
    key_events={
        *("token", "token_taken", "token_dropped", "token_gone", "demolished"),
        *("helicopter", "helicopter_gone", "overrun", "hazard", "mine_triggered", "plan"),
    },
    deeds={
        "token_taken": lambda n: say("picked up {n:an object|objects}", n=n),
        "plants": lambda _: say("tried to place a charge"),
        "defuses": lambda _: say("tried to remove a charge"),
        "intercepts": lambda n: say("took {n} {n:hit|hits} for the personality", n=n),
        "hazard": lambda n: say("met {n} {n:hazard|hazards}", n=n),
    },
)
