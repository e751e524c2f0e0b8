"""A figure that carries its interval through arithmetic and into a sentence."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from itertools import groupby

from sim.core import language
from sim.core.language import number, say
from sim.reporting.text import number_formats

_DIGITS = 3  # a reader takes in no more, however many the interval supports
_ROUNDING = 1e-12  # exact figures that differ by less are equal
_as_printed = ContextVar("as_printed", default=False)


@contextmanager
def rounded_as_verbs_print() -> Iterator[None]:
    """For a page that also shows a verb's own text, so that one figure has one rounding."""
    token = _as_printed.set(True)
    try:
        yield
    finally:
        _as_printed.reset(token)


@dataclass(frozen=True, slots=True)
class Amount:
    """A mean, its 95% interval and what it rests on. In an f-string it reads "25.0% ±0.1".

    Arithmetic takes the worst case of both intervals. Cells share their dice, so their errors are
    not independent, and this holds however they are related.
    """

    mean: float
    low: float
    high: float
    percent: bool = False
    trials: int | None = None  # None if exact
    seed: int | None = None
    stand_in: bool = False

    @property
    def margin(self) -> float:
        return max(self.high - self.mean, self.mean - self.low)

    @property
    def sign(self) -> int:
        """1 or -1, or 0 if the interval cannot tell this figure from zero."""
        return (self.low > _ROUNDING) - (self.high < -_ROUNDING)

    def map(self, function: Callable[[float], float]) -> Amount:
        """This figure through a function that only rises or only falls."""
        low, high = sorted((function(self.low), function(self.high)))
        return replace(self, mean=function(self.mean), low=low, high=high)

    def as_percent(self, percent: bool = True) -> Amount:
        return replace(self, percent=percent)

    @property
    def points(self) -> Amount:
        """A difference between two percentages, in percentage points."""
        return (self * 100).as_percent(False)

    def _with(self, other: Amount | float, combine: Callable[[float, float], float]) -> Amount:
        if not isinstance(other, Amount):
            return self.map(lambda value: combine(value, other))
        ends = [combine(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return Amount(
            combine(self.mean, other.mean),
            min(ends),
            max(ends),
            self.percent,
            min(filter(None, (self.trials, other.trials)), default=None),
            other.seed if self.seed is None else self.seed,
            self.stand_in or other.stand_in,
        )

    def __add__(self, other: Amount | float) -> Amount:
        return self._with(other, operator.add)

    def __sub__(self, other: Amount | float) -> Amount:
        return self._with(other, operator.sub)

    def __mul__(self, other: Amount | float) -> Amount:
        return self._with(other, operator.mul)

    def __truediv__(self, other: Amount | float) -> Amount:
        if isinstance(other, Amount) and not other.sign:
            raise ZeroDivisionError("the divisor's interval holds zero; test its `sign` first")
        return self._with(other, operator.truediv)

    def __rsub__(self, other: float) -> Amount:
        return self.map(lambda value: other - value)

    def __abs__(self) -> Amount:
        return self * -1 if self.mean < 0 else self

    __radd__ = __add__
    __rmul__ = __mul__

    def written(self, digits: int = _DIGITS) -> str:
        """At most so many significant digits, and fewer if the interval does not support them."""
        factor, unit = (100, "%") if self.percent else (1, "")
        mean, margin = round(self.mean, 12) * factor, self.margin * factor
        places = max(0, digits - 1 - math.floor(math.log10(abs(mean) or 1)))
        if not margin:
            figure = f"{mean:z,.{places}f}"
            return language.digits((figure.rstrip("0").rstrip(".") if places else figure) + unit)
        if self.mean == self.low == 0:
            return say("none seen")
        if _as_printed.get():
            return number_formats.with_margin(self.mean, self.low, self.high, self.percent)
        places = (
            min(places, number_formats.decimals(margin))
            if mean
            else number_formats.decimals(margin)
        )
        if mean % 1 == margin % 1 == 0:  # a count, such as the toll of the worst 1%
            places = 0
        return language.digits(f"{mean:z,.{places}f}{unit} ±{_up(margin, places):,.{places}f}")

    def __float__(self) -> float:
        """So that a noun in a message can agree with it."""
        return float(self.mean)

    def __str__(self) -> str:
        return self.written()

    def __format__(self, spec: str) -> str:
        """The format "+" signs a change, and "4" allows four digits. It never wraps at the ±."""
        if self.mean == self.low == 0 < self.high:  # "none seen" does not fit in a sentence
            bound = self.high * (100 if self.percent else 1)
            places = number_formats.decimals(bound)
            said = language.digits(f"{_up(bound, places):.{places}f}{'%' * self.percent}")
            return say("under {bound}", bound=said)
        said = self.written(int(spec.lstrip("+") or _DIGITS)).replace(" ±", "\u00a0±")
        return "+" * (spec.startswith("+") and self.mean > 0) + said


def _up(margin: float, places: int) -> float:
    """Margins are rounded up, so that none is written as nothing."""
    return max(1, math.ceil(margin * 10.0**places - 1e-9)) / 10.0**places


def basis(amounts: Iterable[Amount]) -> str:
    """What some figures rest on, as in "1,000,000 trials each, seed 7"."""
    amounts = list(amounts)
    counts = sorted({amount.trials for amount in amounts if amount.trials})
    seeds = sorted({amount.seed for amount in amounts if amount.seed is not None})
    if counts:
        least, most = number(counts[0], ","), number(counts[-1], ",")
        said = say(
            "95% intervals; {span} {n:trial|trials} a figure, {seeds}.",
            span=say("{low} to {high}", low=least, high=most) if counts[1:] else most,
            n=counts[-1],
            seeds=seeded(seeds),
        )
    else:
        said = say("Exact: every combination of dice was played, so there is no interval.")
    return said + f" {say('Rests on stand-ins.')}" * any(amount.stand_in for amount in amounts)


def seeded(seeds: Iterable[int]) -> str:
    """As in "seed 7", or "seeds 1 to 9 and 101"."""
    ordered = sorted(set(seeds))
    said: list[str] = []
    for _, pairs in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [str(seed) for _, seed in pairs]
        said += [say("{low} to {high}", low=run[0], high=run[-1])] if len(run) > 2 else run
    return say("{n:seed|seeds} {seeds}", n=len(ordered), seeds=said)
