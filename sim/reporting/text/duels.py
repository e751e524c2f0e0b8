"""The two tables of one unit against another: the chance of so many dead, and who beats whom."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sim.core.language import say
from sim.reporting.text import number_formats, phrases

Row = Mapping[str, Any]
Table = Callable[[Mapping[str, Sequence[str]]], str]

_UNITS = ("attacker.unit", "defender.unit")


def tables(cells: Sequence[Mapping[str, Row]], swept: Sequence[str], table: Table) -> list[str]:
    """Each cell holds its rows by metric. Any other experiment has neither table."""
    if "at_least.1" not in cells[0]:
        return []
    if len(cells) == 1:
        return [table(_at_least(cells[0]))]
    return _match_ups(cells, table) if sorted(swept) == [*_UNITS] else []


def _figure(row: Row, rate: bool) -> str:
    figures = row["mean"], row["low"], row["high"], rate
    return number_formats.with_margin(*figures) if row["mean"] else "0"


def _at_least(cell: Mapping[str, Row]) -> dict[str, list[str]]:
    rows = [row for name, row in cell.items() if name.startswith("at_least.")]
    rows = [row for row in rows if row["mean"]] or rows[:1]
    return {
        say("defenders killed"): [say("{n} or more", n=n + 1) for n in range(len(rows))],
        say("duel::chance"): [_figure(row, True) for row in rows],
    }


def _match_ups(cells: Sequence[Mapping[str, Row]], table: Table) -> list[str]:
    replies = "win.attacker" in cells[0]  # if not, only what each attacker earns differs
    metric = "win.attacker" if replies else "payoff.attacker"
    rows = [cell[metric] for cell in cells]
    attackers = dict.fromkeys(number_formats.spelled(row[_UNITS[0]]) for row in rows)
    columns = {say("attacker, against"): [*attackers]}
    for row in rows:
        against = number_formats.spelled(row[_UNITS[1]])
        columns.setdefault(against, []).append(_figure(row, replies))
    title = say("Who beats whom: {metric}", metric=phrases.metric(metric))
    return [f"{title}\n\n{table(columns)}"]
