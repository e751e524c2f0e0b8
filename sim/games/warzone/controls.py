"""Warzone's sliders and menus in the app."""

from typing import Any

from sim.core.experiments.offers import EVEN, FAIR, HARD, Menu, OwnFile, Panel, Sheets, Slider
from sim.core.language import later
from sim.games.warzone.files.book_layout import BookLayout
from sim.games.warzone.keys.known_hazards import KnownHazards
from sim.reporting.results.army import as_read
from sim.tabletop import duel_controls


def _usual_points(battle: Any, side: str) -> int:
    order = battle.order()
    if side in order.barracks.lists:
        return int(order.barracks.points(side))
    return int(order.forces[order.sides.index(side)].allowance)


def _tables(game: Any) -> Sheets:
    return {} if game.environment == "none" else BookLayout(game).sheets(a_row_a_band=True)


_ENVIRONMENT = (
    Menu(
        "environment",
        later("control::Environment"),
        lambda game: [*game.rules.environments, "none"],
        file=OwnFile("environment", sheets=_tables),
    ),
    Slider(
        "level",
        later("control::Level"),
        range(11, 20),
        hint=later("11 is the hardest, and 19 the mildest."),
        when=lambda game: game.environment != "none",
    ),
    Menu("night", later("control::Night")),
)
_ARMY = OwnFile("warzone_army", as_read)
_FIGHTERS = Slider("squad.fighters", later("control::Fighters"), range(1, 21))

MARCH = Panel(
    later("A squad in an environment"),
    (
        *_ENVIRONMENT,
        _FIGHTERS,
        Slider("squad.survival", later("control::Survival bonus"), range(-3, 9)),
    ),
    topics=(HARD,),
)
HAZARD = Panel(
    later("One hazard"),
    (
        Menu("hazard", later("control::Hazard"), lambda game: KnownHazards(game).ids),
        _FIGHTERS,
        Slider("squad.spacing", later("control::Spacing, in pas"), [n / 2 for n in range(17)]),
    ),
    topics=(HARD,),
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
            file=_ARMY,
        ),
        Slider("points", later("control::Points"), range(100, 4001, 50), _usual_points),
        Menu("doctrine", later("control::Doctrine"), lambda battle: battle.doctrines),
    ),
    topics=(FAIR, EVEN),
)
SKIRMISH = duel_controls.panel(later("Two Warzone units"), _ARMY, later("control::Range, in pas"))
