"""A result as a notebook shows it: a table, then a plot."""

import pandas as pd

from sim.core.measurement import Measurement
from sim.reporting import markup, plots, style, tables, text
from sim.reporting.found import Found
from sim.reporting.result import Result

_MOST_CELLS = 100


def measurement(measured: Measurement) -> str:
    found = Found(Result(measured))
    swept = list(found.head["sweep"]) if len(measured.cells) > 1 else []
    metrics = plots.main_metrics(measured, found, 12 if swept else 40)
    rows = found.of(metrics)
    notes = [text.assumptions(found.head), *found.head["warnings"]]
    if swept:
        cells = rows.groupby(swept, sort=False, dropna=False).ngroup()
        rows = rows.assign(cell=cells)[cells < _MOST_CELLS]
        figures = rows.pivot(index="cell", columns="metric", values="amount")
        table = rows.drop_duplicates("cell").set_index("cell")[swept]
        table = pd.concat([table, figures.reindex(columns=metrics)], axis=1)
    else:
        table = rows[["metric", "amount"]].rename(columns={"amount": "mean"})
    if len(measured.cells) > _MOST_CELLS:
        notes.append(f"The first {_MOST_CELLS} of {len(measured.cells):,} cells are listed.")
    if len(measured.cells) > _MOST_CELLS or found.rows["metric"].nunique() > len(metrics):
        notes.append("summary() has every row.")
    title = text.title(measured.cells[0].experiment, swept)
    image = markup.encoded(style.png(plots.measurement(measured, None)))
    return str(
        tables.html(table, title, " ".join(notes), digits=6)
        + markup.part("plot", image=image, title=title, caption="")
    )
