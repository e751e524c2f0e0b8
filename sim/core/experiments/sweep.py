"""Sweeps: several values for some keys, and the grid of cells that they make."""

import itertools
import math
import os
import re
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, get_origin

from sim.core.errors import InputError, shown
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.keys import Key
from sim.core.language import later, names

MAX_CELLS = 100_000
_ALL = ("all", "tous", "toutes")

_NUMBER = r"\s*([-+]?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18}))\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_PLAIN = r"\d{1,9}(?:\.\d{1,9})?"
# A minus sign counts only where it starts a word, since "1-6" is a row of a table.
_IN_TEXT = re.compile(rf"((?:(?<![\w.])-)?{_PLAIN})\.\.(-?{_PLAIN})(?::({_PLAIN}))?")


class Cell(NamedTuple):
    swept: dict[str, Any]  # this cell's value of each swept key
    experiment: Experiment


class _Axis(NamedTuple):
    size: int  # known before any value is made
    values: Iterable[Any]


def _means_all(key: Key, values: Any) -> bool:
    return bool(key.one_of) and isinstance(values, str) and names.fold(values) in _ALL


def spelled_out(experiment: Experiment, key: Key, values: Any, given: Iterable[str] = ()) -> Any:
    """`values`, or the list that `all` stands for, unless an entry bears that very name.

    It has the entries that the keys in `given` are about to add.
    """
    if not _means_all(key, values):
        return values
    start = f"{key.one_of}."
    added = (name.removeprefix(start).partition(".")[0] for name in given if name.startswith(start))
    entries = list(dict.fromkeys([*keys.value_of(experiment, key.one_of or ""), *added]))
    return [values] if names.find(values, entries) else entries


def is_sweep(key: Key, text: str) -> bool:
    """Whether text from the command line gives several values."""
    if key.names_a_file and os.path.isfile(text):  # noqa: PTH113 (takes any text without raising)
        return False
    if text.lstrip("[ ").startswith("{"):  # tables, as a study writes them
        return False
    return _means_all(key, text) or "," in text or (".." in text and not key.names_a_file)


def _refusal(key: Key, text: str, why: str) -> InputError:
    return InputError(later("{given}: {why}.", given=f"{key.name}={text[:60]}", why=why), key.name)


def read_range(key: Key, text: str) -> tuple[Decimal, Decimal, Decimal | None]:
    """The ends of LOW..HIGH:STEP, and its step if it gives one."""
    refuse = partial(_refusal, key, text)
    if not key.numeric:
        raise refuse(later("only numbers take a range; list the values with commas"))
    match = _RANGE.fullmatch(text)
    if not match or "..." in text:
        raise refuse(
            later("write a range as LOW..HIGH or LOW..HIGH:STEP, with a point for decimals")
        )
    return _ends(key, text, match)


def _ends(key: Key, text: str, match: re.Match[str]) -> tuple[Decimal, Decimal, Decimal | None]:
    refuse = partial(_refusal, key, text)
    low, high, step = (Decimal(part) for part in match.groups("1"))
    if low > high:
        raise refuse(later("the range is reversed; write {high}..{low}", high=high, low=low))
    if step <= 0:
        raise refuse(later("the step must be above 0"))
    return low, high, step if match[3] else None


def range_in_text(key: Key, text: str) -> dict[float, str]:
    """The texts that "south 3..12" stands for, by their number. Empty if it holds no range."""
    wordy = key.kind is str or get_origin(key.kind) is tuple
    found = list(_IN_TEXT.finditer(text)) if wordy else []
    if not found:
        return {}
    if len(found) > 1:
        raise _refusal(key, text, later("a text may hold one range; fix the others"))
    low, high, step = _ends(key, text, found[0])
    step = step or Decimal(10) ** min(int(end.as_tuple().exponent) for end in (low, high))
    numbers = (low + step * n for n in range(min(int((high - low) / step), MAX_CELLS) + 1))
    return {float(n): f"{text[: found[0].start()]}{n:f}{text[found[0].end() :]}" for n in numbers}


def _range(key: Key, text: str) -> _Axis:
    if texts := range_in_text(key, text):
        return _Axis(len(texts), texts.values())
    low, high, given = read_range(key, text)
    step = given or Decimal(1)
    if low < high < low + step and not given:
        example = f"{text}:{(high - low) / 4}"
        raise _refusal(
            key,
            text,
            later("the default step of 1 is too long; give one, as in {example}", example=example),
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


def _with_comma_hint(
    error: InputError, experiment: Experiment, sweep: Mapping[str, Any]
) -> InputError:
    """A table typed with commas between its rows was cut into one cell per row."""
    cut = error.key and isinstance(sweep.get(error.key), str)
    if cut and get_origin(keys.find_key(experiment, error.key or "").kind) is tuple:
        return InputError(
            later("{cause} Commas sweep a key, so put ; between rows.", cause=error), error.key
        )
    return error


def listed(key: Key, values: Any) -> list[Any]:
    """The values that a sweep of one key gives, not yet validated. Too many are cut short."""
    return list(itertools.islice(_axis(key, values).values, MAX_CELLS + 1))


def _unset(key: Key, value: Any) -> Any:
    """`null`, as `sim rules` prints it, for a key that by default has no value."""
    return None if type(value) is str and value == "null" and key.field.default is None else value


def grid(
    experiment: Experiment,
    sweep: Mapping[str, Any],
    fixed: Mapping[str, Any],
    repeats: bool = False,
) -> list[Cell]:
    """Every cell, validated, with the last key changing fastest. `fixed` keys apply to all."""
    flat = keys.flatten(experiment, sweep)
    found = {name: keys.find_key(experiment, name) for name in (*fixed, *flat)}
    fixed = {name: _unset(found[name], value) for name, value in fixed.items()}
    axes = {
        name: _axis(found[name], spelled_out(experiment, found[name], values, found))
        for name, values in flat.items()
    }
    for name, axis in axes.items():
        if not axis.size:
            raise InputError(
                later("{name} is swept over no values; give at least one.", name=name), name
            )
    if math.prod(axis.size for axis in axes.values()) > MAX_CELLS:
        raise InputError(
            later(
                "the sweep of {choices} has more than the limit of {most:,} cells; take a longer "
                "step or fewer keys.",
                choices=", ".join(axes),
                most=MAX_CELLS,
            ),
            next(iter(axes)),
        )
    cells: list[Cell] = []
    seen: set[str] = set()
    given = ([_unset(found[name], own) for own in axis.values] for name, axis in axes.items())
    for values in itertools.product(*given):
        try:
            variant = experiment.changed({**fixed, **dict(zip(axes, values, strict=True))})
        except InputError as error:
            raise _with_comma_hint(error, experiment, sweep) from None
        swept = {name: keys.value_of(variant, name) for name in axes}
        if repr(swept) in seen and not repeats:
            said = " ".join(f"{name}={shown(value)}" for name, value in swept.items())
            raise InputError(
                later("the sweep gives {said} twice; keep one.", said=said), next(iter(axes))
            )
        seen.add(repr(swept))
        cells.append(Cell(swept, variant))
    return cells
