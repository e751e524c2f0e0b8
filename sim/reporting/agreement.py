"""What `check` gives back."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from sim.core.provenance import provenance
from sim.reporting import text
from sim.reporting.answer import Answer, counted, laid_out, paragraph, row, span, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.check import Checked, Finding

_SHOWN = 20  # settings
_WORTH_SEEING = 0.05  # of a rate


class Agreement(Answer):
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
        from sim.reporting import tuning_charts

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
        subject = f"The {counted(games, 'game')} of {self._checked.records.path}"
        ending = "s" * (games == 1)
        if not self.agrees:
            off = ", ".join(own.metric.name for own in self._checked.findings if not own.agrees)
            return paragraph(f"{subject} disagree{ending} with the model on {off}.")
        limit = (
            f"That is no proof: an error in {worst.metric.name} smaller than {_size(worst)} could "
            "well go unseen."
        )
        if worst.metric.rate and worst.detectable > _WORTH_SEEING:
            needed = float(f"{worst.games * (worst.detectable / _WORTH_SEEING) ** 2:.2g}")
            limit += f" To detect {100 * _WORTH_SEEING:g} points takes about {needed:,.0f} games."
        return paragraph(f"{subject} agree{ending} with the model.", limit)

    def _by_setting(self, finding: Finding) -> list[str]:
        if len(finding.parts) < 2:
            return []
        parts, rate = sorted(finding.parts, key=lambda p: -p.games)[:_SHOWN], finding.metric.rate
        settings = {
            key: [text.spelled(part.group.cell.swept[key]) for part in parts]
            for key in parts[0].group.cell.swept
        }
        figures = {
            "games": [f"{part.games:,}" for part in parts],
            "happened": [_rough(part.observed, rate) for part in parts],
            "model": [written(part.predicted, rate) for part in parts],
        }
        some = f", in the {_SHOWN} most played" * (len(finding.parts) > _SHOWN)
        heading = paragraph(f"{finding.metric.name}, setting by setting{some}:")
        return [heading, text.table(settings | figures, left=len(settings))]

    def __repr__(self) -> str:
        head, findings = self.to_dict(), self._checked.findings
        first = self._checked.records.groups[0].cell
        columns = {
            "metric": [own.metric.name for own in findings],
            "games": [f"{own.games:,}" for own in findings],
            "happened": [_rough(own.observed, own.metric.rate) for own in findings],
            "model": [written(own.predicted, own.metric.rate) for own in findings],
            "chance allows": [
                " to ".join(_rough(end, own.metric.rate) for end in own.expected)
                for own in findings
            ],
            "detectable": [_size(own) for own in findings],
            "verdict": ["agrees" if own.agrees else "disagrees" for own in findings],
        }
        rates = [own for own in findings if own.metric.rate]
        blindest = max(rates, key=lambda own: own.detectable, default=findings[0])
        worst = blindest if self.agrees else min(findings, key=lambda own: own.p_value)
        swept = [key for key, values in head["sweep"].items() if len(values) > 1]
        parts = [
            text.title(first.experiment, swept),
            self._verdict(head["games"], worst),
            text.table(columns),
            *self._by_setting(worst),
        ]
        basis = (
            f"{span(own['trials'] for own in head['by_setting'])} trials a setting, seed "
            f"{self._seed}. ± and the range that chance allows are 95% intervals. The verdict also "
            "goes setting by setting, and rejects a true model at most 1 time in 20. An error as "
            "large as the detectable one shows about 4 times in 5."
        )
        return laid_out(parts, basis, head)


def _rough(value: float, rate: bool) -> str:
    places = max(0, 2 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-6 else 0
    return f"{100 * value:z.1f}%" if rate else f"{value:z,.{places}f}"


def _size(finding: Finding) -> str:
    if finding.metric.rate:
        return f"{float(f'{100 * min(finding.detectable, 1):.2g}'):g} points"
    return f"{float(f'{finding.detectable:.2g}'):g}"
