"""Holding markers, and contesting the enemy's with whatever can get there."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import (
    Singles,
    before,
    each,
    greater,
    greatest,
    lesser,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.games.magamance.bots.objective import clock, lineup, ways
from sim.games.magamance.bots.objective.arms import body_of, in_play
from sim.games.magamance.bots.objective.mind import Duty, Mind, by_size
from sim.games.magamance.ids import NOBODY, Kind, Objective, Role, Skill
from sim.games.magamance.rules import placing
from sim.games.magamance.rules.objectives import MARKER_RADIUS
from sim.games.magamance.rules.paces import WALK, top_speed, wheeled
from sim.games.magamance.rules.state import Ask, Battle, Unit
from sim.games.magamance.rules.units import armoured, army, distance, everyone, has, on_table
from sim.tabletop.geometry import bearing
from sim.tabletop.ground import SOLID
from sim.tabletop.table import any_at

_LOYALTY = 1.1  # to the marker that it had last turn
_ELSEWHERE = (
    0.53  # of its next best marker: a unit that has a choice leaves the first pick to others
)
_SURER = 0.3  # what a turn to spare adds to the chance of getting there
_SQUARELY = 0.04
_DISLODGED = 0.18  # the share of the fire that could reach it which drives an enemy off a marker
_NEAR = 15.0  # a unit so far from a marker has half a say in who gets it


@inline_kernel
def scores(battle: Battle, unit: Unit) -> bool:
    """Or will, once it is on the table."""
    if battle.terms.objective == Objective.DOMINATION:
        return unit.kind <= Kind.JUMP_INFANTRY
    return unit.role == Role.TROOPS and not (armoured(unit) or has(unit.own_rules, Skill.SWARM))


@inline_kernel
def is_contested(battle: Battle) -> bool:
    """Any unit near a marker denies it to the enemy."""
    return battle.terms.objective in (Objective.CAPTURE, Objective.SECURE)


@inline_kernel
def reach(battle: Battle, mind: Mind, unit: Unit) -> float:
    """How near to a marker the unit's centre must be, with a margin."""
    own, objective = mind.arms[unit.number], battle.terms.objective
    rim = own.rim - 0.3 * own.depth
    if objective == Objective.CONTROL:
        return 0.7 * rim
    if objective == Objective.DOMINATION:  # a vehicle leaves the marker free for its passengers
        return rim + 2.5 if unit.kind == Kind.VEHICLE else own.rim + MARKER_RADIUS
    return rim + battle.laws.rules.markers.reach - 0.2


@kernel
def _approach(
    battle: Battle, mind: Mind, unit: Unit, number: int
) -> tuple[float, float, float, bool]:
    """Where to make for, the inches to go, and whether that is outside a wall round the marker."""
    marker, inches = battle.terms.markers[number], battle.laws.rules.markers.reach
    way = ways.to(battle, mind, unit, marker.x, marker.y) - reach(battle, mind, unit)
    best = marker.x, marker.y, way, False
    if (
        mind.mazes[0].count
        and is_contested(battle)
        and any_at(battle.table, SOLID, marker.x, marker.y, inches)
    ):
        for degrees in range(0, 360, 30):
            dx, dy = bearing(degrees)
            x, y = marker.x + dx * inches, marker.y + dy * inches
            if placing.is_open(battle, SOLID, x, y):
                outer = ways.to(battle, mind, unit, x, y)
                if outer < min(best[2], way - WALK):
                    best = x, y, outer, True
    return best


@kernel
def is_there(battle: Battle, mind: Mind, unit: Unit) -> bool:
    """On its marker, by the rules' own measure."""
    number, objective = mind.orders[unit.number].marker, battle.terms.objective
    if number == NOBODY or not on_table(body_of(battle, unit)):
        return False
    marker, inches = battle.terms.markers[number], battle.laws.rules.markers.reach
    if objective == Objective.CONTROL or objective == Objective.DOMINATION:
        inches = 0.0 if objective == Objective.CONTROL else MARKER_RADIUS
    return distance(battle, unit, marker.x, marker.y) <= inches


