"""Working a thing out once for all the cells and worlds that share a catalogue of entries."""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class _Entries:
    """Equal to another that holds the very same entries, which a changed copy mostly does."""

    def __init__(self, settings: Any, groups: Sequence[str]) -> None:
        self.settings = settings  # kept alive, so that no other entry takes one of these ids
        held = [getattr(settings, group) for group in groups]
        self._key = tuple((*entries, *map(id, entries.values())) for entries in held)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Entries) and other._key == self._key


def by_entries(*groups: str) -> Callable[[F], F]:
    """For a function of settings that reads only these groups of theirs. Never edit its result."""

    def decorate(function: F) -> F:
        @lru_cache(maxsize=64)
        def kept(entries: _Entries, *more: Any) -> Any:
            return function(entries.settings, *more)

        @wraps(function)
        def cached(settings: Any, *more: Any) -> Any:
            return kept(_Entries(settings, groups), *more)

        return cast(F, cached)

    return decorate
