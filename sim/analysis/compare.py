"""What does a change do? Each later variant less the first, trial by trial on the same dice."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.analysis.measures import Figure, Term, change
from sim.analysis.samples import Roller, Sample, against_first
from sim.core.experiments.experiment import Metric
from sim.core.experiments.sweep import Cell
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.intervals import Estimate
from sim.core.running.work import Stopped

_SHARING = 8  # variants that are set against one playing of the first


class Difference(NamedTuple):
    metric: Metric
    change: Estimate
    before: Estimate
    after: Estimate
    trials: int
    saving: float | None  # how many times the trials that separate dice would need


class Compared(NamedTuple):
    cells: Sequence[Cell]
    differences: Sequence[Sequence[Difference]]  # for each cell but the first
    warnings: list[str]
    partial: bool = False
    unpaired_seeds: Sequence[int] = ()  # if they are results that were played apart


def compare(cells: Sequence[Cell], roller: Roller) -> Compared:
    first, *others = (cell.experiment for cell in cells)
    plan, names = roller.plan, [metric.name for metric in first.metrics()]
    size = 1 if plan.precision else _SHARING  # with a precision, each cell stops by itself
    placed = against_first(first, others, names, seed_key(plan.seed), size)
    samples = list(dict.fromkeys(sample for sample, _ in placed))
    roller.expected = plan.trials * (len(samples) + len(others))
    try:
        roller.complete(samples)
    except KeyboardInterrupt:
        begun = [number for number, (sample, _) in enumerate(placed) if sample.trials]
        if not begun:
            raise
        warning = later("Partial result: stopped before its last trial.")
        played = [cells[0], *(cells[1 + number] for number in begun)]
        differences = [_differences(*placed[number], names) for number in begun]
        raise Stopped(Compared(played, differences, [warning], partial=True)) from None
    differences = [_differences(sample, place, names) for sample, place in placed]
    return Compared(cells, differences, roller.shortfall(samples))


def _differences(sample: Sample, place: int, names: Sequence[str]) -> list[Difference]:
    return [_difference(sample, name, place) for name in names if Term(name, place) in sample.terms]


def _difference(sample: Sample, name: str, place: int) -> Difference:
    figure = change(name, place)
    paired = sample.variance(figure)
    return Difference(
        sample.terms[figure.term],
        sample.estimate(figure),
        sample.estimate(Figure(Term(name))),
        sample.estimate(Figure(figure.term)),
        sample.trials,
        sample.variance(figure, paired=False) / paired if paired else None,
    )
