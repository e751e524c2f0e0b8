"""What `load` gives back for a verb other than `run` and `exact`."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.reporting.results.base import Measured
from sim.reporting.text import phrases, terminal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.core.store.loading import Kept

_MOST_BARS = 30


class Stored(Measured):
    """A verb's answer as it was printed, with its rows."""

    def __init__(self, kept: Kept) -> None:
        self._kept = kept

    def to_dict(self) -> dict[str, Any]:
        return copy.deepcopy(self._kept.document)

    def plot(self) -> Figure:
        """A matplotlib figure of the first rows, with their intervals."""
        from sim.reporting import charts
        from sim.reporting.text.lookup import Lookup

        found, document = Lookup(self), self._kept.document
        rows = document["rows"][:_MOST_BARS]
        # A row's keys come before its metric.
        keys = [key for key in rows[0] if list(rows[0]).index(key) < list(rows[0]).index("metric")]
        names = [
            ", ".join(
                [*(phrases.value(row.get(key), key) for key in keys), phrases.metric(row["metric"])]
            )
            for row in rows
        ]
        shown = found.rows.head(len(rows)).assign(name=names)
        kinds = [
            language.say("rates") if a.percent else language.say("means") for a in shown["amount"]
        ]
        return charts.bars(
            shown.assign(kind=kinds),
            "name",
            panels="kind" if len(set(kinds)) > 1 else None,
            title=f"{phrases.experiment_name(document['experiment'])} (sim {self._kept.verb})",
            same_scale=False,
        )

    def _rates(self) -> frozenset[str]:
        return self._kept.rates

    def __repr__(self) -> str:
        printed = self._kept.texts.get(language.current()) or self._kept.texts["en"]
        return "\n".join(map(terminal.spelled, printed.split("\n")))

    def _repr_html_(self) -> str:
        from markupsafe import Markup

        from sim.reporting.html import display

        printed = Markup("<pre>{}</pre>").format(repr(self))  # only its text was kept
        return display.in_a_notebook(printed, display.picture(self.plot()))
