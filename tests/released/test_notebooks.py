"""The notebooks that `sim lab` copied from 0.1 still run. `notebooks/` holds them as released."""

import ast
import inspect
import json
import os
import pkgutil
import shutil
from functools import reduce
from pathlib import Path

import nbformat
import pytest

import sim
from sim import aliases
from sim.core.language import speaking
from sim.reporting.notebooks import execution
from sim.reporting.notebooks.report import summary
from sim.verbs.lab import jupyter

KEPT = Path(__file__).parent / "notebooks"
NOTEBOOKS = sorted(KEPT.glob("*.ipynb"))
# What they use of the private objects that they are handed, by 0.1's names.
MEMBERS = {
    "sim.reporting.page:Page": "use finding plot table replay note foot",
    "sim.reporting.found:Found": "rows trials of one by shares at_least worst",
    "sim.reporting.amount:Amount": "mean low high trials margin sign map as_percent points",
    "sim.reporting.board:Board": "having",
    "sim.reporting.style:Sheet": "retitle",
    "sim.ombre.maps:Map": "hexes drawing",
    "sim.ombre.maps:Hex": "owner terrain",
}


def code(path):
    cells = nbformat.read(path, as_version=4).cells
    return ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))


def imports(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]


def dotted(node):
    return ast.unparse(node).split(".") if isinstance(node, ast.Name | ast.Attribute) else [""]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_name_exists_and_takes_its_arguments(path):
    tree, scope = code(path), {}
    exec(compile(ast.Module(imports(tree), []), path.name, "exec"), scope)
    scope["page"] = scope.get("Page")  # its methods, which then lack their first argument
    checked = 0
    for node in ast.walk(tree):
        first, *rest = dotted(node.func if isinstance(node, ast.Call) else node)
        if first not in scope or len(rest) > 1 or [first, *rest] == ["page", "seed"]:
            continue
        if rest and not (first == "page" or inspect.ismodule(scope[first])):
            continue  # a variable that has the name of an import
        found = reduce(getattr, rest, scope[first])
        checked += 1
        if isinstance(node, ast.Call) and inspect.isfunction(found):
            given = [own for own in node.args if not isinstance(own, ast.Starred)]
            named = {own.arg: own for own in node.keywords if own.arg}
            whole = len(given) + len(named) == len(node.args) + len(node.keywords)
            signature = inspect.signature(found)
            bind = signature.bind if whole else signature.bind_partial
            bind(*[None] * (first == "page"), *given, **named)
    assert checked


@pytest.mark.parametrize("owner", MEMBERS)
def test_the_objects_that_they_handle_keep_their_members(owner):
    kind = pkgutil.resolve_name(owner)
    assert set(MEMBERS[owner].split()) <= {*dir(kind), *inspect.get_annotations(kind)}


def test_the_table_of_aliases_holds_nothing_that_they_do_not_import():
    froms = [n for path in NOTEBOOKS for n in imports(code(path)) if isinstance(n, ast.ImportFrom)]
    used = {node.module for node in froms}
    used |= {f"{node.module}.{own.name}" for node in froms for own in node.names}
    assert aliases.MOVED.keys() <= used


def test_one_of_them_really_runs():
    sim.run("conquest", trials=1)  # compiled here, where a failure is easier to read
    done = {}
    execution.execute({"conquest": KEPT / "conquest.ipynb"}, done.__setitem__)
    assert "97.2%" in str(summary(done["conquest"])["findings"])  # 35 in 36, for a bare hex


def sources(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells]


def run_and_save(path):
    """As Jupyter does: outputs, counts and its own metadata, but the same text."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.language_info = {"name": "python", "version": "3.12.1"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.execution_count = 1
            cell.outputs = [nbformat.v4.new_output("stream", text="ran")]
    nbformat.write(notebook, path)


@pytest.mark.parametrize(("lang", "folder"), [("en", KEPT), ("fr", KEPT / "fr")])
def test_the_lab_renews_the_copies_that_were_never_edited(tmp_path, lang, folder):
    copies = [Path(shutil.copy(path, tmp_path)) for path in folder.glob("*.ipynb")]
    run_and_save(tmp_path / "conquest.ipynb")
    with speaking(lang):
        refreshed = jupyter.copy_notebooks(tmp_path).refreshed
        today = {path.name: execution.read(path).cells for path in jupyter.notebooks()}
    assert "conquest.ipynb" in refreshed
    for copy in copies:
        assert sources(copy) == [cell.source for cell in today[copy.name]]


@pytest.mark.parametrize(
    "edit",
    [
        lambda cells: cells[1]["source"].append("\n# mine"),
        lambda cells: cells[0]["source"].append(" Mine."),
        lambda cells: cells.pop(),
        lambda cells: cells.reverse(),
    ],
    ids=["code", "prose", "a cell less", "the order"],
)
@pytest.mark.parametrize("release", ["0.1", "today's"])
def test_the_lab_never_touches_an_edited_copy(tmp_path, edit, release):
    copy = tmp_path / "conquest.ipynb"
    if release == "0.1":
        shutil.copy(KEPT / copy.name, copy)
    else:
        jupyter.copy_notebooks(tmp_path)
    notebook = json.loads(copy.read_bytes())
    edit(notebook["cells"])
    copy.write_text(mine := json.dumps(notebook))
    with speaking("fr"):
        assert copy.name not in jupyter.copy_notebooks(tmp_path).refreshed
    assert copy.read_text() == mine


def test_a_copy_that_is_up_to_date_keeps_its_outputs_until_the_language_changes(tmp_path):
    jupyter.copy_notebooks(tmp_path)
    run_and_save(copy := tmp_path / "conquest.ipynb")
    ran = copy.read_bytes()
    assert jupyter.copy_notebooks(tmp_path) == ([], [])
    assert copy.read_bytes() == ran
    with speaking("fr"):
        jupyter.copy_notebooks(tmp_path)
    assert sources(copy)[0].startswith("# Le jet de conquête")


@pytest.mark.skipif(os.name != "posix", reason="makes a link")
def test_a_link_is_the_designers_own(tmp_path):
    original = Path(shutil.copy(KEPT / "conquest.ipynb", tmp_path / "elsewhere.ipynb"))
    (tmp_path / "conquest.ipynb").symlink_to(original)
    assert jupyter.copy_notebooks(tmp_path).refreshed == []
    assert original.read_bytes() == (KEPT / "conquest.ipynb").read_bytes()
