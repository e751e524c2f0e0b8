"""Weapons, profiles, army lists and the bots that command them. All are stand-ins."""

import os
import re
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from sim.core.errors import shown
from sim.core.experiments.settings import FileName, Legal, Settings, read_data, stand_in
from sim.core.language import later
from sim.games.magamance.ids import (
    MAX_POINTS,
    MAX_UNITS,
    NO_SAVE,
    Fire,
    Kind,
    Quality,
    Role,
    Skill,
)
from sim.games.magamance.keys.lists import listed, special_rules


def _stock() -> dict[str, Any]:
    """The data files, with each profile that is `like` another written out."""
    stock = read_data(__file__, "armoury.toml") | read_data(__file__, "armies.toml")
    profiles: dict[str, dict[str, Any]] = {}
    for name, written in stock["profiles"].items():
        own = {key: value for key, value in written.items() if key != "like"}
        profiles[name] = profiles[written["like"]] | own if "like" in written else own
    return stock | {"profiles": profiles}


STOCK = _stock()
REAL_ARMIES: tuple[str, ...] = tuple(STOCK["real_armies"])

_MODELS = re.compile(r"(?:(\d{1,3}) ?x? +)?(\S.*)")


def read_models(text: str) -> tuple[int, str]:
    """How many, and of which profile: "9 marine"."""
    match = _MODELS.fullmatch(text)
    if not match or (match[1] and not int(match[1])):
        raise ValueError(
            later(
                '{text} must give a number above 0, then a profile: "9 marine".', text=shown(text)
            )
        )
    return int(match[1] or 1), match[2]


def _name_or_file(value: object) -> str:
    """Text is kept as it is, since a file's name comes back with the army that was read from it."""
    if not isinstance(value, str | os.PathLike):
        raise ValueError(
            later("expected the name of an army or of a file, not {value}.", value=shown(value))
        )
    return str(os.fspath(value)) if isinstance(value, os.PathLike) else value


ArmyName = Annotated[str, PlainValidator(_name_or_file), FileName]


class Weapon(Settings):
    type: Fire = stand_in("How it fires", Fire.ASSAULT)
    range: float = stand_in("Range in inches", 24, ge=0, le=480)
    strength: int = stand_in("Strength; in melee, what it adds to the bearer's", 0, ge=0, le=10)
    ap: int = stand_in("Armour piercing; 7 is none", NO_SAVE, ge=1, le=NO_SAVE)
    shots: int = stand_in("Shots, unless it is rapid fire", 1, ge=1, le=40)
    rules: Annotated[tuple[str, ...], special_rules(Quality), Legal(", ".join(Quality.ids()))] = (
        stand_in("Special rules", ())
    )


class Profile(Settings):
    """One model with its weapons."""

    type: Kind = stand_in("Unit type", Kind.INFANTRY)
    points: float = stand_in("Cost, weapons included", ge=0, le=MAX_POINTS)
    ws: int = stand_in("Weapon Skill (CC)", 0, ge=0, le=10)
    bs: int = stand_in("Ballistic Skill (CT)", 0, ge=0, le=10)
    s: int = stand_in("Strength (F)", 1, ge=1, le=10)
    t: int = stand_in("Toughness (E)", 1, ge=1, le=10)
    w: int = stand_in("Wounds (PV)", 1, ge=1, le=20)
    i: int = stand_in("Initiative", 1, ge=1, le=10)
    a: int = stand_in("Attacks", 0, ge=0, le=20)
    ld: int = stand_in("Leadership (Cd)", 10, ge=2, le=10)
    save: int = stand_in("Armour save (Svg); 7 is none", NO_SAVE, ge=2, le=NO_SAVE)
    invulnerable: int = stand_in("Invulnerable save; 7 is none", NO_SAVE, ge=2, le=NO_SAVE)
    front: int = stand_in("A vehicle's front armour", 10, ge=8, le=15)
    side: int = stand_in("A vehicle's side armour", 10, ge=8, le=15)
    rear: int = stand_in("A vehicle's rear armour", 10, ge=8, le=15)
    capacity: int = stand_in("Models that a vehicle carries", 0, ge=0, le=60)
    fire_points: int = stand_in(
        "Passengers who may fire from it; all, if it is open-topped", 0, ge=0, le=60
    )
    weapons: Annotated[tuple[str, ...], listed(str), Legal("names from weapons")] = stand_in(
        "Its weapons, the main one first", ()
    )
    rules: Annotated[tuple[str, ...], special_rules(Skill), Legal(", ".join(Skill.ids()))] = (
        stand_in("Special rules", ())
    )


class UnitEntry(Settings):
    role: Role = stand_in("Its place in the force organisation", Role.TROOPS)
    models: Annotated[
        tuple[str, ...],
        listed(lambda text: "{} {}".format(*read_models(text))),
        Legal('a list such as "1 sergeant; 9 marine"'),
    ] = stand_in("Its models, leaders first and the rank and file last")
    rules: Annotated[tuple[str, ...], special_rules(Skill), Legal(", ".join(Skill.ids()))] = (
        stand_in("Special rules of all its models", ())
    )
    joins: str = stand_in("The unit that this character leads", "none")
    carries: str = stand_in("The unit that starts in this vehicle", "none")
    takes_slot: bool = stand_in(
        "It counts in the force organisation, unlike a platoon's squad", True
    )


class Army(Settings):
    """Units are bought in this order, so each keeps its name in a larger or smaller list."""

    points: int | None = stand_in(
        "Its usual size; by default the whole list", None, ge=1, le=MAX_POINTS
    )
    units: dict[str, UnitEntry] = Field(min_length=1, max_length=MAX_UNITS)


class Doctrine(Settings):
    idle: bool = stand_in("Deploys, then takes no action", False)
    slack: float = stand_in("Turns to spare at which it sets off for markers", 9, ge=0, le=9)
    closing: float = stand_in("Share of its guns' range that it closes to", 0.9, ge=0.1, le=1)
    charge_odds: float = stand_in("Harm dealt per harm taken to charge", 1.0, ge=0, le=10)
    cover: float = stand_in("Inches that it goes out of its way for cover", 3, ge=0, le=12)
    spacing: float = stand_in("Inches between the bases of a unit", 0.75, ge=0.1, le=2)
    withdraws: bool = stand_in("Leaves the table, where allowed, to keep a lead", True)


class Side(Settings):
    army: Annotated[ArmyName, Legal(", ".join([*STOCK["armies"], "or a file"]))] = stand_in(
        "Its list", "elite"
    )
    points: int | None = stand_in(
        "Its size; by default the army's usual one", None, ge=1, le=MAX_POINTS
    )
    doctrine: Annotated[str, Legal(", ".join(STOCK["doctrines"]))] = stand_in(
        "How its bot plays", "objective"
    )
    veterans: Annotated[
        tuple[str, ...], listed(str), Legal('a list such as "stealth; tactical_1: fleet"')
    ] = stand_in("Skills of one unit, or of every unit that could learn them", ())