@inline_kernel
def in_time(battle: Battle, turns: Singles) -> Singles:
    """The chance that the game lasts for a way of so many turns, after this one."""
    spare, chance, still_on = float(clock.sure_turns(battle)) - turns, each(0.0), 1.0
    for extra in range(3):
        goes_on = clock.follows(battle, max(battle.turn, battle.laws.rules.turns) + extra)
        made = lesser(greater((spare + extra) * _SURER + 0.7, each(0.0)), each(0.93))
        chance = chance + made * (still_on * (1 - goes_on) * (clock.sure_turns(battle) + extra > 0))
        still_on *= goes_on
    return chance


@inline_kernel
def _dash(battle: Battle, mind: Mind, unit: Unit) -> float:
    """How far it may get in one turn, which for a boost is more than it keeps up."""
    speed = mind.arms[unit.number].speed
    return max(speed, top_speed(body_of(battle, unit)) * (speed > 2 * WALK))


@kernel
def _prospect(battle: Battle, mind: Mind, unit: Unit, inches: Singles) -> Singles:
    """The share of a marker's worth that a unit has, with so far to go once this turn is over."""
    last = clock.sure_turns(battle) == 1 and not clock.follows(battle, battle.turn + 1)
    speed = _dash(battle, mind, unit) if last else mind.arms[unit.number].speed
    turns, going_on = inches * (1 / speed), clock.goes_on(battle)
    if battle.terms.objective == Objective.DOMINATION:  # it scores each turn
        left = clock.turns_left(battle) + 1
        return where(inches > 0.0, greater(left - 0.5 - turns, each(0.0)), left) * 0.25
    delayed = turns + lesser(turns, each(1.0)) * mind.stances[unit.side].book.schedule
    share, control = in_time(battle, delayed), battle.terms.objective == Objective.CONTROL
    moving = Ask.TURN <= battle.moment.ask <= Ask.MOVEMENT
    if moving and not wheeled(body_of(battle, unit)):  # it may yet run
        share = greater(share, 0.85 - inches * (0.85 / WALK))
    eager = mind.stances[unit.side].book.haste * (1.0 if scores(battle, unit) else 0.2)
    if control:  # the nearest wins, however far
        rival = mind.stances[unit.side].rivals[max(mind.orders[unit.number].marker, 0)]
        share = greater(share, lesser(greater((rival - inches) * 0.05 + 0.5, each(0.0)), each(0.8)))
    eager += 0.3 * (control and going_on < 1)
    return where(inches > 0.0, share, 1.0 - 0.05 * going_on) - lesser(turns, each(8.0)) * eager


@inline_kernel
def progress(
    battle: Battle, mind: Mind, unit: Unit, x: Singles, y: Singles, shortcut: Singles
) -> Singles:
    """The share of its marker's worth that it has at each spot."""
    order, body, walls = (
        mind.orders[unit.number],
        body_of(battle, unit),
        ways.walls_of(battle, unit),
    )
    near = 0.6 * mind.arms[unit.number].rim if order.outside else reach(battle, mind, unit)
    dx, dy = x - order.door_x, y - order.door_y
    away = ways.lengths(battle, mind, walls, order.door_x, order.door_y, dx, dy)
    away = greater(away - shortcut, each(0.0))
    inches = greater(away - (near + ways.head_start(battle, mind, body)), each(0.0))
    staying = squared(x - body.x, y - body.y) + shortcut < 1e-6
    if staying and on_table(body) and away < near + WALK:
        exact = each(0.0) if is_there(battle, mind, unit) else greater(inches, each(0.3))
        inches = where(staying, exact, inches)
    # Squarely on the marker, it leaves the enemy no room to contest it.
    squarely = greater(1.0 - away * (1 / near), each(0.0)) * (
        _SQUARELY * (scores(battle, unit) and battle.terms.objective != Objective.DOMINATION)
    )
    return _prospect(battle, mind, unit, inches) + squarely


