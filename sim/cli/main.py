"""The program: printing a command line's answer or its error, and ending with the right code.

Little is imported up front, so that `sim --help` answers at once.
"""

import codecs
import errno
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

from sim.cli import parser
from sim.core import language
from sim.core.errors import InputError
from sim.core.language import later
from sim.core.language.foreign import system_cause
from sim.core.version import __version__

_PLAIN = {"\u202f": " ", "\u00a0": " ", "’": "'", "─": "-", "→": ">"}


def answer(words: Sequence[str]) -> str:
    """What a command line prints."""
    with language.speaking(parser.language_of(words)):
        return _answer(words)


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


def _complain(message: str) -> None:
    if isinstance(message, language.Phrase):
        with language.speaking(parser.language_of(sys.argv[1:])):
            message = message.said
    # It may quote a file's name, in which a terminal must find nothing to obey.
    harmless = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", message)
    with suppress(OSError):  # nobody may be listening, and the exit code must still be ours
        print("sim:", harmless, file=sys.stderr, flush=True)


def _print(said: str) -> None:
    try:
        print(said, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:  # as in `sim run march > rows.txt`, on a full disk
        if error.errno == errno.EINVAL:  # which is how Windows tells of a closed pipe
            raise BrokenPipeError from None
        _complain(later("the output cannot be written ({cause}).", cause=system_cause(error)))
        os._exit(2)  # a normal exit would try to write it again


def main() -> None:
    codecs.register_error("plainer", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainer")
    try:
        _print(answer(sys.argv[1:]))
    except InputError as error:
        _complain(error.said)
        sys.exit(2)
    except KeyboardInterrupt:
        _complain(later("interrupted."))
        os._exit(130)  # a thread may be deep in the compiler, which a normal exit would wait for
    except BrokenPipeError:  # as in `sim rules march | head`
        os._exit(0)
