"""Every hazard on five fighters, and a whole march."""

import sim
from benchmarks.harness import run, speed


def rows():
    ids = sim.rules("hazard").set_index("key").loc["hazard", "legal"].split(", ")
    strikes = {name: run(sim.Hazard(hazard=name, squad={"fighters": 5})) for name in ids}
    speeds = {name: speed(work, rounds=3, seconds=0.15) for name, work in strikes.items()}
    order = sorted(speeds, key=lambda name: speeds[name].ratio)
    middle = order[(len(order) - 1) // 2]  # of two in the middle, the slower
    yield speeds[middle].row(f"`hazard`, median of {len(ids)}", at_least=1 / 20, notes=middle)
    yield speeds[order[0]].row("`hazard`, slowest", notes=order[0])
    march = sim.March(environment="jungle", level=15)
    notes = f"Jungle 15; a trial is {march.turns} turns of {march.squad.fighters} fighters."
    yield speed(run(march)).row("`march`", notes=notes)
