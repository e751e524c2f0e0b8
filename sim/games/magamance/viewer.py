"""What only 40K shows on a replay's table: wrecks, and units that duck or fall back."""

from sim.core.language import say
from sim.reporting.battle.board import Board, Event
from sim.reporting.battle.scenery import Prop, Scenery, Stroke


def _note(board: Board, event: Event) -> None:
    match event:
        case {"event": "wreck", "who": who, "burning": burning}:
            if vehicle := board.find("figure", who):
                what = "wreck" if burning else "crater"
                board.add(what, what, vehicle, size=vehicle.get("size", 1))
        case {"event": "falls_back" | "regroups" as kind, "unit": unit}:
            for figure in board.having(unit=unit):
                board.change(figure, shaken="falling_back" if kind == "falls_back" else "")


_PROPS = {
    "wreck": Prop(
        [
            Stroke(
                "M-.42 -.3L.1 -.42L.45 -.2L.38 .35L-.15 .42L-.45 .2Z", "#3b3b3b", 0.03, "#8a857e"
            ),
            Stroke(
                "M-.12 .2q-.15 -.2 .1 -.45q0 .15 .12 .2q.12 .15 0 .25Z", "#b84a00", 0.02, "#f6b042"
            ),
        ],
        ("X", "#8a857e", 7),
        reach=0.6,
        named=lambda _: say("wreck"),
    ),
    "crater": Prop(
        [
            Stroke("M-.45 0a.45 .45 0 1 0 .9 0a.45 .45 0 1 0 -.9 0", "#a39a8e", 0.04, "#dcd7d0"),
            Stroke("M-.25 0a.25 .25 0 1 0 .5 0a.25 .25 0 1 0 -.5 0", "none", 0, "#a39a8e"),
        ],
        ("o", "#dcd7d0", 7),
        reach=0.6,
        named=lambda _: say("crater"),
    ),
}

SCENERY = Scenery(
    _note,
    _PROPS,
    distance=lambda length: say("{n:,} {n:inch|inches}", n=length),
    key_events={"holds", "secured", "mishap", "charge", "sweeping_advance", "waaagh", "plan"},
    deeds={
        "dominates": lambda n: say("scored {n} {n:time|times} on an objective", n=n),
        "falls_back": lambda _: say("fell back"),
    },
)
