"""Where a reserve comes on to the table."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import uniform
from sim.games.magamance.bots.objective import clock, planning, spots, stepping
from sim.games.magamance.bots.objective.arms import size_up
from sim.games.magamance.bots.objective.mind import CRUISING, WALKING, Duty, Mind
from sim.games.magamance.bots.objective.weighing import best_left, best_spot
from sim.games.magamance.ids import Kind
from sim.games.magamance.rules import placing, reserves, terrain
from sim.games.magamance.rules.paces import WALK, pace
from sim.games.magamance.rules.state import Arrival, Battle, Unit
from sim.games.magamance.rules.units import armoured, everyone, on_table
from sim.tabletop.geometry import heading, length, random_heading
from sim.tabletop.ground import ROUGH
from sim.tabletop.rects import distance_to, nearest_part, nearest_point, random_part, random_point
from sim.tabletop.table import any_at

_SPOTS = 16
_TRIES = 4
_ON_ITS_GUARD = 1.4  # what its caution is multiplied by, as it comes on
_MISHAP = 0.7  # of a unit's worth: it is lost, misplaced or late


@inline_kernel
def _scatters_into(clearance: float, width: float) -> float:
    """The chance of landing on something so wide and so far off, roughly."""
    reached = min(max(1.2 - clearance / 10, 0.0), 1.0)
    return reached * (2 / 3) * min(width / (6.3 * max(clearance, 0.0) + 2 * width), 0.5)


@kernel
def _mishap_chance(battle: Battle, unit: Unit, x: float, y: float) -> float:
    table, radius = battle.table, reserves.landing_radius(unit)
    risk = _scatters_into(table.bounds.half_width - abs(x) - radius, 30.0)
    risk += _scatters_into(table.bounds.half_depth - abs(y) - radius, 30.0)
    for other in everyone(battle):
        if on_table(other):
            room = other.spread + radius + (other.side != unit.side)
            clearance = length(other.x - x, other.y - y) - room
            risk += _scatters_into(clearance, 1.5 * room) + (clearance < 0) / 3
    for number in range(table.count):
        rect = table.pieces[number].rect
        if table.pieces[number].traits & placing.barred(battle, unit):
            clearance = distance_to(rect, x, y) - radius
            risk += _scatters_into(clearance, rect.half_width + rect.half_depth + radius)
            risk += (clearance < 0) / 3
    return min(risk, 1.0)


@kernel
def _begin(battle: Battle, mind: Mind, unit: Unit) -> tuple[float, float]:
    """An empty list, and what the unit is after."""
    order = mind.orders[unit.number]
    spots.begin(battle, mind.spots, unit, 0.0)
    mind.spots.neighbour_count = 0
    if order.marker >= 0 and order.prize > order.output:
        return battle.terms.markers[order.marker].x, battle.terms.markers[order.marker].y
    return order.x, order.y


@kernel
def drop_point(battle: Battle, mind: Mind, unit: Unit) -> tuple[float, float]:
    own, order, listed = mind.arms[unit.number], mind.orders[unit.number], mind.spots
    goal_x, goal_y = _begin(battle, mind, unit)
    reach = 40.0 if order.duty == Duty.HIDE else 12.0 + 8 * (not battle.turn)
    # With turns to spare, it can land clear and walk the rest.
    feared = _MISHAP * (1 + 0.4 * min(clock.sure_turns(battle), 3) * (battle.turn > 0))
    for number in range(2 * _SPOTS):
        dx, dy = random_heading(mind.dice)
        away = (4 + reach * uniform(mind.dice)) * (number > 0)
        x, y = nearest_point(battle.table.bounds, goal_x + dx * away, goal_y + dy * away, -4.0)
        toll = feared * _mishap_chance(battle, unit, x, y) * (own.stake + own.bounty)
        toll += 0.5 * spots.peril(mind, unit) * any_at(battle.table, ROUGH, x, y, 1.0)
        spots.add(battle, mind, unit, x, y, CRUISING, toll)
    listed.may_charge, listed.forestalled = 0, not battle.turn and unit.side != battle.opener
    best = best_spot(battle, mind, unit, 0.7)
    return listed.x[best], listed.y[best]


@kernel
def _walk_on(battle: Battle, mind: Mind, unit: Unit) -> None:
    own, listed, gate = mind.arms[unit.number], mind.spots, battle.gate
    goal_x, goal_y = _begin(battle, mind, unit)
    for friend in everyone(battle):
        near = distance_to(nearest_part(gate, friend.x, friend.y), friend.x, friend.y) < 3 * WALK
        if on_table(friend) and near and listed.neighbour_count < len(listed.neighbours):
            listed.neighbours[listed.neighbour_count] = friend.number
            listed.neighbour_count += 1
    order = mind.orders[unit.number]
    if order.duty != Duty.ASSAULT:  # nothing obliges it to come on within an enemy's reach
        order.nerve = max(order.nerve, 1.0) * _ON_ITS_GUARD
    for number in range(2 * _SPOTS):
        x, y = random_point(mind.dice, random_part(mind.dice, gate), 0.0, 0.0)
        if number < _SPOTS:  # near where it is wanted
            near_x, near_y = nearest_point(nearest_part(gate, goal_x, goal_y), goal_x, goal_y)
            x, y = near_x + (x - near_x) * number / 32, near_y + (y - near_y) * number / 32
            x, y = nearest_point(nearest_part(gate, x, y), x, y)
        inches = WALK if unit.kind == Kind.VEHICLE and number & 1 else pace(unit)
        if number % 4 == 3:  # just over the edge
            inches = min(inches, 2 * own.rim + 1.5)
        dx, dy = heading(goal_x - x, goal_y - y)
        way = max(inches - 1 - own.rim, 1.0)
        to_x, to_y = nearest_point(battle.table.bounds, x + dx * way, y + dy * way, -own.rim - 0.5)
        if not terrain.meets(
            battle.table, placing.barred(battle, unit), x, y, to_x, to_y, unit.radius
        ):
            stuck = any_at(battle.table, terrain.perils(battle, unit), to_x, to_y, 1.0)
            speed = WALKING if inches <= WALK else CRUISING
            spots.add(battle, mind, unit, to_x, to_y, speed, spots.peril(mind, unit) * stuck)
            last = listed.count - 1
            listed.aim_x[last], listed.aim_y[last], listed.inches[last] = x, y, inches
    best = best_spot(battle, mind, unit, 1.0) if listed.count else 0
    for _ in range(min(_TRIES, listed.count)):
        x, y, inches = listed.aim_x[best], listed.aim_y[best], listed.inches[best]
        if reserves.enter(battle, unit, x, y, listed.x[best], listed.y[best], inches):
            return
        listed.worth[best] = -1e9
        best = best_left(listed)


@kernel
def arrive(battle: Battle, mind: Mind, unit: Unit) -> None:
    if unit.arrival == Arrival.OUTFLANK:  # only now does it know on which side
        planning.plan_turn(battle, mind, unit.side)
    if unit.arrival == Arrival.DEEP_STRIKE:
        x, y = drop_point(battle, mind, unit)
        reserves.deep_strike(battle, unit, x, y)
    else:
        _walk_on(battle, mind, unit)
    size_up(battle, mind, unit)
    if on_table(unit) and armoured(unit):
        stepping.face_danger(battle, mind, unit)
