"""The plots of `compare`, `tune`, `sensitivity` and `check`."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.core.language import french, grammar, say
from sim.core.running.intervals import Estimate
from sim.reporting import charts
from sim.reporting.charts import style
from sim.reporting.charts.style import Canvas
from sim.reporting.text import phrases, terms
from sim.reporting.text.amount import Amount
from sim.reporting.text.estimates import written
from sim.reporting.text.lookup import rows_of
from sim.reporting.text.number_formats import span

if TYPE_CHECKING:
    from sim.analysis.check import Finding
    from sim.analysis.compare import Difference
    from sim.analysis.sensitivity import Effect, Sensitive
    from sim.analysis.tune import Reading, Tuned

Head = Mapping[str, Any]

_BLUE, _ORANGE, _GREEN = style.COLOURS[:3]
_PALE_ORANGE, _PALE_GREEN = "#f0a875", "#d5efe6"
_MOST_PANELS, _MOST_BARS = 8, 15


def note(said: str, head: Head) -> str:
    said = say("{said}, seed {seed}.", said=said, seed=head["seed"])
    return " ".join([said, say("Rests on stand-ins.")]) if head["stand_ins"] else said


def scale(axis: Axis, rate: bool, label: str, unit: str = "%") -> None:
    factor, unit = (100, unit) if rate else (1, "")
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
    local = grammar.digits if french() else str  # ticks are written later, as they are drawn
    axis.set_major_formatter(FuncFormatter(lambda value, _: local(f"{value * factor:z,.6g}{unit}")))
    axis.set_label_text(label)
    axis.grid(True)


def _in_points(what: str) -> str:
    return say("{what}, in percentage points", what=what)


def whiskers(estimates: Sequence[Estimate]) -> tuple[Any, Any]:
    """The means, and how far their intervals reach on each side."""
    mean, low, high = np.array(estimates, float).reshape(-1, 3).T
    return mean, np.maximum([mean - low, high - mean], 0)


def differences(found: Mapping[tuple[str, str], Difference], title: str, head: Head) -> Canvas:
    """`found` is by variant and metric."""
    variants = list(dict.fromkeys(variant for variant, _ in found))[:40]
    # A metric that never changed would have an empty panel.
    seen = [key for key, own in found.items() if own.change.mean]
    metrics = list(dict.fromkeys(metric for _, metric in seen or found))
    alone = len(variants) == 1
    amounts = {}
    for (variant, metric), own in found.items():
        if variant in variants and metric in metrics[: None if alone else _MOST_PANELS]:
            amount = Amount(*own.change, False, own.trials, head["seed"], bool(head["stand_ins"]))
            # Metrics share a scale only with their own kind.
            family, dot, _ = metric.partition(".")
            panel = phrases.family(family) if alone and dot else phrases.metric(metric)
            if own.metric.rate:
                panel = _in_points(say("rates") if alone else panel)
            amounts[panel, phrases.metric(metric) if alone else variant] = (
                amount.points if own.metric.rate else amount
            )
    rows = rows_of(amounts, "panel", "name")
    return charts.bars(rows, "name", panels="panel", title=title, same_scale=False)


@style.applied()
def search(tuned: Tuned, head: Head) -> Canvas:
    """A panel for each key and target, along the line that passes through the best."""
    panels = [(a, g) for a in range(len(tuned.axes)) for g in range(len(tuned.goals))]
    panels = panels[:_MOST_PANELS]
    across = min(len(panels), 2)
    down = -(-len(panels) // across)
    legend = {
        say("tried"): Line2D([], [], **style.series(0, joined=False)),
        say("value::best"): Line2D([], [], **style.series(1, joined=False)),
        say("target"): Patch(color=_PALE_GREEN),
        say("as good"): Patch(facecolor=style.FAINT, edgecolor=style.MUTED, linestyle=":"),
    }
    title = say(
        "Reached {best}" if head["reached"] else "Not reached; closest {best}",
        best=phrases.settings(head["best"]),
    )
    said = say(
        "95% intervals; {count} trials a value tried, and {n:,} fresh ones at the best",
        count=span(reading.trials for reading in tuned.searched),
        n=tuned.best.trials,
    )
    figure = style.canvas(3.2 if across == 1 else 2.4 * down, title, note(said, head), legend)
    places = figure.subplots(down, across, squeeze=False).ravel()
    for axes in places[len(panels) :]:
        axes.remove()
    for axes, (axis, goal) in zip(places, panels, strict=False):
        _search_panel(axes, tuned, axis, goal)
    return figure


def _search_panel(axes: Axes, tuned: Tuned, axis: int, number: int) -> None:
    key, ordered, goal = tuned.axes[axis].name, tuned.axes[axis].ordered, tuned.goals[number]
    line = [
        own for own in tuned.searched if {**own.values, key: 0} == {**tuned.best.values, key: 0}
    ]
    names = [phrases.value(own.values[key], key) for own in line]

    def place(reading: Reading) -> Any:
        value = reading.numbers[key] if tuned.axes[axis].numbers else reading.values[key]
        return value if ordered else names.index(phrases.value(value, key))

    axes.axhspan(
        goal.target - goal.tolerance, goal.target + goal.tolerance, color=_PALE_GREEN, zorder=0.3
    )
    axes.axhline(goal.target, color=_GREEN, linewidth=1)
    good = [place(own) for own in tuned.as_good[key]]
    for low, high in [(good[0], good[-1])] if ordered else [(n - 0.3, n + 0.3) for n in good]:
        axes.axvspan(low, high, facecolor=style.FAINT, edgecolor=style.MUTED, ls=":", zorder=0.2)
    for readings, series, size in ((line, 0, 3.5), ([tuned.best], 1, 7)):
        mean, reach = whiskers([own.figures[number] for own in readings])
        look = style.series(series, joined=False)
        axes.errorbar([*map(place, readings)], mean, reach, elinewidth=0.9, markersize=size, **look)
    if ordered:
        whole = all(isinstance(place(own), int) for own in line)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=whole, steps=[1, 2, 2.5, 5, 10]))
        if french():
            axes.xaxis.set_major_formatter(lambda value, _: grammar.digits(f"{value:z,.6g}"))
    else:
        axes.set_xticks(range(len(names)), names, rotation=90 * (len("".join(names)) > 30))
    axes.set_xlabel(phrases.key_name(key))
    scale(axes.yaxis, goal.rate, textwrap.fill(terms.goal(goal, phrases.metric), 28))


@style.applied()
def searches(cells: Mapping[str, Tuned], head: Head) -> Canvas:
    """A panel for each varied key. `cells` are by their label."""
    shown = list(cells.items())[: 2 * _MOST_BARS]
    varied = shown[0][1].axes[:3]
    legend = {
        say("target::reached"): Line2D([], [], **style.series(0, joined=False)),
        say("closest"): Line2D([], [], **style.series(1, joined=False)),
        say("as good"): Line2D([], [], color=style.FAINT, linewidth=7),
    }
    said = note(say("{rolled:,} trials in all", rolled=head["rolled"]), head)
    figure = style.canvas(0.3 * len(shown) + 0.8, say("The best value in each cell"), said, legend)
    panels = figure.subplots(1, len(varied), sharey=True, squeeze=False)[0]
    for axes, axis in zip(panels, varied, strict=True):
        for place, (_, tuned) in enumerate(shown):
            best, *good = (
                own.numbers[axis.name] if axis.ordered else phrases.value(own.values[axis.name])
                for own in (tuned.best, *tuned.as_good[axis.name])
            )
            if axis.ordered:
                axes.plot(good, [place] * len(good), color=style.FAINT, linewidth=7)
            missed = not all(tuned.meets(tuned.best))
            axes.plot([best], [place], **style.series(missed, joined=False))
        axes.set_xlabel(phrases.key_name(axis.name))
        if axis.ordered:
            scale(axes.xaxis, False, phrases.key_name(axis.name))
    panels[0].set_yticks(range(len(shown)), [textwrap.shorten(own, 40) for own, _ in shown])
    panels[0].set_ylim(len(shown) - 0.5, -0.5)
    return figure


@style.applied()
def tornado(found: Sensitive, head: Head, title: str = "") -> Canvas:
    by_key: dict[str, list[Effect]] = {e.nudge.key.name: [] for e in found.effects if e.sign}
    for effect in found.effects:
        by_key.get(effect.nudge.key.name, []).append(effect)
    shown, metric = list(by_key.items())[:_MOST_BARS], found.metric
    title = title or say(
        "What moves {metric}, which is {usual}",
        metric=phrases.quoted(metric.name),
        usual=written(found.usual, metric.rate),
    )
    said = say(
        "{shown} of the {keys} keys with a detectable effect. A bar is named by the value"
        " tried. Intervals hold all at once, 95% of the time; up to {n:,} trials a change",
        shown=len(shown),
        keys=len(by_key),
        n=max((effect.trials for effect in found.effects), default=0),
    )
    colours = {"rulebook": style.BAR, "ruling": _PALE_ORANGE, "stand-in": "#c9ced3"}
    colours["file"] = "#7fceb9"
    hatches = {"rulebook": "", "ruling": "///", "stand-in": "", "file": ".."}
    looks: dict[str, dict[str, Any]] = {
        origin: {"facecolor": colour, "hatch": hatches[origin], "edgecolor": "white"}
        for origin, colour in colours.items()
        if any(effects[0].nudge.origin == origin for _, effects in shown)
    }
    legend = {terms.origin(origin): Patch(**look) for origin, look in looks.items()}
    figure = style.canvas(0.44 * len(shown) + 0.9, title, note(said, head), legend)
    axes = figure.subplots()
    reach = max((max(-e.change.low, e.change.high) for _, own in shown for e in own), default=1)
    for place, (_, effects) in enumerate(shown):
        for rising in (False, True):
            side = [effect for effect in effects if (effect.change.mean > 0) == rising][:2]
            for rank, effect in enumerate(side):
                height = 0.8 / len(side)
                y = place - 0.4 + height * (rank + 0.5)
                mean, error = whiskers([effect.change])
                axes.barh(y, mean, height, **looks[effect.nudge.origin])
                axes.errorbar(mean, y, xerr=error, fmt="none", ecolor=style.INK, elinewidth=1)
                axes.annotate(
                    "" if _one_reading(effects) else phrases.value(effect.nudge.value),
                    (effect.change.high if rising else effect.change.low, y),
                    (4 if rising else -4, 0),
                    textcoords="offset points",
                    ha="left" if rising else "right",
                    va="center",
                    size=8,
                )
    labels = [
        phrases.label({key: own[0].nudge.value})
        if _one_reading(own)
        else terms.labelled(phrases.key_name(key), phrases.value(own[0].nudge.usual, key))
        for key, own in shown
    ]
    axes.set_yticks(
        range(len(shown)), [textwrap.fill(own, 44, max_lines=3) for own in labels], size=8.5
    )
    axes.set(xlim=(-1.55 * reach, 1.55 * reach), ylim=(max(len(shown), 1) - 0.5, -0.5))
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)
    axes.axvline(0, color=style.MUTED, linewidth=0.8)
    change = say("effect::change")
    scale(axes.xaxis, metric.rate, _in_points(change) if metric.rate else change, unit="")
    return figure


def _one_reading(effects: Sequence[Effect]) -> bool:
    """Whether a key has just one other value, whose words can then name the bar."""
    return len(effects) == 1 and isinstance(effects[0].nudge.value, str | bool)


@style.applied()
def agreement(findings: Sequence[Finding], head: Head) -> Canvas:
    shown = sorted(findings, key=lambda finding: finding.agrees)[: 2 * _MOST_PANELS]
    legend = {
        say("happened"): Line2D([], [], **style.series(1, joined=False)),
        say("model"): Line2D([], [], **style.series(0, joined=False)),
        say("chance allows"): Patch(color=style.FAINT),
    }
    title = say(
        "{n:,} {n:game|games} {agree:{n:agrees|agree}|{n:disagrees|disagree}} with the model",
        n=head["games"],
        agree=head["agrees"],
    )
    count = span(own["trials"] for own in head["by_setting"])
    said = say("95% intervals; {count} trials a setting", count=count)
    figure = style.canvas(0.85 * len(shown) + 0.1, title, note(said, head), legend)
    for axes, own in zip(figure.subplots(len(shown), squeeze=False)[:, 0], shown, strict=True):
        axes.axvspan(*own.expected, color=style.FAINT, zorder=0)
        mean, reach = whiskers([own.predicted])
        axes.errorbar(mean, -0.3, xerr=reach, **style.series(0, joined=False))
        axes.plot(own.observed, 0.3, **style.series(1, joined=False))
        verdict = say("agrees" if own.agrees else "disagrees")
        axes.set_title(terms.labelled(phrases.metric(own.metric.name), verdict))
        axes.set(yticks=[], ylim=(-1, 1))
        axes.spines["left"].set_visible(False)
        scale(axes.xaxis, own.metric.rate, "")
    return figure
