"""Fielding an army that comes from a designer's file, and what a result must say of it."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from sim.core.errors import InputError
from sim.core.language import later, names
from sim.games.magamance.ids import MAX_ENTRIES, Role
from sim.games.magamance.keys.armies import Side
from sim.games.magamance.keys.battle import MAX_ARMIES, BattleSettings, known
from sim.games.magamance.lists import ArmyFile, Listed, OwnArmy

S = TypeVar("S", bound=BattleSettings)

_DUST = 1e-4  # points: what sharing out a cost leaves
_UNEVEN = 1.1  # the ratio of points past which two sides are said to differ


def army(value: str, among: Collection[str], key: str) -> str:
    """The army of this name, or else the one in this file, which is read here and never again."""
    if isinstance(value, ArmyFile):
        return value
    is_file = re.search(r"[./\\]", value) or os.path.isfile(value)  # noqa: PTH113 (never raises)
    if value in among or not is_file or (names.find(value, among) and "." not in value):
        return known(value, among, key)
    from sim.games.magamance.files.assembly import read

    try:
        found = read(Path(os.path.expanduser(value)))  # noqa: PTH111 (never raises)
    except InputError as error:
        raise InputError(error, key) from None
    file = ArmyFile.of(value, found.army, found.digest)
    file.as_written = found.army
    return file


def stocked(settings: S, chosen: Mapping[str, str]) -> S:
    """A copy that also holds the profiles and weapons of the files among `chosen`, by key."""
    for key, value in chosen.items():
        if isinstance(value, ArmyFile):
            profiles = settings.profiles | value.content.profiles
            weapons = settings.weapons | value.content.weapons
            if max(len(profiles), len(weapons)) > MAX_ENTRIES:
                raise InputError(
                    later(
                        "with {value}, the armies are past the limit of {most} profiles or "
                        "weapons in all; give fewer files.",
                        value=value,
                        most=MAX_ENTRIES,
                    ),
                    key,
                )
            settings = settings.model_copy(update={"profiles": profiles, "weapons": weapons})
    return settings


def budget(own: OwnArmy, points: int | None) -> float:
    """What is spent on models. At its own size, an army still pays for what is not played."""
    whole = sum(unit.points for unit in own.units)
    if points is None or whole - _DUST <= points <= own.points + _DUST:
        return whole
    return points if points < whole else points - own.idle_points


def known_as(value: str) -> str:
    """An army's name in the fitted odds, which no longer know it once its file is edited."""
    return f"{value.content.name} ({value.digest[:6]})" if isinstance(value, ArmyFile) else value


def of_a_season(drawn: Collection[str], chosen: Mapping[str, str]) -> dict[str, str]:
    armies = {name: name for name in drawn}
    for key, value in chosen.items():
        if value != "random":
            armies[known_as(value)] = value
            if len(armies) > MAX_ARMIES:
                raise InputError(
                    later("the limit is {most} armies, the stand-ins included.", most=MAX_ARMIES),
                    key,
                )
    return armies


def resized(file: ArmyFile, points: int, key: str) -> list[str]:
    own = file.content
    said = {"file": file.content.name, "points": own.points, "key": key}
    if budget(own, points) < budget(own, None):
        cut = later(
            "{file} costs {points:,g} points. When {key} is less, its units are bought from the "
            "top, the last perhaps in part, and the others are left out.",
            **said,
        )
        return [cut]
    grown = later(
        "{file} costs {points:,g} points. When {key} is more, its units are bought again from "
        "the top, without its HQ.",
        **said,
    )
    return [grown] * (points >= own.points + 1)


def in_a_battle(party: str, side: Side, units: list[Listed], deploys: Sequence[str]) -> list[str]:
    if not isinstance(side.army, ArmyFile):
        return []
    found = resized(side.army, side.points, f"{party}.points") if side.points else []
    roles = {unit.name: {str(unit.role)} for unit in units}
    for unit in units:
        if unit.carries in roles:  # a dedicated transport goes with its passengers
            cargo = roles[unit.carries]
            cargo |= {"mounted_troops"} if "troops" in cargo else set()
            roles[unit.name] = cargo if unit.role == Role.TRANSPORT else roles[unit.name]
    own = {unit.name for unit in side.army.content.units}
    if waiting := [name for name in roles if name in own and not roles[name] & {*deploys}]:
        said = {"file": side.army.content.name, "units": waiting}
        found.append(later("{file}: the mission starts {units} in reserve.", **said))
    return found + side.army.content.warnings


def uneven(armies: Sequence[str], points: Sequence[float]) -> list[str]:
    """For two sides at their usual sizes."""
    if max(points) < _UNEVEN * min(points) or not any(isinstance(a, ArmyFile) for a in armies):
        return []
    warning = later(
        "The attacker fields {attacker:,g} points and the defender {defender:,g}. "
        "Set attacker.points or defender.points to change that.",
        attacker=points[0],
        defender=points[1],
    )
    return [warning]


def in_a_season(
    armies: Mapping[str, str], points: int, fitted: Collection[str] | None
) -> list[str]:
    """`fitted`: the armies that the odds know, if battles are drawn from them."""
    found: list[str] = []
    for name, file in armies.items():
        if not isinstance(file, ArmyFile):
            continue
        if fitted is not None and name not in fitted:
            found.append(
                later(
                    "The odds know nothing of {file}'s profiles and weapons: they take it to be a "
                    "match for any army, and read only its units' costs, for veterans. "
                    "Use battles=played, or `sim fit` and odds=FILE.",
                    file=file.content.name,
                )
            )
        found += resized(file, points, "points") + file.content.warnings
    return found
