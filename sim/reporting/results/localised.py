"""A verb takes a language, and its result remembers it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Self, TypeVar

from sim.core import language

P = ParamSpec("P")
R = TypeVar("R")

_SHOWING = ("__repr__", "_repr_html_", "plot", "save")


class Spoken:
    """Prints, plots and saves in the language in which it was made. `to_dict` is always English."""

    _lang: str

    def __new__(cls, *given: Any, **named: Any) -> Self:
        made = super().__new__(cls)
        made._lang = language.current()
        return made

    def __init_subclass__(cls) -> None:
        for method in vars(cls).keys() & {*_SHOWING, "to_dict"}:
            setattr(cls, method, _speaking(vars(cls)[method], None if method in _SHOWING else "en"))


def in_own_language(method: Callable[P, R]) -> Callable[P, R]:
    """For any other method of a `Spoken` that gives words."""
    return _speaking(method, None)


def _speaking(method: Callable[..., R], lang: str | None) -> Callable[..., R]:
    @wraps(method)
    def spoken(self: Spoken, *given: Any, **named: Any) -> R:
        with language.speaking(lang or self._lang):
            return method(self, *given, **named)

    return spoken
