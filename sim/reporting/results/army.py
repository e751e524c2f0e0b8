"""What `army` gives back."""

import copy
import shutil
import textwrap
from pathlib import Path
from typing import Any

from sim.core import language
from sim.core.experiments import catalogue
from sim.core.experiments.experiment import Experiment
from sim.core.language import say
from sim.core.version import __version__
from sim.reporting.results.base import Answer
from sim.reporting.text import terminal
from sim.tabletop.armies.listing import Columns, Listing

_NARROWEST = 24  # of a last column, however wide the others are


class Army(Answer):
    """What was read from an army's file. Printing it gives the command line's tables.

    Each of `units` has a `name`, `models`, `points` and `profiles`. `warnings` says what was
    assumed, and what is not played.
    """

    def __init__(self, file: str, listing: Listing) -> None:
        self._file, self._listing = file, listing
        self.points: float = listing.points
        self.units: list[dict[str, Any]] = copy.deepcopy(listing.units)
        self.models: int = sum(unit["models"] for unit in self.units)
        self.warnings: list[str] = [str(warning) for warning in listing.warnings]

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        listing = self._listing
        return {
            "file": self._file,
            "name": listing.name,
            "system": listing.system,
            "experiment": listing.experiment,
            "version": __version__,
            "points": self.points,
            "models": self.models,
            "units": self.units,
            "weapons": copy.deepcopy(listing.weapons),
            "warnings": self.warnings,
        }

    def _units(self) -> Columns:
        rows = []
        for unit in self._listing.units:
            role = f" ({language.name(unit['role'])})" if unit.get("role") else ""
            links = [say("joins {unit}", unit=name) for name in unit.get("joins", ())]
            links += [say("carries {unit}", unit=name) for name in unit.get("carries", ())]
            said = ", ".join(links) if unit["profiles"] else say("not played")
            rows.append((unit["name"] + role, unit["models"], unit["points"], said))
            for model in unit["profiles"]:
                held = model["weapons"]
                arms = [
                    f"{held.count(w)} × " * (held.count(w) > 1) + w for w in dict.fromkeys(held)
                ]
                cost = model["points"] * model["count"]
                rows.append((f"  {model['name']}", model["count"], cost, ", ".join(arms)))
        names, counts, costs, arms_ = zip(*rows, strict=True)
        return {
            say("army::unit"): names,
            say("army::models"): [str(count) for count in counts],
            say("army::points"): [language.number(round(cost, 1), ",g") for cost in costs],
            say("army::weapons"): arms_,
        }

    def _heading(self) -> str:
        listing = self._listing
        return say(
            "{name}: {points:,g} points, {units} {units:unit|units}, "
            "{models} {models:model|models}",
            name=listing.name + f" ({listing.system})" * bool(listing.system),
            points=self.points,
            units=len(self.units),
            models=self.models,
        )

    def __repr__(self) -> str:
        listing, heading = self._listing, self._heading()
        notes = [terminal.spelled(language.translated(warning)) for warning in listing.warnings]
        lines = ["- " + terminal.wrap(note, indent="  ").lstrip() for note in notes]
        head, foot = map("\n".join, (lines[: listing.foremost], lines[listing.foremost :]))
        tables = map(_table, [self._units(), *listing.tables()])
        parts = [terminal.wrap(terminal.spelled(heading)), head, *tables, foot]
        return "\n\n".join(filter(None, parts))


def as_read(experiment: Experiment, file: str) -> str:
    """An army file of this experiment's game, as HTML, with what was assumed about it."""
    from sim.reporting.html import display

    game = catalogue.game_of(experiment.name)
    assert game is not None
    army = Army(file, game.load(game.army_reader)(Path(file)))
    return display.army(army) + display.notes(map(language.translated, army._listing.warnings))


def _table(columns: Columns) -> str:
    """Figures go to the right, and the last column is wrapped."""
    rows = [list(map(terminal.spelled, row)) for row in zip(*columns.values(), strict=True)]
    widths = [max(map(len, column)) for column in zip(columns, *rows, strict=True)]
    room = shutil.get_terminal_size((100, 24)).columns - sum(width + 2 for width in widths[:-1])
    lines = []
    for label, *figures, prose in rows:
        cells = [label, *map(str.rjust, figures, widths[1:])]
        for part in textwrap.wrap(prose, max(room, _NARROWEST), break_on_hyphens=False) or [""]:
            lines.append([*cells, part])
            cells = [""] * len(cells)
    wrapped = dict(zip(columns, zip(*lines, strict=True), strict=True))
    return terminal.table(wrapped, left=len(columns))
