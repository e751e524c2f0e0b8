"""Fixed-shape records: the only state that kernels see.

A record is declared as a class of annotations, so mypy checks kernels like any other code. A
`Settings` class is a record too, without its text, so a kernel reads `rules.blizzard.difficulty`
exactly as a designer types it.
"""

import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from sim.core.experiments.settings import Settings
from sim.core.language.names import ChoiceType


class Record:
    """Base of record layouts. Never instantiated: see `new` and `pack`."""


@dataclass(frozen=True)
class Slots:
    """Marks `list[T]` as an array of this many slots."""

    count: int


@dataclass(frozen=True)
class Packed:
    """Marks a key's type with the type that kernels see, and the way to it."""

    annotation: Any
    convert: Callable[[Any], Any]


Word = Annotated[int, np.uint64]
Long = Annotated[int, np.int64]
Short = Annotated[int, np.int16]
Index = Annotated[int, np.uint16]  # unsigned, which spares the check for a negative index
Byte = Annotated[int, np.int8]

_SCALARS = {int: np.int32, float: np.float64, bool: np.bool_}


def is_record(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, Record | Settings)


@cache
def _marks(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[0], get_args(annotation)[1:]
    return annotation, ()


def _dtype(annotation: Any) -> np.dtype[Any] | None:
    kind, marks = _marks(annotation)
    for mark in marks:
        if isinstance(mark, Packed):
            return _dtype(mark.annotation)
        if isinstance(mark, Slots):
            return np.dtype((_dtype(get_args(kind)[0]), (mark.count,)))
        if isinstance(mark, type) and issubclass(mark, np.generic):
            return np.dtype(mark)
    if is_record(kind):
        return layout(kind)
    if isinstance(kind, ChoiceType):
        return np.dtype(np.int8)
    return np.dtype(_SCALARS[kind]) if kind in _SCALARS else None


@cache
def _fields(kind: type) -> dict[str, Any]:
    if issubclass(kind, Settings):
        hints = {name: field.rebuild_annotation() for name, field in kind.model_fields.items()}
        return {name: hint for name, hint in hints.items() if _dtype(hint) is not None}
    return get_type_hints(kind, include_extras=True)


@cache
def layout(kind: type) -> np.dtype[Any]:
    # Offsets are worked out here because NumPy forgets the alignment of a nested np.record.
    fields, size = {}, 0
    for name, hint in _fields(kind).items():
        dtype = _dtype(hint)
        assert dtype is not None, f"{kind.__name__}.{name} cannot be held in a record"
        size += -size % min(dtype.base.itemsize or 1, 8)
        fields[name] = (dtype, size)
        size += dtype.itemsize
    formats, offsets = zip(*fields.values(), strict=True) if fields else ((), ())
    spec = {
        "names": list(fields),
        "formats": formats,
        "offsets": offsets,
        "itemsize": size + -size % 8,
    }
    dtype_: np.dtype[Any] = np.dtype((np.record, spec))
    return dtype_


R = TypeVar("R")


def new(kind: type[R]) -> R:
    """A zeroed record."""
    record: R = np.zeros(1, layout(cast(type, kind)))[0]
    return record


def pack(kind: type[R], **values: Any) -> R:
    """A record filled from settings, mappings, records and lists. What is not given is zero."""
    dtype = layout(cast(type, kind))
    space = np.zeros(dtype.itemsize, np.uint8)
    _filler(cast(type, kind))(space.data, 0, values)
    record: R = np.ndarray(1, dtype, space)[0]
    return record


# Writes a value at an offset. Each field's is made once: every cell of a sweep packs hundreds of
# values, and other threads wait while it does.
_Writer = Callable[[memoryview, int, Any], None]


@cache
def _filler(kind: type) -> _Writer:
    places: Any = layout(kind).fields
    writers = {name: (places[name][1], _writer(hint)) for name, hint in _fields(kind).items()}

    def fill(space: memoryview, start: int, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            offset, write = writers[name]
            try:
                write(space, start + offset, value)
            except struct.error:  # NumPy converts the number, or says why not
                np.ndarray(1, places[name][0], space, start + offset)[0] = value

    return fill


@dataclass(frozen=True, eq=False)
class _Same:
    """Settings as a cache's key, by identity: the cells of a sweep share most of their groups."""

    settings: Settings

    def __hash__(self) -> int:
        return id(self.settings)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.settings is self.settings


@lru_cache(maxsize=512)
def _packed(kind: type, same: _Same) -> memoryview:
    space, fields = bytearray(layout(kind).itemsize), _fields(kind)
    values = {name: value for name, value in vars(same.settings).items() if name in fields}
    _filler(kind)(memoryview(space), 0, values)
    return memoryview(space)


def _writer(annotation: Any) -> _Writer:
    kind, marks = _marks(annotation)
    for mark in marks:
        if isinstance(mark, Packed):
            write, convert = _writer(mark.annotation), mark.convert
            return lambda space, at, value: write(space, at, convert(value))
        if isinstance(mark, Slots):
            return _slots_writer(get_args(kind)[0], mark.count)
    dtype: Any = _dtype(annotation)
    return _record_writer(kind) if is_record(kind) else struct.Struct(dtype.char).pack_into


def _record_writer(kind: type) -> _Writer:
    fill, dtype, size = _filler(kind), layout(kind), layout(kind).itemsize

    def write(space: memoryview, at: int, value: Any) -> None:
        if type(value) is dict:
            fill(space, at, value)
        elif isinstance(value, np.void) and value.dtype is dtype:
            space[at : at + size] = np.void.tobytes(value)
        elif isinstance(value, Settings):
            space[at : at + size] = _packed(kind, _Same(value))
        elif isinstance(value, Mapping):
            fill(space, at, value)
        else:
            np.ndarray(1, dtype, space, at)[0] = value

    return write


def _slots_writer(item: Any, count: int) -> _Writer:
    dtype: Any = _dtype(item)
    if not is_record(item):

        def write_numbers(space: memoryview, at: int, values: Any) -> None:
            np.ndarray(count, dtype, space, at)[: len(values)] = values

        return write_numbers
    write = _record_writer(item)

    def write_records(space: memoryview, at: int, values: Any) -> None:
        if isinstance(values, bytes):  # packed already
            space[at : at + count * dtype.itemsize][: len(values)] = values
            return
        for slot, value in enumerate(values):
            if slot == count:
                raise IndexError(f"{item.__name__} has only {count} slots here")
            write(space, at + slot * dtype.itemsize, value)

    return write_records
