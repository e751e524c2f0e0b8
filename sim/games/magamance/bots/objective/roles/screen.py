"""Putting a cheap unit between a charge and a friend who is worth more."""

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.objective import clock, ways
from sim.games.magamance.bots.objective.arms import in_play, will_deploy
from sim.games.magamance.bots.objective.duels import combat, worth_of
from sim.games.magamance.bots.objective.mind import Duty, Mind
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules.paces import WALK, flies, is_tank
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, on_table
from sim.tabletop.geometry import heading, length

_STAND_OFF = 3.0  # from the friend, so that one charge cannot reach both


@kernel
def _loss(battle: Battle, mind: Mind, enemy: Unit, unit: Unit) -> float:
    """To that enemy's charge. A unit in a combat also stops firing."""
    dealt, taken = combat(battle, mind, enemy, unit, True)
    silenced = mind.orders[unit.number].output * (unit.kind != Kind.VEHICLE and not unit.brawler)
    lost = worth_of(mind.arms[unit.number], 1.5 * dealt) + silenced
    return lost - worth_of(mind.arms[enemy.number], taken)


@kernel
def _ward(battle: Battle, mind: Mind, enemy: Unit) -> tuple[int, float]:
    """The friend who has most to fear from it within two turns, in a charge or for its marker."""
    other, ward, most = mind.arms[enemy.number], NOBODY, 0.0
    ending = battle.turn > 0 and not clock.sure_turns(battle) and enemy.side != battle.opener
    for friend in army(battle, 1 - enemy.side):
        if on_table(friend) and not (friend.combat or friend.fleeing):
            gap = length(friend.x - other.x, friend.y - other.y) - friend.spread - other.rim
            if gap < other.lunge + other.speed:
                loss = _loss(battle, mind, enemy, friend) * enemy.brawler
                loss = max(loss, 0.0) * (1.0 if gap < other.lunge else 0.6)
                if ending and gap < other.speed + WALK and hold.scores(battle, friend):
                    loss += mind.orders[friend.number].prize * hold.is_there(battle, mind, friend)
                if loss > most:
                    ward, most = friend.number, loss
    return ward, most


@kernel
def _screen(battle: Battle, mind: Mind, enemy: Unit, ward: Unit, loss: float) -> None:
    other, book = mind.arms[enemy.number], mind.stances[ward.side].book
    dx, dy = heading(other.x - ward.x, other.y - ward.y)
    room = length(other.x - ward.x, other.y - ward.y) - ward.spread - other.rim
    dear = mind.arms[ward.number].stake + mind.arms[ward.number].bounty
    chosen, most, post = NOBODY, 0.0, (0.0, 0.0)
    for unit in army(battle, ward.side):
        own, order = mind.arms[unit.number], mind.orders[unit.number]
        cheap = own.stake + own.bounty < 0.7 * dear
        free = cheap and order.duty != Duty.SCREEN and unit.cargo == NOBODY and not order.asked
        waiting = unit.place == Place.RESERVE and will_deploy(battle, unit)
        able = waiting or (on_table(unit) and not (unit.combat or unit.fleeing or unit.pinned))
        if free and able and unit.number != ward.number and room > own.rim + 1:
            ahead = (
                ward.spread + own.rim + min(_STAND_OFF, max(room - 2 * own.rim - 1, -0.5 * own.rim))
            )
            x, y = ward.x + dx * ahead, ward.y + dy * ahead
            inches = ways.to(battle, mind, unit, x, y)
            if inches < own.speed * (1 if room < other.lunge else 2):
                forgone = own.best * (unit.planted and inches > 1) + 0.3 * order.prize
                width = min(own.rim / (0.5 * ward.spread + 1.5), 1.0)
                gain = (
                    book.screening * loss * width - 0.5 * _loss(battle, mind, enemy, unit) - forgone
                )
                if gain > most:
                    chosen, most, post = unit.number, gain, (x, y)
    if chosen != NOBODY:
        order = mind.orders[chosen]
        order.duty, order.radius, order.nerve = Duty.SCREEN, 0.5, 0.1
        order.x, order.y = post
        order.pull = most / 2


@kernel
def post_screens(battle: Battle, mind: Mind, side: int) -> None:
    for enemy in army(battle, 1 - side):
        feared = enemy.brawler or (battle.terms.marker_count > 0 and not clock.sure_turns(battle))
        comes = in_play(enemy) and feared and mind.arms[enemy.number].presence == 1
        if comes and not (flies(enemy) or is_tank(enemy)):
            ward, loss = _ward(battle, mind, enemy)
            if ward != NOBODY and mind.orders[ward].duty != Duty.SCREEN:
                _screen(battle, mind, enemy, battle.units[ward], loss)
