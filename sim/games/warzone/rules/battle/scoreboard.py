"""For a replay: how the game is won, how it stands, and why it ended as it did.

Every figure comes from the function that its victory condition decides by. Nothing here rolls a die
or changes the battle.
"""

from sim.core.kernels.decorator import rare_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.running.standings import AHEAD, LEVEL, STANDS, goal, reason
from sim.games.warzone.ids import Measure
from sim.games.warzone.keys.scenarios import PlunderScore, Victory
from sim.games.warzone.rules.battle import scenario
from sim.games.warzone.rules.battle.state import (
    ATTACKER,
    DEFENDER,
    DRAW,
    UNDECIDED,
    UNFINISHED,
    Battle,
    Ending,
)
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.battle.victory import airlift, convoy, escort, hold, objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import State
from sim.tabletop.rects import distance_to, nearest_part

STANDS_AGAINST = event(
    "standing",
    "{side}, {measure}: {points} of {needed}",
    side="side",
    measure="measure",
    points=tenths,
    needed=tenths,
)

ANNIHILATE = goal("the last side with a fighter who can act wins")
HOLD = goal("the defender wins with one active fighter in the objective after the last turn")
LOOT = goal(
    "the highest score wins: {home} × d20 for each object brought home, {held} × d20 for each "
    "still carried{kills:, and the cost of each enemy killed|}",
    home=tenths,
    held=tenths,
    kills=bool,
)
PRIZE = goal("bring the object to your own zone, or be the last side standing")
PLANS = goal(
    "bring the enemy's plans to your own zone; failing that, surviving points decide, with a "
    "bonus for plans brought near"
)
ASSASSINATE = goal("the last side whose priority target lives wins")
ESCORT = goal(
    "the attacker must bring the personality to the objective, and the defender must kill it or "
    "its whole escort"
)
DEMOLISH = goal(
    "the attacker must blow up the structure, and the defender must leave it no active fighter "
    "and no charge"
)
CONVOY = goal("the defender must get {needed} points of its army through", needed=tenths)
AIRLIFT = goal(
    "the defender must fly one fighter out, and the helicopter can land from turn {turn}; once it "
    "has, {count} attackers on the pad defeat it",
    turn=int,
    count=int,
)
LASTS = goal("the last turn is turn {turn}", turn=int)
LASTS_THEN = goal("if it is still open after turn {turn}: {outcome}", turn=int, outcome="outcome")

ALONE = reason("{side} wins in turn {turn}: no enemy is left who can act", side="side", turn=int)
ALL_DOWN = reason("a draw in turn {turn}: nobody is left who can act", turn=int)
HELD = reason("{side} wins: it still holds the objective when time runs out", side="side")
NOT_HELD = reason(
    "{side} wins: the defender has no active fighter in the objective when time runs out",
    side="side",
)
OUTSCORED = reason("{side} wins on points, {best} to {next}", side="side", best=tenths, next=tenths)
TIED = reason("a draw: the best scores are level, at {best}", best=tenths)
BROUGHT_HOME = reason(
    "{side} wins in turn {turn}, by bringing {plans:the enemy's plans|the object} home",
    side="side",
    turn=int,
    plans=bool,
)
TARGET_LIVES = reason(
    "{side} wins in turn {turn}: its priority target is the last one alive", side="side", turn=int
)
TARGETS_DEAD = reason("a draw in turn {turn}: every priority target is dead", turn=int)
PERSONALITY = reason(
    "{side} wins in turn {turn}: the personality {safe:reaches the objective|is lost}",
    side="side",
    turn=int,
    safe=bool,
)
UNESCORTED = reason(
    "{side} wins in turn {turn}: the personality has no escort left", side="side", turn=int
)
BLOWN_UP = reason("{side} wins in turn {turn}, by blowing up the structure", side="side", turn=int)
THROUGH = reason(
    "{side} wins in turn {turn}: {points} points of the convoy are through, and {needed} were "
    "needed",
    side="side",
    turn=int,
    points=tenths,
    needed=tenths,
)
TOO_FEW = reason(
    "{side} wins in turn {turn}: the convoy is down to {points} points, and {needed} had to get "
    "through",
    side="side",
    turn=int,
    points=tenths,
    needed=tenths,
)
HELICOPTER = reason(
    "{side} wins in turn {turn}: the helicopter {flown:takes off with survivors|is overrun}",
    side="side",
    turn=int,
    flown=bool,
)
TOO_LATE = reason("{side} wins when time runs out, after turn {turn}", side="side", turn=int)
NOBODY_WINS = reason(
    "{drawn:a draw|no result}: nobody has won after turn {turn}", drawn=bool, turn=int
)


