"""Playing whole campaigns."""

from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import Dice, deal
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.records import Long, Record, Slots
from sim.games.ombre.bots import futures
from sim.games.ombre.bots.instinct import has_the_last_word
from sim.games.ombre.bots.lookahead import Thoughts, by_rollouts
from sim.games.ombre.bots.outlook import look_out
from sim.games.ombre.bots.planner import as_if_first, suppose_plan, will_act
from sim.games.ombre.bots.python_strategy import Hook, Memory, View, show, show_order
from sim.games.ombre.bots.quick import at_random, play_phase, weights_choice
from sim.games.ombre.bots.search import Search, best_action, best_plan
from sim.games.ombre.bots.solver import Solver, solve, solved_choice
from sim.games.ombre.experiments.chronicle import (
    Chronicle,
    close_campaign,
    close_turn,
    open_last_phase,
)
from sim.games.ombre.keys.rules import (
    BUILDINGS,
    MAX_COALITIONS,
    MAX_STEPS,
    MOVES,
    OmbreMove,
    Planning,
)
from sim.games.ombre.rules import scoreboard
from sim.games.ombre.rules.actions import act, can_act, suppose
from sim.games.ombre.rules.board import defence_slot, survey
from sim.games.ombre.rules.conquest_roll import defence, succeeds
from sim.games.ombre.rules.duels import appoint_generals, list_usual_odds
from sim.games.ombre.rules.hexes import has
from sim.games.ombre.rules.last_phase import is_last_phase
from sim.games.ombre.rules.plans import add, announce, follow
from sim.games.ombre.rules.state import NEEDS, NEIGHBOURS, UNKNOWN, Game, Plan, Setup
from sim.games.ombre.rules.turn import open_turn, resume, someone_acts

_FATE, _GENERALS = 0, 1
# Where an illegal action came from.
RETURNED, WRITTEN, ORDERED, DONE = range(4)  # a function, its plan, start.action, start.done


class IllegalActionError(Exception):
    """The state that the kernel leaves says what was tried."""


class Table(Record):
    game: Game
    chronicle: Chronicle
    appointments: Dice
    planned: int  # a bit for each coalition that has a plan to follow
    # For the message, if a designer's action or function goes wrong.
    trial: Long
    asking: bool  # a function is running
    move: Long
    hex: Long
    source: int
    board: Game  # what the function was shown, or the illegal action tried on
    plans: Annotated[list[Plan], Slots(MAX_COALITIONS)]  # out of `game`, so no rival sees one
    memories: Annotated[list[Memory], Slots(MAX_COALITIONS)]
    thoughts: Thoughts
    shown: View
    search: Search
    solver: Solver


