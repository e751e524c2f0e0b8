"""Translating a program's kernels and linking its parts on every core, through the cache.

numba works on one thread, so other processes are started. All go down the same list, and each takes
the next job that is neither in the cache nor locked by another.
"""

import importlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from numba.core.compiler_lock import global_compiler_lock

from sim.core.experiments.options import cores
from sim.core.kernels import cache, compiling, linking, translation
from sim.core.kernels.fingerprints import Fingerprinted

# Work is measured in bytes of byte code to translate. Linking a byte costs about half as much.
_LINKING = 0.5
_WORTH_A_PROCESS = 20_000  # about what is done in the time that one takes to start
_MOST_PROCESSES = 8  # each holds some 400 MB


class Job(NamedTuple):
    name: str  # in the cache
    work: float
    make: Callable[[], bytes]


def _size(kernel: Fingerprinted) -> int:
    return len(kernel.function.__code__.co_code)


def linking_work(whole: Fingerprinted) -> float:
    return _LINKING * sum(map(_size, (whole, *whole.linked)))


class Build:
    """The jobs that a program needs, but for its own last link."""

    def __init__(self, program: Fingerprinted) -> None:
        self._program = program
        self._made: dict[str, bytes] = {}  # for a cache that cannot be written

    def _translation(self, kernel: Fingerprinted) -> Job:
        return Job(f"{kernel.fingerprint}.bc", _size(kernel), partial(translation.bitcode, kernel))

    def _link(self, part: Fingerprinted) -> Job:
        def make() -> bytes:
            return linking.machine_code(part.symbol, self.bitcodes([part, *part.linked]))

        return Job(f"{part.linked_fingerprint}.part", linking_work(part), make)

    def _done(self, job: Job, wait: bool = True) -> bytes:
        """Empty if another process is at it, and this one was not to `wait`."""
        code = self._made.get(job.name) or cache.read(job.name)
        if not code:
            with cache.turn(job.name, wait) as mine:
                if mine and not (code := cache.read(job.name)):
                    code = job.make()
                    cache.write(job.name, code)
        self._made[job.name] = code or b""
        return self._made[job.name]

    def _missing(self, jobs: Sequence[Job]) -> list[Job]:
        """The largest first, so that the processes end together."""
        for job in jobs:
            self._made[job.name] = self._made.get(job.name) or cache.read(job.name) or b""
        return sorted((job for job in jobs if not self._made[job.name]), key=lambda job: -job.work)

    def links(self) -> list[Job]:
        """Those that are still to do."""
        parts = [part for part in self._program.parts if not linking.is_loaded(part.symbol)]
        return self._missing([self._link(part) for part in parts])

    def translations(self) -> list[Job]:
        return self._missing([self._translation(kernel) for kernel in self._program.helpers])

    def take(self, jobs: Sequence[Job]) -> None:
        """Do those that no other process has taken."""
        for job in jobs:
            self._done(job, wait=False)
            compiling.advance(job.work)

    def bitcodes(self, kernels: Sequence[Fingerprinted]) -> list[bytes]:
        return [self._done(self._translation(kernel)) for kernel in kernels]

    def load_parts(self) -> None:
        for part in self._program.parts:
            if not linking.is_loaded(part.symbol):
                linking.load(part.symbol, self._done(self._link(part)))


@contextmanager
def helped(program: Fingerprinted, jobs: Sequence[Job], besides: float) -> Iterator[None]:
    """Whatever the others fail at is left to this process, which then shows the error.

    It has some work `besides` these jobs, which it cannot share.
    """
    work, others = sum(job.work for job in jobs), []
    wanted = min(work, work + besides - max((job.work for job in jobs), default=0))
    count = min(cores() - 1, _MOST_PROCESSES - 1, int(wanted // _WORTH_A_PROCESS))
    if count and cache.is_writable():
        words = [sys.executable, "-P", *["-B"] * sys.dont_write_bytecode, "-m", __name__]
        words += [program.function.__module__, program.function.__name__]
        paths = [str(Path(__file__).parents[3]), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
        quiet = subprocess.DEVNULL
        with suppress(OSError):
            for _ in range(count):
                others.append(
                    subprocess.Popen(
                        words, env=environment, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
                    )
                )
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.communicate()


def _end_with_parent() -> None:
    """The parent holds the other end of the standard input, which closes however it ends."""
    # Moved aside, since Windows loads no library while a thread waits on the standard input.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _help(module: str, name: str) -> None:
    build = Build(getattr(importlib.import_module(module), name))
    with global_compiler_lock, compiling.without_collection():
        build.take(build.translations())
        build.take(build.links())


if __name__ == "__main__":
    _end_with_parent()
    _help(*sys.argv[1:])
