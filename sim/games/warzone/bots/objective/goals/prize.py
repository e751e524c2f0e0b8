"""`prize` and `plans`: snatch the object when that is safe or time is short, and relay it."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import dash, routes
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import actions_of, speed_of
from sim.games.warzone.bots.objective.knowledge import (
    faces_the_confined,
    in_play,
    places_round,
    turns_left,
)
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Plan, Role
from sim.games.warzone.bots.objective.outlook import contest
from sim.games.warzone.bots.objective.roles import reach, rearguard, relay, screen
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Token
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop.geometry import length
from sim.tabletop.rects import distance_to, in_zone, nearest_point

_WATCH = 12.0  # pas from a prize that it does not yet dare to take
_PRIZE = 0.4  # as a contest: whoever takes it must still get it home
_WORTH_A_FIGHT = 0.3  # of the enemy, that its fire should destroy
_BEATEN = 0.6  # of its own points, for an enemy who need not be hunted down first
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
            away += given.ROUND_THE_TABLE * places_round(battle, side, max(token.owner, 0))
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
    from_x, from_y = (runner.x, runner.y) if token.carrier == runner.number else (token.x, token.y)
    return routes.plot_from(
        battle.field, mind.route, runner, from_x, from_y, x, y, routes.WHOLE_WAY
    )


@kernel
def _wounds_there_and_back(battle: Battle, mind: Mind, number: int, token: Token) -> float:
    stock, turns = mind.stocks[number], turns_left(battle) + 1.0
    runner, home = (
        battle.field.figures[stock.chief],
        objects.home(battle, battle.field.units[number].side, token.x, token.y),
    )
    out, back = length(token.x - stock.x, token.y - stock.y), distance_to(home, token.x, token.y)
    area = given.around(mind, token.x, token.y, 0.5)
    wounds = dash.bend_the_route(
        battle, mind, runner, area, turns * out / (out + back + runner.move), False
    )
    if wounds < stock.wounds:
        turn = int(mind.trail.pas / stock.speed) + 1
        dash.find_a_way(battle, mind, runner, token.x, token.y, home, turn, turns + 1 - turn, True)
        wounds += mind.trail.wounds
    return wounds


@kernel
def _moves_to(battle: Battle, mind: Mind, figure: Figure, token: Token) -> int:
    stock = mind.stocks[figure.unit]
    x, y = (figure.x, figure.y) if present(figure) else (stock.x, stock.y)
    routes.plot_from(battle.field, mind.route, figure, x, y, token.x, token.y, routes.WHOLE_WAY)
    return routes.moves_along(battle.field, mind.route, figure, CONTACT) + figure.down


@kernel
def _quickest(battle: Battle, mind: Mind, side: int, token: Token) -> int:
    """The free unit that would be at an object first. A few count the ground that lies between."""
    if not mind.own.few:
        return given.soonest(battle, mind, side, token.x, token.y)
    found, least = NOBODY, NEVER
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        stock = mind.stocks[number]
        turns = (length(stock.x - token.x, stock.y - token.y) - CONTACT) / stock.speed
        if given.is_free(mind, number) and turns - 1 < least:
            runner = battle.field.figures[relay.choose_runner(battle, mind, number, token)]
            moves = _moves_to(battle, mind, runner, token) * 1.0
            _way_home(battle, mind, runner, token)  # it may have to do all the carrying
            moves += 0.5 * routes.moves_along(battle.field, mind.route, runner, 0.0)
            turns = moves / runner.full_actions + turns / 100
            found, least = number if turns < least else found, min(turns, least)
    return found


@kernel
def _set_up_a_relay(battle: Battle, mind: Mind, number: int, token: Token) -> None:
    runner = battle.field.figures[relay.choose_runner(battle, mind, number, token)]
    actions, out = actions_of(battle.field, runner), _moves_to(battle, mind, runner, token)
    left = actions - 1 - out % actions  # once it has taken the object
    mind.orders[number].runner = runner.number
    _way_home(battle, mind, runner, token)
    if left > 1:
        relay.post_runners(battle, mind, runner, left - 1, out // actions)
    else:
        relay.post_runners(battle, mind, runner, left + actions - 1, out // actions + 1)


@kernel
def _their_turns_to(battle: Battle, mind: Mind, side: int, token: Token) -> float:
    """Until an enemy could be at an object that it is allowed to take."""
    enemy = given.nearest_enemy_unit(battle, mind, side, token.x, token.y)
    if enemy == NOBODY or token.owner == battle.field.units[enemy].side:
        return NEVER
    if faces_the_confined(battle, side) and not in_zone(
        battle.sides[DEFENDER].zone, token.x, token.y
    ):
        return NEVER
    stock = mind.stocks[enemy]
    return length(token.x - stock.x, token.y - stock.y) / stock.speed


@kernel
def _out_of_their_reach(battle: Battle, mind: Mind, side: int, token: Token) -> bool:
    """Whether no enemy could bring it home in the time that is left, even by a relay."""
    for other in range(battle.side_count):
        away = distance_to(objects.home(battle, other, token.x, token.y), token.x, token.y)
        runners = battle.sides[other].end_unit - battle.sides[other].first_unit
        turns = _their_turns_to(battle, mind, side, token) + away / (mind.enemy.speed * runners)
        if other != side and turns < (turns_left(battle) + 1) * _DETOURS:
            return False
    return True


@kernel
def _fetch(battle: Battle, mind: Mind, side: int, token: Token) -> None:
    stance, field = mind.stances[side], battle.field
    number = _quickest(battle, mind, side, token)
    if number == NOBODY:
        return
    stock = mind.stocks[number]
    runner, left = (
        field.figures[relay.choose_runner(battle, mind, number, token)],
        turns_left(battle) + 1,
    )
    out = (screen.walk_to(mind, runner, token.x, token.y) - CONTACT + runner.move) / stock.speed
    back = distance_to(objects.home(battle, side, token.x, token.y), token.x, token.y) - CONTACT
    alone = out + back / stock.speed
    soonest = min(alone, out + relay.turns_home(battle, mind, side, runner, back))
    if soonest > left + 0.05:
        return
    wounds = _wounds_there_and_back(battle, mind, number, token)
    by_points = battle.terms.victory == Victory.PLANS and battle.terms.at_deadline < 0
    late = soonest * _DETOURS + _TO_SPARE > left and not (by_points and stance.odds > -0.1)
    # A race that the enemy would win is better settled by fire.
    outrun = stance.hopes > _WORTH_A_FIGHT and _their_turns_to(battle, mind, side, token) < out
    goes = dash.is_worth_it(mind, side, wounds / stock.wounds) and not outrun
    under_fire = mind.own.few and stance.hopes > _WORTH_A_FIGHT and wounds > stock.wounds / 2
    goes |= out < 0.75 and not under_fire
    goes |= mind.enemy.points < _BEATEN * mind.own.points and not under_fire
    hopeless = by_points and wounds >= stock.wounds  # the points are then its better chance
    goes |= not (stance.leading or hopeless) and (late or stance.odds < -0.3)
    goes &= not (stance.surviving and wounds > 0.05 and (out >= 0.75 or not by_points))
    if stance.asked == Plan.RUSH or (goes and stance.asked == Plan.OWN):
        stance.plan, orders = Plan.RUSH, mind.orders[number]
        given.send(orders, Role.RUSH, given.around(mind, token.x, token.y, 0.5), 0, True)
        orders.urgency = given.FIRST if out <= 1 else 0.0
        safer_alone = (orders.bends or mind.trail.bends) and alone * _DETOURS**2 < left
        safer_alone &= not mind.enemy.brawls
        if (wounds or alone * _DETOURS + 1 > left) and not safer_alone:
            _set_up_a_relay(battle, mind, number, token)
    else:
        mind.orders[number].bends = False


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    field, own = battle.field, battle.sides[side]
    _stop_their_carrier(battle, mind, side)
    number = _wanted(battle, mind, side)
    if number == NOBODY:
        return
    token, stance = battle.tokens[number], mind.stances[side]
    one_prize = battle.terms.victory == Victory.PRIZE
    if one_prize and stance.leading and _out_of_their_reach(battle, mind, side, token):
        stance.surviving, stance.pressure = True, 0.0
    if token.carrier == NOBODY:
        _fetch(battle, mind, side, token)
        contest(battle, mind, side, token.x, token.y, _PRIZE * (one_prize and not stance.surviving))
    elif field.figures[token.carrier].side == side:
        carrier, mind.stances[side].plan = field.figures[token.carrier], Plan.RUSH
        orders = mind.orders[carrier.unit]
        given.send(orders, Role.RUSH, objects.home(battle, side, token.x, token.y), 0, True)
        orders.urgency = 2 * given.FIRST
        turns = turns_left(battle) + 1.0 - carrier.acted
        wounds = NEVER
        if mind.own.few and mind.enemy.figures:
            wounds = dash.bend_the_route(battle, mind, carrier, orders.area, turns, True)
        orders.bends &= not (mind.enemy.brawls and wounds > 0 and mind.own.figures > 1)
        if not (orders.bends and mind.trail.pas < turns * speed_of(field, carrier) / _DETOURS):
            _way_home(battle, mind, carrier, token)
            relay.post_runners(
                battle, mind, carrier, actions_of(field, carrier) - 1, 1 * carrier.acted
            )
        if 0 < wounds < NEVER and rearguard.could_help(mind):
            x, y = nearest_point(orders.area, token.x, token.y, -0.1)
            rearguard.cover(battle, mind, side, token.x, token.y, x, y, NEVER)
    for unit in range(own.first_unit, own.end_unit * (one_prize and not stance.surviving)):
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
    if mind.stances[figure.side].relays and not mind.task.pressing and battle.field.turn:
        relay.step_aside(battle, mind, figure)
    for token in tokens(battle):
        if token.carrier == figure.number:
            relay.set_task(battle, mind, figure, token)
            return
        ours = token.carrier != NOBODY and field.figures[token.carrier].side == figure.side
        second = token.carrier == NOBODY and NOBODY != orders.runner != figure.number
        second &= in_play(battle, field.figures[max(orders.runner, 0)])
        attends = orders.role == Role.RELAY or ((ours or second) and orders.role == Role.RUSH)
        attends &= not (mind.posts[figure.number].given or orders.bends)
        second &= not orders.bends
        if attends and token.number == _wanted(battle, mind, figure.side):
            relay.keep_off_the_lane(battle, mind, figure, token)
        if objects.is_loose(token, figure.side):
            away = length(token.x - figure.x, token.y - figure.y) - CONTACT
            sent = orders.role == Role.RUSH and distance_to(orders.area, token.x, token.y) == 0
            at_hand = away <= routes.stride_on(field, figure, figure.ground) * min(
                figure.actions - figure.down, 1
            )
            if not second and (sent or (at_hand and not mind.task.ahead)):
                reach.press(battle, mind, figure, token.x, token.y, 0.95 * CONTACT)
                mind.task.fenced = False
