"""Finding the tables in a file: its format, its separator, and the rows that name columns."""

import bisect
import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import permutations, zip_longest
from pathlib import Path

from sim.core.errors import InputError, shown
from sim.core.files.sheets.cells import clean, is_dash
from sim.core.files.sheets.mishaps import date_parts, is_date, is_error, mishap
from sim.core.files.sheets.table import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Book,
    Grid,
    Line,
    Row,
    Table,
    letters,
    too_large,
)
from sim.core.files.text import decode, read_bytes, read_text
from sim.core.language import later, names, placed

Known = Callable[[str], str | None]  # a title's id
# A reader sees these columns as empty, however many there are, unless it has a use for the title.
NOTES = {
    "notes": "Note, Comment, Comments, Remarks, Description, Remarque, Remarques, Commentaire, "
    "Commentaires, Observation, Observations, Obs, Remark, Mémo, Infos, Info, Divers, Précisions"
}

_SEPARATORS = (",", ";", "\t", "|")
_HEADER_WITHIN = 50  # rows that hold anything
_SAMPLE = 50_000  # characters that decide the separator
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_UNITS = re.compile(r'\([^\d()]+\)|\[[^\d\]]+]|pas|ps|pouces|pts|points|[%€"]')  # under titles
_NUMBERED = re.compile(r"# ?\d+")
_DITTO = re.compile(r"""["”“»〃]|''|idem|id\.|ditto""", re.IGNORECASE)
_MONEY = re.compile(r"[€$£]|\beuros?\b", re.IGNORECASE)
_NAMED = 5  # rows, in one warning


def titles(spellings: Mapping[str, str]) -> Known:
    """Knows each id, and its other titles between commas, in any case: "Coût (pts)" is "cout"."""
    ids = {names.fold(s): id_ for id_, others in spellings.items() for s in others.split(",") if s}
    ids |= {names.fold(id_): id_ for id_ in spellings}

    @lru_cache(maxsize=4096)  # every cell of a file is asked whether it is a title
    def known(title: str) -> str | None:
        if is_date(title):  # 7-12 became 7 December, and 12-24 December 2024
            spans = permutations([part % 100 for part in date_parts(title)], 2)
            return next(filter(None, (ids.get(f"{low}_{high}") for low, high in spans)), None)
        return ids.get(names.fold(title)) or ids.get(names.fold(re.split(r"[(\[]", title)[0]))

    return known


_NOTES = titles(NOTES)


def read_book(path: Path, known: Known, example: str, numbered_headings: bool = False) -> Book:
    """Every table of a file. `example` is a header to suggest if there is none.

    A sheet's first header is its row with the most known titles. Any later row that is mostly
    titles starts another table. With `numbered_headings`, "#1 Alpha" is a row and no comment.
    """
    raw = read_bytes(path)
    sheets, warnings = _workbook(path, raw) or ({"": _read_csv(path, decode(path, raw), known)}, [])
    tables = []
    if len(sheets) == 1 and "" not in sheets:
        sheets = {name: _unpacked(path, grid, known) for name, grid in sheets.items()}
    for name, grid in [(n, own) for n, whole in sheets.items() for own in _parted(whole, known)]:
        kept = [line for line in grid.lines if not _is_comment(line, known, numbered_headings)]
        lines = _join_headers(kept, known)
        found = list(_tables(path, name, lines, known))
        _hand_out(
            [line for line in grid.lines if _is_comment(line, known, numbered_headings)], found
        )
        warnings += [*_hidden(grid, found), *_struck(grid, found), *_errors(found)]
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


def _unpacked(path: Path, grid: Grid, known: Known) -> Grid:
    """Excel opens a CSV file of another country's in column A, and it may be saved so."""
    if not grid.lines or any(_score(line, known) > 1 for line in grid.lines[:_HEADER_WITHIN]):
        return grid
    for split_at, missed in (";,", ",;"):
        rows = {own.number: split_at.join(_flat(own.cells)).rstrip(split_at) for own in grid.lines}
        text = "\n".join(rows.get(number + 1, "") for number in range(max(rows)))
        if any(_score(own, known) > 1 for own in _split(text[:_SAMPLE], missed)[0]):
            hidden = {line.number for line in grid.lines if line.hidden}
            lines = _read_csv(path, text, known).lines
            return Grid([line._replace(hidden=line.number in hidden) for line in lines])
    return grid


