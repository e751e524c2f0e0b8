"""The keys that a battle needs, alone or in a season."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import PlainValidator

from sim.core.errors import InputError
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.settings import Legal, Settings, entries, group, stand_in
from sim.core.language import names
from sim.games.magamance.ids import MAX_ENTRIES
from sim.games.magamance.keys.armies import REAL_ARMIES, STOCK, Army, Profile, Weapon
from sim.games.magamance.keys.missions import (
    SHIPPED,
    BaseRules,
    BattleRulings,
    MissionRules,
    SharedRules,
)
from sim.games.magamance.keys.playbooks import Playbook
from sim.tabletop.ground import read_terrain

MAX_MISSIONS = 64
MAX_ARMIES = 40


def known(name: str, among: Collection[str], key: str) -> str:
    """The id that a key's value spells."""
    try:
        return names.resolve(name, among)
    except ValueError as error:
        raise InputError(error, key) from None


class BattleRules(SharedRules):
    missions: dict[str, MissionRules] = entries(MissionRules, SHIPPED, MAX_MISSIONS)


class Terrain(Settings):
    pieces: Annotated[
        tuple[str, ...], PlainValidator(read_terrain), Legal('lines such as "10% wood table"')
    ] = stand_in("What is laid out, anew for each battle", STOCK["terrain"])
    scale: float = stand_in("How much larger scattered pieces are than a skirmish's", 2, ge=1, le=3)
    density: float = stand_in("Multiplies every share of scattered terrain", 1, ge=0.1, le=4)


class BattleSettings(Experiment):
    rules: BattleRules = group(BattleRules)
    rulings: BattleRulings = group(BattleRulings)
    base: BaseRules = group(BaseRules)
    terrain: Terrain = group(Terrain)
    doctrines: dict[str, Playbook] = entries(Playbook, STOCK["doctrines"], MAX_ARMIES)
    armies: dict[str, Army] = entries(Army, STOCK["armies"], MAX_ARMIES)
    profiles: dict[str, Profile] = entries(Profile, STOCK["profiles"], MAX_ENTRIES)
    weapons: dict[str, Weapon] = entries(Weapon, STOCK["weapons"], MAX_ENTRIES)

    def _validate(self, base: Experiment, changes: Mapping[str, Any]) -> None:
        """A study's own list may bear a real army's name, such as `orks`, and then replaces it.

        It is told from a change to the shipped list by a unit that this one lacks.
        """
        assert isinstance(base, BattleSettings)
        given = [key.split(".") for key in changes if key.startswith("armies.")]
        armies = dict[str, Any](base.armies)
        for name in REAL_ARMIES:
            units = {key[3] for key in given if key[1:3] == [name, "units"]}
            if base._is_shipped(name) and not units <= base.armies[name].units.keys():
                armies[name] = None
        super()._validate(base.model_copy(update={"armies": armies}), changes)

    def _is_shipped(self, army: str) -> bool:
        return set(self.armies[army].units) == set(STOCK["armies"][army]["units"])

    def departures(self) -> dict[str, Any]:
        """With every key of a list that replaces a real army, so that it can be made again."""
        own = {name: self.armies[name] for name in REAL_ARMIES if not self._is_shipped(name)}
        written = dict(keys.differences(own, None, "armies."))
        others = {key: value for key, value in super().departures().items() if key not in written}
        return others | written
