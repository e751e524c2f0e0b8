"""A designer's own army, whichever game it is for."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

# Columns by their title, in the current language. The first names a row, and the last is prose.
Columns = Mapping[str, Sequence[str]]


class Listing(NamedTuple):
    """What `sim army` shows.

    Each of `units` has a `name`, a number of `models`, `points` and `profiles`, and may have a
    `role`. Each of those profiles has a `name`, a `count`, the `points` of one and `weapons`.
    """

    experiment: str  # the one that plays it
    name: str
    system: str  # as a roster names its game
    points: float
    units: list[dict[str, Any]]
    weapons: list[dict[str, Any]]
    warnings: list[str]
    tables: Callable[[], list[Columns]]  # of profiles and weapons, as the game prints them
    foremost: int = 0  # how many of the first warnings are shown above the tables
