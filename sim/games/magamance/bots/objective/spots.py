"""Listing the places that a unit could move to."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.bots.objective import ways
from sim.games.magamance.bots.objective.mind import (
    CRUISING,
    MAX_NEIGHBOURS,
    MAX_SPOTS,
    RACING,
    STILL,
    WALKING,
    Duty,
    Mind,
    Order,
    Spots,
)
from sim.games.magamance.bots.objective.roles import hide, hold
from sim.games.magamance.ids import NOBODY, Kind, Objective, Skill
from sim.games.magamance.rules import placing, routes, terrain
from sim.games.magamance.rules.moves import SHORTEST_BOOST
from sim.games.magamance.rules.paces import WALK, flies, gives_way, wheeled
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import (
    armoured,
    around,
    gap_to,
    has,
    nearest_enemy,
    nearest_model,
    on_table,
)
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.ground import COVER, OPAQUE, ROUGH, SOLID
from sim.tabletop.rects import contains, distance_to, nearest_point
from sim.tabletop.table import any_at, found, gather, having

MANNER = routes.ROUND_ENEMIES | routes.INTO_DANGER

_WADING = 4.4  # the mean of the higher of two dice; a third adds half an inch
_AT_THE_START = 6  # a crowded start also jams the first moves
_SCREENED = 9.0  # inches toward the enemy, over which terrain is counted on for cover


@kernel
def begin(battle: Battle, spots: Spots, unit: Unit, reach: float) -> None:
    """An empty list, for spots within `reach` of the unit."""
    spots.count = spots.may_charge = spots.neighbour_count = 0
    spots.forestalled = False
    for speed in range(RACING + 1):
        spots.speeds[speed] = 0
    for index in range(around(battle, 0, battle.unit_count, unit.x, unit.y, reach + unit.spread)):
        number = battle.found[index]
        if number != unit.number and number != unit.ride and spots.neighbour_count < MAX_NEIGHBOURS:
            spots.neighbours[spots.neighbour_count] = number
            spots.neighbour_count += 1


@inline_kernel
def _cover(battle: Battle, mind: Mind, unit: Unit, x: float, y: float) -> float:
    stance, table = mind.stances[unit.side], battle.table
    dx, dy = heading(stance.threat_x - x, stance.threat_y - y)
    if not terrain.meets(table, COVER, x, y, x + dx * _SCREENED, y + dy * _SCREENED, 0.0):
        return 0.0
    return 1.0 if unit.kind < Kind.MONSTER and any_at(table, COVER, x, y, 0.0) else 0.6


@kernel
def add(
    battle: Battle, mind: Mind, unit: Unit, x: float, y: float, speed: int, toll: float
) -> bool:
    """A place to stand, however the unit gets there."""
    spots, own, number, crowding = mind.spots, mind.arms[unit.number], mind.spots.count, 0.0
    if number == MAX_SPOTS:
        return False
    for index in range(spots.neighbour_count * (speed != STILL or not battle.turn)):
        other = battle.units[spots.neighbours[index]]
        room = other.spread + own.rim
        if (other.x - x) ** 2 + (other.y - y) ** 2 < room * room:
            crowding += (1 - length(other.x - x, other.y - y) / room) ** 2
    crowding *= mind.stances[unit.side].book.jostling * (1 if battle.turn else _AT_THE_START)
    spots.x[number], spots.y[number], spots.aim_x[number], spots.aim_y[number] = x, y, x, y
    spots.toll[number], spots.count = toll + crowding * (own.stake + own.bounty), number + 1
    spots.inches[number] = spots.shortcut[number] = 0.0
    spots.speeds[speed] |= 1 << number
    spots.may_charge |= int(speed != RACING and unit.kind != Kind.VEHICLE) << number
    racing = speed == RACING and (unit.kind == Kind.BIKE or flies(unit))
    spots.cover[number] = 1.0 if racing else _cover(battle, mind, unit, x, y)
    return True


@inline_kernel
def peril(mind: Mind, unit: Unit) -> float:
    """The worth that a test for dangerous terrain costs."""
    own = mind.arms[unit.number]
    skilled = has(unit.all_rules, Skill.CREW_DRIVING) or has(unit.all_rules, Skill.SKILLED_RIDER)
    share = 0.5 if armoured(unit) else 1.0
    return share * (own.stake + own.bounty * own.frailty) / (36 if skilled else 6)


@kernel
def _clear_run(
    battle: Battle, mind: Mind, unit: Unit, dx: float, dy: float, inches: float
) -> float:
    """How far it gets along a unit vector before an enemy stops it."""
    spots, rim = mind.spots, unit.radius + 0.3 * mind.arms[unit.number].depth
    for index in range(spots.neighbour_count):
        other = battle.units[spots.neighbours[index]]
        if other.side != unit.side:
            x, y, room = other.x - unit.x, other.y - unit.y, mind.arms[other.number].rim + rim + 1
            ahead, aside = x * dx + y * dy, abs(x * dy - y * dx)
            if ahead > 0 and aside < room:
                half = math.sqrt(room * room - aside * aside)
                if not ((flies(unit) or gives_way(other, unit)) and inches > ahead + half):
                    inches = min(inches, max(ahead - half, 0.0))
    return inches


@kernel
def _off_the_walls(battle: Battle, room: float, x: float, y: float) -> tuple[float, float]:
    """A crowd that hugs a wall is strung out round its corners, so it keeps `room` if it can."""
    table = battle.table
    for index in range(gather(table, SOLID, x - room, y - room, x + room, y + room)):
        rect = found(table, index).rect
        near_x, near_y = nearest_point(rect, x, y)
        if 0 < length(x - near_x, y - near_y) < room:
            dx, dy = heading(x - near_x, y - near_y)
            to_x, to_y = near_x + dx * room, near_y + dy * room
            return (x, y) if any_at(table, SOLID, to_x, to_y, 0.6 * room) else (to_x, to_y)
    return x, y


@inline_kernel
def _wades(battle: Battle, unit: Unit, x: float, y: float, inches: float, margin: float) -> float:
    """The share of such a move that it can expect to make, on foot."""
    skilled = has(unit.all_rules, Skill.MOVE_THROUGH_COVER) or unit.kind == Kind.MONSTER
    rolled = _WADING + 0.5 * skilled
    if inches <= rolled or wheeled(unit) or flies(unit):
        return 1.0
    if not terrain.meets(battle.table, ROUGH, unit.x, unit.y, x, y, margin):
        return 1.0
    return (max(inches - WALK, 0.0) + rolled) / inches  # beyond a walk, it has a hatch's reach


@kernel
def offer(
    battle: Battle, mind: Mind, unit: Unit, x: float, y: float, limit: float, detour: bool
) -> None:
    """A move toward (x, y). Without `detour`, one that has to go round something is left out."""
    table, own, toll = battle.table, mind.arms[unit.number], 0.0
    x, y = nearest_point(table.bounds, x, y, -own.rim - 0.2)
    (dx, dy), away = heading(x - unit.x, y - unit.y), length(x - unit.x, y - unit.y)
    wanted = min(away, limit)
    inches = _clear_run(battle, mind, unit, dx, dy, wanted)
    to_x, to_y = unit.x + dx * inches, unit.y + dy * inches
    perils, walls = terrain.perils(battle, unit), placing.barred(battle, unit)
    from_x, from_y = (to_x, to_y) if flies(unit) else (unit.x, unit.y)
    if perils and any_at(table, perils, unit.x, unit.y, 0.0):
        toll, perils = peril(mind, unit), 0
    blocked = terrain.meets(table, walls | perils, from_x, from_y, to_x, to_y, min(own.rim, 1.0))
    if detour and away > limit and not blocked:  # the rules begin to go round a wall from afar
        blocked = not flies(unit) and terrain.meets(table, walls, unit.x, unit.y, x, y, 0.0)
    if detour and (blocked or inches < wanted - 2):
        to_x, to_y, shunned = routes.route(battle, unit, x, y, limit, MANNER)
        toll += peril(mind, unit) * (perils != 0 and not shunned)
        inches = min(1.15 * length(to_x - unit.x, to_y - unit.y), limit)
    elif blocked:
        return
    if detour and own.depth > 1.2 and away > limit:
        clear_x, clear_y = _off_the_walls(battle, min(0.5 + 0.7 * own.depth, 3.0), to_x, to_y)
        if clear_x != to_x or clear_y != to_y:
            x, y = to_x, to_y = clear_x, clear_y
    share = _wades(battle, unit, to_x, to_y, inches, min(own.depth, 1.0))
    to_x, to_y = unit.x + (to_x - unit.x) * share, unit.y + (to_y - unit.y) * share
    speed = WALKING if inches <= WALK else CRUISING if inches <= 2 * WALK else RACING
    if speed == RACING and unit.kind == Kind.BIKE and inches < SHORTEST_BOOST + 0.5:
        return
    if inches > 0.3 and add(battle, mind, unit, to_x, to_y, speed, toll):
        last, spots = mind.spots.count - 1, mind.spots
        spots.inches[last] = min(limit, WALK * speed) if speed < RACING else limit
        if detour or not wheeled(unit):
            spots.aim_x[last], spots.aim_y[last] = x, y


@inline_kernel
def is_marker_bound(order: Order) -> bool:
    """Its marker matters more than its post."""
    return order.marker != NOBODY and order.duty in (Duty.HOLD, Duty.CONTEST, Duty.CARRY)


@kernel
def _touching(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """Where its nearest model would touch a marker there, which leaves room for other units."""
    model = nearest_model(battle, unit, x, y)
    (dx, dy), inches = heading(x - model.x, y - model.y), gap_to(model, x, y)
    inches = inches - 0.4 if inches > 1 else 0.0
    return unit.x + dx * inches, unit.y + dy * inches


@kernel
def goal(battle: Battle, mind: Mind, unit: Unit, for_marker: bool) -> tuple[float, float]:
    """The nearest point at which it is well inside its post, or its marker's reach."""
    order, own = mind.orders[unit.number], mind.arms[unit.number]
    x, y, radius = order.x, order.y, order.radius
    if for_marker and order.marker != NOBODY:
        marker = battle.terms.markers[order.marker]
        if battle.terms.objective == Objective.DOMINATION and on_table(unit) and not armoured(unit):
            return _touching(battle, unit, marker.x, marker.y)
        x, y, radius = marker.x, marker.y, 0.5 * hold.reach(battle, mind, unit)
        radius *= 1.8 if unit.kind == Kind.VEHICLE else 1.0
    dx, dy = heading(own.x - x, own.y - y)
    radius = min(max(radius - 0.3, 0.0), length(own.x - x, own.y - y))
    return x + dx * radius, y + dy * radius


