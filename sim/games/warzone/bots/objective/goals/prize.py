"""`prize` and `plans`: snatch the object when that is safe or time is short, and relay it."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import dash, routes
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import FEW, NEVER, Mind, Plan, Role
from sim.games.warzone.bots.objective.outlook import contest
from sim.games.warzone.bots.objective.roles import reach, rearguard, relay, screen
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import Battle, Token
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.tabletop.geometry import length
from sim.tabletop.rects import distance_to, nearest_point

_WATCH = 12.0  # pas from a prize that it does not yet dare to take
_PRIZE = 0.4  # as a contest: whoever takes it must still get it home
_DETOURS = 1.15
_TO_SPARE = 2.0  # turns


@kernel
def _wanted(battle: Battle, mind: Mind, side: int) -> int:
    """The object that would be home the soonest."""
    found, least = NOBODY, NEVER
    for token in tokens(battle):
        if token.there and token.owner != side:
            away = distance_to(objects.home(battle, side, token.x, token.y), token.x, token.y)
            ours = token.carrier != NOBODY and battle.field.figures[token.carrier].side == side
            away += 0.0 if ours else 100 + length(token.x - mind.own.x, token.y - mind.own.y)
            away += given.ROUND_THE_TABLE * ((token.owner - side) % battle.side_count)
            found, least = token.number if away < least else found, min(away, least)
    return found


@kernel
def _stop_their_carrier(battle: Battle, mind: Mind, side: int) -> None:
    stance = mind.stances[side]
    for token in tokens(battle):
        if (
            token.there
            and token.carrier != NOBODY
            and battle.field.figures[token.carrier].side != side
        ):
            stance.quarry, stance.pressure, stance.surviving = token.carrier, 1.0, False
        elif token.there and token.owner == side and stance.leading:
            enemy = given.nearest_enemy_unit(battle, mind, side, token.x, token.y)
            if enemy != NOBODY:
                stock = mind.stocks[enemy]
                there = length(stock.x - token.x, stock.y - token.y) / stock.speed
                if there + 1 < turns_left(battle) and there < 4:
                    stance.surviving = False
                    screen.deny(battle, mind, side, given.around(mind, token.x, token.y, 0.0), 0.8)


@inline_kernel
def _way_home(battle: Battle, mind: Mind, runner: Figure, token: Token) -> float:
    x, y = nearest_point(
        objects.home(battle, runner.side, token.x, token.y), token.x, token.y, -0.1
    )
    return routes.plot_from(
        battle.field, mind.route, runner, token.x, token.y, x, y, routes.WHOLE_WAY
    )


@kernel
def _wounds_there_and_back(battle: Battle, mind: Mind, number: int, token: Token) -> float:
    stock = mind.stocks[number]
    runner = battle.field.figures[stock.chief]
    dash.size_up_enemy(battle, mind, runner)
    pas = routes.plot_from(
        battle.field, mind.route, runner, stock.x, stock.y, token.x, token.y, routes.WHOLE_WAY
    )
    turn = int(pas / stock.speed)
    wounds = dash.wounds_on_the_way(battle, mind, runner, 0, stock.speed, False)
    if wounds < stock.wounds:
        _way_home(battle, mind, runner, token)
        wounds += dash.wounds_on_the_way(battle, mind, runner, turn + 1, stock.speed, True)
    return wounds


@kernel
def _fetch(battle: Battle, mind: Mind, side: int, token: Token) -> None:
    stance, field = mind.stances[side], battle.field
    number = given.soonest(battle, mind, side, token.x, token.y)
    if number == NOBODY:
        return
    stock = mind.stocks[number]
    runner, left = field.figures[stock.chief], turns_left(battle) + 1
    out = (length(token.x - stock.x, token.y - stock.y) - CONTACT + runner.move) / stock.speed
    back = distance_to(objects.home(battle, side, token.x, token.y), token.x, token.y) - CONTACT
    alone = out + back / stock.speed
    soonest = min(alone, out + relay.turns_home(battle, mind, side, runner, back))
    if soonest > left + 0.05:
        return
    wounds = _wounds_there_and_back(battle, mind, number, token)
    by_points = battle.terms.victory == Victory.PLANS and battle.terms.at_deadline < 0
    late = soonest * _DETOURS + _TO_SPARE > left and not (by_points and stance.odds > -0.1)
    goes = dash.is_worth_it(mind, side, wounds / stock.wounds) or out < 0.75
    goes |= not stance.leading and (late or stance.odds < -0.3)
    goes &= not (stance.surviving and wounds > 0.05 and out >= 0.75)
    if stance.asked == Plan.RUSH or (goes and stance.asked == Plan.OWN):
        stance.plan, orders = Plan.RUSH, mind.orders[number]
        given.send(orders, Role.RUSH, given.around(mind, token.x, token.y, 0.5), 0, True)
        orders.urgency = given.FIRST if out <= 1 else 0.0
        if wounds or alone * _DETOURS + 1 > left:
            _way_home(battle, mind, runner, token)
            relay.post_runners(battle, mind, runner)


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    field, own = battle.field, battle.sides[side]
    _stop_their_carrier(battle, mind, side)
    number = _wanted(battle, mind, side)
    if number == NOBODY:
        return
    token = battle.tokens[number]
    if token.carrier == NOBODY:
        _fetch(battle, mind, side, token)
        contest(
            battle, mind, side, token.x, token.y, _PRIZE * (battle.terms.victory == Victory.PRIZE)
        )
    elif field.figures[token.carrier].side == side:
        carrier, mind.stances[side].plan = field.figures[token.carrier], Plan.RUSH
        orders = mind.orders[carrier.unit]
        given.send(orders, Role.RUSH, objects.home(battle, side, token.x, token.y), 0, True)
        orders.urgency = 2 * given.FIRST
        _way_home(battle, mind, carrier, token)
        relay.post_runners(battle, mind, carrier)
        if mind.own.figures <= FEW and mind.enemy.figures:
            x, y = nearest_point(orders.area, token.x, token.y, -0.1)
            dash.size_up_enemy(battle, mind, carrier)
            chased = dash.bend_the_route(battle, mind, carrier, x, y, True) > 0
            if chased and mind.enemy.brawls:
                rearguard.cover(battle, mind, side, token.x, token.y, x, y)
    for unit in range(own.first_unit, own.end_unit * (battle.terms.victory == Victory.PRIZE)):
        stock, orders = mind.stocks[unit], mind.orders[unit]
        if (
            given.is_free(mind, unit)
            and length(stock.x - token.x, stock.y - token.y) > 1.5 * _WATCH
        ):
            given.send(orders, Role.HOLD, given.around(mind, token.x, token.y, _WATCH), 0, False)
            orders.fenced = False


@kernel
def adjust_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    field, orders = battle.field, mind.orders[figure.unit]
    for token in tokens(battle):
        if token.carrier == figure.number:
            relay.set_task(battle, mind, figure, token)
            return
        ours = token.carrier != NOBODY and field.figures[token.carrier].side == figure.side
        attends = orders.role == Role.RELAY or (ours and orders.role == Role.RUSH)
        attends &= not mind.posts[figure.number].given
        if attends and token.number == _wanted(battle, mind, figure.side):
            relay.keep_off_the_lane(battle, mind, figure, token)
        if objects.is_loose(token, figure.side):
            away = length(token.x - figure.x, token.y - figure.y) - CONTACT
            sent = orders.role == Role.RUSH and distance_to(orders.area, token.x, token.y) == 0
            at_hand = away <= routes.stride_on(field, figure, figure.ground) * min(
                figure.actions - figure.down, 1
            )
            if sent or (at_hand and not mind.task.ahead):
                reach.press(battle, mind, figure, token.x, token.y, 0.95 * CONTACT)
                mind.task.fenced = False
