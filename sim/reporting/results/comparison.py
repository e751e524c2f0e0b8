"""What `compare` gives back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.measures import sign
from sim.analysis.variants import STUDY
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import capital, later, say, translated
from sim.reporting.results.base import Measured
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.estimates import (
    laid_out,
    paragraph,
    row,
    signed,
    worth_showing,
    written,
)
from sim.reporting.text.number_formats import span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.compare import Compared, Difference

_VERDICTS = (later("verdict::no detectable difference"), later("higher"), later("lower"))


class Comparison(Measured):
    """Each later variant less the first, on the same dice.

    A row has the later variant's keys, the difference with its interval, its `verdict`, the means
    `before` and `after`, and the `saving`: how many times the trials separate dice would need.
    """

    def __init__(self, compared: Compared, seed: int) -> None:
        self._compared = compared
        self._seed = seed

    def to_dict(self) -> dict[str, Any]:
        rows = [
            cell.swept
            | row(found.metric.name, found.change, found.trials)
            | {"verdict": _verdict(found), "before": found.before.mean, "after": found.after.mean}
            | {"saving": found.saving}
            for cell, differences in self._later()
            for found in differences
        ]
        cells = self._compared.cells
        head = provenance(cells, self._seed, self._compared.warnings)
        head |= {"partial": self._compared.partial, "paired": not self._compared.unpaired_seeds}
        return head | {"first": cells[0].swept, "rows": rows}

    def plot(self) -> Figure:
        """A matplotlib figure of the main differences."""
        from sim.reporting.charts import tuning_charts

        named = {
            (self._name(cell, number), found.metric.name): found
            for number, (cell, differences) in enumerate(self._later(), start=2)
            for found in _main(differences)
        }
        title = say(
            "{experiment}: change from “{first}”",
            experiment=phrases.experiment_name(self._compared.cells[0].experiment.name),
            first=self._name(None, 1),
        )
        return tuning_charts.differences(named, title, self.to_dict())

    def _later(self) -> Iterator[tuple[Cell, Sequence[Difference]]]:
        return zip(self._compared.cells[1:], self._compared.differences, strict=True)

    def _name(self, cell: Cell | None, number: int) -> str:
        swept = (cell or self._compared.cells[0]).swept
        if STUDY in swept and sum(c.swept[STUDY] == swept[STUDY] for c in self._compared.cells) < 2:
            return terminal.spelled(swept[STUDY])
        said = phrases.label(swept)
        return said if 0 < len(said) < 200 else say("variant {n}", n=number)

    def __repr__(self) -> str:
        first, head = self._compared.cells[0], self.to_dict()
        parts, hidden = [terminal.title(first.experiment, first.swept)], False
        for number, (cell, differences) in enumerate(self._later(), start=2):
            main = _main(differences)
            hidden |= len(main) < len(differences)
            heading = say(
                "“{variant}” against “{first}”. {changes}.",
                variant=self._name(cell, number),
                first=self._name(None, 1),
                changes=capital(_in_words(main)),
            )
            parts += [paragraph(heading), _table(main)]
        basis = say(
            "{count} trials a variant, on the same dice, seed {seed}. ± gives the 95% "
            "interval of each figure by itself, so 1 in 20 of the metrics that do not differ "
            "may seem to.",
            count=span(own["trials"] for own in head["rows"]),
            seed=self._seed,
        )
        if seeds := self._compared.unpaired_seeds:
            basis = say(
                "At least {count} trials a variant, from {n:seed|seeds} {seeds}. Stored trials "
                "cannot be paired, so ± is wider than if these settings were compared afresh.",
                count=span([min(own["trials"] for own in head["rows"])]),
                n=len(seeds),
                seeds=[str(seed) for seed in seeds],
            )
        if hidden:
            basis += " " + say("--json has every metric.")
        return laid_out(parts, basis, head)


def _verdict(found: Difference) -> str:
    return _VERDICTS[sign(found.change.low, found.change.high)]


def _main(differences: Sequence[Difference]) -> list[Difference]:
    seen = {found.metric.name for found in differences if found.before.mean or found.after.mean}
    main = worth_showing([found.metric for found in differences], seen)
    return [found for found in differences if found.metric.name in main] or list(differences)


def _in_words(differences: Sequence[Difference]) -> str:
    said = []
    for verdict in _VERDICTS[1:]:
        if moved := [
            phrases.metric(own.metric.name) for own in differences if _verdict(own) == verdict
        ]:
            said.append(terms.labelled(translated(verdict), ", ".join(moved)))
    return say("; ").join(said) or translated(_VERDICTS[0])


def _table(differences: Sequence[Difference]) -> str:
    return terminal.table(
        {
            say("metric"): [terms.metric(found.metric.name) for found in differences],
            say("before"): [written(found.before, found.metric.rate) for found in differences],
            say("after"): [written(found.after, found.metric.rate) for found in differences],
            say("difference"): [signed(found.change, found.metric.rate) for found in differences],
            say("verdict"): [translated(_verdict(found)) for found in differences],
        }
    )
