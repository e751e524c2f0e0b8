"""Folding a block of rows, each with its weight, into a tally."""

from collections.abc import Sequence

import numpy as np

from sim.core.dice import below, trial_word, word
from sim.core.experiment import Metric
from sim.core.kernel import LongRows, Longs, Rows, kernel
from sim.core.records import Word
from sim.core.tally import Histogram, Tally, shift_to_fit

# Weights in one fold add up to no more than this, so that no 64-bit sum can overflow.
MAX_WEIGHT = 1 << 30

_LOW, _HIGH, _SUM, _SQUARES_LOW, _SQUARES_HIGH = range(5)
_CODES_AT_ONCE = 512
_WIDE = 64  # columns from which going along each row, in vectors, is the faster way


@kernel
def _add_up(rows: Rows, weights: Longs, column: int) -> tuple[int, int, int, int, int]:
    low, high = 1 << 31, -(1 << 31)
    total = squares_low = squares_high = 0
    for trial in range(len(rows)):
        value, weight = int(np.int64(rows[trial, column])), weights[trial]
        if weight:
            low, high = min(low, value), max(high, value)
        total += weight * value
        squares_low += weight * ((value * value) & 0xFFFFFFFF)
        squares_high += weight * ((value * value) >> 32)
    return low, high, total, squares_low, squares_high


@kernel
def _add_up_rows(rows: Rows, weights: Longs, totals: LongRows) -> None:
    lows, highs, sums = totals[_LOW], totals[_HIGH], totals[_SUM]
    squares_low, squares_high = totals[_SQUARES_LOW], totals[_SQUARES_HIGH]
    for column in range(rows.shape[1]):
        lows[column], highs[column] = 1 << 31, -(1 << 31)
    for trial in range(len(rows)):
        row, weight = rows[trial], weights[trial]
        for column in range(len(row) if weight else 0):
            value = int(np.int64(row[column]))
            lows[column], highs[column] = min(lows[column], value), max(highs[column], value)
            sums[column] += weight * value
            squares_low[column] += weight * ((value * value) & 0xFFFFFFFF)
            squares_high[column] += weight * ((value * value) >> 32)


@kernel
def _add_up_columns(rows: Rows, weights: Longs, totals: LongRows) -> None:
    if rows.shape[1] >= _WIDE:
        _add_up_rows(rows, weights, totals)
        return
    # A slice at a time, so that going down one column leaves the next in the processor's cache.
    for start in range(0, len(rows), 256):
        part = rows[start : start + 256]
        for column in range(rows.shape[1]):
            low, high, total, squares_low, squares_high = _add_up(part, weights[start:], column)
            totals[_LOW, column] = min(low, totals[_LOW, column]) if start else low
            totals[_HIGH, column] = max(high, totals[_HIGH, column]) if start else high
            totals[_SUM, column] += total
            totals[_SQUARES_LOW, column] += squares_low
            totals[_SQUARES_HIGH, column] += squares_high


@kernel
def _count(rows: Rows, weights: Longs, column: int, shift: int, first: int, counts: Longs) -> None:
    for trial in range(len(rows)):
        if weights[trial]:
            counts[(rows[trial, column] >> shift) - first] += weights[trial]


def fold(rows: Rows, weights: Longs, trials: int, metrics: Sequence[Metric]) -> Tally:
    """Tally `rows`, where row `i` happened `weights[i]` times, and all of them `trials` times."""
    totals = np.zeros((5, len(metrics)), np.int64)
    _add_up_columns(rows, weights, totals)
    lows, highs, sums, squares_low, squares_high = totals.tolist()
    histograms = {}
    for column, metric in enumerate(metrics):
        if not metric.rate:
            shift = shift_to_fit(lows[column], highs[column])
            first = lows[column] >> shift
            counts = np.zeros((highs[column] >> shift) - first + 1, np.int64)
            if len(counts) == 1:
                counts[0] = trials
            else:
                _count(rows, weights, column, shift, first, counts)
            histograms[column] = Histogram(shift, first, counts)
    squares = [(high << 32) + low for low, high in zip(squares_low, squares_high, strict=True)]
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
