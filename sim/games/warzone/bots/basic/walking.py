"""Going somewhere, without getting ahead of the unit's leader."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.basic.memory import Memory
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import beyond_command
from sim.games.warzone.rules.field import CONTACT, Figure
from sim.games.warzone.rules.figures import pace
from sim.tabletop.crowd import around, foes_about
from sim.tabletop.geometry import heading, length, within
from sim.tabletop.rects import Rect, distance_to, nearest_point


@kernel
def _held_by_enemy(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Whether a spot that is one move away has an enemy on it."""
    field = battle.field
    close = within(x - figure.x, y - figure.y, figure.move + CONTACT)
    if close & foes_about(field.crowd, figure.side, x, y, CONTACT):
        for index in range(around(field.crowd, x, y, CONTACT)):
            if field.figures[field.crowd.found[index]].side != figure.side:
                return True
    return False


@kernel
def go(
    battle: Battle, memory: Memory, figure: Figure, x: float, y: float, stop: float = 0.0
) -> bool:
    """One move toward (x, y), but no farther than keeps the figure within command."""
    dx, dy = heading(x - figure.x, y - figure.y)
    pas = min(float(pace(battle.field, figure)), length(x - figure.x, y - figure.y) - stop)
    if pas < 0.05 or memory.doing.rooted:
        return False
    if stop < CONTACT and _held_by_enemy(battle, figure, x, y):
        return False  # it has to fight for the spot
    for share in (1.0, 0.5):
        if not beyond_command(
            battle, figure, figure.x + dx * pas * share, figure.y + dy * pas * share
        ):
            return moves.move(battle, figure, x, y, stop, share)
    return False


@kernel
def go_into(battle: Battle, memory: Memory, figure: Figure, area: Rect) -> bool:
    if not distance_to(area, figure.x, figure.y):
        return False
    x, y = nearest_point(area, figure.x, figure.y, -0.25)
    return go(battle, memory, figure, x, y)


@inline_kernel
def away_from(figure: Figure, other: Figure) -> tuple[float, float]:
    """A spot that is more than one move off."""
    dx, dy = heading(figure.x - other.x, figure.y - other.y)
    return figure.x + dx * (figure.move + 1.0), figure.y + dy * (figure.move + 1.0)
