"""The threat map, for eight spots at once: what a unit could do from each, and suffer there."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import Lanes, each, greater, lesser, lowest, sqrt, squared, where
from sim.games.magamance.bots.objective import clock, ways
from sim.games.magamance.bots.objective.arms import HATCH
from sim.games.magamance.bots.objective.duels import blows_of, combat, duel_of
from sim.games.magamance.bots.objective.mind import (
    CRUISING,
    MAX_TIERS,
    REAR,
    SIDE,
    STILL,
    WALKING,
    Arms,
    Duty,
    Mind,
)
from sim.games.magamance.bots.objective.ways import ASKEW
from sim.games.magamance.ids import Kind, Skill, Special
from sim.games.magamance.rules.paces import WALK, flies
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, has, special
from sim.tabletop import threats
from sim.tabletop.geometry import length
from sim.tabletop.ground import OPAQUE, SOLID
from sim.tabletop.rects import contains
from sim.tabletop.table import Table, having

_ARC = 0.7071  # the cosine that bounds a vehicle's front, and its rear
_OVERKILL = 2.5
_LOOMING = 0.05  # the weight of a charge that is still a turn away
_CORNERED = 0.35  # and of one that the unit will then have no room to escape
_SCREENED = 0.3  # the chance that a charge gets past a friend who is in its way


@inline_kernel
def clamp(values: Lanes) -> Lanes:
    return lesser(greater(values, each(0.0)), each(1.0))


@inline_kernel
def lost(harm: Lanes) -> Lanes:
    harm = lesser(harm, each(2.0))
    return harm - harm * harm * 0.25


@inline_kernel
def worths_of(arms: Arms, harm: Lanes) -> Lanes:
    """`duels.worth_of`, for eight."""
    share = lost(harm)
    return share * ((share * share * (1 - arms.frailty) + arms.frailty) * arms.bounty + arms.stake)


@inline_kernel
def dark(battle: Battle) -> bool:
    return battle.night or special(battle, Special.NIGHT)


@inline_kernel
def spotted(battle: Battle, unit: Unit, inches: Lanes) -> Lanes:
    """The chance that it sees so far into the night."""
    once = clamp(1.42 - inches * (1 / (8 * battle.laws.base.night_sight)))
    return once * (2.0 - once) if has(unit.any_rules, Skill.NIGHT_VISION) else once


@inline_kernel
def shadows(
    table: Table, x: float, y: float, dx: Lanes, dy: Lanes, margin: float
) -> tuple[Lanes, float, int]:
    """How deep each spot lies in a shadow, seen from (x, y); and how far off the last wall is.

    It also gives the spots whose line passes within `margin` of a wall.
    """
    deep, wall, grazed = each(0.0), 0.0, 0
    per_x, per_y = each(1.0) / (dx + ASKEW), each(1.0) / (dy + ASKEW)
    for shelf in range(table.shelves_used):
        screens = having(table, shelf, OPAQUE)
        while screens:
            piece, screens = table.pieces[64 * shelf + lowest(screens)], screens & screens - 1
            rect = piece.rect
            near = threats.through(rect, x, y, per_x, per_y, margin) > 0.0
            if not near:
                continue
            hidden = threats.through(rect, x, y, per_x, per_y, 0.0) > 0.0
            if piece.traits & SOLID:
                grazed |= near * (not contains(rect, x, y, margin))
            else:  # it hides what is behind it, not in it
                inside = abs(dx + (x - rect.x)) < rect.half_width
                inside &= abs(dy + (y - rect.y)) < rect.half_depth
                hidden &= ~inside * (not contains(rect, x, y))
            if hidden:
                deep = where(hidden, greater(deep, threats.shadow(rect, x, y, dx, dy)), deep)
                wall = length(rect.x - x, rect.y - y)
    return deep, wall, grazed


@inline_kernel
def _capped(harm: Lanes) -> Lanes:
    """Overkill must not hide a doubt about the range, or the armour that is in view."""
    return lesser(harm, each(_OVERKILL))


@inline_kernel
def fire_at(
    battle: Battle,
    mind: Mind,
    unit: Unit,
    target: Unit,
    speeds: tuple[int, int, int],
    away: Lanes,
    ahead: Lanes,
) -> Lanes:
    """The harm of its fire, in the open. `ahead` is how far each spot is before the target."""
    arms, duel, harm = mind.arms[unit.number], duel_of(battle, mind, unit, target), each(0.0)
    inches = away - (mind.arms[target.number].rim + unit.radius)
    per_inch = 1 / (1.4 * arms.depth + 0.4)
    # The shares of its models that are past the target's front arc, and in its rear arc.
    flanking = clamp((away * _ARC - ahead) * per_inch + 0.4)
    behind = clamp((away * -_ARC - ahead) * per_inch + 0.4)
    for number in range(arms.tier_count):
        tier = arms.tiers[number]
        hits = where(speeds[CRUISING], tier.hits[CRUISING], 0.0)
        hits = where(speeds[WALKING], tier.hits[WALKING], hits)
        hits = where(speeds[STILL], tier.hits[STILL], hits)
        dealt = _capped(hits * duel.fire[number])
        if armoured(target):
            side = _capped(hits * duel.fire[SIDE * MAX_TIERS + number])
            rear = _capped(hits * duel.fire[REAR * MAX_TIERS + number])
            dealt = dealt + (side - dealt) * flanking + (rear - side) * behind
        harm = harm + dealt * clamp((tier.range - 0.2 - inches) * per_inch + 0.5)
    return harm * spotted(battle, unit, inches) if dark(battle) else harm


@inline_kernel
def fire_from(
    battle: Battle, mind: Mind, enemy: Unit, unit: Unit, away: Lanes
) -> tuple[Lanes, Lanes]:
    """The harm of the enemy's fire in its next turn, in the open: at best, and after a move."""
    arms, duel = mind.arms[enemy.number], duel_of(battle, mind, enemy, unit)
    own, aboard = mind.arms[unit.number], enemy.place == Place.EMBARKED
    inches = away - (own.rim + enemy.radius + 0.7 * arms.depth + 0.5)
    slow = enemy.kind == Kind.VEHICLE and not has(enemy.all_rules, Skill.FAST)
    stride = min(arms.pace, WALK) if slow else arms.pace + 2 * HATCH * aboard
    still, moving = each(0.0), each(0.0)
    for number in range(arms.tier_count):
        tier, hit = arms.tiers[number], duel.fire[number]
        if armoured(unit):  # it turns its front to most enemies, but not to all
            hit = 0.7 * hit + 0.3 * duel.fire[SIDE * MAX_TIERS + number]
        still = still + where(inches < tier.range, hit * tier.hits[STILL], 0.0)
        moving = moving + where(inches < tier.range + stride, hit * tier.hits[WALKING], 0.0)
    share = each(arms.firing * (0.6 if aboard else 1.0))
    share = share * spotted(battle, enemy, inches - stride) if dark(battle) else share
    return (moving if aboard else greater(still, moving)) * share, moving * share


