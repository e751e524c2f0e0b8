"""Putting a cheap unit between a charge and a friend who is worth more."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, ways
from sim.games.magamance.bots.objective.arms import in_play, will_deploy
from sim.games.magamance.bots.objective.duels import combat, worth_of
from sim.games.magamance.bots.objective.mind import Duty, Mind, Order, by_size
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules.paces import WALK, flies, is_tank
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, on_table
from sim.tabletop.geometry import heading, length

_STAND_OFF = 3.0  # from the friend, so that one charge cannot reach both
_ALL_IT_HAS = 3.0  # what a screen is worth in a skirmish, where no other friend is charged instead


@kernel
def loss(battle: Battle, mind: Mind, enemy: Unit, unit: Unit) -> float:
    """To that enemy's charge. A unit in a combat also stops firing."""
    dealt, taken = combat(battle, mind, enemy, unit, True)
    silenced = mind.orders[unit.number].output * (unit.kind != Kind.VEHICLE and not unit.brawler)
    lost = worth_of(mind.arms[unit.number], 1.5 * dealt) + silenced
    return lost - worth_of(mind.arms[enemy.number], taken)


@kernel
def _ward(battle: Battle, mind: Mind, enemy: Unit, first: int, end: int) -> tuple[int, float]:
    """The friend who has most to fear from it within two turns, in a charge or for its marker."""
    other, ward, most = mind.arms[enemy.number], NOBODY, 0.0
    ending = battle.turn > 0 and not clock.sure_turns(battle) and enemy.side != battle.opener
    for friend in span(battle.units, first, end):
        if on_table(friend) and not (friend.combat or friend.fleeing):
            gap = length(friend.x - other.x, friend.y - other.y) - friend.spread - other.rim
            if gap < other.lunge + by_size(mind, 1.0 * ending, 1.0) * other.speed:
                feared = max(loss(battle, mind, enemy, friend), 0.0) * enemy.brawler
                feared *= 1.0 if gap < other.lunge else 0.6
                if ending and gap < other.speed + WALK and hold.scores(battle, friend):
                    feared += mind.orders[friend.number].prize * hold.is_there(battle, mind, friend)
                if feared > most:
                    ward, most = friend.number, feared
    return ward, most


@kernel
def post(order: Order, x: float, y: float, worth: float) -> None:
    order.duty, order.radius, order.nerve = Duty.SCREEN, 0.5, 0.1
    order.x, order.y, order.pull = x, y, worth / 2


@kernel
def _screen(battle: Battle, mind: Mind, enemy: Unit, ward: Unit, feared: float) -> None:
    other = mind.arms[enemy.number]
    saved = feared * mind.stances[ward.side].book.screening * by_size(mind, 1.0, _ALL_IT_HAS)
    dx, dy = heading(other.x - ward.x, other.y - ward.y)
    room = length(other.x - ward.x, other.y - ward.y) - ward.spread - other.rim
    dear = mind.arms[ward.number].stake + mind.arms[ward.number].bounty
    chosen, most, best_x, best_y = NOBODY, 0.0, 0.0, 0.0
    for unit in army(battle, ward.side):
        own, order = mind.arms[unit.number], mind.orders[unit.number]
        cheap = own.stake + own.bounty < 0.7 * dear
        cheap = cheap and (own.might < 1.2 * ward.worth or not clock.sure_turns(battle))
        if mind.few == 1 and in_play(unit) and not cheap:  # it may stand the charge better
            cheap = loss(battle, mind, enemy, unit) < 0.3 * feared
        free = cheap and order.duty != Duty.SCREEN and unit.cargo == NOBODY and not order.asked
        free = free and not (order.duty == Duty.ASSAULT and order.prey == enemy.number)
        waiting = unit.place == Place.RESERVE and will_deploy(battle, unit)
        able = waiting or (on_table(unit) and not (unit.combat or unit.fleeing or unit.pinned))
        if free and able and unit.number != ward.number and room > own.rim + 1:
            apart = min(_STAND_OFF, max(room - 2 * own.rim - 1, -0.5 * own.rim))
            ahead = ward.spread + own.rim + apart
            x, y = ward.x + dx * ahead, ward.y + dy * ahead
            inches = ways.to(battle, mind, unit, x, y)
            if inches < own.speed * (1 if room < other.lunge else 2):
                forgone = own.best * (1.0 if unit.planted else 0.3) * (inches > 1)
                forgone += order.prize * (0.3 if clock.sure_turns(battle) else 1.0)
                forgone += 0.5 * loss(battle, mind, enemy, unit)
                width = min(own.rim / (0.5 * ward.spread + 1.5), 1.0)
                if saved * width - forgone > most:
                    chosen, most = unit.number, saved * width - forgone
                    best_x, best_y = x, y
    if chosen != NOBODY:
        post(mind.orders[chosen], best_x, best_y, most)


@kernel
def post_screens(battle: Battle, mind: Mind, side: int, first: int, end: int) -> None:
    """For its units with these numbers."""
    for enemy in army(battle, 1 - side):
        feared = enemy.brawler or (battle.terms.marker_count > 0 and not clock.sure_turns(battle))
        comes = in_play(enemy) and feared and mind.arms[enemy.number].presence == 1
        if comes and not (flies(enemy) or is_tank(enemy)):
            ward, feared_loss = _ward(battle, mind, enemy, first, end)
            if ward != NOBODY and mind.orders[ward].duty != Duty.SCREEN:
                _screen(battle, mind, enemy, battle.units[ward], feared_loss)
