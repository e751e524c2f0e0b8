"""Barricades: the attacker pulls them down, and two defenders put them back."""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Gate
from sim.games.warzone.rules.checks import Check, test
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.fieldworks.hits import hit
from sim.games.warzone.rules.figures import able, throw
from sim.tabletop.crowd import around
from sim.tabletop.events import drawn
from sim.tabletop.geometry import heading, within
from sim.tabletop.ground import ANY, GATE, Ground
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import Rect, contains, distance_to, in_zone, nearest_point
from sim.tabletop.sight import TOUCHING
from sim.tabletop.table import set_traits

PULLS = event("pulls", "{who} pulls at a barricade", who="fighter")
PUSHES = event("pushes", "{who} works on a barricade", who="fighter")
SHUT = drawn("barricade", "the barricade {shut:is back in place|falls}", piece=int, shut=bool)

_BESIDE = 0.6
_POSTED = 2  # defenders to a barricade: as many as it takes to close it


@inline_kernel
def _gates(battle: Battle) -> Iterable[Gate]:
    return span(battle.gates, 0, battle.gate_count)


@inline_kernel
def _rect(battle: Battle, gate: Gate) -> Rect:
    return battle.field.table.pieces[gate.piece].rect


@inline_kernel
def _shut(battle: Battle, gate: Gate) -> bool:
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
    for gate in _gates(battle):
        gate.closer, gate.last_try, gate.tries = NOBODY, NOBODY, 0


@inline_kernel
def _at(rect: Rect, figure: Figure, margin: float) -> bool:
    near = within(figure.x - rect.x, figure.y - rect.y, rect.half_width + rect.half_depth + margin)
    return near & (figure.altitude == 0) & contains(rect, figure.x, figure.y, margin)


@kernel
def _touching(battle: Battle, gate: Gate, side: int, margin: float) -> int:
    """Put in `field.victims` that side's figures at the barricade, or for NOBODY, anyone's."""
    field, rect, count = battle.field, _rect(battle, gate), 0
    for index in range(
        around(field.crowd, rect.x, rect.y, rect.half_width + rect.half_depth + margin)
    ):
        figure = field.figures[field.crowd.found[index]]
        if (side == NOBODY or side == figure.side) and _at(rect, figure, margin):
            field.victims[count] = figure.number
            count += 1
    return count


@kernel
def _guards(battle: Battle, gate: Gate) -> int:
    rect, count = _rect(battle, gate), 0
    radius = rect.half_width + rect.half_depth + TOUCHING
    for index in range(moves.troops_near(battle, battle.sides[DEFENDER], rect.x, rect.y, radius)):
        guard = moves.nearby(battle, index)
        count += able(guard) & _at(rect, guard, TOUCHING)
    return count


@kernel
def _pull(battle: Battle, figure: Figure, gate: Gate) -> bool:
    field, numbers = battle.field, battle.terms.barricades
    if gate.last_try != figure.number:
        if gate.tries >= numbers.reach:
            return False
        gate.last_try, gate.tries = figure.number, gate.tries + 1
    note(field.dice, PULLS, figure.number)
    target = figure.leadership + field.units[figure.unit].limits.leadership
    target = int(target * numbers.guarded_share) if _guards(battle, gate) else target
    if avoids_vines(field, figure) and test(field.dice, figure, Check.LEADERSHIP, target):
        set_traits(field.table, field.table.pieces[gate.piece], ANY)
        note(field.dice, SHUT, gate.piece, False)
        for index in range(_touching(battle, gate, DEFENDER, TOUCHING)):
            guard = field.figures[field.victims[index]]
            throw(field, guard, gate.in_x * numbers.push, gate.in_y * numbers.push)
            if guard.down:
                hit(field, field.dice, guard, numbers.crush_damage)
    return True


@kernel
def _push(battle: Battle, figure: Figure, gate: Gate) -> bool:
    """Two defenders each spend an action in the same turn, with nobody standing in the gap."""
    field = battle.field
    if gate.closer == figure.number or _touching(battle, gate, NOBODY, CLEARANCE):
        return False
    note(field.dice, PUSHES, figure.number)
    if not avoids_vines(field, figure):
        return True
    if gate.closer == NOBODY or not able(field.figures[gate.closer]):
        gate.closer = figure.number
    else:
        gate.closer = NOBODY
        set_traits(field.table, field.table.pieces[gate.piece], ANY | GATE)
        note(field.dice, SHUT, gate.piece, True)
    return True


@kernel
def _beside(battle: Battle, gate: Gate, figure: Figure, inward: float) -> tuple[float, float]:
    rect = _rect(battle, gate)
    x, y = nearest_point(rect, figure.x, figure.y, -0.5)
    depth = (min(rect.half_width, rect.half_depth) + _BESIDE) * inward
    return x + gate.in_x * depth, y + gate.in_y * depth


@kernel
def _storm(battle: Battle, figure: Figure) -> bool:
    """Make for the nearest gap, or for an open one that is not much farther."""
    best, least, distance = battle.gates[0], 1e9, 0.0
    for gate in _gates(battle):
        away = distance_to(_rect(battle, gate), figure.x, figure.y)
        cost = away + 2 * figure.move * _shut(battle, gate)
        if cost < least:
            best, least, distance = gate, cost, away
    if not _shut(battle, best) and distance <= 2 * TOUCHING:
        return False  # from here it can see its way
    if distance <= TOUCHING:
        battle.doing.rooted = True
        return _pull(battle, figure, best)
    x, y = _beside(
        battle, best, figure, -1.0 if _shut(battle, best) or distance > figure.move else 1.0
    )
    moved = moves.go(battle, figure, x, y)
    battle.doing.rooted = not moved and _shut(battle, best)
    return moved


@kernel
def _man(battle: Battle, figure: Figure) -> bool:
    """Go to a barricade that lacks guards, stay there, and close it when it falls."""
    for gate in _gates(battle):
        if (
            contains(_rect(battle, gate), figure.x, figure.y, TOUCHING)
            and _guards(battle, gate) <= _POSTED
        ):
            battle.doing.rooted = True
            return not _shut(battle, gate) and _push(battle, figure, gate)
    best, least = battle.gates[0], 1e9
    for gate in _gates(battle):
        distance = distance_to(_rect(battle, gate), figure.x, figure.y)
        if distance < least and _guards(battle, gate) < _POSTED:
            best, least = gate, distance
    if least > (figure.actions + 1) * figure.move or battle.kits[
        figure.number
    ].cost > 1.5 * _average(battle):
        return False
    x, y = _beside(battle, best, figure, 1.0)
    unit = battle.field.units[figure.unit]
    fenced, unit.fenced = unit.fenced, False
    moved = moves.go(battle, figure, x, y)
    unit.fenced = fenced
    return moved


@inline_kernel
def _average(battle: Battle) -> float:
    """Costly figures are better kept shooting."""
    side = battle.sides[DEFENDER]
    return side.points / (side.end - side.first)


@kernel
def play_part(battle: Battle, figure: Figure) -> bool:
    if figure.altitude or battle.field.units[figure.unit].morale != Morale.STEADY:
        return False
    if figure.side == DEFENDER:
        return not battle.errand.pressing and _man(battle, figure)
    return not in_zone(battle.sides[DEFENDER].zone, figure.x, figure.y) and _storm(battle, figure)
