"""The files that a result can be saved as."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sim.core.errors import InputError, shown
from sim.core.files import seals
from sim.core.language import later

TABLES, PLOTS, STUDY = (".csv", ".xlsx", ".ods"), (".png", ".svg"), ".toml"
EXPORTS = TABLES + PLOTS
WITH_STUDY = (STUDY, *EXPORTS)  # for a search, whose answer can be played again
# Whoever types one of these, or a slip for one, would be surprised by a folder of that name.
_OTHER_FILES = """
7z bmp cvs db doc docx dot eps feather fods gif gz heic htm html ipynb jpeg jpg js json jsonl md
numbers odg odp odt ots pages parquet pdf pickle pkl pps ppt pptx ps py rar rtf sql sqlite tar tex
text tif tiff toml tsv txt webp xl xlam xls xlsb xlsm xlst xlt xltx xlx xlxs xml xsl xslx yaml yml
zip
"""
PAGES = (".html", ".htm")
WITH_PAGE = (*EXPORTS, *PAGES)


def ending(out: Any) -> str:
    return Path(out).suffix.lower() if isinstance(out, str | os.PathLike) else ""


def names_a_file(out: str | os.PathLike[str]) -> bool:
    """By its ending. A folder that exists, or a name that ends in a slash, is a folder."""
    if os.fspath(out).endswith(("/", os.sep)) and ending(out) not in EXPORTS:
        return False
    other = ending(out)[1:] in _OTHER_FILES.split() and not os.path.isdir(out)  # noqa: PTH112 (never raises)
    return other or ending(out) in EXPORTS


def destination(out: Any, endings: Collection[str] = EXPORTS) -> Path:
    """Where a result can go. Call this before a long run too, so that it is not wasted."""
    kind = ending(out)
    if kind not in endings:
        named = os.fspath(out) if isinstance(out, os.PathLike) else out
        raise InputError(
            later(
                "cannot save as {named}: end the name in {choices}.",
                named=shown(named),
                choices=", ".join(endings),
            ),
            "out",
        )
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    seals.check(path)
    return path
