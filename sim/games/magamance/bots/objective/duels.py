"""What one unit is expected to do to another, kept until either changes. No dice are rolled."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective.mind import (
    FRONT,
    MAX_TIERS,
    REMEMBERED,
    SIDE,
    Arms,
    Duel,
    Mind,
)
from sim.games.magamance.ids import NO_SAVE, Kind, Quality, Skill
from sim.games.magamance.rules import melee, odds
from sim.games.magamance.rules.odds import RENDS, TWO_DICE, chance
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.rolls import to_strike
from sim.games.magamance.rules.state import Battle, Kit, Unit
from sim.games.magamance.rules.units import armoured, has

_ONE_HIGHER = 1.35  # what +1 on the damage table adds to a hit
_SWEEP = 1.3  # what breaking the enemy adds to the harm of a combat that is won


@inline_kernel
def worth_of(arms: Arms, harm: float) -> float:
    """Harm is a mean, so it takes twice a unit to be sure of destroying it."""
    harm = min(harm, 2.0)
    lost = harm - 0.25 * harm * harm
    return lost * (arms.stake + arms.bounty * (arms.frailty + (1 - arms.frailty) * lost * lost))


@inline_kernel
def _felt(victim: Kit, strength: int, ap: int) -> float:
    """The share of wounds that it does not shrug off."""
    numb = has(victim.rules, Skill.FEEL_NO_PAIN) and ap > 2 and strength < 2 * victim.t
    return (0.5 if numb else 1.0) * (0.7 if has(victim.rules, Skill.REANIMATION) else 1.0)


@kernel
def _work_out_fire(battle: Battle, mind: Mind, unit: Unit, target: Unit, duel: Duel) -> None:
    arms, firer = mind.arms[unit.number], battle.models[unit.typical].kit
    victim, per_model = battle.models[target.typical].kit, 1 / mind.arms[target.number].bulk
    bare = covered = 0.0
    for number in range(arms.tier_count):
        tier = arms.tiers[number]
        gun = battle.laws.guns[tier.gun]
        through = 1.0 if odds.ignores_cover(gun.rules) else 0.5
        if armoured(target):
            scale = per_model * (_ONE_HIGHER if gun.ap == 1 else 1.0)
            scale *= _ONE_HIGHER if has(victim.rules, Skill.OPEN_TOPPED) else 1.0
            for facing in range(3):
                armour = victim.front if facing == FRONT else victim.side
                armour = victim.rear if facing > SIDE else armour
                harm = odds.gun_worth(gun, firer, target, victim, armour, gun.range, NO_SAVE)
                if tier.melting:
                    harm = odds.gun_worth(gun, firer, target, victim, armour, 0.0, NO_SAVE) - harm
                duel.fire[facing * MAX_TIERS + number] = harm * scale
        elif tier.melting:
            duel.fire[number] = 0.0
        else:
            harm = odds.gun_worth(gun, firer, target, victim, 0, gun.range, NO_SAVE)
            duel.fire[number] = harm * per_model * _felt(victim, gun.strength, gun.ap)
            through = min(through / (1 - chance(odds.best_save(victim, gun.ap, NO_SAVE))), 1.0)
        bare += duel.fire[number] * tier.hits[0]
        covered += duel.fire[number] * tier.hits[0] * through
    duel.covered, duel.charging = covered / bare if bare else 0.5, -1.0


@inline_kernel
def past_cover(duel: Duel, save: int) -> float:
    """The share of its fire's harm that such a cover save lets through."""
    return 1 - 2 * (1 - duel.covered) * chance(save)


@inline_kernel
def terrain_save(battle: Battle, unit: Unit) -> int:
    return max(battle.laws.base.cover - has(unit.own_rules, Skill.STEALTH), 2)


@inline_kernel
def duel_of(battle: Battle, mind: Mind, unit: Unit, target: Unit) -> Duel:
    row = unit.side * REMEMBERED + (unit.number & REMEMBERED - 1)
    duel = mind.duels[row * REMEMBERED + (target.number & REMEMBERED - 1)]
    stamp, target_stamp = mind.arms[unit.number].stamp, mind.arms[target.number].stamp
    if duel.stamp != stamp or duel.target_stamp != target_stamp:
        duel.stamp, duel.target_stamp = stamp, target_stamp
        _work_out_fire(battle, mind, unit, target, duel)
    return duel


