"""How kernels are compiled in this process."""

import os
import platform
import sys

import llvmlite.binding
import numba

from sim.core.errors import InputError, shown
from sim.core.language import later, say

# The series of numba on whose insides the whole-program compiler was tried.
TRIED = ("0.68",)

# An overrun in a record silently corrupts the next field, so the tests set this.
BOUNDS_CHECKED = os.environ.get("SIM_BOUNDS_CHECK") == "1"

# No fastmath: rows must be the same on every processor.
JIT = {"error_model": "numpy", "boundscheck": BOUNDS_CHECKED}

PYTHON = sys.implementation.cache_tag


def _features() -> str:
    if numba.config.CPU_FEATURES is not None:
        return str(numba.config.CPU_FEATURES)
    try:
        return str(llvmlite.binding.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell on some systems
        return ""


FEATURES = _features().split(",")
PROCESSOR = (
    llvmlite.binding.get_process_triple(),
    numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name(),
    FEATURES,
    int(numba.config.OPT),
)


def _is_plain() -> bool:
    asked = os.environ.get("SIM_COMPILER", "").strip().lower()
    if asked not in ("", "plain", "whole"):
        message = later("SIM_COMPILER must be plain or whole, not {value}.", value=shown(asked))
        raise InputError(message)
    if asked or ".".join(numba.__version__.split(".")[:2]) in TRIED:
        return asked == "plain"
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        return True  # numba stops at 0.62 on Intel Macs, so there is nothing to advise
    notice = say(
        "sim has not been tried with numba {version}, and uses its plain compiler: the same "
        "figures, more slowly. Install numba {tried} for full speed, or set SIM_COMPILER=plain "
        "to hide this notice.",
        version=numba.__version__,
        tried=TRIED[-1],
    )
    print(notice, file=sys.stderr)
    return True


PLAIN = _is_plain()
