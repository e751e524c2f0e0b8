"""Finding models somewhere to stand, and putting a whole unit down."""

import numpy as np

from sim.core.dice import note
from sim.core.events import event, tenths
from sim.core.intrinsics import copy
from sim.core.kernel import inline_kernel, kernel
from sim.magamance.battle import bases, sight
from sim.magamance.battle.state import Battle, Berth, Model, Place, Unit
from sim.magamance.battle.units import everyone, locate, nearest_enemy, nth, on_table, special
from sim.magamance.ids import NOBODY, Party, Special
from sim.tabletop.geometry import heading, within
from sim.tabletop.ground import GATE, SOLID
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import Zone, contains, distance_to, parts, set_rect
from sim.tabletop.sight import BASE_RADIUS
from sim.tabletop.table import found, gather

DEPLOYS = event(
    "deploys",
    "{who} is placed at ({x}, {y})",
    who="fighter",
    x=tenths,
    y=tenths,
    side="side",
    profile="profile",
)

KEEP_AWAY = 1.0  # inches from an enemy's base, outside an assault

_RINGS = 20


def _honeycomb(rings: int) -> list[tuple[float, float]]:
    """Points 1 apart, nearest to the origin first."""
    steps = range(-rings, rings + 1)
    cells = sorted((q * q + q * r + r * r, q, r) for q in steps for r in steps)
    return [(q + r / 2, r * 0.8661) for far, q, r in cells if 4 * far <= 3 * rings * rings]


SPIRAL_X, SPIRAL_Y = (np.array(axis) for axis in zip(*_honeycomb(_RINGS), strict=True))


@inline_kernel
def warded(battle: Battle, unit: Unit) -> bool:
    """The teleporter destroys any of its models that comes near."""
    return special(battle, Special.TELEPORTER) and unit.side == Party.DEFENDER


@inline_kernel
def barred(battle: Battle, unit: Unit) -> int:
    """The terrain that it will not enter. Defenders shun a teleporter, unless they flee."""
    return SOLID | GATE * (warded(battle, unit) and not unit.fleeing)


@kernel
def is_open(battle: Battle, traits: int, x: float, y: float) -> bool:
    table = battle.table
    for index in range(gather(table, traits, x, y, x, y)):
        if contains(found(table, index).rect, x, y, CLEARANCE):
            return False
    return contains(table.bounds, x, y, -BASE_RADIUS / 2)


@kernel
def survey(battle: Battle, unit: Unit, x: float, y: float, radius: float, away: float) -> None:
    """Lift a unit, to stand it within a circle and `away` inches from enemy bases."""
    near, traits, count = battle.near, barred(battle, unit), unit.alive
    near.x, near.y, near.radius = x, y, radius
    pieces = gather(battle.table, traits, x - radius, y - radius, x + radius, y + radius)
    near.barred, near.shunned, widest = traits * (pieces > 0), 0, 0.0
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        model.slot, widest = rank, max(widest, model.kit.radius)
        bases.lift(near.bases, rank)
    for other in everyone(battle):
        margin = away * (other.side != unit.side)
        reach = radius + widest + margin
        close = within(other.x - x, other.y - y, reach + other.spread)
        if close & on_table(other) & (other.number != unit.number):
            for rank in range(other.alive):
                model = nth(battle, other, rank)
                bases.put(near.bases, count, model.x, model.y, model.kit.radius + margin)
                count += within(model.x - x, model.y - y, reach + model.kit.radius)
    bases.close(near.bases, count)


@inline_kernel
def fits(battle: Battle, radius: float, x: float, y: float) -> bool:
    """For a lifted base of the unit last surveyed."""
    near = battle.near
    inside = contains(battle.table.bounds, x, y, -BASE_RADIUS / 2)
    free = inside & within(x - near.x, y - near.y, near.radius)
    free &= not bases.overlaps(near.bases, radius, x, y)
    traits = near.barred | near.shunned
    return free and (not traits or is_open(battle, traits, x, y))


@inline_kernel
def stand(battle: Battle, model: Model, x: float, y: float) -> None:
    model.x, model.y = x, y
    bases.put(battle.near.bases, model.slot, x, y, model.kit.radius)


@kernel
def berth_in(battle: Battle, unit: Unit, zone: Zone, reach: float, clearance: float) -> Berth:
    berth = battle.berth
    copy(berth.zone, zone)
    berth.reach, berth.clearance = reach, clearance
    berth.pitch = battle.sides[unit.side].doctrine.spacing
    return berth


@kernel
def berth_around(battle: Battle, x: float, y: float, reach: float, pitch: float) -> None:
    berth = battle.berth
    berth.zone.count, berth.reach, berth.clearance, berth.pitch = 1, reach, 0.0, pitch
    set_rect(berth.zone.rects[0], x, y, 0.0, 0.0)


@kernel
def _in_berth(berth: Berth, radius: float, x: float, y: float) -> bool:
    if berth.clearance and within(x, y, berth.clearance + radius):
        return False
    for rect in parts(berth.zone):
        if berth.reach:
            if distance_to(rect, x, y) <= berth.reach:
                return True
        elif contains(rect, x, y, -min(radius, rect.half_width, rect.half_depth)):
            return True
    return False


@kernel
def face_enemy(battle: Battle, unit: Unit) -> None:
    number, _ = nearest_enemy(battle, unit.side, unit.x, unit.y)
    x, y = (0.0, 0.0) if number == NOBODY else (battle.units[number].x, battle.units[number].y)
    unit.facing_x, unit.facing_y = heading(x - unit.x, y - unit.y)


@kernel
def try_places(battle: Battle, unit: Unit, x: float, y: float) -> int:
    """Stand models in `battle.berth`, as near (x, y) as there is room, and count those that fit."""
    berth, rank = battle.berth, 0
    # The sides fill mirror images, so that neither gains by the order of the points.
    step = (1 + berth.pitch) * (1 - 2 * unit.side)
    survey(battle, unit, x, y, _RINGS * abs(step), KEEP_AWAY)
    for point in range(len(SPIRAL_X)):
        model = nth(battle, unit, rank)
        px, py = x + SPIRAL_X[point] * step, y + SPIRAL_Y[point] * step
        if _in_berth(berth, model.kit.radius, px, py) and fits(battle, model.kit.radius, px, py):
            stand(battle, model, px, py)
            rank += 1
            if rank == unit.alive:
                break
    return rank


@kernel
def appear(battle: Battle, unit: Unit) -> None:
    unit.place = Place.TABLE
    locate(battle, unit)
    face_enemy(battle, unit)
    unit.shelter = sight.cover_at(battle.table, unit.x, unit.y)
    for rank in range(unit.alive * battle.fate.tracing):
        model = nth(battle, unit, rank)
        note(battle.fate, DEPLOYS, model.label, model.x, model.y, unit.side, model.profile)


@kernel
def put_down(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """All of the unit, or none of it."""
    if try_places(battle, unit, x, y) < unit.alive:
        return False
    appear(battle, unit)
    return True
