"""Where a side puts its fortifications: cover where it has none, and wire in the enemy's way."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import works
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Work
from sim.games.warzone.rules.battle.victory import barricades
from sim.games.warzone.rules.field import NOBODY
from sim.tabletop import ground
from sim.tabletop.geometry import heading
from sim.tabletop.rects import nearest_part, nearest_point
from sim.tabletop.table import any_at

_ROWS = 4
_BETWEEN_ROWS = 2.2  # pas: more than the action that crosses one row covers
_FIELD_OF_FIRE = 10.0  # pas
_SHIFTS = 9


@kernel
def _before_a_barricade(battle: Battle, work: Work) -> bool:
    """Every attacker must come this way. Rows are filled from the nearest and the middle out."""
    for spread in range(_ROWS + 2):
        for place in range(2 * spread + 1):
            row, along = spread - (place + 1) // 2, (place + 1) // 2 * (1 if place & 1 else -1)
            for gate in barricades.gates(battle):
                rect, out = barricades.outline(battle, gate), 2.0 + row * _BETWEEN_ROWS
                x = rect.x - gate.in_x * out + gate.in_y * along * work.length
                y = rect.y - gate.in_y * out - gate.in_x * along * work.length
                if works.fortify(battle, x, y, abs(gate.in_y) > 0.5):
                    return True
    return False


@kernel
def _use_of(battle: Battle, work: Work, x: float, y: float) -> float:
    """Cover is no use where there is some already, nor is anything where one cannot shoot."""
    field, zone = battle.field, battle.sides[1 if not work.side else 0].zone
    to_x, to_y = nearest_point(nearest_part(zone, x, y), x, y)
    dx, dy = heading(to_x - x, to_y - y)
    sees = sight.clear_line(field, x, y, x + dx * _FIELD_OF_FIRE, y + dy * _FIELD_OF_FIRE)
    natural = any_at(field.table, ground.VEIL | ground.ROOFED, x - dx, y - dy, 0.0)
    bars_its_way = work.side == DEFENDER and any_at(field.table, ground.ROAD, x, y, work.length / 2)
    return 1.0 * sees - 1.0 * natural - 3.0 * bars_its_way


@kernel
def fortify(battle: Battle) -> None:
    """Otherwise on the line that was planned along its zone's front, at the best place near."""
    work = battle.works[battle.place.subject]
    bars = not work.traits & ground.COVER and work.side == DEFENDER and battle.gate_count > 0
    if bars and _before_a_barricade(battle, work):
        return
    along_x, best, most = works.lies_along_x(work), NOBODY, -9.0
    for step in range(_SHIFTS):
        x, y = _shifted(work, along_x, step)
        if works.may_fortify(battle, x, y, along_x):
            use = _use_of(battle, work, x, y) - 0.2 * ((step + 1) // 2)
            best, most = step if use > most else best, max(use, most)
    if best != NOBODY:
        x, y = _shifted(work, along_x, best)
        works.fortify(battle, x, y, along_x)


@kernel
def _shifted(work: Work, along_x: bool, step: int) -> tuple[float, float]:
    shift = work.length * ((step + 1) // 2) * (1 if step & 1 else -1)
    return work.planned.x + shift * along_x, work.planned.y + shift * (not along_x)
