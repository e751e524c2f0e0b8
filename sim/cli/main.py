"""Reading the command line, and ending with the right exit code.

Little is imported up front, so that `sim --help` answers at once.
"""

import argparse
import codecs
import difflib
import io
import os
import re
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue
from sim.core.language import say, translated
from sim.core.version import __version__


class _Verb(NamedTuple):
    answers: str
    words: str  # what follows the verb
    options: tuple[str, ...]


_STUDY = "EXPERIMENT|study.toml [key=value ...]"
_PLAYING = ("trials", "seed", "threads", "scheduler")
_SAMPLING = ("trials", "precision", *_PLAYING[1:])

_VERBS = {
    "run": _Verb("How often, and how much? Sampled, with intervals.", _STUDY, _SAMPLING),
    "exact": _Verb(
        "The same with no sampling error, for small experiments.", _STUDY, ("scheduler",)
    ),
    "replay": _Verb(
        "What happened in one trial, roll by roll?", _STUDY, ("seed", "trial", "out", "scheduler")
    ),
    "compare": _Verb(
        "What does this change do? Each later variant less the first.",
        "EXPERIMENT|study.toml [other.toml ...] [key=a,b ...], or DIR [DIR ...]",
        _SAMPLING,
    ),
    "tune": _Verb(
        "Which value brings a metric to its target?",
        _STUDY,
        ("vary", "target", "tolerance", "out", *_SAMPLING),
    ),
    "curve": _Verb(
        "Which edits to an environment's tables make its levels even steps?",
        _STUDY,
        ("metric", "from", "to", "wanted", "tolerance", "out", *_SAMPLING),
    ),
    "sensitivity": _Verb(
        "Which rules, rulings and stand-ins move a metric most?",
        _STUDY,
        ("metric", "keys", *_SAMPLING),
    ),
    "price": _Verb(
        "What is a figure, a mine or +1 armour worth in army points?",
        _STUDY,
        ("side", "items", *_PLAYING),
    ),
    "check": _Verb(
        "Do these recorded games agree with the model?",
        "EXPERIMENT|study.toml games.csv [key=value ...]",
        _SAMPLING,
    ),
    "rank": _Verb(
        "Which strategy is best, and can it be exploited?",
        _STUDY,
        (*_SAMPLING, "strategies", "field"),
    ),
    "advise": _Verb("Which action now gives the best chance of winning?", _STUDY, _PLAYING),
    "fit": _Verb("Fit a season's fast odds to played battles.", _STUDY, (*_PLAYING, "out")),
    "army": _Verb("What was read from an army list, and what is not played?", "FILE", ()),
    "new": _Verb("A filled spreadsheet or study to start from.", "[TEMPLATE [FILE]]", ("out",)),
    "report": _Verb(
        "Write the reports as HTML, or that of your own study.",
        "[NAME ...] | study.toml [key=value ...]",
        ("out", *_SAMPLING),
    ),
    "lab": _Verb("Open the notebooks and their sliders in JupyterLab.", "[DIR]", ()),
    "show": _Verb("A result that --out stored.", "DIR", ()),
    "list": _Verb("The experiments.", "", ()),
    "rules": _Verb("Every key, with its value, meaning and origin.", _STUDY, ()),
}

_OPTIONS = {
    "trials": ("N", "trials per cell: 1000000, 1e6 or 1M"),
    "precision": ("P", "stop each cell once its rates are within ±P; --trials is then a cap"),
    "seed": ("S", "the same seed gives the same figures (default: drawn and printed)"),
    "threads": ("N", "default: all cores"),
    "scheduler": ("ADDRESS", "play on the Dask cluster at this address"),
    "trial": ("N", "which trial, from 0 (default: 0)"),
    "strategies": ("A,B,...", "which to rank (default: all)"),
    "field": ("A[,B,C]", "the opponents to find the best reply to (default: the best quick one)"),
    "vary": ("KEY=LOW..HIGH", "or KEY=a,b,c; give it again for each other key"),
    "target": ("METRIC=VALUE", "or even, for equal wins; give it again for each other metric"),
    "tolerance": ("T", "how near to a target counts as reached"),
    "metric": ("METRIC", "which metric"),
    "from": ("VALUE", "the metric at level 19 (default: as it is)"),
    "to": ("VALUE", "the metric at level 11 (default: as it is)"),
    "wanted": ("A,B,...", "or the metric at each level, from 19 to 11"),
    "side": ("SIDE", "who gets the items (default: the first side)"),
    "items": ("A,B,...", 'such as elite, sandbags, armour, mines or "4 flyer" (default: all)'),
    "keys": ("A,B,...", "only these keys or groups, such as rulings (default: every rule)"),
    "out": ("PATH", "where to write"),
}
_EXPORT = "NAME.csv, .xlsx or .ods for the rows; NAME.png or .svg for the plot"
_STORED = "; a folder to store the result, and resume it"
# The verbs that give rows, and what else their --out takes.
_EXPORTING = {
    **dict.fromkeys(("run", "exact", "compare", "sensitivity"), _STORED),
    **dict.fromkeys(("price", "check", "rank", "advise"), _STORED),
    **dict.fromkeys(("tune", "curve"), "; NAME.toml for the answer, as a study; or a folder"),
    "show": "",
}
_REPEATED = ("vary", "target")
_PLAIN = {"\u202f": " ", "\u00a0": " ", "’": "'", "─": "-", "→": ">"}

