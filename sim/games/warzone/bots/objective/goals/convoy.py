"""`convoy`: run for the exit when enough would get there, and leave the rest to cover the run."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective import dash, routes
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Orders, Plan, Role
from sim.games.warzone.bots.objective.roles import rearguard, screen
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.field import NOBODY
from sim.tabletop.ground import ROAD
from sim.tabletop.rects import contains, distance_to, nearest_part, nearest_point

_A_CROWD = 12  # figures
_JAMS = 0.7  # turns that a crowd loses
_TO_BE_SURE = 1.3  # times the points needed, that run when there is no gap to hold behind them


@kernel
def _left_after_a_run(battle: Battle, mind: Mind) -> float:
    """The share of the column that would get out if it ran now, going by its costliest unit."""
    own, side = mind.own, battle.sides[DEFENDER]
    stock = mind.stocks[side.first_unit]
    for number in range(side.first_unit, side.end_unit):
        stock = mind.stocks[number] if mind.stocks[number].points > stock.points else stock
    runner = battle.field.figures[stock.chief]
    x, y = nearest_point(nearest_part(battle.terms.objective, own.x, own.y), own.x, own.y)
    dash.size_up_enemy(battle, mind, runner)
    routes.plot_from(battle.field, mind.route, runner, own.x, own.y, x, y, routes.WHOLE_WAY)
    return 1 - dash.wounds_on_the_way(battle, mind, runner, 0, stock.speed, True) / own.wounds


@kernel
def _choose_runners(battle: Battle, mind: Mind, points: float, pressing: bool) -> None:
    """Units stay behind, the slowest first, while the others make up those points."""
    side, spare, way_out = battle.sides[DEFENDER], mind.own.points - points, battle.terms.objective
    for number in range(side.first_unit, side.end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        area = nearest_part(way_out, stock.x, stock.y)
        given.send(orders, Role.RUSH, area, battle.terms.deadline, pressing)
        if pressing:  # the head goes first, or it would be in the way
            orders.urgency = given.FIRST + distance_to(area, stock.x, stock.y)
    while True:
        last, latest = NOBODY, -NEVER
        for number in range(side.first_unit, side.end_unit):
            stock, orders = mind.stocks[number], mind.orders[number]
            turns = distance_to(orders.area, stock.x, stock.y) / stock.speed
            may_stay = stock.points <= spare or turns > turns_left(battle) + 1
            if orders.role == Role.RUSH and stock.chief != NOBODY and may_stay and turns > latest:
                last, latest = number, turns
        if last == NOBODY:
            return
        spare -= mind.stocks[last].points
        mind.orders[last].role, mind.orders[last].urgency = Role.FIGHT, 0.0


@kernel
def _cover_the_run(battle: Battle, mind: Mind, needed: float) -> bool:
    """Post those who can be spared in a gap behind the runners, if there is one."""
    side, way_out = battle.sides[DEFENDER], battle.terms.objective.rects[0]
    _choose_runners(battle, mind, needed, True)
    x, y, farthest = way_out.x, way_out.y, 0.0
    for number in range(side.first_unit, side.end_unit):
        stock = mind.stocks[number]
        away = distance_to(way_out, stock.x, stock.y)
        if mind.orders[number].role == Role.RUSH and stock.chief != NOBODY and away > farthest:
            x, y, farthest = stock.x, stock.y, away
    return rearguard.cover(battle, mind, DEFENDER, x, y, way_out.x, way_out.y)


@kernel
def _leave_together(battle: Battle, mind: Mind) -> bool:
    """The head goes when the tail has to, or it would block the way. True if that is now."""
    side, latest = battle.sides[DEFENDER], 0.0
    for number in range(side.first_unit, side.end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        if orders.role == Role.RUSH and stock.chief != NOBODY:
            latest = max(latest, distance_to(orders.area, stock.x, stock.y) / stock.speed)
    leaving = latest + _JAMS > turns_left(battle)
    for number in range(side.first_unit, side.end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        if orders.role == Role.RUSH and stock.chief != NOBODY:
            away = distance_to(orders.area, stock.x, stock.y)
            actions = battle.field.figures[stock.chief].full_actions
            orders.early = int((latest + _JAMS - away / stock.speed) * actions)
            orders.urgency = given.FIRST + away if leaving else orders.urgency
    return leaving


@kernel
def _keep_to_the_road(battle: Battle, orders: Orders) -> None:
    table = battle.field.table
    for piece in span(table.pieces, 0, table.count):
        if piece.traits & ROAD and contains(piece.rect, orders.area.x, orders.area.y):
            orders.fenced = True
            copy(orders.fence, piece.rect)


@kernel
def _go_round(battle: Battle, mind: Mind, number: int) -> None:
    stock = mind.stocks[number]
    if stock.chief != NOBODY:
        x, y = nearest_point(mind.orders[number].area, stock.x, stock.y, -0.1)
        dash.bend_the_route(battle, mind, battle.field.figures[stock.chief], x, y, True)


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    stance, column = mind.stances[side], battle.sides[DEFENDER]
    if side == ATTACKER:
        screen.deny(battle, mind, side, battle.terms.objective.rects[0], 0.2)
        return
    needed = column.points * battle.field.laws.convoy.share - column.points_safe
    left = _left_after_a_run(battle, mind)
    runs = left * mind.own.points >= needed * 1.25 or left > 0.98
    runs |= stance.odds < -0.2 and mind.own.figures <= _A_CROWD
    runs = stance.asked == Plan.RUSH or (runs and stance.asked in (Plan.OWN, Plan.BLOCK))
    stance.plan = Plan.RUSH if runs else stance.plan
    chased = runs and left < 0.98 and rearguard.could_help(mind)
    if not (chased and _cover_the_run(battle, mind, needed)):
        _choose_runners(battle, mind, NEVER if left > 0.98 else needed * _TO_BE_SURE, runs)
    if not runs and mind.own.figures > _A_CROWD and _leave_together(battle, mind):
        stance.plan = Plan.RUSH
    for number in range(column.first_unit, column.end_unit):
        orders = mind.orders[number]
        if orders.role == Role.RUSH and battle.field.laws.road:
            _keep_to_the_road(battle, orders)
        elif (
            orders.pressing
            and left < 0.98
            and orders.role == Role.RUSH
            and mind.own.figures <= _A_CROWD
        ):
            _go_round(battle, mind, number)
    rearguard.leave_behind(battle, mind, DEFENDER)
