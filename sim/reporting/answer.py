"""What the results of the designer's tools share."""

from __future__ import annotations

import html
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.core.experiment import Metric
from sim.core.intervals import Estimate
from sim.reporting import figures, text
from sim.reporting.saving import Saved

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


class Answer(Saved):
    """Printing one gives the command line's text. A notebook shows that text, then the plot."""

    @property
    def seed(self) -> int:
        """The seed that was given or drawn."""
        return int(self.to_dict()["seed"])

    @property
    def warnings(self) -> list[str]:
        """What a reader must know, such as a precision that was not reached."""
        return list(self.to_dict()["warnings"])

    def summary(self) -> pd.DataFrame:
        """The `rows` of the JSON document."""
        import pandas as pd

        return pd.DataFrame(self.to_dict()["rows"])

    def _repr_html_(self) -> str:
        from sim.reporting import markup, style

        figure = self.plot()
        image, title = markup.encoded(style.png(figure)), str(figure.get_label())
        plot = markup.part("plot", image=image, title=title, caption="")
        return f"<pre>{html.escape(repr(self))}</pre>{plot!s}"


def row(metric: str, estimate: Estimate, trials: int) -> Row:
    return {"metric": metric, **estimate._asdict(), "trials": trials}


def worth_showing(metrics: Sequence[Metric], seen: Collection[str]) -> list[str]:
    """Without the details, or the members of a long family that never occurred."""
    main = [metric.name for metric in metrics if not metric.detail]
    return [name for name in main if len(main) <= 20 or name in seen or "." not in name]


def written(estimate: Estimate, rate: bool) -> str:
    return figures.with_margin(*estimate, rate)


def signed(change: Estimate, rate: bool) -> str:
    """A difference. That of two rates is in percentage points."""
    said = figures.with_margin(*change, rate).replace("%", "")
    return "+" * (change.mean > 0) + said + " points" * rate


def plain(value: float, rate: bool) -> str:
    """A figure that was not sampled, such as a target."""
    return figures.value(value, value, value, rate)


def assigned(values: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={text.spelled(value)}" for key, value in values.items())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def span(counts: Iterable[int]) -> str:
    counts = list(counts)
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))


def laid_out(parts: Iterable[str], basis: str, head: Mapping[str, Any]) -> str:
    """Paragraphs and tables, then what they rest on."""
    foot = [basis, text.assumptions(head), *head["warnings"]]
    return "\n\n".join([*filter(None, parts), paragraph(*foot)])


def paragraph(*lines: str) -> str:
    return "\n".join(text.wrap(text.spelled(line)) for line in lines if line)
