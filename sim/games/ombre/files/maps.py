"""Maps, as a designer draws them: a row of hexes a line, a hex as in `A`, `B10r` or `Cw+mine`."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, pairwise
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from sim.core.errors import InputError, shown
from sim.core.files.text import read_text, until_edited
from sim.core.language import later, name, names
from sim.games.ombre.keys.rules import MAX_HEXES, USUAL_COALITIONS, Building, Colour

SHIPPED = ("blocks", "pinwheel", "ring")
OWNERS = "ABCDEFGH"
TERRAIN = {"w": "river", "c": "carbonite", "r": "ruins"}

_GAP = "."
_HEX = re.compile(r"([a-h])[0-9]{0,4}([wcr]*)(?:\+(.+))?", re.IGNORECASE)
_KEY = later(
    "A hex is its owner (A to H), any terrain (w river, c carbonite, r ruins), then any "
    "building, as in Aw+mine; a dot leaves a gap."
)


class Hex(NamedTuple):
    row: int
    column: int
    owner: Colour
    terrain: str  # letters of TERRAIN
    building: Building

    @property
    def ruins(self) -> bool:
        return "r" in self.terrain

    @property
    def minable(self) -> bool:
        return "w" in self.terrain or "c" in self.terrain

    def symbol(self) -> str:
        return OWNERS[self.owner] + self.terrain + f"+{self.building}" * bool(self.building)


@dataclass(frozen=True)
class Map:
    """Hexes are numbered from 0, in reading order."""

    hexes: tuple[Hex, ...]
    width: int
    first_row_shifted: bool  # otherwise it is the second that sits half a hex to the right

    def shifted(self, row: int) -> bool:
        return row % 2 != self.first_row_shifted

    def neighbours(self) -> list[list[int]]:
        numbers = {(hex_.row, hex_.column): number for number, hex_ in enumerate(self.hexes)}
        found = []
        for row, column in numbers:
            right = column + self.shifted(row)
            places = [(row, column - 1), (row, column + 1)]
            places += [(row + up, right - left) for up in (-1, 1) for left in (0, 1)]
            found.append(sorted(numbers[place] for place in places if place in numbers))
        return found

    def drawing(self) -> str:
        rows = [[_GAP] * self.width for _ in range(self.hexes[-1].row + 1)]
        for hex_ in self.hexes:
            rows[hex_.row][hex_.column] = hex_.symbol()
        return "\n".join(" " * self.shifted(n) + " ".join(row) for n, row in enumerate(rows))


def setting(value: Any) -> str:
    """The value that the key `map` keeps: a shipped map's name, or a name above a drawing.

    A file is read here, once, so that a result holds the map that it was played on.
    """
    if not isinstance(value, str | os.PathLike):
        raise ValueError(
            later(
                "expected {shipped}, a file or a drawing, not {value}.",
                shipped=", ".join(SHIPPED),
                value=shown(value),
            )
        )
    text = os.fspath(value)
    if not isinstance(value, os.PathLike):
        if "\n" in text:
            named = re.match(r"# (.+)\n", text)
            return f"# {named[1] if named else 'drawing'}\n{_parse(text, 'drawing').drawing()}"
        if shipped := names.find(text, SHIPPED):
            return shipped
        if not re.search(r"[./\\]", text) and not os.path.exists(text):  # noqa: PTH110 (never raises)
            said = later(
                "{text} is neither a file nor a shipped map ({shipped}).",
                text=shown(text),
                shipped=", ".join(SHIPPED),
            )
            raise ValueError(names.guessing(said, names.nearest(text, SHIPPED)))
    title = " ".join(text.split())
    return f"# {title}\n{_read(Path(text))}"


@until_edited
def _read(path: Path) -> str:
    from sim.core.files.sheets import read_drawing

    return _parse(read_drawing(path, _HEX.fullmatch), str(path)).drawing()


@lru_cache(maxsize=64)
def load(kept: str, coalitions: int = USUAL_COALITIONS) -> Map:
    """The map of a value that `setting` gave. There is a `ring` for each number of coalitions."""
    if kept not in SHIPPED:
        return _parse(kept, "drawing")
    ring = kept == "ring" or (kept == "blocks" and coalitions != USUAL_COALITIONS)
    file = f"ring{coalitions}" if ring else kept
    return _parse(read_text(Path(__file__).parents[1] / "data" / f"{file}.txt"), kept)


def check_seats(kept: str, coalitions: int) -> None:
    hexes = load(kept, coalitions).hexes
    if kept == "pinwheel" and coalitions != USUAL_COALITIONS:
        raise InputError(
            later(
                "pinwheel seats 4 coalitions, not {count}; use ring, or draw a map.",
                count=coalitions,
            ),
            "map",
        )
    # The usual four may share any map, even one of a hex or two that sets a small problem.
    if coalitions > len(hexes) and coalitions != USUAL_COALITIONS:
        raise InputError(
            later(
                "{hexes} {hexes:hex|hexes} cannot seat {count} coalitions; draw more, or lower "
                "coalitions.",
                hexes=len(hexes),
                count=coalitions,
            ),
            "map",
        )
    number, last = max(enumerate(hexes), key=lambda own: own[1].owner)
    if last.owner >= coalitions:
        raise InputError(
            later(
                "hex {number} belongs to {letter} ({owner}), but only {count} coalitions play; set "
                "coalitions={needed}, or give the hex to another.",
                number=number,
                letter=OWNERS[last.owner],
                owner=name(last.owner),
                count=coalitions,
                needed=last.owner + 1,
            ),
            "map",
        )


class _Row(NamedTuple):
    line: int
    indent: int
    symbols: list[str]
    filled: list[int]  # the places of a spreadsheet's cells that hold something


def _rows(text: str) -> list[_Row]:
    rows = []
    for number, line in enumerate(text.split("\n"), start=1):
        # A spreadsheet leaves quotes, commas or semicolons, and may name its separator first.
        line = re.sub(r'#.*|^sep=.$|["\ufeff\u200b]', "", line)
        drawn = re.sub(r"[,;]", " ", line.expandtabs())
        if symbols := re.sub(r"\s*\+\s*", "+", drawn).split():
            filled = [place for place, cell in enumerate(re.split(r"[,;]", line)) if cell.strip()]
            rows.append(_Row(number, len(drawn) - len(drawn.lstrip()), symbols, filled))
    return _without_axes(list(dropwhile(_is_a_title, rows)))


def _without_axes(rows: list[_Row]) -> list[_Row]:
    """Rows may be numbered, and columns numbered too, or else lettered above numbered rows."""

    def counts(labels: list[str]) -> bool:
        numbers = [str(number) for number in range(len(labels) + 1)]
        return len(labels) > 1 and labels in (numbers[1:], numbers[:-1])

    top, side = rows[0].symbols if rows else [], [row.symbols[0] for row in rows[1:]]
    if counts(top) or (counts(side) and "".join(top) in ascii_uppercase):
        rows = rows[1:]
    if not counts([row.symbols[0] for row in rows]) or not all(len(row.filled) > 1 for row in rows):
        return rows
    return [_Row(row.line, row.filled[1], row.symbols[1:], row.filled[1:]) for row in rows]


def _is_a_title(row: _Row) -> bool:
    """Words, where a row with a slip in it is still mostly hexes."""
    words = [symbol for symbol in row.symbols if symbol != _GAP and not _HEX.fullmatch(symbol)]
    return 2 * len(words) > len(row.symbols) and any(len(word) > 2 for word in words)


def _place(source: str, line: int, number: int, symbol: str) -> str:
    said = {"file": source, "line": line, "number": number, "symbol": shown(symbol)}
    return later("{file}, line {line}, symbol {number}: {symbol}", **said)


def _parse(text: str, source: str) -> Map:
    rows = _rows(text)
    drawn = [
        (row, column, symbol, _place(source, line, column + 1, symbol))
        for row, (line, _, symbols, _) in enumerate(rows)
        for column, symbol in enumerate(symbols)
        if symbol != _GAP
    ]
    hexes = tuple(_read_hex(*found) for found in drawn)
    if not hexes:
        raise ValueError(
            later(
                "{file} has no hexes; draw a row of them on each line. {key}", file=source, key=_KEY
            )
        )
    _check_holes(rows, source)
    _check_widths(rows, source)
    if len(hexes) > MAX_HEXES:
        raise ValueError(
            later(
                "{file} has {count:,} hexes; keep to the limit of {most}.",
                file=source,
                count=len(hexes),
                most=MAX_HEXES,
            )
        )
    capitals = any(symbol[0].isupper() for _, _, symbol, _ in drawn)
    for number, (_, _, symbol, place) in enumerate(drawn):
        if capitals and symbol[0] == "c":  # more likely carbonite than red
            raise ValueError(
                later("{place} has no owner; start it with a letter from A to H.", place=place)
            )
        if (typed := re.match(r".([0-9]+)", symbol)) and int(typed[1]) != number:
            raise ValueError(
                later(
                    "{place} is hex {number}, counting from 0; mend or drop its number.",
                    place=place,
                    number=number,
                )
            )
    return Map(hexes, len(rows[0].symbols), _first_row_shifted(rows, source))


def _check_holes(rows: list[_Row], source: str) -> None:
    """Empty cells may space the hexes evenly, or fill a column. Any other would shift its row."""
    used = {place: n for n, place in enumerate(sorted({p for row in rows for p in row.filled}))}
    steps = [(used[b] - used[a], row.line, b) for row in rows for a, b in pairwise(row.filled)]
    least = min((step for step, _, _ in steps), default=0)
    for step, line, column in steps:
        if step > least:
            raise ValueError(
                later(
                    "{file}, line {line}, column {column}: this cell is empty. Give it a hex, or a "
                    "dot to leave a gap.",
                    file=source,
                    line=line,
                    column=column,
                )
            )


def _check_widths(rows: list[_Row], source: str) -> None:
    widths = Counter(len(row.symbols) for row in rows)
    for row in rows:
        if len(row.symbols) != (usual := widths.most_common(1)[0][0]):
            raise ValueError(
                later(
                    "{file}, line {line}: the map is ragged, with {count} hexes in this row and "
                    "{usual} in others. Make them equal; a dot leaves a gap.",
                    file=source,
                    line=row.line,
                    count=len(row.symbols),
                    usual=usual,
                )
            )


def _first_row_shifted(rows: list[_Row], source: str) -> bool:
    """Rows that are all flush, as a spreadsheet saves them, have the usual shape."""
    steps = [
        (below, (below.indent < above.indent) == (number % 2 == 0))
        for number, (above, below) in enumerate(pairwise(rows))
        if above.indent != below.indent
    ]
    for row, first_row_shifted in steps:
        if first_row_shifted != steps[0][1]:
            raise ValueError(
                later(
                    "{file}, line {line}: this row's indent breaks the pattern. Indent every other "
                    "row, or none.",
                    file=source,
                    line=row.line,
                )
            )
    return bool(steps) and steps[0][1]


def _read_hex(row: int, column: int, symbol: str, place: str) -> Hex:
    match = _HEX.fullmatch(symbol)
    if not match:
        raise ValueError(
            later(
                "{place} is an unknown symbol. {key} Put # before a note, a legend or a total.",
                place=place,
                key=_KEY,
            )
        )
    try:
        building = Building.parse(match[3] or "none")
    except ValueError as error:
        raise ValueError(later("{place}: the building {cause}", place=place, cause=error)) from None
    terrain = "".join(letter for letter in TERRAIN if letter in match[2].lower())
    found = Hex(row, column, Colour(OWNERS.index(match[1].upper())), terrain, building)
    if building == Building.MINE and not found.minable:
        raise ValueError(
            later(
                "{place} has a mine on a plain hex; it needs a river (w) or carbonite (c).",
                place=place,
            )
        )
    return found
