"""The few operations on records and words that numba lacks. They only run inside kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types as nb
from numba.core import cgutils
from numba.extending import intrinsic

from sim.core.kernels.decorator import numba_type

R = TypeVar("R")


def instruction(name: str) -> Callable[[Any, Any, Any, Any], Any]:
    """The body of an intrinsic that is one of LLVM's, whose result is like its first operand."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return emit


@intrinsic
def _copy(_: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, records: Any) -> None:
        cgutils.raw_memmove(builder, *records, cgutils.intp_t(target.size), 1)

    return (nb.none(target, source), emit) if target == source else None


@intrinsic
def _clear(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, records: Any) -> None:
        cgutils.memset(builder, records[0], cgutils.intp_t(record.size), 0)

    return nb.none(record), emit


@intrinsic
def _address(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, records: Any) -> Any:
        return builder.ptrtoint(records[0], ir.IntType(64))

    return nb.uint64(record), emit


@intrinsic
def _widest_vectors(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, nothing: Any) -> None:
        # llvmlite's own `add` knows no attribute that has a value.
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')

    return nb.none(), emit


widest_vectors: Callable[[], None] = _widest_vectors
"""Let this kernel's loops fill 512-bit vectors, which LLVM avoids on the Intels that have them."""

copy: Callable[[Any, Any], None] = _copy
"""`copy(target, source)`, for two records of one kind."""

clear: Callable[[Any], None] = _clear
"""Zero a record."""

address: Callable[[Any], int] = _address
"""Where a record is, for `record_at`."""


def record_at(kind: type[R]) -> Callable[[int], R]:
    """Make the function that finds a record of this kind at an address."""

    @intrinsic
    def find(_: Any, where: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, words: Any) -> Any:
            return builder.inttoptr(words[0], context.get_value_type(signature.return_type))

        return numba_type(cast(type, kind))(nb.uint64), emit

    found: Callable[[int], R] = find
    return found
