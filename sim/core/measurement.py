"""What a run found: tallies, the rows that they give, and what they rest on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from sim.core import intervals, runner
from sim.core.batch import seed_key
from sim.core.errors import InputError
from sim.core.language import later
from sim.core.options import Plan
from sim.core.player import Player
from sim.core.provenance import provenance
from sim.core.sweep import Cell
from sim.core.tally import Tally


@dataclass(frozen=True)
class Measurement:
    """One tally per cell. With no plan, each tally holds every combination of dice once."""

    cells: Sequence[Cell]
    tallies: Sequence[Tally]
    plan: Plan | None

    def rows(self) -> Iterator[dict[str, Any]]:
        for cell, tally in zip(self.cells, self.tallies, strict=True):
            for column, metric in enumerate(cell.experiment.metrics()):
                row = cell.swept | {"metric": metric.name}
                if self.plan:
                    mean, low, high = intervals.estimate(tally, column, metric)
                    yield row | {"mean": mean, "low": low, "high": high, "trials": tally.trials}
                else:
                    odds = Fraction(tally.sums[column], tally.trials) / Fraction(metric.scale)
                    figures = dict.fromkeys(("mean", "low", "high"), float(odds))
                    yield row | figures | {"trials": None, "fraction": str(odds)}

    def distribution(self, name: str) -> Iterator[dict[str, Any]]:
        """How often the metric took each value that it ever took."""
        for cell, tally in zip(self.cells, self.tallies, strict=True):
            for column, metric in enumerate(cell.experiment.metrics()):
                if metric.name != name:
                    continue
                if metric.rate:
                    counts = {0: tally.trials - tally.sums[column], 1: tally.sums[column]}
                else:
                    histogram = tally.histograms[column]
                    values = histogram.values() / metric.scale
                    whole = metric.scale == 1 and not histogram.shift
                    listed = (values.astype(int) if whole else values).tolist()
                    pairs = zip(listed, histogram.counts.tolist(), strict=True)
                    counts = {value: count for value, count in pairs if count}
                for value, count in counts.items():
                    yield cell.swept | {
                        "value": value,
                        "count": count,
                        "share": count / tally.trials,
                    }

    def warnings(self) -> list[str]:
        said = (text for cell in self.cells for text in cell.experiment.warnings())
        return [*dict.fromkeys(said), *self._missed_precision()]

    def _missed_precision(self) -> list[str]:
        if not self.plan or not self.plan.precision:
            return []
        margins = [
            runner.margin(tally, cell.experiment.metrics())
            for cell, tally in zip(self.cells, self.tallies, strict=True)
        ]
        missed = sum(margin > self.plan.precision for margin in margins)
        text = later(
            "Precision ±{precision:g} was not reached in {missed:,} of {cells:,} cells: at "
            "the cap of {cap:,} trials the margin is up to ±{margin:.2g}. Allow more trials.",
            precision=self.plan.precision,
            missed=missed,
            cells=len(margins),
            cap=self.plan.trials,
            margin=max(margins),
        )
        return [text] if missed else []

    def head(self) -> dict[str, Any]:
        seed = self.plan.seed if self.plan else None
        return provenance(self.cells, seed) | {"warnings": self.warnings()}


def sample(
    cells: Sequence[Cell], plan: Plan, watch: runner.Watcher | None = None, purpose: str = ""
) -> Measurement:
    """Roll the cells' trials, all on the same dice. Each `purpose` has dice of its own."""
    key = seed_key(plan.seed, purpose)
    players = [partial(Player, cell.experiment, key) for cell in cells]
    return Measurement(cells, runner.run(players, plan, watch), plan)


def enumerate_exactly(cells: Sequence[Cell], watch: runner.Watcher | None = None) -> Measurement:
    def play(cell: Cell) -> Tally:
        tally = Player(cell.experiment, 0).exact_tally()
        if tally is None:
            name = cell.experiment.name
            raise InputError(f"{name} has too many outcomes for exact odds; sample it with run.")
        return tally

    return Measurement(cells, [runner.call(partial(play, cell), watch) for cell in cells], None)
