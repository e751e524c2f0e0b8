"""What a report's notebook is written with, beside `sim` itself. docs/python.md describes it.

    from sim.kit import Page, charts, say

These names are public, and each loads on first use. `helpers("GAME")` gives those of one game.
"""

from types import ModuleType
from typing import Any

from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.language import later

_NAMES = {
    # The page, and its plots.
    "sim.reporting.notebooks.page": "Page",
    "sim.reporting.notebooks.assumptions": "watching",
    "sim.reporting": "charts",
    "sim.reporting.charts.style": "canvas",
    # Figures that keep their intervals.
    "sim.reporting.text.amount": "Amount basis",
    "sim.reporting.text.lookup": "rows_of",
    "sim.core.running.intervals": "normal wilson",
    "sim.core.experiments.dice_tables": "by_face",
    # Words, in the reader's language and chosen by the intervals.
    "sim.core.language": "listed name number say",
    "sim.reporting.text.wording": (
        "evidence highest lowest names quoted ranked sentences title titles verdict"
    ),
    "sim.analysis.findings": "DEPENDS HOLDS TOO_LITTLE",
    "sim.reporting.text.narration": "told",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = ["helpers", *_HOMES]


def helpers(game: str) -> ModuleType:
    """What a game adds for its own notebooks, such as drawings of its table or map."""
    offering = {own.name: own for own in catalogue.games().values() if own.kit}
    if game not in offering:
        said = later("{game} has no helpers; choose from {games}.", game=game, games=[*offering])
        raise InputError(said)
    found: ModuleType = offering[game].load(offering[game].kit)
    return found


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim.kit' has no attribute {name!r}")
    return getattr(__import__(_HOMES[name], fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
