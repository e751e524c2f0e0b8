"""`relay`: comrades wait along the way home, and each carries the object on in the same turn."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective import routes
from sim.games.warzone.bots.objective.arms import actions_of, speed_of
from sim.games.warzone.bots.objective.mind import Mind, Role
from sim.games.warzone.bots.objective.roles import reach, screen
from sim.games.warzone.keys.scenarios import Relay
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import Battle, Token
from sim.games.warzone.rules.battle.troops import nearby, troops_near
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, apart
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.geometry import heading
from sim.tabletop.rects import distance_to, nearest_point

_BESIDE = 3.5  # pas from the way home
_HANDOVER = 0.7  # pas that passing an object gains, with something to spare


@inline_kernel
def _allowed(battle: Battle) -> bool:
    return battle.field.laws.rulings.object_relay == Relay.UNLIMITED


@kernel
def turns_home(battle: Battle, mind: Mind, side: int, carrier: Figure, pas: float) -> float:
    """At best, with every other unit at a post."""
    field, helpers = battle.field, -1
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        helpers += given.is_free(mind, number)
    speed = speed_of(field, carrier)
    hop = speed * (1 - 1 / actions_of(field, carrier)) + _HANDOVER
    return pas / (speed + hop * helpers * _allowed(battle))


@kernel
def post_runners(battle: Battle, mind: Mind, carrier: Figure) -> None:
    """Along `mind.route`, each as far on as the one before can walk and still hand over."""
    field, route, walked, place = battle.field, mind.route, 0.0, 0
    while _allowed(battle) and route.length - walked > speed_of(field, carrier):
        for _ in range(actions_of(field, carrier) - 1):
            x, y = routes.along(route, walked)
            walked += routes.stride_at(field, carrier, x, y)
        walked, place = walked + _HANDOVER, place + 1
        x, y = routes.along(route, walked)
        number = given.soonest(battle, mind, carrier.side, x, y)
        if number == NOBODY:
            return
        carrier = field.figures[mind.stocks[number].chief]
        screen.give_post(battle, mind, carrier, x, y, Role.RELAY)
        mind.orders[number].urgency = (
            given.LAST + place
        )  # it must not have acted when its turn comes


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
    least = _turns_from(battle, figure, figure.actions + 1)
    stride = routes.stride_on(field, figure, figure.ground)
    reach_ = IN_CONTACT + stride * max(figure.actions - figure.down, 0)
    if least <= 0 or not (_allowed(battle) or token.moved_by == NOBODY):
        return NOBODY
    least, reach_ = least - 0.05, reach_ if _allowed(battle) else IN_CONTACT
    for index in range(troops_near(battle, battle.sides[figure.side], figure.x, figure.y, reach_)):
        ally = nearby(battle, index)
        fit = able(ally) and field.units[ally.unit].morale == Morale.STEADY
        if not fit or ally.number == figure.number or actions.foe(battle, ally) != NOBODY:
            continue
        fresh = not ally.acted and (
            ally.unit == figure.unit or not battle.squads[ally.unit].activated
        )
        turns = _turns_from(battle, ally, actions_of(field, ally) * fresh)
        if turns < least:
            steps = routes.moves_to(battle, mind.route, figure, ally.x, ally.y, CONTACT)
            if apart(figure, ally) <= IN_CONTACT or steps <= figure.actions:
                found, least = ally.number, turns
    return found


@kernel
def set_task(battle: Battle, mind: Mind, figure: Figure, token: Token) -> None:
    """For the carrier."""
    ally = receiver(battle, mind, figure, token)
    mind.task.fenced, mind.task.rooted = False, True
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
def keep_off_the_lane(battle: Battle, mind: Mind, figure: Figure, token: Token) -> None:
    """A runner's squadmates go beside its way, as a base on it would cost a move."""
    task, home = mind.task, objects.home(battle, figure.side, token.x, token.y)
    x, y = nearest_point(home, token.x, token.y)
    dx, dy = heading(x - token.x, y - token.y)
    aside = _BESIDE if dy * (figure.x - token.x) > dx * (figure.y - token.y) else -_BESIDE
    orders = mind.orders[figure.unit]
    x, y = orders.area.x, orders.area.y
    if orders.role == Role.RUSH:  # they keep level with the object, to pick it up if it falls
        carrier = battle.field.figures[token.carrier]
        ahead = speed_of(battle.field, carrier) * (not carrier.acted)
        x, y = token.x + dx * ahead, token.y + dy * ahead
    x, y = nearest_point(battle.field.table.bounds, x + dy * aside, y - dx * aside)
    reach.press(battle, mind, figure, x, y, 1.5)
    task.fenced = False
