"""Finding models somewhere to stand, and putting a whole unit down."""

import numpy as np

from sim.core.kernels import bits
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note, word
from sim.core.kernels.events import tenths
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.lanes import WIDTH, before, load
from sim.core.kernels.spans import span
from sim.games.magamance.ids import NOBODY, Party, Special
from sim.games.magamance.rules import bases, sight
from sim.games.magamance.rules.paces import flies, gives_way
from sim.games.magamance.rules.scratch import Berth
from sim.games.magamance.rules.state import Battle, Model, Place, Unit
from sim.games.magamance.rules.units import (
    armoured,
    around,
    carry,
    locate,
    nearest_enemy,
    nth,
    special,
)
from sim.tabletop.events import drawn
from sim.tabletop.geometry import heading, length, within
from sim.tabletop.ground import GATE, SOLID
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import (
    Zone,
    contains,
    crosses,
    distance_to,
    nearest_part,
    nearest_point,
    parts,
    set_rect,
)
from sim.tabletop.sight import BASE_RADIUS
from sim.tabletop.table import Piece, any_at, found, gather

DEPLOYS = drawn(
    "deploys",
    "{who} is placed at ({x}, {y})",
    who="fighter",
    x=tenths,
    y=tenths,
    side="side",
    profile="profile",
    size=tenths,  # its base, across
)

KEEP_AWAY = 1.0  # inches from an enemy's base, outside an assault
NUDGES = 19  # two rings of the spiral

_RINGS = 20
_OUT_OF_CONTACT = 0.3  # in an assault, from the enemies that take no part in it
_SKIRTING = 0.2  # a base's centre passes no nearer to a wall
_ROUNDING = 0.001
_WIDEST = 2.0  # a base's radius
_SHOULDER_TO_SHOULDER = 0.02  # inches between bases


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
    on_the_table = contains(battle.table.bounds, x, y, -BASE_RADIUS / 2)
    return on_the_table and not any_at(battle.table, traits, x, y, CLEARANCE)


@inline_kernel
def girth(piece: Piece, radius: float) -> float:
    """How much farther from it a large base stays. In other terrain only a base's centre counts."""
    return (radius - BASE_RADIUS) * (piece.traits & SOLID != 0)


@kernel
def lift(battle: Battle, unit: Unit) -> None:
    for rank in range(unit.alive):
        bases.lift(battle.bases, unit.lead + rank)


@inline_kernel
def coherency(unit: Unit) -> float:
    return 4.0 if armoured(unit) else 2.0


@kernel
def _survey_pieces(battle: Battle, unit: Unit, traits: int) -> None:
    near, table, count = battle.near, battle.table, 0
    x, y, radius = near.x, near.y, near.radius + unit.radius - BASE_RADIUS
    for index in range(gather(table, traits, x - radius, y - radius, x + radius, y + radius)):
        piece = found(table, index)
        near.pieces[count] = piece.number
        count += contains(piece.rect, x, y, radius + CLEARANCE)
    near.piece_count, near.walls = count, traits * (count > 0 and near.on_the_ground)


@kernel
def survey(
    battle: Battle, unit: Unit, x: float, y: float, radius: float, away: float, shunned: int
) -> None:
    """To stand a unit's models within a circle, and `away` inches from enemy bases.

    With 0 it is an assault, which all make on foot. Otherwise, a unit that is leaving a combat
    goes through the enemies in it.
    """
    near, count = battle.near, 0
    near.x, near.y, near.radius, near.shunned = x, y, radius, shunned
    near.on_the_ground, near.barred = not (away and flies(unit)), False
    _survey_pieces(battle, unit, barred(battle, unit) | shunned)
    for index in range(around(battle, 0, battle.unit_count, x, y, radius + _WIDEST + away + 1)):
        other, rank = battle.units[battle.found[index]], 0
        engaged = other.assailed or (unit.combat != 0 and other.combat == unit.combat)
        margin = away if away else _OUT_OF_CONTACT * (not engaged)
        margin *= other.side != unit.side
        passed = (away != 0 and engaged) or gives_way(other, unit) or not near.on_the_ground
        while rank < other.alive and other.number != unit.number:
            obstacle = near.obstacles[count]
            obstacle.first, obstacle.margin = other.lead + rank, margin
            close = bases.overlapped(battle.bases, obstacle.first, radius + _WIDEST + margin, x, y)
            obstacle.used = close & before(other.alive - rank)
            obstacle.bars = other.side != unit.side and not passed
            near.barred |= obstacle.bars and obstacle.used != 0
            count, rank = count + (obstacle.used != 0), rank + WIDTH
    for rank in range(0, unit.alive, WIDTH):
        obstacle, count = near.obstacles[count], count + 1
        obstacle.first, obstacle.used = unit.lead + rank, before(unit.alive - rank)
        obstacle.margin, obstacle.bars = 0.0, False
    near.obstacle_count = count


