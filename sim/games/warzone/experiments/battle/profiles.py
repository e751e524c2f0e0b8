"""The profiles and weapons of one battle: those of its keys, then those of its spreadsheets."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

from sim.core.errors import InputError
from sim.core.experiments.file_keys import Loaded
from sim.core.language import later, name, names
from sim.games.warzone.experiments.battle.settings import BattleSettings
from sim.games.warzone.keys.base import MAX_WEAPONS
from sim.games.warzone.keys.sides import HANDS, ArmyList, Side, army_or_file

T = TypeVar("T")

_SIDES = [key for key, field in BattleSettings.model_fields.items() if field.annotation is Side]


class Barracks:
    def __init__(self, settings: BattleSettings, sides: Sequence[str]) -> None:
        self.settings = settings
        self.profiles, self.weapons = dict(settings.profiles), dict(settings.weapons)
        self.lists: dict[str, list[list[str]]] = {}  # of the sides that name a file
        self.names: dict[str, str] = {}  # by id, as the files write them
        self.weapon_names: dict[str, str] = {}
        for side in sides:
            if isinstance(file := getattr(settings, side).army, Loaded):
                self._enlist(side, file.content)

    def _enlist(self, side: str, army: ArmyList) -> None:
        """Both files may have a sergeant, and not the same one. A key with that id edits it."""
        arms, ids = {}, {}
        for id_, weapon in army.weapons.items():
            arms[id_] = _add(self.weapons, id_, _edited(self.settings.weapons, id_, weapon), side)
            self.weapon_names[arms[id_]] = army.weapon_names[id_]
        for id_, profile in army.profiles.items():
            profile = _edited(self.settings.profiles, id_, profile)
            held = {hand: arms.get(own := getattr(profile, hand), own) for hand in HANDS}
            ids[id_] = _add(self.profiles, id_, profile.model_copy(update=held), side)
            self.names[ids[id_]] = army.names[id_]
        self.lists[side] = [[ids.get(own, own) for own in unit.figures] for unit in army.units]
        if len(self.weapons) > MAX_WEAPONS:
            raise InputError(
                later(
                    "a battle may have {most} kinds of weapon, the stock ones included; use fewer.",
                    most=MAX_WEAPONS,
                ),
                f"{side}.army",
            )

    def name(self, profile: str) -> str:
        return self.names.get(profile, profile)

    def weapon_name(self, weapon: str) -> str:
        return self.weapon_names.get(weapon, weapon)

    def points(self, side: str) -> int:
        """Of a file's list, as it is written."""
        return sum(self.profiles[own].cost for unit in self.lists[side] for own in unit)

    def warnings(self, side: str, allowance: int) -> list[str]:
        keys: Side = getattr(self.settings, side)
        if not isinstance(keys.army, Loaded):
            return []
        warnings = list(keys.army.content.warnings)
        if not keys.points and not 0.9 * allowance <= self.points(side) <= allowance:
            warnings.append(
                later(
                    "It is played as written, with {points:,} points, where the scenario gives "
                    "the {side} {allowance:,}. `{key}` buys more or less of it.",
                    points=self.points(side),
                    side=name(side),
                    allowance=allowance,
                    key=f"{side}.points",
                )
            )
        return [later("{file}: {warning}", file=str(keys.army), warning=w) for w in warnings]


def _edited(keys: dict[str, T], id_: str, own: T) -> T:
    return next((entry for key, entry in keys.items() if names.fold(key) == id_), own)


def _add(entries: dict[str, T], id_: str, entry: T, side: str) -> str:
    while entries.setdefault(id_, entry) != entry:
        id_ = f"{id_}_{side}"
    return id_


def completed(values: dict[str, Any]) -> dict[str, Any]:
    """A key such as profiles.sergeant.cost takes the rest of its entry from an army's file."""
    armies = _armies(values)
    for group in ("profiles", "weapons") if armies else ():
        for key, entry in values.get(group, {}).items():
            if isinstance(entry, dict):
                id_ = names.fold(key)
                files = [getattr(army, group) for army in armies]
                found = [vars(own[id_]) for own in files if id_ in own]
                if any(own != found[0] for own in found):
                    raise InputError(
                        later("two armies have a different {id}; rename one in its file.", id=id_),
                        f"{group}.{key}",
                    )
                values[group][key] = (found[0] if found else {}) | entry
    return values


def as_keys(settings: BattleSettings) -> dict[str, int]:
    """An edit that changes nothing, for each entry of the files that a key can name."""
    armies, edits = _armies(vars(settings)), {}
    for group, figure in (("profiles", "cost"), ("weapons", "damage")):
        keys, files = getattr(settings, group), [getattr(army, group) for army in armies]
        for id_, entry in (pair for own in files for pair in own.items()):
            if all(own.get(id_, entry) == entry for own in files):
                key = names.find(id_, keys) or id_
                edits[f"{group}.{key}.{figure}"] = getattr(keys.get(key, entry), figure)
    return edits


def _armies(values: dict[str, Any]) -> list[ArmyList]:
    armies = []
    for side in (values[key] for key in _SIDES if key in values):
        named = side["army"] if isinstance(side, dict) else side.army
        with suppress(ValueError):  # which the key itself reports
            army = named and army_or_file(named)
            armies += [army.content] if isinstance(army, Loaded) else []
    return armies
