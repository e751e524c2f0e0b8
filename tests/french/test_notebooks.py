"""A report's verdict has branches that today's rules never take, so its code is read, not run."""

import ast
import re
import string

import nbformat
import pytest

from sim.core.language import speaking
from sim.reporting.notebooks import execution

REPORTS = pytest.mark.parametrize("path", execution.discover().values(), ids=lambda path: path.stem)
# Text with spaces that no reader sees: a verb's command, an order of mines, and a pandas query.
COMMAND = re.compile(r".* --|\d+ [a-z]+$|.* [=<>]= ")


def nodes(path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            yield from ast.walk(ast.parse(cell.source))


def messages(path):
    calls = [node for node in nodes(path) if isinstance(node, ast.Call)]
    return [call for call in calls if getattr(call.func, "id", "") == "say"]


@REPORTS
def test_a_message_is_given_the_values_that_it_names(path):
    for call in messages(path):
        fields = [field for _, field, _, _ in string.Formatter().parse(call.args[0].value) if field]
        named = {re.split(r"[.\[]", field)[0] for field in fields}
        assert named == {keyword.arg for keyword in call.keywords}, call.args[0].value


@REPORTS
def test_no_words_are_left_outside_a_message(path):
    said = {call.args[0].value for call in messages(path)}
    docstrings = {
        ast.get_docstring(node, clean=False)
        for node in nodes(path)
        if isinstance(node, ast.FunctionDef)
    }
    texts = {node.value for node in nodes(path) if isinstance(node, ast.Constant)}
    left = [text for text in texts - said - docstrings if isinstance(text, str)]
    assert not [t for t in left if re.search(r"[a-z]{2} | [a-z]{2}", t) and not COMMAND.match(t)]


def test_a_notebook_is_read_with_french_prose_and_the_same_code():
    path = execution.discover()["conquest"]
    with speaking("fr"):
        french = execution.read(path)
    title, question = execution.title(french)
    assert title == "Le jet de conquête"
    assert question.endswith("*Pillage d’Ombre* tente de conquérir un hexagone\u202f?")
    for ours, theirs in zip(french.cells, execution.read(path).cells, strict=True):
        assert (ours.source == theirs.source) == (ours.cell_type == "code")
