"""Which zone it takes, where each unit starts, and where reserves come on."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import uniform
from sim.core.kernels.spans import span
from sim.games.magamance.bots.basic import goals
from sim.games.magamance.bots.basic.memory import Memory, errand
from sim.games.magamance.ids import NOBODY, Kind, Skill, Start
from sim.games.magamance.rules import (
    deployment,
    moves,
    paces,
    placing,
    reserves,
    sight,
    terrain,
    zones,
)
from sim.games.magamance.rules.state import Arrival, Ask, Battle, Unit
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    everyone,
    has,
    nearest_enemy,
    on_table,
)
from sim.tabletop.geometry import length, within
from sim.tabletop.ground import COVER, ROUGH, SOLID
from sim.tabletop.rects import (
    Zone,
    distance_to,
    in_zone,
    nearest_part,
    random_part,
    random_point,
)

_COVER_WORTH = 0.2  # inches nearer to a marker, for each quarter of a square inch of cover
_SPOTS = 8
_TRIES = 10
_ELBOW_ROOM = 7.0  # the mean scatter


@kernel
def _appeal(battle: Battle, zone: Zone, image: int) -> float:
    """Of a zone's mirror image: near the markers, and with cover to stand in."""
    (across, along), appeal = zones.signs(image), 0.0
    for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
        x, y = marker.x, marker.y
        if battle.markers_wanted:  # printed ones follow the zones
            x, y = x * across, y * along
        appeal -= distance_to(nearest_part(zone, x, y), x, y)
    for piece in span(battle.table.pieces, 0, battle.table.count):
        rect, open_ = piece.rect, piece.traits & COVER and not piece.traits & SOLID
        if open_ and in_zone(zone, rect.x * across, rect.y * along):
            appeal += _COVER_WORTH * rect.half_width * rect.half_depth
    return appeal


@kernel
def pick_zones(battle: Battle, side: int) -> None:
    orders, best, most = battle.terms.orders, 0, -FAR
    for image in range(zones.IMAGES):
        lead = _appeal(battle, orders[side].zone, image)
        lead -= _appeal(battle, orders[1 - side].zone, image)
        if lead > most:
            best, most = image, lead
    zones.pick_zones(battle, best)


@kernel
def pick_edge(battle: Battle) -> None:
    """The one nearest to the markers."""
    best, least = 0, FAR
    for edge in range(zones.IMAGES):
        zones.set_edge(battle, battle.rect, edge)
        inches = 0.0
        for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
            inches += distance_to(battle.rect, marker.x, marker.y)
        if inches < least:
            best, least = edge, inches
    zones.pick_edge(battle, best)


@kernel
def _merit(
    battle: Battle, memory: Memory, unit: Unit, x: float, y: float, goal: tuple[float, float]
) -> float:
    """Near its goal, in cover, clear of its friends, and with a view if it has long guns."""
    goal_x, goal_y = goal
    stands_off = errand(memory, unit).marker == NOBODY and not unit.brawler and unit.cargo == NOBODY
    away = length(goal_x - x, goal_y - y)
    merit = -max(away - 0.8 * unit.reach * stands_off, 0.0)
    merit += 8 * (stands_off and sight.sees(battle.table, x, y, goal_x, goal_y))
    merit -= 8 * terrain.meets(
        battle.table, terrain.DANGEROUS | ROUGH * paces.wheeled(unit), x, y, x, y, 1.0
    )
    merit += 4 * (not armoured(unit) and terrain.meets(battle.table, COVER, x, y, x, y, 0.0))
    for friend in army(battle, unit.side):
        merit -= 10 * (on_table(friend) & within(friend.x - x, friend.y - y, friend.spread + 3))
    return merit


@kernel
def _deploy_unit(battle: Battle, memory: Memory, unit: Unit) -> None:
    orders, goal = battle.terms.orders[unit.side], goals.goal(battle, memory, unit)
    for _ in range(3):
        best_x, best_y, best = 0.0, 0.0, -FAR
        for _ in range(_SPOTS):
            x, y = random_point(memory.dice, random_part(memory.dice, orders.zone), 2.0, 2.0)
            merit = _merit(battle, memory, unit, x, y, goal) - 100 * within(x, y, orders.clearance)
            if merit > best:
                best_x, best_y, best = x, y, merit
        if deployment.deploy(battle, unit, best_x, best_y):
            return


@kernel
def _unnoticed(battle: Battle, unit: Unit, x: float, y: float, radius: float) -> bool:
    for enemy in army(battle, 1 - unit.side):
        away = length(enemy.x - x, enemy.y - y) - enemy.spread - radius
        near = on_table(enemy) and away <= battle.laws.base.infiltration
        if near and (
            away <= battle.laws.base.scouting or sight.sees(battle.table, x, y, enemy.x, enemy.y)
        ):
            return False
    return True


