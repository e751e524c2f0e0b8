"""Morale tests, falling back and regrouping."""

from sim.core.dice import note, roll
from sim.core.events import event
from sim.core.kernel import kernel
from sim.magamance.battle import moves
from sim.magamance.battle.rolls import Nerve, holds, two_d6
from sim.magamance.battle.state import Battle, Place, Unit
from sim.magamance.battle.units import (
    army,
    dice_of,
    everyone,
    fearless,
    gap,
    has,
    nth,
    on_table,
    remove,
    rough_gap,
    special,
    standing,
)
from sim.magamance.ids import Kind, Party, Skill, Special
from sim.tabletop.rects import distance_to, nearest_part, nearest_point

FALLS_BACK = event("falls_back", "{unit} falls back {inches} inches", unit="unit", inches=int)
REGROUPS = event("regroups", "{unit} regroups", unit="unit")

_TOO_CLOSE = 6.0


@kernel
def fall_back(battle: Battle, unit: Unit) -> None:
    """Toward its own edge, where it is lost as soon as one model gets there."""
    dice = dice_of(battle, unit)
    inches = two_d6(dice)
    if Kind.JUMP_INFANTRY <= unit.kind <= Kind.BEAST:
        inches += roll(dice, 6)
    note(dice, FALLS_BACK, unit.label, inches)
    unit.fleeing, unit.pinned, unit.combat = True, 0, 0
    edge = nearest_part(battle.terms.orders[unit.side].home, unit.x, unit.y)
    for rank in range(unit.alive):
        if distance_to(edge, nth(battle, unit, rank).x, nth(battle, unit, rank).y) < inches:
            warped = special(battle, Special.TELEPORTER) and unit.side == Party.ATTACKER
            remove(battle, unit, Place.DESTROYED if warped else Place.FLED)
            return
    x, y = nearest_point(edge, unit.x, unit.y)
    moves.advance(battle, unit, x, y, inches, False)


@kernel
def keeps_nerve(battle: Battle, unit: Unit, modifier: int) -> bool:
    if has(unit.any_rules, Skill.STUBBORN):
        modifier = 0
    return fearless(unit) or holds(battle, unit, Nerve.MORALE, modifier)


@kernel
def begin_phase(battle: Battle) -> None:
    for unit in everyone(battle):
        unit.mustered = unit.alive


@kernel
def end_phase(battle: Battle) -> None:
    """Whoever lost a quarter of its models tests. A unit already falling back fails."""
    for unit in everyone(battle):
        shaken = on_table(unit) and 4 * unit.alive <= 3 * unit.mustered and not unit.combat
        if shaken and (unit.fleeing or not keeps_nerve(battle, unit, 0)):
            fall_back(battle, unit)


@kernel
def regroup(battle: Battle, unit: Unit) -> None:
    unit.fleeing = False
    note(battle.fate, REGROUPS, unit.label)


@kernel
def rallies(battle: Battle, unit: Unit) -> bool:
    for enemy in army(battle, 1 - unit.side):
        near = on_table(enemy) and rough_gap(unit, enemy) <= _TOO_CLOSE
        if near and gap(battle, unit, enemy) <= _TOO_CLOSE:
            return False
    if has(unit.own_rules, Skill.KNOW_NO_FEAR):
        return True
    halved = 2 * standing(battle, unit) < unit.end - unit.first
    return not halved and holds(battle, unit, Nerve.REGROUPING, 0)
