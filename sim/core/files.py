"""Reading text files as people really save them, and writing them whole."""

import codecs
import tempfile
from pathlib import Path

from sim.core.errors import InputError

MAX_TEXT_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16, UTF-32 or Windows-1252 file, with plain line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "bad name"
        raise InputError(f"{path}: cannot be read ({cause}); check the path.") from None
    if len(raw) > MAX_TEXT_BYTES:
        raise InputError(f"{path}: larger than the limit of 1 MB; is it the right file?")
    try:
        text = raw.decode(_encoding(raw))
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path}: not a text file; save it as plain text, in UTF-8.")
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


def unwritable(path: Path, error: Exception) -> InputError:
    cause = getattr(error, "strerror", None) or "bad name"
    return InputError(f"{path}: cannot be written ({cause}); choose another --out.", "out")


def write_text(path: Path, text: str) -> None:
    try:
        # Moved into place whole, so that a full disk never leaves half a file.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
