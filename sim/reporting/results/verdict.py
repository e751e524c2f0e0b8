"""What `verdict` gives back."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sim.analysis.findings import MOST, Standing, classify
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.running.intervals import Estimate
from sim.reporting.results import saving
from sim.reporting.results.base import Measured, in_own_language
from sim.reporting.text import verdict_text
from sim.reporting.text.estimates import laid_out, row

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.worlds.causes import Cause
    from sim.analysis.worlds.survey import Figures
    from sim.analysis.worlds.turning import Level
    from sim.analysis.worlds.verdict import Judged


class Verdict(Measured):
    """A metric over many plausible worlds. Its one row is the mean over all of them."""

    _endings = saving.WITH_PAGE

    def __init__(self, judged: Judged) -> None:
        self._judged = judged

    @property
    def range(self) -> tuple[float, float]:
        """The metric's 5th and 95th percentiles over the worlds, with the dice taken out."""
        low, high = self._judged.figures.range
        return low.mean, high.mean

    @property
    def favoured(self) -> dict[str, float]:
        """For a game: the share of the worlds that favour each side, and that are `even`."""
        shares = self._judged.figures.favoured.items()
        return {side: round(share.mean, 12) for side, share in shares}  # so that all of them is 1

    @property
    def holds(self) -> bool:
        """Whether one of those has 90% of the worlds."""
        return holds(self._judged.figures)

    @property
    def causes(self) -> list[dict[str, Any]]:
        """Each cause's share of the variance between worlds, the largest first."""
        return [_cause(own) for own in self._judged.causes]

    @property
    @in_own_language
    def sentences(self) -> list[str]:
        """Who is favoured, in what share of the worlds, and what that depends on."""
        return verdict_text.sentences(self._judged, self.standing())

    def standing(self, above: float | None = None, below: float | None = None) -> Standing:
        """Whether a claim `holds`, `depends` (`on` what), or has `too little evidence`.

        The claim is that the metric is `above` one figure, `below` another, or both. With neither,
        it is a game's verdict on who is favoured; or else that the metric is within a tenth of its
        mean.
        """
        judged, figures = self._judged, self._judged.figures
        causes = {own.name: own.share for own in judged.keys if own.share.low > 0}
        causes = causes or {own.name: own.share for own in judged.causes}
        if above is None and below is None:
            if figures.favoured:
                return classify(max(figures.favoured.values()), causes)
            above, below = sorted(figures.mean.mean * factor for factor in (0.9, 1.1))
        ends = -math.inf if above is None else above, math.inf if below is None else below
        return classify(figures.spread.within(*ends), causes)

    def plot(self) -> Figure:
        """The worlds, the figure at each value of the main keys, and the causes."""
        from sim.reporting.charts import verdict_charts

        return verdict_charts.worlds(self._judged, self.standing(), self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        judged, survey, standing = self._judged, self._judged.survey, self.standing()
        name, shipped = survey.quantity.name, judged.shipped
        head = provenance([Cell({}, survey.experiment)], survey.roller.plan.seed, judged.warnings)
        doubts = [
            {"key": key, "values": str(values), "group": own.group, "moves_with": own.key}
            for own in survey.doubts
            for key, values in own.members.items()
        ]
        return head | {
            "sentences": verdict_text.sentences(judged, standing),
            "kind": standing.kind,
            "depends_on": list(standing.on),
            **summed_up(judged.figures),
            "causes": self.causes,
            "turns": [_level(own) | {"favoured": own.favoured} for own in judged.turns],
            "levels": [_level(own) for listed in judged.levels.values() for own in listed],
            "shipped": shipped and row(name, shipped.mean, shipped.trials),
            "games": self._games(),
            "worlds": len(survey.draws),
            "refused": survey.refused,
            "undecided": survey.undecided,
            "doubts": doubts,
            "rolled": judged.rolled,
            "rows": [row(name, judged.figures.mean, judged.figures.trials)],
        }

    def _games(self) -> dict[str, Any] | None:
        judged, weighed = self._judged, self._judged.weighed
        if weighed is None:
            return None
        return {
            "games": verdict_text.games_in(weighed),
            "effective_worlds": judged.figures.spread.worlds,
            "narrowed": verdict_text.narrowed(judged.figures, weighed.before),
            "before": weighed.before.mean._asdict() | summed_up(weighed.before),
        }

    def _rates(self) -> list[str]:
        quantity = self._judged.survey.quantity
        return [quantity.name] * quantity.rate

    def __repr__(self) -> str:
        parts = verdict_text.parts(self._judged, self.standing())
        return laid_out(parts, verdict_text.basis(self._judged), self.to_dict())


def holds(figures: Figures) -> bool:
    return any(share.mean >= MOST for share in figures.favoured.values())


def summed_up(figures: Figures) -> dict[str, Any]:
    """The range, and for a game who is favoured; then the 95% intervals of those."""
    ends: Mapping[str, Estimate] = dict(
        zip(("range.low", "range.high"), figures.range, strict=True)
    )
    found: dict[str, Any] = {"range": [end.mean for end in figures.range]}
    if figures.favoured:
        found["favoured"] = {side: share.mean for side, share in figures.favoured.items()}
        found["holds"] = holds(figures)
    sampled = {**ends, **{f"favoured.{side}": own for side, own in figures.favoured.items()}}
    return found | {"intervals": [{"figure": k} | own._asdict() for k, own in sampled.items()]}


def _cause(cause: Cause) -> dict[str, Any]:
    share, low, high = cause.share
    found = {"cause": cause.name, "share": share, "low": low, "high": high}
    return found if cause.doubt else found | {"keys": [_cause(own) for own in cause.keys]}


def _level(level: Level) -> dict[str, Any]:
    where = {"key": level.doubt.key, "values": list(level.values)}
    return where | level.mean._asdict() | {"worlds": level.worlds}
