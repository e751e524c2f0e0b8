"""Reading ids as people type them: in English or French, any case, with or without accents."""

import difflib
import re
import unicodedata
from collections.abc import Collection
from enum import EnumType, IntEnum
from functools import cache, lru_cache
from typing import Any, Self

from pydantic_core import core_schema

from sim.core.errors import shown
from sim.core.language import catalogues, later, relayed

CLOSE = 0.72  # as `likeness` measures: one slip in four letters passes, and chance hardly does
_MOST_NAMED = 10  # a longer list of choices gives the ids alone


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which names are compared: "Nuée d'insectes" gives "nuee_d_insectes"."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\W_]+", "_", bare).strip("_")


def _spellings(ids: Collection[str]) -> dict[str, str]:
    french = {fold(name): id_ for id_ in ids for name in catalogues.typed_names(id_)}
    return french | {fold(id_): id_ for id_ in ids}


def find(text: str, ids: Collection[str]) -> str | None:
    """The id that `text` spells, if any."""
    return text if text in ids else _spellings(ids).get(fold(text))


def likeness(typed: str, spelling: str) -> float:
    """From 0 to 1, for folded names. A start of a name, or its whole words, are `CLOSE` to it."""
    ratio = difflib.SequenceMatcher(None, typed, spelling).ratio()
    short, long = sorted((typed, spelling), key=len)
    begins = len(typed) > 2 and f"_{typed}" in f"_{spelling}"
    holds = len(short) > 1 and f"_{short}_" in f"_{long}_" and (short == typed or len(short) > 3)
    swapped = sorted(typed) == sorted(spelling) and ratio > 0.6  # in a name too short to tell
    return max(ratio, CLOSE + ratio / 100) if begins or holds or swapped else ratio


def nearest(text: str, ids: Collection[str]) -> str | None:
    """The id that `text` most looks like, if it is close enough to have been meant."""
    spellings, typed = _spellings(ids), fold(text[:200])
    best = max(spellings, key=lambda own: likeness(typed, own), default=None)
    return spellings[best] if best is not None and likeness(typed, best) >= CLOSE else None


def or_else(said: str, guess: str | None) -> str:
    """A message, then the guess if there is one."""
    return later("{said} Or did you mean {guess}?", said=said, guess=guess) if guess else said


def guessing(said: str, guess: str | None) -> str:
    """As `or_else`, after a message that offers no other fix."""
    return later("{said} Did you mean {title}?", said=said, title=guess) if guess else said


def _named(id_: str) -> str:
    """An id with its French name, where that helps: "polar_worm (ver polaire)"."""
    french = next(iter(catalogues.typed_names(id_)), id_)
    plain = fold(french) == fold(id_) or catalogues.has_several_meanings(id_)
    return id_ if plain else f"{id_} ({french})"


def offered(id_: str) -> str:
    """An id that a message suggests."""
    return relayed(id_, _named(id_))


def as_in_the_book(ids: Collection[str]) -> str:
    """Choices for a table that is typed in the book's words: French has its names alone."""
    french = (next(iter(catalogues.typed_names(id_)), id_) for id_ in ids)
    return relayed(", ".join(ids), ", ".join(french))


def refusal(text: object, guess: str | None, choices: str) -> ValueError:
    values = {"text": shown(text), "choices": choices}
    if not guess:
        return ValueError(later("{text} is unknown. Choose from {choices}.", **values))
    return ValueError(
        later(
            "{text} is unknown; did you mean {guess}? Choose from {choices}.", guess=guess, **values
        )
    )


def unknown(text: object, ids: Collection[str], guess: str = "") -> ValueError:
    """The refusal of `text`. It offers `guess`, or else an id that is close."""
    choices = ", ".join(ids)
    if len(ids) <= _MOST_NAMED:
        choices = relayed(choices, ", ".join(map(_named, ids)))
    if not guess and isinstance(text, str) and (near := nearest(text, ids)):
        guess = offered(near)
    return refusal(text, guess, choices)


def resolve(text: object, ids: Collection[str]) -> str:
    """The id that `text` spells, or a ValueError that offers the nearest one."""
    found = find(text, ids) if isinstance(text, str) else None
    if found is None:
        raise unknown(text, ids)
    return found


class ChoiceType(EnumType):
    """Lets kernels tell a `Choice` class from any other enumeration."""


@cache
def _ids(kind: ChoiceType) -> tuple[str, ...]:
    return tuple(name.lower() for name in kind.__members__)


class Choice(IntEnum, metaclass=ChoiceType):
    """A closed list of ids: names to a designer, plain integers to a kernel."""

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @classmethod
    def ids(cls) -> list[str]:
        return list(_ids(cls))

    @classmethod
    def parse(cls, value: object) -> Self:
        return value if isinstance(value, cls) else cls[resolve(value, cls.ids()).upper()]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse, serialization=core_schema.to_string_ser_schema()
        )
