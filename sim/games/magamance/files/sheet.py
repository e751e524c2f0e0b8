"""A 40K army in a spreadsheet: its own columns, its roles, and who leads or carries whom."""

import re
from pathlib import Path

from sim.core.errors import InputError, shown
from sim.core.files.sheets import Row, Table, date_parts, is_date, is_nothing, mishap
from sim.core.language import later
from sim.games.magamance.files import values, words
from sim.games.magamance.files.drafts import Draft, Entry, Figure, Line, Link
from sim.games.magamance.files.models import type_words
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.files.sheet_weapons import SheetWeapons, claim_type
from sim.games.magamance.ids import MAX_MODELS, Role
from sim.tabletop.armies import costs
from sim.tabletop.armies.plausible import unusual
from sim.tabletop.armies.rows import Member, Unit, name_of
from sim.tabletop.armies.sheet import Holds, Sheet
from sim.tabletop.armies.spelling import Spellings, marked

_FACINGS = ("front", "side", "rear")
_ARMOUR = range(8, 16)  # wider than any that a codex prints
_USUAL = {
    **dict.fromkeys(_FACINGS, (_ARMOUR[0], _ARMOUR[-1])),
    **dict.fromkeys(("points", "each"), (3, 1000)),
    **dict.fromkeys(("w", "a"), (1, 6)),
    "count": (1, 50),
    "bs": (1, 8),
    "t": (2, 10),
    "ld": (4, 10),
}


class _Sheet(Sheet):
    spellings = words.TITLES
    example = later("Unit,Number,Points,WS,BS,S,T,W,I,A,Ld,Save,Weapons")
    most_rows = 10_000  # enough for a whole codex
    profile_columns = ("ws", "bs", "t", "w", "i", "a", "ld", "save", "armour", "front")
    gear_columns = ("weapons", "gear", "rules")
    weapon_names = ("weapons", "name", "model")
    shares_points = True

    def holds(self, table: Table) -> Holds:
        if table.columns.keys() & {"t", "ws", "front", "armour"}:
            claim_type(table)
            return Holds.MODELS
        if table.columns.keys() & {"range", "ap"}:
            return Holds.WEAPONS
        return Holds.MODELS if "count" in table.columns else Holds.NOTHING

    def fielded(self, tables: list[Table]) -> list[Table]:
        """Where a list names profiles that stand apart, their tables are only to choose from."""
        counted = [table for table in tables if "count" in table.columns]
        others = [table for table in tables if "count" not in table.columns]
        listed = (member for unit in self.units_of(counted) for member in unit.members)
        if chosen := {member.described for member in listed if member.described is not member}:
            offered = (member for unit in self.units_of(others) for member in unit.members)
            if spare := [m.name for m in offered if m.described is m and m not in chosen]:
                self.assumed.append(later("No unit has the profile of {names}.", names=spare))
            return counted
        self.warnings += [
            later("No column at {place} counts models, so a row is one.", place=table.where())
            for table in others
        ]
        return counted + others

    def unit_joined(self, above: Unit, namesake: Unit, row: Row) -> Unit | None:
        """Two squads may share a name: the second starts where the first's top row comes again."""
        again = row.typed == above.row.typed or not (row.text("model") or row.text("name"))
        return above if above is namesake and not again else None

    def fold(self, name: str) -> str:
        return words.singular(name)

    def is_a_section(self, text: str) -> bool:
        return bool(words.meaning("roles", text))

    def is_a_weapon(self, row: Row) -> bool:
        described = bool(row.text("range") or row.text("ap")) and not row.text("weapons")
        return described and bool(name_of(row)) and not self.has_profile(row)

    def is_a_heading(self, row: Row) -> bool:
        """A unit named after a profile has that model, whatever rows follow."""
        return super().is_a_heading(row) and not self.is_known(name_of(row))


def _undated(row: Row, column: str, notes: Notes) -> str:
    """13/11/10, which became 13 November 2010. No vehicle's side is thicker than its front."""
    if not is_date(text := row.text(column)):
        return text
    *front_and_side, year = date_parts(text)
    facings = [*sorted(front_and_side, reverse=True), year % 100]
    if len(facings) < len(_FACINGS) or not all(own in _ARMOUR for own in facings):
        row.refuse_mishaps(column)
    typed = "/".join(map(str, facings))
    notes.warn(
        later(
            "At {place}, a spreadsheet made a date of the armour, which is read as {typed}. "
            "Columns Front, Side and Rear prevent this.",
            place=row.where(),
            typed=typed,
        )
    )
    return typed


