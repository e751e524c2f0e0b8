"""Translating a program's kernels on every core, through the cache.

numba works on one thread, so other processes are started. All go down the same list, and each takes
the next kernel that is neither in the cache nor locked by another.
"""

import importlib
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from numba.core.compiler_lock import global_compiler_lock

from sim.core.experiments.options import cores
from sim.core.kernels import cache, compiling, translation
from sim.core.kernels.fingerprints import Fingerprinted

_WORTH_A_PROCESS = (
    20_000  # of `_size`: about what is translated in the time that one takes to start
)
_MOST_PROCESSES = 8  # each holds some 400 MB


def _name(kernel: Fingerprinted) -> str:
    return f"{kernel.fingerprint}.bc"


def _size(kernel: Fingerprinted) -> int:
    return len(kernel.function.__code__.co_code)


def _translated(kernel: Fingerprinted, wait: bool) -> bytes | None:
    """None if another process is at it, and this one was not to `wait`."""
    if code := cache.read(_name(kernel)):
        return code
    with cache.turn(_name(kernel), wait) as mine:
        if mine and not (code := cache.read(_name(kernel))):
            code = translation.bitcode(kernel)
            cache.write(_name(kernel), code)
    return code


def _largest_first(kernels: Sequence[Fingerprinted]) -> list[Fingerprinted]:
    """So that the processes end together."""
    return sorted(kernels, key=_size, reverse=True)


def bitcodes(program: Fingerprinted) -> list[bytes]:
    """Those of every kernel that a program reaches, always in the same order."""
    found = {kernel: cache.read(_name(kernel)) for kernel in program.helpers}
    missing = _largest_first([kernel for kernel, code in found.items() if code is None])
    work, done = sum(map(_size, missing)), 0
    with _helped(program, min(cores(), _MOST_PROCESSES, work // _WORTH_A_PROCESS + 1) - 1):
        for kernel in missing:
            found[kernel] = _translated(kernel, wait=False)
            done += _size(kernel)
            compiling.report(compiling.TRANSLATED * done / work)
        return [code or _translated(kernel, wait=True) or b"" for kernel, code in found.items()]


@contextmanager
def _helped(program: Fingerprinted, count: int) -> Iterator[None]:
    """Whatever the others fail at is left to this process, which then shows the error."""
    others = []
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
                        words, env=environment, stdin=quiet, stdout=quiet, stderr=quiet
                    )
                )
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()


def _help(module: str, name: str) -> None:
    program = getattr(importlib.import_module(module), name)
    with global_compiler_lock, translation.without_collection():
        for kernel in _largest_first(program.helpers):
            _translated(kernel, wait=False)


if __name__ == "__main__":
    _help(*sys.argv[1:])
