"""Morale tests, falling back and regrouping."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import Kind, Party, Skill, Special
from sim.games.magamance.rules import coherency, routes, steps
from sim.games.magamance.rules.losses import remove, standing
from sim.games.magamance.rules.paces import gives_way
from sim.games.magamance.rules.placing import KEEP_AWAY
from sim.games.magamance.rules.rolls import Nerve, holds, two_d6
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.steps import Gait
from sim.games.magamance.rules.units import (
    army,
    dice_of,
    everyone,
    fearless,
    gap,
    has,
    in_synapse,
    nth,
    on_table,
    rough_gap,
    special,
)
from sim.tabletop.geometry import bearing, crosses_circle, heading
from sim.tabletop.rects import distance_to, nearest_part, nearest_point

FALLS_BACK = event("falls_back", "{unit} falls back {inches} inches", unit="unit", inches=int)
TRAPPED = event("trapped", "{unit} is trapped", unit="unit")
REGROUPS = event("regroups", "{unit} regroups", unit="unit")
SHOCKS = event("tank_shock", "{unit} drives through {target}", unit="unit", target="unit")

_TOO_CLOSE = 6.0
_BEARINGS = 12  # tried in turn, the nearest to the way home first
# Shares of the distance rolled: a way out is taken at once, or taken if there is no better.
_GOOD_WAY, _POOR_WAY = 0.8, 0.5
_EXTENSIONS = 4  # of 2 inches each, for a unit that is not yet clear of the combat that it flees


@kernel
def _plan_flight(battle: Battle, unit: Unit, x: float, y: float, inches: float, turn: int) -> float:
    """So many turns off the way to (x, y). It gives the inches gained, or -1 with no plan."""
    if turn:
        dx, dy = heading(x - unit.x, y - unit.y)
        cosine, sine = bearing((turn + 1) // 2 * (360 // _BEARINGS))
        sine *= 1 - 2 * (turn & 1)
        x, y = (
            unit.x + (dx * cosine - dy * sine) * inches,
            unit.y + (dx * sine + dy * cosine) * inches,
        )
    x, y, _ = routes.route(battle, unit, x, y, inches, routes.DIRECT)
    if not steps.plan(battle, unit, x, y, inches, KEEP_AWAY, 0):
        return -1.0
    return steps.planned_gain(battle, unit)[0]


@kernel
def _flee(battle: Battle, unit: Unit, x: float, y: float, rolled: float) -> bool:
    """Toward (x, y), round any enemy. It fails if the enemy leaves the unit no way out."""
    best, most, farthest = 0, -1.0, rolled
    for turn in range(_BEARINGS):
        inches, gain = rolled, _plan_flight(battle, unit, x, y, rolled, turn)
        while gain < 0 and unit.combat and inches < rolled + 2 * _EXTENSIONS:
            inches += 2
            gain = _plan_flight(battle, unit, x, y, inches, turn)
        unhindered = not (turn or battle.plan.held or (unit.combat and gain < 0))
        if gain >= _GOOD_WAY * rolled or unhindered:
            if gain >= 0:
                steps.commit(battle, unit, Gait.FALL_BACK, inches)
            return True
        steps.abandon(battle, unit)
        if gain > most:
            best, most, farthest = turn, gain, inches
    if most < _POOR_WAY * rolled:
        return False
    _plan_flight(battle, unit, x, y, farthest, best)
    steps.commit(battle, unit, Gait.FALL_BACK, farthest)
    return True


@kernel
def fall_back(battle: Battle, unit: Unit) -> None:
    """Toward its own edge, where it is lost as soon as one model gets there."""
    dice, escort = dice_of(battle, unit), unit.escort
    inches = two_d6(dice)
    if Kind.JUMP_INFANTRY <= unit.kind <= Kind.BEAST:
        inches += roll(dice, 6)
    note(dice, FALLS_BACK, unit.label, inches)
    unit.fleeing, unit.pinned = True, 0
    edge = nearest_part(battle.terms.orders[unit.side].home, unit.x, unit.y)
    for rank in range(unit.alive):
        if distance_to(edge, nth(battle, unit, rank).x, nth(battle, unit, rank).y) < inches:
            warped = special(battle, Special.TELEPORTER) and unit.side == Party.ATTACKER
            remove(battle, unit, Place.DESTROYED if warped else Place.FLED)
            return
    x, y = nearest_point(edge, unit.x, unit.y)
    if not _flee(battle, unit, x, y, inches):
        note(dice, TRAPPED, unit.label)
        remove(battle, unit, Place.DESTROYED)
    unit.combat = 0
    if escort >= 0:  # who may have been left alone by dangerous terrain
        battle.units[escort].combat = 0


@kernel
def keeps_nerve(battle: Battle, unit: Unit, modifier: int) -> bool:
    if has(unit.any_rules, Skill.STUBBORN):
        modifier = 0
    return fearless(battle, unit) or holds(battle, unit, Nerve.MORALE, modifier)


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
    dx, dy = tank.x - x, tank.y - y
    for unit in army(battle, 1 - tank.side):
        for rank in range(unit.alive * (on_table(unit) and gives_way(unit, tank))):
            model = nth(battle, unit, rank)
            if crosses_circle(dx, dy, model.x - x, model.y - y, tank.radius):
                note(battle.fate, SHOCKS, tank.label, unit.label)
                if not has(unit.own_rules, Skill.TANK_HUNTERS):
                    _test(battle, unit)
                break


@kernel
def regroup(battle: Battle, unit: Unit) -> None:
    unit.fleeing = False
    note(battle.fate, REGROUPS, unit.label)


@kernel
def _rallies(battle: Battle, unit: Unit) -> bool:
    if in_synapse(battle, unit):
        return True
    for enemy in army(battle, 1 - unit.side):
        near = on_table(enemy) and rough_gap(unit, enemy) <= _TOO_CLOSE
        if near and gap(battle, unit, enemy) <= _TOO_CLOSE:
            return False
    if not coherency.coherent(battle, unit):
        return False
    if has(unit.own_rules, Skill.KNOW_NO_FEAR):
        return True
    halved = 2 * standing(battle, unit) < unit.end - unit.first
    return not halved and holds(battle, unit, Nerve.REGROUPING, 0)


@kernel
def rally_or_flee(battle: Battle) -> None:
    """As a turn begins. Either takes the unit's move, except from marines who regroup."""
    for unit in army(battle, battle.active):
        if on_table(unit) and unit.fleeing and not unit.has_moved:
            unit.has_moved = True
            if _rallies(battle, unit):
                regroup(battle, unit)
                unit.has_moved = not has(unit.own_rules, Skill.KNOW_NO_FEAR)
            else:
                fall_back(battle, unit)
            unit.moved = max(unit.moved, 1.0 * unit.has_moved)
