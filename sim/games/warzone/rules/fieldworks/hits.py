"""What a hit does to a figure on a table, and the templates that hit several."""

from sim.core.kernels.decorator import kernel, rare_kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.games.warzone.keys.scenarios import Intercept
from sim.games.warzone.rules.checks import count_losses, leadership, save_target, suffer
from sim.games.warzone.rules.field import Charge, Field, Figure
from sim.games.warzone.rules.fieldworks.structures import FUSE_LIT, batter
from sim.games.warzone.rules.figures import able, everyone, present
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop import ground
from sim.tabletop.crowd import around
from sim.tabletop.events import BLAST, drawn
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import Ground
from sim.tabletop.rects import distance_to
from sim.tabletop.sight import BASE_RADIUS, in_sight
from sim.tabletop.table import found, gather
from sim.tabletop.templates import under_blast, under_flame

FLAME = drawn(
    "flame_template",
    "flame from ({x}, {y}) to ({to_x}, {to_y})",
    x=tenths,
    y=tenths,
    to_x=tenths,
    to_y=tenths,
    width=tenths,
)
SHIELDS = event("intercepts", "{who} takes the hit for the personality", who="fighter")


@rare_kernel
def _is_needed(field: Field, ward: Figure, guard: Figure, damage: int, saves: int) -> bool:
    """Whether it is the last of the escort, and this hit could kill it but not the personality."""
    for other in everyone(field):
        if (
            other.side == ward.side
            and able(other)
            and other.number not in (ward.number, guard.number)
        ):
            return False
    return guard.wounds <= saves < ward.wounds and save_target(field, guard.armour, damage) < 20


@kernel
def _guard(field: Field, ward: Figure, damage: int, saves: int) -> Figure:
    """Who takes a hit meant for the personality: its best guard in contact, on an AUT test."""
    once = field.laws.rulings.vip_intercept == Intercept.ONCE_A_TURN
    best = ward
    for index in range(around(field.crowd, ward.x, ward.y, IN_CONTACT)):
        guard = field.figures[field.crowd.found[index]]
        fit = guard.side == ward.side and able(guard) and not (once and guard.shielded)
        better = best.number == ward.number or guard.leadership > best.leadership
        if fit and better and guard.number != ward.number:
            best = guard
    if best.number == ward.number or _is_needed(field, ward, best, damage, saves):
        return ward
    best.shielded = True
    if not leadership(field, best):
        return ward
    note(field.dice, SHIELDS, best.number)
    return best


@kernel
def hit(
    field: Field,
    dice: Dice,
    figure: Figure,
    damage: int,
    anti_tank: int = 0,
    fire: bool = False,
    saves: int = 1,
) -> None:
    if not present(figure):
        return
    victim = _guard(field, figure, damage, saves) if figure.number + 1 == field.ward else figure
    suffer(field, dice, victim, damage + anti_tank * victim.vehicle, saves, fire)
    count_losses(field, field.units[victim.unit])


@kernel
def blast_victims(field: Field, x: float, y: float, diameter: float, airborne: bool) -> int:
    """Put in `field.victims` those under a round template, in the air or on the ground.

    Walls stop it.
    """
    count = 0
    for index in range(around(field.crowd, x, y, diameter / 2 + 2 * BASE_RADIUS)):
        figure = field.figures[field.crowd.found[index]]
        level = (figure.altitude > 0) == airborne
        under = level and under_blast(figure.x - x, figure.y - y, diameter)
        if under and (airborne or in_sight(field.table, x, y, figure.x, figure.y)):
            field.victims[count] = figure.number
            count += 1
    return count


@kernel
def flame_victims(field: Field, x: float, y: float, target: Figure, spared: int) -> int:
    """The same under a flame from (x, y) toward a figure, nearest first. Walls stop it."""
    long, wide = field.laws.base.flame_length, field.laws.base.flame_width
    dx, dy = heading(target.x - x, target.y - y)
    count = 0
    for index in range(around(field.crowd, x, y, long + wide + BASE_RADIUS)):
        figure = field.figures[field.crowd.found[index]]
        level = (figure.altitude > 0) == (target.altitude > 0) and figure.number != spared
        under = level and under_flame(figure.x - x, figure.y - y, dx, dy, long, wide)
        if under and in_sight(field.table, x, y, figure.x, figure.y):
            slot, distance = count, length(figure.x - x, figure.y - y)
            while slot and _farther(field.figures[field.victims[slot - 1]], x, y, distance):
                field.victims[slot] = field.victims[slot - 1]
                slot -= 1
            field.victims[slot] = figure.number
            count += 1
    return count


@kernel
def _farther(figure: Figure, x: float, y: float, distance: float) -> bool:
    return length(figure.x - x, figure.y - y) > distance


@kernel
def flame(
    field: Field, dice: Dice, x: float, y: float, target: Figure, spared: int, charge: Charge
) -> None:
    dx, dy = heading(target.x - x, target.y - y)
    long = field.laws.base.flame_length
    note(dice, FLAME, x, y, x + dx * long, y + dy * long, field.laws.base.flame_width)
    for index in range(min(flame_victims(field, x, y, target, spared), charge.most)):
        hit(
            field,
            dice,
            field.figures[field.victims[index]],
            charge.damage,
            charge.anti_tank,
            charge.fire,
            charge.saves,
        )


@kernel
def _burst(field: Field, dice: Dice, x: float, y: float, charge: Charge) -> None:
    note(dice, BLAST, x, y, charge.diameter)
    for index in range(blast_victims(field, x, y, charge.diameter, charge.airborne)):
        figure = field.figures[field.victims[index]]
        dug_in = figure.ground & ground.SUNKEN and not figure.ground & ground.ROOFED
        damage = charge.damage - (field.laws.fieldworks.trench_save if dug_in else 0)
        hit(field, dice, figure, damage, charge.anti_tank, charge.fire, charge.saves)
    radius = charge.diameter / 2
    if not charge.airborne:
        for index in range(
            gather(field.table, ground.BREAKABLE, x - radius, y - radius, x + radius, y + radius)
        ):
            piece = found(field.table, index)
            for _ in range(charge.saves * (distance_to(piece.rect, x, y) <= radius)):
                batter(field, dice, piece, charge.damage + charge.anti_tank, True)


@kernel
def explode(field: Field, dice: Dice, x: float, y: float, charge: Charge) -> None:
    _burst(field, dice, x, y, charge)
    set_off_barrels(field, dice, charge)


@kernel
def set_off_barrels(field: Field, dice: Dice, charge: Charge) -> None:
    """Explode every barrel that has failed its save, and those that it sets off in turn."""
    numbers, base = field.laws.barrels, field.laws.base
    for _ in range(numbers.count):
        lit = False
        for piece in span(field.table.pieces, 0, field.table.count):
            if piece.kind == Ground.BARREL and piece.flag == FUSE_LIT:
                piece.flag, lit = 0, True
                if roll(dice, 20) >= numbers.large_from:
                    load(charge, base.large_template, numbers.large_damage)
                else:
                    load(charge, base.small_template, numbers.small_damage)
                _burst(field, dice, piece.rect.x, piece.rect.y, charge)
        if not lit:
            break


@kernel
def load(
    charge: Charge,
    diameter: float,
    damage: int,
    anti_tank: int = 0,
    fire: bool = False,
    airborne: bool = False,
    most: int = 9999,
) -> Charge:
    charge.diameter, charge.damage, charge.anti_tank = diameter, damage, anti_tank
    charge.fire, charge.airborne, charge.most, charge.saves = fire, airborne, most, 1
    return charge
