"""From the bitcode of many kernels to one optimised module, and from a part's module to memory."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import llvmlite.binding
from numba.core.registry import cpu_target

from sim.core.kernels import translation

_loaded: set[str] = set()


def link(module: Any, bitcodes: Sequence[bytes], public: set[str]) -> None:
    for code in bitcodes:
        module.link_in(llvmlite.binding.parse_bitcode(code))
    # Once helpers are private, LLVM sees that they never raise, and drops the check after a call.
    for function in module.functions:
        if not function.is_declaration and function.name not in public:
            function.linkage = "internal"


def machine_code(symbol: str, bitcodes: Sequence[bytes]) -> bytes:
    """An object file that offers one function."""
    generator = cpu_target.target_context.codegen()
    library = translation.Library(generator, symbol)
    link(library._final_module, bitcodes, {symbol})
    library._optimize_final_module()
    with conditional_moves():
        return bytes(generator._tm.emit_object(library._final_module))


def is_loaded(symbol: str) -> bool:
    return symbol in _loaded


def load(symbol: str, code: bytes) -> None:
    """Its own calls are resolved with the next program, so all its parts must be loaded first."""
    engine = cpu_target.target_context.codegen()._engine._ee
    engine.add_object_file(llvmlite.binding.ObjectFileRef.from_data(code))
    _loaded.add(symbol)


@contextmanager
def conditional_moves() -> Iterator[None]:
    """LLVM would turn them back into branches, which dice make the processor guess wrong."""

    def convert(wanted: str) -> None:
        if platform.machine().lower() in ("x86_64", "amd64"):
            llvmlite.binding.set_option("sim", f"--x86-cmov-converter={wanted}")

    convert("false")
    try:
        yield
    finally:
        convert("true")
