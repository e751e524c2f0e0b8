"""Telling what sim wrote from a designer's own files, which it never replaces.

A file that sim may have to write again holds a seal: a hash of the rest of it, in a place that
its format ignores. It is replaced only while that seal holds. A template is there to be edited,
so it has no seal and `write_new` replaces nothing. A stored result grows, so its documents only
carry a mark.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from sim.core.errors import InputError
from sim.core.files.text import try_writing_in, unwritable, write_bytes
from sim.core.language import later

ODDS = "odds"  # a kind of file that its name's ending does not tell
STORED_MARK = {"kind": "sim result"}


def _digest(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest()[:12].encode()


class _Seal(Protocol):
    def added(self, content: bytes) -> bytes: ...

    def holds(self, content: bytes) -> bool: ...


class _AtTheEnd(NamedTuple):
    plain_end: bytes  # how the format's writer ends a file
    sealed_end: Callable[[bytes], bytes]  # what takes its place, given the seal

    def _end(self, body: bytes) -> bytes:
        return self.sealed_end(b"sim:" + _digest(body))

    def added(self, content: bytes) -> bytes:
        body = content.removesuffix(self.plain_end)
        return body + self._end(body)

    def holds(self, content: bytes) -> bool:
        body = content[: -len(self._end(b""))]
        return content[len(body) :] == self._end(body)


class _OnTheFirstLine(NamedTuple):
    """A comment, which explains itself to whoever opens the file to edit it."""

    opening: bytes

    def added(self, content: bytes) -> bytes:
        warning = b", which replaces this file only while it is unedited: "
        return self.opening + warning + _digest(content) + b"\n" + content

    def holds(self, content: bytes) -> bool:
        # An editor or git may change the line ends, or add a byte-order mark, unasked.
        plain = content.replace(b"\r\n", b"\n").decode("utf-8-sig", "replace").encode()
        return plain == self.added(plain.partition(b"\n")[2])


class _InTheMetadata:
    """A notebook's seal covers its cells' text alone, since Jupyter saves a run by itself."""

    def _of_cells(self, notebook: Any) -> str:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
        return _digest(json.dumps(cells).encode()).decode()

    def added(self, content: bytes) -> bytes:
        notebook = json.loads(content)
        notebook["metadata"]["sim_seal"] = self._of_cells(notebook)
        return (json.dumps(notebook, ensure_ascii=False, indent=1) + "\n").encode()

    def holds(self, content: bytes) -> bool:
        try:
            notebook = json.loads(content)
            seal = notebook["metadata"].get("sim_seal")
            return self._of_cells(notebook) in ([seal] if seal else _NOTEBOOKS_OF_0_1.split())
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return False


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def _zip_comment(comment: bytes) -> bytes:
    return len(comment).to_bytes(2, "little") + comment


def _markup_comment(comment: bytes) -> bytes:
    return b"<!-- " + comment + b" -->\n"


_PNG_END = _png_chunk(b"IEND", b"")
_SEALS: dict[str, _Seal] = {
    ".csv": _AtTheEnd(b"\r\n", lambda seal: seal + b"\r\n"),  # fills the last cell
    **dict.fromkeys((".xlsx", ".ods"), _AtTheEnd(_zip_comment(b""), _zip_comment)),
    ".png": _AtTheEnd(_PNG_END, lambda seal: _png_chunk(b"tEXt", b"Comment\0" + seal) + _PNG_END),
    **dict.fromkeys((".svg", ".html", ".htm", ".md"), _AtTheEnd(b"", _markup_comment)),
    ".toml": _OnTheFirstLine(b"# Written by sim"),
    ODDS: _OnTheFirstLine(b"# Fitted by sim"),
    ".ipynb": _InTheMetadata(),
}

# Release 0.1 gave its pages and its odds a mark with no hash, so an edit to them cannot be seen.
_MARKS_OF_0_1 = {
    **dict.fromkeys((".html", ".htm"), rb'<meta name="sim-report" content="\{[^"]*\}">'),
    ODDS: rb"\A# Written by `sim fit \w+`\.",
}
# It left no mark on the notebooks that it copied. These are their seals, in English and French.
_NOTEBOOKS_OF_0_1 = """
a9791a700d77 518a0defd0f8 993b86719a58 73ae3cfb0ab0 d277b922cf31 f9df37bb44d5
148d3f79cba7 a7e036e3227b 79b392d86983 55af1c1886f6 ea173e43d3e0 ac8ea591ffcb
a51266a0720f caeb6c012132 79502a149883 25f8dc932315 e9b355f6469d d27884af12a9
"""


def is_unedited(path: Path, kind: str | None = None) -> bool:
    """Whether this file is as sim wrote it. Its `kind` is its name's ending, unless given."""
    try:
        return path.is_file() and _holds(path.read_bytes(), kind or path.suffix.lower())
    except (OSError, ValueError):
        return False


def _holds(content: bytes, kind: str) -> bool:
    mark = _MARKS_OF_0_1.get(kind)
    return _SEALS[kind].holds(content) or bool(mark and re.search(mark, content))


def check(path: Path, kind: str | None = None) -> None:
    """Refuse what `write` would refuse. Call this before a long run, so that it is not wasted."""
    try:
        try_writing_in(path.parent)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        raise unwritable(path, OSError(0, later("no such folder, or a read-only one"))) from None
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
    try:
        path.lstat()
        if is_unedited(path, kind):
            # Windows refuses this while a spreadsheet has the file open.
            path.open("r+b").close()
            return
    except FileNotFoundError:
        return
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
    raise InputError(
        later(
            "{file} is your own file, or one that you edited; move it, or choose another --out.",
            file=path,
        ),
        "out",
    )


def write(path: Path, content: bytes | str, kind: str | None = None) -> None:
    """Seal a file and write it whole, unless that would replace a designer's work."""
    check(path, kind)
    raw = content.encode(errors="replace") if isinstance(content, str) else content
    write_bytes(path, _SEALS[kind or path.suffix.lower()].added(raw))


def write_new(path: Path, content: bytes) -> None:
    """Write a file with no seal. None is ever replaced, not even one that appears meanwhile."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise InputError(
            later("{file} already exists; move it, or choose another name.", file=path), "out"
        ) from None
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
    try:
        write_bytes(path, content)
    except InputError:
        path.unlink()
        raise


def stored_document(content: bytes) -> dict[str, Any] | None:
    """A stored result's JSON document, or None if it has no mark. A damaged one is a ValueError."""
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if STORED_MARK["kind"].encode() in content[:200]:
            raise ValueError from error
        return None
    marked = isinstance(document, dict) and STORED_MARK.items() <= document.items()
    return document if marked else None
