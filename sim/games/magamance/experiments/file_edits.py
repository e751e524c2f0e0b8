"""Keys that edit an army's file, such as `profiles.soldier.t=5`.

A file's profile or weapon has no keys until one is set. It then becomes a whole entry of
`profiles` or `weapons`, which is played in its place.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from sim.core.errors import InputError, shown
from sim.core.experiments import dice_tables
from sim.core.language import later, names
from sim.games.magamance import lists
from sim.games.magamance.experiments import fielding
from sim.games.magamance.ids import Kind
from sim.games.magamance.keys.armies import STOCK, Army, Profile, Weapon, read_models
from sim.games.magamance.keys.battle import known
from sim.games.magamance.lists import ArmyFile, OwnArmy

_GROUPS = ("profiles", "weapons")


class _Settings(lists.Armoury, Protocol):
    @property
    def armies(self) -> Mapping[str, Army]: ...


class _Armoury(NamedTuple):
    profiles: dict[str, Profile]
    weapons: dict[str, Weapon]


class _Filed(NamedTuple):
    """One group of one file."""

    ids: dict[str, str]  # by tagged name
    entries: dict[str, Any]  # by id; a profile names its weapons by id too


@lru_cache(maxsize=4096)
def _is_stock(group: str, id_: str) -> bool:
    return names.find(id_, STOCK[group]) is not None


def _lines(value: Any) -> list[str]:
    with suppress(ValueError):  # which the key itself reports
        return dice_tables.lines(value)
    return []


def _spoken_for(settings: _Settings, changes: Mapping[str, Any]) -> dict[str, set[str]]:
    """The names that lists written in keys use. Those entries are the study's, not a file's."""
    units = [unit for army in settings.armies.values() for unit in army.units.values()]
    lines = {line for unit in units for line in unit.models}
    carried = {name: own.weapons for name, own in settings.profiles.items()}
    for key, value in changes.items():
        if key.startswith("armies.") and key.endswith(".models"):
            lines.update(_lines(value))
        elif key.startswith("profiles.") and key.endswith(".weapons"):
            carried[key.split(".")[1]] = tuple(_lines(value))
    models = set()
    for line in lines:
        with suppress(ValueError):
            models.add(names.fold(read_models(line)[1]))
    weapons = {names.fold(w) for own in carried if names.fold(own) in models for w in carried[own]}
    return {"profiles": models, "weapons": weapons}


def _named(group: str, entries: Mapping[str, Any], taken: set[str]) -> _Filed:
    filed = _Filed({}, {})
    for (tagged, entry), name in zip(entries.items(), lists.untagged(entries), strict=True):
        stem = names.fold(name)
        if stem in (*taken, "", "none") or stem[0].isdigit() or _is_stock(group, stem):
            stem = f"own_{stem}".rstrip("_")
        id_, number = stem, 1
        while filed.entries.setdefault(id_, entry) != entry:
            number += 1
            id_ = f"{stem}_{number}"
        filed.ids[tagged] = id_
    return filed


def _filed(army: OwnArmy, taken: Mapping[str, set[str]]) -> dict[str, _Filed]:
    weapons = _named("weapons", army.weapons, taken["weapons"])
    profiles = {
        tagged: own.model_copy(update={"weapons": tuple(weapons.ids[w] for w in own.weapons)})
        for tagged, own in army.profiles.items()
    }
    return {"profiles": _named("profiles", profiles, taken["profiles"]), "weapons": weapons}


def _seats(settings: _Settings) -> dict[str, Any]:
    """Each key that names an army, with its value."""
    groups = ((name, getattr(own, "__dict__", {})) for name, own in vars(settings).items())
    return {f"{name}.army": own["army"] for name, own in groups if "army" in own}


def _files(settings: _Settings, changes: Mapping[str, Any]) -> list[dict[str, _Filed]]:
    armies = []
    for key, value in _seats(settings).items():
        if (value := changes.get(key, value)) is not None:
            with suppress(InputError):  # which the key itself reports
                named = value if isinstance(value, str) else str(value)
                armies.append(fielding.army(named, ["random", *settings.armies], key))
    written = [own.as_written for own in armies if isinstance(own, ArmyFile) and own.as_written]
    taken = _spoken_for(settings, changes) if written else {}
    return [_filed(army, taken) for army in written]


def _added(settings: _Settings, group: str) -> dict[str, str]:
    """The entries that are not shipped, by their folded names."""
    return {names.fold(own): own for own in getattr(settings, group) if own not in STOCK[group]}


def completed(base: _Settings, changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """`changes`, with the rest of each file's entry that they begin, and a profile's weapons."""
    paths = [key.split(".") for key in changes if key.startswith(("profiles.", "weapons."))]
    begun = [path for path in paths if path[1] not in STOCK[path[0]]]
    if not begun or not (files := _files(base, changes)):
        return changes
    whole = dict(changes)

    def complete(group: str, name: str) -> None:
        id_ = names.fold(name)
        found = [file[group].entries[id_] for file in files if id_ in file[group].entries]
        if id_ in _added(base, group):
            return
        if not found:
            if group == "profiles" and f"profiles.{name}.points" not in changes:
                _offer_nearest(name, files)
            return
        if any(own != found[0] for own in found):
            raise InputError(
                later("two armies have a different {id}; rename one in its file.", id=id_),
                f"{group}.{name}",
            )
        for field, value in vars(found[0]).items():
            whole.setdefault(f"{group}.{name}.{field}", value)

    edited = dict.fromkeys((path[0], path[1]) for path in begun)
    for group, name in edited:
        complete(group, name)
    weapons = {names.fold(name) for group, name in edited if group == "weapons"}
    for name in (name for group, name in edited if group == "profiles"):
        for weapon in map(names.fold, _lines(whole.get(f"profiles.{name}.weapons", ()))):
            if weapon not in weapons:
                complete("weapons", weapon)
    return whole


def _offer_nearest(name: str, files: list[dict[str, _Filed]]) -> None:
    """A new profile with no cost will be refused anyway, but with no word of the files."""
    if guess := names.nearest(name, [id_ for file in files for id_ in file["profiles"].entries]):
        entry = f"profiles.{name}"
        said = later(
            "unknown key {typed}; did you mean {guess}?",
            typed=shown(entry),
            guess=f"profiles.{guess}",
        )
        raise InputError(said, entry)


def applied(army: str, settings: _Settings) -> str:
    """A file's army as the keys have edited it. Any other army is left as it is."""
    if not isinstance(army, ArmyFile) or (written := army.as_written) is None:
        return army
    added = {group: _added(settings, group) for group in _GROUPS}
    if not any(added.values()):
        return army.edited(written)
    filed = _filed(written, _spoken_for(settings, {}))
    own = _Armoury(dict(written.profiles), dict(written.weapons))
    for tagged, id_ in filed["weapons"].ids.items():
        if key := added["weapons"].get(id_):
            own.weapons[tagged] = settings.weapons[key]
    arms = {id_: tagged for tagged, id_ in filed["weapons"].ids.items()}
    for tagged, id_ in filed["profiles"].ids.items():
        if key := added["profiles"].get(id_):
            profile = settings.profiles[key]
            _check_kind(written.profiles[tagged], profile, key)
            held = (known(w, settings.weapons, f"profiles.{key}.weapons") for w in profile.weapons)
            carried = tuple(arms.get(names.fold(weapon), weapon) for weapon in held)
            own.profiles[tagged] = profile.model_copy(update={"weapons": carried})
    armoury = _Armoury(own.profiles, {**settings.weapons, **own.weapons})
    units = [
        lists.listed_unit(armoury, unit.name, unit.role, unit.models, unit.joins, unit.carries)
        for unit in written.units
    ]
    dearer = sum(unit.points for unit in units) - sum(unit.points for unit in written.units)
    content = written._replace(
        units=units, profiles=own.profiles, weapons=own.weapons, points=written.points + dearer
    )
    said = list(_of_namesakes(written, filed, added))
    return army.edited(content._replace(warnings=said + written.warnings))


