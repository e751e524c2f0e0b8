"""Coming on to the table: from an edge, from a flank, or by deep strike."""

import math

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import copy
from sim.core.language.names import Choice
from sim.games.magamance.ids import NOBODY, Special
from sim.games.magamance.rules import aftermath, placing, terrain
from sim.games.magamance.rules.losses import remove
from sim.games.magamance.rules.muster import among
from sim.games.magamance.rules.paces import pace
from sim.games.magamance.rules.rolls import Check, d6, scatter
from sim.games.magamance.rules.state import Arrival, Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import asked_about, dice_of, nth, on_table, special
from sim.games.magamance.rules.zones import add_edge
from sim.tabletop.geometry import heading, within
from sim.tabletop.ground import ROUGH
from sim.tabletop.rects import contains, nearest_part, nearest_point, random_part, random_point


class Mishap(Choice):
    DESTROYED = 1
    MISPLACED = 2
    DELAYED = 3


ARRIVES = event("arrives", "{unit} arrives: {by}", unit="unit", by=Arrival)
MISHAP = event("mishap", "{unit} has a mishap: {result}", unit="unit", result=Mishap)

_TRIES = 10


@kernel
def _alight(battle: Battle, unit: Unit, inches: float, perils: int) -> None:
    """Its move is over, and whoever stands in terrain with these traits tests."""
    unit.moved, unit.has_moved = inches, battle.turn > 0
    if unit.cargo != NOBODY:
        battle.units[unit.cargo].moved = inches
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        if terrain.meets(battle.table, perils, model.x, model.y, model.x, model.y, 0.0):
            terrain.brave(battle, unit, model)
    aftermath.settle(battle)


@kernel
def may_enter(battle: Battle, unit: Unit) -> bool:
    return asked_about(battle, unit, Ask.ARRIVAL) and unit.arrival != Arrival.DEEP_STRIKE


@kernel
def _berth_at_gate(battle: Battle, unit: Unit, inches: float) -> None:
    reach = inches - 1 - unit.radius  # an edge is 1 inch deep
    placing.berth_in(battle, unit, battle.gate, reach, 0.0).walked = True


@kernel
def enter(
    battle: Battle, unit: Unit, x: float, y: float, to_x: float, to_y: float, inches: float
) -> bool:
    """From the point of `battle.gate` nearest to (x, y), toward (to_x, to_y), if there is room."""
    if not may_enter(battle, unit):
        return False
    inches = min(max(inches, 2 * unit.radius + 1), pace(unit))
    _berth_at_gate(battle, unit, inches)
    x, y = nearest_point(nearest_part(battle.gate, x, y), x, y)
    dx, dy = heading(to_x - x, to_y - y)
    if not placing.put_down(battle, unit, x + dx * inches, y + dy * inches):
        return False
    battle.moment.answered = True
    _alight(battle, unit, inches, terrain.perils(battle, unit))
    return True


@kernel
def landing_radius(unit: Unit) -> float:
    return unit.radius * 1.05 * math.sqrt(unit.alive)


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
def drop(battle: Battle, unit: Unit, x: float, y: float) -> None:
    """A deep strike. Difficult terrain is dangerous to whoever lands in it."""
    dice, bounds = dice_of(battle, unit), battle.table.bounds
    radius = landing_radius(unit)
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
        _alight(battle, unit, pace(unit), ROUGH | terrain.DANGEROUS)


@kernel
def may_deep_strike(battle: Battle, unit: Unit) -> bool:
    return asked_about(battle, unit, Ask.ARRIVAL) and unit.arrival == Arrival.DEEP_STRIKE


@kernel
def deep_strike(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """Aimed at a point of the table."""
    if not (may_deep_strike(battle, unit) and contains(battle.table.bounds, x, y)):
        return False
    battle.moment.answered = True
    drop(battle, unit, x, y)
    return True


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
def _open_gate(battle: Battle, unit: Unit) -> None:
    """An outflanking unit rolls for one flank, the other, or its choice."""
    orders, gate = battle.terms.orders[unit.side], battle.gate
    copy(gate, orders.home if unit.arrival == Arrival.WALK_ON else orders.entry)
    if unit.arrival == Arrival.WALK_ON and special(battle, Special.TELEPORTER):
        _berth_at_gate(battle, unit, pace(unit))
        if not placing.finds_room(battle, unit, 0.0, 0.0):  # it comes by an edge, as reserves may
            copy(gate, orders.entry)
    if unit.arrival == Arrival.OUTFLANK:
        own, face = gate.rects[0], roll(dice_of(battle, unit), 3)
        from_the_side = gate.count == 1 and own.half_depth > own.half_width
        gate.count = 0
        if face != 2:
            add_edge(battle, gate, 0 if from_the_side else 3)
        if face != 1:
            add_edge(battle, gate, 2 if from_the_side else 1)


@kernel
def arrives(battle: Battle, unit: Unit) -> bool:
    """Roll for a unit in reserve. If it comes, `battle.gate` says where it may enter."""
    if unit.place != Place.RESERVE or battle.turn < unit.due or not _due(battle, unit):
        return False
    note(battle.fate, ARRIVES, unit.label, unit.arrival)
    _open_gate(battle, unit)
    return True


@kernel
def come_anyway(battle: Battle, unit: Unit) -> None:
    """For a player who has not brought it on. With no room at all, it tries again next turn."""
    if not deep_strike(battle, unit, 0.0, 0.0):
        for _ in range(_TRIES):
            x, y = random_point(battle.scenery, random_part(battle.scenery, battle.gate), 0.0, 0.0)
            enter(battle, unit, x, y, 0.0, 0.0, pace(unit))
