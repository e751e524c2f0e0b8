"""`relay`: comrades wait along the way home, and each carries the object on in the same turn."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective import routes
from sim.games.warzone.bots.objective.arms import actions_of, pace_of, speed_of
from sim.games.warzone.bots.objective.knowledge import in_play
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Role
from sim.games.warzone.bots.objective.roles import reach, screen
from sim.games.warzone.keys.scenarios import Relay
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import Battle, Token
from sim.games.warzone.rules.battle.troops import (
    beyond_command,
    command_distance,
    nearby,
    troops_near,
)
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, apart, members
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.geometry import crosses_circle, heading, within
from sim.tabletop.rects import distance_to, nearest_point

_BESIDE = 3.5  # pas from the way home
_PICKED_UP = 0.85  # pas from an object, that one stands to take it
_TO_SPARE = 0.3  # pas, within command
_NEAR_ITS_POST = 2.0
_WORTH_A_HOP = 0.6  # of a whole one
_AS_SOON = 0.34  # turns
_A_BASE = 0.07  # turns that a friend in the way may cost
_POSTED = 0.5  # turns: one who was sent to wait for it has room around it
_HANDOVER = 0.92  # pas that passing an object gains, with something to spare


@inline_kernel
def _allowed(battle: Battle) -> bool:
    return battle.field.laws.rulings.object_relay == Relay.UNLIMITED


@inline_kernel
def _command(battle: Battle, figure: Figure) -> float:
    return NEVER if figure.undead else command_distance(battle, battle.field.laws.combat.command)


@kernel
def turns_home(battle: Battle, mind: Mind, side: int, carrier: Figure, pas: float) -> float:
    """At best, with everyone who could help at a post."""
    field, speed = battle.field, speed_of(battle.field, carrier)
    for number in range(
        battle.sides[side].first_unit, battle.sides[side].end_unit * _allowed(battle)
    ):
        stock = mind.stocks[number]
        if given.is_free(mind, number):
            chief, own = field.figures[stock.chief], number == carrier.unit
            helpers = (
                min(stock.figures, 1 + own + int(_command(battle, chief) / (2 * chief.move) + 0.5))
                - own
            )
            speed += helpers * (stock.speed * (1 - 1 / actions_of(field, chief)) + _HANDOVER)
    return pas / speed


@kernel
def _squadmate_for(
    battle: Battle, mind: Mind, holder: Figure, x: float, y: float, turns: int, leader: bool
) -> int:
    """The holder's leader, or its nearest other squadmate, if that can be at a post in time."""
    field, chief = battle.field, mind.stocks[holder.unit].chief
    found, least = NOBODY, NEVER
    for mate in members(field, field.units[holder.unit]):
        free = not (mind.posts[mate.number].given or battle.kits[mate.number].objects)
        free &= mate.number != mind.orders[holder.unit].runner and in_play(battle, mate)
        walk = screen.walk_to(mind, mate, x, y)
        in_time = walk <= speed_of(field, mate) * max(turns - mate.acted, 0) + _NEAR_ITS_POST
        if free and in_time and (mate.number == chief) == leader and walk < least:
            found, least = mate.number, walk
    return found


