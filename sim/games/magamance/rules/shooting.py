"""One unit's fire at another."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event, tenths
from sim.games.magamance.bots import judgement
from sim.games.magamance.ids import NO_SAVE, NOBODY, Fire, Kind, Quality, Skill
from sim.games.magamance.rules import aftermath, harm, sight
from sim.games.magamance.rules.moves import WALK
from sim.games.magamance.rules.rolls import Check, d6, scatter, to_hit, two_d6
from sim.games.magamance.rules.state import Battle, Gun, Model, Unit
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    between,
    dice_of,
    everyone,
    gap,
    gap_to,
    guns_at_once,
    has,
    nearest_model,
    nth,
    on_table,
    relentless,
)
from sim.tabletop.events import BLAST, FIRES, drawn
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
PEERS = event(
    "night_sight",
    "{unit} sees {inches} inches into the night, and needs {needed}",
    unit="unit",
    inches=tenths,
    needed=tenths,
)

FLAME_LENGTH = 8.0
_FLAME_WIDTH = 2.5
_DEFENSIVE = 4  # the highest Strength of a vehicle's lesser weapons


@kernel
def _spots(battle: Battle, unit: Unit, target: Unit) -> bool:
    dice, needed = dice_of(battle, unit), gap(battle, unit, target)
    for _ in range(1 + has(unit.any_rules, Skill.NIGHT_VISION)):
        inches = two_d6(dice) * battle.laws.base.night_sight
        note(dice, PEERS, unit.label, inches, needed)
        if inches >= needed:
            return True
    return False


@kernel
def _mark(battle: Battle, model: Model, target: Unit, clear: bool) -> int:
    """The nearest model that the firer sees, or NOBODY. If the view is `clear`, it sees all."""
    nearest = nearest_model(battle, target, model.x, model.y)
    if between(model, nearest) > model.kit.longest:
        return NOBODY
    if clear or sight.sees(battle.table, model.x, model.y, nearest.x, nearest.y):
        return nearest.number
    number, least = NOBODY, FAR
    for rank in range(target.alive):
        other = nth(battle, target, rank)
        inches = between(model, other)
        if inches < least and sight.sees(battle.table, model.x, model.y, other.x, other.y):
            number, least = int(other.number), inches
    return number


@kernel
def _overheat(battle: Battle, unit: Unit, model: Model) -> None:
    blow = battle.blow
    strength, cover = blow.strength, blow.cover
    blow.strength, blow.cover = 0, NO_SAVE
    harm.suffer(battle, unit, model, NO_SAVE)
    blow.strength, blow.cover = strength, cover


@kernel
def _shoot(battle: Battle, dice: Dice, unit: Unit, model: Model, target: Unit) -> None:
    rules, needed = battle.blow.rules, to_hit(model.kit.bs)
    face = d6(dice, model, Check.TO_HIT, needed)
    if face < needed and (has(rules, Quality.TWIN_LINKED) or model.kit.bs > 5):
        needed = needed if has(rules, Quality.TWIN_LINKED) else 12 - model.kit.bs
        face = d6(dice, model, Check.TO_HIT_AGAIN, needed)
    if face >= needed:
        harm.hit(battle, dice, model, target)
    elif face == 1 and has(rules, Quality.GETS_HOT) and not armoured(unit):
        _overheat(battle, unit, model)


@kernel
def _blast(battle: Battle, dice: Dice, unit: Unit, model: Model, target: Unit) -> None:
    """Aimed at the middle of the target. It hits friend and foe alike."""
    blow = battle.blow
    if has(blow.rules, Quality.GETS_HOT) and not armoured(unit) and roll(dice, 6) == 1:
        _overheat(battle, unit, model)
        return
    dx, dy = scatter(dice, model.kit.bs)
    if (dx or dy) and has(blow.rules, Quality.TWIN_LINKED):
        dx, dy = scatter(dice, model.kit.bs)
    aim = nearest_model(battle, target, target.x, target.y)
    x, y, size = aim.x + dx, aim.y + dy, 5.0 if has(blow.rules, Quality.LARGE_BLAST) else 3.0
    note(dice, BLAST, x, y, size)
    strength, cover = blow.strength, blow.cover
    for other in everyone(battle):
        if on_table(other) & within(other.x - x, other.y - y, other.spread + size / 2):
            aimed_at = other.number == target.number
            blow.cover = cover if aimed_at else sight.cover_save(battle, unit, other)
            for rank in range(other.alive):
                victim = nth(battle, other, rank)
                if under_blast(victim.x - x, victim.y - y, size + 2 * victim.kit.radius - 1):
                    grazed = armoured(other) and gap_to(victim, x, y) > 0
                    blow.strength = strength // 2 if grazed else strength
                    harm.hit(battle, dice, model, other)
    blow.strength, blow.cover = strength, cover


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
    battle.blow.cover = NO_SAVE
    for enemy in army(battle, target.side):
        near = within(enemy.x - x, enemy.y - y, FLAME_LENGTH + enemy.spread)
        for rank in range(enemy.alive * (near and on_table(enemy))):
            if _burns(model, dx, dy, nth(battle, enemy, rank)):
                harm.hit(battle, dice, model, enemy)


@inline_kernel
def _bars_assault(model: Model, gun: Gun) -> bool:
    return gun.type != Fire.ASSAULT and gun.type != Fire.PISTOL and not relentless(model)


@kernel
def _fire_gun(
    battle: Battle, unit: Unit, model: Model, slot: int, target: Unit, mark: Model, cover: int
) -> None:
    dice, gun = dice_of(battle, unit), battle.laws.guns[model.kit.guns[slot]]
    inches = between(model, mark)
    note(dice, FIRES, model.label, mark.label, model.kit.guns[slot])
    unit.may_assault &= not _bars_assault(model, gun)
    blow = harm.plain_blow(battle, gun.strength)
    blow.x, blow.y, blow.ap, blow.rules, blow.cover = model.x, model.y, gun.ap, gun.rules, cover
    blow.extra_die = has(gun.rules, Quality.MELTA) and 2 * inches <= gun.range
    blow.ordnance = gun.type == Fire.ORDNANCE
    blow.bonus = has(model.kit.rules, Skill.TANK_HUNTERS)
    for _ in range(judgement.shots(gun, inches, not unit.moved or relentless(model))):
        if has(gun.rules, Quality.TEMPLATE):
            _flame(battle, dice, model, target, mark)
        elif has(gun.rules, Quality.BLAST) or has(gun.rules, Quality.LARGE_BLAST):
            _blast(battle, dice, unit, model, target)
        else:
            _shoot(battle, dice, unit, model, target)


@kernel
def _main_guns(unit: Unit, model: Model) -> int:
    """How many it may fire at its speed; -1 if not even defensive weapons."""
    if unit.kind != Kind.VEHICLE:
        return guns_at_once(model)
    bracket = (unit.moved > 0) + (unit.moved > WALK) + (unit.moved > 2 * WALK)
    bracket -= has(model.kit.rules, Skill.FAST)
    return guns_at_once(model) if bracket <= 0 else 1 if bracket == 1 else -1


@kernel
def _fire_model(
    battle: Battle, unit: Unit, model: Model, target: Unit, cover: int, charging: bool, clear: bool
) -> None:
    """Its guns, the best first, for as long as it may fire one."""
    left = _main_guns(unit, model)
    number = NOBODY if left < 0 or model.shaken else _mark(battle, model, target, clear)
    if number == NOBODY:
        return
    mark, spent = battle.models[number], int(model.lost_guns)
    inches, steady = between(model, mark), not unit.moved or relentless(model)
    armour = judgement.armour_seen(battle, target, model.x, model.y)
    for _ in range(model.kit.gun_count):
        best, most = NOBODY, 0.0
        for slot in range(model.kit.gun_count):
            gun = battle.laws.guns[model.kit.guns[slot]]
            allowed = left > 0 or gun.strength <= _DEFENSIVE
            if allowed and not has(spent, slot) and not (charging and _bars_assault(model, gun)):
                worth = float(judgement.shots(gun, inches, steady))
                obvious = model.kit.gun_count == 1 and not armour and gun.strength >= mark.kit.t - 3
                if worth and not obvious:
                    worth *= judgement.gun_worth(gun, mark, target.alive, armour, inches, cover)
                if worth > most:
                    best, most = slot, worth
        if best == NOBODY:
            return
        _fire_gun(battle, unit, model, best, target, mark, cover)
        spent |= 1 << best
        defensive = battle.laws.guns[model.kit.guns[best]].strength <= _DEFENSIVE
        left -= not (defensive and unit.kind == Kind.VEHICLE)
        if left <= 0 and unit.kind != Kind.VEHICLE:
            return


@kernel
def volley(battle: Battle, unit: Unit, target: Unit, charging: bool) -> None:
    """A unit that is `charging` holds back the guns that would stop it."""
    unit.fired_at = target.number
    if battle.night and not _spots(battle, unit, target):
        return
    cover = sight.cover_save(battle, unit, target)
    if judgement.ducks(battle, target, unit, cover):
        aftermath.go_to_ground(battle, target)
        cover = sight.cover_save(battle, unit, target)
    clear = sight.in_plain_view(battle, unit, target)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        if model.kit.gun_count and model.kit.bs:
            _fire_model(battle, unit, model, target, cover, charging, clear)
    aftermath.settle(battle)
