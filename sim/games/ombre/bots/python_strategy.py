"""What a designer's function sees of a campaign, and how that function is compiled."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Annotated, Any, get_args

from sim.core.errors import InputError
from sim.core.kernels import user_functions
from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import uniform
from sim.core.kernels.intrinsics import address, clear, record_at
from sim.core.kernels.records import Byte, Long, Record, Slots
from sim.core.language import later, names
from sim.games.ombre.bots.outlook import chance
from sim.games.ombre.keys.rules import (
    BUILDINGS,
    MAX_COALITIONS,
    MAX_HEXES,
    MAX_STEPS,
    MOVES,
    OmbreMove,
)
from sim.games.ombre.rules.actions import legal, roll_needed
from sim.games.ombre.rules.board import power
from sim.games.ombre.rules.hexes import count, first, has, rest
from sim.games.ombre.rules.state import UNKNOWN, Game, Setup
from sim.games.ombre.rules.turn import seat

ByHex = Annotated[list[Long], Slots(MAX_HEXES)]
ByColour = Annotated[list[Long], Slots(MAX_COALITIONS)]
Flags = Annotated[list[Byte], Slots(MAX_HEXES)]  # 0 or 1: a record cannot hold booleans in a list
Numbers = Annotated[list[float], Slots(64)]
Entry = Annotated[list[Long], Slots(3)]  # a move, a hex, and whether to retry


class Memory(Record):
    numbers: Numbers


class View(Record):
    """A copy of what a Généralissime knows. Its fields are public: docs/python.md lists them."""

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
    place: ByColour
    waiting: Annotated[list[Byte], Slots(MAX_COALITIONS)]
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
    coalitions: Long
    planning: Long
    memory: Numbers
    plan: Annotated[list[Entry], Slots(MAX_STEPS)]


Hook = Callable[[View], tuple[int, int]]


@kernel
def show(setup: Setup, game: Game, view: View) -> None:
    """Fill the view afresh, so that nothing a function does to it can reach the game."""
    clear(view)
    phase = game.phase
    opponent = game.empires[phase.me].opponent
    view.me, view.opponent = phase.me, UNKNOWN if opponent == phase.me else opponent
    view.coalitions = setup.coalitions
    view.turn, view.turns, view.hexes = game.turn, setup.turns, setup.grid.size
    view.actions, view.free_builds, view.attempts = phase.actions, phase.free_builds, phase.attempts
    view.luck = uniform(game.whims)
    for colour in range(setup.coalitions):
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
def show_order(setup: Setup, game: Game, view: View) -> None:
    """From the campaign itself, since a plan is drawn up on a board where its author goes first."""
    acted = setup.coalitions - count(game.waiting)
    for colour in range(setup.coalitions):
        view.place[colour] = game.empires[colour].place
    for later_place in range(count(game.waiting)):
        view.place[seat(game.queue, later_place)] = acted + later_place


@kernel
def nobody(view: View) -> tuple[int, int]:
    """The hook of a campaign that has no function."""
    return OmbreMove.PASS + 0, 0


@cache
def _view_of(coalitions: int) -> type:
    """`View`, byte for byte, with arrays by coalition that are no longer than those in play."""
    fields: dict[str, Any] = {}
    for name, kind in View.__annotations__.items():
        fields[name] = kind
        if name in ("power", "wins", "place", "waiting") and coalitions < MAX_COALITIONS:
            items = get_args(kind)[0]
            fields[name] = Annotated[items, Slots(coalitions)]
            fields[f"past_{name}"] = Annotated[items, Slots(MAX_COALITIONS - coalitions)]
    return type("View", (Record,), {"__annotations__": fields})


_compiled: dict[Any, tuple[Any, Any]] = {}
_compiling = threading.Lock()


def hook(functions: Sequence[Callable[..., Any] | None]) -> Any:
    """One hook for each coalition's function, if it has one.

    Each is compiled alone. The engine calls the hook by address, and stays cached.
    """
    if not any(functions):
        return nobody.dispatcher()
    with _compiling:
        return _switch([own and _compiled_once(own, len(functions)) for own in functions])


def _compiled_once(function: Callable[..., Any], coalitions: int) -> Any:
    reads, key = user_functions.outside_numbers(function), (function, coalitions)
    if key not in _compiled or _compiled[key][0] != reads:
        _compiled[key] = reads, _compile(function, _view_of(coalitions))
    return _compiled[key][1]


def _switch(seated: Sequence[Any]) -> Any:
    """A chain of tests of `view.me`. A lone function needs none, wherever it sits."""
    chain = None
    for function in dict.fromkeys(own for own in seated if own):
        seats = sum(1 << colour for colour, own in enumerate(seated) if own is function)
        chain = _link(function, len(seated), seats if chain else -1, chain)
    return chain


@lru_cache(maxsize=512)
def _link(function: Any, coalitions: int, seats: int, otherwise: Any) -> Any:
    narrowed: Any = record_at(_view_of(coalitions))

    def answer(view: View) -> Any:
        return function(narrowed(address(view)))

    def answer_or_pass_on(view: View) -> Any:
        if seats >> view.me & 1:
            move, hex_ = function(narrowed(address(view)))
        else:
            move, hex_ = otherwise(view)
        return move, hex_

    return user_functions.hook(answer_or_pass_on if otherwise else answer, Hook)


def _compile(function: Callable[..., Any], view: type) -> Any:
    try:
        # With no promised result, since numba would round 1.5 to a hex without a word.
        draft = user_functions.draft(function, [view])
        if draft.results == [int, int]:
            return draft.compiled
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
