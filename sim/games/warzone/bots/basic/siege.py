"""Barricades, ammunition and barrels."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.warzone.bots.basic.memory import Memory
from sim.games.warzone.bots.basic.walking import go
from sim.games.warzone.rules.battle import pieces
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Gate
from sim.games.warzone.rules.battle.victory import (
    barricades,
    horde,
)
from sim.games.warzone.rules.field import NOBODY, Figure, Gun, Morale
from sim.games.warzone.rules.fieldworks.hits import blast_victims
from sim.games.warzone.rules.figures import pace
from sim.tabletop.geometry import length
from sim.tabletop.ground import Ground
from sim.tabletop.rects import contains, distance_to, in_zone, nearest_point
from sim.tabletop.sight import BASE_RADIUS, TOUCHING

_BESIDE = 0.6
_POSTED = 2  # defenders to a barricade: as many as it takes to close it
_WORTH_A_BARREL = 2  # attackers under the small template


@kernel
def _beside(battle: Battle, gate: Gate, figure: Figure, inward: float) -> tuple[float, float]:
    rect = barricades.outline(battle, gate)
    x, y = nearest_point(rect, figure.x, figure.y, -0.5)
    depth = (min(rect.half_width, rect.half_depth) + _BESIDE) * inward
    return x + gate.in_x * depth, y + gate.in_y * depth


@kernel
def _storm(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """Make for the nearest gap, or for an open one that is not much farther."""
    best, least, distance = battle.gates[0], 1e9, 0.0
    for gate in barricades.gates(battle):
        away = distance_to(barricades.outline(battle, gate), figure.x, figure.y)
        cost = away + 2 * figure.move * barricades.is_shut(battle, gate)
        if cost < least:
            best, least, distance = gate, cost, away
    if not barricades.is_shut(battle, best) and distance <= 2 * TOUCHING:
        return False  # from here it can see its way
    if distance <= TOUCHING:
        memory.doing.rooted = True
        return barricades.pull(battle, figure, best)
    x, y = _beside(
        battle,
        best,
        figure,
        -1.0 if barricades.is_shut(battle, best) or distance > figure.move else 1.0,
    )
    moved = go(battle, memory, figure, x, y)
    memory.doing.rooted = not moved and barricades.is_shut(battle, best)
    return moved


@kernel
def _man(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """Go to a barricade that lacks guards, stay there, and close it when it falls."""
    for gate in barricades.gates(battle):
        if (
            contains(barricades.outline(battle, gate), figure.x, figure.y, TOUCHING)
            and barricades.guards(battle, gate) <= _POSTED
        ):
            memory.doing.rooted = True
            return not barricades.is_shut(battle, gate) and barricades.push(battle, figure, gate)
    best, least = battle.gates[0], 1e9
    for gate in barricades.gates(battle):
        distance = distance_to(barricades.outline(battle, gate), figure.x, figure.y)
        if distance < least and barricades.guards(battle, gate) < _POSTED:
            best, least = gate, distance
    if least > (figure.actions + 1) * figure.move or battle.kits[
        figure.number
    ].cost > 1.5 * _average(battle):
        return False
    x, y = _beside(battle, best, figure, 1.0)
    unit = battle.field.units[figure.unit]
    fenced, unit.fenced = unit.fenced, False
    moved = go(battle, memory, figure, x, y)
    unit.fenced = fenced
    return moved


@inline_kernel
def _average(battle: Battle) -> float:
    """Costly figures are better kept shooting."""
    side = battle.sides[DEFENDER]
    return side.points / (side.end - side.first)


@kernel
def at_the_barricades(battle: Battle, memory: Memory, figure: Figure) -> bool:
    if figure.altitude or battle.field.units[figure.unit].morale != Morale.STEADY:
        return False
    if figure.side == DEFENDER:
        return not memory.errand.pressing and _man(battle, memory, figure)
    return not in_zone(battle.sides[DEFENDER].zone, figure.x, figure.y) and _storm(
        battle, memory, figure
    )


@kernel
def _fetch_ammunition(battle: Battle, memory: Memory, figure: Figure) -> bool:
    nearest, least = NOBODY, 2.0 * pace(battle.field, figure)
    for token in horde.markers(battle):
        if token.there and length(token.x - figure.x, token.y - figure.y) < least:
            nearest, least = token.number, length(token.x - figure.x, token.y - figure.y)
    if nearest == NOBODY:
        return False
    if horde.reload(battle, figure):
        memory.shot.stale = True
        return True
    return go(battle, memory, figure, battle.tokens[nearest].x, battle.tokens[nearest].y)


@kernel
def _shoot_a_barrel(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """One with attackers around it, and no friend under even the large template."""
    field = battle.field
    for piece in span(field.table.pieces, 0, field.table.count):
        if piece.kind != Ground.BARREL or not piece.wounds:
            continue
        x, y, worth = piece.rect.x, piece.rect.y, 0
        for index in range(blast_victims(field, x, y, field.laws.base.large_template, False)):
            victim = field.figures[field.victims[index]]
            close = (
                length(victim.x - x, victim.y - y)
                <= field.laws.base.small_template / 2 + BASE_RADIUS
            )
            worth += -99 if victim.side == figure.side else close
        if worth >= _WORTH_A_BARREL and pieces.may_attack_piece(battle, figure, piece):
            memory.shot.stale = True
            return pieces.attack_piece(battle, figure, piece)
    return False


@kernel
def against_the_horde(battle: Battle, memory: Memory, figure: Figure) -> bool:
    if horde.unjam(battle, figure):
        memory.shot.stale = True
        return True
    if horde.hand_with(figure, Gun.EMPTY) != NOBODY:
        return _fetch_ammunition(battle, memory, figure)
    barrels = battle.field.laws.barrels.count > 0 and figure.side == DEFENDER
    return barrels and _shoot_a_barrel(battle, memory, figure)
