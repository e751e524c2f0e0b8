"""Not queueing: the way in for a figure that finds a barricade or an enemy in a gap.

It draws a chart of the table on which those are walls, and compares the way round on that with the
wait at each barricade.
"""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective.arms import chance
from sim.games.warzone.bots.objective.mind import MAX_LEGS, NEVER, Mind
from sim.games.warzone.bots.objective.targets import blow_worth
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Gate
from sim.games.warzone.rules.battle.troops import nearby, troops, troops_near
from sim.games.warzone.rules.battle.victory import barricades
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop import ground
from sim.tabletop.geometry import length
from sim.tabletop.ground import Ground
from sim.tabletop.paths import CLEARANCE, waypoint
from sim.tabletop.rects import contains, nearest_point, set_rect
from sim.tabletop.table import NO_PIECE, add_piece, any_at, bare, first_in_way

_BASE = 0.56  # with a path's clearance, this keeps it off an enemy's base
_IN_A_GAP = 2.5  # pas from a wall
_MOST_PLUGS = 24
_BESIDE = 0.6
_QUEUE = 7.0  # pas from a barricade, within which one counts as waiting at it
_ROUND_THE_WALLS = 1.5  # times the straight line, to a barricade that faces away


@kernel
def _draw(battle: Battle, mind: Mind, figure: Figure, gates: int) -> int:
    """It gives how many enemies it drew. `gates`: the trait of the barricades to draw as walls."""
    table, chart, plugs = battle.field.table, mind.chart, 0
    bare(chart, 2 * table.bounds.half_width, 2 * table.bounds.half_depth)
    for piece in span(table.pieces, 0, table.count):
        barred = piece.kind == Ground.BARRICADE and piece.traits & gates
        if barred or piece.traits & (ground.SOLID | ground.ROOFED):
            add_piece(chart, mind.dice, Ground.CLEAR, ground.SOLID, piece.rect)
    for number in range(battle.side_count * (gates == ground.GATE)):
        for enemy in troops(battle, battle.sides[number]):
            if (
                number != figure.side
                and plugs < _MOST_PLUGS
                and _plugs(battle, mind, figure, enemy)
                and chart.count < ground.MAX_PIECES
            ):
                set_rect(mind.area, enemy.x, enemy.y, _BASE, _BASE)
                add_piece(chart, mind.dice, Ground.CLEAR, ground.SOLID, mind.area)
                plugs += 1
    return plugs


@inline_kernel
def _plugs(battle: Battle, mind: Mind, figure: Figure, enemy: Figure) -> bool:
    """Whether it stands by a wall, and either has its hands full or cannot be hurt."""
    if not (mind.worths[enemy.number] and present(enemy)) or enemy.altitude:
        return False
    tough = (
        blow_worth(battle, mind, figure, enemy, True)
        < 0.08 * mind.worths[enemy.number] * enemy.wounds
    )
    stays = tough or battle.kits[enemy.number].engaged
    return stays and any_at(
        battle.field.table, ground.SOLID, enemy.x, enemy.y, _IN_A_GAP / 2 + 0.25 + 1.0 * tough
    )


@kernel
def _way_round(mind: Mind, x: float, y: float, to_x: float, to_y: float) -> float:
    """Its length on the chart, or NEVER."""
    pas = 0.0
    for _ in range(2 * MAX_LEGS):
        next_x, next_y, found = waypoint(mind.chart, mind.search, ground.SOLID, x, y, to_x, to_y)
        if not found:
            break
        pas, x, y = pas + length(next_x - x, next_y - y), next_x, next_y
        if x == to_x and y == to_y:
            return pas
    return NEVER


