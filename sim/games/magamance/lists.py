"""An army list with its names looked up, and repeated as far as its points ask."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from sim.core.errors import InputError
from sim.core.experiments.caching import by_entries
from sim.core.experiments.file_keys import Loaded
from sim.core.language import later, names
from sim.games.magamance.ids import (
    MAX_GUNS,
    MAX_MODELS,
    MAX_UNITS,
    NOBODY,
    Fire,
    Kind,
    Quality,
    Role,
    Skill,
    played,
)
from sim.games.magamance.keys.armies import Profile, Weapon, read_models
from sim.games.magamance.keys.battle import BattleSettings, known
from sim.tabletop.duels import figures

MANOEUVRE, MELEE, GUNNERY, CREW = range(4)  # the tables of veteran skills
MAX_UNIT_MODELS = 60


@dataclass
class Listed:
    """One unit."""

    name: str
    role: Role
    kind: Kind
    models: list[str]
    points: float
    rules: list[str]
    table: int
    joins: str
    carries: str
    takes_slot: bool = True  # in the force organisation


class OwnArmy(NamedTuple):
    """What was read from a designer's file."""

    name: str  # of the file, fit to print
    units: list[Listed]
    profiles: dict[str, Profile]
    weapons: dict[str, Weapon]
    points: float
    idle_points: float  # of those, what buys nothing that is played
    warnings: list[str]


class ArmyFile(Loaded[OwnArmy]):
    """The value of a key that names an army's file."""

    as_written: OwnArmy | None = None  # before any key edits it; None if no key may

    def edited(self, content: OwnArmy) -> "ArmyFile":
        made = ArmyFile.of(self, content, self.digest)
        made.as_written = self.as_written
        return made


class Armoury(Protocol):
    @property
    def profiles(self) -> Mapping[str, Profile]: ...

    @property
    def weapons(self) -> Mapping[str, Weapon]: ...


def tagged(name: str, tag: str) -> str:
    """A key of its own for a profile or a weapon from a file, where names come back."""
    return f"{name}\t{tag}"


def untagged(keys: Iterable[str]) -> list[str]:
    return [key.partition("\t")[0] for key in keys]


def weapons_of(settings: Armoury, profile: str) -> dict[int, tuple[str, Weapon]]:
    key, carried = f"profiles.{profile}.weapons", settings.profiles[profile].weapons
    held = [known(name, settings.weapons, key) for name in carried]
    if sum(settings.weapons[name].type != Fire.MELEE for name in held) > MAX_GUNS:
        raise InputError(later("the limit is {most} guns on one model.", most=MAX_GUNS), key)
    return {slot: (name, settings.weapons[name]) for slot, name in enumerate(held)}


def _table(settings: Armoury, models: list[str]) -> int:
    """The skills that suit its weapons."""
    if settings.profiles[models[-1]].type >= Kind.WALKER:
        return CREW
    carried = {model: weapons_of(settings, model) for model in set(models)}
    mains = [carried[model][0][1].type if carried[model] else Fire.MELEE for model in models]
    if mains[-1] in (Fire.PISTOL, Fire.MELEE):
        return MELEE
    return GUNNERY if Fire.HEAVY in mains else MANOEUVRE


def listed_unit(
    settings: Armoury, name: str, role: Role, models: list[str], joins: str, carries: str
) -> Listed:
    profiles = [settings.profiles[model] for model in models]
    points, table = sum(profile.points for profile in profiles), _table(settings, models)
    return Listed(name, role, profiles[-1].type, models, points, [], table, joins, carries)


def written_unit(typed: str, army: list[Listed], ids: Iterable[str], stocked: Armoury) -> list[str]:
    """The models of "sergeant + 9 marine": those of an army, or else the profiles of these ids."""
    filed = [model for unit in reversed(army) for model in unit.models]
    own = dict(zip(untagged(filed), filed, strict=True))
    spellings = {id_: id_ for id_ in ids if not names.find(id_, own)} | own
    parts = [read_models(part.strip()) for part in typed.replace(";", "+").split("+")]
    models = figures(typed, parts, spellings, [unit.name for unit in army], MAX_UNIT_MODELS)
    if len({stocked.profiles[model].type >= Kind.WALKER for model in models}) > 1:
        raise ValueError(later("give vehicles a unit of their own."))
    return models


def _read(settings: BattleSettings, army: str) -> list[Listed]:
    units, entries = [], settings.armies[army].units
    for name, entry in entries.items():
        key, lines = f"armies.{army}.units.{name}", [read_models(line) for line in entry.models]
        if not 0 < sum(count for count, _ in lines) <= MAX_UNIT_MODELS:
            raise InputError(
                later("a unit has 1 to {most} models.", most=MAX_UNIT_MODELS), f"{key}.models"
            )
        models = [
            m
            for count, typed in lines
            for m in [known(typed, settings.profiles, f"{key}.models")] * count
        ]
        profiles = [settings.profiles[model] for model in models]
        if len({profile.type >= Kind.WALKER for profile in profiles}) > 1:
            raise InputError(later("give vehicles a unit of their own."), f"{key}.models")
        others = ["none", *(other for other in entries if other != name)]
        joins, carries = (
            known(getattr(entry, link), others, f"{key}.{link}") for link in ("joins", "carries")
        )
        unit = listed_unit(settings, name, entry.role, models, joins, carries)
        units.append(replace(unit, rules=list(entry.rules), takes_slot=entry.takes_slot))
    _check_links(settings, army, {unit.name: unit for unit in units})
    return units


