"""Telling the rows that sum up a table from those that belong to it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from math import isclose

from sim.core.files.sheets.cells import is_nothing, read_number
from sim.core.files.sheets.table import Row, Table, letters
from sim.core.language import later, names

_SUMS = "total|totals|totaux|tot|subtotal|sum|somme|cumul"
_LABEL = re.compile(
    rf"(?:(?:sous|sub|grand|ss?)_)?(?:{_SUMS}|mean|average|moyennes?|mediane?|bilan)"
    r"(?:_(?:general|generale|points|pts|armee|army|des?_.*|[0-9_]+(?:pts|points)?))?"
)
_WITHIN_A_LABEL = re.compile(rf"(?:^|_)(?:{_SUMS}|moyenne|average|resultat|result)(?:_|$)")
# These may as well be names, as Max is.
_SUMMARY = re.compile(
    r"(?:m(?:ax|in)(?:i|imum)?|moy|avg|ecart_type|stdev|nb|nbre|nbval|nombre|count|number|effectifs?"
    r"|ensemble|victoires|wins|taux|rate|budget|reste|restants?|remaining|limite?|points|pts|cout"
    r"|cost|s_t|σ+)(?:_|$)"
)
_GATHERS = re.compile(r"(?:SUM|SUBTOTAL|AVERAGE|COUNT|MEDIAN|MIN|MAX|STDEV)[\w.]*\((.*)\)", re.I)
_LIKE_A_NUMBER = re.compile(r"[-+−–]? ?[\d.,](?:[eE]-|[^-/:])*+")  # wording a refusal is slow
_ROUNDING = 0.051  # of a mean that was saved with one decimal

_Numbers = dict[int, float]  # by column


def is_a_total(cells: Sequence[str], of_anything: bool = False) -> bool:
    """By its first cell. With `of_anything`, "Total Alpha" and "Alpha (total)" are totals too."""
    first = names.fold(next((cell for cell in cells if cell), ""))
    return bool(_LABEL.fullmatch(first) or (of_anything and _WITHIN_A_LABEL.search(first)))


def totalled(label: str) -> str:
    """The folded name of what it is a total of: "Sous-total Alpha" gives "alpha"."""
    rest, found = _WITHIN_A_LABEL.subn("_", names.fold(label))
    return re.sub(r"^_*(?:(?:sous|sub|s|de|des|du|d)_+)*|_+$", "", rest) if found else ""


def is_a_summary(label: str) -> bool:
    """Such as Max, Budget or "Number of games", if its row lacks what the others have."""
    return bool(_SUMMARY.match(names.fold(label))) or is_a_total([label], of_anything=True)


def without_totals(table: Table, of_names: bool = False) -> list[str]:
    """Take a table's totals, subtotals and means out of its rows, with a warning for each.

    In a table `of_names`, a row may hold next to nothing, and Max is somebody.
    """
    found = _labelled(table)
    found |= unlabelled_totals(table, found)
    if not of_names:
        found |= _summaries(table.rows, found)
    table.rows = [row for row in table.rows if row.line not in found]
    return [
        later("The row at {place} is a total, so it is left out.", place=table.where(line))
        for line in sorted(found)
    ]


def _labelled(table: Table) -> set[int]:
    def is_labelled(row: Row) -> bool:
        label = next(filter(_is_a_word, row.cells), "")
        if not is_a_total([label], of_anything=True):
            return False
        return is_a_total(row.cells) or all(own == label for own in filter(_is_a_word, row.filled))

    return {row.line for row in table.rows if is_labelled(row)}


def _summaries(rows: list[Row], totals: Collection[int]) -> set[int]:
    """Rows that lack what most have: if they are labelled so, or close the table with a label."""
    plain = [row.cells for row in rows if row.line not in totals]
    columns = enumerate(zip(*plain, strict=True))
    usual = [at for at, cells in columns if 2 * sum(map(bool, cells)) > len(plain)]
    found: set[int] = set()
    foot: list[int] = []  # the last rows, from one that has such a label, or no word at all
    for row in rows:
        gaps = [at for at in usual if not row.cells[at]]
        words = list(filter(_is_a_word, row.cells)) if gaps else []
        figures = any(_number(cell) is not None for cell in row.cells) if gaps else False
        total = figures and is_a_total(words, of_anything=True)
        labelled = figures and not total and len(words) in (1, 2) and is_a_summary(words[0])
        if total or (labelled and (len(gaps) > 1 or len(words) == 1)):
            found.add(row.line)
        if len(gaps) < 2 and not (labelled or total or row.line in totals):
            foot = []
        elif foot or labelled or (len(gaps) > 1 and not words and gaps[0] == usual[0]):
            foot.append(row.line)
    return found | set(foot)


def unlabelled_totals(table: Table, labelled: Collection[int] = ()) -> set[int]:
    """The lines of rows that a formula gathers from their column, or whose figures add up."""
    found = {row.line for row in table.rows if gathers(row)}
    rows = [row for row in table.rows if row.line not in found and row.line not in labelled]
    known = set(table.columns.values())
    bare = {row.line for row in rows if not any(_is_a_word(row.cells[at]) for at in known)}
    if not bare or len(rows) < 2:
        return found
    # A total is known by a gap where every other row has something, such as a name or a date.
    gaps = []
    for at, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
        of_words = 2 * sum(map(_is_a_word, cells)) >= sum(map(bool, cells)) > 0
        has = _is_a_word if of_words else bool
        gaps.append(frozenset(row.line for row in rows if not has(row.cells[at])))
        known -= {at} if of_words else set()
    numbers = {
        row.line: {at: n for at in known if (n := _number(row.cells[at])) is not None}
        for row in rows
    }
    gaps = [lines for lines in set(gaps) if 0 < 2 * len(lines) <= len(rows)]
    for lines in gaps:
        if lines <= bare and _add_up(numbers, lines):
            found |= lines
    # With no such gap, one sum could be chance: a third game may last as long as the first two.
    last = rows[-1].line
    signs = sum(map(bool, numbers[last].values())) + any(last in lines for lines in gaps)
    if last in bare and len(rows) > 2 and signs > 1 and _add_up(numbers, {last}, means=False):
        found.add(last)
    return found


def gathers(row: Row, columns: Collection[str] = ()) -> bool:
    """Whether a formula sums up its own column: any, or one of these."""
    for id_, at in row.table.columns.items() if row.formulas else ():
        if columns and id_ not in columns:
            continue
        if call := _GATHERS.fullmatch(row.formulas.get(at, "")):
            own = re.escape(letters(at))
            plain = re.sub(r"\[\.([^\]]*)\]", r"\1", call[1]).replace("$", "").replace(":.", ":")
            # An Excel table's row of totals names its column, and a row's own sum has #This Row.
            if re.search(rf"(?<![\w!.]){own}\d*:{own}\d*\b|^\d+,\w*\[[^#@\[\]]+\]$", plain):
                return True
    return False


def _add_up(numbers: dict[int, _Numbers], totals: Collection[int], means: bool = True) -> bool:
    """Whether each of these rows sums all the others, or those since the last of them."""
    everything, block = _Columns(), _Columns()
    for line, own in numbers.items():
        if line not in totals:
            everything.add(own)
    for line, own in numbers.items():
        if line not in totals:
            block.add(own)
        elif block.give(own, means) or everything.give(own, means):
            block = _Columns()
        else:
            return False
    return True


class _Columns:
    def __init__(self) -> None:
        self.sums: _Numbers = {}
        self.counts = Counter[int]()

    def add(self, numbers: _Numbers) -> None:
        for at, number in numbers.items():
            self.sums[at] = self.sums.get(at, 0) + number
            self.counts[at] += 1

    def give(self, numbers: _Numbers, means: bool) -> bool:
        def is_mean(at: int, number: float) -> bool:
            # A whole number may well be a row's own, and the mean too.
            telling = means and number % 1 != 0
            return telling and isclose(number, self.sums[at] / self.counts[at], abs_tol=_ROUNDING)

        if not any(numbers.values()) or not numbers.keys() <= self.sums.keys():
            return False
        exact = [at for at, n in numbers.items() if isclose(n, self.sums[at]) or is_mean(at, n)]
        usual = [at for at, n in numbers.items() if isclose(n, self.sums[at] / self.counts[at])]
        others = usual if means else []
        return any(numbers[at] for at in exact) and {*exact, *others} == numbers.keys()


@lru_cache(maxsize=4096)
def _number(text: str) -> float | None:
    try:
        return read_number(text) if _LIKE_A_NUMBER.fullmatch(text) else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def _is_a_word(text: str) -> bool:
    return not is_nothing(text) and _number(text) is None
