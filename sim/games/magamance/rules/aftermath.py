"""What follows a volley: casualties are removed, vehicles explode, and passengers get out."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import NOBODY, Skill
from sim.games.magamance.rules import harm, placing
from sim.games.magamance.rules.losses import count_loss, recount
from sim.games.magamance.rules.rolls import Nerve, holds
from sim.games.magamance.rules.state import Battle, Model, Place, Unit
from sim.games.magamance.rules.units import (
    armoured,
    dice_of,
    everyone,
    fearless,
    gap_to,
    has,
    nth,
    on_table,
    roll_call,
)
from sim.tabletop.events import BLAST
from sim.tabletop.geometry import heading, length

PINNED = event("gone_to_ground", "{unit} goes to ground", unit="unit")
DISEMBARKS = event("disembarks", "{unit} gets out", unit="unit")

HATCH = 2.5  # from the hull to the centre of a base that is within 2 inches of it


@kernel
def go_to_ground(battle: Battle, unit: Unit) -> None:
    """Until the end of its next turn."""
    unit.pinned = 1 + (battle.active == unit.side)
    note(battle.fate, PINNED, unit.label)


@kernel
def _test_pinning(battle: Battle, unit: Unit) -> None:
    steady = fearless(unit) or unit.pinned or unit.fleeing or unit.combat
    if on_table(unit) and not steady and not holds(battle, unit, Nerve.PINNING, 0):
        go_to_ground(battle, unit)


@kernel
def disembark(battle: Battle, vehicle: Unit, x: float, y: float, forced: bool) -> bool:
    """On the side of (x, y). If `forced`, whoever finds no room is lost."""
    unit, hull = battle.units[vehicle.cargo], battle.models[vehicle.first]
    dx, dy = heading(x - hull.x, y - hull.y)
    placing.berth_around(battle, hull.x, hull.y, hull.kit.radius + HATCH, 0.1)
    x, y = hull.x + dx * (hull.kit.radius + 1), hull.y + dy * (hull.kit.radius + 1)
    if forced:
        placed = placing.try_places(battle, unit, x, y)
        for rank in range(placed, unit.alive):
            count_loss(battle, nth(battle, unit, rank))
        roll_call(battle, unit)
        unit.struck = unit.bereaved = True
        if placed:
            placing.appear(battle, unit)
    elif not placing.put_down(battle, unit, x, y):
        return False
    note(battle.fate, DISEMBARKS, unit.label)
    vehicle.cargo = unit.ride = NOBODY
    unit.moved = 1.0
    return True


@kernel
def _explode(battle: Battle, vehicle: Unit, hull: Model) -> None:
    dice = dice_of(battle, vehicle)
    reach = roll(dice, 6) + hull.kit.radius
    note(dice, BLAST, hull.x, hull.y, 2 * reach)
    harm.plain_blow(battle, 3)
    for unit in everyone(battle):
        near = length(unit.x - hull.x, unit.y - hull.y) <= reach + unit.spread
        if on_table(unit) and near and not armoured(unit):
            for rank in range(unit.alive):
                if gap_to(nth(battle, unit, rank), hull.x, hull.y) <= reach:
                    harm.hit(battle, dice, hull, unit)


@kernel
def _bail_out(battle: Battle, vehicle: Unit, hull: Model) -> None:
    unit = battle.units[vehicle.cargo]
    disembark(battle, vehicle, hull.x - vehicle.facing_x, hull.y - vehicle.facing_y, True)
    if hull.explodes:
        harm.plain_blow(battle, 3 if has(hull.kit.rules, Skill.OPEN_TOPPED) else 4)
        for _ in range(unit.alive):
            harm.hit(battle, dice_of(battle, vehicle), hull, unit)
    unit.pinning, unit.may_assault = True, False


@kernel
def _clear_wrecks(battle: Battle, vehicle: Unit) -> None:
    for rank in range(vehicle.alive):
        hull = nth(battle, vehicle, rank)
        if hull.wounds <= 0:
            if hull.explodes:
                _explode(battle, vehicle, hull)
            if vehicle.cargo != NOBODY and battle.units[vehicle.cargo].place == Place.EMBARKED:
                _bail_out(battle, vehicle, hull)
            hull.explodes = False


@kernel
def settle(battle: Battle) -> None:
    """Vehicles first, since their end may hurt others."""
    for vehicles in (True, False):
        for unit in everyone(battle):
            if unit.struck and armoured(unit) == vehicles:
                if vehicles:
                    _clear_wrecks(battle, unit)
                if vehicles or unit.bereaved:
                    recount(battle, unit, Place.DESTROYED)
                if unit.pinning:
                    _test_pinning(battle, unit)
                unit.struck, unit.pinning, unit.allotted = False, False, 0
