"""What `errata` gives back."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.levers import Subjects
from sim.analysis.worlds.quantities import EVEN, EVEN_WITHIN, favours
from sim.core.experiments.provenance import provenance
from sim.core.files import seals
from sim.core.language import capital, later, name, say, translated
from sim.reporting.results import exports, saving
from sim.reporting.results.base import Measured, in_own_language
from sim.reporting.results.verdict import holds, summed_up
from sim.reporting.text import phrases, terminal, verdict_text
from sim.reporting.text.estimates import laid_out, paragraph, row

if TYPE_CHECKING:
    import pandas as pd
    from markupsafe import Markup
    from matplotlib.figure import Figure

    from sim.analysis.worlds.errata import Change, Erratum
    from sim.analysis.worlds.survey import Figures

MARKDOWN = ".md"
ENDINGS = (*saving.WITH_PAGE, MARKDOWN)
Columns = dict[str, list[str]]

_AS_PRINTED, _MENDED = later("even as printed"), later("made even")
_NEARER, _NOTHING_HELPS = later("brought nearer"), later("no single change helps")
_UNSURE = later("not detectably uneven")
_NONE = "–"


class Errata(Measured):
    """A proposal for each scenario or mission. A row is a side's share, before or after."""

    _endings = ENDINGS

    def __init__(
        self, errata: Sequence[Erratum], subjects: Subjects, worlds: int, seed: int, rolled: int
    ) -> None:
        self._errata, self._subjects = errata, subjects
        self._worlds, self._seed, self._rolled = worlds, seed, rolled

    @property
    def proposals(self) -> list[dict[str, Any]]:
        """For each `subject`: the `key`, its `printed` and `proposed` values, `before`, `after`."""
        return [
            {"subject": self._id(own)}
            | _change(own.proposed, own.after)
            | {"before": own.before.mean.mean, "before_low": own.before.mean.low}
            | {"before_high": own.before.mean.high, "outcome": _outcome(own), "tried": own.tried}
            | {"alternatives": [_change(other, other.figures) for other in own.alternatives]}
            for own in self._errata
        ]

    @in_own_language
    def table(self) -> pd.DataFrame:
        """The table for the book, in words."""
        import pandas as pd

        return pd.DataFrame(self._book())

    def _id(self, erratum: Erratum) -> str:
        return str(erratum.case.cell.swept[self._subjects.key])

    def _name(self, erratum: Erratum) -> str:
        return capital(phrases.value(self._id(erratum), self._subjects.key))

    def to_dict(self) -> dict[str, Any]:
        warnings = [
            later("{place}: {cause}", place=name(self._id(own)), cause=said)
            for own in self._errata
            for said in own.warnings
        ]
        proposals = self.proposals
        return provenance([own.case.cell for own in self._errata], self._seed, warnings) | {
            "proposals": proposals,
            "alternatives": [
                {"subject": own["subject"]} | other
                for own in proposals
                for other in own["alternatives"]
            ],
            "worlds": self._worlds,
            "rolled": self._rolled,
            "rows": [
                own.case.cell.swept | {"when": when} | row(at.quantity.name, at.mean, at.trials)
                for own in self._errata
                for when, at in (("before", own.before), ("after", own.after))
            ],
        }

    def _rates(self) -> list[str]:
        return [self._errata[0].before.quantity.name]

    def plot(self) -> Figure:
        """Each subject before and after, with the range of the worlds."""
        from sim.reporting.charts import verdict_charts

        named = {self._name(own): own for own in self._errata}
        return verdict_charts.errata(named, self._title(), self.to_dict())

    def _title(self) -> str:
        game = phrases.title(self._errata[0].case.cell.experiment, [self._subjects.key])
        return say("Errata. {game}", game=game)

    def _opening(self) -> str:
        outcomes = [_outcome(own) for own in self._errata]
        counted = [
            say("{outcome}: {n}", outcome=outcome, n=outcomes.count(outcome))
            for outcome in (_AS_PRINTED, _UNSURE, _MENDED, _NEARER, _NOTHING_HELPS)
            if outcome in outcomes
        ]
        return say(
            "The figures are {metric}, on average over plausible worlds; 45 to 55 is even. "
            "{counts}.",
            metric=verdict_text.measure(self._errata[0].before.quantity),
            counts=capital(say("; ").join(counted)),
        )

    def _book(self) -> Columns:
        """The table for the book."""
        lines = [
            [
                self._name(own),
                *(_in_words(own.proposed) or [capital(translated(_outcome(own))), _NONE, _NONE]),
                _figure(own.before),
                _figure(own.after) if own.proposed else _NONE,
                _spread(own.after),
            ]
            for own in self._errata
        ]
        titles = [say("errata::before"), say("errata::after"), say("nine worlds in ten")]
        return self._columns(titles, lines)

    def _others(self) -> Columns:
        lines = [
            [self._name(own), *_in_words(other), _figure(other.figures)]
            for own in self._errata
            for other in own.alternatives
        ]
        return self._columns([say("errata::after")], lines) if lines else {}

    def _columns(self, figures: Sequence[str], lines: Sequence[Sequence[str]]) -> Columns:
        titles = [translated(self._subjects.title), say("errata::rule"), say("errata::printed")]
        titles += [say("errata::proposed"), *figures]
        return {capital(title): [line[n] for line in lines] for n, title in enumerate(titles)}

    def _caveat(self) -> str:
        loose = sum(not _surely_even(own.after) for own in self._errata if own.proposed)
        said = say(
            "{n} of these changes {n:works|work} only on average: in your own world, {n:it|they} "
            "may go too far or fall short. `sim verdict` says what to look up first, and a study's "
            "[ranges] takes what you find.",
            n=loose,
        )
        return said if loose else ""

    def _basis(self) -> str:
        return say(
            "{worlds:,} worlds a figure, none of which the search had seen; {rolled:,} trials in "
            "all; seed {seed}. ± gives the 95% interval.",
            worlds=self._worlds,
            rolled=self._rolled,
            seed=str(self._seed),
        )

    def _foot(self) -> str:
        return " ".join(terminal.footnotes(self._basis(), self.to_dict()))

    def _parts(self) -> list[str | Columns]:
        parts: list[str | Columns] = [self._opening(), self._book(), self._caveat()]
        if others := self._others():
            parts += [say("Other single changes that come near:"), others]
        return [own for own in parts if own]

    def __repr__(self) -> str:
        parts = [paragraph(own) if isinstance(own, str) else _text(own) for own in self._parts()]
        return laid_out([paragraph(self._title()), *parts], self._basis(), self.to_dict())

    def _repr_html_(self) -> str:
        from sim.reporting.html import display

        return display.in_a_notebook(*self._blocks())

    def _page(self) -> str:
        from sim.reporting.html import markup

        return markup.document("result", title=self._title(), signature="", blocks=self._blocks())

    def _blocks(self) -> list[Markup]:
        from sim.reporting.html import display

        parts = (own if isinstance(own, str) else terminal.table(own, 4) for own in self._parts())
        return [
            *map(display.block, parts),
            display.picture(self.plot()),
            display.block(self._foot(), "note"),
        ]

    def _markdown(self) -> str:
        parts = [_plain(own) if isinstance(own, str) else _piped(own) for own in self._parts()]
        return "\n\n".join([f"# {_plain(self._title())}", *parts, _plain(self._foot()), ""])

    def _spreadsheet(self, file: Path) -> bytes:
        """A workbook opens on the book's table, which is all that a CSV file holds."""
        book = self._book()
        table: list[list[Any]] = [list(book), *map(list, zip(*book.values(), strict=True))]
        if saving.ending(file) != ".csv":
            return exports.spreadsheet(file, self.to_dict(), {"errata": table})
        return exports.one_table(file, table, self.to_dict())

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the table as a page (.html), Markdown (.md) or a spreadsheet; or the plot."""
        if (kind := saving.ending(path)) not in (MARKDOWN, *saving.TABLES):
            return super().save(path)
        file = saving.destination(path, ENDINGS)
        seals.write(file, self._markdown() if kind == MARKDOWN else self._spreadsheet(file))
        return file


def _change(change: Change | None, figures: Figures) -> dict[str, Any]:
    mean, spread = figures.mean, summed_up(figures)
    return {
        "key": change and change.lever.key,
        "printed": change and change.lever.printed.value,
        "proposed": change and change.step.value,
        "after": mean.mean,
        "after_low": mean.low,
        "after_high": mean.high,
        "holds": holds(figures),
        "range": spread["range"],
        "favoured": spread["favoured"],
    }


def _outcome(erratum: Erratum) -> str:
    mean = erratum.after.mean
    near = max(mean.high - 0.5, 0.5 - mean.low) <= 2 * EVEN_WITHIN  # or it may be luck
    even = near and favours(mean.mean, erratum.after.quantity) == EVEN
    if erratum.proposed:
        return _MENDED if even else _NEARER
    if even:
        return _AS_PRINTED
    return _NOTHING_HELPS if erratum.tried else _UNSURE


def _surely_even(figures: Figures) -> bool:
    return holds(figures) and figures.favoured[EVEN].mean > 0.5


def _in_words(change: Change | None) -> list[str]:
    if change is None:
        return []
    rule = capital(translated(change.lever.rule))
    return [rule, translated(change.lever.printed.said), translated(change.step.said)]


def _figure(figures: Figures) -> str:
    mean = figures.mean
    return f"{verdict_text.percent(mean.mean)} ±{max(round(100 * mean.margin), 1)}"


def _spread(figures: Figures) -> str:
    low, high = (verdict_text.percent(end.mean) for end in figures.range)
    return say("{low} to {high}", low=low, high=high)


def _text(columns: Columns) -> str:
    """A terminal is too narrow for the book's table, so each change follows it as a sentence."""
    subject, _, _, _, *figures = columns
    lines = []
    for own in zip(*columns.values(), strict=True):
        said = say("{label}: {said}", label=own[0], said=_sentence(*own[1:4]))
        lines.append(f"- {said}." if len(figures) > 1 else f"- {said} ({own[4]}).")
    table = terminal.table({title: columns[title] for title in (subject, *figures)})
    return "\n\n".join([paragraph(*lines), *[table] * (len(figures) > 1)])


def _sentence(rule: str, printed: str, proposed: str) -> str:
    rule = rule[:1].lower() + rule[1:]
    return rule if printed == _NONE else f"{rule}, {printed} → {proposed}"


def _plain(text: str) -> str:
    """Text that Markdown leaves as it is."""
    return re.sub(r"([\\*_\[\]<>|#&])(?=[^`]*(?:`[^`]*`[^`]*)*$)", r"\\\1", terminal.spelled(text))


def _piped(columns: Mapping[str, Sequence[str]]) -> str:
    rule = ["---:" if place >= 4 else "---" for place in range(len(columns))]
    rows = [[*map(_plain, own)] for own in (columns, *zip(*columns.values(), strict=True))]
    return "\n".join(f"| {' | '.join(own)} |" for own in (rows[0], rule, *rows[1:]))
