"""A campaign's sliders and menus in the lab."""

from sim.core.experiments.offers import Menu, Panel, Slider
from sim.core.language import later
from sim.games.ombre.keys.strategies import RANDOM

CAMPAIGN = Panel(
    later("An Ombre campaign"),
    (Slider("turns", later("control::Turns"), range(1, 13)),),
    of_each_side=(
        Menu("strategy", later("control::Strategy"), lambda ombre: [RANDOM, *ombre.strategies]),
    ),
)
