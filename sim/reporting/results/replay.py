"""What `replay` gives back."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.measures import wins
from sim.core.experiments import catalogue
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.files import seals
from sim.core.language import capital, later, number, say
from sim.reporting.results.base import Answer, in_own_language
from sim.reporting.text import phrases, terminal
from sim.reporting.text.narration import told
from sim.reporting.text.wording import sentences

if TYPE_CHECKING:
    from sim.analysis.picking import Pick
    from sim.core.running.trials import Trace

_MOST_FIGURES = 6  # in the sentence that sums a trial up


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

        said = self._outcome(), self._chosen(), self._basis()
        return replay_page.page(self._experiment, told(self.events), *said)

    def _outcome(self) -> str:
        """How it ended: in the game's own words, or else by who won, or by what happened."""
        from sim.reporting.html import replay_page

        if said := replay_page.ending(told(self.events)):
            return said
        first, *others = (own for own in self._experiment.metrics() if not own.detail)
        if won := [own for own in wins(self._experiment) if self.metrics[own]]:
            return f"{capital(phrases.metric(won[0]))}."
        happened = [own for own in others if self.metrics[own.name]]
        shown = [*[first] * (not wins(self._experiment)), *happened][:_MOST_FIGURES] or [first]
        return say("In this game: {outcome}.", outcome=say("; ").join(map(self._figure, shown)))

    def _figure(self, metric: Metric) -> str:
        value = self.metrics[metric.name]
        if metric.name in catalogue.focus(self._experiment.name).shares:
            said = number(value, ".0%")
        else:
            said = phrases.value(bool(value) if metric.rate else round(value, 2))
        return say("{label}: {said}", label=phrases.metric(metric.name), said=said)

    def _basis(self) -> list[str]:
        """For the foot of a page, which itself says how the game went."""
        return terminal.footnotes(f"{self._title()}.", self.to_dict(), brief=True)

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

    def _notes(self) -> list[str]:
        shown = [
            say("{metric}: {value:.4g}", metric=phrases.metric(own.name), value=value)
            for own in self._experiment.metrics()
            if not own.detail
            if (value := self.metrics[own.name]) or "." not in own.name
        ]
        said = say("{trial}: {outcome}.", trial=self._title(), outcome=say("; ").join(shown))
        return terminal.footnotes(sentences(said, self._chosen()), self.to_dict())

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
