"""The weapons of a spreadsheet, and the models that its rows give them to."""

import difflib
import math
import re

from sim.core.errors import shown
from sim.core.files.sheets import Row, Table, is_nothing
from sim.core.language import later, names
from sim.games.magamance.files import weapons, words
from sim.games.magamance.files.drafts import Arm, Figure, Line
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.ids import MAX_ENTRIES, MAX_GUNS
from sim.tabletop.armies.plausible import unusual
from sim.tabletop.armies.spelling import Spellings

# Where a weapon is on its bearer's row, a second F or Type is the weapon's.
_INLINE = {"s": "strength_of_weapon", "type": "type_of_weapon"}

_MOST_ARMS = 4 * MAX_GUNS
_USUAL = {"range": (6, 120), "shots": (1, 20)}


def claim_type(table: Table) -> None:
    """In a table of models, a lone Type that follows a weapon's range is the weapon's."""
    columns = table.columns
    if _INLINE["type"] not in columns and columns.get("type", 0) > columns.get("range", math.inf):
        columns[_INLINE["type"]] = columns.pop("type")


def _listed(row: Row, column: str) -> str:
    """A line break in a cell parts two items."""
    return row.typed[row.table.columns[column]].replace("\n", "; ") if row.text(column) else ""


def _line(row: Row, name: str, inline: bool, notes: Notes) -> Line:
    moved = {c: own for c, own in _INLINE.items() if inline or own in row.table.columns}
    columns = ("range", "s", "ap", "type", "shots", *["rules"] * (not inline))
    read = [moved.get(column, column) for column in columns]
    row = row.as_typed(*read)
    row.refuse_mishaps(*read)
    figures = {own: float(text) for own in _USUAL if (text := row.text(own)[:9]).isdecimal()}
    notes.grave |= dict.fromkeys(unusual(row, figures, _USUAL))
    return Line(name, {c: row.text(moved.get(c, c)) for c in columns}, row, moved)


class SheetWeapons:
    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self.lines: dict[str, Line] = {}
        self.modes: dict[str, list[Line]] = {}
        self.names, self.mode_names = Spellings(words.singular), Spellings(words.singular)

    def learn(self, row: Row, column: str) -> None:
        """The weapon that this row describes, and names in `column`."""
        line = _line(row, row.read(column, words.tidy), inline=False, notes=self.notes)
        kept = self.lines.setdefault(self.names.add(line.name), line)
        if kept.cells != line.cells:
            raise row.error(
                later("{name} has two profiles; rename one.", name=shown(line.name)), column
            )
        if len(self.lines) > MAX_ENTRIES:
            raise row.error(
                later("past the limit of {most} weapons; remove some.", most=MAX_ENTRIES), column
            )
        if kept is line:
            key = self.mode_names.add(words.without_mode(line.name))
            self.modes.setdefault(key, []).append(line)

    def _find(self, name: str) -> Arm | None:
        if name in self.names:
            self.notes.grave |= dict.fromkeys(self.names.borrowing(name))
            return Arm(name, (self.lines[self.names.key(name)],))
        if name in self.mode_names:
            return Arm(name, tuple(self.modes[self.mode_names.key(name)]))
        if not (line := weapons.stand_in(name, words.singular(name))):
            return None
        self.notes.warn(
            later("{weapon} has no profile in the file: a stand-in is used.", weapon=name)
        )
        return Arm(name, (line,))

    def _named(self, text: str) -> list[tuple[int | None, str, Arm | None]]:
        """How many of what, for each item of a cell."""
        found = []
        for item in [text] if text in self.names else words.items(text):
            whole = item in self.names or words.skills(item)
            for part in [item] if whole else re.split(r" ?\+ | (?:et|and|&|/) |\+(?=[^\d)])", item):
                number, name = words.multiple(part.strip())
                if part in self.names:
                    number, name = None, part.strip()
                found += [(number, name, self._find(name))] * (not is_nothing(name))
        return found

    def _give(self, arm: Arm, number: int | None, figures: list[Figure]) -> None:
        """In a row of troopers, "2 flamers" are for two of them. Otherwise they are for each."""
        if number and len(figures) > 1 and not figures[0].line.armoured:
            turn = sorted(figures, key=lambda figure: len(figure.arms))
            bearers = [turn[place % len(turn)] for place in range(number)]
        else:
            bearers = figures * (number or 1)
        for figure in bearers:
            figure.arms += [arm] * (len(figure.arms) < _MOST_ARMS)

    def hand(self, name: str, figures: list[Figure]) -> None:
        """One that was learnt."""
        name = words.tidy(name)
        self._give(Arm(name, (self.lines[self.names.key(name)],)), None, figures)

    def equip(self, row: Row, figures: list[Figure], armed: bool = True) -> None:
        """A row's special rules and wargear, and if `armed`, its weapons."""
        if armed:
            self._issue(row, figures)
        rules = words.items(_listed(row, "rules"))
        for number, name, arm in self._named(_listed(row, "gear")):
            self._give(arm, number, figures) if arm else rules.append(name)
        for figure in figures:
            figure.rules |= {rule: rule for rule in rules if not is_nothing(rule)}

    def _issue(self, row: Row, figures: list[Figure]) -> None:
        """The weapons that a row names, or that it describes."""
        if any(row.text(column) for column in ("range", "ap", *_INLINE.values())):
            number, name = words.multiple(words.tidy(row.text("weapons")))
            line = _line(row, name or "?", inline=True, notes=self.notes)
            if line.has("range", "ap", "s", "type"):
                self.lines.setdefault(self.names.add(name), line)
                self._give(Arm(name, (line,)), number, figures)
                return
        for number, name, arm in self._named(_listed(row, "weapons")):
            if arm:
                self._give(arm, number, figures)
            elif re.search("grenade|bomb", name, re.IGNORECASE):
                for figure in figures:
                    figure.rules[name] = ""
            else:
                raise row.error(self._unknown(name), "weapons")

    def _unknown(self, name: str) -> str:
        said = later(
            "{name} has no profile; add it to the table of weapons, or move it to Wargear.",
            name=shown(name),
        )
        for close in difflib.get_close_matches(words.singular(name), self.lines, 1, names.CLOSE):
            title = shown(self.lines[close].name)
            said = later("{said} Did you mean {title}?", said=said, title=title)
        return said
