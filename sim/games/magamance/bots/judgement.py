"""What a bot expects of a volley or a charge, in points' worth of the enemy. No dice are rolled."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.magamance.ids import NO_SAVE, NOBODY, Fire, Kind, Objective, Quality, Skill
from sim.games.magamance.rules import harm, moves, sight
from sim.games.magamance.rules.rolls import kills_outright, to_hit, to_strike, to_wound
from sim.games.magamance.rules.state import Battle, Gun, Model, Unit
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

RAPID_RANGE = 12.0


@inline_kernel
def _chance(needed: int) -> float:
    return min(max(7 - needed, 0), 6) * (1 / 6)


@inline_kernel
def shots(gun: Gun, inches: float, steady: bool) -> int:
    """The rule for how many shots a gun has at this range; `steady` if it has not moved."""
    if inches > gun.range:
        return 0
    if gun.type == Fire.RAPID_FIRE:
        return 2 if inches <= RAPID_RANGE else int(steady)
    return gun.shots if steady or (gun.type != Fire.HEAVY and gun.type != Fire.ORDNANCE) else 0


@kernel
def _share_lost(
    victim: Model, armour: int, strength: int, ap: int, rules: int, cover: int
) -> float:
    """Of one model, to one hit. `armour` is 0 for a model that has Toughness."""
    if armour:
        pierces = _chance(armour - strength + 1)
        harms = 0.45 * pierces + 0.12 * (_chance(armour - strength) - pierces)
        return harms * (1 - _chance(cover))
    kit = victim.kit
    wounds = 0.5 if has(rules, Quality.SNIPER) else _chance(to_wound(strength, kit.t))
    save = min(kit.save if ap > kit.save else NO_SAVE, kit.invulnerable, cover)
    return wounds * (1 - _chance(save)) / (1 if kills_outright(strength, kit) else kit.w)


@kernel
def gun_worth(gun: Gun, victim: Model, crowd: int, armour: int, inches: float, cover: int) -> float:
    """Models lost to one shot, of `crowd` like the victim."""
    strength, hits = gun.strength, 1.0
    if has(gun.rules, Quality.MELTA) and 2 * inches <= gun.range:
        strength += 3 * (armour > 0)
    if has(gun.rules, Quality.LARGE_BLAST) or has(gun.rules, Quality.TEMPLATE):
        hits = min(crowd, 5.0)
    elif has(gun.rules, Quality.BLAST):
        hits = min(crowd, 2.0)
    cover = NO_SAVE if has(gun.rules, Quality.TEMPLATE) else cover
    return hits * _share_lost(victim, armour, strength, gun.ap, gun.rules, cover)


@inline_kernel
def armour_seen(battle: Battle, target: Unit, x: float, y: float) -> int:
    return (
        harm.armour_facing(target, battle.models[target.typical], x, y) if armoured(target) else 0
    )


@kernel
def fire_worth(battle: Battle, unit: Unit, target: Unit, inches: float, moved: bool) -> float:
    firer, victim = battle.models[unit.typical], battle.models[target.typical]
    armour, lost = armour_seen(battle, target, unit.x, unit.y), 0.0
    for battery in span(unit.batteries, 0, unit.battery_count):
        gun = battle.laws.guns[battery.gun]
        count = battery.count * shots(gun, inches, not moved or relentless(firer))
        if count:
            lost += count * gun_worth(gun, victim, target.alive, armour, inches, target.shelter)
    return min(lost * _chance(to_hit(firer.kit.bs)) / target.alive, 1.0) * target.worth


@kernel
def _blows_worth(model: Model, victim: Model, charging: bool) -> float:
    kit, armour, hits = model.kit, 0, _chance(to_strike(model.kit.ws, victim.kit.ws))
    strength = kit.melee_strength + (charging and has(kit.rules, Skill.FURIOUS_CHARGE))
    if victim.kit.kind >= Kind.WALKER:
        armour = victim.kit.front if victim.kit.kind == Kind.WALKER else victim.kit.rear
        strength += 3 * (kit.kind == Kind.MONSTER)
    return (
        (kit.a + charging) * hits * _share_lost(victim, armour, strength, kit.melee_ap, 0, NO_SAVE)
    )


@kernel
def melee_worth(battle: Battle, unit: Unit, target: Unit, charging: bool) -> float:
    if unit.kind == Kind.VEHICLE:
        return 0.0
    victim = battle.models[target.typical]
    lost = _blows_worth(nth(battle, unit, 0), victim, charging)
    lost += (unit.alive - 1) * _blows_worth(battle.models[unit.typical], victim, charging)
    return min(lost / target.alive, 1.0) * target.worth


@kernel
def priority(battle: Battle, target: Unit) -> float:
    """How much more than its points the mission makes a target worth."""
    if battle.terms.objective >= Objective.CAPTURE:
        carrying = target.cargo != NOBODY
        worth = 0.3 if target.fleeing else 1.5 if scoring(target) else 2.5 if carrying else 1.0
        return worth * (5 if target.on_marker else 1)
    if battle.terms.objective == Objective.DESTRUCTION:
        return target.points / max(target.worth, 1.0)
    return 0.5 + 100 / max(target.worth, 20.0)  # a kill point costs least from a small unit


@kernel
def best_target(battle: Battle, unit: Unit, moved: bool) -> tuple[int, float]:
    best, most = NOBODY, 0.0
    for enemy in army(battle, 1 - unit.side):
        inches = max(rough_gap(unit, enemy) + 0.7 * unit.spread, 1.0)
        if on_table(enemy) & (enemy.combat == 0) & (inches <= unit.longest):
            worth = fire_worth(battle, unit, enemy, inches, moved) * priority(battle, enemy)
            if battle.night:
                worth *= min(max(1.1 - inches / (12 * battle.laws.base.night_sight), 0.0), 1.0)
            worth *= 1 + 6 / (6 + inches)  # what is near is a threat
            if worth > most and sight.in_view(battle, unit, enemy):
                best, most = enemy.number, worth
    return best, most


@inline_kernel
def _in_the_way(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    marker = battle.terms.markers[unit.marker]
    dx, dy = marker.x - unit.x, marker.y - unit.y
    return crosses_circle(dx, dy, enemy.x - unit.x, enemy.y - unit.y, enemy.spread)


@kernel
def best_charge(battle: Battle, unit: Unit, reach: float) -> int:
    """Among the enemies that look within `reach`. A unit late for its marker lets others be."""
    best, most = NOBODY, 0.0
    busy = unit.hurried and scoring(unit) and unit.marker != NOBODY
    odds = battle.sides[unit.side].doctrine.charge_odds * (0.5 if unit.brawler else 1.0)
    for index in range(enemies_around(battle, unit, reach + unit.spread)):
        enemy = battle.units[battle.found[index]]
        near = rough_gap(unit, enemy) <= reach
        if near and (not busy or enemy.on_marker or _in_the_way(battle, unit, enemy)):
            dealt = melee_worth(battle, unit, enemy, True)
            taken = melee_worth(battle, enemy, unit, False) * (0.5 if enemy.combat else 1.0)
            worth = dealt * priority(battle, enemy) / (6 + max(rough_gap(unit, enemy), 0.0))
            if dealt >= odds * taken and worth > most:
                best, most = enemy.number, worth
    return best


@kernel
def prey(battle: Battle, unit: Unit) -> int:
    """The enemy to close with: near, and one that this unit can hurt."""
    best, most = NOBODY, 0.0
    for enemy in army(battle, 1 - unit.side):
        if on_table(enemy):
            if unit.brawler:
                worth = melee_worth(battle, unit, enemy, True)
            else:
                worth = fire_worth(battle, unit, enemy, 1.0, False) * (0.3 if enemy.combat else 1.0)
            worth = (worth * priority(battle, enemy) + 0.1) / (
                6 + max(rough_gap(unit, enemy), 0.0)
            ) ** 2
            if worth > most:
                best, most = enemy.number, worth
    return best


@kernel
def menace(battle: Battle, unit: Unit) -> tuple[int, float]:
    """An enemy whose charge it fears, or NOBODY; and how far it is out of that one's reach."""
    number, least = NOBODY, moves.pace(unit)
    odds = battle.sides[unit.side].doctrine.charge_odds
    for enemy in army(battle, 1 - unit.side):
        if on_table(enemy) and enemy.brawler and not (enemy.combat or enemy.fleeing):
            spare = rough_gap(unit, enemy) - moves.pace(enemy) - moves.charge_range(enemy)
            if spare < least and odds * melee_worth(battle, enemy, unit, True) > 2 * melee_worth(
                battle, unit, enemy, False
            ):
                number, least = enemy.number, spare
    return number, least


@kernel
def ducks(battle: Battle, unit: Unit, firer: Unit, cover: int) -> bool:
    """A unit that holds a marker goes to ground, if that saves more than its next turn is worth."""
    free = not (unit.pinned or battle.sides[unit.side].doctrine.idle)
    if not (unit.on_marker and scoring(unit) and free):
        return False
    if battle.turn < battle.laws.rules.turns - 1:
        return False
    better = 2 < cover <= battle.models[unit.typical].kit.save
    lost = fire_worth(battle, firer, unit, max(rough_gap(firer, unit), 1.0), firer.moved > 0)
    return better and lost / (cover - 1) > 0.05 * unit.worth
