"""The weapons of an army's spreadsheet: in a table of their own, or on their bearer's row."""

import re
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from sim.core.errors import shown
from sim.core.experiments import keys
from sim.core.experiments.settings import Settings
from sim.core.files.sheets import Row, is_nothing, mishap, read_number
from sim.core.language import later, names
from sim.games.warzone.files.ranges import TIMES, read_ranges
from sim.games.warzone.files.words import (
    SECOND_WEAPON,
    USUAL,
    WEAPON_COLUMNS,
    WEAPON_RULES,
    Ids,
    special_rules,
)
from sim.games.warzone.keys.base import STAND_INS, Weapon
from sim.games.warzone.keys.sides import HANDS
from sim.tabletop.armies.plausible import unusual
from sim.tabletop.armies.rows import NAMES
from sim.tabletop.armies.spelling import Spellings

S = TypeVar("S", bound=Settings)

_STOCK = list(STAND_INS["weapons"])
_MELEE = ("cc", "cac", "contact", "melee", "corps_a_corps", "close_combat")
_UNARMED: int = STAND_INS["base"]["unarmed_damage"]
_SWORDS = ("sword", "epee", "sabre")
_SWORD = 3  # the stock officer's


class Blade(NamedTuple):
    """A melee weapon."""

    damage: int
    plus_strength: bool

    def added(self, strength: int) -> int:
        return self.damage + strength * self.plus_strength - (strength + _UNARMED)

    def doubts(self, name: str, strength: int) -> list[str]:
        if self.plus_strength or self.added(strength) > 0:
            return []
        said = later(
            "{weapon} has DOM {damage}, which is no more than bare hands. If it adds to FOR, write "
            "FOR+{damage}: a spreadsheet drops a + that starts a cell.",
            weapon=shown(name),
            damage=self.damage,
        )
        return [said]


def checked(model: type[S], values: dict[str, Any], row: Row) -> S:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        legal = keys.Key(name, model.model_fields[name]).legal
        cause = mishap(str(problem["input"])) or problem.get("ctx", {}).get("error")
        said = {"legal": legal, "value": str(problem["input"])}
        if (column := "points" if name == "cost" else name) in row.table.columns:
            cause = cause or later("must be {legal}, not {value}.", **said)
            raise row.error(cause, column) from None
        cause = cause or later("{name} must be {legal}, not {value}.", name=name, **said)
        raise row.error(cause) from None


def describes_a_weapon(row: Row) -> bool:
    return not all(is_nothing(row.text(column)) for column in WEAPON_COLUMNS)


def second_weapon(row: Row) -> Row:
    """The row as if it had only the columns of its second weapon."""
    ids = {id_: id_.removeprefix("second ") for id_ in SECOND_WEAPON} | {HANDS[1]: HANDS[0]}
    columns = {ids[id_]: at for id_, at in row.table.columns.items() if id_ in ids}
    return replace(row, table=replace(row.table, columns=columns))


