"""What `replay` gives back."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.core.experiments.experiment import Experiment
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import later, say
from sim.reporting.results.base import Answer
from sim.reporting.text import terminal, terms
from sim.reporting.text.narration import told

if TYPE_CHECKING:
    from sim.core.running.trials import Trace


class Replay(Answer):
    """One trial, roll by roll. Printing it gives the command line's log.

    Each of `events` has an `event` id, a `text`, a `depth` (0 and 1 are headings) and values of
    its own. `metrics` holds what this trial adds to a run.
    """

    def __init__(self, experiment: Experiment, seed: int, trial: int, trace: Trace) -> None:
        self._experiment = experiment
        self._left_out = trace.events_left_out
        self.seed = seed
        self.trial = trial
        self.events: list[dict[str, Any]] = trace.events
        self.metrics: dict[str, float] = trace.metrics

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        cut = later("The log is too long: its last {n:,} events are left out.", n=self._left_out)
        return provenance(
            [Cell({}, self._experiment)], self.seed, [cut] if self._left_out else []
        ) | {
            "trial": self.trial,
            "events": self.events,
            "metrics": self.metrics,
        }

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write one HTML page that needs no network, with pictures if the experiment has any."""
        from sim.reporting.html import replay_page

        file = replay_page.checked(path)
        replay_page.save(file, self._experiment, told(self.events), self._title(), self._notes())
        return file

    def _title(self) -> str:
        return say("Trial {trial} of seed {seed}", trial=self.trial, seed=self.seed)

    def _notes(self) -> list[str]:
        outcome = say("outcomes::, ").join(
            say("{metric} {value:.4g}", metric=terms.metric(own.name), value=self.metrics[own.name])
            for own in self._experiment.metrics()
            if not own.detail and (self.metrics[own.name] or "." not in own.name)
        )
        said = say("{trial}: {outcome}.", trial=self._title(), outcome=outcome)
        return terminal.footnotes(said, self.to_dict())

    def __repr__(self) -> str:
        top = min((event["depth"] for event in self.events), default=0)
        log = [
            "  " * (own["depth"] - top) + terminal.spelled(own["text"]) for own in told(self.events)
        ]
        notes = "\n".join(map(terminal.wrap, self._notes()))
        return "\n\n".join([terminal.title(self._experiment), "\n".join(log), notes])

    def _repr_html_(self) -> str:
        from sim.reporting.html import display

        return display.in_a_notebook(display.game(self))
