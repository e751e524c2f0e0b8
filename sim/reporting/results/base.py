"""What every verb gives back: an `Answer`, which is `Measured` if it has rows and a plot."""

from __future__ import annotations

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, ParamSpec, Self, TypeVar

from sim.core import language
from sim.core.files import seals
from sim.reporting.results import saving

if TYPE_CHECKING:
    import pandas as pd
    from markupsafe import Markup
    from matplotlib.figure import Figure

P = ParamSpec("P")
R = TypeVar("R")

_SHOWING = ("__repr__", "_repr_html_", "plot", "save")


class Answer(ABC):
    """Prints, plots and saves in the language in which it was made. `to_dict` is always English."""

    _lang: str
    _aliases: dict[str, str]

    def __new__(cls, *given: Any, **named: Any) -> Self:
        made = super().__new__(cls)
        made._lang, made._aliases = language.current(), language.aliases()
        return made

    def __init_subclass__(cls) -> None:
        for method in vars(cls).keys() & {*_SHOWING, "to_dict"}:
            setattr(cls, method, _speaking(vars(cls)[method], None if method in _SHOWING else "en"))

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""

    @abstractmethod
    def __repr__(self) -> str:
        """The text that the command line prints."""


def in_own_language(method: Callable[P, R]) -> Callable[P, R]:
    """For any other method of an `Answer` that gives words."""
    return _speaking(method, None)


def _speaking(method: Callable[..., R], lang: str | None) -> Callable[..., R]:
    @wraps(method)
    def spoken(self: Answer, *given: Any, **named: Any) -> R:
        with language.speaking(lang or self._lang), language.naming({} if lang else self._aliases):
            return method(self, *given, **named)

    return spoken


class Measured(Answer):
    """An answer with rows of figures and a plot. A notebook shows its text, then the plot."""

    _endings: ClassVar[tuple[str, ...]] = saving.EXPORTS

    @property
    def seed(self) -> int | None:
        """The seed that was given or drawn. An exact result has none."""
        seed: int | None = self.to_dict()["seed"]
        return seed

    @property
    def warnings(self) -> list[str]:
        """What a reader must know, such as a precision that was not reached."""
        return list(self.to_dict()["warnings"])

    def summary(self) -> pd.DataFrame:
        """The `rows` of the JSON document."""
        import pandas as pd

        return pd.DataFrame(self.to_dict()["rows"])

    @abstractmethod
    def plot(self) -> Figure:
        """A matplotlib figure."""

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the rows (.csv, .xlsx, .ods) or the plot (.png, .svg), by the name's ending."""
        from sim.reporting.results import exports

        file = saving.destination(path, self._endings)
        kind, document = saving.ending(file), self.to_dict()
        if kind in saving.TABLES:
            content = exports.spreadsheet(file, document)
        elif kind in saving.PAGES:
            content = self._page().encode()
        else:
            picture, about = io.BytesIO(), {"Description": exports.description(document)}
            self.plot().savefig(picture, format=kind[1:], metadata=about)
            content = picture.getvalue()
        seals.write(file, content)
        return file

    def _repr_html_(self) -> str:
        from sim.reporting.html import display

        return display.result(self)

    def _page(self) -> str:
        from sim.reporting.html import display

        return display.page(self)

    def _in_a_report(self) -> Markup:
        from sim.reporting.html import display

        return display.body(self)
