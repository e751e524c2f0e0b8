"""The usual compiler: a kernel that Python calls is linked and optimised once, as a whole program.

numba would optimise and assemble every helper again at each level of the call tree. This reaches
into numba's insides, so it is only used on the series in `options.TRIED`.
"""

import functools
import pickle
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding
import llvmlite.ir
import numba
from numba.core import cgutils, compiler, pythonapi, serialize
from numba.core.compiler_lock import global_compiler_lock

from sim.core.kernels import cache, compiling, sharing, translation
from sim.core.kernels.fingerprints import Fingerprinted

callable_type = translation.callable_type


_compiled: dict[Fingerprinted, Any] = {}


def dispatcher(program: Fingerprinted) -> Any:
    with global_compiler_lock:
        if program not in _compiled:
            _compiled[program] = _load_or_compile(program)
        return _compiled[program]


def _load_or_compile(program: Fingerprinted) -> Any:
    name, bitcodes = f"{program.program_fingerprint}.program", list[bytes]()

    class Linking(compiler.Compiler):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments)
            self.state.library = _Program(self.state.targetctx.codegen(), bitcodes)

    made = numba.njit(nogil=True, pipeline_class=Linking, **translation.JIT)(program.function)
    if not _load(made, name):
        with compiling.announced(program.function.__module__), translation.without_collection():
            bitcodes += sharing.bitcodes(program)
            compiling.report(compiling.TRANSLATED, linking=True)
            with cache.turn(name):
                if not _load(made, name):
                    with _our_ways(), translation.brief_errors():
                        made.compile(program.signature.return_type(*program.signature.args))
                    cache.write(
                        name, serialize.dumps(made.overloads[program.signature.args]._reduce())
                    )
                    cache.sweep()
    made.disable_compile()
    return made


def _load(made: Any, name: str) -> bool:
    # numba's own cache would first register every function that it can compile, and import SciPy to
    # do so. Finished machine code needs none of that, and it is half of a short run's time.
    if not (stored := cache.read(name)):
        return False
    found = compiler.CompileResult._rebuild(made.targetctx, *pickle.loads(stored))
    made.targetctx.insert_user_function(found.entry_point, found.fndesc, [found.library])
    made.add_overload(found)
    return True


@functools.lru_cache(maxsize=256)
def prepare_hook(hook: Any) -> None:
    """numba looks a hook up by name at every call, and the other threads wait while it does."""
    hook.get_compile_result = functools.cache(hook.get_compile_result)
    for library in (compiled.library for compiled in hook.overloads.values()):
        library.get_pointer_to_function = functools.cache(library.get_pointer_to_function)


class _Program(translation.Library):
    def __init__(self, generator: Any, bitcodes: list[bytes]) -> None:
        super().__init__(generator, "kernel")
        self.bitcodes = bitcodes
        self.enable_object_caching()

    def _optimize_final_module(self) -> None:
        whole = self._final_module
        own = {
            f.name for f in whole.functions if f.linkage.name == "external" and not f.is_declaration
        }
        for code in self.bitcodes:
            whole.link_in(llvmlite.binding.parse_bitcode(code))
        # Once helpers are private, LLVM sees that they never raise, and drops the check after each
        # call.
        for function in whole.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = "internal"
        super()._optimize_final_module()
        compiling.report(compiling.OPTIMISED, linking=True)


def _record_data(api: Any, record: Any, buffer: Any) -> Any:
    """numba's own also asks for the format, which NumPy spells out field by field at each call."""
    status = llvmlite.ir.IntType(32)
    kind = llvmlite.ir.FunctionType(status, [record.type, buffer.type, status])
    get = cgutils.get_or_insert_function(api.builder.module, kind, "PyObject_GetBuffer")
    failed = cgutils.is_not_null(api.builder, api.builder.call(get, [record, buffer, status(0)]))
    data = api.builder.load(api.builder.bitcast(buffer, api.voidptr.as_pointer()))
    return api.builder.select(failed, api.voidptr(None), data)


@contextmanager
def _our_ways() -> Iterator[None]:
    """Two changes to numba and LLVM, undone afterwards so that no other code meets them."""
    usual, pythonapi.PythonAPI.extract_record_data = (
        pythonapi.PythonAPI.extract_record_data,
        _record_data,
    )
    # LLVM turns conditional moves back into branches, which dice make the processor guess wrong.
    _convert_conditional_moves(False)
    try:
        yield
    finally:
        pythonapi.PythonAPI.extract_record_data = usual
        _convert_conditional_moves(True)


def _convert_conditional_moves(wanted: bool) -> None:
    if platform.machine().lower() in ("x86_64", "amd64"):
        llvmlite.binding.set_option("sim", f"--x86-cmov-converter={str(wanted).lower()}")
