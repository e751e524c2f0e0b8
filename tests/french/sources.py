"""Finding all that needs French: marked messages, events and the words of keys."""

import ast
import importlib
import json
import re
from functools import cache
from pathlib import Path

from sim.cli import main
from sim.core.experiments import catalogue, keys
from sim.core.kernels import events

ROOT = Path(__file__).parents[2]
MARKS = ("say", "later", "template")


@cache
def _nodes(code):
    wanted = (ast.Call, ast.Constant, ast.JoinedStr)
    return [node for node in ast.walk(ast.parse(code)) if isinstance(node, wanted)]


def _in_python(code):
    for node in _nodes(code):
        if isinstance(node, ast.Call) and node.args:
            called = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            first = node.args[0]
            choices = (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,)
            if called in MARKS:
                yield from (c.value for c in choices if isinstance(c, ast.Constant))


def _in_template(text):
    literals = re.findall(r"""\bsay\(\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""", text)
    return map(ast.literal_eval, literals)


def _in_notebook(text):
    for cell in json.loads(text)["cells"]:
        if cell["cell_type"] == "code":
            yield from _in_python(re.sub(r"(?m)^%.*", "", "".join(cell["source"])))
        elif cell["cell_type"] == "markdown":
            yield from "".join(cell["source"]).split("\n\n")


@cache
def marked():
    """Each message, and a file that uses it."""
    readers = {
        "sim/**/*.py": _in_python,
        "sim/**/*.html": _in_template,
        "notebooks/*.ipynb": _in_notebook,
    }
    return {
        message: str(path.relative_to(ROOT))
        for pattern, reader in readers.items()
        for path in sorted(ROOT.glob(pattern))
        for message in reader(path.read_text("utf-8"))
    }


@cache
def experiments():
    return [catalogue.load(name)() for name in catalogue.entries()]


def modules_with_events():
    for path in sorted(ROOT.glob("sim/**/*.py")):
        if re.search(r"= (event|drawn)\(", path.read_text("utf-8")):
            yield ".".join(path.relative_to(ROOT).with_suffix("").parts)


@cache
def event_kinds():
    for module in modules_with_events():
        importlib.import_module(module)
    return list(events._KINDS.values())


def _of_keys():
    for experiment in experiments():
        yield catalogue.entries()[experiment.name].trial, "sim list, in keys.toml"
        for key, _ in keys.walk(experiment):
            yield key.meaning, f"the meaning of {key.name}, in keys.toml"
            # A range is worded by a message, and a list of ids is shown as it is typed.
            if not re.fullmatch(r"a (whole )?number from \S+ to \S+|\w+(, \w+)+", key.legal):
                yield key.legal, f"the legal values of {key.name}, in keys.toml"


@cache
def messages():
    """Each English text that needs French, and where it comes from."""
    told = {kind.text: f"the event {kind.name}, in events.toml" for kind in event_kinds()}
    helps = [verb.answers for verb in main._VERBS.values()]
    helps += [*(meaning for _, meaning in main._OPTIONS.values()), main._EXPORT]
    helps += filter(None, main._EXPORTING.values())
    return dict(_of_keys()) | told | dict.fromkeys(helps, "--help, in help.toml") | marked()


def strings():
    """Every string of the source, with {} for each value of an f-string."""
    for path in ROOT.glob("sim/**/*.py"):
        for node in _nodes(path.read_text("utf-8")):
            if isinstance(node, ast.JoinedStr | ast.Constant):
                parts = getattr(node, "values", [node])
                yield "".join(str(p.value) if isinstance(p, ast.Constant) else "{}" for p in parts)
