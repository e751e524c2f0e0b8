"""Names for stored work, made of its settings alone, so that every process finds the same ones."""

import hashlib
import inspect
import json
import os
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from sim.core.experiments.experiment import Experiment


def digest(value: Any) -> str:
    """Of plain values, experiments, functions and anything that has a `stored_as` method."""
    return hashlib.sha256(json.dumps(value, default=as_json).encode()).hexdigest()[:16]


def as_json(value: Any) -> Any:
    """What stands for a value that JSON cannot hold. Never a `repr`, which may hold an address."""
    if isinstance(value, Experiment):
        changed = sorted(value.departures().items())
        return [value.name, [(key, own, of_a_function(own)) for key, own in changed]]
    if isinstance(value, partial):
        return [value.func.__qualname__, value.args, value.keywords]
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, range):
        return [value.start, value.stop, value.step]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "stored_as"):
        return value.stored_as()
    if function := _function(value):
        return function.__name__
    raise TypeError(f"{type(value).__name__} cannot name stored work; give it `stored_as`")


def of_a_function(value: Any) -> str | None:
    """If this is a designer's function: its name, and a digest of what decides its answers."""
    if function := _function(value):
        substance = ascii(list(_substance(function, set()))).encode()  # plain values only
        return f"{function.__name__} {hashlib.sha256(substance).hexdigest()[:16]}"
    return None


def _function(value: Any) -> Any:
    """The Python function in a strategy's name, or behind `numba.njit`."""
    for attribute in ("function", "py_func"):
        value = getattr(value, attribute, value)
    return value if inspect.isfunction(value) else None


def _substance(value: Any, seen: set[Any], names: Sequence[str] = ()) -> Iterator[Any]:
    """What decides a function's answers: its code, and the numbers and helpers that it reads."""
    if function := _function(value):
        if function not in seen and not function.__module__.startswith(("sim.", "numpy")):
            seen.add(function)
            used = sorted(_names(function.__code__))
            read = [function.__code__, function.__defaults__, function.__kwdefaults__]
            read += [function.__globals__.get(name) for name in used]
            yield from _substance([*read, inspect.getclosurevars(function).nonlocals], seen, used)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _substance(value.co_consts, seen)
    elif isinstance(value, ModuleType) and value not in seen:
        yield from _substance([vars(value).get(name) for name in names], seen | {value}, names)
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _substance(item, seen, names)
    elif isinstance(value, dict) and id(value) not in seen:
        yield from _substance(list(value.items()), seen | {id(value)}, names)
    elif isinstance(value, set | frozenset):
        yield sorted(map(ascii, _substance(list(value), seen, names)))
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, int | float | str | np.generic):
        yield value


def _names(code: CodeType) -> set[str]:
    """Those of its inner functions and comprehensions too."""
    inner = (own for own in code.co_consts if isinstance(own, CodeType))
    return set(code.co_names).union(*map(_names, inner))
