"""Finding models somewhere to stand, and putting a whole unit down."""

import numpy as np

from sim.core.dice import note
from sim.core.events import event, tenths
from sim.core.intrinsics import copy
from sim.core.kernel import inline_kernel, kernel
from sim.magamance.battle.state import Battle, Berth, Model, Place, Unit
from sim.magamance.battle.units import is_hull, locate, nearest_enemy, nth, pick_up, special
from sim.magamance.ids import NOBODY, Party, Special
from sim.tabletop.crowd import around, put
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


def _honeycomb(rings: int) -> list[tuple[float, float]]:
    """Points 1 apart, nearest to the origin first."""
    steps = range(-rings, rings + 1)
    cells = sorted((q * q + q * r + r * r, q, r) for q in steps for r in steps)
    return [(q + r / 2, r * 0.8661) for far, q, r in cells if 4 * far <= 3 * rings * rings]


SPIRAL_X, SPIRAL_Y = (np.array(axis) for axis in zip(*_honeycomb(20), strict=True))


@inline_kernel
def barred(battle: Battle, unit: Unit) -> int:
    """The terrain that it will not enter. Defenders shun a teleporter, unless they flee."""
    wary = special(battle, Special.TELEPORTER) and unit.side == Party.DEFENDER and not unit.fleeing
    return SOLID | GATE * wary


@kernel
def is_open(battle: Battle, traits: int, x: float, y: float) -> bool:
    table = battle.table
    for index in range(gather(table, traits, x, y, x, y)):
        if contains(found(table, index).rect, x, y, CLEARANCE):
            return False
    return contains(table.bounds, x, y, -BASE_RADIUS / 2)


@kernel
def has_room(battle: Battle, side: int, radius: float, x: float, y: float, away: float) -> bool:
    """For a base that is lifted, `away` inches from enemy bases."""
    crowd, touching = battle.crowd, radius + BASE_RADIUS - 0.01
    for index in range(around(crowd, x, y, touching + away)):
        base = crowd.bases[crowd.found[index]]
        if base.group != side or within(base.x - x, base.y - y, touching):
            return False
    for index in range(battle.hull_count):
        hull = battle.hulls[index]
        room = radius + hull.radius + away * (hull.side != side) - 0.01
        if within(hull.x - x, hull.y - y, room):
            return False
    return True


@kernel
def fits(battle: Battle, unit: Unit, model: Model, x: float, y: float, away: float) -> bool:
    return is_open(battle, barred(battle, unit), x, y) and has_room(
        battle, unit.side, model.kit.radius, x, y, away
    )


@kernel
def stand(battle: Battle, unit: Unit, model: Model, x: float, y: float) -> None:
    model.x, model.y = x, y
    if is_hull(model):
        battle.hulls[model.hull].x, battle.hulls[model.hull].y = x, y
    else:
        put(battle.crowd, model.number, unit.side, x, y)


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
    for point in range(len(SPIRAL_X)):
        model = nth(battle, unit, rank)
        px, py = x + SPIRAL_X[point] * step, y + SPIRAL_Y[point] * step
        if _in_berth(berth, model.kit.radius, px, py) and fits(
            battle, unit, model, px, py, KEEP_AWAY
        ):
            stand(battle, unit, model, px, py)
            rank += 1
            if rank == unit.alive:
                break
    return rank


@kernel
def appear(battle: Battle, unit: Unit) -> None:
    unit.place = Place.TABLE
    locate(battle, unit)
    face_enemy(battle, unit)
    for rank in range(unit.alive * battle.fate.tracing):
        model = nth(battle, unit, rank)
        note(battle.fate, DEPLOYS, model.label, model.x, model.y, unit.side, model.profile)


@kernel
def put_down(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """All of the unit, or none of it."""
    placed = try_places(battle, unit, x, y)
    if placed < unit.alive:
        for rank in range(placed):
            pick_up(battle, nth(battle, unit, rank))
        return False
    appear(battle, unit)
    return True
