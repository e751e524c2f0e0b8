"""An army as its file words it, before any value is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sim.core.errors import InputError, shown
from sim.core.files.sheets import Row, is_nothing
from sim.core.language import later
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.ids import MAX_MODELS, Role


class Line(NamedTuple):
    """The profile of a model or of a weapon."""

    name: str
    cells: Mapping[str, str]  # by the id of their title
    row: Row | None = None  # of a spreadsheet, where a bad value is refused since it can be mended
    moved: Mapping[str, str] = {}  # the columns that stand for some cells, on that row

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def has(self, *columns: str) -> bool:
        return any(not is_nothing(self.text(column)) for column in columns)

    @property
    def armoured(self) -> bool:
        return self.has("front") and not self.has("t")


@dataclass(eq=False, frozen=True)
class Arm:
    """One weapon, with a profile for each way of using it."""

    name: str
    modes: tuple[Line, ...]
    rules: tuple[str, ...] = ()


@dataclass(eq=False)
class Figure:
    line: Line
    points: float = 0
    arms: list[Arm] = field(default_factory=list)
    rules: dict[str, str] = field(default_factory=dict)  # with wargear, and what describes that


@dataclass(eq=False)
class Entry:
    """A unit as the file counts it: its first party of models, then any retinue."""

    name: str
    role: Role | None
    parties: list[list[Figure]]
    force: int = 0
    idle_models: int = 0  # those with no profile to play, such as a building
    idle_points: float = 0
    joins: "Link | None" = None
    carries: "Link | None" = None


class Link(NamedTuple):
    to: Entry
    row: Row
    column: str


@dataclass
class Draft:
    path: Path
    name: str
    system: str = ""
    entries: list[Entry] = field(default_factory=list)
    loose_points: float = 0  # paid for no model
    stated_points: float | None = None
    notes: Notes = field(default_factory=Notes)
    _models: int = 0

    def enlist(self, line: Line, count: int) -> list[Figure]:
        self._models += count
        if self._models > MAX_MODELS:
            raise InputError(
                later(
                    "{file}: {name} takes the army past the limit of {most} models; make it "
                    "smaller.",
                    file=self.path,
                    name=shown(line.name),
                    most=MAX_MODELS,
                )
            )
        return [Figure(line) for _ in range(count)]


def share(points: float, figures: list[Figure]) -> None:
    for figure in figures:
        figure.points += points / len(figures)
