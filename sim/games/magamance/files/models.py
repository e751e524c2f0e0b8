"""From a model as it is written to one that the engine plays."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from sim.core.language import later, name, names
from sim.games.magamance.files import values, weapons, words
from sim.games.magamance.files.drafts import Figure, Line
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.files.weapons import Held
from sim.games.magamance.ids import NO_SAVE, Kind, Skill
from sim.games.magamance.keys.armies import Profile

_FIELDS = Profile.model_fields
_FACINGS = ("front", "side", "rear")
_ON_FOOT = ("ws", "bs", "s", "t", "w", "i", "a", "ld")
_STATS = {Kind.VEHICLE: ("bs", *_FACINGS), Kind.WALKER: ("ws", "bs", "s", "i", "a", *_FACINGS)}
# For a missing value that no other model of the unit gives: a plain soldier's, a light vehicle's.
_USUAL = {"ws": 3, "bs": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "ld": 7} | dict.fromkeys(
    _FACINGS, 10
)
_DASHES = {"ws": 0, "bs": 0, "s": 1, "i": 1, "a": 0, "ld": 10}
_GRANTS = {
    "save": re.compile(r"(?:([2-6])\+|\+([2-6])) armou?r s", re.IGNORECASE),
    "invulnerable": re.compile(
        r"([2-6])\+\+? ?invul|invul\w* save of ([2-6])\+|invulnérable (?:de |à )?([2-6])\+",
        re.IGNORECASE,
    ),
}
_RIDING_SPEED = 13  # inches: cavalry that moves faster is on bikes

KIND_NAMES = {
    Kind.INFANTRY: later("unit::Infantry"),
    Kind.JUMP_INFANTRY: later("unit::Jump infantry"),
    Kind.BIKE: later("unit::Bike"),
    Kind.BEAST: later("unit::Beast"),
    Kind.MONSTER: later("unit::Monstrous creature"),
    Kind.WALKER: later("unit::Walker"),
    Kind.VEHICLE: later("unit::Vehicle"),
}


class Model(NamedTuple):
    name: str
    profile: Profile  # without its weapons
    weapons: tuple[Held, ...]
    character: bool
    independent: bool

    def __hash__(self) -> int:
        return hash((self.name, self.weapons))


def stats_of(kind: Kind) -> tuple[str, ...]:
    return _STATS.get(kind, _ON_FOOT)


def type_words(text: str) -> list[str]:
    """Of "Infantry (Character, Line)"."""
    return words.items(re.sub(r"[()/]", ",", text))


def is_character_word(word: str) -> bool:
    return names.fold(word).startswith("personnage") or names.fold(word).endswith("character")


def is_character(line: Line) -> bool:
    return any(map(is_character_word, type_words(line.text("type"))))


def _kind(figure: Figure, notes: Notes) -> tuple[Kind, list[str]]:
    """With the words of its type that are special rules."""
    line, kinds, rules = figure.line, [], []
    for word in type_words(line.text("type")):
        if found := words.meaning("kinds", word):
            kinds.append(Kind.parse(found))
        elif found := words.meaning("near_kinds", word):
            near, *skills = found.split()
            kinds.append(Kind.parse(near))
            rules += skills
            notes.played_as(line.name, word, [KIND_NAMES[kinds[-1]], *map(name, skills)])
        elif not words.meaning("roles", word) and word != line.name:
            rules.append(word)
    if line.armoured or (Kind.VEHICLE in kinds and not line.has("t")):
        return Kind.WALKER if Kind.WALKER in kinds or line.has("ws") else Kind.VEHICLE, rules
    kind = max((kind for kind in kinds if kind < Kind.WALKER), default=Kind.INFANTRY)
    speed = re.match(r"\d{1,2}", line.text("move"))
    if kind == Kind.BEAST and speed and int(speed[0]) > _RIDING_SPEED:
        kind = Kind.BIKE
        notes.played_as(line.name, line.text("type"), KIND_NAMES[kind])
    if kind == Kind.INFANTRY and any(map(_is_jump_pack, figure.rules)):
        kind = Kind.JUMP_INFANTRY
    bike = next((gear for gear in figure.rules if words.mount(gear) == "bike"), None)
    if kind == Kind.INFANTRY and bike:
        kind = Kind.BIKE
        notes.played_as(line.name, bike, KIND_NAMES[kind])
    return kind, rules


def _is_jump_pack(gear: str) -> bool:
    return words.meaning("marks", gear) == "jump_pack" or words.singular(gear).endswith("jump_pack")


def _usual(column: str, mates: Iterable[Figure]) -> int:
    given = [m.line.text(column) for m in mates if re.fullmatch("[1-9]|10", m.line.text(column))]
    return int(max(given, key=given.count)) if given and column not in _FACINGS else _USUAL[column]


def _saves(figure: Figure, notes: Notes) -> tuple[dict[str, int], set[str]]:
    """Both saves, and the wargear whose description gives one."""
    line, read = figure.line, set()
    armour, special = values.saves(line, "save", notes)
    found = {
        "save": armour,
        "invulnerable": min(special, *values.saves(line, "invulnerable", notes)),
    }
    for gear, description in figure.rules.items():
        for column, pattern in _GRANTS.items():
            if granted := pattern.search(description):
                read.add(gear)
                save = int(next(filter(None, granted.groups())))
                if save < found[column]:
                    found[column] = save
                    played = later("{title} {text}", title=values.TITLES[column], text=f"{save}+")
                    notes.played_as(line.name, gear, played)
    if not line.text("save"):
        values.assume(line, "save", "-" if found["save"] == NO_SAVE else f"{found['save']}+", notes)
    return found, read


def _room(line: Line) -> dict[str, int]:
    """A vehicle's seats and fire points."""
    counts = {key: words.first_number(line.text(key)) for key in ("capacity", "fire_points")}
    return {key: min(count, 60) for key, count in counts.items() if count}


