"""The whole `sim report`, then each report alone, with the kernels cached."""

import tempfile

import sim
from benchmarks.harness import met, python, row, timed
from sim.reporting.notebooks.execution import discover

ALL_SECONDS, ONE_SECONDS = 300, 60


def _report(limit, *names):
    with tempfile.TemporaryDirectory() as out:
        numba = timed(python, "-c", "import numba")
        seconds = timed(python, "-m", "sim", "report", *names, "--out", out)
    figure = f"`{' '.join(['sim report', *names])}`"
    found = row(figure, f"{seconds:.0f} s", [seconds / numba], "N", notes="All cores.")
    return found._replace(target=f"under {limit} s: {met(seconds < limit)}")


def rows():
    for name in sim.list()["experiment"]:
        sim.run(name, trials=1)
    sim.run(sim.Magamance(battles="played", evenings=1), trials=1)
    yield _report(ALL_SECONDS)
    yield from (_report(ONE_SECONDS, name) for name in discover())