def _parted(grid: Grid, known: Known) -> list[Grid]:
    """Two tables side by side: past an empty column, a title comes again, and then new ones."""
    if (first := _first_header(grid.lines, known)) is None:
        return [grid]
    ids = [title and known(title) for title in grid.lines[first].cells[:MAX_COLUMNS]]
    for at in range(2, len(ids) - 1):
        again = ids[at - 1] == "" and ids[at] and ids[at] in ids[:at]
        if again and ids[at + 1] and ids[at + 1] not in ids[:at]:
            if any(any(line.cells[at - 1 : at]) for line in grid.lines[first:]):
                break
            left = [line._replace(cells=line.cells[:at]) for line in grid.lines]
            right = [line._replace(cells=[""] * at + line.cells[at:]) for line in grid.lines]
            parts = ([line for line in own if any(line.cells)] for own in (left, right))
            return [grid._replace(lines=lines) for lines in parts]
    return [grid]


def _hand_out(comments: list[Line], tables: list[Table]) -> None:
    starts = [table.header.number for table in tables]
    for line in comments:
        if place := bisect.bisect(starts, line.number):
            tables[place - 1].comments.append(_row(tables[place - 1], line, []))


def _hidden(grid: Grid, tables: list[Table]) -> Iterator[str]:
    """What is hidden is read, as a spreadsheet's own sums read it."""
    hidden = {line.number for line in grid.lines if line.hidden}
    if rows := [row.line for table in tables for row in table.rows if row.line in hidden]:
        yield later(
            "In sheet {sheet}, {n:row|rows} {rows} {n:is|are} hidden, but read all the same; "
            "delete what should not count.",
            sheet=shown(tables[0].sheet),
            rows=_first_few(rows),
            n=len(rows),
        )
    for table in tables:
        for at in sorted(grid.hidden_columns & {*table.columns.values()}):
            if any(row.cells[at] for row in table.rows):
                yield later(
                    "In sheet {sheet}, column {title} is hidden, but read all the same; delete "
                    "what should not count.",
                    sheet=shown(table.sheet),
                    title=table.title(at),
                )


def _struck(grid: Grid, tables: list[Table]) -> Iterator[str]:
    rows = [
        row.line
        for table in (tables if grid.struck else ())
        for row in table.rows
        if any(row.cells[at] and (row.line, at) in grid.struck for at in table.columns.values())
    ]
    if rows:
        yield later(
            "In sheet {sheet}, what is struck out in {n:row|rows} {rows} is read all the same; "
            "delete what should not count.",
            sheet=shown(tables[0].sheet),
            rows=_first_few(rows),
            n=len(rows),
        )


def _first_few(rows: list[int]) -> str:
    return ", ".join([*map(str, rows[:_NAMED]), *["…"] * (len(rows) > _NAMED)])


def _errors(tables: list[Table]) -> Iterator[str]:
    """The first of each column. A number would be refused, but a name can be anything."""
    for table in tables:
        for at in table.columns.values():
            if row := next((row for row in table.rows if is_error(row.cells[at])), None):
                yield later(
                    "At {place}, column {title} holds the spreadsheet's error {text}.",
                    place=row.where(),
                    title=table.title(at),
                    text=shown(row.cells[at]),
                )


def read_drawing(path: Path, drawn: Callable[[str], object]) -> str:
    """A text file, or with semicolons between cells, a workbook's sheet that has `drawn` cells."""
    raw = read_bytes(path)
    if not (workbook := _workbook(path, raw)):
        return _without_errors(path, read_text(path))

    def symbols(cell: str) -> int:
        """Excel opens a CSV file of another country's in column A."""
        parts = re.split("[,;]", cell)
        return len(parts) if all(map(drawn, filter(None, parts))) and any(parts) else 0

    sheets = {
        name: grid
        for name, grid in workbook[0].items()
        if any(sum(map(symbols, line.cells)) > 1 for line in grid.lines)
    }
    if len(sheets) > 1:
        raise InputError(
            later(
                "{file}: sheets {names} are drawn; keep one.",
                file=path,
                names=", ".join(map(shown, sheets)),
            )
        )
    rows = {}
    for grid in sheets.values():
        for line in grid.lines:
            unseen = range(len(line.cells)) if line.hidden else sorted(grid.hidden_columns)
            if (at := next((at for at in unseen if symbols(line.cells[at])), None)) is not None:
                cause = later(
                    "cell {cell} is hidden; show it, or delete its row or column.",
                    cell=f"{letters(at)}{line.number}",
                )
                raise InputError(placed(path, cause))
            rows[line.number] = ";".join(_flat(line.cells))
    text = "\n".join(rows.get(number + 1, "") for number in range(max(rows, default=0)))
    return _without_errors(path, text)


