"""Standing and moving on a table: terrain, other bases, and who is in melee with whom."""

import math

import numpy as np

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.games.warzone.keys.scenarios import Road
from sim.games.warzone.rules.field import CONTACT, NOBODY, Field, Figure, Morale
from sim.tabletop import crowd, ground
from sim.tabletop.geometry import HAIR, bearing, heading, length
from sim.tabletop.ground import Ground
from sim.tabletop.houses import by_the_door
from sim.tabletop.paths import CLEARANCE, waypoint
from sim.tabletop.rects import contains, nearest_point
from sim.tabletop.sight import TOUCHING
from sim.tabletop.spots import OUT_OF_CONTACT
from sim.tabletop.table import NO_PIECE, any_at, first_in_way, kind_at, traits_at

IN_CONTACT = CONTACT + 0.05
_HURDLE_STEP = 2.0  # how far the action that crosses a hurdle takes a figure
_LEGS = 4  # straight stretches in one move
_PROGRESS = 0.05
_BRUSHING = CONTACT - 0.03  # a base may slide past an enemy's with its centre this near
_CLEAR = 1e9
# Where to stand if the spot is taken: so far back along the move, and so far to one side.
_BACK = np.array([0.2, 0.2, 1.05, 1.0, 1.0, 0.8, 0.8, 2.0])
_ASIDE = np.array([1.05, -1.05, 0.0, 1.05, -1.05, 2.0, -2.0, 0.0])


@kernel
def stand_at(field: Field, figure: Figure, x: float, y: float) -> None:
    figure.x, figure.y, figure.ground = x, y, traits_at(field.table, x, y, 0.0)
    if field.laws.climate.level:  # only barbed vines ask
        figure.in_cover = any_at(field.table, ground.COVER, x, y, TOUCHING)
    crowd.put(field.crowd, figure.number, figure.side, x, y)


@inline_kernel
def take_off(field: Field, figure: Figure) -> None:
    if field.table.half:
        crowd.lift(field.crowd, figure.number)


@inline_kernel
def _barriers(figure: Figure) -> int:
    if figure.altitude:
        return 0
    outdoors = ground.ROOFED * (figure.vehicle | figure.flyer)
    return ground.SOLID | ground.WALLED | ground.STOPS_VEHICLES * figure.vehicle | outdoors


@inline_kernel
def _is_open(field: Field, figure: Figure, x: float, y: float) -> bool:
    barriers = ground.ROOFED if figure.altitude else _barriers(figure) | ground.GATE
    return contains(field.table.bounds, x, y) & (not any_at(field.table, barriers, x, y, CLEARANCE))


@kernel
def can_stand(field: Field, figure: Figure, x: float, y: float, from_foes: float) -> bool:
    room = crowd.has_room(field.crowd, figure.number, figure.side, x, y, from_foes)
    return room and _is_open(field, figure, x, y)


@kernel
def settle_near(field: Field, figure: Figure, x: float, y: float, reach: float) -> bool:
    """Stand the figure on the free spot nearest to (x, y), if there is one within reach."""
    for ring in range(int(2 * reach) + 1):
        for step in range(12 if ring else 1):
            dx, dy = bearing((30 * step + 15 * ring) % 360)
            if can_stand(field, figure, x + dx * ring / 2, y + dy * ring / 2, OUT_OF_CONTACT):
                stand_at(field, figure, x + dx * ring / 2, y + dy * ring / 2)
                return True
    return False


@kernel
def put_down(field: Field, figure: Figure, x: float, y: float) -> None:
    x, y = nearest_point(field.table.bounds, x, y)
    if not settle_near(field, figure, x, y, field.table.half):
        stand_at(field, figure, figure.x, figure.y)


