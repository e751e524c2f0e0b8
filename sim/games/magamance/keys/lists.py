"""Keys that hold a list: in a study, `["a", "b"]`; on the command line, `"a; b"`."""

from collections.abc import Callable
from typing import Any

from pydantic import PlainValidator

from sim.core.experiments import dice_tables
from sim.core.language import later, names
from sim.core.language.names import Choice

_MOST_ITEMS = 64


def listed(read: Callable[[str], str]) -> PlainValidator:
    def check(value: Any) -> tuple[str, ...]:
        items = [item.strip() for item in dice_tables.lines(value) if names.fold(item) != "none"]
        if len(items) > _MOST_ITEMS:
            raise ValueError(
                later("the limit is {most} items, not {count}.", most=_MOST_ITEMS, count=len(items))
            )
        return tuple(map(read, items))

    return PlainValidator(check)


def special_rules(known: type[Choice]) -> PlainValidator:
    """A rule that the engine does not know is kept as written, for the result to list."""
    return listed(lambda text: names.find(text, known.ids()) or text)


def ids_of(known: type[Choice]) -> PlainValidator:
    return listed(lambda text: str(known.parse(text)))
