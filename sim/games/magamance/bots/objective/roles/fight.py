"""Finding a unit its prey, and the post to fight it from: a range, a flank, or a charge."""

from sim.core.kernels.bits import lowest
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import (
    WIDTH,
    Singles,
    before,
    each,
    greater,
    lane,
    least,
    lesser,
    load,
    sqrt,
    squared,
    where,
)
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, gunnery, lineup
from sim.games.magamance.bots.objective.arms import in_play
from sim.games.magamance.bots.objective.duels import (
    charge_worth,
)
from sim.games.magamance.bots.objective.lines import bounded
from sim.games.magamance.bots.objective.mind import (
    FRONT,
    REAR,
    SIDE,
    STILL,
    STOPPED,
    Duty,
    Mind,
    Order,
    Tier,
    by_size,
)
from sim.games.magamance.ids import NOBODY, Kind, Skill, Special
from sim.games.magamance.rules import sight
from sim.games.magamance.rules.paces import WALK, charge_range
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import army, has, special
from sim.tabletop.geometry import length

SURE_KILL = 0.9  # of a unit's worth, claimed by those who will attack it

_TURNING = 0.6  # the chance that a vehicle leaves its flank open for one more turn
_NEXT_DOOR = 12.0  # inches beyond the nearest enemy, within which it looks for one to charge
_DECISIVE = 2.1  # a charge, against a volley that does as much harm


@inline_kernel
def _soon(battle: Battle, mind: Mind, unit: Unit, inches: Singles) -> Singles:
    """The share of a post's worth that is left after so long a way."""
    turns = where(
        inches > 0.0, inches * (1 / mind.arms[unit.number].speed) + unit.planted * 1.0, 0.0
    )
    left = greater(1.0 - turns * (1 / (clock.turns_left(battle) + 1.5)), each(0.05))
    return left / (turns * mind.stances[unit.side].book.impatience + 1.0)


@inline_kernel
def _propose(
    order: Order,
    first: int,
    merits: Singles,
    duty: int,
    outputs: Singles,
    posts: tuple[Singles, Singles, Singles],
) -> None:
    """The best of a block of the lineup, if it is the best so far."""
    if merits > order.rank:
        slot, order.rank = lineup.best_of(merits)
        order.duty, order.prey, order.output = duty, first + slot, lane(outputs, slot)
        order.x, order.y, order.radius = (
            lane(posts[0], slot),
            lane(posts[1], slot),
            lane(posts[2], slot),
        )


@inline_kernel
def _reach(battle: Battle, mind: Mind, unit: Unit, first: int, inches: float) -> Singles:
    """From each target's centre, for guns of that range."""
    if special(battle, Special.NIGHT) or (battle.night and special(battle, Special.RISING_SUN)):
        seen = (5 + has(unit.any_rules, Skill.NIGHT_VISION)) * battle.laws.base.night_sight
        inches = min(inches, seen)
    inches = inches * mind.stances[unit.side].book.closing - 0.7 * mind.arms[unit.number].depth
    rim = load(mind.lineup.rim, first) - load(mind.lineup.spill, first)
    return greater(rim + (max(inches, 1.5) + unit.radius), each(1.5))


@inline_kernel
def _gain(mind: Mind, tier: Tier, first: int, hits: Singles) -> Singles:
    stopped = gunnery.hits(mind, tier, STOPPED, first, True) * load(mind.lineup.cover, first)
    return hits * tier.hits[STILL] * (1.0 - stopped)


