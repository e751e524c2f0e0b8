"""Morale tests, falling back and regrouping."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import Kind, Party, Skill, Special
from sim.games.magamance.rules import moves
from sim.games.magamance.rules.losses import remove, standing
from sim.games.magamance.rules.rolls import Nerve, holds, two_d6
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import (
    army,
    dice_of,
    everyone,
    fearless,
    gap,
    has,
    nth,
    on_table,
    rough_gap,
    special,
)
from sim.tabletop.geometry import crosses_circle
from sim.tabletop.rects import distance_to, nearest_part, nearest_point

FALLS_BACK = event("falls_back", "{unit} falls back {inches} inches", unit="unit", inches=int)
REGROUPS = event("regroups", "{unit} regroups", unit="unit")
SHOCKS = event("tank_shock", "{unit} drives through {target}", unit="unit", target="unit")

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
def _test(battle: Battle, unit: Unit) -> None:
    """A unit that is already falling back fails."""
    if unit.fleeing or not keeps_nerve(battle, unit, 0):
        fall_back(battle, unit)


@kernel
def begin_phase(battle: Battle) -> None:
    for unit in everyone(battle):
        unit.mustered = unit.alive


@kernel
def end_phase(battle: Battle) -> None:
    """Whoever lost a quarter of its models tests."""
    for unit in everyone(battle):
        shaken = on_table(unit) and 4 * unit.alive <= 3 * unit.mustered and not unit.combat
        if shaken:
            _test(battle, unit)


@kernel
def tank_shock(battle: Battle, tank: Unit, x: float, y: float) -> None:
    """Of every unit that the tank has driven through, from (x, y)."""
    dx, dy, radius = tank.x - x, tank.y - y, battle.models[tank.typical].kit.radius
    for unit in army(battle, 1 - tank.side):
        for rank in range(unit.alive * (on_table(unit) and moves.gives_way(unit, tank))):
            model = nth(battle, unit, rank)
            if crosses_circle(dx, dy, model.x - x, model.y - y, radius):
                note(battle.fate, SHOCKS, tank.label, unit.label)
                if not has(unit.own_rules, Skill.TANK_HUNTERS):
                    _test(battle, unit)
                break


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
