"""Stand-in profiles, army lists and doctrines, and buying an army to a budget."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.core.errors import InputError, shown
from sim.core.experiments import dice_tables
from sim.core.experiments.settings import Legal, Settings, read_data, stand_in
from sim.core.language import later, names
from sim.games.warzone.keys.base import Profile

STOCK = read_data(__file__, "armies.toml")

MAX_UNIT = 100
MAX_POINTS = 100_000

_COUNTED = re.compile(r"(?:(\d{1,4}) ?[x×]? +)?([^\d\s].*)")


class Soldier(Profile):
    cost: int = stand_in("Army points, weapons included", ge=1, le=10_000)
    second_weapon: Annotated[str, Legal("an id under weapons., or none")] = stand_in(
        "Another weapon", "none"
    )
    blade: int = stand_in("DOM that a melee weapon adds", 0, ge=0, le=20)
    charges: bool = stand_in("Carries explosive charges, and so can lay mines", False)
    flares: int = stand_in("Flares that it carries", 0, ge=0, le=20)
    elite: bool = stand_in("Its squads count as elite in the army limits", False)
    officer: bool = stand_in("Gives orders", False)
    vehicle: bool = stand_in("Is a vehicle (a walker)", False)
    undead: bool = stand_in("Takes no morale tests, and needs no leader", False)


class ArmyLimits(Settings):
    grunts_per_specialist: int = stand_in("Grunts, leader included, per specialist", ge=0, le=20)
    elites_per_specialist: int = stand_in("The same in an elite squad", ge=0, le=20)
    squads_per_support: int = stand_in("Grunt squads per support unit", ge=0, le=20)


def counted(text: str) -> list[tuple[int, str]]:
    """Read "leader + 4 trooper"."""
    parts = []
    for part in text.split("+"):
        match = _COUNTED.fullmatch(" ".join(part.split()))
        if not match:
            raise ValueError(
                later('{text} must give counts and names, as in "4 a + b".', text=shown(text))
            )
        parts.append((int(match[1] or 1), match[2]))
    return [(count, name) for count, name in parts if count]


def resolved(text: str, ids: Collection[str], key: str) -> list[tuple[int, str]]:
    """The same, with every name checked."""
    try:
        listed = [] if names.find(text, ["none", ""]) is not None else counted(text)
        return [(count, names.resolve(name, ids)) for count, name in listed]
    except ValueError as error:
        raise InputError(error, key) from None


def _read_units(value: Any) -> tuple[str, ...]:
    units = tuple(" ".join(unit.split()) for unit in dice_tables.lines(value))
    if not units:
        raise ValueError(later('the list is empty; give a unit, such as "leader + 4 trooper".'))
    for unit in units:
        if not 0 < sum(count for count, _ in counted(unit)) <= MAX_UNIT:
            raise ValueError(
                later("{unit} must have 1 to {most} figures.", unit=shown(unit), most=MAX_UNIT)
            )
    return units


class Army(Settings):
    units: Annotated[
        tuple[str, ...], BeforeValidator(_read_units), Legal('units such as "leader + 4 trooper"')
    ] = stand_in("Bought figure by figure, in this order and round again; leaders come first")

    def listed(self, profiles: Collection[str], key: str) -> list[list[str]]:
        """Each unit, as one profile id per figure."""
        ids = tuple(profiles)
        return [list(_figures(unit, ids, key)) for unit in self.units]


@lru_cache(maxsize=256)  # every cell and world asks
def _figures(unit: str, profiles: tuple[str, ...], key: str) -> tuple[str, ...]:
    return tuple(name for count, name in resolved(unit, profiles, key) for _ in range(count))


def buy(
    listed: list[list[str]], profiles: Mapping[str, Soldier], points: int
) -> Iterator[list[str]]:
    """Go down the list and round again, passing over any figure that costs more than is left."""
    cheapest = min(profiles[name].cost for unit in listed for name in unit)
    while points >= cheapest:
        for unit in listed:
            bought = []
            for name in unit:
                if profiles[name].cost <= points:
                    points -= profiles[name].cost
                    bought.append(name)
            if bought:
                yield bought


class Doctrine(Settings):
    range: float = stand_in("It closes to this many pas before it settles to shoot", ge=1, le=48)
    least_score: int = stand_in("It also closes if its score to hit is lower", ge=0, le=20)
    cover_moves: int = stand_in("Moves that it will spend to reach cover", ge=0, le=3)
    charge: float = stand_in("How much it values a blow, against a shot's 1", ge=0, le=10)
    races: bool = stand_in("Where being first may win, it makes for the objective at once", False)
    slack: int = stand_in(
        "Otherwise, the spare actions that it has left when it does", ge=0, le=100
    )
    compares: int = stand_in("Possible shots that it compares, nearest first", 3, ge=1, le=16)
    foresight: float = stand_in("Extra worth of a target that has yet to act", 0, ge=0, le=10)
    bounds: bool = stand_in("It advances from cover to cover, and lets the enemy walk up", False)
    waits: bool = stand_in("With nothing to shoot, it waits for the enemy to show", True)
    idle: bool = stand_in("It deploys, then takes no action", False)
