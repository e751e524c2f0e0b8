"""The whole `sim report`, with the kernels cached, beside release 0.1's."""

from benchmarks.harness import python, row, timed
from benchmarks.release import copies

_COMPILE = """
import sim

for name in sim.list()["experiment"]:
    sim.run(name, trials=1)
sim.run(sim.Magamance(battles="played", evenings=1), trials=1)
"""


def _seconds(folder):
    python("-P", "-c", _COMPILE, PYTHONPATH=str(folder))
    words = ("-P", "-m", "sim", "report", "--out", str(folder / "reports"))
    return timed(lambda: python(*words, PYTHONPATH=str(folder)))


def rows():
    with copies() as both:
        today, released = map(_seconds, both)
    notes = f"All cores. {released:.0f} s in 0.1."
    yield row(
        "`sim report`", f"{today:.0f} s", [today / released], "× 0.1's", at_most=2, notes=notes
    )
