"""Hits on obstacles, fortifications and barrels."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event
from sim.games.warzone.keys.fieldworks import Material
from sim.games.warzone.rules.checks import save_target
from sim.games.warzone.rules.field import Field
from sim.tabletop.events import drawn
from sim.tabletop.ground import Ground
from sim.tabletop.table import Piece, set_traits

RESISTS = event(
    "structure_save",
    "the {material} tests armour, {target} or less: rolls {roll}, with {left} wounds left",
    material="material",
    target=int,
    roll=int,
    left=int,
)
FALLS = drawn("terrain_gone", "the {material} is destroyed", material="material", piece=int)

FUSE_LIT = 1  # a barrel's flag, between its failed save and its explosion


@kernel
def structure_save(field: Field, material: Material, damage: int) -> int:
    target = save_target(field, material.armour + material.vulnerability, damage)
    if material.impenetrable and field.laws.rulings.impenetrability:
        return max(target, field.laws.fieldworks.impenetrable_save)
    return target


@kernel
def batter(field: Field, dice: Dice, piece: Piece, damage: int, explosive: bool) -> None:
    """One hit on a piece, which may be of no material or gone already."""
    material = field.laws.materials[piece.material]
    if not piece.wounds or (material.blast_only and not explosive):
        return
    target, face = structure_save(field, material, damage), roll(dice, 20)
    piece.wounds -= face > target
    note(dice, RESISTS, piece.material, target, face, piece.wounds)
    if not piece.wounds:
        note(dice, FALLS, piece.material, piece.number)
        piece.flag = FUSE_LIT * (piece.kind == Ground.BARREL)
        set_traits(field.table, piece, 0)
