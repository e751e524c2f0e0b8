"""Exact integer summaries of trials. They merge in any order to the same result."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import add

import numpy as np
from numpy.typing import NDArray

MAX_BINS = 1024


@dataclass(frozen=True, slots=True, eq=False)
class Histogram:
    """Bin `i` counts the values whose `value >> shift` is `first + i`.

    The shift is the least that fits all values in MAX_BINS, so it does not depend on their order.
    """

    shift: int
    first: int
    counts: NDArray[np.int64]

    def __add__(self, other: "Histogram") -> "Histogram":
        if (self.shift, self.first, len(self.counts)) == (
            other.shift,
            other.first,
            len(other.counts),
        ):
            return Histogram(self.shift, self.first, self.counts + other.counts)
        first = min(self.first, other.first)
        size = max(self.first + len(self.counts), other.first + len(other.counts)) - first
        if self.shift == other.shift and size <= MAX_BINS:  # nearly always, and ten times as fast
            counts = np.zeros(size, np.int64)
            for part in (self, other):
                counts[part.first - first :][: len(part.counts)] += part.counts
            return Histogram(self.shift, first, counts)
        shift = max(self.shift, other.shift)
        bins = np.concatenate([self._bins(shift), other._bins(shift)])
        wider = shift_to_fit(int(bins.min()), int(bins.max()))
        bins >>= wider
        first = int(bins.min())
        counts = np.zeros(int(bins.max()) - first + 1, np.int64)
        np.add.at(counts, bins - first, np.concatenate([self.counts, other.counts]))
        return Histogram(shift + wider, first, counts)

    def _bins(self, shift: int) -> NDArray[np.int64]:
        return (self.first + np.arange(len(self.counts))) >> (shift - self.shift)

    def values(self) -> NDArray[np.float64]:
        """The middle of each bin."""
        width = 1 << self.shift
        return self._bins(self.shift) * float(width) + (width - 1) / 2


def shift_to_fit(low: int, high: int) -> int:
    shift = 0
    while (high >> shift) - (low >> shift) >= MAX_BINS:
        shift += 1
    return shift


@dataclass(frozen=True, slots=True, eq=False)
class Tally:
    """Per metric: the sum, the sum of squares and, unless it is a rate, a histogram."""

    trials: int
    sums: tuple[int, ...]
    squares: tuple[int, ...]
    histograms: Mapping[int, Histogram]

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.trials + other.trials,
            tuple(map(add, self.sums, other.sums)),
            tuple(map(add, self.squares, other.squares)),
            {column: mine + other.histograms[column] for column, mine in self.histograms.items()},
        )
