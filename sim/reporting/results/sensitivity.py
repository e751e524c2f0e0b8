"""What `sensitivity` gives back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.nudges import Nudge
from sim.core import language
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import say
from sim.reporting.results.base import Measured
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.estimates import assigned, laid_out, paragraph, points, row, signed, written
from sim.reporting.text.number_formats import span
from sim.reporting.text.wording import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.sensitivity import Conclusion, Effect, Sensitive

NO_EFFECT = "no detectable effect"
_SHOWN = 25
_NAMED = 12  # keys with no effect; beyond, they are only counted


class Sensitivity(Measured):
    """The effect of each small change to the rules, the largest first.

    A row has the `key`, its `usual` value, the `value` tried, its `origin` and a `verdict`. The
    intervals are widened so that all of them hold at once, 95% of the time.
    """

    def __init__(self, found: Sensitive, seed: int) -> None:
        self._found = found
        self._seed = seed

    def plot(self) -> Figure:
        """A tornado plot of the keys whose effect could be detected."""
        from sim.reporting.charts import tuning_charts

        return tuning_charts.tornado(self._found, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        found, metric = self._found, self._found.metric.name
        rows = [
            found.cells[0].swept
            | _named(effect.nudge)
            | row(metric, effect.change, effect.trials)
            | {"usual": effect.nudge.usual, "origin": effect.nudge.origin}
            | {"verdict": (NO_EFFECT, "raises", "lowers")[effect.sign]}
            for effect in found.effects
        ]
        conclusions = [
            {
                "conclusion": self._claim(own, as_typed=True),
                "survives": not own.against and not own.unsure,
            }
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

    def _claim(self, conclusion: Conclusion, as_typed: bool = False) -> str:
        about, way = conclusion.about, conclusion.sign
        naming, cell = (str, assigned) if as_typed else (phrases.quoted, _quoted)
        metric = naming(self._found.metric.name)
        if isinstance(about, Nudge):
            does = (say("has no detectable effect on"), say("raises"), say("lowers"))[way]
            return f"{cell({about.key.name: about.value})} {does} {metric}"
        than = (
            say("is not detectably different from"),
            say("is higher than"),
            say("is lower than"),
        )[way]
        if isinstance(about, Cell):
            cells = {"cell": cell(about.swept), "first": cell(self._found.cells[0].swept)}
            return say("{metric} at {cell} {than} at {first}", metric=metric, than=than, **cells)
        return f"{metric} {than} {naming(about)}"

    def _readings(self) -> str:
        found, rate = self._found, self._found.metric.rate
        if not found.readings:
            return ""
        levels = sorted([found.usual, *(level for _, level in found.readings)])
        lines = [
            say(
                "Under {n:,} other {n:reading|readings} of the rules (one ruling at a time, on "
                "fresh dice), {metric} runs from {low} to {high}.",
                n=len(found.readings),
                metric=phrases.quoted(found.metric.name),
                low=written(levels[0], rate),
                high=written(levels[-1], rate),
            )
        ]
        for own in found.conclusions:
            fates = [say("overturned by {keys}", keys=_set(own.against))] * bool(own.against)
            fates += [say("undetectable with {keys}", keys=_set(own.unsure))] * bool(own.unsure)
            fate = say("; ").join(fates) or say("survives every reading of the rulings")
            facts = {"claim": self._claim(own), "change": signed(own.change, rate), "fate": fate}
            lines.append(say("- {claim} ({change}): {fate}.", **facts))
        if found.conclusions:
            lines.append(say("That covers rulings only: `sim verdict` also doubts the stand-ins."))
        return paragraph(*lines)

    def _no_effect(self, felt: Sequence[Effect]) -> str:
        found, moving = self._found, {effect.nudge.key.name for effect in felt}
        idle = [effect for effect in found.effects if effect.nudge.key.name not in moving]
        keys = list(dict.fromkeys(effect.nudge.key.name for effect in idle))
        lines = []
        if len(felt) > _SHOWN:
            lines.append(say("--json has {n:,} smaller {n:effect|effects}.", n=len(felt) - _SHOWN))
        if keys:
            bound = max(max(-effect.change.low, effect.change.high) for effect in idle)
            size = language.number(bound, ".2g")
            if found.metric.rate:
                size = points(language.number(100 * bound, ".2g"), 100 * bound)
            many = say("{n} keys, listed by --json", n=len(keys))
            named = ", ".join(keys) if len(keys) <= _NAMED else many
            lines.append(
                say("No detectable effect (at most {size}): {keys}.", size=size, keys=named)
            )
        if found.unread:
            lines.append(
                say("No rule reads {n:,} other {n:key|keys} in this game.", n=len(found.unread))
            )
        return paragraph(*lines)

    def __repr__(self) -> str:
        found, rate = self._found, self._found.metric.rate
        felt = [effect for effect in found.effects if effect.sign]
        shown = felt[:_SHOWN]
        columns = {
            say("key"): [terminal.spelled(effect.nudge.key.name) for effect in shown],
            say("change"): [
                " → ".join(map(terminal.spelled, (own.nudge.usual, own.nudge.value)))
                for own in shown
            ],
            say("origin"): [terms.origin(effect.nudge.origin) for effect in shown],
            say("effect"): [signed(effect.change, rate) for effect in shown],
        }
        opening = say(
            "{metric} is {usual}. Of {n:,} {n:change|changes} tried, {felt} detectably "
            "{felt:moves|move} it.",
            metric=phrases.quoted(found.metric.name),
            usual=written(found.usual, rate),
            n=len(found.effects),
            felt=len(felt),
        )
        parts = [
            terminal.title(found.cells[0].experiment),
            paragraph(opening),
            terminal.table(columns, left=3) if shown else "",
            self._no_effect(felt),
            self._readings(),
        ]
        trials = [effect.trials for effect in found.effects] or [found.usual_trials]
        basis = say(
            "{count} trials a change, on the same dice, seed {seed}. The effects' intervals "
            "allow for their number: all hold at once, 95% of the time. Numbers move by a "
            "tenth (whole ones by at least 1); tables do not.",
            count=span(trials),
            seed=self._seed,
        )
        return laid_out(parts, basis, self.to_dict())


def _named(nudge: Nudge) -> dict[str, Any]:
    return {"key": nudge.key.name, "value": nudge.value}


def _quoted(values: Mapping[str, Any]) -> str:
    return quoted(phrases.label(values))


def _set(nudges: Sequence[Nudge]) -> str:
    said = [_quoted({nudge.key.name: nudge.value}) for nudge in nudges]
    if len(said) <= 4:
        return ", ".join(said)
    return say("{some} and {n} more", some=", ".join(said[:3]), n=len(said) - 3)
