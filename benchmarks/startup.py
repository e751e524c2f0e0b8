"""How long a designer waits for an answer, with the kernels cached and the first time."""

import tempfile
from functools import partial

from benchmarks.harness import duration, python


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
    for name in ("conquest", "survival", "hazard", "march"):
        figure = f"First compile, `{name}`"
        yield duration(figure, partial(uncached, name), rounds=2, notes="From an empty cache.")
