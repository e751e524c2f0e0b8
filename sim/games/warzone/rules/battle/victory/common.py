"""What all victory conditions use: deciding the game, and tokens."""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.core.language.names import Choice
from sim.games.warzone.rules.battle.state import (
    DRAW,
    UNDECIDED,
    Battle,
    Ending,
    Token,
)
from sim.games.warzone.rules.field import NOBODY
from sim.tabletop.events import drawn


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


@inline_kernel
def better(winner: int, best: float, side: int, points: float) -> tuple[int, float]:
    """The winner and the best score so far, once this side's is counted."""
    if points < best:
        return winner, best
    return DRAW if points == best else side, points


@kernel
def highest_score(battle: Battle) -> int:
    """The side with the most `points_scored`, or a draw."""
    winner, best = DRAW, -1.0
    for side in range(battle.side_count):
        points = battle.sides[side].points_scored
        note(battle.fate, SCORES, side, points)
        winner, best = better(winner, best, side, points)
    return winner


@inline_kernel
def tokens(battle: Battle) -> Iterable[Token]:
    """Objects, plans or charges."""
    return span(battle.tokens, battle.ammunition, battle.token_count)


@kernel
def add_token(battle: Battle, thing: Thing, x: float, y: float, owner: int = NOBODY) -> None:
    token = battle.tokens[battle.token_count]
    token.number, token.x, token.y, token.there, token.owner = battle.token_count, x, y, True, owner
    token.carrier = token.moved_by = NOBODY
    token.turn = battle.field.turn
    battle.token_count += 1
    note(battle.scenery, LIES, thing, token.number, x, y)
