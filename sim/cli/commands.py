"""Each verb of the command line: from its parsed words to the text that it prints."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from keyword import iskeyword
from pathlib import Path
from typing import Any, Protocol

import sim
from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue, keys
from sim.core.experiments.provenance import key_rows
from sim.core.experiments.study import Study, open_study
from sim.core.experiments.sweep import is_sweep
from sim.core.language import say, translated
from sim.core.running.work import Stopped
from sim.core.store.layout import is_stored
from sim.core.version import __version__
from sim.reporting.text import terminal
from sim.verbs import playing


class _Answer(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


def _study(arguments: Namespace) -> Study:
    if not arguments.words or (
        "=" in arguments.words[0] and not arguments.words[0].endswith(".toml")
    ):
        raise InputError(f"name an experiment ({', '.join(catalogue.entries())}) or a study file.")
    study = open_study(arguments.words[0])
    language.prefer(study.options.lang)
    values: dict[str, str] = {}
    sweep: dict[str, str] = {}
    for word in arguments.words[1:]:
        typed, equals, value = word.partition("=")
        if not equals:
            raise InputError(f"expected key=value with no spaces, not {shown(word)}.")
        key = keys.find_key(study.base, typed)
        if key.name in values | sweep:
            raise InputError(f"{key.name} is given twice; keep one, or sweep it as {key.name}=a,b.")
        (sweep if is_sweep(key, value) else values)[key.name] = value
    return study.override(values, sweep)


def _options(arguments: Namespace) -> dict[str, Any]:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    given = {name + "_" * iskeyword(name): value for name, value in given.items()}
    return {name: value for name, value in given.items() if name not in ("words", "json")}


def _of_a_study(verb: Callable[..., _Answer]) -> Callable[[Namespace], str]:
    def command(arguments: Namespace) -> str:
        return _printed(verb(_study(arguments), **_options(arguments)), arguments)

    return command


def _tool(name: str) -> Callable[..., _Answer]:
    """One of the designer's tools. They load on first use, so that `run` does not wait for them."""
    return lambda *studies, **options: getattr(sim, name)(*studies, **options)


def _files_and_keys(arguments: Namespace) -> tuple[list[str], list[str]]:
    """The words after the first: those that name a file, and those that set a key."""
    files = [w for w in arguments.words[1:] if "=" not in w or os.path.isfile(w)]  # noqa: PTH113
    return files, [word for word in arguments.words[1:] if word not in files]


def _printed(answer: _Answer, arguments: Namespace) -> str:
    if arguments.json:
        return json.dumps(answer.to_dict())
    out = getattr(arguments, "out", None)
    saved = [language.say("Saved as {file}.", file=terminal.spelled(out))] if out else []
    return "\n".join([str(answer), *saved])


def _open(page: Path) -> str:
    return say("Open {address}", address=page.resolve().as_uri())


def _show(arguments: Namespace) -> str:
    if len(arguments.words) != 1:
        raise InputError("show takes one folder, which --out wrote: sim show my-run.")
    stored = playing.load(arguments.words[0])
    if arguments.out is not None:
        stored.save(arguments.out)
    return _printed(stored, arguments)


def _compare(arguments: Namespace) -> str:
    if any(map(is_stored, arguments.words)):
        return _printed(sim.compare(*arguments.words, **_options(arguments)), arguments)
    files, settings = _files_and_keys(arguments)
    studies = [_study(Namespace(words=[*arguments.words[:1], *settings]))]
    studies += [_study(Namespace(words=[file, *settings])) for file in files]
    return _printed(sim.compare(*studies, **_options(arguments)), arguments)


def _check(arguments: Namespace) -> str:
    files, settings = _files_and_keys(arguments)
    if len(files) != 1:
        raise InputError("check takes an experiment and one file: sim check march games.csv.")
    study = _study(Namespace(words=[arguments.words[0], *settings]))
    return _printed(sim.check(study, files[0], **_options(arguments)), arguments)


def _replay(arguments: Namespace) -> str:
    options = _options(arguments)
    out = options.pop("out", None)
    replay = playing.replay(_study(arguments), **options)
    said = str(replay) if out is None else _open(replay.save(out))
    return json.dumps(replay.to_dict()) if arguments.json else said


