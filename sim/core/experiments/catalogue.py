"""Finding the experiments without loading them.

A game is a folder of `sim.games`. Its `__init__` holds `EXPERIMENTS`: for each name, the module
that defines its class and what one trial is.
"""

import importlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sim.core.errors import InputError

if TYPE_CHECKING:
    from sim.core.experiments.experiment import Experiment


class Entry(NamedTuple):
    game: str
    module: str
    trial: str


@cache
def entries() -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for init in sorted(Path(__file__).parents[2].glob("games/*/__init__.py"), reverse=True):
        game = init.parent.name
        listed = getattr(importlib.import_module(f"sim.games.{game}"), "EXPERIMENTS", {})
        found |= {
            name: Entry(game, f"sim.games.{game}.{m}", trial) for name, (m, trial) in listed.items()
        }
    return found


def rows() -> list[dict[str, str]]:
    return [
        {"experiment": name, "game": entry.game, "trial": entry.trial}
        for name, entry in entries().items()
    ]


# A designer's own procedures, by name. They last as long as the process.
procedures: dict[str, "type[Experiment]"] = {}


def load(typed: str) -> "type[Experiment]":
    from sim.core.language import names

    if typed in procedures:
        return procedures[typed]
    try:
        name = names.resolve(typed, entries())
    except ValueError as error:
        raise InputError(f"experiment {error}", "experiment") from None
    kind: type[Experiment] = getattr(importlib.import_module(entries()[name].module), name.title())
    return kind
