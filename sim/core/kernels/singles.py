"""As `lanes`, but sixteen numbers of single precision, at the same price as those eight.

They keep seven digits, which is enough for a player's estimates. Rules measure with `lanes`.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numba import types as nb

from sim.core.kernels import vectors
from sim.core.kernels.decorator import inline_kernel

WIDTH = 16
ALL = (1 << WIDTH) - 1

_TYPE = vectors.VectorType(nb.float32, WIDTH)
Singles = Annotated[vectors.Numbers, _TYPE]
Single = Annotated[float, np.float32]  # in a record

load: Callable[[Any, int], Singles] = vectors.loading(_TYPE)
store: Callable[[list[float], int, Singles], None] = vectors.store
where: Callable[[int, Singles | float, Singles | float], Singles] = vectors.choosing(_TYPE)
sqrt: Callable[[Singles], Singles] = vectors.sqrt
lane: Callable[[Singles, int], float] = vectors.lane
least: Callable[[Singles], float] = vectors.least
greatest: Callable[[Singles], float] = vectors.greatest
total: Callable[[Singles], float] = vectors.total


@inline_kernel
def each(value: float) -> Singles:
    return where(ALL, value, value)


@inline_kernel
def lesser(one: Singles, other: Singles) -> Singles:
    return where(one < other, one, other)


@inline_kernel
def greater(one: Singles, other: Singles) -> Singles:
    return where(one > other, one, other)


@inline_kernel
def before(end: int) -> int:
    """The mask of the lanes before this one, which may be past the last."""
    return (1 << min(end, WIDTH)) - 1


@inline_kernel
def squared(dx: Singles, dy: Singles) -> Singles:
    return dx * dx + dy * dy
