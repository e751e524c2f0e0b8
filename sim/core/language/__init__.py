"""Speaking English or French.

A message is written in English where it is used, and its French is looked up in the `catalogues`.
"""

import os
import re
import string
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import reduce
from numbers import Real
from typing import Any, Self, SupportsFloat

from sim.core.errors import HUGE, InputError, Shown, reason, shown
from sim.core.language import catalogues, grammar
from sim.core.language.catalogues import catalogue as catalogue

VARIABLE = "SIM_LANG"

_SPELLINGS = {
    **dict.fromkeys(("en", "english", "anglais"), "en"),
    **dict.fromkeys(("fr", "french", "français", "francais"), "fr"),
}
_NUMBERED = re.compile(r"^(\D+?)[ _]?((?:(?<= )[A-Z])?\d[\d.-]*(?: \(\d+\))?)$")
_chosen: ContextVar[str | None] = ContextVar("language", default=None)
_aliases: ContextVar[tuple[tuple[str, str], ...]] = ContextVar("aliases", default=())


def read(lang: object, source: str = "lang") -> str:
    """The language that a user named: "en" or "fr". A locale such as fr_BE.UTF-8 names one too."""
    first = re.split(r"[-_.]", lang.strip().lower())[0] if isinstance(lang, str) else ""
    if first not in _SPELLINGS:
        raise InputError(
            later("{source} must be en or fr, not {lang}.", source=source, lang=shown(lang)), "lang"
        )
    return _SPELLINGS[first]


def current() -> str:
    """That of the nearest `speaking`, or else of the environment, or else English."""
    return _chosen.get() or read(os.environ.get(VARIABLE) or "en", VARIABLE)


def chosen() -> bool:
    """Whether the current language was asked for, or is only the default."""
    return bool(_chosen.get() or os.environ.get(VARIABLE))


def french() -> bool:
    return current() == "fr"


@contextmanager
def speaking(lang: object) -> Iterator[None]:
    """Speak this language for a while. None leaves the choice as it is."""
    token = _chosen.set(_chosen.get() if lang is None else read(lang))
    try:
        yield
    except InputError as error:
        error.keep_language(overrule=_chosen.get() is not None)
        raise
    finally:
        _chosen.reset(token)


@contextmanager
def naming(aliases: Mapping[str, str]) -> Iterator[None]:
    """For a while, call some ids by a user's own names: "player1" by that of a club's player."""
    token = _aliases.set(tuple(aliases.items()))
    try:
        yield
    finally:
        _aliases.reset(token)


def aliases() -> dict[str, str]:
    return dict(_aliases.get())


def prefer(lang: str | None) -> None:
    """Inside `speaking`: a study's own language, which gives way to the one that was asked for."""
    _chosen.set(_chosen.get() or lang)


def environment() -> dict[str, str]:
    """What makes another process, such as a notebook's kernel, speak the current language."""
    return {VARIABLE: current()}


def say(english: str, /, **values: Any) -> str:
    """A message in the current language, with its `{placeholders}` filled.

    Numbers are written in the language's way, and a list as "a, b and c". `{n:game|games}` agrees
    with a number, and `{won:wins|loses}` with a boolean. `"verb::check"` reads "check" in English,
    and lets that word have a French of its own.
    """
    return fill(template(english), values)


def template(english: str) -> str:
    """A message in the current language, with its placeholders still in it."""
    if french() and english in catalogue():
        return grammar.typeset(catalogue()[english])
    return re.sub(r"^[\w ]+::", "", english)


def fill(text: str, values: Mapping[str, Any]) -> str:
    return _Filler().vformat(text, (), values)


class Phrase(str):
    """English text, as JSON and programs need it, that can still be said in French."""

    english = ""  # its template, unless it is fixed text
    values: Mapping[str, Any]

    @property
    def said(self) -> str:
        try:
            return translated(self)
        except InputError:  # the language itself is what is wrong
            return str(self)


def later(english: str, /, **values: Any) -> str:
    """As `say`, for an error, a warning or a constant: it is made before its language is known.

    A value may be another such phrase, or an exception, which stands for its message.
    """
    values = {k: reason(v) if isinstance(v, BaseException) else v for k, v in values.items()}
    with speaking("en"):
        phrase = Phrase(say(english, **values))
    phrase.english, phrase.values = english, values
    return phrase


def fixed(text: str) -> str:
    """As `later`, for text with no placeholders that is not a literal, such as a key's meaning."""
    return text if isinstance(text, Phrase) else Phrase(text)


def placed(place: object, cause: object, line: int | None = None) -> str:
    """A cause after the file or key where it lies: "study.toml, line 3: ..."."""
    if line:
        place = later("{file}, line {line}", file=place, line=line)
    return later("{place}: {cause}", place=place, cause=cause)


