"""A weapon's modifiers by range, in one cell or in a column for each band."""

import re
from itertools import pairwise

from sim.core.errors import shown
from sim.core.files.sheets import Row, is_nothing, read_number
from sim.core.language import later
from sim.games.warzone.files.words import BAND_COLUMNS
from sim.games.warzone.keys.base import BANDS

TIMES = re.compile(r"([-+−–±]?\d{1,3}) ?\(?[x×*] ?([1-9])\)?", re.IGNORECASE)  # as in "11 (x2)"

_LENGTH = re.compile(r"""\d ?(?:["”]|''|pas|ps|po|in|cm)""", re.IGNORECASE)
_HIGHEST_USUAL = 5  # modifier
_NEVER_A_MODIFIER = 8  # at the end of a rising list


def read_ranges(row: Row, name: str, warnings: list[str]) -> str:
    """As the key `ranges` has them."""
    row = row.as_typed("ranges", *BAND_COLUMNS)
    row.refuse_mishaps("ranges")
    text, column = row.text("ranges"), "ranges"
    if not text and (given := [own for own in BAND_COLUMNS if row.text(own)]):
        parts, column = [row.read(own, _read_modifier, "x") for own in BAND_COLUMNS], given[-1]
        text = "/".join(map(row.text, given))
    elif "/" in text or is_nothing(text):
        parts = row.read(column, lambda cell: [_read_modifier(p.strip()) for p in cell.split("/")])
    else:
        return row.read(column, lambda cell: _flat(cell, name, warnings))
    numbers = [int(part.partition("(")[0]) for part in parts if part != "x"]
    if _LENGTH.search(text) or (_rise_like_distances(numbers) and "+" not in text):
        cause = later(
            "{text} looks like distances. Give the modifier to TIR up to 6, 12, 24, 36 and 48 pas, "
            "each in a column with that title, or give only the longest range.",
            text=shown(text),
        )
        raise row.error(cause, column)
    if (highest := max(numbers, default=0)) > _HIGHEST_USUAL:
        warnings.append(
            later(
                "{name} has {modifier:+} to TIR, which is unusual. Ranges hold modifiers, and not "
                "distances or scores to hit.",
                name=shown(name),
                modifier=highest,
            )
        )
    return "/".join(parts)


def _rise_like_distances(numbers: list[int]) -> bool:
    rising = len(numbers) > 1 and all(near < far for near, far in pairwise(numbers))
    return rising and numbers[0] >= 0 and numbers[-1] >= _NEVER_A_MODIFIER


def _flat(text: str, name: str, warnings: list[str]) -> str:
    """Of a plain range. In a CSV or XLS file, it may be all that is left of -3/-1."""
    reach = read_number(text)
    divided = later(
        "A spreadsheet takes modifiers such as -3/-1 for a division; give each band its own "
        "column, titled 6 pas, 12 pas and so on."
    )
    if not 3 <= reach <= BANDS[-1] or text[0] == "+":
        cause = later(
            "expected modifiers, or a range of 3 to {most} pas, not {text}. {divided}",
            most=BANDS[-1],
            text=shown(text),
            divided=divided,
        )
        raise ValueError(cause)
    bands = [end for start, end in zip((0, *BANDS), BANDS, strict=False) if start < reach]
    said = later(
        "{name} has no modifiers by range, so it fires at ±0 up to {reach} pas.",
        name=shown(name),
        reach=bands[-1],
    )
    warnings += [said, *[divided] * (reach < BANDS[0] and not _LENGTH.search(text))]
    return "/".join("0" * len(bands))


def _read_modifier(text: str) -> str:
    if is_nothing(text) or text.lower() in ("x", "×"):
        return "x"
    times = TIMES.fullmatch(text)
    modifier = (times[1] if times else text).removeprefix("±").removeprefix("+/-")
    return str(read_number(modifier, whole=True)) + (f"(x{times[2]})" if times else "")
