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


def nearest(text: str, ids: Collection[str]) -> str:
    """The id that `text` most looks like."""
    spellings = _spellings(ids)
    return spellings[difflib.get_close_matches(fold(text[:200]), spellings, n=1, cutoff=0)[0]]


def _named(id_: str) -> str:
    """An id with its French name, where that helps: "polar_worm (ver polaire)"."""
    french = next(iter(catalogues.typed_names(id_)), id_)
    plain = fold(french) == fold(id_) or catalogues.has_several_meanings(id_)
    return id_ if plain else f"{id_} ({french})"


def offered(id_: str) -> str:
    """An id that a message suggests."""
    return relayed(id_, _named(id_))


def unknown(text: object, ids: Collection[str], guess: str = "") -> ValueError:
    """The refusal of `text`. It offers `guess`, or else the nearest id."""
    choices = ", ".join(ids)
    if len(ids) <= _MOST_NAMED:
        choices = relayed(choices, ", ".join(map(_named, ids)))
    values = {"text": shown(text), "choices": choices}
    if not isinstance(text, str):
        return ValueError(later("{text} is unknown. Choose from {choices}.", **values))
    values["guess"] = guess or offered(nearest(text, ids))
    return ValueError(
        later("{text} is unknown; did you mean {guess}? Choose from {choices}.", **values)
    )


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
