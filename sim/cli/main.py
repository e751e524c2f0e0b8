"""The program: printing a command line's answer or its error, and ending with the right code.

Little is imported up front, so that `sim --help` answers at once.
"""

import codecs
import io
import os
import re
import sys
from collections.abc import Sequence

from sim.cli import parser
from sim.core import language
from sim.core.errors import InputError
from sim.core.version import __version__

_PLAIN = {"\u202f": " ", "\u00a0": " ", "’": "'", "─": "-", "→": ">"}


def answer(words: Sequence[str]) -> str:
    """What a command line prints."""
    with language.speaking(parser.language_of(words)):
        try:
            return _answer(words)
        except InputError as error:
            if not language.french():
                raise
            from sim.cli import french

            raise InputError(french.error(str(error)), error.key) from None


def _answer(words: Sequence[str]) -> str:
    if not words or words[0] in ("-h", "--help", "help"):
        return parser.overview()
    if words[0].partition("=")[0] == "--lang":  # given before the verb
        return _answer(words[1 if "=" in words[0] else 2 :])
    if words[0] == "--version":
        return f"sim {__version__}"
    request = parser.parse(words)
    from sim.cli import commands

    return commands.perform(request)


def _plainer(error: UnicodeError) -> tuple[str, int]:
    """A terminal that lacks ± or a narrow space still gets its figures."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_PLAIN.get(letter, "?") for letter in lacking), error.end


def _print(said: str) -> None:
    try:
        print(said, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:  # as in `sim run march > rows.txt`, on a full disk
        print(f"sim: the output cannot be written ({error.strerror}).", file=sys.stderr, flush=True)
        os._exit(2)  # a normal exit would try to write it again


def main() -> None:
    codecs.register_error("plainer", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainer")
    try:
        _print(answer(sys.argv[1:]))
    except InputError as error:
        # It may quote a file's name, in which a terminal must find nothing to obey.
        print("sim:", re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(error)), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("sim: interrupted.", file=sys.stderr, flush=True)
        os._exit(130)  # a thread may be deep in the compiler, which a normal exit would wait for
    except BrokenPipeError:  # as in `sim rules march | head`
        os._exit(0)
