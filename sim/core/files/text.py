"""Reading files as people really save them, and writing them whole."""

import codecs
import errno
import tempfile
import time
from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path
from typing import TypeVar

from sim.core.errors import InputError
from sim.core.language import later
from sim.core.language.foreign import system_cause

MAX_BYTES = 20_000_000
MAX_TEXT_BYTES = 1_000_000  # a study or a map
_CLOCK_TICK = 2  # seconds, on the coarsest file systems

T = TypeVar("T")


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = system_cause(error)
        raise InputError(
            later("{file}: cannot be read ({cause}); check the path.", file=path, cause=cause)
        ) from None
    if len(raw) > limit:
        raise InputError(
            later(
                "{file}: larger than the limit of {most} MB; is it the right file?",
                file=path,
                most=limit // 10**6,
            )
        )
    return raw


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path, MAX_TEXT_BYTES))


def decode(path: Path, raw: bytes) -> str:
    """The text of a UTF-8, UTF-16, UTF-32 or Windows-1252 file, with plain line ends."""
    try:
        text = raw.decode(_encoding(raw))
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(
            later("{file}: not a text file; save it as plain text, in UTF-8.", file=path)
        )
    return text.rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in raw[:2]:
        return "utf-16-be" if raw[0] == 0 else "utf-16-le"
    try:
        raw.decode()
    except UnicodeError:
        return "cp1252"
    return "utf-8-sig"


def until_edited(read: Callable[[Path], T]) -> Callable[[Path], T]:
    """Decorates a reader, so that each cell of a sweep does not parse the same file again."""

    @lru_cache(maxsize=64)
    def remembered(path: Path, stamp: object) -> T:
        return read(path)

    @wraps(read)
    def reader(path: Path) -> T:
        try:
            seen = path.stat()
        except (OSError, ValueError):
            return read(path)
        # Two edits within one tick of the clock have the same date.
        fresh = abs(time.time() - seen.st_mtime) < _CLOCK_TICK and hash(read_bytes(path))
        stamp = seen.st_ino, seen.st_size, seen.st_mtime_ns, seen.st_ctime_ns, fresh
        return remembered(path, stamp)

    return reader


def unwritable(path: Path, error: Exception) -> InputError:
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        said = later("{file}: cannot be written, as the disk is full; make room.", file=path)
    else:
        said = later(
            "{file}: cannot be written ({cause}); choose another place.",
            file=path,
            cause=system_cause(error),
        )
    return InputError(said, "out")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def write_bytes(path: Path, content: bytes) -> None:
    try:
        # Moved into place whole, so that a full disk never leaves half a file.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(content)
            draft.replace(path)
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
