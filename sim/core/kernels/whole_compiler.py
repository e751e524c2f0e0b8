"""The usual compiler: a kernel that Python calls is linked and optimised once, as a whole program.

numba would optimise and assemble every helper again at each level of the call tree. This reaches
into numba's insides, so it is only used on the series in `options.TRIED`.
"""

import functools
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.ir
import numba
from numba.core import cgutils, compiler, pythonapi, serialize
from numba.core.compiler_lock import global_compiler_lock

from sim.core.kernels import cache, compiling, linking, sharing, translation
from sim.core.kernels.fingerprints import Fingerprinted

callable_type = translation.callable_type

_compiled: dict[Fingerprinted, Any] = {}


def dispatcher(program: Fingerprinted) -> Any:
    with global_compiler_lock:
        if program not in _compiled:
            _compiled[program] = _load_or_compile(program)
            _compiled[program].disable_compile()
        return _compiled[program]


def _load_or_compile(program: Fingerprinted) -> Any:
    name, build = f"{program.linked_fingerprint}.program", sharing.Build(program)
    stored, links = cache.read(name), build.links()
    if stored and not links:
        return _loaded(program, build, stored)
    translations, last_link = build.translations(), 0 if stored else sharing.linking_work(program)
    work = sum(job.work for job in (*translations, *links)) + last_link
    with (
        compiling.announced(program.function.__module__, work),
        compiling.without_collection(),
        sharing.helped(program, [*translations, *links], last_link),
    ):
        build.take(translations)
        compiling.start_linking()
        with cache.turn(name):
            if stored := cache.read(name):
                build.take(links)
                return _loaded(program, build, stored)

            def parts() -> None:  # last, to leave them to the other processes
                compiling.advance(last_link)
                build.take(links)
                build.load_parts()

            made = _linked(program, build.bitcodes(program.linked), parts)
            cache.write(name, serialize.dumps(made.overloads[program.signature.args]._reduce()))
    cache.sweep()
    return made


def _loaded(program: Fingerprinted, build: sharing.Build, stored: bytes) -> Any:
    # numba's own cache would first register every function that it can compile, and import SciPy to
    # do so. Finished machine code needs none of that, and it is half of a short run's time.
    made = numba.njit(nogil=True, **translation.JIT)(program.function)
    build.load_parts()
    found = compiler.CompileResult._rebuild(made.targetctx, *pickle.loads(stored))
    made.targetctx.insert_user_function(found.entry_point, found.fndesc, [found.library])
    made.add_overload(found)
    return made


def _linked(program: Fingerprinted, bitcodes: list[bytes], parts: Callable[[], None]) -> Any:
    """`parts` loads the machine code that the program calls."""

    class Whole(translation.Library):
        def _optimize_final_module(self) -> None:
            functions = self._final_module.functions
            own = {function.name for function in functions if function.linkage.name == "external"}
            linking.link(self._final_module, bitcodes, own - {k.symbol for k in program.linked})
            super()._optimize_final_module()
            parts()

        def _finalize_final_module(self) -> None:
            with linking.conditional_moves():
                super()._finalize_final_module()

    class Linking(compiler.Compiler):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments)
            self.state.library = Whole(self.state.targetctx.codegen(), "kernel")
            self.state.library.enable_object_caching()

    made = numba.njit(nogil=True, pipeline_class=Linking, **translation.JIT)(program.function)
    with _quick_records(), translation.brief_errors():
        made.compile(program.signature.return_type(*program.signature.args))
    return made


@functools.lru_cache(maxsize=256)
def prepare_hook(hook: Any) -> None:
    """numba looks a hook up by name at every call, and the other threads wait while it does."""
    hook.get_compile_result = functools.cache(hook.get_compile_result)
    for library in (compiled.library for compiled in hook.overloads.values()):
        library.get_pointer_to_function = functools.cache(library.get_pointer_to_function)


@contextmanager
def _quick_records() -> Iterator[None]:
    """numba asks each record for its format, which NumPy spells out field by field at each call."""

    def record_data(api: Any, record: Any, buffer: Any) -> Any:
        builder, status = api.builder, llvmlite.ir.IntType(32)
        kind = llvmlite.ir.FunctionType(status, [record.type, buffer.type, status])
        get = cgutils.get_or_insert_function(builder.module, kind, "PyObject_GetBuffer")
        failed = cgutils.is_not_null(builder, builder.call(get, [record, buffer, status(0)]))
        data = builder.load(builder.bitcast(buffer, api.voidptr.as_pointer()))
        return builder.select(failed, api.voidptr(None), data)

    usual = pythonapi.PythonAPI.extract_record_data
    pythonapi.PythonAPI.extract_record_data = record_data
    try:
        yield
    finally:
        pythonapi.PythonAPI.extract_record_data = usual
