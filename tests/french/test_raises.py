"""Every error that a user can meet is a template, so that the catalogues' tests ask for its French.

`InputError` and `ValueError` are for users. A programmer's mistake raises any other built-in error.
"""

import ast
import re

import pytest

from tests.french import sources

FOR_USERS = ("InputError", "ValueError")
WORDS = re.compile(r"\b[a-z]{2,}[,;:]? [a-z]{2,}\b")


def _is_for_users(node):
    """A call that makes such an error: its class, `row.error(...)`, or a helper that is raised."""
    if isinstance(node, ast.Raise) and sources.called(node.exc):
        return not re.search(r"Error$|^[A-Z]", sources.called(node.exc))
    return sources.called(node) in (*FOR_USERS, "error")


def _untranslated(node, assigned, caught):
    """The English under `node` that is no template, following the function's own variables."""
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str) and WORDS.search(node.value):
            yield node
    elif isinstance(node, ast.Name):
        others = {name: values for name, values in assigned.items() if name != node.id}
        for value in assigned.get(node.id, ()):
            yield from _untranslated(value, others, caught)
    elif isinstance(node, ast.Compare):
        return
    elif ast.unparse(node) in [form.format(e) for e in caught for form in ("str({})", "{{{}}}")]:
        yield node  # as plain text, a cause has lost its template
    else:
        children = list(ast.iter_child_nodes(node))
        if sources.called(node) in (*sources.MARKS, "relayed", "fixed"):
            children.remove(node.args[0])
            if isinstance(node.args[0], ast.JoinedStr) and sources.called(node) in sources.MARKS:
                yield node
        elif sources.called(node) in FOR_USERS and node.args:
            if isinstance(node.args[0], ast.Constant | ast.JoinedStr | ast.BinOp):
                yield node.args[0]
            elif sources.called(node.args[0]) in ("say", "format", "join"):
                yield node.args[0]  # `str(error)` must stay English, and `said` be translated
        for child in children:
            yield from _untranslated(child, assigned, caught)


def _worded(value):
    """Whether an expression makes text here, and does not merely pass some to a function."""
    texts = ast.Constant | ast.JoinedStr | ast.BinOp | ast.IfExp | ast.BoolOp | ast.Tuple
    return isinstance(value, texts) or sources.called(value) in (*sources.MARKS, "str")


def untranslated(tree):
    """The lines at which a module words an error without a template."""
    lines = set()
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        nodes, assigned = list(ast.walk(function)), {}
        for node in nodes:
            if isinstance(node, ast.Assign) and _worded(node.value):
                for name in re.findall(r"\w+", ast.unparse(node.targets[0])):
                    assigned.setdefault(name, []).append(node.value)
        caught = [node.name for node in nodes if isinstance(node, ast.ExceptHandler) and node.name]
        for node in filter(_is_for_users, nodes):
            lines |= {found.lineno for found in _untranslated(node, assigned, caught)}
    return sorted(lines)


def test_every_error_is_a_template():
    places = [
        f"{path.relative_to(sources.ROOT)}:{line}"
        for path, tree in sources.modules().items()
        for line in untranslated(tree)
    ]
    advice = 'Write later("template {x}", x=...), and pass a cause as it is, without str():'
    assert not places, "\n".join([advice, *places])


@pytest.mark.parametrize(
    ("line", "refused"),
    [
        ('raise InputError("too many units.")', True),
        ('raise ValueError(f"{x}: {y}")', True),
        ('raise InputError(later(f"{x}."))', True),
        ('raise InputError(say("too many units."))', True),
        ('return InputError(later("{x}.", x="too many"))', True),
        ('why = "too many"; raise InputError(later("{why}.", why=why))', True),
        ('raise row.error("is empty; fill it in.")', True),
        ('raise _refusal(key, f"at most {x}")', True),
        ("raise InputError(str(error), key)", True),
        ('raise InputError(later("side {x}", x=f"{error}"))', True),
        ('raise InputError(later("too many {x}.", x=x), f"{side}.points")', False),
        ('raise InputError(later("side {cause}", cause=error))', False),
        ('raise TypeError("not a kernel")', False),
    ],
)
def test_english_outside_a_template_is_found(line, refused):
    code = f"def f():\n try: pass\n except ValueError as error: {line}"
    assert untranslated(ast.parse(code)) == [3] * refused
