"""What is particular to the layout of a Warzone army's spreadsheet."""

from functools import cached_property

from sim.core.files.sheets import Row, Table
from sim.core.language import later
from sim.games.warzone.files import words
from sim.games.warzone.files.words import CHARACTERISTICS, WEAPON_COLUMNS, WEAPON_RULES
from sim.games.warzone.keys.armies import STOCK
from sim.games.warzone.keys.sides import HANDS
from sim.tabletop.armies.rows import Unit, name_column, name_of
from sim.tabletop.armies.sheet import Holds, Sheet
from sim.tabletop.armies.spelling import marked

CARRIED = (*HANDS, "melee_weapon")


class Layout(Sheet):
    spellings = words.COLUMNS | words.SECOND_WEAPON
    example = later("Unit,Figure,Count,Cost,COM,TIR,AUT,ACT,BLE,FOR,DEP,ARM,TAI,Weapon")
    most_rows = 2000
    profile_columns = CHARACTERISTICS
    gear_columns = CARRIED
    weapon_names = ("name", "weapon")
    stock = tuple(name for name in STOCK["profiles"] if name != "personality")
    shares_points = False  # a figure's cost is a key, which `price` values

    def holds(self, table: Table) -> Holds:
        columns = table.columns
        if words.is_for_40k(table):
            raise table.error(later("these are the titles of a 40K list; play it with mission."))
        if "equipment" in columns and "weapon" not in columns:
            columns["weapon"] = columns.pop("equipment")
        if name_column(table) == "unit" and "type" in columns:
            units = [row.text("unit") for row in table.rows if row.text("type")]
            if "" in units or len(set(units)) < len(units):  # so a row is not a whole unit
                columns["model"] = columns.pop("type")
        for at, title in enumerate(table.header.cells):
            if at not in columns.values() and (rule := words.rule_of(title)):
                columns.setdefault(rule, at)
        given = columns.keys() - {"combat"}  # CC is a weapon's nearest range too
        arms = given & WEAPON_COLUMNS.keys() and not given & {"unit", "model", *CHARACTERISTICS}
        played = {"name", "weapon", *words.RULE_COLUMNS, *WEAPON_COLUMNS, *WEAPON_RULES}
        self.warnings += [
            later("Column {title} is not played.", title=table.title(column))
            for column in ([own for own in columns if own not in played] if arms else ["power"])
            if any(row.text(column) for row in table.rows)
        ]
        return Holds.WEAPONS if arms else Holds.MODELS if name_column(table) else Holds.NOTHING

    def fielded(self, tables: list[Table]) -> list[Table]:
        return list(filter(_is_a_list, tables)) or tables

    @cached_property
    def _sorted_freely(self) -> set[Table]:
        """The tables whose every row names its unit, so that a unit's rows may stand apart."""
        return {
            table
            for table in self.tables
            if all(row.own("unit") or self.is_a_total(row, None) for row in table.rows)
        }

    def unit_joined(self, above: Unit, namesake: Unit, row: Row) -> Unit | None:
        """Two squads may share a name: the second starts where the first's top row comes again."""
        if namesake is not above and row.table not in self._sorted_freely:
            return None
        members = namesake.members
        if not members or _kind(members[0].row) != _kind(row):
            return namesake
        one_by_one = row.text("count") in ("", "1") and _kind(members[-1].row) == _kind(row)
        return namesake if one_by_one else None


def _is_a_list(table: Table) -> bool:
    """Not a mere table of profiles."""
    given = table.columns.keys()
    in_units = "unit" in given and name_column(table) != "unit"
    return "count" in given or in_units or not given & CHARACTERISTICS.keys()


def _kind(row: Row) -> list[str]:
    return [marked(text) for text in (name_of(row), *map(row.text, CARRIED))]
