"""A run's figures as an HTML table."""

from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import Markup

from sim.core.language import french, say, translated
from sim.reporting.charts import plots
from sim.reporting.html import tables
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.lookup import Lookup

if TYPE_CHECKING:
    from sim.reporting.results.result import Result

_MOST_CELLS = 100


def table(result: "Result", brief: bool = False) -> Markup:
    """A `brief` one is for a report, whose foot says what it rests on."""
    measured, found = result._measurement, Lookup(result)
    swept = list(found.head["sweep"]) if len(measured.cells) > 1 else []
    metrics = plots.main_metrics(measured, found, (7 if brief else 12) if swept else 40)
    rows = found.of(metrics)
    notes = [terminal.assumptions(found.head), *map(translated, found.head["warnings"])]
    cut: list[str] = []
    more: list[str] = []
    if swept:
        cells = rows.groupby(swept, sort=False, dropna=False).ngroup()
        rows = rows.assign(cell=cells)[cells < _MOST_CELLS]
        figures = rows.pivot(index="cell", columns="metric", values="amount")
        table = rows.drop_duplicates("cell").set_index("cell")[swept]
        for key in swept if french() else ():
            table[key] = [terms.value(v, key) if isinstance(v, str) else v for v in table[key]]
        figures = figures.reindex(columns=metrics).rename(columns=terms.metric)
        table = pd.concat([table.rename(columns=terms.key), figures], axis=1)
    else:
        table = pd.DataFrame(terminal.metric_columns(rows["metric"].tolist()))
        table = table.iloc[:, :1] if brief else table
        table[say("mean")] = rows["amount"].tolist()
    if len(measured.cells) > _MOST_CELLS:
        cut.append(
            say(
                "The first {shown} of {n:,} cells are listed.",
                shown=_MOST_CELLS,
                n=len(measured.cells),
            )
        )
    if len(measured.cells) > _MOST_CELLS or found.rows["metric"].nunique() > len(metrics):
        more.append(say("summary() has every row."))
    title = phrases.title(measured.cells[0].experiment, swept)
    if brief:
        return tables.html(table, "", " ".join(cut))
    return tables.html(table, title, " ".join([*notes, *cut, *more]), digits=6)
