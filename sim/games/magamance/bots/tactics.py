"""The bots: where each unit goes, what it shoots and whom it charges."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import roll
from sim.games.magamance.bots import judgement
from sim.games.magamance.bots.goals import arrived, goal
from sim.games.magamance.ids import NOBODY, Kind, Objective, Skill
from sim.games.magamance.rules import (
    aftermath,
    melee,
    morale,
    moves,
    objectives,
    placing,
    shooting,
    sight,
)
from sim.games.magamance.rules.losses import take_off
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import (
    armoured,
    dice_of,
    has,
    nearest_enemy,
    on_table,
    rough_gap,
    scoring,
)
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import COVER, ROUGH, SOLID
from sim.tabletop.rects import distance_to, nearest_part, nearest_point
from sim.tabletop.table import found, gather


@kernel
def _withdraws(battle: Battle, unit: Unit) -> bool:
    """To keep a lead on points, or to save what is left of the unit."""
    orders, side = battle.terms.orders[unit.side], battle.sides[unit.side]
    if not (orders.exit.count and side.doctrine.withdraws and battle.turn >= orders.exit_turn):
        return False
    lead = side.score - battle.sides[1 - unit.side].score
    if battle.terms.objective == Objective.KILLS_SURVIVORS:
        lead += objectives.survivors(battle, unit.side) - objectives.survivors(
            battle, 1 - unit.side
        )
    if lead < 2 and 2 * unit.worth > unit.points:
        return False
    edge = nearest_part(orders.exit, unit.x, unit.y)
    if distance_to(edge, unit.x, unit.y) < moves.pace(unit):
        for number in (unit.cargo, unit.number):
            if number != NOBODY:
                take_off(battle, battle.units[number], Place.WITHDRAWN)
    else:
        x, y = nearest_point(edge, unit.x, unit.y)
        moves.advance(battle, unit, x, y, moves.pace(unit), True)
    return True


@kernel
def _into_cover(battle: Battle, unit: Unit, x: float, y: float) -> tuple[float, float]:
    table, least = battle.table, battle.sides[unit.side].doctrine.cover
    best_x, best_y = x, y
    for index in range(gather(table, COVER, x - least, y - least, x + least, y + least)):
        piece = found(table, index)
        px, py = nearest_point(piece.rect, x, y, -1.5)
        if not piece.traits & (SOLID | moves.DANGEROUS) and length(px - x, py - y) < least:
            best_x, best_y, least = px, py, length(px - x, py - y)
    return best_x, best_y


@kernel
def _drive(battle: Battle, unit: Unit) -> None:
    """A transport lets its passengers out once they can fight, or have reached their marker."""
    cargo = battle.units[unit.cargo]
    x, y = goal(battle, unit)
    enemy, away = nearest_enemy(battle, unit.side, unit.x, unit.y)
    there = unit.marker != NOBODY and length(x - unit.x, y - unit.y) < 4
    boarded = cargo.moved > 0
    if (cargo.brawler and away < 14) or not moves.mobile(battle, unit):
        if not boarded and aftermath.disembark(battle, unit, x, y, False):
            cargo.moved = 0.0  # it may still move, and charge
            _manoeuvre(battle, cargo)
            cargo.moved = max(cargo.moved, 1.0)
        return
    if not there:
        # Where only infantry scores, the vehicle leaves the marker free.
        short = (unit.spread + 1.5) * (battle.terms.objective == Objective.DOMINATION)
        inches = min(moves.pace(unit), length(x - unit.x, y - unit.y) - short)
        moves.advance(battle, unit, x, y, max(inches, 0.0), True)
    if not on_table(unit) or unit.cargo == NOBODY or boarded:
        return
    enemy, away = nearest_enemy(battle, unit.side, unit.x, unit.y)
    left = length(x - unit.x, y - unit.y)
    there = unit.marker != NOBODY and left < 5
    held_up = unit.marker != NOBODY and not there and left < 14 and unit.moved < moves.WALK
    if held_up or (there and battle.terms.objective == Objective.DOMINATION):
        aftermath.disembark(battle, unit, x, y, False)
    elif away < 12 and (there or unit.marker == NOBODY):
        aftermath.disembark(battle, unit, battle.units[enemy].x, battle.units[enemy].y, False)
    cargo.may_assault &= not unit.moved or has(unit.all_rules, Skill.OPEN_TOPPED)


@kernel
def _boards(battle: Battle, unit: Unit) -> bool:
    """A unit with a long way to go gets back into its transport, if all its models can."""
    if unit.transport == NOBODY or unit.marker == NOBODY or unit.moved:
        return False
    vehicle, marker = battle.units[unit.transport], battle.terms.markers[unit.marker]
    if not (on_table(vehicle) and vehicle.cargo == NOBODY and moves.mobile(battle, vehicle)):
        return False
    dx, dy = vehicle.x - unit.x, vehicle.y - unit.y
    needed = length(dx, dy) + unit.spread - vehicle.spread - aftermath.HATCH
    if needed > moves.WALK or length(marker.x - unit.x, marker.y - unit.y) < 3 * moves.WALK:
        return False
    if moves.wades(battle, unit, ROUGH | SOLID | moves.DANGEROUS, dx, dy):
        return False
    take_off(battle, unit, Place.EMBARKED)
    unit.ride, unit.moved, vehicle.cargo, vehicle.marker = (
        vehicle.number,
        1.0,
        unit.number,
        unit.marker,
    )
    return True


@kernel
def _keeps_clear(battle: Battle, unit: Unit) -> bool:
    """A vehicle fires on the move, so it backs away from a charge that it fears."""
    if not armoured(unit) or unit.brawler or unit.marker != NOBODY:
        return False
    number, spare = judgement.menace(battle, unit)
    if number == NOBODY or spare >= 0:
        return number != NOBODY and judgement.best_target(battle, unit, False)[0] != NOBODY
    enemy = battle.units[number]
    dx, dy = heading(unit.x - enemy.x, unit.y - enemy.y)
    inches = min(1 - spare, moves.pace(unit) if has(unit.all_rules, Skill.FAST) else moves.WALK)
    moves.advance(battle, unit, unit.x + dx * inches, unit.y + dy * inches, inches, True)
    return True


@kernel
def _hunt(battle: Battle, unit: Unit) -> None:
    number, inches = judgement.prey(battle, unit), moves.pace(unit)
    if number == NOBODY or not (unit.brawler or unit.battery_count):
        return
    prey = battle.units[number]
    away = rough_gap(unit, prey) + unit.spread
    if not unit.brawler:
        wanted = unit.reach * battle.sides[unit.side].doctrine.closing
        if battle.night:
            wanted = min(wanted, 6 * battle.laws.base.night_sight)
        anchored = unit.planted or (unit.kind == Kind.VEHICLE and unit.battery_count > 1)
        if (
            anchored
            and not battle.night
            and judgement.best_target(battle, unit, False)[1] > 0.03 * unit.worth
        ):
            return
        if sight.in_view(battle, unit, prey):
            inches = min(inches, away - wanted + 1)
        if unit.kind == Kind.VEHICLE and not has(unit.all_rules, Skill.FAST) and away < wanted + 12:
            inches = min(inches, moves.WALK)
        if inches < moves.WALK and not (moves.wheeled(unit) or armoured(unit)):
            dx, dy = heading(prey.x - unit.x, prey.y - unit.y)
            x, y = _into_cover(
                battle, unit, unit.x + dx * max(inches, 0), unit.y + dy * max(inches, 0)
            )
            if length(x - unit.x, y - unit.y) > 1.5:
                moves.advance(battle, unit, x, y, moves.WALK, True)
            return
    if inches > 0.5:
        moves.advance(battle, unit, prey.x, prey.y, inches, True)


@kernel
def _manoeuvre(battle: Battle, unit: Unit) -> None:
    if _keeps_clear(battle, unit) or _boards(battle, unit):
        return
    if unit.marker == NOBODY:
        _hunt(battle, unit)
    elif not arrived(battle, unit):
        x, y = goal(battle, unit)
        if (
            unit.planted
            and not unit.hurried
            and judgement.best_target(battle, unit, False)[0] != NOBODY
        ):
            return
        inches = moves.top_speed(unit) if unit.hurried else moves.pace(unit)
        moves.advance(battle, unit, x, y, inches, True)
        unit.boosted = unit.moved > (
            3 * moves.WALK if unit.kind == Kind.BIKE else 2 * moves.WALK
        ) and (unit.kind == Kind.BIKE or moves.flies(unit))


@kernel
def move(battle: Battle, unit: Unit) -> None:
    x, y, mobile = unit.x, unit.y, moves.mobile(battle, unit)
    if not (mobile and _withdraws(battle, unit)):
        if unit.cargo != NOBODY:
            _drive(battle, unit)
        elif mobile:
            _manoeuvre(battle, unit)
    if moves.is_tank(unit) and unit.moved and on_table(unit):
        morale.tank_shock(battle, unit, x, y)
    if armoured(unit) and on_table(unit) and moves.mobile(battle, unit):
        placing.face_enemy(battle, unit)


@kernel
def _quarry(battle: Battle, unit: Unit, reach: float) -> int:
    """A unit that holds a marker late in the game does not leave it to charge."""
    if unit.kind == Kind.VEHICLE or unit.fleeing or not unit.may_assault:
        return NOBODY
    if scoring(unit) and unit.marker != NOBODY and battle.turn >= battle.laws.rules.turns:
        held = battle.terms.markers[unit.marker].holder == unit.side
        reach = 2.0 if held and arrived(battle, unit) else reach
    return judgement.best_charge(battle, unit, reach)


@kernel
def shoot(battle: Battle, unit: Unit) -> None:
    """Or run."""
    if unit.kind == Kind.BIKE and unit.moved > moves.pace(unit):
        unit.may_assault = False
        return
    fleet = has(unit.all_rules, Skill.FLEET) or unit.kind == Kind.BEAST
    quarry = _quarry(battle, unit, moves.charge_range(unit) + 4 * (fleet and unit.brawler))
    travelling = not arrived(battle, unit) if unit.marker != NOBODY else unit.moved > 0
    runs = travelling and not (moves.wheeled(unit) or unit.fleeing) and moves.mobile(battle, unit)
    keen = quarry != NOBODY and (unit.brawler or unit.marker != NOBODY)
    target, worth = NOBODY, 0.0
    if not (keen or (runs and unit.hurried and not unit.on_marker)):
        target, worth = judgement.best_target(battle, unit, unit.moved > 0)
    if keen or (quarry != NOBODY and worth < 0.05 * unit.worth):
        enemy = battle.units[quarry]
        if (
            not fleet
            or rough_gap(unit, enemy) < moves.charge_range(unit) - 2
            or moves.wheeled(unit)
        ):
            if not enemy.combat:
                shooting.volley(battle, unit, enemy, True)
            return
        target = NOBODY
    else:
        quarry = NOBODY
    eager = (unit.brawler or unit.hurried) and worth < 0.15 * unit.worth
    if runs and (target == NOBODY or eager):
        chased = battle.units[max(quarry, 0)]
        x, y = goal(battle, unit) if quarry == NOBODY else (chased.x, chased.y)
        unit.may_assault &= fleet
        moves.advance(battle, unit, x, y, roll(dice_of(battle, unit), 6), False)
    elif target != NOBODY:
        shooting.volley(battle, unit, battle.units[target], False)


@kernel
def assault(battle: Battle, unit: Unit) -> None:
    quarry = _quarry(battle, unit, moves.charge_range(unit))
    if quarry != NOBODY and moves.mobile(battle, unit):
        target = battle.units[quarry if unit.fired_at == NOBODY else unit.fired_at]
        if on_table(target) and (target.number == quarry or unit.brawler):
            melee.charge(battle, unit, target)
