"""Objects that fighters pick up, carry, pass on and bring home: `loot`, `prize` and `plans`."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll, uniform
from sim.core.kernels.events import event, tenths
from sim.games.warzone.keys.scenarios import PlunderScore, Relay, Victory
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import DRAW, FAR, Battle, Ending, Token
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.battle.victory.common import (
    Thing,
    add_token,
    better,
    decide,
    highest_score,
    tokens,
)
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, State
from sim.games.warzone.rules.figures import able, apart, everyone
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.events import drawn
from sim.tabletop.geometry import within
from sim.tabletop.ground import ROOFED, SOLID
from sim.tabletop.rects import Rect, distance_to, in_zone, nearest_part, nearest_point
from sim.tabletop.table import traits_at

TAKES = drawn("token_taken", "{who} takes object {token}", who="fighter", token=int)
DROPS = drawn(
    "token_dropped", "object {token} is dropped at ({x}, {y})", token=int, x=tenths, y=tenths
)
PASSES = event("passes", "{who} hands object {token} over", who="fighter", token=int)
HOME = drawn("token_gone", "{who} brings object {token} home", who="fighter", token=int)

_TRIES = 200
_FRESH_STARTS = 50


@inline_kernel
def in_play(battle: Battle) -> bool:
    """Whether the game is about objects."""
    return Victory.LOOT <= battle.terms.victory <= Victory.PLANS


@kernel
def _room_for_loot(battle: Battle, x: float, y: float) -> bool:
    least = FAR
    for token in tokens(battle):
        least = min(least, (token.x - x) ** 2 + (token.y - y) ** 2)
    if least < battle.terms.objects.spacing**2:
        return False
    return not traits_at(battle.field.table, x, y, CONTACT) & (SOLID | ROOFED)


@kernel
def _draw_loot(battle: Battle) -> bool:
    """Add one, unannounced, in a random quadrant, which is drawn again if it has no room."""
    bounds, margin, quadrant = battle.field.table.bounds, battle.terms.objects.edge_distance, 0
    for attempt in range(8 * _TRIES):
        quadrant = quadrant if attempt % _TRIES else roll(battle.scenery, 4)
        x = (bounds.half_width - margin) * uniform(battle.scenery) * (1 if quadrant & 1 else -1)
        y = (bounds.half_depth - margin) * uniform(battle.scenery) * (1 if quadrant & 2 else -1)
        if _room_for_loot(battle, x, y):
            battle.tokens[battle.token_count].x, battle.tokens[battle.token_count].y = x, y
            battle.token_count += 1
            return True
    return False


@kernel
def scatter_loot(battle: Battle) -> None:
    """The first ones may leave no room for the last. Players then start again."""
    first, count = battle.token_count, 0
    for _ in range(_FRESH_STARTS):
        battle.token_count, count = first, 0
        while count < battle.terms.object_count and _draw_loot(battle):
            count += 1
        if count == battle.terms.object_count:
            break
    battle.token_count = first
    for number in range(first, first + count):
        add_token(battle, Thing.OBJECT, battle.tokens[number].x, battle.tokens[number].y)


@kernel
def place_prize(battle: Battle) -> None:
    add_token(
        battle, Thing.OBJECT, battle.terms.objective.rects[0].x, battle.terms.objective.rects[0].y
    )


@kernel
def place_plans(battle: Battle) -> None:
    """In the middle of each zone's outer edge."""
    for side in range(battle.side_count):
        zone = battle.sides[side].zone.rects[0]
        x, y = nearest_point(zone, 100 * zone.x, 100 * zone.y)
        add_token(battle, Thing.PLANS, x, y, side)


@kernel
def _hand_to(battle: Battle, token: Token, number: int) -> None:
    if token.carrier != NOBODY:
        battle.kits[token.carrier].objects -= 1
    token.carrier = number
    if number != NOBODY:
        battle.kits[number].objects += 1
        note(battle.field.dice, TAKES, number, token.number)


@kernel
def follow(battle: Battle, figure: Figure) -> None:
    """After a carrier has moved. It leaves behind what may go no farther this turn."""
    for token in tokens(battle):
        if token.carrier == figure.number and _spent(battle, token):
            _drop(battle, token)
        elif token.carrier == figure.number:
            token.x, token.y, token.moved_by = figure.x, figure.y, figure.number
            _deliver(battle, token, figure)


@inline_kernel
def _spent(battle: Battle, token: Token) -> bool:
    """Whether another carrier has had this turn's move with it."""
    by_another = token.moved_by != NOBODY and token.moved_by != token.carrier
    return by_another and battle.field.laws.rulings.object_relay == Relay.ONE_CARRIER


@kernel
def _drop(battle: Battle, token: Token) -> None:
    _hand_to(battle, token, NOBODY)
    note(battle.field.dice, DROPS, token.number, token.x, token.y)


