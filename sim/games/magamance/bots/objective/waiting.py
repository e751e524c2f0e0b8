"""Whether a unit does better to wait in reserve, and by which way it should then come."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.singles import each, greater, lesser, total, where
from sim.games.magamance.bots.objective import clock, ways
from sim.games.magamance.bots.objective.mind import Duty, Mind, Plan, by_size
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Start
from sim.games.magamance.rules import deployment
from sim.games.magamance.rules.state import Arrival, Battle, Unit

_DELAY = 1.8  # turns that a reserve misses, on average
_MISHAP = 0.094  # of a unit, that a deep strike loses
_PIECEMEAL = 0.48  # the share of its worth that is left to a unit which its army has to do without
_ILL_PLACED = 2.4  # turns of fire that it may take, before it finds as good a place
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
def _turns_to_post(battle: Battle, mind: Mind, unit: Unit, entry: int) -> float:
    order, own = mind.orders[unit.number], mind.arms[unit.number]
    if own.indirect and order.duty == Duty.FIGHT:
        return 0.0
    if entry == _FROM_ABOVE:
        return 1.5 if order.duty == Duty.ASSAULT else 0.3
    return max(_way(battle, mind, unit, entry, order.x, order.y) - order.radius, 0.0) / own.speed


@kernel
def _prospects(battle: Battle, mind: Mind, unit: Unit, entry: int, reserved: bool) -> float:
    """Its worth over the game: the turns at its post, and the best marker that it could reach."""
    order, stance = mind.orders[unit.number], mind.stances[unit.side]
    speed, reach = mind.arms[unit.number].speed, hold.reach(battle, mind, unit)
    output = order.output + (mind.orders[unit.cargo].output if unit.cargo != NOBODY else 0.0)
    delays, chances = clock.delays(battle, reserved)
    lost = _turns_to_post(battle, mind, unit, entry) + (reserved and unit.planted)
    turns = greater(clock.turns_left(battle) - lost - delays, each(0.0))
    needed = 2 * stance.work / by_size(mind, 0.2, 1.0) + 1  # more would find no enemy left
    turns = lesser(turns, each(needed))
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
def _worth_of_entry(battle: Battle, mind: Mind, unit: Unit, entry: int, doomed: float) -> float:
    """It saves what a start would lose to the first volley, if it can strike as it comes on."""
    turns = _turns_to_post(battle, mind, unit, entry) + 0.7 * unit.planted
    saved = doomed * min(max(1.7 - turns, 0.0), 1.0)
    return (_prospects(battle, mind, unit, entry, True) + saved) * by_size(mind, _PIECEMEAL, 1.0)


@kernel
def _worth_of_arriving(
    battle: Battle, mind: Mind, unit: Unit, arrival: int, doomed: float
) -> float:
    if arrival == Arrival.DEEP_STRIKE:
        own = mind.arms[unit.number]
        risked = _MISHAP * (own.stake + own.bounty)
        return _worth_of_entry(battle, mind, unit, _FROM_ABOVE, doomed) - risked
    if arrival == Arrival.EDGE:
        return _worth_of_entry(battle, mind, unit, _BY_ITS_EDGE, doomed)
    one = _worth_of_entry(battle, mind, unit, _ONE_FLANK, doomed)
    other = _worth_of_entry(battle, mind, unit, _OTHER_FLANK, doomed)
    return (2 * max(one, other) + min(one, other)) / 3


@kernel
def _holds_back(battle: Battle, mind: Mind, unit: Unit, worth: float, doomed: float) -> bool:
    """If some way of arriving is better than a start that has this worth."""
    best = NOBODY
    for arrival in range(Arrival.WALK_ON):
        if deployment.may_hold(battle, unit, arrival):
            rival = _worth_of_arriving(battle, mind, unit, arrival, doomed)
            if rival > worth + 1e-6:
                best, worth = arrival, rival
    return best != NOBODY and deployment.hold(battle, unit, best)


@kernel
def rather_than_start(battle: Battle, mind: Mind, unit: Unit, spot: int) -> bool:
    """Hold it back, if that is better than this spot, where it is under fire for longer."""
    listed, stance, order = mind.spots, mind.stances[unit.side], mind.orders[unit.number]
    own = mind.arms[unit.number]
    if order.duty == Duty.LEAVE or stance.wish.pick != NOBODY:  # an expert holds back all, or none
        return stance.wish.pick > 0 and _holds_back(battle, mind, unit, -1e9, 0.0)
    exposure = listed.danger[spot] * (_DELAY + (unit.side != battle.opener))
    if order.duty == Duty.HIDE and stance.lead > 0:
        for number in range(listed.count * (mind.lineup.pressure[unit.number] > 0)):
            exposure -= _ILL_PLACED * (listed.danger[number] - listed.danger[spot]) / listed.count
        exposure += own.bounty * (stance.plan == Plan.EVADE and exposure >= 0)
    elif order.duty != Duty.HIDE and stance.lead <= 0:  # to be safe and too late wins nothing
        exposure *= min(max((clock.turns_left(battle) - _DELAY) / 3, 0.0), 1.0)
    fear = stance.book.patience * stance.caution / stance.wish.daring
    prospects, doom = (
        _prospects(battle, mind, unit, spot, False),
        listed.danger[spot] / (own.stake + own.bounty),
    )
    doom = min(max(2 * doom - 0.6, 0.0), 1.0)  # lesser losses are the price of playing
    delays, chances = clock.delays(battle, True)
    unseen = delays + 1.0 * (unit.side != battle.opener) > clock.turns_left(battle) - 0.5
    scored = doom * own.bounty * total(where(unseen, chances, 0.0))  # that a reserve never gives
    if unit.side == battle.opener:  # it is spared if it can strike in its first turn
        doom *= min(max(_turns_to_post(battle, mind, unit, spot) - 1, 0.0), 0.5)
    doomed = doom * (prospects + own.bounty)
    return _holds_back(battle, mind, unit, prospects - fear * exposure - scored, doomed)


@kernel
def choose_arrival(battle: Battle, mind: Mind, unit: Unit) -> None:
    """For a unit that cannot deploy. Some armies may also walk on in the first turn."""
    walks_on = battle.terms.orders[unit.side].start == Start.WALK_ON
    worth = _prospects(battle, mind, unit, _BY_ITS_EDGE, False) if walks_on else -1e9
    _holds_back(battle, mind, unit, worth, 0.0)
