"""The keys that a battle needs, alone or in a season."""

from collections.abc import Collection
from typing import Annotated

from pydantic import PlainValidator

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.settings import Legal, Settings, entries, group, stand_in
from sim.core.language import names
from sim.games.magamance.ids import MAX_ENTRIES
from sim.games.magamance.keys.armies import STOCK, Army, Doctrine, Profile, Weapon
from sim.games.magamance.keys.missions import (
    SHIPPED,
    BaseRules,
    BattleRulings,
    MissionRules,
    SharedRules,
)
from sim.tabletop.ground import read_terrain

MAX_MISSIONS = 64
MAX_ARMIES = 32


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


class BattleSettings(Experiment):
    rules: BattleRules = group(BattleRules)
    rulings: BattleRulings = group(BattleRulings)
    base: BaseRules = group(BaseRules)
    terrain: Terrain = group(Terrain)
    doctrines: dict[str, Doctrine] = entries(Doctrine, STOCK["doctrines"], MAX_ARMIES)
    armies: dict[str, Army] = entries(Army, STOCK["armies"], MAX_ARMIES)
    profiles: dict[str, Profile] = entries(Profile, STOCK["profiles"], MAX_ENTRIES)
    weapons: dict[str, Weapon] = entries(Weapon, STOCK["weapons"], MAX_ENTRIES)
