"""The plain compiler, and what the usual one shares and shows."""

import json
import os
import subprocess
import sys

import numba
import pytest

import sim
from sim.core.kernels import compiling, sharing
from sim.core.kernels.decorator import kernel
from sim.core.running import fold
from tests.support import command


def python(script, **environment):
    words = [sys.executable, "-c", script]
    return subprocess.run(words, env=os.environ | environment, capture_output=True, text=True)


def test_the_plain_compiler_gives_the_same_rows():
    words = ("run", "breach", "--trials", "500", "--seed", "7", "--json")
    done = command(*words, SIM_COMPILER="plain")
    assert (done.returncode, done.stderr) == (0, "")
    assert (
        json.loads(done.stdout)["rows"] == sim.run("breach", trials=500, seed=7).to_dict()["rows"]
    )


PRETENDING = """
import sys, numba
numba.__version__ = "0.99.0"
from sim.core.kernels import dice
print(dice.below(3 << 62, 8), "sim.core.kernels.whole_compiler" in sys.modules)
"""


def test_an_untried_series_gets_the_plain_compiler_and_a_notice():
    done = python(PRETENDING)
    assert done.stdout.split() == ["6", "False"]
    assert "not been tried with numba 0.99.0" in done.stderr


def test_an_intel_mac_is_not_told_to_install_what_it_cannot():
    done = python("""
import platform, sys, numba
from sim.core import language
numba.__version__, sys.platform, platform.machine = "0.62.1", "darwin", lambda: "x86_64"
from sim.core.kernels import options
print(options.PLAIN)
""")
    assert (done.stdout, done.stderr) == ("True\n", "")


APART = """
from sim.core.kernels import plain_compiler
from sim.core.kernels.decorator import kernel

plain_compiler._MOST_COPIED = 0

@kernel
def volley(hits: int, aimed: bool, power: float = 1.5) -> tuple[float, bool]:
    return max(hits, aimed) * power, not aimed

@kernel
def checked(hits: int) -> int:
    if hits < 0:
        raise ValueError("no such volley")
    return hits

@kernel
def skirmish(hits: int) -> float:
    harm, wild = volley(checked(hits), True)
    return harm + volley(0, True, power=10.0)[0] + 100 * wild

print(skirmish(4), [k.__name__ for k in skirmish.helpers if plain_compiler._is_apart(k)])
try:
    skirmish(-1)
except ValueError as error:
    print(error)
"""


def test_the_plain_compiler_calls_large_helpers_by_name_and_loses_no_error(tmp_path):
    (script := tmp_path / "volleys.py").write_text(APART)
    asked = {"SIM_COMPILER": "plain", "SIM_BOUNDS_CHECK": "0", "SIM_CACHE_DIR": str(tmp_path)}
    for _ in ("compiled", "loaded"):
        done = python(
            f"import runpy; runpy.run_path({str(script)!r}, run_name='__main__')", **asked
        )
        assert done.stdout == "16.0 ['volley']\nno such volley\n", done.stderr
    assert len(list(tmp_path.rglob("*.nbc"))) == 2


def test_an_unknown_compiler_is_refused():
    done = command("run", "survival", SIM_COMPILER="fast")
    assert done.returncode == 2
    assert "SIM_COMPILER must be plain or whole, not 'fast'" in done.stderr


HELPING = [sys.executable, "-m", sharing.__name__, fold.__name__, "_lay_out"]


def test_another_process_translates_for_this_one(tmp_path, monkeypatch):
    monkeypatch.setenv("SIM_CACHE_DIR", str(tmp_path))
    program = fold._lay_out
    assert len(sharing.Build(program).translations()) == len(program.helpers)
    with subprocess.Popen(HELPING, stdin=subprocess.PIPE) as other:
        assert other.wait() == 0
    assert program.helpers
    assert sharing.Build(program).translations() == []


def test_the_other_process_ends_with_the_one_that_started_it(tmp_path, monkeypatch):
    monkeypatch.setenv("SIM_CACHE_DIR", str(tmp_path))
    with subprocess.Popen(HELPING, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as other:
        other.stdin.close()  # as the system does when a process ends
        assert (other.wait(), other.stderr.read()) == (1, b"")
    assert sharing.Build(fold._lay_out).translations()


def test_a_compile_says_how_far_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("SIM_CACHE_DIR", str(tmp_path))
    seen, advance = [], compiling.advance
    monkeypatch.setattr(
        compiling, "advance", lambda work: (advance(work), seen.append(compiling.now))
    )
    one, two = kernel(lambda: 1), kernel(lambda: 2)
    one.function.__annotations__ = two.function.__annotations__ = {"return": int}

    @kernel
    def three() -> int:
        return one() + two()

    assert three() == 3
    assert [step.linking for step in seen] == [False, False, True]
    assert 0 < seen[0].done < seen[1].done < seen[2].done == pytest.approx(1)
    assert compiling.now is None


PARTS = """
from sim.core.kernels.decorator import kernel, part_kernel

@kernel
def wounds(hits: int) -> int:
    return hits * {factor}

@part_kernel
def volley(hits: int) -> int:
    if hits < 0:
        raise ValueError("no such volley")
    return wounds(hits)

@part_kernel
def volleys(hits: int) -> int:
    return volley(hits) + volley(1)

@kernel
def skirmish(hits: int) -> int:
    return volleys(hits) + 100

@kernel
def siege(hits: int) -> int:
    return volley(hits) + 200

print(skirmish(5), siege(5))
try:
    siege(-1)
except ValueError as error:
    print(error)
"""


def test_programs_share_a_part_and_an_edit_to_it_links_nothing_else(tmp_path):
    def played(factor):
        printed = python(PARTS.format(factor=factor), SIM_CACHE_DIR=str(tmp_path)).stdout
        made = [len(list(tmp_path.glob(f"*/*.{kind}"))) for kind in ("bc", "part", "program")]
        return printed, made

    assert played(2) == ("112 210\nno such volley\n", [3, 2, 2])
    assert played(3) == ("118 215\nno such volley\n", [4, 3, 2])


def test_plain_numba_code_cannot_call_a_kernel_that_nothing_would_link():
    from sim.core.kernels.dice import below

    with pytest.raises(numba.TypingError, match=r"call sim.core.kernels.dice.below.dispatcher"):
        numba.njit(lambda: below(5, 6))()
