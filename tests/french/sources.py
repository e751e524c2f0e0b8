"""Finding every message that the code, the templates and the notebooks mark for translation."""

import ast
import json
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
MARKS = ("say", "later", "template")


def _in_python(code):
    for node in ast.walk(ast.parse(code)):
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
