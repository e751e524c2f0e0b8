"""How each type of unit moves."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.ids import NOBODY, Kind, Role, Skill
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import armoured, has, nth

WALK = 6.0


@inline_kernel
def flies(unit: Unit) -> bool:
    return unit.kind == Kind.JUMP_INFANTRY or has(unit.all_rules, Skill.SKIMMER)


@inline_kernel
def wheeled(unit: Unit) -> bool:
    """Difficult terrain does not slow it, but is dangerous."""
    return unit.kind == Kind.BIKE or unit.kind == Kind.VEHICLE


@inline_kernel
def is_tank(unit: Unit) -> bool:
    light = has(unit.all_rules, Skill.SKIMMER) or has(unit.all_rules, Skill.OPEN_TOPPED)
    return unit.kind == Kind.VEHICLE and not light


@inline_kernel
def charge_range(unit: Unit) -> float:
    return 2 * WALK if unit.kind == Kind.BEAST else WALK


@inline_kernel
def pace(unit: Unit) -> float:
    return 2 * WALK if wheeled(unit) or unit.kind == Kind.JUMP_INFANTRY else WALK


@inline_kernel
def top_speed(unit: Unit) -> float:
    """With no shooting: a bike's boost, or a fast vehicle flat out."""
    if unit.kind == Kind.VEHICLE and has(unit.all_rules, Skill.FAST):
        return 4 * WALK if flies(unit) else 3 * WALK
    return 4 * WALK if unit.kind == Kind.BIKE else pace(unit)


@kernel
def mobile(battle: Battle, unit: Unit) -> bool:
    for rank in range(unit.alive * armoured(unit)):
        if nth(battle, unit, rank).stunned or nth(battle, unit, rank).immobilised:
            return False
    return not unit.pinned


@inline_kernel
def gives_way(unit: Unit, to: Unit) -> bool:
    return is_tank(to) and not (armoured(unit) or unit.combat)


@inline_kernel
def lent_rules(battle: Battle, unit: Unit) -> int:
    """Those of the passengers, if it is their dedicated transport."""
    dedicated = unit.cargo != NOBODY and unit.role == Role.TRANSPORT
    return battle.units[unit.cargo].all_rules if dedicated else 0


@inline_kernel
def scouts(battle: Battle, unit: Unit) -> bool:
    """It has a move before the game."""
    skilled = has(unit.all_rules | lent_rules(battle, unit), Skill.SCOUTS)
    return skilled and battle.terms.orders[unit.side].infiltrates


@inline_kernel
def fleet(battle: Battle, unit: Unit) -> bool:
    """It may charge after a run."""
    called = battle.sides[unit.side].waaagh == battle.turn and unit.kind == Kind.INFANTRY
    waaagh = called and has(unit.all_rules, Skill.WAAAGH)
    return waaagh or has(unit.all_rules, Skill.FLEET) or unit.kind == Kind.BEAST