@kernel
def post_runners(battle: Battle, mind: Mind, carrier: Figure, moves: int, turns: int) -> None:
    """Along `mind.route`, each as far on as the one before can walk and still hand over.

    The first hands over after so many `moves`, and so many `turns` from now. A figure can only do
    that within command. So in a squad, the leader takes the object as early as it can.
    """
    field, route, holder, place = battle.field, mind.route, carrier, 0
    taken = battle.kits[carrier.number].objects > 0
    stance, first, last = mind.stances[carrier.side], route.legs[0], route.legs[route.count - 1]
    stance.way_in.x, stance.way_in.y, stance.way_out.x, stance.way_out.y = (
        first.x,
        first.y,
        last.x,
        last.y,
    )
    walked = led_to = 0.0 if taken else _PICKED_UP
    led, units = carrier.number == mind.stocks[carrier.unit].chief, 0
    for number in range(battle.sides[carrier.side].first_unit, battle.sides[carrier.side].end_unit):
        units += given.is_free(mind, number)
    while _allowed(battle) and route.length - walked > (moves + 1) * pace_of(
        field, holder
    ) - CONTACT * (place > 0):
        start, command = walked, _command(battle, holder)
        for _ in range(moves):
            x, y = routes.along(route, walked)
            walked += routes.stride_at(field, holder, x, y)
        leads, hop, mate = holder.number == mind.stocks[holder.unit].chief, walked - start, NOBODY
        led_to = walked if leads else led_to
        walked = min(walked, led_to + command - _TO_SPARE) if led else walked
        walked, place = walked + _HANDOVER, place + 1
        short = holder.unit == carrier.unit or (units + 1) * hop < route.length - walked + hop
        if not led:  # the one who takes it must be within command too
            near = walked if taken else min(walked, _PICKED_UP + command - _TO_SPARE)
            x, y = routes.along(route, near)
            mate = _squadmate_for(battle, mind, holder, x, y, turns, True)
            led = True
            if mate != NOBODY and moves < actions_of(field, holder) - 1:  # or it moves on in time
                walked = near
        if mate == NOBODY:
            x, y = routes.along(route, walked)
        if mate == NOBODY and short and walked + hop * _WORTH_A_HOP < led_to + command:
            mate = _squadmate_for(
                battle, mind, holder, x, y, turns + (holder.unit != carrier.unit), False
            )
        if mate != NOBODY:
            holder, post = field.figures[mate], mind.posts[mate]
            post.x, post.y, post.given, post.detached = x, y, True, True
        else:
            number, units = given.soonest(battle, mind, carrier.side, x, y), units - 1
            if number == NOBODY:
                return
            holder = field.figures[mind.stocks[number].chief]
            screen.give_post(battle, mind, holder, x, y, Role.RELAY)
            mind.orders[number].urgency = given.LAST + place  # it must not have acted by then
        moves, stance.relays = actions_of(field, holder) - 1, True


@kernel
def choose_runner(battle: Battle, mind: Mind, number: int, token: Token) -> int:
    """In a squad, the soonest there but its leader, who is needed for the next stage."""
    field, chief = battle.field, mind.stocks[number].chief
    found, least = chief, NEVER
    for mate in members(field, field.units[number]):
        turns = screen.walk_to(mind, mate, token.x, token.y) / speed_of(field, mate)
        if _allowed(battle) and mate.number != chief and in_play(battle, mate) and turns < least:
            found, least = mate.number, turns
    own = field.figures[chief]
    later = least - screen.walk_to(mind, own, token.x, token.y) / speed_of(field, own)
    return found if later < _AS_SOON else chief


@kernel
def _moves_left(battle: Battle, figure: Figure, ally: Figure) -> int:
    """That an ally could still make with the object in this turn."""
    field = battle.field
    if ally.unit != figure.unit:
        return actions_of(field, ally) * (not battle.squads[ally.unit].activated)
    chief, moves = field.figures[battle.commander], actions_of(field, ally) * (not ally.acted)
    if chief.acted and chief.number != figure.number:  # it will get no farther than it is led
        room = _command(battle, ally) - apart(chief, ally)
        moves = min(moves, int(max(room / pace_of(field, ally) + 1, 0.0)))
    return moves


@kernel
def _turns_from(battle: Battle, figure: Figure, actions_now: int) -> float:
    """Until this figure would be home: 0 for this turn, and a little more for each pas to go."""
    home = objects.home(battle, figure.side, figure.x, figure.y)
    speed, away = speed_of(battle.field, figure), distance_to(home, figure.x, figure.y)
    stride = routes.stride_on(battle.field, figure, figure.ground)
    return (away - stride * max(actions_now - figure.down, 0)) / speed


