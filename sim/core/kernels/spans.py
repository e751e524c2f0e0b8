"""Looping over some of a record's slots, in a kernel.

`for figure in span(field.figures, first, end)` does what a slice would. But a slice clamps its
bounds and builds an array, which costs more than a short loop's work, and no helper can return one.
"""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from numba import types as nb
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model

from sim.core.kernels.options import BOUNDS_CHECKED

R = TypeVar("R")


class SpanType(nb.SimpleIterableType):
    def __init__(self, record: Any) -> None:
        super().__init__(f"span({record})", _CursorType(record))


class _CursorType(nb.SimpleIteratorType):
    def __init__(self, record: Any) -> None:
        super().__init__(f"cursor({record})", record)


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("start", nb.voidptr), ("stop", nb.voidptr)])


@register_model(_CursorType)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        fields = [("next", nb.EphemeralPointer(nb.voidptr)), ("stop", nb.voidptr)]
        super().__init__(manager, kind, fields)


@lower_builtin("getiter", SpanType)
def _begin(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    whole = context.make_helper(builder, signature.args[0], arguments[0])
    cursor = context.make_helper(builder, signature.return_type)
    cursor.next, cursor.stop = cgutils.alloca_once_value(builder, whole.start), whole.stop
    return cursor._getvalue()


@lower_builtin("iternext", _CursorType)
def _advance(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, signature.args[0], arguments[0])
    record, here = signature.args[0].yield_type, builder.load(cursor.next)
    step = context.make_helper(builder, signature.return_type)  # the item, and whether there is one
    step.first = builder.bitcast(here, context.get_value_type(record))
    step.second = builder.icmp_unsigned("<", here, cursor.stop)
    builder.store(builder.gep(here, [cgutils.intp_t(record.size)]), cursor.next)
    return step._getvalue()


@intrinsic
def _span(_: Any, slots: Any, first: Any, end: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, bounds = context.make_array(slots)(context, builder, arguments[0]), arguments[1:]
        if BOUNDS_CHECKED:
            for low, high in (bounds, (bounds[1], array.nitems)):
                with builder.if_then(builder.icmp_unsigned(">", low, high)):
                    context.call_conv.return_user_exc(builder, IndexError, ("span out of bounds",))
        made = context.make_helper(builder, signature.return_type)
        made.start, made.stop = (
            builder.bitcast(builder.gep(array.data, [bound]), cgutils.voidptr_t) for bound in bounds
        )
        return made._getvalue()

    return SpanType(slots.dtype)(slots, nb.int64, nb.int64), emit


class _Span(Protocol):
    def __call__(self, slots: list[R], first: int, end: int, /) -> Iterable[R]: ...


span: _Span = _span