@kernel
def foe_in_contact(field: Field, figure: Figure) -> int:
    """An enemy that the figure is in melee with. Flyers in the air fight only each other."""
    if not crowd.foes_about(field.crowd, figure.side, figure.x, figure.y, IN_CONTACT):
        return NOBODY
    for index in range(crowd.around(field.crowd, figure.x, figure.y, IN_CONTACT)):
        other = field.figures[field.crowd.found[index]]
        if other.side != figure.side and (other.altitude > 0) == (figure.altitude > 0):
            return other.number
    return NOBODY


@kernel
def on_wire(field: Field, figure: Figure) -> bool:
    return figure.ground & ground.HURDLE > 0 and kind_at(
        field.table, Ground.BARBED_WIRE, figure.x, figure.y, 0.0
    )


@inline_kernel
def move_modifier(field: Field, figure: Figure, slowed: int) -> int:
    """The unit's own modifier to DEP and, off a road, one that stands for all rough ground."""
    if not field.laws.road or figure.altitude:
        return slowed
    if figure.ground & ground.ROAD:
        return 0 if field.laws.rulings.ambush_road == Road.TERRAIN_AND_SLOWED else slowed
    convoy = field.laws.convoy
    return slowed + (convoy.vehicles_off_road if figure.vehicle else convoy.off_road)


@inline_kernel
def stride(field: Field, figure: Figure, pas: float) -> float:
    """What is left of a move, by the figure's posture and the ground that it starts on."""
    if figure.altitude:
        return pas
    if figure.down:
        pas *= field.laws.combat.crawl_share
    if figure.ground & ground.ROUGH and not (figure.vehicle or field.laws.road):
        pas *= field.laws.combat.rough_share
    return min(pas, _HURDLE_STEP) if figure.ground & ground.HURDLE and not figure.vehicle else pas


@kernel
def obstacle(
    field: Field, figure: Figure, ax: float, ay: float, bx: float, by: float
) -> tuple[int, float]:
    """The first piece that stops or slows this figure on a straight line, and how far along."""
    if figure.altitude:
        return NO_PIECE, 0.0
    traits = _barriers(figure) | ground.GATE | ground.HURDLE
    number, along = first_in_way(field.table, traits, ax, ay, bx, by, CLEARANCE)
    crushes_wire = figure.vehicle or figure.size > field.laws.fieldworks.wire_size
    if (
        number != NO_PIECE
        and crushes_wire
        and field.table.pieces[number].kind == Ground.BARBED_WIRE
    ):
        return first_in_way(field.table, traits & ~ground.HURDLE, ax, ay, bx, by, CLEARANCE)
    return number, along


@inline_kernel
def foe_in_way(field: Field, figure: Figure, ax: float, ay: float, bx: float, by: float) -> float:
    """How far along a straight line an enemy's base stops the figure. If none does, very far."""
    if figure.altitude or not crowd.foes_along(field.crowd, figure.side, ax, ay, bx, by):
        return _CLEAR
    return _first_foe(field, figure, ax, ay, bx, by)


@kernel
def _first_foe(field: Field, figure: Figure, ax: float, ay: float, bx: float, by: float) -> float:
    far, first = length(bx - ax, by - ay), _CLEAR
    dx, dy = heading(bx - ax, by - ay)
    for index in range(crowd.around(field.crowd, (ax + bx) / 2, (ay + by) / 2, far / 2 + CONTACT)):
        other = field.figures[field.crowd.found[index]]
        along = (other.x - ax) * dx + (other.y - ay) * dy
        aside = (other.x - ax) * dy - (other.y - ay) * dx
        if (
            other.side != figure.side
            and not other.altitude
            and along > 0
            and abs(aside) < _BRUSHING
        ):
            meets = along - math.sqrt(_BRUSHING * _BRUSHING - aside * aside)
            first = min(first, meets) if meets < far else first
    return first


