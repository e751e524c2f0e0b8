"""The bots: where each unit goes, what it shoots and whom it charges."""

from sim.core.dice import roll
from sim.core.kernel import kernel
from sim.core.spans import span
from sim.magamance.battle import (
    aftermath,
    judgement,
    melee,
    moves,
    objectives,
    placing,
    shooting,
    sight,
)
from sim.magamance.battle.state import Battle, Place, Unit
from sim.magamance.battle.units import (
    FAR,
    armoured,
    army,
    dice_of,
    distance,
    has,
    nearest_enemy,
    on_table,
    rough_gap,
    scoring,
    take_off,
)
from sim.magamance.ids import NOBODY, Kind, Objective, Role, Skill
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import COVER, SOLID
from sim.tabletop.rects import distance_to, nearest_part, nearest_point
from sim.tabletop.table import found, gather


@kernel
def _position(battle: Battle, unit: Unit) -> tuple[float, float]:
    body = battle.units[unit.ride] if unit.place == Place.EMBARKED else unit
    if on_table(body):
        return body.x, body.y
    return nearest_point(battle.terms.orders[unit.side].home.rects[0], 0.0, 0.0)


@kernel
def _pick_marker(battle: Battle, unit: Unit, scores: bool) -> int:
    """Scorers spread over the markers that they can reach. Others go to contest the enemy's."""
    x, y = _position(battle, unit)
    body = battle.units[unit.ride] if unit.place == Place.EMBARKED else unit
    speed, left = (
        moves.pace(body) + 2 * (not moves.wheeled(body)),
        battle.laws.rules.turns + 1 - battle.turn,
    )
    best, least = NOBODY, FAR
    for number in range(battle.terms.marker_count):
        marker = battle.terms.markers[number]
        away = length(marker.x - x, marker.y - y)
        spare = max(left, 1) - (away - 3) / speed
        crowding = 4 if battle.terms.objective == Objective.DOMINATION else 18
        cost = away + crowding * marker.claims - 4 * (number == unit.marker) + 20 * (spare < -1)
        cost += 30 * (marker.owner == unit.side)
        wanted = spare <= battle.sides[unit.side].doctrine.slack
        if not scores:
            wanted = -1 <= spare <= 1 and left <= 2 and battle.terms.objective != Objective.CONTROL
            wanted = wanted and objectives.holder(battle, marker) == 1 - unit.side
        if cost < least and (wanted or scores):
            best, least, unit.hurried = number if wanted else NOBODY, cost, spare < 1.5
    return best


@kernel
def share_markers(battle: Battle, side: int) -> None:
    for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
        marker.claims = 0
    for unit in army(battle, side):
        if (
            unit.alive
            and unit.place <= Place.EMBARKED
            and not unit.fleeing
            and unit.cargo == NOBODY
        ):
            scores = unit.role == Role.TROOPS and not armoured(unit)
            if battle.terms.objective == Objective.DOMINATION:
                scores = unit.kind <= Kind.JUMP_INFANTRY and not (unit.planted and not scores)
            unit.marker = _pick_marker(battle, unit, scores)
            if unit.marker != NOBODY:
                battle.terms.markers[unit.marker].claims += 1
            if unit.ride != NOBODY:
                battle.units[unit.ride].marker = unit.marker