@kernel
def offer_shelters(battle: Battle, mind: Mind, unit: Unit, limit: float, most: int) -> None:
    table, end = battle.table, mind.spots.count + most
    hiding = mind.orders[unit.number].duty == Duty.HIDE
    reach = limit if hiding else min(limit, 2 * mind.stances[unit.side].book.cover)
    for number in range(table.count):
        piece = table.pieces[number]
        near = contains(piece.rect, unit.x, unit.y, reach) and mind.spots.count < end
        if near and having(table, number >> 6, COVER | OPAQUE) >> (number & 63) & 1:
            x, y = hide.shelter_in(battle, mind, unit, number)
            if distance_to(piece.rect, unit.x, unit.y) < reach:
                offer(battle, mind, unit, x, y, limit, hiding)


@kernel
def offer_ring(battle: Battle, mind: Mind, unit: Unit, limit: float, count: int) -> None:
    """Evenly round the unit, from straight away from the enemy."""
    stance = mind.stances[unit.side]
    dx, dy = heading(unit.x - stance.threat_x, unit.y - stance.threat_y)
    for step in range(count):
        cosine, sine = bearing(360 * step // count)
        sine *= 1 - 2 * unit.side
        x, y = dx * cosine - dy * sine, dx * sine + dy * cosine
        offer(battle, mind, unit, unit.x + x * (limit + 1), unit.y + y * (limit + 1), limit, False)


@kernel
def offer_goals(battle: Battle, mind: Mind, unit: Unit, limit: float, least: float) -> None:
    """Toward its post and its marker, if they are more than `least` away."""
    order = mind.orders[unit.number]
    for for_marker in range(int(not order.pull), 1 + (order.marker != NOBODY)):
        x, y = goal(battle, mind, unit, for_marker == 1)
        away, listed, last = length(x - unit.x, y - unit.y), mind.spots, mind.spots.count
        if away > least:
            offer(battle, mind, unit, x, y, limit, True)
        if listed.count > last and away > limit and (for_marker == 1) == is_marker_bound(order):
            listed.shortcut[last] = ways.shortcut(
                battle, mind, unit, x, y, listed.x[last], listed.y[last]
            )


@kernel
def _offer_round_marker(battle: Battle, mind: Mind, unit: Unit, limit: float) -> None:
    """Its middle; and its other sides, if an enemy is on it or a boost would overshoot."""
    number = mind.orders[unit.number].marker
    if number == NOBODY:
        return
    marker, reach = battle.terms.markers[number], hold.reach(battle, mind, unit)
    away = length(marker.x - unit.x, marker.y - unit.y)
    if away > limit + reach or away < 1:
        return
    if battle.terms.objective != Objective.DOMINATION:
        offer(battle, mind, unit, marker.x, marker.y, limit, False)
    crowded = nearest_enemy(battle, unit.side, marker.x, marker.y)[1] < reach
    dx, dy = heading(unit.x - marker.x, unit.y - marker.y)
    for step in range(6 * (crowded or limit > SHORTEST_BOOST < away + reach)):
        cosine, sine = bearing(60 * step)
        x, y = dx * cosine - dy * sine, dx * sine + dy * cosine
        offer(
            battle,
            mind,
            unit,
            marker.x + x * 0.93 * reach,
            marker.y + y * 0.93 * reach,
            limit,
            False,
        )


@kernel
def _offer_stand_off(battle: Battle, mind: Mind, unit: Unit, limit: float) -> None:
    """As far from its prey as its guns allow."""
    order = mind.orders[unit.number]
    spare = 0.98 * order.radius / mind.stances[unit.side].book.closing - length(
        order.x - unit.x, order.y - unit.y
    )
    if order.duty == Duty.FIGHT and 0.5 < abs(spare) < limit:
        dx, dy = heading(unit.x - order.x, unit.y - order.y)
        offer(battle, mind, unit, unit.x + dx * spare, unit.y + dy * spare, limit, False)


@kernel
def list_moves(battle: Battle, mind: Mind, unit: Unit, pace: float, top_speed: float) -> None:
    """The first is to stay."""
    begin(battle, mind.spots, unit, top_speed + 2)
    add(battle, mind, unit, unit.x, unit.y, WALKING if unit.moved else STILL, 0.0)
    if not pace:
        return
    # A tank fires only at half its pace.
    stride = WALK if unit.kind == Kind.VEHICLE and not has(unit.all_rules, Skill.FAST) else pace
    stride, order = min(stride, pace), mind.orders[unit.number]
    offer_goals(battle, mind, unit, stride, 0.3)
    if top_speed > stride:
        offer_goals(
            battle, mind, unit, top_speed, SHORTEST_BOOST if unit.kind == Kind.BIKE else stride
        )
    _offer_round_marker(battle, mind, unit, top_speed)
    _offer_stand_off(battle, mind, unit, stride)
    offer_shelters(battle, mind, unit, pace, 4)
    offer_ring(battle, mind, unit, stride, 8)
    if order.duty == Duty.FLANK and top_speed > stride:  # the straight way may be through the prey
        offer_ring(battle, mind, unit, top_speed, 12)
    elif top_speed > stride and order.duty != Duty.FIGHT:
        offer_ring(battle, mind, unit, top_speed, 8 if order.duty == Duty.HIDE else 4)
