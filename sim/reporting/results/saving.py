"""The files that a result can be saved as."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sim.core.errors import InputError, shown
from sim.core.files import seals
from sim.core.language import later

TABLES, PLOTS, STUDY = (".csv", ".xlsx", ".ods"), (".png", ".svg"), ".toml"
EXPORTS = TABLES + PLOTS
WITH_STUDY = (STUDY, *EXPORTS)  # for a search, whose answer can be played again


def ending(out: Any) -> str:
    return Path(out).suffix.lower() if isinstance(out, str | os.PathLike) else ""


def destination(out: Any, endings: Collection[str] = EXPORTS) -> Path:
    """Where a result can go. Call this before a long run too, so that it is not wasted."""
    kind = ending(out)
    if kind not in endings:
        named = os.fspath(out) if isinstance(out, os.PathLike) else out
        raise InputError(
            later(
                "cannot save as {named}: end the name in {choices}.",
                named=shown(named),
                choices=", ".join(endings),
            ),
            "out",
        )
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    seals.check(path)
    return path
