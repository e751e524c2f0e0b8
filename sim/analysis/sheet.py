"""Reading a table from a CSV file, as spreadsheets and people really save one."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from sim.core import names
from sim.core.errors import InputError, shown
from sim.core.files import read_text

_SEPARATORS = (",", ";", "\t", "|")
_HEADER_WITHIN = 50  # rows that hold anything
MAX_COLUMNS = 500

_TRUE = ("true", "yes", "y", "x", "1", "vrai", "oui", "o")
_FALSE = ("false", "no", "n", "0", "faux", "non")
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d{0,20})?|\.\d{1,20})(?:e[-+]?\d{1,2})?")


class Line(NamedTuple):
    number: int  # in the file, from 1
    cells: list[str]


class Sheet(NamedTuple):
    path: Path
    header: Line
    lines: list[Line]  # each as long as the header

    def error(self, line: Line, column: int, cause: object) -> InputError:
        title = shown(self.header.cells[column])
        return InputError(f"{self.path}, line {line.number}, column {title}: {cause}")


def read_sheet(path: Path, known: Callable[[str], bool], expected: str) -> Sheet:
    """The header is the row with the most `known` titles, under whichever separator gives most."""
    text = read_text(path)
    found = []
    for separator in _SEPARATORS:
        lines, broken = _split(text, separator)
        scores = [sum(map(known, line.cells[:MAX_COLUMNS])) for line in lines[:_HEADER_WITHIN]]
        if any(scores):
            header, *rest = lines[scores.index(max(scores)) :]
            overflowing = sum(len(line.cells) > len(header.cells) for line in rest)
            found.append(((max(scores), len(header.cells), -overflowing), header, rest, broken))
    if not found:
        raise InputError(f"{path}: no row names the columns; start with one, as in {expected}.")
    _, header, rest, broken = max(found, key=lambda reading: reading[0])
    if broken:
        raise InputError(f"{path}, line {broken}: a quote is left open or out of place; mend it.")
    width = len(header.cells)
    if width > MAX_COLUMNS:
        raise InputError(f"{path}: more than the limit of {MAX_COLUMNS} columns; remove some.")
    for line in rest:
        if len(line.cells) > width:
            raise InputError(
                f"{path}, line {line.number}: {len(line.cells)} cells under {width} titles; give "
                "each column a title, and put quotes around a cell that holds the separator."
            )
        line.cells.extend([""] * (width - len(line.cells)))
    return Sheet(path, header, [line for line in rest if line.cells != header.cells])


def _split(text: str, separator: str) -> tuple[list[Line], int]:
    """The rows that hold anything, and the line at which bad quotes stopped them, if any."""
    padding = re.compile(rf'(?<=")[ ]+(?=[{separator}\n]|\Z)')  # which strict reading refuses
    source = io.StringIO(padding.sub("", text))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    lines, number = [], 1
    try:
        for row in reader:
            cells = [" ".join(re.sub("[\ufeff\u200b]", "", cell).split()) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (cells[0].startswith("#") and len(cells) == 1):
                lines.append(Line(number, cells))
            number = reader.line_num + 1
    except csv.Error:
        return lines, number
    return lines, 0


def read_switch(text: str) -> bool:
    word = names.fold(re.sub(r"^([01])[.,]0*$", r"\1", text))
    if word not in _TRUE + _FALSE or text[0] in "-−":
        raise ValueError(f"expected yes or no (or 1 or 0), not {shown(text)}.")
    return word in _TRUE


def read_number(text: str, whole: bool = False) -> float:
    """Read 1500, 1 500, 0.45, 0,45 or 45%."""
    bare = (
        re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", text).lower())
        .replace("−", "-")
        .replace("–", "-")
    )
    percent, bare = bare.endswith("%"), bare.removesuffix("%")
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}", bare)
    if grouped and (whole or grouped[1] == ","):
        raise ValueError(
            f"{shown(text)} can be read in two ways; write {bare.replace(grouped[1], '')} or "
            f"{float(bare.replace(',', '.')):g}."
        )
    if not _NUMBER.fullmatch(bare := bare.replace(",", ".")):
        raise ValueError(f"expected a number, not {shown(text)}; mend it, or empty the cell.")
    value = float(bare) / (100 if percent else 1)
    if whole and value % 1:
        raise ValueError(f"expected a whole number, not {shown(text)}.")
    return int(value) if whole else value


def is_a_total(cells: Sequence[str]) -> bool:
    first = next(cell for cell in cells if cell)
    return names.fold(first) in ("total", "totals", "totaux", "sum", "somme", "mean", "moyenne")
