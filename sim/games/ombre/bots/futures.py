"""Futures that a strategy plays out in its head, on dice of its own.

It knows what a Généralissime knows: the map, this turn's duels and order of play, and each
coalition's mean skill. It takes all generals of a coalition as equal.
"""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import fork
from sim.core.kernels.intrinsics import copy
from sim.games.ombre.bots.instinct import play_by_instinct
from sim.games.ombre.bots.quick import play_phase
from sim.games.ombre.rules.board import best_rival, standing
from sim.games.ombre.rules.hexes import count
from sim.games.ombre.rules.state import POWER, Game, Mind, Setup
from sim.games.ombre.rules.turn import deal_phase, deal_turn, open_turn, someone_acts


@kernel
def know(setup: Setup, game: Game, colour: int, known: Game) -> None:
    """Copy the campaign, less the generals' skills, and with this coalition's own whims."""
    copy(known, game)
    known.whims.counter = game.seeds[setup.coalitions + colour]
    for other in range(setup.coalitions):
        for general in range(setup.generals):
            known.staffs[other].strength[general] = 1.0


@kernel
def imagine(setup: Setup, known: Game, number: int, future: Game) -> None:
    """Start a future, with every die dealt afresh. Those of one `number` meet the same dice."""
    copy(future, known)
    fork(future.fate, known.whims, number)
    deal_turn(future, setup.coalitions)
    deal_phase(setup, future)


@inline_kernel
def phases_left(setup: Setup, game: Game) -> int:
    """The length of a future. Near the end they are short, so a budget buys many more."""
    return setup.coalitions * (setup.turns - game.turn) + count(game.waiting) + 1


@inline_kernel
def _play_at_a_glance(setup: Setup, game: Game, mind: Mind) -> None:
    if mind.expert:
        play_by_instinct(setup, game, mind)
    else:
        play_phase(setup, game, mind)


@kernel
def play_to_the_end(setup: Setup, future: Game, me: int) -> None:
    while True:
        while someone_acts(setup, future):
            mind = setup.minds[me] if future.phase.me == me else setup.rivals[me]
            _play_at_a_glance(setup, future, mind)
        if future.turn == setup.turns:
            return
        future.turn += 1
        open_turn(setup, future, False)


@kernel
def lead(setup: Setup, game: Game, me: int) -> float:
    """In points of power, and above 0 only for a win."""
    mine, best = standing(setup, game, me), best_rival(setup, game, 1 << me)[0]
    points = mine // POWER - best // POWER
    return 0.5 if points == 0 and mine > best else points - 0.5