@inline_kernel
def clear_run(field: Field, figure: Figure, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether nothing stops or slows it on a straight line. It passes through its friends."""
    free = obstacle(field, figure, ax, ay, bx, by)[0] == NO_PIECE
    return free and foe_in_way(field, figure, ax, ay, bx, by) == _CLEAR


@inline_kernel
def _fenced_out(field: Field, figure: Figure, x: float, y: float) -> bool:
    fenced = field.units[figure.unit].fenced and contains(field.fence, figure.x, figure.y)
    return fenced and not contains(field.fence, x, y)


@inline_kernel
def _may_stop(field: Field, figure: Figure, x: float, y: float) -> bool:
    return not _fenced_out(field, figure, x, y) and can_stand(field, figure, x, y, OUT_OF_CONTACT)


@kernel
def contact_spot(
    field: Field, figure: Figure, x: float, y: float, pas: float, from_foes: float
) -> tuple[float, float, bool]:
    """A spot touching the base at (x, y), one straight move away; and whether there is one."""
    near_x, near_y = heading(figure.x - x, figure.y - y)
    for step in range(12):
        cosine, sine = bearing(30 * ((step + 1) // 2))
        sine *= 1 if step & 1 else -1
        spot_x = x + (near_x * cosine - near_y * sine) * CONTACT
        spot_y = y + (near_x * sine + near_y * cosine) * CONTACT
        if length(spot_x - figure.x, spot_y - figure.y) > pas + HAIR:
            break
        if (
            can_stand(field, figure, spot_x, spot_y, from_foes)
            and not _fenced_out(field, figure, spot_x, spot_y)
            and clear_run(field, figure, figure.x, figure.y, spot_x, spot_y)
        ):
            return spot_x, spot_y, True
    return x, y, False


@inline_kernel
def next_stretch(
    field: Field, figure: Figure, x: float, y: float, goal_x: float, goal_y: float
) -> tuple[float, float]:
    """Round what is solid, and round mines too if the figure has its wits and there is a way."""
    table, traits = field.table, _barriers(figure)
    if traits and not traits & ground.ROOFED:
        goal_x, goal_y, straight = by_the_door(table, x, y, goal_x, goal_y)
        if straight:
            return goal_x, goal_y
    traits = traits and traits & ~ground.WALLED | ground.ROOFED
    if not traits or any_at(table, traits, goal_x, goal_y, CLEARANCE):
        return goal_x, goal_y
    if field.mine_count and not figure.undead and field.units[figure.unit].morale != Morale.ROUTED:
        to_x, to_y, found = waypoint(
            table, field.search, traits | ground.SHUNNED, x, y, goal_x, goal_y
        )
        if found:
            return to_x, to_y
    to_x, to_y, _ = waypoint(table, field.search, traits, x, y, goal_x, goal_y)
    return to_x, to_y


@part_kernel
def route(
    field: Field, figure: Figure, goal_x: float, goal_y: float, stop: float, pas: float
) -> tuple[float, float, bool]:
    """Where one move action ends, round obstacles and enemies; and if it gets anywhere."""
    left, field.barred_by = stride(field, figure, pas), NO_PIECE
    x, y = figure.x, figure.y
    if stop == CONTACT and CONTACT + HAIR < length(goal_x - x, goal_y - y) <= left + CONTACT:
        spot_x, spot_y, found = contact_spot(field, figure, goal_x, goal_y, left, OUT_OF_CONTACT)
        if found:
            return spot_x, spot_y, True

    for leg in range(_LEGS):
        to_x, to_y = next_stretch(field, figure, x, y, goal_x, goal_y)
        last = to_x == goal_x and to_y == goal_y
        whole = length(to_x - x, to_y - y) - stop * last
        dx, dy = heading(to_x - x, to_y - y)
        step = min(left, whole)
        piece, along = obstacle(field, figure, x, y, x + dx * step, y + dy * step)
        if piece != NO_PIECE:
            if field.table.pieces[piece].traits & ground.HURDLE and not leg and along < TOUCHING:
                solid = _barriers(figure) | ground.GATE
                wall = first_in_way(
                    field.table, solid, x, y, x + dx * step, y + dy * step, CLEARANCE
                )
                step = min(step, along + _HURDLE_STEP - CLEARANCE, wall[1] - _PROGRESS)
            else:
                step, field.barred_by = along - _PROGRESS, piece
        blocked = foe_in_way(field, figure, x, y, x + dx * step, y + dy * step)
        if blocked < step:
            field.barred_by = NO_PIECE
            short = max(blocked - (OUT_OF_CONTACT - _BRUSHING), 0.0)
            spot_x, spot_y, found = _edge_forward(field, figure, to_x, to_y, pas)
            if found and length(to_x - spot_x, to_y - spot_y) < whole + stop * last - short:
                return spot_x, spot_y, True
            return _end_move(field, figure, x, y, dx, dy, short, left)
        if last or piece != NO_PIECE or step < whole or leg == _LEGS - 1:
            spot_x, spot_y, found = _end_move(field, figure, x, y, dx, dy, step, left)
            jammed = piece == NO_PIECE and step > CONTACT and not figure.undead  # they just queue
            if jammed and not found:
                return _edge_forward(field, figure, x + dx * step, y + dy * step, pas)
            return spot_x, spot_y, found
        x, y, left = to_x, to_y, left - step
    return x, y, False


@kernel
def _end_move(
    field: Field,
    figure: Figure,
    x: float,
    y: float,
    dx: float,
    dy: float,
    step: float,
    left: float,
) -> tuple[float, float, bool]:
    """The spot `step` along the last stretch from (x, y), or as near to there as there is room."""
    started_here = x == figure.x and y == figure.y
    forward = min(max(step, 0.0), left)
    if started_here and forward < _PROGRESS:
        return x, y, False
    if _may_stop(field, figure, x + dx * forward, y + dy * forward):
        return x + dx * forward, y + dy * forward, True
    aside = lanes.load(_ASIDE, 0)
    farthest = lanes.sqrt(lanes.greater(left * left - aside * aside, lanes.each(0.0)))
    ahead = lanes.lesser(lanes.greater(step - lanes.load(_BACK, 0), lanes.each(0.0)), farthest)
    xs, ys = ahead * dx + x - aside * dy, ahead * dy + y + aside * dx
    spots = (abs(aside) <= left) & ~((ahead < _PROGRESS) * started_here)
    spots &= ~crowd.taken(field.crowd, figure.number, xs, ys)
    while spots:
        spot, spots = lanes.lowest(spots), spots & spots - 1
        spot_x, spot_y = lanes.lane(xs, spot), lanes.lane(ys, spot)
        if (
            _is_open(field, figure, spot_x, spot_y)
            and not _fenced_out(field, figure, spot_x, spot_y)
            and not crowd.foe_within(field.crowd, figure.side, spot_x, spot_y, OUT_OF_CONTACT)
            and (not _ASIDE[spot] or clear_run(field, figure, x, y, spot_x, spot_y))
        ):
            return spot_x, spot_y, True
    return x, y, False


@kernel
def _edge_forward(
    field: Field, figure: Figure, x: float, y: float, pas: float
) -> tuple[float, float, bool]:
    """In a crowd: any free spot, one straight move away, that is more or less toward (x, y)."""
    ahead_x, ahead_y = heading(x - figure.x, y - figure.y)
    for step in range(1, 11):
        cosine, sine = bearing(16 * ((step + 1) // 2))
        sine *= 1 if step & 1 else -1
        for share in (1.0, 0.5):
            far = stride(field, figure, pas) * share
            spot_x = figure.x + (ahead_x * cosine - ahead_y * sine) * far
            spot_y = figure.y + (ahead_x * sine + ahead_y * cosine) * far
            if _may_stop(field, figure, spot_x, spot_y) and clear_run(
                field, figure, figure.x, figure.y, spot_x, spot_y
            ):
                return spot_x, spot_y, True
    return x, y, False
