"""The conquest roll, on the baseline's own case: a hex that is not adjacent."""

import sim
from benchmarks.harness import C, run, speed


def rows():
    yield speed(run(sim.Conquest(adjacent=False)), against=C).row("`conquest`", at_least=4)
