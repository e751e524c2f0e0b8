"""What a result rests on."""

from collections.abc import Sequence
from typing import Any

from sim.core import keys
from sim.core.experiment import Experiment
from sim.core.loaded import Loaded
from sim.core.sweep import Cell
from sim.core.version import __version__


def provenance(
    cells: Sequence[Cell], seed: int | None, warnings: Sequence[str] = ()
) -> dict[str, Any]:
    """The head of every JSON document: enough to get the same figures again, and to doubt them."""
    found = list(keys.walk(cells[0].experiment))
    sweep = {
        name: list({repr(cell.swept[name]): cell.swept[name] for cell in cells}.values())
        for name in cells[0].swept
    }
    values = [*(value for _, value in found), *(v for own in sweep.values() for v in own)]
    files = {str(value): value.digest for value in values if isinstance(value, Loaded)}
    stand_ins = [key.name for key, _ in found if key.origin == "stand-in"]
    said = [warning for cell in cells for warning in cell.experiment.warnings()]
    return {
        "experiment": cells[0].experiment.name,
        "settings": {key.name: value for key, value in found if key.name not in sweep},
        "sweep": sweep,
        "seed": seed,
        "version": __version__,
        "stand_ins": _not_replaced(stand_ins, cells) if files else stand_ins,
        "rulings": [key.name for key, _ in found if key.origin == "ruling"],
        "warnings": list(dict.fromkeys([*said, *warnings])),
    } | ({"files": files} if files else {})


def key_rows(experiment: Experiment) -> list[dict[str, Any]]:
    """What `rules` lists. A key that holds a designer's file has that file for its origin."""
    rows = keys.rows(experiment)
    return [row | {"origin": "file"} if isinstance(row["value"], Loaded) else row for row in rows]


def _not_replaced(stand_ins: list[str], cells: Sequence[Cell]) -> list[str]:
    """A designer's own figures are no stand-ins, and the stock ones that they replace are idle."""
    idle = set(stand_ins)
    # Cells that differ only by numbers use the same lists.
    kinds = {repr([v for v in cell.swept.values() if isinstance(v, str)]): cell for cell in cells}
    for _, experiment in kinds.values():
        groups = tuple(f"{group}." for group in (*experiment.unread(), *experiment.departures()))
        idle = {name for name in idle if f"{name}.".startswith(groups)}
    return [name for name in stand_ins if name not in idle]
