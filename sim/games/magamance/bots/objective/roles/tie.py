"""Charging an enemy that the unit cannot beat, to hold it in a combat while the turns run out."""

import math

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.objective import clock
from sim.games.magamance.bots.objective.arms import in_play
from sim.games.magamance.bots.objective.duels import blows_of, breaks, charge_worth
from sim.games.magamance.bots.objective.mind import Duty, Mind, by_size
from sim.games.magamance.bots.objective.roles import hold, screen
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import army, fearless, on_table, ready
from sim.tabletop.geometry import length

_NO_OTHER_HELP = 1.8  # what a tie is worth in a skirmish, against an army


@kernel
def _holds_for(battle: Battle, mind: Mind, unit: Unit, enemy: Unit) -> float:
    """The enemy's turns that it would take up, before it died or ran. Each has two rounds."""
    own, other = mind.arms[unit.number], mind.arms[enemy.number]
    taken = blows_of(battle, mind, enemy, unit, False)
    if taken > 0.5:
        return 0.0
    dealt = blows_of(battle, mind, unit, enemy, False)
    margin = max(taken / math.sqrt(own.frailty) - dealt / math.sqrt(other.frailty), 0.0)
    ends = taken + dealt + 0.02  # the chance, in a round
    if fearless(battle, unit):  # No Retreat
        ends += 0.5 * margin * math.sqrt(own.frailty)
    else:
        ends += min(margin, 1.0) * breaks(unit, -max(margin, 1.0))
    return max(1 - ends, 0.0) * (0.5 + 0.5 / ends)


@kernel
def _escapes(mind: Mind, friend: int, enemy: Unit) -> bool:
    """It is keeping away, and is fast enough to need no help."""
    lead = mind.arms[friend].speed - mind.arms[enemy.number].speed
    return mind.orders[friend].duty == Duty.HIDE and lead > max(WALK, enemy.longest / 2)


@kernel
def _thwarted(battle: Battle, mind: Mind, unit: Unit, enemy: Unit, held: float) -> float:
    """The worst that the enemy could still do to a friend or a marker, if held for so long."""
    stance, other, most, foes = mind.stances[unit.side], mind.arms[enemy.number], 0.0, 0
    turns = clock.turns_left(battle) + (unit.side == battle.opener)
    if enemy.kind >= Kind.MONSTER and not enemy.brawler and other.victim != unit.number:
        most = 0.5 * other.best * min(held, turns, 3.0)
        most *= not (other.victim != NOBODY and _escapes(mind, other.victim, enemy))
    for friend in army(battle, unit.side):
        if (
            enemy.brawler
            and on_table(friend)
            and not friend.combat
            and friend.number != unit.number
            and not _escapes(mind, friend.number, enemy)
        ):
            gap = length(friend.x - other.x, friend.y - other.y) - friend.spread - other.rim
            spare = turns - 1 - max(gap - other.lunge, 0.0) / other.speed
            if spare > -0.5:
                feared = screen.loss(battle, mind, enemy, friend)
                most = max(most, feared * min(held / (max(spare, 0.0) + 1), 1.0))
    for foe in army(battle, enemy.side):
        foes += in_play(foe) and (hold.scores(battle, foe) or hold.is_contested(battle))
    for number in range(battle.terms.marker_count * (foes > 0)):
        marker, wanted = (
            battle.terms.markers[number],
            stance.needs[number] < stance.marker_worth * 0.99,
        )
        way = length(marker.x - other.x, marker.y - other.y) - hold.reach(battle, mind, enemy)
        spare, counts = turns - way / other.speed, hold.is_contested(battle) and wanted
        if way > 1 and spare > -0.5 and (counts or hold.scores(battle, enemy)):
            share = min(held / (max(spare, 0.0) + 1), 1.0) / foes  # others may go in its place
            most = max(most, stance.marker_worth * share)
    return most


@kernel
def _tie_up(battle: Battle, mind: Mind, enemy: Unit) -> None:
    other, side, chosen, most, best_tie = mind.arms[enemy.number], 1 - enemy.side, NOBODY, 0.0, 0.0
    for unit in army(battle, side):
        own, order = mind.arms[unit.number], mind.orders[unit.number]
        gap = length(unit.x - other.x, unit.y - other.y) - own.rim - other.rim
        free = ready(unit) and not (unit.fleeing or order.asked or order.tie)
        near = gap < own.lunge + 0.5 * other.speed * enemy.brawler
        if not (free and near) or unit.kind == Kind.VEHICLE or order.duty == Duty.LEAVE:
            continue
        held = _holds_for(battle, mind, unit, enemy)
        if held > 0.5:
            tie = mind.stances[side].book.tying * _thwarted(battle, mind, unit, enemy, held)
            tie *= by_size(mind, 1.0, _NO_OTHER_HELP)
            gain = tie + charge_worth(battle, mind, unit, enemy, True)
            gain -= order.prize * (1.0 if hold.scores(battle, unit) else 0.5)
            gain -= (
                order.rank * min(held, clock.turns_left(battle) + 1) * (order.prey != enemy.number)
            )
            if order.duty == Duty.HIDE:  # it may not last the game
                gain -= own.bounty * min(clock.turns_left(battle) / (2 * held), 1.0)
            if gain > most and tie > 0:
                chosen, most, best_tie = unit.number, gain, tie
    if chosen != NOBODY:
        order = mind.orders[chosen]
        order.duty, order.prey, order.tie = Duty.ASSAULT, enemy.number, best_tie
        order.x, order.y, order.radius = other.x, other.y, other.rim + mind.arms[chosen].rim + 1.5
        order.pull, order.marker, order.prize = 0.5 * most / WALK, NOBODY, 0.0
        order.nerve = min(order.nerve, mind.stances[side].book.nerve)


@kernel
def tie_up(battle: Battle, mind: Mind, side: int) -> None:
    for enemy in army(battle, 1 - side):
        free = on_table(enemy) and not (enemy.combat or enemy.fleeing) and battle.turn > 0
        if (
            free
            and enemy.kind != Kind.VEHICLE
            and (enemy.brawler or enemy.kind >= Kind.MONSTER or battle.terms.marker_count > 0)
        ):
            _tie_up(battle, mind, enemy)