def _army(arguments: Namespace) -> str:
    if len(arguments.words) != 1:
        raise InputError("army takes one file, in quotes if its name has spaces: sim army my.rosz.")
    return _printed(playing.army(arguments.words[0]), arguments)


def _list(arguments: Namespace) -> str:
    if arguments.words:
        raise InputError("list takes no name; `sim rules EXPERIMENT` describes one experiment.")
    rows = catalogue.rows()
    if arguments.json:
        return json.dumps({"version": __version__, "experiments": rows})
    columns = {
        say("experiment"): [row["experiment"] for row in rows],
        say("rules::game"): [row["game"] for row in rows],
        say("one trial"): [translated(row["trial"]) for row in rows],
    }
    return terminal.table(columns, left=3)


def _rules(arguments: Namespace) -> str:
    experiment = _study(arguments).cells()[0].experiment
    rows = key_rows(experiment)
    if arguments.json:
        return json.dumps({"experiment": experiment.name, "version": __version__, "keys": rows})
    return terminal.keys(rows)


def _report(arguments: Namespace) -> str:
    from sim.verbs.pages import is_a_study, report

    own = bool(arguments.words) and is_a_study(arguments.words[0])
    index = report(*([_study(arguments)] if own else arguments.words), **_options(arguments))
    if arguments.json:
        return json.dumps({"version": __version__, "index": str(index)})
    return _open(index)


def _new(arguments: Namespace) -> str:
    from sim.verbs.starters import templates

    if not arguments.words and arguments.out is None:
        rows = [
            {"template": k, "holds": t.holds, "formats": t.endings}
            for k, t in templates.TEMPLATES.items()
        ]
        document = {"version": __version__, "templates": rows}
        return json.dumps(document) if arguments.json else templates.listing()
    files = arguments.words[1:] + [arguments.out] * (arguments.out is not None)
    if not arguments.words or len(files) > 1:
        raise InputError("new takes a template and one file: sim new warzone_army my_army.xlsx.")
    path = templates.new(arguments.words[0], *files)
    command = templates.next_command(templates.find(arguments.words[0]), path)
    if arguments.json:
        return json.dumps({"version": __version__, "file": str(path), "next": command})
    said = language.say(
        "Wrote {file}. Make it your own, then type:", file=terminal.spelled(str(path))
    )
    return f"{said}\n\n    {command}"


def _lab(arguments: Namespace) -> str:
    if len(arguments.words) > 1:
        raise InputError("lab takes one folder; put a name that has spaces in quotes.")
    from sim.verbs.lab import jupyter

    folder = Path(os.path.expanduser(next(iter(arguments.words), "lab")))  # noqa: PTH111
    copied = jupyter.copy_notebooks(folder)
    said = language.say(
        "Your notebooks are in {folder}. Ctrl-C, twice, closes the lab.",
        folder=terminal.spelled(str(folder.resolve())),
    )
    print(said, file=sys.stderr, flush=True)
    jupyter.serve(folder, arguments.jupyter)
    if arguments.json:
        return json.dumps({"version": __version__, "folder": str(folder), "copied": copied})
    return language.say("The lab is closed.")


COMMANDS: dict[str, Callable[[Namespace], str]] = {
    "run": _of_a_study(playing.run),
    "exact": _of_a_study(playing.exact),
    "replay": _replay,
    "fit": _of_a_study(playing.fit),
    "compare": _compare,
    "tune": _of_a_study(_tool("tune")),
    "curve": _of_a_study(_tool("curve")),
    "sensitivity": _of_a_study(_tool("sensitivity")),
    "price": _of_a_study(_tool("price")),
    "check": _check,
    "rank": _of_a_study(playing.rank),
    "advise": _of_a_study(playing.advise),
    "report": _report,
    "army": _army,
    "new": _new,
    "show": _show,
    "lab": _lab,
    "list": _list,
    "rules": _rules,
}


def perform(verb: str, arguments: Namespace) -> str:
    try:
        return COMMANDS[verb](arguments)
    except Stopped as stop:
        print(_printed(stop.so_far, Namespace(json=arguments.json)), flush=True)
        raise
