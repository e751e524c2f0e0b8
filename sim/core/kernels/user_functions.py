"""Compiling a designer's function: knowing when it is stale, and saying why it fails."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.core.language import later


def outside_numbers(function: Callable[..., Any]) -> dict[str, Any]:
    """numba freezes these, and a notebook may change one between two runs."""
    outside = inspect.getclosurevars(function)
    return {
        name: value.tobytes() if isinstance(value, np.ndarray) else value
        for name, value in {**outside.globals, **outside.nonlocals}.items()
    }


def complaint(error: Exception, given: str) -> str:
    """numba's refusal in one line, to follow the function's name. `given` names its argument."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    line = re.search(r'File ".*", line (\d+)', text)
    said = [part for part in text.splitlines() if part.strip() and not part.startswith("Failed in")]
    cause = re.sub(r"(?: of type| in) \w*\(?Record\(.*", f" in {given}", said[0] if said else "")
    place = later(", line {line}", line=line[1]) if line else ""
    return later(
        "{place}, cannot be compiled: {cause}.", place=place, cause=cause[:200].rstrip(".:")
    )
