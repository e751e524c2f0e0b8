"""`escort`: walk the personality out when the way is clear or time is short, or else hide it."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import dash, routes
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import actions_of, speed_of
from sim.games.warzone.bots.objective.knowledge import known, turns_left
from sim.games.warzone.bots.objective.mind import Mind, Plan, Role
from sim.games.warzone.bots.objective.roles import reach, rearguard, screen
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.battle.victory import escort
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import able, apart
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.geometry import heading
from sim.tabletop.rects import contains, distance_to, nearest_part, nearest_point

_GUARDS = 2
_IN_THE_WAY = 4.0  # pas


@kernel
def _guard_unit(battle: Battle, mind: Mind) -> int:
    """Its own or, when that is gone, the nearest."""
    ward = escort.personality(battle)
    if mind.stocks[ward.unit].wounds > ward.wounds:
        return ward.unit
    role, mind.orders[ward.unit].role = mind.orders[ward.unit].role, Role.ESCORT
    stock = mind.stocks[ward.unit]
    number, mind.orders[ward.unit].role = (
        given.soonest(battle, mind, ATTACKER, stock.x, stock.y),
        role,
    )
    return ward.unit if number == NOBODY else number


@kernel
def _lead_out(battle: Battle, mind: Mind) -> None:
    stance, ward = mind.stances[ATTACKER], escort.personality(battle)
    if mind.stocks[ward.unit].chief == NOBODY:
        return
    stock = mind.stocks[ward.unit]
    way_out = nearest_part(battle.terms.objective, stock.x, stock.y)
    wounds = dash.bend_the_route(battle, mind, ward, way_out, turns_left(battle) + 1.0, True)
    x, y, turns = mind.trail.end.x, mind.trail.end.y, mind.trail.pas / stock.speed
    if not dash.is_worth_it(mind, ATTACKER, wounds / ward.wounds):  # no long way round helps
        turns = min(turns, distance_to(way_out, stock.x, stock.y) * 1.1 / stock.speed)
    late = turns * 1.3 + 1 > turns_left(battle) and not stance.leading
    goes = (
        dash.is_worth_it(mind, ATTACKER, wounds / ward.wounds)
        or late
        or (stance.odds < -0.4 and not stance.leading)
    )
    goes = stance.asked == Plan.RUSH or (goes and stance.asked == Plan.OWN) or turns <= 1 or late
    main_force = mind.stocks[ward.unit].points > mind.own.points / 2
    if main_force and stance.hopes > 0.5 and not (goes or stance.leading):
        return  # its own guards must clear the way
    guards = _guard_unit(battle, mind)
    for which in range(2):
        number = ward.unit if which else guards
        orders = mind.orders[number]
        given.send(orders, Role.ESCORT, given.around(mind, x, y, 0.0), 0, goes)
        orders.shy = orders.keeper = number == ward.unit and not goes
        orders.urgency = given.FIRST if turns <= 1 or not goes else 0.0
    if guards != ward.unit and battle.field.turn:  # they must be in contact when it activates
        mind.orders[guards].urgency = mind.orders[ward.unit].urgency + (
            1 if escort.guards(battle) else -1
        )
    if goes:
        stance.plan = Plan.RUSH
    if goes and wounds and rearguard.could_help(mind):
        spare = stock.points * (stock.figures - 2) / (stock.figures - 0.99)  # all but one guard
        guarded = rearguard.cover(battle, mind, ATTACKER, stock.x, stock.y, x, y, spare)
        mind.orders[ward.unit].bends &= not guarded
        if guarded or mind.enemy.brawls:
            rearguard.leave_behind(battle, mind, ATTACKER)


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    ward, way_out = escort.personality(battle), battle.terms.objective.rects[0]
    if side == ATTACKER:
        _lead_out(battle, mind)
        return
    near = distance_to(way_out, ward.x, ward.y) < 3 * speed_of(battle.field, ward)
    mind.stances[DEFENDER].contest = 1.0 * (known(battle, ward) and near)
    if known(battle, ward) and (near or mind.enemy.figures <= 4):
        mind.stances[DEFENDER].quarry, mind.stances[DEFENDER].pressure = ward.number, 1.0
    screen.deny(battle, mind, DEFENDER, way_out, 0.2)


@inline_kernel
def _escorts(battle: Battle, mind: Mind, figure: Figure) -> bool:
    own_unit = figure.unit == escort.personality(battle).unit
    free = figure.side == ATTACKER and not mind.posts[figure.number].given
    return free and (own_unit or mind.orders[figure.unit].role == Role.ESCORT)


@kernel
def _make_way(battle: Battle, mind: Mind, figure: Figure) -> None:
    """Nobody stands just ahead of a personality that is leaving."""
    ward = escort.personality(battle)
    orders = mind.orders[ward.unit]
    dx, dy = heading(orders.area.x - ward.x, orders.area.y - ward.y)
    ahead = dx * (figure.x - ward.x) + dy * (figure.y - ward.y)
    aside = dy * (figure.x - ward.x) - dx * (figure.y - ward.y)
    if orders.pressing and 0 < ahead < _IN_THE_WAY and abs(aside) < 2 * CONTACT:
        shift = (_IN_THE_WAY if aside > 0 else -_IN_THE_WAY) - aside
        x, y = nearest_point(
            battle.field.table.bounds, figure.x + dy * shift, figure.y - dx * shift
        )
        reach.press(battle, mind, figure, x, y, CONTACT)


@kernel
def adjust_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    ward, task, orders = escort.personality(battle), mind.task, mind.orders[figure.unit]
    if mind.posts[figure.number].given:
        return
    if not _escorts(battle, mind, figure):
        if figure.side == ATTACKER and not task.pressing:
            _make_way(battle, mind, figure)
        return
    if orders.role <= Role.FLANK:
        return
    if figure.number == ward.number:
        if orders.pressing:
            reach.press(battle, mind, figure, orders.area.x, orders.area.y, 0.0)
            task.rooted = True
        return
    beside, task.zeal, task.ahead = apart(figure, ward) <= IN_CONTACT, 1.0, 0.0
    if escort.guards(battle) - beside < _GUARDS:
        reach.press(battle, mind, figure, ward.x, ward.y, CONTACT)
        task.rooted = True
        if beside and escort.guards(battle) > 1 and ward.acted:
            _make_way(battle, mind, figure)
    else:
        task.x, task.y, task.stop = ward.x, ward.y, 4.0
        task.pull, task.pressing = task.life / 10 + 1.0, False
        _make_way(battle, mind, figure)


@kernel
def may_walk_on(battle: Battle, mind: Mind, ward: Figure) -> bool:
    """Whether a guard could still catch up with the personality after its next move."""
    field, intent, way_out = battle.field, mind.intent, mind.orders[ward.unit].area
    dash_left = routes.moves_to(battle, mind.route, ward, way_out.x, way_out.y, 0.0)
    if dash_left <= ward.actions + 1 and contains(way_out, intent.x, intent.y):
        return True
    x, y, _ = moves.destination(battle, ward, intent.x, intent.y, intent.stop)
    for guard in troops(battle, battle.sides[ATTACKER]):
        free = able(guard) and guard.number != ward.number and _escorts(battle, mind, guard)
        # On the way out, a guard may as well catch up at the start of the next turn.
        free &= mind.orders[ward.unit].pressing or not (guard.acted and guard.unit == ward.unit)
        free &= apart(guard, ward) < 2 * speed_of(field, guard)
        most = actions_of(field, guard)
        if free and routes.moves_to(battle, mind.route, guard, x, y, CONTACT) <= most:
            return True
    return not battle.go.moved
