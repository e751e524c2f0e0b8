"""From a hit to a casualty: wounds and saves, armour penetration and vehicle damage."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear
from sim.core.language.names import Choice
from sim.games.magamance.ids import NO_SAVE, Kind, Quality, Skill
from sim.games.magamance.rules import odds
from sim.games.magamance.rules.losses import count_loss
from sim.games.magamance.rules.rolls import IMPOSSIBLE, Check, d6, kills_outright
from sim.games.magamance.rules.scratch import Blow
from sim.games.magamance.rules.state import Battle, Model, Unit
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
    unit.struck = unit.bereaved = model.fallen = True
    battle.reanimating |= has(model.kit.rules, Skill.REANIMATION)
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
def _victim(battle: Battle, unit: Unit, like: Model) -> Model:
    """Identical models share their wounds: whole models go first, and unwounded ones outright."""
    victim, outright = like, odds.slain_outright(battle.blow.strength, like.kit)
    for rank in range(unit.alive - 1, -1, -1):
        model = nth(battle, unit, rank)
        if model.wounds > 0 and model.profile == like.profile and model.unit == like.unit:
            if model.kit.w == 1:
                return model
            sooner = model.wounds > victim.wounds if outright else model.wounds < victim.wounds
            if victim.wounds <= 0 or sooner:
                victim = model
    return victim


@kernel
def suffer(battle: Battle, unit: Unit, model: Model, ap: int) -> None:
    """One wound from `battle.blow`, on this very model. An `ap` of 0 denies all armour."""
    blow, kit, dice = battle.blow, model.kit, dice_of(battle, unit)
    unit.struck = True
    save = odds.best_save(kit, ap, blow.cover)
    if model.wounds <= 0 or (save < NO_SAVE and d6(dice, model, Check.TO_SAVE, save) >= save):
        return
    if has(kit.rules, Skill.FEEL_NO_PAIN) and ap > 2 and not kills_outright(blow.strength, kit):
        needed = battle.laws.base.feel_no_pain
        if d6(dice, model, Check.TO_FEEL_NO_PAIN, needed) >= needed:
            return
    lost = model.wounds if odds.slain_outright(blow.strength, kit) else 1
    model.wounds -= lost
    battle.sides[1 - unit.side].wounds_dealt += lost
    unit.pinning |= has(blow.rules, Quality.PINNING)
    if model.wounds:
        note(battle.fate, WOUNDED, model.label, model.wounds)
    else:
        kill(battle, unit, model)


@kernel
def wound(battle: Battle, unit: Unit, ap: int) -> None:
    suffer(battle, unit, _victim(battle, unit, _next_in_line(battle, unit)), ap)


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
    """In a squadron, stunned counts as shaken. There, or for a skimmer that has gone flat out,
    immobilised counts as wrecked.
    """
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
    crashes = unit.boosted and has(model.kit.rules, Skill.SKIMMER)
    if result == Damage.IMMOBILISED and (unit.alive > 1 or crashes):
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
def _penetration_die(dice: Dice, face: int, how: int) -> int:
    return face + roll(dice, 3) if face == 6 and how & odds.RENDS else face


@kernel
def _pierce(battle: Battle, dice: Dice, unit: Unit) -> None:
    blow, model = battle.blow, _next_in_line(battle, unit)
    if model.wounds <= 0:
        return
    armour = model.kit.side if blow.from_above else armour_facing(unit, model, blow.x, blow.y)
    if blow.melee:
        armour = model.kit.front if unit.kind == Kind.WALKER else model.kit.rear
    armour, face = odds.armour_against(armour, blow.rules), roll(dice, 6)
    if blow.penetration & odds.HIGHER_OF_TWO:
        face = max(face, roll(dice, 6))
    total = _penetration_die(dice, face, blow.penetration)
    if blow.penetration & odds.TWO_DICE:
        total += _penetration_die(dice, roll(dice, 6), blow.penetration)
    note(dice, PIERCES, model.label, total, blow.strength + blow.bonus, armour)
    total += blow.strength + blow.bonus
    if face == 6 and has(blow.rules, Quality.GAUSS):
        total = max(total, armour)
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
    needed = odds.needed_to_wound(blow.strength, blow.rules, unit.toughness)
    if needed < IMPOSSIBLE:
        face = d6(dice, striker, Check.TO_WOUND, needed)
        if face < needed and odds.rerolls_wounds(blow.rules):
            face = d6(dice, striker, Check.TO_WOUND_AGAIN, needed)
        if face >= needed:
            rends = face == 6 and has(blow.rules, Quality.RENDING)
            wound(battle, unit, min(blow.ap, 2) if rends else blow.ap)
