"""The places at which a unit could start the game, and the best of them."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.singles import WIDTH
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import spots
from sim.games.magamance.bots.objective.mind import MAX_SPOTS, STILL, Duty, Mind
from sim.games.magamance.bots.objective.roles import hide
from sim.games.magamance.bots.objective.weighing import best_spot
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import placing, sight, terrain
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.state import Ask, Battle, Unit
from sim.games.magamance.rules.units import army, on_table
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.ground import COVER, OPAQUE
from sim.tabletop.rects import distance_to, nearest_part, nearest_point, random_part, random_point
from sim.tabletop.table import any_at

_CLOSER_LOOKS = 8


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
    if not any_at(
        battle.table, placing.barred(battle, unit), x, y, max(min(own.rim, 1.0), 0.9 * unit.radius)
    ):
        stuck = any_at(battle.table, terrain.perils(battle, unit), x, y, min(own.rim, 1.5))
        if spots.add(battle, mind, unit, x, y, STILL, spots.peril(mind, unit) * stuck):
            mind.spots.inches[mind.spots.count - 1] = sneaks


@kernel
def _offer_round(
    battle: Battle,
    mind: Mind,
    unit: Unit,
    centre: tuple[float, float],
    offset: tuple[float, float],
    degrees: int,
    count: int,
) -> None:
    """At that offset from the centre, then turned by so many degrees to either side, and so on."""
    for step in range(count):
        cosine, sine = bearing(degrees * ((step + 1) >> 1))
        sine *= 1 - 2 * (step & 1)
        x, y = offset[0] * cosine - offset[1] * sine, offset[0] * sine + offset[1] * cosine
        _offer(battle, mind, unit, centre[0] + x, centre[1] + y)


@kernel
def _offer_by_the_enemy(battle: Battle, mind: Mind, unit: Unit) -> None:
    """Ever farther from it; in range of its prey; and as near that prey as it may infiltrate."""
    order, own, stance = mind.orders[unit.number], mind.arms[unit.number], mind.stances[unit.side]
    middle = nearest_part(battle.terms.orders[unit.side].zone, own.x, own.y)
    dx, dy = heading(middle.x - stance.threat_x, middle.y - stance.threat_y)
    for away in (28.0, 37.0, 64.0):
        _offer(battle, mind, unit, stance.threat_x + dx * away, stance.threat_y + dy * away)
    if order.duty == Duty.FIGHT:
        dx, dy = heading(middle.x - order.x, middle.y - order.y)
        _offer_round(
            battle, mind, unit, (order.x, order.y), (dx * order.radius, dy * order.radius), 17, 5
        )
    if battle.moment.ask == Ask.INFILTRATION and order.prey != NOBODY:
        prey = mind.arms[order.prey]
        away = battle.laws.base.infiltration + own.rim + prey.rim + 0.25 * prey.depth + 1.2
        _offer_round(
            battle,
            mind,
            unit,
            (prey.x, prey.y),
            (-prey.facing_x * away, -prey.facing_y * away),
            30,
            12,
        )


@kernel
def _offer_shelters(battle: Battle, mind: Mind, unit: Unit, most: int) -> None:
    """In cover, behind a wall, and deeper in that wall's shadow."""
    zone, stance = battle.terms.orders[unit.side].zone, mind.stances[unit.side]
    rim, end = mind.arms[unit.number].rim, mind.spots.count + most
    for piece in span(battle.table.pieces, 0, battle.table.count):
        if piece.traits & (COVER | OPAQUE) and mind.spots.count < end:
            x, y = hide.shelter_in(battle, mind, unit, piece.number)
            outside = distance_to(nearest_part(zone, x, y), x, y)
            if outside < 1 or battle.moment.ask == Ask.INFILTRATION:
                _offer(battle, mind, unit, x, y)
            if piece.traits & OPAQUE and outside < 2 * WALK:
                dx, dy = heading(x - stance.threat_x, y - stance.threat_y)
                away = max(outside, rim + 2) + rim
                _offer(battle, mind, unit, x + dx * away, y + dy * away)


@kernel
def _list_places(battle: Battle, mind: Mind, unit: Unit) -> None:
    order, listed = mind.orders[unit.number], mind.spots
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
    _offer_by_the_enemy(battle, mind, unit)
    _offer_shelters(battle, mind, unit, 8)
    for attempt in range(MAX_SPOTS):
        if listed.count < (MAX_SPOTS if late else MAX_SPOTS - _CLOSER_LOOKS):
            rect = battle.table.bounds if late else random_part(mind.dice, zone)
            x, y = random_point(mind.dice, rect, 0.0, 0.0)
            if attempt & 1:  # on the line that is nearest to its post
                x, y = x + 0.5 * (order.x - x), y + 0.5 * (order.y - y)
            _offer(battle, mind, unit, x, y)


@kernel
def best_place(battle: Battle, mind: Mind, unit: Unit) -> int:
    """In `mind.spots`, or NOBODY. It looks over the zone, and then round the best place in it."""
    listed, first = mind.spots, unit.side == battle.opener
    _list_places(battle, mind, unit)
    if not listed.count:
        return NOBODY
    listed.may_charge, listed.forestalled, fighting = 0, not first, 1.0 if first else 0.7
    count = min(listed.count, MAX_SPOTS - _CLOSER_LOOKS)
    if battle.moment.ask != Ask.INFILTRATION:  # the others are weighed with the closer looks
        listed.count = min(count, WIDTH)
    best = best_spot(battle, mind, unit, fighting)
    x, y = listed.x[best], listed.y[best]
    listed.weighed, listed.count = min(listed.count, count), count
    for step in range(_CLOSER_LOOKS):
        dx, dy = bearing(45 * step)
        away = (2.5 + 2.5 * (step & 1)) * (step > 0)
        _offer(battle, mind, unit, x + dx * away, y + dy * away)
    listed.may_charge = 0
    return best_spot(battle, mind, unit, fighting)
