"""The Assault phase: which charge is worth making, and when to call the Waaagh!"""

import math

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.objective import clock
from sim.games.magamance.bots.objective.arms import (
    size_up_all,
)
from sim.games.magamance.bots.objective.duels import charge_worth, engaged
from sim.games.magamance.bots.objective.mind import Duty, Mind, by_size
from sim.games.magamance.bots.objective.weighing import errand_at
from sim.games.magamance.ids import NOBODY, Kind, Skill
from sim.games.magamance.rules import charges, moves, terrain
from sim.games.magamance.rules.paces import WALK, charge_range
from sim.games.magamance.rules.state import Ask, Battle, Unit
from sim.games.magamance.rules.units import FAR, army, gap, has, on_table, ready, rough_gap
from sim.tabletop.geometry import heading
from sim.tabletop.ground import SOLID

_BRIDGED = 5.0  # the widest gap between two enemies that one unit charges across
_TO_SPARE = 1.5  # inches, with which a charge looks sure
_UNDIVIDED = 0.52  # the weight of a charge on one unit, against a charge on two
_WAAAGH = 0.069  # the share of the army that it must gain, for each turn that it could still wait


@kernel
def _charge_gain(battle: Battle, mind: Mind, unit: Unit, enemy: Unit, inches: float) -> float:
    """A charge also moves the unit, on to a marker or off it, and shelters it from fire."""
    order = mind.orders[unit.number]
    gain = charge_worth(battle, mind, unit, enemy, True)
    if enemy.kind != Kind.VEHICLE:
        gain += 0.3 * order.danger
    if order.marker != NOBODY or order.duty == Duty.SCREEN:
        dx, dy = heading(enemy.x - unit.x, enemy.y - unit.y)
        inches += 0.5 * mind.arms[unit.number].depth
        gain += errand_at(battle, mind, unit, unit.x + dx * inches, unit.y + dy * inches)
        gain -= errand_at(battle, mind, unit, unit.x, unit.y)
    return gain


@kernel
def _wades(battle: Battle, unit: Unit, enemy: Unit, inches: float) -> bool:
    dx, dy = heading(enemy.x - unit.x, enemy.y - unit.y)
    inches = min(inches + unit.spread, charge_range(unit))  # those behind go farther
    return unit.kind != Kind.BIKE and terrain.wades(battle, unit, dx * inches, dy * inches)


@kernel
def _chance(battle: Battle, unit: Unit, enemy: Unit, inches: float, rough: bool) -> float:
    """Of reaching it across that gap. Until it has to declare, it judges a short one by eye."""
    plain = battle.moment.ask != Ask.ASSAULT and inches < charge_range(unit) - _TO_SPARE
    if not plain or terrain.meets(battle.table, SOLID, unit.x, unit.y, enemy.x, enemy.y, 0.0):
        inches = charges.way_to(battle, unit, enemy)
    if inches == FAR or not rough:
        return 0.0 if inches == FAR else 1.0
    short_rolls = max(math.ceil(inches * WALK / charge_range(unit)) - 1, 0)
    return 1 - (short_rolls / 6) ** terrain.difficult_dice(unit)


@kernel
def best_charge(battle: Battle, mind: Mind, unit: Unit, runs: bool) -> tuple[int, float, float]:
    """The target, what trying is worth, and the inches that the unit is short."""
    best, most, short, reach = NOBODY, 0.0, 0.0, charge_range(unit)
    if unit.kind == Kind.VEHICLE or unit.fleeing or not (unit.may_assault and ready(unit)):
        return best, most, short
    for enemy in army(battle, 1 - unit.side):
        allowed = unit.fired_at == NOBODY or charges.may_charge(battle, unit, enemy)
        if on_table(enemy) and allowed and rough_gap(unit, enemy) < reach + WALK * runs:
            inches = gap(battle, unit, enemy)
            worth = (
                _charge_gain(battle, mind, unit, enemy, inches)
                if inches < reach + WALK * runs
                else 0.0
            )
            if worth > most:
                rough = _wades(battle, unit, enemy, inches)
                likely = _chance(battle, unit, enemy, inches, rough) if inches < reach else 0.0
                lacking = max(inches - reach + 1.5 * rough, 1.0) * (likely < 0.85)
                if runs and lacking:
                    likely = max(likely, min(1.1 - lacking / WALK, 1.0))
                if likely * worth > most:
                    best, most, short = enemy.number, likely * worth, lacking
    return best, most, short


@kernel
def call_waaagh(battle: Battle, mind: Mind, side: int) -> None:
    """Once it brings a fair share of the army into charge range, or its last chance has come."""
    gain, army_worth, caller = 0.0, 1.0, NOBODY
    for unit in army(battle, side):
        if has(unit.all_rules, Skill.WAAAGH) and moves.may_call_waaagh(battle, unit):
            caller, army_worth = unit.number, army_worth + unit.worth
            if unit.kind == Kind.INFANTRY:
                gain += best_charge(battle, mind, unit, True)[1]
                gain -= best_charge(battle, mind, unit, False)[1]
    if caller != NOBODY and gain > by_size(mind, _WAAAGH, 0.02) * army_worth * clock.sure_turns(
        battle
    ):
        moves.call_waaagh(battle, battle.units[caller])


@kernel
def _second_target(battle: Battle, mind: Mind, unit: Unit, quarry: Unit) -> int:
    """One beside the quarry, if half of the blows on each are worth more than all on one."""
    best, most, bridged = NOBODY, -1.0, min(_BRIDGED, unit.alive - 1.0)
    for enemy in army(battle, 1 - unit.side):
        near = rough_gap(unit, enemy) < charge_range(unit) and rough_gap(quarry, enemy) < bridged
        if not (near and on_table(enemy) and unit.alive > 1) or enemy.number == quarry.number:
            continue
        inches = gap(battle, unit, enemy)
        if inches < charge_range(unit) and gap(battle, quarry, enemy) < bridged:
            if most < 0:
                most = by_size(mind, _UNDIVIDED, 1.1) * max(
                    charge_worth(battle, mind, unit, quarry, True), 0.0
                )
            worth = 0.0
            for target in (quarry, enemy):
                share = min(0.5 / engaged(unit, target), 1.0)
                worth += charge_worth(battle, mind, unit, target, True, share)
            if _wades(battle, unit, enemy, inches) and not _wades(battle, unit, quarry, 1.0):
                worth *= 0.7
            if worth > most:
                best, most = enemy.number, worth
    return best


@kernel
def assault_phase(battle: Battle, mind: Mind, side: int) -> None:
    size_up_all(battle, mind)
    for enemy in army(battle, 1 - side):
        mind.arms[enemy.number].stake = mind.arms[enemy.number].planned_stake
    for unit in army(battle, side):
        quarry = best_charge(battle, mind, unit, False)[0]
        if quarry != NOBODY:
            target = battle.units[quarry]
            charges.charge(battle, unit, target, _second_target(battle, mind, unit, target))
