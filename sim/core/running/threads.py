"""Sharing the trials of many cells among this machine's threads."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

from sim.core.running.ledger import Ledger, Span
from sim.core.running.work import TICK_SECONDS, Paced, Recipe

T = TypeVar("T")


class _Crew:
    def __init__(self, recipes: Sequence[Recipe], ledger: Ledger) -> None:
        self._recipes, self._ledger = recipes, ledger
        self._sources: dict[int, Paced] = {}  # only while a cell is played: it may be large
        self._stopped = False
        self.changed = threading.Condition()

    def work(self) -> None:
        cell, source = -1, None
        while (job := self._take(cell)) is not None:
            if isinstance(job, int):
                cell, source = job, Paced(self._recipes[job](), source)
                with self.changed:
                    self._sources[cell] = source
                    self.changed.notify_all()
            else:
                cell, source = job.cell, self._sources[job.cell]
                self._hand_in(job, source)

    def stop(self) -> None:
        with self.changed:
            self._stopped = True
            self.changed.notify_all()

    def _take(self, own: int) -> Span | int | None:
        """More of a thread's own cell, else a new cell to prepare, else a share of another's."""
        with self.changed:
            while not (self._ledger.finished or self._stopped):
                if own in self._sources and (span := self._span(own)):
                    return span
                if (cell := self._ledger.open_next()) is not None:
                    return cell
                if span := next(filter(None, map(self._span, self._sources)), None):
                    return span
                self.changed.wait()
            return None

    def _span(self, cell: int) -> Span | None:
        return self._ledger.take(cell, self._sources[cell].size)

    def _hand_in(self, span: Span, source: Paced) -> None:
        tally = source.tally(span.first, span.trials)
        with self.changed:
            if not self._stopped and self._ledger.hand_in(span, tally):
                del self._sources[span.cell]
            self.changed.notify_all()


def start(work: Callable[[], T], future: Future[T]) -> Future[T]:
    """Work on a daemon thread, which leaves the main one free to answer Ctrl-C at once."""

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=attempt, name="sim", daemon=True).start()
    return future


def play(
    recipes: Sequence[Recipe],
    ledger: Ledger,
    threads: int,
    look: Callable[[], None],
    tick: Callable[[], None],
) -> None:
    """Finish the ledger. Now and then, `look` may read it, and then `tick` may take its time."""
    crew = _Crew(recipes, ledger)
    try:
        pending = {start(crew.work, Future()) for _ in range(threads)}
        while True:
            done, pending = wait(pending, TICK_SECONDS, return_when="FIRST_EXCEPTION")
            for future in done:
                future.result()
            if not pending:
                return
            with crew.changed:
                look()
            tick()
    finally:
        crew.stop()
