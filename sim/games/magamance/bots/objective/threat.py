"""The threat map, for many spots at once: what a unit could do from each, and suffer there."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import (
    WIDTH,
    Singles,
    each,
    greater,
    lesser,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, gunnery, ways
from sim.games.magamance.bots.objective.arms import HATCH, in_play
from sim.games.magamance.bots.objective.duels import blows_of, combat
from sim.games.magamance.bots.objective.lines import bounded, clamp, inverse
from sim.games.magamance.bots.objective.mind import (
    CRUISING,
    FRONT,
    REAR,
    SIDE,
    STILL,
    USUAL,
    WALKING,
    Arms,
    Duty,
    Mind,
    by_size,
)
from sim.games.magamance.ids import Kind, Skill, Special
from sim.games.magamance.rules.paces import WALK, flies, top_speed
from sim.games.magamance.rules.state import Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, army, has, special
from sim.tabletop.geometry import heading

_ARC = 0.7071  # the cosine that bounds a vehicle's front, and its rear
_OVERKILL = 2.5
_LOOMING = 0.05  # the weight of a charge that is still a turn away
_CORNERED = 0.25  # and of one that the unit will then have no room to escape
_FORESIGHT = 3  # turns
_DREAD = 0.78  # the weight of a charge's first round
_AT_FULL_STRETCH = 0.05  # how much an army fears a charge that would only just reach
_ENOUGH = 10.0  # inches beyond a pursuer's reach, past which room matters more than distance
_CORNER = 4.0  # inches of lead that it gives up to stay out of one
_NARROWLY = 0.063  # the risk that each inch of lead takes away
_LATER = 0.7  # the weight of each turn, against the one before
# Ahead of a pursuer and aside; then along the table's edges.
_WAYS_OUT = (
    (1.0, 0.0),
    (0.3, 0.95),
    (0.3, -0.95),
    (0.77, 0.64),
    (0.77, -0.64),
    (-0.26, 0.97),
    (-0.26, -0.97),
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, 1.0),
    (0.0, -1.0),
)
_ALONG_EDGES = 7  # the first of those
_SHORT = 24.0  # the longest range that a unit can hope to stay out of
_SCREENED = 0.3  # the chance that a charge gets past a friend who is in its way


@inline_kernel
def lost(harm: Singles) -> Singles:
    harm = lesser(harm, each(2.0))
    return harm - harm * harm * 0.25


@inline_kernel
def worths(harm: Singles, linear: Singles, cubic: Singles) -> Singles:
    share = lost(harm)
    return share * (share * share * cubic + linear)


@inline_kernel
def worths_of(arms: Arms, harm: Singles) -> Singles:
    """`duels.worth_of`, for many."""
    sudden = arms.bounty * arms.frailty
    return worths(harm, each(arms.stake + sudden), each(arms.bounty - sudden))


@inline_kernel
def dark(battle: Battle) -> bool:
    return battle.night or special(battle, Special.NIGHT)


@inline_kernel
def spotted(battle: Battle, unit: Unit, inches: Singles) -> Singles:
    """The chance that it sees so far into the night."""
    once = clamp(1.42 - inches * (1 / (8 * battle.laws.base.night_sight)))
    return once * (2.0 - once) if has(unit.any_rules, Skill.NIGHT_VISION) else once


@inline_kernel
def _capped(harm: Singles) -> Singles:
    """Overkill must not hide a doubt about the range, or the armour that is in view."""
    return lesser(harm, each(_OVERKILL))


@inline_kernel
def take_aim(mind: Mind, unit: Unit, still: int, walking: int, cruising: int) -> None:
    """Before `fire_at`: the lanes in which it has moved at each speed."""
    arms = mind.arms[unit.number]
    for number in range(arms.tier_count):
        at_speeds = arms.tiers[number].hits
        hits = where(walking, at_speeds[WALKING], where(cruising, at_speeds[CRUISING], 0.0))
        store(mind.hits, number * WIDTH, where(still, at_speeds[STILL], hits))


@inline_kernel
def fire_at(
    battle: Battle,
    mind: Mind,
    unit: Unit,
    target: Unit,
    across: bool,
    away: Singles,
    ahead: Singles,
) -> Singles:
    """The harm of its fire in the open: on the target or, `across` the lineup, on those from it on.

    `ahead` is how far the unit is before its target.
    """
    arms, number, harm = mind.arms[unit.number], target.number, each(0.0)
    rim = load(mind.lineup.rim, number) if across else each(mind.arms[number].rim)
    inches = away - rim - unit.radius
    # The shares of its models that are past the target's front arc, and in its rear arc.
    flanking = clamp((away * _ARC - ahead) * arms.per_inch + 0.4)
    behind = clamp((away * -_ARC - ahead) * arms.per_inch + 0.4)
    for slot in range(arms.tier_count):
        tier, hits = arms.tiers[slot], load(mind.hits, slot * WIDTH)
        reached = (tier.range - 0.2 - inches) * arms.per_inch + 0.5
        if not reached > 0.0:
            break
        dealt = _capped(hits * gunnery.hits(mind, tier, FRONT, number, across))
        if across or armoured(target):
            side = _capped(hits * gunnery.hits(mind, tier, SIDE, number, across))
            rear = _capped(hits * gunnery.hits(mind, tier, REAR, number, across))
            dealt = dealt + (side - dealt) * flanking + (rear - side) * behind
        harm = harm + dealt * clamp(reached)
    if dark(battle):  # it sees for all its shots or for none, so the chance applies after `lost`
        harm = 2.0 - sqrt(abs(1.0 - lost(harm) * spotted(battle, unit, inches))) * 2.0
    return harm * arms.firing


@inline_kernel
def fire_from(
    battle: Battle, mind: Mind, enemy: Unit, target: int, across: bool, away: Singles
) -> tuple[Singles, Singles]:
    """The harm of the enemy's fire in its next turn, in the open: at best, and after a move."""
    arms, aboard = mind.arms[enemy.number], enemy.place == Place.EMBARKED
    rim = load(mind.lineup.rim, target) if across else each(mind.arms[target].rim)
    inches = away - rim - (enemy.radius + 0.7 * arms.depth + 0.5)
    slow = (enemy.kind == Kind.VEHICLE) & (not has(enemy.all_rules, Skill.FAST))
    closer = inches - (min(arms.pace, WALK) if slow else arms.pace + 2 * HATCH * aboard)
    still, moving = each(0.0), each(0.0)
    for tier in span(arms.tiers, 0, arms.tier_count):
        hit = gunnery.hits(mind, tier, USUAL, target, across)
        still = still + where(inches < tier.range, hit * tier.hits[STILL], 0.0)
        moving = moving + where(closer < tier.range, hit * tier.hits[WALKING], 0.0)
    share = each(arms.firing * (1 - 0.4 * aboard))
    share = share * spotted(battle, enemy, closer) if dark(battle) else share
    return greater(still * (1.0 - aboard), moving) * share, moving * share


