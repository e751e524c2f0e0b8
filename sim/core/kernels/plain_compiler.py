"""The compiler for a series of numba that was never tried: its public interface, and nothing else.

It gives the same rows as the usual one. It takes longer to compile, and its code is slower.

numba copies every helper into each of its callers, and optimises and assembles it again there: in a
battle, some 25 times over. So a helper that has grown large is compiled *apart*, as a C function,
and its callers get only its name.
"""

import dis
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache as remembered
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite.binding
import numba
from llvmlite import ir
from numba.extending import intrinsic, type_callable

from sim.core.kernels import cache, compiling, options
from sim.core.kernels.fingerprints import Fingerprinted

# In bytes of byte code. A lower limit makes more calls, and more files for each run to load.
_MOST_COPIED = 2500

_one_at_a_time = threading.RLock()


def _common_type(context: Any) -> Any:
    return lambda one, other: (
        context.unify_types(one, other) if numba.boolean in (one, other) else None
    )


if numba.version_info.short == (0, 62):  # which has the code for max(2, True), but no type for it
    type_callable(min)(_common_type)
    type_callable(max)(_common_type)


def dispatcher(program: Fingerprinted) -> Any:
    with _one_at_a_time:
        return _program(program)


def callable_type(kernel: Fingerprinted) -> Any:
    with _one_at_a_time:
        return numba.typeof(_helper(kernel))


def prepare_hook(hook: Any) -> None:
    """Nothing can be done through the public interface."""


@remembered
def _program(program: Fingerprinted) -> Any:
    apart = [helper for helper in program.helpers if _is_apart(helper)]
    work = sum(_size(_copied(kernel)) for kernel in (program, *apart))
    with (
        compiling.announced(program.function.__module__, work),
        compiling.without_collection(),
        _records_spelt_once(),
    ):
        for kernel in apart:
            _c_function(kernel)
        with _stored(program, "program") as (function, cached):
            made = numba.njit(nogil=True, cache=cached, **options.JIT)(function)
        made.compile(_signature(program))
    made.disable_compile()
    return made


@contextmanager
def _records_spelt_once() -> Iterator[None]:
    """numba spells out every field of a function's records for each step of compiling it."""
    usual = numba.types.Record.__repr__
    numba.types.Record.__repr__ = remembered(usual)
    try:
        yield
    finally:
        numba.types.Record.__repr__ = usual


@remembered
def _c_function(kernel: Fingerprinted) -> Any:
    for helper in filter(_is_apart, kernel.helpers):  # code cannot be loaded before what it calls
        _c_function(helper)
    with _stored(kernel, "apart") as (function, cached):
        made = numba.cfunc(_signature(kernel), cache=cached, **options.JIT)(function)
    llvmlite.binding.add_symbol(_name(kernel), made.address)
    compiling.advance(_size(_copied(kernel)))
    return made


@remembered
def _helper(kernel: Fingerprinted) -> Any:
    """What other kernels call. Python never does, so it needs no wrapper."""
    jit = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **options.JIT}
    names = "".join(f"{name}, " for name in kernel.signature.pysig.parameters)
    if _is_apart(kernel):
        function = eval(f"lambda {names}: _call(({names}))", {"_call": _call_by_name(kernel)})
    else:
        function = _copy(kernel, "helper")
    compiled = numba.njit(_signature(kernel), **jit)(function)
    if not kernel.function.__defaults__:
        return compiled
    # A function with a fixed signature cannot leave out arguments, so another fills them in.
    filling = eval(f"lambda {names}: _call({names})", {"_call": compiled})
    filling.__defaults__ = kernel.function.__defaults__
    return numba.njit(**jit)(filling)


def _call_by_name(kernel: Fingerprinted) -> Any:
    """Calls its C function with a tuple of arguments."""
    _c_function(kernel)

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        values = [builder.extract_value(given[0], at) for at in range(len(signature.args[0]))]
        result = context.get_value_type(signature.return_type)
        kind = ir.FunctionType(result, [value.type for value in values])
        return builder.call(ir.Function(builder.module, kind, _name(kernel)), values)

    return intrinsic(lambda _, arguments: (kernel.signature.return_type(arguments), emit))


@remembered
def _is_apart(kernel: Fingerprinted) -> bool:
    return _size(_copied(kernel)) > _MOST_COPIED and not _may_raise(kernel)


@remembered
def _copied(kernel: Fingerprinted) -> frozenset[Fingerprinted]:
    """Itself, and the helpers that numba copies into it."""
    inside = (_copied(callee) for callee in kernel.callees if not _is_apart(callee))
    return frozenset([kernel]).union(*inside)


@remembered
def _may_raise(kernel: Fingerprinted) -> bool:
    """An error cannot leave a C function."""
    return (
        options.BOUNDS_CHECKED
        or dis.opmap["RAISE_VARARGS"] in kernel.function.__code__.co_code[::2]
        or any(isinstance(kind, numba.types.FunctionType) for kind in kernel.signature.args)
        or any(map(_may_raise, kernel.callees))
    )


def _size(kernels: frozenset[Fingerprinted]) -> int:
    return sum(len(kernel.function.__code__.co_code) for kernel in kernels)


def _name(kernel: Fingerprinted) -> str:
    return f"{kernel.function.__name__}_{kernel.program_fingerprint}"


def _signature(kernel: Fingerprinted) -> Any:
    return kernel.signature.return_type(*kernel.signature.args)


def _copy(kernel: Fingerprinted, use: str) -> Callable[..., Any]:
    written = kernel.function
    function = FunctionType(written.__code__, written.__globals__, closure=written.__closure__)
    # numba's cache watches only the function's own file, so the name says the rest.
    function.__qualname__ = f"{_name(kernel)}_{use}"
    return function


@contextmanager
def _stored(kernel: Fingerprinted, use: str) -> Iterator[tuple[Callable[..., Any], bool]]:
    """The function to compile, and whether numba can keep it, which it then does in our cache."""
    has_file = Path(kernel.function.__code__.co_filename).is_file()
    cached = has_file and not kernel.function.__closure__ and cache.is_writable()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache.folder())
    try:
        yield _copy(kernel, use), cached
    finally:
        numba.config.CACHE_DIR = usual
