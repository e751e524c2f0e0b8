"""`airlift`: one defender must leave in a helicopter, which lands on the objective."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, UNDECIDED, Battle, Ending, Task
from sim.games.warzone.rules.battle.victory.common import decide, send, spot
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import present
from sim.tabletop.events import drawn
from sim.tabletop.rects import Rect
from sim.tabletop.sight import BASE_RADIUS
from sim.tabletop.templates import under_blast

LANDS = drawn("helicopter", "the helicopter {landed:lands|cannot land}", landed=bool)
LIFTS_OFF = drawn("helicopter_gone", "the helicopter takes off with {count} aboard", count=int)
OVERRUN = event("overrun", "{count} attackers are on the pad", count=int)


@inline_kernel
def _pad(battle: Battle) -> Rect:
    return battle.terms.objective.rects[0]


@inline_kernel
def _on_pad(battle: Battle, figure: Figure) -> bool:
    pad = _pad(battle)
    return under_blast(figure.x - pad.x, figure.y - pad.y, 2 * pad.half_width)


@kernel
def _intruders(battle: Battle) -> int:
    side, pad, count = battle.sides[ATTACKER], _pad(battle), 0
    for number in range(side.end):  # the attacker's figures come first
        battle.wanted[number] = 0
    for index in range(moves.troops_near(battle, side, pad.x, pad.y, pad.half_width + BASE_RADIUS)):
        figure = moves.nearby(battle, index)
        there = present(figure) & _on_pad(battle, figure)
        battle.wanted[figure.number] = 3 * there
        count += there
    battle.intruders = count
    return count


@kernel
def begin_turn(battle: Battle) -> None:
    if battle.field.turn >= battle.terms.airlift.first_landing and not battle.score.landed:
        battle.score.landed = _intruders(battle) == 0
        note(battle.fate, LANDS, battle.score.landed)


@kernel
def review(battle: Battle) -> None:
    intruders = _intruders(battle)
    if battle.winner != UNDECIDED:
        return
    if battle.score.landed and intruders >= battle.terms.airlift.overrun:
        note(battle.fate, OVERRUN, intruders)
        decide(battle, ATTACKER, Ending.OBJECTIVE)
    elif not battle.sides[DEFENDER].active and not battle.sides[DEFENDER].points_safe:
        decide(battle, ATTACKER, Ending.ANNIHILATION)


@kernel
def follow(battle: Battle, figure: Figure) -> None:
    """After a move: the pad is overrun "à un moment donné", however briefly."""
    if figure.side == ATTACKER and _on_pad(battle, figure):
        review(battle)


@kernel
def end_turn(battle: Battle) -> None:
    if battle.sides[DEFENDER].points_safe:
        for figure in moves.troops(battle, battle.sides[DEFENDER]):
            battle.score.escaped += figure.state == State.SAFE
        note(battle.fate, LIFTS_OFF, battle.score.escaped)
        decide(battle, DEFENDER, Ending.OBJECTIVE)


@kernel
def errand(battle: Battle, chief: Figure) -> None:
    pad = _pad(battle)
    if chief.side == ATTACKER:
        # Enough to hold the pad go there, and the others hunt.
        if _on_pad(battle, chief) and battle.intruders <= 2 * battle.terms.airlift.overrun:
            send(battle, Task.HOLD, spot(battle, pad.x, pad.y, pad.half_width * 0.8))
        elif battle.intruders < 2 * battle.terms.airlift.overrun:
            send(battle, Task.REACH, spot(battle, pad.x, pad.y, pad.half_width / 2))
    elif battle.score.landed and not battle.sides[DEFENDER].points_safe:
        send(battle, Task.REACH, spot(battle, pad.x, pad.y, pad.half_width * 0.7), 0, True)
    else:
        send(battle, Task.HOLD, battle.sides[DEFENDER].zone.rects[0])


@kernel
def play_part(battle: Battle, figure: Figure) -> bool:
    """One passenger is enough. The others keep the pad clear until the turn ends."""
    side = battle.sides[DEFENDER]
    wanted = figure.side == DEFENDER and battle.score.landed and not side.points_safe
    if not (wanted and _on_pad(battle, figure)):
        return False
    moves.remove(battle, figure, State.SAFE)
    side.points_safe += battle.kits[figure.number].cost
    battle.errand.rush = False
    return True
