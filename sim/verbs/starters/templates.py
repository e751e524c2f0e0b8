"""`new`: filled files to start from. A game keeps each as TOML, a table as rows by sheet."""

import os
import tomllib
from pathlib import Path

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue
from sim.core.experiments.offers import STUDY_ENDINGS, Starter
from sim.core.files.seals import write_new
from sim.core.files.sheets import book_bytes
from sim.core.language import later, names, say, translated
from sim.reporting.text import terminal


def starters() -> dict[str, Starter]:
    return {name: offer.load() for name, offer in catalogue.offers("starters").items()}


def new(
    template: str, out: str | os.PathLike[str] | None = None, *, lang: str | None = None
) -> Path:
    """Write a filled file to start from, and give its path. It never replaces a file.

    `sim new` lists the templates. The ending of `out` chooses the format: .xlsx, .ods or .csv for a
    table, and .toml for a study.
    """
    with language.speaking(lang):
        kind = find(template)
        path = _path(kind, out)
        source = content(kind, path)
    write_new(path, source)
    return path


def content(kind: str, path: Path) -> bytes:
    """In the current language, and in the format that the name's ending asks for."""
    folder = catalogue.offers("starters")[kind].game.folder / "starters"
    source = (folder / language.current() / f"{kind}.toml").read_bytes()
    if starters()[kind].endings == STUDY_ENDINGS:
        return source
    return book_bytes(path, tomllib.loads(source.decode()), language.french())


def usual_name(kind: str) -> str:
    return _name(kind) + starters()[kind].endings[0]


def find(typed: object) -> str:
    spellings = {own.french: kind for kind, own in starters().items()} | {k: k for k in starters()}
    if found := isinstance(typed, str) and names.find(typed, spellings):
        return spellings[found]
    listed = ", ".join(map(_name, starters()))
    raise InputError(
        later(
            "{typed} is no template; choose from {listed}, then name the file.",
            typed=shown(typed),
            listed=listed,
        )
    )


def _name(kind: str) -> str:
    return starters()[kind].french if language.french() else kind


def _path(kind: str, out: object) -> Path:
    endings = starters()[kind].endings
    if out is None:
        return Path(usual_name(kind))
    if not isinstance(out, str | os.PathLike) or Path(out).suffix.lower() not in endings:
        named = os.fspath(out) if isinstance(out, os.PathLike) else out
        raise InputError(
            later(
                "cannot write {named}: end the name in {choices}.",
                named=shown(named),
                choices=", ".join(endings),
            ),
            "out",
        )
    return Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)


def next_command(kind: str, path: Path) -> str:
    name = terminal.typed(str(path))
    return f"sim {starters()[kind].command.format(name)}{' --lang fr' * language.french()}"


def example() -> str:
    """A command that writes the first template."""
    kind, first = next(iter(starters().items()))
    return say("sim new {template} my_file{ending}", template=_name(kind), ending=first.endings[0])


def listing() -> str:
    columns = {
        say("new::template"): [_name(kind) for kind in starters()],
        say("new::holds"): [translated(own.holds) for own in starters().values()],
        say("new::formats"): [" ".join(own.endings) for own in starters().values()],
    }
    hint = say("To write one, name it, then its file: `{example}`.", example=example())
    return f"{terminal.table(columns, left=len(columns))}\n\n{hint}"
