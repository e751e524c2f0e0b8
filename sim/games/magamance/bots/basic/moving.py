"""Where each unit goes in the Movement phase."""

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.basic import judgement
from sim.games.magamance.bots.basic.goals import arrived, goal, manner
from sim.games.magamance.bots.basic.memory import Memory, errand
from sim.games.magamance.ids import NOBODY, Kind, Objective, Skill
from sim.games.magamance.rules import moves, objectives, paces, sight, terrain, transports
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import armoured, has, nearest_enemy, on_table, rough_gap
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import COVER, SOLID
from sim.tabletop.rects import distance_to, nearest_part, nearest_point
from sim.tabletop.table import found, gather


@kernel
def _advance(battle: Battle, memory: Memory, unit: Unit, x: float, y: float, inches: float) -> None:
    moves.move(battle, unit, x, y, inches, manner(memory, unit))


@kernel
def _withdraws(battle: Battle, memory: Memory, unit: Unit) -> bool:
    """To keep a lead on points, or to save what is left of the unit."""
    orders, side = battle.terms.orders[unit.side], battle.sides[unit.side]
    willing = memory.doctrines[unit.side].withdraws
    if not (orders.exit.count and willing and battle.turn >= orders.exit_turn):
        return False
    lead = side.score - battle.sides[1 - unit.side].score
    if battle.terms.objective == Objective.KILLS_SURVIVORS:
        lead += objectives.survivors(battle, unit.side) - objectives.survivors(
            battle, 1 - unit.side
        )
    if lead < 2 and 2 * unit.worth > unit.points:
        return False
    edge = nearest_part(orders.exit, unit.x, unit.y)
    if distance_to(edge, unit.x, unit.y) >= paces.pace(unit) or not moves.withdraw(battle, unit):
        x, y = nearest_point(edge, unit.x, unit.y)
        _advance(battle, memory, unit, x, y, paces.pace(unit))
    return True


@kernel
def _into_cover(
    battle: Battle, memory: Memory, unit: Unit, x: float, y: float
) -> tuple[float, float]:
    table, least = battle.table, memory.doctrines[unit.side].cover
    best_x, best_y = x, y
    for index in range(gather(table, COVER, x - least, y - least, x + least, y + least)):
        piece = found(table, index)
        px, py = nearest_point(piece.rect, x, y, -1.5)
        if not piece.traits & (SOLID | terrain.DANGEROUS) and length(px - x, py - y) < least:
            best_x, best_y, least = px, py, length(px - x, py - y)
    return best_x, best_y


@kernel
def _drive(battle: Battle, memory: Memory, unit: Unit) -> None:
    """A transport lets its passengers out once they can fight, or have reached their marker."""
    cargo = battle.units[unit.cargo]
    x, y = goal(battle, memory, unit)
    enemy, away = nearest_enemy(battle, unit.side, unit.x, unit.y)
    there = errand(memory, unit).marker != NOBODY and length(x - unit.x, y - unit.y) < 4
    if (cargo.brawler and away < 14) or not paces.mobile(battle, unit):
        if transports.disembark(battle, cargo, x, y):
            _manoeuvre(battle, memory, cargo)
        return
    if not there:
        # Where only infantry scores, the vehicle leaves the marker free.
        short = (unit.spread + 1.5) * (battle.terms.objective == Objective.DOMINATION)
        inches = min(paces.pace(unit), length(x - unit.x, y - unit.y) - short)
        _advance(battle, memory, unit, x, y, max(inches, 0.0))
    if not on_table(unit) or unit.cargo == NOBODY:
        return
    enemy, away = nearest_enemy(battle, unit.side, unit.x, unit.y)
    left = length(x - unit.x, y - unit.y)
    there = errand(memory, unit).marker != NOBODY and left < 5
    held_up = (
        errand(memory, unit).marker != NOBODY
        and not there
        and left < 14
        and unit.moved < paces.WALK
    )
    if held_up or (there and battle.terms.objective == Objective.DOMINATION):
        transports.disembark(battle, cargo, x, y)
    elif away < 12 and (there or errand(memory, unit).marker == NOBODY):
        transports.disembark(battle, cargo, battle.units[enemy].x, battle.units[enemy].y)


