"""`rearguard`: hold up those who chase the runners, in a gap or else by getting in their way."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.mind import FEW, Mind, Role
from sim.games.warzone.bots.objective.roles.screen import block_gaps
from sim.games.warzone.bots.objective.survey import nearest_target
from sim.games.warzone.rules.battle import melee, moves
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure


@inline_kernel
def could_help(mind: Mind) -> bool:
    """An army with guns is not held up by a few bases in a gap."""
    return mind.enemy.brawls or mind.own.figures <= FEW


@kernel
def cover(
    battle: Battle, mind: Mind, side: int, x: float, y: float, to_x: float, to_y: float
) -> bool:
    """In a gap behind runners at (x, y), or one that they will pass on their way out."""
    behind = block_gaps(battle, mind, side, x, y, Role.REARGUARD)
    return behind or block_gaps(battle, mind, side, to_x, to_y, Role.REARGUARD)


@kernel
def leave_behind(battle: Battle, mind: Mind, side: int) -> None:
    """Every unit that has nothing else to do."""
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        if given.is_free(mind, number):
            given.send(mind.orders[number], Role.REARGUARD, battle.field.table.bounds, 0, False)


@kernel
def tie_down(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """With no post and no shot, it charges a pursuer who has no gun, who must then break away."""
    if mind.posts[figure.number].given or mind.shot.target != NOBODY:
        return False
    number = nearest_target(battle, mind, figure)
    if number == NOBODY or mind.arms[number].reach:
        return False
    enemy = battle.field.figures[number]
    if melee.charge(battle, figure, enemy) or moves.stand(battle, figure):
        return True
    return moves.move(battle, figure, enemy.x, enemy.y, 1.5 * CONTACT)
