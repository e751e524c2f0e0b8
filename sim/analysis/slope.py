"""Reading what `curve` aims at: a target for each level."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim.analysis.goals import Goal, aim
from sim.core.errors import InputError
from sim.core.experiments.experiment import Metric
from sim.core.language import later

_SHARE = 1 / 4  # of the mean step between levels: the default tolerance


def listed(metric: Metric, wanted: Any, levels: Sequence[int]) -> list[float]:
    """One value for each level: in order, or by level."""
    if isinstance(wanted, Mapping):
        by_level = {str(level): value for level, value in wanted.items()}
        whole = by_level.keys() == set(map(str, levels))
        wanted = [by_level[str(level)] for level in levels] if whole else []
    values = wanted.split(",") if isinstance(wanted, str) else wanted
    values = list(values) if isinstance(values, Iterable) else []
    if len(values) != len(levels):
        raise InputError(
            later(
                "--wanted takes {count} values, for levels {levels}, with a point for decimals.",
                count=len(levels),
                levels=", ".join(map(str, levels)),
            ),
            "wanted",
        )
    return [aim(metric, value, None).target for value in values]


def even(first: float, last: float, levels: Sequence[int]) -> list[float]:
    steps = len(levels) - 1
    if not steps:
        return [first]
    return [float(f"{first + (last - first) * step / steps:.12g}") for step in range(steps + 1)]


def goals(
    metric: Metric, targets: Sequence[float], levels: Sequence[int], tolerance: float | None
) -> dict[int, Goal]:
    step = (max(targets) - min(targets)) / max(len(levels) - 1, 1)
    within = tolerance or float(f"{_SHARE * step:.2g}") or None
    return {level: aim(metric, own, within) for level, own in zip(levels, targets, strict=True)}
