"""Rolling an experiment whose every combination of dice is a line of a table.

Each trial draws one number, which picks its line. Only how often each line came is kept.
"""

from typing import Any

import numpy as np

from sim.core.kernels.decorator import Codes, Longs, Rows, kernel
from sim.core.kernels.dice import STEP, below, trial_word, word
from sim.core.kernels.intrinsics import widest_vectors
from sim.core.kernels.records import Word

MAX_LINES = 40_000  # keeps every line fair to 1 part in 100,000, and its number in 16 bits

_AT_ONCE = 8192
_MOST_RUNS = 32  # past that, a counter for each line is quicker than a comparison for each run
_u16: Any = np.uint16
_u32: Any = np.uint32


@kernel
def _sift(drawn: Codes, least: int, block: int, starts: Codes, beyond: Longs) -> None:
    """Among the lines from `least` on, count those that reach each start of their block."""
    widest_vectors()
    size, inverse, lowest = _u16(block), _u32(0xFFFF // block), _u16(least)
    for index in range(len(drawn)):
        line = drawn[index]
        # No processor divides vectors. This quotient is right, or one too few.
        rest = _u16(line - _u16(_u32(line * inverse) >> _u32(16)) * size)
        drawn[index] = _u16(min(rest, _u16(rest - size)) + 1) if line >= lowest else _u16(0)
    for run in range(len(starts)):
        found, start = _u16(0), starts[run]
        for index in range(len(drawn)):
            found = _u16(found + (drawn[index] > start))
        beyond[run] += found


@kernel
def _roll(
    key: Word,
    first: int,
    count: int,
    lines: int,
    least: int,
    block: int,
    starts: Codes,
    drawn: Codes,
    counts: Longs,
) -> None:
    """By runs, or with no `block` by lines: one program, so that no table's edit compiles."""
    widest_vectors()
    for start in range(first, first + count, len(drawn)):
        size, stepped = min(len(drawn), first + count - start), key + word(start) * STEP
        for index in range(size):  # apart from the counting, so that it is vectorised
            drawn[index] = below(trial_word(stepped, 0), _u32(lines))
            stepped += STEP  # LLVM would multiply for each trial
        if block:
            _sift(drawn[:size], least, block, starts, counts)
        else:
            for index in range(size):
                counts[drawn[index]] += 1


def roll_outcomes(key: int, first: int, count: int, outcomes: int) -> Longs:
    """Roll one of `outcomes` equally likely codes for each trial, and count how often each came."""
    assert outcomes <= MAX_LINES
    counts, drawn = np.zeros(outcomes, np.int64), np.empty(_AT_ONCE, np.uint16)
    _roll(word(key), first, count, outcomes, 0, 0, drawn[:0], drawn, counts)
    return counts


class Outcomes:
    """Most tables are a few runs of equal lines, which vector comparisons count many at a time.

    A survival test is one run for the faces that pass, then the same few for each face that fails.
    """

    def __init__(self, table: Rows, first_die: int) -> None:
        blocks = table.reshape(first_die, -1, table.shape[1])
        passing = int(np.logical_and.accumulate((blocks == table[0]).all(axis=(1, 2)))[:-1].sum())
        if not (blocks[passing:] == blocks[-1]).all():
            blocks, passing = table[None], 0
        block = blocks[-1]
        starts = np.flatnonzero(np.r_[True, (block[1:] != block[:-1]).any(axis=1)])
        self._table, self._runs = table, np.vstack([table[0], block[starts]])
        self._shape = passing * len(block), len(block), starts.astype(np.uint16)

    def roll(self, key: int, first: int, count: int) -> tuple[Rows, Longs]:
        """Lines, and how many of these trials gave each."""
        if len(self._runs) > _MOST_RUNS:
            return self._table, roll_outcomes(key, first, count, len(self._table))
        beyond, drawn = np.zeros(len(self._runs) - 1, np.int64), np.empty(_AT_ONCE, np.uint16)
        _roll(word(key), first, count, len(self._table), *self._shape, drawn, beyond)
        return self._runs, -np.diff(beyond, prepend=count, append=0)
