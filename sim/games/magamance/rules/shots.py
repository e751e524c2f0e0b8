"""One gun's fire: shots, blasts and flames."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import tenths
from sim.games.magamance.ids import NO_SAVE, NOBODY, Quality, Skill
from sim.games.magamance.rules import harm, odds, sight
from sim.games.magamance.rules.kits import Gun
from sim.games.magamance.rules.rolls import Check, d6, scatter, to_hit
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    around,
    between,
    dice_of,
    distance,
    everyone,
    gap_to,
    has,
    nearest_model,
    nth,
    on_table,
)
from sim.tabletop.events import BLAST, drawn
from sim.tabletop.geometry import heading, within
from sim.tabletop.sight import BASE_RADIUS
from sim.tabletop.templates import under_blast, under_flame

FLAME = drawn(
    "flame_template",
    "a flame from ({x}, {y}) to ({to_x}, {to_y})",
    x=tenths,
    y=tenths,
    to_x=tenths,
    to_y=tenths,
)

FLAME_LENGTH = 8.0
_FLAME_WIDTH = 2.5


@inline_kernel
def indirect(rules: int) -> bool:
    return has(rules, Quality.BARRAGE) or has(rules, Quality.NEEDS_NO_SIGHT)


@inline_kernel
def bursts(rules: int) -> bool:
    return has(rules, Quality.BLAST) or has(rules, Quality.LARGE_BLAST)


@inline_kernel
def _diameter(rules: int) -> float:
    return 5.0 if has(rules, Quality.LARGE_BLAST) else 3.0


@kernel
def _overheat(battle: Battle, unit: Unit, model: Model) -> None:
    blow = battle.blow
    strength, cover, rules = blow.strength, blow.cover, blow.rules
    blow.strength, blow.cover, blow.rules = 0, NO_SAVE, 0
    harm.suffer(battle, unit, model, NO_SAVE)
    blow.strength, blow.cover, blow.rules = strength, cover, rules


@kernel
def _rerolls(battle: Battle) -> bool:
    """After a miss. A master-crafted weapon does so once a turn."""
    blow = battle.blow
    crafted = has(blow.rules, Quality.MASTER_CRAFTED)
    blow.rules &= ~(1 << Quality.MASTER_CRAFTED)
    return crafted or has(blow.rules, Quality.TWIN_LINKED)


@kernel
def _shoot(battle: Battle, dice: Dice, unit: Unit, model: Model, target: Unit) -> None:
    needed = to_hit(model.kit.bs)
    face = d6(dice, model, Check.TO_HIT, needed)
    if face < needed:
        if _rerolls(battle):
            face = d6(dice, model, Check.TO_HIT_AGAIN, needed)
        elif model.kit.bs > 5:
            needed = 12 - model.kit.bs
            face = d6(dice, model, Check.TO_HIT_AGAIN, needed)
    if face >= needed:
        harm.hit(battle, dice, model, target)
    elif face == 1 and has(battle.blow.rules, Quality.GETS_HOT) and not armoured(unit):
        _overheat(battle, unit, model)


@kernel
def _cover_under_blast(battle: Battle, unit: Unit, other: Unit, x: float, y: float) -> int:
    """A barrage comes from the middle of its marker."""
    if odds.ignores_cover(battle.blow.rules):
        return NO_SAVE
    if has(battle.blow.rules, Quality.BARRAGE):
        return sight.cover_from(battle, other, x, y, False)
    return sight.cover_save(battle, unit, other)


@kernel
def _blast(battle: Battle, unit: Unit, model: Model, aim: Model, blind: bool) -> None:
    """It hits friend and foe alike. Fired `blind`, it scatters the full 2D6."""
    blow, dice, skill = battle.blow, dice_of(battle, unit), model.kit.bs * (not blind)
    if has(blow.rules, Quality.GETS_HOT) and not armoured(unit) and roll(dice, 6) == 1:
        _overheat(battle, unit, model)
        return
    dx, dy = scatter(dice, skill)
    if (dx or dy) and _rerolls(battle):
        dx, dy = scatter(dice, skill)
    x, y, size = aim.x + dx, aim.y + dy, _diameter(blow.rules)
    note(dice, BLAST, x, y, size)
    strength = blow.strength
    for other in everyone(battle):
        if on_table(other) & within(other.x - x, other.y - y, other.spread + size / 2):
            blow.cover = _cover_under_blast(battle, unit, other, x, y)
            for rank in range(other.alive):
                victim = nth(battle, other, rank)
                if under_blast(victim.x - x, victim.y - y, size + 2 * victim.kit.radius - 1):
                    grazed = armoured(other) and gap_to(victim, x, y) > 0
                    blow.strength = strength // 2 if grazed else strength
                    harm.hit(battle, dice, model, other)
    blow.strength = strength


@kernel
def _may_aim_at(battle: Battle, unit: Unit, model: Model, gun: Gun, aim: Model) -> bool:
    """A marker is never put down over a friend, though it may scatter on to one."""
    radius, own = _diameter(gun.rules) / 2, battle.sides[unit.side]
    for index in range(around(battle, own.first, own.end, aim.x, aim.y, radius)):
        if distance(battle, battle.units[battle.found[index]], aim.x, aim.y) <= radius:
            return False
    return between(model, aim) <= gun.range


@kernel
def aim_blast(battle: Battle, unit: Unit, model: Model, gun: Gun, blind: bool) -> int:
    """The model nearest to the target's middle that it may put the marker on, or NOBODY."""
    target = battle.units[battle.volley.target]
    best, least, middle = NOBODY, FAR, nearest_model(battle, target, target.x, target.y)
    for rank in range(-1, target.alive):
        aim = middle if rank < 0 else nth(battle, target, rank)
        inches = gap_to(aim, target.x, target.y)
        if (
            inches < least
            and _may_aim_at(battle, unit, model, gun, aim)
            and (blind or sight.sees(battle.table, model.x, model.y, aim.x, aim.y))
        ):
            best, least = int(aim.number), inches
    return best