@kernel
def receiver(battle: Battle, mind: Mind, figure: Figure, token: Token) -> int:
    """The ally within reach who would get the object home sooner than the carrier, or NOBODY."""
    field, found = battle.field, NOBODY
    least = _turns_from(battle, figure, figure.actions + 1) + _A_BASE
    stride = routes.stride_on(field, figure, figure.ground)
    reach_ = IN_CONTACT + stride * max(figure.actions - figure.down, 0)
    if least <= 0 or not (_allowed(battle) or token.moved_by == NOBODY):
        return NOBODY
    least, reach_ = (
        least - 0.05 - _A_BASE * (least > _A_BASE),
        reach_ if _allowed(battle) else IN_CONTACT,
    )
    for index in range(troops_near(battle, battle.sides[figure.side], figure.x, figure.y, reach_)):
        ally = nearby(battle, index)
        fit = able(ally) and field.units[ally.unit].morale == Morale.STEADY
        if not fit or ally.number == figure.number or actions.foe(battle, ally) != NOBODY:
            continue
        turns = _turns_from(battle, ally, _moves_left(battle, figure, ally))
        turns -= _POSTED * (mind.posts[ally.number].given and turns < least)
        dx, dy = heading(figure.x - ally.x, figure.y - ally.y)
        # A chain that is waiting for the object is worth more than a few pas now.
        aside = mind.stances[figure.side].relays and not mind.posts[ally.number].given and turns > 0
        aside &= ally.number != mind.stocks[ally.unit].chief
        if (
            turns < least
            and not aside
            and not beyond_command(battle, figure, ally.x + dx, ally.y + dy)
        ):
            steps = routes.moves_to(battle, mind.route, figure, ally.x, ally.y, CONTACT)
            if apart(figure, ally) <= IN_CONTACT or steps <= figure.actions:
                found, least = ally.number, turns
    return found


@kernel
def set_task(battle: Battle, mind: Mind, figure: Figure, token: Token) -> None:
    """For the carrier."""
    ally = receiver(battle, mind, figure, token)
    mind.task.fenced, mind.task.rooted, mind.task.alone = False, True, True
    if ally != NOBODY:
        mate = battle.field.figures[ally]
        reach.press(battle, mind, figure, mate.x, mate.y, CONTACT)
    elif objects.pinned(battle, figure):
        reach.press(battle, mind, figure, figure.x, figure.y, 0.0)
    else:
        home = objects.home(battle, figure.side, figure.x, figure.y)
        x, y = nearest_point(home, figure.x, figure.y, -0.1)
        reach.press(battle, mind, figure, x, y, 0.0)
    mind.task.partner = ally


@kernel
def step_aside(battle: Battle, mind: Mind, figure: Figure) -> None:
    """For one that has no part in the relay, and stands in its way with nothing to shoot at."""
    start, end = mind.stances[figure.side].way_in, mind.stances[figure.side].way_out
    x, y = figure.x - start.x, figure.y - start.y
    if mind.shot.target == NOBODY and crosses_circle(
        end.x - start.x, end.y - start.y, x, y, _BESIDE / 2
    ):
        dx, dy = heading(end.x - start.x, end.y - start.y)
        aside = _BESIDE if dy * x > dx * y else -_BESIDE
        x, y = nearest_point(
            battle.field.table.bounds, figure.x + dy * aside, figure.y - dx * aside
        )
        reach.press(battle, mind, figure, x, y, CONTACT)


@kernel
def keep_off_the_lane(battle: Battle, mind: Mind, figure: Figure, token: Token) -> None:
    """A runner's squadmates go beside its way, as a base on it would cost a move."""
    task, home = mind.task, objects.home(battle, figure.side, token.x, token.y)
    x, y = nearest_point(home, token.x, token.y)
    dx, dy = heading(x - token.x, y - token.y)
    aside = _BESIDE if dy * (figure.x - token.x) > dx * (figure.y - token.y) else -_BESIDE
    orders, foes = mind.orders[figure.unit], mind.foes
    if foes.nearest != NOBODY and orders.role == Role.RUSH and foes.reaches[foes.nearest]:
        foe_x, foe_y = (
            foes.lookouts.xs[foes.nearest] - token.x,
            foes.lookouts.ys[foes.nearest] - token.y,
        )
        if within(foe_x, foe_y, foes.reaches[foes.nearest] + 2 * _BESIDE):
            aside = -_BESIDE if dy * foe_x > dx * foe_y else _BESIDE
    x, y = orders.area.x, orders.area.y
    if (
        token.carrier != NOBODY and orders.role == Role.RUSH
    ):  # they keep level with the object, to pick it up if it falls
        carrier = battle.field.figures[token.carrier]
        ahead = speed_of(battle.field, carrier) * (not carrier.acted)
        x, y = token.x + dx * ahead, token.y + dy * ahead
    x, y = nearest_point(battle.field.table.bounds, x + dy * aside, y - dx * aside)
    reach.press(battle, mind, figure, x, y, 1.5)
    task.fenced, task.alone = False, orders.role == Role.RELAY or token.carrier != NOBODY
