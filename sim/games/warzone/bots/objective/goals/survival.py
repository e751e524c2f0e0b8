"""`hold`, `annihilation` and `assassination`: one side must kill, and the other may only live."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective import dash, trails
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.knowledge import known, turns_left
from sim.games.warzone.bots.objective.mind import FEW, NEVER, Mind, Plan, Role, Stock
from sim.games.warzone.bots.objective.roles import screen
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, UNDECIDED, Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.field import NOBODY
from sim.games.warzone.rules.figures import present
from sim.tabletop.rects import Rect, distance_to, in_zone, nearest_part, nearest_point, parts

_FEW_UNITS = 3  # each of which looks for a refuge
_FUTILE = 0.15  # of the enemy: a fight that destroys less is worth no loss
_SAFE = 0.1  # of a unit's wounds
_GUARDS_AT = 1.35  # pas from the one that they stand round


@kernel
def keep_alive(battle: Battle, mind: Mind, side: int, one_will_do: bool) -> None:
    """A small force hides if it can. A large one fights, and may keep one unit out of it."""
    own, stance = battle.sides[side], mind.stances[side]
    units, keeper, best = 0, NOBODY, -NEVER
    futile = stance.odds < _FUTILE and stance.hopes < _FUTILE and not one_will_do
    for number in range(own.first_unit, own.end_unit):
        stock = mind.stocks[number]
        if stock.chief != NOBODY:
            # The one that fights least for the wounds that it has, and the farthest from harm.
            merit = stock.gap / 100 - stock.harm[1] / stock.wounds
            units, keeper, best = units + 1, number if merit > best else keeper, max(merit, best)
    for number in range(own.first_unit, own.end_unit):
        few = units <= _FEW_UNITS or mind.own.few
        homing = (
            mind.orders[number].role == Role.RUSH and mind.orders[number].due and not mind.own.few
        )
        mind.orders[number].shy = (few or futile or stance.asked == Plan.EVADE) and not homing
    if one_will_do and keeper != NOBODY and stance.odds < 0.5 and units > 1:
        mind.orders[keeper].shy = True
        mind.orders[keeper].keeper = units > _FEW_UNITS or mind.enemy.brawls


@kernel
def _someone_holds(battle: Battle) -> bool:
    holds = False
    for figure in troops(battle, battle.sides[DEFENDER]):
        holds |= known(battle, figure) and in_zone(battle.terms.objective, figure.x, figure.y)
    return holds


@kernel
def _safest_part(battle: Battle, mind: Mind, stock: Stock, best: Rect) -> Rect:
    """Of those parts of the objective that a unit can reach in time."""
    chief, turns, least = battle.field.figures[stock.chief], turns_left(battle) + 1.0, NEVER
    dash.size_up_enemy(battle, mind, chief)
    for part in parts(battle.terms.objective):
        x, y = nearest_point(part, stock.x, stock.y, -0.1)
        dash.find_a_way(battle, mind, chief, stock.x, stock.y, part, 0, turns, False)
        cost = mind.trail.wounds + trails.A_TURN * mind.trail.pas / stock.speed
        in_time = mind.trail.pas <= turns * stock.speed
        cost += trails.danger_at(battle, mind, chief, x, y, turns)
        if in_time and cost < least:
            best, least = part, cost
    return best


@kernel
def _hold(battle: Battle, mind: Mind, side: int) -> None:
    own, place, soonest = battle.sides[side], battle.terms.objective, NEVER
    for stock in span(mind.stocks, own.first_unit, own.end_unit):
        if stock.chief != NOBODY:
            away = distance_to(nearest_part(place, stock.x, stock.y), stock.x, stock.y)
            soonest = min(soonest, away / stock.speed)
    for number in range(own.first_unit, own.end_unit * (side == DEFENDER)):
        stock = mind.stocks[number]
        area = nearest_part(place, stock.x, stock.y)
        if place.count > 1 and mind.own.few and stock.chief != NOBODY and battle.field.turn:
            area = _safest_part(battle, mind, stock, area)
        turns = distance_to(area, stock.x, stock.y) / stock.speed
        late = turns > turns_left(battle) and turns > soonest + 1 and battle.field.turn > 0
        if not (late and stock.harm[1]):  # or else its fire covers the one that can get there
            given.send(mind.orders[number], Role.HOLD, area, battle.terms.deadline, False)
    if side == ATTACKER and battle.field.turn and not battle.hiding and not _someone_holds(battle):
        screen.deny(battle, mind, side, place.rects[0], 0.2)


@kernel
def _go_round(battle: Battle, mind: Mind, side: int) -> None:
    """Where the straight way to the ground that it must hold is dangerous, and another is not."""
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        if orders.due and stock.chief != NOBODY:
            runner, turns = battle.field.figures[stock.chief], turns_left(battle) + 1.0
            wounds = dash.bend_the_route(battle, mind, runner, orders.area, turns, False)
            if orders.bends and wounds < _SAFE * stock.wounds:
                orders.role, orders.pressing, orders.shy = Role.RUSH, True, False


@kernel
def _ring_the_target(battle: Battle, mind: Mind, side: int) -> bool:
    """One that cannot outrun those who would strike it stays where it is, among its guards."""
    mark = battle.field.figures[battle.sides[side].mark]
    if not present(mark) or mind.enemy.speed <= mind.stocks[mark.unit].speed:
        return False
    orders, turns = mind.orders[mark.unit], mind.gap / mind.enemy.speed
    keeper, orders.keeper = orders.keeper, False
    if not screen.ring(
        battle, mind, side, given.around(mind, mark.x, mark.y, 0.0), _GUARDS_AT, turns + 1
    ):
        orders.keeper = keeper
        return False
    screen.give_post(battle, mind, mark, mark.x, mark.y, Role.SCREEN)
    return True


@kernel
def _guard_the_target(battle: Battle, mind: Mind, side: int) -> None:
    field, stance = battle.field, mind.stances[side]
    for other in range(battle.side_count):
        mark = field.figures[battle.sides[other].mark]
        if other == side:
            orders = mind.orders[mark.unit]
            orders.shy = orders.keeper = mind.own.points > mind.stocks[mark.unit].points
            orders.shy |= stance.surviving
        elif known(battle, mark) and battle.side_count == 2:
            stance.quarry = mark.number if mind.enemy.figures <= FEW else NOBODY


@kernel
def _meet_in_a_gap(battle: Battle, mind: Mind, side: int) -> bool:
    """There, few of those who can only strike get at few of one's own. The others keep behind."""
    own, x, y, farthest = battle.sides[side], 0.0, 0.0, -1.0
    for number in range(own.first_unit, own.end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        away = stock.gap + NEVER * orders.keeper
        if stock.chief != NOBODY and away > farthest:
            x, y = (orders.area.x, orders.area.y) if orders.due else (stock.x, stock.y)
            farthest = away
    if not screen.block_gaps(battle, mind, side, x, y, Role.SCREEN):
        return False
    for number in range(own.first_unit, own.end_unit):
        orders = mind.orders[number]
        if orders.role != Role.SCREEN and not orders.due:
            given.send(orders, Role.HOLD, given.around(mind, x, y, 3.0), 0, False)
            orders.shy = False
    return True


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    stance, victory = mind.stances[side], battle.terms.victory
    if victory == Victory.HOLD and battle.terms.at_deadline == UNDECIDED:
        _hold(battle, mind, side)
    if victory == Victory.ASSASSINATION:
        _guard_the_target(battle, mind, side)
    comes = stance.pressure < 1 and mind.gap < mind.enemy.speed * (turns_left(battle) + 1)
    blocks = comes and mind.enemy.brawls and stance.asked in (Plan.OWN, Plan.BLOCK)
    if (blocks and mind.own.figures > 1 and _meet_in_a_gap(battle, mind, side)) or (
        blocks and victory == Victory.ASSASSINATION and _ring_the_target(battle, mind, side)
    ):
        stance.plan = Plan.BLOCK
    elif stance.surviving and victory != Victory.ASSASSINATION:
        keep_alive(battle, mind, side, True)
    if victory == Victory.HOLD and mind.own.few and battle.field.turn:
        _go_round(battle, mind, side)
