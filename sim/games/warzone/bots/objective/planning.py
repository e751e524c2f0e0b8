"""A side's plan for the turn, and each unit's role in it."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.games.warzone.bots.objective import forecast, outlook
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.goals import (
    airlift,
    convoy,
    demolition,
    escort,
    loot,
    prize,
    survival,
)
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import FEW, MELEE, NEVER, Mind, Plan, Role
from sim.games.warzone.bots.objective.roles import assault
from sim.games.warzone.bots.objective.stock import take_stock
from sim.games.warzone.keys.base import BANDS
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import NOBODY
from sim.tabletop.estimates import load, store
from sim.tabletop.geometry import heading
from sim.tabletop.rects import nearest_part

_LIVELY = 0.06  # of all figures, that fall in a turn of a game that is getting somewhere
_AFTER_THE_FIRE = 2.0  # as an urgency
_WINNING = 0.8  # of the enemy, that its plan should destroy
_BEATEN = 0.35  # of its own points, for an enemy who can no longer punish an advance
_TO_FLANK = 3  # units in an assault, from which the outermost goes round


@kernel
def news(battle: Battle) -> int:
    """A number that changes when the objective does, so that a side knows to think again."""
    digest = battle.score.charges + 7 * (battle.hiding > 0)
    if battle.terms.victory != Victory.LOOT:
        for token in tokens(battle):
            digest += token.carrier != NOBODY and battle.field.figures[token.carrier].acted
            digest = (31 * digest + token.carrier + 2 + token.there) & 0xFF_FFFF
    return digest


@kernel
def _close_in_time(battle: Battle, mind: Mind, side: int) -> None:
    """Fire from afar never finds the last who hide, so the winner of the firefight goes in."""
    stance = mind.stances[side]
    if outlook.must_force_it(battle, mind, side):
        stance.plan, stance.range = max(stance.plan, Plan.CLOSE), min(stance.range, BANDS[1] - 0.5)
        for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
            mind.stocks[number].closes |= mind.stocks[number].gap > stance.range
    beaten = mind.own.figures > FEW and mind.enemy.points < _BEATEN * mind.own.points
    if not (beaten and outlook.must_kill_in_time(battle, stance)):
        return
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        stock = mind.stocks[number]
        late = 0 < turns_left(battle) < stock.gap / stock.speed + stance.doctrine.leeway
        if late and mind.seen < 1 and stock.chief != NOBODY and stance.asked == Plan.OWN:
            stock.closes, stance.range = True, min(stance.range, BANDS[0] - 0.5)
            stance.plan = Plan.CLOSE if stance.plan == Plan.STAND else stance.plan


@kernel
def _fighting_roles(battle: Battle, mind: Mind, side: int) -> None:
    """From the plan alone. An assault waits for the others' fire."""
    own, stance = battle.sides[side], mind.stances[side]
    dx, dy = heading(mind.enemy.x - mind.own.x, mind.enemy.y - mind.own.y)
    movers, outermost, widest = 0, NOBODY, -NEVER
    for number in range(own.first_unit, own.end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        brawls = not (stock.harm[0] or stock.harm[2]) and stock.harm[MELEE] > 0
        # While its side's fire is doing the work, one with no gun keeps its charge for later.
        in_time = turns_left(battle) > stock.gap / stock.speed + 2
        covered = stance.plan == Plan.STAND and stance.hopes > _WINNING and in_time
        covered &= not mind.own.brawls
        closes = stock.closes or (
            brawls and stance.pressure > 0.3 and not (stance.leading or covered)
        )
        role = Role.ASSAULT if closes else Role.FIGHT if stance.plan == Plan.STAND else Role.SUPPORT
        given.send(orders, role, given.around(mind, mind.own.x, mind.own.y, 0.0), 0, False)
        orders.shy = orders.keeper = orders.bends = False
        orders.prey = orders.runner = NOBODY
        orders.opening = NEVER
        orders.urgency = stock.gap / 100 + _AFTER_THE_FIRE * closes
        store(orders.harm, 0, load(stock.harm, 0))
        wide = abs(dy * (stock.x - mind.own.x) - dx * (stock.y - mind.own.y))
        if closes and stock.chief != NOBODY:
            movers, outermost, widest = (
                movers + 1,
                number if wide > widest else outermost,
                max(wide, widest),
            )
    if movers >= _TO_FLANK and mind.seen < 0.5:
        mind.orders[outermost].role = Role.FLANK


@inline_kernel
def _serve_the_objective(battle: Battle, mind: Mind, side: int) -> None:
    victory, stance = battle.terms.victory, mind.stances[side]
    if victory == Victory.LOOT:
        loot.plan(battle, mind, side)
    elif victory in (Victory.PRIZE, Victory.PLANS):
        prize.plan(battle, mind, side)
    elif victory == Victory.ESCORT:
        escort.plan(battle, mind, side)
    elif victory == Victory.DEMOLITION:
        demolition.plan(battle, mind, side)
    elif victory == Victory.CONVOY:
        convoy.plan(battle, mind, side)
    elif victory == Victory.AIRLIFT:
        airlift.plan(battle, mind, side)
    else:
        survival.plan(battle, mind, side)
    ahead = objects.in_play(battle) and stance.surviving and stance.plan != Plan.RUSH
    if ahead or stance.asked == Plan.EVADE:
        survival.keep_alive(battle, mind, side, False)


@part_kernel
def plan_side(battle: Battle, mind: Mind, side: int) -> None:
    stance, own = mind.stances[side], battle.sides[side]
    take_stock(battle, mind, side)
    stance.news, stance.quarry, stance.contest = news(battle), NOBODY, 0.0
    stance.seen = mind.seen
    mind.spare, stance.relays = 0.0, False
    stance.their_armour, stance.their_guard = mind.enemy.armour, mind.enemy.guard
    stance.their_wound = mind.enemy.points / mind.enemy.wounds
    for figure in troops(battle, own):
        post = mind.posts[figure.number]
        post.given = post.held = post.detached = post.first = post.last = False
    if not mind.own.figures:
        return
    outlook.read_the_game(battle, mind, side)
    forecast.choose_range(battle, mind, side)
    _close_in_time(battle, mind, side)
    _fighting_roles(battle, mind, side)
    if mind.own.few and outlook.must_kill_in_time(battle, stance):
        assault.split_up(battle, mind, side)
    _serve_the_objective(battle, mind, side)
    if mind.own.few and stance.asked == Plan.OWN and not stance.leading:
        assault.wait_for_the_guns(battle, mind, side)
        if battle.field.turn and not mind.enemy.brawls:
            assault.find_ways_in(battle, mind, side)
    outlook.price_life(battle, mind, side)
    for number in range(own.first_unit, own.end_unit):
        orders, stock = mind.orders[number], mind.stocks[number]
        if orders.asked == Role.HIDE:
            orders.shy = orders.keeper = True
        elif orders.asked and not orders.due:
            orders.role, orders.fenced, orders.shy = orders.asked, False, False
        if battle.terms.confined and side == DEFENDER:
            zone = nearest_part(own.zone, stock.x, stock.y)
            role = orders.role if orders.role <= Role.FLANK else Role.HOLD
            given.send(orders, role, zone, 0, False)
            orders.fenced = True


@kernel
def begin_turn(battle: Battle, mind: Mind, side: int) -> None:
    stance, standing = mind.stances[side], 0
    for number in range(battle.side_count):
        standing += battle.sides[number].active
    if battle.field.turn > 2:  # the first turns go in marching
        fallen = (stance.standing - standing) / max(stance.standing, 1)
        stance.quiet = max(stance.quiet + 1 - fallen / _LIVELY, 0.0)
    stance.standing = standing
    plan_side(battle, mind, side)
