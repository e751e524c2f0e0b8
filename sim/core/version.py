"""Which `sim` this is."""

import hashlib
import re
from functools import cache
from pathlib import Path

__version__ = "0.2.0"

# What only asks or shows. Any other file counts, since adding up two engines is the worse mistake.
_DECIDES_NOTHING = re.compile(
    r"""(cli|verbs|reporting|french|core/language|core/verb)\b
    | games/\w+/(__init__|english|french|viewer|starters|notebooks|controls|kit|findings)\b
    | games/\w+/tools/(verbs|\w+_verb|\w+_result)\b""",
    re.VERBOSE,
)
_CODE_AND_DATA = (".py", ".toml", ".txt", ".csv", ".json", ".npy", ".npz")


@cache
def engine_version(package: Path = Path(__file__).parents[1]) -> str:
    """The version, with a digest of the code and tables that decide a trial.

    Trials of two engines are never added up, and nobody has to remember to raise a number.
    """
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.glob("*/**/*.*")):
        if name.endswith(_CODE_AND_DATA) and not _DECIDES_NOTHING.match(name):
            digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{__version__}+{digest.hexdigest()[:10]}"
