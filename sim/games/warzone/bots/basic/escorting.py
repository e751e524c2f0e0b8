"""Bringing the personality through."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.basic.memory import Memory, Task
from sim.games.warzone.bots.basic.sending import send, spare_actions, spot
from sim.games.warzone.bots.basic.targets import reach
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import hidden, troops
from sim.games.warzone.rules.battle.victory import escort
from sim.games.warzone.rules.field import CONTACT, Figure
from sim.games.warzone.rules.figures import able, apart, pace
from sim.games.warzone.rules.footing import IN_CONTACT, can_stand
from sim.games.warzone.rules.sight import clear_line
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.rects import nearest_part, nearest_point
from sim.tabletop.spots import OUT_OF_CONTACT

_GUARDS = 2


@kernel
def _escort_unit(battle: Battle) -> int:
    """The personality's own unit or, when that is gone, the next one that is left."""
    ward = escort.personality(battle)
    for figure in troops(battle, battle.sides[ATTACKER]):
        if able(figure) and figure.number != ward.number:
            return figure.unit
    return ward.unit


@kernel
def errand(battle: Battle, memory: Memory, chief: Figure) -> None:
    """The other units of both sides hunt, and the defender's go for the personality first."""
    ward = escort.personality(battle)
    if chief.unit == ward.unit or chief.unit == _escort_unit(battle):
        send(memory, Task.HOLD, spot(memory, ward.x, ward.y, 4.0))
    elif not battle.sides[DEFENDER].active:  # they fall in behind, where they are not in the way
        goal = battle.terms.objective.rects[0]
        dx, dy = heading(goal.x, goal.y)
        send(memory, Task.REACH, spot(memory, ward.x - 9 * dx, ward.y - 9 * dy, 4.0))


@kernel
def _exposure(battle: Battle, x: float, y: float) -> float:
    """Enemies who could shoot at a spot after two moves. One with no line to it counts for less."""
    field, count = battle.field, 0.0
    for enemy in troops(battle, battle.sides[DEFENDER]):
        if (
            able(enemy)
            and not hidden(battle, enemy)
            and length(enemy.x - x, enemy.y - y) <= reach(battle, enemy) + 2 * enemy.move
        ):
            count += 1.0 if clear_line(field, x, y, enemy.x, enemy.y) else 0.2
    return count


@kernel
def _hide(battle: Battle, ward: Figure) -> bool:
    pas = pace(battle.field, ward)
    best_x, best_y, least = ward.x, ward.y, _exposure(battle, ward.x, ward.y) - 0.5
    for step in range(8 * (least > 0)):
        dx, dy = bearing(45 * step)
        x, y = ward.x + dx * pas, ward.y + dy * pas
        if can_stand(battle.field, ward, x, y, OUT_OF_CONTACT) and _exposure(battle, x, y) < least:
            best_x, best_y, least = x, y, _exposure(battle, x, y)
    return moves.move(battle, ward, best_x, best_y)


@kernel
def _lead_on(battle: Battle, ward: Figure) -> bool:
    """It keeps out of sight until its side has the upper hand or time is short."""
    field, side = battle.field, battle.sides[ATTACKER]
    goal = nearest_part(battle.terms.objective, ward.x, ward.y)
    x, y = nearest_point(goal, ward.x, ward.y, -0.1)
    last_dash = length(x - ward.x, y - ward.y) <= pace(field, ward) * (ward.actions + 1)
    # Its guards must end the turn beside it, so it leaves them an action to catch up with.
    if not (last_dash or ward.actions or not battle.go.moved):
        return False
    spare = spare_actions(battle, ward, goal, battle.terms.deadline)
    late = spare <= side.doctrine.slack + 3 * (battle.terms.deadline - field.turn) // 2
    alone = side.active <= 1 + _GUARDS
    moves.roam(field.units[ward.unit])
    if last_dash or late or alone or side.active >= 4 * battle.sides[DEFENDER].active:
        return moves.move(battle, ward, x, y)
    return _hide(battle, ward)


@kernel
def play_part(battle: Battle, memory: Memory, figure: Figure) -> bool:
    field, ward = battle.field, escort.personality(battle)
    if figure.number == ward.number:
        led = _lead_on(battle, ward)
        send(memory, Task.HOLD, spot(memory, ward.x, ward.y, 4.0))
        if field.units[ward.unit].fenced:
            moves.keep_within(battle, field.units[ward.unit], memory.errand.fence)
        return led
    if figure.side != ATTACKER or memory.errand.task != Task.HOLD:
        return False
    guarding = apart(figure, ward) <= IN_CONTACT
    if guarding and escort.guards(battle) <= _GUARDS:
        memory.doing.rooted = True
    elif not guarding and escort.guards(battle) < _GUARDS:
        return moves.move(battle, figure, ward.x, ward.y, CONTACT)
    return False
