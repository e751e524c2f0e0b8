"""The score and the clock: who wins if nothing changes, and how much risk that calls for."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective.goals.bounties import A_D20
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Plan, Stance
from sim.games.warzone.bots.objective.orders import nearest_enemy_unit
from sim.games.warzone.keys.scenarios import PlunderScore, Victory
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, UNDECIDED, UNFINISHED, Battle
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import NOBODY, State
from sim.games.warzone.rules.figures import everyone
from sim.tabletop.geometry import length
from sim.tabletop.rects import distance_to

_SAFE_LEAD = 0.1  # of its army's points, for each turn that is left
_ON_TRACK, _THE_LAST = 0.6, 3.0
_LAST_PART = 0.4  # of the turns allowed
_ALL_IN, _AGAINST_THE_CLOCK, _FOR_THE_PRIZE = 0.03, 0.42, 1.3  # of its usual caution
_AS_FIREPOWER = 0.6  # the pressure on a side whose figures count for nothing in the result


@kernel
def _score(battle: Battle, side: int) -> float:
    """What it can expect if the game ends now."""
    numbers, loot = battle.terms.objects, battle.terms.victory == Victory.LOOT
    kills = battle.field.laws.rulings.plunder_score == PlunderScore.KILLS_AND_OBJECTS
    points = loot * A_D20 * numbers.home_points * battle.sides[side].objects_home
    for figure in everyone(battle.field):
        kit, own = battle.kits[figure.number], figure.side == side
        if loot:
            points += own * kit.objects * A_D20 * numbers.held_points
            slain = figure.state == State.DEAD and figure.felled_by == side + 1
            points += kit.cost * (slain and kills and not own)
        else:
            points += kit.cost * (own and (figure.state <= State.BURIED or kit.due))
    nearest = numbers.plans_distance * 1.0
    for token in tokens(battle):
        if token.owner != side and not loot:
            home = objects.home(battle, side, token.x, token.y)
            nearest = min(nearest, distance_to(home, token.x, token.y))
    return points + (numbers.plans_distance - nearest) * numbers.plans_points


@kernel
def _lead(battle: Battle, side: int) -> float:
    best = -NEVER
    for other in range(battle.side_count):
        best = best if other == side else max(best, _score(battle, other))
    return _score(battle, side) - best


@inline_kernel
def _winner_by_default(battle: Battle) -> int:
    victory = battle.terms.victory
    if battle.terms.at_deadline != UNDECIDED:
        return battle.terms.at_deadline
    if victory == Victory.HOLD:
        return DEFENDER
    return ATTACKER if victory in (Victory.CONVOY, Victory.AIRLIFT) else UNDECIDED


@kernel
def read_the_game(battle: Battle, mind: Mind, side: int) -> None:
    stance, terms, left = mind.stances[side], battle.terms, turns_left(battle)
    victory, winner = terms.victory, _winner_by_default(battle)
    by_killing = victory in (Victory.ANNIHILATION, Victory.HOLD, Victory.ASSASSINATION)
    stance.leading, comfort = winner == side, 1.0
    if winner == UNDECIDED and victory in (Victory.LOOT, Victory.PLANS):
        lead = _lead(battle, side)
        comfort = min(lead / (_SAFE_LEAD * battle.sides[side].points * (left + 0.5)), 1.0)
        stance.leading, stance.surviving = (
            lead > 0,
            lead > 0,
        )
        stance.pressure = 0.0 if lead > 0 else min(1.5 / (left + 1) - comfort / 2, 1.0)
    elif stance.leading:
        stance.surviving = by_killing or (victory == Victory.ESCORT and side == ATTACKER)
        stance.pressure = 0.0 if stance.surviving else _AS_FIREPOWER
    else:
        stance.surviving = False
        # Whoever must cross the table loses most by it, so each waits for a while. The side that
        # bars an escort's way can wait for as long as anything is happening.
        awaits = victory == Victory.ESCORT and side == DEFENDER
        dragging = (stance.doctrine.impatience * battle.field.turn / terms.deadline) ** 2 * (
            not awaits
        )
        dragging += 0.12 * stance.quiet
        open_ended = terms.at_deadline == UNFINISHED
        stance.pressure = min(dragging, 1.0) if open_ended else 1.0 if by_killing else _AS_FIREPOWER


@kernel
def contest(battle: Battle, mind: Mind, side: int, x: float, y: float, weight: float) -> None:
    """The enemy wins by getting to (x, y). The nearer it is, the less safety counts."""
    enemy = nearest_enemy_unit(battle, mind, side, x, y)
    if enemy != NOBODY:
        stock = mind.stocks[enemy]
        turns = length(stock.x - x, stock.y - y) / stock.speed
        mind.stances[side].contest = weight * min(max(1.8 - 0.35 * turns, 0.0), 1.0)


@inline_kernel
def must_kill_in_time(battle: Battle, stance: Stance) -> bool:
    by_killing = battle.terms.victory in (Victory.ANNIHILATION, Victory.HOLD, Victory.ASSASSINATION)
    return by_killing and not stance.leading and battle.terms.at_deadline != UNFINISHED


@inline_kernel
def must_force_it(battle: Battle, mind: Mind, side: int) -> bool:
    """A game with no deadline is about to be left unfinished, and only killing would win it."""
    stance, terms = mind.stances[side], battle.terms
    open_ended = terms.at_deadline == UNFINISHED and terms.victory == Victory.ANNIHILATION
    free = not (terms.confined and side == DEFENDER) and stance.asked == Plan.OWN
    return open_ended and free and turns_left(battle) < _LAST_PART * terms.deadline


@kernel
def price_life(battle: Battle, mind: Mind, side: int) -> None:
    """A side that is winning avoids risk, and one that is losing takes it."""
    stance, doctrine = mind.stances[side], mind.stances[side].doctrine
    outnumbered = math.sqrt(min(max(mind.enemy.points / max(mind.own.points, 1.0), 1.0), 9.0))
    few, hurry = mind.own.few, stance.pressure**2
    if few and battle.terms.at_deadline != UNFINISHED:  # if its plan should do, it can take care
        hurry *= max(min(3 * (1 - stance.hopes), 1.0), 1 / (1 + turns_left(battle)))
    stance.life = (
        doctrine.caution / (1 + hurry * (doctrine.desperation + stance.quiet**2)) / stance.daring
    )
    stance.life /= 1 + stance.contest * doctrine.sacrifice
    if must_force_it(battle, mind, side):
        stance.life *= _ALL_IN
    elif stance.surviving:
        stance.life *= doctrine.timidity * outnumbered
    elif few:  # each is a large part of all that it can still do
        last = mind.own.figures == 1 and stance.hopes > _ON_TRACK  # and with it goes the game
        stance.life *= outnumbered * (_THE_LAST if last else 1.0)
    elif must_kill_in_time(battle, stance):  # an army has figures to spare, and no turns
        stance.life *= _AGAINST_THE_CLOCK
    elif battle.terms.victory == Victory.PRIZE:  # it goes to whoever has figures left
        stance.life *= _FOR_THE_PRIZE
