"""Objects that fighters pick up, carry, pass on and bring home: `loot`, `prize` and `plans`."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll, uniform
from sim.core.kernels.events import tenths
from sim.games.warzone.keys.scenarios import PlunderScore, Relay, Victory
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import NO_HURRY, Battle, Ending, Task, Token
from sim.games.warzone.rules.battle.victory.common import (
    Thing,
    add_token,
    decide,
    highest_score,
    send,
    spare_actions,
    spot,
    tokens,
)
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale, State
from sim.games.warzone.rules.figures import able, everyone, members, pace
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.crowd import around
from sim.tabletop.events import drawn
from sim.tabletop.geometry import length, within
from sim.tabletop.ground import SOLID
from sim.tabletop.rects import Rect, distance_to, in_zone, nearest_part, nearest_point
from sim.tabletop.table import traits_at

TAKES = drawn("token_taken", "{who} takes object {token}", who="fighter", token=int)
DROPS = drawn(
    "token_dropped", "object {token} is dropped at ({x}, {y})", token=int, x=tenths, y=tenths
)
HOME = drawn("token_gone", "{who} brings object {token} home", who="fighter", token=int)

_TRIES = 200
_FRESH_STARTS = 50
_UPPER_HAND = 4  # figures to the enemy's one, from which it is safe to go for the prize
_WANTED = 8  # a carrier of what wins the game


@kernel
def _room_for_loot(battle: Battle, x: float, y: float) -> bool:
    for token in tokens(battle):
        if length(token.x - x, token.y - y) < battle.terms.objects.spacing:
            return False
    return not traits_at(battle.field.table, x, y, CONTACT) & SOLID


@kernel
def _draw_loot(battle: Battle) -> bool:
    """Add one, unannounced, in a random quadrant, which is drawn again if it has no room."""
    reach, quadrant = battle.field.table.half - battle.terms.objects.edge_distance, 0
    for attempt in range(8 * _TRIES):
        quadrant = quadrant if attempt % _TRIES else roll(battle.scenery, 4)
        x = reach * uniform(battle.scenery) * (1 if quadrant & 1 else -1)
        y = reach * uniform(battle.scenery) * (1 if quadrant & 2 else -1)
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
        battle.wanted[token.carrier] = min(battle.kits[token.carrier].objects, 3)
    token.carrier = number
    if number != NOBODY:
        kit = battle.kits[number]
        kit.objects += 1
        loot = battle.terms.victory == Victory.LOOT
        battle.wanted[number] = min(kit.objects, 3) if loot else _WANTED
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
        token.moved_by = token.claimed = NOBODY


@kernel
def pinned(battle: Battle, figure: Figure) -> bool:
    """Whether it holds an object that another carrier has already moved this turn."""
    held = False
    for token in tokens(battle):
        held |= token.carrier == figure.number and _spent(battle, token)
    return held


@inline_kernel
def _home(battle: Battle, side: int, x: float, y: float) -> Rect:
    return nearest_part(battle.sides[side].zone, x, y)


@kernel
def _nearest_free(battle: Battle, figure: Figure, reach: float, shared: bool) -> int:
    found = NOBODY
    for token in tokens(battle):
        free = token.there and token.carrier == NOBODY and token.owner != figure.side
        distance = length(token.x - figure.x, token.y - figure.y)
        if free and distance <= reach and (shared or token.claimed != figure.side):
            found, reach = token.number, distance
    return found


@kernel
def _upper_hand(battle: Battle, side: int) -> bool:
    enemies = 0
    for other in range(battle.side_count):
        enemies += battle.sides[other].active * (other != side)
    return battle.sides[side].active >= _UPPER_HAND * enemies


@kernel
def errand(battle: Battle, chief: Figure) -> None:
    field, loot = battle.field, battle.terms.victory == Victory.LOOT
    for figure in members(field, field.units[chief.unit]):
        if battle.kits[figure.number].objects:
            home = _home(battle, chief.side, figure.x, figure.y)
            spare = spare_actions(battle, figure, home, battle.terms.deadline)
            if not loot or 0 <= spare <= figure.full_actions:
                send(battle, Task.REACH, home, spare, True)
                return
    number = _nearest_free(battle, chief, 1e9, not loot)
    if number == NOBODY:
        return
    token = battle.tokens[number]
    area = spot(battle, token.x, token.y, CONTACT / 2)
    spare = spare_actions(battle, chief, area, battle.terms.deadline) - 1
    if not loot:  # it is worth nothing until it is home
        way_back = distance_to(_home(battle, chief.side, token.x, token.y), token.x, token.y)
        spare -= int(way_back / max(chief.move + field.units[chief.unit].limits.move, 1)) + 1
    if spare >= 0:
        token.claimed = chief.side
        if battle.terms.victory == Victory.LOOT:  # there is no hurry for what is worth one fighter
            spare = NO_HURRY
        send(battle, Task.REACH, area, spare, spare < chief.full_actions)  # or it will be too late
        battle.errand.race = not loot and (
            battle.terms.victory == Victory.PLANS or _upper_hand(battle, chief.side)
        )


@kernel
def _pass_on(battle: Battle, figure: Figure) -> bool:
    """To an ally in contact who has yet to act, and can take it farther this turn."""
    field, relay = battle.field, battle.field.laws.rulings.object_relay == Relay.UNLIMITED
    for index in range(around(field.crowd, figure.x, figure.y, IN_CONTACT)):
        ally = field.figures[field.crowd.found[index]]
        if ally.side != figure.side or ally.acted or not able(ally) or ally.down:
            continue
        faster = ally.move > pace(field, figure) and not battle.doing.moved
        if faster or (relay and not figure.actions):
            for token in tokens(battle):
                if token.carrier == figure.number:
                    _hand_to(battle, token, ally.number)
                    _deliver(battle, token, ally)
                    return True
    return False


@kernel
def play_part(battle: Battle, figure: Figure) -> bool:
    field, loot = battle.field, battle.terms.victory == Victory.LOOT
    if battle.kits[figure.number].objects and battle.errand.pressing:
        return _pass_on(battle, figure)
    steady = field.units[figure.unit].morale == Morale.STEADY
    keen = (
        steady and figure.actions > 0 and (battle.errand.rush or battle.errand.task == Task.REACH)
    )
    number = _nearest_free(battle, figure, IN_CONTACT + keen * pace(field, figure), True)
    if number == NOBODY:
        return False
    token = battle.tokens[number]
    if not within(token.x - figure.x, token.y - figure.y, IN_CONTACT):
        return moves.go(battle, figure, token.x, token.y, CONTACT / 2)
    if avoids_vines(field, figure) and (not loot or leadership(field, figure)):
        _hand_to(battle, token, figure.number)
        if not loot:
            send(battle, Task.REACH, _home(battle, figure.side, figure.x, figure.y), 0, True)
            battle.errand.rush = True
        _deliver(battle, token, figure)
        battle.doing.rooted = pinned(battle, figure)
    return True


@kernel
def loot_verdict(battle: Battle) -> int:
    field, numbers = battle.field, battle.terms.objects
    for side in range(battle.side_count):
        for _ in range(battle.sides[side].objects_home):
            battle.sides[side].points_scored += numbers.home_points * roll(battle.fate, 20)
    for figure in everyone(field):
        for _ in range(battle.kits[figure.number].objects):
            battle.sides[figure.side].points_scored += numbers.held_points * roll(battle.fate, 20)
        slain = figure.state == State.DEAD and 0 < figure.felled_by != figure.side + 1
        if slain and field.laws.rulings.plunder_score == PlunderScore.KILLS_AND_OBJECTS:
            battle.sides[figure.felled_by - 1].points_scored += battle.kits[figure.number].cost
    return highest_score(battle)


@kernel
def plans_verdict(battle: Battle) -> int:
    """Surviving points, and a bonus for having brought an enemy's plans near."""
    numbers = battle.terms.objects
    for figure in everyone(battle.field):
        if figure.state <= State.BURIED:
            battle.sides[figure.side].points_scored += battle.kits[figure.number].cost
    for side in range(battle.side_count):
        nearest = numbers.plans_distance
        for token in tokens(battle):
            if token.owner != side:
                nearest = min(
                    nearest, distance_to(_home(battle, side, token.x, token.y), token.x, token.y)
                )
        battle.sides[side].points_scored += (
            numbers.plans_distance - nearest
        ) * numbers.plans_points
    return highest_score(battle)