@inline_kernel
def markers(battle: Battle) -> tuple[Singles, Singles]:
    """Where they are, one in each lane."""
    x, y = each(0.0), each(0.0)
    for number in range(battle.terms.marker_count):
        marker = battle.terms.markers[number]
        x, y = where(1 << number, marker.x, x), where(1 << number, marker.y, y)
    return x, y


@kernel
def _look_over(battle: Battle, mind: Mind, side: int) -> None:
    """Who is stronger around each marker, and whether the enemy could hold it."""
    stance, (x, y), turns_left = mind.stances[side], markers(battle), clock.turns_left(battle)
    ours, theirs, coveted, rival, blocked = each(1.0), each(0.0), each(0.0), each(99.0), each(0.0)
    their_turns = turns_left + (side == battle.opener)
    for unit in everyone(battle):
        if in_play(unit) and not unit.fleeing:
            arms = mind.arms[unit.number]
            squares = squared(x - arms.x, y - arms.y)
            sway = each(unit.worth) / (squares * squares * (1 / _NEAR**4) + 1.0)
            if unit.side == side:
                ours = ours + sway
                continue
            theirs, away = theirs + sway, sqrt(squares) - arms.rim
            beyond = greater(away - battle.laws.rules.markers.reach, each(0.0))
            staying = (
                1
                - by_size(mind, _DISLODGED, 0.35)
                * mind.lineup.pressure[unit.number]
                * (turns_left + 1)
            ) * on_table(unit)
            blocked = greater(blocked, where(beyond > 0.0, 0.0, staying))
            if scores(battle, unit):
                turns = beyond * (1 / arms.speed)
                rival = lesser(rival, greater(away - arms.speed * their_turns, each(0.0)))
                likely = lesser((their_turns - turns) * 0.4 + 0.6, each(1.0))
                coveted = greater(coveted, likely / (turns * 0.3 + 1.0))
    store(stance.blocked, 0, blocked)
    store(stance.hostility, 0, theirs / (ours + theirs))
    store(stance.coveted, 0, coveted)
    store(stance.rivals, 0, rival)
    store(stance.needs, 0, each(stance.marker_worth))
    for number in range(battle.terms.marker_count * (battle.terms.objective == Objective.SECURE)):
        if battle.terms.markers[number].owner == side:
            stance.needs[number] *= stance.hostility[number] ** 2
        elif battle.terms.markers[number].owner != NOBODY:
            stance.coveted[number] = 1.0


@inline_kernel
def say(battle: Battle, mind: Mind, unit: Unit, number: int) -> float:
    """The share of a marker's worth that hangs on this unit, or its passengers, being there."""
    stance, contests = mind.stances[unit.side], is_contested(battle)
    if scores(battle, unit) or (unit.cargo != NOBODY and scores(battle, battle.units[unit.cargo])):
        return 1 - 0.7 * contests * stance.blocked[number] * (1 - 0.7 * stance.coveted[number])
    return contests * stance.book.denial * stance.coveted[number]