@inline_kernel
def fits(battle: Battle, radius: float, x: float, y: float) -> bool:
    """For a lifted base of the unit last surveyed."""
    near, touched = battle.near, 0
    for other in span(near.obstacles, 0, near.obstacle_count):
        touched |= other.used & bases.overlapped(
            battle.bases, other.first, radius + other.margin, x, y
        )
    for index in range(near.piece_count):
        piece = battle.table.pieces[near.pieces[index]]
        touched |= contains(piece.rect, x, y, CLEARANCE + girth(piece, radius))
    inside = contains(battle.table.bounds, x, y, _ROUNDING - radius)
    return (touched == 0) & inside & within(x - near.x, y - near.y, near.radius)


@kernel
def free_run(battle: Battle, radius: float, x: float, y: float, dx: float, dy: float) -> float:
    """How far a base of that unit goes along a unit vector before an enemy stops it."""
    near, inches = battle.near, bases.FAR
    for other in span(near.obstacles, 0, near.obstacle_count):
        if other.bars:
            run = bases.free_run(
                battle.bases, other.first, other.used, radius, other.margin, (x, y), (dx, dy)
            )
            inches = min(inches, run)
    return inches


@inline_kernel
def unwalled(battle: Battle, radius: float, x: float, y: float, to_x: float, to_y: float) -> bool:
    """A line that starts too near to a piece, as from the table's edge, need only stay out."""
    near = battle.near
    for index in range(near.piece_count * near.on_the_ground):
        piece = battle.table.pieces[near.pieces[index]]
        rect, margin = piece.rect, _SKIRTING + girth(piece, radius)
        if crosses(rect, x, y, to_x, to_y, margin):
            if not contains(rect, x, y, margin):
                return False
            if crosses(rect, x, y, to_x, to_y, 0.0) and not contains(rect, x, y):
                return False
    return True


