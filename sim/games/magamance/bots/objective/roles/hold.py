"""Holding markers, and contesting the enemy's with whatever can get there."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import Lanes, each, greater, lane, lesser, squared, where
from sim.games.magamance.bots.objective import clock, ways
from sim.games.magamance.bots.objective.arms import body_of, in_play
from sim.games.magamance.bots.objective.mind import Duty, Mind
from sim.games.magamance.ids import NOBODY, Kind, Objective, Role, Skill
from sim.games.magamance.rules.paces import WALK, wheeled
from sim.games.magamance.rules.state import Ask, Battle, Unit
from sim.games.magamance.rules.units import armoured, army, distance, has, on_table
from sim.tabletop.geometry import length

_LOYALTY = 1.15  # to the marker that it had last turn
_SURER = 0.3  # what a turn to spare adds to the chance of getting there
_SQUARELY = 0.04
_NEAR = 18.0  # a unit so far from a marker has half a say in who gets it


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
        return rim + 2.5 if unit.kind == Kind.VEHICLE else own.rim + 1.0
    return rim + battle.laws.rules.markers.reach - 0.2


@kernel
def is_there(battle: Battle, mind: Mind, unit: Unit) -> bool:
    """On its marker, by the rules' own measure."""
    number, objective = mind.orders[unit.number].marker, battle.terms.objective
    if number == NOBODY or not on_table(body_of(battle, unit)):
        return False
    marker, inches = battle.terms.markers[number], battle.laws.rules.markers.reach
    if objective == Objective.CONTROL or objective == Objective.DOMINATION:
        inches = 0.0 if objective == Objective.CONTROL else 1.0
    return distance(battle, unit, marker.x, marker.y) <= inches


@inline_kernel
def in_time(battle: Battle, turns: Lanes) -> Lanes:
    """The chance that the game lasts for a way of so many turns, after this one."""
    spare, chance, still_on = float(clock.sure_turns(battle)) - turns, each(0.0), 1.0
    for extra in range(3):
        goes_on = clock.follows(battle, max(battle.turn, battle.laws.rules.turns) + extra)
        made = lesser(greater((spare + extra) * _SURER + 0.7, each(0.0)), each(0.93))
        chance = chance + made * (still_on * (1 - goes_on) * (clock.sure_turns(battle) + extra > 0))
        still_on *= goes_on
    return chance


@kernel
def _prospect(battle: Battle, mind: Mind, unit: Unit, inches: Lanes) -> Lanes:
    """The share of a marker's worth that a unit has, with so far to go once this turn is over."""
    turns, going_on = inches * (1 / mind.arms[unit.number].speed), clock.goes_on(battle)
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
def progress(battle: Battle, mind: Mind, unit: Unit, x: Lanes, y: Lanes, shortcut: Lanes) -> Lanes:
    """The share of its marker's worth that it has at each spot."""
    marker, body = battle.terms.markers[mind.orders[unit.number].marker], body_of(battle, unit)
    walls, near = ways.walls_of(battle, unit), reach(battle, mind, unit)
    away = ways.lengths(battle, mind, walls, marker.x, marker.y, x - marker.x, y - marker.y)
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


@kernel
def _look_over(battle: Battle, mind: Mind, side: int, number: int) -> None:
    """Who is stronger around a marker, and whether the enemy could hold it."""
    stance, marker = mind.stances[side], battle.terms.markers[number]
    ours, theirs, coveted, rival, blocked = 1.0, 0.0, 0.0, 99.0, 0.0
    for party in range(2):
        for unit in army(battle, party):
            if in_play(unit) and not unit.fleeing:
                arms = mind.arms[unit.number]
                away = length(marker.x - arms.x, marker.y - arms.y)
                sway = unit.worth / (1 + (away / _NEAR) ** 4)
                ours, theirs = ours + sway * (party == side), theirs + sway * (party != side)
                if (
                    party != side
                    and on_table(unit)
                    and away < arms.rim + battle.laws.rules.markers.reach
                ):
                    blocked = max(blocked, 1 - 0.5 * arms.pressure * (clock.turns_left(battle) + 1))
                if party != side and scores(battle, unit):
                    turns = max(away - arms.rim - battle.laws.rules.markers.reach, 0.0) / arms.speed
                    ahead = arms.speed * (clock.turns_left(battle) + (side == battle.opener))
                    rival = min(rival, max(away - arms.rim - ahead, 0.0))
                    spare = clock.turns_left(battle) + (side == battle.opener) - turns
                    coveted = max(coveted, min(0.6 + 0.4 * spare, 1.0) / (1 + 0.3 * turns))
    secure = battle.terms.objective == Objective.SECURE
    stance.blocked[number] = blocked
    stance.hostility[number] = theirs / (ours + theirs)
    stance.coveted[number] = 1.0 if secure and marker.owner == 1 - side else coveted
    stance.needs[number], stance.rivals[number] = stance.marker_worth, rival
    if secure and marker.owner == side:
        stance.needs[number] *= stance.hostility[number] ** 2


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
    for number in range(battle.terms.marker_count):
        marker = battle.terms.markers[number]
        inches = max(
            ways.to(battle, mind, unit, marker.x, marker.y) - reach(battle, mind, unit), 0.0
        )
        turns, left = inches / arms.speed, max(inches - arms.speed * (battle.turn > 0), 0.0)
        share = lane(_prospect(battle, mind, unit, each(left)), 0) - 0.03 * turns
        share *= say(battle, mind, unit, number)
        if scores(battle, unit):
            share *= 1.1 - stance.book.hostility * stance.hostility[number] * (
                clock.sure_turns(battle) > 0
            )
        spare = clock.sure_turns(battle) + 1 - turns
        if spare > (stance.book.slack if scores(battle, unit) else 2.5):
            share = 0.0
        order.bids[number] = max(share, 0.0) * (_LOYALTY if number == order.marker else 1.0)
        order.tolls[number] = (
            min(turns, 3.0) * arms.best * stance.book.lingering * (1 + 2 * unit.planted)
        )
    order.marker, order.done = NOBODY, False


@kernel
def _send(battle: Battle, mind: Mind, unit: Unit, number: int) -> None:
    stance, order = mind.stances[unit.side], mind.orders[unit.number]
    holds = scores(battle, unit)
    order.marker, order.done = number, True
    order.prize = stance.needs[number] * say(battle, mind, unit, number)
    if battle.terms.objective == Objective.DOMINATION:  # each unit scores, while there is room
        stance.needs[number] *= 0.55
    else:
        disputed = min(0.25 + stance.hostility[number] + 0.3 * stance.coveted[number], 1.0)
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
    for number in range(battle.terms.marker_count):
        _look_over(battle, mind, side, number)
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
            for number in range(battle.terms.marker_count * (not order.done)):
                gain = order.bids[number] * stance.needs[number] - order.tolls[number]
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
        neglected = stance.needs[number] == stance.marker_worth and stance.coveted[number] > 0.6
        if neglected and -0.3 < spare < 2:
            return True
    return False
