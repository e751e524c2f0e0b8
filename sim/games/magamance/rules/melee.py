"""The blows of one combat, in order of Initiative."""

from sim.core.kernels import bits
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.lanes import WIDTH
from sim.games.magamance.ids import NOBODY, Kind, Quality, Skill
from sim.games.magamance.rules import aftermath, bases, harm, odds
from sim.games.magamance.rules.charges import CONTACT
from sim.games.magamance.rules.kits import Kit
from sim.games.magamance.rules.paces import WALK, mobile
from sim.games.magamance.rules.rolls import Check, d6, to_strike
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    between,
    dice_of,
    everyone,
    has,
    nearest_model,
    nth,
    on_table,
    rough_gap,
)
from sim.tabletop.events import drawn

ATTACKS = drawn(
    "attacks",
    "{who} {charge:charges|attacks} {victim}: {blows} blows of Strength {strength}, "
    "at Initiative {initiative}",
    who="fighter",
    victim="fighter",
    charge=bool,
    blows=int,
    strength=int,
    initiative=int,
)

_SUPPORT = 2.0  # inches from a squadmate in contact
_FRAG, _KRAK, _MELTA_BOMB = 4, 6, 8  # their Strength against a vehicle


@inline_kernel
def in_combat(unit: Unit, combat: int) -> bool:
    return unit.combat == combat and on_table(unit)


@kernel
def nearest_foe(battle: Battle, unit: Unit) -> int:
    """The nearest enemy unit in the same combat, or NOBODY."""
    number, least = NOBODY, FAR
    for enemy in army(battle, 1 - unit.side):
        if enemy.combat == unit.combat and on_table(enemy) and rough_gap(unit, enemy) < least:
            number, least = enemy.number, rough_gap(unit, enemy)
    return number