def _profile(row: Row, name: str, notes: Notes) -> Line:
    row = row.as_typed("a", "s", "save", "armour", "front")
    row.refuse_mishaps(*(own for own in values.TITLES if own != "front"), "fire_points")
    for column in ("ws", "bs", "ld"):
        if re.fullmatch(r"\d ?\+", text := row.text(column)):
            cause = later(
                "{text} is a roll, as later editions print it; give the characteristic, such as "
                "BS 4 for a hit on 3+.",
                text=shown(text),
            )
            raise row.error(cause, column)
    cells = {column: row.text(column) for column in row.table.columns}
    cells |= {column: _undated(row, column, notes) for column in ("armour", "front")}
    line = Line(name, cells, row)
    together = (re.split(r" ?[-/–] ?| ", cells[column]) for column in ("armour", "front"))
    if facings := next((parts for parts in together if len(parts) == len(_FACINGS)), None):
        cells |= dict(zip(_FACINGS, facings, strict=True))
        column = "armour" if row.text("armour") else "front"
        line = line._replace(moved=dict.fromkeys(_FACINGS, column))
    elif line.has("t"):
        cells["save"] = row.text("save") or row.text("armour")
    elif line.has("armour") and not line.has("front"):
        cause = later("expected three values; give them in columns Front, Side and Rear.")
        raise row.error(mishap(row.text("armour")) or cause, "armour")
    front, rear = line.text("front")[:9], line.text("rear")[:9]
    if front.isdecimal() and rear.isdecimal() and int(rear) > int(front):
        place = row.where()
        notes.warn(later("At {place}, the rear is thicker than the front; check it.", place=place))
    if row.text("carries").isdecimal():
        cells["capacity"] = row.text("carries")
    return line


def _role(text: str) -> Role:
    if found := words.meaning("roles", text):
        return Role.parse(found)
    raise ValueError(
        later(
            "{text} is no role; write HQ, Troops, Elites, Fast Attack, Heavy Support or Transport "
            "(QG, Troupes, Élite, Attaque rapide, Soutien).",
            text=shown(text),
        )
    )


class _Reader:
    def __init__(self, path: Path) -> None:
        self.sheet, self.draft = _Sheet(path), Draft(path, "")
        self.weapons = SheetWeapons(self.draft.notes)

    def read(self) -> Draft:
        sheet, draft = self.sheet, self.draft
        for row, column in sheet.weapons:
            self.weapons.learn(row, column)
        if not sheet.described:
            said = {"file": draft.path, "titles": sheet.example}
            raise InputError(later("{file}: no row gives a profile, as under {titles}.", **said))
        sheet.check_names()
        costs.price(sheet)
        costs.check_totals(sheet)
        draft.notes.grave |= dict.fromkeys(sheet.warnings)
        draft.notes.assumed |= dict.fromkeys(sheet.assumed)
        entries = {unit: entry for unit in sheet.units if (entry := self._entry(unit)).parties[0]}
        draft.entries = list(entries.values())
        for unit, entry in entries.items():
            self._link(unit, entry)
        return draft

    def _entry(self, unit: Unit) -> Entry:
        figures = [figure for member in unit.members for figure in self._enlist(member, unit)]
        hints = [unit.section]
        for row in (member.described.row for member in unit.members if member.described):
            hints += [row.text("role"), *type_words(row.text("type"))]
        role = next((_role(hint) for hint in hints if self.sheet.is_a_section(hint)), None)
        if not is_nothing(unit.row.text("role")):
            role = unit.row.read("role", _role)
        return Entry(words.tidy(unit.name), role, [figures])

    def _enlist(self, member: Member, unit: Unit) -> list[Figure]:
        row, described, name = member.row, member.described, words.tidy(member.name)
        if member.count > MAX_MODELS:
            said = {"most": MAX_MODELS, "count": member.count}
            cause = later("must be from 0 to the limit of {most} models, not {count}.", **said)
            raise row.error(cause, "count")
        if not member.count or not described:
            note = later("{model} has a number of 0, so it is left out.", model=name)
            self.draft.notes.assume(note)
            return []
        line = _profile(described.row, name, self.draft.notes)
        stats = {own: float(text) for own in _USUAL if (text := line.text(own)[:9]).isdecimal()}
        stats |= dict.fromkeys(("points", "each"), member.points)
        self.draft.notes.grave |= dict.fromkeys(unusual(described.row, stats, _USUAL))
        figures = self.draft.enlist(line, member.count)
        for figure in figures:
            figure.points = member.points
        self.weapons.equip(row, figures)
        for source in described.rows if described is not member else []:
            if not self.sheet.is_a_weapon(source):
                self.weapons.equip(source, figures, armed=not row.text("weapons"))
        if unit.headed:
            self.weapons.equip(unit.row, figures)
        for source in member.rows[1:]:
            if not self.sheet.is_a_weapon(source):
                self.weapons.equip(source, figures, armed=not source.repeats("weapons"))
            elif "weapons" not in source.table.columns:
                self.weapons.hand(name_of(source), figures)
        return figures

    def _find(self, row: Row, column: str, own: Entry) -> Link:
        spellings, typed = Spellings(), shown(row.text(column))
        others = {e: spellings.add(e.name) for e in self.draft.entries if e is not own}
        found = [e for e, key in others.items() if key == spellings.key(row.text(column))]
        if len(found) == 1:
            return Link(found[0], row, column)
        raise row.error(
            later("{name} is the name of several units; number them.", name=typed)
            if found
            else later("{name} is no other unit; give the name of one.", name=typed),
            column,
        )

    def _link(self, unit: Unit, entry: Entry) -> None:
        for row in (unit.row, *(member.row for member in unit.members)):
            if not is_nothing(row.text("joins")):
                entry.joins = self._find(row, "joins", entry)
            cargo = row.text("carries")
            if is_nothing(cargo) or cargo.isdecimal() or marked(cargo) == marked(unit.name):
                continue
            link = self._find(row, "carries", entry)
            if entry.parties[0][0].line.armoured:
                entry.carries = link
            else:  # it names the vehicle that it rides in
                link.to.carries = link._replace(to=entry)


def read_sheet(path: Path) -> Draft:
    return _Reader(path).read()
