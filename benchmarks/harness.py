"""Timing work in turn with its baseline, so that a busy or slow machine slows both alike."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import sim
from benchmarks import baseline

ROUNDS = 5
SECONDS = 0.4  # of one timing

Work = Callable[[int], object]  # plays this many trials


class Row(NamedTuple):
    figure: str
    measured: str
    ratio: str
    spread: str
    target: str
    notes: str


class Yardstick(NamedTuple):
    symbol: str
    work: Work


B = Yardstick("B", baseline.survival)
C = Yardstick("C", baseline.conquest)


class Speed(NamedTuple):
    """For each round: trials a second, and that as a multiple of the yardstick's rate."""

    rates: Sequence[float]
    ratios: Sequence[float]
    symbol: str

    @property
    def ratio(self) -> float:
        return median(self.ratios)

    def row(self, figure: str, at_least: float | None = None, notes: str = "") -> Row:
        measured = f"{_digits(median(self.rates))} trials/s"
        return row(figure, measured, self.ratios, self.symbol, at_least=at_least, notes=notes)


def run(experiment, threads: int = 1) -> Work:
    """The work of a whole `sim.run`, from the settings to the rows."""
    return lambda trials: sim.run(experiment, trials=trials, seed=1, threads=threads).to_dict()


def speed(work: Work, against: Yardstick = B, rounds=ROUNDS, seconds=SECONDS) -> Speed:
    trials, yardstick_trials = _fitting(work, seconds), _fitting(against.work, seconds)
    rates, ratios = [], []
    for _ in range(rounds):
        yardstick = yardstick_trials / timed(against.work, yardstick_trials)
        rates.append(trials / timed(work, trials))
        ratios.append(rates[-1] / yardstick)
    return Speed(rates, ratios, against.symbol)


def duration(figure: str, work: Callable[[], object], rounds=ROUNDS, **how) -> Row:
    """How long `work` takes, against a Python that only imports numba. `how` is as for `row`."""
    pairs = [(timed(python, "-c", "import numba"), timed(work)) for _ in range(rounds)]
    measured = f"{_digits(median(seconds for _, seconds in pairs))} s"
    return row(figure, measured, [seconds / numba for numba, seconds in pairs], "N", **how)


def row(figure, measured, ratios, symbol, *, at_least=None, at_most=None, notes="") -> Row:
    """One line of the table, from the ratio of each round to the baseline called `symbol`."""

    def written(ratio):
        return f"{_digits(ratio)} {symbol}" if ratio >= 0.1 else f"{symbol} / {_digits(1 / ratio)}"

    ratio, target = median(ratios), ""
    if at_least is not None:
        target = f"at least {written(at_least)}: {met(ratio >= at_least)}"
    if at_most is not None:
        target = f"at most {written(at_most)}: {met(ratio <= at_most)}"
    ends = (written(end).removesuffix(f" {symbol}") for end in (min(ratios), max(ratios)))
    spread = " to ".join(ends) if len(ratios) > 1 else "one round"
    return Row(figure, measured, written(ratio), spread, target, notes)


def processor_facts() -> str:
    described = Path("/proc/cpuinfo")
    return described.read_text() if described.exists() else ""


def vectors() -> str:
    return next((kind for kind in ("avx512f", "avx2") if kind in processor_facts()), "")


def met(reached: bool) -> str:
    return "met" if reached else "**missed**"


def python(*words: str, **environment: str) -> str:
    """What a fresh Python prints."""
    command = [sys.executable, *words]
    env = os.environ | environment
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout


def timed(work: Callable[..., object], *arguments) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def _fitting(work: Work, seconds: float) -> int:
    """About how many trials take this long."""
    work(1)  # compiles or loads the kernels
    trials = 1
    # The better of two, so that one stall cannot leave it timing a handful of trials.
    while (took := min(timed(work, trials) for _ in range(2))) < seconds / 4:
        trials *= 4
    return max(1, round(trials * seconds / took))


def _digits(value: float) -> str:
    """Three significant digits."""
    if value >= 1e6:
        return f"{_digits(value / 1e6)} M"
    return f"{float(f'{value:.3g}'):,g}"
