"""What is being compiled now, so that whoever waits can say why. This does not load numba."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Compiling(NamedTuple):
    module: str  # of the kernel that Python asked for
    done: float  # from 0 to 1
    linking: bool = False  # the last stage, which goes in long steps


# Set under the compiler's lock, so by one thread at a time.
now: Compiling | None = None
_work = 1.0


@contextmanager
def announced(module: str, work: float) -> Iterator[None]:
    """`work` is in any unit, the same as for `advance`."""
    global now, _work
    before = now, _work
    now, _work = Compiling(module, 0), work or 1
    try:
        yield
    finally:
        now, _work = before


@contextmanager
def without_collection() -> Iterator[None]:
    """numba makes millions of small objects, and Python would look through them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def advance(work: float) -> None:
    global now
    now = now and now._replace(done=min(now.done + work / _work, 1))


def start_linking() -> None:
    global now
    now = now and now._replace(linking=True)
