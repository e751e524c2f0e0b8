"""DataFrames that hold amounts, as HTML and as CSV."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from sim.reporting.html import markup
from sim.reporting.text import number_formats, terminal
from sim.reporting.text.amount import Amount, basis


def html(table: pd.DataFrame, caption: str, note: str = "", digits: int = 3) -> Markup:
    """The table's columns, without its index, and under them what the figures rest on."""
    cells = table.to_numpy(object).tolist()
    amounts = [cell for row in cells for cell in row if isinstance(cell, Amount)]
    return markup.part(
        "table",
        caption=caption,
        titles=[terminal.spelled(title) for title in table.columns.tolist()],
        numeric=[not any(isinstance(row[c], str) for row in cells) for c in range(table.shape[1])],
        rows=[[_written(cell, digits) for cell in row] for row in cells],
        note=f"{basis(amounts) if amounts else ''} {note}".strip(),
    )


def _written(cell: Any, digits: int) -> str:
    if isinstance(cell, Amount):
        return cell.written(digits)
    return "" if pd.isna(cell) is True else terminal.spelled(cell)


def csv(table: pd.DataFrame) -> str:
    """One line for each amount, with its interval, its trials and its seed."""
    measured = [name for name in table if any(isinstance(cell, Amount) for cell in table[name])]
    lines = [
        {key: value for key, value in row.items() if key not in measured}
        | {"figure": name}
        | _columns(row[name])
        for row in table.to_dict("records")
        for name in measured
        if isinstance(row[name], Amount)
    ]
    written = pd.DataFrame(lines, dtype=object) if measured else table
    return written.to_csv(index=False, lineterminator="\n")


def _columns(amount: Amount) -> dict[str, Any]:
    places = number_formats.decimals(amount.margin) if amount.margin else 6
    ends = {end: f"{getattr(amount, end):z.{places}f}" for end in ("mean", "low", "high")}
    return ends | {"trials": amount.trials, "seed": amount.seed, "stand_ins": amount.stand_in}
