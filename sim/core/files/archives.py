"""Opening zip archives and XML within limits, since a small file can unfold into a huge one."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from sim.core.errors import InputError
from sim.core.language import later
from sim.core.language.foreign import parser_cause

MAX_UNZIPPED = 100_000_000
MAX_MEMBERS = 2000
MAX_DEPTH = 100
MAX_TAGS = 3_000_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_zip(raw: bytes) -> bool:
    return raw.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def damaged(path: Path) -> InputError:
    return InputError(
        later("{file}: damaged or locked; save it again, with no password.", file=path)
    )


def unzip(path: Path, raw: bytes) -> dict[str, bytes]:
    """The files of an archive, by name. `path` is only for messages."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            members = [m for m in archive.infolist() if not m.filename.endswith("/")]
            if len(members) <= MAX_MEMBERS and sum(m.file_size for m in members) <= MAX_UNZIPPED:
                return {member.filename: _extract(archive, member) for member in members}
    except (*_DAMAGE, OverflowError):
        raise damaged(path) from None
    raise InputError(
        later(
            "{file}: more than the limit of {size} MB or {files:,} files once unzipped; is it "
            "the right file?",
            file=path,
            size=MAX_UNZIPPED // 10**6,
            files=MAX_MEMBERS,
        )
    )


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these methods, read with a size, stop at the size that the archive declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def walk_xml(path: Path, raw: bytes) -> Iterator[tuple[bool, Element]]:
    """Each element as it opens (False) and once it is complete (True); the root comes last.

    Tags and attributes lose their namespace.
    """
    if raw.count(b"<") > MAX_TAGS:
        raise InputError(
            later(
                "{file}: more than the limit of {most:,} tags; is it the right file?",
                file=path,
                most=MAX_TAGS,
            )
        )
    depth = 0
    for event, element in _parse(path, raw):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise InputError(
                later(
                    "{file}: nested deeper than the limit of {most}; is it the right file?",
                    file=path,
                    most=MAX_DEPTH,
                )
            )
        if event == "start":
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {name.rpartition("}")[2]: text for name, text in element.items()}
        yield event == "end", element


def _parse(path: Path, raw: bytes) -> Iterator[tuple[str, Element]]:
    try:
        yield from iterparse(io.BytesIO(raw), ("start", "end"))
    except DefusedXmlException:
        raise InputError(
            later("{file}: XML entities are not read; save the file again.", file=path)
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(
            later(
                "{file}: damaged XML ({cause}); save the file again.",
                file=path,
                cause=parser_cause(error),
            )
        ) from None
