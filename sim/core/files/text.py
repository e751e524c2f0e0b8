"""Reading files as people really save them, and writing them whole."""

import errno
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from pathlib import Path
from typing import TypeVar

from sim.core.errors import InputError
from sim.core.language import later
from sim.core.language.foreign import system_cause

MAX_BYTES = 20_000_000
MAX_TEXT_BYTES = 1_000_000  # a study or a map
DRAFTS = ".sim-"  # how the name of a file starts, until it is whole
# What Excel and text editors write in English and French, on Windows and on a Mac.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac-roman"
_CLOCK_TICK = 2  # seconds, on the coarsest file systems

T = TypeVar("T")


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except (OSError, ValueError) as error:
        if _is_held(path, error):
            raise InputError(
                later(
                    "{file}: cannot be read. If it is open in Excel, close it; otherwise, check "
                    "its permissions.",
                    file=path,
                )
            ) from None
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


def _is_held(path: Path, error: Exception) -> bool:
    """Windows denies a file that another program has open, as it denies a protected one."""
    return isinstance(error, PermissionError) and os.path.isfile(path)  # noqa: PTH113 (never raises)


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path, MAX_TEXT_BYTES))


def decode(path: Path, raw: bytes) -> str:
    """The text of a file, with plain line ends."""
    import chardet

    found = chardet.detect(raw, include_encodings=_ENCODINGS.split(), max_bytes=MAX_BYTES)
    text = raw.decode(found["encoding"], "replace") if found["encoding"] else "\0"
    if "\0" in text:
        raise InputError(
            later("{file}: not a text file; save it as plain text, in UTF-8.", file=path)
        )
    return text.rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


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
    elif _is_held(path, error):
        said = later(
            "{file} is open in Excel or another program, or is read-only; close it, or choose "
            "another name.",
            file=path,
        )
    else:
        said = later(
            "{file}: cannot be written ({cause}); choose another place.",
            file=path,
            cause=system_cause(error),
        )
    return InputError(said, "out")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def _draft_in(folder: Path) -> Path:
    # Not `tempfile`: on Windows, it tries name after name in a folder that is not writable.
    return folder / f"{DRAFTS}{secrets.token_hex(4)}"


def try_writing_in(folder: Path) -> None:
    """Raise what writing a file there would raise. On Windows, `os.access` cannot tell."""
    draft = _draft_in(folder)
    draft.open("xb").close()
    draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    """Moved into place whole, so that a full disk never leaves half a file."""
    draft = _draft_in(path.parent)
    try:
        with draft.open("xb") as file:
            file.write(content)
        draft.replace(path)
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
    finally:
        with suppress(OSError, ValueError):
            draft.unlink()
