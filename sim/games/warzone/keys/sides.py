"""The keys of one side of a battle."""

from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import PlainValidator

from sim.core.experiments.file_keys import id_or_file
from sim.core.experiments.settings import FileName, Legal, Settings, stand_in
from sim.games.warzone.keys.armies import MAX_POINTS, Soldier
from sim.games.warzone.keys.base import Weapon

HANDS = ("weapon", "second_weapon")


class ListedUnit(NamedTuple):
    name: str
    figures: list[str]  # a profile's id for each, the leader first


class ArmyList(NamedTuple):
    """What a spreadsheet holds. An id that it does not define is a stock one."""

    units: list[ListedUnit]
    profiles: dict[str, Soldier]
    weapons: dict[str, Weapon]
    names: dict[str, str]  # of the profiles, as they are written
    weapon_names: dict[str, str]
    warnings: list[str]


def _read_army(path: Path) -> ArmyList:
    from sim.games.warzone.files.armies import read_army

    return read_army(path)


army_or_file = id_or_file(_read_army)


class Side(Settings):
    army: Annotated[
        str | None,
        PlainValidator(lambda army: None if army is None else army_or_file(army)),
        FileName,
        Legal("an id under armies., or a spreadsheet"),
    ] = stand_in("Its army list; by default the scenario's, which is mostly line", None)
    points: int | None = stand_in(
        "Army points of the whole side; by default its spreadsheet's, or the scenario's",
        None,
        ge=1,
        le=MAX_POINTS,
    )
    doctrine: Annotated[str, Legal("an id under doctrines.")] = stand_in(
        "How it is played", "objective"
    )
    fortifications: Annotated[
        str, Legal('none, or such as "4 sandbags + trench at 0 5 turned"')
    ] = stand_in("Bought out of its points", "none")
    mines: Annotated[str, Legal('none, or such as "3 conventional + bounding"')] = stand_in(
        "Bought out of its points, and shared among those who carry charges", "none"
    )