@kernel
def clear_way(battle: Battle, radius: float, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether no wall and no enemy stops it on a straight line."""
    if not unwalled(battle, radius, x, y, to_x, to_y):
        return False
    if not battle.near.barred:
        return True
    dx, dy = heading(to_x - x, to_y - y)
    return free_run(battle, radius, x, y, dx, dy) >= length(to_x - x, to_y - y)


@inline_kernel
def beside_a_mate(
    battle: Battle, unit: Unit, count: int, radius: float, x: float, y: float
) -> bool:
    """Whether a disc touches one of the unit's first so many bases."""
    touched = 0
    for rank in range(0, count, WIDTH):
        near = bases.overlapped(battle.bases, unit.lead + rank, radius, x, y)
        touched |= near & before(count - rank)
    return touched != 0


@inline_kernel
def _nudged_within(x: float, y: float, nudge: float, radius: float) -> int:
    """Bits of the first `NUDGES` points of a spiral around (x, y) that are near the origin."""
    near = 0
    for block in range(NUDGES // WIDTH + 1):
        first = block * WIDTH
        dx, dy = load(SPIRAL_X, first) * nudge + x, load(SPIRAL_Y, first) * nudge + y
        near |= (dx * dx + dy * dy < radius * radius) << first
    return near & (1 << NUDGES) - 1


@kernel
def likely_nudges(battle: Battle, radius: float, x: float, y: float, nudge: float) -> int:
    """Those points around (x, y) that are worth trying. It only leaves out what cannot fit."""
    near, stood, plan = battle.near, battle.bases, battle.plan
    likely = _nudged_within(x - plan.x, y - plan.y, nudge, plan.left + _ROUNDING)
    for other in span(near.obstacles, 0, near.obstacle_count * (likely != 0)):
        room = radius + other.margin
        close = other.used & bases.overlapped(stood, other.first, room + 2 * abs(nudge), x, y)
        while close:
            slot = word(other.first + bits.lowest(close))
            apart = room + stood.radius[slot] - bases.GRAZE - _ROUNDING
            likely &= ~_nudged_within(x - stood.x[slot], y - stood.y[slot], nudge, apart)
            close &= close - 1
    return likely


@inline_kernel
def stand(battle: Battle, model: Model, x: float, y: float) -> None:
    model.x, model.y = x, y
    bases.put(battle.bases, model.slot, x, y, model.kit.radius)


@kernel
def berth_in(battle: Battle, unit: Unit, zone: Zone, reach: float, clearance: float) -> Berth:
    berth = battle.berth
    copy(berth.zone, zone)
    berth.reach, berth.clearance = reach, clearance
    berth.pitch, berth.walked = unit.spacing, False
    return berth


@kernel
def berth_around(battle: Battle, x: float, y: float, reach: float, pitch: float) -> None:
    berth = battle.berth
    berth.zone.count, berth.reach, berth.clearance, berth.pitch = 1, reach, 0.0, pitch
    berth.walked = False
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
def _reached(battle: Battle, first: Model, rank: int, radius: float, x: float, y: float) -> bool:
    """Never through a wall: from the zone or, within it, from the unit's first model."""
    if not battle.berth.reach:
        return not rank or unwalled(battle, radius, first.x, first.y, x, y)
    from_x, from_y = nearest_point(nearest_part(battle.berth.zone, x, y), x, y)
    if battle.berth.walked:
        return clear_way(battle, radius, from_x, from_y, x, y)
    return unwalled(battle, radius, from_x, from_y, x, y)


@part_kernel
def try_places(battle: Battle, unit: Unit, x: float, y: float, away: float) -> int:
    """Stand models in `battle.berth`, as near (x, y) as they can in coherency, and count them."""
    berth, first, rank = battle.berth, nth(battle, unit, 0), 0
    # The sides fill mirror images, so that neither gains by the order of the points.
    step = (1 + berth.pitch) * (1 - 2 * unit.side)
    lift(battle, unit)
    survey(battle, unit, x, y, _RINGS * abs(step), away, 0)
    for point in range(len(SPIRAL_X)):
        model = nth(battle, unit, rank)
        px, py, radius = x + SPIRAL_X[point] * step, y + SPIRAL_Y[point] * step, model.kit.radius
        if (
            _in_berth(berth, radius, px, py)
            and (not rank or beside_a_mate(battle, unit, rank, radius + coherency(unit), px, py))
            and fits(battle, radius, px, py)
            and _reached(battle, first, rank, radius, px, py)
        ):
            stand(battle, model, px, py)
            rank += 1
            if rank == unit.alive:
                break
    return rank


@kernel
def appear(battle: Battle, unit: Unit) -> None:
    unit.place = Place.TABLE
    locate(battle, unit)
    carry(battle, unit)
    face_enemy(battle, unit)
    unit.shelter = sight.cover_at(battle.table, unit.x, unit.y)
    for rank in range(unit.alive * battle.fate.tracing):
        model = nth(battle, unit, rank)
        size = 2 * model.kit.radius
        note(battle.fate, DEPLOYS, model.label, model.x, model.y, unit.side, model.profile, size)


@kernel
def finds_room(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """Stand all its models in `battle.berth`. It closes its ranks if it has to."""
    if try_places(battle, unit, x, y, KEEP_AWAY) == unit.alive:
        return True
    battle.berth.pitch = _SHOULDER_TO_SHOULDER
    return try_places(battle, unit, x, y, KEEP_AWAY) == unit.alive


@kernel
def put_down(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """All of the unit, or none of it."""
    if not finds_room(battle, unit, x, y):
        return False
    appear(battle, unit)
    return True
