"""`convoy`: run for the exit when enough would get there, and leave the rest to cover the run."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective import dash, routes
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import pierce
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import MELEE, NEVER, Mind, Orders, Plan, Role, Stock
from sim.games.warzone.bots.objective.roles import rearguard, screen
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.field import NOBODY
from sim.tabletop.ground import ROAD
from sim.tabletop.rects import contains, distance_to, nearest_part, nearest_point

_A_CROWD = 24  # figures
_SOFT = 10.0  # turns slower that a unit must be, to stay in place of one that nothing wounds
_SAFE = 0.05  # wounds
_JAMS = 0.7  # turns that a crowd loses
_TO_BE_SURE = 1.3  # times the points needed, that run when there is no gap to hold behind them


@kernel
def _costliest(battle: Battle, mind: Mind) -> Stock:
    side = battle.sides[DEFENDER]
    stock = mind.stocks[side.first_unit]
    for number in range(side.first_unit, side.end_unit):
        stock = mind.stocks[number] if mind.stocks[number].points > stock.points else stock
    return stock


@kernel
def _left_after_a_run(battle: Battle, mind: Mind) -> float:
    """The share of the column that would get out if it ran now, going by its costliest unit."""
    own, stock = mind.own, _costliest(battle, mind)
    runner = battle.field.figures[stock.chief]
    x, y = nearest_point(nearest_part(battle.terms.objective, own.x, own.y), own.x, own.y)
    dash.size_up_enemy(battle, mind, runner)
    from_x, from_y = (stock.x, stock.y) if own.few else (own.x, own.y)
    routes.plot_from(battle.field, mind.route, runner, from_x, from_y, x, y, routes.WHOLE_WAY)
    return 1 - dash.wounds_on_the_way(battle, mind, runner, 0, stock.speed, True) / own.wounds


@kernel
def _has_a_safe_way(battle: Battle, mind: Mind) -> bool:
    runner = battle.field.figures[_costliest(battle, mind).chief]
    way_out = nearest_part(battle.terms.objective, mind.own.x, mind.own.y)
    wounds = dash.bend_the_route(battle, mind, runner, way_out, turns_left(battle) + 1.0, True)
    return wounds < _SAFE


@kernel
def _choose_runners(battle: Battle, mind: Mind, points: float, pressing: bool) -> None:
    """Units stay behind, the slowest and toughest first, while the others make up those points."""
    side, spare, way_out = battle.sides[DEFENDER], mind.own.points - points, battle.terms.objective
    for number in range(side.first_unit, side.end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        area = nearest_part(way_out, stock.x, stock.y)
        given.send(orders, Role.RUSH, area, battle.terms.deadline, pressing)
        if pressing:  # the head goes first, or it would be in the way
            orders.urgency = given.FIRST + distance_to(area, stock.x, stock.y)
    chaser = given.nearest_enemy_unit(battle, mind, DEFENDER, mind.own.x, mind.own.y)
    claws = int(mind.arms[mind.stocks[chaser].chief].damages[MELEE]) if chaser != NOBODY else 0
    while True:
        last, latest = NOBODY, -NEVER
        for number in range(side.first_unit, side.end_unit):
            stock, orders = mind.stocks[number], mind.orders[number]
            turns = distance_to(orders.area, stock.x, stock.y) / stock.speed
            may_stay = stock.points <= spare or turns > turns_left(battle) + 1
            if mind.enemy.brawls and stock.chief != NOBODY:
                armour = battle.field.figures[stock.chief].armour
                turns -= _SOFT * pierce(battle.field, armour, claws) * stock.figures / stock.wounds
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
    spare = -needed
    for number in range(side.first_unit, side.end_unit):
        spare += mind.stocks[number].points * (mind.orders[number].role == Role.RUSH)
    to_x, to_y = nearest_point(way_out, x, y)
    return rearguard.cover(battle, mind, DEFENDER, x, y, to_x, to_y, spare)


@kernel
def _leave_together(battle: Battle, mind: Mind) -> bool:
    """Each shoots for as long as it can. The head goes a little early, to make room for the tail.

    True once the tail has to go.
    """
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
            orders.early = 1 + int((latest + _JAMS - away / stock.speed) * actions / 2)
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
        runner, area = battle.field.figures[stock.chief], mind.orders[number].area
        dash.bend_the_route(battle, mind, runner, area, turns_left(battle) + 1.0, True)


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    stance, column = mind.stances[side], battle.sides[DEFENDER]
    if side == ATTACKER:
        screen.deny(battle, mind, side, battle.terms.objective.rects[0], 0.2)
        return
    needed = column.points * battle.field.laws.convoy.share - column.points_safe
    left = _left_after_a_run(battle, mind)
    crowd = mind.own.figures > _A_CROWD
    safe = left > 0.98 or (not crowd and _has_a_safe_way(battle, mind))
    runs = safe or (not crowd and (left * mind.own.points >= needed * 1.25 or stance.odds < -0.2))
    runs = stance.asked == Plan.RUSH or (runs and stance.asked in (Plan.OWN, Plan.BLOCK))
    stance.plan = Plan.RUSH if runs else stance.plan
    chased = runs and (left < 0.999 or stance.guarded) and rearguard.could_help(mind)
    stance.guarded = chased and _cover_the_run(battle, mind, needed)
    if not stance.guarded:
        _choose_runners(battle, mind, NEVER if safe or crowd else needed * _TO_BE_SURE, runs)
    if not runs and crowd and _leave_together(battle, mind):
        stance.plan = Plan.RUSH
    for number in range(column.first_unit, column.end_unit):
        orders = mind.orders[number]
        orders.bends = False
        if stance.guarded and given.is_free(mind, number) and not mind.stocks[number].harm[0]:
            given.send(orders, Role.RUSH, orders.area, battle.terms.deadline, True)
        if orders.role == Role.RUSH and battle.field.laws.road:
            _keep_to_the_road(battle, orders)
        elif (
            orders.pressing
            and orders.role == Role.RUSH
            and mind.own.figures <= _A_CROWD
            and not stance.guarded
        ):
            _go_round(battle, mind, number)
    rearguard.leave_behind(battle, mind, DEFENDER)
