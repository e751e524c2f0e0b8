"""Writing a plan before anyone acts, without seeing the rivals' own.

The planner guesses their plans, and plays those who act before it, a few times over. Each entry is
then the one that scores best on the forecasts in which it is legal: a skipped entry costs nothing.
"""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.records import Record, Slots
from sim.games.ombre.bots import futures
from sim.games.ombre.bots.instinct import by_instinct, instinct_score
from sim.games.ombre.bots.quick import at_random, score_of, weights_choice
from sim.games.ombre.keys.rules import MAX_COALITIONS, MAX_STEPS, OmbreMove
from sim.games.ombre.rules.actions import can_act, legal, suppose
from sim.games.ombre.rules.hexes import has
from sim.games.ombre.rules.plans import add, follow
from sim.games.ombre.rules.state import CHANCE_A_POINT, POINT, UNKNOWN, Game, Mind, Plan, Setup
from sim.games.ombre.rules.turn import actions_won, open_phase, someone_acts

GUESSES = 16  # at each rival's plan
_FORECASTS = 4
_SPARE_ACTIONS = 2  # a plan goes on for so many, and one build, in case entries are skipped


class Planner(Record):
    me: int
    known: Game
    sketch: Game
    forecasts: Annotated[list[Game], Slots(_FORECASTS)]
    guesses: Annotated[list[Plan], Slots(GUESSES * MAX_COALITIONS)]  # UNKNOWN until needed


@inline_kernel
def is_acting(game: Game, colour: int) -> bool:
    return can_act(game) and game.phase.me == colour


@inline_kernel
def will_act(setup: Setup, game: Game, colour: int) -> bool:
    """Whether it has anything left to plan this turn."""
    means = actions_won(setup, game, colour) + setup.rules.turn.free_builds
    return is_acting(game, colour) or (has(game.waiting, colour) and means > 0)


@kernel
def as_if_first(setup: Setup, known: Game, colour: int, number: int, sketch: Game) -> None:
    """Its phase, on the board as it stands."""
    futures.imagine(setup, known, number, sketch)
    if not is_acting(sketch, colour):
        open_phase(setup, sketch, colour)


@kernel
def suppose_plan(setup: Setup, game: Game, plan: Plan, steps: int) -> None:
    """Play the first entries as if every roll succeeded."""
    for step in range(steps):
        suppose(setup, game, plan.moves[step], plan.hexes[step], True)


@kernel
def at_a_glance(setup: Setup, game: Game, mind: Mind) -> tuple[int, int]:
    """What a strategy does if it does not search."""
    if mind.random:
        return at_random(setup, game)
    if mind.expert:
        return by_instinct(setup, game, mind)
    return weights_choice(setup, game, mind)


@kernel
def opinion(setup: Setup, game: Game, mind: Mind, move: int, hex_: int) -> float:
    """What it makes of a legal action at a glance, as a chance of winning."""
    if move == OmbreMove.PASS:
        return 0.0
    if mind.expert:
        return instinct_score(setup, game, mind, move, hex_)
    return score_of(setup, game, mind, move, hex_) * (CHANCE_A_POINT / (36 * POINT))


@kernel
def write_on(setup: Setup, game: Game, mind: Mind, plan: Plan) -> None:
    """Add what the strategy would do from here if every roll succeeded, then its spare entries."""
    for _ in range(2):
        while can_act(game):
            move, hex_ = at_a_glance(setup, game, mind)
            if move != OmbreMove.PASS:
                add(plan, move, hex_, not mind.random)
            suppose(setup, game, move, hex_, True)
        game.phase.actions, game.phase.free_builds = _SPARE_ACTIONS, 1
        game.phase.attempts = game.phase.taken = game.phase.earlier = game.phase.strain = 0


@kernel
def _guess(setup: Setup, planner: Planner, rival: int, number: int) -> Plan:
    guess = planner.guesses[number * MAX_COALITIONS + rival]
    if guess.count == UNKNOWN:
        guess.count = 0
        as_if_first(setup, planner.known, rival, -1 - number, planner.sketch)
        write_on(setup, planner.sketch, setup.rivals[planner.me], guess)
    return guess


@kernel
def play_rivals(setup: Setup, planner: Planner, future: Game, number: int) -> None:
    """Follow the guesses at their plans, up to the planner's phase or to the end of the turn."""
    while someone_acts(setup, future) and future.phase.me != planner.me:
        follow(setup, future, _guess(setup, planner, future.phase.me, number % GUESSES))


@kernel
def forecast(setup: Setup, planner: Planner, number: int, future: Game) -> None:
    """One board on which the planner might have to act."""
    futures.imagine(setup, planner.known, number, future)
    play_rivals(setup, planner, future, number)


@kernel
def _merit(setup: Setup, planner: Planner, move: int, hex_: int) -> float:
    total, boards = 0.0, 0
    for number in range(_FORECASTS):
        board = planner.forecasts[number]
        if has(legal(setup, board, move), hex_):
            total += opinion(setup, board, setup.minds[planner.me], move, hex_)
            boards += 1
    return total / boards


@kernel
def _next_entry(setup: Setup, planner: Planner) -> tuple[int, int]:
    """The best of what the strategy would do on each forecast."""
    best, chosen, where = -1e300, 0, 0
    for number in range(_FORECASTS):
        board = planner.forecasts[number]
        if can_act(board):
            move, hex_ = at_a_glance(setup, board, setup.minds[planner.me])
            if move != OmbreMove.PASS and (move, hex_) != (chosen, where):
                merit = _merit(setup, planner, move, hex_)
                if merit > best:
                    best, chosen, where = merit, move, hex_
    return chosen, where


@kernel
def sit_down(setup: Setup, game: Game, colour: int, planner: Planner) -> None:
    planner.me = colour
    futures.know(setup, game, colour, planner.known)
    for number in range(GUESSES * MAX_COALITIONS):
        planner.guesses[number].count = UNKNOWN


@kernel
def draft(setup: Setup, game: Game, colour: int, planner: Planner, plan: Plan) -> None:
    """Complete a coalition's plan, after any entries that it was given."""
    mind = setup.minds[colour]
    sit_down(setup, game, colour, planner)
    for number in range(1 if mind.random else _FORECASTS):
        forecast(setup, planner, number, planner.forecasts[number])
        suppose_plan(setup, planner.forecasts[number], plan, plan.count)
    while not mind.random and plan.count < MAX_STEPS:
        move, hex_ = _next_entry(setup, planner)
        if move == OmbreMove.PASS:
            break
        add(plan, move, hex_, True)
        for number in range(_FORECASTS):
            suppose(setup, planner.forecasts[number], move, hex_, True)
    write_on(setup, planner.forecasts[0], mind, plan)
