"""Reading what `tune` may vary: each key with the values that it may take."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

from sim.core.errors import InputError, shown
from sim.core.experiments import keys, sweep
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.keys import Key
from sim.core.experiments.study import Study
from sim.core.language import later, names

MAX_KEYS = 12
MAX_CHOICES = 1000
_FEWEST_STEPS = 100  # along a range of decimals that gives no step


class Axis(NamedTuple):
    """Values by their place. A range holds whole multiples of `unit`, and is never listed."""

    name: str
    listed: Sequence[Any]
    ordered: bool
    unit: Decimal | None = None

    @property
    def size(self) -> int:
        return len(self.listed)

    def value(self, place: int) -> Any:
        return self.listed[place] if self.unit is None else float(self.listed[place] * self.unit)


def pairs(given: Any, option: str, example: str) -> list[tuple[str, Any]]:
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
                "tune needs --{option}, as in --{option} {example}.", option=option, example=example
            ),
            option,
        )
    return found


def read_axes(experiment: Experiment, vary: Any) -> list[Axis]:
    axes: dict[str, Axis] = {}
    for typed, values in pairs(vary, "vary", "level=11..19"):
        key = keys.find_key(experiment, typed)
        if key.name in axes:
            raise InputError(later("{key} is varied twice; keep one.", key=key.name), key.name)
        axes[key.name] = _axis(key, values)
    if len(axes) > MAX_KEYS:
        raise InputError(
            later("tune varies at most {most} keys at once; fix the others.", most=MAX_KEYS), "vary"
        )
    return list(axes.values())


def choices(key: Key) -> list[Any]:
    """Every value of a switch or of a closed list. Other keys have none."""
    if isinstance(key.kind, names.ChoiceType):
        return list(key.kind.ids())  # type: ignore[attr-defined]
    return [False, True] if key.kind is bool else []


def _axis(key: Key, values: Any) -> Axis:
    if values is None:
        values = key.bounds if key.numeric else choices(key)
    if isinstance(values, range) and values:
        low, high = sorted((values[0], values[-1]))
        values = f"{low}..{high}:{abs(values.step)}"
    if isinstance(values, tuple) and [isinstance(end, Real) for end in values] == [key.numeric] * 2:
        values = "..".join(f"{Decimal(str(end)):f}" for end in values) if key.numeric else values
    if isinstance(values, str) and ".." in values and "," not in values and not key.names_a_file:
        return _steps(key, values)
    listed = sweep.listed(key, values)
    if not 0 < len(listed) <= MAX_CHOICES:
        ranges = later(", or a range LOW..HIGH") if key.numeric else ""
        raise InputError(
            later(
                "give {key} from 1 to {most:,} values, as in {key}=a,b,c{ranges}.",
                key=key.name,
                most=MAX_CHOICES,
                ranges=ranges,
            ),
            key.name,
        )
    if key.numeric:
        return Axis(key.name, sorted({_number(key, value) for value in listed}), ordered=True)
    return Axis(key.name, listed, ordered=False)


def _number(key: Key, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not key.bounds[0] <= number <= key.bounds[1] or (key.kind is int and number % 1):
        raise InputError(
            later(
                "{key} must be {legal}, not {value}.",
                key=key.name,
                legal=key.legal,
                value=shown(value),
            ),
            key.name,
        )
    return int(number) if key.kind is int else number


def _steps(key: Key, text: str) -> Axis:
    low, high, step = sweep.read_range(key, text)
    for end in (low, high):
        _number(key, str(end))
    if key.kind is int:
        if step and step % 1:
            raise InputError(
                later(
                    "{key}={text}: the step must be a whole number.", key=key.name, text=text[:60]
                ),
                key.name,
            )
        return Axis(key.name, range(int(low), int(high) + 1, int(step or 1)), ordered=True)
    step = step or Decimal(10) ** ((high - low) / _FEWEST_STEPS).adjusted()
    unit = Decimal(10) ** max(-9, min(int(part.as_tuple().exponent) for part in (low, step)))
    multiples = range(int(low / unit), math.floor(high / unit) + 1, max(1, int(step / unit)))
    return Axis(key.name, multiples, ordered=True, unit=unit)


def at(study: Study, values: Mapping[str, Any]) -> Experiment:
    return study.override(values, None).cells()[0].experiment


def first_allowed(study: Study, axes: Sequence[Axis]) -> Experiment:
    """One experiment of the search, to read the targets by. A mistyped choice is refused here."""
    if swept := [name for name in study.sweep if all(axis.name != name for axis in axes)]:
        raise InputError(
            later(
                "tune takes no sweep; give one value for {choices}, or vary it.",
                choices=", ".join(swept),
            )
        )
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
