"""Flares, which lift the night from a large template until the turn ends."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import tenths
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import MAX_MARKERS, Figure
from sim.tabletop.events import drawn
from sim.tabletop.geometry import within
from sim.tabletop.rects import contains

LIGHTS = drawn(
    "flare",
    "{who} fires a flare, which lights {radius} pas around ({x}, {y})",
    who="fighter",
    x=tenths,
    y=tenths,
    radius=tenths,
)
BURN_OUT = drawn("flares_out", "the flares burn out")


@inline_kernel
def may_fire_flare(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """It is fired into the air, and needs no sight of the spot."""
    field = battle.field
    return (
        actions.may_act(battle, figure)
        and field.laws.dark
        and battle.kits[figure.number].flares > 0
        and field.flare_count < MAX_MARKERS
        and within(x - figure.x, y - figure.y, field.laws.combat.flare_range)
        and contains(field.table.bounds, x, y)
    )


@kernel
def fire_flare(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """It gives the unit away, as a shot does."""
    if not may_fire_flare(battle, figure, x, y):
        return False
    field = battle.field
    if actions.spend(battle, figure):
        flare = field.flares[field.flare_count]
        flare.x, flare.y, field.units[figure.unit].fired = x, y, True
        field.flare_count += 1
        battle.kits[figure.number].flares -= 1
        note(field.dice, LIGHTS, figure.number, x, y, field.laws.base.large_template / 2)
    return True


@inline_kernel
def end_turn(battle: Battle) -> None:
    if battle.field.flare_count:
        battle.field.flare_count = 0
        note(battle.field.dice, BURN_OUT)
