"""What a hit from each kind of gun does to each enemy unit. It is worked out as either appears."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import Singles, each, load
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective.mind import (
    FRONT,
    MAX_EFFECTS,
    REAR,
    SIDE,
    STILL,
    STOPPED,
    UNIT_SLOTS,
    USUAL,
    Mind,
    Tier,
)
from sim.games.magamance.ids import NO_SAVE, NOBODY, Skill
from sim.games.magamance.rules import odds
from sim.games.magamance.rules.kits import Kit
from sim.games.magamance.rules.odds import chance
from sim.games.magamance.rules.shots import bursts
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import armoured, army, has

_ONE_HIGHER = 1.35  # what +1 on the damage table adds to a hit
_IN_A_CROWD = 3.1  # what a blast does there, against a yardstick that counts no near miss


@inline_kernel
def felt(victim: Kit, strength: int, ap: int) -> float:
    """The share of wounds that it does not shrug off."""
    numb = has(victim.rules, Skill.FEEL_NO_PAIN) and ap > 2 and strength < 2 * victim.t
    return (0.5 if numb else 1.0) * (0.7 if has(victim.rules, Skill.REANIMATION) else 1.0)


@kernel
def _work_out(battle: Battle, mind: Mind, number: int, target: Unit) -> None:
    kind, values, slot = mind.gun_kinds[number], mind.effects[number].values, target.number
    gun, firer = battle.laws.guns[kind.gun], battle.models[kind.firer].kit
    victim, scale = battle.models[target.typical].kit, mind.arms[slot].per_model
    through = 1.0 if odds.ignores_cover(gun.rules) else 0.5
    if armoured(target):
        scale *= _ONE_HIGHER if gun.ap == 1 else 1.0
        scale *= _ONE_HIGHER if has(victim.rules, Skill.OPEN_TOPPED) else 1.0
        for facing in range(REAR + 1):
            armour = (victim.front, victim.side, victim.rear)[facing]
            harm = odds.gun_worth(gun, firer, target, victim, armour, gun.range, NO_SAVE)
            if kind.melting:
                harm = odds.gun_worth(gun, firer, target, victim, armour, 0.0, NO_SAVE) - harm
            values[facing * UNIT_SLOTS + slot] = harm * scale
        # It turns its front to most enemies, but not to all.
        usual = 0.7 * values[slot] + 0.3 * values[SIDE * UNIT_SLOTS + slot]
        values[USUAL * UNIT_SLOTS + slot] = usual
    else:
        harm = odds.gun_worth(gun, firer, target, victim, 0, gun.range, NO_SAVE) * scale
        harm *= felt(victim, gun.strength, gun.ap) * (not kind.melting)
        if bursts(gun.rules) and target.alive > 4:
            harm *= _IN_A_CROWD
        for facing in range(USUAL + 1):
            values[facing * UNIT_SLOTS + slot] = harm
        through = min(through / (1 - chance(odds.best_save(victim, gun.ap, NO_SAVE))), 1.0)
    values[STOPPED * UNIT_SLOTS + slot] = 1 - through


@kernel
def note_target(battle: Battle, mind: Mind, target: Unit) -> None:
    """Whenever it has changed."""
    first = (1 - target.side) * MAX_EFFECTS
    for number in range(first, first + mind.kind_counts[1 - target.side]):
        _work_out(battle, mind, number, target)


@kernel
def effect_of(battle: Battle, mind: Mind, side: int, firer: Model, gun: int, melting: bool) -> int:
    """Its number, or NOBODY if there is no room for another."""
    first, hunter = side * MAX_EFFECTS, has(firer.kit.rules, Skill.TANK_HUNTERS)
    end = first + mind.kind_counts[side]
    for number in range(first, end):
        kind = mind.gun_kinds[number]
        if (kind.gun == gun) & (kind.melting == melting) & (kind.hunter == hunter):
            return number
    if end == first + MAX_EFFECTS:
        return NOBODY
    kind = mind.gun_kinds[end]
    kind.gun, kind.firer, kind.melting, kind.hunter = gun, firer.number, melting, hunter
    mind.kind_counts[side] += 1
    for target in army(battle, 1 - side):
        if target.alive and mind.arms[target.number].per_model:
            _work_out(battle, mind, end, target)
    return end


@inline_kernel
def hit(mind: Mind, tier: Tier, what: int, target: int) -> float:
    return mind.effects[tier.effect].values[what * UNIT_SLOTS + (target & 0xFFFF)]


@inline_kernel
def hits(mind: Mind, tier: Tier, what: int, target: int, across: bool) -> Singles:
    """On that unit in every lane or, `across` the lanes, on it and those that follow it."""
    if across:
        return load(mind.effects[tier.effect].values, what * UNIT_SLOTS + target)
    return each(hit(mind, tier, what, target))


@inline_kernel
def stopped(mind: Mind, unit: Unit, target: Unit, save: int) -> float:
    """The share of its fire's harm that such a cover save stops."""
    arms, bare, lost = mind.arms[unit.number], 1e-9, 0.0
    for tier in span(arms.tiers, 0, arms.tier_count):
        harm = hit(mind, tier, FRONT, target.number) * tier.hits[STILL]
        bare, lost = bare + harm, lost + harm * hit(mind, tier, STOPPED, target.number)
    return 2 * chance(save) * (lost + 5e-10) / bare


@inline_kernel
def terrain_save(battle: Battle, unit: Unit) -> int:
    return max(battle.laws.base.cover - has(unit.own_rules, Skill.STEALTH), 2)
