"""The one visual style of every plot: legible in print and to the colour-blind."""

import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from sim.core import language

INK, MUTED, FAINT = "#1c2630", "#56616c", "#e1e5e9"
# Okabe and Ito's palette. A series also has its own marker and dashes, which survive grey print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#3b3b3b", "#cc79a7", "#e69f00", "#56b4e9", "#999999")
BAR = "#4f9fd0"  # pale enough for a whisker to show on it
_MARKERS = "osD^vPX*"
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)))
SHADES = LinearSegmentedColormap.from_list("sim", ["#f6f9fc", "#8fc1e0", "#0072b2", "#07304f"])

WIDTH = 6.8  # inches: narrow, so that the text can still be read on a phone
_NARROW = 4.6  # inches: for half a page, a card or a phone
_HEADING = 62  # letters on a line
_width = ContextVar("width", default=WIDTH)

RC: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "white",
    "axes.formatter.use_mathtext": False,
    "axes.labelcolor": MUTED,
    "axes.prop_cycle": f"cycler('color', {list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "figure.facecolor": "white",
    "font.family": "DejaVu Sans",  # shipped with matplotlib, so every machine draws the same
    "font.size": 10,
    "grid.color": FAINT,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "savefig.dpi": 200,
    "text.color": INK,
    "text.parse_math": False,  # a unit may well be named "$5 squad$"
    "text.usetex": False,
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}


@contextmanager
def applied() -> Iterator[None]:
    """The style, within a `with` block or a function. The caller's own settings come back after."""
    with matplotlib.rc_context(RC):
        yield


@contextmanager
def narrowed() -> Iterator[None]:
    """Plots made in this block are narrower, with text of the same size."""
    token = _width.set(_NARROW)
    try:
        yield
    finally:
        _width.reset(token)


def fitting(count: int) -> int:
    """How many letters or ticks fit where `count` would on a plot of the usual width."""
    return round(count * _width.get() / WIDTH)


def series(number: int, joined: bool = True) -> dict[str, Any]:
    """How the series of this number is drawn, as arguments of `Axes.plot`."""
    return {
        "color": COLOURS[number % len(COLOURS)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "markerfacecolor": "white" if number % 2 else None,  # small shapes look alike in grey
        "markeredgewidth": 1.3 if number % 2 else 1,
        "linestyle": _DASHES[number % len(_DASHES)] if joined else "none",
    }


class Canvas(Figure):
    """A figure that keeps its style and language. Unknown to pyplot, it shows only once."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._lang = language.current()

    def draw(self, renderer: RendererBase) -> None:
        with applied(), language.speaking(self._lang):  # tick labels are only made now
            super().draw(renderer)

    def savefig(self, fname: Any, **options: Any) -> None:
        with applied(), language.speaking(self._lang):
            super().savefig(fname, **options)

    def retitle(self, title: str) -> None:
        """Replace the heading, with one that takes no more lines."""
        self.set_label(title)
        self.texts[0].set_text(textwrap.fill(title, fitting(_HEADING)))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return png(self), {"width": round(self.get_figwidth() * 100)}


def canvas(height: float, title: str, note: str, legend: Mapping[str, Artist] = {}) -> Canvas:
    """An empty figure, with `height` inches for axes between its heading and its footnote."""
    heading = textwrap.wrap(title, fitting(_HEADING), max_lines=4)
    footnote = textwrap.wrap(note, fitting(108))
    across = _legend_columns(list(legend))
    above = 0.1 + 0.23 * len(heading)
    top = above + 0.25 * -(-len(legend) // across)
    bottom = 0.1 + 0.15 * len(footnote)
    total = top + height + bottom
    with applied():
        layout = ConstrainedLayoutEngine(
            h_pad=0.08, rect=(0.005, bottom / total, 0.985, height / total)
        )
        figure = Canvas(figsize=(_width.get(), total), layout=layout)
        figure.set_label(title)
        figure.text(0.012, 1 - 0.06 / total, "\n".join(heading), size=12, weight="bold", va="top")
        figure.text(0.012, 0.05 / total, "\n".join(footnote), size=8, color=MUTED, va="bottom")
        if legend:
            figure.legend(
                list(legend.values()),
                list(legend),
                loc="upper left",
                bbox_to_anchor=(0.005, 1 - above / total),
                borderaxespad=0,
                columnspacing=1.4,
                handlelength=2.6,
                ncols=across,
            )
    return figure


def _legend_columns(names: Sequence[str]) -> int:
    """Those of the flattest legend that fits. matplotlib fills the first columns first."""
    for rows in range(1, len(names)):
        across = -(-len(names) // rows)
        columns = np.array_split([len(name) for name in names], across)
        if sum(column.max() + 8 for column in columns) <= fitting(78):
            return across
    return 1


def png(figure: Figure, dpi: int = RC["savefig.dpi"]) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi)
    return file.getvalue()