def _check_kind(written: Profile, edited: Profile, key: str) -> None:
    """The file's reader has already formed its units, and seated them in their transports."""
    if (written.type >= Kind.WALKER) != (edited.type >= Kind.WALKER):
        raise InputError(
            later("only its file can say whether a model is a vehicle; edit it there."),
            f"profiles.{key}.type",
        )
    if edited.capacity < written.capacity:
        raise InputError(
            later("only its file can take seats from a transport; edit it there."),
            f"profiles.{key}.capacity",
        )


def _of_namesakes(
    army: OwnArmy, filed: Mapping[str, _Filed], added: Mapping[str, Mapping[str, str]]
) -> Iterator[str]:
    ids = filed["profiles"].ids
    name_of = dict(zip(ids.values(), lists.untagged(ids), strict=True))
    for name in (name for name, kinds in Counter(name_of.values()).items() if kinds > 1):
        kinds = [id_ for id_ in name_of if name_of[id_] == name]
        left = [f"profiles.{id_}" for id_ in kinds if id_ not in added["profiles"]]
        if 0 < len(left) < len(kinds):
            yield later(
                "{file} has {n} kinds of {name}. No key changes {keys}.",
                file=army.name,
                n=len(kinds),
                name=name,
                keys=left,
            )


def as_keys(settings: _Settings) -> dict[str, Any]:
    """An edit that changes nothing, for each entry of the files that a key can name."""
    files, edits = _files(settings, {}), {}
    for group, figure in (("profiles", "points"), ("weapons", "range")):
        added, entries = _added(settings, group), getattr(settings, group)
        for id_, entry in (pair for file in files for pair in file[group].entries.items()):
            if all(file[group].entries.get(id_, entry) == entry for file in files):
                key = added.get(id_, id_)
                edits[f"{group}.{key}.{figure}"] = getattr(entries.get(key, entry), figure)
    return edits


def entries_of(settings: _Settings, group: str, played: Iterable[str]) -> set[str]:
    """The entries of a group that these profiles or weapons are read from."""
    added, played = _added(settings, group), set(played)
    files = _files(settings, {}) if added else []
    ids = (file[group].ids.get(tagged) for file in files for tagged in played)
    return played | {added[id_] for id_ in ids if id_ in added}
