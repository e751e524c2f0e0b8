"""The plots of `verdict`, of `errata`, and of `rank` for a battle."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sim.analysis.findings import Standing
from sim.analysis.worlds.quantities import EVEN, EVEN_WITHIN, favours
from sim.core.language import capital, name, say
from sim.core.running.intervals import Estimate
from sim.reporting.charts import style
from sim.reporting.charts.style import Canvas
from sim.reporting.charts.tuning_charts import note, scale, whiskers
from sim.reporting.text import verdict_text as words

if TYPE_CHECKING:
    from sim.analysis.worlds.causes import Cause
    from sim.analysis.worlds.errata import Erratum
    from sim.analysis.worlds.survey import Figures
    from sim.analysis.worlds.turning import Level
    from sim.analysis.worlds.verdict import Judged

_PALE_ORANGE, _GREEN, _PALE_GREEN = "#f0a875", "#4dbb9c", "#d5efe6"
_PALER_ORANGE, _PALE_BLUE = "#f8d9c0", "#bcdbee"
_BINS, _MOST_KEYS, _MOST_LEVELS, _MOST_CAUSES = 20, 3, 7, 8
_ROW = 0.19  # inches


@style.applied()
def worlds(judged: Judged, standing: Standing, head: Mapping[str, Any]) -> Canvas:
    """The worlds and the main keys' values share one axis. The causes have their own."""
    quantity, two_sides = judged.survey.quantity, len(judged.survey.quantity.among) == 2
    levels = [_thinned(own) for own in list(judged.levels.values())[:_MOST_KEYS]]
    telling = judged.has_causes and any(own.share.low > 0 for own in judged.causes)
    causes = judged.causes[: _MOST_CAUSES * telling]
    colours = {"": style.BAR}
    legend: dict[str, Artist] = {}
    if two_sides:
        colours = {favours(0, quantity): _PALE_ORANGE, EVEN: _GREEN, quantity.side: style.BAR}
        for side, colour in colours.items():
            who = say("verdict::even") if side == EVEN else name(side)
            share = words.percent(judged.figures.favoured[side].mean)
            legend[f"{who} {share}"] = Patch(color=colour)
    legend[say("mean")] = Line2D([], [], color=style.INK, linewidth=1.2)
    if judged.shipped:
        legend[say("with the default values")] = Line2D(
            [], [], color=style.INK, marker="v", ls="none"
        )
    if judged.weighed:
        legend[say("before the games")] = Line2D([], [], color=style.MUTED, linestyle=":")
    said = say(
        "{worlds:,} worlds, dice taken out; 95% intervals; {trials:,} trials in all",
        worlds=head["worlds"],
        trials=head["rolled"],
    )
    heights = [
        1.5,
        *(_ROW * len(own) for own in levels),
        *[1.5 * _ROW * len(causes)] * bool(causes),
    ]
    title = words.headline(judged, standing)
    figure = style.canvas(sum(heights) + 0.62 * len(heights), title, note(said, head), legend)
    panels = list(figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0])

    edges = _edges(judged, levels)
    _histogram(panels[0], judged, edges, colours)
    for axes, own in zip(panels[1:], levels, strict=False):
        _levels(axes, own)
    for number, axes in enumerate(panels[: 1 + len(levels)]):
        if two_sides:
            axes.axvspan(0.5 - EVEN_WITHIN, 0.5 + EVEN_WITHIN, color=_PALE_GREEN, zorder=0)
        mean = (judged.weighed.before if number and judged.weighed else judged.figures).mean
        axes.axvline(mean.mean, color=style.INK, linewidth=1.2 if number == 0 else 0.6)
        axes.set_xlim(edges[0] - np.ptp(edges) / 80, edges[-1] + np.ptp(edges) / 80)
        scale(axes.xaxis, quantity.rate, words.measure(quantity) * (number == 0))
    if causes:
        _causes(panels[-1], causes)
    return figure


def _thinned(levels: Sequence[Level]) -> Sequence[Level]:
    places = np.linspace(0, len(levels) - 1, min(len(levels), _MOST_LEVELS)).round()
    return [levels[int(place)] for place in places]


def _edges(judged: Judged, levels: Sequence[Sequence[Level]]) -> np.ndarray:
    if len(judged.survey.quantity.among) == 2:
        return np.linspace(0, 1, _BINS + 1)
    every = [judged.figures, judged.shipped, judged.weighed and judged.weighed.before]
    shown = [end for own in levels for level in own for end in level.mean]
    for own in filter(None, every):
        shown += [*own.mean, *map(own.spread.distribution.quantile, (0.002, 0.998))]
    low, high = min(shown), max(shown)
    return np.linspace(low, high if high > low else low + 1, _BINS + 1)


