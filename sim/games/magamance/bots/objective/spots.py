"""The list of places that a unit is choosing among, and what the ground is like at each."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import Singles, each, greater, sqrt, squared, where
from sim.games.magamance.bots.objective.lines import depth_in, gather_along, inverse, through
from sim.games.magamance.bots.objective.mind import (
    MAX_NEIGHBOURS,
    MAX_SPOTS,
    RACING,
    STILL,
    Duty,
    Mind,
    Order,
    Spots,
)
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Kind, Objective, Skill
from sim.games.magamance.rules import routes, terrain
from sim.games.magamance.rules.objectives import MARKER_RADIUS
from sim.games.magamance.rules.paces import flies
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.steps import formation_radius
from sim.games.magamance.rules.units import (
    armoured,
    around,
    distance,
    gap_to,
    has,
    nearest_model,
    on_table,
)
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.ground import COVER, SOLID
from sim.tabletop.table import found

MANNER = routes.ROUND_ENEMIES | routes.INTO_DANGER

_AT_THE_START = 6  # a crowded start also jams the first moves
_SCREENED = 9.0  # inches toward the enemy, over which terrain is counted on for cover


@kernel
def begin(battle: Battle, spots: Spots, unit: Unit, reach: float) -> None:
    """An empty list, for spots within `reach` of the unit."""
    spots.count = spots.weighed = spots.may_charge = spots.jostled = spots.neighbour_count = 0
    spots.forestalled = False
    for speed in range(RACING + 1):
        spots.speeds[speed] = 0
    for index in range(around(battle, 0, battle.unit_count, unit.x, unit.y, reach + unit.spread)):
        number = battle.found[index]
        if number != unit.number and number != unit.ride and spots.neighbour_count < MAX_NEIGHBOURS:
            spots.neighbours[spots.neighbour_count] = number
            spots.neighbour_count += 1


@inline_kernel
def add(
    battle: Battle, mind: Mind, unit: Unit, x: float, y: float, speed: int, toll: float
) -> bool:
    """A place to stand, however the unit gets there."""
    spots, number = mind.spots, mind.spots.count & 0xFF
    if number == MAX_SPOTS:
        return False
    spots.x[number], spots.y[number], spots.aim_x[number], spots.aim_y[number] = x, y, x, y
    spots.toll[number], spots.count = toll, number + 1
    spots.inches[number] = spots.shortcut[number] = 0.0
    spots.speeds[speed] |= 1 << number
    spots.may_charge |= int((speed != RACING) & (unit.kind != Kind.VEHICLE)) << number
    spots.jostled |= int((speed != STILL) | (battle.turn == 0)) << number
    return True


@kernel
def crowding(
    battle: Battle, mind: Mind, unit: Unit, x: Singles, y: Singles, astray: Singles
) -> Singles:
    """The worth that it costs to share each spot with other units, and to be pushed `astray`."""
    spots, own, crowd = mind.spots, mind.arms[unit.number], each(0.0)
    for index in range(spots.neighbour_count):
        other = battle.units[spots.neighbours[index]]
        apart = sqrt(squared(x - other.x, y - other.y)) * (1 / (other.spread + own.rim))
        overlap = greater(1.0 - apart, each(0.0))
        crowd = crowd + overlap * overlap
    jostling = mind.stances[unit.side].book.jostling * (1 if battle.turn else _AT_THE_START)
    return crowd * (astray + jostling * (own.stake + own.bounty))


@kernel
def cover(battle: Battle, mind: Mind, unit: Unit, x: Singles, y: Singles) -> Singles:
    """From 0 to 1."""
    stance, table, inside, behind = mind.stances[unit.side], battle.table, each(-1.0), each(0.0)
    dx, dy = stance.threat_x - x, stance.threat_y - y
    scale = inverse(sqrt(squared(dx, dy))) * _SCREENED
    dx, dy = dx * scale, dy * scale
    per_x, per_y = inverse(dx), inverse(dy)
    for index in range(gather_along(table, COVER, x, y, dx, dy)):
        rect = found(table, index).rect
        inside = greater(inside, depth_in(rect, x, y))
        behind = greater(behind, through(rect, x, y, per_x, per_y, 0.0))
    within = where(inside < 0.0, 0.6, 1.0 if unit.kind < Kind.MONSTER else 0.6)
    return where(behind > 0.0, within, 0.0)


@inline_kernel
def peril(mind: Mind, unit: Unit) -> float:
    """The worth that a test for dangerous terrain costs."""
    own = mind.arms[unit.number]
    skilled = has(unit.all_rules, Skill.CREW_DRIVING) or has(unit.all_rules, Skill.SKILLED_RIDER)
    share = 0.5 if armoured(unit) else 1.0
    return share * (own.stake + own.bounty * own.frailty) / (36 if skilled else 6)


@inline_kernel
def is_marker_bound(order: Order) -> bool:
    """Its marker matters more than its post."""
    return order.marker != NOBODY and order.duty in (Duty.HOLD, Duty.CONTEST, Duty.CARRY)


@kernel
def _touching(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """Where its nearest model would touch a marker there, which leaves room for other units."""
    model = nearest_model(battle, unit, x, y)
    if gap_to(model, x, y) <= MARKER_RADIUS:
        return unit.x, unit.y
    (dx, dy), apart = heading(model.x - x, model.y - y), model.kit.radius + 0.6 * MARKER_RADIUS
    others, to_x, to_y = around(battle, 0, battle.unit_count, x, y, 2 * apart), x, y
    for step in range(12):  # the first free place round it
        cosine, sine = bearing(30 * ((step + 1) >> 1))
        sine *= 1 - 2 * (step & 1)
        to_x, to_y = x + (dx * cosine - dy * sine) * apart, y + (dx * sine + dy * cosine) * apart
        taken = False
        for index in range(others):
            other = battle.units[battle.found[index]]
            taken |= (
                other.number != unit.number
                and distance(battle, other, to_x, to_y) < model.kit.radius
            )
        if not taken:
            break
    model = nearest_model(battle, unit, to_x, to_y)
    dx, dy = model.x - unit.x, model.y - unit.y
    closer = min(formation_radius(battle, unit, unit.spacing) / (length(dx, dy) + 1e-9), 1.0)
    return to_x - dx * closer, to_y - dy * closer


@kernel
def goal(battle: Battle, mind: Mind, unit: Unit, for_marker: bool) -> tuple[float, float]:
    """The nearest point at which it is well inside its post, or its marker's reach."""
    order, own = mind.orders[unit.number], mind.arms[unit.number]
    x, y, radius = order.x, order.y, order.radius
    if for_marker and order.marker != NOBODY:
        marker = battle.terms.markers[order.marker]
        if battle.terms.objective == Objective.DOMINATION and on_table(unit) and not armoured(unit):
            return _touching(battle, unit, marker.x, marker.y)
        if order.outside:
            return order.door_x, order.door_y
        x, y, radius = marker.x, marker.y, 0.5 * hold.reach(battle, mind, unit)
        radius *= 1.8 if unit.kind == Kind.VEHICLE else 1.0
    dx, dy = heading(own.x - x, own.y - y)
    radius = min(max(radius - 0.3, 0.0), length(own.x - x, own.y - y))
    to_x, to_y = x + dx * radius, y + dy * radius
    shut_off = not (own.indirect and order.duty == Duty.FIGHT and not for_marker) and terrain.meets(
        battle.table, SOLID, x, y, to_x, to_y, 0.0
    )
    return (x, y) if shut_off and not flies(unit) else (to_x, to_y)
