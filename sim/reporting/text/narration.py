"""A replay's events in the current language.

Events are declared beside the kernels, which know no language. So an event's French is looked up
here, under the English with which it was declared, and filled from the event's values.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sim.core import language
from sim.core.kernels import events
from sim.core.language import grammar, say

Event = Mapping[str, Any]

_NOT_VALUES = ("event", "text", "depth")


def told(log: Sequence[Event]) -> Sequence[Event]:
    """The same events, each with its `text` in the current language."""
    if not language.french():
        return log
    kinds: dict[str, list[events._Kind]] = {}
    for kind in events._KINDS.values():
        kinds.setdefault(kind.name, []).append(kind)
    return [{**event, "text": _french(event, kinds.get(event["event"], ()))} for event in log]


def _french(event: Event, kinds: Sequence[events._Kind]) -> str:
    """Several kinds may share a name: the right one is that which gives the event's English."""
    values = {name: value for name, value in event.items() if name not in _NOT_VALUES}
    worded = {name: events._Worded(value) for name, value in values.items()}
    for kind in kinds:
        if (
            kind.readers.keys() == values.keys()
            and language.capital(kind.text.format_map(worded)) == event["text"]
        ):
            return sentence(kind, values)
    return str(event["text"])


def sentence(kind: events._Kind, values: Mapping[str, Any]) -> str:
    read = {name: _value(value, kind.readers[name]) for name, value in values.items()}
    return language.capital(language.fill(language.template(kind.text), read))


def _value(value: Any, reader: events.Reader) -> Any:
    if isinstance(value, str):
        return label(value, reader if isinstance(reader, str) else reader.__name__)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def label(text: str, kind: str) -> str | grammar.Noun:
    """An entry of an experiment's `labels`, or of the `Choice` class that is named `kind`."""
    if kind == "outcome" and (won := re.fullmatch(r"(.+) wins", text)):
        return say("{side} wins", side=language.name(won[1]))
    if kind == "generals":
        colour, _, title = text.partition(" ")
        return say("{colour} {title}", colour=language.name(colour), title=language.name(title))
    if kind == "unit" and not re.fullmatch(r"the squad|unit \S+", text):
        # As "l'unité …", a unit of any name agrees in the same way.
        name, tag = re.findall(r"(?s)^(.*?)( [A-Z]\d+)?$", text)[0]
        said = say("unit{tag} “{name}”", tag=tag, name=language.name(name, kind))
        return grammar.Noun(said, "l’", feminine=True)
    return language.name(text, kind)