@kernel
def _bid(battle: Battle, mind: Mind, unit: Unit) -> None:
    """For each marker, the share of its worth that the unit would win, and what going costs."""
    stance, order, arms = mind.stances[unit.side], mind.orders[unit.number], mind.arms[unit.number]
    inches = each(0.0)
    for number in range(battle.terms.marker_count):
        inches = where(1 << number, max(_approach(battle, mind, unit, number)[2], 0.0), inches)
    left = greater(inches - _dash(battle, mind, unit) * (battle.turn > 0), each(0.0))
    store(order.bids, 0, _prospect(battle, mind, unit, left))
    store(order.tolls, 0, inches * (1 / arms.speed))
    for number in range(battle.terms.marker_count):
        turns = order.tolls[number]
        share = (order.bids[number] - 0.03 * turns) * say(battle, mind, unit, number)
        if scores(battle, unit):
            share *= 1.1 - stance.book.hostility * stance.hostility[number] * (
                clock.sure_turns(battle) > 0
            )
        spare = clock.sure_turns(battle) + 1 - turns
        if spare > (stance.book.slack if scores(battle, unit) else 2.5):
            share = 0.0
        order.bids[number] = max(share, 0.0) * (_LOYALTY if number == order.marker else 1.0)
        order.tolls[number] = (
            min(turns, 3.0) * arms.best * stance.book.lingering * (1 + 3 * unit.planted)
        )
    order.marker, order.done = NOBODY, False


@kernel
def _send(battle: Battle, mind: Mind, unit: Unit, number: int) -> None:
    stance, order = mind.stances[unit.side], mind.orders[unit.number]
    holds = scores(battle, unit)
    order.marker, order.done = number, True
    order.door_x, order.door_y, _, order.outside = _approach(battle, mind, unit, number)
    order.prize = stance.needs[number] * say(battle, mind, unit, number)
    if battle.terms.objective == Objective.DOMINATION:  # each unit scores, while there is room
        stance.needs[number] *= 0.55
    else:
        disputed = min(0.25 + stance.hostility[number] + 0.15 * stance.coveted[number], 1.0)
        disputed *= math.sqrt(3 / battle.terms.marker_count)  # few markers draw more of the army
        stance.needs[number] *= min(stance.book.backing * disputed, 0.9)
    if order.prize > 2 * order.output or (holds and order.prize > order.output):
        order.duty = Duty.HOLD if holds else Duty.CONTEST
        order.pull, order.nerve = 0.3 * order.pull, min(order.nerve, 1.0)
        if not is_there(battle, mind, unit):
            order.nerve = min(order.nerve, stance.book.urgency)


@kernel
def share_markers(battle: Battle, mind: Mind, side: int) -> None:
    """Whichever unit gains most by a marker has it, and the marker is then worth less to others."""
    stance = mind.stances[side]
    _look_over(battle, mind, side)
    for unit in army(battle, side):
        order = mind.orders[unit.number]
        if in_play(unit) and not unit.fleeing and unit.cargo == NOBODY and not order.asked:
            _bid(battle, mind, unit)
        else:
            order.marker, order.done = NOBODY, True
    for _ in army(battle, side):
        chosen, best, most = NOBODY, 0, 0.0
        for unit in army(battle, side):
            order = mind.orders[unit.number]
            gains = load(order.bids, 0) * load(stance.needs, 0) - load(order.tolls, 0)
            used = (gains > most) & before(battle.terms.marker_count * (not order.done))
            if used:
                number, gain = lineup.best_of(where(used, gains, 0.0))
                others = before(battle.terms.marker_count) & ~(1 << number)
                gain -= _ELSEWHERE * max(greatest(where(others, gains, 0.0)), 0.0)
                if gain > most:
                    chosen, best, most = unit.number, number, gain
        if chosen == NOBODY:
            return
        _send(battle, mind, battle.units[chosen], best)


@kernel
def goes_uncontested(battle: Battle, mind: Mind, body: Unit, speed: float) -> bool:
    """Whether it is time to set off for a marker of the enemy's that nobody is sent to."""
    stance = mind.stances[body.side]
    for number in range(battle.terms.marker_count * is_contested(battle)):
        marker = battle.terms.markers[number]
        inches = distance(battle, body, marker.x, marker.y) - battle.laws.rules.markers.reach
        spare = clock.sure_turns(battle) + 1 - inches / speed
        neglected = (
            stance.needs[number] > 0.999 * stance.marker_worth and stance.coveted[number] > 0.6
        )
        if neglected and -0.3 < spare < 2:
            return True
    return False
