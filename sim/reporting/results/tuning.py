"""What `tune` gives back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.goals import EVEN
from sim.analysis.measures import WIN, sign
from sim.core import language
from sim.core.experiments import outline
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import later, say, translated
from sim.core.running.intervals import Estimate
from sim.reporting.results import saving, study_file
from sim.reporting.results.base import Measured
from sim.reporting.results.verdict import summed_up
from sim.reporting.text import phrases, terminal, terms, verdict_text
from sim.reporting.text.estimates import (
    Row,
    assigned,
    gap,
    laid_out,
    paragraph,
    plain,
    row,
    signed,
    worth_showing,
    written,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.goals import Goal
    from sim.analysis.tune import Reading, Tuned
    from sim.core.experiments.experiment import Experiment
    from sim.core.experiments.study import Study

_HOLDS, _UNSURE = later("holds"), later("unsure")


class Tuning(Measured):
    """The values that come closest to the targets. Its rows were measured there, on fresh dice."""

    _endings = saving.WITH_STUDY

    def __init__(self, tuned: Tuned, source: Study) -> None:
        self._tuned = tuned
        self._heading = study_file.heading(source)

    @property
    def best(self) -> dict[str, Any]:
        """The value found for each key."""
        return dict(self._tuned.best.values)

    @property
    def reached(self) -> bool:
        """Whether every target is met within its tolerance."""
        return all(self._tuned.meets(self._tuned.best))

    @property
    def experiment(self) -> Experiment:
        """The experiment at the best values, for any other verb."""
        return self._tuned.experiment

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the experiment at the best values as a study file (.toml), or the rows or plot."""
        if saving.ending(path) != saving.STUDY:
            return super().save(path)
        note = f"{self._verdict()} {self._basis()}"
        goals = self._tuned.goals
        targets = (EVEN if goal.figure.minus else f"{goal.name}={goal.target:g}" for goal in goals)
        best = {key: value for key, value in self.best.items() if value is not None}
        tuning = outline.Tuning(best, " ".join(dict.fromkeys(targets)), self.reached)
        rest = self._heading | {"tuning": tuning._asdict()}
        return study_file.save(path, self.experiment, self.best, note, rest)

    def plot(self) -> Figure:
        """A matplotlib figure of the values tried, the target, and those as good as the best."""
        from sim.reporting.charts import tuning_charts

        return tuning_charts.search(self._tuned, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        tuned = self._tuned
        targets = [
            own | {"target": goal.target, "tolerance": goal.tolerance, "reached": met}
            for goal, own, met in zip(
                tuned.goals, self._figures(tuned.best), tuned.meets(tuned.best), strict=True
            )
        ]
        styles = [
            {"style": name} | own | {"verdict": _under_a_style(goal, figure)}
            for name, reading in tuned.styles.items()
            for goal, figure, own in zip(
                tuned.goals, reading.figures, self._figures(reading), strict=True
            )
        ]
        head = provenance([Cell({}, tuned.experiment)], tuned.plan.seed, tuned.warnings)
        head |= {"partial": False} | (summed_up(tuned.worlds) if tuned.worlds else {})
        return head | {
            "best": self.best,
            "reached": self.reached,
            "tolerance": max(goal.tolerance for goal in tuned.goals),
            "targets": targets,
            "as_good": {key: [r.values[key] for r in own] for key, own in tuned.as_good.items()},
            "as_good_rows": self._rows(self._as_good()),
            "styles": styles,
            "searched": self._rows(tuned.searched),
            "rolled": tuned.rolled,
            "rows": [row(name, own, tuned.best.trials) for name, own in tuned.metrics.items()],
        }

    def _figures(self, reading: Reading) -> list[Row]:
        pairs = zip(self._tuned.goals, reading.figures, strict=True)
        return [row(goal.name, figure, reading.trials) for goal, figure in pairs]

    def _rows(self, readings: Iterable[Reading]) -> list[Row]:
        return [reading.values | own for reading in readings for own in self._figures(reading)]

    def _as_good(self) -> list[Reading]:
        readings = [reading for own in self._tuned.as_good.values() for reading in own]
        return list({repr(reading.values): reading for reading in readings}.values())

    def _verdict(self) -> str:
        tuned = self._tuned
        figures = say("; ").join(
            say(
                "{metric} is {figure}, for a target of {target} within {tolerance}",
                metric=terms.goal(goal, phrases.quoted),
                figure=_written(goal, figure),
                target=plain(goal.target, goal.rate and not goal.figure.minus),
                tolerance=gap(goal.tolerance, goal.rate),
            )
            for goal, figure in zip(tuned.goals, tuned.best.figures, strict=True)
        )
        # With the keys as they are typed, since they are what the designer came for.
        best = f"{phrases.settings(self.best)} ({assigned(self.best)})"
        facts = {"best": best, "figures": figures}
        if self.reached:
            return say("Reached {best}: {figures}.", **facts)
        return say("Not reached. The closest is {best}: {figures}.", **facts)

    def _range(self) -> str:
        said = []
        for axis in self._tuned.axes:
            good = self._tuned.as_good[axis.name]
            own = [
                terminal.spelled((r.numbers if axis.numbers else r.values)[axis.name]) for r in good
            ]
            if len(set(own)) > 1:
                said.append(f"{axis.name}={('..' if axis.ordered else ',').join(own)}")
        if not said:
            return say("No neighbouring value does as well.")
        return say(
            "As good as the best{several: (one key at a time)|}: {values}.",
            several=len(self._tuned.axes) > 1,
            values=" ".join(said),
        )

    def _in_worlds(self) -> str:
        if not (worlds := self._tuned.worlds):
            return ""
        said = (
            say("These are means over plausible worlds.")
            + " "
            + say(
                "At the best, {metric} runs from {low} to {high} in nine worlds out of ten.",
                metric=verdict_text.measure(worlds.quantity),
                **verdict_text.ends(worlds, worlds.quantity.rate),
            )
        )
        if not worlds.favoured:
            return said
        share = verdict_text.figure(worlds.favoured[EVEN], rate=True)
        return f"{said} {say('The game is even in {share} of them.', share=share)}"

    def _table(self, labels: Mapping[str, list[str]], readings: list[Reading]) -> dict[str, Any]:
        figures = {
            terms.goal(goal): [_written(goal, reading.figures[number]) for reading in readings]
            for number, goal in enumerate(self._tuned.goals)
        }
        trials = [language.number(reading.trials, ",") for reading in readings]
        return {**labels, **figures, say("trials"): trials}

    def _styles(self) -> list[str]:
        tuned = self._tuned
        verdicts = {
            name: [_under_a_style(*pair) for pair in zip(tuned.goals, own.figures, strict=True)]
            for name, own in tuned.styles.items()
        }
        worst = {
            name: next((v for v in own if v not in (_HOLDS, _UNSURE)), max(own))
            for name, own in verdicts.items()
        }
        if not worst:
            return []
        failing = [name for name, verdict in worst.items() if verdict not in (_HOLDS, _UNSURE)]
        said = say("No style of play detectably misses the target:")
        if failing:
            styles = ", ".join(terms.value(name, "doctrine") for name in failing)
            said = say("The target is missed when the bots play {styles}:", styles=styles)
        labels = {say("every bot plays"): [terms.value(name, "doctrine") for name in worst]}
        columns = self._table(labels, list(tuned.styles.values()))
        columns[say("verdict")] = [*map(translated, worst.values())]
        return [paragraph(said), terminal.table(columns)]

    def _metrics(self) -> str:
        found = self._tuned.metrics
        metrics = {metric.name: metric for metric in self.experiment.metrics()}
        shown = worth_showing([*metrics.values()], [name for name in found if found[name].mean])
        labels = terminal.metric_columns(shown)
        means = [written(found[name], metrics[name].rate) for name in shown]
        return terminal.table(labels | {say("at the best"): means}, left=len(labels))

    def _basis(self) -> str:
        tuned, plan = self._tuned, self._tuned.plan
        return say(
            "{n:,} {n:trial|trials} at the best, on other dice than the search's; {rolled:,} "
            "in all, over {values:,} {values:value|values}; seed {seed}. ± gives the 95% "
            "interval.",
            n=tuned.best.trials,
            rolled=tuned.rolled,
            values=len(tuned.searched),
            seed=plan.seed,
        )

    def __repr__(self) -> str:
        good = self._as_good()
        labels = terminal.key_columns([reading.values for reading in good]) if good else {}
        parts = [
            terminal.title(self.experiment, self.best),
            paragraph(self._verdict(), self._range()),
            paragraph(self._in_worlds()),
            terminal.table(self._table(labels, good), left=len(labels)) if len(good) > 1 else "",
            *self._styles(),
            self._metrics(),
        ]
        return laid_out(parts, self._basis(), self.to_dict())


def _written(goal: Goal, figure: Estimate) -> str:
    return (signed if goal.figure.minus else written)(figure, goal.rate)


def _under_a_style(goal: Goal, figure: Estimate) -> str:
    if abs(figure.mean - goal.target) <= goal.tolerance:
        return _HOLDS
    way = sign(figure.low - goal.target, figure.high - goal.target)
    if way and goal.figure.minus:
        side = (goal.figure.term if way > 0 else goal.figure.minus).metric[len(WIN) :]
        return later("favours {side}", side=language.name(side))
    return (_UNSURE, later("too high"), later("too low"))[way]
