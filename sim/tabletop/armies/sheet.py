"""The layout of an army's spreadsheet: which rows are models, headings, additions and totals."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from enum import Enum, auto
from itertools import zip_longest
from pathlib import Path
from typing import ClassVar

from sim.core.errors import InputError, shown
from sim.core.files.sheets import (
    Row,
    Table,
    gathers,
    is_a_summary,
    is_a_total,
    is_date,
    is_nothing,
    read_book,
    titles,
    totalled,
    unlabelled_totals,
)
from sim.core.language import later, names
from sim.tabletop.armies import headings, rows
from sim.tabletop.armies.rows import Member, Unit, is_priced, name_column, name_of, unit_title
from sim.tabletop.armies.spelling import Spellings, marked

_MOST_SUMMED = 100  # units


class Holds(Enum):
    MODELS = auto()
    WEAPONS = auto()
    NOTHING = auto()


class Sheet(ABC):
    """A file's units and the rows that describe its weapons. Each game says what is its own."""

    spellings: ClassVar[Mapping[str, str]]  # of its own columns, and more for the common ones
    example: ClassVar[str]  # a header to suggest
    most_rows: ClassVar[int]
    profile_columns: ClassVar[Collection[str]]
    gear_columns: ClassVar[Collection[str]]  # a row with only these adds to the model above
    weapon_names: ClassVar[Collection[str]]  # in a table of weapons, the first of these columns
    stock: ClassVar[Collection[str]] = ()  # the models that need no profile
    shares_points: ClassVar[bool]  # whether one cost may be spread over models, in fractions

    def __init__(self, path: Path) -> None:
        spelt = rows.with_common_columns(self.spellings)
        self._offered = [*spelt, *map(str.strip, ",".join(spelt.values()).split(","))]
        book = read_book(path, titles(spelt), self.example, numbered_headings=True)
        if sum(len(table.rows) for table in book.tables) > self.most_rows:
            said = {"file": path, "rows": self.most_rows}
            raise InputError(
                later("{file}: more than the limit of {rows:,} rows; keep one army.", **said)
            )
        self.tables, self.warnings, self.assumed = book.tables, list(book.warnings), list[str]()
        self._unit_names = {names.fold(r.text("unit")) for t in self.tables for r in t.rows} - {""}
        self.weapons: list[tuple[Row, str]] = []  # each with the column that names it
        of_models = [table for table in self.tables if self._sort(table) is Holds.MODELS]
        self._profiled = Spellings(self.fold)
        for row in (row for table in of_models for row in table.rows if self.has_profile(row)):
            self._profiled.add(name_of(row))
        self.parts = {table: self._parts(table) for table in of_models}  # units and total rows
        self.members = [m for unit in self.units_of(of_models) for m in unit.members]
        self.described: dict[str, list[Member]] = {}
        for member in self.members:
            if self.has_profile(member.row):
                member.described = member
                self.described.setdefault(self._profiled.add(member.name), []).append(member)
        for member in self.members:
            if not member.described and self.key(member.name) in self.described:
                member.described = self.described[self.key(member.name)][0]
                self.warnings += self._profiled.borrowing(member.name)
        self.lists = self.fielded(of_models)
        self.units = self.units_of(self.lists)
        self._check_units()

    @abstractmethod
    def holds(self, table: Table) -> Holds:
        """What a table is of. It may first settle what the game's own columns mean."""

    @abstractmethod
    def fielded(self, tables: list[Table]) -> list[Table]:
        """Those that list the army. The others only hold profiles to choose from."""

    @abstractmethod
    def unit_joined(self, above: Unit, namesake: Unit, row: Row) -> Unit | None:
        """For a row that names a unit again, of which `namesake` is the last. None starts one."""

    def fold(self, name: str) -> str:
        """The letters by which the names of models are compared."""
        return names.fold(name)

    def key(self, name: str) -> str:
        """That of a model's profiles in `described`."""
        return self._profiled.key(name)

    def is_a_section(self, text: str) -> bool:
        return False

    def is_a_weapon(self, row: Row) -> bool:
        """One that is listed among the models, in the same columns."""
        return False

    def is_a_heading(self, row: Row) -> bool:
        return not (row.text("model") or row.text("name") or self.has_profile(row))

    def has_profile(self, row: Row) -> bool:
        return not all(is_nothing(row.text(column)) for column in self.profile_columns)

    def is_known(self, name: str) -> bool:
        return bool(name and (name in self._profiled or names.find(name, self.stock)))

    def units_of(self, tables: list[Table]) -> list[Unit]:
        return [part for table in tables for part in self.parts[table] if isinstance(part, Unit)]

    def check_names(self) -> None:
        """Refuse a model that would be fielded with no profile."""
        for member in (member for unit in self.units for member in unit.members):
            column = name_column(member.row.table)
            if not member.name:
                raise member.row.error(later("is empty; fill it in."), column)
            if not member.described and member.count and not names.find(member.name, self.stock):
                known = [*(own[0].name for own in self.described.values()), *self.stock]
                cause = later(
                    "{name} has no profile; give it on this row or in a table of profiles.",
                    name=shown(member.name),
                )
                raise member.row.error(
                    names.or_else(cause, names.nearest(member.name, known)), column
                )

    def _check_units(self) -> None:
        """Warn where the file may have meant other units, or other names."""
        captioned = [t for t in self.lists if t.caption and not self.is_a_section(t.caption)]
        for table in self.lists:
            units, said = self.units_of([table]), {"place": table.where()}
            if len(units) > 1 and len(captioned) > 1 and "unit" not in table.columns:
                self.warnings.append(
                    later("No column at {place} names units, so each row is one.", **said)
                )
            elif len(units) == 1 and len(units[0].members) > 1 and not units[0].row.text("unit"):
                self.warnings.append(
                    later("No row under {place} names its unit, so they all make one.", **said)
                )
        self.warnings += headings.doubts(self.units)
        for name in filter(is_date, [u.name for u in self.units] + [m.name for m in self.members]):
            self.warnings.append(
                later(
                    "A spreadsheet made the date {name} of a name; format its cell as text, and "
                    "type it again.",
                    name=shown(name),
                )
            )

    def _leave_out(self, row: Row) -> None:
        said = {"place": row.where(), "text": shown(row.filled[0])}
        self.warnings.append(later("No profile is at {place}, so {text} is left out.", **said))

    def _sort(self, table: Table) -> Holds:
        columns = table.columns
        if "models" in columns:
            cells = list(filter(None, (row.text("models") for row in table.rows)))
            numbers = sum(cell.lstrip("xX× ")[:1].isdigit() for cell in cells)
            counts = "model" in columns or 2 * numbers >= len(cells)
            columns.setdefault("count" if counts else "model", columns.pop("models"))
        holds = self.holds(table)
        if holds is Holds.NOTHING:
            said = {"place": table.where()}
            self.warnings.append(later("The table at {place} is left out.", **said))
            return holds
        if holds is Holds.WEAPONS:
            self._add_weapons(table)
        elif not name_column(table):
            raise table.error(later("no column names the units; add one, titled Unit or Unité."))
        elif "model" in columns and "name" in columns:
            columns.setdefault("unit", columns.pop("name"))
        self.warnings += table.unread(self._offered)
        return holds

    def _add_weapons(self, table: Table) -> None:
        column = next((own for own in self.weapon_names if own in table.columns), None)
        for row in table.rows:
            if len(row.filled) == 1 or is_a_total(row.cells) or is_a_total(row.filled):
                self._leave_out(row)
            elif column:
                self.weapons.append((row, column))
            else:
                cause = later("no column names the weapons; add one, titled Weapon or Arme.")
                raise table.error(cause)

    def _parts(self, table: Table) -> list[Unit | Row]:
        """A unit's name may stand on each of its rows, on the first alone, or as a heading."""
        parts: list[Unit | Row] = []
        namesakes: dict[str, Unit] = {}
        section, above = table.caption * self.is_a_section(table.caption), None
        listed, sums = headings.with_headings(table, self.warnings), unlabelled_totals(table)
        continuing = headings.continuing(listed, self.has_profile, self.warnings)
        for row, below in zip_longest(listed, listed[1:]):
            member = above.members[-1] if above and above.members else None
            title = marked(unit_title(row))
            if self.is_a_total(row, below) or (row.line in sums and not name_of(row)):
                parts.append(row)
            elif self.is_a_section(row.filled[0]) and (
                len(row.filled) == 1 or self._is_a_label(row, below)
            ):
                section, above = row.filled[0], None
            elif self._is_a_label(row, below) and (
                is_a_summary(name_of(row)) or _counts_what_is_above(row, parts)
            ):
                self._leave_out(row)
            elif self.is_a_weapon(row):
                self.weapons.append((row, next(filter(row.text, rows.NAMES))))
                if member:
                    member.rows.append(row)
            elif member and self._is_bare(row):
                merged = row.repeats(name_column(table)) and not is_priced(row)
                adds = merged or any(map(row.text, self.gear_columns))
                member.rows.append(row) if adds else self._leave_out(row)
            elif above and row.line in continuing:
                above.members.append(Member(above.name, [row]))
            else:
                heads, idle = bool(title) and self.is_a_heading(row), self._is_idle(row)
                unit = above if "unit" in table.columns and name_column(table) != "unit" else None
                if unit and title:
                    namesake = None if heads else namesakes.get(title)
                    unit = namesake and self.unit_joined(unit, namesake, row)
                if idle and (unit or not title):
                    self._leave_out(row)
                    continue
                if unit is None:
                    parts.append(unit := Unit(row.text("unit") or name_of(row), row, section))
                    above = namesakes[marked(unit.name)] = unit
                if not (heads or idle):
                    unit.members.append(Member(name_of(row), [row]))
        return [part for part in parts if not isinstance(part, Unit) or self._is_manned(part)]

    def _is_a_label(self, row: Row, below: Row | None) -> bool:
        """With a figure or two, it names no model, and no unit whose rows follow."""
        name = name_of(row)
        words = {cell for cell in row.filled if _is_a_word(cell)}
        alone = words == {name} and len(row.filled) > 1 and not self.has_profile(row)
        return alone and not self.is_known(name) and not (_goes_on(below) and unit_title(row))

    def _is_manned(self, unit: Unit) -> bool:
        """A heading with no row under it may be a unit of one kind of model."""
        if not unit.members:
            paid = self.shares_points and is_priced(unit.row)
            if self.is_known(name_of(unit.row)) or unit.row.text("count") or paid:
                unit.members.append(Member(unit.name, [unit.row]))
            else:
                self._leave_out(unit.row)
        return bool(unit.members)

    def _is_idle(self, row: Row) -> bool:
        """A remark. In a bare list of names, an unknown one is rather a slip, and is refused."""
        if self.is_known(name_of(row)):
            return False
        names_alone = row.table.columns.keys().isdisjoint(("count", *self.profile_columns))
        meant = names_alone or row.text("count") or is_priced(row) or not name_of(row)
        dashes = all(map(is_nothing, row.filled))
        return len(row.filled) == 1 or dashes or not (meant or self.has_profile(row))

    def _is_bare(self, row: Row) -> bool:
        """With no model of its own, so that it can only add to the one above."""
        own = ["count", *rows.NAMES * (not row.repeats(name_column(row.table)))]
        own += [] if self.shares_points else ["each", "points"]
        stats = (row.own(column) for column in self.profile_columns)
        return not any(map(row.own, own)) and all(map(is_nothing, stats))

    def is_a_total(self, row: Row, below: Row | None) -> bool:
        """A labelled one may sum every column, profiles too, but names no model and no weapon."""
        name, words = name_of(row), [cell for cell in row.filled if _is_a_word(cell)]
        unarmed = self.has_profile(row) and {*words} <= {name, row.text("unit")}
        of = totalled(name) if unarmed else ""
        if gathers(row, self.profile_columns) or of in self._unit_names or self.is_a_section(of):
            return True
        labelled = is_a_total(row.cells) or is_a_total(row.filled)
        if is_a_total([name]) or (labelled and not self.is_known(name)):
            return not self.has_profile(row) or set(words) <= {name, row.text("unit"), *words[:1]}
        figures = sum(bool(row.text(column)) for column in ("count", *rows.COSTS))
        under_its_unit = row.repeats("unit") and name_column(row.table) != "unit"
        if figures == len(row.filled) - under_its_unit:
            return any(map(row.own, ("count", *rows.COSTS)))
        # "Total Alpha" is a subtotal, unless it is the heading of a unit so named.
        named = figures and is_a_total([name], of_anything=True) and not self.is_known(name)
        return bool(named) and not (_goes_on(below) and unit_title(row))


def _goes_on(row: Row | None) -> bool:
    """It belongs to whichever unit is named above it."""
    return bool(row and name_of(row) and not (row.text("unit") or is_a_total(row.cells)))


def _counts_what_is_above(row: Row, parts: list[Unit | Row]) -> bool:
    """Its count is that of several rows: those of the last unit, or of them all."""
    units = [part for part in parts[-_MOST_SUMMED:] if isinstance(part, Unit)]
    return row.text("count").isdecimal() and any(
        len(members := [member for unit in own for member in unit.members]) > 1
        and row.text("count") == str(sum(member.count for member in members))
        for own in (units[-1:], units)
    )


def _is_a_word(cell: str) -> bool:
    """Or a save, as "3+" is no sum."""
    return cell[0].isalpha() or "+" in cell
