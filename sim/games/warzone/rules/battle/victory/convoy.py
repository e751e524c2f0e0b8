"""`convoy`: the defender gets a share of its army's points out through the objective."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Ending
from sim.games.warzone.rules.battle.troops import remove, troops
from sim.games.warzone.rules.battle.victory.common import decide
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import able
from sim.tabletop.rects import in_zone


@kernel
def follow(battle: Battle, figure: Figure) -> None:
    """After a move."""
    if (
        figure.side == DEFENDER
        and able(figure)
        and in_zone(battle.terms.objective, figure.x, figure.y)
    ):
        remove(battle, figure, State.SAFE)
        battle.sides[DEFENDER].points_safe += battle.kits[figure.number].cost
        battle.score.escaped += 1


@kernel
def review(battle: Battle) -> None:
    """The game stops as soon as its outcome cannot change."""
    side, left = battle.sides[DEFENDER], 0
    for figure in troops(battle, side):
        left += battle.kits[figure.number].cost * (figure.state <= State.BURIED or figure.savable)
    needed = side.points * battle.field.laws.convoy.share
    if side.points_safe >= needed:
        decide(battle, DEFENDER, Ending.OBJECTIVE)
    elif side.points_safe + left < needed:
        decide(battle, ATTACKER, Ending.OBJECTIVE)
