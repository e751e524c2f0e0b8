"""The whole `sim report`, with the kernels cached."""

import tempfile

import sim
from benchmarks.harness import met, python, row, timed

SECONDS = 300


def rows():
    for name in sim.list()["experiment"]:
        sim.run(name, trials=1)
    sim.run(sim.Magamance(battles="played", evenings=1), trials=1)
    with tempfile.TemporaryDirectory() as out:
        numba = timed(python, "-c", "import numba")
        seconds = timed(python, "-m", "sim", "report", "--out", out)
    found = row("`sim report`", f"{seconds:.0f} s", [seconds / numba], "N", notes="All cores.")
    yield found._replace(target=f"under {SECONDS} s: {met(seconds < SECONDS)}")
