"""Folding a block of rows, each with its weight, into a tally."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from sim.core.experiments.experiment import Metric
from sim.core.kernels.decorator import Longs, Row, Rows, kernel, numba_type
from sim.core.kernels.dice import word
from sim.core.kernels.records import Long, Record, layout
from sim.core.running.tally import Histogram, Tally, shift_to_fit

# Weights in one fold add up to no more than this, so that no 64-bit sum can overflow.
MAX_WEIGHT = 1 << 30

_STRETCH = 512  # values, about
_TILE = 32  # rows
_LARGEST = (1 << 31) - 1

_shift_to_fit = kernel(shift_to_fit)


class _Column(Record):
    shift: Long
    first: Long  # its lowest bin
    start: Long  # where its bins are, among those of all columns
    end: Long
    total: Long
    # The sum of squares, in two halves that cannot overflow.
    squares_low: Long
    squares_high: Long


_Columns = Annotated[Any, numba_type(_Column)[::1]]


@kernel
def _skim(values: Row, lows: Row, highs: Row, sums: Row) -> None:
    """Over stretches of rows laid end to end, which vectorises however few the columns are."""
    for index in range(len(lows)):
        lows[index], highs[index], sums[index] = _LARGEST, -_LARGEST, 0
    for start in range(0, len(values), len(lows)):
        stretch = values[start : start + len(lows)]
        for index in range(len(stretch)):
            value = stretch[index]
            lows[index], highs[index] = min(lows[index], value), max(highs[index], value)
            sums[index] += value  # it may wrap round: only differences of sums are used


@kernel
def _lay_out(values: Row, scratch: Rows, columns: _Columns) -> int:
    """Give each column its bins and its plain sum, and say how many bins that makes."""
    lows, highs, sums = scratch[0], scratch[1], scratch[2]
    _skim(values, lows, highs, sums)
    bins = 0
    for number, column in enumerate(columns):
        low, high, column.total = _LARGEST, -_LARGEST, 0
        for index in range(number, len(lows), len(columns)):
            low, high = min(low, lows[index]), max(high, highs[index])
            column.total += sums[index]
        column.shift = _shift_to_fit(low, high)
        column.first, column.start = low >> column.shift, bins
        column.end = bins = bins + (high >> column.shift) - column.first + 1
    return bins


@kernel
def _add(column: _Column, value: int, weight: int) -> None:
    column.total += weight * value
    column.squares_low += weight * ((value * value) & 0xFFFFFFFF)
    column.squares_high += weight * ((value * value) >> 32)


@kernel
def _count(
    rows: Rows, weights: Longs, trials: int, scratch: Rows, columns: _Columns, counts: Longs
) -> None:
    # Most columns hold one value or two, and their sum says how often each came.
    numbers, shifts, starts, varied = scratch[0], scratch[1], scratch[2], 0
    for number, column in enumerate(columns):
        if column.end - column.start <= 1 + (trials == len(rows)):
            higher = (column.total - column.first * len(rows)) & _LARGEST
            counts[column.start] = trials - higher
            counts[column.end - 1] += higher
        else:
            numbers[varied], shifts[varied] = number, column.shift
            starts[varied] = column.start - column.first
            varied += 1
    for start in range(0, len(rows), _TILE):
        tile, heavy = rows[start : start + _TILE], weights[start : start + _TILE]
        for index in range(varied):
            number, shift, zero = word(numbers[index]), shifts[index], starts[index]
            for trial in range(len(tile)):
                counts[np.uint32((tile[trial, number] >> shift) + zero)] += heavy[trial]

    for number, column in enumerate(columns):
        column.total = column.squares_low = column.squares_high = 0
        if column.shift:
            for trial in range(len(rows)):
                _add(column, rows[trial, number], weights[trial])
        else:  # no bin holds two values, so the histogram gives the sums
            for place in range(column.start, column.end):
                _add(column, column.first + place - column.start, counts[place])


def fold(rows: Rows, weights: Longs, trials: int, metrics: Sequence[Metric]) -> Tally:
    """Tally `rows`, where row `i` happened `weights[i]` times, and all of them `trials` times."""
    weights = weights[: len(rows)]
    if not weights.min():
        rows, weights = rows[weights > 0], weights[weights > 0]
    scratch = np.empty((3, len(metrics) * (_STRETCH // len(metrics) + 1)), np.int32)
    columns = np.empty(len(metrics), layout(_Column))
    counts = np.zeros(_lay_out(rows.reshape(-1), scratch, columns), np.int64)
    _count(rows, weights, trials, scratch, columns, counts)

    shifts, firsts, starts, ends, sums, lows, highs = columns.view((np.int64, 7)).T.tolist()
    histograms = {
        number: Histogram(shifts[number], firsts[number], counts[starts[number] : ends[number]])
        for number, metric in enumerate(metrics)
        if not metric.rate
    }
    squares = [(high << 32) + low for low, high in zip(lows, highs, strict=True)]
    return Tally(trials, tuple(sums), tuple(squares), histograms)
