"""Values that can be played, but are more likely a slip: a shifted column, or another scale."""

from collections.abc import Iterator, Mapping

from sim.core.files.sheets import Row
from sim.core.language import later

Usual = Mapping[str, tuple[float, float]]  # the least and the most, by column


def unusual(row: Row, values: Mapping[str, float], usual: Usual) -> Iterator[str]:
    """A warning for each of a row's values that is outside its usual range. 0 stands for none."""
    for column, (least, most) in usual.items():
        if (value := values.get(column)) and row.text(column) and not least <= value <= most:
            yield later(
                "At {place}, {title} is {value:g}, where {least:g} to {most:g} is usual; check it.",
                place=row.where(),
                title=row.table.title(column),
                value=value,
                least=least,
                most=most,
            )
