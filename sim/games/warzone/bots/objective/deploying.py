"""Deploying: where the threat map, the unit's role and the way to its goal agree best."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import uniform
from sim.core.kernels.intrinsics import copy
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective import dash, groups, planning, routes, spots, survey, tasks
from sim.games.warzone.bots.objective.knowledge import is_personality, turns_left
from sim.games.warzone.bots.objective.mind import MAX_SPOTS, NEVER, SMALL, Mind, Role
from sim.games.warzone.bots.objective.roles.fight import punch
from sim.games.warzone.bots.objective.stock import take_stock
from sim.games.warzone.bots.objective.threat import appraise, risk, volley
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle import deployment
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import command_distance
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import members, present
from sim.tabletop.crowd import around
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.rects import Rect, distance_to, nearest_part, nearest_point, parts, random_part
from sim.tabletop.spots import on_rows, random_place

_DRAWS, _DRAWS_IF_FEW = 3, 16
_FIRST_STRETCH = 18.0  # pas
_WHIM = 1e-3  # settles ties, which would otherwise favour one end of every zone
_A_TURN, _TOO_LATE = 0.15, 100.0  # wounds that a turn on the way is as bad as; and one too many
_CROWDING = 0.015  # of its cost, for each base within a few pas


@inline_kernel
def _put(battle: Battle, likeness: Figure, x: float, y: float) -> bool:
    return deployment.deploy(battle, battle.field.figures[likeness.number], x, y)


@inline_kernel
def _put_near(battle: Battle, likeness: Figure, x: float, y: float) -> bool:
    return deployment.deploy_near(battle, battle.field.figures[likeness.number], x, y)


@inline_kernel
def _propose(mind: Mind, x: float, y: float) -> None:
    if mind.spots.count < MAX_SPOTS:
        mind.spots.places[mind.spots.count].x, mind.spots.places[mind.spots.count].y = x, y
        mind.spots.count += 1


@kernel
def _slowed_by(battle: Battle, mind: Mind, figure: Figure, x: float, y: float) -> float:
    """The pas that buildings and rough ground would cost its unit, on the way from (x, y)."""
    field, task, route = battle.field, mind.task, mind.route
    to_x, to_y = task.x, task.y
    if mind.orders[figure.unit].role > Role.FLANK and not mind.posts[figure.number].given:
        to_x, to_y = nearest_point(mind.orders[figure.unit].area, x, y)
    routes.plot_from(field, route, figure, x, y, to_x, to_y, _FIRST_STRETCH)
    lost, walked = route.length - length(to_x - x, to_y - y), 0.0
    while walked < min(route.length, _FIRST_STRETCH):
        x, y = routes.along(route, walked)
        stride = routes.stride_at(field, figure, x, y)
        lost, walked = lost + armed.pace_of(field, figure) - stride, walked + stride
    return lost


@kernel
def _cost_of_the_run(battle: Battle, mind: Mind, figure: Figure, x: float, y: float) -> float:
    """For one of a few who have somewhere to be: the whole way from (x, y), and its dangers."""
    field, area, speed = battle.field, mind.orders[figure.unit].area, mind.stocks[figure.unit].speed
    leaves = battle.terms.victory in (Victory.ESCORT, Victory.CONVOY)
    if leaves:
        area = nearest_part(battle.terms.objective, x, y)
    to_x, to_y = nearest_point(area, x, y, -0.1)
    pas = routes.plot_from(field, mind.route, figure, x, y, to_x, to_y, routes.WHOLE_WAY)
    turns = routes.moves_along(field, mind.route, figure, 0.0) / figure.full_actions
    wounds = dash.wounds_on_the_way(battle, mind, figure, 0, speed, leaves)
    late = max(turns - (mind.orders[figure.unit].due or battle.terms.deadline), 0.0)
    cost = min(wounds, 2 * math.sqrt(wounds)) + _A_TURN * (turns + pas / speed) + _TOO_LATE * late
    return cost * (mind.task.life + battle.kits[figure.number].cost)


@kernel
def _worth_of(battle: Battle, mind: Mind, figure: Figure, x: float, y: float) -> float:
    field, task, there, orders = battle.field, mind.task, mind.there, mind.orders[figure.unit]
    appraise(battle, mind, figure, x, y, 0.0, there)
    value = task.zeal * volley(there, figure.full_actions) - task.life * risk(
        mind, figure, there.upright
    )
    if orders.shy:
        value -= task.life * (there.safety <= turns_left(battle)) / (1.5 + max(there.safety, -1.0))
    if orders.role > Role.FLANK and not mind.posts[figure.number].given:
        holds = battle.terms.victory == Victory.HOLD and orders.due > 0  # any part of it will do
        away = distance_to(
            nearest_part(battle.terms.objective, x, y) if holds else orders.area, x, y
        )
    else:
        away = max(length(task.x - x, task.y - y) - task.stop, 0.0)
    if figure.number == field.units[figure.unit].first and away > figure.move and task.pull:
        away += _slowed_by(battle, mind, figure, x, y)
    if (
        mind.own.few
        and orders.role in (Role.RUSH, Role.ESCORT)
        and figure.number == field.units[figure.unit].first
        and not mind.posts[figure.number].given
    ):
        return value - _cost_of_the_run(battle, mind, figure, x, y)
    if orders.due:
        turns = (away + figure.move) / armed.speed_of(field, figure) - orders.due
        value -= NEVER * max(turns, 0.0)
    crowding = _CROWDING * battle.kits[figure.number].cost * around(field.crowd, x, y, 3.0)
    return value - task.pull * away - crowding


@kernel
def _take_best(battle: Battle, mind: Mind, figure: Figure) -> bool:
    best, most = NOBODY, -NEVER * NEVER
    for number in range(mind.spots.count):
        spot = mind.spots.places[number]
        if deployment.may_deploy(battle, figure, spot.x, spot.y):
            value = _worth_of(battle, mind, figure, spot.x, spot.y) + _WHIM * uniform(mind.dice)
            best, most = number if value > most else best, max(value, most)
    return best != NOBODY and _put(
        battle, figure, mind.spots.places[best].x, mind.spots.places[best].y
    )


@kernel
def _shelters_near(
    battle: Battle, mind: Mind, figure: Figure, x: float, y: float, reach: float, most: int
) -> None:
    for index in range(
        spots.nearest_pieces(mind, x, y, reach, most * (mind.foes.nearest != NOBODY))
    ):
        piece = battle.field.table.pieces[mind.pieces[index]]
        spots.at_piece(battle, mind, figure, piece, x, y, most > 2)


@kernel
def _lead(battle: Battle, mind: Mind, figure: Figure, few: bool) -> None:
    """The unit's first figure may go anywhere in the zone."""
    zone, task = battle.sides[figure.side].zone, mind.task
    spots.begin(mind, NEVER)
    rect = nearest_part(zone, task.x, task.y)
    x, y = nearest_point(rect, task.x, task.y, -0.05)
    dx, dy = heading(task.x - x, task.y - y)
    spots.add(battle, mind, figure, x, y, dy, -dx)
    for part in parts(zone):
        for corner in range(4 * few):
            x, y = part.x + (1e3 if corner & 1 else -1e3), part.y + (1e3 if corner & 2 else -1e3)
            x, y = nearest_point(part, x, y, -0.05)
            _propose(mind, x, y)
    for draw in range(_DRAWS_IF_FEW if few else _DRAWS):
        x, y = random_place(mind.dice, random_part(mind.dice, zone))
        _propose(mind, x, y)
        if draw < 6:
            _shelters_near(battle, mind, figure, x, y, 20.0 if few else 4.0, 3 if few else 1)
    if not _take_best(battle, mind, figure):
        _put_near(battle, figure, task.x, task.y)


