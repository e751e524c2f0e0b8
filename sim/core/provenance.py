"""What a result rests on."""

from collections.abc import Sequence
from typing import Any

from sim.core import keys
from sim.core.sweep import Cell
from sim.core.version import __version__


def provenance(cells: Sequence[Cell], seed: int | None) -> dict[str, Any]:
    """The head of every JSON document: enough to get the same figures again, and to doubt them."""
    found = list(keys.walk(cells[0].experiment))
    sweep = {
        name: list({repr(cell.swept[name]): cell.swept[name] for cell in cells}.values())
        for name in cells[0].swept
    }
    return {
        "experiment": cells[0].experiment.name,
        "settings": {key.name: value for key, value in found if key.name not in sweep},
        "sweep": sweep,
        "seed": seed,
        "version": __version__,
        "stand_ins": [key.name for key, _ in found if key.origin == "stand-in"],
        "rulings": [key.name for key, _ in found if key.origin == "ruling"],
    }
