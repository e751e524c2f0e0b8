"""The layout of an army's spreadsheet: what its columns mean, and which rows make which unit."""

from dataclasses import dataclass, field
from pathlib import Path

from sim.core.errors import InputError, shown
from sim.core.files.sheets import Row, Table, is_a_total, is_nothing, read_book
from sim.core.language import later, names
from sim.games.warzone.files import words
from sim.games.warzone.files.words import CHARACTERISTICS, WEAPON_COLUMNS, WEAPON_RULES
from sim.games.warzone.keys.armies import STOCK
from sim.games.warzone.keys.sides import HANDS

MAX_LINES = 2000

EXAMPLE = "Unit,Figure,Count,Cost,COM,TIR,AUT,ACT,BLE,FOR,DEP,ARM,TAI,Weapon"
STOCK_FIGURES = [name for name in STOCK["profiles"] if name != "personality"]
CARRIED = (*HANDS, "melee_weapon")
_OFFERED = [*words.COLUMNS, *(titles.partition(",")[0] for titles in CHARACTERISTICS.values())]


@dataclass
class Entry:
    """One kind of figure in one unit. Further rows only give it more weapons."""

    name: str
    rows: list[Row]


@dataclass
class Unit:
    name: str
    row: Row
    entries: list[Entry] = field(default_factory=list)


def has_profile(row: Row) -> bool:
    return not all(is_nothing(row.text(column)) for column in CHARACTERISTICS)


def _is_a_sum(row: Row) -> bool:
    """A unit may be called Somme, but then its row names a figure or a weapon too."""
    texts = [cell for cell in row.cells if any(map(str.isalpha, cell))]
    return is_a_total(row.cells) and (len(texts) == 1 or not has_profile(row))


def name_column(table: Table) -> str:
    """The column that names figures."""
    return next((own for own in ("figure", "name", "unit") if own in table.columns), "")


def _is_of_weapons(table: Table) -> bool:
    given = table.columns.keys() - {"combat"}  # CC is a weapon's nearest range too
    return bool(given & WEAPON_COLUMNS.keys()) and not given & {"unit", "figure", *CHARACTERISTICS}


