"""The short moves that follow a combat: consolidating, and Hit and Run."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, spots
from sim.games.magamance.bots.objective.arms import size_up_all
from sim.games.magamance.bots.objective.duels import combat
from sim.games.magamance.bots.objective.mind import (
    Duty,
    Mind,
)
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.bots.objective.spots import MANNER
from sim.games.magamance.bots.objective.stepping import short_move
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules import combats
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import on_table
from sim.tabletop.geometry import heading, length


@kernel
def consolidate(battle: Battle, mind: Mind, unit: Unit) -> None:
    size_up_all(battle, mind)
    order = mind.orders[unit.number]
    if order.prey != NOBODY and battle.units[order.prey].place != Place.TABLE:
        order.pull = 0.0
    best = short_move(battle, mind, unit, battle.moment.inches)
    if best:
        combats.consolidate(battle, unit, mind.spots.aim_x[best], mind.spots.aim_y[best], MANNER)


@kernel
def hit_and_run(battle: Battle, mind: Mind, unit: Unit) -> None:
    """It leaves a combat that it is losing. Before its own turn it leaves any, to charge again."""
    size_up_all(battle, mind)
    order, foes = mind.orders[unit.number], battle.sides[1 - unit.side]
    edge, x, y = 0.0, 0.0, 0.0
    for enemy in span(battle.units, foes.first, foes.end):
        if enemy.combat == unit.combat and on_table(enemy):
            dealt, taken = combat(battle, mind, unit, enemy, False)
            edge += dealt * enemy.worth - taken * unit.worth
            x, y = x + unit.x - enemy.x, y + unit.y - enemy.y
    next_to_play = battle.active != unit.side
    goal_x, goal_y = spots.goal(battle, mind, unit, True)
    there, errands = (
        hold.is_there(battle, mind, unit),
        order.duty in (Duty.HOLD, Duty.CONTEST, Duty.LEAVE),
    )
    if errands and not there and length(goal_x - unit.x, goal_y - unit.y) > WALK:
        combats.break_off(battle, unit, goal_x, goal_y)
        return
    ending = not clock.sure_turns(battle) and (battle.active != battle.opener or not next_to_play)
    if (ending and there) or (edge >= 0 and not next_to_play):
        return
    dx, dy = heading(x, y)
    inches = 5.0 if edge >= 0 and unit.kind != Kind.BIKE else 3 * WALK
    combats.break_off(battle, unit, unit.x + dx * inches, unit.y + dy * inches)
