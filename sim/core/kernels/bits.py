"""Sets held as the bits of a word. None of this branches, since dice decide what they hold."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel

EACH_QUARTER = 0x0001_0001_0001_0001  # times 16 bits, puts them in all four


@inline_kernel
def member(members: int, rank: int) -> int:
    """The bit of the one that has `rank` others below it."""
    bit = 0
    for halving in range(6):
        half = 32 >> halving
        below = lanes.count(members >> bit & (1 << half) - 1)
        above = rank >= below
        bit, rank = bit + half * above, rank - below * above
    return bit
