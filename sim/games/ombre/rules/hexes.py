"""Sets of hexes, as the bits of one word."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core import types as nb
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.dice import below
from sim.core.kernels.records import Long, Word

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


@intrinsic
def _deposit(_: Any, bits: Any, hexes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        kind = ir.FunctionType(_WORD, [_WORD, _WORD])
        pdep = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, words)

    return nb.int64(nb.int64, nb.int64), emit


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
def _nth_by_steps(hexes: Hexes, skipped: int) -> int:
    for _ in range(skipped):
        hexes = rest(hexes)
    return first(hexes)


@inline_kernel
def _nth_at_once(hexes: Hexes, skipped: int) -> int:
    return first(_deposit(1 << skipped, hexes))


# Both give the same hex. The second has no branch to guess wrong, and needs a recent x86.
_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2]
nth = _nth_at_once if "+bmi2" in _FEATURES.split(",") else _nth_by_steps


@inline_kernel
def pick(lot: Word, hexes: Hexes) -> int:
    """One of a set, by lot. Taking the lowest would favour one end of the map."""
    return nth(hexes, below(lot, count(hexes)))
