"""Telling names apart. Case, accents and hyphens do not count, but "Garde+" is not "Garde"."""

import re
from collections.abc import Callable

from sim.core.errors import shown
from sim.core.language import later, names

_MARK = re.compile(r"[+*#!?°†§$%@~^]|[-−'’′](?=\W{0,9}$)")


def marked(name: str, fold: Callable[[str], str] = names.fold) -> str:
    """The form in which names are compared."""
    return fold(name) + "".join(_MARK.findall(name))


class Spellings:
    """The names to which a file gives figures."""

    def __init__(self, fold: Callable[[str], str] = names.fold) -> None:
        self._fold = fold
        self._alike: dict[str, dict[str, str]] = {}  # by folded name: as written, by key

    def add(self, name: str) -> str:
        key = marked(name, self._fold)
        self._alike.setdefault(self._fold(name), {}).setdefault(key, name)
        return key

    def key(self, name: str) -> str:
        """Its own, or that of the only one which differs by a mark, such as a footnote's star."""
        key, alike = marked(name, self._fold), self._alike.get(self._fold(name), {})
        return next(iter(alike)) if len(alike) == 1 else key

    def __contains__(self, name: str) -> bool:
        return self.key(name) in self._alike.get(self._fold(name), ())

    def borrowing(self, name: str) -> list[str]:
        """A warning, if the name takes the figures of another."""
        if (key := self.key(name)) == marked(name, self._fold):
            return []
        said = {"name": shown(name), "other": shown(self._alike[self._fold(name)][key])}
        return [later("{name} has no figures of its own, and takes those of {other}.", **said)]
