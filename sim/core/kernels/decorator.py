"""The `@kernel` decorator: ordinary annotated functions, compiled by numba.

The signature comes from the annotations, so a kernel compiles once, not once per literal.
"""

import functools
import inspect
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Annotated, Any, Generic, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types as nb
from numba.extending import typeof_impl
from numpy.typing import NDArray

from sim.core.kernels import options, records
from sim.core.kernels.fingerprints import Fingerprinted
from sim.core.kernels.spans import SpanType
from sim.core.language.names import ChoiceType

if options.PLAIN:
    from sim.core.kernels import plain_compiler as compiler
else:
    from sim.core.kernels import whole_compiler as compiler  # type: ignore[no-redef]

Rows = Annotated[NDArray[np.int32], nb.int32[:, ::1]]
Row = Annotated[NDArray[np.int32], nb.int32[::1]]
Column = Annotated[NDArray[np.int32], nb.int32[:]]
Longs = Annotated[NDArray[np.int64], nb.int64[::1]]
Codes = Annotated[NDArray[np.uint16], nb.uint16[::1]]

prepare_hook = compiler.prepare_hook

_SCALARS = {int: nb.int64, float: nb.float64, bool: nb.boolean, type(None): nb.none, None: nb.none}


@functools.cache
def numba_type(annotation: Any) -> Any:
    """The type that an annotation stands for in a kernel's signature."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        if isinstance(arguments[1], nb.Type):
            return arguments[1]
        return nb.uint64 if arguments[1] is np.uint64 else numba_type(arguments[0])
    if origin is tuple:
        return nb.BaseTuple.from_types([numba_type(item) for item in arguments])
    if origin is Iterable:
        return SpanType(numba_type(arguments[0]))
    if origin is Callable:
        return nb.FunctionType(numba_type(arguments[1])(*map(numba_type, arguments[0])))
    if isinstance(annotation, type) and issubclass(annotation, tuple):
        fields = get_type_hints(annotation).values()
        return nb.BaseTuple.from_types([numba_type(field) for field in fields], annotation)
    if records.is_record(annotation):
        return numba.from_dtype(records.layout(annotation))
    return nb.int64 if isinstance(annotation, ChoiceType) else _SCALARS[annotation]


@typeof_impl.register(ChoiceType)
def _typeof_choice(choice: Any, context: Any) -> Any:
    return _as_constants(choice)


@functools.cache
def _as_constants(choice: Any) -> Any:
    # As a module of constants, members are plain integers, good as indices and in any record.
    module = ModuleType(choice.__name__)
    vars(module).update({member.name: int(member) for member in choice})
    return nb.Module(module)


P = ParamSpec("P")
R = TypeVar("R")


class Kernel(Fingerprinted, Generic[P, R]):
    """A function that compiles when first called, from Python or from another kernel."""

    def __init__(
        self, function: Callable[P, R], attributes: tuple[str, ...] = (), is_part: bool = False
    ) -> None:
        functools.update_wrapper(self, function)
        self.function: Callable[P, R] = function
        self.attributes, self.is_part = attributes, is_part
        self._dispatcher: Any = None

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> R:
        result: R = self.dispatcher()(*arguments, **named)
        return result

    @functools.cached_property
    def annotations(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @functools.cached_property
    def signature(self) -> Any:
        parameters = inspect.signature(self.function)
        types = [numba_type(self.annotations[name]) for name in parameters.parameters]
        return numba_type(self.annotations["return"])(*types).replace(pysig=parameters)

    def dispatcher(self) -> Any:
        """The compiled function. It is also what to pass as a hook to a `Callable` parameter."""
        if self._dispatcher is None:
            self._dispatcher = compiler.dispatcher(self)
        return self._dispatcher

    @functools.cached_property
    def callable_type(self) -> Any:
        return compiler.callable_type(self)


@typeof_impl.register(Kernel)
def _typeof_kernel(called: Kernel[Any, Any], context: Any) -> Any:
    return called.callable_type


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Compile `function`. Every parameter and the result must be annotated."""
    return Kernel(function)


def inline_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """As `kernel`, for a few lines whose call would cost more than their work."""
    return Kernel(function, ("alwaysinline",))


def rare_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """As `kernel`, for code that bulk runs hardly reach. It is kept out of their way."""
    return Kernel(function, ("cold", "noinline"))


def part_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """As `kernel`, for the way into a large piece of an engine, which is linked on its own.

    Engines then share its machine code, another core can link it, and an edit to it links nothing
    else. It is never inlined, so each call should do much work.
    """
    return Kernel(function, is_part=True)
