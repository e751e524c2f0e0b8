"""A figure's moves in a battle: leaving the table, and staying within command."""

from collections.abc import Iterable

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.spans import span
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Side
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Hold, State, Unit
from sim.games.warzone.rules.figures import able, approach, members, pace
from sim.tabletop.crowd import around, foes_about, gaps
from sim.tabletop.events import drawn
from sim.tabletop.geometry import heading, length, within
from sim.tabletop.rects import Rect, distance_to, in_zone, nearest_part, nearest_point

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
    if figure.undead or battle.commander == figure.number or battle.commander == NOBODY:
        return False
    chief = battle.field.figures[battle.commander]
    if within(x - chief.x, y - chief.y, command_distance(battle, battle.field.laws.combat.command)):
        return False
    entrenched = battle.terms.steadfast and figure.side == DEFENDER
    return not (entrenched and in_zone(battle.sides[DEFENDER].zone, figure.x, figure.y))


@kernel
def _held_by_enemy(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Whether a spot that is one move away has an enemy on it."""
    field = battle.field
    close = within(x - figure.x, y - figure.y, figure.move + CONTACT)
    if close & foes_about(field.crowd, figure.side, x, y, CONTACT):
        for index in range(around(field.crowd, x, y, CONTACT)):
            if field.figures[field.crowd.found[index]].side != figure.side:
                return True
    return False


@kernel
def go(battle: Battle, figure: Figure, x: float, y: float, stop: float = 0.0) -> bool:
    """One move toward (x, y), but no farther than keeps the figure within command."""
    field = battle.field
    dx, dy = heading(x - figure.x, y - figure.y)
    pas = min(float(pace(field, figure)), length(x - figure.x, y - figure.y) - stop)
    if pas < 0.05 or battle.doing.rooted:
        return False
    if stop < CONTACT and _held_by_enemy(battle, figure, x, y):
        return False  # it has to fight for the spot
    for share in (1.0, 0.5):
        if not beyond_command(
            battle, figure, figure.x + dx * pas * share, figure.y + dy * pas * share
        ):
            return approach(field, figure, x, y, stop, share)
    return False


@kernel
def go_into(battle: Battle, figure: Figure, area: Rect) -> bool:
    if not distance_to(area, figure.x, figure.y):
        return False
    x, y = nearest_point(area, figure.x, figure.y, -0.25)
    return go(battle, figure, x, y)


@kernel
def moves_to(figure: Figure, area: Rect, slowed: int) -> int:
    """Roughly how many moves it takes, allowing a little for detours."""
    return int(1.1 * distance_to(area, figure.x, figure.y) / max(figure.move + slowed, 1) + 0.95)


@kernel
def flee(battle: Battle, figure: Figure) -> bool:
    """The routed run for the edge nearest their own zone, and are lost there."""
    field, edge = battle.field, battle.field.table.half
    field.units[figure.unit].fenced = False
    home = nearest_part(battle.sides[figure.side].zone, figure.x, figure.y)
    dx, dy = (home.x, home.y) if home.x or home.y else (figure.x, figure.y)
    dx, dy = heading(dx * (abs(dx) > abs(dy)), dy * (abs(dx) <= abs(dy)))
    left = edge - figure.x * dx - figure.y * dy
    if left <= pace(field, figure):
        remove(battle, figure, State.FLED)
        return True
    return approach(field, figure, figure.x + dx * left, figure.y + dy * left, 0.0)
