"""Reading the text of one cell. A ValueError names the cause, and its caller the place."""

import re
import unicodedata
from functools import lru_cache

from sim.core.errors import shown
from sim.core.files.sheets.mishaps import date_parts, mishap
from sim.core.language import later, names

_TRUE = ("true", "yes", "y", "x", "1", "vrai", "oui", "o")
_FALSE = ("false", "no", "n", "0", "faux", "non")
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d{0,20})?|\.\d{1,20})(?:e[-+]?\d{1,2})?")
_UNIT = re.compile(r"""(?<=\d) ?(?:\+|["”“]{1,2}|['’′]{2}|pas|ps|po|pouces?|in|pts?\.?|points?)$""")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """Without control characters, but for tabs and line ends."""
    return _INVISIBLE.sub("", re.sub("[\v\f]", " ", text))


@lru_cache(maxsize=4096)  # a table says the same things again and again
def clean(text: str) -> str:
    """A cell with no stray space, nothing invisible, and none of the marks that keep it as text."""
    lines = visible(text).splitlines()
    text = "\n".join(" ".join(words) for line in lines if (words := line.split()))
    if text.startswith(("'", '="')):
        text = re.sub(r"""^'(?=[-=+@\d])|^="([^"]*)"$""", r"\1", text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def is_nothing(text: str) -> bool:
    """An empty cell, or what people write to say that there is nothing."""
    if not text.strip("-–—−/ "):
        return True
    # #N/A is what a formula gives when it fails.
    return text[0] != "#" and names.fold(text) in ("none", "aucun", "aucune", "neant", "n_a")


def is_dash(text: str) -> bool:
    """What a profile prints for none. "n/a" may as well mean unknown."""
    return bool(text) and not text.strip("-–—−/ ")


def read_switch(text: str) -> bool:
    word = names.fold(re.sub(r"^([01])[.,]0*$", r"\1", text))
    if word not in _TRUE + _FALSE or text[0] in "-−":
        raise _unexpected(later("yes or no (or 1 or 0)"), text)
    return word in _TRUE


def read_number(text: str, whole: bool = False) -> float:
    """Read 1500, 1 500, 0.45, 0,45, 45%, 3+, 24" or 25 pts."""
    if len(text) < 16 and text.isascii() and text.isdigit():
        return int(text) if whole else float(text)
    plain = _UNIT.sub("", unicodedata.normalize("NFKC", text).lower())
    bare = re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))|(?<!\d) | (?!\d)", "", re.sub("[−–]", "-", plain))
    percent, bare = bare.endswith("%"), bare.removesuffix("%")
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}", bare)
    if grouped and (whole or grouped[1] == ","):
        raise ValueError(
            later(
                "{text} can be read in two ways; write {whole} or {fraction:g}.",
                text=shown(text),
                whole=bare.replace(grouped[1], ""),
                fraction=float(bare.replace(",", ".")),
            )
        )
    if not _NUMBER.fullmatch(bare := bare.replace(",", ".")):
        raise _unexpected(later("a number"), text)
    value = float(bare) / (100 if percent else 1)
    if whole and value % 1:
        raise _unexpected(later("a whole number"), text)
    return int(value) if whole else value


def read_span(text: str) -> tuple[int, int]:
    """Read 4, 1-6, 1 à 6 or 1 to 6, up to 20, even once a spreadsheet has made a date of it."""
    plain = unicodedata.normalize("NFKC", text).lower()
    if found := re.fullmatch(r"(?:de |from )?(\d{1,3}) ?(?:[-–—−/àa]|to|\.\.) ?(\d{1,3})", plain):
        return int(found[1]), int(found[2])
    if found := re.fullmatch(r"(\d{1,3})(?:[.,]0{1,2})?", plain):
        return int(found[1]), int(found[1])
    if not (parts := date_parts(text)):
        raise _unexpected(later("a number or a range such as 1 to 6"), text)
    if len(parts) == 3:
        year = parts.pop() % 100
        if 13 <= year <= 20 and 1 in parts:  # 7-15 became July 2015
            parts = [max(parts), year]
    return min(parts), max(parts)  # whichever the spreadsheet took for the month


def _unexpected(expected: str, text: str) -> ValueError:
    said = {"expected": expected, "text": shown(text)}
    return ValueError(mishap(text) or later("expected {expected}, not {text}; mend it.", **said))