@kernel
def _consider_flank(
    battle: Battle, mind: Mind, unit: Unit, first: int, facing: int, weight: Singles
) -> None:
    """Well inside that arc, on the side that the unit comes from."""
    own, order, targets = mind.arms[unit.number], mind.orders[unit.number], mind.lineup
    x, y, harm = load(targets.x, first), load(targets.y, first), each(0.0)
    farthest = load(targets.rim, first) + (4 + 2.5 * own.depth + own.rim)
    for tier in span(own.tiers, 0, own.tier_count):
        harm = harm + _gain(mind, tier, first, gunnery.hits(mind, tier, facing, first, True))
    soonest = _soon(battle, mind, unit, sqrt(squared(x - own.x, y - own.y)) - farthest)
    if not weight * lineup.worths_across(targets, first, harm) * soonest > order.rank:
        return
    along_x, along_y, harm = load(targets.facing_x, first), load(targets.facing_y, first), each(0.0)
    ahead, aside = (-0.9, 0.44) if facing == REAR else (0.58, 0.81)
    left = where((x - own.x) * along_y > (y - own.y) * along_x, aside, -aside)
    dx, dy = along_x * ahead - along_y * left, along_y * ahead + along_x * left
    wide = left * ((own.rim + 1.5) * (facing == SIDE))  # for all its models to be in the arc
    post_x, post_y = x - along_y * wide, y + along_x * wide
    farthest = greater(farthest, (own.x - x) * dx + (own.y - y) * dy)  # long guns need not close
    mobile, bounds = load(targets.pace, first) > 0.0, battle.table.bounds
    for tier in span(own.tiers, 0, own.tier_count):
        gain = _gain(mind, tier, first, gunnery.hits(mind, tier, facing, first, True))
        harm, away = harm + gain, lesser(_reach(battle, mind, unit, first, tier.range), farthest)
        to_x = bounded(post_x + dx * away, bounds.half_width - own.rim)
        to_y = bounded(post_y + dy * away, bounds.half_depth - own.rim)
        inches = sqrt(squared(to_x - own.x, to_y - own.y))
        output = lineup.worths_across(targets, first, harm)
        merit = where(
            (gain > 0.0) & (weight > 0.0), weight * output * _soon(battle, mind, unit, inches), 0.0
        )
        merit = where(mobile & (inches > own.pace), merit * _TURNING, merit)
        _propose(order, first, merit, Duty.FLANK, output, (to_x, to_y, each(1.0)))


@kernel
def _consider_fire(battle: Battle, mind: Mind, unit: Unit, first: int, weight: Singles) -> None:
    own, order, targets = mind.arms[unit.number], mind.orders[unit.number], mind.lineup
    x, y, armour = load(targets.x, first), load(targets.y, first), load(targets.armoured, first)
    weight = where(load(targets.locked, first) > 0.0, weight * 0.4, weight)
    away, harm = sqrt(squared(x - own.x, y - own.y)), each(0.0)
    ahead = (own.x - x) * load(targets.facing_x, first) + (own.y - y) * load(
        targets.facing_y, first
    )
    # Most of the unit must see a facing.
    beside, behind = (armour > 1.0) & (ahead < away * 0.62), (armour > 1.0) & (ahead < away * -0.78)
    merits, outputs, reaches = each(0.0), each(0.0), each(0.0)
    for tier in span(own.tiers, 0, own.tier_count):
        hits = gunnery.hits(mind, tier, FRONT, first, True)
        hits = where(beside, gunnery.hits(mind, tier, SIDE, first, True), hits)
        hits = where(behind, gunnery.hits(mind, tier, REAR, first, True), hits)
        harm, reach = (
            harm + _gain(mind, tier, first, hits),
            _reach(battle, mind, unit, first, tier.range),
        )
        output = lineup.worths_across(targets, first, harm)
        merit = weight * output * _soon(battle, mind, unit, away - reach)
        better = merit > merits
        merits, outputs = where(better, merit, merits), where(better, output, outputs)
        reaches = where(better, reach, reaches)
    _propose(order, first, merits, Duty.FIGHT, outputs, (x, y, reaches))
    for facing in range(SIDE, REAR + 1):
        unseen = (armour > 0.0) & (weight > 0.0) & ~(beside if facing == SIDE else behind)
        if unseen:
            _consider_flank(battle, mind, unit, first, facing, where(unseen, weight, 0.0))


