"""What a kernel's compiled code depends on, as a digest. The cache keeps the code under that name.

A digest is made of the objects that numba will read, not of files or import lines. So it follows a
re-export, a relative import or a constant from a data file, and no comment or message changes it.
"""

import dis
import hashlib
import inspect
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.extending import is_jitted

from sim.core.kernels import options, records

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _compiler() -> str:
    unused = "whole_compiler" if options.PLAIN else "plain_compiler"
    paths = sorted(Path(__file__).parent.glob("*.py"))
    sources = [path.read_bytes() for path in paths if path.stem != unused]
    versions = numba.__version__, llvmlite.__version__, np.__version__, options.PYTHON
    return digest(*sources, versions, options.PROCESSOR, options.PLAIN, options.BOUNDS_CHECKED)


_COMPILER = _compiler()  # now, so that it describes the code that this process has loaded


@cache
def _type_digest(kind: Any) -> str:
    return digest(kind.name)  # a record's name spells out every field, with its type and offset


class Fingerprinted:
    """A function that numba compiles to one signature."""

    function: Any
    attributes: tuple[str, ...]  # for LLVM
    is_part: bool  # whether it is linked on its own, and not into its callers

    @cached_property
    def signature(self) -> Any:
        raise NotImplementedError

    @cached_property
    def symbol(self) -> str:
        """Its name to the linker, the same in every process."""
        name = f"{self.function.__module__}.{self.function.__qualname__}"
        return f"{name}.{self.program_fingerprint}" if "<" in name else name  # closures share one

    @cached_property
    def _declaration(self) -> str:
        """All that its callers' code depends on, but for its symbol."""
        types = map(_type_digest, (self.signature.return_type, *self.signature.args))
        return digest(*types, *self.signature.pysig.parameters, self.function.__defaults__)

    @cached_property
    def _reading(self) -> "_Reading":
        return _Reading(self.function)

    @cached_property
    def fingerprint(self) -> str:
        """Of this function alone: an edit to one that it calls leaves it as it is."""
        where = self.function.__module__, self.function.__qualname__
        return digest(_COMPILER, where, self._declaration, self.attributes, self._reading.parts)

    @property
    def callees(self) -> list["Fingerprinted"]:
        return list(self._reading.callees)

    def _reached(self, into_parts: bool) -> list["Fingerprinted"]:
        found: dict[Fingerprinted, None] = {}

        def visit(*callers: Fingerprinted) -> None:
            for callee in callers[-1].callees:
                if callee in callers:
                    raise TypeError(f"{callee.symbol} calls itself, which a kernel cannot do")
                if callee not in found and (into_parts or not callee.is_part):
                    found[callee] = None
                    visit(*callers, callee)

        visit(self)
        return list(found)

    @cached_property
    def helpers(self) -> list["Fingerprinted"]:
        """Every kernel that it reaches."""
        return self._reached(into_parts=True)

    @cached_property
    def parts(self) -> list["Fingerprinted"]:
        return [helper for helper in self.helpers if helper.is_part]

    @cached_property
    def linked(self) -> list["Fingerprinted"]:
        """Those that it reaches without going through a part."""
        return self._reached(into_parts=False)

    @cached_property
    def linked_fingerprint(self) -> str:
        return digest(self.fingerprint, *(helper.fingerprint for helper in self.linked))

    @cached_property
    def program_fingerprint(self) -> str:
        """Of this function with all that it reaches."""
        return digest(self.fingerprint, *(helper.fingerprint for helper in self.helpers))


class _Reading:
    """A function's byte code, with the value of each outside name that it uses."""

    def __init__(self, function: Any) -> None:
        self.callees: dict[Fingerprinted, None] = {}
        self._opened: set[Any] = set()
        self.parts = self._function(function)

    def _function(self, function: Any) -> Any:
        if function in self._opened:
            return function.__qualname__
        self._opened.add(function)
        codes = list(_nested(function.__code__))
        names = list(dict.fromkeys(name for code in codes for name in code.co_names))
        used = (name for code in codes for name in _globals(code))
        outside = {
            name: function.__globals__[name] for name in used if name in function.__globals__
        }
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # a name that is not bound yet
                outside[name] = cell.cell_contents
        return (
            [(code.co_code, code.co_names, _constants(code, function.__doc__)) for code in codes],
            [(name, self._value(value, names)) for name, value in outside.items()],
        )

    def _value(self, value: Any, names: list[str]) -> Any:
        """`names` are the attributes that the function may ask of a module."""
        if isinstance(value, Fingerprinted):
            self.callees[value] = None
            return value.symbol, value._declaration
        if isinstance(value, ModuleType):
            if not _is_ours(value.__name__) or (value, *names) in self._opened:
                return value.__name__
            self._opened.add((value, *names))
            return [(n, self._value(vars(value)[n], names)) for n in names if n in vars(value)]
        if isinstance(value, EnumType):
            members: Any = value.__members__
            return [(name, members[name].value) for name in names if name in members]
        if isinstance(value, np.ndarray):
            return str(value.dtype), value.shape, value.tobytes()
        if isinstance(value, tuple):
            return getattr(value, "_fields", ()), [self._value(item, names) for item in value]
        if records.is_record(value):
            return _layout_digest(value)
        if not callable(value):
            return type(value).__name__, repr(value)
        written = value.py_func if is_jitted(value) else inspect.unwrap(value)
        home, name = getattr(written, "__module__", ""), getattr(written, "__qualname__", written)
        if not isinstance(written, FunctionType) or not _is_ours(home):
            return home, str(name), getattr(value, "_fields", ())
        if home.startswith(__package__):  # its code is the compiler's, but not what it was made for
            made_for = [cell.cell_contents for cell in written.__closure__ or ()]
            line = written.__code__.co_firstlineno
            return home, line, [self._value(own, names) for own in made_for]
        return self._function(written)


@cache
def _layout_digest(kind: type) -> str:
    return _type_digest(numba.from_dtype(records.layout(kind)))


def _is_ours(module: str | None) -> bool:
    """The libraries are known by their versions."""
    return (module or "").partition(".")[0] not in (
        "numba",
        "numpy",
        "llvmlite",
        "math",
        "builtins",
    )


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _globals(code: CodeType) -> Iterator[str]:
    """Read from the byte code by hand, since `dis` would take a fifth of a second for an engine."""
    high = 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | low) >> 1]
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0


def _constants(code: CodeType, docstring: str | None) -> list[Any]:
    return [
        None if isinstance(constant, CodeType) or constant is docstring else constant
        for constant in code.co_consts
    ]