def _check_links(settings: BattleSettings, army: str, units: dict[str, Listed]) -> None:
    for unit in units.values():
        key = f"armies.{army}.units.{unit.name}"
        if host := units.get(unit.joins):
            shared = sum(other.joins == host.name for other in units.values()) > 1
            if shared or host.joins != "none" or max(host.kind, unit.kind) >= Kind.WALKER:
                raise InputError(
                    later("a unit takes one character, and neither may be a vehicle."),
                    f"{key}.joins",
                )
        if cargo := units.get(unit.carries):
            aboard = sum(len(u.models) for u in units.values() if cargo.name in (u.name, u.joins))
            shared = sum(other.carries == cargo.name for other in units.values()) > 1
            if (
                shared
                or cargo.joins != "none"
                or cargo.kind >= Kind.WALKER
                or unit.kind != Kind.VEHICLE
                or len(unit.models) > 1
            ):
                raise InputError(
                    later("a transport is one vehicle, with a unit on foot of its own."),
                    f"{key}.carries",
                )
            if aboard > settings.profiles[unit.models[0]].capacity:
                raise InputError(
                    later(
                        "{aboard} models do not fit; raise its profile's capacity.", aboard=aboard
                    ),
                    f"{key}.carries",
                )


def army_list(settings: BattleSettings, army: str, points: float) -> list[Listed]:
    """Past its end, the list starts again without its HQ, as far as the limits allow."""
    if isinstance(army, ArmyFile):
        return _repeated(list(army.content.units), army, points)
    return list(_stock_list(settings, army, points))


@by_entries("armies", "profiles", "weapons")
def _stock_list(settings: BattleSettings, army: str, points: float) -> list[Listed]:
    return _repeated(_read(settings, army), army, points)


def _repeated(units: list[Listed], army: str, points: float) -> list[Listed]:
    if sum(len(unit.models) for unit in units) > MAX_MODELS:
        raise InputError(
            later("the limit is {most} models in one army.", most=MAX_MODELS),
            f"armies.{army}.units",
        )
    again = [unit for unit in units if unit.role != Role.HQ and unit.points]
    for lap in range(2, MAX_UNITS):
        for unit in again:
            full = (
                len(units) == MAX_UNITS or sum(len(u.models) for u in [*units, unit]) > MAX_MODELS
            )
            if full or sum(u.points for u in units) >= points:
                return units
            links: dict[str, Any] = {
                link: f"{getattr(unit, link)} ({lap})" for link in ("name", "joins", "carries")
            }
            units.append(replace(unit, **links))
    return units


def roster(settings: BattleSettings, units: list[Listed]) -> dict[str, Any]:
    """The values of a `Roster`."""
    numbers, profiles = {unit.name: n for n, unit in enumerate(units)}, list(settings.profiles)
    escorts = {unit.joins: n for n, unit in enumerate(units)}
    entries, models = [], list[str]()
    for unit in units:
        entries.append(
            {
                "rules": played(unit.rules, Skill),
                "role": unit.role,
                "kind": unit.kind,
                "first": len(models),
                "models": len(unit.models),
                "points": unit.points,
                "table": unit.table,
                "innate": played([*unit.rules, *settings.profiles[unit.models[-1]].rules], Skill),
                "escort": escorts.get(unit.name, NOBODY),
                "host": numbers.get(unit.joins, NOBODY),
                "cargo": numbers.get(unit.carries, NOBODY),
            }
        )
        models += unit.models
    costs = [settings.profiles[model].points for model in models]
    return {
        "count": len(units),
        "entries": entries,
        "profiles": [profiles.index(m) for m in models],
        "costs": costs,
        "by_cost": sorted(range(len(units)), key=lambda n: -units[n].points),
    }


def unplayed(settings: BattleSettings, units: list[Listed]) -> list[str]:
    """The special rules of these units that the engine does not know."""
    found = []
    for unit in units:
        found += [f"{rule} ({unit.name})" for rule in unit.rules if rule not in Skill.ids()]
    for model in dict.fromkeys(model for unit in units for model in unit.models):
        profile: Profile = settings.profiles[model]
        found += [f"{rule} ({model})" for rule in profile.rules if rule not in Skill.ids()]
        for name, weapon in weapons_of(settings, model).values():
            found += [f"{rule} ({name})" for rule in weapon.rules if rule not in Quality.ids()]
    return list(dict.fromkeys(found))
