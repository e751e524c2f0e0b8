"""What each of a bot's units is after: a marker, or the enemy."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.bots.basic.memory import Memory, errand
from sim.games.magamance.ids import NOBODY, Kind, Objective, Role, Start
from sim.games.magamance.rules import objectives, paces, routes
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.terms import Marker
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    distance,
    everyone,
    nearest_enemy,
    on_table,
)
from sim.tabletop.geometry import length, within
from sim.tabletop.rects import nearest_part, nearest_point

_RUN = 2.0  # inches a turn that running adds, less what terrain takes
_CROWDING = 30  # inches that a unit goes out of its way for a marker of its own
_HURRY = 1.5  # turns to spare
_LATE = 2  # turns before the last certain one


@inline_kernel
def _body(battle: Battle, unit: Unit) -> Unit:
    return battle.units[unit.ride] if unit.place == Place.EMBARKED else unit


@inline_kernel
def _scores(battle: Battle, unit: Unit) -> bool:
    """Or will, once it is on the table."""
    troops = unit.role == Role.TROOPS and not armoured(unit)
    if battle.terms.objective == Objective.DOMINATION:
        return unit.kind <= Kind.JUMP_INFANTRY and (troops or not unit.planted)
    return troops


@kernel
def _position(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    """Where it is, or where it could come to the table on its way to (x, y)."""
    body, orders = _body(battle, unit), battle.terms.orders[unit.side]
    if on_table(body):
        return body.x, body.y
    zone = orders.zone if not battle.turn and orders.start == Start.DEPLOY else orders.entry
    return nearest_point(nearest_part(zone, x, y), x, y)


@kernel
def _way(battle: Battle, unit: Unit, marker: Marker) -> tuple[float, float]:
    """The inches to go, and the turns that it would have to spare in the shortest game."""
    body = _body(battle, unit)
    x, y = _position(battle, unit, marker.x, marker.y)
    away = length(marker.x - x, marker.y - y)
    speed = paces.pace(body) + _RUN * (not paces.wheeled(body))
    left = max(battle.laws.rules.turns + 1 - max(battle.turn, 1), 1)
    return away, left - (away - battle.laws.rules.markers.reach) / speed


@kernel
def _best_marker(battle: Battle, memory: Memory, unit: Unit, scores: bool) -> tuple[int, float]:
    """And its cost in inches. Scorers spread out. Others only go to contest, late in the game."""
    crowding = 4 if battle.terms.objective == Objective.DOMINATION else _CROWDING
    best, least = NOBODY, FAR
    for number in range(battle.terms.marker_count):
        marker = battle.terms.markers[number]
        if scores or memory.holders[number] == 1 - unit.side:
            away, spare = _way(battle, unit, marker)
            cost = (
                away
                + crowding * memory.claims[number]
                - 4 * (number == errand(memory, unit).marker)
            )
            cost += 20 * (spare < -1) + 30 * (marker.owner == unit.side)
            if cost < least and (scores or -1 <= spare <= _LATE):
                best, least = number, cost
    return best, least + paces.WALK * (battle.turn and not on_table(_body(battle, unit)))


@kernel
def _send(battle: Battle, memory: Memory, unit: Unit, number: int) -> None:
    own = errand(memory, unit)
    own.marker, own.hurried, own.unassigned = NOBODY, False, False
    if number != NOBODY:
        _, spare = _way(battle, unit, battle.terms.markers[number])
        in_time = spare >= -2 or battle.terms.objective == Objective.CONTROL  # in the longest game
        due = spare <= memory.doctrines[unit.side].slack or not _scores(battle, unit)
        if in_time and due:
            own.marker, own.hurried = number, spare < _HURRY
            memory.claims[number] += 1
    if unit.ride != NOBODY:
        memory.errands[unit.ride].marker = errand(memory, unit).marker


@kernel
def look_over(battle: Battle, memory: Memory) -> None:
    """Who holds the markers, and who stands near enough to have a say."""
    terms, memory.looked = battle.terms, 2 * battle.turn + battle.active
    for unit in everyone(battle):
        errand(memory, unit).on_marker = False
    for number in range(terms.marker_count):
        marker, reach = terms.markers[number], battle.laws.rules.markers.reach
        holder = objectives.holder(battle, marker)
        memory.claims[number], memory.holders[number] = 0, holder
        if terms.objective == Objective.CONTROL and holder != NOBODY:
            reach = max(objectives.nearest(battle, holder, marker, True), 0.0) + 1
        for unit in everyone(battle):
            if on_table(unit) & within(marker.x - unit.x, marker.y - unit.y, reach + unit.spread):
                errand(memory, unit).on_marker |= (
                    distance(battle, unit, marker.x, marker.y) <= reach
                )


@kernel
def share_markers(battle: Battle, memory: Memory, side: int) -> None:
    """Whoever is best placed for a marker has the first pick."""
    if not battle.terms.marker_count:
        return
    look_over(battle, memory)
    for unit in army(battle, side):
        free = unit.place <= Place.EMBARKED and not unit.fleeing and unit.cargo == NOBODY
        errand(memory, unit).unassigned = free and unit.alive > 0
        errand(memory, unit).bid = NOBODY
    taken = NOBODY
    for _ in army(battle, side):
        first, least = NOBODY, FAR
        for unit in army(battle, side):
            own = errand(memory, unit)
            if own.unassigned and _scores(battle, unit):
                if own.bid == taken:  # no other marker has grown dearer
                    own.bid, own.bid_cost = _best_marker(battle, memory, unit, True)
                if own.bid_cost < least:
                    first, least = unit.number, own.bid_cost
        if first == NOBODY:
            break
        taken = memory.errands[first].bid
        _send(battle, memory, battle.units[first], taken)
    late = battle.turn >= battle.laws.rules.turns - _LATE
    for unit in army(battle, side):
        if errand(memory, unit).unassigned:
            contests = late and battle.terms.objective != Objective.CONTROL and not unit.planted
            _send(
                battle,
                memory,
                unit,
                _best_marker(battle, memory, unit, False)[0] if contests else NOBODY,
            )


@kernel
def goal(battle: Battle, memory: Memory, unit: Unit) -> tuple[float, float]:
    """Its marker, or the nearest enemy, or the middle of the table."""
    number = errand(memory, unit).marker
    if number != NOBODY:
        return battle.terms.markers[number].x, battle.terms.markers[number].y
    x, y = _position(battle, unit, 0.0, 0.0)
    enemy, _ = nearest_enemy(battle, unit.side, x, y)
    return (0.0, 0.0) if enemy == NOBODY else (battle.units[enemy].x, battle.units[enemy].y)


@kernel
def arrived(battle: Battle, memory: Memory, unit: Unit) -> bool:
    marker, objective = battle.terms.markers[errand(memory, unit).marker], battle.terms.objective
    exact = objective == Objective.CONTROL or objective == Objective.DOMINATION
    beaten = (
        objective == Objective.CONTROL and memory.holders[errand(memory, unit).marker] != unit.side
    )
    return distance(battle, unit, marker.x, marker.y) <= (0.6 if exact else 1.5) - beaten


@kernel
def manner(memory: Memory, unit: Unit) -> int:
    """On its way to a marker it goes round enemies, and into danger if it has no passengers."""
    own = errand(memory, unit)
    if own.marker == NOBODY:
        return routes.DIRECT
    return routes.ROUND_ENEMIES | routes.INTO_DANGER * (unit.cargo == NOBODY and not own.on_marker)
