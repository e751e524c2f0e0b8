"""The game of docs/extending.md, built from that page's own text in a copy of the package."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.docs.test_manual import GUIDE, ROOT, commands, tokens
from tests.support import command

GAME = "sim/games/archery/"


def guides_files():
    """The blocks of "A new game", under the file that the text last named."""
    files, path, inside = {}, None, False
    found = tokens(GUIDE)
    for number, token in enumerate(found):
        if token.type == "heading_open" and token.tag == "h2":
            inside = found[number + 1].content == "A new game"
        elif inside and token.type == "inline":
            path = (re.findall(r"`(\S+/\S+\.\w+)`", token.content) or [path])[-1]
        elif inside and token.type == "fence":
            files.setdefault(path, []).append(token)
    return files


def write(path, blocks):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".ipynb":
        kinds = {"markdown": new_markdown_cell, "python": new_code_cell}
        nbformat.write(new_notebook(cells=[kinds[b.info](b.content.strip()) for b in blocks]), path)
    else:
        [block] = blocks
        path.write_text(block.content, encoding="utf-8")


def contents(folder):
    paths = (path for path in folder.glob("sim/**/*.*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "sim", folder / "sim")
    shutil.copy(ROOT / "pyproject.toml", folder)
    for path, blocks in guides_files().items():
        write(folder / path, blocks)
    return folder


@pytest.fixture(scope="module")
def printed(clone):
    """What each of the guide's commands prints, by verb."""
    words = [shlex.split(line)[1:] for line in commands(GUIDE)]
    done = {own[0]: command(*own, cwd=clone) for own in words}
    assert {(own.returncode, own.stderr) for own in done.values()} == {(0, "")}
    return {verb: own.stdout for verb, own in done.items()}


def python(clone, *words):
    done = subprocess.run([sys.executable, *words], cwd=clone, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_changes_no_file_outside_its_folder(clone, printed):
    others = {path: own for path, own in contents(clone).items() if not path.startswith(GAME)}
    assert others == contents(ROOT)


def test_it_plays_and_is_listed(clone, printed):
    # Two arrows that each miss a camp of 2 by 2 squares 32 times in 36.
    assert re.search(r"spared .* 64/81", printed["exact"])
    listed = json.loads(command("list", "--json", cwd=clone).stdout)["experiments"]
    assert {"experiment": "volley", "game": "archery", "trial": "one volley of arrows"} in listed


def test_its_replay_is_a_map_in_french(clone, printed):
    page = (clone / "volley.html").read_text(encoding="utf-8")
    arrows = re.findall(r'<circle cx="(\d)" cy="(\d)" r="0.2"><title>(.*?)</title>', page)
    assert len(arrows) == 5
    for x, y, said in arrows:
        outcome = "touché" if max(int(x), int(y)) <= 3 else "raté"
        assert " ".join(said.split()) == f"Une flèche tombe en ({x} ; {y}) : {outcome}"
    assert "Le champ et le camp" in page


def test_its_report_is_in_french_and_in_the_index(clone, printed):
    index = (clone / "reports/index.html").read_text(encoding="utf-8")
    assert re.search(r'(?s)>Archery</h2>.*<a href="volleys.html">Les volées</a>', index)
    share = re.search(r"Quatre flèches épargnent le camp dans (\d+),(\d)", index)
    assert float(".".join(share.groups())) == pytest.approx(100 * 0.75**4, abs=2)
    assert "<img" in (clone / "reports/volleys.html").read_text(encoding="utf-8")


def test_the_lab_offers_it(clone):
    code = """
import pathlib, sim
from sim.verbs.lab import controls, jupyter
print([own.key for own in controls.controls(sim.Volley())])
print(jupyter.copy_notebooks(pathlib.Path("lab")).copied)
"""
    sliders, copied = python(clone, "-c", code).splitlines()
    assert sliders == "['arrows']"
    assert "volleys.ipynb" in copied


def test_the_import_contracts_cover_it_unedited(clone):
    lint = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    assert subprocess.run(lint, cwd=clone, capture_output=True).returncode == 0
    stray = clone / "sim/verbs/stray.py"
    stray.write_text("def later():\n    import sim.games.archery.volley\n")
    try:
        said = subprocess.run(lint, cwd=clone, capture_output=True, text=True).stdout
    finally:
        stray.unlink()
    assert "Shared code imports no game BROKEN" in said