@kernel
def _scatter(
    battle: Battle, mind: Mind, figure: Figure, rect: Rect, x: float, y: float, spread: float
) -> None:
    for _ in range(8):
        near_x = x + spread * (2 * uniform(mind.dice) - 1)
        near_x, near_y = on_rows(rect, near_x, y + spread * (2 * uniform(mind.dice) - 1))
        if deployment.may_deploy(battle, figure, near_x, near_y):
            _propose(mind, near_x, near_y)
            return


@kernel
def _follow(battle: Battle, mind: Mind, figure: Figure, chief: Figure, few: bool) -> None:
    """The others stay within command of it."""
    reach = command_distance(battle, battle.field.laws.combat.command) / 2
    rect = nearest_part(battle.sides[figure.side].zone, chief.x, chief.y)
    spots.begin(mind, NEVER)
    for way in range(8 * few):
        dx, dy = bearing(45 * way)
        _propose(mind, chief.x + 1.1 * dx, chief.y + 1.1 * dy)
    _scatter(battle, mind, figure, rect, chief.x, chief.y, reach * 0.8)
    if mind.spots.count:
        spot = mind.spots.places[mind.spots.count - 1]
        if mind.task.pull and not few:  # it will soon march off
            _put(battle, figure, spot.x, spot.y)
            return
        _shelters_near(battle, mind, figure, spot.x, spot.y, reach / 1.5, 1)
    if not _take_best(battle, mind, figure):
        _put_near(battle, figure, chief.x, chief.y)


