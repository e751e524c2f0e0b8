"""What `check` gives back."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.experiments.provenance import provenance
from sim.core.language import digits, say
from sim.reporting.results.base import Measured
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.estimates import laid_out, paragraph, points, row, written
from sim.reporting.text.number_formats import span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.check import Checked, Finding

_SHOWN = 20  # settings
_WORTH_SEEING = 0.05  # of a rate


class Agreement(Measured):
    """Recorded games beside the model.

    A row has the model's prediction with its interval, then what was `observed` over its `games`,
    the range expected of so few, a `p_value`, and the smallest error that was `detectable`.
    """

    def __init__(self, checked: Checked, seed: int) -> None:
        self._checked = checked
        self._seed = seed

    @property
    def agrees(self) -> bool:
        """False if chance cannot explain the games. True does not prove the model right."""
        return all(finding.agrees for finding in self._checked.findings)

    def plot(self) -> Figure:
        """A matplotlib figure of what happened, over the range that the model expects."""
        from sim.reporting.charts import tuning_charts

        return tuning_charts.agreement(self._checked.findings, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        records, findings = self._checked.records, self._checked.findings
        rows = [
            row(own.metric.name, own.predicted, sum(part.trials for part in own.parts))
            | {"observed": own.observed, "games": own.games}
            | {"expected_low": own.expected[0], "expected_high": own.expected[1]}
            | {"p_value": own.p_value, "agrees": own.agrees, "detectable": own.detectable}
            for own in findings
        ]
        by_setting = [
            part.group.cell.swept
            | row(own.metric.name, part.predicted, part.trials)
            | {"observed": part.observed, "games": part.games}
            for own in findings
            for part in own.parts
        ]
        return provenance(
            [group.cell for group in records.groups], self._seed, self._checked.warnings
        ) | {
            "agrees": self.agrees,
            "games": sum(len(group.games) for group in records.groups),
            "by_setting": by_setting,
            "rows": rows,
        }

    def _verdict(self, games: int, worst: Finding) -> str:
        facts = {"n": games, "file": str(self._checked.records.path)}
        if not self.agrees:
            off = [
                phrases.quoted(own.metric.name) for own in self._checked.findings if not own.agrees
            ]
            said = say(
                "The {n:,} {n:game|games} of {file} {n:disagrees|disagree} with the model on "
                "{metrics}.",
                metrics=", ".join(off),
                **facts,
            )
            return paragraph(said)
        said = say("The {n:,} {n:game|games} of {file} {n:agrees|agree} with the model.", **facts)
        limit = say(
            "That is no proof: an error in {metric} smaller than {size} could well go unseen.",
            metric=phrases.quoted(worst.metric.name),
            size=_size(worst),
        )
        if worst.metric.rate and worst.detectable > _WORTH_SEEING:
            needed = float(f"{worst.games * (worst.detectable / _WORTH_SEEING) ** 2:.2g}")
            limit += " " + say(
                "To detect {size:g} points takes about {n:,.0f} games.",
                size=100 * _WORTH_SEEING,
                n=needed,
            )
        return paragraph(said, limit)

    def _by_setting(self, finding: Finding) -> list[str]:
        if len(finding.parts) < 2:
            return []
        parts, rate = sorted(finding.parts, key=lambda p: -p.games)[:_SHOWN], finding.metric.rate
        settings = terminal.key_columns([part.group.cell.swept for part in parts])
        columns = {
            say("games"): [language.number(part.games, ",") for part in parts],
            say("happened"): [_rough(part.observed, rate) for part in parts],
            say("model"): [written(part.predicted, rate) for part in parts],
        }
        heading = say(
            "{metric}, setting by setting{some:, in the {n} most played|}:",
            metric=phrases.quoted(finding.metric.name),
            some=len(finding.parts) > _SHOWN,
            n=_SHOWN,
        )
        return [paragraph(heading), terminal.table(settings | columns, left=len(settings))]

    def __repr__(self) -> str:
        head, findings = self.to_dict(), self._checked.findings
        first = self._checked.records.groups[0].cell
        columns = {
            say("metric"): [terms.metric(own.metric.name) for own in findings],
            say("games"): [language.number(own.games, ",") for own in findings],
            say("happened"): [_rough(own.observed, own.metric.rate) for own in findings],
            say("model"): [written(own.predicted, own.metric.rate) for own in findings],
            say("chance allows"): [_allowed(own) for own in findings],
            say("detectable"): [_size(own) for own in findings],
            say("verdict"): [say("agrees" if own.agrees else "disagrees") for own in findings],
        }
        rates = [own for own in findings if own.metric.rate]
        blindest = max(rates, key=lambda own: own.detectable, default=findings[0])
        worst = blindest if self.agrees else min(findings, key=lambda own: own.p_value)
        swept = [key for key, values in head["sweep"].items() if len(values) > 1]
        parts = [
            terminal.title(first.experiment, swept),
            self._verdict(head["games"], worst),
            terminal.table(columns),
            *self._by_setting(worst),
        ]
        basis = say(
            "{count} trials a setting, seed {seed}. ± and the range that chance allows are "
            "95% intervals. The verdict also goes setting by setting, and rejects a true "
            "model at most 1 time in 20. An error as large as the detectable one shows about "
            "4 times in 5.",
            count=span(own["trials"] for own in head["by_setting"]),
            seed=self._seed,
        )
        return laid_out(parts, basis, head)


def _rough(value: float, rate: bool) -> str:
    places = max(0, 2 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-6 else 0
    return digits(f"{100 * value:z.1f}%" if rate else f"{value:z,.{places}f}")


def _size(finding: Finding) -> str:
    rate = finding.metric.rate
    size = float(f"{100 * min(finding.detectable, 1) if rate else finding.detectable:.2g}")
    return points(language.number(size, "g"), size) if rate else language.number(size, "g")


def _allowed(finding: Finding) -> str:
    low, high = (_rough(end, finding.metric.rate) for end in finding.expected)
    return say("{low} to {high}", low=low, high=high)
