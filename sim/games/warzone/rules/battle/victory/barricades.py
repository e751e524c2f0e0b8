"""Barricades: the attacker pulls them down, and two defenders put them back."""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Gate
from sim.games.warzone.rules.battle.troops import nearby, troops_near
from sim.games.warzone.rules.checks import Check, test
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.fieldworks.hits import hit
from sim.games.warzone.rules.figures import able, throw
from sim.tabletop.crowd import around
from sim.tabletop.events import drawn
from sim.tabletop.geometry import heading, within
from sim.tabletop.ground import ANY, GATE, Ground
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import Rect, contains
from sim.tabletop.sight import TOUCHING
from sim.tabletop.table import set_traits

PULLS = event("pulls", "{who} pulls at a barricade", who="fighter")
PUSHES = event("pushes", "{who} works on a barricade", who="fighter")
SHUT = drawn("barricade", "the barricade {shut:is back in place|falls}", piece=int, shut=bool)


@inline_kernel
def gates(battle: Battle) -> Iterable[Gate]:
    return span(battle.gates, 0, battle.gate_count)


@inline_kernel
def outline(battle: Battle, gate: Gate) -> Rect:
    return battle.field.table.pieces[gate.piece].rect


@inline_kernel
def is_shut(battle: Battle, gate: Gate) -> bool:
    return battle.field.table.pieces[gate.piece].traits & GATE > 0


@kernel
def find(battle: Battle) -> None:
    """The inside of each is the side toward the objective."""
    table, inside = battle.field.table, battle.terms.objective.rects[0]
    battle.gate_count = 0
    for piece in span(table.pieces, 0, table.count):
        if piece.kind == Ground.BARRICADE:
            gate, across_y = (
                battle.gates[battle.gate_count],
                piece.rect.half_width >= piece.rect.half_depth,
            )
            dx, dy = inside.x - piece.rect.x, inside.y - piece.rect.y
            gate.piece = piece.number
            gate.in_x, gate.in_y = heading(dx * (not across_y), dy * across_y)
            battle.gate_count += 1


@kernel
def begin_turn(battle: Battle) -> None:
    for gate in gates(battle):
        gate.closer, gate.last_try, gate.tries = NOBODY, NOBODY, 0


@inline_kernel
def _at(rect: Rect, figure: Figure, margin: float) -> bool:
    near = within(figure.x - rect.x, figure.y - rect.y, rect.half_width + rect.half_depth + margin)
    return near & (figure.altitude == 0) & contains(rect, figure.x, figure.y, margin)


@kernel
def _touching(battle: Battle, gate: Gate, side: int, margin: float) -> int:
    """Put in `field.victims` that side's figures at the barricade, or for NOBODY, anyone's."""
    field, rect, count = battle.field, outline(battle, gate), 0
    for index in range(
        around(field.crowd, rect.x, rect.y, rect.half_width + rect.half_depth + margin)
    ):
        figure = field.figures[field.crowd.found[index]]
        if (side == NOBODY or side == figure.side) and _at(rect, figure, margin):
            field.victims[count] = figure.number
            count += 1
    return count


@kernel
def guards(battle: Battle, gate: Gate) -> int:
    rect, count = outline(battle, gate), 0
    radius = rect.half_width + rect.half_depth + TOUCHING
    for index in range(troops_near(battle, battle.sides[DEFENDER], rect.x, rect.y, radius)):
        guard = nearby(battle, index)
        count += able(guard) & _at(rect, guard, TOUCHING)
    return count


@kernel
def may_pull(battle: Battle, figure: Figure, gate: Gate) -> bool:
    """Only so many attackers can reach one barricade in a turn."""
    room = gate.last_try == figure.number or gate.tries < battle.terms.barricades.reach
    own_task = actions.may_act(battle, figure) and figure.side != DEFENDER
    touching = _at(outline(battle, gate), figure, TOUCHING)
    return own_task and room and touching and is_shut(battle, gate)


@kernel
def pull(battle: Battle, figure: Figure, gate: Gate) -> bool:
    if not may_pull(battle, figure, gate):
        return False
    field, numbers = battle.field, battle.terms.barricades
    if gate.last_try != figure.number:
        gate.last_try, gate.tries = figure.number, gate.tries + 1
    note(field.dice, PULLS, figure.number)
    target = figure.leadership + field.units[figure.unit].limits.leadership
    target = int(target * numbers.guarded_share) if guards(battle, gate) else target
    if actions.spend(battle, figure) and test(field.dice, figure, Check.LEADERSHIP, target):
        set_traits(field.table, field.table.pieces[gate.piece], ANY)
        note(field.dice, SHUT, gate.piece, False)
        for index in range(_touching(battle, gate, DEFENDER, TOUCHING)):
            guard = field.figures[field.victims[index]]
            throw(field, guard, gate.in_x * numbers.push, gate.in_y * numbers.push)
            if guard.down and not guard.lying:  # "jeté à terre"
                hit(field, field.dice, guard, numbers.crush_damage)
    return True


@kernel
def may_push(battle: Battle, figure: Figure, gate: Gate) -> bool:
    """With nobody standing in the gap."""
    return (
        actions.may_act(battle, figure)
        and figure.side == DEFENDER
        and not is_shut(battle, gate)
        and gate.closer != figure.number
        and _at(outline(battle, gate), figure, TOUCHING)
        and not _touching(battle, gate, NOBODY, CLEARANCE)
    )


@kernel
def push(battle: Battle, figure: Figure, gate: Gate) -> bool:
    """It is back in place once two defenders have each spent an action in the same turn."""
    if not may_push(battle, figure, gate):
        return False
    field = battle.field
    note(field.dice, PUSHES, figure.number)
    if not actions.spend(battle, figure):
        return True
    if gate.closer == NOBODY or not able(field.figures[gate.closer]):
        gate.closer = figure.number
    else:
        gate.closer = NOBODY
        set_traits(field.table, field.table.pieces[gate.piece], ANY | GATE)
        note(field.dice, SHUT, gate.piece, True)
    return True
