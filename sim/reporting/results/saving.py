"""Saving a result's rows or its plot."""

from __future__ import annotations

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sim.core.errors import InputError, shown
from sim.core.files import seals
from sim.core.language import later
from sim.reporting.results.localised import Spoken

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLES, PLOTS, STUDY = (".csv", ".xlsx", ".ods"), (".png", ".svg"), ".toml"
EXPORTS = TABLES + PLOTS
WITH_STUDY = (STUDY, *EXPORTS)  # for a search, whose answer can be played again


class Saved(Spoken, ABC):
    """A result that has rows and a plot."""

    _endings: ClassVar[tuple[str, ...]] = EXPORTS

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""

    @abstractmethod
    def plot(self) -> Figure:
        """A matplotlib figure."""

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the rows (.csv, .xlsx, .ods) or the plot (.png, .svg), by the name's ending."""
        from sim.reporting.results import exports

        file = destination(path, self._endings)
        kind, document = ending(file), self.to_dict()
        if kind in TABLES:
            content = exports.spreadsheet(file, document)
        else:
            picture, about = io.BytesIO(), {"Description": exports.description(document)}
            self.plot().savefig(picture, format=kind[1:], metadata=about)
            content = picture.getvalue()
        seals.write(file, content)
        return file

    def _repr_html_(self) -> str:
        from sim.reporting.html import display

        return display.result(self)


def ending(out: Any) -> str:
    return Path(out).suffix.lower() if isinstance(out, str | os.PathLike) else ""


def destination(out: Any, endings: Collection[str] = EXPORTS) -> Path:
    """Where a result can go. Call this before a long run too, so that it is not wasted."""
    kind = ending(out)
    if kind not in endings:
        named = os.fspath(out) if isinstance(out, os.PathLike) else out
        raise InputError(
            later(
                "cannot save as {named}: end the name in {choices}.",
                named=shown(named),
                choices=", ".join(endings),
            ),
            "out",
        )
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    seals.check(path)
    return path
