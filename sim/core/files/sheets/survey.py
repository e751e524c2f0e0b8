"""A look at a workbook's XML before calamine reads its values.

Calamine allocates whatever size a sheet claims, which ends the process if it is absurd. It also
gives errors and formulas with no saved result as empty cells, misses the merges of ODS, and tells
neither what is hidden or struck out, nor what a formula is.
"""

import re
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element

from sim.core.files.archives import MAX_UNZIPPED, walk_xml
from sim.core.files.sheets.table import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, too_large

_LAST_ROW, _LAST_COLUMN = 2**24, 2**14  # of the largest sheet that a spreadsheet offers


@dataclass
class Marks:
    """What calamine does not tell of a sheet. Rows and columns count from 0."""

    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    merges: list[tuple[int, int, int]] = field(default_factory=list)  # row, column, rows
    formulas: dict[tuple[int, int], str] = field(default_factory=dict)
    struck: set[tuple[int, int]] = field(default_factory=set)
    hidden: bool = False  # the whole sheet
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    height: int = 0
    width: int = 0


class Survey:
    """Malformed XML raises a LookupError or a ValueError."""

    def __init__(self, path: Path, parts: dict[str, bytes]) -> None:
        self.path, self.parts = path, parts
        self.sheets: dict[str, Marks] = {}
        self.cells = self.characters = 0
        self.striking: set[str] = set()  # the styles that strike text out
        if "content.xml" in parts:
            self._ods()
        else:
            self._xlsx()

    def _hold(self, marks: Marks, height: int, width: int, characters: int) -> None:
        self.cells -= marks.height * marks.width
        marks.height, marks.width = max(marks.height, height), max(marks.width, width)
        self.cells += marks.height * marks.width
        self.characters += characters
        if (
            height > MAX_ROWS
            or width > MAX_COLUMNS
            or self.cells > MAX_CELLS
            or self.characters > MAX_UNZIPPED
        ):
            raise too_large(self.path)

    def _all(self, part: str, *tags: str) -> list[Element]:
        walk = walk_xml(self.path, self.parts.get(part, b"<none/>"))
        return [element for done, element in walk if done and element.tag in tags]

    def _xlsx(self) -> None:
        links = self._all("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        lengths = [_length(text) for text in self._all("xl/sharedstrings.xml", "si")]
        styles = self._all("xl/styles.xml", "fonts", "cellXfs")
        fonts, formats = ([*own] for own in styles) if len(styles) == 2 else ([], [])
        struck = {str(n) for n, font in enumerate(fonts) if _strikes(font)}
        self.striking = {str(n) for n, own in enumerate(formats) if own.get("fontId") in struck}
        for sheet in self._all("xl/workbook.xml", "sheet"):
            target = targets[sheet.get("id")].lower().removeprefix("/").removeprefix("xl/")
            marks = self.sheets[sheet.attrib["name"]] = Marks()
            self._worksheet(self.parts.pop(f"xl/{target}"), marks, lengths)

    def _worksheet(self, raw: bytes, marks: Marks, lengths: list[int]) -> None:
        row = column = -1
        shared: dict[str | None, str] = {}  # a formula that was filled down is written once
        for done, element in walk_xml(self.path, raw):
            if element.tag == "row" and not done:
                row, column = int(element.get("r", row + 2)) - 1, -1
                marks.hidden_rows += [range(row, row + 1)] * _is_hidden(element, "ht")
            elif element.tag == "col" and done and _is_hidden(element, "width"):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                marks.hidden_columns.append(range(first - 1, last))
            elif element.tag == "c" and done:
                row, column = _place(element.attrib["r"]) if element.get("r") else (row, column + 1)
                kind, value = element.get("t"), element.findtext("v")
                if len(element):
                    size = lengths[int(value)] if kind == "s" and value else 0
                    self._hold(marks, row + 1, column + 1, size)
                    if element.get("s") in self.striking:
                        marks.struck.add((row, column))
                if (formula := element.find("f")) is not None:
                    text = formula.text or shared.get(formula.get("si"), "")
                    marks.formulas[row, column] = shared[formula.get("si")] = text
                    if not value and kind != "str":
                        marks.texts[row, column] = f"={text}"
                if kind == "e":
                    marks.texts[row, column] = value or "#N/A"
                element.clear()
            elif element.tag == "mergeCell" and done:
                corners = [_place(corner) for corner in element.attrib["ref"].split(":")]
                marks.merges.append((*corners[0], corners[-1][0] - corners[0][0] + 1))

    def _ods(self) -> None:
        marks, row, column, rows = Marks(), 0, 0, 1
        struck: list[range] = []  # columns whose own style strikes text out
        for done, element in walk_xml(self.path, self.parts["content.xml"]):
            if element.tag == "style" and done:
                if any(own.get("text-line-through-style", "none") != "none" for own in element):
                    self.striking.add(element.get("name", ""))
            elif element.tag == "table" and not done:
                marks, row = self.sheets.setdefault(element.get("name", ""), Marks()), 0
                column, struck = 0, []
            elif element.tag == "table-column" and done:
                columns = int(element.get("number-columns-repeated", 1))
                if element.get("visibility", "visible") != "visible":
                    marks.hidden_columns.append(range(column, column + columns))
                if element.get("default-cell-style-name") in self.striking and column < MAX_COLUMNS:
                    struck.append(range(column, column + columns))
                column += max(columns, 1)
            elif element.tag == "table-row" and not done:
                column, rows = 0, self._count(element, "number-rows-repeated", _LAST_ROW - row)
                if element.get("visibility", "visible") != "visible":
                    marks.hidden_rows.append(range(row, row + rows))
            elif element.tag == "table-row":
                row += rows
                element.clear()
            elif element.tag in ("table-cell", "covered-table-cell") and done:
                columns = self._count(element, "number-columns-repeated", _LAST_COLUMN - column)
                if len(element) or any("value" in n or n == "formula" for n in element.attrib):
                    size = _length(element) + len(element.get("string-value", ""))
                    size += sum(self._count(s, "c", MAX_CELLS) for s in element.iter("s"))
                    self._hold(marks, row + rows, column + columns, size * rows * columns)
                    places = range(row, row + rows), range(column, column + columns)
                    style = element.get("style-name")
                    if style in self.striking if style else any(column in own for own in struck):
                        marks.struck.update(product(*places))
                    if text := _unsaid(element):
                        marks.texts |= dict.fromkeys(product(*places), text)
                    if formula := element.get("formula", "").partition("=")[2]:
                        marks.formulas |= dict.fromkeys(product(*places), formula)
                if (down := self._count(element, "number-rows-spanned", _LAST_ROW)) > 1:
                    marks.merges.append((row, column, down))
                column += columns

    def _count(self, element: Element, name: str, most: int) -> int:
        count = int(element.get(name, 1))
        if not 0 <= count <= most:
            raise too_large(self.path)
        return count


def _is_hidden(element: Element, size: str) -> bool:
    """An XLSX row or column, which may have been filtered out, or squeezed to nothing."""
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0


def _strikes(font: Element) -> bool:
    return any(own.get("val") not in ("0", "false") for own in font.iter("strike"))


def _unsaid(cell: Element) -> str:
    """The error or the uncomputed formula of an ODS cell."""
    if cell.get("value-type") == "error":
        return cell.findtext("p") or "#N/A"
    if "formula" in cell.attrib and "value-type" not in cell.attrib and not len(cell):
        return "=" + cell.attrib["formula"].partition("=")[2]
    return ""


def _length(element: Element) -> int:
    return sum(map(len, element.itertext()))


def _place(reference: str) -> tuple[int, int]:
    (name, number), column = re.findall(r"^\$?([A-Z]{1,9})\$?(\d+)$", reference.upper())[0], 0
    for letter in name:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(number) - 1, column - 1
