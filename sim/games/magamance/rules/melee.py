"""Charges, blows in order of Initiative, and what becomes of the losers."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.core.kernels.lanes import WIDTH
from sim.games.magamance.bots import judgement
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Quality, Skill
from sim.games.magamance.rules import aftermath, bases, harm, morale, moves, placing
from sim.games.magamance.rules.losses import remove
from sim.games.magamance.rules.rolls import Check, Nerve, d6, holds, to_strike, two_d6
from sim.games.magamance.rules.state import Battle, Model, Place, Unit
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    between,
    dice_of,
    everyone,
    fearless,
    gap,
    has,
    nearest_model,
    nth,
    on_table,
    rough_gap,
)
from sim.tabletop.events import drawn
from sim.tabletop.geometry import bearing, heading, within
from sim.tabletop.ground import ROUGH
from sim.tabletop.rects import nearest_part, nearest_point

CHARGES = event("charge", "{unit} charges {target}", unit="unit", target="unit")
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
BEATEN = event("combat_lost", "{unit} loses the combat by {margin}", unit="unit", margin=int)
SWEPT = event("sweeping_advance", "{unit} is caught as it turns to run", unit="unit")
STANDS = event(
    "no_retreat", "{unit} cannot run, and takes {wounds} wounds", unit="unit", wounds=int
)
BREAKS_OFF = event("hit_and_run", "{unit} breaks off", unit="unit")

_CONTACT = 0.1
_SUPPORT = 2.0  # inches from a squadmate in contact


@kernel
def _reach_contact(battle: Battle, unit: Unit, model: Model, foe: Model, inches: float) -> bool:
    """Try round the foe's base, the near side first."""
    dx, dy = heading(model.x - foe.x, model.y - foe.y)
    apart = model.kit.radius + foe.kit.radius
    for turn in range(6):
        cosine, sine = bearing((turn + 1) // 2 * 60)
        sine *= 1 - 2 * (turn & 1)
        x, y = foe.x + (dx * cosine - dy * sine) * apart, foe.y + (dx * sine + dy * cosine) * apart
        if within(x - model.x, y - model.y, inches) and placing.fits(
            battle, model.kit.radius, x, y
        ):
            moves.step(battle, unit, model, x, y)
            return True
    return False


@kernel
def _close_in(battle: Battle, unit: Unit, target: Unit, inches: float) -> None:
    placing.survey(battle, unit, unit.x, unit.y, unit.spread + inches, 0.0, 0)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        foe = nearest_model(battle, target, model.x, model.y)
        if between(model, foe) > _CONTACT:
            bases.lift(battle.bases, model.slot)
            too_far = between(model, foe) > inches + _CONTACT
            if too_far or not _reach_contact(battle, unit, model, foe, inches):
                dx, dy = heading(model.x - foe.x, model.y - foe.y)
                apart = 3 * model.kit.radius + foe.kit.radius
                moves.approach(battle, unit, model, foe.x + dx * apart, foe.y + dy * apart, inches)
    moves.finish(battle, unit)


@kernel
def _foe(battle: Battle, unit: Unit) -> int:
    """The nearest enemy unit in the same combat, or NOBODY."""
    number, least = NOBODY, FAR
    for enemy in army(battle, 1 - unit.side):
        if enemy.combat == unit.combat and on_table(enemy) and rough_gap(unit, enemy) < least:
            number, least = enemy.number, rough_gap(unit, enemy)
    return number


@kernel
def _pile_in(battle: Battle, unit: Unit) -> None:
    foe = _foe(battle, unit)
    if foe != NOBODY and (not armoured(unit) or moves.mobile(battle, unit)):
        _close_in(battle, unit, battle.units[foe], moves.WALK)


@kernel
def _engage(battle: Battle, unit: Unit, target: Unit) -> int:
    """Give an Initiative to the models that fight, and 0 to the rest. The steps in use, as bits."""
    steps = 0
    for first in range(0, unit.alive, WIDTH):
        battle.front[first // WIDTH] = 0
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        touching = between(model, nearest_model(battle, target, model.x, model.y)) <= _CONTACT
        battle.front[rank // WIDTH] |= touching << rank % WIDTH
    for rank in range(unit.alive):
        model, mates = nth(battle, unit, rank), 0
        for first in range(0, unit.alive, WIDTH):
            reach = model.kit.radius + _SUPPORT
            near = bases.overlapped(battle.bases, unit.lead + first, reach, model.x, model.y)
            mates |= near & battle.front[first // WIDTH]
        fights = mates != 0
        initiative = model.kit.i + (unit.charged and has(model.kit.rules, Skill.FURIOUS_CHARGE))
        stumbles = unit.slowed and not has(model.kit.rules, Skill.ASSAULT_GRENADES)
        if stumbles or has(model.kit.melee_rules, Quality.POWER_FIST):
            initiative = 1
        model.initiative = min(initiative, 10) * (fights and model.kit.ws > 0)
        steps |= 1 << model.initiative
    return steps


@kernel
def _strike(battle: Battle, unit: Unit, model: Model, target: Unit) -> None:
    dice, kit, victim = dice_of(battle, unit), model.kit, battle.models[target.typical]
    furious = unit.charged and has(kit.rules, Skill.FURIOUS_CHARGE)
    blow = harm.plain_blow(battle, min(kit.melee_strength + furious, 10))
    blow.melee, blow.ap, blow.rules = True, kit.melee_ap, kit.melee_rules
    blow.extra_die, blow.bonus = kit.kind == Kind.MONSTER, has(kit.rules, Skill.TANK_HUNTERS)
    needed, rerolls = to_strike(kit.ws, victim.kit.ws), has(kit.rules, Skill.PREFERRED_ENEMY)
    if target.kind == Kind.VEHICLE:
        still = victim.immobilised or not target.moved
        needed, rerolls = 1 if still else 4 if target.moved <= moves.WALK else 6, False
    count = kit.a + (unit.charged or (unit.countering and has(kit.rules, Skill.COUNTER_ATTACK)))
    if dice.tracing:
        foe = nearest_model(battle, target, model.x, model.y)
        note(
            dice,
            ATTACKS,
            model.label,
            foe.label,
            unit.charged,
            count,
            blow.strength,
            model.initiative,
        )
    for _ in range(count):
        if d6(dice, model, Check.TO_STRIKE, needed) >= needed or (
            rerolls and d6(dice, model, Check.TO_STRIKE_AGAIN, needed) >= needed
        ):
            harm.hit(battle, dice, model, target)


@kernel
def _strike_at_step(battle: Battle, unit: Unit, target: Unit, initiative: int) -> None:
    """Those who fall at this step are only removed after it, so they strike too."""
    for rank in range(unit.alive):
        if nth(battle, unit, rank).initiative == initiative:
            _strike(battle, unit, nth(battle, unit, rank), target)


@kernel
def _assault_vehicle(battle: Battle, unit: Unit, vehicle: Unit) -> None:
    """It strikes no blow back, and nobody is locked."""
    steps = _engage(battle, unit, vehicle)
    for initiative in range(10, 0, -1):
        if has(steps, initiative):
            _strike_at_step(battle, unit, vehicle, initiative)
    aftermath.settle(battle)


@kernel
def charge(battle: Battle, unit: Unit, target: Unit) -> None:
    inches, needed = moves.charge_range(unit), gap(battle, unit, target)
    if needed > inches:
        return
    foe = nearest_model(battle, target, unit.x, unit.y)
    first = nearest_model(battle, unit, foe.x, foe.y)
    if moves.meets(battle.table, placing.barred(battle, unit), first.x, first.y, foe.x, foe.y, 0.0):
        return
    rough = moves.wades(battle, unit, ROUGH | moves.DANGEROUS, foe.x - first.x, foe.y - first.y)
    if rough and unit.kind != Kind.BIKE:
        inches *= moves.difficult_roll(battle, unit) / moves.WALK
    if needed > inches:
        return
    note(battle.fate, CHARGES, unit.label, target.label)
    unit.charged, unit.slowed = True, rough and not (target.combat or target.pinned)
    _close_in(battle, unit, target, inches)
    if not (on_table(unit) and on_table(target)):
        return
    if target.kind == Kind.VEHICLE:
        _assault_vehicle(battle, unit, target)
        return
    if target.fleeing:
        if not (has(target.own_rules, Skill.KNOW_NO_FEAR) or morale.keeps_nerve(battle, target, 0)):
            remove(battle, target, Place.DESTROYED)
            return
        morale.regroup(battle, target)
    if not target.combat:
        battle.combats += 1
        target.combat, target.pinned, target.reacts = battle.combats, 0, True
        if has(target.any_rules, Skill.COUNTER_ATTACK):
            target.countering = holds(battle, target, Nerve.COUNTER_ATTACK, 0)
    unit.combat = target.combat


@inline_kernel
def _in(unit: Unit, combat: int) -> bool:
    return unit.combat == combat and on_table(unit)


@kernel
def _exchange_blows(battle: Battle, combat: int) -> None:
    steps = 0
    for unit in army(battle, 1 - battle.active):
        if _in(unit, combat) and unit.reacts:
            _pile_in(battle, unit)
    for unit in everyone(battle):
        if _in(unit, combat) and _foe(battle, unit) != NOBODY:
            steps |= _engage(battle, unit, battle.units[_foe(battle, unit)])
    battle.sides[0].wounds_dealt = battle.sides[1].wounds_dealt = 0
    for initiative in range(10, 0, -1):
        if has(steps, initiative):
            for unit in everyone(battle):
                if _in(unit, combat) and _foe(battle, unit) != NOBODY:
                    _strike_at_step(battle, unit, battle.units[_foe(battle, unit)], initiative)
            aftermath.settle(battle)


@kernel
def _no_retreat(battle: Battle, unit: Unit, margin: int) -> None:
    note(battle.fate, STANDS, unit.label, margin)
    harm.plain_blow(battle, 0)
    for _ in range(margin):
        harm.wound(battle, unit, NO_SAVE)
    aftermath.settle(battle)


@kernel
def _caught(battle: Battle, unit: Unit) -> bool:
    """A sweeping advance, by winners whom no other unit holds in combat."""
    for friend in army(battle, unit.side):
        if _in(friend, unit.combat) and friend.number != unit.number and not friend.fleeing:
            return False
    flight = roll(dice_of(battle, unit), 6) + battle.models[unit.typical].kit.i
    for enemy in army(battle, 1 - unit.side):
        speed = battle.models[enemy.typical].kit.i
        if _in(enemy, unit.combat) and roll(dice_of(battle, enemy), 6) + speed >= flight:
            return True
    return False


@kernel
def _break(battle: Battle, combat: int, side: int, margin: int) -> None:
    for unit in army(battle, side):
        if _in(unit, combat) and not armoured(unit) and _foe(battle, unit) != NOBODY:
            note(battle.fate, BEATEN, unit.label, margin)
            if fearless(unit):
                _no_retreat(battle, unit, margin)
            else:
                unit.fleeing = not morale.keeps_nerve(battle, unit, -margin)
    for unit in army(battle, side):
        if _in(unit, combat) and unit.fleeing:
            if not _caught(battle, unit):
                morale.fall_back(battle, unit)
            elif has(unit.own_rules, Skill.KNOW_NO_FEAR):
                unit.fleeing = False
                _no_retreat(battle, unit, margin)
            else:
                note(battle.fate, SWEPT, unit.label)
                remove(battle, unit, Place.DESTROYED)


@kernel
def _hit_and_run(battle: Battle, unit: Unit, foe: Unit) -> None:
    """A bot leaves to charge again on its own turn, or to get out of a losing fight."""
    dice = dice_of(battle, unit)
    losing = judgement.melee_worth(battle, unit, foe, False) < judgement.melee_worth(
        battle, foe, unit, False
    )
    wishes = (losing or unit.side != battle.active) and not battle.sides[unit.side].doctrine.idle
    wishes = wishes and moves.mobile(battle, unit)
    if wishes and roll(dice, 6) <= min(battle.models[unit.typical].kit.i, 5):
        note(dice, BREAKS_OFF, unit.label)
        unit.combat = 0
        inches = two_d6(dice) + roll(dice, 6)
        dx, dy = heading(unit.x - foe.x, unit.y - foe.y)
        far = inches if losing else min(inches, moves.WALK)
        moves.shift(battle, unit, unit.x + dx * far, unit.y + dy * far, inches, 0)


@kernel
def _consolidate(battle: Battle, unit: Unit) -> None:
    """Toward its marker or its next prey, or else back toward its own lines."""
    unit.combat = 0
    if battle.sides[unit.side].doctrine.idle or not moves.mobile(battle, unit):
        return
    x, y = nearest_point(
        nearest_part(battle.terms.orders[unit.side].home, unit.x, unit.y), unit.x, unit.y
    )
    prey = judgement.prey(battle, unit) if unit.brawler else NOBODY
    if unit.marker != NOBODY:
        x, y = battle.terms.markers[unit.marker].x, battle.terms.markers[unit.marker].y
    elif prey != NOBODY:
        x, y = battle.units[prey].x, battle.units[prey].y
    moves.advance(battle, unit, x, y, roll(dice_of(battle, unit), 6), False)


@kernel
def _fight(battle: Battle, combat: int) -> None:
    _exchange_blows(battle, combat)
    margin = battle.sides[0].wounds_dealt - battle.sides[1].wounds_dealt
    if margin:
        _break(battle, combat, int(margin > 0), abs(margin))
    for unit in everyone(battle):
        if _in(unit, combat) and has(unit.all_rules, Skill.HIT_AND_RUN):
            foe = _foe(battle, unit)
            if foe != NOBODY:
                _hit_and_run(battle, unit, battle.units[foe])
    for second in range(2):
        for unit in army(battle, battle.active ^ second):
            if _in(unit, combat):
                unit.fought = True
                if _foe(battle, unit) == NOBODY:
                    _consolidate(battle, unit)
                else:
                    _pile_in(battle, unit)


@kernel
def fight_combats(battle: Battle) -> None:
    for unit in everyone(battle):
        unit.fought = False
    for unit in everyone(battle):
        if unit.combat and on_table(unit) and not unit.fought:
            _fight(battle, unit.combat)
    for unit in everyone(battle):
        unit.charged = unit.reacts = unit.countering = unit.slowed = False
