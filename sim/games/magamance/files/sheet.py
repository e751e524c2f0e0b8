"""An army in a spreadsheet: a row for each kind of model, and a table of weapons."""

import re
from pathlib import Path

from sim.core.errors import InputError, shown
from sim.core.files.sheets import Row, Table, is_a_total, is_nothing, read_book, read_number
from sim.core.language import later, names
from sim.games.magamance.files import costs, words
from sim.games.magamance.files.costs import Member, Unit
from sim.games.magamance.files.drafts import Draft, Entry, Line, Link, where
from sim.games.magamance.files.models import type_words
from sim.games.magamance.files.sheet_weapons import Rack, claim_type
from sim.games.magamance.ids import MAX_MODELS, Role

_EXAMPLE = "Unité;Nombre;Points;CC;CT;F;E;PV;I;A;Cd;Svg;Armes"
_STATS = ("ws", "bs", "t", "w", "i", "a", "ld", "save", "armour", "front")
_NAMES = ("model", "name", "unit")
_FACINGS = ("front", "side", "rear")
_MOST_ROWS = 5000  # enough for a whole codex


def _profile(row: Row, name: str) -> Line:
    cells = {column: row.text(column) for column in row.table.columns}
    line = Line(name, cells, row)
    together = (re.split(r" ?[-/–] ?| ", row.text(column)) for column in ("armour", "front"))
    if facings := next((parts for parts in together if len(parts) == len(_FACINGS)), None):
        cells |= dict(zip(_FACINGS, facings, strict=True))
    elif line.has("t"):
        cells["save"] = row.text("save") or row.text("armour")
    elif line.has("armour") and not line.has("front"):
        raise row.error("expected front, side and rear, as in 12/11/10; mend it.", "armour")
    if row.text("carries").isdecimal():
        cells["capacity"] = row.text("carries")
    return line


def _name(row: Row) -> str:
    return words.tidy(next(filter(None, map(row.text, _NAMES)), ""))


def _name_columns(table: Table) -> list[str]:
    """The model's, then its unit's if it has one. Otherwise each row is a unit."""
    given = [column for column in _NAMES if column in table.columns]
    if not given:
        raise table.error("no column names the units; add one, titled Unit or Unité.")
    return [given[0], given[-1]][: len(given)]


def _is_profiled(row: Row) -> bool:
    return any(not is_nothing(row.text(column)) for column in _STATS)


def _is_a_total(row: Row) -> bool:
    """It may sum every column of figures, but has no words beside its label."""
    worded = "+" in row.text("save") or any(map(row.text, ("weapons", "type")))
    return (is_a_total(row.cells) or is_a_total([_name(row)])) and not worded


def _is_a_weapon(row: Row) -> bool:
    """One that is listed among the models, in the same columns."""
    described = bool(row.text("range") or row.text("ap")) and not row.text("weapons")
    return described and bool(_name(row)) and not _is_profiled(row) and not _is_a_total(row)


def _only_adds(row: Row) -> bool:
    """Whether it only gives more weapons or rules to the models above."""
    own = (*_NAMES, *_STATS, "count")
    return not any(row.text(column) and not row.repeats(column) for column in own)


def _role(text: str) -> Role:
    if found := words.meaning("roles", text):
        return Role.parse(found)
    raise ValueError(
        f"{shown(text)} is no role; write HQ, Troops, Elites, Fast Attack, Heavy Support or "
        "Transport (QG, Troupes, Élite, Attaque rapide, Soutien)."
    )


def _count(text: str) -> int:
    count = int(read_number(text.lower().strip("x× "), whole=True))
    if not 0 <= count <= MAX_MODELS:
        raise ValueError(f"must be from 0 to the limit of {MAX_MODELS} models, not {count}.")
    return count


def _starts_a_unit(row: Row, unit: Unit) -> bool:
    *others, column = _name_columns(row.table)
    if not others or not row.text(column) or row.repeats(column):
        return not others
    # Two squads may share a name: the second starts where the first's leading row comes again.
    again = row.cells == unit.first.cells or not row.text(others[0])
    return names.fold(row.text(column)) != names.fold(unit.entry.name) or again


