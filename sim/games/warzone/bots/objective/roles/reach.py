"""`rush`, `hold` and `relay`: be in an area, and be there in time."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import routes
from sim.games.warzone.bots.objective.arms import pace_of
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Orders, Role
from sim.games.warzone.bots.objective.roles.fight import punch
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop.rects import contains, distance_to, nearest_point

_ABOVE_ALL = 3.0  # the worth of a pas, in lives of the figure
_FOR_JAMS = 1  # actions that it keeps in hand
_USUAL_DETOUR, _WORST_DETOUR = 1.4, 2.5


@inline_kernel
def press(battle: Battle, mind: Mind, figure: Figure, x: float, y: float, stop: float) -> None:
    """Nothing counts beside getting to (x, y)."""
    task = mind.task
    task.x, task.y, task.stop, task.pressing, task.enough = x, y, stop, True, NEVER
    task.pull = _ABOVE_ALL * (
        task.life + battle.kits[figure.number].cost + 30 * punch(battle, mind, figure)
    )


@kernel
def _spare_actions(battle: Battle, mind: Mind, figure: Figure, orders: Orders, kept: int) -> int:
    """What it can waste and still be in its area in time, if it keeps so many in hand.

    With none to waste, it does not work out how late it is.
    """
    area, pace = orders.area, pace_of(battle.field, figure)
    left, away = (
        routes.actions_until(battle, figure, orders.due),
        distance_to(area, figure.x, figure.y),
    )
    at_worst = _WORST_DETOUR * away / pace
    if left - at_worst > 3 * figure.full_actions or not at_worst or not present(figure):
        return left - int(at_worst) - kept
    if left - kept <= routes.whole_moves(away, pace):
        return 0
    if mind.task.brawls and not mind.task.careful:  # one of a horde plots no way
        return left - kept - routes.whole_moves(_USUAL_DETOUR * away, pace)
    x, y = nearest_point(area, figure.x, figure.y, -0.1)
    return left - kept - routes.moves_to(battle, mind.route, figure, x, y, 0.0)


@kernel
def set_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    task, orders = mind.task, mind.orders[figure.unit]
    doctrine, area = mind.stances[figure.side].doctrine, orders.area
    if contains(area, figure.x, figure.y):
        task.x, task.y = figure.x, figure.y
        return
    # One who is to stay goes a little way in, so that the others have room behind it.
    x, y = nearest_point(area, figure.x, figure.y, -1.2 if orders.role == Role.HOLD else -0.25)
    owed = 0  # moves that it must make this turn
    if orders.due and not orders.pressing:
        kept = doctrine.slack + orders.early + _FOR_JAMS * (battle.sides[figure.side].active > 1)
        owed = figure.actions + 1 - _spare_actions(battle, mind, figure, orders, kept)
    if orders.pressing or owed > 0:
        press(battle, mind, figure, x, y, 0.0)
        if 0 < owed <= figure.actions:
            stride = routes.stride_on(battle.field, figure, figure.ground)
            task.enough, task.pressing = max(owed - figure.down, 0) * stride, False
    else:
        haste = doctrine.haste + mind.stances[figure.side].contest * (mind.shot.target == NOBODY)
        task.x, task.y, task.pull = x, y, haste * punch(battle, mind, figure)
