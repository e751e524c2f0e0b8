"""The `@kernel` decorator: ordinary annotated functions, compiled by numba.

Three things differ from `numba.njit`:

- The signature comes from the annotations, so a helper compiles once, not once per literal.
- A helper is only translated. The kernel that Python calls is optimised once, as a whole program.
  numba would optimise and assemble every helper again at each level of the call tree.
- There is no reference counting, so a kernel cannot allocate.
"""

import functools
import inspect
import platform
import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from types import ModuleType
from typing import Annotated, Any, Generic, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

import llvmlite.binding
import llvmlite.ir
import numba
import numpy as np
from numba.core import cgutils, codegen, compiler, errors, pythonapi, typing
from numba.core import types as nb
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import typeof_impl
from numpy.typing import NDArray

from sim.core.kernels import cache, records
from sim.core.kernels.spans import SpanType
from sim.core.language.names import ChoiceType

Rows = Annotated[NDArray[np.int32], nb.int32[:, ::1]]
Row = Annotated[NDArray[np.int32], nb.int32[::1]]
Column = Annotated[NDArray[np.int32], nb.int32[:]]
Longs = Annotated[NDArray[np.int64], nb.int64[::1]]

# Set while a kernel compiles, so that whoever waits can say why.
compiling = threading.Event()

# No fastmath: rows must be the same on every processor.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "boundscheck": cache.BOUNDS_CHECKED}
# LLVM turns conditional moves back into branches, which dice make the processor guess wrong.
if platform.machine().lower() in ("x86_64", "amd64"):
    llvmlite.binding.set_option("sim", "--x86-cmov-converter=false")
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


def _record_data(api: Any, record: Any, buffer: Any) -> Any:
    """numba's own also asks for the format, which NumPy spells out field by field at each call."""
    status = llvmlite.ir.IntType(32)
    kind = llvmlite.ir.FunctionType(status, [record.type, buffer.type, status])
    get = cgutils.get_or_insert_function(api.builder.module, kind, "PyObject_GetBuffer")
    failed = cgutils.is_not_null(api.builder, api.builder.call(get, [record, buffer, status(0)]))
    data = api.builder.load(api.builder.bitcast(buffer, api.voidptr.as_pointer()))
    return api.builder.select(failed, api.voidptr(None), data)


pythonapi.PythonAPI.extract_record_data = _record_data


class _HelperLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Left to the kernel that links this helper in."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _ProgramLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Once helpers are private, LLVM sees that they never raise and drops the check after each
        # call.
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        super()._optimize_final_module()


class _ProgramCompiler(compiler.Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _ProgramLibrary(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()

    def compile_extra(self, function: Any) -> Any:
        compiling.set()
        try:
            return super().compile_extra(function)
        finally:
            compiling.clear()


P = ParamSpec("P")
R = TypeVar("R")


class Kernel(Generic[P, R]):
    """A function that compiles when first called, from Python or from another kernel."""

    def __init__(self, function: Callable[P, R], attributes: tuple[str, ...] = ()) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self._attributes = attributes  # for LLVM
        self._cached = cache.watch(function)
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
        result = numba_type(self.annotations["return"])
        return typing.signature(result, *types).replace(pysig=parameters)

    def dispatcher(self) -> Any:
        """The compiled function. It is also what to pass as a hook to a `Callable` parameter."""
        if self._dispatcher is None:
            with global_compiler_lock:
                self._dispatcher = self._dispatcher or self._compile_program()
        return self._dispatcher

    def _compile_program(self) -> Any:
        jit = numba.njit(nogil=True, pipeline_class=_ProgramCompiler, **_OPTIONS)
        dispatcher = jit(self.function)
        if self._cached:
            dispatcher._cache = cache.KernelCache(self.function, compiling)
        with dispatcher._cache.turn if self._cached else nullcontext():
            dispatcher.compile(self.signature.return_type(*self.signature.args))
        dispatcher.disable_compile()
        return dispatcher

    @functools.cached_property
    def _helper(self) -> Any:
        flags = compiler.Flags()
        cpu_target.options.parse_as_flags(flags, {"nopython": True, **_OPTIONS})
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        target = cpu_target.target_context
        helper = compiler.compile_extra(
            cpu_target.typing_context,
            target,
            self.function,
            self.signature.args,
            self.signature.return_type,
            flags,
            {},
            library=_HelperLibrary(target.codegen(), self.function.__qualname__),
        )
        for attribute in self._attributes:
            helper.library.get_function(helper.fndesc.mangled_name).add_function_attribute(
                attribute
            )
        return helper

    @functools.cached_property
    def _numba_type_(self) -> Any:
        """How other kernels call this one."""
        helper = self._helper  # now, so that its own mistakes are reported as its own
        signature = self.signature

        def call(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            context.add_linking_libs([helper.library])
            return context.call_internal(builder, helper.fndesc, signature, arguments)

        def resolve(template: Any, given: Any, named: Any) -> Any:
            bound = signature.pysig.bind(*given, **named).arguments
            for name, wanted in zip(signature.pysig.parameters, signature.args, strict=True):
                if name in bound and not _accepts(template.context, wanted, bound[name]):
                    raise errors.TypingError(f"{name} of {helper.fndesc.qualname} is {wanted}")
            return signature

        members = {"key": call, "generic": resolve, "metadata": {"target": "cpu"}}
        cpu_target.target_context.insert_func_defn([(call, call, signature.args)])
        return nb.Function(
            type(self.function.__name__, (typing.templates.AbstractTemplate,), members)
        )


def _accepts(context: Any, wanted: Any, given: Any) -> bool:
    truncates = isinstance(given, nb.Float) and not isinstance(wanted, nb.Float)
    return not truncates and context.can_convert(given, wanted) is not None


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Compile `function`. Every parameter and the result must be annotated."""
    return Kernel(function)


def inline_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """As `kernel`, for a few lines whose call would cost more than their work."""
    return Kernel(function, ("alwaysinline",))


def rare_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """As `kernel`, for code that bulk runs hardly reach. It is kept out of their way."""
    return Kernel(function, ("cold", "noinline"))
