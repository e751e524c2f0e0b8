"""The files that hold the French: `sim/french/` for shared code, and `french/` in each game.

They are read on first use, so that English pays nothing for them.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sim.core.language import grammar

PACKAGE = Path(__file__).parents[2]


def paths(stem: str = "*") -> list[Path]:
    patterns = (f"french/{stem}.toml", f"games/*/french/{stem}.toml")
    return [path for pattern in patterns for path in sorted(PACKAGE.glob(pattern))]


def _parse(path: Path) -> dict[str, Any]:
    import tomllib  # here, since `sim --help` imports this module

    return tomllib.loads(path.read_text("utf-8"))


_read = cache(_parse)


@cache
def catalogue(section: str = "") -> dict[str, str]:
    """The French of every message, or of a `[section]` of ids, from all the files."""
    files = map(_read, paths())
    if section:
        return {k: v for file in files for k, v in file.get(section, {}).items()}
    return {k: v for file in files for k, v in file.items() if isinstance(v, str)}


@cache
def english(section: str) -> dict[str, str]:
    """The English words for a `[section]` of ids."""
    return {k: v for file in _english() for k, v in file.get(section, {}).items()}


@cache
def _english() -> list[dict[str, Any]]:
    paths = [PACKAGE / "english.toml", *sorted(PACKAGE.glob("games/*/english.toml"))]
    return [_parse(path) for path in paths]


def matching(entries: Mapping[str, str], id_: str) -> tuple[str, tuple[str, ...]]:
    """The entry for an id, or "", and what its * (an id) and # (a number) stand for."""
    for pattern in [id_] if id_ in entries else (own for own in entries if {*own} & {*"*#"}):
        shape = re.escape(pattern).replace(r"\*", r"([^.]+)").replace(r"\#", r"(\d+)")
        if found := re.fullmatch(shape, id_):
            return entries[pattern], found.groups()
    return "", ()


@cache
def _names(section: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths("names"):
        for id_, entry in _read(path).get(section, {}).items():
            found.setdefault(id_, []).extend([entry] if isinstance(entry, str) else entry)
    return found


def shown_name(id_: str) -> grammar.Noun | None:
    """The first name of an id under `[names]`, or its name under `[labels]`."""
    entries = _names("names").get(id_) or _names("labels").get(id_)
    return grammar.noun(entries[0]) if entries else None


def typed_names(id_: str) -> list[str]:
    """What can be typed for an id: each of its `[names]`, without its article."""
    return [grammar.noun(entry).bare for entry in _names("names").get(id_, ())]


def has_several_meanings(id_: str) -> bool:
    """Whether some kind of thing has a name of its own for this id, as in "Ground.wood"."""
    return any(own.endswith(f".{id_}") for own in _names("names"))
