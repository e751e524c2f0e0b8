"""Folding a block of rows, each with its weight, into a tally."""

from collections.abc import Sequence

import numpy as np

from sim.core.dice import below, trial_word, word
from sim.core.experiment import Metric
from sim.core.kernel import Column, Longs, Row, Rows, kernel
from sim.core.records import Word
from sim.core.tally import Histogram, Tally, shift_to_fit

# Weights in one fold add up to no more than this, so that no 64-bit sum can overflow.
MAX_WEIGHT = 1 << 30

_CODES_AT_ONCE = 512
_STRETCH = 32  # rows


@kernel
def _bounds(values: Row, lows: Row, highs: Row) -> None:
    """Over stretches of rows laid end to end, which vectorises however few the columns are."""
    width = len(lows)
    for start in range(0, len(values), width):
        stretch = values[start : start + width]
        for index in range(len(stretch)):
            lows[index], highs[index] = (
                min(lows[index], stretch[index]),
                max(highs[index], stretch[index]),
            )


@kernel
def _count(rows: Rows, weights: Longs, shifts: Longs, offsets: Longs, counts: Longs) -> None:
    for trial in range(len(rows)):
        row, weight = rows[trial], weights[trial]
        for column in range(len(row)):
            counts[np.uint64((row[column] >> shifts[column]) + offsets[column])] += weight


@kernel
def _add_up(values: Column, weights: Longs) -> tuple[int, int, int]:
    """The sum, and the sum of squares in two halves that cannot overflow."""
    total = squares_low = squares_high = 0
    for trial in range(len(values)):
        value, weight = int(np.int64(values[trial])), weights[trial]
        total += weight * value
        squares_low += weight * ((value * value) & 0xFFFFFFFF)
        squares_high += weight * ((value * value) >> 32)
    return total, squares_low, squares_high


def fold(rows: Rows, weights: Longs, trials: int, metrics: Sequence[Metric]) -> Tally:
    """Tally `rows`, where row `i` happened `weights[i]` times, and all of them `trials` times."""
    weights = weights[: len(rows)]
    if not weights.all():
        rows, weights = rows[weights > 0], weights[weights > 0]
    lows = np.full(_STRETCH * len(metrics), np.iinfo(np.int32).max, np.int32)
    highs = -lows
    _bounds(rows.reshape(-1), lows, highs)
    lows, highs = lows.reshape(_STRETCH, -1).min(axis=0), highs.reshape(_STRETCH, -1).max(axis=0)
    shifts = np.array(list(map(shift_to_fit, lows.tolist(), highs.tolist())))
    firsts = lows >> shifts
    sizes = (highs >> shifts) - firsts + 1
    starts = np.cumsum(sizes) - sizes
    counts = np.zeros(sizes.sum(), np.int64)
    _count(rows, weights, shifts, starts - firsts, counts)

    sums, squares, histograms = [], [], {}
    for column, metric in enumerate(metrics):
        own = counts[starts[column] : starts[column] + sizes[column]]
        if metric.rate and lows[column] >= 0:
            total = square = int(own[-1] * highs[column])
        else:
            # Where no bin holds two values, the histogram gives the sums with no other pass.
            exact = np.arange(lows[column], lows[column] + sizes[column], dtype=np.int32), own
            total, low, high = _add_up(*((rows[:, column], weights) if shifts[column] else exact))
            square = (high << 32) + low
        if not metric.rate:
            histograms[column] = Histogram(int(shifts[column]), int(firsts[column]), own.copy())
        sums.append(total)
        squares.append(square)
    return Tally(trials, tuple(sums), tuple(squares), histograms)


@kernel
def _roll_outcomes(key: Word, first: int, count: int, codes: Longs, counts: Longs) -> None:
    # Rolling and counting are two loops, so that the first is vectorised.
    for start in range(first, first + count, len(codes)):
        size = min(len(codes), first + count - start)
        for index in range(size):
            codes[index] = below(trial_word(key, start + index), len(counts))
        for index in range(size):
            counts[np.uint64(codes[index])] += 1


def roll_outcomes(key: int, first: int, count: int, outcomes: int) -> Longs:
    """Roll one of `outcomes` equally likely codes for each trial, and count how often each came."""
    counts = np.zeros(outcomes, np.int64)
    _roll_outcomes(word(key), first, count, np.empty(_CODES_AT_ONCE, np.int64), counts)
    return counts
