"""Finding a profile for a roster's model that has none of its own."""

import difflib
import re

from sim.core.language import later
from sim.games.magamance.files import words
from sim.games.magamance.files.drafts import Line
from sim.games.magamance.files.models import is_character, is_character_word, type_words
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.files.tree import Selection

_ALIKE = 0.6  # as difflib measures two names
_SAME = 0.85
_MOST_PROFILES = 20  # that a model's name is compared with
_SOLDIER = dict(zip(("ws", "bs", "s", "t", "w", "i", "a", "ld", "save"), "333313175", strict=True))


def _likeness(name: str, line: Line) -> float:
    return difflib.SequenceMatcher(None, words.singular(name), words.singular(line.name)).ratio()


def is_like(name: str, line: Line) -> bool:
    return _likeness(name, line) > _ALIKE


def nearest(name: str, lines: list[Line]) -> Line:
    return max(lines[:_MOST_PROFILES], key=lambda line: _likeness(name, line))


def is_named_after(name: str, line: Line) -> bool:
    """As "Scouts" and "Scout w/ Sniper Rifle" are after the profile "Scout"."""
    head = re.split(r" (?:with |w/|avec )", name, flags=re.IGNORECASE)[0]
    return words.singular(line.name) in (words.singular(name), words.singular(head))


def is_a_transport(selection: Selection) -> bool:
    """By its name alone. A squad has one, so four "Spartan Guards" are men."""
    name = selection.name
    return (
        selection.number == 1
        and words.mentions("vehicle", name)
        and not words.mentions("crew", name)
    )


def _has_seats(line: Line) -> bool:
    return line.has("capacity") or "transport" in line.text("type").lower()


def _man(name: str, men: list[Line]) -> Line:
    """A leader's profile is for a model that is named like him, or else a last resort."""
    fit = [line for line in men[:_MOST_PROFILES] if not is_character(line) or is_like(name, line)]
    return nearest(name, fit or men)


class Profiles:
    """Those of one unit, and by name those of the whole roster."""

    def __init__(self, lines: list[Line], known: dict[str, Line], notes: Notes) -> None:
        self.lines, self.known, self.notes = lines[: 5 * _MOST_PROFILES], known, notes

    def of(self, model: Selection, held: list[Line]) -> Line | None:
        """`held` are the profiles on the selection above. None is for an unknown vehicle.

        Men never take a vehicle's profile, nor a vehicle theirs.
        """
        name, transport = model.name, is_a_transport(model)
        if named := [line for line in (*held, *self.lines) if is_named_after(name, line)]:
            return named[0]
        if line := self.known.get(words.singular(name)):
            return line
        if line := self._vehicle(name, held, transport):
            return line
        if men := [line for line in held if not line.armoured]:
            line = _man(name, men)
            return line if is_like(name, line) or not transport else None
        return None if transport else self._guessed(name)

    def _vehicle(self, name: str, held: list[Line], transport: bool) -> Line | None:
        if not (hulls := [line for line in held or self.lines if line.armoured]):
            return None
        line = nearest(name, hulls)
        # A squadron holds the profile of its vehicles, as a squad does that of its men.
        squadron = bool(held) and all(own.armoured for own in self.lines)
        if squadron and not _has_seats(line):
            return line
        part = words.singular(name) in words.singular(line.name)
        part |= words.singular(line.name) in words.singular(name)
        alike = (part and (squadron or transport)) or _likeness(name, line) > _SAME
        return line if alike and not words.mentions("crew", name) else None

    def _guessed(self, name: str) -> Line:
        if not (men := [line for line in self.lines if not line.armoured]):
            said = later("{model} has no profile, so a plain soldier's is assumed.", model=name)
            self.notes.warn(said)
            return Line(name, _SOLDIER)
        line = _man(name, men)
        other = {"model": name, "other": line.name}
        self.notes.warn(later("{model} has no profile, so it takes {other}'s.", **other))
        kind = [word for word in type_words(line.text("type")) if not is_character_word(word)]
        return Line(name, {**line.cells, "type": ", ".join(kind)})
