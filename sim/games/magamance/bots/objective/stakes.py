"""What each unit is worth to the result, by the mission's scoring, the score and the clock."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.bots.objective import clock
from sim.games.magamance.bots.objective.arms import in_play
from sim.games.magamance.bots.objective.mind import Mind
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Objective
from sim.games.magamance.rules import objectives
from sim.games.magamance.rules.losses import kill_points
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, everyone
from sim.tabletop.geometry import length

_HORIZON = 3.0  # turns, over which a unit earns its points
_DRAW = 0.35  # of a win
_SHARED_RISK = 0.5  # relief for each unit of the side, since few cannot hide in a crowd
_UPSETS = 0.1  # the chance that a unit is lost in a turn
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
def _on_a_marker(battle: Battle, mind: Mind, unit: Unit) -> float:
    """From 1, where it stands on one, to 0 a turn away."""
    arms, least = mind.arms[unit.number], 99.0
    for number in range(battle.terms.marker_count):
        marker = battle.terms.markers[number]
        least = min(least, length(marker.x - arms.x, marker.y - arms.y))
    beyond = least - arms.rim - battle.laws.rules.markers.reach - 0.3 * arms.depth
    if beyond <= 0:
        return 1.0
    return 0.6 * max(1 - beyond / (1.5 * arms.speed), 0.0) * clock.plays_again(battle, unit.side)


@kernel
def _for_markers(battle: Battle, mind: Mind, side: int, party: int) -> None:
    """Scoring units are dearer the fewer they are, and any unit on a marker as the end nears."""
    stance, scorers, sure = mind.stances[side], 0, 1.0 + clock.sure_turns(battle)
    for unit in army(battle, party):
        scorers += in_play(unit) and hold.scores(battle, unit)
    wanted, late = battle.terms.marker_count + 0.5, 1 / (sure * math.sqrt(sure))
    if battle.terms.objective == Objective.DOMINATION:
        wanted, late = 0.6 * scorers, 0.3
    scorer = stance.book.scorers * min(wanted / max(scorers, 1), 1.3) * _future(battle)
    for unit in army(battle, party):
        if in_play(unit):
            there = stance.book.occupiers * late * _on_a_marker(battle, mind, unit)
            share = scorer + there if hold.scores(battle, unit) else 0.6 * there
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
    stance.marker_worth = prize * points / 2 / (1 + 0.6 * battle.terms.marker_count)
    for party in range(2):
        _for_the_score(battle, mind, side, party, points)
        if battle.terms.marker_count:
            _for_markers(battle, mind, side, party)
    # To weaken a unit is a step toward destroying it, if there is time or help for the rest.
    step = stance.book.wearing * min((turns + 1 - 1 / max(helpers, 1)) / 3, 1.0)
    for unit in everyone(battle):
        if in_play(unit):
            arms, weight = mind.arms[unit.number], 0.3 if unit.fleeing else 1.0
            stake = arms.might * _future(battle) * (0.7 + 0.3 * arms.firing)
            arms.stake = weight * (stake + arms.bounty * step)
            arms.bounty *= weight * (1 - step)
    for unit in everyone(battle):
        if in_play(unit) and unit.cargo != NOBODY:
            cargo = mind.arms[unit.cargo]
            mind.arms[unit.number].stake += stance.book.stranding * (cargo.stake + cargo.bounty)


@kernel
def add_menace(battle: Battle, mind: Mind, side: int) -> None:
    """Whatever a unit cost, it is worth more for the harm that it is about to do."""
    for unit in everyone(battle):
        if in_play(unit):
            arms = mind.arms[unit.number]
            coming = arms.best * arms.presence * clock.plays_again(battle, unit.side)
            arms.stake += mind.stances[side].book.menace * coming
