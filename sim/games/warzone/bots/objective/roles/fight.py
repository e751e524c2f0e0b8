"""`fight` and `support`: shoot from the best spot at hand, and look for the enemy if none shows."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.knowledge import known, turns_left
from sim.games.warzone.bots.objective.mind import Mind
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import apart

_LEAST_PUNCH = 0.01  # of its cost: even one who can do no harm has somewhere to go


@kernel
def punch(battle: Battle, mind: Mind, figure: Figure) -> float:
    """The worth of one action at its best range, for each pas that it could walk instead."""
    field, stance = battle.field, mind.stances[figure.side]
    arms = mind.arms[figure.number]
    harm = armed.harm_of(field, arms, figure, stance.their_armour, stance.their_guard)
    worth = max(
        lanes.greatest(harm) * stance.their_wound, _LEAST_PUNCH * battle.kits[figure.number].cost
    )
    return worth / armed.pace_of(field, figure)


@inline_kernel
def face_enemy(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """Make the task's goal the enemy that matters most, or else the nearest. False if none."""
    task, foes, quarry = mind.task, mind.foes, mind.stances[figure.side].quarry
    quarry = mind.orders[figure.unit].prey if quarry == NOBODY else quarry
    if quarry != NOBODY and known(battle, battle.field.figures[quarry]):
        task.x, task.y = battle.field.figures[quarry].x, battle.field.figures[quarry].y
    elif foes.nearest != NOBODY:
        task.x, task.y = foes.lookouts.xs[foes.nearest], foes.lookouts.ys[foes.nearest]
    task.stop = 2 * CONTACT
    return foes.nearest != NOBODY


@kernel
def set_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    stance, task, shot = mind.stances[figure.side], mind.task, mind.shot
    doctrine = stance.doctrine
    if not face_enemy(battle, mind, figure) or not turns_left(battle):
        return
    if shot.target == NOBODY:
        eager = (
            0.0 if stance.surviving else doctrine.seeking * (1 + stance.quiet) + stance.pressure**2
        )
        task.pull = eager * punch(battle, mind, figure) * (1 if doctrine.bounds else 4)
    elif shot.score < doctrine.least_score:
        task.pull = 2 * punch(battle, mind, figure)
    elif apart(figure, battle.field.figures[shot.target]) > doctrine.range:
        task.pull, task.stop = 2 * punch(battle, mind, figure), doctrine.range
