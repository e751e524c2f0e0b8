"""Compiled code is only ever a saving. These tests run a copy of the package, with its cache."""

import json
import os
import shutil
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

import sim
from tests.support import command

RUN = ("run", "survival", "--trials", "100k", "--seed", "7", "--json")
RULE = "sim/games/warzone/rules/survival_test.py"


def rows(folder, cache="cache"):
    done = command(*RUN, cwd=folder, SIM_CACHE_DIR=str(folder / cache), SIM_BOUNDS_CHECK="0")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["rows"]


def stamps(folder, *endings):
    paths = (
        path for end in endings or ("bc", "program") for path in folder.glob(f"cache/*/*.{end}")
    )
    return {path: path.stat().st_mtime_ns for path in paths}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    shutil.copytree(Path(sim.__file__).parent, folder / "sim")
    return folder, rows(folder)


@pytest.fixture
def copy(compiled, tmp_path):
    return shutil.copytree(compiled[0], tmp_path / "copy")


def test_bounds_checks_change_no_row(compiled):
    assert compiled[1] == sim.run("survival", trials="100k", seed=7).to_dict()["rows"]


def test_editing_a_table_compiles_nothing(copy):
    before = stamps(copy)
    edit(copy / "sim/games/warzone/data/environments.toml", '"1-6 low_morale -4"', '"1-6 hazard"')
    assert rows(copy)[1]["mean"] == pytest.approx(7 / 80, abs=0.005)
    assert before
    assert stamps(copy) == before


def test_editing_comments_or_code_that_no_kernel_reaches_compiles_nothing(copy):
    before = stamps(copy)
    for path in (copy / "sim/core/errors.py", copy / RULE):
        path.write_text(f"# Edited.\n{path.read_text('utf-8')}\nUNUSED = 1\n", "utf-8")
    rows(copy)
    assert stamps(copy) == before


def test_editing_another_file_of_the_game_leaves_no_stale_code(copy):
    # The kernel of `survival` compiles this constant in. Low morale now counts as a pass.
    edit(copy / "sim/games/warzone/ids.py", "PASSED = PENALTIES + 2", "PASSED = 0")
    assert rows(copy)[0]["mean"] == pytest.approx(14 / 80, abs=0.006)


def test_editing_a_shared_helper_leaves_no_stale_code(copy):
    always_20 = "    return sides\n\n\n@inline_kernel\ndef _roll(dice: Dice, sides: int) -> int:\n"
    signature = "def roll(dice: Dice, sides: int) -> int:\n"
    edit(copy / "sim/core/kernels/dice.py", signature, signature + always_20)
    assert rows(copy)[0]["mean"] == 1


def test_a_damaged_cache_is_rebuilt(compiled, copy):
    programs, helpers = sorted(stamps(copy, "program")), sorted(stamps(copy, "bc"))
    for path in (*programs[1:], *helpers):
        data = bytearray(path.read_bytes())
        data[len(data) // 2 : len(data) // 2 + 200] = b"\xff" * 200
        path.write_bytes(data)
    programs[0].write_bytes(b"")
    assert rows(copy) == compiled[1]
    mended = stamps(copy)
    assert rows(copy) == compiled[1]
    assert stamps(copy) == mended


def test_a_cache_that_cannot_be_written_is_done_without(compiled, copy):
    (copy / "file").touch()
    assert rows(copy, cache="file/cache") == compiled[1]


COUNTING = """
import json
import sim
from sim.core.kernels import cache

written, write = [], cache.write
cache.write = lambda name, data: (written.append(name), write(name, data))
found = sim.run("survival", trials="100k", seed=7, threads=1).to_dict()["rows"]
print(json.dumps([written, found]))
"""


def test_two_processes_share_the_first_compile_and_leave_the_package_alone(compiled, tmp_path):
    package = shutil.copytree(compiled[0] / "sim", tmp_path / "sim")
    before = {path: path.stat().st_mtime_ns for path in package.rglob("*")}
    settings = {"SIM_CACHE_DIR": str(tmp_path / "cache"), "SIM_BOUNDS_CHECK": "0"}
    words = [sys.executable, "-B", "-c", COUNTING]
    both = [Popen(words, cwd=tmp_path, env=os.environ | settings, stdout=PIPE) for _ in range(2)]
    (one, rows_of_one), (other, rows_of_other) = (json.loads(p.communicate()[0]) for p in both)
    assert rows_of_one == rows_of_other == compiled[1]
    assert sorted(one + other) == sorted(path.name for path in stamps(compiled[0]))
    assert {path: path.stat().st_mtime_ns for path in package.rglob("*")} == before
