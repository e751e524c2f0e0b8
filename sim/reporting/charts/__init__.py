"""Charts of amounts, each with its intervals and a footnote that says what it rests on.

`rows` is a DataFrame with an `amount` column. The other arguments name its columns: `by` makes a
series of each value and `panels` a panel of each, in their order of appearance.
"""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.core.language import digits, say
from sim.reporting.charts import style
from sim.reporting.charts.style import Canvas
from sim.reporting.text import terminal
from sim.reporting.text.amount import Amount, basis

_MOST_MARKS = 25  # on one line; beyond, the band alone shows the intervals
_MOST_LABELS = 40


@style.applied()
def lines(
    rows: pd.DataFrame,
    x: str,
    *,
    title: str,
    by: str | None = None,
    panels: str | None = None,
    unit: str = "",
    xlabel: str | None = None,
    reverse: bool = False,
    xformat: str = "",
    same_scale: bool = True,
) -> Canvas:
    """Amounts along a numeric key. `reverse` runs it from high to low; `xformat` may be ".0%"."""
    series, count = _values(rows, by), len(_values(rows, panels))
    across = min(count, 2)
    height = 3.2 if count == 1 else 2.3 * -(-count // across) + 0.2
    figure = style.canvas(height, title, _note(rows), _legend(series, joined=True))
    for axes, panel in _panels(figure, rows, panels, across, sharey=same_scale):
        for number, name in enumerate(series):
            line = _where(panel, by, name).sort_values(x)
            mean, low, high = _ends(line)
            look = style.series(number)
            axes.fill_between(line[x], low, high, color=look["color"], alpha=0.2, linewidth=0)
            if len(line) <= _MOST_MARKS:
                axes.errorbar(line[x], mean, (mean - low, high - mean), elinewidth=1, **look)
            else:
                axes.plot(line[x], mean, **look, markevery=0.1)
        places = sorted(set(panel[x]))
        if len(places) <= 18 // across and np.ptp(places) <= 20 * min(np.diff(places), default=0):
            axes.set_xticks(places)
        else:
            whole = all(place == int(place) for place in places)
            axes.xaxis.set_major_locator(MaxNLocator(10 // across, integer=whole))
        axes.xaxis.set_major_formatter(_formatter(xformat))
        axes.xaxis.set_inverted(reverse)
        _name_x(axes, x if xlabel is None else xlabel, count)
        _value_axis(axes.yaxis, panel, unit if _starts_a_row(axes) else "")
        axes.axhline(0, color=style.MUTED, linewidth=0.8)
    return figure


@style.applied()
def bars(
    rows: pd.DataFrame,
    y: str,
    *,
    title: str,
    by: str | None = None,
    panels: str | None = None,
    unit: str = "",
    same_scale: bool = True,
    even: float | Mapping[Any, float] | None = None,
) -> Canvas:
    """Amounts by name: bars with their figures written beside them, or with `by`, marks.

    Bars start from zero, or from `even`, such as the 0.5 of a fair game. It may differ by panel.
    """
    series = _values(rows, by)
    names = [_values(_where(rows, panels, panel), y) for panel in _values(rows, panels)]
    alike = all(listed == names[0] for listed in names)
    across = min(len(names), 2) if alike and (by or len(rows) > 16) else 1
    heights = [len(listed) * max(0.25, 0.1 * len(series)) for listed in names[::across]]
    trim = 0.42 + 0.25 * bool(panels) + 0.2 * bool(unit)
    legend = _legend(series, joined=False)
    figure = style.canvas(sum(heights) + trim * len(heights) + 0.1, title, _note(rows), legend)
    # A panel's heading starts to the right of the names.
    room = min(66, 70 - max(len(_short(name)) for listed in names for name in listed) * 4 // 5)
    drawn = _panels(figure, rows, panels, across, room, sharex=same_scale, height_ratios=heights)
    for (axes, panel), listed in zip(drawn, names, strict=True):
        start = even.get(panel[panels].iloc[0], 0) if isinstance(even, Mapping) else even or 0
        for number, name in enumerate(series):
            marks = _where(panel, by, name)
            mean, low, high = _ends(marks)
            shift = (number - (len(series) - 1) / 2) * 0.7 / len(series)
            places = np.array([listed.index(value) for value in marks[y]]) + shift
            whiskers = (mean - low, high - mean)
            if by:
                look = style.series(number, joined=False)
                axes.errorbar(mean, places, xerr=whiskers, elinewidth=1.2, **look)
            else:
                axes.barh(places, mean - start, 0.68, start, color=style.BAR)
                _whiskers(axes, mean, places, marks, xerr=whiskers)
                for place, amount in zip(places, marks["amount"], strict=True):
                    _write(axes, str(amount), (max(amount.high, start), place))
        if by:
            for place in range(0, len(listed), 2):
                axes.axhspan(place - 0.5, place + 0.5, color="#f3f5f7", zorder=0, linewidth=0)
        else:  # room for the figures
            left, right = min(start, *_ends(panel)[1]), max(start, *_ends(panel)[2])
            axes.update_datalim([(right + (right - left) * 0.22 * across**1.7, 0)])
        axes.set_yticks(range(len(listed)), map(_short, listed))
        axes.set_ylim(len(listed) - 0.5, -0.5)
        axes.tick_params("y", length=0, labelleft=_starts_a_row(axes))
        axes.spines["left"].set_visible(False)
        axes.axvline(start, color=style.MUTED, linewidth=0.8)
        _value_axis(axes.xaxis, panel, unit, ticks=style.fitting(7) // across)
    return figure


@style.applied()
def columns(
    rows: pd.DataFrame, x: str, *, title: str, panels: str | None = None, xlabel: str | None = None
) -> Canvas:
    """A distribution: the share of trials at each value of `x`."""
    count = len(_values(rows, panels))
    across = 3 if count > 4 and count % 3 == 0 else min(count, 2)
    height = 3 if count == 1 else (2.9 - 0.4 * across) * -(-count // across)
    figure = style.canvas(height, title, _note(rows))
    places = np.unique(rows[x])
    width = 0.8 * min(np.diff(places), default=1)
    for axes, panel in _panels(figure, rows, panels, across, sharex=True, sharey=True):
        mean, low, high = _ends(panel)
        # The edge keeps a column visible where values lie closer together than a pixel.
        axes.bar(panel[x], mean, width, color=style.BAR, edgecolor=style.BAR)
        _whiskers(axes, panel[x], mean, panel, yerr=(mean - low, high - mean))
        whole, ticks = bool((places % 1 == 0).all()), style.fitting(16) // across
        axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=whole, min_n_ticks=1))
        axes.xaxis.set_major_formatter(_formatter())
        axes.tick_params(labelbottom=True)
        _name_x(axes, x if xlabel is None else xlabel, count)
        _value_axis(axes.yaxis, panel, say("share of trials") if _starts_a_row(axes) else "")
    return figure


@style.applied()
def grid(
    rows: pd.DataFrame,
    x: str,
    y: str,
    *,
    title: str,
    panels: str | None = None,
    xlabel: str | None = None,
) -> Canvas:
    """Amounts over two keys, as shades. Where they fit, the figures are written in."""
    across, down = _values(rows, x), _values(rows, y)
    written = len(across) <= 9 and len(down) <= _MOST_LABELS
    height = (0.38 if written else 0.2) * min(len(down), _MOST_LABELS) + 1.05
    figure = style.canvas(height * len(_values(rows, panels)), title, _note(rows))
    for axes, panel in _panels(figure, rows, panels, 1):
        at = pd.Index(down).get_indexer(panel[y]), pd.Index(across).get_indexer(panel[x])
        means = np.full((len(down), len(across)), np.nan)
        means[at] = _ends(panel)[0]
        image = axes.imshow(means, style.SHADES, aspect="auto", interpolation="nearest")
        least, most = min(0, np.nanmin(means)), np.nanmax(means) or 1
        image.set_clim(least, most)
        if written:
            for row, column, amount in zip(*at, panel["amount"], strict=True):
                ink = "white" if amount.mean - least > 0.55 * (most - least) else "black"
                said = str(amount).replace(" ", "\n")
                axes.text(column, row, said, color=ink, size=8.5, ha="center", va="center")
        else:
            widest: Amount = max(panel["amount"], key=lambda amount: amount.margin)
            bound = widest.margin * (100 if widest.percent else 1)
            said = say("widest interval: ±{bound:.2g}", bound=bound) if bound else ""
            _value_axis(figure.colorbar(image, ax=axes).ax.yaxis, panel, said)
        for axis, names, most in ((axes.xaxis, across, 12), (axes.yaxis, down, _MOST_LABELS)):
            step = -(-len(names) // most)
            axis.set_ticks(range(0, len(names), step), map(_short, names[::step]))
        _fit_columns(axes, 72 - max(len(_short(name)) for name in down), tall=len(down) > 12)
        axes.set_xlabel(x if xlabel is None else xlabel)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    return figure


def _fit_columns(axes: Axes, room: int, tall: bool) -> None:
    """Break or slant the names of a grid's columns, if they take more than `room` letters."""
    names = [label.get_text() for label in axes.get_xticklabels()]
    each = max(1, room // len(names))
    broken = [textwrap.wrap(name, each, break_long_words=False) or [""] for name in names]
    widths = [max(map(len, lines)) for lines in broken]
    if any(left + right > 2 * each for left, right in pairwise(widths)):
        axes.tick_params("x", labelrotation=30)
        for label in axes.get_xticklabels():
            label.set(ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(axes.get_xticks(), map("\n".join, broken))
        axes.tick_params(labeltop=tall)  # or the reader must look far down for a name


def _values(rows: pd.DataFrame, column: str | None) -> list[Any]:
    return list(dict.fromkeys(rows[column].tolist())) if column else [None]


def _where(rows: pd.DataFrame, column: str | None, value: Any) -> pd.DataFrame:
    return rows[rows[column] == value] if column else rows


def _ends(rows: pd.DataFrame) -> Any:
    """Three arrays: the means, and the low and high ends of their intervals."""
    ends = [(a.mean, min(a.low, a.mean), max(a.high, a.mean)) for a in rows["amount"]]
    return np.array(ends, float).reshape(-1, 3).T


def _short(name: Any, most: int = 40) -> str:
    said = digits(terminal.spelled(name)) if isinstance(name, float) else terminal.spelled(name)
    return said if len(said) <= most else f"{said[: most // 2 - 1]}…{said[-most // 2 :]}"


def _formatter(spec: str = "") -> FuncFormatter:
    """For the values of a key."""
    return FuncFormatter(lambda value, _: digits(format(value, spec or "z.10g")))


def _note(rows: pd.DataFrame) -> str:
    return basis(rows["amount"])


def _legend(series: Sequence[Any], joined: bool) -> dict[str, Line2D]:
    return {
        _short(name, 76): Line2D([], [], **style.series(number, joined))
        for number, name in enumerate(series)
        if name is not None
    }


def _panels(
    figure: Canvas,
    rows: pd.DataFrame,
    column: str | None,
    across: int,
    room: int = 66,
    **options: Any,
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    names = _values(rows, column)
    places = figure.subplots(-(-len(names) // across), across, squeeze=False, **options).ravel()
    for axes in places[len(names) :]:
        axes.remove()
    for axes, name in zip(places, names, strict=False):
        if column:
            axes.set_title(textwrap.fill(terminal.spelled(name), room // across, max_lines=3))
        yield axes, _where(rows, column, name)


def _starts_a_row(axes: Axes) -> bool:
    place = axes.get_subplotspec()
    return place is None or place.is_first_col()


def _name_x(axes: Axes, name: str, count: int) -> None:
    """Name the x axis, if none of the `count` panels lies under this one."""
    place = axes.get_subplotspec()
    if place is None or place.num1 + place.get_geometry()[1] >= count:
        axes.set_xlabel(name)


def _value_axis(axis: Axis, rows: pd.DataFrame, unit: str, ticks: int = 6) -> None:
    percent = all(amount.percent for amount in rows["amount"])
    factor, sign = (100, "%") if percent else (1, "")
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10]))

    def written(value: float, _: int) -> str:
        # The room left for labels may pass 100%, which no rate does.
        beyond = percent and value > 1.001 and _ends(rows)[2].max() <= 1.001
        plain = f"{value * factor:z,.10f}".rstrip("0").rstrip(".")  # never 5e-05
        return "" if beyond else digits(plain + sign)

    axis.set_major_formatter(FuncFormatter(written))
    axis.set_label_text(unit)
    axis.grid(True)


def _whiskers(axes: Axes, x: Any, y: Any, rows: pd.DataFrame, **errors: Any) -> None:
    if any(amount.trials for amount in rows["amount"]):
        caps = 2.5 if len(rows) <= _MOST_LABELS else 0
        axes.errorbar(x, y, fmt="none", ecolor=style.INK, elinewidth=1, capsize=caps, **errors)


def _write(axes: Axes, said: str, at: tuple[float, float]) -> None:
    axes.annotate(said, at, (5, 0), textcoords="offset points", size=8.5, va="center")
