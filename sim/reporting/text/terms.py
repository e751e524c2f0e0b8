"""Metrics, keys and their values, as a table or a plot names them.

English shows the ids themselves. French shows a metric or a value only by a name that can be typed
in its place, and a key with its id beside it.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.language import grammar, later, names, say, translated
from sim.core.language.metric_names import french_name
from sim.reporting.text import number_formats

if TYPE_CHECKING:
    from sim.analysis.goals import Goal

_ORIGINS = {own: own for own in (later("rulebook"), later("ruling"), later("stand-in"))}
_ORIGINS["file"] = later("origin::file")


def metric(id_: str) -> str:
    """The metric "win.attacker" is "victoire de l’attaquant". A user's own keeps its name."""
    return french_name(id_) if language.french() else id_


def quoted(id_: str) -> str:
    """A metric inside a sentence."""
    return grammar.typeset("« {} »").format(metric(id_)) if language.french() else id_


def goal(aim: "Goal", naming: Callable[[str], str] = metric) -> str:
    """A metric, or its lead over another."""
    return " - ".join(naming(term.metric) for term in aim.figure if term)


def family(prefix: str) -> str:
    """The heading of all the metrics that start alike, such as `win.*`."""
    return _from("families", prefix) or f"{prefix}.*"


def key(id_: str) -> str:
    """The key "level" is "niveau (level)"."""
    return id_ if key_name(id_) == id_ else f"{key_name(id_)} ({id_})"


def key_name(id_: str) -> str:
    return _from("keys", id_) or id_


def _from(section: str, id_: str) -> str:
    return grammar.typeset(language.catalogue(section).get(id_, "")) if language.french() else ""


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


def setting(id_: str, given: Any) -> str:
    """A key with its value. In French, a name speaks for itself."""
    if not _from("keys", id_):
        return f"{id_}={number_formats.spelled(given)}"
    if isinstance(given, bool):
        return labelled(key_name(id_), say("switch::yes" if given else "switch::no"))
    if isinstance(given, str) and "." not in id_:
        return value(given, id_)
    return f"{key_name(id_)} {value(given, id_)}"


def experiment(id_: str) -> str:
    return _from("experiments", id_) or id_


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
