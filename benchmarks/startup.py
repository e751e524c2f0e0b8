"""How long a designer waits for an answer, with the kernels cached and the first time."""

import tempfile
from functools import partial

import sim
from benchmarks.harness import duration, met, python, row, timed

BATTLES = ("warzone", "mission")


def command(*words, **environment):
    return python("-m", "sim", *words, **environment)


def uncached(experiment):
    with tempfile.TemporaryDirectory() as cache:
        command("run", experiment, "--trials", "1", SIM_CACHE_DIR=cache)


def rows():
    yield duration("`sim --help`", partial(command, "--help"), at_most=1)
    command("run", "survival")
    notes = "Kernels cached; default trials and threads."
    yield duration(
        "`sim run survival`", partial(command, "run", "survival"), at_most=4, notes=notes
    )
    for name in sim.list()["experiment"]:
        limit = 180 if name in BATTLES else 60
        numba, seconds = timed(python, "-c", "import numba"), timed(uncached, name)
        found = row(f"First compile, `{name}`", f"{seconds:.0f} s", [seconds / numba], "N")
        yield found._replace(target=f"under {limit} s: {met(seconds < limit)}")
