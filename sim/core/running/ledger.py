"""Which trials of each cell are played, out with a worker, or still to hand out.

Ranges may come back in any order, but a cell's tally always holds its first trials with no gap. So
whatever is stored or shown midway is a true run of fewer trials.
"""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.core.experiments.options import Plan
from sim.core.running.tally import Tally

FIRST_STAGE = 1000  # with a precision, a cell stops at the first of 1,000, 2,000, 4,000... trials

Margin = Callable[[int, Tally], float]  # of a cell, by its number


class Span(NamedTuple):
    cell: int
    first: int
    trials: int


@dataclass(slots=True)
class _Account:
    goal: int
    expected: int
    free: list[tuple[int, int]]  # a heap of (first, end)
    early: dict[int, Tally] = field(default_factory=dict)  # beyond a gap, by first trial


class Ledger:
    """Not safe for threads by itself."""

    def __init__(self, kept: Sequence[Tally | None], plan: Plan, margin: Margin | None) -> None:
        self.tallies = list(kept)
        self.done = self.total = sum(tally.trials for tally in kept if tally)
        self._plan, self._margin = plan, margin
        self._changed: set[int] = set()
        self._open: dict[int, _Account] = {}
        self._waiting: list[tuple[int, int]] = []
        for cell in reversed(range(len(kept))):
            if (goal := self._stages(cell)[0]) > self._played(cell):
                self._waiting.append((cell, goal))
                self.total += goal - self._played(cell)

    @property
    def finished(self) -> bool:
        return not (self._open or self._waiting)

    @property
    def cells_left(self) -> int:
        return len(self._open) + len(self._waiting)

    def open_cells(self) -> list[int]:
        return list(self._open)

    def open_next(self) -> int | None:
        """Start on the next cell, if any is left."""
        if not self._waiting:
            return None
        cell, goal = self._waiting.pop()
        self._open[cell] = _Account(goal, goal, [(self._played(cell), goal)])
        return cell

    def take(self, cell: int, most: int) -> Span | None:
        """Hand out the cell's earliest free trials."""
        account = self._open.get(cell)
        if account is None or not account.free:
            return None
        first, end = heapq.heappop(account.free)
        if first + most < end:
            heapq.heappush(account.free, (first + most, end))
        return Span(cell, first, min(most, end - first))

    def hand_in(self, span: Span, tally: Tally | None) -> bool:
        """Take the tally of a span's first trials, and free the others. True ends the cell."""
        cell, account, played = span.cell, self._open[span.cell], tally.trials if tally else 0
        if played < span.trials:
            heapq.heappush(account.free, (span.first + played, span.first + span.trials))
        if tally is None:
            return False
        self.done += played
        self._join(cell, span.first, tally, account.early)
        if self._played(cell) == account.goal:
            goal, expected = self._stages(cell)
            self.total += expected - account.expected
            if goal == account.goal:
                del self._open[cell]
                return True
            self._open[cell] = _Account(goal, expected, [(account.goal, goal)])
        return False

    def changes(self) -> dict[int, Tally]:
        """The tallies that have grown since the last call."""
        changed, self._changed = self._changed, set()
        return {cell: tally for cell in changed if (tally := self.tallies[cell])}

    def _played(self, cell: int) -> int:
        return tally.trials if (tally := self.tallies[cell]) else 0

    def _join(self, cell: int, first: int, tally: Tally, early: dict[int, Tally]) -> None:
        if after := early.pop(first + tally.trials, None):
            tally += after
        if first == self._played(cell):
            before = self.tallies[cell]
            self.tallies[cell] = before + tally if before else tally
            self._changed.add(cell)
        elif start := next((at for at, part in early.items() if at + part.trials == first), None):
            early[start] += tally
        else:
            early[first] = tally

    def _stages(self, cell: int) -> tuple[int, int]:
        """How far to play the cell before looking again, and how far it will likely go in all."""
        cap, precision, tally = self._plan.trials, self._plan.precision, self.tallies[cell]
        if not precision:
            return cap, cap
        goal = FIRST_STAGE
        while goal < self._played(cell):
            goal *= 2
        if tally is None or tally.trials != goal or goal >= cap:
            return min(goal, cap), min(goal, cap)
        assert self._margin is not None
        excess, expected = self._margin(cell, tally) / precision, goal
        while expected < min(goal * excess * excess, cap):  # margins go as 1 / sqrt(n)
            expected *= 2
        return min(expected, 2 * goal, cap), min(expected, cap)
