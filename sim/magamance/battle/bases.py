"""A short list of bases, laid out so that the processor measures many of them at once."""

from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core import types as nb
from numba.extending import intrinsic

from sim.core.dice import word
from sim.core.kernel import inline_kernel, numba_type
from sim.core.records import Record, Slots
from sim.magamance.ids import MAX_MODELS

FAR = 1e9

_LANES = 16
_MOST = 4 * MAX_MODELS + _LANES  # two against two
_SLOT_BITS = 511  # where `nearest` keeps the slot, in the last digits of a distance

_INTEGER = ir.IntType(32)
_INTEGERS, _SINGLES = ir.VectorType(_INTEGER, _LANES), ir.VectorType(ir.FloatType(), _LANES)

Single = Annotated[float, np.float32]


class Bases(Record):
    count: int
    x: Annotated[list[Single], Slots(_MOST)]
    y: Annotated[list[Single], Slots(_MOST)]
    radius: Annotated[list[Single], Slots(_MOST)]


@inline_kernel
def put(bases: Bases, slot: int, x: float, y: float, radius: float) -> None:
    bases.x[word(slot)], bases.y[word(slot)], bases.radius[word(slot)] = x, y, radius


@inline_kernel
def lift(bases: Bases, slot: int) -> None:
    bases.x[word(slot)] = FAR


@inline_kernel
def close(bases: Bases, count: int) -> None:
    """End the list, with empty slots to fill the last lanes."""
    bases.count = count
    for lane in range(_LANES):
        lift(bases, count + lane)


# Left to itself, the compiler makes slow code of the next two, so their lanes are spelt out.


def _spread(builder: Any, value: Any) -> Any:
    lanes = ir.VectorType(value.type, _LANES)
    first = builder.insert_element(lanes(None), value, _INTEGER(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _load(builder: Any, arguments: Any, field: str) -> Any:
    bases, first = arguments[:2]
    start = builder.bitcast(bases, ir.IntType(8).as_pointer())
    start = builder.gep(start, [_INTEGER(numba_type(Bases).offset(field))])
    start = builder.gep(builder.bitcast(start, ir.FloatType().as_pointer()), [first])
    return builder.load(builder.bitcast(start, _SINGLES.as_pointer()), align=4)


def _squared_distances(builder: Any, arguments: Any) -> Any:
    dx = builder.fsub(_load(builder, arguments, "x"), _spread(builder, arguments[2]))
    dy = builder.fsub(_load(builder, arguments, "y"), _spread(builder, arguments[3]))
    return builder.fadd(builder.fmul(dx, dx), builder.fmul(dy, dy))


@intrinsic
def _touched(_: Any, bases: Any, first: Any, x: Any, y: Any, radius: Any) -> Any:
    """A bit for each lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        apart = builder.fadd(_load(builder, arguments, "radius"), _spread(builder, arguments[4]))
        squares = _squared_distances(builder, arguments), builder.fmul(apart, apart)
        return builder.bitcast(builder.fcmp_ordered("<", *squares), ir.IntType(_LANES))

    return nb.uint16(bases, nb.int64, nb.float32, nb.float32, nb.float32), emit


@intrinsic
def _least(_: Any, bases: Any, first: Any, x: Any, y: Any) -> Any:
    """The bits of the least squared distance, which sort as it does. The last give its lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        keys = builder.bitcast(_squared_distances(builder, arguments), _INTEGERS)
        keys = builder.and_(keys, _INTEGERS([~_SLOT_BITS] * _LANES))
        keys = builder.or_(keys, _INTEGERS(list(range(_LANES))))
        name, kind = f"llvm.vector.reduce.smin.v{_LANES}i32", ir.FunctionType(_INTEGER, [_INTEGERS])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [keys])

    return nb.int32(bases, nb.int64, nb.float32, nb.float32), emit


@inline_kernel
def overlaps(bases: Bases, radius: float, x: float, y: float) -> bool:
    """Bases that only touch do not."""
    touched = first = 0
    while first < bases.count:
        touched |= _touched(bases, first, x, y, radius - 0.01)
        first += _LANES
    return touched != 0


@inline_kernel
def nearest(bases: Bases, x: float, y: float) -> int:
    """Its slot, among the bases of one unit."""
    least, first = int(_least(bases, 0, x, y)), _LANES
    while first < bases.count:
        least = min(least, _least(bases, first, x, y) | first)
        first += _LANES
    return least & _SLOT_BITS