@kernel
def deploy_alone(battle: Battle, mind: Mind, figure: Figure) -> None:
    """One who needs no leader, and only runs: at the front of the zone, on any side."""
    zone, orders = battle.sides[figure.side].zone, mind.orders[figure.unit]
    rect = random_part(mind.dice, zone)
    theirs = nearest_part(battle.sides[0 if figure.side else 1].zone, rect.x, rect.y)
    goal = orders.area if orders.role == Role.RUSH else theirs
    x, y = nearest_point(rect, goal.x, goal.y, -0.5)
    for spread in (2.0, 4.0, 8.0):
        spots.begin(mind, NEVER)
        _scatter(battle, mind, figure, rect, x, y, spread)
        if mind.spots.count:
            _put(battle, figure, mind.spots.places[0].x, mind.spots.places[0].y)
            return
    _put_near(battle, figure, x, y)


@part_kernel
def deploy_unit(battle: Battle, mind: Mind, number: int) -> None:
    field, unit = battle.field, battle.field.units[number]
    side, chief = battle.sides[unit.side], field.figures[unit.first]
    few = side.end - side.first <= SMALL
    if number == side.first_unit or few:
        planning.plan_side(battle, mind, unit.side)
    elif mind.viewer != unit.side:
        take_stock(battle, mind, unit.side)
    survey.list_targets(battle, mind, unit.side)
    for boxed in members(field, unit):
        if not battle.kits[boxed.number].due:
            continue
        if boxed.undead and tasks.brawls(battle, mind, boxed) and not side.packed:
            deploy_alone(battle, mind, boxed)
            continue
        # It is still in its box, so a likeness of it looks from where its unit may stand.
        copy(mind.likeness, boxed)
        figure = mind.likeness
        figure.x, figure.y = chief.x, chief.y
        if not present(chief):
            figure.x, figure.y = random_place(mind.dice, random_part(mind.dice, side.zone))
        groups.look_around(battle, mind, figure)
        mind.shot.target = NOBODY
        tasks.set_task(battle, mind, figure)
        task, post = mind.task, mind.posts[figure.number]
        if task.brawls and mind.foes.nearest != NOBODY:
            task.x, task.y, task.pull = mind.enemy.x, mind.enemy.y, punch(battle, mind, figure)
        if post.given and not post.last and _put(battle, figure, post.x, post.y):
            pass
        elif side.packed:
            _put_near(
                battle, figure, task.x if task.pull else figure.x, task.y if task.pull else figure.y
            )
        elif figure.number == chief.number:
            _lead(battle, mind, figure, few or mind.orders[number].shy)
        elif is_personality(battle, chief) and figure.number <= chief.number + 2:
            _guard(battle, figure, chief)
        else:
            _follow(battle, mind, figure, chief, few)


@kernel
def _guard(battle: Battle, figure: Figure, ward: Figure) -> None:
    for way in range(12):
        dx, dy = bearing(30 * way)
        if _put(battle, figure, ward.x + 1.01 * dx, ward.y + 1.01 * dy):
            return
    _put_near(battle, figure, ward.x, ward.y)
