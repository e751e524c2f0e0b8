"""`hold`: the defender needs one active fighter in the objective when the deadline comes."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.rules.battle.moves import troops
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Task
from sim.games.warzone.rules.battle.victory.common import send
from sim.games.warzone.rules.field import Figure
from sim.games.warzone.rules.figures import able
from sim.tabletop.rects import in_zone, nearest_part


@kernel
def errand(battle: Battle, chief: Figure) -> None:
    """The attacker has only to kill."""
    if chief.side == DEFENDER:
        send(battle, Task.HOLD, nearest_part(battle.terms.objective, chief.x, chief.y))


@kernel
def verdict(battle: Battle) -> int:
    for figure in troops(battle, battle.sides[DEFENDER]):
        if able(figure) and in_zone(battle.terms.objective, figure.x, figure.y):
            return DEFENDER
    return ATTACKER
