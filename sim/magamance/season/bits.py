"""Sets held as the bits of a word. None of this branches, since dice decide what they hold."""

from collections.abc import Callable
from typing import Any

from numba.core import types as nb
from numba.extending import intrinsic

from sim.core.kernel import inline_kernel

EACH_QUARTER = 0x0001_0001_0001_0001  # times 16 bits, puts them in all four


@intrinsic
def _size(_: Any, members: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return builder.ctpop(words[0])

    return nb.int64(nb.int64), emit


size: Callable[[int], int] = _size


@inline_kernel
def member(members: int, rank: int) -> int:
    """The bit of the one that has `rank` others below it."""
    bit = 0
    for halving in range(6):
        half = 32 >> halving
        below = size(members >> bit & (1 << half) - 1)
        above = rank >= below
        bit, rank = bit + half * above, rank - below * above
    return bit
