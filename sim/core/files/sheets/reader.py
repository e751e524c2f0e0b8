"""Finding the tables in a file: its format, its separator, and the rows that name columns."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path

from sim.core.errors import InputError, shown
from sim.core.files.sheets.cells import clean
from sim.core.files.sheets.table import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Book,
    Line,
    Row,
    Table,
    too_large,
)
from sim.core.files.text import decode, read_bytes, read_text
from sim.core.language import later, names

Known = Callable[[str], str | None]  # a title's id
# A reader that knows these titles sees their columns as empty, however many there are.
NOTES = {
    "notes": "Note, Comment, Comments, Remarks, Description, Remarque, Remarques, Commentaire, "
    "Commentaires"
}

_SEPARATORS = (",", ";", "\t", "|")
_HEADER_WITHIN = 50  # rows that hold anything
_SAMPLE = 50_000  # characters that decide the separator
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_UNITS = re.compile(r'\([^\d()]+\)|\[[^\d\]]+]|pas|ps|pouces|pts|points|[%€"]')  # under titles
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # but #REF! is a value


def titles(spellings: Mapping[str, str]) -> Known:
    """Knows each id, and its other titles between commas, in any case: "Coût (pts)" is "cout"."""
    ids = {names.fold(s): id_ for id_, others in spellings.items() for s in others.split(",") if s}
    ids |= {names.fold(id_): id_ for id_ in spellings}

    def known(title: str) -> str | None:
        return ids.get(names.fold(title)) or ids.get(names.fold(re.split(r"[(\[]", title)[0]))

    return known


def read_book(path: Path, known: Known, example: str, numbered_headings: bool = False) -> Book:
    """Every table of a file. `example` is a header to suggest if there is none.

    A sheet's first header is its row with the most known titles. Any later row that is mostly
    titles starts another table. With `numbered_headings`, "#1 Alpha" is a row and no comment.
    """
    raw = read_bytes(path)
    sheets, warnings = _workbook(path, raw) or ({"": _read_csv(path, decode(path, raw), known)}, [])
    tables = []
    for name, lines in sheets.items():
        kept = [line for line in lines if not _is_comment(line, numbered_headings)]
        lines = _join_headers(kept, known)
        found = list(_tables(path, name, lines, known))
        if lines and not found:
            warnings.append(
                later("Sheet {name} has no known column, so it is left out.", name=shown(name))
            )
        tables += found
    if not tables:
        raise InputError(
            later(
                "{file}: no row names the columns; start with one, as in {example}.",
                file=path,
                example=example,
            )
        )
    return Book(tables, warnings)


def read_drawing(path: Path, drawn: Callable[[str], object]) -> str:
    """A text file, or with semicolons between cells, a workbook's sheet that has `drawn` cells."""
    raw = read_bytes(path)
    if not (workbook := _workbook(path, raw)):
        return read_text(path)
    sheets = {
        name: lines
        for name, lines in workbook[0].items()
        if any(sum(bool(drawn(cell)) for cell in line.cells) > 1 for line in lines)
    }
    if len(sheets) > 1:
        raise InputError(
            later(
                "{file}: sheets {names} are drawn; keep one.",
                file=path,
                names=", ".join(map(shown, sheets)),
            )
        )
    rows = {line.number: ";".join(_flat(line.cells)) for own in sheets.values() for line in own}
    return "\n".join(rows.get(number + 1, "") for number in range(max(rows, default=0)))


def _workbook(path: Path, raw: bytes) -> tuple[dict[str, list[Line]], list[str]] | None:
    if raw.startswith(_OLD_EXCEL):
        raise InputError(
            later(
                "{file}: an old or locked Excel file; save it as XLSX, ODS or CSV, with no "
                "password.",
                file=path,
            )
        )
    if not raw.startswith(b"PK\x03\x04"):
        return None
    from sim.core.files.sheets.workbook import read_workbook

    return read_workbook(path, raw)


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]


def _flat(cells: list[str]) -> list[str]:
    return [cell.replace("\n", " ") for cell in cells]


def _width(line: Line) -> int:
    return max(column for column, cell in enumerate(line.cells) if cell) + 1


def _is_comment(line: Line, numbered_headings: bool) -> bool:
    heading = numbered_headings and line.cells[0][1:2].isdigit()
    return bool(_COMMENT.match(line.cells[0])) and not heading and len(_filled(line)) == 1


def _score(line: Line, known: Known) -> int:
    return len({known(cell) for cell in _filled(line)[:MAX_COLUMNS] if len(cell) < 200} - {None})


def _is_header(line: Line, known: Known) -> bool:
    cells = _filled(line)
    words = [cell for cell in cells if not cell[0].isdigit()]
    if len(words) < 2 or any(cell[0].isdigit() and not known(cell) for cell in cells):
        return False
    return 2 * _score(line._replace(cells=words), known) > len(words)