def _histogram(axes: Axes, judged: Judged, edges: np.ndarray, colours: Mapping[str, str]) -> None:
    def shares(figures: Figures) -> np.ndarray:
        values, weights = figures.spread.distribution
        return np.histogram(values.clip(edges[0], edges[-1]), edges, weights=weights)[0]

    middles, quantity = (edges[1:] + edges[:-1]) / 2, judged.survey.quantity
    painted = [colours.get("") or colours[favours(middle, quantity)] for middle in middles]
    axes.bar(middles, shares(judged.figures), np.diff(edges) * 0.92, color=painted)
    if judged.weighed:
        axes.stairs(shares(judged.weighed.before), edges, color=style.MUTED, ls=":", linewidth=1.4)
    if judged.shipped:
        on_top: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False}
        axes.plot([judged.shipped.mean.mean], [1.02], "v", color=style.INK, markersize=7, **on_top)
    scale(axes.yaxis, True, say("of the worlds"))
    axes.locator_params("y", nbins=4)


def _rows(axes: Axes, title: str, labels: Sequence[str]) -> None:
    axes.set_title(textwrap.fill(title, style.fitting(60)), size=9.5, pad=3)
    short = [
        textwrap.fill(label, style.fitting(36), max_lines=2, placeholder=" …") for label in labels
    ]
    axes.set_yticks(range(len(labels)), short, size=8.5)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)


def _levels(axes: Axes, levels: Sequence[Level]) -> None:
    mean, reach = whiskers([own.mean for own in levels])
    look = style.series(0, joined=False)
    axes.errorbar(mean, range(len(levels)), xerr=reach, elinewidth=1, markersize=4.5, **look)
    title = say("If {key} is…", key=words.called(levels[0].doubt))
    _rows(axes, title, [words.values(own) for own in levels])


def _causes(axes: Axes, causes: Sequence[Cause]) -> None:
    mean, reach = whiskers([own.share for own in causes])
    axes.barh(range(len(causes)), mean, 0.7, color="#c9ced3")
    axes.errorbar(mean, range(len(causes)), xerr=reach, fmt="none", ecolor=style.INK, elinewidth=1)
    labels = [words.label(own) if own.doubt else capital(words.label(own)) for own in causes]
    _rows(axes, say("Share of the spread"), labels)
    axes.set_xlim(-1 / 80, 1 + 1 / 80)
    scale(axes.xaxis, True, "")


@style.applied()
def errata(found: Mapping[str, Erratum], title: str, head: Mapping[str, Any]) -> Canvas:
    """`found` is by the name of each subject."""
    looks = [style.series(number, joined=False) for number in (1, 0)]
    legend: dict[str, Artist] = {
        say("as printed"): Line2D([], [], **looks[0]),
        say("with the change"): Line2D([], [], **looks[1]),
        say("nine worlds in ten"): Line2D([], [], color=_PALE_BLUE, linewidth=6),
        say("verdict::even"): Patch(color=_PALE_GREEN),
    }
    said = say(
        "{worlds:,} worlds, dice taken out; 95% intervals; {trials:,} trials in all",
        worlds=head["worlds"],
        trials=head["rolled"],
    )
    figure = style.canvas(0.4 * len(found) + 0.7, title, note(said, head), legend)
    axes = figure.subplots()
    for place, own in enumerate(found.values()):
        shown = [own.before, own.after][: 1 + bool(own.proposed)]
        for number, figures in enumerate(shown):
            y = place + 0.36 * (number - (len(shown) - 1) / 2)
            pale = (_PALER_ORANGE, _PALE_BLUE)[number]
            ends = [end.mean for end in figures.range]
            axes.plot(ends, [y, y], color=pale, linewidth=6, solid_capstyle="butt", zorder=1)
            mean, reach = whiskers([figures.mean])
            axes.errorbar(mean, [y], xerr=reach, elinewidth=1, **looks[number])
    axes.axvspan(0.5 - EVEN_WITHIN, 0.5 + EVEN_WITHIN, color=_PALE_GREEN, zorder=0)
    _rows(axes, "", list(found))
    axes.set_xlim(-1 / 80, 1 + 1 / 80)
    scale(axes.xaxis, True, words.measure(next(iter(found.values())).before.quantity))
    return figure


@style.applied()
def choices(
    scores: Mapping[str, Estimate],
    mixes: Mapping[str, Mapping[str, Estimate]],
    head: Mapping[str, Any],
) -> Canvas:
    """The first side's `scores`, by what was chosen; then each side's mix, by its name."""
    heights = [2 * _ROW * len(own) for own in (scores, *mixes.values())]
    said = note(say("{rolled:,} trials in all", rolled=head["rolled"]), head)
    figure = style.canvas(
        sum(heights) + 0.62 * len(heights), say("What each side should choose"), said
    )
    panels = figure.subplots(len(heights), height_ratios=heights)
    first = say("The {side}'s score", side=name(next(iter(mixes))))
    titles = [first, *(say("The {side}'s choices", side=name(side)) for side in mixes)]
    for axes, title, own in zip(panels, titles, (scores, *mixes.values()), strict=True):
        mean, reach = whiskers(list(own.values()))
        axes.barh(range(len(own)), mean, 0.6, color=style.BAR if own is scores else "#c9ced3")
        axes.errorbar(mean, range(len(own)), xerr=reach, fmt="none", ecolor=style.INK, elinewidth=1)
        _rows(axes, title, list(own))
        axes.set_xlim(0, 1 + 1 / 80)
        scale(axes.xaxis, True, "")
    panels[0].axvspan(0.5 - EVEN_WITHIN, 0.5 + EVEN_WITHIN, color=_PALE_GREEN, zorder=0)
    return figure