_EXAMPLES = """\
  sim report
  sim run survival environment=jungle level=15 --trials 100M
  sim run march environment=desert,arctic level=11..19 squad.survival=0,3
  sim exact conquest building=bunker attempt=3
  sim compare march night=false,true
  sim tune march environment=desert --vary level=11..19 --target firepower=0.7
  sim rank ombre
  sim replay hazard hazard=avalanche --seed 7 --trial 41"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`.")


class _Once(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, into: argparse.Namespace, *given: object
    ) -> None:
        if getattr(into, self.dest) is not None:
            raise InputError(f"--{self.dest} is given twice; keep one.")
        setattr(into, self.dest, given[0])


def _guess(typed: str, known: Sequence[str]) -> str:
    return difflib.get_close_matches(typed[:100], known, n=1, cutoff=0)[0]


def _parse(name: str, words: Sequence[str]) -> argparse.Namespace:
    verb = _VERBS[name]
    usage = f"sim {name} {verb.words} [options]"
    parser = _Parser(
        f"sim {name}", usage, translated(verb.answers), allow_abbrev=False, add_help=False
    )
    parser.add_argument("-h", "--help", action="help", help=say("show this help"))
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    options = [*dict.fromkeys([*verb.options, *["out"] * (name in _EXPORTING)])]
    for option in options:
        value, meaning = _OPTIONS[option]
        meaning = translated(meaning)
        if option == "out" and name in _EXPORTING:
            meaning = translated(_EXPORT) + translated(_EXPORTING[name])
        action: Any = "append" if option in _REPEATED else _Once
        parser.add_argument(f"--{option}", metavar=value, help=meaning, action=action)
    parser.add_argument(
        "--lang", metavar="en|fr", help="English or French / anglais ou français", action=_Once
    )
    parser.add_argument("--json", action="store_true", help=say("print one JSON document"))
    flags = [f"--{option}" for option in (*options, "lang", "json", "help")]
    for word in words:
        flag = word.partition("=")[0]
        if re.match(r"--\w", flag) and flag not in flags:
            keyed = " A key takes no dashes: write key=value." * ("key=" in verb.words)
            raise InputError(
                f"{name} has no option {shown(flag)}; its options are {', '.join(flags)}.{keyed}"
            )
        if "=" in word and flag in options:
            raise InputError(f"{flag} is an option; write --{flag} {_OPTIONS[flag][0]}.")
        if "=" in word and flag == "lang":
            raise InputError("lang is an option; write --lang fr.")
    return parser.parse_intermixed_args(words)


def _help() -> str:
    verbs = [f"  {name:<12} {translated(verb.answers)}" for name, verb in _VERBS.items()]
    parts = [
        say("usage: sim VERB EXPERIMENT|study.toml [key=value ...] [options]"),
        say("A Monte Carlo balance simulator for three French wargame supplements."),
        "\n".join([say("verbs:"), *verbs]),
        "\n".join([say("examples:"), _EXAMPLES]),
        say(
            "a,b,c and 11..19 (or 500..1500:250) sweep a key. `sim VERB --help` gives a "
            "verb's options."
        ),
    ]
    return "\n\n".join(parts) + "\nEn français : ajoutez --lang fr." * (not language.french())


def _language(words: Sequence[str]) -> str | None:
    """Read before the rest, since it words the help and any error."""
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word.partition("=")[0] == "--lang":
            return word.partition("=")[2] or following
    return None


def answer(words: Sequence[str]) -> str:
    """What a command line prints."""
    with language.speaking(_language(words)):
        try:
            return _answer(words)
        except InputError as error:
            if not language.french():
                raise
            from sim.cli import french

            raise InputError(french.error(str(error)), error.key) from None


def _answer(words: Sequence[str]) -> str:
    if not words or words[0] in ("-h", "--help", "help"):
        return _help()
    if words[0].partition("=")[0] == "--lang":  # given before the verb
        return _answer(words[1 if "=" in words[0] else 2 :])
    if words[0] == "--version":
        return f"sim {__version__}"
    name = words[0].lower()
    if name not in _VERBS:
        if name.endswith(".toml") or name in catalogue.entries():
            raise InputError(f"put a verb before {shown(words[0])}, such as run.")
        raise InputError(f"unknown verb {shown(name)}; did you mean {_guess(name, list(_VERBS))}?")
    own = list(words).index("--") if name == "lab" and "--" in words else len(words)
    arguments = _parse(name, words[1:own])
    if name == "lab":
        arguments.jupyter = words[own + 1 :]
    from sim.cli import commands

    del arguments.lang
    return commands.perform(name, arguments)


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
