"""The designer's files in the app's folder, which is the current one. None is ever replaced."""

import os
import re
from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path, PureWindowsPath

from sim.core.errors import InputError, shown
from sim.core.files import seals
from sim.core.files.text import MAX_BYTES, read_bytes
from sim.core.language import later

Check = Callable[[str], object]  # reads the file of that name, or raises the reader's error

_MOST_LISTED = 100
_LONGEST_STEM = 60


def free_name(wanted: Path) -> Path:
    """That name if nothing has it, or else the same with a number."""
    numbered = (wanted.with_stem(f"{wanted.stem} ({number})") for number in count(2))
    return (
        next(n for n in numbered if not os.path.lexists(n)) if os.path.lexists(wanted) else wanted
    )


def plain_name(stem: str, ending: str) -> Path:
    """A name that stays in the folder, and that every system and a sweep's commas allow."""
    stem = re.sub(r"[^\w()'’+ -]+", " ", stem)[:_LONGEST_STEM].strip(" -") or "_"
    return Path(f"_{stem}{ending}" if PureWindowsPath(stem).is_reserved() else stem + ending)


def readable(endings: Collection[str], check: Check) -> list[str]:
    """The files of the folder that this reader takes; of very many, the newest."""
    with os.scandir() as entries:
        files = [
            own for own in entries if Path(own.name).suffix.lower() in endings and own.is_file()
        ]
    files.sort(key=lambda own: own.stat().st_mtime, reverse=True)
    return sorted(own.name for own in files[:_MOST_LISTED] if _passes(check, own.name))


def _passes(check: Check, name: str) -> bool:
    try:
        check(name)
    except InputError:
        return False
    return True


def receive(name: str, size: int, content: bytes, endings: Collection[str], check: Check) -> str:
    """Keep an upload that its reader takes, and give the name that it has in the folder."""
    sent = PureWindowsPath(name)  # which takes both kinds of slash
    if sent.suffix.lower() not in endings:
        raise InputError(
            later(
                "{file} is not of the right kind; send a file that ends in {endings}.",
                file=shown(sent.name),
                endings=", ".join(endings),
            )
        )
    if max(size, len(content)) > MAX_BYTES:
        raise InputError(
            later(
                "{file}: larger than the limit of {most} MB; is it the right file?",
                file=shown(sent.name),
                most=MAX_BYTES // 10**6,
            )
        )
    return keep(plain_name(sent.stem, sent.suffix.lower()), content, check)


def keep(wanted: Path, content: bytes, check: Check) -> str:
    """Write a new file, unless the same one is there already or its reader refuses it."""
    if wanted.is_file() and read_bytes(wanted) == content:
        check(wanted.name)
        return wanted.name
    file = free_name(wanted)
    seals.write_new(file, content)
    try:
        check(file.name)
    except InputError:
        file.unlink()
        raise
    return file.name
