"""Where each unit starts, or whether it waits in reserve."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.lanes import each, greater, where
from sim.games.magamance.bots.objective import arriving, clock, moving, planning, spots, ways
from sim.games.magamance.bots.objective.arms import in_play, size_up, size_up_all
from sim.games.magamance.bots.objective.mind import MAX_SPOTS, STILL, Duty, Mind, Plan
from sim.games.magamance.bots.objective.roles import hide, hold, lead, screen
from sim.games.magamance.bots.objective.weighing import best_spot
from sim.games.magamance.ids import NOBODY, Start
from sim.games.magamance.rules import deployment, moves, placing, sight, terrain, transports
from sim.games.magamance.rules.paces import WALK, pace
from sim.games.magamance.rules.state import Arrival, Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, army, on_table
from sim.tabletop import threats
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.ground import COVER, OPAQUE
from sim.tabletop.rects import nearest_part, nearest_point, random_part, random_point
from sim.tabletop.table import any_at

_DELAY = 1.8  # turns that a reserve misses, on average
_MISHAP = 0.06  # of a unit, that a deep strike loses
_MOVING_FIRST = 0.3  # the share of a spot's danger that is left for the side that may leave it
_FROM_ABOVE, _BY_ITS_EDGE, _ONE_FLANK, _OTHER_FLANK = range(-4, 0)
_CLOSE, _WIDE = 0.25, 1.5  # inches between bases
_SPOTS = 24


@kernel
def _unnoticed(battle: Battle, unit: Unit, x: float, y: float, rim: float) -> bool:
    for enemy in army(battle, 1 - unit.side):
        away, base = length(enemy.x - x, enemy.y - y) - enemy.spread - rim, battle.laws.base
        near = on_table(enemy) and away <= base.infiltration
        if near and (away <= base.scouting or sight.sees(battle.table, x, y, enemy.x, enemy.y)):
            return False
    return True


@kernel
def _offer(battle: Battle, mind: Mind, unit: Unit, x: float, y: float) -> None:
    """The nearest place to (x, y) in its zone, or that very place if it may infiltrate there."""
    orders, own = battle.terms.orders[unit.side], mind.arms[unit.number]
    x, y = nearest_point(battle.table.bounds, x, y, -own.rim - 0.3)
    sneaks = battle.moment.ask == Ask.INFILTRATION and _unnoticed(battle, unit, x, y, own.rim + 1)
    if not sneaks:
        if length(x, y) < orders.clearance + own.rim and orders.clearance:
            dx, dy = heading(x, y)
            x, y = dx * (orders.clearance + own.rim), dy * (orders.clearance + own.rim)
        x, y = nearest_point(nearest_part(orders.zone, x, y), x, y, -own.rim)
        if length(x, y) < orders.clearance:
            return
    if not any_at(battle.table, placing.barred(battle, unit), x, y, min(own.rim, 1.0)):
        stuck = any_at(battle.table, terrain.perils(battle, unit), x, y, min(own.rim, 1.5))
        if spots.add(battle, mind, unit, x, y, STILL, spots.peril(mind, unit) * stuck):
            mind.spots.inches[mind.spots.count - 1] = sneaks


@kernel
def _list_places(battle: Battle, mind: Mind, unit: Unit) -> None:
    order, own, listed = mind.orders[unit.number], mind.arms[unit.number], mind.spots
    zone, late = battle.terms.orders[unit.side].zone, battle.moment.ask == Ask.INFILTRATION
    spots.begin(battle, listed, unit, 0.0)
    listed.neighbour_count = 0
    for friend in army(battle, unit.side):
        if on_table(friend) and listed.neighbour_count < len(listed.neighbours):
            listed.neighbours[listed.neighbour_count] = friend.number
            listed.neighbour_count += 1
    _offer(battle, mind, unit, order.x, order.y)
    if order.marker != NOBODY:
        marker = battle.terms.markers[order.marker]
        _offer(battle, mind, unit, marker.x, marker.y)
    stance, middle = mind.stances[unit.side], nearest_part(zone, own.x, own.y)
    dx, dy = heading(middle.x - stance.threat_x, middle.y - stance.threat_y)
    for step in range(3):  # ever farther from the enemy
        _offer(
            battle,
            mind,
            unit,
            stance.threat_x + dx * (28 + 9 * step * step),
            stance.threat_y + dy * (28 + 9 * step * step),
        )
    for step in range(8 * (late and order.prey != NOBODY)):
        dx, dy = bearing(45 * step)
        prey = mind.arms[order.prey]
        away = battle.laws.base.infiltration + own.rim + prey.rim + 0.25 * prey.depth + 1.2
        _offer(battle, mind, unit, prey.x + dx * away, prey.y + dy * away)
    for number in range(battle.table.count):
        if battle.table.pieces[number].traits & (COVER | OPAQUE) and listed.count < _SPOTS - 6:
            x, y = hide.shelter_in(battle, mind, unit, number)
            near_x, near_y = nearest_point(nearest_part(zone, x, y), x, y)
            if late or length(near_x - x, near_y - y) < 1:
                _offer(battle, mind, unit, x, y)
            if (
                battle.table.pieces[number].traits & OPAQUE
                and length(near_x - x, near_y - y) < 2 * WALK
            ):
                dx, dy = heading(x - stance.threat_x, y - stance.threat_y)  # deeper in its shadow
                away = max(length(near_x - x, near_y - y), own.rim + 2) + own.rim
                _offer(battle, mind, unit, x + dx * away, y + dy * away)
    for attempt in range(MAX_SPOTS):
        if listed.count < (MAX_SPOTS if late else _SPOTS):
            rect = battle.table.bounds if late else random_part(mind.dice, zone)
            x, y = random_point(mind.dice, rect, 0.0, 0.0)
            if attempt & 1:  # on the line that is nearest to its post
                x, y = x + 0.5 * (order.x - x), y + 0.5 * (order.y - y)
            _offer(battle, mind, unit, x, y)
    listed.may_charge = 0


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
    order, stance, speed = (
        mind.orders[unit.number],
        mind.stances[unit.side],
        mind.arms[unit.number].speed,
    )
    output = order.output + (mind.orders[unit.cargo].output if unit.cargo != NOBODY else 0.0)
    delays, chances = clock.delays(battle, reserved)
    inches = _way(battle, mind, unit, entry, order.x, order.y) - order.radius
    if mind.arms[unit.number].indirect and order.duty == Duty.FIGHT:
        inches = 0.0
    elif entry == _FROM_ABOVE:
        inches = speed * (1.5 if order.duty == Duty.ASSAULT else 0.3)
    lost = max(inches, 0.0) / speed + (reserved and unit.planted)
    turns = greater(clock.turns_left(battle) - lost - delays, each(0.0))
    fighting, holding = 0.6 * output * threats.total(turns * chances), 0.0
    for number in range(battle.terms.marker_count):
        marker, prize = battle.terms.markers[number], order.prize
        if number != order.marker:
            prize = stance.needs[number] * hold.say(battle, mind, unit, number)
        inches = _way(battle, mind, unit, entry, marker.x, marker.y) - hold.reach(
            battle, mind, unit
        )
        in_time = hold.in_time(battle, delays + max(inches / speed, 0.5 * reserved))
        present = where(delays < clock.turns_left(battle), chances, 0.0)
        holding = max(holding, prize * threats.total(in_time * present))
    return fighting + holding


@kernel
def _worth_of_arriving(battle: Battle, mind: Mind, unit: Unit, arrival: int) -> float:
    if arrival == Arrival.DEEP_STRIKE:
        own = mind.arms[unit.number]
        return _prospects(battle, mind, unit, _FROM_ABOVE, True) - _MISHAP * (
            own.stake + own.bounty
        )
    if arrival == Arrival.EDGE:
        return _prospects(battle, mind, unit, _BY_ITS_EDGE, True)
    one = _prospects(battle, mind, unit, _ONE_FLANK, True)
    other = _prospects(battle, mind, unit, _OTHER_FLANK, True)
    return (2 * max(one, other) + min(one, other)) / 3


@kernel
def _holds_back(battle: Battle, mind: Mind, unit: Unit, worth: float) -> bool:
    """If some way of arriving is better than a start that has this worth."""
    best = NOBODY
    for arrival in range(Arrival.WALK_ON):
        if deployment.may_hold(battle, unit, arrival):
            rival = _worth_of_arriving(battle, mind, unit, arrival)
            if rival > worth + 1e-6:
                best, worth = arrival, rival
    return best != NOBODY and deployment.hold(battle, unit, best)


@kernel
def _worth_of_starting(battle: Battle, mind: Mind, unit: Unit, spot: int) -> float:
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
def _start(battle: Battle, mind: Mind, unit: Unit) -> None:
    orders, order, listed = battle.terms.orders[unit.side], mind.orders[unit.number], mind.spots
    if not deployment.may_deploy(battle, unit):
        walks_on = orders.start == Start.WALK_ON
        worth = _prospects(battle, mind, unit, _BY_ITS_EDGE, False)
        _holds_back(battle, mind, unit, worth if walks_on else -1e9)
        return
    if orders.start == Start.DEEP_STRIKE:
        x, y = arriving.drop_point(battle, mind, unit)
        deployment.deploy(battle, unit, x, y)
        return
    first, shelter = unit.side == battle.opener, hide.empty_transport(battle, unit, 1.0)
    if order.duty == Duty.HIDE and shelter != NOBODY:
        order.x, order.y, order.radius = battle.units[shelter].x, battle.units[shelter].y, WALK
        order.pull = 0.1 * mind.arms[unit.number].bounty
    if order.duty == Duty.SCREEN:
        moves.set_spacing(unit, _WIDE)
    order.nerve = order.nerve * _MOVING_FIRST if first else max(order.nerve, 1.0)
    _list_places(battle, mind, unit)
    if not listed.count:
        return
    listed.forestalled = not first
    best = best_spot(battle, mind, unit, 1.0 if first else 0.7)
    if _holds_back(battle, mind, unit, _worth_of_starting(battle, mind, unit, best)):
        return
    for _ in range(listed.count):
        x, y, rim = listed.x[best], listed.y[best], mind.arms[unit.number].rim
        if listed.inches[best] and deployment.infiltrate(battle, unit, x, y, rim + 1):
            return
        if not listed.inches[best] and deployment.deploy(battle, unit, x, y):
            return
        if unit.spacing > 0.1:
            moves.set_spacing(unit, 0.0)
            continue
        listed.worth[best] = -1e9
        for number in range(listed.count):
            best = number if listed.worth[number] > listed.worth[best] else best


@kernel
def _form_up(battle: Battle, mind: Mind, side: int) -> None:
    """Ranks are opened against blasts. Heavy guns stay out of a transport that masks them."""
    size_up_all(battle, mind)
    blasts, guns = 0, 0
    for enemy in army(battle, 1 - side):
        blasts += mind.arms[enemy.number].blasts * in_play(enemy)
        guns += enemy.battery_count
    spacing = _CLOSE + mind.stances[side].book.spacing * min(blasts / 3, 1.0)
    for unit in army(battle, side):
        moves.set_spacing(unit, spacing)
        if unit.independent and guns and not battle.terms.marker_count:
            lead.find_company(battle, unit)
        if (
            unit.planted
            and unit.place == Place.EMBARKED
            and not (battle.terms.marker_count and hold.scores(battle, unit))
        ):
            vehicle = battle.units[unit.ride]
            if moving.firing_share(battle, vehicle, unit, 0.0) < 0.3:
                transports.stay_out(battle, unit)


@kernel
def deploy_army(battle: Battle, mind: Mind, side: int) -> None:
    """Those that need room or a field of fire have the first pick, and their screens the last."""
    late = battle.moment.ask == Ask.INFILTRATION
    waiting = 0
    for unit in army(battle, side):
        waiting += deployment.undecided(battle, unit)
    if not waiting:
        return
    if not late:
        _form_up(battle, mind, side)
    planning.plan_turn(battle, mind, side)
    for unit in army(battle, side):
        order = mind.orders[unit.number]
        order.done = not deployment.undecided(battle, unit)
        order.done |= deployment.can_infiltrate(battle, unit) and not late
        order.rank = unit.worth / max(unit.alive, 1) * (1 + unit.planted) + 0.1 * unit.worth
        order.rank += 100 * armoured(unit)
    number = moving.next_in_rank(battle, mind, side)
    while number != NOBODY:
        unit = battle.units[number]
        _start(battle, mind, unit)
        size_up(battle, mind, unit)
        if on_table(unit) and armoured(unit):
            moving.face_danger(battle, mind, unit)
        if on_table(unit) and not unit.brawler:
            screen.post_screens(battle, mind, side)
        number = moving.next_in_rank(battle, mind, side)


@kernel
def scout(battle: Battle, mind: Mind, side: int) -> None:
    planned = False
    for unit in army(battle, side):
        if moves.may_scout(battle, unit):
            if not planned:
                planning.plan_turn(battle, mind, side)
            planned, listed = True, mind.spots
            spots.list_moves(battle, mind, unit, pace(unit), pace(unit))
            listed.speeds[STILL], listed.may_charge = -1, 0  # it has its whole first turn after it
            listed.forestalled = side != battle.opener
            mind.orders[unit.number].nerve = 1.0 if listed.forestalled else _MOVING_FIRST
            best = best_spot(battle, mind, unit, 1.0)
            if best:
                x, y = listed.aim_x[best], listed.aim_y[best]
                moves.scout(battle, unit, x, y, listed.inches[best], spots.MANNER)
                size_up(battle, mind, unit)
            if armoured(unit):
                moving.face_danger(battle, mind, unit)
