"""The time of a trial of each engine, in turn with release 0.1."""

import os
import subprocess
import sys
from contextlib import ExitStack
from statistics import median
from typing import NamedTuple

import sim
from benchmarks.harness import row
from benchmarks.release import copies
from sim.games.magamance.keys.armies import REAL_ARMIES
from sim.games.warzone.ids import Peril

SYMBOL = "× 0.1's time"

_HORDES = "Mission(attacker={'army': 'horde'}, defender={'army': 'horde'})"


class Work(NamedTuple):
    figure: str
    experiment: str  # as Python
    trials: int  # in one timing
    at_most: float  # times 0.1's time
    released: str = ""  # what 0.1 plays, if not the same
    rounds: int = 5


def _work():
    yield Work("`survival`", "Survival()", 100_000_000, 1.05)
    yield Work("`conquest`", "Conquest()", 100_000_000, 1.05)
    # These are near their ceiling, where five rounds cannot tell.
    yield Work(
        "`march`, jungle 15", "March(environment='jungle', level=15)", 30_000, 1.05, rounds=25
    )
    yield Work("`breach`", "Breach()", 1_000_000, 1.05, rounds=25)
    yield Work("`mine`", "Mine()", 100_000, 1.05, rounds=25)
    yield Work("`ombre`, four `greedy`", "Ombre()", 40_000, 1.05, rounds=25)
    yield Work("`magamance`, a season", "Magamance()", 6_000, 1.05, rounds=25)
    for name in sim.Warzone().rules.scenarios:
        most = 2.5 if name == "last_stand" else 1.5
        yield Work(f"`warzone`, {name}", f"Warzone(scenario='{name}')", 100, most)
    yield Work("`warzone`, hell", "Warzone(scenario='living_dead', difficulty='hell')", 100, 1.5)
    for army in REAL_ARMIES:
        mirror = _HORDES.replace("horde", army)
        yield Work(f"`mission`, {army} on both sides", mirror, 100, 2, _HORDES)


_TIMER = """
import sys, time, sim
for line in sys.stdin:
    experiment, trials = eval(line, {name: getattr(sim, name) for name in line.split("(")[:1]})
    began = time.process_time()
    sim.run(experiment, trials=trials, seed=1, threads=1)
    print(time.process_time() - began, flush=True)
"""


def _timer(folder):
    words, environment = (
        [sys.executable, "-P", "-c", _TIMER],
        os.environ | {"PYTHONPATH": str(folder)},
    )
    pipe = subprocess.PIPE
    return subprocess.Popen(words, env=environment, stdin=pipe, stdout=pipe, text=True)


def _seconds(timer, experiment, trials):
    print(f"{experiment}, {trials}", file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def _row(timers, work):
    played = work.experiment, work.released or work.experiment
    _, *rounds = (  # the first compiles
        [_seconds(timer, own, work.trials) for timer, own in zip(timers, played, strict=True)]
        for _ in range(work.rounds + 1)
    )
    rate = f"{float(f'{work.trials / median(today for today, _ in rounds):.3g}'):,.0f} trials/s"
    ratios = [today / released for today, released in rounds]
    notes = "Against two hordes in 0.1." * bool(work.released)
    return median(ratios), row(work.figure, rate, ratios, SYMBOL, at_most=work.at_most, notes=notes)


def rows():
    with copies() as both, ExitStack() as stack:
        timers = [stack.enter_context(_timer(folder)) for folder in both]
        for work in _work():
            yield _row(timers, work)[1]
        strikes = (Work(id_, f"Hazard(hazard='{id_}')", 300_000, 1.05) for id_ in Peril.ids())
        hazards = [own for _, own in sorted(_row(timers, work) for work in strikes)]
        for which, own in (("median", hazards[len(hazards) // 2]), ("worst", hazards[-1])):
            yield own._replace(figure=f"`hazard`, the {which} ratio", notes=own.figure)