@kernel
def _consider_charge(battle: Battle, mind: Mind, unit: Unit, first: int, weight: Singles) -> None:
    own, order, targets = mind.arms[unit.number], mind.orders[unit.number], mind.lineup
    x, y, touching = (
        load(targets.x, first),
        load(targets.y, first),
        load(targets.rim, first) + own.rim,
    )
    gap, outputs = sqrt(squared(x - own.x, y - own.y)) - touching, each(0.0)
    left = (weight > 0.0) & (gap < (1e9 if unit.brawler or not order.rank else own.lunge + WALK))
    if not left:
        return
    left &= gap < least(where(left, gap, 1e3)) + by_size(mind, _NEXT_DOOR, 100.0)
    near = gap < own.lunge
    while left:
        slot, left = lowest(left), left & left - 1
        output = charge_worth(battle, mind, unit, battle.units[first + slot], has(near, slot))
        outputs = where(1 << slot, output, outputs)
    merits = weight * outputs * _soon(battle, mind, unit, gap - charge_range(unit))
    elusive = (load(targets.pace, first) > own.pace) & (load(targets.brawler, first) < 1.0) & ~near
    merits = where(weight > 0.0, where(elusive, merits * 0.6, merits) * _DECISIVE, 0.0)
    _propose(order, first, merits, Duty.ASSAULT, outputs, (x, y, touching + 1.5))


@kernel
def _choose_prey(battle: Battle, mind: Mind, unit: Unit) -> None:
    own, order = mind.arms[unit.number], mind.orders[unit.number]
    order.rank = order.output = order.radius = order.claim = order.tie = 0.0
    order.duty, order.prey, order.x, order.y = Duty.HIDE, NOBODY, own.x, own.y
    foes = battle.sides[1 - unit.side]
    for first in range(foes.first, foes.end, WIDTH):
        weight = where(before(foes.end - first), load(mind.lineup.weight, first), 0.0)
        if weight > 0.0 and order.asked != Duty.ASSAULT:
            _consider_fire(battle, mind, unit, first, weight)
        if unit.kind != Kind.VEHICLE and order.asked != Duty.FIGHT:
            _consider_charge(battle, mind, unit, first, weight)
    acts_next = battle.turn > 0 or unit.side == battle.opener
    if order.prey != NOBODY and order.rank > 0.6 * order.output and acts_next:  # about now
        prey = mind.arms[order.prey]
        order.claim = order.output / (prey.stake + prey.bounty)
        lineup.claim(mind, battle.units[order.prey], order.claim)
    order.pull = order.output / max(own.speed, WALK)
    if order.prey != NOBODY and not mind.arms[order.prey].exposure:
        order.pull *= 0.3  # it only guesses where that one will come on
    if order.duty == Duty.FLANK:
        prey = mind.arms[order.prey]
        if not sight.sees(battle.table, order.x, order.y, prey.x, prey.y):
            dx, dy = order.x - prey.x, order.y - prey.y
            share = min((prey.rim + own.rim + WALK) / length(dx, dy), 1.0)
            order.x, order.y = prey.x + dx * share, prey.y + dy * share
    needs_sight = order.duty == Duty.FIGHT and battle.turn > 0 and not own.indirect
    if needs_sight and not sight.sees(battle.table, own.x, own.y, order.x, order.y):
        order.radius = min(order.radius, length(order.x - own.x, order.y - own.y) - own.pace)
        order.pull *= 0.35


@kernel
def share_prey(battle: Battle, mind: Mind, side: int) -> None:
    """A unit thinks again if others, who chose after it, are enough for its prey."""
    for enemy in army(battle, 1 - side):
        lineup.place_as_prey(battle, mind, enemy)
    for again in range(2):
        for unit in army(battle, side):
            order = mind.orders[unit.number]
            spare = again == 1 and in_play(unit) and order.prey != NOBODY
            spare = spare and mind.arms[order.prey].claimed - order.claim > SURE_KILL
            if spare:
                lineup.claim(mind, battle.units[order.prey], -order.claim)
            if spare or (in_play(unit) and not again):
                _choose_prey(battle, mind, unit)
