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


def rows(folder, cache="cache"):
    done = command(*RUN, cwd=folder, SIM_CACHE_DIR=str(folder / cache), SIM_BOUNDS_CHECK="0")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["rows"]


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("cache/kernels/*/*.nb?")}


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


def test_editing_code_that_no_kernel_reaches_compiles_nothing(copy):
    before = stamps(copy)
    for file in ("sim/core/running/runner.py", "sim/games/warzone/experiments/battle/engine.py"):
        with (copy / file).open("a") as source:
            source.write("# edited\n")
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
    indexes, codes = (
        sorted(copy.glob(f"cache/kernels/core.fold-*/*.{end}")) for end in ("nbi", "nbc")
    )
    for path, at in ((indexes[0], 0.5), (codes[1], 0.1)):
        data = bytearray(path.read_bytes())
        start = int(len(data) * at)
        data[start : start + 200] = b"\xff" * 200
        path.write_bytes(data)
    codes[2].write_bytes(b"")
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
from numba.core import event

with event.install_recorder("numba:compile") as compiles:
    found = sim.run("survival", trials="100k", seed=7, threads=1).to_dict()["rows"]
made = [own.data["dispatcher"].py_func for _, own in compiles.buffer if own.is_end]
print(json.dumps([sum(function.__module__.startswith("sim.") for function in made), found]))
"""


def test_two_processes_share_the_first_compile_and_leave_the_package_alone(compiled, tmp_path):
    package = shutil.copytree(compiled[0] / "sim", tmp_path / "sim")
    before = {path: path.stat().st_mtime_ns for path in package.rglob("*")}
    settings = {"SIM_CACHE_DIR": str(tmp_path / "cache"), "SIM_BOUNDS_CHECK": "0"}
    words = [sys.executable, "-B", "-c", COUNTING]
    both = [Popen(words, cwd=tmp_path, env=os.environ | settings, stdout=PIPE) for _ in range(2)]
    (one, rows_of_one), (other, rows_of_other) = (json.loads(p.communicate()[0]) for p in both)
    assert rows_of_one == rows_of_other == compiled[1]
    assert one + other == len(list(tmp_path.glob("cache/kernels/*/*.nbc"))) > 0
    assert {path: path.stat().st_mtime_ns for path in package.rglob("*")} == before
