"""The compiler for a series of numba that was never tried: its public interface, and nothing else.

It gives the same rows as the usual one. It takes longer to compile, and its code is slower.
"""

import threading
from pathlib import Path
from types import FunctionType
from typing import Any

import numba

from sim.core.kernels import cache, compiling, options
from sim.core.kernels.fingerprints import Fingerprinted

_compiled: dict[Fingerprinted, Any] = {}
_filling: dict[Fingerprinted, Any] = {}  # kept, since a type does not keep its function alive
_one_at_a_time = threading.RLock()


def dispatcher(program: Fingerprinted) -> Any:
    with _one_at_a_time, compiling.announced(program.function.__module__, len(program.helpers)):
        return _compile(program)


def callable_type(kernel: Fingerprinted) -> Any:
    compiled = _compile(kernel)
    compiling.advance(1)
    if kernel.function.__defaults__:
        # A function with a fixed signature cannot leave out arguments, so another fills them in.
        names = ", ".join(kernel.signature.pysig.parameters)
        filling = eval(f"lambda {names}: compiled({names})", {"compiled": compiled})
        filling.__defaults__ = kernel.function.__defaults__
        compiled = _filling[kernel] = numba.njit(**options.JIT)(filling)
    return numba.typeof(compiled)


def prepare_hook(hook: Any) -> None:
    """Nothing can be done through the public interface."""


def _compile(kernel: Fingerprinted) -> Any:
    if kernel not in _compiled:
        written = kernel.function
        function = FunctionType(written.__code__, written.__globals__, closure=written.__closure__)
        # numba's cache watches only the function's own file, so the name says the rest.
        function.__qualname__ = f"{written.__name__}_{kernel.program_fingerprint}"
        has_file = Path(written.__code__.co_filename).is_file()
        cached = has_file and not written.__closure__ and cache.is_writable()
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache.folder())
        try:
            made = numba.njit(nogil=True, cache=cached, **options.JIT)(function)
        finally:
            numba.config.CACHE_DIR = usual
        made.compile(kernel.signature.return_type(*kernel.signature.args))
        made.disable_compile()
        _compiled[kernel] = made
    return _compiled[kernel]
