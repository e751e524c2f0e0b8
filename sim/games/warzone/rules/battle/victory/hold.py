"""`hold`: the defender needs one active fighter in the objective when the deadline comes."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.figures import able
from sim.tabletop.rects import in_zone


@kernel
def holders(battle: Battle) -> int:
    count = 0
    for figure in troops(battle, battle.sides[DEFENDER]):
        count += able(figure) and in_zone(battle.terms.objective, figure.x, figure.y)
    return count


@kernel
def verdict(battle: Battle) -> int:
    return DEFENDER if holders(battle) else ATTACKER