def _join_headers(lines: list[Line], known: Known) -> list[Line]:
    """A header on two rows: "Profile" over COM and TIR, and "Unit" over nothing."""
    joined: list[Line] = []
    for line in lines:
        above = joined[-1] if joined and joined[-1].number == line.number - 1 else None
        if above and _is_header(above, known) and _continues_header(line, known):
            pairs = zip_longest(joined.pop().cells, line.cells, fillvalue="")
            line = Line(line.number, [lower or upper for upper, lower in pairs])
        joined.append(line)
    return joined


def _continues_header(line: Line, known: Known) -> bool:
    titles_alone = _score(line, known) == len(_filled(line)) > 2
    return not line.cells[0] and (titles_alone or _is_header(line, known))


def _first_header(lines: list[Line], known: Known) -> int | None:
    scores = [_score(line, known) for line in lines[:_HEADER_WITHIN]]
    if not any(scores):
        return None
    best = scores.index(max(scores))
    # A narrower table may come first. A header straight above another only groups its columns.
    for at in range(best):
        if _is_header(lines[at], known) and not _is_header(lines[at + 1], known):
            return at
    return best


def _tables(path: Path, sheet: str, lines: list[Line], known: Known) -> Iterator[Table]:
    if (first := _first_header(lines, known)) is None:
        return
    starts = [first] + [n for n in range(first + 1, len(lines)) if _is_header(lines[n], known)]
    captions = {
        start - 1: _flat(_filled(lines[start - 1]))[0]
        for start in starts
        if start
        and len(_filled(lines[start - 1])) == 1
        and (start == first or lines[start - 1].number > lines[start - 2].number + 1)
    }
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        header = lines[start]
        body = lines[start + 1 : end - (end - 1 in captions)]
        body = [line for line in body if line.cells != header.cells]
        if body and all(map(_UNITS.fullmatch, _filled(body[0]))):
            del body[0]
        yield _table(Table(path, sheet, captions.get(start - 1, ""), header, {}), body, known)


def _table(table: Table, body: list[Line], known: Known) -> Table:
    header = table.header.cells
    width = max(map(_width, [table.header, *body]))
    if width > MAX_COLUMNS or width * len(body) > MAX_CELLS:
        raise too_large(table.path)
    if width > len(header):  # only in CSV, where it betrays a comma that split a cell
        line = next(line for line in body if _width(line) > len(header))
        raise InputError(
            later(
                "{place}: {cells} cells under {titles} titles; give each column a title, and "
                "put quotes around a cell that holds the separator.",
                place=table.place(line.number),
                cells=_width(line),
                titles=len(header),
            )
        )
    header[:] = _flat(header[:width])
    ids = [known(title) if title else None for title in header]
    for column, id_ in enumerate(ids):
        if id_ in NOTES:
            continue
        if id_ in table.columns:  # a title may mean something else when it comes again
            id_ = known(f"second {id_}") or id_
        if id_ and table.columns.setdefault(id_, column) != column:
            raise table.error(
                later("is given twice, with {title}; keep one.", title=table.title(id_)), column
            )
    for line in body:
        typed = line.cells[:width] + [""] * (width - len(line.cells))
        cells = ["" if id_ in NOTES else cell for id_, cell in zip(ids, _flat(typed), strict=True)]
        if any(cells):
            table.rows.append(Row(table, line.number, cells, line.merged, typed))
    return table


def _read_csv(path: Path, text: str, known: Known) -> list[Line]:
    """The rows, under whichever separator gives the most known titles."""

    def merit(separator: str) -> tuple[int, ...]:
        lines, _ = _split(text[:_SAMPLE], separator)
        if (first := _first_header(lines, known)) is None:
            return ()
        header = lines[first]
        overflowing = sum(_width(line) > len(header.cells) for line in lines[first:])
        return _score(header, known), _width(header), -overflowing

    if text.count("\n", 0, len(text.rstrip(",;\t\n "))) > MAX_ROWS:
        raise too_large(path)
    separator = max(_SEPARATORS, key=merit)
    if text.count(separator) > MAX_CELLS:
        raise too_large(path)
    lines, broken = _split(text, separator)
    if broken and _first_header(lines, known) is not None:
        raise InputError(
            later(
                "{file}, line {line}: a quote is open or out of place, or a cell is huge; mend it.",
                file=path,
                line=broken,
            )
        )
    return lines


def _split(text: str, separator: str) -> tuple[list[Line], int]:
    """The rows that hold anything, and the line at which bad quotes stopped them, if any."""
    padding = re.compile(rf'(?<=")[ ]+(?=[{separator}\n]|\Z)')  # which strict reading refuses
    source = io.StringIO(padding.sub("", text.rstrip("\n")))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    lines, number = [], 1
    try:
        for row in reader:
            if any(cells := [cell and clean(cell) for cell in row]):
                lines.append(Line(number, cells))
            number = reader.line_num + 1
    except csv.Error:
        return lines, number
    return lines, 0
