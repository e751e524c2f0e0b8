"""Rolling an experiment whose every combination of dice is a line of a table.

Each trial draws one number, which picks its line. Only how often each line came is kept.
"""

from typing import Any

import numpy as np

from sim.core.kernels.decorator import Longs, Row, Rows, kernel
from sim.core.kernels.dice import below, trial_word, word
from sim.core.kernels.intrinsics import widest_vectors
from sim.core.kernels.records import Word

_AT_ONCE = 1024
_MOST_RUNS = 16  # past that, a counter for each line is quicker than a comparison for each run
_DRAWS = 1 << 32  # the values that pick a line
_HALF = 1 << 31
_int32: Any = np.int32


@kernel
def _roll_lines(key: Word, first: int, count: int, codes: Row, counts: Longs) -> None:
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
    draws = np.empty(_AT_ONCE, np.int32)
    _roll(word(key), first, count, 0, 0, draws[:0], draws, counts)
    return counts


@kernel
def _sift(draws: Row, least: int, faces: int, bounds: Row, beyond: Longs) -> None:
    """Draws are shifted down by half their range, since processors compare signed numbers."""
    widest_vectors()
    passed, lowest, times = _int32(0), _int32(least - _HALF), _int32(faces)
    for index in range(len(draws)):
        goes_on = _int32(draws[index] ^ -_HALF) >= lowest
        passed = _int32(passed + goes_on)
        # What is left of the draw once it has given the first die.
        draws[index] = _int32(draws[index] * times) * goes_on ^ -_HALF
    beyond[0] += passed
    for run in range(len(bounds)):
        found, bound = _int32(0), bounds[run]
        for index in range(len(draws)):
            found = _int32(found + (draws[index] > bound))
        beyond[run + 1] += found


@kernel
def _roll(
    key: Word,
    first: int,
    count: int,
    least: int,
    faces: int,
    bounds: Row,
    draws: Row,
    counts: Longs,
) -> None:
    """By runs, or with no `faces` by lines: one program, so that no table's edit compiles."""
    widest_vectors()
    if not faces:
        _roll_lines(key, first, count, draws, counts)
        return
    for start in range(first, first + count, len(draws)):
        size = min(len(draws), first + count - start)
        for index in range(size):
            draws[index] = trial_word(key, start + index) >> word(32)
        _sift(draws[:size], least, faces, bounds, counts)


def _first_draw(line: Any, lines: int) -> Any:
    return -(-line * _DRAWS // lines)


class Outcomes:
    """Most tables are a few runs of equal lines, which vector comparisons count eight at a time.

    A survival test is one run for the faces that pass, then the same few for each face that fails.
    """

    def __init__(self, table: Rows, first_die: int) -> None:
        blocks = table.reshape(first_die, -1, table.shape[1])
        passing = int(np.logical_and.accumulate((blocks == table[0]).all(axis=(1, 2)))[:-1].sum())
        if not (blocks[passing:] == blocks[-1]).all():
            blocks, passing = table[None], 0
        block = blocks[-1]
        starts = np.flatnonzero((block[1:] != block[:-1]).any(axis=1)) + 1
        self._table, self._faces = table, len(blocks)
        self._least = _first_draw(passing, len(blocks))
        self._bounds = (_first_draw(starts, len(block)) - 1 - _HALF).astype(np.int32)
        self._runs = np.vstack([table[0], block[0], block[starts]])

    def roll(self, key: int, first: int, count: int) -> tuple[Rows, Longs]:
        """Lines, and how many of these trials gave each."""
        if len(self._runs) > _MOST_RUNS:
            return self._table, roll_outcomes(key, first, count, len(self._table))
        beyond, draws = np.zeros(len(self._runs) - 1, np.int64), np.empty(_AT_ONCE, np.int32)
        _roll(word(key), first, count, self._least, self._faces, self._bounds, draws, beyond)
        return self._runs, -np.diff(beyond, prepend=count, append=0)
