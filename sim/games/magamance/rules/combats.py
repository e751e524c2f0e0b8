"""The course of each combat: reaction, blows, what becomes of the losers, and the moves after."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Skill
from sim.games.magamance.rules import aftermath, charges, harm, melee, morale, moves, steps
from sim.games.magamance.rules.losses import remove
from sim.games.magamance.rules.melee import in_combat, nearest_foe
from sim.games.magamance.rules.paces import mobile
from sim.games.magamance.rules.placing import KEEP_AWAY
from sim.games.magamance.rules.rolls import two_d6
from sim.games.magamance.rules.state import Ask, Battle, Place, Unit
from sim.games.magamance.rules.steps import Gait
from sim.games.magamance.rules.units import (
    armoured,
    army,
    asked_about,
    dice_of,
    everyone,
    fearless,
    has,
    on_table,
    rough_gap,
)
from sim.tabletop.geometry import heading, length

BEATEN = event("combat_lost", "{unit} loses the combat by {margin}", unit="unit", margin=int)
SWEPT = event("sweeping_advance", "{unit} is caught as it turns to run", unit="unit")
STANDS = event(
    "no_retreat", "{unit} cannot run, and takes {wounds} wounds", unit="unit", wounds=int
)
BREAKS_OFF = event("hit_and_run", "{unit} breaks off", unit="unit")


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
        if in_combat(friend, unit.combat) and friend.number != unit.number and not friend.fleeing:
            return False
    flight = roll(dice_of(battle, unit), 6) + unit.initiative
    for enemy in army(battle, 1 - unit.side):
        if (
            in_combat(enemy, unit.combat)
            and roll(dice_of(battle, enemy), 6) + enemy.initiative >= flight
        ):
            return True
    return False


@kernel
def _break(battle: Battle, combat: int, side: int, margin: int) -> None:
    for unit in army(battle, side):
        if in_combat(unit, combat) and not armoured(unit) and nearest_foe(battle, unit) != NOBODY:
            note(battle.fate, BEATEN, unit.label, margin)
            if fearless(battle, unit):
                _no_retreat(battle, unit, margin)
            else:
                unit.fleeing = not morale.keeps_nerve(battle, unit, -margin)
    for unit in army(battle, side):
        if in_combat(unit, combat) and unit.fleeing:
            if not _caught(battle, unit):
                morale.fall_back(battle, unit)
            elif has(unit.own_rules, Skill.KNOW_NO_FEAR):
                unit.fleeing = False
                _no_retreat(battle, unit, margin)
            else:
                note(battle.fate, SWEPT, unit.label)
                remove(battle, unit, Place.DESTROYED)


@kernel
def _fight(battle: Battle, combat: int) -> None:
    """A vehicle with no Weapon Skill strikes no blow back, and locks nobody."""
    for unit in army(battle, 1 - battle.active):
        if in_combat(unit, combat) and unit.reacts:
            charges.pile_in(battle, unit)
    warriors = 0  # a bit for each side that has more than vehicles here
    for unit in everyone(battle):
        warriors |= (in_combat(unit, combat) and unit.kind != Kind.VEHICLE) << unit.side
    melee.exchange_blows(battle, combat)
    for unit in everyone(battle):
        if in_combat(unit, combat):
            unit.fought = warriors == 3 and unit.kind != Kind.VEHICLE
            unit.combat *= unit.fought
    margin = battle.sides[0].wounds_dealt - battle.sides[1].wounds_dealt
    if margin:
        _break(battle, combat, int(margin > 0), abs(margin))


@kernel
def fight_all(battle: Battle) -> None:
    for unit in everyone(battle):
        unit.fought = False
    for unit in everyone(battle):
        if unit.combat and on_table(unit) and not unit.fought:
            _fight(battle, unit.combat)
    for unit in everyone(battle):
        unit.charged = unit.reacts = unit.countering = unit.slowed = unit.blunted = False


@kernel
def can_break_off(battle: Battle, unit: Unit) -> bool:
    locked = on_table(unit) and unit.combat != 0 and has(unit.all_rules, Skill.HIT_AND_RUN)
    return locked and nearest_foe(battle, unit) != NOBODY and mobile(battle, unit)


@kernel
def may_break_off(battle: Battle, unit: Unit) -> bool:
    return asked_about(battle, unit, Ask.HIT_AND_RUN)


@kernel
def break_off(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """Hit and Run: on an Initiative test, up to 3D6 toward (x, y), if that takes it clear."""
    if not may_break_off(battle, unit):
        return False
    dice, battle.moment.answered = dice_of(battle, unit), True
    if roll(dice, 6) <= min(unit.initiative, 5):
        inches = float(two_d6(dice) + roll(dice, 6))
        dx, dy = heading(x - unit.x, y - unit.y)
        far = min(inches, length(x - unit.x, y - unit.y))
        if steps.plan(battle, unit, unit.x + dx * far, unit.y + dy * far, inches, KEEP_AWAY, 0):
            note(dice, BREAKS_OFF, unit.label)
            unit.combat, unit.fought = 0, False
            steps.commit(battle, unit, Gait.BREAK_OFF, inches)
    return True


@kernel
def pile_in_all(battle: Battle) -> None:
    """Units that then touch make the next turn's combats, and any other is free."""
    for second in range(2):
        for unit in army(battle, battle.active ^ second):
            if on_table(unit) and unit.combat:
                charges.pile_in(battle, unit)
    for unit in everyone(battle):
        unit.combat *= on_table(unit)
        if unit.combat:
            battle.combats += 1
            unit.combat = battle.combats
    for unit in army(battle, 0):
        for enemy in army(battle, 1):
            both = unit.combat and enemy.combat and rough_gap(unit, enemy) <= charges.CONTACT
            if both and charges.touches(battle, unit, enemy):
                charges.merge(battle, unit, enemy)
    free_the_unopposed(battle)


@kernel
def free_the_unopposed(battle: Battle) -> None:
    """Those with no enemy left in their combat. A stray blast may have killed the last one."""
    for unit in everyone(battle):
        if unit.combat and nearest_foe(battle, unit) == NOBODY:
            unit.combat = 0


@kernel
def can_consolidate(battle: Battle, unit: Unit) -> bool:
    free = on_table(unit) and not (unit.combat or unit.fleeing)
    return unit.fought and free and mobile(battle, unit)


@kernel
def may_consolidate(battle: Battle, unit: Unit) -> bool:
    return asked_about(battle, unit, Ask.CONSOLIDATION)


@kernel
def consolidate(battle: Battle, unit: Unit, x: float, y: float, manner: int) -> bool:
    """Toward (x, y), by the D6 inches in `battle.moment`."""
    if not may_consolidate(battle, unit):
        return False
    battle.moment.answered = True
    moves.travel(battle, unit, x, y, battle.moment.inches, Gait.CONSOLIDATION, manner)
    return True