class Layout:
    def __init__(self, path: Path) -> None:
        book = read_book(path, words.TITLES, EXAMPLE)
        if sum(len(table.rows) for table in book.tables) > MAX_LINES:
            raise InputError(f"{path}: more than the limit of {MAX_LINES:,} rows; keep one army.")
        self.tables, self.warnings = book.tables, list(book.warnings)
        self.totals: list[Row] = []
        self.weapons: list[Row] = []  # the rows of the tables of weapons
        of_figures = []
        for table in self.tables:
            self._sort_columns(table)
            if _is_of_weapons(table):
                self._add_weapons(table)
            elif name_column(table):
                of_figures.append(table)
            else:
                self.warnings.append(
                    later(
                        "The table at row {row} names no figures, so it is left out.",
                        row=table.header.number,
                    )
                )
        profiled = (row for table in of_figures for row in table.rows if has_profile(row))
        self._profiled = {names.fold(row.text(name_column(row.table))) for row in profiled}
        found = [(table, self._units(table)) for table in of_figures]
        lists = [own for table, own in found if self._is_a_list(table)]
        self.units = [unit for own in lists or [own for _, own in found] for unit in own]
        if len(sheets := dict.fromkeys(unit.row.table.sheet for unit in self.units)) > 1:
            self.warnings.append(
                later("Sheets {names} are added up as one army.", names=list(map(shown, sheets)))
            )
        self.entries = [entry for _, own in found for unit in own for entry in unit.entries]

    def _sort_columns(self, table: Table) -> None:
        columns = table.columns
        if words.is_for_40k(table):
            raise table.error("these are the titles of a 40K list; play it with mission.")
        if "figures" in columns:  # their number, or their kind
            cells = [row.text("figures") for row in table.rows]
            counts = "figure" in columns or all(
                cell.lstrip("xX× ")[:1].isdigit() for cell in cells if cell
            )
            columns.setdefault("count" if counts else "figure", columns.pop("figures"))
        if "equipment" in columns and "weapon" not in columns:
            columns["weapon"] = columns.pop("equipment")
        if "figure" in columns and "name" in columns:
            columns.setdefault("unit", columns.pop("name"))
        if name_column(table) == "unit" and "type" in columns:
            units = [row.text("unit") for row in table.rows if row.text("type")]
            if "" in units or len(set(units)) < len(units):  # so a row is not a whole unit
                columns["figure"] = columns.pop("type")
        for at, title in enumerate(table.header.cells):
            if at not in columns.values() and (rule := words.rule_of(title)):
                columns.setdefault(rule, at)
        if _is_of_weapons(table):
            own = {"name", "weapon", *words.RULE_COLUMNS, *WEAPON_COLUMNS, *WEAPON_RULES}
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
        in_units = "unit" in given and name_column(table) != "unit"
        return "count" in given or in_units or not given & CHARACTERISTICS.keys()

    def _add_weapons(self, table: Table) -> None:
        for row in table.rows:
            if sum(map(bool, row.cells)) == 1 or _is_a_sum(row):
                self.leave_out(row)
            else:
                self.weapons.append(row)

    def leave_out(self, row: Row) -> None:
        text = shown(next(cell for cell in row.cells if cell))
        self.warnings.append(later("Row {row}, {text}, is left out.", row=row.line, text=text))

    def _units(self, table: Table) -> list[Unit]:
        """A unit's name may stand on each of its rows, on the first alone, or as a heading."""
        naming, units = name_column(table), list[Unit]()
        grouped = "unit" in table.columns and naming != "unit"
        rows = [row for row in table.rows if not self._is_a_total(row)]
        on_each_row = all(row.text("unit") and not row.repeats("unit") for row in rows)
        for row in rows:
            name, title = row.text(naming), row.text("unit") * (not row.repeats("unit"))
            if units and units[-1].entries and self._adds_a_weapon(row, naming, title):
                units[-1].entries[-1].rows.append(row)
            elif grouped and title and not name and not has_profile(row):
                units.append(Unit(title, row))
            elif sum(map(bool, row.cells)) == 1 and not self.is_known(name):
                self.leave_out(row)
            else:
                entry = Entry(name or title or row.read(naming, str), [row])
                unit = units[-1] if units and grouped else None
                if unit and title:
                    unit = _with_room(units if on_each_row else [unit], title, entry)
                if unit is None:
                    units.append(unit := Unit(title or entry.name, row))
                unit.entries.append(entry)
        return units

    def _is_a_total(self, row: Row) -> bool:
        """Or a row of nothing but points, which is a sum without its label."""
        sums = sum(bool(row.text(column)) for column in ("cost", "total", "count"))
        found = _is_a_sum(row) or (sums == sum(map(bool, row.cells)) and row is row.table.rows[-1])
        self.totals += [row] * found
        return found

    @staticmethod
    def _adds_a_weapon(row: Row, naming: str, title: str) -> bool:
        if row.repeats(naming):
            return naming != "unit" and all(
                row.repeats(c) or not row.text(c) for c in ("count", "cost", *CHARACTERISTICS)
            )
        own = title or has_profile(row) or any(row.text(c) for c in (naming, "count", "cost"))
        return not own and any(row.text(column) for column in CARRIED)

    def is_known(self, name: str) -> bool:
        return bool(
            name and (names.find(name, STOCK_FIGURES) or names.fold(name) in self._profiled)
        )


def _kind(entry: Entry) -> list[str]:
    return [names.fold(text) for text in (entry.name, *map(entry.rows[0].text, CARRIED))]


def _with_room(units: list[Unit], title: str, entry: Entry) -> Unit | None:
    """Two squads may share a name: the second starts where the first's leading row comes again."""
    last = next((u for u in reversed(units) if names.fold(u.name) == names.fold(title)), None)
    kinds = [_kind(own) for own in last.entries] if last else []
    if kinds[:1] != [_kind(entry)]:
        return last
    one_by_one = entry.rows[0].text("count") in ("", "1") and kinds == kinds[:1] * len(kinds)
    return last if one_by_one else None
