"""An environment in the rulebook's layout and words, as sheets that read back as `environment=`."""

from collections.abc import Iterator, Mapping
from itertools import groupby, zip_longest
from pathlib import PurePath
from typing import Any, NamedTuple

from sim.core import language
from sim.core.experiments.file_keys import Loaded
from sim.core.language import say
from sim.games.warzone.files import hazard_sheets
from sim.games.warzone.files.saved_environments import tables_of
from sim.games.warzone.ids import Peril
from sim.games.warzone.keys.environments import (
    HIGHEST_LEVEL,
    LOWEST_LEVEL,
    Band,
    band_holding,
    in_print,
    read_entry,
)
from sim.games.warzone.keys.hazard_steps import Step
from sim.games.warzone.keys.known_hazards import KnownHazards


class PrintedRow(NamedTuple):
    """A row of the book's table. Each entry is in the current language."""

    levels: range  # the lowest first
    band: Band
    cells: dict[str, list[str]]

    def label(self, for_a_sheet: bool = False) -> str:
        low, high = self.levels[0], self.levels[-1]
        if low == high:
            return str(low)
        # A spreadsheet would make a date of 12-13.
        return say("{low} to {high}", low=low, high=high) if for_a_sheet else f"{low}-{high}"


class BookLayout:
    def __init__(self, experiment: Any) -> None:
        self.tables, self._known = tables_of(experiment), KnownHazards(experiment)
        self._place = experiment.environment

    def title(self) -> str:
        printed = {
            "jungle": say("Jungle combat"),
            "desert": say("Desert combat"),
            "arctic": say("Arctic combat"),
            "underground": say("Underground combat"),
        }
        id_ = PurePath(self._place).stem if isinstance(self._place, Loaded) else self._place
        return printed.get(id_) or language.capital(id_.replace("_", " "))

    def hazard_name(self, typed: str) -> str:
        id_ = self._known.find(typed)
        if id_ in Peril.ids():
            return language.capital(language.name(id_))
        name = self._known.own[id_].name
        # A name stands for its hazard only if it reads back as that one, and as one entry.
        plain = name and not set(name) & set(",;•·\n") and name[0].isalpha()
        return name if plain and self._known.find(name) == id_ else id_

    def cells(self, band: Band) -> dict[str, list[str]]:
        penalties = (row.partition(" ") for row in band.penalties)
        hazards = (row.partition(" ") for row in band.hazards)
        return {
            "automatic": [in_print(read_entry(own)) for own in band.automatic],
            "penalties": [f"{faces} {in_print(read_entry(own))}" for faces, _, own in penalties],
            "hazards": [f"{faces} {self.hazard_name(own)}" for faces, _, own in hazards],
        }

    def rows(self) -> Iterator[PrintedRow]:
        """The mildest first. Neighbouring levels that have the same tables share a row."""
        levels = range(HIGHEST_LEVEL, LOWEST_LEVEL - 1, -1)
        for band, run in groupby(levels, lambda level: band_holding(self.tables.bands, level)):
            own = list(run)
            if band:
                yield PrintedRow(range(own[-1], own[0] + 1), band, self.cells(band))

    def hazards(self) -> Mapping[str, tuple[Step, ...]]:
        """Those that a designer wrote or changed, by name."""
        return {self.hazard_name(id_): own.read() for id_, own in self.tables.hazards.items()}

    def sheets(self, a_row_a_band: bool = False) -> dict[str, list[list[str]]]:
        """Each entry has a row, unless a band's entries are to share a cell, a line each."""
        rows = [
            [
                say("Difficulty level"),
                say("Automatic limits"),
                say("On a failed survival test, roll 1D20"),
                say("On a hazard, roll 1D20"),
            ]
        ]
        for row in self.rows():
            lists = [["\n".join(own)] if a_row_a_band else own for own in row.cells.values()]
            rows += map(list, zip_longest([row.label(for_a_sheet=True)], *lists, fillvalue=""))
        sheets = {say("sheet::Environment"): rows}
        if hazards := self.hazards():
            sheets[say("sheet::Hazards")] = hazard_sheets.sheet(hazards)
        return sheets


def environment_sheets(experiment: Any) -> dict[str, list[list[str]]]:
    """An experiment's environment and its own hazards, as rows by sheet."""
    return BookLayout(experiment).sheets()
