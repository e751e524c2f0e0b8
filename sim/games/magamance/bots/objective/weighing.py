"""The worth of each spot to a unit: what it does there, less what it risks, plus its errand."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import (
    WIDTH,
    Lanes,
    each,
    greater,
    lane,
    lesser,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.games.magamance.bots.objective import clock, threat, ways
from sim.games.magamance.bots.objective.arms import RUN, SPILL, in_play, is_fleet
from sim.games.magamance.bots.objective.duels import charge_worth, duel_of, past_cover, terrain_save
from sim.games.magamance.bots.objective.mind import CRUISING, STILL, WALKING, Duty, Mind
from sim.games.magamance.bots.objective.roles import fight, hold
from sim.games.magamance.bots.objective.spots import is_marker_bound
from sim.games.magamance.bots.objective.threat import clamp, worths_of
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Skill
from sim.games.magamance.rules.paces import charge_range
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, gap_to, has, nearest_model, on_table
from sim.tabletop.geometry import length

_PEEKING, _BLIND = 0.6, 0.05  # the weight of fire that an enemy could, or could not, move to get
_GRAZED = 0.7  # the share of a unit that sees past a corner which its centre just clears
_LOCKED = 0.6  # the share of its danger that a unit escapes by being in a combat


@inline_kernel
def _charge_chance(battle: Battle, mind: Mind, unit: Unit, enemy: Unit, away: Lanes) -> Lanes:
    gap = away - (mind.arms[unit.number].rim + mind.arms[enemy.number].rim)
    reach = charge_range(unit) - 1.5 * (enemy.shelter < NO_SAVE)
    waaagh = has(unit.all_rules, Skill.WAAAGH) and not battle.sides[unit.side].waaagh
    if is_fleet(unit) or (waaagh and battle.turn > 1):
        return clamp((reach + RUN - gap) * (1 / 6) + 0.45)
    return clamp((reach - gap) * 0.4 + 0.4)


@inline_kernel
def _slack(battle: Battle, mind: Mind, enemy: Unit, x: float, y: float) -> float:
    """How much farther its nearest model is from (x, y) than if it stood in a round crowd."""
    other = mind.arms[enemy.number]
    if other.depth < 2 or not on_table(enemy):
        return 0.0
    inches = gap_to(nearest_model(battle, enemy, x, y), x, y)
    return max(inches - (length(other.x - x, other.y - y) - other.rim), 0.0)


@inline_kernel
def _exchange(
    battle: Battle,
    mind: Mind,
    unit: Unit,
    enemy: Unit,
    first: int,
    offsets: tuple[Lanes, Lanes, Lanes],
) -> tuple[Lanes, Lanes]:
    """The harm of the unit's fire from each spot, and of the enemy's fire at it there."""
    spots, own, other = mind.spots, mind.arms[unit.number], mind.arms[enemy.number]
    (dx, dy, away), masks, dealt = offsets, spots.speeds, each(0.0)
    suffered, moving = threat.fire_from(battle, mind, enemy, unit, away)
    speeds = (masks[STILL] >> first, masks[WALKING] >> first, masks[CRUISING] >> first)
    if other.exposure and not enemy.combat and away < unit.longest + other.rim + 2 * own.rim:
        ahead = dx * other.facing_x + dy * other.facing_y
        spilt = away + SPILL * (enemy.place == Place.EMBARKED)
        dealt = threat.fire_at(battle, mind, unit, enemy, speeds, spilt, ahead) * own.firing
        if enemy.shelter < NO_SAVE and enemy.place:
            dealt = dealt * past_cover(
                duel_of(battle, mind, unit, enemy), terrain_save(battle, enemy)
            )
    if not suffered + dealt > 0.0:
        return dealt, suffered
    margin = min(0.6 * own.depth, 0.8) + 0.2
    deep, wall, grazed = threat.shadows(battle.table, other.x, other.y, dx, dy, margin)
    if grazed and not own.indirect:
        dealt = where(grazed, lesser(dealt, each(2.0)) * _GRAZED, dealt)
    if deep > 0.0:
        hidden = where(deep > 0.0, clamp(deep * (0.5 / (own.depth + 0.1)) + 0.5), 0.0)
        peeks = deep * wall < (away - wall) * (other.pace + other.depth) + wall * own.depth
        masked = where(peeks, moving * _PEEKING, 0.0) + suffered * _BLIND
        suffered = suffered if other.indirect else suffered + (masked - suffered) * hidden
        dealt = (
            dealt if own.indirect else lesser(dealt, each(2.0)) * (1.0 - hidden) * (1.0 - hidden)
        )
    stopped = 1 - past_cover(duel_of(battle, mind, enemy, unit), terrain_save(battle, unit))
    return dealt, suffered * (1.0 - load(spots.cover, first) * stopped)


@kernel
def _weigh_block(battle: Battle, mind: Mind, unit: Unit, first: int) -> None:
    spots, own, book = mind.spots, mind.arms[unit.number], mind.stances[unit.side].book
    x, y, may_charge = load(spots.x, first), load(spots.y, first), spots.may_charge >> first
    offence, locked, harm, spared, struck = each(0.0), each(0.0), each(0.0), each(0.0), each(1.0)
    if unit.kind == Kind.VEHICLE and not unit.moved:  # speed makes it hard to strike
        struck = where(spots.speeds[WALKING] >> first, 1.0, 1 / 3)
        struck = where(spots.speeds[STILL] >> first, 2.0, struck)
    for enemy in army(battle, 1 - unit.side):
        other = mind.arms[enemy.number]
        if not (in_play(enemy) and other.presence):
            continue
        dx, dy = x - other.x, y - other.y
        away = sqrt(squared(dx, dy)) + _slack(battle, mind, enemy, spots.x[0], spots.y[0])
        dealt, suffered = _exchange(battle, mind, unit, enemy, first, (dx, dy, away))
        gain, engaged = worths_of(other, dealt) * other.exposure, each(0.0)
        if enemy.place == Place.TABLE and may_charge:
            likely = where(may_charge, _charge_chance(battle, mind, unit, enemy, away), 0.0)
            worth = charge_worth(battle, mind, unit, enemy, True) if likely > 0.0 else 0.0
            if worth > 0:
                charging = likely * worth + gain * (0.7 if unit.brawler else 0.3)
                engaged = where((charging > gain) * (enemy.kind != Kind.VEHICLE), likely, 0.0)
                gain = greater(gain, charging)
        if threat.may_come(mind, enemy, unit, away):
            suffered = (
                suffered + threat.charge_from(battle, mind, enemy, unit, dx, dy, away) * struck
            )
        # An enemy has one target a turn, so it is feared less when it has a better one.
        tempting = worths_of(own, suffered)
        rival = book.relief * (other.second if other.victim == unit.number else other.best)
        suffered = (
            lesser(suffered, each(3.0)) * tempting / (tempting + (rival + 1e-6)) * other.presence
        )
        if mind.orders[unit.number].prey != enemy.number:
            gain = gain * fight.unclaimed(other)
        # What the unit destroys, or holds in a combat, does not fire back.
        silenced = greater(threat.lost(dealt) * other.exposure, engaged)
        spared = where(gain > offence, suffered * silenced, spared)
        locked = where(gain > offence, engaged, locked)
        offence, harm = greater(offence, gain), harm + suffered
    if spots.forestalled:
        offence = offence * (1.0 - threat.lost(harm))
    else:
        harm = harm - spared
    store(spots.offence, first, offence)
    lost = threat.lost(harm)
    store(spots.doom, first, lost * (lost * lost * (1 - own.frailty) + own.frailty))
    # The last term keeps a difference between spots that all look deadly.
    danger = worths_of(own, harm) + harm * (0.1 * (own.stake + own.bounty * own.frailty))
    store(spots.danger, first, danger * (1.0 - locked * _LOCKED))


@kernel
def errand(
    battle: Battle,
    mind: Mind,
    unit: Unit,
    x: Lanes,
    y: Lanes,
    shortcut: Lanes,
    doom: Lanes,
    offence: Lanes,
) -> Lanes:
    """What its post and its marker make of standing at each spot. The dead hold no marker."""
    order, walls, worth = mind.orders[unit.number], ways.walls_of(battle, unit), each(0.0)
    to_marker = shortcut if is_marker_bound(order) else each(0.0)
    if order.pull:
        walls *= not (mind.arms[unit.number].indirect and order.duty == Duty.FIGHT)
        inches = ways.lengths(battle, mind, walls, order.x, order.y, x - order.x, y - order.y)
        worth = greater(inches - (shortcut - to_marker) - order.radius, each(0.0)) * -order.pull
        if order.duty == Duty.FIGHT or order.duty == Duty.FLANK:  # to do as well there is enough
            worth = worth * clamp((0.9 - offence * (1 / order.output)) * 4.0)
    if order.marker != NOBODY:
        share = hold.progress(battle, mind, unit, x, y, to_marker)
        worth = worth + (share - greater(share, each(0.0)) * doom) * order.prize
    return worth


@kernel
def errand_at(battle: Battle, mind: Mind, unit: Unit, x: float, y: float) -> float:
    return lane(errand(battle, mind, unit, each(x), each(y), each(0.0), each(0.0), each(0.0)), 0)


@inline_kernel
def caution(battle: Battle, mind: Mind, unit: Unit) -> float:
    feared = mind.stances[unit.side].caution * mind.orders[unit.number].nerve
    return feared * clock.plays_again(battle, 1 - unit.side)


@kernel
def best_spot(battle: Battle, mind: Mind, unit: Unit, fighting: float) -> int:
    """Among `mind.spots`, the first on a tie. `fighting` is the weight of what it does there."""
    spots, feared = mind.spots, caution(battle, mind, unit)
    fated = mind.stances[unit.side].book.foreboding * clock.plays_again(battle, 1 - unit.side)
    fated *= mind.orders[unit.number].duty == Duty.CONTEST  # who can wait for the right moment
    for spare in range(spots.count, spots.count + (-spots.count & WIDTH - 1)):
        spots.x[spare], spots.y[spare], spots.cover[spare] = spots.x[0], spots.y[0], 0.0
        spots.shortcut[spare] = 0.0
    for first in range(0, spots.count, WIDTH):
        _weigh_block(battle, mind, unit, first)
        x, y, doom = load(spots.x, first), load(spots.y, first), load(spots.doom, first) * fated
        offence = load(spots.offence, first) * fighting
        worth = errand(battle, mind, unit, x, y, load(spots.shortcut, first), doom, offence)
        store(spots.errand, first, worth)
        worth = worth + offence - load(spots.danger, first) * feared
        store(spots.worth, first, worth - load(spots.toll, first))
    best = 0
    for number in range(1, spots.count):
        best = number if spots.worth[number] > spots.worth[best] else best
    return best
