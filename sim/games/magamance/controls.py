"""Magamance's sliders and menus in the app."""

from sim.core.experiments.offers import EVEN, FAIR, SEASON, Menu, OwnFile, Panel, Slider
from sim.core.language import later
from sim.reporting.results.army import as_read
from sim.tabletop import duel_controls

_ARMY = OwnFile("40k_army", as_read, endings=(".ros", ".rosz", ".json"))

MISSION = Panel(
    later("A Magamance mission"),
    (Menu("mission", later("control::Mission"), lambda battle: battle.rules.missions),),
    of_each_side=(
        Menu("army", later("control::Army"), lambda battle: battle.armies, file=_ARMY),
        Slider(
            "points",
            later("control::Points"),
            range(100, 4001, 50),
            lambda battle, side: int(battle._points(side)),
        ),
        Menu("doctrine", later("control::Doctrine"), lambda battle: battle.doctrines),
    ),
    topics=(FAIR, EVEN),
)
CLASH = duel_controls.panel(later("Two 40K units"), _ARMY, later("control::Range, in inches"))
LEAGUE = Panel(
    later("A Magamance season"),
    (
        Menu(
            "history",
            later("control::Results so far"),
            lambda _: ["none"],
            file=OwnFile("season"),
            hint=later("Without your club's sheet, a season starts afresh with made-up players."),
        ),
        Slider("evenings", later("control::Evenings in the season"), range(1, 53)),
    ),
    topics=(SEASON,),
)
