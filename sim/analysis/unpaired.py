"""Comparing results that are already tallied, whose trials can no longer be paired."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from sim.analysis.compare import Compared, Difference
from sim.analysis.variants import STUDY
from sim.core.errors import InputError
from sim.core.experiments.provenance import Shelved
from sim.core.experiments.sweep import Cell
from sim.core.language import both, later
from sim.core.running import intervals
from sim.core.running.intervals import Estimate
from sim.core.running.measurement import Measurement
from sim.core.running.tally import Tally
from sim.core.version import engine_version


class _Variant(NamedTuple):
    cell: Cell
    tally: Tally
    seed: int | None  # None if it is exact

    def estimates(self) -> dict[str, Estimate]:
        found = {}
        for column, metric in enumerate(self.cell.experiment.metrics()):
            odds = float(Fraction(self.tally.sums[column], self.tally.trials)) / metric.scale
            sampled = intervals.estimate(self.tally, column, metric)
            found[metric.name] = Estimate(odds, odds, odds) if self.seed is None else sampled
        return found


def compare(named: Sequence[tuple[str, Measurement]]) -> Compared:
    """Each later cell of these results less the first."""
    heads = [found.head() for _, found in named]
    if len(kinds := dict.fromkeys(head["experiment"] for head in heads)) > 1:
        raise InputError(
            later("compare needs results of one experiment, not {kinds}.", kinds=both(kinds))
        )
    settings = [head["settings"] for head in heads]
    every = dict.fromkeys(key for head in heads for key in (*head["sweep"], *head["settings"]))
    apart = [
        key for key in every if any(own.get(key, ...) != settings[0].get(key) for own in settings)
    ]
    variants = [
        _Variant(
            Cell(_keys(name, own, cell, apart, len(named)), cell.experiment), tally, head["seed"]
        )
        for (name, found), head, own in zip(named, heads, settings, strict=True)
        for cell, tally in zip(found.cells, found.tallies, strict=True)
    ]
    if len(variants) < 2:
        raise InputError(
            later("compare needs two variants: give two results, or one with a sweep.")
        )
    if all(variant.seed is None for variant in variants):
        raise InputError(
            later("these results are exact, so their figures can be read side by side.")
        )
    warnings = [*dict.fromkeys(text for _, found in named for text in found.warnings())]
    if len(versions := list(dict.fromkeys(_engine(found) for _, found in named))) > 1:
        warnings.append(later("These results come from sim {versions}.", versions=versions))
    warnings += [
        later("{file} was edited between these results.", file=file) for file in _edited(heads)
    ]
    first, *others = variants
    return Compared(
        [variant.cell for variant in variants],
        [_differences(first, other) for other in others],
        warnings,
        partial=any(found.partial for _, found in named),
        unpaired_seeds=[*dict.fromkeys(v.seed for v in variants if v.seed is not None)],
    )


def _edited(heads: Sequence[dict[str, Any]]) -> list[str]:
    """Files of one name and two contents, which the settings alone would not tell apart."""
    read = dict.fromkeys(pair for head in heads for pair in head.get("files", {}).items())
    return [file for file, count in Counter(file for file, _ in read).items() if count > 1]


def _engine(found: Measurement) -> str:
    first = found.cells[0].experiment
    return str(first.manifest.get("engine")) if isinstance(first, Shelved) else engine_version()


def _keys(
    name: str, settings: dict[str, Any], cell: Cell, apart: Sequence[str], results: int
) -> dict[str, Any]:
    values = {key: cell.swept.get(key, settings.get(key)) for key in apart}
    return ({STUDY: name} if results > 1 else {}) | values


def _differences(first: _Variant, other: _Variant) -> list[Difference]:
    # On separate dice two margins add in quadrature (Newcombe, 1998). On the same dice the errors
    # are related in a way that tallies do not keep, and only the plain sum is safe.
    def joined(one: float, another: float) -> float:
        return one + another if first.seed == other.seed else math.hypot(one, another)

    earlier, later_ = first.estimates(), other.estimates()
    trials = min((v.tally.trials for v in (first, other) if v.seed is not None), default=1)
    found = []
    for metric in other.cell.experiment.metrics():
        if before := earlier.get(metric.name):
            after = later_[metric.name]
            change = after.mean - before.mean
            low = change - joined(after.mean - after.low, before.high - before.mean)
            high = change + joined(after.high - after.mean, before.mean - before.low)
            found.append(
                Difference(metric, Estimate(change, low, high), before, after, trials, None)
            )
    return found
