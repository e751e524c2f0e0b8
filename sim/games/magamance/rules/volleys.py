"""One unit's fire at another: which models may fire, and with which guns."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event, tenths
from sim.games.magamance.ids import NO_SAVE, NOBODY, Fire, Kind, Quality, Skill
from sim.games.magamance.rules import aftermath, harm, odds, shots, sight
from sim.games.magamance.rules.kits import Gun
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.rolls import two_d6
from sim.games.magamance.rules.state import Battle, Model, Place, Unit
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    between,
    carry,
    dice_of,
    gap,
    guns_at_once,
    has,
    nearest_model,
    nth,
    relentless,
)
from sim.tabletop.events import FIRES, drawn
from sim.tabletop.geometry import heading

PEERS = event(
    "night_sight",
    "{unit} sees {inches} inches into the night, and needs {needed}",
    unit="unit",
    inches=tenths,
    needed=tenths,
)
FIRES_FROM = drawn(
    "fires",
    "{passenger} fires a {weapon} at {victim} from {who}",
    who="fighter",
    victim="fighter",
    weapon="weapon",
    passenger="fighter",
)

# The guns that a player holds back, as bits.
NONE_HELD = 0
FOR_A_CHARGE = 1  # those that would stop the unit from charging
SINGLE_SHOTS = 2  # those that fire once a game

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


@inline_kernel
def _bars_assault(model: Model, gun: Gun) -> bool:
    return gun.type != Fire.ASSAULT and gun.type != Fire.PISTOL and not relentless(model)


@kernel
def _main_guns(unit: Unit, model: Model) -> int:
    """How many it may fire at its speed; -1 if not even defensive weapons."""
    if unit.kind != Kind.VEHICLE:
        return guns_at_once(model)
    bracket = (unit.moved > 0) + (unit.moved > WALK) + (unit.moved > 2 * WALK)
    bracket -= has(model.kit.rules, Skill.FAST)
    return guns_at_once(model) if bracket <= 0 else 1 if bracket == 1 else -1


@inline_kernel
def _lumbers(unit: Unit, model: Model) -> bool:
    """Its first gun is fired besides all that its speed allows, ordnance or not."""
    return has(model.kit.rules, Skill.LUMBERING) and unit.moved <= WALK


@inline_kernel
def armour_seen(target: Unit, victim: Model, x: float, y: float) -> int:
    return harm.armour_facing(target, victim, x, y) if armoured(target) else 0


@kernel
def _aim(battle: Battle, model: Model, target: Unit, clear: bool) -> tuple[int, bool]:
    """The model that it fires at, or NOBODY; and whether it has to fire blind."""
    number = _mark(battle, model, target, clear)
    if number == NOBODY and shots.indirect(model.kit.gun_rules):
        return int(nearest_model(battle, target, model.x, model.y).number), True
    return number, False


@kernel
def _barred_guns(battle: Battle, model: Model, held: int, blind: bool) -> int:
    barred = int(model.lost_guns | model.spent_guns)
    for slot in range(model.kit.gun_count * (held != NONE_HELD or blind)):
        gun = battle.laws.guns[model.kit.guns[slot]]
        kept = held & FOR_A_CHARGE != 0 and _bars_assault(model, gun)
        kept |= held & SINGLE_SHOTS != 0 and has(gun.rules, Quality.ONE_SHOT)
        barred |= (kept or (blind and not shots.indirect(gun.rules))) << slot
    return barred


@kernel
def _best_gun(
    battle: Battle, unit: Unit, model: Model, target: Unit, mark: Model, barred: int, cover: int
) -> tuple[int, float]:
    """The slot of the one that does most harm, and that harm; NOBODY if none can do any."""
    inches, steady = between(model, mark), not unit.moved or relentless(model)
    armour, best, most = armour_seen(target, mark, model.x, model.y), NOBODY, 0.0
    for slot in range(model.kit.gun_count):
        gun = battle.laws.guns[model.kit.guns[slot]]
        count = 0 if has(barred, slot) else odds.shots(gun, inches, steady)
        if count:
            worth = count * odds.gun_worth(gun, model.kit, target, mark.kit, armour, inches, cover)
            if worth > most:
                best, most = slot, worth
    return best, most


@kernel
def _fire_gun(
    battle: Battle, unit: Unit, model: Model, slot: int, mark: Model, blind: bool
) -> bool:
    """False if its marker has nowhere to go."""
    dice, number = dice_of(battle, unit), model.kit.guns[slot]
    gun = battle.laws.guns[number]
    count = odds.shots(gun, between(model, mark), not unit.moved or relentless(model))
    if shots.bursts(gun.rules):
        aim = shots.aim_blast(battle, unit, model, gun, blind)
        if aim == NOBODY:
            return False
        mark = battle.models[aim]
    if unit.place == Place.EMBARKED:
        hull = battle.models[battle.units[unit.ride].first]
        note(dice, FIRES_FROM, hull.label, mark.label, number, model.label)
    else:
        note(dice, FIRES, model.label, mark.label, number)
    unit.may_assault &= not _bars_assault(model, gun)
    model.spent_guns |= has(gun.rules, Quality.ONE_SHOT) << slot
    if has(gun.rules, Quality.D3_SHOTS):
        count = battle.volley.d3 = battle.volley.d3 or roll(dice, 3)
    shots.fire(battle, unit, model, gun, mark, count, blind)
    return True


@kernel
def _then_barred(battle: Battle, unit: Unit, model: Model, left: int) -> int:
    """Once it has fired: any ordnance and, with no main gun `left`, all but defensive weapons."""
    barred = 0
    for slot in range(model.kit.gun_count):
        gun = battle.laws.guns[model.kit.guns[slot]]
        defensive = unit.kind == Kind.VEHICLE and gun.strength <= _DEFENSIVE
        barred |= (gun.type == Fire.ORDNANCE or (left <= 0 and not defensive)) << slot
    return barred


@kernel
def _fire_model(battle: Battle, unit: Unit, model: Model, target: Unit) -> None:
    """Its guns, the best first, for as long as it may fire one. Ordnance is fired alone."""
    volley, left = battle.volley, _main_guns(unit, model)
    number, blind = _aim(battle, model, target, volley.clear)
    if number == NOBODY or left < 0 or model.shaken:
        return
    mark, barred = battle.models[number], _barred_guns(battle, model, volley.held, blind)
    if _lumbers(unit, model):
        if _best_gun(battle, unit, model, target, mark, barred | ~1, volley.cover)[0] == 0:
            _fire_gun(battle, unit, model, 0, mark, blind)
        barred |= 1
    for _ in range(model.kit.gun_count):
        slot, _ = _best_gun(battle, unit, model, target, mark, barred, volley.cover)
        if slot == NOBODY:
            return
        barred |= 1 << slot
        if not _fire_gun(battle, unit, model, slot, mark, blind):
            continue
        gun = battle.laws.guns[model.kit.guns[slot]]
        left -= unit.kind != Kind.VEHICLE or gun.strength > _DEFENSIVE
        if gun.type == Fire.ORDNANCE or (left <= 0 and unit.kind != Kind.VEHICLE):
            return
        barred |= _then_barred(battle, unit, model, left)


@kernel
def _harm_from(battle: Battle, unit: Unit, model: Model, target: Unit, held: int) -> float:
    """What its best gun would do in the open, from where it stands."""
    if not (model.kit.gun_count and model.kit.bs) or model.shaken or _main_guns(unit, model) < 0:
        return 0.0
    number, blind = _aim(battle, model, target, False)
    if number == NOBODY:
        return 0.0
    barred = _barred_guns(battle, model, held, blind)
    return _best_gun(battle, unit, model, target, battle.models[number], barred, NO_SAVE)[1]


@kernel
def could_hurt(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Whether any of its models has sight, range and a gun that might do the target harm."""
    hurts = False
    for rank in range(unit.alive):
        hurts = hurts or _harm_from(battle, unit, nth(battle, unit, rank), target, NONE_HELD) > 0
    return hurts


