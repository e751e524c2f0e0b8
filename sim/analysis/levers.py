"""What a game tells `errata`: the single changes that a book could print, in round figures."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sim.core.language import later

_STRIP = re.compile(r"(edges|south|north|west|east) (\d+(?:\.\d+)?)( x \S+)?")
_DEPTHS = (3, 6, 9, 12, 15, 18, 21, 24, 30)


class Step(NamedTuple):
    value: Any
    said: str  # as the book would print it
    size: float  # of the change: 0.1 is about a tenth more or less


class Lever(NamedTuple):
    key: str
    rule: str  # what the book calls it
    printed: Step
    ways: Sequence[Sequence[Step]]  # each leads away from the printed value, the nearest first


class Subjects(NamedTuple):
    """What a book has one erratum for."""

    key: str
    title: str  # of their column
    ids: Sequence[str]


def along(
    key: str,
    rule: str,
    printed: float,
    numbers: Iterable[float],
    said: Callable[[Any], str] = lambda number: later("{n:,g}", n=number),
    span: float = 0,
    value: Callable[[Any], Any] = lambda number: number,
) -> Lever:
    """A number, up and down. A change's size is its ratio, or if given, its share of a `span`."""

    def step(number: float) -> Step:
        size = abs(number - printed) / span if span else abs(math.log(number / printed))
        return Step(value(number), said(number), size)

    ordered = sorted(set(numbers))
    down, up = [n for n in ordered if n < printed][::-1], [n for n in ordered if n > printed]
    return Lever(key, rule, step(printed), [[*map(step, way)] for way in (down, up) if way])


def points(key: str, rule: str, printed: int, against: int = 0) -> Lever:
    """From two fifths of them to two and a half times, in fifties, then in hundreds."""

    def said(number: int) -> str:
        if against:
            return later("{n:,g} against {other:,g}", n=number, other=against)
        return later("{n:,g}", n=number)

    rounded = (*range(50, 1000, 50), *range(1000, 100_000, 100))
    tried = (number for number in rounded if 0.4 * printed <= number <= 2.5 * printed)
    return along(key, rule, printed, tried, said)


def among(key: str, rule: str, printed: Any, said: Mapping[Any, str], size: float) -> Lever:
    ways = [[Step(value, words, size)] for value, words in said.items() if value != printed]
    return Lever(key, rule, Step(printed, said[printed], 0), ways)


def depth(key: str, rule: str, area: str, said: Callable[[Any], str]) -> list[Lever]:
    """That of a zone which is one strip along an edge. Any other has none."""
    if not (strip := _STRIP.fullmatch(area)):
        return []

    def deep(number: float) -> str:
        return f"{strip[1]} {number:g}{strip[3] or ''}"

    return [along(key, rule, float(strip[2]), _DEPTHS, said, span=24, value=deep)]


def turns(number: int) -> str:
    return later("{n} {n:turn|turns}", n=number)
