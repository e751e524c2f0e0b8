"""Reading what `compare` is given: one study with a sweep, or several studies."""

from collections.abc import Sequence
from typing import Any

from sim.core.errors import InputError
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.study import Study
from sim.core.experiments.sweep import Cell
from sim.core.language import both, later

STUDY = "study"  # beside a cell's keys: the file that it came from


def variants(studies: Sequence[Study]) -> list[Cell]:
    """At least two cells, each with the keys that tell it from the others."""
    if len(kinds := dict.fromkeys(study.base.name for study in studies)) > 1:
        raise InputError(
            later("compare needs variants of one experiment, not {kinds}.", kinds=both(kinds))
        )
    made = [(study, cell) for study in studies for cell in study.cells(repeats=True)]
    if len(made) < 2:
        raise InputError(
            later(
                "compare needs two variants: sweep a key, as in key=a,b, or give two study files."
            )
        )
    if len(studies) == 1:
        return [cell for _, cell in made]
    values = [_values(cell.experiment) for _, cell in made]
    names = dict.fromkeys(name for own in values for name in own)
    apart = [name for name in names if any(own.get(name) != values[0].get(name) for own in values)]
    filed = any(study.file for study in studies)
    return [
        Cell(
            ({STUDY: str(study.file.path) if study.file else study.base.name} if filed else {})
            | {name: own.get(name) for name in apart},
            cell.experiment,
        )
        for (study, cell), own in zip(made, values, strict=True)
    ]


def _values(experiment: Experiment) -> dict[str, Any]:
    return {key.name: value for key, value in keys.walk(experiment)}
