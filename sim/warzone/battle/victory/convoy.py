"""`convoy`: the defender gets a share of its army's points out through the objective."""

from sim.core.kernel import kernel
from sim.tabletop.rects import in_zone, nearest_part
from sim.warzone.battle import moves
from sim.warzone.battle.state import ATTACKER, DEFENDER, Battle, Ending, Task
from sim.warzone.battle.victory.common import decide, send, spare_actions
from sim.warzone.field import Figure, State
from sim.warzone.figures import able


@kernel
def follow(battle: Battle, figure: Figure) -> None:
    """After a move."""
    if (
        figure.side == DEFENDER
        and able(figure)
        and in_zone(battle.terms.objective, figure.x, figure.y)
    ):
        moves.remove(battle, figure, State.SAFE)
        battle.sides[DEFENDER].points_safe += battle.kits[figure.number].cost
        battle.score.escaped += 1


@kernel
def review(battle: Battle) -> None:
    """The game stops as soon as its outcome cannot change."""
    side, left = battle.sides[DEFENDER], 0
    for figure in moves.troops(battle, side):
        left += battle.kits[figure.number].cost * (figure.state <= State.BURIED or figure.savable)
    needed = side.points * battle.field.laws.convoy.share
    if side.points_safe >= needed:
        decide(battle, DEFENDER, Ending.OBJECTIVE)
    elif side.points_safe + left < needed:
        decide(battle, ATTACKER, Ending.OBJECTIVE)


@kernel
def errand(battle: Battle, chief: Figure) -> None:
    if chief.side == DEFENDER:
        way_out = nearest_part(battle.terms.objective, chief.x, chief.y)
        # The squad's tail is a move behind its head.
        spare = spare_actions(battle, chief, way_out, battle.terms.deadline) - 1
        send(battle, Task.REACH, way_out, spare, not battle.sides[ATTACKER].active)
