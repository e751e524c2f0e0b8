"""A side's figures: finding them, who commands them, and taking them off the table."""

from collections.abc import Iterable

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.spans import span
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Side
from sim.games.warzone.rules.field import NOBODY, Figure, Hold, State, Unit
from sim.games.warzone.rules.figures import able, members
from sim.tabletop.crowd import gaps
from sim.tabletop.events import drawn
from sim.tabletop.geometry import within
from sim.tabletop.rects import in_zone

LEAVES = drawn("leaves", "{who} is {state}, and leaves the table", who="fighter", state=State)


@inline_kernel
def troops(battle: Battle, side: Side) -> Iterable[Figure]:
    return span(battle.field.figures, side.first, side.end)


@kernel
def troops_near(battle: Battle, side: Side, x: float, y: float, radius: float) -> int:
    """Count in `battle.nearby`, in order, all who may be that near, whether present or not."""
    count = 0
    for first in range(side.first, side.end, lanes.WIDTH):
        near = gaps(battle.field.crowd, first, x, y) <= (radius + 0.01) ** 2
        near = near and near & lanes.before(side.end - first)
        while near:
            battle.nearby[count], count, near = (
                first + lanes.lowest(near),
                count + 1,
                near & near - 1,
            )
    return count


@inline_kernel
def nearby(battle: Battle, index: int) -> Figure:
    return battle.field.figures[battle.nearby[index]]


@kernel
def remove(battle: Battle, figure: Figure, state: State) -> None:
    figure.state, figure.hold, figure.actions = state, Hold.FREE, 0
    footing.take_off(battle.field, figure)
    note(battle.field.dice, LEAVES, figure.number, state)


@kernel
def commander(battle: Battle, unit: Unit) -> int:
    """The first figure that can act."""
    for figure in members(battle.field, unit):
        if able(figure):
            return figure.number
    return NOBODY


@inline_kernel
def command_distance(battle: Battle, distance: float) -> float:
    laws = battle.field.laws
    return max(distance + laws.night.command * laws.dark, 1.5)


@inline_kernel
def beyond_command(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Whether a figure of the unit that is acting would be out of command at (x, y)."""
    if figure.undead or battle.commander == figure.number or battle.commander == NOBODY:
        return False
    chief = battle.field.figures[battle.commander]
    if within(x - chief.x, y - chief.y, command_distance(battle, battle.field.laws.combat.command)):
        return False
    entrenched = battle.terms.steadfast and figure.side == DEFENDER
    return not (entrenched and in_zone(battle.sides[DEFENDER].zone, figure.x, figure.y))


@inline_kernel
def hidden(battle: Battle, figure: Figure) -> bool:
    """Under a marker: its enemies do not know that it is there."""
    return battle.hiding > 0 and battle.squads[figure.unit].hidden
