"""What `tune` gives back for a sweep."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import say
from sim.reporting.results.base import Measured
from sim.reporting.results.tuning import Tuning
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.estimates import laid_out, paragraph, signed, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Tunings(Measured):
    """One search for each cell. A row has the swept keys, the best values there, and a metric."""

    def __init__(self, swept: Sequence[Mapping[str, Any]], tunings: Sequence[Tuning]) -> None:
        self._cells = list(zip(swept, tunings, strict=True))

    @property
    def tunings(self) -> list[Tuning]:
        """Each cell's own result."""
        return [tuning for _, tuning in self._cells]

    @property
    def best(self) -> list[dict[str, Any]]:
        """For each cell: its swept keys, and the value found for each varied one."""
        return [{**swept, **tuning.best} for swept, tuning in self._cells]

    @property
    def reached(self) -> bool:
        """Whether every target is met in every cell."""
        return all(tuning.reached for tuning in self.tunings)

    def plot(self) -> Figure:
        """The best value in each cell, with the range that is as good."""
        from sim.reporting.charts import tuning_charts

        cells = {phrases.label(swept): own._tuned for swept, own in self._cells}
        return tuning_charts.searches(cells, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        documents = [tuning.to_dict() for tuning in self.tunings]
        cells = [Cell(dict(swept), tuning.experiment) for swept, tuning in self._cells]
        warnings = [said for tuning in self.tunings for said in tuning._tuned.warnings]
        pairs = list(zip(self.best, documents, strict=True))
        kept = ("reached", "as_good", "range", "favoured", "holds")
        head = provenance(cells, documents[0]["seed"], warnings)
        head["settings"] = {k: own for k, own in head["settings"].items() if k not in self.best[0]}
        return head | {
            "best": self.best,
            "reached": self.reached,
            "cells": [best | {k: own[k] for k in kept if k in own} for best, own in pairs],
            "targets": [best | target for best, own in pairs for target in own["targets"]],
            "rolled": sum(own["rolled"] for own in documents),
            "rows": [best | row for best, own in pairs for row in own["rows"]],
        }

    def __repr__(self) -> str:
        document, found = self.to_dict(), [tuning._tuned for tuning in self.tunings]
        columns = terminal.key_columns(self.best)
        for place, tuned in enumerate(found):
            for goal, figure in zip(tuned.goals, tuned.best.figures, strict=True):
                column = columns.setdefault(terms.goal(goal), [""] * len(found))
                column[place] = (signed if goal.figure.minus else written)(figure, goal.rate)
        columns[say("target::reached")] = [phrases.value(own.reached) for own in self.tunings]
        opening = say(
            "The target is reached in {n:,} of {cells:,} {cells:cell|cells}.",
            n=sum(own.reached for own in self.tunings),
            cells=len(found),
        )
        robust = say("These are means over plausible worlds.") * bool(found[0].worlds)
        parts = [
            terminal.title(found[0].experiment, self.best[0]),
            paragraph(opening, robust),
            terminal.table(columns, left=len(self._cells[0][0])),
        ]
        basis = say(
            "Each best value was measured on other dice than its search's; {rolled:,} trials in "
            "all; seed {seed}. ± gives the 95% interval.",
            rolled=document["rolled"],
            seed=str(document["seed"]),
        )
        return laid_out(parts, basis, document)