@kernel
def _deliver(battle: Battle, token: Token, carrier: Figure) -> None:
    """What reaches its carrier's zone leaves the game."""
    side = battle.sides[carrier.side]
    if able(carrier) and in_zone(side.zone, carrier.x, carrier.y):
        _hand_to(battle, token, NOBODY)
        token.there = False
        side.objects_home += 1
        note(battle.field.dice, HOME, carrier.number, token.number)
        if battle.terms.victory != Victory.LOOT:
            decide(battle, carrier.side, Ending.OBJECTIVE)


@kernel
def review(battle: Battle) -> None:
    """The dead, the fled and the helpless drop what they carry."""
    for token in tokens(battle):
        if token.there and token.carrier != NOBODY:
            carrier = battle.field.figures[token.carrier]
            token.x, token.y = carrier.x, carrier.y
            if able(carrier):
                _deliver(battle, token, carrier)  # it may have been thrown home, or countercharged
            else:
                _drop(battle, token)


@kernel
def begin_turn(battle: Battle) -> None:
    for token in tokens(battle):
        token.moved_by = NOBODY


@kernel
def pinned(battle: Battle, figure: Figure) -> bool:
    """Whether it holds an object that another carrier has already moved this turn."""
    held = False
    for token in tokens(battle):
        held |= token.carrier == figure.number and _spent(battle, token)
    return held


@inline_kernel
def home(battle: Battle, side: int, x: float, y: float) -> Rect:
    return nearest_part(battle.sides[side].zone, x, y)


@inline_kernel
def is_loose(token: Token, side: int) -> bool:
    """Whether it lies on the table for that side to take."""
    return token.there and token.carrier == NOBODY and token.owner != side


@inline_kernel
def may_take(battle: Battle, figure: Figure, token: Token) -> bool:
    an_object = in_play(battle) and token.number >= battle.ammunition
    touching = within(token.x - figure.x, token.y - figure.y, IN_CONTACT)
    return (
        touching and an_object and actions.may_act(battle, figure) and is_loose(token, figure.side)
    )


@kernel
def take(battle: Battle, figure: Figure, token: Token) -> bool:
    """Loot calls for an AUT test."""
    if not may_take(battle, figure, token):
        return False
    loot = battle.terms.victory == Victory.LOOT
    if actions.spend(battle, figure) and (not loot or leadership(battle.field, figure)):
        _hand_to(battle, token, figure.number)
        _deliver(battle, token, figure)
    return True


@inline_kernel
def may_pass_on(battle: Battle, figure: Figure, token: Token, ally: Figure) -> bool:
    friend = ally.side == figure.side and ally.number != figure.number and able(ally)
    holding = actions.may_act(battle, figure) and token.carrier == figure.number
    return holding and friend and apart(figure, ally) <= IN_CONTACT


@kernel
def pass_on(battle: Battle, figure: Figure, token: Token, ally: Figure) -> bool:
    if not may_pass_on(battle, figure, token, ally):
        return False
    if actions.spend(battle, figure):
        note(battle.field.dice, PASSES, figure.number, token.number)
        _hand_to(battle, token, ally.number)
        token.x, token.y = ally.x, ally.y
        _deliver(battle, token, ally)
    return True


@kernel
def kill_points(battle: Battle, side: int) -> int:
    """What a side's kills add to its loot."""
    field, points = battle.field, 0
    for figure in everyone(field):
        slain = figure.state == State.DEAD and figure.felled_by == side + 1
        points += battle.kits[figure.number].cost * (slain and figure.side != side)
    return points * (field.laws.rulings.plunder_score == PlunderScore.KILLS_AND_OBJECTS)


@kernel
def loot_verdict(battle: Battle) -> int:
    numbers = battle.terms.objects
    for side in range(battle.side_count):
        battle.sides[side].points_scored += kill_points(battle, side)
        for _ in range(battle.sides[side].objects_home):
            battle.sides[side].points_scored += numbers.home_points * roll(battle.fate, 20)
    for figure in everyone(battle.field):
        for _ in range(battle.kits[figure.number].objects):
            battle.sides[figure.side].points_scored += numbers.held_points * roll(battle.fate, 20)
    return highest_score(battle)


@kernel
def plans_score(battle: Battle, side: int) -> float:
    """Surviving points, and a bonus for having brought an enemy's plans near."""
    numbers, points = battle.terms.objects, 0
    for figure in troops(battle, battle.sides[side]):
        points += battle.kits[figure.number].cost * (figure.state <= State.BURIED)
    nearest = numbers.plans_distance
    for token in tokens(battle):
        if token.owner != side:
            own = home(battle, side, token.x, token.y)
            nearest = min(nearest, distance_to(own, token.x, token.y))
    return points + (numbers.plans_distance - nearest) * numbers.plans_points


@kernel
def plans_leader(battle: Battle) -> int:
    winner, best = DRAW, -1.0
    for side in range(battle.side_count):
        winner, best = better(winner, best, side, plans_score(battle, side))
    return winner


@kernel
def plans_verdict(battle: Battle) -> int:
    for side in range(battle.side_count):
        battle.sides[side].points_scored += plans_score(battle, side)
    return highest_score(battle)
