"""Attacking an obstacle, a fortification or a barrel on purpose."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.games.warzone.rules import attacks, sight
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.shooting import carries_to, land_shell, weapon_in
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import Figure
from sim.games.warzone.rules.fieldworks import hits
from sim.games.warzone.rules.fieldworks.structures import batter
from sim.tabletop.events import drawn
from sim.tabletop.rects import distance_to, nearest_point
from sim.tabletop.sight import TOUCHING
from sim.tabletop.table import Piece

BATTERS = drawn(
    "attacks_piece", "{who} attacks the {material}", who="fighter", material="material", piece=int
)

ANY_MEANS = -1  # in place of a hand: a blow in contact, and otherwise the main weapon
_FACE = 0.02  # a line of sight is traced to this far in front of the piece


@inline_kernel
def _by_a_blow(figure: Figure, piece: Piece, hand: int) -> bool:
    touching = distance_to(piece.rect, figure.x, figure.y) <= TOUCHING and not figure.altitude
    return hand == ANY_MEANS and touching


@kernel
def may_attack_piece(battle: Battle, figure: Figure, piece: Piece, hand: int = ANY_MEANS) -> bool:
    """Only by a means that could harm it."""
    field = battle.field
    if not (actions.may_act(battle, figure) and piece.wounds):
        return False
    tough = field.laws.materials[piece.material].blast_only
    if _by_a_blow(figure, piece, hand):
        return not tough
    hand = max(hand, 0)
    x, y = nearest_point(piece.rect, figure.x, figure.y, _FACE)
    return (
        carries_to(battle, figure, hand, distance_to(piece.rect, figure.x, figure.y))
        and (weapon_in(battle, figure, hand).blast > 0 or not tough)
        and attacks.sees(field, figure, x - figure.x, y - figure.y, sight.lit(field, x, y))
        and sight.clear_line(field, figure.x, figure.y, x, y)
    )


@kernel
def attack_piece(battle: Battle, figure: Figure, piece: Piece, hand: int = ANY_MEANS) -> bool:
    """A blow needs no roll."""
    if not may_attack_piece(battle, figure, piece, hand):
        return False
    field, dice = battle.field, battle.field.fighting[figure.side]
    blow = _by_a_blow(figure, piece, hand)
    if actions.spend(battle, figure) and (blow or attacks.trusts_eyes(field, figure)):
        note(dice, BATTERS, figure.number, piece.material, piece.number)
        field.striking = figure.side + 1
        if blow:
            batter(field, dice, piece, attacks.blow_damage(field, figure, False), False)
        else:
            _fire_at(battle, figure, piece, max(hand, 0))
        hits.set_off_barrels(field, dice, field.charge)
        field.striking = 0
    return True


@kernel
def _fire_at(battle: Battle, figure: Figure, piece: Piece, hand: int) -> None:
    field, dice = battle.field, battle.field.fighting[figure.side]
    weapon, distance = weapon_in(battle, figure, hand), distance_to(piece.rect, figure.x, figure.y)
    x, y = nearest_point(piece.rect, figure.x, figure.y, _FACE)
    to_hit = attacks.score_to_hit(field, figure, weapon, distance, sight.lit(field, x, y))
    for _ in range(attacks.shots_at(weapon, distance)):
        outcome = attacks.shoot(field, dice, figure, weapon, to_hit, hand)
        if outcome == attacks.JAMMED:
            break
        if weapon.blast:
            land_shell(battle, figure, weapon, outcome, x, y, False)
        elif outcome >= attacks.HIT:
            damage = attacks.shot_damage(field, weapon, outcome) + weapon.anti_tank
            for _ in range(weapon.saves):
                batter(field, dice, piece, damage, False)
        if not (piece.wounds and figure.wounds):
            break
