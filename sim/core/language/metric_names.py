"""Metrics by their French names, which results show and which can be typed in place of an id."""

import re
from collections.abc import Collection
from functools import cache

from sim.core import language
from sim.core.language import grammar, names


@cache
def french_name(metric: str) -> str:
    """From `[metrics]`, where * stands for an id, and # for a number. Or else the metric itself."""
    entries = language.catalogue("metrics")
    for pattern in [metric] if metric in entries else entries:
        shape = re.escape(pattern).replace(r"\*", r"([^.]+)").replace(r"\#", r"(\d+)")
        if found := re.fullmatch(shape, metric):
            with language.speaking("fr"):
                parts = dict(zip("ab", map(language.name, found.groups()), strict=False))
                return language.fill(grammar.typeset(entries[pattern]), parts)
    return metric


def find(typed: str, metrics: Collection[str]) -> str | None:
    """The metric that `typed` spells, in either language."""
    spelled = (own for own in metrics if names.fold(french_name(own)) == names.fold(typed))
    return names.find(typed, metrics) or next(spelled, None)


def unknown(typed: object, metrics: Collection[str]) -> ValueError:
    """The refusal of a metric. French offers the nearest in either language, with its name."""
    if not isinstance(typed, str):
        return names.unknown(typed, metrics)
    spellings = {french_name(own): own for own in metrics} | {own: own for own in metrics}
    meant = spellings[names.nearest(typed, spellings)]
    said = meant if french_name(meant) == meant else f"{meant} ({french_name(meant)})"
    return names.unknown(typed, metrics, language.relayed(names.nearest(typed, metrics), said))
