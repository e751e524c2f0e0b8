"""Sets held as the bits of a word. None of this branches, since dice decide what they hold."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types as nb
from numba.extending import intrinsic

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.intrinsics import instruction
from sim.core.kernels.options import FEATURES

EACH_QUARTER = 0x0001_0001_0001_0001  # times 16 bits, puts them in all four

_WORD = ir.IntType(64)
_ZERO_IS_FINE = ir.IntType(1)(0)


def _of_a_word(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    @intrinsic
    def operation(_: Any, word: Any) -> Any:
        return nb.int64(nb.int64), lambda _, builder, __, words: emit(builder, words[0])

    typed: Callable[[int], int] = operation
    return typed


count = _of_a_word(lambda builder, word: builder.ctpop(word))
lowest = _of_a_word(lambda builder, word: builder.cttz(word, _ZERO_IS_FINE))
highest = _of_a_word(
    lambda builder, word: builder.sub(_WORD(63), builder.ctlz(word, _ZERO_IS_FINE))
)

# A set without its lowest member. numba's own subtraction may not overflow, and this one does when
# only member 63 is left.
rest = _of_a_word(lambda builder, word: builder.and_(word, builder.sub(word, _WORD(1))))


@intrinsic
def _deposit(_: Any, bits: Any, members: Any) -> Any:
    return nb.int64(nb.int64, nb.int64), instruction("llvm.x86.bmi.pdep.64")


@inline_kernel
def _member_by_halves(members: int, rank: int) -> int:
    bit = 0
    for halving in range(6):
        half = 32 >> halving
        below = count(members >> bit & (1 << half) - 1)
        above = rank >= below
        bit, rank = bit + half * above, rank - below * above
    return bit


@inline_kernel
def _member_at_once(members: int, rank: int) -> int:
    return lowest(_deposit(1 << rank, members))


# `member(members, rank)` has `rank` others below it. The quick way needs a recent x86.
member = _member_at_once if "+bmi2" in FEATURES else _member_by_halves