@kernel
def dreaded(battle: Battle, mind: Mind, enemy: Unit, unit: Unit) -> float:
    """The harm of its charge, less if it would come off worse."""
    if unit.kind == Kind.VEHICLE:
        return blows_of(battle, mind, enemy, unit, True) * (1.0 if unit.moved else 0.5)
    dealt, taken = combat(battle, mind, enemy, unit, True)
    gain, loss = dealt * unit.worth, taken * enemy.worth
    return 1.5 * dealt * gain / (gain + loss + 1e-9)


@inline_kernel
def beyond_charge(mind: Mind, enemy: Unit, unit: Unit, away: Lanes) -> Lanes:
    """The inches by which the enemy's next move and charge would fall short."""
    arms, own = mind.arms[enemy.number], mind.arms[unit.number]
    return away - (own.rim + arms.rim + 0.25 * (own.depth + arms.depth) + arms.lunge)


@inline_kernel
def _screened(battle: Battle, mind: Mind, unit: Unit, other: Arms, dx: Lanes, dy: Lanes) -> int:
    """The spots that have a friend squarely between them and that enemy."""
    spots, screened, squares = mind.spots, 0, squared(dx, dy)
    for index in range(spots.neighbour_count):
        friend = battle.units[spots.neighbours[index]]
        if friend.side == unit.side and mind.orders[friend.number].done:
            x, y = friend.x - other.x, friend.y - other.y
            along, aside, half = (
                dx * x + dy * y,
                dx * y - dy * x,
                friend.spread - 0.5 * friend.radius,
            )
            between = (along > 0.0) & (along < squares) & (aside * aside < squares * (half * half))
            screened |= between * (half > 0.5 * mind.arms[unit.number].rim + 0.5)
    return screened


