"""Playing whole campaigns."""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, inline_kernel, kernel
from sim.core.kernels.dice import Dice, deal
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.records import Long, Record
from sim.games.ombre.bots.lookahead import Thoughts, by_rollouts
from sim.games.ombre.bots.outlook import look_out
from sim.games.ombre.bots.python_strategy import Hook, View, show
from sim.games.ombre.bots.quick import at_random, play_phase
from sim.games.ombre.experiments.chronicle import Chronicle, close_campaign, close_turn
from sim.games.ombre.keys.rules import BUILDINGS, COALITIONS, Colour
from sim.games.ombre.rules.actions import act
from sim.games.ombre.rules.board import defence_slot, survey
from sim.games.ombre.rules.conquest_roll import defence, succeeds
from sim.games.ombre.rules.duels import appoint_generals, list_usual_odds
from sim.games.ombre.rules.state import NEEDS, NEIGHBOURS, UNKNOWN, Game, Setup
from sim.games.ombre.rules.turn import open_turn, resume, someone_acts

_FATE, _GENERALS = 0, 1


class IllegalActionError(Exception):
    """The state that the kernel leaves says what was tried."""


class Table(Record):
    game: Game
    chronicle: Chronicle
    appointments: Dice
    thoughts: Thoughts
    shown: View
    # For the message, if a designer's action or function goes wrong.
    trial: Long
    asking: bool  # a function is running
    move: Long
    hex: Long
    ordered: bool  # the move is start.action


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
    for colour in range(COALITIONS):
        look_out(setup, setup.minds[colour])
    look_out(setup, setup.rival)
    list_usual_odds(setup)
    survey(setup, setup.start, setup.grid.everything)


@inline_kernel
def _begin(setup: Setup, table: Table, batch: Batch, trial: int) -> None:
    table.trial, table.asking = batch.first + trial, False
    copy(table.game, setup.start)
    clear(table.chronicle)
    deal(table.game.fate, batch, trial, _FATE)
    deal(table.appointments, batch, trial, _GENERALS)
    appoint_generals(setup, table.game, table.appointments)
    resume(setup, table.game)


@kernel
def first_view(setup: Setup, table: Table, batch: Batch) -> None:
    """Show the start as the coalition that is acting sees it."""
    _begin(setup, table, batch, 0)
    show(setup, table.game, table.shown)


@kernel
def _act(setup: Setup, table: Table, move: int, hex_: int, ordered: bool) -> None:
    if not act(setup, table.game, move, hex_):
        table.move, table.hex, table.ordered = move, hex_, ordered
        raise IllegalActionError


@kernel
def play(
    setup: Setup,
    table: Table,
    batch: Batch,
    rows: Rows,
    yellow: Hook,
    blue: Hook,
    red: Hook,
    green: Hook,
) -> None:
    game = table.game
    for trial in range(len(rows)):
        _begin(setup, table, batch, trial)
        if setup.opening.move != UNKNOWN:
            _act(setup, table, setup.opening.move, setup.opening.hex, True)
        while True:
            while someone_acts(setup, game):
                me = game.phase.me
                mind = setup.minds[me]
                if mind.coded:
                    show(setup, game, table.shown)
                    table.asking = True
                    if me == Colour.YELLOW:
                        move, hex_ = yellow(table.shown)
                    elif me == Colour.BLUE:
                        move, hex_ = blue(table.shown)
                    elif me == Colour.RED:
                        move, hex_ = red(table.shown)
                    else:
                        move, hex_ = green(table.shown)
                    table.asking = False
                elif mind.random:
                    move, hex_ = at_random(setup, game)
                elif mind.budget:
                    move, hex_ = by_rollouts(setup, game, mind, table.thoughts)
                else:
                    play_phase(setup, game, mind)
                    continue
                _act(setup, table, move, hex_, False)
            close_turn(setup, game, table.chronicle, rows, trial)
            if game.turn == setup.turns:
                break
            game.turn += 1
            open_turn(setup, game, False)
        close_campaign(setup, game, table.chronicle, rows, trial)
