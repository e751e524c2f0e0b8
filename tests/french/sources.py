"""Finding all that needs French, and who uses it: a game, or the shared code."""

import ast
import importlib
import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sim.core.experiments import catalogue, keys, ranges
from sim.core.kernels import events
from sim.core.language import catalogues

ROOT = Path(__file__).parents[2]
MARKS = ("say", "later", "template")
SHARED = ""


class Use(NamedTuple):
    owner: str  # a game, or SHARED
    stem: str  # the catalogue file that suits it
    place: str


def owner(path):
    """The game in whose folder a file is. A notebook goes with its French."""
    if path.parent == ROOT / "notebooks":
        path = next(iter(catalogues.paths(f"report_{path.stem}")), path)
    parts = path.relative_to(ROOT).parts
    return parts[2] if parts[:2] == ("sim", "games") and len(parts) > 3 else SHARED


def folder(game):
    return f"sim/games/{game}/french" if game else "sim/french"


@cache
def modules():
    return {path: ast.parse(path.read_text("utf-8")) for path in sorted(ROOT.glob("sim/**/*.py"))}


def called(node):
    """The name of the function that a node calls, if it is a call."""
    function = getattr(node, "func", None)
    return getattr(function, "id", None) or getattr(function, "attr", None)


def _in_python(tree):
    """Each marked message, with the catalogue file that suits it."""
    raised = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise):
            raised.update(ast.walk(node))
        elif isinstance(node, ast.Call) and node.args and called(node) in MARKS:
            first = node.args[0]
            choices = (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,)
            stem = "errors" if node in raised else "results"
            yield from ((c.value, stem) for c in choices if isinstance(c, ast.Constant))


def _in_template(text):
    literals = re.findall(r"""\bsay\(\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""", text)
    return map(ast.literal_eval, literals)


def _in_notebook(text):
    for cell in json.loads(text)["cells"]:
        if cell["cell_type"] == "code":
            code = re.sub(r"(?m)^%.*", "", "".join(cell["source"]))
            yield from (message for message, _ in _in_python(ast.parse(code)))
        elif cell["cell_type"] == "markdown":
            yield from "".join(cell["source"]).split("\n\n")


def _use(path, stem):
    return Use(owner(path), stem, str(path.relative_to(ROOT)))


def _marked():
    for path, tree in modules().items():
        yield from ((message, _use(path, stem)) for message, stem in _in_python(tree))
    for path in sorted(ROOT.glob("sim/**/*.html")):
        yield from ((own, _use(path, "replays")) for own in _in_template(path.read_text("utf-8")))
    for path in sorted(ROOT.glob("sim/**/*.ipynb")):
        use = _use(path, f"report_{path.stem}")
        yield from ((message, use) for message in _in_notebook(path.read_text("utf-8")))


@cache
def experiments():
    return [catalogue.load(name)() for name in catalogue.entries()]


def game_of(experiment):
    return catalogue.entries()[experiment.name].game


@cache
def _paths_with_events():
    declares = re.compile(r"= (event|drawn|goal|reason)\(").search
    return [path for path in modules() if declares(path.read_text("utf-8"))]


def _module(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def modules_with_events():
    return map(_module, _paths_with_events())


@cache
def event_kinds():
    for module in modules_with_events():
        importlib.import_module(module)
    return list(events._KINDS.values())


def _of_events():
    for path in _paths_with_events():
        for code in vars(importlib.import_module(_module(path))).values():
            if type(code) is int and code in events._KINDS:
                yield events._KINDS[code].text, _use(path, "events")


def _with_added_entries(experiment):
    """Its keys, and those of any kind of entry that only a designer adds."""
    for key, _ in keys.walk(experiment):
        yield key
    for group in vars(getattr(experiment, "rules", experiment)).values():
        for name, field in getattr(getattr(group, "added", None), "model_fields", {}).items():
            yield keys.Key(name, field)


def _of_keys():
    for experiment in experiments():
        game = game_of(experiment)
        yield catalogue.entries()[experiment.name].trial, Use(game, "keys", "sim list")
        for key in _with_added_entries(experiment):
            yield key.meaning, Use(game, "keys", f"the meaning of {key.name}")
            # A range is worded by a message, and a list of ids is shown as it is typed.
            if not key.legal.english and not re.fullmatch(r"\w+(, \w+)+", key.legal):
                yield key.legal, Use(game, "keys", f"the legal values of {key.name}")


def _of_ranges():
    for game in catalogue.games().values():
        for group in ranges.data_of(game).values():
            for entry in group.values() if isinstance(group, dict) else group:
                use = Use(game.name, "ranges", "data/ranges.toml")
                yield from ((entry[text], use) for text in ("name", "why") if text in entry)


@cache
def messages():
    """Each English text that needs French, with one use of it by each owner."""
    found = {}
    for english, use in [*_of_keys(), *_of_events(), *_of_ranges(), *_marked()]:
        found.setdefault(english, {}).setdefault(use.owner, use)
    return found