@kernel
def _infiltrate(battle: Battle, memory: Memory, unit: Unit) -> None:
    best_x, best_y, best, radius = 0.0, 0.0, -FAR, 2 + 0.15 * unit.alive
    goal = goals.goal(battle, memory, unit)
    for _ in range(4 * _SPOTS):
        x, y = random_point(memory.dice, battle.table.bounds, radius, radius)
        if (
            _unnoticed(battle, unit, x, y, radius + 0.5)
            and _merit(battle, memory, unit, x, y, goal) > best
        ):
            best_x, best_y, best = x, y, _merit(battle, memory, unit, x, y, goal)
    if best == -FAR or not deployment.infiltrate(battle, unit, best_x, best_y, radius):
        _deploy_unit(battle, memory, unit)


@kernel
def _landing_room(battle: Battle, x: float, y: float) -> float:
    bounds = battle.table.bounds
    room = min(bounds.half_width - abs(x), bounds.half_depth - abs(y))
    for other in everyone(battle):
        if on_table(other):
            room = min(room, length(other.x - x, other.y - y) - other.spread)
    return room


@kernel
def _drop_point(battle: Battle, memory: Memory, unit: Unit) -> tuple[float, float]:
    """Near its goal, with room to scatter."""
    goal_x, goal_y = goals.goal(battle, memory, unit)
    radius = reserves.landing_radius(unit)
    best_x, best_y, best = goal_x, goal_y, -FAR
    for _ in range(2 * _TRIES):
        x = goal_x + 40 * (uniform(memory.dice) - 0.5)
        y = goal_y + 40 * (uniform(memory.dice) - 0.5)
        merit = min(_landing_room(battle, x, y) - radius, _ELBOW_ROOM)
        merit -= 0.3 * length(x - goal_x, y - goal_y)
        if merit > best and placing.is_open(battle, placing.barred(battle, unit), x, y):
            best_x, best_y, best = x, y, merit
    return best_x, best_y


@kernel
def _arrival(battle: Battle, unit: Unit) -> tuple[int, bool]:
    """How it would come from reserve, and whether it would rather than start on the table."""
    if deployment.can_arrive(battle, unit, Arrival.DEEP_STRIKE):
        return Arrival.DEEP_STRIKE, unit.kind != Kind.JUMP_INFANTRY
    if deployment.can_arrive(battle, unit, Arrival.OUTFLANK):
        return Arrival.OUTFLANK, has(unit.all_rules, Skill.OUTFLANK)
    return Arrival.EDGE, False


@kernel
def _start(battle: Battle, memory: Memory, unit: Unit) -> None:
    start, (arrival, waits) = battle.terms.orders[unit.side].start, _arrival(battle, unit)
    if waits and not memory.doctrines[unit.side].idle and deployment.hold(battle, unit, arrival):
        return
    if deployment.may_infiltrate(battle, unit):
        _infiltrate(battle, memory, unit)
    elif deployment.may_deploy(battle, unit):
        if start == Start.DEEP_STRIKE:
            x, y = _drop_point(battle, memory, unit)
            deployment.deploy(battle, unit, x, y)
        else:
            _deploy_unit(battle, memory, unit)
    if start != Start.WALK_ON:
        deployment.hold(battle, unit, arrival)  # unless it is on the table by now


@kernel
def deploy(battle: Battle, memory: Memory, side: int) -> None:
    """The army, or later its infiltrators."""
    late = battle.moment.ask == Ask.INFILTRATION
    if not late:
        goals.share_markers(battle, memory, side)
    for unit in army(battle, side):
        moves.set_spacing(unit, memory.doctrines[side].spacing)
        if deployment.undecided(battle, unit) and deployment.can_infiltrate(battle, unit) == late:
            _start(battle, memory, unit)


@kernel
def scout(battle: Battle, memory: Memory, unit: Unit) -> None:
    _, away = nearest_enemy(battle, unit.side, unit.x, unit.y)
    inches = min(paces.pace(unit), away - unit.spread - battle.laws.base.scouting)
    if inches > 1 and not (unit.planted and errand(memory, unit).marker == NOBODY):
        x, y = goals.goal(battle, memory, unit)
        moves.scout(battle, unit, x, y, inches, goals.manner(memory, unit))


@kernel
def arrive(battle: Battle, memory: Memory, unit: Unit) -> None:
    """As near its goal as it can."""
    if reserves.may_deep_strike(battle, unit):
        x, y = _drop_point(battle, memory, unit)
        reserves.deep_strike(battle, unit, x, y)
        return
    to_x, to_y = x, y = goals.goal(battle, memory, unit)
    edge = nearest_part(battle.gate, x, y)
    for _ in range(3):
        if reserves.enter(battle, unit, x, y, to_x, to_y, paces.pace(unit)):
            return
        x, y = random_point(memory.dice, edge, 0.0, 0.0)
