"""An army's spreadsheet: a row for each kind of figure, with its unit, number, cost and profile.

Profiles and weapons may instead have tables of their own, which the army's rows name.
"""

from pathlib import Path
from typing import Any

from sim.core.errors import shown
from sim.core.files.sheets import Row, read_number
from sim.core.language import later, names
from sim.games.warzone.files import weapons, words
from sim.games.warzone.files.layout import (
    CARRIED,
    EXAMPLE,
    STOCK_FIGURES,
    Entry,
    Layout,
    Unit,
    has_profile,
    name_column,
)
from sim.games.warzone.files.words import CHARACTERISTICS, FIGURE_RULES, WEAPON_RULES
from sim.games.warzone.keys.armies import MAX_UNIT, STOCK, Soldier
from sim.games.warzone.keys.sides import HANDS, ArmyList, ListedUnit

_NAMED = 5  # profiles, in one warning
_DEAR = 60  # points, for a figure with one wound


def read_army(path: Path) -> ArmyList:
    return _Reader(Layout(path)).army()


class _Reader:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.warnings = layout, layout.warnings
        self.armoury = weapons.Armoury(self.warnings)
        self.described: dict[str, list[Entry]] = {}  # by folded name
        self.profiles: dict[str, Soldier] = {}
        self.names: dict[str, str] = {}

    def army(self) -> ArmyList:
        for row in self.layout.weapons:
            self._learn_weapon(row)
        for entry in self.layout.entries:
            self._learn(entry)
        units = [unit for unit in map(self._muster, self.layout.units) if unit.figures]
        if not units:
            raise self.layout.tables[0].error(
                f"no figure is listed; give a row for each kind, under titles such as {EXAMPLE}."
            )
        self._check_totals(units)
        fielded = set(map(names.fold, self.names.values()))
        if idle := [own[0].name for name, own in self.described.items() if name not in fielded]:
            first = [*map(shown, idle[:_NAMED]), *["…"] * (len(idle) > _NAMED)]
            self.warnings.append(later("No unit fields {names}.", names=", ".join(first)))
        armoury, warnings = self.armoury, list(dict.fromkeys(self.warnings))
        return ArmyList(units, self.profiles, armoury.weapons, self.names, armoury.names, warnings)

    def _learn_weapon(self, row: Row) -> None:
        column = "name" if "name" in row.table.columns else "weapon"
        self.armoury.describe(row, column)
        played, others = words.special_rules(row)
        if others := others + [rule for rule in played if rule in FIGURE_RULES]:
            self.warnings.append(weapons.not_played(others, row.text(column)))

    def _learn(self, entry: Entry) -> None:
        if has_profile(entry.rows[0]):
            self.described.setdefault(names.fold(entry.name), []).append(entry)
        for row in entry.rows:
            for own in filter(weapons.describes_a_weapon, (row, weapons.second_weapon(row))):
                self.armoury.describe(own, "weapon")

    def _muster(self, unit: Unit) -> ListedUnit:
        if not unit.entries:
            if not self.layout.is_known(unit.name) and not unit.row.text("count"):
                self.layout.leave_out(unit.row)
                return ListedUnit(unit.name, [])
            unit.entries.append(Entry(unit.name, [unit.row]))
        figures: list[str] = []
        leaders: list[str] = []
        for entry in unit.entries:
            row = entry.rows[0]
            if row.repeats("count"):
                raise row.error("is merged with the row above; count each kind apart.", "count")
            count = row.read("count", _read_count) if "count" in row.table.columns else 1
            if len(leaders) + len(figures) + count > MAX_UNIT:
                raise row.error(f"a unit may have {MAX_UNIT} figures at most; split it.", "count")
            if count:
                id_, leads = self._profile(entry, count)
                (leaders if leads else figures).extend([id_] * count)
        if unit.row is not unit.entries[0].rows[0]:
            self._check_heading(unit.row, len(leaders + figures))
        return ListedUnit(unit.name, leaders + figures)

    def _check_heading(self, row: Row, size: int) -> None:
        harmless = ["unit", "cost", "total", "role", "type"] + ["count"] * (
            row.text("count") == str(size)
        )
        if left := [
            row.table.title(c) for c in row.table.columns if row.text(c) and c not in harmless
        ]:
            self.warnings.append(
                later(
                    "Row {row} only names a unit, and {titles} {n:is|are} left out there.",
                    row=row.line,
                    titles=left,
                    n=len(left),
                )
            )

    def _named(self, entry: Entry) -> Entry | None:
        """The row that gives the profile of an entry that only names it."""
        if names.fold(entry.name) not in self.described:
            return None
        first, *others = self.described[names.fold(entry.name)]
        for other in others:
            if self._characteristics(other.rows[0]) != self._characteristics(first.rows[0]):
                raise entry.rows[0].error(
                    f"rows {first.rows[0].line} and {other.rows[0].line} both give a profile of "
                    f"{shown(entry.name)}; rename one.",
                    name_column(entry.rows[0].table),
                )
        return first

    def _profile(self, entry: Entry, count: int) -> tuple[str, bool]:
        """The id of an entry's profile, and whether it leads. Its own row overrides a named one."""
        row = entry.rows[0]
        model = entry if has_profile(row) else self._named(entry)
        stock = None if model else self._stock(entry)
        values = self._characteristics(model.rows[0]) if model else dict(STOCK["profiles"][stock])
        sources = [model, entry] if model and model is not entry else [entry]
        if model and {*CARRIED} & {c for own in sources for c in own.rows[0].table.columns}:
            values["weapon"] = "none"
        elif model:
            self.warnings.append(later("No column gives weapons, so all have the stand-in rifle."))
        armed = [own for own in sources if any(r.text(c) for r in own.rows for c in CARRIED)]
        if not armed and model and "weapon" in values:
            self.warnings.append(later("{figure} has no weapon.", figure=shown(entry.name)))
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

    def _stock(self, entry: Entry) -> str:
        if stock := names.find(entry.name, STOCK_FIGURES):
            self.warnings.append(weapons.stand_in(entry.name))
            return stock
        row = entry.rows[0]
        raise row.error(
            f"{shown(entry.name)} has no profile; give its COM, TIR and the rest on this row or "
            f"in a table of profiles. Or did you mean "
            f"{names.nearest(entry.name, [*self.described, *STOCK_FIGURES])}?",
            name_column(row.table),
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

    def _rules(self, entry: Entry) -> dict[str, float]:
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
            if names.fold(self.names[id_]) == names.fold(name) and known == profile:
                return id_
        id_ = words.new_id(name, list(self.profiles), list(STOCK["profiles"]))
        self.profiles[id_], self.names[id_] = profile, name
        return id_

    def _check_totals(self, units: list[ListedUnit]) -> None:
        """The file's last total, or all of them together, should be the army's points."""
        stated = []
        for row in self.layout.totals:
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


def _read_count(text: str) -> int:
    count = _read_score(text.strip("xX× ") or text)
    if count < 0:
        raise ValueError(f"expected a number of figures, not {shown(text)}; mend it.")
    return count


def _read_score(text: str) -> int:
    """A dash is a characteristic that the figure lacks."""
    return int(read_number(text, whole=True)) if text.strip("-–—−/") else 0
