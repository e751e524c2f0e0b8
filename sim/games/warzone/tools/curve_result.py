"""What `curve` gives back."""

from __future__ import annotations

import os
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.provenance import provenance
from sim.core.experiments.study import Study
from sim.core.experiments.sweep import Cell
from sim.core.language import say
from sim.reporting.results import saving, study_file
from sim.reporting.results.base import Measured, in_own_language
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.estimates import gap, laid_out, paragraph, plain, row, written
from sim.reporting.text.number_formats import span

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from sim.games.warzone.tools.curve import Curved, Rung

_EDITED = " *"


class Curve(Measured):
    """An environment's tables, edited. A row has its `level`'s new figure, on fresh dice, the one
    `wanted`, the one `before` the edits, and whether it is `reached`.
    """

    _endings = saving.WITH_STUDY

    def __init__(self, curved: Curved, seed: int, source: Study) -> None:
        self._curved = curved
        self._heading = study_file.heading(source)
        self._seed = seed
        self._edits = curved.ladder.changes({rung.level: rung.table for rung in curved.rungs})

    @property
    def reached(self) -> bool:
        """Whether every level is within the tolerance of its target."""
        return all(rung.reached for rung in self._curved.rungs)

    @property
    def experiment(self) -> Experiment:
        """The experiment with the new tables, for any other verb."""
        return self._curved.ladder.experiment.changed(self._edits)

    @in_own_language
    def table(self) -> pd.DataFrame:
        """The new tables, laid out like the rulebook's. A star marks what was edited."""
        import pandas as pd

        return pd.DataFrame(
            {"level": rung.level} | {part: "; ".join(rows) for part, rows in self._marked(rung)}
            for rung in self._curved.rungs
        )

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the new tables as a study that sweeps the levels (.toml), or the rows or plot."""
        if saving.ending(path) != saving.STUDY:
            return super().save(path)
        answer = {"environment": self._curved.ladder.environment, **self._edits}
        sweep = {"level": [rung.level for rung in self._curved.rungs]}
        note = f"{self._verdict()} {self._basis()}"
        return study_file.save(
            path, self.experiment, answer, note, self._heading | {"sweep": sweep}
        )

    def plot(self) -> Figure:
        """A matplotlib figure of each level's cost: today, wanted, and with the new tables."""
        from sim.reporting import charts
        from sim.reporting.text.amount import Amount
        from sim.reporting.text.lookup import rows_of

        curved, stand_in = self._curved, bool(self.to_dict()["stand_ins"])
        amounts = {}
        for rung in curved.rungs:
            for name, own in ((say("before"), rung.before), (say("edited"), rung.after)):
                amount = Amount(*own, curved.metric.rate, rung.trials, self._seed, stand_in)
                amounts[name, rung.level] = amount
            target = rung.goal.target
            wanted = Amount(target, target, target, curved.metric.rate)
            amounts[say("wanted"), rung.level] = wanted
        return charts.lines(
            rows_of(amounts, "tables", "level"),
            "level",
            by="tables",
            title=say(
                "{metric} at each level of the {environment}",
                metric=phrases.metric(curved.metric.name),
                environment=language.name(curved.ladder.environment),
            ),
            xlabel=say("level (harsher to the right)"),
            reverse=True,
        )

    def to_dict(self) -> dict[str, Any]:
        curved = self._curved
        rows = [
            {"level": rung.level}
            | row(curved.metric.name, rung.after, rung.trials)
            | {"wanted": rung.goal.target, "before": rung.before.mean, "reached": rung.reached}
            for rung in curved.rungs
        ]
        cells = [Cell({"level": rung.level}, curved.ladder.given) for rung in curved.rungs]
        return provenance(cells, self._seed, curved.warnings) | {
            "reached": self.reached,
            "tolerance": curved.rungs[0].goal.tolerance,
            "edits": self._edits,
            "tables": [{"level": rung.level} | rung.table.written() for rung in curved.rungs],
            "rolled": curved.rolled,
            "rows": rows,
        }

    def _marked(self, rung: Rung) -> list[tuple[str, list[str]]]:
        printed, new = self._curved.ladder.printed[rung.level].written(), rung.table.written()
        marked = {
            part: [terms.entry(own) + _EDITED * (own not in printed[part]) for own in rows]
            for part, rows in new.items()
        }
        kept = {own.partition(" ")[0] for own in new["automatic"]}
        dropped = [own.partition(" ")[0] for own in printed["automatic"]]
        marked["automatic"] += [
            say("({penalty} removed)", penalty=terms.entry(own)) + _EDITED
            for own in dropped
            if own not in kept
        ]
        return list(marked.items())

    def _verdict(self) -> str:
        curved = self._curved
        facts = {
            "metric": phrases.quoted(curved.metric.name),
            "within": gap(curved.rungs[0].goal.tolerance, curved.metric.rate),
        }
        if self.reached:
            return say(
                "With these tables, {metric} is within {within} of what is wanted at every level.",
                **facts,
            )
        return say(
            "With these tables, {metric} is within {within} of what is wanted at {n} "
            "{n:level|levels} of {all}. No edit found reaches {missed}.",
            n=sum(rung.reached for rung in curved.rungs),
            all=len(curved.rungs),
            missed=", ".join(str(rung.level) for rung in curved.rungs if not rung.reached),
            **facts,
        )

    def _basis(self) -> str:
        return say(
            "{count} trials a figure, on other dice than the search's; {rolled:,} in all; "
            "seed {seed}. ± gives the 95% interval.",
            count=span(rung.trials for rung in self._curved.rungs),
            rolled=self._curved.rolled,
            seed=self._seed,
        )

    def __repr__(self) -> str:
        rungs, rate = self._curved.rungs, self._curved.metric.rate
        figures = {
            say("level"): [str(rung.level) for rung in rungs],
            say("before"): [written(rung.before, rate) for rung in rungs],
            say("wanted"): [plain(rung.goal.target, rate) for rung in rungs],
            say("edited"): [written(rung.after, rate) for rung in rungs],
            say("verdict"): [say("reached" if rung.reached else "missed") for rung in rungs],
        }
        lines: list[tuple[str, ...]] = []
        for rung in rungs:
            columns = [rows for _, rows in self._marked(rung)]
            lines += [*zip_longest([str(rung.level)], *columns, fillvalue=""), ("",) * 4]
        titles = (say("level"), say("automatic"), say("penalties (d20)"), say("hazards (d20)"))
        tables = dict(zip(titles, zip(*lines[:-1], strict=True), strict=True))
        parts = [
            terminal.title(self._curved.ladder.given, ["level"]),
            paragraph(self._verdict()),
            terminal.table(figures),
            terminal.table(tables, left=4),
        ]
        star = say("A star marks an edit.")
        return laid_out(parts, f"{star} {self._basis()}", self.to_dict())
