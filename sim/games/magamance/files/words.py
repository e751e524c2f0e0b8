"""The words of army files, in English and French."""

import re
import unicodedata
from functools import cache

from sim.core.experiments.settings import read_data
from sim.core.files.sheets import titles
from sim.core.language import names
from sim.games.magamance.ids import Quality, Skill, is_played
from sim.tabletop.armies.rows import with_common_columns

_WORDS = read_data(__file__, "army_words.toml")
_IDS = {
    group: [rule for rule in known.ids() if is_played(rule, known)]
    for group, known in (("skills", Skill), ("qualities", Quality))
}
_LONGEST = 200  # characters of a name

TITLES = _WORDS["titles"]
title = titles(with_common_columns(TITLES))


@cache
def spellings(group: str) -> dict[str, str]:
    """Each folded spelling of a section of the data file, and its id."""
    section = _WORDS[group]
    own = {} if group.startswith("near_") else {id_: id_ for id_ in section}
    return own | {names.fold(s): id_ for id_, others in section.items() for s in others.split(",")}


def meaning(group: str, text: str) -> str | None:
    found = spellings(group).get(names.fold(text))
    return found or (names.find(text, _IDS[group]) if group in _IDS else None)


def tidy(text: str) -> str:
    """A name on one line, with nothing that a terminal would obey."""
    letters = (letter if letter.isprintable() else " " for letter in text.strip()[:_LONGEST])
    return unicodedata.normalize("NFC", " ".join("".join(letters).split()))


def items(text: str) -> list[str]:
    """The parts of "Heavy 1, Blast (3, or 5)"."""
    parts = re.findall(r"(?:\([^()]*\)|[^,;])+", text)
    return [tidy(part) for part in parts if names.fold(part)]


def singular(text: str) -> str:
    """The form in which "Canons laser" is "canon laser"."""
    return re.sub(r"(?<=[a-z]{3})[sx](?=_|$)", "", names.fold(text))


def multiple(text: str) -> tuple[int | None, str]:
    """How many a name says that there are, if it does: "2x Lascannon", "Heavy Bolter x 2"."""
    if found := re.fullmatch(r"([1-9]\d?) ?[x×]? (.+)", text, re.IGNORECASE):
        return int(found[1]), found[2]
    if found := re.fullmatch(r"(.+) \(?[x×] ?([1-9]\d?)\)?", text, re.IGNORECASE):
        return int(found[2]), found[1]
    if found := re.fullmatch(r"(?:two|deux|pair of|paire de) (.+)", text, re.IGNORECASE):
        return 2, found[1]
    return None, text
