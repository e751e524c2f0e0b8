"""Compiled code on disk, under its fingerprint.

The cache is only ever a saving: what cannot be read or written is compiled.
"""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

_TURN_SECONDS = 240  # after which the other process is taken to be stuck
_KEEP_SECONDS = 14 * 24 * 3600


def folder() -> Path:
    return Path(os.environ.get("SIM_CACHE_DIR") or platformdirs.user_cache_dir("sim")) / "compiled"


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def read(name: str) -> bytes | None:
    """A damaged file counts as missing: loading damaged machine code would crash the process."""
    path = folder() / name
    try:
        data = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        if time.time() - path.stat().st_mtime > _KEEP_SECONDS / 2:
            path.touch()  # what is in use is not swept
    return data[:-4] if data[:-4] and data[-4:] == _checksum(data[:-4]) else None


def write(name: str, data: bytes) -> None:
    with suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        (folder() / name).write_bytes(data + _checksum(data))


def is_writable() -> bool:
    write("probe", b"probe")
    return read("probe") is not None


@contextmanager
def turn(name: str, wait: bool = True) -> Iterator[bool]:
    """Of the processes that want the same code, one compiles it, and the others read its work.

    Gives False if another has the turn, and this one was not to `wait`.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        mine = True
        try:
            stack.enter_context(FileLock(folder() / f"{name}.lock", timeout=_TURN_SECONDS * wait))
        except Timeout:
            mine = wait
        except (OSError, NotImplementedError):
            pass
        yield mine


def sweep() -> None:
    """Delete what has not been used for long."""
    with suppress(OSError):
        for path in folder().rglob("*"):
            if path.is_file() and time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                path.unlink()
