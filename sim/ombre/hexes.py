"""Sets of hexes, as the bits of one word."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types as nb
from numba.extending import intrinsic

from sim.core.dice import Dice, below, draw
from sim.core.kernel import inline_kernel
from sim.core.records import Long

Hexes = Long

_WORD = ir.IntType(64)


@intrinsic
def _count(_: Any, hexes: Any) -> Any:
    return nb.int64(nb.int64), lambda context, builder, signature, words: builder.ctpop(words[0])


@intrinsic
def _first(_: Any, hexes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], ir.Constant(ir.IntType(1), 0))

    return nb.int64(nb.int64), emit


@intrinsic
def _rest(_: Any, hexes: Any) -> Any:
    # numba's own subtraction may not overflow, and this one does when only hex 63 is left.
    def emit(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return builder.and_(words[0], builder.sub(words[0], _WORD(1)))

    return nb.int64(nb.int64), emit


count: Callable[[int], int] = _count

first: Callable[[int], int] = _first
"""The lowest hex of a set."""

rest: Callable[[int], int] = _rest
"""A set without its lowest hex."""


@inline_kernel
def has(hexes: Hexes, hex_: int) -> bool:
    return (hexes >> hex_) & 1 != 0


@inline_kernel
def prefer(hexes: Hexes, wanted: Hexes) -> Hexes:
    """Those that are `wanted`, or all of them if none is."""
    return hexes & wanted if hexes & wanted else hexes


@inline_kernel
def pick(dice: Dice, hexes: Hexes) -> int:
    """One of a set, by lot. Taking the lowest would favour one end of the map."""
    skipped = below(draw(dice), count(hexes))
    # Most sets are small, and a loop of fixed length has no branch to guess wrong.
    for step in range(3):
        hexes = rest(hexes) if step < skipped else hexes
    while skipped > 3:
        hexes, skipped = rest(hexes), skipped - 1
    return first(hexes)