class _Reader:
    def __init__(self, path: Path) -> None:
        self.draft = Draft(path, "")
        self.notes, self.units = self.draft.notes, list[Unit]()
        self.rack, self.profiles = Rack(self.notes), dict[str, Row]()
        self.additions: dict[int, list[Row]] = {}  # the rows that add to a profile's, by its id
        self.role: Role | None = None

    def _learn(self, table: Table) -> None:
        claim_type(table)
        under: list[Row] = []
        for row in table.rows:
            if _is_a_weapon(row):
                self.rack.learn(row, next(column for column in _NAMES if row.text(column)))
            elif _only_adds(row):
                under.append(row)
            elif _is_profiled(row) and not _is_a_total(row):
                self.profiles.setdefault(words.singular(_name(row)), row)
                under = self.additions[id(row)] = []

    def _sort(self, tables: list[Table]) -> list[Table]:
        """Learn the weapons and the profiles, and give the tables of models."""
        found = []
        for table in tables:
            columns = table.columns.keys()
            if len(table.rows) > _MOST_ROWS:
                raise table.error(f"past the limit of {_MOST_ROWS:,} rows; is it the right file?")
            if columns & {"t", "ws", "front", "armour"}:
                found.append(table)
                self._learn(table)
            elif columns & {"range", "ap"}:
                self.rack.add(table)
            elif "count" in columns:
                found.append(table)
            else:
                self._leave_out(table)
                continue
            self.notes.grave |= dict.fromkeys(table.unread(words.OFFERED))
        if not self.profiles:
            raise InputError(f"{self.draft.path}: no row gives a profile, as under {_EXAMPLE}.")
        return found

    def _table(self, table: Table) -> None:
        unit, caption = None, words.meaning("roles", table.caption)
        self.role = Role.parse(caption) if caption else None
        for row in table.rows:
            filled = [cell for cell in row.cells if cell]
            if _is_a_total(row):
                self.draft.stated_points = costs.stated(row)  # the last is the army's
            elif len(filled) == 1 and words.meaning("roles", filled[0]):
                self.role, unit = _role(filled[0]), None
            elif _is_a_weapon(row):
                if unit and unit.members and "weapons" not in table.columns:
                    self.rack.hand(_name(row), unit.members[-1].figures)
                    self._charge(row, unit)
            elif unit and unit.members and _only_adds(row):
                self._add(row, unit)
            else:
                unit = self._row(row, unit)

    def _add(self, row: Row, unit: Unit) -> None:
        figures = unit.members[-1].figures
        if not any(row.text(column) for column in ("weapons", "gear", "rules")):
            self._leave_out(row.table, row.line)
            return
        if not row.repeats("weapons"):
            self.rack.issue(row, figures)
        self.rack.endow(row, figures)
        self._charge(row, unit)

    @staticmethod
    def _charge(row: Row, unit: Unit) -> None:
        if costs.is_priced(row):
            unit.members.append(Member(row, row, unit.members[-1].figures))

    def _row(self, row: Row, unit: Unit | None) -> Unit:
        columns, name = _name_columns(row.table), _name(row)
        if not name:
            raise row.error("is empty; name the model.", columns[0])
        if unit is None or _starts_a_unit(row, unit):
            unit = Unit(Entry(words.tidy(row.text(columns[-1])) or name, self.role, [[]]), row)
            self.units.append(unit)
            if not is_nothing(row.text("role")):
                unit.entry.role = row.read("role", _role)
        described = row if _is_profiled(row) else self.profiles.get(words.singular(name))
        if described:
            self._enlist(row, described, unit)
        elif row.text(columns[0]) and (row.text("count") or costs.is_priced(row)):
            cause = f"{shown(name)} has no profile; fill in its row, or mend its name."
            raise row.error(cause, columns[0])
        elif row is not unit.first:
            self._leave_out(row.table, row.line)
        return unit

    def _leave_out(self, table: Table, line: int | None = None) -> None:
        said = {"place": where(table, line)}
        self.notes.warn(later("No profile is at {place}, so it is left out.", **said))

    def _enlist(self, row: Row, described: Row, unit: Unit) -> None:
        line = _profile(described, _name(row))
        count = row.read("count", _count) if "count" in row.table.columns else 1
        if not count:
            said = {"model": line.name}
            self.notes.assume(later("{model} has a number of 0, so it is left out.", **said))
        figures = self.draft.enlist(line, count)
        unit.entry.parties[0] += figures
        unit.members.append(Member(row, described, figures))
        self.rack.issue(row, figures)
        self.rack.endow(row, figures)
        for source in [] if described is row else [described, *self.additions[id(described)]]:
            if not row.text("weapons"):
                self.rack.issue(source, figures)
            self.rack.endow(source, figures)
        if unit.headed:
            self.rack.issue(unit.first, figures)
            self.rack.endow(unit.first, figures)
        roles = [words.meaning("roles", word) for word in [line.text("role"), *type_words(line)]]
        if unit.entry.role is None and (role := next(filter(None, roles), None)):
            unit.entry.role = Role.parse(role)

    def _find(self, row: Row, column: str, own: Entry) -> Link:
        wanted = names.fold(row.text(column))
        others = [entry for entry in self.draft.entries if entry is not own]
        found = [entry for entry in others if names.fold(entry.name) == wanted]
        typed = shown(row.text(column))
        if not found:
            raise row.error(f"{typed} is no other unit; give the name of one.", column)
        if len(found) > 1:
            raise row.error(f"{typed} is the name of several units; number them.", column)
        return Link(found[0], row, column)

    def _link(self, unit: Unit) -> None:
        entry = unit.entry
        for row in (unit.first, *(member.row for member in unit.members)):
            if not is_nothing(row.text("joins")):
                entry.joins = self._find(row, "joins", entry)
            cargo = row.text("carries")
            if (
                is_nothing(cargo)
                or cargo.isdecimal()
                or names.fold(cargo) == names.fold(entry.name)
            ):
                continue
            link = self._find(row, "carries", entry)
            if entry.parties[0][0].line.armoured:
                entry.carries = link
            else:  # it names the vehicle that it rides in
                link.to.carries = link._replace(to=entry)

    def read(self) -> Draft:
        book = read_book(self.draft.path, words.title, _EXAMPLE)
        tables = self._sort(book.tables)
        self.notes.grave |= dict.fromkeys(book.warnings)
        for table in tables:
            if "count" in table.columns:
                self._table(table)
        # Where a list names profiles that stand apart, their tables are only to choose from.
        chosen = {
            id(m.described) for u in self.units for m in u.members if m.row is not m.described
        }
        for table in tables:
            if "count" in table.columns:
                continue
            if not chosen:
                said = {"place": where(table)}
                self.notes.warn(
                    later("No column at {place} counts models, so a row is one.", **said)
                )
                self._table(table)
            elif spare := [_name(r) for r in table.rows if _is_profiled(r) and id(r) not in chosen]:
                self.notes.assume(later("No unit has the profile of {names}.", names=spare))
        for unit in self.units:
            if not unit.members and (unit.first.text("count") or costs.is_priced(unit.first)):
                cause = f"{shown(unit.entry.name)} has no profile; fill in its row."
                raise unit.first.error(cause, _name_columns(unit.first.table)[-1])
            if not unit.members:
                self._leave_out(unit.first.table, unit.first.line)
        units = [unit for unit in self.units if unit.entry.parties[0]]
        self.draft.entries = [unit.entry for unit in units]
        costs.price(self.draft, units)
        for unit in units:
            self._link(unit)
        return self.draft


def read_sheet(path: Path) -> Draft:
    return _Reader(path).read()
