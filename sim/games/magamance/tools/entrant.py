"""The list that a report card grades, and the season that gives it missions and opponents."""

import os
from collections.abc import Sequence
from typing import Any

from sim.core.errors import InputError, shown
from sim.core.experiments.study import Study
from sim.core.language import later
from sim.games.magamance.experiments import fielding, warnings
from sim.games.magamance.experiments.mission import SIDES, Mission
from sim.games.magamance.lists import ArmyFile
from sim.games.magamance.season.experiment import Magamance
from sim.reporting.answering import only_cell

_SEAT = "player1.army"


class Entrant:
    """It sits in the season's first seat, so that keys can edit its file."""

    def __init__(self, army: Any, study: Study) -> None:
        if not isinstance(study.base, Magamance):
            raise InputError(
                later("card takes the keys of magamance, not of {name}.", name=study.base.name)
            )
        if not isinstance(army, str | os.PathLike):
            raise InputError(
                later("expected the name of an army or of a file, not {value}.", value=shown(army))
            )
        own = [name for name in (*study.values, *study.base.given()) if name.startswith("armies.")]
        known = dict.fromkeys([*study.base.armies, *(name.split(".")[1] for name in own)])
        seated = {_SEAT: fielding.army(os.fspath(army), known, "army"), "battles": "played"}
        season = only_cell(study.override(seated, None).cells(), "card").experiment
        assert isinstance(season, Magamance)
        self.season, self.army, self.rivals = season, season.entrants()[0].army, season.drawn()
        self.name = self.army.content.name if isinstance(self.army, ArmyFile) else self.army
        from sim.games.magamance.season.samples import observed  # bad input never waits for numba

        self._usual = observed(season)
        self._asked = season.points if "points" in {*study.values, *study.base.given()} else None
        alone = self._usual.changed({"attacker.army": self.army, "attacker.points": self._asked})
        listed, company = alone.units("attacker"), alone.army("attacker")[1]
        self.units = {  # those that it fields, by their place in the list: a name and a cost
            place: (unit.name, round(float(company.points[place]), 2))
            for place, unit in enumerate(listed)
            if company.models[place]
        }
        self._listed = [listed[place] for place in self.units]
        written = self.army.content if isinstance(self.army, ArmyFile) else season.armies[self.army]
        self.points = self._asked or round(written.points or sum(unit.points for unit in listed))
        for rival in self.rivals:
            try:
                self.battle(alone.mission, rival, "attacker")
            except InputError as error:
                said = later(
                    "{army} costs {points:,} points, and no opponent of that size can be made from "
                    "{rival}; add points=1500 to play it at another size.",
                    army=self.name,
                    points=self.points,
                    rival=rival,
                )
                raise InputError(said, "points") from error

    def battle(self, mission: str, rival: str, side: str) -> Mission:
        enemy = SIDES[1 - SIDES.index(side)]
        return self._usual.changed(
            {"mission": mission, f"{side}.army": self.army, f"{side}.points": self._asked}
            | {f"{enemy}.army": rival, f"{enemy}.points": self.points}
        )

    def warnings(self, missions: Sequence[str]) -> list[str]:
        stocked = self.season.stocked()
        found = warnings.of_a_league_army(stocked, missions, self.name, self._listed)
        if isinstance(self.army, ArmyFile):
            found += fielding.resized(self.army, self._asked, "points") if self._asked else []
            found += self.army.content.warnings
        return found + warnings.unplayed(stocked, missions, self._listed)