@kernel
def prepare(setup: Setup) -> None:
    """Work out, by the rules themselves, the tables that strategies look up."""
    for first in range(1, 7):
        for second in range(1, 7):
            for slot in range(NEEDS):
                setup.odds[slot] += succeeds(first + second, slot - NEEDS // 2)
    for building in range(BUILDINGS):
        for ruins in (False, True):
            for generators in range(NEIGHBOURS + 1):
                slot = defence_slot(building, ruins, generators)
                setup.defences[slot] = defence(setup.roll, building, ruins, generators)
    for colour in range(setup.coalitions):
        look_out(setup, setup.minds[colour])
        if setup.minds[colour].budget or setup.rulings.planning == Planning.BINDING:
            look_out(setup, setup.rivals[colour])
    list_usual_odds(setup)
    survey(setup, setup.start, setup.grid.everything)


@kernel
def _refuse(table: Table, board: Game, move: int, hex_: int, source: int) -> None:
    copy(table.board, board)
    table.move, table.hex, table.source = move, hex_, source
    raise IllegalActionError


@rare_kernel
def _take_directions(setup: Setup, table: Table) -> None:
    game, opening = table.game, setup.opening
    for step in range(opening.done.count):
        move, hex_ = opening.done.moves[step], opening.done.hexes[step]
        if not suppose(setup, game, move, hex_, not opening.done.retries[step]):
            _refuse(table, game, move, hex_, DONE)
    for colour in range(setup.coalitions):
        if has(opening.planned, colour):
            copy(table.plans[colour], opening.plans[colour])
        if setup.minds[colour].coded:
            clear(table.memories[colour])


@inline_kernel
def _begin(setup: Setup, table: Table, batch: Batch, trial: int) -> None:
    game = table.game
    table.trial, table.asking, table.planned = batch.first + trial, False, setup.opening.planned
    copy(game, setup.start)
    clear(table.chronicle)
    deal(game.fate, batch, trial, _FATE)
    deal(table.appointments, batch, trial, _GENERALS)
    appoint_generals(setup, game, table.appointments)
    if game.fate.tracing:
        scoreboard.announce(setup, game)
    resume(setup, game)
    if setup.directed:
        _take_directions(setup, table)


@kernel
def first_view(setup: Setup, table: Table, batch: Batch, colour: int, spare: int) -> float:
    """Show a coalition the start as if it acted now, after any plan that it is given.

    With the last word, give its chance and leave its best action in `table`. Otherwise UNKNOWN.
    """
    _begin(setup, table, batch, 0)
    opening, board = setup.opening, table.board
    if opening.wins[colour] == UNKNOWN:
        table.game.empires[colour].wins = setup.generals
    acting = opening.acting and opening.order[0] == colour
    if acting:
        copy(board, table.game)
    else:
        as_if_first(setup, table.game, colour, 0, board)
    board.phase.actions += spare * (board.phase.actions > 0)
    board.phase.free_builds += spare > 0 and board.phase.free_builds > 0 and not board.phase.actions
    suppose_plan(setup, board, opening.plans[colour], opening.plans[colour].count)
    show(setup, board, table.shown)
    if not (acting and has_the_last_word(setup, board)):
        return UNKNOWN
    chance = solve(setup, board, table.solver)
    table.move, table.hex = solved_choice(setup, board, table.solver)
    return chance


@kernel
def _consult(
    setup: Setup, table: Table, board: Game, function: Hook, planning: bool
) -> tuple[int, int]:
    """Ask a designer's function for an action. It may write a plan instead."""
    me, view = board.phase.me, table.shown
    memory = table.memories[me].numbers
    show(setup, board, view)
    show_order(setup, table.game, view)
    copy(table.board, board)
    view.planning, table.asking = planning, True
    for slot in range(len(memory)):
        view.memory[slot] = memory[slot]
    move, hex_ = function(view)
    for slot in range(len(memory)):
        memory[slot] = view.memory[slot]
    table.asking = False
    for step in range(MAX_STEPS):
        planned, where, retry = view.plan[step][0], view.plan[step][1], view.plan[step][2]
        if planned == OmbreMove.PASS:
            break
        if not (0 < planned < MOVES and 0 <= where < setup.grid.size):
            _refuse(table, board, planned, where, WRITTEN)
        add(table.plans[me], planned, where, retry != 0)
    return move, hex_


@inline_kernel
def _wrote_a_plan(table: Table) -> bool:
    return table.shown.plan[0][0] != OmbreMove.PASS


@kernel
def _plan_by_function(setup: Setup, table: Table, colour: int, function: Hook) -> None:
    """One that writes no plan is asked action by action, as if it went first and never failed."""
    planner, plan = table.search.planner, table.plans[colour]
    futures.know(setup, table.game, colour, planner.known)
    board = planner.sketch
    as_if_first(setup, planner.known, colour, 0, board)
    suppose_plan(setup, board, plan, plan.count)
    while can_act(board):
        move, hex_ = _consult(setup, table, board, function, True)
        if _wrote_a_plan(table):
            return
        if not suppose(setup, board, move, hex_, True):
            _refuse(table, board, move, hex_, RETURNED)
        add(plan, move, hex_, True)


@rare_kernel
def _play_by_function(setup: Setup, table: Table, function: Hook) -> None:
    game, plan = table.game, table.plans[table.game.phase.me]
    plan.count = 0
    move, hex_ = _consult(setup, table, game, function, False)
    if _wrote_a_plan(table):
        follow(setup, game, plan)
        if can_act(game):
            act(setup, game, OmbreMove.PASS, 0)
    elif not act(setup, game, move, hex_):
        _refuse(table, game, move, hex_, RETURNED)


@rare_kernel
def _fix_plan(setup: Setup, table: Table, colour: int, function: Hook) -> None:
    plan = table.plans[colour]
    if not has(table.planned, colour):
        plan.count = 0
    if setup.minds[colour].coded:
        _plan_by_function(setup, table, colour, function)
    else:
        best_plan(setup, table.game, colour, table.search, plan)
    announce(table.game, colour, plan)


@kernel
def _think(setup: Setup, table: Table) -> None:
    """Play one action of a strategy that is more than its weights."""
    game = table.game
    mind = setup.minds[game.phase.me]
    if mind.random:
        move, hex_ = at_random(setup, game)
    elif not mind.expert:
        move, hex_ = by_rollouts(setup, game, mind, table.thoughts)
    elif is_last_phase(setup, game) and solve(setup, game, table.solver) != UNKNOWN:
        move, hex_ = solved_choice(setup, game, table.solver)
    else:
        move, hex_ = best_action(setup, game, table.search)
    if not act(setup, game, move, hex_):
        _refuse(table, game, move, hex_, RETURNED)


@inline_kernel
def _judge(setup: Setup, table: Table) -> None:
    if is_last_phase(setup, table.game) and not table.chronicle.judged:
        open_last_phase(setup, table.game, table.chronicle)


@kernel
def play(setup: Setup, table: Table, batch: Batch, rows: Rows, function: Hook) -> None:
    """`function` answers for every coalition that a designer's function plays."""
    game, opening = table.game, setup.opening
    for trial in range(len(rows)):
        _begin(setup, table, batch, trial)
        if opening.move != UNKNOWN:
            _judge(setup, table)
            if not act(setup, game, opening.move, opening.hex):
                _refuse(table, game, opening.move, opening.hex, ORDERED)
        while True:
            if setup.rulings.planning == Planning.BINDING:
                for colour in range(setup.coalitions):
                    if will_act(setup, game, colour):
                        _fix_plan(setup, table, colour, function)
                table.planned = -1
            while someone_acts(setup, game):
                me = game.phase.me
                mind = setup.minds[me]
                _judge(setup, table)
                if has(table.planned, me):
                    table.planned &= ~(1 << me)
                    follow(setup, game, table.plans[me])
                elif mind.coded:
                    _play_by_function(setup, table, function)
                elif mind.random or mind.expert or mind.budget:
                    _think(setup, table)
                elif game.fate.tracing:  # the same choices, through `act`, which tells the score
                    move, hex_ = weights_choice(setup, game, mind)
                    act(setup, game, move, hex_)
                else:
                    play_phase(setup, game, mind)
            close_turn(setup, game, table.chronicle, rows, trial)
            if game.turn == setup.turns:
                break
            game.turn += 1
            table.planned = 0
            open_turn(setup, game, False)
        close_campaign(setup, game, table.chronicle, rows, trial)
