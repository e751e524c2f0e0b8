"""Whether a unit does better to wait in reserve, and by which way it should then come."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.singles import each, greater, total, where
from sim.games.magamance.bots.objective import clock, ways
from sim.games.magamance.bots.objective.mind import Duty, Mind, Plan
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Start
from sim.games.magamance.rules import deployment
from sim.games.magamance.rules.state import Arrival, Battle, Unit

_DELAY = 1.8  # turns that a reserve misses, on average
_MISHAP = 0.06  # of a unit, that a deep strike loses
_FROM_ABOVE, _BY_ITS_EDGE, _ONE_FLANK, _OTHER_FLANK = range(-4, 0)


@kernel
def _way(battle: Battle, mind: Mind, unit: Unit, entry: int, x: float, y: float) -> float:
    """To (x, y), from a spot of the list or by one of the ways to arrive."""
    orders, own = battle.terms.orders[unit.side], mind.arms[unit.number]
    if entry == _FROM_ABOVE:
        return ways.SCATTER + own.pace  # it cannot move as it lands
    if entry == _BY_ITS_EDGE:
        return ways.from_zone(battle, mind, unit, orders.entry, x, y)
    if entry < 0:
        return ways.from_flank(battle, mind, unit, 1 if entry == _ONE_FLANK else -1, x, y)
    walls, listed = ways.walls_of(battle, unit), mind.spots
    inches = ways.between(battle, mind, walls, listed.x[entry], listed.y[entry], x, y)
    return inches - ways.head_start(battle, mind, unit)


@kernel
def _prospects(battle: Battle, mind: Mind, unit: Unit, entry: int, reserved: bool) -> float:
    """Its worth over the game: the turns at its post, and the best marker that it could reach."""
    order, stance = mind.orders[unit.number], mind.stances[unit.side]
    speed, reach = mind.arms[unit.number].speed, hold.reach(battle, mind, unit)
    output = order.output + (mind.orders[unit.cargo].output if unit.cargo != NOBODY else 0.0)
    delays, chances = clock.delays(battle, reserved)
    inches = _way(battle, mind, unit, entry, order.x, order.y) - order.radius
    if mind.arms[unit.number].indirect and order.duty == Duty.FIGHT:
        inches = 0.0
    elif entry == _FROM_ABOVE:
        inches = speed * (1.5 if order.duty == Duty.ASSAULT else 0.3)
    lost = max(inches, 0.0) / speed + (reserved and unit.planted)
    turns = greater(clock.turns_left(battle) - lost - delays, each(0.0))
    fighting, holding = 0.6 * output * total(turns * chances), 0.0
    for number in range(battle.terms.marker_count):
        marker, prize = battle.terms.markers[number], order.prize
        if number != order.marker:
            prize = stance.needs[number] * hold.say(battle, mind, unit, number)
        inches = _way(battle, mind, unit, entry, marker.x, marker.y) - reach
        in_time = hold.in_time(battle, delays + max(inches / speed, 0.5 * reserved))
        present = where(delays < clock.turns_left(battle), chances, 0.0)
        holding = max(holding, prize * total(in_time * present))
    return fighting + holding


@kernel
def _worth_of_arriving(battle: Battle, mind: Mind, unit: Unit, arrival: int) -> float:
    if arrival == Arrival.DEEP_STRIKE:
        own = mind.arms[unit.number]
        risked = _MISHAP * (own.stake + own.bounty)
        return _prospects(battle, mind, unit, _FROM_ABOVE, True) - risked
    if arrival == Arrival.EDGE:
        return _prospects(battle, mind, unit, _BY_ITS_EDGE, True)
    one = _prospects(battle, mind, unit, _ONE_FLANK, True)
    other = _prospects(battle, mind, unit, _OTHER_FLANK, True)
    return (2 * max(one, other) + min(one, other)) / 3


@kernel
def holds_back(battle: Battle, mind: Mind, unit: Unit, worth: float) -> bool:
    """If some way of arriving is better than a start that has this worth."""
    best = NOBODY
    for arrival in range(Arrival.WALK_ON):
        if deployment.may_hold(battle, unit, arrival):
            rival = _worth_of_arriving(battle, mind, unit, arrival)
            if rival > worth + 1e-6:
                best, worth = arrival, rival
    return best != NOBODY and deployment.hold(battle, unit, best)


@kernel
def worth_of_starting(battle: Battle, mind: Mind, unit: Unit, spot: int) -> float:
    """It is under fire for the turns that a reserve would miss."""
    listed, stance, order = mind.spots, mind.stances[unit.side], mind.orders[unit.number]
    own = mind.arms[unit.number]
    if order.duty == Duty.LEAVE or stance.wish.pick != NOBODY:  # an expert holds back all, or none
        return -1e9 if stance.wish.pick > 0 else 1e9
    exposure = listed.danger[spot] * (_DELAY + (unit.side != battle.opener))
    if order.duty == Duty.HIDE and stance.lead > 0:
        exposure += own.bounty * (stance.plan == Plan.EVADE)
    elif order.duty != Duty.HIDE and stance.lead <= 0:  # to be safe and too late wins nothing
        exposure *= min(max((clock.turns_left(battle) - _DELAY) / 3, 0.0), 1.0)
    fear = stance.book.patience * stance.caution / stance.wish.daring
    return _prospects(battle, mind, unit, spot, False) - fear * exposure


@kernel
def worth_of_walking_on(battle: Battle, mind: Mind, unit: Unit) -> float:
    """On the first turn, for an army that may."""
    walks_on = battle.terms.orders[unit.side].start == Start.WALK_ON
    return _prospects(battle, mind, unit, _BY_ITS_EDGE, False) if walks_on else -1e9
