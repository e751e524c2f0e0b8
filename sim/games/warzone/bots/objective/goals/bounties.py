"""What killing a figure is worth beyond its points, because of what it is about to do."""

from sim.core.kernels.decorator import inline_kernel
from sim.games.warzone.bots.objective.knowledge import is_precious, turns_left
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.battle.victory import airlift
from sim.games.warzone.rules.field import Figure
from sim.tabletop.rects import distance_to

A_D20 = 10.5  # on average

_DECISIVE = 0.5  # of its side's points, for a figure that the game rests on
_AT_THE_GOAL = 3.0  # times its cost


@inline_kernel
def bounty(battle: Battle, enemy: Figure) -> float:
    victory, kit = battle.terms.victory, battle.kits[enemy.number]
    if is_precious(battle, enemy):
        return max(_DECISIVE * battle.sides[enemy.side].points, 8.0 * kit.cost)
    if victory == Victory.LOOT:
        return kit.objects * A_D20 * battle.terms.objects.home_points
    bound = kit.explosives or (victory == Victory.CONVOY and enemy.side == DEFENDER)
    bound |= victory == Victory.DEMOLITION and battle.score.charges > 0
    bound |= victory == Victory.PRIZE
    bound |= victory == Victory.HOLD and enemy.side == DEFENDER and turns_left(battle) < 2
    if victory == Victory.AIRLIFT:
        soon = battle.field.turn >= battle.terms.airlift.first_landing - 1
        if soon and airlift.on_pad(battle, enemy):
            return 2 * _AT_THE_GOAL * kit.cost
        bound = enemy.side == ATTACKER
    if not bound:
        return 0.0
    turns = distance_to(battle.terms.objective.rects[0], enemy.x, enemy.y)
    turns /= max(enemy.move * enemy.full_actions, 1)
    return _AT_THE_GOAL * kit.cost / (1 + 2 * turns * turns)
