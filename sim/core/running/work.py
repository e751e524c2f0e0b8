"""What threads and a cluster's workers have in common: the work, and the size of its ranges."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from sim.core.kernels.compiling import Compiling
    from sim.core.running.tally import Tally

TICK_SECONDS = 0.1  # between two looks at the progress
_RANGE_SECONDS = 0.02


class Source(Protocol):
    """Whatever can tally a range of trials: a `TrialRunner`, or several set against each other."""

    least: int  # the fewest trials worth a call
    most: int  # that one call can take

    def tally(self, first: int, count: int) -> Tally: ...


# A `functools.partial` of a top-level class or function. It is pickled to a cluster's workers, and
# its arguments name its tally in a stored result (see `store.digests`).
Recipe = Callable[[], Source]


class Status(NamedTuple):
    done: int
    total: int  # with a precision, an estimate
    compiling: Compiling | None = None


Watcher = Callable[[Status], None]


class Stopped(KeyboardInterrupt):
    """Ctrl-C, with what was known by then. A traceback ends with it."""

    def __init__(self, so_far: Any) -> None:
        super().__init__()
        self.so_far = so_far

    def __str__(self) -> str:
        return f"\n{self.so_far!r}"

    @staticmethod
    @contextmanager
    def shown_as(result: Callable[[Any], Any]) -> Iterator[None]:
        try:
            yield
        except Stopped as stop:
            raise Stopped(result(stop.so_far)) from None


class Paced:
    """A source, with the number of trials that it plays in a few hundredths of a second."""

    def __init__(self, source: Source, before: Paced | None) -> None:
        self._source = source
        # The cells of a sweep are mostly alike, so a small one needs no ranges to time it.
        self.size: int = min(max(source.least, before.size // 4 if before else 0), source.most)

    def tally(self, first: int, count: int) -> Tally:
        began = time.perf_counter()
        tally = self._source.tally(first, count)
        fitting = int(count * _RANGE_SECONDS / max(time.perf_counter() - began, 1e-6))
        self.size = max(1, min(fitting, 64 * self.size, self._source.most))
        return tally
