"""The survival loops in C, built with this machine's compiler and the flags that suit them best."""

import ctypes
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import timed
from sim.core.running.outcomes import roll_outcomes

_OUTCOMES = 20**3
_KEY = 7
_LOOPS = ("count_each", "count_beyond")
_STARTS = (0, 120, 260, 380, 385, 390, 395)  # as in survival.c
# An old compiler does not know a new processor, and then picks narrow vectors for it.
_FLAGS = [
    ["-march=native"],
    ["-march=native", "-funroll-loops"],
    ["-march=native", "-funroll-loops", "-mprefer-vector-width=512"],
    ["-march=native", "-funroll-loops", "-mprefer-vector-width=512", "-mtune=icelake-server"],
    [],
]


def _built(flags, library):
    """Each loop, by its name."""
    source = Path(__file__).with_name("survival.c")
    command = [os.environ.get("CC", "cc"), "-O3", "-shared", "-fPIC", *flags, source, "-o", library]
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return {}
    loops = {name: getattr(ctypes.CDLL(str(library)), name) for name in _LOOPS}
    for function in loops.values():
        function.argtypes = [ctypes.c_uint64, ctypes.c_int64, np.ctypeslib.ndpointer(np.int64)]
    return {name: partial(_counts, function) for name, function in loops.items()}


def _counts(function, trials):
    counts = np.zeros(_OUTCOMES, np.int64)
    function(_KEY, trials, counts)
    return counts


def _expected(name, trials):
    each = roll_outcomes(_KEY, 0, trials, _OUTCOMES)
    failed = each.reshape(20, 400)[15:].sum(axis=0)
    return each if name == "count_each" else [failed[start:].sum() for start in _STARTS]


def fastest():
    """The loop, its name and its flags; or None if there is no compiler."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        loops = {
            (name, " ".join(["-O3", *flags])): loop
            for number, flags in enumerate(_FLAGS)
            for name, loop in _built(flags, Path(folder, f"{number}.so")).items()
        }
    if not loops:
        return None
    best = min(loops, key=lambda own: min(timed(loops[own], 3 * 10**7) for _ in range(3)))
    expected = _expected(best[0], 100_000)
    if not np.array_equal(loops[best](100_000)[: len(expected)], expected):
        raise SystemExit("benchmarks: survival.c no longer rolls the kernel's dice; update it.")
    return loops[best], *best
