"""A result as a notebook shows it: a table, then a plot."""

import pandas as pd

from sim.core.language import french, say, translated
from sim.core.measurement import Measurement
from sim.reporting import markup, plots, style, tables, terms, text
from sim.reporting.found import Found
from sim.reporting.result import Result

_MOST_CELLS = 100


def measurement(measured: Measurement) -> str:
    found = Found(Result(measured))
    swept = list(found.head["sweep"]) if len(measured.cells) > 1 else []
    metrics = plots.main_metrics(measured, found, 12 if swept else 40)
    rows = found.of(metrics)
    notes = [text.assumptions(found.head), *map(translated, found.head["warnings"])]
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
        table = pd.DataFrame(text.metric_columns(rows["metric"].tolist()))
        table[say("mean")] = rows["amount"].tolist()
    if len(measured.cells) > _MOST_CELLS:
        notes.append(
            say(
                "The first {shown} of {n:,} cells are listed.",
                shown=_MOST_CELLS,
                n=len(measured.cells),
            )
        )
    if len(measured.cells) > _MOST_CELLS or found.rows["metric"].nunique() > len(metrics):
        notes.append(say("summary() has every row."))
    title = text.heading(measured.cells[0].experiment, swept)
    image = markup.encoded(style.png(plots.measurement(measured, None)))
    return str(
        tables.html(table, title, " ".join(notes), digits=6)
        + markup.part("plot", image=image, title=title, caption="")
    )
