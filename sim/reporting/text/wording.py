"""Words chosen by the data, so that a finding stays true when a table is edited."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from sim.analysis.findings import HOLDS, TOO_LITTLE
from sim.core import language
from sim.core.language import Name, capital, later, name, say, translated
from sim.reporting.text.amount import Amount

K = TypeVar("K", covariant=True)


class Amounts(Protocol[K]):
    """Figures by key: a dictionary, or a pandas Series."""

    def items(self) -> Iterable[tuple[K, Amount]]: ...


NO_DIFFERENCE = later("no detectable difference")


def label(id_: object) -> str:
    """An id as a sentence holds it: "polar_worm" gives "polar worm"."""
    return name(id_)


def names(ids: Iterable[object]) -> list[Name]:
    """For a placeholder that lists them, in French each with its own article."""
    return [name(id_) for id_ in ids]


def title(id_: object, kind: str = "") -> str:
    """An id as a proper name, or the label of a row: "last_stand" gives "Last stand"."""
    return capital(name(id_, kind))


def titles(ids: Iterable[object], kind: str = "") -> list[str]:
    return [title(id_, kind) for id_ in ids]


def quoted(words: str) -> str:
    return say("“{words}”", words=words)


def sentences(*said: object) -> str:
    """A paragraph. One written `condition and say(...)` is left out if the condition fails."""
    return " ".join(sentence for sentence in said if sentence and isinstance(sentence, str))


def listed(items: Iterable[object], none: str | None = None) -> str:
    """As in "jungle, desert and arctic"."""
    return language.listed(names(items)) or (name("none") if none is None else none)


def verdict(change: Amount, up: str, down: str, same: str = NO_DIFFERENCE) -> str:
    """`up` or `down` if the interval tells the change from zero, otherwise `same`."""
    return (translated(same), up, down)[change.sign]


def evidence(*changes: Amount) -> str:
    """The kind of a finding that rests on these changes: it holds if each is exact or detected."""
    return HOLDS if all(own.sign or not own.margin for own in changes) else TOO_LITTLE


def ranked(amounts: Amounts[K]) -> list[K]:
    """The keys, from the largest figure to the smallest."""
    return [key for key, _ in sorted(amounts.items(), key=lambda pair: -pair[1].mean)]


def highest(amounts: Amounts[K]) -> list[K]:
    """The key of the largest figure, then those that the intervals cannot tell from it."""
    order, by_key = ranked(amounts), dict(amounts.items())
    return [key for key in order if not (by_key[order[0]] - by_key[key]).sign]


def lowest(amounts: Amounts[K]) -> list[K]:
    return highest({key: amount * -1 for key, amount in amounts.items()})
