"""Who takes part in a ranking: checked before anything is played."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.analysis.contest import Contest, offering
from sim.core.errors import InputError
from sim.core.experiments.options import whole_number
from sim.core.experiments.sweep import Cell
from sim.core.language import later, placed

MAX_STRATEGIES = 14  # with four seats, 38,416 seatings
_MOST_LINE_UPS = 2380  # as many as those have
_USUAL_ROUNDS, _MOST_ROUNDS = 5, 50


class Entry(NamedTuple):
    cell: Cell
    contest: Contest
    strategies: Sequence[str]
    field: Sequence[str]  # one for each other seat; empty leaves it to the tournament's result
    rounds: int  # the most searches for a reply to the equilibrium
    left_out: Sequence[str]  # of the default strategies, for want of room


def most_strategies(seats: int) -> int:
    fitting = range(2, MAX_STRATEGIES + 1)
    return max(n for n in fitting if math.comb(n + seats - 1, seats) <= _MOST_LINE_UPS)


def enter(cell: Cell, strategies: Any, field: Any, rounds: Any = None) -> Entry:
    contest: Contest = offering(cell.experiment, "contest", "rank")()
    for seat in contest.seats:
        if f"{seat}.strategy" in cell.swept:
            raise InputError(
                later("rank fills every seat itself; drop the sweep of {seat}.strategy.", seat=seat)
            )
    most = most_strategies(len(contest.seats))
    left_out = contest.strategies()[:-most] if strategies is None and most < MAX_STRATEGIES else []
    listed = (
        contest.strategies()[len(left_out) :]
        if strategies is None
        else _named(contest, strategies, "strategies")
    )
    for name in listed:
        if listed.count(name) > 1:
            raise InputError(
                later(
                    "strategies: {name} is given twice; keep one, or rename the other.", name=name
                )
            )
    if not 2 <= len(listed) <= most:
        raise InputError(
            later(
                "rank takes 2 to {most} strategies, not {count}; name them, as in --strategies "
                "a,b,c.",
                most=most,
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
    facing = facing * opponents if len(facing) == 1 else facing
    usual = 0 if facing else _USUAL_ROUNDS
    rounds = usual if rounds is None else whole_number("rounds", rounds, 0, _MOST_ROUNDS)
    return Entry(cell, contest, listed, facing, rounds, left_out)


def _named(contest: Contest, given: Any, option: str) -> list[str]:
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",")]
    try:
        return [
            contest.named(one) for one in (given if isinstance(given, list | tuple) else [given])
        ]
    except ValueError as error:
        raise InputError(placed(option, error), option) from None
