"""What `price` can put a price on in a mission, each as a battle in which one side gets it free."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from sim.analysis import markets
from sim.analysis.markets import STAKE, Gift
from sim.core.errors import InputError
from sim.core.experiments import keys
from sim.core.language import later
from sim.games.magamance import lists
from sim.games.magamance.experiments.mission import SIDES, Mission
from sim.games.magamance.ids import MAX_MODELS, MAX_UNITS, Kind, Role
from sim.games.magamance.keys.armies import Profile
from sim.games.magamance.lists import ArmyFile, Listed, OwnArmy

# For each characteristic, one unit in so many gets a step better. More would decide the battle
# alone. Whole units get it, since a unit is hit and wounded as most of its models are.
_CHARACTERISTICS = {"ws": 1, "bs": 1, "s": 1, "t": 2, "w": 2, "i": 1, "a": 1, "ld": 1, "save": 2}


class Market(markets.Market):
    battle: Mission

    def __init__(self, battle: Mission, side: Any) -> None:
        self.battle, self.scenario = battle, battle.mission
        self.side, self._stocked = self.side_among(SIDES, side), battle.stocked()
        self._army = getattr(battle, self.side).army
        self._units, self.points = self._fielded(battle), self.spent(battle)
        self._stake = round(STAKE * self.points)
        self._offered: dict[str, Listed] = {}  # the side's own units, each make once
        for unit in self._units:
            if all(unit.models != other.models for other in self._offered.values()):
                self._offered[unit.name] = unit

    def _fielded(self, battle: Mission) -> list[Listed]:
        bought = zip(battle.units(self.side), battle.bought(self.side), strict=False)
        profiles = battle.stocked().profiles
        parts = [replace(unit, models=unit.models[:count]) for unit, count in bought if count]
        return [replace(own, points=sum(profiles[m].points for m in own.models)) for own in parts]

    def spent(self, battle: Mission) -> int:
        return round(sum(unit.points for unit in self._fielded(battle)))

    def yardstick(self) -> Mission:
        idle = self._army.content.idle_points if isinstance(self._army, ArmyFile) else 0
        return self.battle.changed({f"{self.side}.points": self.points + self._stake + round(idle)})

    def kinds(self) -> dict[str, list[str]]:
        return {"units": [*self._offered], "characteristics": [*_CHARACTERISTICS]}

    def _models(self, word: str) -> list[str]:
        try:
            return lists.written_unit(word, self._units, self.battle.profiles, self._stocked)
        except ValueError as error:
            raise InputError(later("item {cause}", cause=error), "items") from None

    def _written_unit(self, word: str) -> str:
        runs = groupby(lists.untagged(self._models(word)))
        return " + ".join(f"{len([*run])} {name}" for name, run in runs)

    def _gift(self, kind: str, item: str) -> Gift:
        if kind == "characteristics":
            return self._improved(item)
        unit = self._offered.get(item)
        if unit is None:
            models = self._models(item)
            # No role is written. Troops would also gain the right to hold objectives.
            unit = lists.listed_unit(self._stocked, item, Role.ELITES, models, "none", "none")
        if not unit.points:
            raise InputError(later("it costs nothing, so there is no telling how many to give."))
        room = min(
            MAX_UNITS - len(self._units),
            (MAX_MODELS - sum(len(own.models) for own in self._units)) // len(unit.models),
        )
        if room < 1:
            raise InputError(later("the limit is {most} models in one army.", most=MAX_MODELS))
        copies = min(max(1, round(self._stake / unit.points)), room)
        alone = replace(unit, joins="none", carries="none")
        extra = [replace(alone, name=f"{unit.name} (+{n + 1})") for n in range(copies)]
        battle = self._fielding(item, self._units + extra, {})
        cost = round(unit.points, 2)
        return Gift(item, "unit", cost if cost % 1 else int(cost), copies, battle)

    def _improved(self, characteristic: str) -> Gift:
        """On copies of the side's profiles, since the enemy may use the same ones."""
        step = -1 if characteristic == "save" else 1
        low, high = keys.Key("", Profile.model_fields[characteristic]).bounds
        able = [unit for unit in self._units if unit.kind < Kind.WALKER]
        chosen = [unit.name for unit in able[:: _CHARACTERISTICS[characteristic]]]
        better: dict[str, Profile] = {}

        def improved(model: str) -> str:
            profile = self._stocked.profiles[model]
            if not low <= (value := getattr(profile, characteristic) + step) <= high:
                return model
            copy = lists.tagged(model, "better")
            better[copy] = profile.model_copy(update={characteristic: value})
            return copy

        units = [
            replace(unit, models=[*map(improved, unit.models)]) if unit.name in chosen else unit
            for unit in self._units
        ]
        if not better:
            raise InputError(later("no model on foot can have it any better."))
        item = f"+1 {characteristic}"
        copies = sum(model in better for unit in units for model in unit.models)
        return Gift(item, "characteristic", None, copies, self._fielding(item, units, better))

    def _fielding(self, item: str, units: list[Listed], more: Mapping[str, Profile]) -> Mission:
        """The battle in which the side has exactly these units, as if a file listed them."""
        file = self._army.content if isinstance(self._army, ArmyFile) else None
        profiles, weapons = (file.profiles, file.weapons) if file else ({}, {})
        name, points = f"{self._army} + {item}", sum(unit.points for unit in units)
        army = OwnArmy(name, units, {**profiles, **more}, weapons, points, 0, [])
        given = {f"{self.side}.army": ArmyFile.of(name, army, ""), f"{self.side}.points": None}
        return self.battle.changed(given)
