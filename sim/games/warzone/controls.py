"""Warzone's sliders and menus in the lab."""

from typing import Any

from sim.core.experiments.offers import Menu, Panel, Slider
from sim.core.language import later
from sim.games.warzone.keys.known_hazards import KnownHazards


def _usual_points(battle: Any, side: str) -> int:
    order = battle.order()
    if side in order.barracks.lists:
        return int(order.barracks.points(side))
    return int(order.forces[order.sides.index(side)].allowance)


_ENVIRONMENT = (
    Menu(
        "environment",
        later("control::Environment"),
        lambda game: [*game.rules.environments, "none"],
    ),
    Slider("level", later("control::Level"), range(11, 20)),
    Menu("night", later("control::Night")),
)
_FIGHTERS = Slider("squad.fighters", later("control::Fighters"), range(1, 21))

MARCH = Panel(
    later("A squad in an environment"),
    (
        *_ENVIRONMENT,
        _FIGHTERS,
        Slider("squad.survival", later("control::Survival bonus"), range(-3, 9)),
    ),
)
HAZARD = Panel(
    later("One hazard"),
    (
        Menu("hazard", later("control::Hazard"), lambda game: KnownHazards(game).ids),
        _FIGHTERS,
        Slider("squad.spacing", later("control::Spacing"), [halves / 2 for halves in range(17)]),
    ),
)
BATTLE = Panel(
    later("A Warzone battle"),
    (
        Menu(
            "scenario",
            later("control::Scenario"),
            lambda battle: battle.rules.scenarios,
            resets_sides=True,
        ),
        *_ENVIRONMENT,
    ),
    of_each_side=(
        Menu(
            "army",
            later("control::Army"),
            lambda battle: battle.armies,
            unset=later("The scenario's own"),
        ),
        Slider("points", later("control::Points"), range(100, 4001, 50), _usual_points),
        Menu("doctrine", later("control::Doctrine"), lambda battle: battle.doctrines),
    ),
)
