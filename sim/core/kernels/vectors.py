"""LLVM's vectors as a type of numba's. Kernels use them through `lanes` and `singles`."""

import operator
from collections.abc import Callable
from typing import Any, Protocol, Self

from llvmlite import ir
from numba import types as nb
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from sim.core.kernels.intrinsics import instruction
from sim.core.kernels.options import BOUNDS_CHECKED

_LANE = ir.IntType(32)


class Numbers(Protocol):
    """What a vector is to mypy."""

    def __add__(self, other: Self | float) -> Self: ...
    def __sub__(self, other: Self | float) -> Self: ...
    def __rsub__(self, other: float) -> Self: ...
    def __mul__(self, other: Self | float) -> Self: ...
    def __truediv__(self, other: Self | float) -> Self: ...
    def __abs__(self) -> Self: ...
    def __lt__(self, other: Self | float) -> int: ...
    def __le__(self, other: Self | float) -> int: ...
    def __gt__(self, other: Self | float) -> int: ...


class VectorType(nb.Type):
    def __init__(self, number: Any, width: int) -> None:
        self.number, self.width = number, width
        super().__init__(f"v{width}f{number.bitwidth}")  # as LLVM's intrinsics name it

    @property
    def lowered(self) -> Any:
        number = ir.DoubleType() if self.number == nb.float64 else ir.FloatType()
        return ir.VectorType(number, self.width)


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.lowered)


def _among(*kinds: Any) -> VectorType | None:
    """The one type of vector among some operands."""
    found = {kind for kind in kinds if isinstance(kind, VectorType)}
    return found.pop() if len(found) == 1 else None


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_LANE, len(order))(order))


def _spread(context: Any, builder: Any, wanted: Any, kinds: Any, values: Any) -> list[Any]:
    """A plain number goes in every lane."""

    def spread(kind: Any, value: Any) -> Any:
        number = context.cast(builder, value, kind, wanted.number)
        first = builder.insert_element(wanted.lowered(None), number, _LANE(0))
        return _shuffled(builder, first, [0] * wanted.width)

    return [v if kind == wanted else spread(kind, v) for kind, v in zip(kinds, values, strict=True)]


def _define(function: Any, emit: Callable[[Any, Any, Any], Any], result: Any = None) -> None:
    def typer(one: Any, other: Any) -> Any:
        return (kind := _among(one, other)) and (result or kind)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kinds = signature.args
        return emit(builder, *_spread(context, builder, _among(*kinds), kinds, values))

    type_callable(function)(lambda _: typer)
    for kinds in ((VectorType, VectorType), (VectorType, nb.Number), (nb.Number, VectorType)):
        lower_builtin(function, *kinds)(lower)


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, one, other: builder.zext(
        builder.bitcast(builder.fcmp_ordered(sign, one, other), ir.IntType(one.type.count)),
        ir.IntType(64),
    )


def _by_lane(name: str) -> Callable[[Any, Any, Any, Any], Any]:
    return lambda context, builder, signature, values: instruction(f"{name}.{signature.args[0]}")(
        context, builder, signature, values
    )


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.lt, _comparison("<"), nb.int64)
_define(operator.le, _comparison("<="), nb.int64)
_define(operator.gt, _comparison(">"), nb.int64)
type_callable(abs)(lambda _: lambda value: _among(value))
lower_builtin(abs, VectorType)(_by_lane("llvm.fabs"))


@intrinsic
def sqrt(_: Any, vector: Any) -> Any:
    return vector(vector), _by_lane("llvm.sqrt")


@intrinsic
def lane(_: Any, vector: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, builder.extract_element(*values), vector.number, nb.float64)

    return nb.float64(vector, nb.int64), emit


def _pointer(context: Any, builder: Any, kind: Any, slots: Any, values: Any) -> Any:
    array, first = context.make_array(slots)(context, builder, values[0]), values[1]
    if BOUNDS_CHECKED:
        for index in (first, builder.add(first, first.type(kind.width - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [first]), kind.lowered.as_pointer())


def loading(kind: VectorType) -> Any:
    @intrinsic
    def load(_: Any, slots: Any, first: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_pointer(context, builder, kind, slots, values), align=4)

        return (kind(slots, nb.int64), emit) if slots.dtype == kind.number else None

    return load


@intrinsic
def store(_: Any, slots: Any, first: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _pointer(context, builder, vector, slots, values), align=4)

    return (nb.none(slots, nb.int64, vector), emit) if slots.dtype == vector.number else None


def choosing(kind: VectorType) -> Any:
    @intrinsic
    def where(_: Any, mask: Any, one: Any, other: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            mask = builder.trunc(values[0], ir.IntType(kind.width))
            return builder.select(
                builder.bitcast(mask, ir.VectorType(ir.IntType(1), kind.width)),
                *_spread(context, builder, kind, signature.args[1:], values[1:]),
            )

        return (kind(nb.int64, one, other), emit) if _among(kind, one, other) else None

    return where


def _folding(sign: str) -> Any:
    """By halves, which is the same order on every processor. With no `sign` it adds."""

    @intrinsic
    def fold(_: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kept, step = values[0], vector.width
            while step := step // 2:
                other = _shuffled(builder, kept, [lane ^ step for lane in range(vector.width)])
                if sign:
                    kept = builder.select(builder.fcmp_ordered(sign, kept, other), kept, other)
                else:
                    kept = builder.fadd(kept, other)
            first = builder.extract_element(kept, _LANE(0))
            return context.cast(builder, first, vector.number, nb.float64)

        return nb.float64(vector), emit

    return fold


least, greatest, total = _folding("<"), _folding(">"), _folding("")
