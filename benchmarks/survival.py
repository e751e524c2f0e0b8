"""The survival test at jungle 15, here and in other tools."""

import random
from collections import Counter

import d20
import icepool

import sim
from benchmarks import in_c
from benchmarks.baseline import SURVIVAL_LEVEL, TABLE_ROW
from benchmarks.harness import Yardstick, run, speed, vectors

ROW = TABLE_ROW.tolist()
TEST = sim.Survival(environment="jungle", level=SURVIVAL_LEVEL)


def outcome(roll):
    """One test as the baseline counts it: 0 passes, 1 to 3 are penalties and 4 to 7 hazards."""
    if roll() <= SURVIVAL_LEVEL:
        return 0
    first = ROW[roll()]
    return 1 + first if first < 3 else 4 + ROW[roll()]


def plain_python(trials):
    uniform = random.Random(1).random

    def roll():
        return int(uniform() * 20) + 1

    return Counter(outcome(roll) for _ in range(trials))


def with_d20(trials):
    die = d20.parse("1d20")

    def roll():
        return d20.roll(die).total

    return Counter(outcome(roll) for _ in range(trials))


def icepool_die():
    hazard = icepool.d20.map(lambda face: 4 + ROW[face])
    failure = icepool.d20.map(lambda face: 1 + ROW[face] if ROW[face] < 3 else hazard)
    return icepool.d20.map(lambda face: 0 if face <= SURVIVAL_LEVEL else failure)


def with_icepool(trials):
    die = icepool_die()
    return Counter(die.sample() for _ in range(trials))


def against_c():
    if found := in_c.fastest():
        loop, name, flags = found
        yield speed(run(TEST), against=Yardstick("× C", loop), rounds=9).row(
            "`survival` against the fastest loop in C",
            at_least=0.9,
            notes=f"`{name}` with `cc {flags}`, the best tried. C only counts; ours tallies.",
        )


def rows():
    yield speed(run(TEST)).row(
        "`survival`",
        at_least=6 if vectors() == "avx512f" else 4,
        notes="One draw picks all three dice, and a table gives their outcome. "
        "The baseline rolls each die only when it is needed.",
    )
    yield from against_c()
    yield speed(plain_python).row("Survival in plain Python", notes="The baseline's rolls.")
    yield speed(with_d20).row(
        "Survival with `d20`", notes="The baseline's rolls; each also builds a tree to print."
    )
    yield speed(with_icepool).row(
        "Survival with `icepool`",
        notes="One draw from the exact odds. It is made to work these out, not to sample them.",
    )
