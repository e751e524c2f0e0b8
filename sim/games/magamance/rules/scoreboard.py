"""For a replay: how the game is won, how it stands, and why it ended as it did.

Every figure comes from `objectives`, which judges the game. Nothing here changes the battle.
"""

from sim.core.kernels.decorator import rare_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.running.standings import AHEAD, LEVEL, STANDS, goal, reason
from sim.games.magamance.ids import NOBODY, Measure, Objective
from sim.games.magamance.rules import objectives
from sim.games.magamance.rules.state import DRAW, Battle
from sim.tabletop.events import drawn

HOLDS = drawn("holds", "{side} holds objective {token}", side="side", token=int)
UNHELD = event("holds", "nobody holds objective {token}", token=int)

KILL = goal(
    "each enemy unit destroyed scores 1{survivors:, and so does each of one's own that is left|}",
    survivors=bool,
)
KILL_BY_ROLE = goal(
    "each enemy unit destroyed scores: {hq} for an HQ, {troops} for Troops or a transport, and "
    "{other} for any other",
    hq=tenths,
    troops=tenths,
    other=tenths,
)
DESTROY = goal("each enemy unit destroyed scores its cost in points")
CAPTURE = goal(
    "hold the most objectives at the end, each with a scoring unit within {reach} inches and no "
    "enemy as near",
    reach=tenths,
)
CONTROL = goal("hold the most objectives at the end: each goes to the nearest scoring unit")
SECURE = goal(
    "hold the most objectives at the end: each stays with the last side whose scoring unit ended "
    "a turn within {reach} inches, unless an enemy is that near",
    reach=tenths,
)
DOMINATE = goal("infantry that touches an objective at the end of the enemy's turn scores 1")
LASTS = goal("the game lasts {turns} turns, and dice may add two more", turns=int)

WIPED_OUT = reason("{side} wins in turn {turn}: the enemy has no unit left", side="side", turn=int)
BOTH_WIPED_OUT = reason("a draw in turn {turn}: neither side has a unit left", turn=int)
OUTSCORED = reason(
    "{side} wins on {measure} after turn {turn}, {best} to {next}",
    side="side",
    measure="measure",
    turn=int,
    best=tenths,
    next=tenths,
)
TIED = reason(
    "a draw on {measure} after turn {turn}, at {best} each",
    measure="measure",
    turn=int,
    best=tenths,
)


@rare_kernel
def announce(battle: Battle) -> None:
    """Once everyone has deployed."""
    objective, rules, dice = battle.terms.objective, battle.laws.rules, battle.fate
    if objective <= Objective.KILLS_SURVIVORS:
        note(dice, KILL, objective == Objective.KILLS_SURVIVORS)
    elif objective == Objective.WEIGHTED_KILLS:
        weights = rules.kill_points
        note(dice, KILL_BY_ROLE, weights.hq, weights.troops, weights.other)
    elif objective == Objective.DESTRUCTION:
        note(dice, DESTROY)
    elif objective == Objective.CONTROL:
        note(dice, CONTROL)
    elif objective == Objective.DOMINATION:
        note(dice, DOMINATE)
    else:
        note(dice, CAPTURE if objective == Objective.CAPTURE else SECURE, rules.markers.reach)
    note(dice, LASTS, rules.turns)
    tell(battle)


@rare_kernel
def _measure(battle: Battle) -> int:
    if objectives.for_markers(battle):
        return Measure.OBJECTIVES_HELD
    objective = battle.terms.objective
    kills = objective == Objective.KILLS or objective == Objective.WEIGHTED_KILLS
    return Measure.KILL_POINTS if kills else Measure.POINTS


@rare_kernel
def tell(battle: Battle) -> None:
    """Not once the game is judged, which has then added its last points to the scores."""
    for number in range(battle.terms.marker_count * objectives.for_markers(battle)):
        side = objectives.holder(battle, battle.terms.markers[number])
        if side == NOBODY:
            note(battle.fate, UNHELD, number + 1)
        else:
            note(battle.fate, HOLDS, side, number + 1)
    for side in range(2):
        note(battle.fate, STANDS, side, _measure(battle), objectives.score(battle, side))
    leader = objectives.leader(battle)
    if leader == DRAW:
        note(battle.fate, LEVEL)
    else:
        note(battle.fate, AHEAD, leader)


@rare_kernel
def close(battle: Battle) -> None:
    """Once the game is judged."""
    dice, winner, turn = battle.fate, battle.winner, battle.turn
    if battle.annihilation and winner == DRAW:
        note(dice, BOTH_WIPED_OUT, turn)
    elif battle.annihilation:
        note(dice, WIPED_OUT, winner, turn)
    elif winner == DRAW:
        note(dice, TIED, _measure(battle), turn, battle.sides[0].score)
    else:
        best, other = battle.sides[winner].score, battle.sides[1 - winner].score
        note(dice, OUTSCORED, winner, _measure(battle), turn, best, other)
