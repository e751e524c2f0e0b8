"""`convoy`: the defender gets a share of its army's points out through the objective."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Ending, Task
from sim.games.warzone.rules.battle.victory.common import decide, send, spare_actions
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import able
from sim.tabletop.ground import ROAD
from sim.tabletop.rects import contains, in_zone, nearest_part

_JAMS = 2  # actions that a crowded road is expected to waste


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
        # The column moves as one, when its tail must: a head that stopped to fight would block it.
        spare = spare_actions(battle, chief, way_out, battle.terms.deadline)
        for figure in moves.troops(battle, battle.sides[DEFENDER]):
            own = spare_actions(battle, figure, way_out, battle.terms.deadline)
            if able(figure) and 0 <= own < spare:
                spare = own
        send(battle, Task.REACH, way_out, spare - _JAMS, not battle.sides[ATTACKER].active)
        battle.errand.tight = True
        for piece in span(battle.field.table.pieces, 0, battle.field.table.count):
            if piece.traits & ROAD and contains(piece.rect, way_out.x, way_out.y):
                battle.errand.fenced = True
                copy(battle.field.fence, piece.rect)
