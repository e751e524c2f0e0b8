"""From a command line that was read to the text that it prints.

Most verbs take one study and print their result. The table of verbs names the other commands.
"""

import json
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any

from sim.cli.parser import Request
from sim.cli.words import files_and_keys, read_study
from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.language import later, say, translated
from sim.core.running.work import Stopped
from sim.core.store.layout import is_stored
from sim.core.version import __version__
from sim.reporting.text import terminal


def perform(request: Request) -> str:
    command = pkgutil.resolve_name(request.verb.command) if request.verb.command else _of_a_study
    try:
        return command(request)
    except Stopped as stop:
        print(_printed(stop.so_far, request._replace(options={})), flush=True)
        raise


def _of_a_study(request: Request) -> str:
    return _printed(request.verb.load()(read_study(request.words), **request.options), request)


def _printed(answer: Any, request: Request) -> str:
    if request.json:
        return json.dumps(answer.to_dict())
    out = request.options.get("out")
    saved = [language.say("Saved as {file}.", file=terminal.spelled(out))] if out else []
    return "\n".join([str(answer), *saved])


def _open(page: Path) -> str:
    return say("Open {address}", address=page.resolve().as_uri())


def show(request: Request) -> str:
    if len(request.words) != 1:
        raise InputError(later("show takes one folder, which --out wrote: sim show my-run."))
    stored = request.verb.load()(request.words[0])
    if "out" in request.options:
        stored.save(request.options["out"])
    return _printed(stored, request)


def compare(request: Request) -> str:
    if any(map(is_stored, request.words)):
        return _printed(request.verb.load()(*request.words, **request.options), request)
    files, settings = files_and_keys(request.words)
    studies = [read_study([*request.words[:1], *settings])]
    studies += [read_study([file, *settings]) for file in files]
    return _printed(request.verb.load()(*studies, **request.options), request)


def check(request: Request) -> str:
    files, settings = files_and_keys(request.words)
    if len(files) != 1:
        raise InputError(
            later("check takes an experiment and one file: sim check EXPERIMENT games.csv.")
        )
    study = read_study([request.words[0], *settings])
    return _printed(request.verb.load()(study, files[0], **request.options), request)


def replay(request: Request) -> str:
    options = dict(request.options)
    out = options.pop("out", None)
    found = request.verb.load()(read_study(request.words), **options)
    said = str(found) if out is None else _open(found.save(out))
    return json.dumps(found.to_dict()) if request.json else said


def army(request: Request) -> str:
    if len(request.words) != 1:
        raise InputError(
            later("army takes one file, in quotes if its name has spaces: sim army my.rosz.")
        )
    return _printed(request.verb.load()(request.words[0]), request)


def experiments(request: Request) -> str:
    if request.words:
        raise InputError(
            later("list takes no name; `sim rules EXPERIMENT` describes one experiment.")
        )
    rows = catalogue.rows()
    if request.json:
        return json.dumps({"version": __version__, "experiments": rows})
    columns = {
        say("experiment"): [row["experiment"] for row in rows],
        say("rules::game"): [row["game"] for row in rows],
        say("one trial"): [translated(row["trial"]) for row in rows],
    }
    return terminal.table(columns, left=3)


def rules(request: Request) -> str:
    from sim.verbs.lookups import keys_about

    study = read_study(request.words)
    experiment, rows = study.cells()[0].experiment, keys_about(study, request.options.get("about"))
    if request.json:
        return json.dumps({"experiment": experiment.name, "version": __version__, "keys": rows})
    return terminal.keys(rows)


def report(request: Request) -> str:
    from sim.verbs.pages import is_a_study

    own = bool(request.words) and is_a_study(request.words[0])
    index = request.verb.load()(
        *([read_study(request.words)] if own else request.words), **request.options
    )
    if request.json:
        return json.dumps({"version": __version__, "index": str(index)})
    return _open(index)


def new(request: Request) -> str:
    from sim.verbs.starters import templates

    if not request.words and not request.options:
        rows = [
            {"template": k, "holds": t.holds, "formats": t.endings}
            for k, t in templates.starters().items()
        ]
        document = {"version": __version__, "templates": rows}
        return json.dumps(document) if request.json else templates.listing()
    files = [*request.words[1:], *request.options.values()]
    if not request.words or len(files) > 1:
        raise InputError(
            language.later(
                "new takes a template and one file: {example}.", example=templates.example()
            )
        )
    path = templates.new(request.words[0], *files)
    command = templates.next_command(templates.find(request.words[0]), path)
    if request.json:
        return json.dumps({"version": __version__, "file": str(path), "next": command})
    said = language.say(
        "Wrote {file}. Make it your own, then type:", file=terminal.spelled(str(path))
    )
    return f"{said}\n\n    {command}"


def app(request: Request) -> str:
    if len(request.words) > 1:
        raise InputError(later("app takes one folder; put a name that has spaces in quotes."))
    folder = request.verb.load()(*request.words, **request.options)
    if request.json:
        return json.dumps({"version": __version__, "folder": str(folder)})
    return language.say("The app is closed.")


def lab(request: Request) -> str:
    if len(request.words) > 1:
        raise InputError(later("lab takes one folder; put a name that has spaces in quotes."))
    from sim.verbs.lab import jupyter

    folder = Path(os.path.expanduser(next(iter(request.words), "lab")))  # noqa: PTH111
    copies = jupyter.copy_notebooks(folder)
    if copies.refreshed:
        said = language.say(
            "Brought up to date, as you had not edited {n:it|them}: {files}.",
            n=len(copies.refreshed),
            files=copies.refreshed,
        )
        print(terminal.wrap(said), file=sys.stderr)
    said = language.say(
        "Your notebooks are in {folder}. Ctrl-C, twice, closes the lab.",
        folder=terminal.spelled(str(folder.resolve())),
    )
    print(said, file=sys.stderr, flush=True)
    jupyter.serve(folder, request.passed_on)
    if request.json:
        return json.dumps({"version": __version__, "folder": str(folder), **copies._asdict()})
    return language.say("The lab is closed.")
