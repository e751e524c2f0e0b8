"""Writing figures with no more digits than their intervals support."""

import json
import math
from collections.abc import Iterable
from typing import Any

from sim.core.language import digits, number, say
from sim.core.language.grammar import FIXED, THIN


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c in (THIN, FIXED) else " " for c in text)


def spelled(value: Any) -> str:
    """A key's value as the command line takes it, with nothing that a terminal would obey."""
    if isinstance(value, list):
        return "; ".join(map(spelled, value))
    if isinstance(value, dict):  # as a study writes it
        pairs = (f"{key} = {json.dumps(own, ensure_ascii=False)}" for key, own in value.items())
        return printable(f"{{ {', '.join(pairs)} }}")
    if isinstance(value, str):
        if value.startswith("# ") and "\n" in value:  # a file's contents, under its name
            value = value[2:].partition("\n")[0]
        return printable(value)
    return f"{value:.10g}" if isinstance(value, float) else json.dumps(value)


def decimals(margin: float) -> int:
    """Decimal places that show a margin's first digit, or its first two if it starts with a 1."""
    return max(0, -math.floor(math.log10(margin / 2))) if margin > 0 else 0


def _places(mean: float, low: float, high: float, percent: bool) -> tuple[int, float, str]:
    factor = 100 if percent else 1
    return decimals(max(high - mean, mean - low) * factor), factor, "%" * percent


def value(mean: float, low: float, high: float, percent: bool = False) -> str:
    """As in "25.00%". An exact figure gets four significant digits."""
    if low == high:
        return digits(f"{mean * 100:.4g}%" if percent else f"{mean:.4g}")
    places, factor, unit = _places(mean, low, high, percent)
    return digits(f"{mean * factor:z,.{places}f}{unit}")


def interval(mean: float, low: float, high: float, percent: bool = False) -> str:
    """As in "24.97 to 25.03"."""
    places, factor, _ = _places(mean, low, high, percent)
    first, last = (number(end * factor, f"z,.{places}f") for end in (low, high))
    return say("{low} to {high}", low=first, high=last)


def with_margin(mean: float, low: float, high: float, percent: bool = False) -> str:
    """As in "25.00% ±0.03"."""
    if low == high:
        return value(mean, low, high, percent)
    places, factor, _ = _places(mean, low, high, percent)
    margin = max(high - mean, mean - low) * factor
    return f"{value(mean, low, high, percent)} ±{number(margin, f',.{places}f')}"


def span(counts: Iterable[int]) -> str:
    """As in "1,000 to 8,000", or one number if all are alike."""
    first, *others = (number(count, ",") for count in sorted(set(counts)))
    return say("{low} to {high}", low=first, high=others[-1]) if others else first
