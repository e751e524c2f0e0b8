"""Coming on to the table: from an edge, from a flank, or by deep strike."""

import math

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll, uniform
from sim.core.kernels.events import event
from sim.core.language.names import Choice
from sim.games.magamance.bots import goals
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import aftermath, moves, placing
from sim.games.magamance.rules.losses import remove
from sim.games.magamance.rules.muster import among
from sim.games.magamance.rules.rolls import Check, d6, scatter
from sim.games.magamance.rules.state import Arrival, Battle, Place, Unit
from sim.games.magamance.rules.units import FAR, army, dice_of, everyone, nth, on_table
from sim.games.magamance.rules.zones import keep_edge
from sim.tabletop.geometry import heading, length, within
from sim.tabletop.rects import contains, nearest_part, nearest_point, random_point


class Mishap(Choice):
    DESTROYED = 1
    MISPLACED = 2
    DELAYED = 3


ARRIVES = event("arrives", "{unit} arrives: {by}", unit="unit", by=Arrival)
MISHAP = event("mishap", "{unit} has a mishap: {result}", unit="unit", result=Mishap)

_TRIES = 10
_ELBOW_ROOM = 7.0  # the mean scatter


@kernel
def _alight(battle: Battle, unit: Unit) -> None:
    """Its move is over, and whoever stands in dangerous terrain tests."""
    unit.moved = moves.pace(unit)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        if model.wounds > 0:
            moves.brave_terrain(battle, unit, model, model.x, model.y)
    aftermath.settle(battle)


@kernel
def _enter(battle: Battle, unit: Unit) -> None:
    """Its move starts at the edge. With no room there, it tries again next turn."""
    orders = battle.terms.orders[unit.side]
    x, y = goals.goal(battle, unit)
    inches = moves.pace(unit)
    zone = orders.home if unit.arrival == Arrival.WALK_ON else orders.entry
    reach = inches - 1 - battle.models[unit.typical].kit.radius  # an edge is 1 inch deep
    berth = placing.berth_in(battle, unit, zone, reach, 0.0)
    if unit.arrival == Arrival.OUTFLANK:
        own, face = zone.rects[0], roll(dice_of(battle, unit), 3)
        from_the_side = zone.count == 1 and own.half_depth > own.half_width
        low = face == 1 or (face == 3 and (y if from_the_side else x) < 0)
        keep_edge(battle, berth.zone, 2 * (not low) if from_the_side else 1 + 2 * low)
    edge = nearest_part(berth.zone, x, y)
    from_x, from_y = nearest_point(edge, x, y)
    for attempt in range(3):
        if attempt:
            from_x, from_y = random_point(battle.scenery, edge, 0.0, 0.0)
        dx, dy = heading(x - from_x, y - from_y)
        if placing.put_down(battle, unit, from_x + dx * inches, from_y + dy * inches):
            _alight(battle, unit)
            return


@kernel
def _landing_room(battle: Battle, x: float, y: float) -> float:
    bounds = battle.table.bounds
    room = min(bounds.half_width - abs(x), bounds.half_depth - abs(y))
    for other in everyone(battle):
        if on_table(other):
            room = min(room, length(other.x - x, other.y - y) - other.spread)
    return room


@kernel
def _drop_point(battle: Battle, unit: Unit, radius: float) -> tuple[float, float]:
    """Near its goal, with room to scatter."""
    goal_x, goal_y = goals.goal(battle, unit)
    best_x, best_y, best = goal_x, goal_y, -FAR
    for _ in range(2 * _TRIES):
        x = goal_x + 40 * (uniform(battle.scenery) - 0.5)
        y = goal_y + 40 * (uniform(battle.scenery) - 0.5)
        merit = min(_landing_room(battle, x, y) - radius, _ELBOW_ROOM)
        merit -= 0.3 * length(x - goal_x, y - goal_y)
        if merit > best and placing.is_open(battle, placing.barred(battle, unit), x, y):
            best_x, best_y, best = x, y, merit
    return best_x, best_y


@kernel
def _lands(battle: Battle, unit: Unit, x: float, y: float, radius: float) -> bool:
    placing.berth_around(battle, x, y, radius + 2, 0.05)
    placing.lift(battle, unit)
    placing.survey(battle, unit, x, y, radius, placing.KEEP_AWAY, 0)
    return (
        contains(battle.table.bounds, x, y, -radius)
        and placing.fits(battle, radius, x, y)
        and placing.put_down(battle, unit, x, y)
    )


@kernel
def deep_strike(battle: Battle, unit: Unit) -> None:
    dice, bounds = dice_of(battle, unit), battle.table.bounds
    radius = battle.models[unit.typical].kit.radius * 1.05 * math.sqrt(unit.alive)
    x, y = _drop_point(battle, unit, radius)
    dx, dy = scatter(dice, 0)
    warped = placing.warded(battle, unit) and within(x + dx, y + dy, battle.laws.rules.teleporter)
    if warped or not _lands(battle, unit, x + dx, y + dy, radius):
        result = Mishap.DESTROYED if warped else roll(dice, 3)
        note(dice, MISHAP, unit.label, result)
        if result == Mishap.DESTROYED:
            if unit.cargo != NOBODY:
                remove(battle, battle.units[unit.cargo], Place.DESTROYED)
            remove(battle, unit, Place.DESTROYED)
        for _ in range(_TRIES * (result == Mishap.MISPLACED)):  # far from where it is wanted
            far_x = math.copysign(bounds.half_width - radius - 1, -x)
            if _lands(battle, unit, far_x, random_point(dice, bounds, 0.0, radius)[1], radius):
                break
    if on_table(unit):
        unit.may_assault = False
        _alight(battle, unit)


@kernel
def _due(battle: Battle, unit: Unit) -> bool:
    if unit.arrival == Arrival.WALK_ON:
        return True
    needed = battle.laws.base.reserves + 2 - battle.turn
    if battle.turn == 1:
        if not among(battle, unit, battle.terms.orders[unit.side].early_reserves):
            return False
        needed = battle.laws.rules.early_reserves
    dice = dice_of(battle, unit)
    return needed <= 1 or d6(dice, nth(battle, unit, 0), Check.FOR_RESERVES, needed) >= needed


@kernel
def bring_on(battle: Battle) -> None:
    for unit in army(battle, battle.active):
        if unit.place == Place.RESERVE and battle.turn >= unit.due and _due(battle, unit):
            note(battle.fate, ARRIVES, unit.label, unit.arrival)
            if unit.arrival == Arrival.DEEP_STRIKE:
                deep_strike(battle, unit)
            else:
                _enter(battle, unit)
