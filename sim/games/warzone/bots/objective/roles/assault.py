"""`assault` and `flank`: close to the range of the side's plan, and take losses to get there."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective.arms import reach_of
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Role
from sim.games.warzone.bots.objective.roles.fight import face_enemy, punch
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.tabletop.geometry import heading, length
from sim.tabletop.rects import nearest_point

_WIDE = 7.0  # pas to one side of the enemy, for a unit that goes round


@kernel
def set_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    stance, task, orders = mind.stances[figure.side], mind.task, mind.orders[figure.unit]
    if not face_enemy(battle, mind, figure):
        return
    task.life /= stance.doctrine.boldness
    reach = reach_of(battle.field, mind.arms[figure.number], figure)
    if mind.shot.target != NOBODY:
        task.stop = max(min(stance.range, reach - 0.5, stance.doctrine.range), task.stop)
    # Each move made now leaves one more action for when it is there.
    task.pull = (stance.doctrine.drive + stance.pressure**2) * punch(battle, mind, figure)
    task.pull *= (1 + stance.quiet) if turns_left(battle) else 0.01
    if orders.role == Role.FLANK and length(task.x - figure.x, task.y - figure.y) > 2 * _WIDE:
        dx, dy = heading(task.x - orders.area.x, task.y - orders.area.y)
        wide = _WIDE if dy * (figure.x - task.x) > dx * (figure.y - task.y) else -_WIDE
        task.x, task.y = nearest_point(
            battle.field.table.bounds, task.x + dy * wide, task.y - dx * wide
        )
        task.stop = _WIDE / 2


@kernel
def split_up(battle: Battle, mind: Mind, side: int) -> None:
    """One unit for each enemy unit, where there is no time to go from one to the next."""
    own = battle.sides[side]
    if battle.terms.victory == Victory.ASSASSINATION:
        return
    for theirs in range(battle.field.unit_count):
        prey, hunter, least = mind.stocks[theirs], NOBODY, NEVER
        if own.first_unit <= theirs < own.end_unit or prey.chief == NOBODY:
            continue
        apart = 2 * length(prey.x - mind.enemy.x, prey.y - mind.enemy.y)
        if (mind.gap + apart) / mind.own.speed < turns_left(battle) or apart < mind.own.speed:
            continue
        for number in range(own.first_unit, own.end_unit):
            stock, orders = mind.stocks[number], mind.orders[number]
            away = length(stock.x - prey.x, stock.y - prey.y)
            free = stock.chief != NOBODY and orders.role == Role.ASSAULT and orders.prey == NOBODY
            hunter, least = (number, away) if free and away < least else (hunter, least)
        if hunter != NOBODY:
            mind.orders[hunter].prey = prey.chief
