"""Metrics by their French names, which results show and which can be typed in place of an id."""

from collections.abc import Collection
from functools import cache

from sim.core import language
from sim.core.language import catalogues, grammar, names


def french_name(metric: str) -> str:
    """From `[metrics]`, where * stands for an id, and # for a number. Or else the metric itself."""
    return _french_name(metric, alias_in(metric))


def alias_in(metric: str) -> str | None:
    """The user's own name for the id that ends a metric."""
    return language.aliases().get(metric.rpartition(".")[2])


@cache
def _french_name(metric: str, alias: str | None) -> str:
    """`alias` only tells the cache that the name differs."""
    template, ids = catalogues.matching(language.catalogue("metrics"), metric)
    with language.speaking("fr"):
        parts = dict(zip("ab", map(language.name, ids), strict=False))
        return language.fill(grammar.typeset(template), parts) or metric


def find(typed: str, metrics: Collection[str]) -> str | None:
    """The metric that `typed` spells, in either language."""
    spelled = (own for own in metrics if names.fold(french_name(own)) == names.fold(typed))
    return names.find(typed, metrics) or next(spelled, None)


def unknown(typed: object, metrics: Collection[str]) -> ValueError:
    """The refusal of a metric. French offers the nearest in either language, with its name."""
    if not isinstance(typed, str):
        return names.unknown(typed, metrics)
    spellings = {french_name(own): own for own in metrics} | {own: own for own in metrics}
    if not (near := names.nearest(typed, spellings)):
        return names.unknown(typed, metrics)
    meant = spellings[near]
    said = meant if french_name(meant) == meant else f"{meant} ({french_name(meant)})"
    return names.unknown(typed, metrics, language.relayed(meant, said))
