"""Which `sim` this is."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.2.0"

_ONLY_SHOWS = ("cli", "french", "notebooks", "reporting")


@cache
def engine_version() -> str:
    """The version, with a digest of the code and tables that decide a trial.

    Trials of two engines are never added up, and nobody has to remember to raise a number.
    """
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.glob("*/**/*.*")):
        only_shows = name.startswith(_ONLY_SHOWS) or "/french/" in name
        if name.endswith((".py", ".toml", ".txt")) and not only_shows:
            digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{__version__}+{digest.hexdigest()[:10]}"
