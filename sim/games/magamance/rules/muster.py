"""Turning the players' lists into units and models."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.spans import span
from sim.games.magamance.ids import NOBODY, Kind, Role, Skill, Special
from sim.games.magamance.rules.kits import Kit
from sim.games.magamance.rules.rosters import Company, Roster
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import army, has, special

_SPACING = 0.75  # until the unit's player asks for another


@kernel
def _train(battle: Battle, kit: Kit, skills: int) -> None:
    if has(skills, Skill.MOVE_THROUGH_COVER) and Kind.BIKE <= kit.kind <= Kind.BEAST:
        skills = skills & ~(1 << Skill.MOVE_THROUGH_COVER) | 1 << Skill.SKILLED_RIDER
    kit.rules |= skills
    if special(battle, Special.TO_THE_DEATH) and not has(kit.rules, Skill.FEARLESS):
        kit.rules |= 1 << Skill.STUBBORN | 1 << Skill.PREFERRED_ENEMY
    kit.bs = min(kit.bs + has(kit.rules, Skill.CREW_GUNNERY), 10)
    if has(kit.rules, Skill.CREW_ARMOUR):
        limit = battle.laws.rules.crew_armour_limit
        kit.front += kit.front < limit
        kit.side += kit.side < limit
        kit.rear += kit.rear < limit


@kernel
def _enlist(battle: Battle, side: int, roster: Roster, company: Company, number: int) -> Unit:
    entry, unit = roster.entries[number], battle.units[battle.unit_count]
    clear(unit)
    unit.number, unit.side, unit.entry = battle.unit_count, side, number
    unit.role, unit.kind, unit.points = entry.role, entry.kind, company.points[number]
    unit.escort = unit.transport = unit.ride = unit.cargo = unit.host = unit.fired_at = NOBODY
    unit.first, unit.lead, unit.spacing = battle.model_count, battle.slot_count, _SPACING
    unit.end = unit.first + company.models[number]
    unit.label = roster.first_unit_label + number
    battle.unit_count, battle.model_count = battle.unit_count + 1, unit.end
    battle.slot_count += company.models[number] + 1  # with room for a character
    given = entry.rules | battle.terms.orders[side].skills
    for rank in range(company.models[number]):
        model = battle.models[unit.first + rank]
        clear(model)
        model.number, model.unit = unit.first + rank, unit.number
        model.label = roster.first_model_label + entry.first + rank
        model.profile = roster.profiles[entry.first + rank]
        copy(model.kit, battle.laws.kits[model.profile])
        model.kit.rules |= given
        _train(battle, model.kit, company.skills[number])
        model.wounds = model.kit.w
    alone = company.models[number] == 1 and unit.kind < Kind.WALKER
    leader = has(battle.models[unit.first].kit.rules, Skill.INDEPENDENT_CHARACTER)
    unit.independent = alone and (leader or entry.host != NOBODY)
    return unit


@kernel
def _find(battle: Battle, first: int, entry: int) -> int:
    for unit in span(battle.units, first, battle.unit_count):
        if unit.entry == entry:
            return unit.number
    return NOBODY


@kernel
def begin(battle: Battle) -> None:
    battle.unit_count = battle.model_count = battle.slot_count = 0


@kernel
def muster(battle: Battle, side: int, roster: Roster, company: Company) -> None:
    """Add one player's army, once `battle.terms` is set. The attackers come first."""
    first = battle.unit_count
    for number in range(roster.count):
        entry = roster.entries[number]
        if company.models[number] and not (entry.host != NOBODY and company.models[entry.host]):
            led = entry.escort != NOBODY and company.models[entry.escort] > 0
            if led:
                _enlist(battle, side, roster, company, entry.escort)
            unit = _enlist(battle, side, roster, company, number)
            if led:
                battle.units[unit.number - 1].host = unit.number
                battle.slot_count += company.models[entry.escort] - 1
    for unit in span(battle.units, first, battle.unit_count):
        unit.player = first
        unit.cargo = _find(battle, first, roster.entries[unit.entry].cargo)
        if unit.cargo != NOBODY:
            battle.units[unit.cargo].ride = battle.units[unit.cargo].transport = unit.number
    battle.sides[side].end = battle.unit_count
    battle.sides[1].first = battle.sides[0].end


@kernel
def among(battle: Battle, unit: Unit, roles: int) -> bool:
    """A dedicated transport goes with the unit that it was bought for."""
    if unit.role == Role.TRANSPORT:
        for passengers in army(battle, unit.side):
            if passengers.transport == unit.number:
                unit = passengers
                break
    mounted = unit.role == Role.TROOPS and unit.ride != NOBODY
    return has(roles, unit.role) or (mounted and has(roles, Role.MOUNTED_TROOPS))
