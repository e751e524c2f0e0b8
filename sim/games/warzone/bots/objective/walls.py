"""Doors, and attacking what stands in the way or hides the enemy."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective.mind import Mind
from sim.games.warzone.rules.battle import doors, pieces
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import members, present
from sim.tabletop import ground
from sim.tabletop.geometry import length
from sim.tabletop.houses import house_at, shell
from sim.tabletop.table import NO_PIECE, first_in_way

_THEIRS = 4.0  # pas from the enemy, within which a piece shelters it


@kernel
def clear_the_way(battle: Battle, figure: Figure) -> bool:
    """Open or attack what has just stopped its move, if there is no way over it."""
    field = battle.field
    if field.barred_by == NO_PIECE:
        return False
    piece = field.table.pieces[field.barred_by]
    if doors.open_door(battle, figure, piece):
        return True
    return not piece.traits & ground.HURDLE and pieces.attack_piece(battle, figure, piece)


@kernel
def breach(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """With nobody to shoot at: knock down the wall or fortification that the enemy is behind."""
    foes, table = mind.foes, battle.field.table
    if foes.nearest == NOBODY or foes.figures[foes.nearest] == NOBODY:
        return False
    x, y = foes.lookouts.xs[foes.nearest], foes.lookouts.ys[foes.nearest]
    number, along = first_in_way(table, ground.BREAKABLE, figure.x, figure.y, x, y, 0.0)
    if number == NO_PIECE or length(x - figure.x, y - figure.y) - along > _THEIRS:
        return False
    piece = table.pieces[number]
    return piece.traits & (ground.OPAQUE | ground.COVER) > 0 and pieces.attack_piece(
        battle, figure, piece
    )


@kernel
def shut_the_door(battle: Battle, figure: Figure) -> bool:
    """Once all its unit is indoors."""
    field = battle.field
    for mate in members(field, field.units[figure.unit]):
        if present(mate) and not mate.ground & ground.ROOFED:
            return False
    for piece in shell(field.table, house_at(field.table, figure.x, figure.y)):
        if doors.shut_door(battle, figure, piece):
            return True
    return False
