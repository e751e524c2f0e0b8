"""A run's trials, one a row."""

import pandas as pd

from sim.core.errors import InputError
from sim.core.experiments.options import whole_number
from sim.core.experiments.provenance import Shelved
from sim.core.experiments.sweep import Cell
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.measurement import Measurement
from sim.core.running.trials import TrialRunner

_MOST_ROWS = 1_000_000


def first_trials(found: Measurement, n: int) -> pd.DataFrame:
    """A cell that had fewer than `n` trials gives all of them."""
    if found.plan is None:
        raise InputError(later("An exact result has no trials; sample one from run."))
    stored: object = found.cells[0].experiment
    if isinstance(stored, Shelved):
        raise InputError(
            later(
                "A stored result keeps totals, not trials. Run its settings again with seed "
                "{seed}, and sample that.",
                seed=str(found.plan.seed),
            )
        )
    most = whole_number("n", n, 1, max(1, _MOST_ROWS // len(found.cells)))
    frames = [
        _of_a_cell(cell, found.plan.seed, min(most, tally.trials))
        for cell, tally in zip(found.cells, found.tallies, strict=True)
    ]
    return pd.concat(frames, ignore_index=True)


def _of_a_cell(cell: Cell, seed: int, count: int) -> pd.DataFrame:
    runner = TrialRunner(cell.experiment, seed_key(seed))
    columns = {key: [value] * count for key, value in cell.swept.items()}
    columns["trial"] = list(range(count))
    for metric, values in zip(runner.metrics, runner.first_rows(count).T, strict=True):
        name = f"{metric.name}.result" if metric.name in columns else metric.name
        columns[name] = values.astype(int) if metric.scale == 1 else values / metric.scale
    return pd.DataFrame(columns)