@kernel
def goal(battle: Battle, unit: Unit) -> tuple[float, float]:
    """Its marker, or the nearest enemy, or the middle of the table."""
    if unit.marker != NOBODY:
        return battle.terms.markers[unit.marker].x, battle.terms.markers[unit.marker].y
    x, y = _position(battle, unit)
    enemy, _ = nearest_enemy(battle, unit.side, x, y)
    return (0.0, 0.0) if enemy == NOBODY else (battle.units[enemy].x, battle.units[enemy].y)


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
    there = unit.marker != NOBODY and length(x - unit.x, y - unit.y) < 5
    if (cargo.brawler and away < 14) or not moves.mobile(battle, unit):
        if aftermath.disembark(battle, unit, x, y, False):
            cargo.moved = 0.0  # it may still move, and charge
            _manoeuvre(battle, cargo)
            cargo.moved = max(cargo.moved, 1.0)
        return
    if not there:
        moves.advance(battle, unit, x, y, moves.pace(unit), True)
    if not on_table(unit) or unit.cargo == NOBODY:
        return
    enemy, away = nearest_enemy(battle, unit.side, unit.x, unit.y)
    there = unit.marker != NOBODY and length(x - unit.x, y - unit.y) < 5
    if there and battle.terms.objective == Objective.DOMINATION:
        aftermath.disembark(battle, unit, x, y, False)
    elif away < 12 and (there or unit.marker == NOBODY):
        aftermath.disembark(battle, unit, battle.units[enemy].x, battle.units[enemy].y, False)
    cargo.may_assault &= not unit.moved or has(unit.all_rules, Skill.OPEN_TOPPED)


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
def _arrived(battle: Battle, unit: Unit) -> bool:
    marker, objective = battle.terms.markers[unit.marker], battle.terms.objective
    exact = objective == Objective.CONTROL or objective == Objective.DOMINATION
    return distance(battle, unit, marker.x, marker.y) <= (0.6 if exact else 1.5)


@kernel
def _manoeuvre(battle: Battle, unit: Unit) -> None:
    if unit.marker == NOBODY:
        _hunt(battle, unit)
    elif not _arrived(battle, unit):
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
    if moves.mobile(battle, unit) and _withdraws(battle, unit):
        return
    if unit.cargo != NOBODY:
        _drive(battle, unit)
    elif moves.mobile(battle, unit):
        _manoeuvre(battle, unit)
    if armoured(unit) and on_table(unit) and moves.mobile(battle, unit):
        placing.face_enemy(battle, unit)


@kernel
def _quarry(battle: Battle, unit: Unit, reach: float) -> int:
    """A unit that holds a marker late in the game does not leave it to charge."""
    if unit.kind == Kind.VEHICLE or unit.fleeing or not unit.may_assault:
        return NOBODY
    if scoring(unit) and unit.marker != NOBODY and battle.turn >= battle.laws.rules.turns:
        reach = 2.0 if _arrived(battle, unit) else reach
    return judgement.best_charge(battle, unit, reach)


@kernel
def shoot(battle: Battle, unit: Unit) -> None:
    """Or run."""
    if unit.kind == Kind.BIKE and unit.moved > moves.pace(unit):
        unit.may_assault = False
        return
    fleet = has(unit.all_rules, Skill.FLEET) or unit.kind == Kind.BEAST
    quarry = _quarry(battle, unit, melee.charge_range(unit) + 4 * (fleet and unit.brawler))
    target, worth = judgement.best_target(battle, unit, unit.moved > 0)
    x, y = goal(battle, unit)
    if quarry != NOBODY and (unit.brawler or unit.marker != NOBODY or worth < 0.05 * unit.worth):
        enemy = battle.units[quarry]
        if (
            not fleet
            or rough_gap(unit, enemy) < melee.charge_range(unit) - 2
            or moves.wheeled(unit)
        ):
            if not enemy.combat:
                shooting.volley(battle, unit, enemy, True)
            return
        x, y, target = enemy.x, enemy.y, NOBODY
    travelling = not _arrived(battle, unit) if unit.marker != NOBODY else unit.moved > 0
    eager = unit.brawler or (unit.marker != NOBODY and unit.hurried)
    runs = travelling and not (moves.wheeled(unit) or unit.fleeing) and moves.mobile(battle, unit)
    if runs and (target == NOBODY or (eager and worth < 0.15 * unit.worth)):
        unit.may_assault &= fleet
        moves.advance(battle, unit, x, y, roll(dice_of(battle, unit), 6), False)
    elif target != NOBODY:
        shooting.volley(battle, unit, battle.units[target], False)


@kernel
def assault(battle: Battle, unit: Unit) -> None:
    quarry = _quarry(battle, unit, melee.charge_range(unit))
    if quarry != NOBODY and moves.mobile(battle, unit):
        target = battle.units[quarry if unit.fired_at == NOBODY else unit.fired_at]
        if on_table(target) and (target.number == quarry or unit.brawler):
            melee.charge(battle, unit, target)
