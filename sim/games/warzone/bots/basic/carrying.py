"""Fetching objects, passing them on and bringing them home."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.basic.memory import NO_HURRY, Memory, Task
from sim.games.warzone.bots.basic.sending import send, spare_actions, spot
from sim.games.warzone.bots.basic.walking import go
from sim.games.warzone.keys.scenarios import Relay, Victory
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, members, pace
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.crowd import around
from sim.tabletop.geometry import length
from sim.tabletop.rects import distance_to

_UPPER_HAND = 4  # figures to the enemy's one, from which it is safe to go for the prize


@kernel
def _nearest_free(
    battle: Battle, memory: Memory, figure: Figure, reach: float, shared: bool
) -> int:
    found = NOBODY
    for token in tokens(battle):
        free = objects.is_loose(token, figure.side)
        distance = length(token.x - figure.x, token.y - figure.y)
        if (
            free
            and distance <= reach
            and (shared or memory.claimed[token.number] != figure.side + 1)
        ):
            found, reach = token.number, distance
    return found


@kernel
def _upper_hand(battle: Battle, side: int) -> bool:
    enemies = 0
    for other in range(battle.side_count):
        enemies += battle.sides[other].active * (other != side)
    return battle.sides[side].active >= _UPPER_HAND * enemies


@kernel
def errand(battle: Battle, memory: Memory, chief: Figure) -> None:
    field, loot = battle.field, battle.terms.victory == Victory.LOOT
    for figure in members(field, field.units[chief.unit]):
        if battle.kits[figure.number].objects:
            home = objects.home(battle, chief.side, figure.x, figure.y)
            spare = spare_actions(battle, figure, home, battle.terms.deadline)
            if not loot or 0 <= spare <= figure.full_actions:
                send(memory, Task.REACH, home, spare, True)
                return
    number = _nearest_free(battle, memory, chief, 1e9, not loot)
    if number == NOBODY:
        return
    token = battle.tokens[number]
    area = spot(memory, token.x, token.y, CONTACT / 2)
    spare = spare_actions(battle, chief, area, battle.terms.deadline) - 1
    if not loot:  # it is worth nothing until it is home
        way_back = distance_to(objects.home(battle, chief.side, token.x, token.y), token.x, token.y)
        spare -= int(way_back / max(chief.move + field.units[chief.unit].limits.move, 1)) + 1
    if spare >= 0:
        memory.claimed[number] = chief.side + 1
        if battle.terms.victory == Victory.LOOT:  # there is no hurry for what is worth one fighter
            spare = NO_HURRY
        send(memory, Task.REACH, area, spare, spare < chief.full_actions)  # or it will be too late
        memory.errand.race = not loot and (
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
        faster = ally.move > pace(field, figure) and not battle.go.moved
        if faster or (relay and not figure.actions):
            for token in tokens(battle):
                if objects.pass_on(battle, figure, token, ally):
                    return True
    return False


@kernel
def play_part(battle: Battle, memory: Memory, figure: Figure) -> bool:
    field, loot = battle.field, battle.terms.victory == Victory.LOOT
    if battle.kits[figure.number].objects and memory.errand.pressing:
        return _pass_on(battle, figure)
    steady = field.units[figure.unit].morale == Morale.STEADY
    keen = (
        steady and figure.actions > 0 and (memory.errand.rush or memory.errand.task == Task.REACH)
    )
    number = _nearest_free(battle, memory, figure, IN_CONTACT + keen * pace(field, figure), True)
    if number == NOBODY:
        return False
    token = battle.tokens[number]
    if not objects.take(battle, figure, token):
        return go(battle, memory, figure, token.x, token.y, CONTACT / 2)
    if token.carrier == figure.number:
        if not loot:
            send(memory, Task.REACH, objects.home(battle, figure.side, figure.x, figure.y), 0, True)
            memory.errand.rush = True
        memory.doing.rooted = objects.pinned(battle, figure)
    return True
