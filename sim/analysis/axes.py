"""Reading what `tune` may vary: each key with the values that it may take."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments import keys, sweep
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.keys import Key
from sim.core.experiments.study import Study
from sim.core.experiments.values import Steps, read_values
from sim.core.language import later

MAX_KEYS, MAX_CELLS = 12, 200
_FEWEST_STEPS = 100  # along a range of decimals that gives no step


class Axis(NamedTuple):
    """Values by their place. A long range is never listed."""

    name: str
    listed: Sequence[Any]
    ordered: bool
    numbers: Sequence[float] = ()  # for a range inside a text

    @property
    def size(self) -> int:
        return len(self.listed)

    def value(self, place: int) -> Any:
        return self.listed[place]

    def number(self, place: int) -> float:
        """Of an ordered axis."""
        return float((self.numbers or self.listed)[place])


def pairs(given: Any, option: str, example: str, verb: str = "tune") -> list[tuple[str, Any]]:
    """Names and values from a dictionary, from "name=value", or from a list of those."""
    if isinstance(given, Mapping):
        found = [(str(name), value) for name, value in given.items()]
    else:
        words = [given] if isinstance(given, str) else given if isinstance(given, Iterable) else []
        parts = [str(word).partition("=") for word in words]
        found = [(name.strip(), value.strip() if equals else None) for name, equals, value in parts]
    if not found:
        raise InputError(
            later(
                "{verb} needs --{option}, as in --{option} {example}.",
                verb=verb,
                option=option,
                example=example,
            ),
            option,
        )
    return found


def read_axes(study: Study, vary: Any) -> list[Axis]:
    axes: dict[str, Axis] = {}
    for typed, values in pairs(vary, "vary", "level=11..19"):
        key = keys.find_key(study.base, typed)
        if key.name in axes:
            raise InputError(later("{key} is varied twice; keep one.", key=key.name), key.name)
        axes[key.name] = _axis(key, _spelled_out(study, key, values))
    if len(axes) > MAX_KEYS:
        raise InputError(
            later("tune varies at most {most} keys at once; fix the others.", most=MAX_KEYS), "vary"
        )
    return list(axes.values())


def _spelled_out(study: Study, key: Key, values: Any) -> Any:
    return sweep.spelled_out(study.base, key, values, [*study.values, *study.sweep])


def _axis(key: Key, given: Any) -> Axis:
    values = read_values(key, given)
    if values.between:
        low, high = (Decimal(str(end)) for end in values.between)
        step = Decimal(10) ** max(-9, ((high - low) / _FEWEST_STEPS).adjusted())
        return Axis(key.name, Steps(low, high, step), ordered=True)
    repeats = key.numeric and isinstance(values.listed, list)
    listed = sorted(set(values.listed)) if repeats else values.listed
    return Axis(key.name, listed, values.ordered, values.numbers)


def each_cell(study: Study, axes: Sequence[Axis]) -> list[tuple[dict[str, Any], Study]]:
    """The study in each cell of its sweep, less the keys that are varied."""
    swept = {
        name: sweep.listed(key, _spelled_out(study, key, values))
        for name, values in study.sweep.items()
        for key in [keys.find_key(study.base, name)]
        if all(axis.name != name for axis in axes)
    }
    if not 0 < math.prod(map(len, swept.values())) <= MAX_CELLS:
        raise InputError(
            later(
                "tune searches 1 to {most} cells of a sweep; sweep other values.", most=MAX_CELLS
            ),
            next(iter(swept)),
        )
    cells = [dict(zip(swept, own, strict=True)) for own in itertools.product(*swept.values())]
    return [(values, study.override(values, None)) for values in cells]


def at(study: Study, values: Mapping[str, Any]) -> Experiment:
    return study.override(values, None).cells()[0].experiment


def first_allowed(study: Study, axes: Sequence[Axis]) -> Experiment:
    """One experiment of the search, to read the targets by. A mistyped choice is refused here."""
    refusals = []
    for share in (0.5, 0, 1, 0.25, 0.75):
        values = {axis.name: axis.value(int(share * (axis.size - 1))) for axis in axes}
        try:
            experiment = at(study, values)
        except InputError as error:
            refusals.append(error)
            continue
        for axis in axes:
            for choice in () if axis.ordered else axis.listed:
                try:
                    experiment.changed({axis.name: choice})
                except InputError as error:
                    if error.key == axis.name:
                        raise
        return experiment
    raise refusals[0]
