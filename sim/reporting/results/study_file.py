"""Saving an answer as a study file, without ever losing a designer's own."""

import os
import re
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.study import Study
from sim.core.experiments.values import Values
from sim.core.files import seals
from sim.core.language import later
from sim.reporting.results import saving
from sim.reporting.text import terminal


def heading(source: Study) -> dict[str, Any]:
    """What a saved answer keeps of the study that was asked. Its steps would search again."""
    outline, lang = source.outline, source.options.lang
    kept: dict[str, Any] = {
        "title": outline.title,
        "notes": outline.notes,
        "options": lang and {"lang": lang},
    }
    kept["ranges"] = {key: _written(own) for key, own in source.ranges.items()}
    return {name: own for name, own in kept.items() if own}


def _written(values: Values | None) -> Any:
    if values is None:
        return "none"
    return values.listed if isinstance(values.listed, list) else str(values)


def save(
    out: Any, experiment: Experiment, answer: Mapping[str, Any], note: str, rest: Mapping[str, Any]
) -> Path:
    """Write every key that is not at its default, and those of the `answer` even if they are.

    The `rest` of the study is whatever is not a key, such as its title and its sweep.
    """
    import tomli_w

    path = saving.destination(out, [saving.STUDY])
    content: dict[str, Any] = {name: own for name, own in rest.items() if isinstance(own, str)}
    content["experiment"] = experiment.name
    for name, value in (experiment.departures() | dict(answer)).items():
        if value is None or name in rest.get("sweep", ()):
            continue
        if hasattr(keys.value_of(experiment, name), "function"):
            raise InputError(
                later("{name} is a Python function, which a study file cannot hold.", name=name),
                "out",
            )
        if keys.find_key(experiment, name).names_a_file:
            value = _seen_from(path.parent, value)
        *groups, last = name.split(".")
        table = content
        for group in groups:
            table = table.setdefault(group, {})
        table[last] = value
    comments = "".join(f"# {line}\n" for line in textwrap.wrap(terminal.spelled(note), 96))
    body = tomli_w.dumps(content | dict(rest), multiline_strings=True)
    seals.write(path, f"{comments}\n{body}")
    return path


def _seen_from(folder: Path, value: str) -> str:
    """A study looks for its files in its own folder, so it still works when they move together."""
    if not re.search(r"[./\\]", value) or not os.path.isfile(value):  # noqa: PTH113 (never raises)
        return value
    try:
        there = Path(os.path.relpath(value, folder)).as_posix()
    except ValueError:  # on another drive
        return value
    return there if "." in there else f"./{there}"
