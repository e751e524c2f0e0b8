"""The worth of each spot to a unit: what it does there, less what it risks, plus its errand."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import (
    WIDTH,
    Singles,
    before,
    each,
    greater,
    greatest,
    lane,
    lesser,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, gunnery, lines, lineup, threat, ways
from sim.games.magamance.bots.objective import spots as listing
from sim.games.magamance.bots.objective.arms import RUN, SPILL, in_play, is_fleet
from sim.games.magamance.bots.objective.duels import blows_of, charge_worth
from sim.games.magamance.bots.objective.gunnery import terrain_save
from sim.games.magamance.bots.objective.lines import clamp
from sim.games.magamance.bots.objective.mind import (
    CRUISING,
    RACING,
    STILL,
    WALKING,
    Duty,
    Mind,
    Spots,
    by_size,
)
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.bots.objective.spots import is_marker_bound
from sim.games.magamance.bots.objective.threat import worths_of
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Skill
from sim.games.magamance.rules.paces import WALK, charge_range, flies
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, gap, gap_to, has, nearest_model, on_table
from sim.tabletop.geometry import length, within
from sim.tabletop.ground import SOLID

_PEEKING, _BLIND = 0.6, 0.05  # the weight of fire that an enemy could, or could not, move to get
_FEW = 2.1  # the relief of a side so small that each unit must count on being hunted
_ROUNDED = 0.8  # the share of the way round a wall, centre to centre, that the nearest models go
_SECOND_TARGET = 0.25  # the weight of another enemy that the same charge could reach
_GRAZED = 0.7  # the share of a unit that sees past a corner which its centre just clears
_LOCKED = 0.53  # the share of its danger that a unit escapes by being in a combat
_AFAR = 30.0  # inches, from which any unit looks like a round crowd
_MARKED = 0.55  # the share of its danger that an enemy loses, once friends mean to destroy it
_BY_THE_EDGE = 0.035  # of a unit's worth: there it has no way back, and leaves at its first flight
_OFF_CENTRE = 0.0017  # of a unit's worth, for each inch
_SENT = 0.4  # the share of the markers' draw that is felt by a unit which has one of its own
_HOLDER_FATED = 0.42  # the share of a contester's foreboding that any other unit has


@inline_kernel
def _charge_chance(battle: Battle, unit: Unit, enemy: Unit, gap: Singles) -> Singles:
    reach = charge_range(unit) - 1.5 * (enemy.shelter < NO_SAVE)
    waaagh = has(unit.all_rules, Skill.WAAAGH) and not battle.sides[unit.side].waaagh
    if is_fleet(unit) or (waaagh and battle.turn > 1):
        return clamp((reach + RUN - gap) * (1 / 6) + 0.45)
    return clamp((reach - gap) * (0.4 if enemy.shelter < NO_SAVE else 0.6) + 0.35)


@kernel
def _charge_gaps(
    battle: Battle, mind: Mind, unit: Unit, enemy: Unit, dx: Singles, dy: Singles
) -> Singles:
    """From each spot, round any wall. Neither unit is a round crowd, so it measures from here."""
    other, rims = mind.arms[enemy.number], mind.arms[unit.number].rim + mind.arms[enemy.number].rim
    if on_table(unit):
        rims = min(length(unit.x - other.x, unit.y - other.y) - gap(battle, unit, enemy), rims + 1)
    detours = ways.detours(battle, mind, SOLID, each(other.x), each(other.y), dx, dy)
    return sqrt(squared(dx, dy)) + detours * _ROUNDED - rims


@inline_kernel
def _slack(battle: Battle, mind: Mind, enemy: Unit, x: float, y: float) -> float:
    """How much farther its nearest model is from (x, y) than if it stood in a round crowd."""
    other = mind.arms[enemy.number]
    if other.depth < 2 or not (on_table(enemy) and within(other.x - x, other.y - y, _AFAR)):
        return 0.0
    inches = gap_to(nearest_model(battle, enemy, x, y), x, y)
    return max(inches - (length(other.x - x, other.y - y) - other.rim), 0.0)


@inline_kernel
def _exchange(
    battle: Battle,
    mind: Mind,
    unit: Unit,
    enemy: Unit,
    cover: Singles,
    offsets: tuple[Singles, Singles, Singles],
) -> tuple[Singles, Singles]:
    """The harm of the unit's fire from each spot, and of the enemy's fire at it there."""
    own, other = mind.arms[unit.number], mind.arms[enemy.number]
    (dx, dy, away), dealt = offsets, each(0.0)
    suffered, moving = threat.fire_from(battle, mind, enemy, unit.number, False, away)
    in_range = away < unit.longest + other.rim + 2 * own.rim
    if (other.exposure > 0) & (enemy.combat == 0) & (in_range != 0) & mind.spots.fighting:
        ahead = dx * other.facing_x + dy * other.facing_y
        spilt = away + SPILL * (enemy.place == Place.EMBARKED)
        dealt = threat.fire_at(battle, mind, unit, enemy, False, spilt, ahead)
        if enemy.shelter < NO_SAVE and enemy.place:
            dealt = dealt * (1 - gunnery.stopped(mind, unit, enemy, terrain_save(battle, enemy)))
    if not suffered + dealt > 0.0:
        return dealt, suffered
    margin = min(0.6 * own.depth, 0.8) + 0.2
    deep, wall, grazed = lines.shadows(battle.table, other.x, other.y, dx, dy, margin)
    if grazed and not own.indirect:
        dealt = where(grazed, lesser(dealt, each(2.0)) * _GRAZED, dealt)
    if deep > 0.0:
        hidden = where(deep > 0.0, clamp(deep * (0.5 / (own.depth + 0.1)) + 0.5), 0.0)
        peeks = deep * wall < (away - wall) * (other.pace + other.depth) + wall * own.depth
        masked = where(peeks, moving * _PEEKING, 0.0) + suffered * _BLIND
        suffered = suffered if other.indirect else suffered + (masked - suffered) * hidden
        if mind.mazes[0].count:  # the end of one wall may be the start of another
            hidden = where(deep > 0.0, 1.0, 0.0)
        if not own.indirect:
            dealt = lesser(dealt, each(2.0)) * (1.0 - hidden) * (1.0 - hidden)
    stopped = gunnery.stopped(mind, enemy, unit, terrain_save(battle, unit))
    return dealt, suffered * (1.0 - cover * stopped)


@kernel
def _fighting(battle: Battle, mind: Mind, unit: Unit, first: int) -> Singles:
    """Note the offence and the danger at a block of spots, and give the chance of dying there."""
    spots, own, stance = mind.spots, mind.arms[unit.number], mind.stances[unit.side]
    order, goes_on = mind.orders[unit.number], clock.goes_on(battle) > 0
    hunted = order.duty == Duty.HIDE or stance.relief < _FEW
    range_ = max(unit.longest, charge_range(unit) + WALK + 1) + 2 * own.rim
    x, y, may_charge = load(spots.x, first), load(spots.y, first), spots.may_charge >> first
    offence, locked, harm, spared, struck = each(0.0), each(0.0), each(0.0), each(0.0), each(1.0)
    first_charge, second = each(0.0), each(0.0)
    masks, racing = spots.speeds, unit.kind == Kind.BIKE or flies(unit)
    cover = where(masks[RACING] * racing >> first, 1.0, listing.cover(battle, mind, unit, x, y))
    threat.take_aim(
        mind, unit, masks[STILL] >> first, masks[WALKING] >> first, masks[CRUISING] >> first
    )
    if unit.kind == Kind.VEHICLE and not unit.moved:  # speed makes it hard to strike
        struck = where(spots.speeds[WALKING] >> first, 1.0, 1 / 3)
        struck = where(spots.speeds[STILL] >> first, 2.0, struck)
    for enemy in army(battle, 1 - unit.side):
        other = mind.arms[enemy.number]
        if not in_play(enemy) & (other.presence > 0):
            continue
        dx, dy = x - other.x, y - other.y
        away = sqrt(squared(dx, dy))
        horizon = max(other.horizon + own.rim + 0.25 * own.depth, range_ + other.rim)
        if not (hunted or away < horizon):
            continue
        away = away + _slack(battle, mind, enemy, spots.x[0], spots.y[0])
        dealt, suffered = _exchange(battle, mind, unit, enemy, cover, (dx, dy, away))
        gain, engaged, lasting = worths_of(other, dealt) * other.exposure, each(0.0), 1.0
        if enemy.place == Place.TABLE and may_charge:
            likely = _charge_chance(battle, unit, enemy, away - (own.rim + other.rim + 1))
            near = (likely > 0.0) & may_charge
            worth = charge_worth(battle, mind, unit, enemy, True) if near else 0.0
            if worth > 0:
                gaps = _charge_gaps(battle, mind, unit, enemy, dx, dy)
                likely = where(near, _charge_chance(battle, unit, enemy, gaps), 0.0)
                second = greater(second, lesser(first_charge, likely * worth))
                first_charge = greater(first_charge, likely * worth)
                charging = likely * worth + gain * (0.7 if unit.brawler else 0.3)
                engaged = where((charging > gain) * (enemy.kind != Kind.VEHICLE), likely, 0.0)
                gain = greater(gain, charging)
                lasting = 1 - 0.7 * min(blows_of(battle, mind, unit, enemy, True), 1.0)
        if threat.may_come(mind, enemy, unit, away):
            suffered = (
                suffered + threat.charge_from(battle, mind, enemy, unit, dx, dy, away) * struck
            )
        if goes_on and hunted and other.pace:
            suffered = suffered + threat.pursuit(battle, mind, enemy, unit, dx, dy, away)
        # An enemy has one target a turn, so it is feared less when it has a better one.
        tempting = worths_of(own, suffered)
        rival = stance.relief * (other.second if other.victim == unit.number else other.best)
        lives = other.presence * (1 - by_size(mind, _MARKED, 0.0) * min(other.claimed, 1.0))
        chosen = tempting / (tempting + (rival + 1e-6))
        suffered = lesser(suffered, suffered * 0.1 + 2.7) * chosen * lives
        gain = gain * lineup.unclaimed(
            mind, other.claimed - order.claim * (order.prey == enemy.number)
        )
        # What the unit destroys, or holds in a combat, does not fire back.
        silenced = greater(threat.lost(dealt) * other.exposure, engaged)
        spared = where(gain > offence, suffered * silenced, spared)
        locked = where(gain > offence, engaged * lasting, locked)
        offence, harm = greater(offence, gain), harm + suffered
    offence = offence + second * (_SECOND_TARGET * (unit.alive > 3))
    if spots.forestalled:
        offence = offence * (1.0 - threat.lost(harm))
    else:
        harm = harm - spared
    store(spots.offence, first, offence)
    # The last term keeps a difference between spots that all look deadly.
    danger = worths_of(own, harm) + harm * (0.1 * (own.stake + own.bounty * own.frailty))
    store(spots.danger, first, danger * (1.0 - locked * _LOCKED))
    return threat.worths(harm, each(own.frailty), each(1 - own.frailty))


@kernel
def errand(
    battle: Battle,
    mind: Mind,
    unit: Unit,
    x: Singles,
    y: Singles,
    shortcut: Singles,
    doom: Singles,
    offence: Singles,
) -> Singles:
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
def _remoteness(battle: Battle, mind: Mind, unit: Unit, x: Singles, y: Singles) -> Singles:
    """What it costs a unit of an army to stand far from where it may be needed."""
    bounds, nearest = battle.table.bounds, each(1e4)
    edge = lesser(bounds.half_width - abs(x), bounds.half_depth - abs(y))
    share = clamp(1.0 - edge * 0.1) * _BY_THE_EDGE + sqrt(squared(x, y)) * _OFF_CENTRE
    for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
        nearest = lesser(nearest, squared(x - marker.x, y - marker.y))
    if battle.terms.marker_count:
        drift = mind.stances[unit.side].book.drift
        drift *= 1.0 if mind.orders[unit.number].marker == NOBODY else _SENT
        share = share + greater(sqrt(nearest) - WALK, each(0.0)) * drift
    return share * by_size(mind, mind.arms[unit.number].stake, 0.0)


@inline_kernel
def caution(battle: Battle, mind: Mind, unit: Unit) -> float:
    feared = mind.stances[unit.side].caution * mind.orders[unit.number].nerve
    return feared * clock.plays_again(battle, 1 - unit.side)


@kernel
def best_spot(battle: Battle, mind: Mind, unit: Unit, fighting: float) -> int:
    """Among `mind.spots`, the first on a tie. `fighting` is the weight of what it does there."""
    spots, feared = mind.spots, caution(battle, mind, unit)
    fated = mind.stances[unit.side].book.foreboding * clock.plays_again(battle, 1 - unit.side)
    if mind.orders[unit.number].duty != Duty.CONTEST:  # who can wait for the right moment
        fated *= by_size(mind, _HOLDER_FATED, 0.0)
    spots.fighting = fighting > 0
    for first in range(spots.weighed & -WIDTH, spots.count, WIDTH):
        used = before(spots.count - first)
        x, y = (
            where(used, load(spots.x, first), spots.x[0]),
            where(used, load(spots.y, first), spots.y[0]),
        )
        store(spots.x, first, x)
        store(spots.y, first, y)
        doom = _fighting(battle, mind, unit, first) * fated
        offence, shortcut = (
            load(spots.offence, first) * fighting,
            where(used, load(spots.shortcut, first), 0.0),
        )
        worth = errand(battle, mind, unit, x, y, shortcut, doom, offence)
        store(spots.errand, first, worth)
        danger = load(spots.danger, first) * feared
        worth = (
            worth
            + offence
            - danger
            - load(spots.toll, first)
            - _remoteness(battle, mind, unit, x, y)
        )
        # A large base that finds its place taken stops some way off, which may be in more danger.
        astray = (greatest(danger) - danger) * (1.0 if unit.radius > 1 and battle.turn else 0.0)
        crowding = where(
            spots.jostled >> first, listing.crowding(battle, mind, unit, x, y, astray), 0.0
        )
        store(spots.worth, first, where(used, worth - crowding, -1e9))
    return best_left(spots)


@inline_kernel
def best_left(spots: Spots) -> int:
    best, most = 0, -2e9
    for first in range(0, spots.count, WIDTH):
        number, worth = lineup.best_of(load(spots.worth, first))
        if worth > most:
            best, most = first + number, worth
    return best
