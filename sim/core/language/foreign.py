"""What the system and libraries say, as phrases that have their French."""

import errno

from sim.core.language import later, relayed

_SYSTEM = {
    errno.ENOENT: later("No such file or directory"),
    errno.EISDIR: later("Is a directory"),
    errno.ENOTDIR: later("Not a directory"),
    errno.EEXIST: later("File exists"),
    errno.EACCES: later("Permission denied"),
    errno.EPERM: later("Operation not permitted"),
    errno.EROFS: later("Read-only file system"),
    errno.ENOSPC: later("No space left on device"),
    errno.EDQUOT: later("Disk quota exceeded"),
    errno.EFBIG: later("File too large"),
    errno.ENAMETOOLONG: later("File name too long"),
    errno.ELOOP: later("Too many levels of symbolic links"),
    errno.EIO: later("Input/output error"),
}


def system_cause(error: Exception) -> str:
    """Why a file or folder could not be used. Python refuses some names before the system does."""
    if not isinstance(error, OSError) or not error.strerror:
        return later("bad name")
    return _SYSTEM.get(error.errno or 0, error.strerror)


def parser_cause(error: Exception) -> str:
    """Why JSON or XML could not be parsed. French keeps only the line, which is what helps."""
    line = getattr(error, "lineno", None) or getattr(error, "position", (None,))[0]
    said = later("a syntax error at line {line}", line=line) if line else later("a syntax error")
    return relayed(str(error)[:80], said)
