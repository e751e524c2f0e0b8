"""The time of a trial of each engine, in turn with release 0.1."""

import os
import subprocess
import sys
from contextlib import ExitStack
from statistics import median

from benchmarks.harness import row
from benchmarks.release import copies

ROUNDS = 21

# An experiment, its trials in one timing, and the most that it may take, in 0.1's time.
WORK = (
    ("Survival()", 100_000_000, 1.05),
    ("Hazard(hazard='eruption')", 500_000, 1.05),
    ("Hazard(hazard='avalanche')", 200_000, 1.05),
    ("March(environment='jungle', level=15)", 50_000, 1.05),
    ("Breach()", 1_000_000, 1.05),
    ("Mine()", 100_000, 1.05),
    ("Warzone(scenario='last_stand')", 500, 1.05),
    ("Warzone(scenario='plunder')", 100, 1.05),
    ("Warzone(scenario='living_dead')", 150, 1.05),
    ("Conquest()", 100_000_000, 1.05),
    ("Ombre()", 40_000, 1.05),
    ("Mission()", 300, 1.05),
    ("Magamance()", 6_000, 1.05),
)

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


def rows():
    with copies() as both, ExitStack() as stack:
        timers = [stack.enter_context(_timer(folder)) for folder in both]
        for experiment, trials, at_most in WORK:
            rounds = [
                [_seconds(own, experiment, trials) for own in timers] for _ in range(ROUNDS + 1)
            ]
            rounds = rounds[1:]  # the first compiles
            rate = f"{float(f'{trials / median(today for today, _ in rounds):.3g}'):,.0f} trials/s"
            ratios = [today / released for today, released in rounds]
            yield row(f"`{experiment}`", rate, ratios, "× 0.1's time", at_most=at_most)