@kernel
def _boards(battle: Battle, memory: Memory, unit: Unit) -> bool:
    """A unit with a long way to go gets back into its transport, if all its models can."""
    if unit.transport == NOBODY or errand(memory, unit).marker == NOBODY or unit.moved:
        return False
    vehicle, marker = (
        battle.units[unit.transport],
        battle.terms.markers[errand(memory, unit).marker],
    )
    if not (on_table(vehicle) and vehicle.cargo == NOBODY and paces.mobile(battle, vehicle)):
        return False
    far = length(marker.x - unit.x, marker.y - unit.y) >= 3 * paces.WALK
    if not (far and transports.embark(battle, unit, vehicle)):
        return False
    errand(memory, vehicle).marker = errand(memory, unit).marker
    return True


@kernel
def _keeps_clear(battle: Battle, memory: Memory, unit: Unit) -> bool:
    """A vehicle fires on the move, so it backs away from a charge that it fears."""
    if not armoured(unit) or unit.brawler or errand(memory, unit).marker != NOBODY:
        return False
    number, spare = judgement.menace(battle, memory, unit)
    if number == NOBODY or spare >= 0:
        return number != NOBODY and judgement.best_target(battle, memory, unit, False)[0] != NOBODY
    enemy = battle.units[number]
    dx, dy = heading(unit.x - enemy.x, unit.y - enemy.y)
    inches = min(1 - spare, paces.pace(unit) if has(unit.all_rules, Skill.FAST) else paces.WALK)
    _advance(battle, memory, unit, unit.x + dx * inches, unit.y + dy * inches, inches)
    return True


@kernel
def _hunt(battle: Battle, memory: Memory, unit: Unit) -> None:
    number, inches = judgement.prey(battle, memory, unit), paces.pace(unit)
    if number == NOBODY or not (unit.brawler or unit.battery_count):
        return
    prey = battle.units[number]
    away = rough_gap(unit, prey) + unit.spread
    if not unit.brawler:
        wanted = unit.reach * memory.doctrines[unit.side].closing
        if battle.night:
            wanted = min(wanted, 6 * battle.laws.base.night_sight)
        anchored = unit.planted or (unit.kind == Kind.VEHICLE and unit.battery_count > 1)
        if (
            anchored
            and not battle.night
            and judgement.best_target(battle, memory, unit, False)[1] > 0.03 * unit.worth
        ):
            return
        if sight.in_view(battle, unit, prey):
            inches = min(inches, away - wanted + 1)
        if unit.kind == Kind.VEHICLE and not has(unit.all_rules, Skill.FAST) and away < wanted + 12:
            inches = min(inches, paces.WALK)
        if inches < paces.WALK and not (paces.wheeled(unit) or armoured(unit)):
            dx, dy = heading(prey.x - unit.x, prey.y - unit.y)
            x, y = _into_cover(
                battle, memory, unit, unit.x + dx * max(inches, 0), unit.y + dy * max(inches, 0)
            )
            if length(x - unit.x, y - unit.y) > 1.5:
                _advance(battle, memory, unit, x, y, paces.WALK)
            return
    if inches > 0.5:
        _advance(battle, memory, unit, prey.x, prey.y, inches)


@kernel
def _manoeuvre(battle: Battle, memory: Memory, unit: Unit) -> None:
    if _keeps_clear(battle, memory, unit) or _boards(battle, memory, unit):
        return
    if errand(memory, unit).marker == NOBODY:
        _hunt(battle, memory, unit)
    elif not arrived(battle, memory, unit):
        x, y = goal(battle, memory, unit)
        if (
            unit.planted
            and not errand(memory, unit).hurried
            and judgement.best_target(battle, memory, unit, False)[0] != NOBODY
        ):
            return
        hurried = errand(memory, unit).hurried
        if not (hurried and moves.boost(battle, unit, x, y, manner(memory, unit))):
            _advance(
                battle, memory, unit, x, y, paces.top_speed(unit) if hurried else paces.pace(unit)
            )


@kernel
def move(battle: Battle, memory: Memory, unit: Unit) -> None:
    mobile = paces.mobile(battle, unit)
    if not (mobile and _withdraws(battle, memory, unit)):
        if unit.cargo != NOBODY:
            _drive(battle, memory, unit)
        elif mobile:
            _manoeuvre(battle, memory, unit)
    if moves.may_face(battle, unit):
        number, _ = nearest_enemy(battle, unit.side, unit.x, unit.y)
        x, y = (0.0, 0.0) if number == NOBODY else (battle.units[number].x, battle.units[number].y)
        moves.face(battle, unit, x, y)
