"""Results as plain text, for a terminal."""

from __future__ import annotations

import json
import re
import shutil
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.core.experiment import Experiment
from sim.core.grammar import FIXED, THIN
from sim.reporting import figures

if TYPE_CHECKING:
    from sim.core.measurement import Measurement

Row = Mapping[str, Any]


def spelled(value: Any) -> str:
    """A key's value as the command line takes it, with nothing that a terminal would obey."""
    if isinstance(value, list):
        return "; ".join(map(spelled, value))
    if isinstance(value, str):
        if value.startswith("# ") and "\n" in value:  # a file's contents, under its name
            value = value[2:].partition("\n")[0]
        return "".join(c if c.isprintable() or c in (THIN, FIXED) else " " for c in value)
    return f"{value:.10g}" if isinstance(value, float) else json.dumps(value)


def wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _width(), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _width() -> int:
    return max(40, shutil.get_terminal_size((100, 24)).columns)


def table(columns: Mapping[str, Sequence[str]], left: int = 1) -> str:
    """Aligned columns. The first `left` are labels, repeated if the others need several tables."""
    padded = []
    for place, (title, entries) in enumerate(columns.items()):
        width = max(len(title), *map(len, entries))
        align = str.ljust if place < left else str.rjust
        padded.append([align(title, width), "─" * width, *(align(e, width) for e in entries)])
    parts: list[list[list[str]]] = [padded[:left]]
    for column in padded[left:]:
        if len(parts[-1]) > left and sum(len(c[0]) + 2 for c in [*parts[-1], column]) > _width():
            parts.append(padded[:left])
        parts[-1].append(column)
    return "\n\n".join(
        "\n".join("  ".join(line).rstrip() for line in zip(*part, strict=True)) for part in parts
    )


def title(experiment: Experiment, swept: Iterable[str] = ()) -> str:
    """The experiment, its main keys, and any other key that is not at its default."""
    main = {
        name: str(value) if isinstance(value, int) and type(value) not in (int, bool) else value
        for name, value in vars(experiment).items()
        if isinstance(value, str | int | float)
    }
    shown = {k: spelled(v) for k, v in (main | experiment.departures()).items() if k not in swept}
    said = (f"{key}={text if len(text) < 40 else '…'}" for key, text in shown.items())
    return wrap(" ".join([experiment.name, *said]))


def assumptions(head: Row) -> str:
    """The stand-ins and rulings under a result, in a sentence."""
    paths = (re.sub(r"^player\d+", "playerN", key).split(".") for key in head["stand_ins"])
    groups = dict.fromkeys(
        ".".join([*path[: 1 + (path[0] == "rules")], "*"]) if path[1:] else path[0]
        for path in paths
    )
    count = len(head["rulings"])
    parts = [f"stand-ins ({', '.join(groups)})"] * bool(groups)
    parts += [f"{count} ruling{'s' * (count > 1)}"] * bool(count)
    return f"Rests on {' and '.join(parts)}: see `sim rules {head['experiment']}`." * bool(parts)


def _figures(row: Row, rates: set[str]) -> tuple[float, float, float, bool]:
    return row["mean"], row["low"], row["high"], row["metric"] in rates


def _one_cell(rows: Sequence[Row], rates: set[str]) -> str:
    exact = rows[0]["trials"] is None
    return table(
        {
            "metric": [row["metric"] for row in rows],
            "mean": [figures.value(*_figures(row, rates)) for row in rows],
            "exactly" if exact else "95% interval": [
                row["fraction"] if exact else figures.interval(*_figures(row, rates))
                for row in rows
            ],
        }
    )


def _entry(row: Row, rates: set[str]) -> str:
    return figures.with_margin(*_figures(row, rates)) if row["mean"] else "0"


def _many_cells(
    found: Measurement, cells: Sequence[Mapping[str, Row]], shown: Sequence[str]
) -> str:
    rates = {m.name for cell in found.cells for m in cell.experiment.metrics() if m.rate}
    columns = {key: [spelled(c.swept[key]) for c in found.cells] for key in found.cells[0].swept}
    if found.plan and found.plan.precision:
        columns["trials"] = [f"{tally.trials:,}" for tally in found.tallies]
    for name in shown:
        columns[name] = [_entry(rows[name], rates) if name in rows else "" for rows in cells]
    return table(columns, left=len(found.cells[0].swept))


def _basis(found: Measurement) -> str:
    if found.plan is None:
        return "Exact: every combination of dice was played."
    least, most = (pick(tally.trials for tally in found.tallies) for pick in (min, max))
    count = f"{most:,}" if least == most else f"{least:,} to {most:,}"
    each = " a cell" if len(found.cells) > 1 else ""
    margins = f" ± gives the 95% interval, and a bare 0 is under {4 / least:.1g}." if each else ""
    return f"{count} trial{'s' * (most > 1)}{each}, seed {found.plan.seed}.{margins}"


def measurement(found: Measurement) -> str:
    """A table of every metric that ever happened, then what the figures rest on."""
    rows, cells, details = found.rows(), [], set()
    for cell in found.cells:
        cells.append({metric.name: next(rows) for metric in cell.experiment.metrics()})
        details |= {metric.name for metric in cell.experiment.metrics() if metric.detail}
    names = [name for name in {n: 0 for cell in cells for n in cell} if name not in details]
    seen = {name for cell in cells for name, row in cell.items() if row["mean"]}
    # A family such as hazard.* has many members that cannot happen in a given cell.
    shown = [name for name in names if name in seen or "." not in name or len(names) <= 20]
    first = found.cells[0]
    if len(cells) > 1:
        body = _many_cells(found, cells, shown)
    else:
        rates = {metric.name for metric in first.experiment.metrics() if metric.rate}
        body = _one_cell([cells[0][name] for name in shown], rates)
    notes = [_basis(found)]
    if unseen := len(names) - len(shown):
        notes.append(
            f"{unseen} other outcomes {'never occurred' if found.plan else 'cannot occur'}."
        )
    if details:
        notes.append(f"{len(details)} detailed metrics are in --json and summary().")
    head = found.head()
    foot = [" ".join(notes), assumptions(head), *head["warnings"]]
    heading = title(first.experiment, first.swept if len(cells) > 1 else ())
    return "\n\n".join([heading, body, "\n".join(wrap(line) for line in foot if line)])


def keys(rows: Sequence[Row]) -> str:
    """Every key of an experiment: its value and origin, then its meaning."""
    return "\n".join(
        f"{row['key']} = {spelled(row['value'])}  [{row['origin']}]\n"
        + wrap(f"{row['meaning']} ({row['legal']})", indent="    ")
        for row in rows
    )
