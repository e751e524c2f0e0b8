"""What follows a volley: casualties are removed, vehicles explode, and passengers get out."""

from sim.core.kernels.decorator import kernel, part_kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import NOBODY, Kind, Skill
from sim.games.magamance.rules import harm, placing
from sim.games.magamance.rules.losses import count_loss, recount
from sim.games.magamance.rules.rolls import Nerve, holds
from sim.games.magamance.rules.state import Battle, Model, Place, Unit
from sim.games.magamance.rules.units import (
    armoured,
    carry,
    dice_of,
    everyone,
    fearless,
    gap_to,
    has,
    nth,
    on_table,
    roll_call,
)
from sim.tabletop.events import BLAST, KILLED
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import HARD_COVER, MAX_PIECES, ROUGH, SHUNNED, Ground
from sim.tabletop.rects import set_rect
from sim.tabletop.sight import BASE_RADIUS
from sim.tabletop.table import add_piece

PINNED = event("gone_to_ground", "{unit} goes to ground", unit="unit")
DISEMBARKS = event("disembarks", "{unit} gets out", unit="unit")
WRECK = event("wreck", "{who} leaves {burning:a wreck|a crater}", who="fighter", burning=bool)

HATCH = 2.0  # inches from the hull within which passengers get in and out

_SQUARED = 0.7  # of a disc's radius: half the side of the square inside it


@kernel
def go_to_ground(battle: Battle, unit: Unit) -> None:
    """Until the end of its next turn."""
    unit.pinned = 1 + (battle.active == unit.side)
    note(battle.fate, PINNED, unit.label)


@kernel
def _test_pinning(battle: Battle, unit: Unit) -> None:
    steady = unit.kind == Kind.MONSTER or unit.pinned or unit.fleeing or unit.combat
    if not on_table(unit) or steady or fearless(battle, unit):
        return
    if not holds(battle, unit, Nerve.PINNING, 0):
        go_to_ground(battle, unit)


@kernel
def get_out(battle: Battle, vehicle: Unit, x: float, y: float, forced: bool) -> bool:
    """On the side of (x, y). If `forced`, whoever finds no room is lost."""
    unit, hull = battle.units[vehicle.cargo], battle.models[vehicle.first]
    dx, dy = heading(x - hull.x, y - hull.y)
    placing.berth_around(battle, hull.x, hull.y, hull.kit.radius + HATCH + BASE_RADIUS, 0.1)
    x, y = hull.x + dx * (hull.kit.radius + 1), hull.y + dy * (hull.kit.radius + 1)
    placed = placing.try_places(battle, unit, x, y, placing.KEEP_AWAY)
    if placed < unit.alive and not forced:
        carry(battle, vehicle)
        return False
    for rank in range(placed, unit.alive):
        count_loss(battle, nth(battle, unit, rank))
        note(battle.fate, KILLED, nth(battle, unit, rank).label)
    vehicle.cargo = unit.ride = NOBODY
    unit.place, unit.moved, unit.mounted = Place.TABLE, 1.0, True
    roll_call(battle, unit)
    unit.struck = unit.bereaved = forced
    if placed:
        placing.appear(battle, unit)
    note(battle.fate, DISEMBARKS, unit.label)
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
    get_out(battle, vehicle, hull.x - vehicle.facing_x, hull.y - vehicle.facing_y, True)
    if hull.explodes:
        harm.plain_blow(battle, 3 if has(hull.kit.rules, Skill.OPEN_TOPPED) else 4)
        for _ in range(unit.alive):
            harm.hit(battle, dice_of(battle, vehicle), hull, unit)
    unit.pinning, unit.may_assault, unit.has_moved = True, False, True


@kernel
def _leave_wreck(battle: Battle, hull: Model) -> None:
    """A wreck is difficult and dangerous, and a crater only difficult. Both give cover."""
    if battle.table.count < MAX_PIECES:
        note(battle.fate, WRECK, hull.label, not hull.explodes)
        half = _SQUARED * hull.kit.radius
        set_rect(battle.rect, hull.x, hull.y, half, half)
        traits = ROUGH | HARD_COVER | SHUNNED * (not hull.explodes)
        piece = add_piece(battle.table, battle.fate, Ground.ROUGH, traits, battle.rect)
        piece.flag = battle.laws.base.cover
        battle.perilous |= not hull.explodes


@kernel
def _clear_wrecks(battle: Battle, vehicle: Unit) -> None:
    for rank in range(vehicle.alive):
        hull = nth(battle, vehicle, rank)
        if hull.wounds <= 0:
            if hull.explodes:
                _explode(battle, vehicle, hull)
            if vehicle.cargo != NOBODY and battle.units[vehicle.cargo].place == Place.EMBARKED:
                _bail_out(battle, vehicle, hull)
            _leave_wreck(battle, hull)
            hull.explodes = False


@part_kernel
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
