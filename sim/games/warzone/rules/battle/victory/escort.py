"""`escort`: the attacker brings the personality to the objective, and the defender kills it.

The personality is the first figure of the attacker's first unit, so it shares that unit's survival
test and penalties. Its guards take its hits in `fieldworks.hits`.
"""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.bots.targets import reach
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Ending, Task
from sim.games.warzone.rules.battle.victory.common import decide, send, spare_actions, spot
from sim.games.warzone.rules.field import CONTACT, Figure, State
from sim.games.warzone.rules.figures import able, apart, approach, pace, present
from sim.games.warzone.rules.footing import IN_CONTACT, can_stand, stand_at
from sim.tabletop.crowd import around
from sim.tabletop.events import MOVES
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.rects import in_zone, nearest_part, nearest_point
from sim.tabletop.sight import in_sight
from sim.tabletop.spots import OUT_OF_CONTACT, nearest_place

ALONE = event("unescorted", "the personality has nobody in contact, and cannot act")

_WANTED = 120  # its profile costs 1
_GUARDS = 2


@inline_kernel
def _ward(battle: Battle) -> Figure:
    return battle.field.figures[battle.sides[ATTACKER].first]


@kernel
def appoint(battle: Battle) -> None:
    battle.field.ward = _ward(battle).number + 1
    battle.wanted[_ward(battle).number] = _WANTED


@kernel
def _guards(battle: Battle) -> int:
    field, ward, count = battle.field, _ward(battle), 0
    for index in range(around(field.crowd, ward.x, ward.y, IN_CONTACT)):
        other = field.figures[field.crowd.found[index]]
        count += other.side == ATTACKER and other.number != ward.number and able(other)
    return count


@kernel
def begin_figure(battle: Battle, figure: Figure) -> None:
    if figure.number + 1 == battle.field.ward and figure.actions and not _guards(battle):
        figure.actions = 0
        note(battle.field.dice, ALONE)


@kernel
def review(battle: Battle) -> None:
    ward = _ward(battle)
    if present(ward) and in_zone(battle.terms.objective, ward.x, ward.y):
        battle.score.escaped = 1
        decide(battle, ATTACKER, Ending.OBJECTIVE)
    elif ward.state >= State.DEAD:
        decide(battle, DEFENDER, Ending.OBJECTIVE)
    elif battle.sides[ATTACKER].active <= able(ward):
        decide(battle, DEFENDER, Ending.ANNIHILATION)


@kernel
def _escort_unit(battle: Battle) -> int:
    """The personality's own unit or, when that is gone, the next one that is left."""
    ward = _ward(battle)
    for figure in moves.troops(battle, battle.sides[ATTACKER]):
        if able(figure) and figure.number != ward.number:
            return figure.unit
    return ward.unit


@kernel
def errand(battle: Battle, chief: Figure) -> None:
    """The other units of both sides hunt, and the defender's go for the personality first."""
    ward = _ward(battle)
    if chief.unit == ward.unit or chief.unit == _escort_unit(battle):
        send(battle, Task.HOLD, spot(battle, ward.x, ward.y, 4.0))
    elif not battle.sides[DEFENDER].active:  # they fall in behind, where they are not in the way
        goal = battle.terms.objective.rects[0]
        dx, dy = heading(goal.x, goal.y)
        send(battle, Task.REACH, spot(battle, ward.x - 9 * dx, ward.y - 9 * dy, 4.0))


@kernel
def _exposure(battle: Battle, x: float, y: float) -> float:
    """Enemies who could shoot at a spot after two moves. One with no line to it counts for less."""
    field, count = battle.field, 0.0
    for enemy in moves.troops(battle, battle.sides[DEFENDER]):
        if (
            able(enemy)
            and length(enemy.x - x, enemy.y - y) <= reach(battle, enemy) + 2 * enemy.move
        ):
            count += 1.0 if in_sight(field.table, x, y, enemy.x, enemy.y) else 0.2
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
    return approach(battle.field, ward, best_x, best_y, 0.0)


@kernel
def _lead_on(battle: Battle, ward: Figure) -> bool:
    """It keeps out of sight until its side has the upper hand or time is short."""
    field, side = battle.field, battle.sides[ATTACKER]
    goal = nearest_part(battle.terms.objective, ward.x, ward.y)
    x, y = nearest_point(goal, ward.x, ward.y, -0.1)
    last_dash = length(x - ward.x, y - ward.y) <= pace(field, ward) * (ward.actions + 1)
    # Its guards must end the turn beside it, so it leaves them an action to catch up with.
    if not (last_dash or ward.actions or not battle.doing.moved):
        return False
    spare = spare_actions(battle, ward, goal, battle.terms.deadline)
    late = spare <= side.doctrine.slack + 3 * (battle.terms.deadline - field.turn) // 2
    alone = side.active <= 1 + _GUARDS
    field.units[ward.unit].fenced = False
    if last_dash or late or alone or side.active >= 4 * battle.sides[DEFENDER].active:
        return approach(field, ward, x, y, 0.0)
    return _hide(battle, ward)


@kernel
def play_part(battle: Battle, figure: Figure) -> bool:
    field, ward = battle.field, _ward(battle)
    if figure.number == ward.number:
        led = _lead_on(battle, ward)
        send(battle, Task.HOLD, spot(battle, ward.x, ward.y, 4.0))
        return led
    if figure.side != ATTACKER or battle.errand.task != Task.HOLD:
        return False
    guarding = apart(figure, ward) <= IN_CONTACT
    if guarding and _guards(battle) <= _GUARDS:
        battle.doing.rooted = True
    elif not guarding and _guards(battle) < _GUARDS:
        return approach(field, figure, ward.x, ward.y, CONTACT)
    return False


@kernel
def gather_guards(battle: Battle) -> None:
    """At deployment, one squadmate stands in contact."""
    field, ward = battle.field, _ward(battle)
    unit, zone = field.units[ward.unit], battle.sides[ATTACKER].zone
    if not _guards(battle) and unit.end - unit.first > 1:
        guard = field.figures[ward.number + 1]
        x, y, _ = nearest_place(
            field.table, field.crowd, zone, guard.number, ATTACKER, ward.x, ward.y
        )
        stand_at(field, guard, x, y)
        note(field.dice, MOVES, guard.number, x, y)
