"""`demolition`: rush the structure under covering fire; or watch it, and defuse."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import dash, routes
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import pace_of
from sim.games.warzone.bots.objective.forecast import harm_at
from sim.games.warzone.bots.objective.mind import FEW, NEVER, Mind, Plan, Role
from sim.games.warzone.bots.objective.outlook import contest
from sim.games.warzone.bots.objective.roles import assault, screen
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Token
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.battle.victory import demolition
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import able
from sim.games.warzone.rules.footing import can_stand
from sim.tabletop.estimates import load
from sim.tabletop.geometry import bearing, heading, length, within
from sim.tabletop.rects import Rect, distance_to
from sim.tabletop.spots import OUT_OF_CONTACT

_BESIDE = 0.85  # an area this much larger than the structure holds those who touch it
_WATCH = 2.0  # pas from the structure
_COVERING = 0.1  # of the enemy in a turn, for fire that is worth more than one more charge
_AT_ARMS_LENGTH = demolition.CHARGE_REACH - 0.005
_DEFUSERS = 2
_IDLE_TURNS = 1.0  # without losses, after which the defenders go and find the enemy
_BEATEN = 0.8  # of their own points: the same, for an enemy who is down to this


@inline_kernel
def _explodes(battle: Battle, charge: Token) -> int:
    return charge.turn + battle.field.laws.rulings.sabotage_fuse


@kernel
def _attack(battle: Battle, mind: Mind) -> None:
    stance, structure = mind.stances[ATTACKER], demolition.structure(battle)
    patient = mind.own.figures <= FEW or (
        mind.own.few and assault.guns_will_do(battle, mind, ATTACKER)
    )
    due = max(battle.terms.deadline - battle.field.laws.rulings.sabotage_fuse, 1)
    number = given.soonest(battle, mind, ATTACKER, structure.x, structure.y)
    stock = mind.stocks[number]
    runner, turns = (
        battle.field.figures[stock.chief],
        distance_to(structure, stock.x, stock.y) / stock.speed,
    )
    beside = given.grown(mind, structure, _BESIDE)
    wounds = dash.bend_the_route(
        battle, mind, runner, beside, due - max(battle.field.turn, 1) + 0.4, False
    )
    if not patient:
        mind.orders[number].bends = False
    losses = wounds / stock.wounds if patient else 0.5 * wounds / mind.own.wounds
    goes = dash.is_worth_it(mind, ATTACKER, losses) or stance.odds < -0.1
    goes |= turns < 1.5 and not patient
    goes = stance.asked == Plan.RUSH or (goes and stance.asked == Plan.OWN)
    if not (goes or turns > due - battle.field.turn - (2.0 if not patient else 0.7)):
        return
    # Each charge is one more test that the defender must pass, so only the slow stay to shoot.
    stance.plan, stance.contest = Plan.RUSH, 1.0
    for number in range(battle.sides[ATTACKER].first_unit, battle.sides[ATTACKER].end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        own = distance_to(structure, stock.x, stock.y) / stock.speed
        fires = harm_at(load(stock.harm, 0), stock.gap) * stock.sees > _COVERING * mind.enemy.wounds
        covers = fires and patient and own > turns + 1
        if stock.chief != NOBODY and own <= 1.5 * turns + 2 and not covers:
            given.send(orders, Role.RUSH, given.grown(mind, structure, _BESIDE), due, True)
            orders.urgency = (given.FIRST if own < 1 else given.LAST) + own


@kernel
def _outward(structure: Rect, charge: Token) -> tuple[float, float]:
    """From the face that the charge is on."""
    x, y = charge.x - structure.x, charge.y - structure.y
    across = structure.half_width - abs(x) < structure.half_depth - abs(y)
    return heading(x * across, y * (not across))


@kernel
def _send_defuser(battle: Battle, mind: Mind, charge: Token, aside: float) -> None:
    """The best AUT that can be there in time, or else the nearest."""
    field, best, merit = battle.field, NOBODY, -1e9
    for figure in troops(battle, battle.sides[DEFENDER]):
        if (
            able(figure)
            and not mind.posts[figure.number].given
            and mind.stocks[figure.unit].chief != NOBODY
        ):
            moves = 1.3 * length(charge.x - figure.x, charge.y - figure.y) / pace_of(field, figure)
            spare = routes.actions_until(battle, figure, _explodes(battle, charge)) - moves - 1
            own = figure.leadership - moves / 2 + 10 * min(spare - figure.down, 0.0)
            best, merit = figure.number if own > merit else best, max(own, merit)
    if best != NOBODY:
        dx, dy = _outward(demolition.structure(battle), charge)
        figure = field.figures[best]
        x, y = charge.x + 0.6 * dx + aside * dy, charge.y + 0.6 * dy - aside * dx
        screen.give_post(battle, mind, figure, x, y, Role.RUSH)


@kernel
def _turns_to_plant(battle: Battle, mind: Mind) -> float:
    structure = demolition.structure(battle)
    number = given.nearest_enemy_unit(battle, mind, DEFENDER, structure.x, structure.y)
    if number == NOBODY:
        return NEVER
    stock = mind.stocks[number]
    return distance_to(structure, stock.x, stock.y) / stock.speed


@kernel
def _defend(battle: Battle, mind: Mind) -> None:
    structure, side, sent = demolition.structure(battle), battle.sides[DEFENDER], 0
    stance = mind.stances[DEFENDER]
    for charge in tokens(battle):
        if (
            battle.field.turn
            and charge.there
            and _explodes(battle, charge) <= battle.terms.deadline
        ):
            defusers = _DEFUSERS if not mind.own.few else 1
            for place in range(defusers * (sent < 2)):  # side by side
                _send_defuser(battle, mind, charge, 1.1 * (place - 0.5))
            sent += 1
    contest(battle, mind, DEFENDER, structure.x, structure.y, 1.0)
    outmatched = stance.quiet > _IDLE_TURNS or mind.enemy.points < _BEATEN * mind.own.points
    turns = _turns_to_plant(battle, mind)
    if outmatched and not (sent or stance.leading or turns < 1.5):
        return  # only killing them all wins
    if not sent:
        screen.deny(battle, mind, DEFENDER, structure, 0.7)
    # The structure hides its far side, so the others spread out to see round it.
    dx, dy = heading(mind.enemy.x - structure.x, mind.enemy.y - structure.y)
    for number in range(side.first_unit, side.end_unit):
        stock = mind.stocks[number]
        if given.is_free(mind, number) and stock.harm[1]:
            wide = max(structure.half_width, structure.half_depth) + _WATCH
            back = wide / 2
            wide *= 1 if dy * (stock.x - structure.x) > dx * (stock.y - structure.y) else -1
            x, y = structure.x + dy * wide - dx * back, structure.y - dx * wide - dy * back
            given.send(
                mind.orders[number], Role.HOLD, given.around(mind, x, y, _WATCH + 0.5), 0, False
            )
            mind.orders[number].fenced = False
            # An army marches up while there is little to shoot at. Later, its fire is worth more.
            mind.orders[number].pressing = battle.field.turn <= 1 and turns > 2 and not mind.own.few


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    if side == ATTACKER:
        _attack(battle, mind)
    else:
        _defend(battle, mind)


@kernel
def _a_better_one_comes(battle: Battle, mind: Mind, figure: Figure, last_turn: bool) -> bool:
    for other in troops(battle, battle.sides[DEFENDER]):
        sent = mind.posts[other.number].given and able(other) and not (last_turn and other.acted)
        if sent and other.leadership > figure.leadership:
            return True
    return False


@kernel
def act(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """A failed try sets a charge off, so only those who were sent try, until its last turn.

    The oldest charges come first.
    """
    if figure.side == ATTACKER:
        return demolition.plant(battle, figure)
    for charge in tokens(battle):
        due = _explodes(battle, charge)
        keen = mind.posts[figure.number].given or due == battle.field.turn
        keen &= charge.turn == battle.tokens[max(demolition.oldest_charge(battle), 0)].turn
        keen &= due <= battle.terms.deadline and demolition.may_defuse(battle, figure, charge)
        if keen and not _a_better_one_comes(battle, mind, figure, due == battle.field.turn):
            return demolition.defuse(battle, figure, charge)
    return False


@kernel
def adjust_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    """A defuser whose post is taken goes to any free spot from which it can touch the charge."""
    task = mind.task
    if figure.side == ATTACKER or not mind.posts[figure.number].given:
        return
    for charge in tokens(battle):
        if not (charge.there and within(charge.x - task.x, charge.y - task.y, CONTACT)):
            continue
        if within(charge.x - figure.x, charge.y - figure.y, demolition.CHARGE_REACH):
            task.x, task.y = figure.x, figure.y
        elif not can_stand(battle.field, figure, task.x, task.y, OUT_OF_CONTACT):
            least = NEVER
            for degrees in range(0, 360, 2):
                dx, dy = bearing(degrees)
                x, y = charge.x + _AT_ARMS_LENGTH * dx, charge.y + _AT_ARMS_LENGTH * dy
                walk = length(x - figure.x, y - figure.y)
                if walk < least and can_stand(battle.field, figure, x, y, OUT_OF_CONTACT):
                    task.x, task.y, least = x, y, walk
        return
