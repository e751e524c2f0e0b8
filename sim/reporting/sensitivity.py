"""What `sensitivity` gives back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.nudges import Nudge
from sim.core.provenance import provenance
from sim.core.sweep import Cell
from sim.reporting import text
from sim.reporting.answer import (
    Answer,
    assigned,
    counted,
    laid_out,
    paragraph,
    row,
    signed,
    span,
    written,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.sensitivity import Conclusion, Effect, Sensitive

NO_EFFECT = "no detectable effect"
_SHOWN = 25
_NAMED = 12  # keys with no effect; beyond, they are only counted


class Sensitivity(Answer):
    """The effect of each small change to the rules, the largest first.

    A row has the `key`, its `usual` value, the `value` tried, its `origin` and a `verdict`. The
    intervals are widened so that all of them hold at once, 95% of the time.
    """

    def __init__(self, found: Sensitive, seed: int) -> None:
        self._found = found
        self._seed = seed

    def plot(self) -> Figure:
        """A tornado plot of the keys whose effect could be detected."""
        from sim.reporting import tuning_charts

        return tuning_charts.tornado(self._found, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        found, metric = self._found, self._found.metric.name
        rows = [
            found.cells[0].swept
            | _named(effect.nudge)
            | row(metric, effect.change, effect.trials)
            | {"usual": effect.nudge.usual, "origin": effect.nudge.key.origin}
            | {"verdict": (NO_EFFECT, "raises", "lowers")[effect.sign]}
            for effect in found.effects
        ]
        conclusions = [
            {"conclusion": self._claim(own), "survives": not own.against and not own.unsure}
            | row(metric, own.change, own.trials)
            | {"against": [*map(_named, own.against)], "unsure": [*map(_named, own.unsure)]}
            for own in found.conclusions
        ]
        return provenance(found.cells, self._seed, found.warnings) | {
            "usual": row(metric, found.usual, found.usual_trials),
            "unread": found.unread,
            "conclusions": conclusions,
            "rolled": found.rolled,
            "rows": rows,
        }

    def _claim(self, conclusion: Conclusion) -> str:
        about, way, metric = conclusion.about, conclusion.sign, self._found.metric.name
        if isinstance(about, Nudge):
            does = (f"has {NO_EFFECT} on", "raises", "lowers")[way]
            return f"{_set([about])} {does} {metric}"
        than = ("not detectably different", "higher", "lower")[way]
        link = "than" if way else "from"
        if isinstance(about, Cell):
            first = assigned(self._found.cells[0].swept)
            return f"{metric} at {assigned(about.swept)} is {than} {link} at {first}"
        return f"{metric} is {than} {link} {about}"

    def _readings(self) -> str:
        found, rate = self._found, self._found.metric.rate
        if not found.readings:
            return ""
        levels = sorted([found.usual, *(level for _, level in found.readings)])
        lines = [
            f"Under {counted(len(found.readings), 'other reading')} of the rules (one ruling at a "
            f"time, on fresh dice), {found.metric.name} runs from {written(levels[0], rate)} to "
            f"{written(levels[-1], rate)}."
        ]
        for own in found.conclusions:
            fates = [f"overturned by {_set(own.against)}"] * bool(own.against)
            fates += [f"undetectable with {_set(own.unsure)}"] * bool(own.unsure)
            fate = "; ".join(fates) or "survives every reading"
            lines.append(f"- {self._claim(own)} ({signed(own.change, rate)}): {fate}.")
        return paragraph(*lines)

    def _no_effect(self, felt: Sequence[Effect]) -> str:
        found, moving = self._found, {effect.nudge.key.name for effect in felt}
        idle = [effect for effect in found.effects if effect.nudge.key.name not in moving]
        keys = list(dict.fromkeys(effect.nudge.key.name for effect in idle))
        lines = [f"--json has {counted(len(felt) - _SHOWN, 'smaller effect')}."] * (
            len(felt) > _SHOWN
        )
        if keys:
            bound = max(max(-effect.change.low, effect.change.high) for effect in idle)
            size = f"{100 * bound:.2g} points" if found.metric.rate else f"{bound:.2g}"
            named = (
                ", ".join(keys) if len(keys) <= _NAMED else f"{len(keys)} keys, listed by --json"
            )
            lines.append(f"{NO_EFFECT.capitalize()} (at most {size}): {named}.")
        if found.unread:
            lines.append(f"No rule reads {counted(len(found.unread), 'other key')} in this game.")
        return paragraph(*lines)

    def __repr__(self) -> str:
        found, rate = self._found, self._found.metric.rate
        felt = [effect for effect in found.effects if effect.sign]
        shown = felt[:_SHOWN]
        columns = {
            "key": [text.spelled(effect.nudge.key.name) for effect in shown],
            "change": [" → ".join(map(text.spelled, effect.nudge[1:])) for effect in shown],
            "origin": [effect.nudge.key.origin for effect in shown],
            "effect": [signed(effect.change, rate) for effect in shown],
        }
        opening = (
            f"{found.metric.name} is {written(found.usual, rate)}. Of "
            f"{counted(len(found.effects), 'change')} tried, {len(felt)} detectably "
            f"move{'s' * (len(felt) == 1)} it."
        )
        parts = [
            text.title(found.cells[0].experiment),
            paragraph(opening),
            text.table(columns, left=3) if shown else "",
            self._no_effect(felt),
            self._readings(),
        ]
        trials = [effect.trials for effect in found.effects] or [found.usual_trials]
        basis = (
            f"{span(trials)} trials a change, on the same dice, "
            f"seed {self._seed}. The effects' intervals allow for their number: all hold at once, "
            "95% of the time. Numbers move by a tenth (whole ones by at least 1); tables do not."
        )
        return laid_out(parts, basis, self.to_dict())


def _named(nudge: Nudge) -> dict[str, Any]:
    return {"key": nudge.key.name, "value": nudge.value}


def _set(nudges: Sequence[Nudge]) -> str:
    said = [assigned({nudge.key.name: nudge.value}) for nudge in nudges]
    return ", ".join(said) if len(said) <= 4 else f"{', '.join(said[:3])} and {len(said) - 3} more"
