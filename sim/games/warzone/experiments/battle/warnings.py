"""What a designer should know about their own armies and terrain. The stock ones raise nothing."""

from collections.abc import Iterator

from sim.core.errors import shown
from sim.core.experiments.file_keys import Loaded
from sim.core.language import later, name
from sim.games.warzone.experiments.battle.army_limits import breaches
from sim.games.warzone.experiments.battle.order_of_battle import OrderOfBattle
from sim.games.warzone.experiments.battle.settings import BattleSettings
from sim.games.warzone.keys.sides import Side

_STOCK = BattleSettings.model_fields


def has_own_armies(settings: BattleSettings) -> bool:
    sides = (side for side in vars(settings).values() if type(side) is Side)
    if any(isinstance(side.army, Loaded) for side in sides):
        return True
    return any(
        vars(settings)[key] != _STOCK[key].get_default(call_default_factory=True)
        for key in ("armies", "army_limits")
    )


def has_own_terrain(settings: BattleSettings) -> bool:
    shipped = _STOCK["rules"].get_default(call_default_factory=True).scenarios
    own = settings.rules.scenarios[settings.scenario]
    return bool(own.terrain) and own != shipped.get(settings.scenario)


def of_armies(order: OrderOfBattle) -> Iterator[str]:
    for force in order.forces:
        yield from order.barracks.warnings(force.name, force.allowance)
        for breach in breaches(force.bought, order.barracks.profiles, order.settings.army_limits):
            yield later(
                "The {side}'s army is played, but breaks a limit of the base rules: {limit}.",
                side=name(force.name),
                limit=breach,
            )


def of_terrain(order: OrderOfBattle) -> Iterator[str]:
    from sim.core.kernels.records import pack
    from sim.games.warzone.experiments.battle.packing import layout
    from sim.tabletop.scatter import Layout
    from sim.tabletop.survey import barren_lines

    lines = order.scenario.terrain
    for number in barren_lines(pack(Layout, **layout(order)), len(lines)):
        yield later(
            "The terrain line {line} lays nothing: its area is off the table, or earlier lines "
            "leave it no room. No building is scattered on a zone or the objective.",
            line=shown(lines[number]),
        )
