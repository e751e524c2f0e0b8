"""What is being compiled now, so that whoever waits can say why. This does not load numba."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

# How far a compile has gone when its kernels are translated, and when they are optimised.
TRANSLATED, OPTIMISED = 0.6, 0.9


class Compiling(NamedTuple):
    module: str  # of the kernel that Python asked for
    done: float  # from 0 to 1
    linking: bool = False  # the last stage, which goes in long steps


# Set under numba's lock, so by one thread at a time.
now: Compiling | None = None


def report(done: float, linking: bool = False) -> None:
    global now
    if now:
        now = Compiling(now.module, done, linking)


@contextmanager
def announced(module: str) -> Iterator[None]:
    global now
    before, now = now, now or Compiling(module, 0)
    try:
        yield
    finally:
        now = before
