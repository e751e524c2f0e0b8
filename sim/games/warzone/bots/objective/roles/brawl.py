"""A figure with no gun, in an assault or a rush: it runs at its goal, and strikes whom it meets."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective import ways
from sim.games.warzone.bots.objective.knowledge import guessed_place, list_markers, unknown
from sim.games.warzone.bots.objective.mind import Mind, Role
from sim.games.warzone.bots.objective.survey import nearest_target
from sim.games.warzone.bots.objective.targets import blow_worth
from sim.games.warzone.bots.objective.walls import clear_the_way
from sim.games.warzone.rules.battle import actions, melee, moves
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.victory import barricades
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import everyone
from sim.games.warzone.rules.footing import can_stand
from sim.tabletop.geometry import heading, within
from sim.tabletop.rects import contains

_BEHIND = 2.0  # pas


@kernel
def _find_goal(battle: Battle, mind: Mind, figure: Figure, enemy: int) -> bool:
    """The objective, until it is there. Then, or with none, the enemy."""
    task, orders, quarry = mind.task, mind.orders[figure.unit], mind.stances[figure.side].quarry
    if task.pull and (task.pressing or orders.role == Role.RUSH):
        return True
    if orders.bends and not within(orders.by.x - figure.x, orders.by.y - figure.y, CONTACT):
        task.x, task.y = orders.by.x, orders.by.y
        return True
    quarry = orders.prey if quarry == NOBODY else quarry
    enemy = quarry if quarry != NOBODY and mind.worths[quarry] else enemy
    if enemy != NOBODY:
        foe = battle.field.figures[enemy]
        task.x, task.y, task.stop = foe.x, foe.y, 1.5 * CONTACT
        friend = actions.foe(battle, foe) if mind.unseen[enemy] >= 1 else NOBODY
        if friend != NOBODY:  # there is no room on the side where it is fighting
            dx, dy = heading(
                foe.x - battle.field.figures[friend].x, foe.y - battle.field.figures[friend].y
            )
            if can_stand(battle.field, figure, foe.x + _BEHIND * dx, foe.y + _BEHIND * dy, CONTACT):
                task.x, task.y, task.stop = foe.x + _BEHIND * dx, foe.y + _BEHIND * dy, 0.0
        return True
    for foe in everyone(battle.field):
        if foe.side != figure.side and unknown(battle, foe):
            markers = list_markers(battle, foe.side)
            task.x, task.y = guessed_place(battle, foe, markers, figure.x, figure.y)
            return True
    return False


@kernel
def _charge(battle: Battle, mind: Mind, figure: Figure, number: int) -> bool:
    if number == NOBODY:
        return False
    enemy = battle.field.figures[number]
    if not melee.within_charge(battle, figure, enemy) or not blow_worth(
        battle, mind, figure, enemy, True
    ):
        return False
    if melee.charge(battle, figure, enemy):
        mind.recharts = True
        return True
    mind.unseen[number] += battle.kits[number].engaged
    return False


@kernel
def act(battle: Battle, mind: Mind, figure: Figure) -> bool:
    task, enemy = mind.task, nearest_target(battle, mind, figure)
    if task.rooted:
        return False
    if figure.down:
        return moves.stand(battle, figure)
    if not task.pressing and _charge(battle, mind, figure, enemy):
        return True
    if not _find_goal(battle, mind, figure, enemy):
        return False
    if battle.place.fresh or (task.partner != enemy and not task.pull):
        task.partner = enemy
        ways.choose_way(battle, mind, figure)
    if task.gate != NOBODY and barricades.pull(battle, figure, battle.gates[task.gate]):
        return True
    x, y, stop = ways.next_point(battle, mind, figure)
    if moves.move(battle, figure, x, y, stop):
        mind.rethink = task.pull > 0 and contains(mind.orders[figure.unit].area, figure.x, figure.y)
        return True
    return clear_the_way(battle, figure) or _charge(battle, mind, figure, enemy)