@kernel
def dreaded(battle: Battle, mind: Mind, enemy: Unit, unit: Unit) -> float:
    """The harm of its charge, less if it would come off worse."""
    if unit.kind == Kind.VEHICLE:
        return blows_of(battle, mind, enemy, unit, True) * (1.5 if unit.moved else 0.75)
    dealt, taken = combat(battle, mind, enemy, unit, True)
    gain, loss = dealt * unit.worth, taken * enemy.worth
    return by_size(mind, _DREAD, 1.5) * dealt * gain / (gain + loss + 1e-9)


@inline_kernel
def beyond_charge(arms: Arms, rim: Singles, depth: Singles, away: Singles) -> Singles:
    """The inches by which its next move and charge would fall short of a unit of that size."""
    return away - (rim + depth * 0.25 + (arms.rim + 0.25 * arms.depth + arms.lunge))


@inline_kernel
def _beyond(mind: Mind, enemy: Unit, unit: Unit, away: Singles) -> Singles:
    own = mind.arms[unit.number]
    return beyond_charge(mind.arms[enemy.number], each(own.rim), each(own.depth), away)


@inline_kernel
def _screened(battle: Battle, mind: Mind, unit: Unit, other: Arms, dx: Singles, dy: Singles) -> int:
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


@kernel
def _cornered(
    battle: Battle, mind: Mind, enemy: Unit, unit: Unit, dx: Singles, dy: Singles, reach: Singles
) -> Singles:
    """The risk that the table's edges let a pursuer get within `reach`, in the turns to come.

    A unit that hides looks several turns ahead, and any other one.
    """
    own, other, bounds = mind.arms[unit.number], mind.arms[enemy.number], battle.table.bounds
    hiding, risk, weight = mind.orders[unit.number].duty == Duty.HIDE, each(0.0), _CORNERED
    speed, width, depth = (
        max(own.speed, 0.9 * top_speed(unit) * (own.pace > 0)) if hiding else own.pace,
        bounds.half_width - 2,
        bounds.half_depth - 2,
    )
    x, y = dx + other.x, dy + other.y
    for turn in range(battle.turn, battle.turn + (_FORESIGHT if hiding else 1)):
        weight *= clock.follows(battle, turn) if turn > battle.turn else 1.0
        away = sqrt(squared(dx, dy))
        along_x, along_y, left = (
            dx * inverse(away),
            dy * inverse(away),
            greater(away - other.speed, each(0.0)),
        )
        chaser_x, chaser_y, best = x - along_x * left, y - along_y * left, each(-1e3)
        for way in range(len(_WAYS_OUT) if hiding else 3):
            ahead, aside = _WAYS_OUT[way]
            if way == _ALONG_EDGES:
                along_x, along_y = each(1.0), each(0.0)
            to_x = bounded(x + (along_x * ahead - along_y * aside) * speed, width) - chaser_x
            to_y = bounded(y + (along_y * ahead + along_x * aside) * speed, depth) - chaser_y
            merit = squared(to_x, to_y)
            if hiding:
                gap = sqrt(merit)
                out = abs(to_x + chaser_x) * (1 / width) + abs(to_y + chaser_y) * (1 / depth) - 1.0
                merit = lesser(gap, reach + _ENOUGH) + gap * 0.1 - clamp(out) * _CORNER
            dx, dy = where(merit > best, to_x, dx), where(merit > best, to_y, dy)
            best = greater(best, merit)
        x, y = chaser_x + dx, chaser_y + dy
        caught = clamp(0.6 - (sqrt(squared(dx, dy)) - reach) * (_NARROWLY if hiding else 0.2))
        risk, weight = risk + (1.0 - risk) * caught * weight, weight * _LATER
    return risk


