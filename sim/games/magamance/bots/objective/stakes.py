"""What each unit is worth to the result, by the mission's scoring, the score and the clock."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import (
    Singles,
    before,
    each,
    greater,
    greatest,
    load,
    sqrt,
    squared,
    store,
    total,
    where,
)
from sim.games.magamance.bots.objective import clock
from sim.games.magamance.bots.objective.arms import in_play
from sim.games.magamance.bots.objective.lines import clamp
from sim.games.magamance.bots.objective.mind import Mind
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Objective, Skill
from sim.games.magamance.rules import objectives
from sim.games.magamance.rules.losses import kill_points
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, everyone, fearless, has

_HORIZON = 3.0  # turns, over which a unit earns its points
_DRAW = 0.35  # of a win
_SHARED_RISK = 0.5  # relief for each unit of the side, since few cannot hide in a crowd
_UPSETS = 0.069  # the chance that a unit is lost in a turn
_PRESENT = 0.6  # of a marker, for being on one even beside others
_DOMINATING = 1.7  # what markers that score in every turn are worth, against others
_BRAWLER = 1.4  # its worth, against its points: unlike a gun, it has its whole use still to come
_OWN_MENACE = 0.5  # the weight of the harm that its own units are about to do
_CONCERTED = 0.33  # the share of a kill's worth that wounds earn, where many can fire at it
_EVERYTHING = 1e6  # the swing in the score when an army's last unit falls


@kernel
def at_risk(battle: Battle, unit: Unit) -> float:
    """The swing in the score if it is destroyed, with its character."""
    points = kill_points(battle, unit)
    if unit.escort != NOBODY:
        points += kill_points(battle, battle.units[unit.escort])
    return points * (2 if battle.terms.objective == Objective.KILLS_SURVIVORS else 1)


@kernel
def _lead(battle: Battle, side: int) -> float:
    """If the game ended now."""
    terms, lead = battle.terms, battle.sides[side].score - battle.sides[1 - side].score
    for unit in everyone(battle):
        sign = 1 if unit.side == side else -1
        if terms.objective == Objective.KILLS_SURVIVORS and unit.place < Place.DESTROYED:
            lead += sign
        if unit.fleeing and in_play(unit):
            lead -= sign * at_risk(battle, unit)
    for number in range(terms.marker_count * (terms.objective != Objective.DOMINATION)):
        holder = objectives.holder(battle, terms.markers[number])
        lead += 0 if holder == NOBODY else 1 if holder == side else -1
    return lead


@inline_kernel
def _result(lead: float) -> float:
    return 1.0 if lead > 0 else _DRAW * (lead == 0)


@kernel
def _nearness(battle: Battle, mind: Mind, side: int, unit: Unit, x: Singles, y: Singles) -> Singles:
    """To each marker: from 1, where it stands on one, to 0 a turn away."""
    arms, reach = mind.arms[unit.number], battle.laws.rules.markers.reach
    beyond = sqrt(squared(x - arms.x, y - arms.y)) - (arms.rim + reach + 0.3 * arms.depth)
    soon = 0.9 if unit.side == side else 0.7 * clock.plays_again(battle, unit.side)
    near = where(beyond > 0.0, clamp(1.0 - beyond * (1 / (1.5 * arms.speed))) * soon, 1.0)
    return where(before(battle.terms.marker_count * (not unit.fleeing)), near, 0.0)


@kernel
def _muster(battle: Battle, mind: Mind, side: int, party: int) -> tuple[Singles, Singles, int]:
    """A party's units at each marker, and its scoring units there; and how many of those it has."""
    (x, y), units, holders, scorers = hold.markers(battle), each(0.0), each(0.0), 0
    for unit in army(battle, party):
        if in_play(unit):
            near = _nearness(battle, mind, side, unit, x, y)
            store(mind.orders[unit.number].nearness, 0, near)
            if unit.place != Place.EMBARKED:
                units = units + near
            if hold.scores(battle, unit):
                holders, scorers = holders + near, scorers + 1
    return units, holders, scorers


