"""`new`: filled files to start from. Each is in `en/` and `fr/`, a table as TOML rows by sheet."""

import os
import tomllib
from pathlib import Path
from typing import NamedTuple

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.files.seals import write_new
from sim.core.files.sheets import book_bytes
from sim.core.language import later, names, say, translated
from sim.reporting.text import terminal

_TABLE, _STUDY = (".xlsx", ".ods", ".csv"), (".toml",)


class Template(NamedTuple):
    french: str  # its name
    holds: str
    endings: tuple[str, ...]  # the usual one first
    command: str  # what to type next


TEMPLATES = {
    "warzone_army": Template(
        "armee_warzone",
        later("A Warzone army: its units, profiles and weapons"),
        _TABLE,
        "run warzone attacker.army={}",
    ),
    "40k_army": Template(
        "armee_40k",
        later("A 40K army: its units, profiles and weapons"),
        _TABLE,
        "run mission attacker.army={} defender.points=1000",
    ),
    "environment": Template(
        "environnement",
        later("The tables of a Warzone environment"),
        _TABLE,
        "run march environment={} level=11..19",
    ),
    "games": Template(
        "parties", later("Recorded games, to check the model against"), _TABLE, "check warzone {}"
    ),
    "map": Template("carte", later("A map for Ombre"), _TABLE, "run ombre map={}"),
    "study": Template(
        "etude", later("A question, and the steps of its report"), _STUDY, "report {}"
    ),
    "scenario": Template("scenario", later("A Warzone scenario of your own"), _STUDY, "report {}"),
}


def new(
    template: str, out: str | os.PathLike[str] | None = None, *, lang: str | None = None
) -> Path:
    """Write a filled file to start from, and give its path. It never replaces a file.

    `template` is warzone_army, 40k_army, environment, games, map, study or scenario. The ending
    of `out` chooses the format: .xlsx, .ods or .csv for a table, and .toml for the last two.
    """
    with language.speaking(lang):
        kind = find(template)
        path = _path(kind, out)
        source = (Path(__file__).parent / language.current() / f"{kind}.toml").read_bytes()
        if TEMPLATES[kind].endings != _STUDY:
            source = book_bytes(path, tomllib.loads(source.decode()), language.french())
    write_new(path, source)
    return path


def find(typed: object) -> str:
    spellings = {own.french: kind for kind, own in TEMPLATES.items()} | {k: k for k in TEMPLATES}
    if found := isinstance(typed, str) and names.find(typed, spellings):
        return spellings[found]
    listed = ", ".join(map(_name, TEMPLATES))
    raise InputError(f"{shown(typed)} is no template; choose from {listed}, then name the file.")


def _name(kind: str) -> str:
    return TEMPLATES[kind].french if language.french() else kind


def _path(kind: str, out: object) -> Path:
    endings = TEMPLATES[kind].endings
    if out is None:
        return Path(_name(kind) + endings[0])
    if not isinstance(out, str | os.PathLike) or Path(out).suffix.lower() not in endings:
        named = os.fspath(out) if isinstance(out, os.PathLike) else out
        raise InputError(
            f"cannot write {shown(named)}: end the name in {', '.join(endings)}.", "out"
        )
    return Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)


def next_command(kind: str, path: Path) -> str:
    name = terminal.typed(str(path))
    return f"sim {TEMPLATES[kind].command.format(name)}{' --lang fr' * language.french()}"


def listing() -> str:
    columns = {
        say("new::template"): [_name(kind) for kind in TEMPLATES],
        say("new::holds"): [translated(own.holds) for own in TEMPLATES.values()],
        say("new::formats"): [" ".join(own.endings) for own in TEMPLATES.values()],
    }
    example = say("sim new warzone_army my_army.xlsx")
    hint = say("To write one, name it, then its file: `{example}`.", example=example)
    return f"{terminal.table(columns, left=len(columns))}\n\n{hint}"