@kernel
def pursuit(
    battle: Battle, mind: Mind, enemy: Unit, unit: Unit, dx: Singles, dy: Singles, away: Singles
) -> Singles:
    """Some of the harm that its short guns will do, in the turns after its next."""
    own, other, harm, reach = mind.arms[unit.number], mind.arms[enemy.number], 0.0, 0.0
    for tier in span(other.tiers, 0, other.tier_count):
        dealt = gunnery.hit(mind, tier, USUAL, unit.number) * tier.hits[WALKING]
        if tier.range <= _SHORT and dealt > harm:
            reach = tier.range
        harm += dealt * (tier.range <= _SHORT)
    outranged = harm > 0.5 and unit.longest > reach + other.pace and not unit.brawler
    if harm < 0.1 or not (outranged or mind.orders[unit.number].duty == Duty.HIDE):
        return each(0.0)
    reach += other.pace + own.rim + other.rim
    looming = clamp(1.0 - (away - reach) * (1 / (2 * other.speed + WALK))) * _LOOMING
    return (looming + _cornered(battle, mind, enemy, unit, dx, dy, each(reach))) * min(harm, 2.0)


@kernel
def charge_from(
    battle: Battle, mind: Mind, enemy: Unit, unit: Unit, dx: Singles, dy: Singles, away: Singles
) -> Singles:
    """The harm of its next charge, and some of the one after."""
    other, harm = mind.arms[enemy.number], dreaded(battle, mind, enemy, unit)
    if harm < 0.02:
        return each(0.0)
    walls = ways.walls_of(battle, enemy)
    inches = away
    if enemy.brawler:
        inches = inches + ways.detours(battle, mind, walls, each(other.x), each(other.y), dx, dy)
    beyond, arriving = _beyond(mind, enemy, unit, inches), battle.moment.ask == Ask.ARRIVAL
    stretch = 0.75 if arriving else by_size(mind, _AT_FULL_STRETCH, 0.75)
    likely = clamp(stretch - beyond * 0.5)
    if not enemy.brawler:
        return likely * harm
    if likely > 0.0 and not flies(enemy):
        likely = where(_screened(battle, mind, unit, other, dx, dy), likely * _SCREENED, likely)
    looming = greater(1.0 - beyond * (1 / (other.speed + WALK)), each(0.0))
    likely = likely + looming * (_LOOMING if clock.goes_on(battle) else 0.2 * _LOOMING)
    if not unit.brawler and clock.goes_on(battle):
        likely = greater(likely, _cornered(battle, mind, enemy, unit, dx, dy, away - beyond))
    return likely * harm


@kernel
def lurks(battle: Battle, mind: Mind, unit: Unit, x: float, y: float) -> bool:
    """Whether a run toward (x, y) could bring it into the reach of a charge that it should fear."""
    dx, dy = heading(x - unit.x, y - unit.y)
    ends = where(1, 0.0, WALK)  # of the shortest run in one lane, and of the longest in the next
    for enemy in army(battle, 1 - unit.side):
        other = mind.arms[enemy.number]
        if enemy.brawler and other.presence == 1 and in_play(enemy):
            away = sqrt(squared(ends * dx + (unit.x - other.x), ends * dy + (unit.y - other.y)))
            crosses = (_beyond(mind, enemy, unit, away) < 0.0) & 3 == 2
            if crosses and dreaded(battle, mind, enemy, unit) > 0.3:
                return True
    return False


@inline_kernel
def may_come(mind: Mind, enemy: Unit, unit: Unit, away: Singles) -> bool:
    """Whether its charge bears on any of the spots."""
    turns = _FORESIGHT if mind.orders[unit.number].duty == Duty.HIDE else 1
    looked = turns * mind.arms[enemy.number].speed + WALK if enemy.brawler else 1.5
    return enemy.kind != Kind.VEHICLE and (_beyond(mind, enemy, unit, away) < looked) != 0
