"""Eight numbers at once, in a kernel.

`+ - * /` and `abs` work lane by lane, on `Lanes` and plain numbers alike. A comparison gives a
mask: an integer with a bit for each lane. A search written this way has no branch for the processor
to guess wrong, and gives exactly what a loop would, on any processor.
"""

from collections.abc import Callable
from typing import Annotated, Any

from numba import types as nb

from sim.core.kernels import bits, vectors
from sim.core.kernels.decorator import inline_kernel

WIDTH = 8
ALL = (1 << WIDTH) - 1

_TYPE = vectors.VectorType(nb.float64, WIDTH)
Lanes = Annotated[vectors.Numbers, _TYPE]

load: Callable[[Any, int], Lanes] = vectors.loading(_TYPE)
"""`load(slots, first)`: that slot and the next seven, which must exist."""

store: Callable[[list[float], int, Lanes], None] = vectors.store

where: Callable[[int, Lanes | float, Lanes | float], Lanes] = vectors.choosing(_TYPE)
"""`where(mask, one, other)`: `one` in the mask's lanes, and `other` in the rest."""

sqrt: Callable[[Lanes], Lanes] = vectors.sqrt
lane: Callable[[Lanes, int], float] = vectors.lane
least: Callable[[Lanes], float] = vectors.least
greatest: Callable[[Lanes], float] = vectors.greatest

# Of a mask's bits.
count, lowest, highest = bits.count, bits.lowest, bits.highest


@inline_kernel
def each(value: float) -> Lanes:
    return where(ALL, value, value)


@inline_kernel
def lesser(one: Lanes, other: Lanes) -> Lanes:
    return where(one < other, one, other)


@inline_kernel
def greater(one: Lanes, other: Lanes) -> Lanes:
    return where(one > other, one, other)


@inline_kernel
def before(end: int) -> int:
    """The mask of the lanes before this one, which may be past the last."""
    return (1 << min(end, WIDTH)) - 1


@inline_kernel
def squared(dx: Lanes, dy: Lanes) -> Lanes:
    """The squares of eight lengths."""
    return dx * dx + dy * dy
