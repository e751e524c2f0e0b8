"""What `curve` gives back."""

from __future__ import annotations

import os
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.provenance import provenance
from sim.core.experiments.study import Study
from sim.core.experiments.sweep import Cell
from sim.core.files import seals
from sim.core.language import later, metric_names, say
from sim.games.warzone.files import hazard_sheets
from sim.games.warzone.files.book_layout import BookLayout
from sim.games.warzone.files.saved_environments import for_a_page
from sim.games.warzone.tools.ladder import LEVELS
from sim.reporting.results import saving, study_file
from sim.reporting.results.base import Measured, in_own_language
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.estimates import gap, laid_out, paragraph, plain, row, written
from sim.reporting.text.number_formats import span

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from sim.games.warzone.tools.curve import Curved, Rung

_PAGES = (".html", ".htm")
ENDINGS = (*_PAGES, *saving.WITH_STUDY)

_EDITED = " *"


class Curve(Measured):
    """An environment's tables, edited. A row has its `level`'s new figure, on fresh dice, the one
    `wanted`, the one `before` the edits, and whether it is `reached`.
    """

    _endings = ENDINGS

    def __init__(self, curved: Curved, seed: int, source: Study) -> None:
        self._curved = curved
        self._heading = study_file.heading(source)
        self._seed = seed
        self._edits = curved.ladder.changes(curved.tables)

    @property
    def reached(self) -> bool:
        """Whether every level is within the tolerance of its targets."""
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
            {"level": int(span) if span.isdigit() else span}
            | {part: "; ".join(rows) for part, rows in self._marked(level)}
            for level, span in self._curved.ladder.spans.items()
        )

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the new tables as a page to print (.html), a spreadsheet or a study; or the plot.

        All but the plot can then be given as `environment`.
        """
        file, ending = saving.destination(path, ENDINGS), saving.ending(path)
        if ending in _PAGES:
            seals.write(file, self._page())
        elif ending in saving.TABLES:
            seals.write(file, self._spreadsheet(file))
        elif ending == saving.STUDY:
            answer = {"environment": self._curved.ladder.environment, **self._edits}
            note = " ".join([*map(self._verdict, self._curved.metrics), self._basis()])
            rest = self._heading | {"sweep": {"level": list(LEVELS)}}
            study_file.save(file, self.experiment, answer, note, rest)
        else:
            super().save(path)
        return file

    def _spreadsheet(self, file: Path) -> bytes:
        from sim.reporting.results import exports

        layout, document = BookLayout(self.experiment), self.to_dict()
        sheets = layout.sheets()
        if file.suffix.lower() != ".csv":
            return exports.spreadsheet(file, document, sheets)
        # A CSV file is one table, which programs read too: the book's columns join the figures.
        titles = sheets.pop(next(iter(sheets)))[0][1:]
        rows = []
        for printed in layout.rows():
            cells = dict(zip(titles, map("; ".join, printed.cells.values()), strict=True))
            for level in reversed(printed.levels):
                own = [row for row in document["rows"] if row["level"] == level] or [{}]
                rows += [{"level": level} | own[0] | cells, *own[1:]]
        return exports.spreadsheet(file, document | {"rows": rows}, sheets)

    def _page(self) -> str:
        from sim.reporting.html import markup

        layout, before = BookLayout(self.experiment), BookLayout(self._curved.ladder.experiment)
        was = {level: row.cells for row in before.rows() for level in row.levels}
        rows = [
            (
                row.label(),
                [
                    [(own, any(own not in was[n][part] for n in row.levels)) for own in entries]
                    for part, entries in row.cells.items()
                ],
            )
            for row in layout.rows()
        ]
        removed = [
            terms.labelled(span, terms.entry(own))
            for level, span in self._curved.ladder.spans.items()
            for own in self._dropped(level)
        ]
        body = markup.beside(
            __file__,
            "curve_page",
            title=layout.title(),
            rows=rows,
            removed=say("Removed: {limits}.", limits="; ".join(removed)) if removed else "",
            hazards=hazard_sheets.sheet(layout.hazards()),
            settings=terminal.title(self._curved.ladder.given, ["level"]),
            metrics=[(self._verdict(own), self._figures(own)) for own in self._curved.metrics],
            notes=terminal.footnotes(self._basis(), self.to_dict(), brief=True),
            environment=for_a_page(layout.tables),
            zip=zip,
        )
        return markup.document("plain", title=layout.title(), signature="{}", body=body)

    def plot(self, metric: str | None = None) -> Figure:
        """A matplotlib figure of each level's cost: today, wanted, and with the new tables.

        It shows the first `metric`, unless another is named.
        """
        from sim.reporting import charts
        from sim.reporting.text.amount import Amount
        from sim.reporting.text.lookup import rows_of

        curved, stand_in = self._curved, bool(self.to_dict()["stand_ins"])
        aimed = {own.name: own for own in curved.metrics}
        if not (id_ := metric_names.find(metric or next(iter(aimed)), aimed)):
            raise InputError(later("metric {cause}", cause=metric_names.unknown(metric, aimed)))
        amounts, rate = {}, aimed[id_].rate
        for rung in self._rungs(aimed[id_]):
            for name, own in ((say("before"), rung.before), (say("edited"), rung.after)):
                amounts[name, rung.level] = Amount(*own, rate, rung.trials, self._seed, stand_in)
            target = rung.goal.target
            amounts[say("wanted"), rung.level] = Amount(target, target, target, rate)
        return charts.lines(
            rows_of(amounts, "tables", "level"),
            "level",
            by="tables",
            title=say(
                "{metric} at each level of the {environment}",
                metric=phrases.metric(id_),
                environment=language.name(curved.ladder.environment),
            ),
            xlabel=say("level (harsher to the right)"),
            reverse=True,
        )

    def to_dict(self) -> dict[str, Any]:
        curved = self._curved
        rows = [
            {"level": rung.level}
            | row(rung.metric.name, rung.after, rung.trials)
            | {"wanted": rung.goal.target, "before": rung.before.mean, "reached": rung.reached}
            for rung in curved.rungs
        ]
        cells = [Cell({"level": level}, curved.ladder.given) for level in curved.tables]
        return provenance(cells, self._seed, curved.warnings) | {
            "reached": self.reached,
            "tolerance": curved.rungs[0].goal.tolerance,
            "tolerances": {rung.metric.name: rung.goal.tolerance for rung in curved.rungs},
            "edits": self._edits,
            "tables": [
                {"level": level, "span": curved.ladder.spans[level]} | table.written()
                for level, table in curved.tables.items()
            ],
            "rolled": curved.rolled,
            "rows": rows,
        }

    def _rungs(self, metric: Metric) -> list[Rung]:
        return [rung for rung in self._curved.rungs if rung.metric == metric]

    def _dropped(self, level: int) -> list[str]:
        printed, new = self._curved.ladder.printed[level], self._curved.tables[level]
        kept = {own.outcome for own in new.automatic}
        return [str(own).partition(" ")[0] for own in printed.automatic if own.outcome not in kept]

    def _marked(self, level: int) -> list[tuple[str, list[str]]]:
        printed = self._curved.ladder.printed[level].written()
        marked = {
            part: [terms.entry(own) + _EDITED * (own not in printed[part]) for own in rows]
            for part, rows in self._curved.tables[level].written().items()
        }
        marked["automatic"] += [
            say("({penalty} removed)", penalty=terms.entry(own)) + _EDITED
            for own in self._dropped(level)
        ]
        return list(marked.items())

    def _verdict(self, metric: Metric) -> str:
        rungs, spans = self._rungs(metric), self._curved.ladder.spans
        facts = {
            "metric": phrases.quoted(metric.name),
            "within": gap(rungs[0].goal.tolerance, metric.rate),
        }
        if missed := [spans[rung.level] for rung in rungs if not rung.reached]:
            return say(
                "With these tables, {metric} is within {within} of what is wanted at {n} "
                "{n:level|levels} of {all}. No edit found reaches {missed}.",
                n=len(rungs) - len(missed),
                all=len(rungs),
                missed=", ".join(missed),
                **facts,
            )
        if len(rungs) < len(LEVELS):
            return say(
                "With these tables, {metric} is within {within} of what is wanted in every band.",
                **facts,
            )
        return say(
            "With these tables, {metric} is within {within} of what is wanted at every level.",
            **facts,
        )

    def _basis(self) -> str:
        basis = say(
            "{count} trials a figure, on other dice than the search's; {rolled:,} in all; "
            "seed {seed}. ± gives the 95% interval.",
            count=span(rung.trials for rung in self._curved.rungs),
            rolled=self._curved.rolled,
            seed=self._seed,
        )
        banded = len(self._curved.tables) < len(LEVELS)
        return f"{say('A band is measured at its mildest level.')} {basis}" if banded else basis

    def _figures(self, metric: Metric) -> dict[str, list[str]]:
        rungs, rate = self._rungs(metric), metric.rate
        return {
            say("level"): [self._curved.ladder.spans[rung.level] for rung in rungs],
            say("before"): [written(rung.before, rate) for rung in rungs],
            say("wanted"): [plain(rung.goal.target, rate) for rung in rungs],
            say("edited"): [written(rung.after, rate) for rung in rungs],
            say("verdict"): [say("reached" if rung.reached else "missed") for rung in rungs],
        }

    def __repr__(self) -> str:
        lines: list[tuple[str, ...]] = []
        for level, levels in self._curved.ladder.spans.items():
            columns = [rows for _, rows in self._marked(level)]
            lines += [*zip_longest([levels], *columns, fillvalue=""), ("",) * 4]
        titles = (say("level"), say("automatic"), say("penalties (d20)"), say("hazards (d20)"))
        tables = dict(zip(titles, zip(*lines[:-1], strict=True), strict=True))
        parts = [terminal.title(self._curved.ladder.given, ["level"])]
        for metric in self._curved.metrics:
            parts += [paragraph(self._verdict(metric)), terminal.table(self._figures(metric))]
        parts.append(terminal.table(tables, left=4))
        star = say("A star marks an edit.")
        return laid_out(parts, f"{star} {self._basis()}", self.to_dict())
