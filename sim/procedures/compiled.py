"""Compiling a designer's procedure, and the kernel that calls it once a trial."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Metric
from sim.core.kernels import dice as rolls
from sim.core.kernels import user_functions
from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Row, Rows, kernel
from sim.core.kernels.dice import Dice, deal, note
from sim.core.kernels.events import event
from sim.core.kernels.records import Long, Record, Slots, pack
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


user_functions.add_method(Cup, "roll", _roll)


@user_functions.helper
def _fitted(value: float) -> int:
    if not abs(value) <= _LARGEST:
        raise OverflowError(_TOO_LARGE)
    return round(value)


Trial = Callable[[Setup, State, Row], None]


@kernel
def play(setup: Setup, state: State, batch: Batch, rows: Rows, trial: Trial) -> None:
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
        reads = user_functions.outside_numbers(kind.function)
        if kind not in _programs or _programs[kind].reads != reads:
            _programs[kind] = Program(reads, *_compile(kind))
        return _programs[kind]


def _compile(kind: "type[Procedure]") -> tuple[list[Metric], Any]:
    types: list[Any] = [field.annotation for field in kind.model_fields.values()]
    try:
        function, several, results = user_functions.draft(kind.function, (Cup, *types))
    except user_functions.UncompilableError as error:
        why = error.complaint("the dice")
        raise InputError(
            later(
                "{kind}{complaint} Use dice.roll(SIDES) with a whole number, numbers, loops, "
                "lists and NumPy; give helpers @numba.njit.",
                kind=kind.name,
                complaint=why,
            )
        ) from None
    if None in results or len(results) != len(kind.metric_names):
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
        if result is bool
        else Metric(name, scale=_DECIMALS if result is float else 1, signed=True)
        for name, result in zip(kind.metric_names, results, strict=True)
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
    return metrics, user_functions.hook(scope["trial"], Trial)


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
