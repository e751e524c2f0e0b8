"""What `run` and `exact` give back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sim.core.errors import InputError
from sim.core.experiments.provenance import names_in
from sim.core.language import later, metric_names
from sim.reporting.results.base import Measured
from sim.reporting.text import terminal

if TYPE_CHECKING:
    import pandas as pd
    from markupsafe import Markup
    from matplotlib.figure import Figure

    from sim.core.running.measurement import Measurement


class Result(Measured):
    """The figures of every cell of a run. Printing it gives the command line's table."""

    def __init__(self, measurement: Measurement) -> None:
        self._measurement, self._aliases = measurement, names_in(measurement.cells)
        reviews = (cell.experiment.review() for cell in measurement.cells)
        self._review = next(filter(None, reviews), None)

    @property
    def seed(self) -> int | None:
        return self._measurement.plan.seed if self._measurement.plan else None

    @property
    def settings(self) -> dict[str, Any]:
        """The value of every key that is not swept."""
        return dict(self._measurement.head()["settings"])

    @property
    def warnings(self) -> list[str]:
        return self._measurement.warnings()

    def summary(self) -> pd.DataFrame:
        """One row per cell and metric: swept keys, `metric`, `mean`, `low`, `high`, `trials`."""
        import pandas as pd

        return pd.DataFrame(self._measurement.rows())

    def distribution(self, metric: str) -> pd.DataFrame:
        """How often a metric took each value: swept keys, `value`, `count`, `share`.

        A metric with over 1,024 possible values is binned, and `value` is the middle of a bin.
        """
        import pandas as pd

        return pd.DataFrame(self._measurement.distribution(self._metric(metric)))

    def sample(self, n: int = 1000) -> pd.DataFrame:
        """The first `n` trials of each cell, one a row: swept keys, `trial`, then every metric.

        They are played again, on the run's own dice. To watch one, give `replay` this result's
        `seed` and the row's `trial`. A metric that has a swept key's name ends in `.result`.
        """
        from sim.reporting.results import sampling

        return sampling.first_trials(self._measurement, n)

    def plot(self, metric: str | None = None) -> Figure:
        """A matplotlib figure of every metric with its interval, or of one `metric` in detail.

        A notebook shows it; a script saves it, as in `result.save("odds.png")`.
        """
        from sim.reporting.charts import plots

        return plots.measurement(self, None if metric is None else self._metric(metric))

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        found, review = self._measurement, self._review
        reviewed = {review.field: review.rows(found)} if review else {}
        return found.head() | {"rows": list(found.rows())} | reviewed

    def _rates(self) -> set[str]:
        cells = self._measurement.cells
        return {m.name for cell in cells for m in cell.experiment.metrics() if m.rate}

    def _metric(self, typed: str) -> str:
        cells = self._measurement.cells
        known = {metric.name: 0 for cell in cells for metric in cell.experiment.metrics()}
        if found := metric_names.find(str(typed), known):
            return found
        raise InputError(later("metric {cause}", cause=metric_names.unknown(typed, known)))

    def __repr__(self) -> str:
        parts = self._review.parts(self._measurement) if self._review else []
        return terminal.measurement(self._measurement, parts)

    def _repr_html_(self) -> str:
        from sim.reporting.html import display, run_table

        if self._review:
            return display.result(self)
        return display.in_a_notebook(run_table.table(self), display.picture(self.plot()))

    def _in_a_report(self) -> Markup:
        from sim.reporting.html import display, run_table

        return display.body(self) if self._review else run_table.table(self, brief=True)
