"""Saving a result's rows or its plot, without ever losing a designer's own file.

Each file holds a seal, a hash of the rest of it. Only a file whose seal still holds is
replaced: any other is the designer's own, or one that they have edited.
"""

from __future__ import annotations

import hashlib
import io
import os
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sim.core.errors import InputError, shown
from sim.core.files.text import unwritable, write_bytes
from sim.reporting.results.localised import Spoken

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLES, PLOTS, STUDY = (".csv", ".xlsx", ".ods"), (".png", ".svg"), ".toml"
EXPORTS = TABLES + PLOTS
WITH_STUDY = (STUDY, *EXPORTS)  # for a search, whose answer can be played again

_STUDY_SEAL = "# Written by sim, which replaces this file only while it is unedited: "


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def _zip_comment(seal: bytes) -> bytes:
    return len(seal).to_bytes(2, "little") + seal


_PNG_END = _png_chunk(b"IEND", b"")
# For each format: how its writer ends a file, and what takes the place of that end.
_ENDS: dict[str, tuple[bytes, Callable[[bytes], bytes]]] = {
    ".csv": (b"\r\n", lambda seal: seal + b"\r\n"),  # fills the last cell
    ".xlsx": (_zip_comment(b""), _zip_comment),
    ".ods": (_zip_comment(b""), _zip_comment),
    ".png": (_PNG_END, lambda seal: _png_chunk(b"tEXt", b"Comment\0" + seal) + _PNG_END),
    ".svg": (b"", lambda seal: b"<!-- " + seal + b" -->\n"),
}


class Saved(Spoken, ABC):
    """A result that has rows and a plot."""

    _endings: ClassVar[tuple[str, ...]] = EXPORTS

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""

    @abstractmethod
    def plot(self) -> Figure:
        """A matplotlib figure."""

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the rows (.csv, .xlsx, .ods) or the plot (.png, .svg), by the name's ending."""
        from sim.reporting.results import exports

        file = destination(path, self._endings)
        kind, document = ending(file), self.to_dict()
        if kind in TABLES:
            content = exports.spreadsheet(file, document)
        else:
            picture, about = io.BytesIO(), {"Description": exports.description(document)}
            self.plot().savefig(picture, format=kind[1:], metadata=about)
            content = picture.getvalue()
        body = content.removesuffix(_ENDS[kind][0])
        write_bytes(destination(file, [kind]), body + _seal(body, kind))
        return file

    def _repr_html_(self) -> str:
        from sim.reporting.html import display

        return display.result(self)


def ending(out: Any) -> str:
    return Path(out).suffix.lower() if isinstance(out, str | os.PathLike) else ""


def destination(out: Any, endings: Collection[str] = EXPORTS) -> Path:
    """Where a result can go. Call this before a long run too, so that it is not wasted."""
    kind = ending(out)
    if kind not in endings:
        named = os.fspath(out) if isinstance(out, os.PathLike) else out
        raise InputError(
            f"cannot save as {shown(named)}: end the name in {', '.join(endings)}.", "out"
        )
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    if not os.path.isdir(path.parent) or not os.access(path.parent, os.W_OK):  # noqa: PTH112
        raise unwritable(path, OSError(0, "no such folder, or a read-only one"))
    try:
        replaceable = _unedited(path, kind)
    except FileNotFoundError:
        replaceable = not path.is_symlink()
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
    if not replaceable:
        raise InputError(
            f"{path} is your own file, or one that you edited; move it, or choose another --out.",
            "out",
        )
    return path


def sealed_study(body: str) -> str:
    """A study's seal comes first, and explains itself to whoever edits the file."""
    return f"{_STUDY_SEAL}{_digest(body.encode())}\n{body}"


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:12]


def _seal(body: bytes, kind: str) -> bytes:
    return _ENDS[kind][1](f"sim:{_digest(body)}".encode())


def _unedited(path: Path, kind: str) -> bool:
    path.stat()  # raises if there is no such file, or if its name is not a possible one
    if not path.is_file():
        return False
    if kind == STUDY:
        study = path.read_bytes().replace(b"\r\n", b"\n").decode("utf-8-sig", "replace")
        return study == sealed_study(study.partition("\n")[2])
    # Opened for writing too: Windows refuses that while a spreadsheet has the file open.
    with path.open("r+b") as file:
        content = file.read()
    body = content[: -len(_seal(b"", kind))]
    return content[len(body) :] == _seal(body, kind)
