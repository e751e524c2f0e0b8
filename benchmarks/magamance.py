"""A Magamance battle, and a season."""

import sim
from benchmarks.harness import run, speed


def rows():
    notes = "Pitched battle, 1,500 points a side."
    yield speed(run(sim.Mission())).row("`mission`, elite", at_least=1 / 200_000, notes=notes)
    hordes = sim.Mission(attacker={"army": "horde"}, defender={"army": "gunline"})
    yield speed(run(hordes)).row("`mission`, horde and gunline", at_least=1 / 200_000, notes=notes)
    notes = "8 players, 20 evenings, fitted odds."
    yield speed(run(sim.Magamance())).row("`magamance`", at_least=1 / 10_000, notes=notes)
