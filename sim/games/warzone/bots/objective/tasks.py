"""From a unit's role to what one of its figures is after."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import clear, copy
from sim.games.warzone.bots.objective.arms import speed_of
from sim.games.warzone.bots.objective.goals import airlift, demolition, escort, loot, prize
from sim.games.warzone.bots.objective.knowledge import is_few, is_precious
from sim.games.warzone.bots.objective.mind import NEVER, SMALL, Mind, Role
from sim.games.warzone.bots.objective.roles import assault, fight, hide, reach, rearguard, screen
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import Battle, Side
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.tabletop.geometry import within
from sim.tabletop.rects import contains, distance_to, nearest_point

# Of a figure's cost, what a move must gain. In an army's firefight, the threat map is too coarse
# for small gains to be real.
_FIDGET, _IN_A_FIREFIGHT = 0.002, 0.04
_THE_LAST = 2  # figures


@kernel
def brawls(battle: Battle, mind: Mind, figure: Figure) -> bool:
    role = mind.orders[figure.unit].role
    onward = role in (Role.ASSAULT, Role.FLANK) or (role == Role.RUSH and figure.undead)
    plain = not (mind.posts[figure.number].given or battle.kits[figure.number].objects)
    plain &= not mind.posts[figure.number].held
    return (
        onward and plain and not mind.arms[figure.number].reach and not is_precious(battle, figure)
    )


@inline_kernel
def _takes_care(battle: Battle, side: Side) -> bool:
    """What is left of an army gains nothing by it, unless one figure could still win the prize."""
    remnant = side.end - side.first > SMALL and side.active > _THE_LAST
    worth_it = not remnant or battle.terms.victory == Victory.PRIZE
    return is_few(side) and worth_it and battle.field.turn > 0


@inline_kernel
def _fidget(battle: Battle, mind: Mind, figure: Figure) -> float:
    task, side, cost = mind.task, battle.sides[figure.side], battle.kits[figure.number].cost
    errand = mind.orders[figure.unit].role > Role.FLANK or battle.terms.victory == Victory.LOOT
    if task.careful or (errand and task.pull):
        return _FIDGET * cost
    return _IN_A_FIREFIGHT * min(cost, side.points / (side.end - side.first))


@kernel
def set_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    task, orders, victory = mind.task, mind.orders[figure.unit], battle.terms.victory
    stance, side, role = mind.stances[figure.side], battle.sides[figure.side], orders.role
    clear(task)
    task.x, task.y, task.gate, task.partner = figure.x, figure.y, NOBODY, NOBODY
    task.zeal, task.life = 1.0, stance.life * mind.arms[figure.number].worth
    task.careful, task.brawls = _takes_care(battle, side), brawls(battle, mind, figure)
    if is_precious(battle, figure):
        task.life, task.careful = task.life + side.points / 2, True
    task.fenced, task.enough = orders.fenced, NEVER
    copy(task.fence, orders.fence)

    if mind.posts[figure.number].given:
        screen.set_task(battle, mind, figure)
        if mind.posts[figure.number].last and battle.field.turn:
            rearguard.let_them_pass(battle, mind, figure)
    elif role in (Role.HIDE, Role.KEEP_AWAY):
        hide.set_task(battle, mind, figure)
    elif role > Role.FLANK:
        reach.set_task(battle, mind, figure)
    elif mind.posts[figure.number].held:
        assault.hold_back(battle, mind, figure)
    elif task.brawls:
        pass
    elif role in (Role.ASSAULT, Role.FLANK):
        assault.set_task(battle, mind, figure)
    else:
        fight.set_task(battle, mind, figure)
    if task.fenced and role <= Role.FLANK and not contains(task.fence, task.x, task.y):
        # It is no use lining the edge of its ground, in view of an enemy who is out of range,
        # until the game stalls.
        reach_ = max(mind.arms[figure.number].reach, figure.move)
        task.pull *= distance_to(task.fence, task.x, task.y) <= reach_ or stance.quiet > 2
        task.x, task.y = nearest_point(task.fence, task.x, task.y, -0.1)

    if victory == Victory.LOOT:
        loot.adjust_task(battle, mind, figure)
    elif victory in (Victory.PRIZE, Victory.PLANS):
        prize.adjust_task(battle, mind, figure)
    elif victory == Victory.ESCORT and battle.field.turn:
        escort.adjust_task(battle, mind, figure)
    elif victory == Victory.DEMOLITION:
        demolition.adjust_task(battle, mind, figure)
    elif victory == Victory.AIRLIFT:
        airlift.adjust_task(battle, mind, figure)
    task.fidget = _fidget(battle, mind, figure)
    runs = task.pressing and not mind.posts[figure.number].given and task.partner == NOBODY
    runs &= role == Role.RUSH or is_precious(battle, figure)
    if (
        orders.bends
        and runs
        and not within(task.x - figure.x, task.y - figure.y, speed_of(battle.field, figure))
    ):
        task.x, task.y, task.stop = orders.by.x, orders.by.y, 0.0