class Armoury:
    def __init__(self, warnings: list[str]) -> None:
        self.warnings = warnings
        self.described: dict[str, tuple[Weapon | Blade, Row]] = {}  # by key in `spellings`
        self.spellings = Spellings()
        self.weapons: dict[str, Weapon] = {}  # by id: those that someone carries
        self.ids = Ids(_STOCK)

    def describe(self, row: Row, column: str) -> None:
        """Learn the weapon that a row gives figures for: the first, if it names several."""
        name = row.read(column, str) if column != "weapon" else self._first(row)
        weapon = self._read(row, name)
        known, first = self.described.setdefault(self.spellings.add(name), (weapon, row))
        if known != weapon:
            raise row.error(
                later(
                    "{name} has other figures on row {row}; make them agree, or rename one.",
                    name=shown(name),
                    row=first.line,
                ),
                column,
            )

    def _first(self, row: Row) -> str:
        alone = not {*NAMES} & row.table.columns.keys()
        listed = [] if alone else self._listed(row, "weapon")
        return listed[0] if listed else row.read("weapon", str)

    def _read(self, row: Row, name: str) -> Weapon | Blade:
        by_strength = re.match(r"for|st|\+", row.text("damage"), re.IGNORECASE)
        rules = {key: value for key, value in special_rules(row)[0].items() if key in WEAPON_RULES}
        melee = names.fold(row.text("ranges")) in _MELEE or by_strength
        ranges = "" if melee else read_ranges(row, name, self.warnings)
        if not ranges.strip("x/"):
            self.warnings += [not_played(list(rules), name)] if rules else []
            return row.read("damage", _read_blade)
        values: dict[str, Any] = {"ranges": ranges, "shots": row.whole("shots", 1)}
        values["damage"], values["saves"] = row.read("damage", _read_damage)
        weapon = checked(Weapon, values | rules, row)
        self.warnings += unusual(row, values, USUAL)
        return weapon

    def _listed(self, row: Row, column: str) -> list[str]:
        if row.text(column) in self.spellings:
            return [row.text(column)]
        return [
            name
            for item in row.items(column)
            for name in ([item] if item in self.spellings else re.split(" (?:[+&/]|et|and) ", item))
        ]

    def arm(self, rows: list[Row], figure: str, strength: int) -> dict[str, Any]:
        """The keys of a profile that say what these rows give it to carry."""
        guns, blades = [], []
        for row in rows:
            for column in (*HANDS, "melee_weapon"):
                for name in self._listed(row, column):
                    weapon = self._find(row, column, name)
                    if isinstance(weapon, Blade):
                        blades.append((weapon.added(strength), name))
                        self.warnings += weapon.doubts(name, strength)
                    else:
                        guns.append((weapon, name))
        held: dict[str, Any] = {hand: id_ for hand, (id_, _) in zip(HANDS, guns, strict=False)}
        blades.sort(reverse=True)
        used = blades[:1] if blades and blades[0][0] >= 0 else []
        if spare := [name for _, name in [*guns[len(HANDS) :], *blades[len(used) :]]]:
            self.warnings.append(
                later(
                    "{figure} does not use {weapons}: a figure has two guns at most, and strikes "
                    "its hardest blow.",
                    figure=shown(figure),
                    weapons=[shown(name) for name in spare],
                )
            )
        return held | {"blade": used[0][0] if used else 0}

    def _find(self, row: Row, column: str, name: str) -> str | Blade:
        if name in self.spellings:
            self.warnings += self.spellings.borrowing(name)
            weapon = self.described[self.spellings.key(name)][0]
            return weapon if isinstance(weapon, Blade) else self._id(name, weapon)
        stock = names.find(name, _STOCK) or names.find(name.rstrip("sS"), _STOCK)
        if stock or names.fold(name) in _SWORDS:
            self.warnings.append(stand_in(name))
            return stock or Blade(_UNARMED + _SWORD, plus_strength=True)
        said = later(
            "{name} has no figures; give its ranges and DOM on this row or in a table of weapons.",
            name=shown(name),
        )
        raise row.error(
            names.or_else(said, names.nearest(name, [*self.described, *_STOCK])), column
        )

    def _id(self, name: str, weapon: Weapon) -> str:
        id_ = self.ids.of(name)
        self.weapons[id_] = weapon
        return id_


def stand_in(name: str) -> str:
    return later("{name} has no figures here, so a stand-in is played.", name=shown(name))


def not_played(rules: list[str], owner: str) -> str:
    return later(
        "{owner} has {rules}, which {n:is|are} not played.",
        owner=shown(owner),
        rules=[shown(rule) for rule in rules],
        n=len(rules),
    )


def _read_damage(text: str) -> tuple[int, int]:
    """DOM, and the saves that a hit calls for."""
    times = TIMES.fullmatch(text)
    return int(read_number(times[1] if times else text, whole=True)), int(times[2] if times else 1)


def _read_blade(text: str) -> Blade:
    added = re.fullmatch(r"(?:force|for|strength|str?|(?=\+)) ?([-+−–].*)?", text, re.IGNORECASE)
    return Blade(int(read_number((added[1] or "0") if added else text, whole=True)), bool(added))