def _is_played_as_type(gear: str, kind: Kind) -> bool:
    if words.mount(gear):
        return kind in (Kind.BIKE, Kind.BEAST)
    return kind == Kind.JUMP_INFANTRY and _is_jump_pack(gear)


def _skills(figure: Figure, written: list[str], kind: Kind, notes: Notes) -> set[str]:
    """With the marks, such as "character". Grenades may be written as weapons."""
    found = {s for arm in figure.arms for name in weapons.thrown(arm) for s in words.skills(name)}
    for rule in written:
        if known := words.skills(rule) or [*filter(None, [words.meaning("marks", rule)])]:
            found.update(known)
        elif not _is_played_as_type(rule, kind):
            notes.rules[rule] = None
    return found


def read_model(figure: Figure, mates: list[Figure], army: Notes) -> Model:
    """`mates` are the models of its unit, from which a missing value is taken."""
    notes = replace(army, rules={})  # to learn which of the rules that are not played are its own
    line, (kind, rules) = figure.line, _kind(figure, notes)
    stats: dict[str, Any] = {
        stat: values.whole(line, stat, _FIELDS[stat], _usual(stat, mates), notes, _DASHES.get(stat))
        for stat in stats_of(kind)
    }
    protection, read = _saves(figure, notes) if kind < Kind.WALKER else (_room(line), set())
    unplayed = {"hull": later("profile::Hull Points"), "move": later("profile::Move")}
    notes.rules |= {title: None for column, title in unplayed.items() if line.has(column)}
    found = _skills(figure, [*rules, *figure.rules], kind, notes)
    held = weapons.equip(figure.arms, stats.get("s", 1), kind, notes)
    skills = tuple(skill for skill in Skill.ids() if skill in found)
    army.borne_by(line.name, figure.points, [rule for rule in notes.rules if rule not in read])
    if not figure.arms:
        whole_squad = sum(not mate.arms for mate in mates) > 2
        said = later("{model} has no weapon in the file.", model=line.name)
        notes.warn(said) if whole_squad else notes.assume(said)
    points = round(figure.points, 9)
    stats |= protection
    profile = Profile(type=kind, points=points, rules=skills, **stats)
    independent = "independent_character" in found
    return Model(line.name, profile, tuple(held), independent or "character" in found, independent)
