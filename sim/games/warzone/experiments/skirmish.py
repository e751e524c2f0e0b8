"""The `skirmish` experiment."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import PlainValidator, model_validator

from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Metric
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.settings import FileName, Legal, Settings, entries, group, stand_in
from sim.core.kernels.records import pack
from sim.core.language import later, names
from sim.games.warzone.experiments.battle.profiles import Barracks, as_keys, completed
from sim.games.warzone.experiments.battle.settings import BattleSettings
from sim.games.warzone.keys.armies import MAX_UNIT, STOCK, Army, Soldier, counted
from sim.games.warzone.keys.base import (
    STAND_INS,
    BaseRules,
    CombatRules,
    Weapon,
    default_weapons,
    known_id,
)
from sim.games.warzone.keys.sides import HANDS, army_or_file
from sim.tabletop.duels import SIDES, Duel, Engagement, Shelter, figures

STAGES = ("attacks", "hits", "saves")

_USUAL_UNIT = "5 trooper"
_MOST_ENTRIES = 256
_LONGEST_LINE = 230  # pas
_MARGIN = 12  # of table around the two lines


class Party(Settings):
    unit: Annotated[
        str | None, Legal('figures such as "leader + 4 trooper", or the name or number of a unit')
    ] = stand_in("Who fights; by default its army's first unit, or five troopers", None)
    army: Annotated[
        str | None,
        PlainValidator(lambda army: None if army is None else army_or_file(army)),
        FileName,
        Legal("an id under armies., or a spreadsheet"),
    ] = stand_in("The list that its unit or its profiles come from", None)


class Skirmish(Duel):
    """One Warzone unit shoots at another, or charges it, by the battle's own rules.

    `losses.SIDE` counts the killed, `wounds.SIDE` and `saves.SIDE` what that side suffered, and
    `attacks.SIDE` and `hits.SIDE` what it rolled. `payoff.SIDE` is the points that it killed for
    each point that it costs, and `at_least.N` the chance of N dead defenders or more.
    """

    name: ClassVar[str] = "skirmish"
    default_trials: ClassVar[int] = 50_000

    attacker: Party = group(Party)
    defender: Party = group(Party)
    spacing: float = stand_in(
        "Pas between neighbours in each line, for templates", 2, ge=1.1, le=12
    )
    base: BaseRules = group(BaseRules, STAND_INS["base"])
    combat: CombatRules = group(CombatRules, STAND_INS["combat"])
    weapons: dict[str, Weapon] = default_weapons()
    profiles: dict[str, Soldier] = entries(Soldier, STOCK["profiles"], _MOST_ENTRIES)
    armies: dict[str, Army] = entries(Army, STOCK["armies"], _MOST_ENTRIES)

    @model_validator(mode="before")
    @classmethod
    def _edits_of_files(cls, values: dict[str, Any]) -> dict[str, Any]:
        return completed(values)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        barracks = self._barracks()
        for unit in self._units(barracks):
            if (len(unit) - 1) * self.spacing > _LONGEST_LINE:
                said = later(
                    "the line may be {longest_line} pas long at most.", longest_line=_LONGEST_LINE
                )
                raise InputError(said, "spacing")
            for id_, hand in ((id_, hand) for id_ in set(unit) for hand in HANDS):
                weapon = getattr(barracks.profiles[id_], hand)
                known_id(weapon, [*barracks.weapons, "none"], f"profiles.{id_}.{hand}")
        return self

    def _barracks(self) -> Barracks:
        return Barracks(cast(BattleSettings, self), SIDES)  # it reads only the keys that both have

    def _units(self, barracks: Barracks) -> list[list[str]]:
        """Each side's figures, by profile."""
        return [self._unit(barracks, side) for side in SIDES]

    def _unit(self, barracks: Barracks, side: str) -> list[str]:
        party: Party = getattr(self, side)
        listed: dict[str, list[str]] = {}
        spellings = {id_: id_ for id_ in barracks.profiles}
        if isinstance(party.army, Loaded):
            units = barracks.lists[side]
            for written, unit in zip(party.army.content.units, units, strict=True):
                listed.setdefault(written.name, unit)
            spellings = {barracks.name(id_): id_ for unit in units for id_ in unit}
            spellings = {
                k: k for k in barracks.profiles if not names.find(k, spellings)
            } | spellings
        elif party.army:
            id_ = known_id(party.army, self.armies, f"{side}.army")
            units = self.armies[id_].listed(self.profiles, f"armies.{id_}.units")
        if party.army:
            listed = {str(number): unit for number, unit in enumerate(units, 1)} | listed
        typed = party.unit or ("1" if party.army else _USUAL_UNIT)
        if found := names.find(typed, listed):
            return listed[found]
        try:
            others = [name for name in listed if not name.isdigit()]
            return figures(typed, counted(typed), spellings, others, MAX_UNIT)
        except ValueError as error:
            raise InputError(error, f"{side}.unit") from None

    def _offered(self, side: str) -> tuple[list[str], list[str], str]:
        """For a menu: the profiles, the units of the side's file, and its unit by default."""
        army, barracks = getattr(self, side).army, self._barracks()
        if not isinstance(army, Loaded):
            return [*self.profiles], [], "1" if army else _USUAL_UNIT
        profiles = {barracks.name(id_): 0 for unit in barracks.lists[side] for id_ in unit}
        units = [*dict.fromkeys(unit.name for unit in army.content.units)]
        return [own for own in profiles if own not in units], units, units[0]

    def _templates(self, barracks: Barracks, unit: list[str]) -> bool:
        carried = {getattr(barracks.profiles[id_], hand) for id_ in unit for hand in HANDS}
        weapons = [barracks.weapons.get(names.find(own, barracks.weapons) or "") for own in carried]
        return any(own and own.blast for own in weapons)

    def metrics(self) -> Sequence[Metric]:
        barracks = self._barracks()
        units = self._units(barracks)
        points = [sum(barracks.profiles[id_].cost for id_ in unit) for unit in units]
        stray = self.range <= self.base.deviation_die + 2 and self._templates(barracks, units[0])
        risky = stray and self.action == Engagement.SHOOT
        return self.duel_metrics(STAGES, points, len(units[1]), self.rounds > 1, risky)

    def labels(self) -> Mapping[str, Sequence[str]]:
        barracks = self._barracks()
        fighters = [
            f"{barracks.name(id_)} {side[0].upper()}1.{place}"
            for side, unit in zip(SIDES, self._units(barracks), strict=True)
            for place, id_ in enumerate(unit, 1)
        ]
        weapons = ["none", *map(barracks.weapon_name, barracks.weapons)]
        return {"fighter": fighters, "unit": ["unit A1", "unit D1"], "weapon": weapons}

    def warnings(self) -> Sequence[str]:
        files = [army for side in SIDES if isinstance(army := getattr(self, side).army, Loaded)]
        return [
            later("{file}: {warning}", file=str(file), warning=said)
            for file in files
            for said in file.content.warnings
        ]

    def unread(self) -> Sequence[str]:
        barracks = self._barracks()
        fielded = {id_ for unit in self._units(barracks) for id_ in unit}
        typed = [getattr(barracks.profiles[id_], hand) for id_ in fielded for hand in HANDS]
        carried = {names.find(own, barracks.weapons) for own in typed}
        return [
            "armies",
            *(f"profiles.{id_}" for id_ in self.profiles if id_ not in fielded),
            *(f"weapons.{id_}" for id_ in self.weapons if id_ not in carried),
        ]

    def settled(self) -> Sequence[str]:
        return [f"{side}.army" for side in SIDES]

    def files_as_keys(self) -> Mapping[str, Any]:
        return as_keys(cast(BattleSettings, self))

    def engine(self) -> Engine:
        from sim.games.warzone.experiments import skirmish_engine
        from sim.games.warzone.experiments.battle.packing import NO_WEAPON, model

        barracks = self._barracks()
        units = self._units(barracks)
        models = {id_: model(barracks.profiles[id_], barracks.weapons) for u in units for id_ in u}
        placed, kits = zip(*(models[id_] for unit in units for id_ in unit), strict=True)
        line = max(map(len, units)) * self.spacing
        setup = pack(
            skirmish_engine.Setup,
            laws={
                "base": self.base,
                "combat": self.combat,
                "weapons": [NO_WEAPON, *barracks.weapons.values()],
            },
            stakes={
                "figures": [*map(len, units)],
                "points": [sum(barracks.profiles[id_].cost for id_ in unit) for unit in units],
                "stages": len(STAGES),
            },
            figures=placed,
            kits=kits,
            charging=self.action == Engagement.CHARGE,
            cover=self.cover if self.action == Engagement.SHOOT else Shelter.NONE,
            rounds=self.rounds,
            range=self.range if self.action == Engagement.SHOOT else _MARGIN / 2,
            spacing=self.spacing,
            line=line,
            table=max(line, self.range * (self.action == Engagement.SHOOT)) + _MARGIN,
        )
        return Engine(skirmish_engine.play, setup)