@kernel
def is_sealed(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """Whether the barricades are the only way from outside the first of them to inside it."""
    gate = battle.gates[0]
    rect = barricades.outline(battle, gate)
    depth = min(rect.half_width, rect.half_depth) + _BESIDE
    _draw(battle, mind, figure, ground.ANY)
    mind.charted, dx, dy = -1, gate.in_x * depth, gate.in_y * depth
    return _way_round(mind, rect.x + dx, rect.y + dy, rect.x - dx, rect.y - dy) == NEVER


@inline_kernel
def _outside(battle: Battle, gate: Gate, x: float, y: float) -> float:
    rect = barricades.outline(battle, gate)
    return (rect.x - x) * gate.in_x + (rect.y - y) * gate.in_y


@kernel
def count_queues(battle: Battle, mind: Mind, side: int) -> None:
    for number in range(battle.gate_count):
        gate = battle.gates[number]
        rect = barricades.outline(battle, gate)
        x, y = rect.x - gate.in_x * _QUEUE / 2, rect.y - gate.in_y * _QUEUE / 2
        mind.held[number] = barricades.guards(battle, gate) > 0
        waiting = 0
        for index in range(troops_near(battle, battle.sides[side], x, y, _QUEUE / 2 + 0.5)):
            waiting += present(nearby(battle, index))
        mind.queues[number] = min(waiting, 100)


@kernel
def _best_gate(battle: Battle, mind: Mind, figure: Figure) -> tuple[int, float]:
    """And the pas to the goal through it, with the wait counted as pas. NOBODY if it is inside."""
    task, best, least, outside = mind.task, NOBODY, NEVER, False
    share = battle.terms.barricades.guarded_share
    for number in range(battle.gate_count):
        gate = battle.gates[number]
        rect, out = barricades.outline(battle, gate), _outside(battle, gate, figure.x, figure.y)
        if _outside(battle, gate, task.x, task.y) > 0:
            continue
        outside |= out > 0
        pas = length(rect.x - figure.x, rect.y - figure.y) * (1.0 if out > 0 else _ROUND_THE_WALLS)
        ahead = min(mind.queues[number], pas * pas) * (pas > 2 * _BESIDE + 1)
        wait = ahead * (0.5 if mind.held[number] else 0.15)
        if barricades.is_shut(battle, gate):
            wait = (
                (1.0 if mind.held[number] else 0.5) * ahead
                + 1 / chance(figure.leadership * (share if mind.held[number] else 1.0))
                + 1
            )
        pas += wait * figure.move + length(task.x - rect.x, task.y - rect.y)
        best, least = number if pas < least else best, min(pas, least)
    return (best, least) if outside else (NOBODY, NEVER)


@kernel
def choose_way(battle: Battle, mind: Mind, figure: Figure) -> None:
    """Set the task's `gate`, or its `detours`."""
    field, task = battle.field, mind.task
    task.gate, task.detours, least = NOBODY, False, NEVER
    if figure.altitude:
        return
    if battle.gate_count and figure.side != DEFENDER:
        task.gate, least = _best_gate(battle, mind, figure)
    if not mind.sealed:
        digest = field.activations + 1024 * field.table.changes
        if mind.charted != digest or mind.recharts:
            mind.recharts = False
            mind.plugs, mind.charted = _draw(battle, mind, figure, ground.GATE), digest
        if mind.plugs or task.gate != NOBODY:
            x, y = task.x, task.y
            if mind.plugs and not (
                task.gate == NOBODY or barricades.is_shut(battle, battle.gates[task.gate])
            ):
                least = NEVER  # the chart knows whether an open one can be passed
            for piece in span(mind.chart.pieces, 0, mind.chart.count):
                task.detours |= contains(piece.rect, x, y, CLEARANCE)
            task.detours = not task.detours and _way_round(mind, figure.x, figure.y, x, y) < least
            task.gate = NOBODY if task.detours else task.gate
    if task.gate != NOBODY:
        rect = barricades.outline(battle, battle.gates[task.gate])
        joins = not contains(rect, figure.x, figure.y, _QUEUE - CONTACT)
        mind.queues[task.gate] = min(mind.queues[task.gate] + joins, 100)


@kernel
def next_point(battle: Battle, mind: Mind, figure: Figure) -> tuple[float, float, float]:
    """Where to head on the way that was chosen, and how far short of it to stop."""
    task = mind.task
    if task.detours:
        x, y, _ = waypoint(
            mind.chart, mind.search, ground.SOLID, figure.x, figure.y, task.x, task.y
        )
        if x != task.x or y != task.y:  # the corner after may be as near, or in plain view
            to_x, to_y, _ = waypoint(mind.chart, mind.search, ground.SOLID, x, y, task.x, task.y)
            wall = first_in_way(
                mind.chart, ground.SOLID, figure.x, figure.y, to_x, to_y, CLEARANCE
            )[0]
            if wall == NO_PIECE or length(x - figure.x, y - figure.y) < figure.move / 2:
                x, y = to_x, to_y
        return x, y, task.stop * (x == task.x and y == task.y)
    if task.gate != NOBODY:
        gate = battle.gates[task.gate]
        rect, shut = barricades.outline(battle, gate), barricades.is_shut(battle, gate)
        if shut or not contains(rect, figure.x, figure.y, 2.0):
            x, y = nearest_point(rect, figure.x, figure.y, -0.5)
            depth = (min(rect.half_width, rect.half_depth) + _BESIDE) * (1 if shut else -1)
            return x - gate.in_x * depth, y - gate.in_y * depth, 0.0
        task.gate = NOBODY
    return task.x, task.y, task.stop
