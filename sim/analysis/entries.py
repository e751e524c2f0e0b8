"""Who takes part in a ranking: checked before anything is played."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.analysis.contest import Contest, offering
from sim.core.errors import InputError
from sim.core.experiments.sweep import Cell
from sim.core.language import later, placed

MAX_STRATEGIES = 14  # with four seats, 38,416 seatings


class Entry(NamedTuple):
    cell: Cell
    contest: Contest
    strategies: Sequence[str]
    field: Sequence[str]  # one for each other seat; empty leaves it to the tournament's result


def enter(cell: Cell, strategies: Any, field: Any) -> Entry:
    contest: Contest = offering(cell.experiment, "contest", "rank")()
    for seat in contest.seats:
        if f"{seat}.strategy" in cell.swept:
            raise InputError(
                later("rank fills every seat itself; drop the sweep of {seat}.strategy.", seat=seat)
            )
    listed = (
        contest.strategies() if strategies is None else _named(contest, strategies, "strategies")
    )
    for name in listed:
        if listed.count(name) > 1:
            raise InputError(
                later(
                    "strategies: {name} is given twice; keep one, or rename the other.", name=name
                )
            )
    if not 2 <= len(listed) <= MAX_STRATEGIES:
        raise InputError(
            later(
                "rank takes 2 to {most} strategies, not {count}; name them, as in --strategies "
                "a,b,c.",
                most=MAX_STRATEGIES,
                count=len(listed),
            )
        )
    opponents = len(contest.seats) - 1
    facing = [] if field is None else _named(contest, field, "field")
    if field is not None and len(facing) not in (1, opponents):
        raise InputError(
            later(
                "field: name one strategy, or {opponents} (one for each opponent).",
                opponents=opponents,
            )
        )
    return Entry(cell, contest, listed, facing * opponents if len(facing) == 1 else facing)


def _named(contest: Contest, given: Any, option: str) -> list[str]:
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",")]
    try:
        return [
            contest.named(one) for one in (given if isinstance(given, list | tuple) else [given])
        ]
    except ValueError as error:
        raise InputError(placed(option, error), option) from None