def relayed(english: str, said: str) -> str:
    """A phrase whose English comes from elsewhere, such as a library. French has `said` instead."""
    phrase = Phrase(english)
    phrase.english, phrase.values = "{said}", {"said": said}
    return phrase


def translated(text: str) -> str:
    """What `later` made, or fixed text such as a key's meaning, in the current language."""
    if not french():
        return str(text)
    if isinstance(text, Phrase) and text.english:
        return say(text.english, **text.values)
    return grammar.typeset(catalogue()[text]) if text in catalogue() else str(text)


class Name(str):
    """An id as a sentence holds it. French messages can ask for its article, or agree with it."""

    id_: str
    kind: str
    noun: grammar.Noun | None

    def __new__(cls, id_: str, kind: str = "") -> Self:
        alias = aliases().get(id_)
        noun = grammar.Noun(alias) if alias else _noun(id_, kind) if french() else None
        made = super().__new__(cls, noun.bare if noun else id_.replace("_", " "))
        made.id_, made.kind, made.noun = id_, kind, noun
        return made

    def __getnewargs__(self) -> tuple[str]:
        return (self.id_,)

    def __format__(self, spec: str) -> str:
        return grammar.inflected(self.noun or grammar.Noun(str(self)), spec)


def _noun(id_: str, kind: str) -> grammar.Noun | None:
    """A number, or a figure's tag, follows its noun: "player3", "bikes_2", "leader A1.1"."""
    for stem, tail in [(id_, ""), *_NUMBERED.findall(id_)]:
        if noun := catalogues.shown_name(f"{kind}.{stem}") or catalogues.shown_name(stem):
            return noun._replace(bare=f"{noun.bare} {tail}".rstrip())
    return None


def name(id_: object, kind: str = "") -> Name:
    """The id "polar_worm" gives "polar worm" or "ver polaire". A user's own stays as it is.

    An entry such as "army.fast" is for the ids of that `kind` only.
    """
    return Name(id_.id_, id_.kind) if isinstance(id_, Name) else Name(str(id_), kind)


def mentioned(id_: str, kind: str = "") -> str:
    """An id in an error. English keeps what is typed, and French gives its name if it has one."""
    return relayed(id_, Name(id_, kind)) if _noun(id_, kind) else id_


class Titled(str):
    """The name that a designer gave to an id, for sentences. `str` gives the id, for programs."""

    id_: str

    def __str__(self) -> str:
        return self.id_


def titled(id_: str, title: str) -> str:
    if not title:
        return id_
    made = Titled("".join(letter for letter in title if letter.isprintable()))
    made.id_ = id_
    return made


def number(value: float, spec: str = "") -> str:
    """As `format`: 1,234.5 and 25.0% in English, 1 234,5 and 25,0 % in French."""
    return digits(format(value, spec))


def digits(written: str) -> str:
    """Figures already written in the English way, in the current language's."""
    return grammar.digits(written) if french() else written


def listed(items: Iterable[object], either: bool = False) -> str:
    """As in "a, b and c", or with `either` "a, b or c"."""
    *others, last = [_Filler().format_field(item, "") for item in items] or [""]
    if not others:
        return last
    ends = {"others": ", ".join(others), "last": last}
    return say("{others} or {last}", **ends) if either else say("{others} and {last}", **ends)


def either(items: Iterable[object]) -> str:
    """As `later`, for "a or b or c"."""
    words = map(str, items)
    return reduce(lambda others, last: later("{others} or {last}", others=others, last=last), words)


def both(items: Iterable[object]) -> str:
    """As `later`, for "a and b and c"."""
    words = map(str, items)
    return reduce(
        lambda others, last: later("{others} and {last}", others=others, last=last), words
    )


def capital(text: str) -> str:
    """With its first letter in upper case, and the others as they are."""
    return text[:1].upper() + text[1:]


class _Filler(string.Formatter):
    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, Name):
            return format(name(value), spec)
        if isinstance(value, grammar.Noun):
            return grammar.inflected(value, spec)
        if isinstance(value, list | tuple):
            return listed(self.format_field(item, spec) for item in value)
        if isinstance(value, BaseException):
            return self.format_field(reason(value), spec)
        if isinstance(value, Shown) and french():
            return say("a huge number") if value == HUGE else grammar.quoted(value)
        if isinstance(value, str):
            said = translated(value) if isinstance(value, Phrase) else value
            return grammar.inflected(grammar.Noun(said), spec)
        if "|" in spec:
            return spec.split("|")[not _takes_first(value)]
        return digits(format(value, spec)) if isinstance(value, Real) else format(value, spec)


def _takes_first(value: Any) -> bool:
    """True, or a count that takes the singular: in French, anything under two."""
    if isinstance(value, bool) or not isinstance(value, SupportsFloat):
        return bool(value)
    return abs(float(value)) < 2 if french() else abs(float(value)) == 1
