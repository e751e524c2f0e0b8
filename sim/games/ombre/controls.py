"""A campaign's sliders and menus in the app."""

from typing import Any

from sim.core.experiments.offers import BEST, Menu, OwnFile, Panel, Slider
from sim.core.language import later
from sim.games.ombre.viewer import plan_map
from sim.reporting.html import display


def _as_read(ombre: Any, file: str) -> str:
    return display.picture(plan_map.bare(ombre._map(), ombre.coalitions))


_MAP = OwnFile("map", _as_read, endings=(".txt",))
_PLANNING = later("Does each coalition choose as it acts, or do all write their orders first?")

CAMPAIGN = Panel(
    later("An Ombre campaign"),
    (
        Slider("coalitions", later("control::Coalitions"), range(2, 9)),
        Slider("turns", later("control::Turns"), range(1, 13)),
        Menu("rulings.planning", later("control::Planning"), hint=_PLANNING),
        Menu("map", later("control::Map"), lambda _: ["blocks", "pinwheel", "ring"], file=_MAP),
    ),
    topics=(BEST,),
    glosses={
        "random": later("Acts at random."),
        "raider": later("Conquers whenever it can."),
        "greedy": later("Takes what adds most power now."),
        "builder": later("Raises cities early."),
        "turtle": later("Shelters behind generators."),
        "investor": later("Builds mines and factories."),
        "regicide": later("Attacks the strongest rival."),
        "lookahead": later("Tries a few options first."),
        "expert": later("Plays for its chance of winning."),
    },
)
