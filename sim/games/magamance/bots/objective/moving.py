"""The Movement phase: who moves first, and who rides or leaves the table."""

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.objective import planning, riding, stepping
from sim.games.magamance.bots.objective.arms import next_in_rank, size_up
from sim.games.magamance.bots.objective.mind import (
    Duty,
    Mind,
)
from sim.games.magamance.bots.objective.roles import lead
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules import moves
from sim.games.magamance.rules.state import Battle
from sim.games.magamance.rules.units import armoured, army, on_table
from sim.tabletop.geometry import length


@kernel
def movement_phase(battle: Battle, mind: Mind, side: int) -> None:
    """Screens move first, and then the front rank, to leave room for the others."""
    stance, parted = mind.stances[side], False
    for unit in army(battle, side):
        if battle.terms.marker_count and not parted:
            parted = unit.escort != NOBODY and lead.goes_alone(battle, mind, unit)
            parted = parted or (unit.cargo != NOBODY and riding.sets_down(battle, mind, unit))
    if parted:
        planning.plan_turn(battle, mind, side)
    for unit in army(battle, side):
        order = mind.orders[unit.number]
        if (
            unit.has_moved or unit.moved or mind.arms[unit.number].presence < 1
        ):  # it may have fled, or rallied
            size_up(battle, mind, unit)
        if unit.kind == Kind.INFANTRY and moves.may_move(battle, unit):
            riding.boards(battle, mind, unit)
        order.done, order.danger = not on_table(unit), 0.0
        order.rank = -length(unit.x - stance.threat_x, unit.y - stance.threat_y)
        order.rank += 100 * (order.duty == Duty.SCREEN) + 6 * (order.duty == Duty.ASSAULT)
    number = next_in_rank(battle, mind, side)
    while number != NOBODY:
        unit = battle.units[number]
        if not (mind.orders[number].duty == Duty.LEAVE and moves.withdraw(battle, unit)):
            if unit.cargo != NOBODY and not unit.has_moved:
                riding.drive(battle, mind, unit)
            else:
                stepping.move(battle, mind, unit)
        if armoured(unit) and on_table(unit):
            stepping.face_danger(battle, mind, unit)
        number = next_in_rank(battle, mind, side)
