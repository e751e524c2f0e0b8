"""What one hit needs, and what it is likely to do. No dice are rolled."""

from itertools import product

import numpy as np

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.ids import NO_SAVE, Fire, Quality, Skill
from sim.games.magamance.rules.kits import Gun, Kit
from sim.games.magamance.rules.rolls import kills_outright, to_wound
from sim.games.magamance.rules.state import Unit
from sim.games.magamance.rules.units import has

# How armour penetration is rolled, as bits.
TWO_DICE, HIGHER_OF_TWO, RENDS = 1, 2, 4

RAPID_RANGE = 12.0

_LANCED = 12  # the most armour that counts against a lance
_BEYOND_ANY_ROLL = 19
# The share of a vehicle that a penetrating and a glancing hit are taken to be worth.
_PENETRATING, _GLANCING = 0.45, 0.12


def _at_least(how: int) -> list[float]:
    """For each total, the chance of rolling it or more to penetrate."""

    def scored(face: int, d3: int) -> int:
        return face + d3 * (face == 6 and bool(how & RENDS))

    d6, d3 = range(1, 7), range(1, 4)
    totals = [
        scored(max(first, rival * bool(how & HIGHER_OF_TWO)), one)
        + scored(second, other) * bool(how & TWO_DICE)
        for first, rival, second, one, other in product(d6, d6, d6, d3, d3)
    ]
    counts = np.bincount(totals, minlength=_BEYOND_ANY_ROLL + 1)
    return list(counts[::-1].cumsum()[::-1] / len(totals))


_AT_LEAST = np.array([_at_least(how) for how in range(8)])


@inline_kernel
def chance(needed: int) -> float:
    return min(max(7 - needed, 0), 6) * (1 / 6)


@inline_kernel
def shots(gun: Gun, inches: float, steady: bool) -> int:
    """How many a gun has at this range; `steady` if it has not moved."""
    if inches > gun.range:
        return 0
    if gun.type == Fire.RAPID_FIRE:
        return 2 if inches <= RAPID_RANGE else int(steady)
    return gun.shots if steady or (gun.type != Fire.HEAVY and gun.type != Fire.ORDNANCE) else 0


@inline_kernel
def penetration(gun: Gun, inches: float) -> int:
    melta = has(gun.rules, Quality.MELTA) and 2 * inches <= gun.range
    ordnance = gun.type == Fire.ORDNANCE
    return TWO_DICE * melta | HIGHER_OF_TWO * ordnance | RENDS * has(gun.rules, Quality.RENDING)


@inline_kernel
def armour_against(armour: int, rules: int) -> int:
    return min(armour, _LANCED) if has(rules, Quality.LANCE) else armour


@inline_kernel
def needed_to_wound(strength: int, rules: int, toughness: int) -> int:
    """A rending 6 wounds whatever the Toughness."""
    if has(rules, Quality.SNIPER):
        return 4
    needed = to_wound(strength, toughness)
    if has(rules, Quality.POISONED):
        return min(needed, 4)
    return min(needed, 6) if has(rules, Quality.RENDING) else needed


@inline_kernel
def rerolls_wounds(rules: int) -> bool:
    """A template rolls nothing to hit, so that is what twin-linking does for it."""
    twin_flame = has(rules, Quality.TEMPLATE) and has(rules, Quality.TWIN_LINKED)
    return twin_flame or has(rules, Quality.REROLLS_WOUNDS)


@inline_kernel
def best_save(kit: Kit, ap: int, cover: int) -> int:
    return min(kit.save if ap > kit.save else NO_SAVE, kit.invulnerable, cover)


@inline_kernel
def slain_outright(strength: int, kit: Kit) -> bool:
    return kills_outright(strength, kit) and not has(kit.rules, Skill.ETERNAL_WARRIOR)


@inline_kernel
def ignores_cover(rules: int) -> bool:
    return has(rules, Quality.TEMPLATE) or has(rules, Quality.IGNORES_COVER)


@kernel
def against_armour(armour: int, strength: int, rules: int, how: int) -> float:
    """The share of a vehicle that one hit takes, before saves. It is 0 only if none can harm it."""
    needed = min(max(armour_against(armour, rules) - strength, -1), _BEYOND_ANY_ROLL - 1)
    harms, pierces = _AT_LEAST[how, max(needed, 0)], _AT_LEAST[how, needed + 1]
    if has(rules, Quality.GAUSS):
        harms = max(harms, 1 / 6)
    return float(_PENETRATING * pierces + _GLANCING * (harms - pierces))


@kernel
def against_flesh(
    kit: Kit, toughness: int, strength: int, ap: int, rules: int, cover: int
) -> float:
    """The share of such a model that one hit takes."""
    wounds = chance(needed_to_wound(strength, rules, toughness))
    rends = has(rules, Quality.RENDING) * (1 / 6)
    lost = (wounds - rends) * (1 - chance(best_save(kit, ap, cover)))
    lost += rends * (1 - chance(best_save(kit, min(ap, 2), cover)))
    if rerolls_wounds(rules):
        lost *= 2 - wounds
    return lost if slain_outright(strength, kit) else lost / kit.w


@kernel
def gun_worth(
    gun: Gun, firer: Kit, target: Unit, victim: Kit, armour: int, inches: float, cover: int
) -> float:
    """Models lost to one shot that is on target. `armour` is 0 for a model with Toughness."""
    hits, cover = 1.0, NO_SAVE if ignores_cover(gun.rules) else cover
    if has(gun.rules, Quality.LARGE_BLAST) or has(gun.rules, Quality.TEMPLATE):
        hits = min(target.alive, 5.0)
    elif has(gun.rules, Quality.BLAST):
        hits = min(target.alive, 2.0)
    if not armour:
        return hits * against_flesh(
            victim, target.toughness, gun.strength, gun.ap, gun.rules, cover
        )
    strength = gun.strength + has(firer.rules, Skill.TANK_HUNTERS)
    armour = victim.side if has(gun.rules, Quality.BARRAGE) else armour
    harm = against_armour(armour, strength, gun.rules, penetration(gun, inches))
    return hits * harm * (1 - chance(cover))
