"""Sharing the trials of many cells among threads.

Threads take ranges of a few hundredths of a second each. Tallies are exact, so how the ranges fall
changes nothing in the result.
"""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple, Protocol, TypeVar

from sim.core import intervals
from sim.core.experiment import Metric
from sim.core.kernel import compiling
from sim.core.options import Plan
from sim.core.tally import Tally

FIRST_STAGE = 1000  # with a precision, a cell stops at the first of 1,000, 2,000, 4,000... trials
_RANGE_SECONDS = 0.02
_TICK_SECONDS = 0.1


class Source(Protocol):
    """Whatever can tally a range of trials: a `Player`, or several set against each other."""

    metrics: Sequence[Metric]
    least: int
    most: int

    def tally(self, first: int, count: int) -> Tally: ...


class Status(NamedTuple):
    done: int
    total: int  # with a precision, an estimate
    compiling: bool


Watcher = Callable[[Status], None]
T = TypeVar("T")


def margin(tally: Tally, metrics: Sequence[Metric]) -> float:
    """What a precision bounds: the widest margin of any rate, or if there is none, of any mean."""
    columns = [c for c, metric in enumerate(metrics) if metric.rate] or range(len(metrics))
    return max(intervals.estimate(tally, c, metrics[c]).margin for c in columns)


class _Cell:
    def __init__(self, prepare: Callable[[], Source], goal: int) -> None:
        self.prepare = prepare
        self.source: Source | None = None  # only while the cell is played: it may be large
        self.goal = self.expected = goal
        self.handed_out = 0
        self.size = 0  # of the next range
        self.tally: Tally | None = None


class _Run:
    def __init__(self, cells: Sequence[Callable[[], Source]], plan: Plan) -> None:
        self.plan = plan
        goal = min(plan.trials, FIRST_STAGE) if plan.precision else plan.trials
        self.cells = [_Cell(prepare, goal) for prepare in cells]
        self.done, self.total = 0, goal * len(cells)
        self.stopped = False
        self._waiting = self.cells[::-1]
        self._open: list[_Cell] = []
        self._unfinished = len(cells)
        self._changed = threading.Condition()

    def work(self) -> None:
        while job := self._take():
            cell, first, count = job
            if cell.source is None:
                self._open_cell(cell)
            else:
                began = time.perf_counter()
                tally = cell.source.tally(first, count)
                self._hand_in(cell, tally, time.perf_counter() - began)

    def stop(self) -> None:
        with self._changed:
            self.stopped = True
            self._changed.notify_all()

    def _take(self) -> tuple[_Cell, int, int] | None:
        with self._changed:
            while self._unfinished and not self.stopped:
                for cell in self._open:
                    if count := min(cell.size, cell.goal - cell.handed_out):
                        cell.handed_out += count
                        return cell, cell.handed_out - count, count
                if self._waiting:
                    return self._waiting.pop(), 0, 0
                self._changed.wait()
            return None

    def _open_cell(self, cell: _Cell) -> None:
        source = cell.prepare()
        with self._changed:
            cell.source, cell.size = source, source.least
            self._open.append(cell)
            self._changed.notify_all()

    def _hand_in(self, cell: _Cell, tally: Tally, seconds: float) -> None:
        assert cell.source is not None
        with self._changed:
            fitting = int(tally.trials * _RANGE_SECONDS / max(seconds, 1e-6))
            cell.size = max(1, min(fitting, 64 * cell.size, cell.source.most))
            cell.tally = tally if cell.tally is None else cell.tally + tally
            self.done += tally.trials
            if cell.tally.trials == cell.goal:
                self._end_stage(cell, cell.tally, cell.source.metrics)
                self._changed.notify_all()

    def _end_stage(self, cell: _Cell, tally: Tally, metrics: Sequence[Metric]) -> None:
        cap, precision = self.plan.trials, self.plan.precision
        excess = margin(tally, metrics) / precision if precision else 0
        expected = tally.trials
        if excess > 1 and tally.trials < cap:
            cell.goal = min(2 * tally.trials, cap)
            while expected < min(tally.trials * excess * excess, cap):  # margins go as 1 / sqrt(n)
                expected = min(2 * expected, cap)
        else:
            cell.source = None
            self._open.remove(cell)
            self._unfinished -= 1
        self.total += expected - cell.expected
        cell.expected = expected


def _start(work: Callable[[], T]) -> "Future[T]":
    """Work on a daemon thread, which leaves the main one free to answer Ctrl-C at once."""
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=attempt, name="sim", daemon=True).start()
    return future


def _await(futures: "Sequence[Future[T]]", tick: Callable[[], None]) -> list[T]:
    while True:
        done, pending = wait(futures, _TICK_SECONDS, return_when="FIRST_EXCEPTION")
        results = [future.result() for future in done]
        if not pending:
            return results
        tick()


def call(work: Callable[[], T], watch: Watcher | None = None) -> T:
    """Do one piece of work that may first have to compile."""
    watcher = watch or (lambda status: None)
    return _await([_start(work)], lambda: watcher(Status(0, 0, compiling.is_set())))[0]


def run(
    cells: Sequence[Callable[[], Source]], plan: Plan, watch: Watcher | None = None
) -> list[Tally]:
    """Play every cell as far as `plan` says. Each is prepared only when its turn comes."""
    state = _Run(cells, plan)
    watcher = watch or (lambda status: None)
    try:
        workers = [_start(state.work) for _ in range(plan.threads)]
        _await(workers, lambda: watcher(Status(state.done, state.total, compiling.is_set())))
    finally:
        state.stop()
    return [cell.tally for cell in state.cells if cell.tally]