@inline_kernel
def _escape(battle: Battle, speed: float, other: Arms, dx: Lanes, dy: Lanes, away: Lanes) -> Lanes:
    """How far off it can be after the enemy's next move and its own, within the table's edges."""
    per_inch, bounds, widest = each(1.0) / (away + ASKEW), battle.table.bounds, each(0.0)
    along_x, along_y, left = dx * per_inch, dy * per_inch, greater(away - other.speed, each(0.0))
    x, y, width, depth = dx + other.x, dy + other.y, bounds.half_width - 2, bounds.half_depth - 2
    for ahead, aside in ((1.0, 0.0), (0.3, 0.95), (0.3, -0.95)):
        to_x = x + (along_x * ahead - along_y * aside) * speed
        to_y = y + (along_y * ahead + along_x * aside) * speed
        to_x = greater(lesser(to_x, each(width)), each(-width))
        to_y = greater(lesser(to_y, each(depth)), each(-depth))
        widest = greater(widest, squared(to_x - x + along_x * left, to_y - y + along_y * left))
    return sqrt(widest)


@kernel
def charge_from(
    battle: Battle, mind: Mind, enemy: Unit, unit: Unit, dx: Lanes, dy: Lanes, away: Lanes
) -> Lanes:
    """The harm of its next charge, and some of the one after."""
    other, own, harm = (
        mind.arms[enemy.number],
        mind.arms[unit.number],
        dreaded(battle, mind, enemy, unit),
    )
    if harm < 0.02:
        return each(0.0)
    walls = ways.walls_of(battle, enemy)
    inches = away
    if enemy.brawler:
        inches = (
            inches
            + ways.lengths(battle, mind, walls, other.x, other.y, dx, dy)
            - sqrt(squared(dx, dy))
        )
    beyond = beyond_charge(mind, enemy, unit, inches)
    likely = clamp(0.75 - beyond * 0.5)
    if not enemy.brawler:
        return likely * harm
    if likely > 0.0 and not flies(enemy):
        likely = where(_screened(battle, mind, unit, other, dx, dy), likely * _SCREENED, likely)
    looming = greater(1.0 - beyond * (1 / (other.speed + WALK)), each(0.0))
    likely = (
        likely
        + (looming if clock.goes_on(battle) else greater(looming - 1.0, each(0.0))) * _LOOMING
    )
    if not unit.brawler and clock.goes_on(battle):
        speed = own.speed if mind.orders[unit.number].duty == Duty.HIDE else own.pace
        later = _escape(battle, speed, other, dx, dy, away) + (inches - away)
        likely = greater(
            likely, clamp(0.6 - beyond_charge(mind, enemy, unit, later) * 0.2) * _CORNERED
        )
    return likely * harm


@inline_kernel
def may_come(mind: Mind, enemy: Unit, unit: Unit, away: Lanes) -> bool:
    """Whether its charge bears on any of the spots."""
    looked = mind.arms[enemy.number].speed + WALK if enemy.brawler else 1.5
    return enemy.kind != Kind.VEHICLE and (beyond_charge(mind, enemy, unit, away) < looked) != 0
