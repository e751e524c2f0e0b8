"""Keys that take an id or a file. The file is read once, and what it held travels with its name."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from sim.core.errors import shown
from sim.core.files.text import until_edited
from sim.core.language import later

T = TypeVar("T")

_FILE = re.compile(r"[/\\]|\.\w")


class Loaded(str, Generic[T]):
    """A file's name as it was typed, with what was read from it."""

    content: T
    digest: str  # of the content's repr, so saving the file again does not change it

    @classmethod
    def of(cls, name: str, content: Any, digest: str) -> Self:
        made = cls(name)
        made.content, made.digest = content, digest
        return made


def id_or_file(read: Callable[[Path], Any]) -> Callable[[object], str]:
    """A key's validator. An id has no ending and no slash, and its experiment checks it."""

    @until_edited
    def load(path: Path) -> tuple[Any, str]:
        content = read(path)
        return content, hashlib.sha256(ascii(content).encode()).hexdigest()[:16]

    def validate(value: object) -> str:
        if not isinstance(value, str | os.PathLike):
            raise ValueError(later("expected a name or a file, not {value}.", value=shown(value)))
        if isinstance(value, Loaded) or (isinstance(value, str) and not _FILE.search(value)):
            return value
        name = os.fsdecode(value)
        if re.fullmatch(r"\w+\.\.\w+", name) and not os.path.exists(name):  # noqa: PTH110 (never raises)
            raise ValueError(later("only numbers take a range; list the values with commas"))
        return Loaded.of(name, *load(Path(os.path.expanduser(name))))  # noqa: PTH111 (never raises)

    return validate
