"""`airlift`: one defender must leave in a helicopter, which lands on the objective."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, UNDECIDED, Battle, Ending
from sim.games.warzone.rules.battle.troops import nearby, remove, troops, troops_near
from sim.games.warzone.rules.battle.victory.common import decide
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
def landing_pad(battle: Battle) -> Rect:
    return battle.terms.objective.rects[0]


@inline_kernel
def on_pad(battle: Battle, figure: Figure) -> bool:
    pad = landing_pad(battle)
    return under_blast(figure.x - pad.x, figure.y - pad.y, 2 * pad.half_width)


@kernel
def intruders(battle: Battle) -> int:
    side, pad, count = battle.sides[ATTACKER], landing_pad(battle), 0
    for index in range(troops_near(battle, side, pad.x, pad.y, pad.half_width + BASE_RADIUS)):
        figure = nearby(battle, index)
        count += present(figure) & on_pad(battle, figure)
    return count


@kernel
def begin_turn(battle: Battle) -> None:
    if battle.field.turn >= battle.terms.airlift.first_landing and not battle.score.landed:
        battle.intruders = intruders(battle)
        battle.score.landed = battle.intruders == 0
        note(battle.fate, LANDS, battle.score.landed)


@kernel
def review(battle: Battle) -> None:
    battle.intruders = intruders(battle)
    if battle.winner != UNDECIDED:
        return
    if battle.score.landed and battle.intruders >= battle.terms.airlift.overrun:
        note(battle.fate, OVERRUN, battle.intruders)
        decide(battle, ATTACKER, Ending.OBJECTIVE)
    elif not battle.sides[DEFENDER].active and not battle.sides[DEFENDER].points_safe:
        decide(battle, ATTACKER, Ending.ANNIHILATION)


@kernel
def follow(battle: Battle, figure: Figure) -> None:
    """After a move: the pad is overrun "à un moment donné", however briefly."""
    if figure.side == ATTACKER and on_pad(battle, figure):
        review(battle)


@kernel
def end_turn(battle: Battle) -> None:
    if battle.sides[DEFENDER].points_safe:
        for figure in troops(battle, battle.sides[DEFENDER]):
            battle.score.escaped += figure.state == State.SAFE
        note(battle.fate, LIFTS_OFF, battle.score.escaped)
        decide(battle, DEFENDER, Ending.OBJECTIVE)


@inline_kernel
def may_board(battle: Battle, figure: Figure) -> bool:
    passenger = actions.may_act(battle, figure) and figure.side == DEFENDER
    return passenger and battle.score.landed > 0 and on_pad(battle, figure)


@kernel
def board(battle: Battle, figure: Figure) -> bool:
    if not may_board(battle, figure):
        return False
    if actions.spend(battle, figure):
        remove(battle, figure, State.SAFE)
        battle.sides[DEFENDER].points_safe += battle.kits[figure.number].cost
    return True
