"""The plain compiler, and what the usual one shares and shows."""

import json
import os
import subprocess
import sys

import numba
import pytest

import sim
from sim.core.kernels import compiling, sharing, translation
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


def test_an_unknown_compiler_is_refused():
    done = command("run", "survival", SIM_COMPILER="fast")
    assert done.returncode == 2
    assert "SIM_COMPILER must be plain or whole, not 'fast'" in done.stderr


def test_another_process_translates_for_this_one(tmp_path, monkeypatch):
    monkeypatch.setenv("SIM_CACHE_DIR", str(tmp_path))
    program = fold._lay_out
    subprocess.run([sys.executable, "-m", sharing.__name__, fold.__name__, "_lay_out"], check=True)
    monkeypatch.delattr(translation, "bitcode")
    assert len([code for code in sharing.bitcodes(program) if code]) == len(program.helpers) > 0


def test_a_compile_says_how_far_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("SIM_CACHE_DIR", str(tmp_path))
    seen, report = [], compiling.report
    monkeypatch.setattr(
        compiling,
        "report",
        lambda *own, **named: (report(*own, **named), seen.append(compiling.now)),
    )
    one, two = kernel(lambda: 1), kernel(lambda: 2)
    one.function.__annotations__ = two.function.__annotations__ = {"return": int}

    @kernel
    def three() -> int:
        return one() + two()

    assert three() == 3
    assert [(step.done, step.linking) for step in seen] == [
        (0.3, False),
        (0.6, False),
        (0.6, True),
        (0.9, True),
    ]
    assert compiling.now is None


def test_plain_numba_code_cannot_call_a_kernel_that_nothing_would_link():
    from sim.core.kernels.dice import below

    with pytest.raises(numba.TypingError, match=r"call sim.core.kernels.dice.below.dispatcher"):
        numba.njit(lambda: below(5, 6))()
