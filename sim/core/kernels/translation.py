"""One kernel as LLVM bitcode, which any program can link.

A call to another kernel is left as a symbol. So kernels are translated in any order, by several
processes at once, and an edit to one leaves the others as they are.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import bytecode, cgutils, codegen, compiler, errors, typing
from numba.core import typed_passes as typed
from numba.core import types as nb
from numba.core import untyped_passes as untyped
from numba.core.registry import cpu_target

from sim.core.kernels import options
from sim.core.kernels.fingerprints import Fingerprinted

# With no reference counting, a kernel cannot allocate.
JIT = {**options.JIT, "_nrt": False}

# numba's other passes are for closures, lists, array expressions and `with`, which no kernel has.
_PASSES = (
    untyped.ExtractByteCode,
    untyped.TranslateByteCode,
    untyped.FixupArgs,
    untyped.IRProcessing,
    untyped.GenericRewrites,
    untyped.ReconstructSSA,
    typed.NopythonTypeInference,
    typed.PreLowerStripPhis,
    typed.InlineOverloads,
    typed.NativeLowering,
)


class Library(codegen.JITCodeLibrary):
    """Code whose calls to kernels are left for the linker."""

    def _optimize_functions(self, module: Any) -> None:
        """numba's own builds the passes anew for each function, even one that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _Unlinked(Library):
    def _optimize_final_module(self) -> None:
        """Left to the program that links this in."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


def bitcode(kernel: Fingerprinted) -> bytes:
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, {"nopython": True, **JIT})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    target, signature = cpu_target.target_context, kernel.signature
    library = _Unlinked(target.codegen(), kernel.symbol)
    state = compiler.Compiler(
        cpu_target.typing_context, target, library, signature.args, signature.return_type, flags, {}
    ).state
    state.func_id = bytecode.FunctionIdentity.from_function(kernel.function)
    state.lifted, state.lifted_from = (), None
    with compiler.ConfigStack().enter(flags.copy()), brief_errors():
        for step in _PASSES:
            step().run_pass(state)
    library.finalize()

    # numba numbers its own symbols as it goes, so two processes may give one name to two things.
    module = library._final_module
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration:
            value.linkage = "internal"
    own = module.get_function(state.cr.fndesc.mangled_name)
    own.name, own.linkage = kernel.symbol, "external"
    for attribute in kernel.attributes:
        own.add_function_attribute(attribute)
    return bytes(module.as_bitcode())


@contextmanager
def brief_errors() -> Iterator[None]:
    """numba spells out every field of every record, which buries a mistake under many pages."""
    try:
        yield
    except errors.NumbaError as error:
        text, found = str(error), 1
        while found:
            text, found = re.subn(r"\[type=[^][]*\]", "", text)
        error.args = (re.sub(r"Record\((\w+,\w+)[^()]*\)", r"Record(\1...)", text),)
        raise error from None


def callable_type(kernel: Fingerprinted) -> Any:
    """What a kernel is to those that call it: a symbol, and a signature."""
    signature = kernel.signature

    def call(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        if not isinstance(context.active_code_library, Library):  # nothing would link it
            raise errors.TypingError(f"outside a kernel, call {kernel.symbol}.dispatcher()")
        convention, shape = context.call_conv, (signature.return_type, signature.args)
        function = cgutils.get_or_insert_function(
            builder.module, convention.get_function_type(*shape), kernel.symbol
        )
        status, result = convention.call_function(builder, function, *shape, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    def resolve(template: Any, given: Any, named: Any) -> Any:
        bound = signature.pysig.bind(*given, **named).arguments
        for name, wanted in zip(signature.pysig.parameters, signature.args, strict=True):
            if name in bound and not _accepts(template.context, wanted, bound[name]):
                raise errors.TypingError(f"{name} of {kernel.symbol} is {wanted}")
        return signature

    members = {"key": call, "generic": resolve, "metadata": {"target": "cpu"}}
    cpu_target.target_context.insert_func_defn([(call, call, signature.args)])
    template = type(kernel.function.__name__, (typing.templates.AbstractTemplate,), members)
    return nb.Function(template)


def _accepts(context: Any, wanted: Any, given: Any) -> bool:
    truncates = isinstance(given, nb.Float) and not isinstance(wanted, nb.Float)
    return not truncates and context.can_convert(given, wanted) is not None