@kernel
def fire_points(battle: Battle, vehicle: Unit) -> int:
    """How many passengers may fire now: none at cruising speed, behind smoke, or if shaken."""
    hull = battle.models[vehicle.first]
    if vehicle.moved > WALK or vehicle.smoking or hull.shaken:
        return 0
    return hull.kit.capacity if has(hull.kit.rules, Skill.OPEN_TOPPED) else hull.kit.fire_points


@kernel
def _lean_out(battle: Battle, unit: Unit, vehicle: Unit, target: Unit) -> None:
    """Passengers measure from the hull, and count as moving if it has moved."""
    dx, dy = heading(target.x - vehicle.x, target.y - vehicle.y)
    unit.moved = max(unit.moved, vehicle.moved)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        out = vehicle.radius - model.kit.radius
        model.x, model.y = vehicle.x + dx * out, vehicle.y + dy * out


@kernel
def _fire_passengers(battle: Battle, unit: Unit, target: Unit) -> None:
    """The fire points go to those who can do most harm."""
    worths = battle.plan.keys
    for rank in range(unit.alive):
        worths[rank] = _harm_from(battle, unit, nth(battle, unit, rank), target, battle.volley.held)
    for _ in range(min(fire_points(battle, battle.units[unit.ride]), unit.alive)):
        best = 0
        for rank in range(unit.alive):
            best = rank if worths[rank] > worths[best] else best
        if worths[best] > 0:
            worths[best] = 0.0
            _fire_model(battle, unit, nth(battle, unit, best), target)


@part_kernel
def resolve(battle: Battle) -> None:
    """The volley that is declared in `battle.volley`."""
    volley = battle.volley
    unit, target = battle.units[volley.unit], battle.units[volley.target]
    volley.unit, volley.d3, aboard = NOBODY, 0, unit.place == Place.EMBARKED
    if aboard:
        _lean_out(battle, unit, battle.units[unit.ride], target)
    if not battle.night or _spots(battle, unit, target):
        volley.cover = sight.cover_save(battle, unit, target)
        volley.clear = sight.in_plain_view(battle, unit, target)
        if aboard:
            _fire_passengers(battle, unit, target)
        for rank in range(unit.alive * (not aboard)):
            model = nth(battle, unit, rank)
            if model.kit.gun_count and model.kit.bs:
                _fire_model(battle, unit, model, target)
    if aboard:
        carry(battle, battle.units[unit.ride])
    aftermath.settle(battle)
