"""Reading a command line into a verb, its words and its options; and the help."""

import argparse
import re
from collections.abc import Sequence
from keyword import iskeyword
from typing import Any, NamedTuple

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue
from sim.core.language import later, names, relayed, say, translated
from sim.core.verb import Verb
from sim.verbs.table import VERBS


class Request(NamedTuple):
    verb: Verb
    words: Sequence[str]
    options: dict[str, Any]  # those that were given, as the verb's function takes them
    json: bool
    passed_on: Sequence[str]


class _Once(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, into: argparse.Namespace, *given: object
    ) -> None:
        if getattr(into, self.dest) is not None:
            raise InputError(later("--{option} is given twice; keep one.", option=self.dest))
        setattr(into, self.dest, given[0])


def parse(line: Sequence[str]) -> Request:
    name, words = _verb(line[0]), list(line[1:])
    verb = VERBS[name]
    own = words.index("--") if verb.passes_on and "--" in words else len(words)
    _refuse_mistyped_options(name, words[:own])
    read = _read(name, words[:own])
    options = {
        option.name.replace("-", "_") + "_" * iskeyword(option.name): value
        for option in verb.options
        if (value := getattr(read, option.name)) is not None
    }
    return Request(verb, read.words, options, read.json, words[own + 1 :])


def _read(name: str, words: Sequence[str]) -> argparse.Namespace:
    try:
        read, unknown = _parser(name).parse_known_intermixed_args(words)
    except argparse.ArgumentError as error:  # the only two faults that these options can have
        flag = error.argument_name
        switches = [f"--{option.name}" for option in VERBS[name].options if not option.value]
        if flag in ("--json", "-h/--help", *switches):
            cause = relayed(str(error), later("{flag} takes no value", flag=flag))
        else:
            cause = relayed(str(error), later("{flag} needs a value", flag=flag))
    else:
        if not unknown:
            return read
        cause = later("unrecognized arguments: {words}", words=" ".join(unknown))
    raise InputError(later("{cause}; see `sim {verb} --help`.", cause=cause, verb=name))


def _verb(typed: str) -> str:
    name = typed.lower()
    if name in VERBS:
        return name
    if name.endswith(".toml") or name in catalogue.entries():
        raise InputError(later("put a verb before {typed}, such as run.", typed=shown(typed)))
    if not (guess := names.nearest(name, VERBS)):
        raise InputError(later("unknown verb {name}; `sim --help` lists them.", name=shown(name)))
    raise InputError(
        later("unknown verb {name}; did you mean {guess}?", name=shown(name), guess=guess)
    )


def _parser(name: str) -> argparse.ArgumentParser:
    verb = VERBS[name]
    usage = f"sim {name} {verb.words} [options]"
    parser = argparse.ArgumentParser(
        f"sim {name}",
        usage,
        translated(verb.answers),
        allow_abbrev=False,
        add_help=False,
        exit_on_error=False,
    )
    parser.add_argument("-h", "--help", action="help", help=say("show this help"))
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    for option in verb.options:
        takes: dict[str, Any] = {"action": "store_true", "default": None}
        if option.value:
            takes = {"action": "append" if option.repeated else _Once, "metavar": option.value}
        meaning = translated(option.meaning)
        parser.add_argument(f"--{option.name}", dest=option.name, help=meaning, **takes)
    parser.add_argument(
        "--lang", metavar="en|fr", help="English or French / anglais ou français", action=_Once
    )
    parser.add_argument("--json", action="store_true", help=say("print one JSON document"))
    return parser


def _refuse_mistyped_options(name: str, words: Sequence[str]) -> None:
    verb = VERBS[name]
    options = {option.name: option.value for option in verb.options}
    flags = [f"--{option}" for option in (*options, "lang", "json", "help")]
    for word in words:
        flag = word.partition("=")[0]
        if re.match(r"--\w", flag) and flag not in flags:
            keyed = (
                later(" A key takes no dashes: write key=value.") if "key=" in verb.words else ""
            )
            raise InputError(
                later(
                    "{name} has no option {flag}; its options are {choices}.{keyed}",
                    name=name,
                    flag=shown(flag),
                    choices=", ".join(flags),
                    keyed=keyed,
                )
            )
        if "=" in word and flag in options:
            raise InputError(
                later(
                    "{flag} is an option; write --{flag} {value}.",
                    flag=flag,
                    value=options[flag],
                )
            )
        if "=" in word and flag == "lang":
            raise InputError(later("lang is an option; write --lang fr."))


def overview() -> str:
    verbs = [f"  {name:<12} {translated(verb.answers)}" for name, verb in VERBS.items()]
    examples = ["report", *(line for game in catalogue.games().values() for line in game.examples)]
    parts = [
        say("usage: sim VERB EXPERIMENT|study.toml [key=value ...] [options]"),
        say("A Monte Carlo balance simulator for three French wargame supplements."),
        "\n".join([say("verbs:"), *verbs]),
        "\n".join([say("examples:"), *(f"  sim {line}" for line in examples)]),
        say(
            "a,b,c and 11..19 (or 500..1500:250) sweep a key. `sim VERB --help` gives a "
            "verb's options."
        ),
    ]
    return "\n\n".join(parts) + "\nEn français : ajoutez --lang fr." * (not language.french())


def language_of(words: Sequence[str]) -> str | None:
    """Read before the rest, since it words the help and any error."""
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word.partition("=")[0] == "--lang":
            return word.partition("=")[2] or following
    return None
