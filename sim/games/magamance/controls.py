"""A mission's sliders and menus in the lab."""

from sim.core.experiments.offers import Menu, Panel, Slider
from sim.core.language import later

MISSION = Panel(
    later("A Magamance mission"),
    (Menu("mission", later("control::Mission"), lambda battle: battle.rules.missions),),
    of_each_side=(
        Menu("army", later("control::Army"), lambda battle: battle.armies),
        Slider(
            "points",
            later("control::Points"),
            range(100, 4001, 50),
            lambda battle, side: int(battle._points(side)),
        ),
        Menu("doctrine", later("control::Doctrine"), lambda battle: battle.doctrines),
    ),
)
