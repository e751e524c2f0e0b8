"""A side's plan for the turn, from the score and a forecast; and each unit's role in it."""

from sim.core.kernels.bits import lowest
from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.singles import (
    WIDTH,
    before,
    greatest,
    lane,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.games.magamance.bots.objective import clock, lineup, stakes, threat
from sim.games.magamance.bots.objective.arms import in_play, size_up_all
from sim.games.magamance.bots.objective.mind import Duty, Mind, Plan, by_size
from sim.games.magamance.bots.objective.roles import bar, fight, hide, hold, screen, tie
from sim.games.magamance.ids import NOBODY, Kind, Objective
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.state import Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import army, everyone
from sim.tabletop.geometry import length

PLANS = event("plan", "{side} adopts the plan: {plan}", depth=1, side="side", plan=Plan)
TAKES_ROLE = event("role", "{unit} is given the role: {role}", unit="unit", role=Duty)

_SOON = 3.0  # turns from the end, at which a level score calls for as much risk as a lower one
_ATTRITION = 0.1  # the share of its units that an army loses in a turn of even fighting
_CATCHING_UP = 0.23  # and the share that it can hope to make up in one, without a gamble
_SAFE = 0.64  # a lead from which it evades
_CLOSING_IN = 1.3  # how much the better brawlers press on, and the worse ones hang back
_IN_THE_DARK = 1.8  # what night multiplies caution by: whoever closes is seen first
_AT_THE_END = 0.6  # and the turns that may be the last
_IN_STEP = 0.44  # the share of its drive that a fast unit keeps, not to arrive alone
_WORK = 0.45  # the share of the enemy that it needs time to destroy
_SKIRMISH_DRIVE = 3.5  # among few units, nobody else brings the enemy to battle
_RESTLESS = 1.0  # the drive that a turn without a kill, or a target, adds


@kernel
def _size_targets(battle: Battle, mind: Mind, unit: Unit) -> None:
    """The best two that it could attack in its next turn."""
    own, targets, foes = mind.arms[unit.number], mind.lineup, battle.sides[1 - unit.side]
    own.best, own.second, own.victim, most = 0.0, 0.0, NOBODY, 0.0
    for first in range(foes.first, foes.end, WIDTH):
        used = before(foes.end - first) & (load(targets.expected, first) > 0.0)
        away = sqrt(squared(load(targets.x, first) - own.x, load(targets.y, first) - own.y))
        harm = where(used, threat.fire_from(battle, mind, unit, first, True, away)[0], 0.0)
        store(targets.pressure, first, load(targets.pressure, first) + harm * own.presence)
        beyond = threat.beyond_charge(
            own, load(targets.rim, first), load(targets.depth, first), away
        )
        near = used & (beyond < 0.0) * (unit.kind != Kind.VEHICLE)
        while near:
            slot, near = lowest(near), near & near - 1
            dreaded = threat.dreaded(battle, mind, unit, battle.units[first + slot])
            harm = harm + where(1 << slot, dreaded, 0.0)
        worths = where(used, lineup.worths_across(targets, first, harm), 0.0)
        slot, worth = lineup.best_of(worths)
        own.second = max(own.second, min(worth, own.best), greatest(where(1 << slot, 0.0, worths)))
        if worth > own.best:
            own.best, own.victim, most = worth, first + slot, lane(harm, slot)
    if own.victim != NOBODY and battle.units[own.victim].cargo != NOBODY:
        cargo = mind.arms[battle.units[own.victim].cargo]
        cargo.exposure = min(cargo.exposure + 0.5 * most, 0.8)


@kernel
def firepower(battle: Battle, mind: Mind, side: int) -> tuple[float, float]:
    """The worth of its next turn's attacks as the armies stand, and that of all its units."""
    attacks = worth = 0.0
    for unit in army(battle, side):
        if in_play(unit):
            arms = mind.arms[unit.number]
            attacks, worth = attacks + arms.best * arms.presence, worth + arms.stake + arms.bounty
    return attacks, max(worth, 1.0)


@kernel
def survey(battle: Battle, mind: Mind, side: int) -> None:
    """What every unit is worth, and could do; and where the danger lies."""
    stance, x, y, total = mind.stances[side], 0.0, 0.0, 1e-9
    size_up_all(battle, mind)
    stakes.set_stakes(battle, mind, side)
    for unit in everyone(battle):
        arms = mind.arms[unit.number]
        arms.exposure *= unit.place != Place.EMBARKED
        mind.lineup.pressure[unit.number] = arms.claimed = 0.0
        arms.charger = NOBODY
        lineup.place(mind, unit)
    for party in range(2):
        for unit in army(battle, party):
            if in_play(unit):
                _size_targets(battle, mind, unit)
                arms = mind.arms[unit.number]
                weight = (party != side) * (arms.best + 1) * (arms.presence + 0.01)
                x, y, total = x + arms.x * weight, y + arms.y * weight, total + weight
    stance.threat_x, stance.threat_y = x / total, y / total
    stakes.add_menace(battle, mind, side)


@kernel
def _safety(battle: Battle, mind: Mind, side: int, strength: float, outguns: bool) -> float:
    """From 1, for a lead that only a blunder could lose, to -1 for a game that is as good as lost.

    `strength` is the share of the enemy that the side could destroy in a turn, once it had closed.
    """
    lead, turns = mind.stances[side].lead, clock.turns_left(battle) + 0.5
    if battle.terms.objective >= Objective.CAPTURE:  # until the end, markers change hands
        return 0.0 if clock.sure_turns(battle) else 0.15 * min(max(lead - 0.5, -1.0), 1.0)
    points = least = 0.0
    for unit in army(battle, side if lead > 0 else 1 - side):
        if in_play(unit):
            points, least = points + stakes.at_risk(battle, unit), least + 1
    if lead > 0:
        safety = lead / (lead + points * turns * min(strength, _ATTRITION))
        leaving = lead / (lead + hide.lost_in_leaving(battle, mind, side))
        if outguns and strength > _ATTRITION / 2:  # its fire keeps the lead better than flight
            return leaving if leaving > 0.8 else min(safety, 0.5)
        return max(safety, leaving)
    for enemy in army(battle, 1 - side):  # what is as good as scored calls for no gamble
        if in_play(enemy) and mind.arms[enemy.number].claimed > fight.SURE_KILL:
            lead += stakes.at_risk(battle, enemy)
    if lead > 0:
        return 0.0
    behind = points / max(least, 1.0) / 2 - lead  # a draw is not enough
    urgency = 1.0 if lead < 0 else min(_SOON / turns, 1.0)
    return -urgency * behind / (behind + points * turns * _CATCHING_UP + 1e-9)


@kernel
def _brawling(battle: Battle, side: int) -> float:
    """The share of an army that fights best in a combat."""
    brawlers, worth = 0.0, 1e-9
    for unit in army(battle, side):
        if in_play(unit):
            brawlers, worth = brawlers + unit.worth * unit.brawler, worth + unit.worth
    return brawlers / worth


@kernel
def _temper(battle: Battle, mind: Mind, side: int) -> None:
    """An army's caution and drive, by the mission and by which side gains from close quarters."""
    stance, edge = mind.stances[side], _brawling(battle, side) - _brawling(battle, 1 - side)
    eager = 1 + _CLOSING_IN * edge if edge > 0 else 1 / (1 - _CLOSING_IN * edge)
    wary = (stance.book.boldness if battle.terms.marker_count else 1.0) / eager
    wary *= _IN_THE_DARK if threat.dark(battle) else 1.0
    wary *= 1.0 if clock.sure_turns(battle) else _AT_THE_END
    stance.caution *= by_size(mind, wary, 1.0)
    stance.drive *= by_size(mind, eager, _SKIRMISH_DRIVE)
    if battle.moment.ask == Ask.TURN:
        taken = battle.sides[1 - side].points_lost
        stance.stalled, stance.taken = (stance.stalled + 1) * (taken == stance.taken), taken
    if stance.lead <= 0:  # whatever it hoped for from where it stands has not come
        stance.drive *= 1 + by_size(mind, 0.0, _RESTLESS) * stance.stalled


@kernel
def _choose_plan(battle: Battle, mind: Mind, side: int) -> None:
    stance, book, strength, attainable = mind.stances[side], mind.stances[side].book, 0.0, 0.0
    ours, our_worth = firepower(battle, mind, side)
    theirs, their_worth = firepower(battle, mind, 1 - side)
    for unit in army(battle, side):
        if in_play(unit):
            strength += mind.orders[unit.number].output / their_worth
            attainable += mind.orders[unit.number].rank / their_worth
    stance.output = attainable * their_worth
    # A side that is outgunned does not live to use all its strength.
    attainable *= min(2 * strength / (strength + theirs / our_worth + 1e-9), 1.0)
    outguns = ours / their_worth > 1.5 * theirs / our_worth
    safety, plan = _safety(battle, mind, side, attainable, outguns), Plan.PRESS
    if safety > by_size(mind, _SAFE, 0.5):
        plan = Plan.EVADE
    elif safety < -0.5:
        plan = Plan.GAMBLE
    elif outguns and ours / their_worth > 0.5 * strength:
        plan = Plan.STAND
    stance.plan = stance.wish.plan if stance.wish.plan else plan
    if stance.wish.plan == Plan.EVADE or stance.wish.plan == Plan.GAMBLE:
        safety = max(safety, 0.6) if stance.wish.plan == Plan.EVADE else min(safety, -0.8)
    stance.caution = book.caution * (1 + book.timidity * max(safety, 0.0)) / stance.wish.daring
    stance.caution /= 1 + book.desperation * max(-safety, 0.0)
    stance.drive = book.drive * (1 - safety) * (0.5 if stance.plan == Plan.STAND else 1.0)
    stance.work = by_size(mind, _WORK, 1.0) / (strength + 1e-9)
    _temper(battle, mind, side)


@kernel
def _steel(battle: Battle, mind: Mind, unit: Unit) -> None:
    """With turns to spare it need not hurry. But waiting does not lessen a fire to be crossed."""
    own, order, stance = mind.arms[unit.number], mind.orders[unit.number], mind.stances[unit.side]
    turns = (length(order.x - own.x, order.y - own.y) - order.radius) / own.speed
    order.pull *= min((stance.work + max(turns, 0.0)) / (clock.turns_left(battle) + 1), 1.0)
    if battle.moment.ask == Ask.TURN:
        stood = own.x == order.stood_x and own.y == order.stood_y and not own.best
        order.idle, order.stood_x, order.stood_y = (order.idle + 1) * stood, own.x, own.y
    order.pull *= 1 + _RESTLESS * order.idle * order.idle * (stance.lead <= 0 or mind.few < 1)
    order.pull *= by_size(mind, _IN_STEP, 1.0) if own.speed > 2 * WALK + 1 else 1.0
    if turns > 0 and stance.plan != Plan.STAND and stance.lead <= 0:
        pressed = turns + 2 > clock.turns_left(battle) and battle.turn > 0
        order.nerve = stance.book.nerve * (0.5 if pressed else 1.0)
    elif order.duty == Duty.ASSAULT:
        order.nerve = stance.book.nerve


@kernel
def chauffeur(battle: Battle, mind: Mind, vehicle: Unit) -> None:
    """A transport's errand is that of its passengers."""
    order, cargo = mind.orders[vehicle.number], mind.orders[vehicle.cargo]
    order.duty = Duty.LEAVE if cargo.duty == Duty.LEAVE else Duty.CARRY
    order.x, order.y, order.radius, order.pull = cargo.x, cargo.y, cargo.radius, cargo.pull
    order.marker, order.prize = cargo.marker, cargo.prize
    order.door_x, order.door_y, order.outside = cargo.door_x, cargo.door_y, cargo.outside
    order.nerve = cargo.nerve * (
        1.0 if cargo.duty == Duty.HIDE else mind.stances[vehicle.side].book.escorting
    )


@kernel
def _tell(battle: Battle, mind: Mind, side: int) -> None:
    stance = mind.stances[side]
    if stance.told != stance.plan:
        stance.told = stance.plan
        note(battle.fate, PLANS, side, stance.plan)
    for unit in army(battle, side):
        order = mind.orders[unit.number]
        if in_play(unit) and order.told != order.duty:
            order.told = order.duty
            note(battle.fate, TAKES_ROLE, unit.label, order.duty)


@kernel
def plan_turn(battle: Battle, mind: Mind, side: int) -> None:
    stance = mind.stances[side]
    survey(battle, mind, side)
    for unit in army(battle, side):
        mind.orders[unit.number].asked = stance.wish.duty * (stance.wish.unit == unit.number)
    fight.share_prey(battle, mind, side)
    _choose_plan(battle, mind, side)
    for unit in army(battle, side):
        order = mind.orders[unit.number]
        if in_play(unit):
            order.pull, order.nerve, order.prize = order.pull * stance.drive, 1.0, 0.0
            _steel(battle, mind, unit)
            hide.consider(battle, mind, unit)
    if battle.terms.marker_count:
        hold.share_markers(battle, mind, side)
    bar.fill_passages(battle, mind, side)
    screen.post_screens(battle, mind, side, battle.sides[side].first, battle.sides[side].end)
    tie.tie_up(battle, mind, side)
    for unit in army(battle, side):
        if in_play(unit) and unit.cargo != NOBODY:
            chauffeur(battle, mind, unit)
    if battle.turn:
        _tell(battle, mind, side)
