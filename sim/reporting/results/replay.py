"""What `replay` gives back."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.measures import wins
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.files import seals
from sim.core.language import later, say
from sim.reporting.results.base import Answer, in_own_language
from sim.reporting.text import phrases, terminal
from sim.reporting.text.narration import told
from sim.reporting.text.wording import sentences

if TYPE_CHECKING:
    from sim.analysis.picking import Pick
    from sim.core.running.trials import Trace


class Replay(Answer):
    """One trial, roll by roll. Printing it gives the command line's log.

    Each of `events` has an `event` id, a `text`, a `depth` (0 and 1 are headings) and values of
    its own. `metrics` holds what this trial adds to a run.
    """

    def __init__(
        self,
        experiment: Experiment,
        seed: int,
        trial: int,
        trace: Trace,
        picked: Pick | None = None,
        warnings: Sequence[str] = (),
    ) -> None:
        self._picked = picked
        self._warnings = list(warnings)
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
            [Cell({}, self._experiment)], self.seed, self._warnings + [cut] * bool(self._left_out)
        ) | {
            "trial": self.trial,
            "events": self.events,
            "metrics": self.metrics,
        }

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write one HTML page that needs no network, with pictures if the experiment has any."""
        from sim.reporting.html import replay_page

        file = replay_page.checked(path)
        seals.write(file, self._page())
        return file

    @in_own_language
    def _page(self) -> str:
        from sim.reporting.html import replay_page

        notes = self._notes(brief=True)
        return replay_page.page(self._experiment, told(self.events), self._chosen(), notes)

    def _chosen(self) -> str:
        """Why this trial, if it was picked."""
        if self._picked is None:
            return ""
        facts = {"n": self._picked.alike, "games": self._picked.games}
        if self._picked.upset:
            return say("An upset: its winner won {n} of the first {games} games.", **facts)
        if not wins(self._experiment):
            return say("The most typical of the first {games} trials.", games=self._picked.games)
        return say("A typical game: {n} of the first {games} had this result.", **facts)

    def _title(self) -> str:
        return say("Trial {trial} of seed {seed}", trial=self.trial, seed=self.seed)

    def _notes(self, brief: bool = False) -> list[str]:
        """`brief` ones are for a page, which itself says how the game went."""
        if brief and any(event["event"] == "reason" for event in self.events):
            return terminal.footnotes(f"{self._title()}.", self.to_dict(), brief)
        shown = [
            say("{metric}: {value:.4g}", metric=phrases.metric(own.name), value=value)
            for own in self._experiment.metrics()
            if not own.detail
            if (value := self.metrics[own.name]) or "." not in own.name
        ]
        said = say("{trial}: {outcome}.", trial=self._title(), outcome=say("; ").join(shown))
        return terminal.footnotes(
            sentences(said, not brief and self._chosen()), self.to_dict(), brief
        )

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
