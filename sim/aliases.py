"""Old names of private modules, which the notebooks that `sim lab` copied from 0.1 still import."""

import importlib
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "sim.core.faces": "sim.core.experiments.dice_tables",
    "sim.core.grammar": "sim.core.language.grammar",
    "sim.core.intervals": "sim.core.running.intervals",
    "sim.ombre.maps": "sim.games.ombre.files.maps",
    "sim.reporting.amount": "sim.reporting.text.amount",
    "sim.reporting.battle_still": "sim.reporting.battle.stills",
    "sim.reporting.board": "sim.reporting.battle.board",
    "sim.reporting.foot": "sim.reporting.notebooks.assumptions",
    "sim.reporting.found": "sim.reporting.text.lookup",
    "sim.reporting.hexmap": "sim.games.ombre.viewer.hexmap",
    "sim.reporting.narration": "sim.reporting.text.narration",
    "sim.reporting.page": "sim.reporting.notebooks.page",
    "sim.reporting.style": "sim.reporting.charts.style",
    "sim.reporting.wording": "sim.reporting.text.wording",
}
# The names that have changed inside them.
RENAMED = {
    "sim.reporting.found": {"Found": "Lookup"},
    "sim.reporting.style": {"Sheet": "Canvas", "sheet": "canvas"},
}


class Finder:
    """Asked last, so only for a module that no longer exists."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_package = any(old.startswith(f"{name}.") for old in MOVED)
        loader: Any = self
        return (
            ModuleSpec(name, loader, is_package=is_package) if is_package or name in MOVED else None
        )

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in MOVED:
            today = vars(importlib.import_module(MOVED[module.__name__]))
            vars(module).update({name: own for name, own in today.items() if name[:2] != "__"})
            for old, new in RENAMED.get(module.__name__, {}).items():
                setattr(module, old, today[new])
