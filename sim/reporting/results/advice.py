"""What `advise` gives back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Plan
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import say
from sim.reporting.results.base import Measured
from sim.reporting.text import number_formats, terminal, terms
from sim.reporting.text.estimates import laid_out

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.advice import Prospect

_SHOWN = 12


class Advice(Measured):
    """Every legal action with its chance of winning. Printing it gives the command line's table.

    Each `action` has two rows: its chance of winning, and its `lead` over the best.
    `best` was chosen on other dice than those of the figures, so luck does not flatter it.
    """

    def __init__(
        self, experiment: Experiment, metric: str, prospects: Sequence[Prospect], plan: Plan
    ) -> None:
        self._experiment = experiment
        self._metric = metric
        self._prospects = prospects
        self._trials = plan.trials
        self._seed = plan.seed
        self.best = prospects[0].option

    def plot(self) -> Figure:
        """A matplotlib figure of the chance of winning after each of the best actions."""
        from sim.reporting import charts
        from sim.reporting.text.lookup import Lookup

        rows = Lookup(self).of(self._metric)[:_SHOWN]
        rows = rows.assign(action=rows["action"].map(terms.entry))
        return charts.bars(rows, "action", title=say("Chance of winning after each action"))

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        rows = [
            {"action": p.option, "metric": metric, **figure._asdict(), "trials": self._trials}
            for p in self._prospects
            for metric, figure in ((self._metric, p.chance), ("lead", p.lead))
        ]
        as_good = [prospect.option for prospect in self._prospects[1:] if not prospect.worse]
        head = provenance([Cell({}, self._experiment)], self._seed)
        return head | {"best": self.best, "as_good": as_good, "rows": rows}

    def __repr__(self) -> str:
        head, shown = self.to_dict(), self._prospects[:_SHOWN]
        leads = [number_formats.with_margin(*p.lead, True) for p in shown[1:]]
        columns = {
            say("action"): [terms.entry(p.option) for p in shown],
            terms.metric(self._metric): [
                number_formats.with_margin(*p.chance, True) for p in shown
            ],
            say("lead over the best"): ["", *leads],
        }
        verdict = [say("Best: {action}.", action=terms.entry(self.best))]
        if as_good := ", ".join(map(terms.entry, head["as_good"])):
            verdict.append(say("Not detectably worse: {actions}.", actions=as_good))
        basis = say(
            "{n:,} {n:trial|trials} an action, on other dice than chose the best, seed "
            "{seed}. ± gives the 95% interval. After this action, everyone plays their "
            "strategy.",
            n=self._trials,
            seed=self._seed,
        )
        if len(self._prospects) > len(shown):
            basis += " " + say("--json has all {n} actions.", n=len(self._prospects))
        parts = [
            terminal.title(self._experiment),
            terminal.wrap(" ".join(verdict)),
            terminal.table(columns),
        ]
        return laid_out(parts, basis, head)
