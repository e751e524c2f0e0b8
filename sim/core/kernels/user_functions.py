"""Compiling a designer's function alone. An engine calls it by address, and so stays cached."""

import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba

# numba would import this at a hook's first call, and change its table of types under other threads.
import numba.experimental.function_type
import numpy as np
from numba import types as nb
from numba.core import errors
from numba.extending import overload_method, register_jitable

from sim.core.kernels.decorator import Kernel, numba_type
from sim.core.language import later

_NUMBERS = {nb.Boolean: bool, nb.Integer: int, nb.Float: float}

helper: Callable[[Callable[..., Any]], Callable[..., Any]] = register_jitable
"""Marks a function of ours that the glue around a designer's function calls."""


class UncompilableError(Exception):
    """numba's refusal in one line, and the line of the function that it is about, if any."""

    def __init__(self, refusal: Exception) -> None:
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(refusal))
        line = re.search(r'File ".*", line (\d+)', text)
        said = [own for own in text.splitlines() if own.strip() and not own.startswith("Failed in")]
        self._line = line[1] if line else ""
        self._cause = said[0] if said else ""

    def complaint(self, argument: str) -> str:
        """To follow the function's name. `argument` names what it is given."""
        cause = re.sub(r"(?: of type| in) \w*\(?Record\(.*", f" in {argument}", self._cause)
        place = later(", line {line}", line=self._line) if self._line else ""
        return later(
            "{place}, cannot be compiled: {cause}.", place=place, cause=cause[:200].rstrip(".:")
        )


class Draft(NamedTuple):
    """A function compiled with no promised result, to see what it gives."""

    compiled: Any
    several: bool  # whether it returns a tuple
    results: list[type | None]  # bool, int or float for each value; None for anything else


def draft(function: Callable[..., Any], parameters: Sequence[Any]) -> Draft:
    """`parameters` are annotations. A KeyError names a field that their records do not have."""
    try:
        types = tuple(map(numba_type, parameters))
        compiled = numba.njit(types, boundscheck=True, nogil=True)(function)
    except (errors.NumbaError, errors.UnsupportedBytecodeError) as refusal:
        raise UncompilableError(refusal) from None
    result = compiled.nopython_signatures[0].return_type
    several = isinstance(result, nb.BaseTuple)
    results = [
        next((plain for kind, plain in _NUMBERS.items() if isinstance(part, kind)), None)
        for part in (result if several else [result])
    ]
    return Draft(compiled, several, results)


def hook(function: Callable[..., Any], annotation: Any) -> Any:
    """What to pass to a kernel's parameter that has this `Callable` annotation."""
    return numba.njit(numba_type(annotation).signature, boundscheck=True, nogil=True)(function)


def add_method(holder: type, name: str, kernel: Kernel[[Any, int], int]) -> None:
    """Make `holder.name(n)` call `kernel(record, n)`. `holder` is a named tuple of that record."""

    def implementation(held: Any, number: Any) -> Any:
        if held.instance_class is not holder or not isinstance(number, nb.Integer):
            return None
        compiled = kernel.dispatcher()
        return lambda held, number: compiled(held[0], number)

    overload_method(nb.NamedUniTuple, name, strict=False)(implementation)


def outside_numbers(function: Callable[..., Any]) -> dict[str, Any]:
    """numba freezes these, and a notebook may change one between two runs."""
    outside = inspect.getclosurevars(function)
    return {
        name: value.tobytes() if isinstance(value, np.ndarray) else value
        for name, value in {**outside.globals, **outside.nonlocals}.items()
    }
