"""The values that a key may take in a search or in a doubt: a list, or a range of numbers."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

from sim.core.errors import InputError, shown
from sim.core.experiments import sweep
from sim.core.experiments.keys import Key
from sim.core.language import later, names

MAX_CHOICES = 1000


class Values(NamedTuple):
    """Equally likely values, of which one may come several times; or every decimal `between`."""

    listed: Sequence[Any] = ()
    ordered: bool = False
    between: tuple[float, float] | None = None
    numbers: Sequence[float] = ()  # for a range inside a text: the one that each value holds

    def at(self, share: float) -> Any:
        """The value this far along, from 0 to 1."""
        if self.between:
            low, high = self.between
            return float(f"{low + share * (high - low):.12g}")
        return self.listed[min(int(share * len(self.listed)), len(self.listed) - 1)]

    @property
    def single(self) -> bool:
        if self.between or self.ordered:
            return bool(self.at(0) == self.at(1))
        return all(value == self.listed[0] for value in self.listed)

    def shifted(self, by: float) -> "Values":
        if self.between:
            return self._replace(between=(self.between[0] + by, self.between[1] + by))
        if isinstance(old := self.listed, range):
            return self._replace(listed=range(old.start + int(by), old.stop + int(by), old.step))
        return self._replace(listed=[value + by for value in old])

    def __str__(self) -> str:
        """As the command line takes them."""
        if self.between or (isinstance(self.listed, range | Steps) and len(self.listed) > 1):
            step = getattr(self.listed, "step", None)
            plain = self.between or (isinstance(self.listed, range) and step == 1)
            return f"{_typed(self.at(0))}..{_typed(self.at(1))}" + f":{step}" * (not plain)
        return ",".join(map(_typed, self.listed))


def _typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(_typed, value))
    if isinstance(value, float):
        return f"{Decimal(f'{value:.12g}'):f}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def choices(key: Key) -> list[Any]:
    """Every value of a switch or of a closed list. Other keys have none."""
    if isinstance(key.kind, names.ChoiceType):
        return list(key.kind.ids())  # type: ignore[attr-defined]
    return [False, True] if key.kind is bool else []


def read_values(key: Key, given: Any) -> Values:
    """A range as `(7, 9)`, `"7..9"` or `"750..3000:50"`, or a list. None gives all that is legal.

    Text may hold one range, as in `"south 3..12"`.
    """
    if given is None:
        given = key.bounds if key.numeric else choices(key)
    if isinstance(given, range) and given:
        low, high = sorted((given[0], given[-1]))
        given = f"{low}..{high}:{abs(given.step)}"
    ends = isinstance(given, tuple) and [isinstance(end, Real) for end in given] == [True] * 2
    if ends and key.numeric:
        given = "..".join(f"{Decimal(str(end)):f}" for end in given)
    if isinstance(given, str) and ".." in given and "," not in given and not key.names_a_file:
        if texts := sweep.range_in_text(key, given):
            return Values(_limited(key, [*texts.values()]), ordered=True, numbers=[*texts])
        return _numbers(key, given)
    listed = _limited(key, sweep.listed(key, given))
    if key.numeric:
        return Values(sorted(_number(key, value) for value in listed), ordered=True)
    return Values(listed)


def _limited(key: Key, listed: Sequence[Any]) -> Sequence[Any]:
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
    return listed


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


class Steps(Sequence[float]):
    """Decimals at even steps, which are never listed: there may be billions."""

    def __init__(self, low: Decimal, high: Decimal, step: Decimal) -> None:
        self._low, self.step, self._size = low, step, int((high - low) / step) + 1

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, place: Any) -> Any:
        return float(self._low + range(self._size)[place] * self.step)

    def __iter__(self) -> Iterator[float]:
        return map(self.__getitem__, range(self._size))

    def stored_as(self) -> list[Any]:
        return [self._low, self.step, self._size]


def _numbers(key: Key, text: str) -> Values:
    low, high, step = sweep.read_range(key, text)
    for end in (low, high):
        _number(key, str(end))
    if key.kind is not int:
        if step:
            return Values(Steps(low, high, step), ordered=True)
        return Values(ordered=True, between=(float(low), float(high)))
    if step and step % 1:
        raise InputError(
            later("{key}={text}: the step must be a whole number.", key=key.name, text=text[:60]),
            key.name,
        )
    return Values(range(int(low), int(high) + 1, int(step or 1)), ordered=True)
