"""The words of army files, in English and French."""

import re
import unicodedata
from functools import cache, lru_cache

from sim.core.experiments.settings import read_data
from sim.core.files.sheets import titles
from sim.core.language import names
from sim.games.magamance.ids import Quality, Skill
from sim.tabletop.armies.rows import with_common_columns

_WORDS = read_data(__file__, "army_words.toml")
_IDS = {"skills": Skill.ids(), "qualities": Quality.ids()}
_LONGEST = 200  # characters of a name
_MODE = re.compile(r" ?(?:\(| [-–:] ).*")
_NUMBERS = {
    word: number
    for number, both in enumerate(_WORDS["numbers"], 1)
    for word in both.lower().split(", ")
}

TITLES = _WORDS["titles"]
title = titles(with_common_columns(TITLES))


@cache
def spellings(group: str) -> dict[str, str]:
    """Each folded spelling of a section of the data file, and its id."""
    section = _WORDS[group]
    own = {} if group.startswith("near_") else {id_: id_ for id_ in section}
    return own | {names.fold(s): id_ for id_, others in section.items() for s in others.split(",")}


@lru_cache(maxsize=4096)
def meaning(group: str, text: str) -> str | None:
    found = spellings(group).get(names.fold(text))
    return found or (names.find(text, _IDS[group]) if group in _IDS else None)


@cache
def _pattern(group: str) -> re.Pattern[str]:
    spelled = "|".join(map(singular, _WORDS["within"][group].split(",")))
    return re.compile(f"(?:^|_)(?:{spelled})(?:_|$)")


@lru_cache(maxsize=4096)
def mentions(group: str, text: str) -> bool:
    """Whether one of a group's words is in the text, as "Bunker" is in "Imperial Bunkers"."""
    return bool(_pattern(group).search(singular(text)))


def skills(text: str) -> list[str]:
    """The special rules that a name stands for. "Frag and Krak Grenades" is two."""
    if found := meaning("skills", text):
        return [found]
    if mentions("grenade", text) and not mentions("launcher", text):
        kinds = ("assault_grenades", "krak_grenades", "defensive_grenades")
        return [kind for kind in kinds if mentions(kind, text)]
    return [gear for gear in ("melta_bombs", "smoke_launchers") if mentions(gear, text)]


@lru_cache(maxsize=4096)
def mount(text: str) -> str | None:
    """The "bike" or "steed" that it names: "Combat Bike with Bolter" is one, "Bike Gun" none."""
    head = singular(re.split(r" (?:with|w/|avec) |[(,]", text, flags=re.IGNORECASE)[0])
    first, last = head.partition("_")[0], head.rpartition("_")[2]
    for kind in ("bike", "steed"):
        if mentions(kind, last) or mentions(f"french_{kind}", first):
            return kind
    return None


def without_mode(name: str) -> str:
    """Of "Missile launcher (frag)"."""
    return _MODE.sub("", name)


def first_number(text: str) -> int | None:
    """Of "10 models" or "Two - Top Hatch"."""
    if found := re.match(r"\d{1,3}", text):
        return int(found[0])
    parts = names.fold(text).split("_")
    numbers = (int(part[:3]) if part.isdecimal() else _NUMBERS.get(part) for part in parts)
    return next((number for number in numbers if number is not None), None)


def tidy(text: str) -> str:
    """A name on one line, with nothing that a terminal would obey."""
    letters = (letter if letter.isprintable() else " " for letter in text.strip()[:_LONGEST])
    return unicodedata.normalize("NFC", " ".join("".join(letters).split()))


def items(text: str) -> list[str]:
    """The parts of "Heavy 1, Blast (3, or 5)"."""
    parts = re.findall(r"(?:\([^()]*\)|[^,;])+", text)
    return [tidy(part) for part in parts if names.fold(part)]


@lru_cache(maxsize=4096)
def singular(text: str) -> str:
    """The form in which "Canons laser" is "canon laser"."""
    return re.sub(r"(?<=[a-z]{3})[sx](?=_|$)", "", names.fold(text))


def multiple(text: str) -> tuple[int | None, str]:
    """How many a name says that there are, if it does: "2x Lascannon", "Heavy Bolter x 2"."""
    if found := re.fullmatch(r"([1-9]\d?) ?[x×]? (.+)", text, re.IGNORECASE):
        return int(found[1]), found[2]
    if found := re.fullmatch(r"(.+) \(?[x×] ?([1-9]\d?)\)?", text, re.IGNORECASE):
        return int(found[2]), found[1]
    if found := re.fullmatch(r"(?:a )?(?:pair of|paire de) (.+)", text, re.IGNORECASE):
        return 2, found[1]
    word, _, rest = text.partition(" ")
    if rest and (number := _NUMBERS.get(word.lower(), 0)) > 1:
        return number, rest
    return None, text
