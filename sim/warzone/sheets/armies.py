"""An army's spreadsheet: a row for each kind of figure, with its unit, number, cost and profile.

Profiles and weapons may instead have tables of their own, which the army's rows name.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim.core import names
from sim.core.errors import InputError, shown
from sim.core.language import later
from sim.core.sheets import Row, Table, is_a_total, is_nothing, read_book, read_number
from sim.warzone.keys.armies import MAX_UNIT, STOCK, Soldier
from sim.warzone.keys.sides import HANDS, ArmyList, ListedUnit
from sim.warzone.sheets import weapons, words
from sim.warzone.sheets.words import CHARACTERISTICS, FIGURE_RULES, WEAPON_COLUMNS, WEAPON_RULES

MAX_LINES = 2000

_EXAMPLE = "Unit,Figure,Count,Cost,COM,TIR,AUT,ACT,BLE,FOR,DEP,ARM,TAI,Weapon"
_STOCK = [name for name in STOCK["profiles"] if name != "personality"]
_CARRIED = (*HANDS, "melee_weapon")
_OFFERED = [*words.COLUMNS, *(titles.partition(",")[0] for titles in CHARACTERISTICS.values())]
_DEAR = 60  # points, for a figure with one wound


@dataclass
class _Entry:
    """One kind of figure in one unit. Further rows only give it more weapons."""

    name: str
    rows: list[Row]


@dataclass
class _Unit:
    name: str
    row: Row
    entries: list[_Entry] = field(default_factory=list)


def read_army(path: Path) -> ArmyList:
    return _Reader(path).army()


def _has_profile(row: Row) -> bool:
    return not all(is_nothing(row.text(column)) for column in CHARACTERISTICS)


def _naming(table: Table) -> str:
    """The column that names figures."""
    return next((own for own in ("figure", "name", "unit") if own in table.columns), "")


def _is_of_weapons(table: Table) -> bool:
    given = table.columns.keys() - {"combat"}  # CC is a weapon's nearest range too
    return bool(given & WEAPON_COLUMNS.keys()) and not given & {"unit", "figure", *CHARACTERISTICS}


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        book = read_book(path, words.TITLES, _EXAMPLE)
        if sum(len(table.rows) for table in book.tables) > MAX_LINES:
            raise InputError(f"{path}: more than the limit of {MAX_LINES:,} rows; keep one army.")
        self.tables, self.warnings = book.tables, list(book.warnings)
        self.armoury = weapons.Armoury(self.warnings)
        self.described: dict[str, _Entry] = {}  # by folded name
        self.profiles: dict[str, Soldier] = {}
        self.names: dict[str, str] = {}
        self.totals: list[Row] = []

    def army(self) -> ArmyList:
        for table in self.tables:
            self._sort_columns(table)
        for table in filter(_is_of_weapons, self.tables):
            self._read_weapons(table)
        others = [table for table in self.tables if not _is_of_weapons(table)]
        for table in others:
            if not _naming(table):
                self.warnings.append(
                    later(
                        "The table at row {row} names no figures, so it is left out.",
                        row=table.header.number,
                    )
                )
        found = [(table, self._units(table)) for table in others if _naming(table)]
        lists = [own for table, own in found if self._is_a_list(table)]
        listed = [unit for own in lists or [own for _, own in found] for unit in own]
        for _, own in found:
            for entry in (entry for unit in own for entry in unit.entries):
                self._learn(entry)
        units = [unit for unit in map(self._muster, listed) if unit.figures]
        if not units:
            raise self.tables[0].error(
                f"no figure is listed; give a row for each kind, under titles such as {_EXAMPLE}."
            )
        self._check_totals(units)
        armoury, warnings = self.armoury, list(dict.fromkeys(self.warnings))
        return ArmyList(units, self.profiles, armoury.weapons, self.names, armoury.names, warnings)

    def _sort_columns(self, table: Table) -> None:
        columns = table.columns
        if words.is_for_40k(table):
            raise table.error("these are the titles of a 40K list; play it with mission.")
        if "figure" in columns and "name" in columns:
            at = columns.pop("name")
            columns.setdefault("unit", at)
        for at, title in enumerate(table.header.cells):
            if at not in columns.values() and (rule := words.rule_of(title)):
                columns.setdefault(rule, at)
        if _is_of_weapons(table):
            own = {"name", "weapon", "abilities", "rules", "type", *WEAPON_COLUMNS, *WEAPON_RULES}
            self._unplayed(table, [column for column in columns if column not in own])
        else:
            self._unplayed(table, ["power"])
        self.warnings += table.unread(_OFFERED)

    def _unplayed(self, table: Table, columns: list[str]) -> None:
        for column in columns:
            if any(row.text(column) for row in table.rows):
                title = table.title(column)
                self.warnings.append(later("Column {title} is not played.", title=title))

    @staticmethod
    def _is_a_list(table: Table) -> bool:
        """Not a mere table of profiles."""
        given = table.columns.keys()
        in_units = "unit" in given and _naming(table) != "unit"
        return "count" in given or in_units or not given & CHARACTERISTICS.keys()

    def _read_weapons(self, table: Table) -> None:
        column = "name" if "name" in table.columns else "weapon"
        for row in table.rows:
            if sum(map(bool, row.cells)) == 1:
                self._note(row)
                continue
            self.armoury.describe(row, column)
            played, others = words.special_rules(row)
            if others := others + [rule for rule in played if rule in FIGURE_RULES]:
                self.warnings.append(weapons.not_played(others, row.text(column)))

    def _note(self, row: Row) -> None:
        text = shown(next(cell for cell in row.cells if cell))
        self.warnings.append(later("Row {row}, {text}, is left out.", row=row.line, text=text))

    def _units(self, table: Table) -> list[_Unit]:
        """A unit's name may stand on each of its rows, on the first alone, or as a heading."""
        naming, units = _naming(table), list[_Unit]()
        grouped = "unit" in table.columns and naming != "unit"
        rows = [row for row in table.rows if not self._is_a_total(row)]
        on_each_row = all(row.text("unit") and not row.repeats("unit") for row in rows)
        for row in rows:
            name, title = row.text(naming), row.text("unit") * (not row.repeats("unit"))
            if units and units[-1].entries and self._adds_a_weapon(row, naming, title):
                units[-1].entries[-1].rows.append(row)
            elif grouped and title and not name and not _has_profile(row):
                units.append(_Unit(title, row))
            elif sum(map(bool, row.cells)) == 1 and not self._is_known(name):
                self._note(row)
            else:
                entry = _Entry(name or title or row.read(naming, str), [row])
                if not grouped:
                    unit = None
                elif on_each_row:
                    unit = _with_room(units, title, entry)
                else:
                    unit = (
                        units[-1] if units and not title else _with_room(units[-1:], title, entry)
                    )
                if unit is None:
                    units.append(unit := _Unit(title or entry.name, row))
                unit.entries.append(entry)
        return units

    def _is_a_total(self, row: Row) -> bool:
        """Or a row of nothing but points, which is a sum without its label."""
        sums = sum(bool(row.text(column)) for column in ("cost", "total", "count"))
        found = (is_a_total(row.cells) and not _has_profile(row)) or (
            sums == sum(map(bool, row.cells)) and row is row.table.rows[-1]
        )
        self.totals += [row] * found
        return found

    @staticmethod
    def _adds_a_weapon(row: Row, naming: str, title: str) -> bool:
        if row.repeats(naming):
            return naming != "unit" and all(
                row.repeats(c) or not row.text(c) for c in ("count", "cost", *CHARACTERISTICS)
            )
        own = title or _has_profile(row) or any(row.text(c) for c in (naming, "count", "cost"))
        return not own and any(row.text(column) for column in _CARRIED)

    def _is_known(self, name: str) -> bool:
        return bool(name) and (
            bool(names.find(name, _STOCK))
            or any(
                _has_profile(row) and names.fold(row.text(_naming(table))) == names.fold(name)
                for table in self.tables
                for row in table.rows
            )
        )

    def _learn(self, entry: _Entry) -> None:
        if _has_profile(entry.rows[0]):
            self.described.setdefault(names.fold(entry.name), entry)
        for row in entry.rows:
            if weapons.describes_a_weapon(row):
                self.armoury.describe(row, "weapon")

    def _muster(self, unit: _Unit) -> ListedUnit:
        if not unit.entries:
            if not self._is_known(unit.name) and not unit.row.text("count"):
                self._note(unit.row)
                return ListedUnit(unit.name, [])
            unit.entries.append(_Entry(unit.name, [unit.row]))
        figures: list[str] = []
        leaders: list[str] = []
        for entry in unit.entries:
            row = entry.rows[0]
            count = row.read("count", _read_count) if "count" in row.table.columns else 1
            if len(leaders) + len(figures) + count > MAX_UNIT:
                raise row.error(f"a unit may have {MAX_UNIT} figures at most; split it.", "count")
            if count:
                id_, leads = self._profile(entry, count)
                (leaders if leads else figures).extend([id_] * count)
        heading = unit.row is not unit.entries[0].rows[0]
        if heading and unit.row.text("count") not in ("", str(len(leaders + figures))):
            self.warnings.append(
                later(
                    "The number on row {row} is left out: {unit} has the {n} figures under it.",
                    row=unit.row.line,
                    unit=shown(unit.name),
                    n=len(leaders + figures),
                )
            )
        return ListedUnit(unit.name, leaders + figures)

    def _profile(self, entry: _Entry, count: int) -> tuple[str, bool]:
        """The id of an entry's profile, and whether it leads. Its own row overrides a named one."""
        row = entry.rows[0]
        model = entry if _has_profile(row) else self.described.get(names.fold(entry.name))
        stock = None if model else self._stock(entry)
        values = self._characteristics(model.rows[0]) if model else dict(STOCK["profiles"][stock])
        sources = [model, entry] if model and model is not entry else [entry]
        if model and {*_CARRIED} & {c for own in sources for c in own.rows[0].table.columns}:
            values["weapon"] = "none"
        elif model:
            self.warnings.append(later("No column gives weapons, so all have the stand-in rifle."))
        armed = [own for own in sources if any(r.text(c) for r in own.rows for c in _CARRIED)]
        if armed:
            strength = values.get("strength", Soldier.model_fields["strength"].default)
            values |= dict.fromkeys(HANDS, "none")
            values |= self.armoury.arm(armed[-1].rows, entry.name, strength)
        for own in sources:
            values |= self._rules(own)
        if cost := self._cost(row, count, values.get("wounds", 1)):
            values["cost"] = cost
        elif model:
            values["cost"] = self._own_cost(model.rows[0])
        leads = bool(values.pop("leader", False))
        profile = weapons.checked(Soldier, values, model.rows[0] if model else row)
        if stock and profile == Soldier(**STOCK["profiles"][stock]):
            return stock, leads
        return self._id(entry.name, profile), leads

    def _stock(self, entry: _Entry) -> str:
        if stock := names.find(entry.name, _STOCK):
            self.warnings.append(weapons.stand_in(entry.name))
            return stock
        row = entry.rows[0]
        raise row.error(
            f"{shown(entry.name)} has no profile; give its COM, TIR and the rest on this row or "
            f"in a table of profiles. Or did you mean "
            f"{names.nearest(entry.name, [*self.described, *_STOCK])}?",
            _naming(row.table),
        )

    def _characteristics(self, row: Row) -> dict[str, Any]:
        given = [column for column in CHARACTERISTICS if column in row.table.columns]
        if missing := [t.partition(",")[0] for c, t in CHARACTERISTICS.items() if c not in given]:
            self.warnings.append(
                later(
                    "No column gives {titles}, so the stand-in trooper's {n:is|are} played.",
                    titles=missing,
                    n=len(missing),
                )
            )
        return {column: row.read(column, _read_score) for column in given}

    def _rules(self, entry: _Entry) -> dict[str, float]:
        rules: dict[str, float] = {}
        for row in entry.rows:
            played, others = words.special_rules(row)
            rules |= {rule: value for rule, value in played.items() if rule in FIGURE_RULES}
            if not weapons.describes_a_weapon(row):
                others += [rule for rule in played if rule in WEAPON_RULES]
            if others:
                self.warnings.append(weapons.not_played(others, entry.name))
        return rules

    def _cost(self, row: Row, count: int, wounds: int) -> int | None:
        """Of one figure, if the row says."""
        if row.repeats("cost") or (row.repeats("total") and not row.text("cost")):
            column = "cost" if row.repeats("cost") else "total"
            raise row.error("is merged with the row above; give each figure's own cost.", column)
        total = row.whole("total", 0)
        if not row.text("cost"):
            if total % count:
                raise row.error(
                    f"{total} points do not divide among {count} figures; give the cost of one, "
                    "in a column Cost.",
                    "total",
                )
            return total // count or None
        cost = row.whole("cost")
        if cost < 1:
            raise row.error("a figure costs 1 point at least; mend it.", "cost")
        if not total and count > 1 and wounds == 1 and cost >= _DEAR and not cost % count:
            self.warnings.append(
                later(
                    "Row {row} is read as {cost} points for each figure. If that is for all "
                    "{count}, call the column Total.",
                    row=row.line,
                    cost=cost,
                    count=count,
                )
            )
        return cost

    def _own_cost(self, row: Row) -> int:
        return self._cost(row, row.read("count", _read_count, 1) or 1, 0) or row.whole("cost")

    def _id(self, name: str, profile: Soldier) -> str:
        for id_, known in self.profiles.items():
            if self.names[id_] == name and known == profile:
                return id_
        id_ = words.new_id(name, list(self.profiles), list(STOCK["profiles"]))
        self.profiles[id_], self.names[id_] = profile, name
        return id_

    def _check_totals(self, units: list[ListedUnit]) -> None:
        """The file's last total, or all of them together, should be the army's points."""
        stated = []
        for row in self.totals:
            text = row.text("total") or row.text("cost")
            stated += [int(text)] if text.isdecimal() and len(text) < 10 else []
        points = sum(profile_of(self.profiles, own).cost for u in units for own in u.figures)
        if stated and points not in (stated[-1], sum(stated)):
            self.warnings.append(
                later(
                    "Its total says {stated:,} points, but its figures cost {points:,}.",
                    stated=stated[-1],
                    points=points,
                )
            )


def profile_of(profiles: dict[str, Soldier], id_: str) -> Soldier:
    return profiles.get(id_) or Soldier(**STOCK["profiles"][id_])


def _kind(entry: _Entry) -> list[str]:
    return [names.fold(text) for text in (entry.name, *map(entry.rows[0].text, _CARRIED))]


def _with_room(units: list[_Unit], title: str, entry: _Entry) -> _Unit | None:
    """Two squads may share a name: the second starts where the first's leading row comes again."""
    last = next((u for u in reversed(units) if names.fold(u.name) == names.fold(title)), None)
    kinds = [_kind(own) for own in last.entries] if last else []
    if kinds[:1] != [_kind(entry)]:
        return last
    one_by_one = entry.rows[0].text("count") in ("", "1") and kinds == kinds[:1] * len(kinds)
    return last if one_by_one else None


def _read_count(text: str) -> int:
    count = 0 if is_nothing(text) else int(read_number(text.lower().strip("x× "), whole=True))
    if count < 0:
        raise ValueError(f"expected a number of figures, not {shown(text)}; mend it.")
    return count


def _read_score(text: str) -> int:
    """A dash is a characteristic that the figure lacks."""
    return 0 if is_nothing(text) else int(read_number(text, whole=True))
