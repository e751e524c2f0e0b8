"""From the rows of a Warzone army's spreadsheet to the profiles that a battle plays."""

from pathlib import Path
from typing import Any

from sim.core.errors import shown
from sim.core.files.sheets import Row, is_dash, read_number
from sim.core.language import later, names
from sim.games.warzone.files import weapons, words
from sim.games.warzone.files.layout import CARRIED, Layout
from sim.games.warzone.files.words import CHARACTERISTICS, FIGURE_RULES, WEAPON_RULES
from sim.games.warzone.keys.armies import MAX_UNIT, STOCK, Soldier
from sim.games.warzone.keys.sides import HANDS, ArmyList, ListedUnit
from sim.tabletop.armies import costs
from sim.tabletop.armies.plausible import unusual
from sim.tabletop.armies.rows import COSTS, Member, Unit, name_column

_NAMED = 5  # profiles, in one warning
_DEAR = 60  # points, for a figure with one wound


def read_army(path: Path) -> ArmyList:
    return _Reader(Layout(path)).army()


class _Reader:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.warnings = layout, layout.warnings
        self.armoury = weapons.Armoury(self.warnings)
        self.profiles: dict[str, Soldier] = {}
        self.ids = words.Ids(STOCK["profiles"])
        self.unambiguous: set[Member] = set()

    def army(self) -> ArmyList:
        layout, armoury = self.layout, self.armoury
        self._learn_weapons()
        layout.check_names()
        costs.price(layout)
        units = [unit for unit in map(self._muster, layout.units) if unit.figures]
        if not units:
            cause = later(
                "no figure is listed; give a row for each kind, under titles such as {titles}.",
                titles=layout.example,
            )
            raise layout.tables[0].error(cause)
        costs.check_totals(layout)
        if len(sheets := dict.fromkeys(unit.row.table.sheet for unit in layout.units)) > 1:
            self.warnings.append(
                later("Sheets {names} are added up as one army.", names=list(map(shown, sheets)))
            )
        fielded = set(map(layout.key, self.ids.names.values()))
        if idle := [own[0].name for name, own in layout.described.items() if name not in fielded]:
            first = [*map(shown, idle[:_NAMED]), *["…"] * (len(idle) > _NAMED)]
            self.warnings.append(later("No unit fields {names}.", names=", ".join(first)))
        said = list(dict.fromkeys(self.warnings))
        return ArmyList(
            units, self.profiles, armoury.weapons, self.ids.names, armoury.ids.names, said
        )

    def _learn_weapons(self) -> None:
        for row, column in self.layout.weapons:
            self.armoury.describe(row, column)
            played, others = words.special_rules(row)
            if others := others + [rule for rule in played if rule in FIGURE_RULES]:
                self.warnings.append(weapons.not_played(others, row.text(column)))
        for row in (row for member in self.layout.members for row in member.rows):
            for own in filter(weapons.describes_a_weapon, (row, weapons.second_weapon(row))):
                self.armoury.describe(own, "weapon")

    def _muster(self, unit: Unit) -> ListedUnit:
        figures: list[str] = []
        leaders: list[str] = []
        for member in unit.members:
            if len(leaders) + len(figures) + member.count > MAX_UNIT:
                cause = later("a unit may have {most} figures at most; split it.", most=MAX_UNIT)
                raise member.row.error(cause, "count")
            if member.count:
                id_, leads = self._profile(member)
                (leaders if leads else figures).extend([id_] * member.count)
        if unit.headed:
            self._check_heading(unit.row, len(leaders + figures))
        return ListedUnit(unit.name, leaders + figures)

    def _check_heading(self, row: Row, size: int) -> None:
        harmless = ["unit", "role", "type", *COSTS] + ["count"] * (row.text("count") == str(size))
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

    def _check_namesakes(self, member: Member, first: Member) -> None:
        """A row that only names a profile must find one, and no other."""
        for other in self.layout.described[self.layout.key(member.name)]:
            if self._characteristics(other.row) != self._characteristics(first.row):
                cause = later(
                    "rows {first} and {other} both give a profile of {name}; rename one.",
                    first=first.row.line,
                    other=other.row.line,
                    name=shown(member.name),
                )
                raise member.row.error(cause, name_column(member.row.table))
        self.unambiguous.add(first)

    def _profile(self, member: Member) -> tuple[str, bool]:
        """The id of its profile, and whether it leads. Its own row overrides a named one."""
        model, sources = member.described, [member]
        if model and model is not member:
            sources.insert(0, model)
            if model not in self.unambiguous:
                self._check_namesakes(member, model)
        if stock := None if model else names.find(member.name, Layout.stock):
            self.warnings.append(weapons.stand_in(member.name))
        values = self._characteristics(model.row) if model else dict(STOCK["profiles"][stock])
        if model and {*CARRIED} & {column for own in sources for column in own.row.table.columns}:
            values["weapon"] = "none"
        elif model:
            self.warnings.append(later("No column gives weapons, so all have the stand-in rifle."))
        armed = [own for own in sources if any(r.text(c) for r in own.rows for c in CARRIED)]
        if not armed and model and "weapon" in values:
            self.warnings.append(later("{figure} has no weapon.", figure=shown(member.name)))
        if armed:
            strength = values.get("strength", Soldier.model_fields["strength"].default)
            values |= dict.fromkeys(HANDS, "none")
            values |= self.armoury.arm(armed[-1].rows, member.name, strength)
        for own in sources:
            values |= self._rules(own)
        if member.points:
            values["cost"] = int(member.points)
        leads = bool(values.pop("leader", False))
        profile = weapons.checked(Soldier, values, sources[0].row)
        member.points = profile.cost
        self._check_cost(member, profile)
        figures = vars(profile) | dict.fromkeys(("points", "each"), profile.cost)
        figures = {key: figures[key] for key in (*CHARACTERISTICS, "points", "each")}
        self.warnings += unusual(sources[0].row, figures, words.USUAL)
        self.warnings += unusual(member.row, {"count": member.count}, words.USUAL)
        if stock and profile == Soldier(**STOCK["profiles"][stock]):
            return stock, leads
        id_ = self.ids.of(member.name, tuple(vars(profile).values()))
        self.profiles[id_] = profile
        return id_, leads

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

    def _rules(self, member: Member) -> dict[str, float]:
        rules: dict[str, float] = {}
        for row in member.rows:
            played, others = words.special_rules(row)
            rules |= {rule: value for rule, value in played.items() if rule in FIGURE_RULES}
            if not weapons.describes_a_weapon(row):
                others += [rule for rule in played if rule in WEAPON_RULES]
            if others:
                self.warnings.append(weapons.not_played(others, member.name))
        return rules

    def _check_cost(self, member: Member, profile: Soldier) -> None:
        row, count, cost = member.row, member.count, profile.cost
        bare = row.text("points") and not row.text("total")
        dear = cost >= _DEAR * (2 if cost % count else 1)  # a squad's options may not divide
        if bare and count > 1 and profile.wounds == 1 and dear:
            self.warnings.append(
                later(
                    "Row {row} is read as {cost} points for each figure. If that is for all "
                    "{count}, call the column Total.",
                    row=row.line,
                    cost=cost,
                    count=count,
                )
            )


def profile_of(profiles: dict[str, Soldier], id_: str) -> Soldier:
    return profiles.get(id_) or Soldier(**STOCK["profiles"][id_])


def _read_score(text: str) -> int:
    """A dash is a characteristic that the figure lacks."""
    return 0 if is_dash(text) else int(read_number(text, whole=True))
