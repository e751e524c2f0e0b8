"""The points that a unit might make for: its goals, shelters, and a ring all round it."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.bots.objective import strides
from sim.games.magamance.bots.objective.mind import MAX_SPOTS, STILL, WALKING, Duty, Mind
from sim.games.magamance.bots.objective.roles import hide, hold
from sim.games.magamance.bots.objective.spots import add, begin, goal, is_marker_bound
from sim.games.magamance.ids import NOBODY, Kind, Objective, Skill
from sim.games.magamance.rules.moves import SHORTEST_BOOST
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import has, nearest_enemy
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.ground import COVER, OPAQUE
from sim.tabletop.rects import distance_to
from sim.tabletop.table import found, gather


@inline_kernel
def _offer(mind: Mind, x: float, y: float, limit: float, detour: bool) -> None:
    """A move toward (x, y). Without `detour`, one that has to go round something is left out."""
    aims, number = mind.aims, mind.aims.count & 0xFF
    if number < MAX_SPOTS:
        aims.x[number], aims.y[number], aims.limit[number], aims.count = x, y, limit, number + 1
        aims.detours |= int(detour) << number


@kernel
def _offer_shelters(battle: Battle, mind: Mind, unit: Unit, limit: float, most: int) -> None:
    table, end = battle.table, mind.aims.count + most
    hiding = mind.orders[unit.number].duty == Duty.HIDE
    reach = limit if hiding else min(limit, 2 * mind.stances[unit.side].book.cover)
    west, south, east, north = unit.x - reach, unit.y - reach, unit.x + reach, unit.y + reach
    for index in range(gather(table, COVER | OPAQUE, west, south, east, north)):
        piece = found(table, index)
        if distance_to(piece.rect, unit.x, unit.y) < reach and mind.aims.count < end:
            x, y = hide.shelter_in(battle, mind, unit, piece.number)
            _offer(mind, x, y, limit, hiding)


@inline_kernel
def _offer_ring(mind: Mind, unit: Unit, limit: float, count: int) -> None:
    """Evenly round the unit, from straight away from the enemy."""
    stance = mind.stances[unit.side]
    dx, dy = heading(unit.x - stance.threat_x, unit.y - stance.threat_y)
    for step in range(count):
        cosine, sine = bearing(360 * step // count)
        sine *= 1 - 2 * unit.side
        x, y = dx * cosine - dy * sine, dx * sine + dy * cosine
        _offer(mind, unit.x + x * (limit + 1), unit.y + y * (limit + 1), limit, False)


@kernel
def _offer_goals(battle: Battle, mind: Mind, unit: Unit, limit: float, least: float) -> None:
    """Toward its post and its marker, if they are more than `least` away."""
    order = mind.orders[unit.number]
    for for_marker in range(int(not order.pull), 1 + (order.marker != NOBODY)):
        x, y = goal(battle, mind, unit, for_marker == 1)
        away = length(x - unit.x, y - unit.y)
        if away > least:
            leading = away > limit and (for_marker == 1) == is_marker_bound(order)
            mind.aims.leading |= int(leading) << mind.aims.count
            _offer(mind, x, y, limit, True)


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
        _offer(mind, marker.x, marker.y, limit, False)
    crowded = nearest_enemy(battle, unit.side, marker.x, marker.y)[1] < reach
    dx, dy = heading(unit.x - marker.x, unit.y - marker.y)
    for step in range(6 * (crowded or limit > SHORTEST_BOOST < away + reach)):
        cosine, sine = bearing(60 * step)
        x, y = dx * cosine - dy * sine, dx * sine + dy * cosine
        _offer(mind, marker.x + x * 0.93 * reach, marker.y + y * 0.93 * reach, limit, False)


@kernel
def _offer_stand_off(mind: Mind, unit: Unit, limit: float) -> None:
    """As far from its prey as its guns allow."""
    order = mind.orders[unit.number]
    spare = 0.98 * order.radius / mind.stances[unit.side].book.closing - length(
        order.x - unit.x, order.y - unit.y
    )
    if order.duty == Duty.FIGHT and 0.5 < abs(spare) < limit:
        dx, dy = heading(unit.x - order.x, unit.y - order.y)
        _offer(mind, unit.x + dx * spare, unit.y + dy * spare, limit, False)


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
    _offer_goals(battle, mind, unit, stride, 0.3)
    busy = order.duty == Duty.FIGHT and mind.arms[unit.number].best > order.output
    if top_speed > stride and not (busy and order.marker == NOBODY and mind.few < 1):
        _offer_goals(
            battle, mind, unit, top_speed, SHORTEST_BOOST if unit.kind == Kind.BIKE else stride
        )
    _offer_round_marker(battle, mind, unit, top_speed)
    _offer_stand_off(mind, unit, stride)
    _offer_shelters(battle, mind, unit, pace, 4)
    _offer_ring(mind, unit, stride, 8)
    if order.duty == Duty.FLANK and top_speed > stride:  # the straight way may be through the prey
        _offer_ring(mind, unit, top_speed, 12)
    elif top_speed > stride and order.duty != Duty.FIGHT:
        _offer_ring(mind, unit, top_speed, 8 if order.duty == Duty.HIDE else 4)
    for degrees in range(0, 360 * (order.duty == Duty.HIDE and order.nerve > 1), 90):
        dx, dy = bearing(degrees)  # from an edge of the table, only these go the whole way
        _offer(mind, unit.x + dx * (top_speed + 1), unit.y + dy * (top_speed + 1), top_speed, False)
    strides.take_all(battle, mind, unit)


@kernel
def list_short_moves(battle: Battle, mind: Mind, unit: Unit, inches: float) -> None:
    """The first is to stay."""
    begin(battle, mind.spots, unit, inches + 2)
    add(battle, mind, unit, unit.x, unit.y, STILL, 0.0)
    _offer_goals(battle, mind, unit, inches, 0.3)
    _offer_shelters(battle, mind, unit, inches, 3)
    _offer_ring(mind, unit, inches, 8)
    strides.take_all(battle, mind, unit)
