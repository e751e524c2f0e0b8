"""A replay's events in the current language."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.core import language
from sim.core.kernels.events import Sentence
from sim.core.language import grammar

Event = Mapping[str, Any]


def told(log: Sequence[Event]) -> Sequence[Event]:
    """The same events, each with its `text` in the current language."""
    if not language.french():
        return log
    return [{**event, "text": _french(event["text"])} for event in log]


def _french(text: str) -> str:
    if not isinstance(text, Sentence):  # written by a user
        return text
    values = {name: _value(value, text.lists.get(name, "")) for name, value in text.values.items()}
    said = Sentence(language.capital(language.fill(language.template(text.template), values)))
    vars(said).update(vars(text))
    return said


def named(event: Event, field: str) -> str:
    """A value of an event that is a name, as its sentence has it, without an article."""
    text = event["text"]
    if not isinstance(text, Sentence):
        return language.name(event[field])
    return language.fill("{it}", {"it": label(text.values[field], text.lists.get(field, ""))})


def _value(value: Any, kind: str) -> Any:
    if isinstance(value, str):
        return label(value, kind)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def label(text: str, kind: str) -> str | grammar.Noun:
    """An entry of an experiment's `labels`, or of the `Choice` class that is named `kind`.

    It is an id, or else a phrase whose French is written as a name is, with its article.
    """
    if isinstance(text, language.Titled):
        return grammar.Noun(text[:])
    if isinstance(text, language.Phrase):
        return grammar.with_article(language.translated(text))
    return language.name(text, kind)
