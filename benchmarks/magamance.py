"""A Magamance battle, and a season."""

import sim
from benchmarks.harness import run, speed


def rows():
    notes = "Pitched battle, 1,500 points a side."
    for armies in (("elite", "elite"), ("horde", "gunline"), ("horde", "horde")):
        battle = sim.Mission(attacker={"army": armies[0]}, defender={"army": armies[1]})
        figure = f"`mission`, {' and '.join(dict.fromkeys(armies))}"
        yield speed(run(battle)).row(figure, at_least=1 / 100_000, notes=notes)
    notes = "8 players, 20 evenings, fitted odds."
    yield speed(run(sim.Magamance())).row("`magamance`", at_least=1 / 5_000, notes=notes)
