"""The safest way to an area in the time allowed: A* over a lattice and the corners of buildings."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective import routes
from sim.games.warzone.bots.objective.arms import pace_of, speed_of
from sim.games.warzone.bots.objective.mind import MAX_STOPS, NEVER, Mind, Stop, Trail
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
    start = trail.stops[0]
    in_time = length(x - start.x, y - start.y) + distance_to(area, x, y) <= most
    if trail.count < MAX_STOPS and (in_time or not trail.count):
        stop, trail.count = trail.stops[trail.count], trail.count + 1
        stop.x, stop.y, stop.danger, stop.cost, stop.rank = x, y, -1.0, NEVER, NEVER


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
    for place in range((across + 1) ** 2):
        x = (table.bounds.half_width - _CORNER) * (2 * (place % (across + 1)) / across - 1)
        y = (table.bounds.half_depth - _CORNER) * (2 * (place // (across + 1)) / across - 1)
        _add_stop(trail, area, x, y, most)
    return _NEIGHBOURS * 2 * table.half / across


@kernel
def _step(
    battle: Battle,
    mind: Mind,
    runner: Figure,
    number: int,
    to: Stop,
    turn: float,
    most: float,
    stays: bool,
) -> bool:
    """Keep the way from a stop to another if it is the best so far, and within `most` pas."""
    field, here, speed = battle.field, mind.trail.stops[number], speed_of(battle.field, runner)
    pas = length(to.x - here.x, to.y - here.y)
    if here.cost + A_TURN * pas / speed >= to.cost or here.pas + pas > most:
        return False
    walls = _WALLS * (not runner.altitude)
    if first_in_way(field.table, walls, here.x, here.y, to.x, to.y, CLEARANCE)[0] != NO_PIECE:
        return False
    if to.danger < 0:
        to.danger = danger_at(battle, mind, runner, to.x, to.y, turn + (here.pas + pas) / speed)
        to.slowness = pace_of(field, runner) / routes.stride_at(field, runner, to.x, to.y)
    pas *= (here.slowness + to.slowness) / 2
    wounds = (here.danger + to.danger) / 2 * pas / speed + to.danger * stays
    cost = here.cost + wounds + A_TURN * pas / speed
    if cost >= to.cost or here.pas + pas > most:
        return False
    to.cost, to.pas, to.wounds, to.before = cost, here.pas + pas, here.wounds + wounds, number
    return True


@inline_kernel
def _retrace(trail: Trail, last: Stop, pas: float) -> None:
    """Set `by`, so far from the start."""
    trail.by.x, trail.by.y = last.x, last.y
    while last.before != NOBODY and last.pas > pas:
        stop = trail.stops[last.before]
        share = max(pas - stop.pas, 0.0) / max(last.pas - stop.pas, 1e-6)
        trail.by.x = stop.x + (last.x - stop.x) * share
        trail.by.y = stop.y + (last.y - stop.y) * share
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
    _add_stop(trail, area, x, y, most)
    _add_stop(trail, area, x, y, NEVER)  # the end, which is tried from each stop in turn
    reach, start, end = _lay_out(field, trail, area, most), trail.stops[0], trail.stops[1]
    start.cost = start.pas = start.wounds = 0.0
    end.cost = bar
    start.danger, start.before = danger_at(battle, mind, runner, x, y, turn), NOBODY
    start.slowness = pace_of(field, runner) / routes.stride_at(field, runner, x, y)
    number = 0
    while number != NOBODY:
        here = trail.stops[number]
        here.rank = NEVER
        if distance_to(area, here.x, here.y) <= reach:
            x, y = end.x, end.y
            end.x, end.y = nearest_point(area, here.x, here.y, -0.1)
            end.danger, end.slowness = here.danger if leaves else -1.0, here.slowness
            if not _step(battle, mind, runner, number, end, turn, most, not leaves):
                end.x, end.y = x, y
        best, least = NOBODY, end.cost
        for other in range(2, trail.count):
            stop = trail.stops[other]
            near = (stop.x - here.x) ** 2 + (stop.y - here.y) ** 2 <= reach * reach
            if near & (here.cost < stop.cost):
                left = distance_to(area, stop.x, stop.y)
                if _step(battle, mind, runner, number, stop, turn, most - left, False):
                    stop.rank = stop.cost + A_TURN * left / speed
            best, least = other if stop.rank < least else best, min(stop.rank, least)
        number = best
    if end.cost == bar:
        return False
    trail.wounds, trail.pas, trail.end.x, trail.end.y = end.wounds, end.pas, end.x, end.y
    _retrace(trail, end, 1.1 * speed)
    return True