@inline_kernel
def _burns(model: Model, dx: float, dy: float, victim: Model) -> bool:
    """Along the unit vector (dx, dy). A large base is touched where it is nearest to the axis."""
    x, y, wider = victim.x - model.x, victim.y - model.y, victim.kit.radius - BASE_RADIUS
    along, aside = x * dx + y * dy - model.kit.radius, max(abs(x * dy - y * dx) - wider, 0.0)
    along -= wider * (along > FLAME_LENGTH)
    return under_flame(along, aside, 1.0, 0.0, FLAME_LENGTH, _FLAME_WIDTH)


@kernel
def _aim_flame(battle: Battle, model: Model, target: Unit, mark: Model) -> tuple[float, float]:
    """So as to cover the most."""
    best, most = heading(mark.x - model.x, mark.y - model.y), 0
    for rank in range(target.alive):
        aim, count = nth(battle, target, rank), 0
        dx, dy = heading(aim.x - model.x, aim.y - model.y)
        for other in range(target.alive * _burns(model, dx, dy, aim)):
            count += _burns(model, dx, dy, nth(battle, target, other))
        if count > most:
            best, most = (dx, dy), count
    return best


@kernel
def _flame(battle: Battle, dice: Dice, model: Model, target: Unit, mark: Model) -> None:
    """It hits every enemy that it touches. The firer's friends are taken to stand clear."""
    dx, dy = _aim_flame(battle, model, target, mark)
    x, y = model.x + dx * model.kit.radius, model.y + dy * model.kit.radius
    note(dice, FLAME, x, y, x + dx * FLAME_LENGTH, y + dy * FLAME_LENGTH)
    for enemy in army(battle, target.side):
        near = within(enemy.x - x, enemy.y - y, FLAME_LENGTH + enemy.spread)
        for rank in range(enemy.alive * (near and on_table(enemy))):
            if _burns(model, dx, dy, nth(battle, enemy, rank)):
                harm.hit(battle, dice, model, enemy)


@kernel
def fire(
    battle: Battle, unit: Unit, model: Model, gun: Gun, mark: Model, count: int, blind: bool
) -> None:
    """So many shots at the target of `battle.volley`, of whose models it aims at `mark`."""
    dice, target = dice_of(battle, unit), battle.units[battle.volley.target]
    blow = harm.plain_blow(battle, gun.strength)
    blow.x, blow.y, blow.ap, blow.rules = model.x, model.y, gun.ap, gun.rules
    blow.cover = NO_SAVE if odds.ignores_cover(gun.rules) else battle.volley.cover
    blow.penetration = odds.penetration(gun, between(model, mark))
    blow.from_above = has(gun.rules, Quality.BARRAGE)
    blow.bonus = has(model.kit.rules, Skill.TANK_HUNTERS)
    for _ in range(count):
        if has(gun.rules, Quality.TEMPLATE):
            _flame(battle, dice, model, target, mark)
        elif bursts(gun.rules):
            _blast(battle, unit, model, mark, blind)
        else:
            _shoot(battle, dice, unit, model, target)