@rare_kernel
def announce(battle: Battle) -> None:
    """Once everyone has deployed."""
    terms, victory, dice = battle.terms, battle.terms.victory, battle.fate
    fixed = scenario.winner_on_time(battle)
    if victory == Victory.ANNIHILATION or (victory == Victory.HOLD and fixed != UNDECIDED):
        note(dice, ANNIHILATE)
    elif victory == Victory.HOLD:
        note(dice, HOLD)
    elif victory == Victory.LOOT and fixed == UNDECIDED:
        kills = battle.field.laws.rulings.plunder_score == PlunderScore.KILLS_AND_OBJECTS
        note(dice, LOOT, terms.objects.home_points, terms.objects.held_points, kills)
    elif victory == Victory.PRIZE:
        note(dice, PRIZE)
    elif victory == Victory.PLANS:
        note(dice, PLANS)
    elif victory == Victory.ASSASSINATION:
        note(dice, ASSASSINATE)
    elif victory == Victory.ESCORT:
        note(dice, ESCORT)
    elif victory == Victory.DEMOLITION:
        note(dice, DEMOLISH)
    elif victory == Victory.CONVOY:
        note(dice, CONVOY, convoy.needed(battle))
    elif victory == Victory.AIRLIFT:
        note(dice, AIRLIFT, terms.airlift.first_landing, terms.airlift.overrun)
    if fixed == UNDECIDED:
        note(dice, LASTS, terms.deadline)
    elif fixed != UNFINISHED:
        note(dice, LASTS_THEN, terms.deadline, fixed)
    tell(battle)


@rare_kernel
def tell(battle: Battle) -> None:
    victory = battle.terms.victory
    for side in range(battle.side_count):
        if objects.in_play(battle):
            _tell_objects(battle, side)
        elif victory == Victory.ASSASSINATION:
            target = battle.field.figures[battle.sides[side].mark]
            wounds = target.wounds * (target.state <= State.BURIED)
            note(battle.fate, STANDS, side, Measure.WOUNDS_LEFT_TO_ITS_TARGET, wounds)
        elif not _tell_errand(battle, side):
            active = scenario.count_active(battle, battle.sides[side])
            note(battle.fate, STANDS, side, Measure.ACTIVE_FIGHTERS, active)
    if scenario.winner_on_time(battle) == UNDECIDED and victory != Victory.LOOT:  # loot is rolled
        leader = hold.verdict(battle) if victory == Victory.HOLD else objects.plans_leader(battle)
        if leader == DRAW:
            note(battle.fate, LEVEL)
        else:
            note(battle.fate, AHEAD, leader)


@rare_kernel
def _tell_objects(battle: Battle, side: int) -> None:
    victory, dice, carried = battle.terms.victory, battle.fate, 0
    for figure in troops(battle, battle.sides[side]):
        carried += battle.kits[figure.number].objects
    if victory == Victory.LOOT:
        note(dice, STANDS, side, Measure.OBJECTS_HOME, battle.sides[side].objects_home)
    elif victory == Victory.PLANS:
        note(dice, STANDS, side, Measure.POINTS, objects.plans_score(battle, side))
    note(dice, STANDS, side, Measure.OBJECTS_CARRIED, carried)
    if victory == Victory.LOOT:
        note(dice, STANDS, side, Measure.POINTS_FOR_KILLS, objects.kill_points(battle, side))


