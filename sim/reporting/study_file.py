"""Saving an answer as a study file, without ever losing a designer's own."""

import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.core import keys
from sim.core.errors import InputError
from sim.core.experiment import Experiment
from sim.core.files import write_text
from sim.reporting import saving, text


def save(
    out: Any, experiment: Experiment, answer: Mapping[str, Any], note: str, sweep: Any = None
) -> Path:
    """Write every key that is not at its default, and those of the `answer` even if they are."""
    import tomli_w

    path = saving.destination(out, [saving.STUDY])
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
    write_text(path, saving.sealed_study(f"{comments}\n{body}"))
    return path
