"""Words chosen by the data, so that a finding stays true when a table is edited."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from sim.reporting.amount import Amount

K = TypeVar("K")

NO_DIFFERENCE = "no detectable difference"


def label(id_: object) -> str:
    """An id as a sentence holds it: "polar_worm" gives "polar worm"."""
    return str(id_).replace("_", " ")


def listed(items: Iterable[object], none: str = "none") -> str:
    """As in "jungle, desert and arctic"."""
    *others, last = [label(item) for item in items] or [none]
    return f"{', '.join(others)} and {last}" if others else last


def verdict(change: Amount, up: str, down: str, same: str = NO_DIFFERENCE) -> str:
    """`up` or `down` if the interval tells the change from zero, otherwise `same`."""
    return (same, up, down)[change.sign]


def ranked(amounts: Mapping[K, Amount]) -> list[K]:
    """The keys, from the largest figure to the smallest."""
    return sorted(amounts, key=lambda key: -amounts[key].mean)


def highest(amounts: Mapping[K, Amount]) -> list[K]:
    """The key of the largest figure, then those that the intervals cannot tell from it."""
    order = ranked(amounts)
    return [key for key in order if not (amounts[order[0]] - amounts[key]).sign]


def lowest(amounts: Mapping[K, Amount]) -> list[K]:
    return highest({key: amount * -1 for key, amount in amounts.items()})
