"""What all victory conditions use: deciding the game, tokens, and setting errands."""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.core.language.names import Choice
from sim.games.warzone.rules.battle.moves import moves_to
from sim.games.warzone.rules.battle.state import (
    DRAW,
    NO_HURRY,
    UNDECIDED,
    Battle,
    Ending,
    Task,
    Token,
)
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.tabletop.events import drawn
from sim.tabletop.rects import Rect, set_rect


class Thing(Choice):
    OBJECT = 0
    PLANS = 1
    CHARGE = 2
    AMMUNITION = 3


LIES = drawn(
    "token", "{thing} {token} lies at ({x}, {y})", thing=Thing, token=int, x=tenths, y=tenths
)
SCORES = event("score", "{side} scores {points}", side="side", points=tenths)


@inline_kernel
def decide(battle: Battle, winner: int, ending: Ending) -> None:
    if battle.winner == UNDECIDED:
        battle.winner, battle.ending = winner, ending


@kernel
def last_one_standing(battle: Battle) -> None:
    """A side with no figure that can act is annihilated. If all are, it is a draw."""
    standing, survivor = 0, DRAW
    for side in range(battle.side_count):
        if battle.sides[side].active:
            standing, survivor = standing + 1, side
    if standing <= 1:
        decide(battle, survivor, Ending.ANNIHILATION)


@kernel
def highest_score(battle: Battle) -> int:
    """The side with the most `points_scored`, or a draw."""
    winner, best = DRAW, -1.0
    for side in range(battle.side_count):
        points = battle.sides[side].points_scored
        note(battle.fate, SCORES, side, points)
        if points >= best:
            winner, best = DRAW if points == best else side, points
    return winner


@inline_kernel
def tokens(battle: Battle) -> Iterable[Token]:
    """Objects, plans or charges."""
    return span(battle.tokens, battle.ammunition, battle.token_count)


@kernel
def add_token(battle: Battle, thing: Thing, x: float, y: float, owner: int = NOBODY) -> None:
    token = battle.tokens[battle.token_count]
    token.number, token.x, token.y, token.there, token.owner = battle.token_count, x, y, True, owner
    token.carrier = token.moved_by = token.claimed = NOBODY
    token.turn = battle.field.turn
    battle.token_count += 1
    note(battle.scenery, LIES, thing, token.number, x, y)


@kernel
def spare_actions(battle: Battle, figure: Figure, area: Rect, last_turn: int) -> int:
    """What is left of its actions up to that turn's end, once it has walked to the area."""
    limits = battle.field.units[figure.unit].limits
    actions = max(figure.full_actions + limits.actions, 1) * (last_turn - battle.field.turn + 1)
    return actions - moves_to(figure, area, limits.move)


@kernel
def send(
    battle: Battle, task: Task, area: Rect, spare: int = NO_HURRY, pressing: bool = False
) -> None:
    errand = battle.errand
    copy(errand.area, area)
    errand.task, errand.spare, errand.pressing = task, spare, pressing
    errand.fenced = task == Task.HOLD
    copy(battle.field.fence, area)


@kernel
def spot(battle: Battle, x: float, y: float, half: float) -> Rect:
    """A small square, good until the next call."""
    set_rect(battle.field.scratch, x, y, half, half)
    return battle.field.scratch
