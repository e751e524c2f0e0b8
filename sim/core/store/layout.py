"""The files of a stored result, and writing one so that no crash leaves half of it."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.files import seals
from sim.core.language import later
from sim.core.language.foreign import system_cause

FORMAT = 1

MANIFEST = "manifest.json"
ANSWER = "answer.json"
LOCK = ".sim-lock"
DRAFT = ".sim-draft"
PART = re.compile(r"tallies-(\d{6,})\.parquet")
TALLIES_ALONE = ("run", "exact")  # the verbs that keep no answer
_PARQUET = b"PAR1"


def is_stored(subject: object) -> bool:
    """Whether a verb was given a result's folder. An experiment's name comes first."""
    if not isinstance(subject, str | os.PathLike) or subject in catalogue.entries():
        return False
    return os.path.isdir(os.path.expanduser(subject))  # noqa: PTH111, PTH112 (never raise)


def part_name(number: int) -> str:
    return f"tallies-{number:06}.parquet"


def parts(folder: Path) -> dict[int, Path]:
    named = {int(m[1]): path for path in folder.iterdir() if (m := PART.fullmatch(path.name))}
    return dict(sorted(named.items()))


def write(path: Path, content: bytes | memoryview) -> None:
    """On the disk, whole, before it has its name. Only the holder of the lock may call this."""
    draft = path.with_name(DRAFT)
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise


def sync_names(folder: Path) -> None:
    """So that a power cut cannot keep a deletion and lose the file that replaced it."""
    with suppress(OSError):  # Windows opens no folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_document(path: Path, document: dict[str, Any]) -> None:
    """One line for each entry: readable, and short with 100,000 cells."""
    whole = seals.STORED_MARK | {"format": FORMAT} | document
    lines = [f" {json.dumps(name)}: {json.dumps(value)}" for name, value in whole.items()]
    write(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def read_document(path: Path) -> dict[str, Any] | None:
    """None if there is no such file of ours."""
    try:
        content = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise InputError(
            later("{path}: cannot be read ({cause}).", path=path, cause=system_cause(error)), "out"
        ) from None
    try:
        document = seals.stored_document(content)
    except ValueError:
        raise damaged(path) from None
    if document is None:
        return None
    if not isinstance(document.get("format"), int):
        raise damaged(path)
    if document["format"] > FORMAT:
        raise InputError(
            later(
                "{folder} is in format {format}, and this sim reads up to format {newest}; upgrade "
                "sim.",
                folder=path.parent,
                format=document["format"],
                newest=FORMAT,
            ),
            "out",
        )
    return document


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """None if the folder holds no result. A manifest that lost its mark is known by its company."""
    stored = read_document(path := folder / MANIFEST)
    if stored is None and (_has_tallies(folder) or (path.exists() and (folder / LOCK).exists())):
        raise damaged(path)
    return stored


def _has_tallies(folder: Path) -> bool:
    with suppress(OSError):
        for path in parts(folder).values():
            with path.open("rb") as file:
                return file.read(len(_PARQUET)) == _PARQUET
    return False


def read_answer(folder: Path) -> dict[str, Any] | None:
    """Of a verb that keeps one. None until it has finished."""
    answer = read_document(path := folder / ANSWER)
    if answer is None and os.path.lexists(path):
        raise damaged(path)
    return answer


def damaged(path: Path) -> InputError:
    return InputError(
        later(
            "{path} is damaged or was edited; restore it, or run again into another folder.",
            path=path,
        ),
        "out",
    )
