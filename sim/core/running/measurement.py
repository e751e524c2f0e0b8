"""What a run found: tallies, the rows that they give, and what they rest on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Plan
from sim.core.experiments.provenance import Shelved, provenance
from sim.core.experiments.sweep import Cell
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running import intervals, runner
from sim.core.running.ledger import Ledger
from sim.core.running.tally import Tally
from sim.core.running.trials import TrialRunner
from sim.core.running.work import Stopped, Watcher


@dataclass(frozen=True)
class Measurement:
    """One tally per cell. With no plan, each tally holds every combination of dice once."""

    cells: Sequence[Cell]
    tallies: Sequence[Tally]
    plan: Plan | None
    partial: str = ""  # if it stopped early, the warning that says how far it got

    def rows(self) -> Iterator[dict[str, Any]]:
        # What release 0.1 stored keeps the intervals that it printed.
        first: Experiment | Shelved = self.cells[0].experiment
        old = isinstance(first, Shelved) and first.manifest["version"].startswith("0.1.")
        for cell, tally in zip(self.cells, self.tallies, strict=True):
            for column, metric in enumerate(cell.experiment.metrics()):
                row = cell.swept | {"metric": metric.name}
                if self.plan:
                    mean, low, high = intervals.estimate(tally, column, metric, not old)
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
        return [*dict.fromkeys(said), *self._caveats()]

    def _caveats(self) -> list[str]:
        return [self.partial] if self.partial else self._missed_precision()

    def _missed_precision(self) -> list[str]:
        if not self.plan or not self.plan.precision:
            return []
        margins = [_margin(self.cells, number, tally) for number, tally in enumerate(self.tallies)]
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
        return provenance(self.cells, seed, self._caveats()) | {"partial": bool(self.partial)}


def _margin(cells: Sequence[Cell], number: int, tally: Tally) -> float:
    """What a precision bounds: the widest margin of any rate, or if there is none, of any mean."""
    metrics = cells[number].experiment.metrics()
    columns = [c for c, metric in enumerate(metrics) if metric.rate] or range(len(metrics))
    return max(intervals.estimate(tally, c, metrics[c]).margin for c in columns)


def so_far(
    cells: Sequence[Cell], tallies: Sequence[Tally | None], plan: Plan | None
) -> Measurement | None:
    """The cells that have any trial, marked as partial unless the plan is fulfilled."""
    played = [(cell, tally) for cell, tally in zip(cells, tallies, strict=True) if tally]
    if not played:
        return None
    left = len(cells) - len(played)
    if plan:
        left = Ledger(tallies, plan, partial(_margin, cells)).cells_left
    warning = later(
        "Partial result: stopped after {trials:,} {trials:trial|trials}, with {left:,} of "
        "{cells:,} {cells:cell|cells} unfinished.",
        trials=sum(tally.trials for _, tally in played),
        left=left,
        cells=len(cells),
    )
    begun, tallied = zip(*played, strict=True)
    return Measurement(begun, tallied, plan, warning if left else "")


def sample(cells: Sequence[Cell], plan: Plan, watch: Watcher | None = None) -> Measurement:
    """Roll the cells' trials, all on the same dice."""
    key = seed_key(plan.seed)
    recipes = [partial(TrialRunner, cell.experiment, key) for cell in cells]
    try:
        tallies = runner.run(recipes, plan, watch, partial(_margin, cells), range(len(cells)))
    except runner.Interrupted as stop:
        found = so_far(cells, stop.tallies, plan.bare())
        raise Stopped(found) if found else KeyboardInterrupt from None
    return Measurement(cells, tallies, plan.bare())


def _every_combination(experiment: Experiment) -> Tally:
    tally = TrialRunner(experiment, 0).exact_tally()
    if tally is None:
        name = experiment.name
        raise InputError(
            later("{name} has too many outcomes for exact odds; sample it with run.", name=name)
        )
    return tally


def enumerate_exactly(cells: Sequence[Cell], plan: Plan, watch: Watcher | None) -> Measurement:
    numbers, journal = range(len(cells)), plan.journal
    tallies = {n: kept for n in numbers if journal and (kept := journal.tally(n))}
    works = {
        n: partial(_every_combination, cells[n].experiment) for n in numbers if n not in tallies
    }
    tallies |= zip(works, runner.each([*works.values()], plan, watch), strict=True)
    if journal:
        journal.note(tallies)
    return Measurement(cells, [tallies[n] for n in numbers], None)
