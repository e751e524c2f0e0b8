"""What a bot expects of a volley or a charge, in points' worth of the enemy. No dice are rolled."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.basic.memory import Memory, errand
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Objective, Quality, Skill
from sim.games.magamance.rules import melee, odds, paces, shots, sight, volleys
from sim.games.magamance.rules.odds import chance
from sim.games.magamance.rules.rolls import to_hit, to_strike
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import (
    armoured,
    army,
    enemies_around,
    has,
    nth,
    on_table,
    relentless,
    rough_gap,
    scoring,
)
from sim.tabletop.geometry import crosses_circle


@kernel
def fire_worth(battle: Battle, unit: Unit, target: Unit, inches: float, moved: bool) -> float:
    firer, victim = battle.models[unit.typical], battle.models[target.typical]
    armour, lost = volleys.armour_seen(target, victim, unit.x, unit.y), 0.0
    for battery in span(unit.batteries, 0, unit.battery_count):
        gun = battle.laws.guns[battery.gun]
        count = battery.count * odds.shots(gun, inches, not moved or relentless(firer))
        if count:
            worth = odds.gun_worth(
                gun, firer.kit, target, victim.kit, armour, inches, target.shelter
            )
            lost += count * worth
    return min(lost * chance(to_hit(firer.kit.bs)) / target.alive, 1.0) * target.worth


@kernel
def _blows_worth(model: Model, target: Unit, victim: Model, charging: bool) -> float:
    kit, hits = model.kit, chance(to_strike(model.kit.ws, target.weapon_skill))
    strength = kit.melee_strength + (charging and has(kit.rules, Skill.FURIOUS_CHARGE))
    blows, rules = (kit.a + charging) * hits, kit.melee_rules
    if not armoured(target):
        return blows * odds.against_flesh(
            victim.kit, target.toughness, strength, kit.melee_ap, rules, NO_SAVE
        )
    walks, (bomb, bursts) = target.kind == Kind.WALKER, melee.grenade(kit)
    armour = victim.kit.front if walks else victim.kit.rear
    how = odds.TWO_DICE * (kit.kind == Kind.MONSTER) | odds.RENDS * has(rules, Quality.RENDING)
    clamped = (1 / 6 if walks else hits) * odds.against_armour(armour, bomb, 0, bursts)
    return max(blows * odds.against_armour(armour, strength, rules, how), clamped)


@kernel
def melee_worth(battle: Battle, unit: Unit, target: Unit, charging: bool) -> float:
    if unit.kind == Kind.VEHICLE:
        return 0.0
    victim = battle.models[target.typical]
    lost = _blows_worth(nth(battle, unit, 0), target, victim, charging)
    lost += (unit.alive - 1) * _blows_worth(battle.models[unit.typical], target, victim, charging)
    return min(lost / target.alive, 1.0) * target.worth


@kernel
def priority(battle: Battle, memory: Memory, target: Unit) -> float:
    """How much more than its points the mission makes a target worth."""
    if battle.terms.objective >= Objective.CAPTURE:
        carrying = target.cargo != NOBODY
        worth = 0.3 if target.fleeing else 1.5 if scoring(target) else 2.5 if carrying else 1.0
        return worth * (5 if errand(memory, target).on_marker else 1)
    if battle.terms.objective == Objective.DESTRUCTION:
        return target.points / max(target.worth, 1.0)
    return 0.5 + 100 / max(target.worth, 20.0)  # a kill point costs least from a small unit


@kernel
def best_target(battle: Battle, memory: Memory, unit: Unit, moved: bool) -> tuple[int, float]:
    best, most = NOBODY, 0.0
    unsighted = shots.indirect(battle.models[unit.typical].kit.gun_rules)
    for enemy in army(battle, 1 - unit.side):
        inches = max(rough_gap(unit, enemy) + 0.7 * unit.spread, 1.0)
        if on_table(enemy) & (enemy.combat == 0) & (inches <= unit.longest):
            worth = fire_worth(battle, unit, enemy, inches, moved) * priority(battle, memory, enemy)
            if battle.night:
                worth *= min(max(1.1 - inches / (12 * battle.laws.base.night_sight), 0.0), 1.0)
            worth *= 1 + 6 / (6 + inches)  # what is near is a threat
            if worth > most and (unsighted or sight.in_view(battle, unit, enemy)):
                best, most = enemy.number, worth
    return best, most


@kernel
def any_target(battle: Battle, memory: Memory, unit: Unit) -> int:
    """When none looks worth it at a glance: the best one that any of its models could hurt."""
    best, most, longest = NOBODY, 0.0, 0.0
    for rank in range(unit.alive):
        longest = max(longest, nth(battle, unit, rank).kit.longest)
    for enemy in army(battle, 1 - unit.side):
        inches = max(rough_gap(unit, enemy), 1.0)
        if on_table(enemy) & (enemy.combat == 0) & (inches <= longest):
            worth = fire_worth(battle, unit, enemy, inches, unit.moved > 0) + 1 / inches
            worth *= priority(battle, memory, enemy)
            if worth > most and volleys.could_hurt(battle, unit, enemy):
                best, most = enemy.number, worth
    return best


@inline_kernel
def _in_the_way(battle: Battle, memory: Memory, unit: Unit, enemy: Unit) -> bool:
    marker = battle.terms.markers[errand(memory, unit).marker]
    dx, dy = marker.x - unit.x, marker.y - unit.y
    return crosses_circle(dx, dy, enemy.x - unit.x, enemy.y - unit.y, enemy.spread)


@kernel
def best_charge(battle: Battle, memory: Memory, unit: Unit, reach: float) -> int:
    """Among the enemies that look within `reach`. A unit late for its marker lets others be."""
    best, most = NOBODY, 0.0
    busy = errand(memory, unit).hurried and scoring(unit) and errand(memory, unit).marker != NOBODY
    daring = memory.doctrines[unit.side].charge_odds * (0.5 if unit.brawler else 1.0)
    for index in range(enemies_around(battle, unit, reach + unit.spread)):
        enemy = battle.units[battle.found[index]]
        near = rough_gap(unit, enemy) <= reach
        if near and (
            not busy or errand(memory, enemy).on_marker or _in_the_way(battle, memory, unit, enemy)
        ):
            dealt = melee_worth(battle, unit, enemy, True)
            taken = melee_worth(battle, enemy, unit, False) * (0.5 if enemy.combat else 1.0)
            worth = dealt * priority(battle, memory, enemy) / (6 + max(rough_gap(unit, enemy), 0.0))
            if dealt >= daring * taken and worth > most:
                best, most = enemy.number, worth
    return best


@kernel
def prey(battle: Battle, memory: Memory, unit: Unit) -> int:
    """The enemy to close with: near, and one that this unit can hurt."""
    best, most = NOBODY, 0.0
    for enemy in army(battle, 1 - unit.side):
        if on_table(enemy):
            if unit.brawler:
                worth = melee_worth(battle, unit, enemy, True)
            else:
                worth = fire_worth(battle, unit, enemy, 1.0, False) * (0.3 if enemy.combat else 1.0)
            worth = (worth * priority(battle, memory, enemy) + 0.1) / (
                6 + max(rough_gap(unit, enemy), 0.0)
            ) ** 2
            if worth > most:
                best, most = enemy.number, worth
    return best


@kernel
def menace(battle: Battle, memory: Memory, unit: Unit) -> tuple[int, float]:
    """An enemy whose charge it fears, or NOBODY; and how far it is out of that one's reach."""
    number, least = NOBODY, paces.pace(unit)
    daring = memory.doctrines[unit.side].charge_odds
    for enemy in army(battle, 1 - unit.side):
        if on_table(enemy) and enemy.brawler and not (enemy.combat or enemy.fleeing):
            spare = rough_gap(unit, enemy) - paces.pace(enemy) - paces.charge_range(enemy)
            if spare < least and daring * melee_worth(battle, enemy, unit, True) > 2 * melee_worth(
                battle, unit, enemy, False
            ):
                number, least = enemy.number, spare
    return number, least


@kernel
def ducks(battle: Battle, memory: Memory, unit: Unit, firer: Unit, cover: int) -> bool:
    """A unit that holds a marker goes to ground, if that saves more than its next turn is worth."""
    free = not (unit.pinned or memory.doctrines[unit.side].idle)
    if not (errand(memory, unit).on_marker and scoring(unit) and free):
        return False
    if battle.turn < battle.laws.rules.turns - 1:
        return False
    better = 2 < cover <= battle.models[unit.typical].kit.save
    lost = fire_worth(battle, firer, unit, max(rough_gap(firer, unit), 1.0), firer.moved > 0)
    return better and lost / (cover - 1) > 0.05 * unit.worth
