"""Saving an answer as a study file, without ever losing a designer's own."""

import hashlib
import os
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.core import keys
from sim.core.errors import InputError
from sim.core.experiment import Experiment
from sim.core.files import read_text, unwritable, write_text
from sim.reporting import text

_SEAL = "# Written by sim, which replaces this file only while it is unedited: "


def _sealed(body: str) -> str:
    return f"{_SEAL}{hashlib.sha256(body.encode()).hexdigest()[:12]}\n{body}"


def writable(out: Any) -> Path:
    """Where a study can go. Call this before a long search too, so that it is not wasted."""
    if not isinstance(out, str | os.PathLike) or not os.fspath(out).lower().endswith(".toml"):
        raise InputError("the answer is saved as a study: end the name of --out in .toml.", "out")
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    if not os.path.isdir(path.parent) or not os.access(path.parent, os.W_OK):  # noqa: PTH112
        raise unwritable(path, OSError(0, "no such folder, or a read-only one"))
    if os.path.lexists(path) and not _unedited(path):
        raise InputError(
            f"{path} is your own file, or one that you edited; move it, or choose another --out.",
            "out",
        )
    return path


def _unedited(path: Path) -> bool:
    try:
        content = read_text(path) if path.is_file() else ""
    except InputError:
        return False
    return content == _sealed(content.partition("\n")[2])


def save(
    out: Any, experiment: Experiment, answer: Mapping[str, Any], note: str, sweep: Any = None
) -> Path:
    """Write every key that is not at its default, and those of the `answer` even if they are."""
    import tomli_w

    path = writable(out)
    content: dict[str, Any] = {"experiment": experiment.name}
    for name, value in (experiment.departures() | dict(answer)).items():
        if value is None or name in (sweep or {}):
            continue
        if hasattr(keys.value_of(experiment, name), "function"):
            raise InputError(f"{name} is a Python function, which a study file cannot hold.", "out")
        *groups, last = name.split(".")
        table = content
        for group in groups:
            table = table.setdefault(group, {})
        table[last] = value
    comments = "".join(f"# {line}\n" for line in textwrap.wrap(text.spelled(note), 96))
    body = tomli_w.dumps(content | ({"sweep": sweep} if sweep else {}), multiline_strings=True)
    write_text(path, _sealed(f"{comments}\n{body}"))
    return path