@rare_kernel
def _tell_errand(battle: Battle, side: int) -> bool:
    """False if this side has nothing to do but stop the other."""
    terms, victory, dice = battle.terms, battle.terms.victory, battle.fate
    if victory == Victory.HOLD and side == DEFENDER:
        note(dice, STANDS, side, Measure.FIGHTERS_IN_THE_OBJECTIVE, hold.holders(battle))
    elif victory == Victory.ESCORT and side == ATTACKER:
        ward = escort.personality(battle)
        left = distance_to(nearest_part(terms.objective, ward.x, ward.y), ward.x, ward.y)
        note(dice, STANDS, side, Measure.PAS_TO_GO, left)
    elif victory == Victory.DEMOLITION and side == ATTACKER:
        live = 0
        for charge in tokens(battle):
            live += charge.there
        note(dice, STANDS, side, Measure.LIVE_CHARGES, live)
    elif victory == Victory.CONVOY and side == DEFENDER:
        through = battle.sides[side].points_safe
        note(dice, STANDS_AGAINST, side, Measure.POINTS_THROUGH, through, convoy.needed(battle))
        note(dice, STANDS, side, Measure.POINTS_ON_THE_WAY, convoy.on_the_way(battle))
    elif victory == Victory.AIRLIFT and side == ATTACKER:
        there = airlift.intruders(battle)
        note(dice, STANDS_AGAINST, side, Measure.FIGHTERS_ON_THE_PAD, there, terms.airlift.overrun)
    else:
        return False
    return True


@rare_kernel
def close(battle: Battle) -> None:
    """Once the game is decided."""
    tell(battle)
    dice, winner, turn = battle.fate, battle.winner, battle.field.turn
    if battle.ending == Ending.DEADLINE:
        _close_on_time(battle)
    elif battle.ending == Ending.OBJECTIVE:
        _close_by_objective(battle)
    elif winner == DRAW:
        note(dice, ALL_DOWN, turn)
    else:
        note(dice, UNESCORTED if battle.terms.victory == Victory.ESCORT else ALONE, winner, turn)


@rare_kernel
def _close_on_time(battle: Battle) -> None:
    dice, winner, turn = battle.fate, battle.winner, battle.field.turn
    if scenario.winner_on_time(battle) != UNDECIDED:
        if winner == DRAW or winner == UNFINISHED:
            note(dice, NOBODY_WINS, winner == DRAW, turn)
        else:
            note(dice, TOO_LATE, winner, turn)
    elif battle.terms.victory == Victory.HOLD:
        note(dice, HELD if winner == DEFENDER else NOT_HELD, winner)
    else:
        best_loser = 0.0
        for side in range(battle.side_count):
            points = battle.sides[side].points_scored
            best_loser = max(best_loser, points * (side != winner))
            if battle.terms.victory == Victory.LOOT:
                note(dice, STANDS, side, Measure.FINAL_SCORE, points)
        if winner == DRAW:
            note(dice, TIED, best_loser)
        else:
            note(dice, OUTSCORED, winner, battle.sides[winner].points_scored, best_loser)


@rare_kernel
def _close_by_objective(battle: Battle) -> None:
    victory, dice, winner, turn = (
        battle.terms.victory,
        battle.fate,
        battle.winner,
        battle.field.turn,
    )
    through = battle.sides[DEFENDER].points_safe
    if objects.in_play(battle):
        note(dice, BROUGHT_HOME, winner, turn, victory == Victory.PLANS)
    elif winner == DRAW:
        note(dice, TARGETS_DEAD, turn)
    elif victory == Victory.ASSASSINATION:
        note(dice, TARGET_LIVES, winner, turn)
    elif victory == Victory.ESCORT:
        note(dice, PERSONALITY, winner, turn, winner == ATTACKER)
    elif victory == Victory.DEMOLITION:
        note(dice, BLOWN_UP, winner, turn)
    elif victory == Victory.AIRLIFT:
        note(dice, HELICOPTER, winner, turn, winner == DEFENDER)
    elif winner == DEFENDER:
        note(dice, THROUGH, winner, turn, through, convoy.needed(battle))
    else:
        left = through + convoy.on_the_way(battle)
        note(dice, TOO_FEW, winner, turn, left, convoy.needed(battle))
