"""The way that a figure would walk to a point, and how long that takes."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.games.warzone.bots.objective.arms import actions_of, pace_of
from sim.games.warzone.bots.objective.mind import MAX_LEGS, Route
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import Field, Figure
from sim.tabletop import ground
from sim.tabletop.geometry import bearing, crosses_circle, length
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.spots import OUT_OF_CONTACT
from sim.tabletop.table import crossed, having, traits_at

WHOLE_WAY = 1e9

_GONE_ROUND = ground.SOLID | ground.ROOFED | ground.STOPS_VEHICLES | ground.SHUNNED
_GOOD_STEP = 0.8  # of a move
_NEAR_ENOUGH = 0.02  # of a move


@inline_kernel
def add_leg(route: Route, x: float, y: float) -> None:
    last, leg = route.legs[route.count - 1], route.legs[route.count]
    route.length += length(x - last.x, y - last.y)
    leg.x, leg.y, leg.walked, route.count = x, y, route.length, route.count + 1


@part_kernel
def plot_from(
    field: Field,
    route: Route,
    figure: Figure,
    x: float,
    y: float,
    to_x: float,
    to_y: float,
    far: float,
) -> float:
    """Round obstacles for the first `far` pas, and straight from there. It gives the length."""
    route.count, route.length = 1, 0.0
    route.legs[0].x, route.legs[0].y, route.legs[0].walked = x, y, 0.0
    while route.count <= MAX_LEGS - 1 and route.length < far:
        x, y = footing.next_stretch(field, figure, x, y, to_x, to_y)
        if x == to_x and y == to_y:
            break
        add_leg(route, x, y)
    add_leg(route, to_x, to_y)
    return route.length


@inline_kernel
def plot(field: Field, route: Route, figure: Figure, x: float, y: float, far: float) -> float:
    return plot_from(field, route, figure, figure.x, figure.y, x, y, far)


@inline_kernel
def is_open(field: Field, figure: Figure, x: float, y: float) -> bool:
    """Whether there is nothing to go round, on the straight line there."""
    table, met = field.table, 0
    for shelf in range(table.shelves_used):
        among = having(table, shelf, _GONE_ROUND)
        met |= crossed(table, shelf, among, figure.x, figure.y, x, y, CLEARANCE)
    return not met


@kernel
def along(route: Route, walked: float) -> tuple[float, float]:
    for number in range(1, route.count):
        last, leg = route.legs[number - 1], route.legs[number]
        if walked < leg.walked:
            share = (walked - last.walked) / (leg.walked - last.walked)
            return last.x + (leg.x - last.x) * share, last.y + (leg.y - last.y) * share
    return route.legs[route.count - 1].x, route.legs[route.count - 1].y


@kernel
def comes_within(route: Route, x: float, y: float, radius: float) -> bool:
    near = False
    for number in range(1, route.count):
        last, leg = route.legs[number - 1], route.legs[number]
        near |= crosses_circle(leg.x - last.x, leg.y - last.y, x - last.x, y - last.y, radius)
    return near


@kernel
def stride_on(field: Field, figure: Figure, under: int) -> float:
    """How far an upright move goes, from ground with these traits."""
    pas = pace_of(field, figure)
    if figure.altitude:
        return pas
    if field.laws.road and not under & ground.ROAD:
        convoy = field.laws.convoy
        return max(pas + (convoy.vehicles_off_road if figure.vehicle else convoy.off_road), 1)
    return pas * (
        field.laws.combat.rough_share if under & ground.ROUGH and not figure.vehicle else 1
    )


@inline_kernel
def stride_at(field: Field, figure: Figure, x: float, y: float) -> float:
    return stride_on(field, figure, traits_at(field.table, x, y, 0.0))


@inline_kernel
def whole_moves(pas: float, stride: float) -> int:
    return max(math.ceil(pas / stride - _NEAR_ENOUGH), 0)


@kernel
def moves_along(field: Field, route: Route, figure: Figure, stop: float) -> int:
    walked, moves = 0.0, 0
    while walked < route.length - stop - _NEAR_ENOUGH:
        x, y = along(route, walked)
        walked, moves = walked + stride_at(field, figure, x, y), moves + 1
    return moves


@kernel
def moves_to(battle: Battle, route: Route, figure: Figure, x: float, y: float, stop: float) -> int:
    """With the action that it takes to get up."""
    plot(battle.field, route, figure, x, y, WHOLE_WAY)
    moves = moves_along(battle.field, route, figure, stop)
    return moves + (moves > 0 and figure.down)


@inline_kernel
def actions_until(battle: Battle, figure: Figure, turn: int) -> int:
    """All that it has left up to the end of that turn."""
    field = battle.field
    later = actions_of(field, figure) * (turn - max(field.turn, 1))
    if figure.acted:
        return later + (figure.actions + 1) * (battle.place.figure == figure.number)
    return later + actions_of(field, figure)


@kernel
def past_friends(
    battle: Battle, route: Route, figure: Figure, x: float, y: float, stop: float
) -> tuple[float, float, float]:
    """Where to head for (x, y), and how far short to stop.

    A move must end on a free spot. Where friends line the way, a wider step gets farther.
    """
    field = battle.field
    to_x, to_y, legal = moves.destination(battle, figure, x, y, stop)
    if legal and length(x - to_x, y - to_y) <= stop + _NEAR_ENOUGH:
        return x, y, stop
    stride, whole = (
        stride_on(field, figure, figure.ground),
        plot(field, route, figure, x, y, WHOLE_WAY),
    )
    least = plot_from(field, route, figure, to_x, to_y, x, y, WHOLE_WAY) if legal else whole
    best = x, y, stop
    if whole - least > _GOOD_STEP * stride or whole < stop + _GOOD_STEP * stride:
        return best
    for degrees in range(0, 360, 20):
        dx, dy = bearing(degrees)
        to_x, to_y = figure.x + dx * stride, figure.y + dy * stride
        nearer = length(x - to_x, y - to_y) < least
        if nearer and footing.can_stand(field, figure, to_x, to_y, OUT_OF_CONTACT):
            left = plot_from(field, route, figure, to_x, to_y, x, y, WHOLE_WAY)
            if left < least and footing.clear_run(field, figure, figure.x, figure.y, to_x, to_y):
                best, least = (to_x, to_y, 0.0), left
    return best
