"""Estimates as a result gives them: in its rows, and in its paragraphs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sim.core.experiments.experiment import Metric
from sim.core.language import say
from sim.core.language.grammar import THIN
from sim.core.running.intervals import Estimate
from sim.reporting.text import layout, number_formats, terminal

Row = dict[str, Any]


def row(metric: str, estimate: Estimate, trials: int) -> Row:
    return {"metric": metric, **estimate._asdict(), "trials": trials}


def worth_showing(metrics: Sequence[Metric], seen: Collection[str]) -> list[str]:
    """Without the details, or the members of a long family that never occurred."""
    main = [metric.name for metric in metrics if not metric.detail]
    return [name for name in main if len(main) <= 20 or name in seen or "." not in name]


def written(estimate: Estimate, rate: bool) -> str:
    return number_formats.with_margin(*estimate, rate)


def signed(change: Estimate, rate: bool) -> str:
    """A difference. That of two rates is in percentage points."""
    said = "+" * (change.mean > 0) + _unitless(number_formats.with_margin(*change, rate))
    return points(said, 100 * change.mean) if rate else said


def plain(value: float, rate: bool) -> str:
    """A figure that was not sampled, such as a target."""
    return number_formats.value(value, value, value, rate)


def gap(value: float, rate: bool) -> str:
    """A difference that was not sampled, such as a tolerance."""
    said = _unitless(plain(value, rate))
    return points(said, 100 * value) if rate else said


def points(figure: str, size: float) -> str:
    return say("{figure} {size:points|points}", figure=figure, size=size)


def _unitless(figure: str) -> str:
    return figure.replace(f"{THIN}%", "").replace("%", "")


def assigned(values: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={terminal.spelled(value)}" for key, value in values.items())


def laid_out(parts: Iterable[str], basis: str, head: Mapping[str, Any]) -> str:
    """Paragraphs and tables, then what they rest on."""
    return layout.joined([*parts, paragraph(*terminal.footnotes(basis, head))])


def paragraph(*lines: str) -> str:
    return "\n".join(terminal.wrap(terminal.spelled(line)) for line in lines if line)
