"""Compiling a designer's procedure, and the kernel that calls it once a trial."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numba
from numba.core import errors
from numba.core import types as nb
from numba.extending import overload_method, register_jitable

from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Metric
from sim.core.kernels import dice as rolls
from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Row, Rows, kernel, numba_type
from sim.core.kernels.dice import Dice, deal, note
from sim.core.kernels.events import event
from sim.core.kernels.records import Long, Record, Slots, pack
from sim.core.kernels.user_functions import complaint, outside_numbers
from sim.core.language import fixed, later
from sim.procedures.limits import MAX_KEYS

if TYPE_CHECKING:
    from sim.procedures.declare import Procedure

_MAX_ROLLS = 1_000_000  # in one trial, so that a loop on the dice always ends

# A kernel can raise only plain text, which `_blame` makes a phrase again.
_BAD_DIE = str(later("a die has from 1 to 10,000 sides"))
_ENDLESS = str(later("a million dice were rolled, so a loop may never end"))
_TOO_LARGE = str(later("a metric must be within ±1,000,000,000, or ±100,000 with decimals"))
_MAX_SIDES = 10_000  # keeps every face fair to 1 part in 100,000
_LARGEST = 10**9  # in a column, where the difference of two values must fit too
_DECIMALS = 10_000

ROLLED = event("roll", "d{sides}: {face}", sides=int, face=int)


class Setup(Record):
    values: Annotated[list[float], Slots(MAX_KEYS)]


class State(Record):
    dice: Dice
    rolls: Long


class Cup(NamedTuple):
    """What the function gets as its dice."""

    state: State


@kernel
def _roll(state: State, sides: int) -> int:
    if not 1 <= sides <= _MAX_SIDES:
        raise ValueError(_BAD_DIE)
    state.rolls += 1
    if state.rolls > _MAX_ROLLS:
        raise RuntimeError(_ENDLESS)
    face = rolls.roll(state.dice, sides)
    note(state.dice, ROLLED, sides, face)
    return face


def _roll_method(cup: Any, sides: Any) -> Any:
    if cup.instance_class is Cup and isinstance(sides, nb.Integer):
        # As a whole program. Linked into plain numba code, a kernel's helpers would stay public,
        # and the loader would swap them for another engine's private, differently called copies.
        roll = _roll.dispatcher()
        return lambda cup, sides: roll(cup.state, sides)
    return None


overload_method(nb.NamedUniTuple, "roll", strict=False)(_roll_method)


@register_jitable
def _fitted(value: float) -> int:
    if not abs(value) <= _LARGEST:
        raise OverflowError(_TOO_LARGE)
    return round(value)


@kernel
def play(
    setup: Setup, state: State, batch: Batch, rows: Rows, trial: Callable[[Setup, State, Row], None]
) -> None:
    for index in range(len(rows)):
        deal(state.dice, batch, index)
        state.rolls = 0
        trial(setup, state, rows[index])


class Program(NamedTuple):
    reads: Any
    metrics: Sequence[Metric]
    trial: Any


_programs: dict[Any, Program] = {}
_compiling = threading.Lock()


def program(kind: "type[Procedure]") -> Program:
    with _compiling:
        reads = outside_numbers(kind.function)
        if kind not in _programs or _programs[kind].reads != reads:
            _programs[kind] = Program(reads, *_compile(kind))
        return _programs[kind]


def _compile(kind: "type[Procedure]") -> tuple[list[Metric], Any]:
    types: list[Any] = [field.annotation for field in kind.model_fields.values()]
    arguments = (nb.NamedUniTuple(numba_type(State), 1, Cup), *map(numba_type, types))
    try:
        function = numba.njit(arguments, boundscheck=True, nogil=True)(kind.function)
    except (errors.NumbaError, errors.UnsupportedBytecodeError) as error:
        why = complaint(error, "the dice")
        raise InputError(
            later(
                "{kind}{complaint} Use dice.roll(SIDES) with a whole number, numbers, loops, "
                "lists and NumPy; give helpers @numba.njit.",
                kind=kind.name,
                complaint=why,
            )
        ) from None
    result = function.nopython_signatures[0].return_type
    several = isinstance(result, nb.BaseTuple)
    parts = list(result) if several else [result]
    numbers = all(isinstance(part, nb.Boolean | nb.Integer | nb.Float) for part in parts)
    if not numbers or len(parts) != len(kind.metric_names):
        raise InputError(
            later(
                "{kind} must always return a number or a boolean for each metric, in this order: "
                "{choices}.",
                kind=kind.name,
                choices=", ".join(kind.metric_names),
            )
        )
    metrics = [
        Metric(name, rate=True)
        if isinstance(part, nb.Boolean)
        else Metric(name, scale=_DECIMALS if isinstance(part, nb.Float) else 1, signed=True)
        for name, part in zip(kind.metric_names, parts, strict=True)
    ]
    # numba cannot loop over values of several types, so the call is written out. The text holds
    # positions and types only, nothing of the designer's.
    keys = "".join(f", {own.__name__}(setup.values[{n}])" for n, own in enumerate(types))
    lines = [
        "def trial(setup, state, row):",
        f" result = function(Cup(state){keys}){'' if several else ','}",
        *(f" row[{n}] = fitted(result[{n}] * {m.scale:.1f})" for n, m in enumerate(metrics)),
    ]
    scope = {"function": function, "Cup": Cup, "fitted": _fitted}
    exec("\n".join(lines), scope)
    signature = nb.none(*map(numba_type, (Setup, State, Row)))
    return metrics, numba.njit(signature, nogil=True)(scope["trial"])


def _blame(name: str, error: Exception, state: State) -> InputError:
    return InputError(
        later(
            "{name} raised {type} ({cause}); mend the function, or give its keys limits in "
            "@sim.procedure.",
            name=name,
            type=type(error).__name__,
            cause=fixed(str(error)),
        )
    )


def engine(procedure: "Procedure") -> Engine:
    setup = pack(Setup, values=list(vars(procedure).values()))
    trial = program(type(procedure)).trial
    return Engine(play, setup, hooks=(trial,), blame=partial(_blame, procedure.name))
