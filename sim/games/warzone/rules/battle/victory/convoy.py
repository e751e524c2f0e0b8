"""`convoy`: the defender gets a share of its army's points out through the objective."""

from sim.core.kernels.decorator import inline_kernel, kernel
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


@inline_kernel
def needed(battle: Battle) -> float:
    return battle.sides[DEFENDER].points * battle.field.laws.convoy.share


@kernel
def on_the_way(battle: Battle) -> int:
    """The points that may yet get through."""
    left = 0
    for figure in troops(battle, battle.sides[DEFENDER]):
        left += battle.kits[figure.number].cost * (figure.state <= State.BURIED or figure.savable)
    return left


@kernel
def review(battle: Battle) -> None:
    """The game stops as soon as its outcome cannot change."""
    through = battle.sides[DEFENDER].points_safe
    if through >= needed(battle):
        decide(battle, DEFENDER, Ending.OBJECTIVE)
    elif through + on_the_way(battle) < needed(battle):
        decide(battle, ATTACKER, Ending.OBJECTIVE)
