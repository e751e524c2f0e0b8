"""Metrics, keys and their values, as a table names them. `phrases` has them in words.

English shows the ids themselves. French shows a metric or a value only by a name that can be typed
in its place, and a key with its id beside it.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.language import catalogues, later, names, say, translated
from sim.core.language.metric_names import alias_in, french_name
from sim.reporting.text import number_formats, phrases

if TYPE_CHECKING:
    from sim.analysis.goals import Goal

_ORIGINS = {own: own for own in (later("rulebook"), later("ruling"), later("stand-in"))}
_ORIGINS["file"] = later("origin::file")


def metric(id_: str) -> str:
    """The metric "win.attacker" is "victoire de l’attaquant". A user's own keeps its name."""
    if language.french():
        return french_name(id_)
    return f"{id_} ({alias})" if (alias := alias_in(id_)) else id_


def goal(aim: "Goal", naming: Callable[[str], str] = metric) -> str:
    """A metric, or its lead over another."""
    return " - ".join(naming(term.metric) for term in aim.figure if term)


def key(id_: str) -> str:
    """The key "level" is "niveau (level)"."""
    return id_ if key_name(id_) == id_ else f"{key_name(id_)} ({id_})"


def key_name(id_: str) -> str:
    named = language.french() and catalogues.matching(language.catalogue("keys"), id_)[0]
    return phrases.key_name(id_) if named else id_


def key_heading(id_: str) -> str:
    """Over a column of a terminal's table: the French name, with the id under it."""
    return _stacked(key_name(id_), id_)


def metric_heading(id_: str) -> str:
    return _stacked(metric(id_), id_)


def _stacked(name: str, id_: str) -> str:
    return id_ if name == id_ else f"{name}\n{id_}"


def value(given: Any, of: str = "") -> str:
    """A value of the key `of`."""
    if language.french():
        if isinstance(given, str):
            name = language.name(given, of.rpartition(".")[2])
            if name.noun and names.find(name, [given]):
                return str(name)
        elif isinstance(given, float):
            return language.digits(number_formats.spelled(given))
    return number_formats.spelled(given)


def entry(written: str) -> str:
    """Ids among numbers, as in "7-13 slowed -2" or "conquer 9"."""
    return " ".join(map(value, written.split(" ")))


def labelled(label: str, said: str) -> str:
    return say("{label}: {said}", label=label, said=said)


def origin(id_: str) -> str:
    return translated(_ORIGINS[id_])


def described(row: Mapping[str, Any]) -> dict[str, Any]:
    """A row of `rules`, with its words in the current language."""
    words = {"meaning": translated(row["meaning"]), "origin": origin(row["origin"])}
    return {**row, **words, "legal": translated(row["legal"]), "why": translated(row["why"])}
