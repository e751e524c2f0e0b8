"""What a designer's function sees of a campaign, and how that function is compiled."""

import threading
from collections.abc import Callable
from typing import Annotated, Any

from sim.core.errors import InputError
from sim.core.kernels import user_functions
from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import uniform
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.records import Byte, Long, Record, Slots
from sim.core.language import later, names
from sim.games.ombre.bots.outlook import chance
from sim.games.ombre.keys.rules import BUILDINGS, COALITIONS, MAX_HEXES, MOVES, OmbreMove
from sim.games.ombre.rules.actions import legal, roll_needed
from sim.games.ombre.rules.board import power
from sim.games.ombre.rules.hexes import first, has, rest
from sim.games.ombre.rules.state import Game, Setup

ByHex = Annotated[list[Long], Slots(MAX_HEXES)]
ByColour = Annotated[list[Long], Slots(COALITIONS)]
Flags = Annotated[list[Byte], Slots(MAX_HEXES)]  # 0 or 1: a record cannot hold booleans in a list


class View(Record):
    """A copy of what a Généralissime knows. Its fields are public: docs/ombre.md lists them."""

    me: Long
    opponent: Long
    turn: Long
    turns: Long
    actions: Long
    free_builds: Long
    attempts: Long
    luck: float
    power: ByColour
    wins: ByColour
    waiting: Annotated[list[Byte], Slots(COALITIONS)]
    built: Annotated[list[Long], Slots(BUILDINGS)]
    hexes: Long
    owner: ByHex
    building: ByHex
    ruins: Flags
    minable: Flags
    adjacent: Flags
    chance: Annotated[list[float], Slots(MAX_HEXES)]
    legal: Annotated[list[Flags], Slots(MOVES)]
    touches: Annotated[list[Flags], Slots(MAX_HEXES)]


Hook = Callable[[View], tuple[int, int]]


@kernel
def show(setup: Setup, game: Game, view: View) -> None:
    """Fill the view afresh, so that nothing a function does to it can reach the game."""
    clear(view)
    phase = game.phase
    view.me, view.opponent = phase.me, game.empires[phase.me].opponent
    view.turn, view.turns, view.hexes = game.turn, setup.turns, setup.grid.size
    view.actions, view.free_builds, view.attempts = phase.actions, phase.free_builds, phase.attempts
    view.luck = uniform(game.whims)
    for colour in range(COALITIONS):
        view.power[colour], view.wins[colour] = (
            power(setup, game, colour),
            game.empires[colour].wins,
        )
        view.waiting[colour] = has(game.waiting, colour)
    for building in range(BUILDINGS):
        view.built[building] = game.empires[phase.me].built[building]
    for hex_ in range(setup.grid.size, MAX_HEXES):
        view.owner[hex_] = -1
    for hex_ in range(setup.grid.size):
        view.owner[hex_], view.building[hex_] = game.owner[hex_], game.building[hex_]
        view.ruins[hex_] = has(setup.grid.ruins, hex_)
        view.minable[hex_] = has(setup.grid.minable, hex_)
        view.adjacent[hex_] = has(phase.reach, hex_)
        if game.owner[hex_] != phase.me:
            need = roll_needed(setup, game, hex_)
            view.chance[hex_] = chance(setup, need) / 36
        for other in range(setup.grid.size):
            view.touches[hex_][other] = has(setup.grid.neighbours[hex_], other)
        view.legal[OmbreMove.PASS][hex_] = True
    for move in range(1, MOVES):
        hexes = legal(setup, game, move)
        while hexes:
            view.legal[move][first(hexes)] = True
            hexes = rest(hexes)


@kernel
def nobody(view: View) -> tuple[int, int]:
    """The hook of a coalition that has no function."""
    return OmbreMove.PASS + 0, 0


_compiled: dict[Any, tuple[Any, Any]] = {}
_compiling = threading.Lock()


def hook(function: Callable[..., Any]) -> Any:
    """Compile a designer's function alone. The engine calls it by address, and stays cached."""
    with _compiling:
        reads = user_functions.outside_numbers(function)
        if function not in _compiled or _compiled[function][0] != reads:
            _compiled[function] = reads, _compile(function)
        return _compiled[function][1]


def _compile(function: Callable[..., Any]) -> Any:
    try:
        # First with no promised result, since numba would round 1.5 to a hex without a word.
        if user_functions.draft(function, [View]).results == [int, int]:
            return user_functions.hook(function, Hook)
    except KeyError as error:  # numba's way of saying that a record has no such field
        guess = names.nearest(str(error.args[0]), View.__annotations__)
        said = later(
            "strategy {function}: the view has no field {cause}.",
            function=function.__name__,
            cause=error,
        )
        raise InputError(names.guessing(said, guess)) from None
    except user_functions.UncompilableError as error:
        why = error.complaint("the view")
        raise InputError(
            later(
                "strategy {function}{complaint} Use numbers, loops, NumPy and the view's fields; "
                "give helpers @numba.njit.",
                function=function.__name__,
                complaint=why,
            )
        ) from None
    raise InputError(
        later(
            "strategy {function} must always return a move and a hex's number, as in `return "
            "sim.OmbreMove.CONQUER, 9` or `return sim.OmbreMove.PASS, 0`.",
            function=function.__name__,
        )
    )
