"""What it takes to set up a world, and to give a verdict, a ranking and the errata."""

import random

import sim
from benchmarks.harness import Row, met, timed
from sim.analysis.worlds.doubts import read_doubts
from sim.core.experiments.study import Study

WORLDS = 200


def set_up(experiment, worlds):
    for changes in worlds:
        world = experiment.changed(changes)
        world.metrics()
        world.engine()


def setting_up(experiment):
    doubts, dice = read_doubts(Study(experiment), experiment, None), random.Random(1)
    worlds = [
        {key: value for doubt in doubts for key, value in doubt.at(dice.random()).items()}
        for _ in range(WORLDS)
    ]
    each = min(timed(set_up, experiment, worlds) for _ in range(3)) / WORLDS * 1000
    return Row(
        f"`{experiment.name}`: setting up one world",
        f"{each:.2f} ms",
        "",
        "best of three",
        f"at most 1 ms: {met(each <= 1)}",
        f"{len(worlds[0])} keys change in each",
    )


def whole(figure, verb, subject, most):
    found = []
    seconds = timed(lambda: found.append(verb(subject, seed=1)))
    notes = f"all cores; {found[0].to_dict()['rolled']:,} battles"
    return Row(
        figure, f"{seconds:.0f} s", "", "one round", f"{most} s: {met(seconds <= most)}", notes
    )


def set_up_rows():
    return map(setting_up, (sim.Warzone(), sim.Mission()))


def rows():
    yield from set_up_rows()
    sim.verdict("warzone", trials=64, seed=1)  # compiles or loads every player
    for scenario in ("last_stand", "living_dead"):
        yield whole(f"`verdict`, {scenario}", sim.verdict, sim.Warzone(scenario=scenario), 30)
        yield whole(f"`rank`, {scenario}", sim.rank, sim.Warzone(scenario=scenario), 60)
    yield whole("`errata`, the nine scenarios", sim.errata, "warzone", 300)
