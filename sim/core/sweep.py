"""Sweeps: several values for some keys, and the grid of cells that they make."""

import itertools
import math
import os
import re
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from sim.core import keys
from sim.core.errors import InputError, shown
from sim.core.experiment import Experiment
from sim.core.keys import Key

MAX_CELLS = 100_000

_NUMBER = r"\s*([-+]?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18}))\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


class Cell(NamedTuple):
    swept: dict[str, Any]  # this cell's value of each swept key
    experiment: Experiment


class _Axis(NamedTuple):
    size: int  # known before any value is made
    values: Iterable[Any]


def is_sweep(key: Key, text: str) -> bool:
    """Whether text from the command line gives several values."""
    if key.names_a_file and os.path.isfile(text):  # noqa: PTH113 (takes any text without raising)
        return False
    return "," in text or (".." in text and not key.names_a_file)


def _range(key: Key, text: str) -> _Axis:
    def refuse(why: str) -> InputError:
        return InputError(f"{key.name}={text[:60]}: {why}.", key.name)

    if not key.numeric:
        raise refuse("only numbers take a range; list the values with commas")
    match = _RANGE.fullmatch(text)
    if not match:
        raise refuse("write a range as LOW..HIGH or LOW..HIGH:STEP, with a point for decimals")
    low, high, step = (Decimal(part) for part in match.groups("1"))
    if low > high:
        raise refuse(f"the range is reversed; write {high}..{low}")
    if step <= 0:
        raise refuse("the step must be above 0")
    if low < high < low + step and not match[3]:
        raise refuse(
            f"the default step of 1 is too long; give one, as in {text}:{(high - low) / 4}"
        )
    size = int((high - low) / step) + 1
    numbers = (low + step * index for index in range(size))
    return _Axis(size, (int(n) if n == int(n) else float(n) for n in numbers))


def _axis(key: Key, values: Any) -> _Axis:
    if isinstance(values, str):
        if not is_sweep(key, values):
            return _Axis(1, [values])
        parts = [
            _range(key, part) if ".." in part and not key.names_a_file else _Axis(1, [part.strip()])
            for part in values.split(",")
        ]
        chained = itertools.chain.from_iterable(part.values for part in parts)
        return _Axis(sum(part.size for part in parts), chained)
    if isinstance(values, range):  # len() overflows on a huge one
        return _Axis(max(0, -((values.start - values.stop) // values.step)), values)
    if isinstance(values, Iterable) and not isinstance(values, Collection):
        values = list(itertools.islice(values, MAX_CELLS + 1))
    return _Axis(len(values), values) if isinstance(values, Collection) else _Axis(1, [values])


def grid(experiment: Experiment, sweep: Mapping[str, Any], fixed: Mapping[str, Any]) -> list[Cell]:
    """Every cell, validated, with the last key changing fastest. `fixed` keys apply to all."""
    axes = {
        name: _axis(keys.find_key(experiment, name), values)
        for name, values in keys.flatten(experiment, sweep).items()
    }
    for name, axis in axes.items():
        if not axis.size:
            raise InputError(f"{name} is swept over no values; give at least one.", name)
    if math.prod(axis.size for axis in axes.values()) > MAX_CELLS:
        raise InputError(
            f"the sweep of {', '.join(axes)} has more than the limit of {MAX_CELLS:,} cells; "
            "take a longer step or fewer keys.",
            next(iter(axes)),
        )
    cells: dict[str, Cell] = {}
    for values in itertools.product(*(axis.values for axis in axes.values())):
        variant = experiment.changed({**fixed, **dict(zip(axes, values, strict=True))})
        swept = {name: keys.value_of(variant, name) for name in axes}
        if repr(swept) in cells:
            said = " ".join(f"{name}={shown(value)}" for name, value in swept.items())
            raise InputError(f"the sweep gives {said} twice; keep one.", next(iter(axes)))
        cells[repr(swept)] = Cell(swept, variant)
    return list(cells.values())
