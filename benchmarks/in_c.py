"""The survival loop in C, built with this machine's compiler and the flags that suit it best."""

import ctypes
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import timed
from sim.core.running.fold import roll_outcomes

_OUTCOMES = 20**3
_KEY = 7
# An old compiler does not know a new processor, and then picks narrow vectors for it.
_FLAGS = [
    ["-march=native"],
    ["-march=native", "-funroll-loops"],
    ["-march=native", "-funroll-loops", "-mprefer-vector-width=512"],
    ["-march=native", "-funroll-loops", "-mprefer-vector-width=512", "-mtune=icelake-server"],
    [],
]


def _built(flags, library):
    source = Path(__file__).with_name("survival.c")
    command = [os.environ.get("CC", "cc"), "-O3", "-shared", "-fPIC", *flags, source, "-o", library]
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    function = ctypes.CDLL(str(library)).roll_outcomes
    function.argtypes = [ctypes.c_uint64, ctypes.c_int64, np.ctypeslib.ndpointer(np.int64)]
    return partial(_counts, function)


def _counts(function, trials):
    counts = np.zeros(_OUTCOMES, np.int64)
    function(_KEY, trials, counts)
    return counts


def fastest():
    """The loop and its flags, or None if there is no compiler."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        loops = {
            " ".join(["-O3", *flags]): loop
            for number, flags in enumerate(_FLAGS)
            if (loop := _built(flags, Path(folder, f"{number}.so")))
        }
    if not loops:
        return None
    best = min(loops, key=lambda flags: min(timed(loops[flags], 10**8) for _ in range(3)))
    if not np.array_equal(loops[best](100_000), roll_outcomes(_KEY, 0, 100_000, _OUTCOMES)):
        raise SystemExit("benchmarks: survival.c no longer rolls the kernel's dice; update it.")
    return loops[best], best