@kernel
def _for_markers(battle: Battle, mind: Mind, side: int) -> None:
    """Scoring units are dearer the fewer they are, and any on which a marker hangs at the end."""
    stance, sure = mind.stances[side], 1.0 + clock.sure_turns(battle)
    parties = _muster(battle, mind, side, 0), _muster(battle, mind, side, 1)
    dominating = battle.terms.objective == Objective.DOMINATION
    contested = hold.is_contested(battle)
    late = 0.4 if dominating else 1 / (sure * math.sqrt(sure))
    for party in range(2):
        (units, holders, scorers), (rivals, rival_holders, _) = parties[party], parties[1 - party]
        wanted = 0.6 * scorers if dominating else battle.terms.marker_count + 0.5
        scorer = stance.book.scorers * min(wanted / max(scorers, 1), 1.3) * _future(battle)
        denying = clamp(rival_holders) * (1.0 * contested) / greater(units, each(1.0))
        holding = (1.0 - clamp(rivals) * (0.5 * contested)) / greater(holders, each(1.0))
        for unit in army(battle, party):
            if in_play(unit):
                near, scores = load(mind.orders[unit.number].nearness, 0), hold.scores(battle, unit)
                hangs = total(near * (denying + holding if scores else denying))
                hangs += _PRESENT * greatest(near) * (1.0 if scores else 0.4)
                share = scorer * scores + stance.book.occupiers * late * hangs
                mind.arms[unit.number].bounty += share * stance.marker_worth


@kernel
def _for_the_score(battle: Battle, mind: Mind, side: int, party: int, points: float) -> None:
    """The fewer units and turns are left, the more it matters whether a loss turns the result."""
    stance, scored, playing = mind.stances[side], 1e-6, 0
    for unit in everyone(battle):
        scored += at_risk(battle, unit) * (unit.place != Place.JOINED)
        playing += in_play(unit)
    quiet = 1 / (1 + _UPSETS * playing * (clock.turns_left(battle) + 0.3)) ** 2
    per_point = stance.book.bounty * points / scored * (1 - 0.8 * quiet)
    alone = objectives.survivors(battle, party) == 1
    for unit in army(battle, party):
        if in_play(unit):
            swing = _EVERYTHING if alone else at_risk(battle, unit)
            after = stance.lead + (-swing if party == side else swing)
            decisive = abs(_result(after) - _result(stance.lead)) * quiet * points / 2
            mind.arms[unit.number].bounty = per_point * at_risk(battle, unit) + decisive


@inline_kernel
def _future(battle: Battle) -> float:
    return min(0.02 + (clock.turns_left(battle) + 0.3 * clock.goes_on(battle)) / _HORIZON, 1.0)


@kernel
def set_stakes(battle: Battle, mind: Mind, side: int) -> None:
    """As this side sees them."""
    stance, points, turns, helpers = mind.stances[side], 0.0, clock.turns_left(battle), 0
    for unit in everyone(battle):
        points += max(unit.points, 1.0)
        helpers += unit.side == side and in_play(unit)
    stance.lead = _lead(battle, side)
    stance.relief = min(stance.book.relief, _SHARED_RISK * helpers)
    # Few units have little to fight over but the markers.
    prize = stance.book.prize * (1 + 6 / battle.unit_count)
    prize *= _DOMINATING if battle.terms.objective == Objective.DOMINATION else 1.0
    stance.marker_worth = prize * points / 2 / (1 + 0.6 * battle.terms.marker_count)
    for party in range(2):
        _for_the_score(battle, mind, side, party, points)
    if battle.terms.marker_count:
        _for_markers(battle, mind, side)
    # To weaken a unit is a step toward destroying it, if there is time or help for the rest.
    step = stance.book.wearing * min((turns + 1 - 1 / max(helpers, 1)) / 3, 1.0)
    for unit in everyone(battle):
        if in_play(unit):
            arms, weight = mind.arms[unit.number], 0.3 if unit.fleeing else 1.0
            stake = arms.might * _future(battle) * (0.7 + 0.3 * arms.firing)
            stake *= _BRAWLER if unit.brawler else 1.0
            stubborn = has(unit.own_rules, Skill.KNOW_NO_FEAR)
            arms.brittle = 0.0 if fearless(battle, unit) else 0.2 if stubborn else 0.65
            arms.stake = weight * (stake + arms.bounty * step)
            arms.bounty *= weight * (1 - step)
    for unit in everyone(battle):
        if in_play(unit) and unit.cargo != NOBODY:
            cargo = mind.arms[unit.cargo]
            mind.arms[unit.number].stake += stance.book.stranding * (cargo.stake + cargo.bounty)


@kernel
def add_menace(battle: Battle, mind: Mind, side: int) -> None:
    """Once it is known who can fire at whom. A unit is worth more for the harm that it will do."""
    for unit in everyone(battle):
        if in_play(unit):
            arms = mind.arms[unit.number]
            coming = arms.best * arms.presence * clock.plays_again(battle, unit.side)
            coming *= _OWN_MENACE if unit.side == side else 1.0
            shared = min(max(mind.lineup.pressure[unit.number] - 0.5, -0.5), 1.0) * _CONCERTED
            shared *= arms.bounty * (unit.side != side)
            arms.stake += mind.stances[side].book.menace * coming + shared
            arms.bounty -= shared
            arms.planned_stake, arms.planned_might = arms.stake, arms.might