def _without_errors(path: Path, drawing: str) -> str:
    """#REF! would pass for a comment."""
    for number, line in enumerate(drawing.split("\n"), start=1):
        if error := next(filter(is_error, re.findall(r"#[^#;,\t]+", line)), None):
            raise InputError(placed(path, mishap(error), number))
    return drawing


def _workbook(path: Path, raw: bytes) -> tuple[dict[str, Grid], list[str]] | None:
    if not raw.startswith((b"PK\x03\x04", _OLD_EXCEL)):
        return None
    from sim.core.files.sheets.workbook import read_workbook

    return read_workbook(path, raw)


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]


def _flat(cells: list[str]) -> list[str]:
    return [cell.replace("\n", " ") for cell in cells]


def _width(line: Line) -> int:
    return max(column for column, cell in enumerate(line.cells) if cell) + 1


def _is_comment(line: Line, known: Known, numbered_headings: bool) -> bool:
    first = line.cells[0]
    if not first.startswith("#") or (is_error(first) and first.strip("#")):  # #REF! is a value
        return False
    if len(filled := _filled(line)) == 1:
        return not (numbered_headings and first[1:2].isdigit())
    if _NUMBERED.fullmatch(first):
        return False
    # A sentence that was typed in a text editor is cut at each of its commas.
    words = all(cell[0].isalpha() for cell in filled[1:])
    unbroken = first[1:2] == " " and all(line.cells[: len(filled)])
    return unbroken and words and 2 * _score(line, known) < len(filled)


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
        if above and _continues_header(line, known) and _is_header(above, known):
            pairs = zip_longest(joined.pop().cells, line.cells, fillvalue="")
            line = Line(line.number, [lower or upper for upper, lower in pairs])
        joined.append(line)
    return joined


def _continues_header(line: Line, known: Known) -> bool:
    if line.cells[0]:
        return False
    return _score(line, known) == len(_filled(line)) > 2 or _is_header(line, known)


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
        under = [cell for line in body[:1] for cell in _filled(line) if not is_dash(cell)]
        if under and all(map(_UNITS.fullmatch, under)):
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
    ids = [title and (known(title) or _NOTES(title.rstrip("0123456789 "))) for title in header]
    for column, id_ in enumerate(ids):
        if id_ and ids.count(id_) > 1 and _MONEY.search(header[column]):  # beside a cost in points
            id_ = ids[column] = "notes"
        if id_ in NOTES:
            continue
        if id_ in table.columns:  # a title may mean something else when it comes again
            id_ = known(f"second {id_}") or id_
        if id_ and table.columns.setdefault(id_, column) != column:
            raise table.error(
                later("is given twice, with {title}; keep one.", title=table.title(id_)), column
            )
    notes = [column for column, id_ in enumerate(ids) if id_ in NOTES]
    _fill_dittos(body)
    table.rows = [row for line in body if any((row := _row(table, line, notes)).cells)]
    return table


def _fill_dittos(body: list[Line]) -> None:
    marks = set(filter(_DITTO.fullmatch, {cell for line in body for cell in line.cells}))
    above: dict[int, str] = {}
    for line in body if marks else ():
        for at, cell in enumerate(line.cells):
            if cell in marks:
                line.cells[at] = above.get(at, cell)
            elif cell:
                above[at] = cell


def _row(table: Table, line: Line, notes: list[int]) -> Row:
    width = len(table.header.cells)
    typed = line.cells[:width] + [""] * (width - len(line.cells))
    cells = _flat(typed)
    for column in notes:
        cells[column] = ""
    return Row(table, line.number, cells, line.merged, typed, line.formulas)


def _read_csv(path: Path, text: str, known: Known) -> Grid:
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
    return Grid(lines)


def _split(text: str, separator: str) -> tuple[list[Line], int]:
    """The rows that hold anything, and the line at which bad quotes stopped them, if any."""
    padding = re.compile(rf'(?<=")[ ]+(?=[{separator}\n]|\Z)')  # which strict reading refuses
    # Where Excel took a whole line for one cell, it saves it in quotes if it holds any.
    whole = re.compile(r'(?m)^"((?:[^"\n]*+""){2,}+[^"\n]*+)";*$')
    text = whole.sub(lambda line: _unquoted(line, separator), text)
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


def _unquoted(line: re.Match[str], separator: str) -> str:
    cells = line[1].replace('""', '"')
    return (
        cells
        if re.search(rf'[{separator}]"[^"]*"(?:[{separator}]|$)|^"[^"]*"[{separator}]', cells)
        else line[0]
    )
