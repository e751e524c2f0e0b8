"""Two threads against one. It needs two cores that nothing else is using."""

import threading
from statistics import median

import sim
from benchmarks.harness import Row, Yardstick, row, run, speed, timed
from sim.core.running.outcomes import roll_outcomes

TARGET = 1.9
ROUNDS = 9
CELLS = {"squad.armour": "1..20", "squad.leadership": "1..20", "level": "11..15"}


def _bare(threads):
    """The kernel alone, with no runner: what this machine's second core gives."""

    def work(trials):
        share = (1, 0, trials // threads, 8000)
        crew = [threading.Thread(target=roll_outcomes, args=share) for _ in range(threads)]
        for step in (threading.Thread.start, threading.Thread.join):
            for thread in crew:
                step(thread)

    return work


def _sweep(trials, threads):
    return sim.run("march", sweep=CELLS, trials=trials, seed=1, threads=threads).to_dict()


def _one_cell(threads):
    sim.run("march", trials=1_000_000, seed=1, threads=threads)


def small_cells(trials) -> Row:
    cells = len(_sweep(1, 1)["rows"]) // len(sim.March().metrics())
    pairs = [(timed(_sweep, trials, 1), timed(_sweep, trials, 2)) for _ in range(3)]
    limit = median(timed(_one_cell, 1) / timed(_one_cell, 2) for _ in range(3))
    each = 1000 * min(one for one, _ in pairs) / cells
    return row(
        f"{cells:,} cells of {trials:,} marches, two threads",
        f"{min(two for _, two in pairs):.2f} s",
        [one / two for one, two in pairs],
        "× one thread",
        at_least=TARGET,
        notes=f"A cell takes {each:.2g} ms, from its settings to its rows. "
        f"On one large cell, the second thread gives {limit:.2f}.",
    )


def rows():
    alone = Yardstick("× one thread", _bare(1))
    yield speed(_bare(2), against=alone, rounds=ROUNDS).row(
        "Two bare threads", notes="The survival kernel with no runner: this machine's own limit."
    )
    for experiment in (sim.Survival(), sim.Hazard(), sim.Ombre(), sim.Warzone()):
        alone = Yardstick("× one thread", run(experiment))
        both = speed(run(experiment, threads=2), against=alone, rounds=ROUNDS)
        yield both.row(f"`{experiment.name}`, two threads", at_least=TARGET)
    yield from map(small_cells, (4000, 400))
