"""Moving, lying down, getting up, and flight."""

from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.intrinsics import copy
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.activation import get_up
from sim.games.warzone.rules.battle import doors
from sim.games.warzone.rules.battle.actions import in_hand, may_act, spend, use_up
from sim.games.warzone.rules.battle.state import FAR, Battle
from sim.games.warzone.rules.battle.troops import beyond_command, remove
from sim.games.warzone.rules.field import NOBODY, Figure, Morale, State, Unit
from sim.games.warzone.rules.figures import apart, approach, everyone, pace, present
from sim.tabletop.events import MOVES, drawn
from sim.tabletop.geometry import HAIR, heading, length
from sim.tabletop.rects import Rect, nearest_part
from sim.tabletop.table import NO_PIECE

LIES_DOWN = drawn("goes_prone", "{who} goes prone", who="fighter")


@inline_kernel
def keep_within(battle: Battle, unit: Unit, area: Rect) -> None:
    """A player's own wish, and no rule: those of the unit who are in the area stop at its edge."""
    copy(battle.field.fence, area)
    unit.fenced = True


@inline_kernel
def roam(unit: Unit) -> None:
    unit.fenced = False


@rare_kernel
def _advances(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Whether (x, y) is nearer to the figure's nearest enemy."""
    nearest, least = figure, FAR
    for other in everyone(battle.field):
        if other.side != figure.side and present(other) and apart(figure, other) < least:
            nearest, least = other, apart(figure, other)
    return least < FAR and length(nearest.x - x, nearest.y - y) < least - HAIR


@rare_kernel
def _detours_back(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Whether (x, y) is within command, and the way there goes round something."""
    via_x, via_y = footing.next_stretch(battle.field, figure, figure.x, figure.y, x, y)
    return (via_x != x or via_y != y) and not beyond_command(battle, figure, x, y)


@kernel
def destination(
    battle: Battle, figure: Figure, x: float, y: float, stop: float = 0.0, share: float = 1.0
) -> tuple[float, float, bool]:
    """Where a move toward (x, y) would end, and whether the rules allow that.

    It ends no closer than `stop`, and goes a `share` of the figure's DEP at most.
    """
    field = battle.field
    pas = pace(field, figure) * min(share, 1.0)
    if pas <= 0:
        field.barred_by = NO_PIECE
        return figure.x, figure.y, False
    to_x, to_y, legal = footing.route(field, figure, x, y, max(stop, 0.0), pas)
    if legal and battle.go.astray and battle.go.figure == figure.number:
        chief = field.figures[battle.commander]
        nearer = length(chief.x - to_x, chief.y - to_y) < apart(chief, figure)
        legal = nearer or _detours_back(battle, figure, x, y)
    elif legal and field.units[figure.unit].morale != Morale.STEADY:
        legal = not _advances(battle, figure, to_x, to_y)
    return to_x, to_y, legal


@inline_kernel
def step_to(battle: Battle, figure: Figure, x: float, y: float) -> None:
    """For the actions that move a figure, once they have found (x, y) legal."""
    footing.stand_at(battle.field, figure, x, y)
    note(battle.field.dice, MOVES, figure.number, x, y)


@inline_kernel
def may_move(battle: Battle, figure: Figure) -> bool:
    """Whether it may move at all. Where to is for `destination` to say."""
    return in_hand(battle, figure) & (battle.go.foe == NOBODY)


@kernel
def move(
    battle: Battle, figure: Figure, x: float, y: float, stop: float = 0.0, share: float = 1.0
) -> bool:
    if not may_move(battle, figure):
        return False
    x, y, legal = destination(battle, figure, x, y, stop, share)
    if legal:
        use_up(battle)
        step_to(battle, figure, x, y)
    return legal


@inline_kernel
def may_go_prone(battle: Battle, figure: Figure) -> bool:
    return may_act(battle, figure) and not (figure.down or figure.altitude or figure.vehicle)


@kernel
def go_prone(battle: Battle, figure: Figure) -> bool:
    if not may_go_prone(battle, figure):
        return False
    if spend(battle, figure):
        figure.down = figure.lying = True
        note(battle.field.dice, LIES_DOWN, figure.number)
    return True


@inline_kernel
def may_stand(battle: Battle, figure: Figure) -> bool:
    return in_hand(battle, figure) and figure.down


@kernel
def stand(battle: Battle, figure: Figure) -> bool:
    if not may_stand(battle, figure):
        return False
    use_up(battle)
    get_up(battle.field, figure)
    return True


@kernel
def flee(battle: Battle, figure: Figure) -> bool:
    """One action of the routed, who run for the edge nearest their zone and are lost there.

    False if the figure gets nowhere.
    """
    field, bounds = battle.field, battle.field.table.bounds
    if figure.down:
        get_up(field, figure)
        return True
    roam(field.units[figure.unit])
    home = nearest_part(battle.sides[figure.side].zone, figure.x, figure.y)
    dx, dy = (home.x, home.y) if home.x or home.y else (figure.x, figure.y)
    dx, dy = heading(dx * (abs(dx) > abs(dy)), dy * (abs(dx) <= abs(dy)))
    left = (bounds.half_width if dx else bounds.half_depth) - figure.x * dx - figure.y * dy
    if left <= footing.stride(field, figure, pace(field, figure)):
        remove(battle, figure, State.FLED)
        return True
    field.barred_by = NO_PIECE
    if approach(field, figure, figure.x + dx * left, figure.y + dy * left, 0.0):
        return True
    door = field.table.pieces[max(field.barred_by, 0)]
    opens = field.barred_by != NO_PIECE and doors.is_shut(door) and doors.at_hand(figure, door)
    if opens:
        doors.swing(field, figure, door)
    return opens