@kernel
def _find_foes(battle: Battle, unit: Unit) -> None:
    """A model strikes a unit that it touches, or else one that a squadmate near it touches."""
    for first in range(0, unit.alive, WIDTH):
        battle.front[first // WIDTH] = 0
    for rank in range(unit.alive):
        nth(battle, unit, rank).foe = NOBODY
    for enemy in army(battle, 1 - unit.side):
        for rank in range(unit.alive * in_combat(enemy, unit.combat)):
            model = nth(battle, unit, rank)
            free = model.foe == NOBODY
            if free and between(model, nearest_model(battle, enemy, model.x, model.y)) <= CONTACT:
                model.foe = enemy.number
                battle.front[rank // WIDTH] |= 1 << rank % WIDTH
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        for first in range(0, unit.alive * (model.foe == NOBODY), WIDTH):
            reach = model.kit.radius + _SUPPORT
            mates = bases.overlapped(battle.bases, unit.lead + first, reach, model.x, model.y)
            mates &= battle.front[first // WIDTH]
            if mates:
                model.foe = nth(battle, unit, first + bits.lowest(mates)).foe


@kernel
def _engage(battle: Battle, unit: Unit) -> int:
    """Give an Initiative to the models that fight, and 0 to the rest. The steps in use, as bits."""
    _find_foes(battle, unit)
    steps, unit.halted = 0, not mobile(battle, unit)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        initiative = model.kit.i + (unit.charged and has(model.kit.rules, Skill.FURIOUS_CHARGE))
        stumbles = unit.slowed and not has(model.kit.rules, Skill.ASSAULT_GRENADES)
        if stumbles or has(model.kit.melee_rules, Quality.POWER_FIST):
            initiative = 1
        fights = model.foe != NOBODY and model.kit.ws > 0 and unit.kind != Kind.VEHICLE
        model.initiative = min(initiative, 10) * fights
        steps |= 1 << model.initiative
    return steps


@kernel
def needed_to_strike(battle: Battle, kit: Kit, target: Unit) -> int:
    """A vehicle with no Weapon Skill is as hard to hit as it went fast."""
    if target.kind != Kind.VEHICLE:
        return to_strike(kit.ws, target.weapon_skill)
    still = target.immobilised or not target.moved
    return 1 if still else 4 if target.moved <= WALK else 6


@inline_kernel
def grenade(kit: Kit) -> tuple[int, int]:
    """The Strength of its best one against a vehicle, or 0; and how that penetrates."""
    if has(kit.rules, Skill.MELTA_BOMBS):
        return _MELTA_BOMB, odds.TWO_DICE
    frag = has(kit.rules, Skill.ASSAULT_GRENADES) or has(kit.rules, Skill.DEFENSIVE_GRENADES)
    return _KRAK if has(kit.rules, Skill.KRAK_GRENADES) else _FRAG * frag, 0


@kernel
def _choose_grenade(battle: Battle, kit: Kit, target: Unit, count: int, needed: int) -> int:
    """If one does more than all its blows, make it `battle.blow` and give its roll to hit; else 0.

    A walker that can move is hit only on a 6.
    """
    blow, hull, (strength, how) = battle.blow, battle.models[target.typical].kit, grenade(kit)
    walks = target.kind == Kind.WALKER
    armour = hull.front if walks else hull.rear
    clamps = 6 if walks and not target.halted else needed
    blows = odds.against_armour(armour, blow.strength + blow.bonus, blow.rules, blow.penetration)
    bomb = odds.against_armour(armour, strength + blow.bonus, 0, how)
    if not strength or odds.chance(clamps) * bomb <= count * odds.chance(needed) * blows:
        return 0
    blow.strength, blow.penetration, blow.rules = strength, how, 0
    return clamps


@kernel
def _strike(battle: Battle, unit: Unit, model: Model, target: Unit) -> None:
    dice, kit = dice_of(battle, unit), model.kit
    furious = unit.charged and has(kit.rules, Skill.FURIOUS_CHARGE)
    blow = harm.plain_blow(battle, min(kit.melee_strength + furious, 10))
    blow.melee, blow.ap, blow.rules = True, kit.melee_ap, kit.melee_rules
    blow.penetration = odds.TWO_DICE * (kit.kind == Kind.MONSTER)
    blow.penetration |= odds.RENDS * has(blow.rules, Quality.RENDING)
    blow.bonus, needed = has(kit.rules, Skill.TANK_HUNTERS), needed_to_strike(battle, kit, target)
    countering = unit.countering and has(kit.rules, Skill.COUNTER_ATTACK)
    count = kit.a + ((unit.charged and not unit.blunted) or countering)
    if armoured(target):
        clamps = _choose_grenade(battle, kit, target, count, needed)
        if clamps:
            count, needed = 1, clamps
    if dice.tracing:
        foe, step = nearest_model(battle, target, model.x, model.y), model.initiative
        note(dice, ATTACKS, model.label, foe.label, unit.charged, count, blow.strength, step)
    hated = has(kit.rules, Skill.PREFERRED_ENEMY) and target.kind != Kind.VEHICLE
    crafted = has(blow.rules, Quality.MASTER_CRAFTED)
    for _ in range(count):
        hits = d6(dice, model, Check.TO_STRIKE, needed) >= needed
        if not hits and (hated or crafted):
            hits, crafted = d6(dice, model, Check.TO_STRIKE_AGAIN, needed) >= needed, False
        if hits:
            harm.hit(battle, dice, model, target)


@kernel
def _strike_at_step(battle: Battle, unit: Unit, initiative: int) -> None:
    """Those who fall at this step are only removed after it, so they strike too."""
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        if model.initiative == initiative:
            foe = int(model.foe)
            if not in_combat(battle.units[foe], unit.combat):
                # Blows at a unit that is gone are lost, unless it has left a character behind.
                foe = nearest_foe(battle, unit)
                foe = foe if foe != NOBODY and battle.units[foe].independent else NOBODY
            if foe != NOBODY:
                _strike(battle, unit, model, battle.units[foe])


@part_kernel
def exchange_blows(battle: Battle, combat: int) -> None:
    steps = 0
    for unit in everyone(battle):
        if in_combat(unit, combat):
            steps |= _engage(battle, unit)
    battle.sides[0].wounds_dealt = battle.sides[1].wounds_dealt = 0
    for initiative in range(10, 0, -1):
        if has(steps, initiative):
            for unit in everyone(battle):
                if in_combat(unit, combat):
                    _strike_at_step(battle, unit, initiative)
            aftermath.settle(battle)
