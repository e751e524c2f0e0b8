"""Eight numbers of single precision, at half the price of `lanes`. They are used in the same way.

They keep seven digits, which is enough for a player's estimates. Rules measure with `lanes`.
"""

from collections.abc import Callable
from typing import Annotated, Any, get_args

from sim.core.kernels import singles, vectors
from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.lanes import ALL, WIDTH

_TYPE = vectors.VectorType(get_args(singles.Singles)[1].number, WIDTH)
Estimates = Annotated[vectors.Numbers, _TYPE]

load: Callable[[Any, int], Estimates] = vectors.loading(_TYPE)
store: Callable[[list[float], int, Estimates], None] = vectors.store
where: Callable[[int, Estimates | float, Estimates | float], Estimates] = vectors.choosing(_TYPE)
total: Callable[[Estimates], float] = vectors.total


@inline_kernel
def each(value: float) -> Estimates:
    return where(ALL, value, value)


@inline_kernel
def lesser(one: Estimates, other: Estimates) -> Estimates:
    return where(one < other, one, other)


@inline_kernel
def greater(one: Estimates, other: Estimates) -> Estimates:
    return where(one > other, one, other)


@inline_kernel
def squared(dx: Estimates, dy: Estimates) -> Estimates:
    return dx * dx + dy * dy
