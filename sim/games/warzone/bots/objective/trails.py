"""The safest way to an area in the time allowed: A* over a lattice and the corners of buildings."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.lanes import lowest
from sim.core.kernels.singles import WIDTH, before, each, greater, load, sqrt, squared, store
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective import routes
from sim.games.warzone.bots.objective.arms import pace_of, speed_of
from sim.games.warzone.bots.objective.mind import MAX_STOPS, NEVER, Mind, Trail
from sim.games.warzone.bots.objective.ranking import take_first
from sim.games.warzone.bots.objective.threat import appraise
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Field, Figure
from sim.tabletop import ground
from sim.tabletop.geometry import length
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import Rect, contains, distance_to, nearest_point
from sim.tabletop.table import NO_PIECE, first_in_way

A_TURN = 0.03  # wounds that it would take, to be there a turn sooner

_APART = 4.5  # pas between stops, on a table that is not too large for that
_MOST_ACROSS = 14
_NEIGHBOURS = 2.3  # times that spacing, which takes in a knight's move
_CORNER = 0.7
_COMES_ON = 0.6  # of its turns, that an enemy with guns spends on getting nearer
_IF_IT_COMES = 0.15  # of a danger, where the enemy would need all its time to bring it about
_BERTH = 2.5  # pas: a squad is wider than its leader, and cuts corners
_IF_IT_CHASES = 0.5  # the same for one with no guns, who has nothing better to do
_START, _END = 0, 1  # the stops. The end moves: it is the nearest place in the area.
_WALLS = ground.SOLID | ground.ROOFED


@kernel
def danger_at(battle: Battle, mind: Mind, runner: Figure, x: float, y: float, turn: float) -> float:
    """The wounds to expect on a spot that many turns on, if all turned on the runner."""
    ahead = max(turn, 1.0) * (1.0 if mind.enemy.brawls or mind.own.few else _COMES_ON)
    mind.berth = _BERTH
    appraise(battle, mind, runner, x, y, ahead, mind.there)
    mind.berth = 0.0
    needs = min(max(mind.there.safety, 0.0) / ahead, 1.0)
    comes = _IF_IT_CHASES if mind.enemy.brawls else _IF_IT_COMES
    wariness = mind.stances[runner.side].doctrine.wariness * (1 + (mind.own.few))
    return mind.there.wounds * wariness * (1 - (1 - comes) * needs * needs)


@kernel
def _add_stop(trail: Trail, area: Rect, x: float, y: float, most: float) -> None:
    number, left = trail.count, distance_to(area, x, y)
    in_time = number <= _END or length(x - trail.xs[_START], y - trail.ys[_START]) + left <= most
    if number < MAX_STOPS and in_time:
        trail.xs[number], trail.ys[number], trail.lefts[number] = x, y, left
        trail.dangers[number], trail.costs[number], trail.count = -1.0, NEVER, number + 1


@kernel
def _lay_out(field: Field, trail: Trail, area: Rect, most: float) -> float:
    """It gives how far apart two stops may be, to be neighbours."""
    table = field.table
    for piece in span(table.pieces, 0, table.count):
        for corner in range(4 * (piece.traits & _WALLS > 0)):
            x = piece.rect.x + (piece.rect.half_width + _CORNER) * (1 if corner & 1 else -1)
            y = piece.rect.y + (piece.rect.half_depth + _CORNER) * (1 if corner & 2 else -1)
            if contains(table.bounds, x, y) and trail.count < MAX_STOPS - (_MOST_ACROSS + 1) ** 2:
                _add_stop(trail, area, x, y, most)
    across = min(math.ceil(2 * table.half / _APART), _MOST_ACROSS)
    for row in range(across + 1):
        y = (table.bounds.half_depth - _CORNER) * (2 * row / across - 1)
        for column in range(across + 1):
            x = (table.bounds.half_width - _CORNER) * (2 * column / across - 1)
            _add_stop(trail, area, x, y, most)
    return _NEIGHBOURS * 2 * table.half / across


@kernel
def _step(
    battle: Battle,
    mind: Mind,
    runner: Figure,
    start: int,
    end: int,
    turn: float,
    most: float,
    stays: bool,
) -> bool:
    """Keep the way from a stop to another if it is the best so far, and within `most` pas."""
    field, trail, speed = battle.field, mind.trail, speed_of(battle.field, runner)
    here, to = trail.stops[start], trail.stops[end]
    x, y, to_x, to_y = trail.xs[start], trail.ys[start], trail.xs[end], trail.ys[end]
    pas, walls = length(to_x - x, to_y - y), _WALLS * (not runner.altitude)
    if trail.costs[start] + A_TURN * pas / speed >= trail.costs[end] or here.pas + pas > most:
        return False
    if first_in_way(field.table, walls, x, y, to_x, to_y, CLEARANCE)[0] != NO_PIECE:
        return False
    if trail.dangers[end] < 0:
        trail.dangers[end] = danger_at(
            battle, mind, runner, to_x, to_y, turn + (here.pas + pas) / speed
        )
        to.slowness = pace_of(field, runner) / routes.stride_at(field, runner, to_x, to_y)
    pas *= (here.slowness + to.slowness) / 2
    wounds = (trail.dangers[start] + trail.dangers[end]) / 2 * pas / speed + trail.dangers[
        end
    ] * stays
    cost = trail.costs[start] + wounds + A_TURN * pas / speed
    if cost >= trail.costs[end] or here.pas + pas > most:
        return False
    trail.costs[end], to.pas, to.wounds, to.before = (
        cost,
        here.pas + pas,
        here.wounds + wounds,
        start,
    )
    return True


@kernel
def _go_on(
    battle: Battle, mind: Mind, runner: Figure, number: int, turn: float, most: float, reach: float
) -> None:
    """From a stop to each neighbour that it could be a better way to, even on firm ground."""
    trail, here, per_pas = mind.trail, mind.trail.stops[number], 1 / speed_of(battle.field, runner)
    x, y, danger = trail.xs[number], trail.ys[number], trail.dangers[number]
    for first in range(_END + 1, trail.count, WIDTH):
        pas = sqrt(squared(load(trail.xs, first) - x, load(trail.ys, first) - y))
        near = before(trail.count - first) & (pas <= reach)
        if not near:
            continue
        lefts, slowed = load(trail.lefts, first), pas * ((here.slowness + 1) / 2)
        dangers = (greater(load(trail.dangers, first), each(0.0)) + danger) * 0.5
        costs = slowed * (dangers + A_TURN) * per_pas + trail.costs[number]
        near &= (costs < load(trail.costs, first)) & (slowed + lefts <= most - here.pas)
        near &= costs + lefts * (A_TURN * per_pas) < trail.costs[_END]
        while near:
            other, near = first + lowest(near), near & near - 1
            if _step(battle, mind, runner, number, other, turn, most - trail.lefts[other], False):
                mind.ranks[other] = trail.costs[other] + A_TURN * per_pas * trail.lefts[other]


@inline_kernel
def _retrace(trail: Trail, pas: float) -> None:
    """Set `by`, so far from the start."""
    trail.xs[_END], trail.ys[_END] = trail.by.x, trail.by.y = trail.end.x, trail.end.y
    last = _END
    while last != _START and trail.stops[last].pas > pas:
        stop = trail.stops[last].before
        walked = trail.stops[stop].pas
        share = max(pas - walked, 0.0) / max(trail.stops[last].pas - walked, 1e-6)
        trail.by.x = trail.xs[stop] + (trail.xs[last] - trail.xs[stop]) * share
        trail.by.y = trail.ys[stop] + (trail.ys[last] - trail.ys[stop]) * share
        last = stop


@part_kernel
def search(
    battle: Battle,
    mind: Mind,
    runner: Figure,
    x: float,
    y: float,
    area: Rect,
    turn: float,
    most: float,
    bar: float,
    leaves: bool,
) -> bool:
    """From (x, y), so many turns on, in `most` pas and at a cost under `bar`.

    If there is such a way, it fills in `mind.trail`.
    """
    field, trail, speed = battle.field, mind.trail, speed_of(battle.field, runner)
    trail.count = 0
    if not leaves:
        end_x, end_y = nearest_point(area, x, y, -0.1)
        soonest = turn + length(end_x - x, end_y - y) / speed
        if (
            danger_at(battle, mind, runner, end_x, end_y, soonest) > bar
            and area.half_width < _APART
        ):
            return False
    for _ in (_START, _END):
        _add_stop(trail, area, x, y, most)
    reach = _lay_out(field, trail, area, most)
    for first in range(0, trail.count, WIDTH):
        store(mind.ranks, first, each(NEVER))
    start, end, number = trail.stops[_START], trail.stops[_END], _START
    start.pas = start.wounds = trail.costs[_START] = 0.0
    trail.costs[_END], end.before = bar, NOBODY
    trail.dangers[_START] = danger_at(battle, mind, runner, x, y, turn)
    start.slowness = pace_of(field, runner) / routes.stride_at(field, runner, x, y)
    while number != NOBODY:
        if trail.lefts[number] <= reach:
            x, y = nearest_point(area, trail.xs[number], trail.ys[number], -0.1)
            trail.xs[_END], trail.ys[_END], end.slowness = x, y, trail.stops[number].slowness
            trail.dangers[_END] = trail.dangers[number] if leaves else -1.0
            if _step(battle, mind, runner, number, _END, turn, most, not leaves):
                trail.end.x, trail.end.y = x, y
        _go_on(battle, mind, runner, number, turn, most, reach)
        number = take_first(mind, 0, trail.count, trail.costs[_END])
    if end.before == NOBODY:
        return False
    trail.wounds, trail.pas = end.wounds, end.pas
    _retrace(trail, 1.1 * speed)
    return True