@kernel
def _blows(kit: Kit, target: Unit, victim: Kit, charging: bool) -> float:
    """Models lost to one fighter, who is taken to hit a vehicle."""
    strength = kit.melee_strength + (charging and has(kit.rules, Skill.FURIOUS_CHARGE))
    attacks = kit.a + (1.0 if charging else 0.5 * has(kit.rules, Skill.COUNTER_ATTACK))
    hits = 1.0 if target.kind == Kind.VEHICLE else chance(to_strike(kit.ws, target.weapon_skill))
    hits *= 2 - hits if has(kit.rules, Skill.PREFERRED_ENEMY) else 1.0
    if not armoured(target):
        harm = odds.against_flesh(
            victim, target.toughness, strength, kit.melee_ap, kit.melee_rules, NO_SAVE
        )
        return attacks * hits * harm * _felt(victim, strength, kit.melee_ap)
    armour = victim.front if target.kind == Kind.WALKER else victim.rear
    how = TWO_DICE * (kit.kind == Kind.MONSTER) | RENDS * has(kit.melee_rules, Quality.RENDING)
    hunter, (bomb, bursts) = has(kit.rules, Skill.TANK_HUNTERS), melee.grenade(kit)
    grenade = odds.against_armour(armour, bomb + hunter, 0, bursts) if bomb else 0.0
    grenade /= 6 if target.kind == Kind.WALKER else 1
    return max(attacks * hits * odds.against_armour(armour, strength + hunter, 0, how), grenade)


@kernel
def blows_of(battle: Battle, mind: Mind, unit: Unit, target: Unit, charging: bool) -> float:
    """The harm of one round."""
    if unit.kind == Kind.VEHICLE:
        return 0.0
    duel = duel_of(battle, mind, unit, target)
    if duel.charging < 0:
        arms, victim = mind.arms[unit.number], battle.models[target.typical].kit
        engaged = min((8 + target.alive) / unit.alive, 1.0) / mind.arms[target.number].bulk
        duel.charging = duel.standing = 0.0
        for fighters in span(arms.fighters, 0, arms.fighter_count):
            kit = battle.models[fighters.model].kit
            duel.charging += engaged * fighters.count * _blows(kit, target, victim, True)
            duel.standing += engaged * fighters.count * _blows(kit, target, victim, False)
    harm = duel.charging if charging else duel.standing
    if target.kind == Kind.VEHICLE and target.moved:
        return harm / (2 if target.moved <= WALK else 6)
    return harm


@kernel
def combat(
    battle: Battle, mind: Mind, unit: Unit, target: Unit, charging: bool
) -> tuple[float, float]:
    """The harm that the unit deals and takes in a round. The quicker strike first."""
    dealt = blows_of(battle, mind, unit, target, charging)
    if target.kind == Kind.VEHICLE:
        return dealt, 0.0
    taken = blows_of(battle, mind, target, unit, False) * (0.4 if charging and target.combat else 1)
    initiative = unit.initiative + (charging and has(unit.own_rules, Skill.FURIOUS_CHARGE))
    if charging and target.shelter < NO_SAVE and not has(unit.own_rules, Skill.ASSAULT_GRENADES):
        initiative = 1
    if initiative > target.initiative:
        taken *= max(1 - 0.8 * dealt, 0.1)
    elif initiative < target.initiative:
        dealt *= max(1 - 0.8 * taken, 0.1)
    if dealt * target.alive > taken * unit.alive:
        return dealt * _SWEEP, taken
    return dealt, taken * _SWEEP


@kernel
def charge_worth(battle: Battle, mind: Mind, unit: Unit, target: Unit, soon: bool) -> float:
    """One that comes `soon` also keeps both units from whatever else they are about to do."""
    stance, own, other = mind.stances[unit.side], mind.arms[unit.number], mind.arms[target.number]
    dealt, taken = combat(battle, mind, unit, target, True)
    rounds = 1.0 if target.kind == Kind.VEHICLE else stance.book.ferocity
    gain, loss = worth_of(other, rounds * dealt), worth_of(own, rounds * taken)
    if soon and target.kind != Kind.VEHICLE and not (target.combat or target.fleeing):
        first = other.charger < 0 or other.charger == unit.number
        gain += 0.5 * other.best * (first and taken < 0.5 and not target.brawler)
        loss += 0.5 * own.best * (dealt < 0.5 and not unit.brawler)
    return gain - loss * stance.book.charge_odds * max(stance.caution, 0.7)
