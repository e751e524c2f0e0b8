"""The Assault phase: which charge is worth making, and when to call the Waaagh!"""

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.objective import clock
from sim.games.magamance.bots.objective.arms import (
    size_up_all,
)
from sim.games.magamance.bots.objective.duels import charge_worth
from sim.games.magamance.bots.objective.mind import Duty, Mind
from sim.games.magamance.bots.objective.weighing import errand_at
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Skill
from sim.games.magamance.rules import charges, moves
from sim.games.magamance.rules.paces import WALK, charge_range
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import army, gap, has, on_table, ready, rough_gap
from sim.tabletop.geometry import heading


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
def best_charge(battle: Battle, mind: Mind, unit: Unit, runs: bool) -> tuple[int, float, float]:
    """The target, what trying is worth, and the inches that the unit is short."""
    best, most, short, reach = NOBODY, 0.0, 0.0, charge_range(unit)
    if unit.kind == Kind.VEHICLE or unit.fleeing or not (unit.may_assault and ready(unit)):
        return best, most, short
    for enemy in army(battle, 1 - unit.side):
        allowed = unit.fired_at == NOBODY or charges.may_charge(battle, unit, enemy)
        if on_table(enemy) and allowed and rough_gap(unit, enemy) < reach + WALK * runs:
            inches = gap(battle, unit, enemy)
            lacking = inches - reach + 1.5 * (min(enemy.shelter, unit.shelter) < NO_SAVE)
            if inches < reach + WALK * runs:
                likely = min(max(1.1 - lacking / WALK if runs else 1 - lacking / 2.5, 0.0), 1.0)
                worth = likely * _charge_gain(battle, mind, unit, enemy, inches)
                if worth > most:
                    best, most, short = enemy.number, worth, lacking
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
    if caller != NOBODY and gain > 0.02 * army_worth * clock.sure_turns(battle):
        moves.call_waaagh(battle, battle.units[caller])


@kernel
def assault_phase(battle: Battle, mind: Mind, side: int) -> None:
    size_up_all(battle, mind)
    for unit in army(battle, side):
        quarry = best_charge(battle, mind, unit, False)[0]
        if quarry != NOBODY:
            charges.charge(battle, unit, battle.units[quarry], NOBODY)
