"""Results as plain text, for a terminal."""

from __future__ import annotations

import re
import shlex
import shutil
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.experiments.experiment import Experiment
from sim.core.language import french, say, translated
from sim.core.language.metric_names import alias_in
from sim.reporting.text import duels, layout, number_formats, phrases, terms
from sim.reporting.text.number_formats import spelled as spelled

if TYPE_CHECKING:
    from sim.core.running.measurement import Measurement

Row = Mapping[str, Any]


def typed(word: str) -> str:
    """A value as a word of a command."""
    return quoted(spelled(word))


def quoted(word: str) -> str:
    """In quotes if bash, zsh, PowerShell or cmd would otherwise change it."""
    # PowerShell cuts -a.b in two, and zsh looks for a program called =a.
    if re.fullmatch(r"(?!=|-[^\W\d].*[.:])[\w%+=:,./-]+", word):
        return word
    # Only double quotes work in cmd, but the others still read these signs between them.
    return shlex.quote(word) if re.search(r'["“”„$`!]|\\(\\|$)', word) else f'"{word}"'


def wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(
        number_formats.printable(text),
        _width(),
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def _width() -> int:
    return max(40, shutil.get_terminal_size((100, 24)).columns)


def table(columns: Mapping[str, Sequence[str]], left: int = 1) -> str:
    """Aligned columns. The first `left` are labels, repeated if the others need several tables."""
    padded, height = [], max(title.count("\n") for title in columns)
    for place, (title, entries) in enumerate(columns.items()):
        heading = [""] * (height - title.count("\n")) + title.split("\n")
        width = max(map(len, [*heading, *entries]))
        align = str.ljust if place < left else str.rjust
        padded.append([align(line, width) for line in (*heading, "─" * width, *entries)])
    parts: list[list[list[str]]] = [padded[:left]]
    for column in padded[left:]:
        if len(parts[-1]) > left and sum(len(c[0]) + 2 for c in [*parts[-1], column]) > _width():
            parts.append(padded[:left])
        parts[-1].append(column)
    printed = "\n\n".join(
        "\n".join("  ".join(line).rstrip() for line in zip(*part, strict=True)) for part in parts
    )
    return layout.tabled(printed, columns, left)


def title(experiment: Experiment, swept: Iterable[str] = ()) -> str:
    """The head of a result."""
    return wrap(phrases.title(experiment, swept))


def assumptions(head: Row, brief: bool = False) -> str:
    """The stand-ins and rulings under a result, in a sentence. A `brief` one is words alone."""
    paths = (re.sub(r"^player\d+", "playerN", key).split(".") for key in head["stand_ins"])
    groups = dict.fromkeys(
        ".".join([*path[: 1 + (path[0] == "rules")], "*"]) if path[1:] else path[0]
        for path in paths
    )
    count = len(head["rulings"])
    named = say("stand-ins") if brief else say("stand-ins ({keys})", keys=", ".join(groups))
    parts = [named] * bool(groups)
    parts += [say("{n} {n:ruling|rulings}", n=count)] * bool(count)
    if brief:
        return say("Rests on {parts}.", parts=parts) * bool(parts)
    said = say("Rests on {parts}: see `sim rules {name}`.", parts=parts, name=head["experiment"])
    return said * bool(parts)


def footnotes(basis: str, head: Row, brief: bool = False) -> list[str]:
    """What a result rests on: its trials, its assumptions, then its warnings."""
    lines = [basis, assumptions(head, brief), *map(translated, head["warnings"])]
    return [line for line in lines if line]


def metric_columns(ids: Sequence[str]) -> dict[str, Sequence[str]]:
    """The labels of a table of metrics. French has the ids too, as JSON and spreadsheets do."""
    return {say("metric"): [*map(terms.metric, ids)]} | ({"id": ids} if french() else {})


def key_columns(cells: Sequence[Row]) -> dict[str, list[str]]:
    """The labels of a table that has a row for each of these settings."""

    def entry(key: str, value: Any) -> str:
        # A number keeps its decimal point in French: typed back, "1,5" would sweep 1 and 5.
        return terms.value(value, key) if isinstance(value, str) else spelled(value)

    return {terms.key_heading(key): [entry(key, own[key]) for own in cells] for key in cells[0]}


def _figures(row: Row, rates: set[str]) -> tuple[float, float, float, bool]:
    return row["mean"], row["low"], row["high"], row["metric"] in rates


def _one_cell(rows: Sequence[Row], rates: set[str]) -> str:
    exact = rows[0]["trials"] is None
    labels = metric_columns([row["metric"] for row in rows])
    columns = {
        say("mean"): [number_formats.value(*_figures(row, rates)) for row in rows],
        say("exactly" if exact else "95% interval"): [
            row["fraction"] if exact else number_formats.interval(*_figures(row, rates))
            for row in rows
        ],
    }
    return table(labels | columns, left=len(labels))


def _entry(row: Row, rates: set[str]) -> str:
    return number_formats.with_margin(*_figures(row, rates)) if row["mean"] else "0"


def _many_cells(
    found: Measurement, cells: Sequence[Mapping[str, Row]], shown: Sequence[str]
) -> str:
    rates = {m.name for cell in found.cells for m in cell.experiment.metrics() if m.rate}
    columns = key_columns([cell.swept for cell in found.cells])
    if found.plan and (found.plan.precision or found.partial):
        columns[say("trials")] = [language.number(tally.trials, ",") for tally in found.tallies]
    for name in shown:
        entries = [_entry(rows[name], rates) if name in rows else "" for rows in cells]
        columns[terms.metric_heading(name)] = entries
    return table(columns, left=len(found.cells[0].swept))


def _basis(found: Measurement) -> str:
    if found.plan is None:
        return say("Exact: every combination of dice was played.")
    counts = [tally.trials for tally in found.tallies]
    facts = {
        "count": number_formats.span(counts),
        "most": max(counts),
        "seed": str(found.plan.seed),
    }
    if len(found.cells) == 1:
        return say("{count} {most:trial|trials}, seed {seed}.", **facts)
    return say(
        "{count} {most:trial|trials} a cell, seed {seed}. ± gives the 95% interval, and a"
        " bare 0 is under {bound:.1g}.",
        bound=4 / min(counts),
        **facts,
    )


def measurement(found: Measurement, review: Sequence[str] = ()) -> str:
    """A table of every metric that ever happened, then what the figures rest on.

    The experiment's own `review` comes first, and one cell's metrics of named ids are left to it.
    """
    rows, cells, details = found.rows(), [], set()
    for cell in found.cells:
        cells.append({metric.name: next(rows) for metric in cell.experiment.metrics()})
        details |= {metric.name for metric in cell.experiment.metrics() if metric.detail}
    names = [name for name in {n: 0 for cell in cells for n in cell} if name not in details]
    seen = {name for cell in cells for name, row in cell.items() if row["mean"]}
    # A family such as hazard.* has many members that cannot happen in a given cell.
    shown = [name for name in names if name in seen or "." not in name or len(names) <= 20]
    first = found.cells[0]
    if review and len(cells) == 1:
        details |= {name for name in names if alias_in(name)}
        names, shown = ([name for name in own if name not in details] for own in (names, shown))
    if len(cells) > 1:
        body = _many_cells(found, cells, shown)
    else:
        rates = {metric.name for metric in first.experiment.metrics() if metric.rate}
        body = _one_cell([cells[0][name] for name in shown], rates)
    extra = duels.tables(cells, [*first.swept], table)
    tables = [body, *extra] if len(cells) == 1 else [*extra, body]
    notes = [_basis(found)]
    if unseen := len(names) - len(shown):
        never = say("{n} other {n:outcome|outcomes} never occurred.", n=unseen)
        cannot = say("{n} other {n:outcome|outcomes} cannot occur.", n=unseen)
        notes.append(never if found.plan else cannot)
    if details:
        notes.append(
            say("{n} detailed {n:metric is|metrics are} in --json and summary().", n=len(details))
        )
    heading = title(first.experiment, first.swept if len(cells) > 1 else ())
    foot = "\n".join(map(wrap, footnotes(" ".join(notes), found.head())))
    return layout.joined([heading, *review, *tables, foot])


def keys(rows: Sequence[Row]) -> str:
    """Every key of an experiment: its value and origin, its meaning, then its plausible range."""
    return "\n".join(
        f"{row['key']} = {spelled(row['value'])}  [{row['origin']}]\n"
        + wrap(f"{row['meaning']} ({row['legal']})", indent="    ")
        + (f"\n{wrap(_plausible(row), indent='    ')}" if row["why"] else "")
        for row in map(terms.described, rows)
    )


def _plausible(row: Row) -> str:
    if row["plausible"] is None:
        return say("Not in doubt. {why}", why=row["why"])
    return say("Plausible: {values}. {why}", values=row["plausible"], why=row["why"])
