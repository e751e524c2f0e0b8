"""Eight numbers at once, in a kernel.

`+ - * /` and `abs` work lane by lane, on `Lanes` and plain numbers alike. A comparison gives a
mask: an integer with a bit for each lane. A search written this way has no branch for the processor
to guess wrong, and gives exactly what a loop would, on any processor.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any, Protocol, Self

from llvmlite import ir
from numba import types as nb
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from sim.core.kernels import bits
from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.intrinsics import instruction
from sim.core.kernels.options import BOUNDS_CHECKED

WIDTH = 8
ALL = (1 << WIDTH) - 1

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_LANE = ir.IntType(32)


class _LanesType(nb.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


class _Lanes(Protocol):
    def __add__(self, other: Self | float) -> Self: ...
    def __sub__(self, other: Self | float) -> Self: ...
    def __rsub__(self, other: float) -> Self: ...
    def __mul__(self, other: Self | float) -> Self: ...
    def __truediv__(self, other: Self | float) -> Self: ...
    def __abs__(self) -> Self: ...
    def __lt__(self, other: Self | float) -> int: ...
    def __le__(self, other: Self | float) -> int: ...
    def __gt__(self, other: Self | float) -> int: ...


_TYPE = _LanesType("lanes")
Lanes = Annotated[_Lanes, _TYPE]


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_LANE, WIDTH)(order))


def _vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """A plain number goes in every lane."""

    def spread(kind: Any, value: Any) -> Any:
        number = context.cast(builder, value, kind, nb.float64)
        first = builder.insert_element(_VECTOR(None), number, _LANE(0))
        return _shuffled(builder, first, [0] * WIDTH)

    return [v if kind == _TYPE else spread(kind, v) for kind, v in zip(kinds, values, strict=True)]


def _define(function: Any, result: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    type_callable(function)(lambda _: lambda one, other: result if _TYPE in (one, other) else None)
    for kinds in ((_LanesType, _LanesType), (_LanesType, nb.Number), (nb.Number, _LanesType)):
        lower_builtin(function, *kinds)(
            lambda context, builder, signature, values: emit(
                builder, *_vectors(context, builder, signature.args, values)
            )
        )


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, one, other: builder.zext(
        builder.bitcast(builder.fcmp_ordered(sign, one, other), ir.IntType(WIDTH)), ir.IntType(64)
    )


_define(operator.add, _TYPE, ir.IRBuilder.fadd)
_define(operator.sub, _TYPE, ir.IRBuilder.fsub)
_define(operator.mul, _TYPE, ir.IRBuilder.fmul)
_define(operator.truediv, _TYPE, ir.IRBuilder.fdiv)
_define(operator.lt, nb.int64, _comparison("<"))
_define(operator.le, nb.int64, _comparison("<="))
_define(operator.gt, nb.int64, _comparison(">"))
type_callable(abs)(lambda _: lambda value: _TYPE if value == _TYPE else None)


lower_builtin(abs, _LanesType)(instruction(f"llvm.fabs.v{WIDTH}f64"))


@intrinsic
def _sqrt(_: Any, lanes: Any) -> Any:
    return _TYPE(_TYPE), instruction(f"llvm.sqrt.v{WIDTH}f64")


@intrinsic
def _lane(_: Any, lanes: Any, number: Any) -> Any:
    return nb.float64(_TYPE, nb.int64), lambda _, builder, __, values: builder.extract_element(
        *values
    )


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, first = context.make_array(signature.args[0])(context, builder, values[0]), values[1]
    if BOUNDS_CHECKED:
        for index in (first, builder.add(first, first.type(WIDTH - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [first]), _VECTOR.as_pointer())


@intrinsic
def _load(_: Any, slots: Any, first: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, values), align=8)

    return (_TYPE(slots, nb.int64), emit) if slots.dtype == nb.float64 else None


@intrinsic
def _store(_: Any, slots: Any, first: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _pointer(context, builder, signature, values), align=8)

    return (nb.none(slots, nb.int64, _TYPE), emit) if slots.dtype == nb.float64 else None


@intrinsic
def _where(_: Any, mask: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = builder.trunc(values[0], ir.IntType(WIDTH))
        return builder.select(
            builder.bitcast(mask, ir.VectorType(ir.IntType(1), WIDTH)),
            *_vectors(context, builder, signature.args[1:], values[1:]),
        )

    return _TYPE(nb.int64, one, other), emit


def _extreme(sign: str) -> Any:
    @intrinsic
    def find(_: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            best, step = values[0], WIDTH
            while step := step // 2:
                other = _shuffled(builder, best, [lane ^ step for lane in range(WIDTH)])
                best = builder.select(builder.fcmp_ordered(sign, best, other), best, other)
            return builder.extract_element(best, _LANE(0))

        return nb.float64(_TYPE), emit

    return find


load: Callable[[Any, int], Lanes] = _load
"""`load(slots, first)`: that slot and the next seven, which must exist."""

store: Callable[[list[float], int, Lanes], None] = _store

where: Callable[[int, Lanes | float, Lanes | float], Lanes] = _where
"""`where(mask, one, other)`: `one` in the mask's lanes, and `other` in the rest."""

sqrt: Callable[[Lanes], Lanes] = _sqrt
lane: Callable[[Lanes, int], float] = _lane
least: Callable[[Lanes], float] = _extreme("<")
greatest: Callable[[Lanes], float] = _extreme(">")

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
