"""From a hit to a casualty: wounds and saves, armour penetration and vehicle damage."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear
from sim.core.language.names import Choice
from sim.games.magamance.ids import NO_SAVE, Kind, Quality, Skill
from sim.games.magamance.rules.losses import count_loss
from sim.games.magamance.rules.rolls import IMPOSSIBLE, Check, d6, kills_outright, to_wound
from sim.games.magamance.rules.state import Battle, Blow, Model, Unit
from sim.games.magamance.rules.units import armoured, dice_of, has, nth
from sim.tabletop.events import KILLED, WOUNDED
from sim.tabletop.geometry import heading


class Damage(Choice):
    SHAKEN = 1
    STUNNED = 2
    WEAPON_DESTROYED = 3
    IMMOBILISED = 4
    WRECKED = 5
    EXPLODES = 6


PIERCES = event(
    "penetration",
    "{who} is hit: {roll} + {strength} against armour {armour}",
    who="fighter",
    roll=int,
    strength=int,
    armour=int,
)
DAMAGED = event("damage", "{who} is damaged: {result}", who="fighter", result=Damage)
UNSHAKEN = event("unshaken", "the crew of {who} is not shaken", who="fighter")

_ARC = 0.7071  # the cosine of half a facing


@kernel
def plain_blow(battle: Battle, strength: int) -> Blow:
    blow = battle.blow
    clear(blow)
    blow.strength, blow.ap, blow.cover = strength, NO_SAVE, NO_SAVE
    return blow


@kernel
def kill(battle: Battle, unit: Unit, model: Model) -> None:
    count_loss(battle, model)
    unit.struck = unit.bereaved = True
    note(battle.fate, KILLED, model.label)


@kernel
def _next_in_line(battle: Battle, unit: Unit) -> Model:
    """The owner spreads wounds evenly, starting with the rank and file."""
    if unit.allotted >= unit.alive:
        unit.allotted = 0
    unit.allotted += 1
    unit.struck = True
    return nth(battle, unit, unit.alive - unit.allotted)


@kernel
def _lose_wound(battle: Battle, unit: Unit, like: Model, outright: bool) -> None:
    """Identical models share their wounds, and whole models go first."""
    victim = like
    for rank in range(unit.alive - 1, -1, -1):
        model = nth(battle, unit, rank)
        if model.wounds > 0 and model.profile == like.profile and model.unit == like.unit:
            if victim.wounds <= 0 or model.wounds < victim.wounds or model.kit.w == 1:
                victim = model
            if model.kit.w == 1:
                break
    if victim.wounds > 0:
        lost = victim.wounds if outright else 1
        victim.wounds -= lost
        battle.sides[1 - unit.side].wounds_dealt += lost
        unit.pinning |= has(battle.blow.rules, Quality.PINNING)
        if victim.wounds:
            note(battle.fate, WOUNDED, victim.label, victim.wounds)
        else:
            kill(battle, unit, victim)


@kernel
def suffer(battle: Battle, unit: Unit, model: Model, ap: int) -> None:
    """One wound from `battle.blow`. An `ap` of 0 denies all armour."""
    blow, kit, dice = battle.blow, model.kit, dice_of(battle, unit)
    unit.struck = True
    save = min(kit.save if ap > kit.save else NO_SAVE, kit.invulnerable, blow.cover)
    if save < NO_SAVE and d6(dice, model, Check.TO_SAVE, save) >= save:
        return
    instant = kills_outright(blow.strength, kit)
    if has(kit.rules, Skill.FEEL_NO_PAIN) and ap > 2 and not instant:
        needed = battle.laws.base.feel_no_pain
        if d6(dice, model, Check.TO_FEEL_NO_PAIN, needed) >= needed:
            return
    _lose_wound(battle, unit, model, instant and not has(kit.rules, Skill.ETERNAL_WARRIOR))


@kernel
def wound(battle: Battle, unit: Unit, ap: int) -> None:
    suffer(battle, unit, _next_in_line(battle, unit), ap)


@kernel
def _lose_gun(model: Model) -> bool:
    """The enemy picks the main gun."""
    for slot in range(model.kit.gun_count):
        if not has(model.lost_guns, slot):
            model.lost_guns |= 1 << slot
            return True
    return False


@kernel
def damage(battle: Battle, unit: Unit, model: Model, result: int) -> None:
    """In a squadron, stunned counts as shaken and immobilised as wrecked."""
    unit.struck = True
    if result == Damage.STUNNED and unit.alive > 1:
        result = Damage.SHAKEN
    if result == Damage.SHAKEN and has(model.kit.rules, Skill.CREW_NERVE):
        note(battle.fate, UNSHAKEN, model.label)
        return
    if result == Damage.WEAPON_DESTROYED and not _lose_gun(model):
        result = Damage.WRECKED if model.immobilised else Damage.IMMOBILISED
    elif result == Damage.IMMOBILISED and model.immobilised:
        result = Damage.WEAPON_DESTROYED if _lose_gun(model) else Damage.WRECKED
    if result == Damage.IMMOBILISED and unit.alive > 1:
        result = Damage.WRECKED
    note(battle.fate, DAMAGED, model.label, result)
    if result <= Damage.STUNNED:
        model.shaken = 1 + (battle.active == unit.side)
        model.stunned = max(model.stunned, model.shaken * (result == Damage.STUNNED))
    model.immobilised |= result == Damage.IMMOBILISED
    if result >= Damage.WRECKED:
        model.explodes = result == Damage.EXPLODES
        kill(battle, unit, model)


@kernel
def armour_facing(unit: Unit, model: Model, x: float, y: float) -> int:
    dx, dy = heading(x - model.x, y - model.y)
    ahead = dx * unit.facing_x + dy * unit.facing_y
    return model.kit.front if ahead > _ARC else model.kit.rear if ahead < -_ARC else model.kit.side


@kernel
def _pierce(battle: Battle, dice: Dice, unit: Unit) -> None:
    blow, model = battle.blow, _next_in_line(battle, unit)
    if model.wounds <= 0:
        return
    armour = armour_facing(unit, model, blow.x, blow.y)
    if blow.melee:
        armour = model.kit.front if unit.kind == Kind.WALKER else model.kit.rear
    total = roll(dice, 6)
    if blow.ordnance:
        total = max(total, roll(dice, 6))
    if total == 6 and has(blow.rules, Quality.RENDING):
        total += roll(dice, 3)
    if blow.extra_die:
        total += roll(dice, 6)
    note(dice, PIERCES, model.label, total, blow.strength + blow.bonus, armour)
    total += blow.strength + blow.bonus
    if total < armour:
        return
    save = min(blow.cover, model.kit.invulnerable)
    if save < NO_SAVE and d6(dice_of(battle, unit), model, Check.TO_SAVE, save) >= save:
        return
    battle.sides[1 - unit.side].wounds_dealt += 1
    result = roll(dice, 6) - 2 * (total == armour) + has(model.kit.rules, Skill.OPEN_TOPPED)
    if not blow.melee:
        result += int(blow.ap == 1) - int(blow.ap == NO_SAVE)
    damage(battle, unit, model, min(max(result, Damage.SHAKEN), Damage.EXPLODES))


@kernel
def hit(battle: Battle, dice: Dice, striker: Model, unit: Unit) -> None:
    """One hit from `battle.blow`."""
    blow = battle.blow
    if armoured(unit):
        _pierce(battle, dice, unit)
        return
    needed = to_wound(blow.strength, battle.models[unit.typical].kit.t)
    if has(blow.rules, Quality.SNIPER):
        needed = 4
    if needed < IMPOSSIBLE:
        face = d6(dice, striker, Check.TO_WOUND, needed)
        if face >= needed:
            rends = face == 6 and has(blow.rules, Quality.RENDING)
            wound(battle, unit, min(blow.ap, 2) if rends else blow.ap)
