"""Giving a unit its errand."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.intrinsics import copy
from sim.games.warzone.bots.basic.memory import NO_HURRY, Memory, Task
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import Figure
from sim.tabletop.rects import (
    Rect,
    distance_to,
    set_rect,
)


@kernel
def spare_actions(battle: Battle, figure: Figure, area: Rect, last_turn: int) -> int:
    """What is left of its actions up to that turn's end, once it has walked to the area."""
    limits = battle.field.units[figure.unit].limits
    actions = max(figure.full_actions + limits.actions, 1) * (last_turn - battle.field.turn + 1)
    way = 1.1 * distance_to(area, figure.x, figure.y)  # with a little for detours
    return actions - int(way / max(figure.move + limits.move, 1) + 0.95)


@kernel
def send(
    memory: Memory, task: Task, area: Rect, spare: int = NO_HURRY, pressing: bool = False
) -> None:
    errand = memory.errand
    copy(errand.area, area)
    copy(errand.fence, area)
    errand.task, errand.spare, errand.pressing = task, spare, pressing
    errand.fenced = task == Task.HOLD


@kernel
def spot(memory: Memory, x: float, y: float, half: float) -> Rect:
    """A small square, good until the next call."""
    set_rect(memory.spot, x, y, half, half)
    return memory.spot
