"""Each report by itself, with the kernels cached."""

import tempfile
from functools import partial
from statistics import median

import sim
from benchmarks.harness import met, python, row, timed
from sim.reporting.notebooks import discover


def rows():
    with tempfile.TemporaryDirectory() as out:
        folder = sim.report(out=out).parent  # compiles whatever the notebooks need
        for name in discover():
            write = partial(python, "-m", "sim", "report", name, "--out", out)
            pairs = [(timed(python, "-c", "import numba"), timed(write)) for _ in range(2)]
            seconds = median(took for _, took in pairs)
            plots = (folder / f"{name}.html").read_text(encoding="utf-8").count("<img ")
            ratios = [took / numba for numba, took in pairs]
            notes = f"All cores; {plots} plots."
            found = row(f"`sim report {name}`", f"{seconds:.1f} s", ratios, "N", notes=notes)
            yield found._replace(target=f"under 60 s, 4 plots: {met(seconds < 60 and plots >= 4)}")
