"""What can happen in a replay, and how each event reads."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sim.core.language.names import ChoiceType

# How a number from a kernel is read: by a function, as a Choice, or in the experiment's labels.
Reader = Callable[[Any], Any] | str


@dataclass(frozen=True)
class _Kind:
    name: str
    text: str
    depth: int
    readers: Mapping[str, Reader]

    @cached_property
    def lists(self) -> dict[str, str]:
        return {
            name: reader if isinstance(reader, str) else reader.__name__
            for name, reader in self.readers.items()
            if isinstance(reader, str | ChoiceType)
        }


class Sentence(str):
    """An event's English text, with what it takes to say it again in another language."""

    template: str
    values: Mapping[str, Any]
    lists: Mapping[str, str]  # for each value that is a name, its list of labels or its Choice


_KINDS: dict[int, _Kind] = {}


def event(name: str, text: str, /, depth: int = 2, **readers: Reader) -> int:
    """Declare an event, and get the code that `note` takes, followed by one value per reader.

    `text` is a format string over the readers' names; `{passed:passes|fails}` words a boolean.
    A `depth` of 0 or 1 makes the event a heading for those that follow.
    """
    code = zlib.crc32(f"{name} {text}".encode())  # the same in every process, as caches need
    _KINDS[code] = _Kind(name, text, depth, readers)
    return code


def tenths(value: float) -> float:
    """A reader for distances."""
    return round(value, 1) + 0.0


@dataclass(frozen=True)
class _Worded:
    value: Any

    def __format__(self, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[not self.value]
        if isinstance(self.value, str):
            return format(self.value.replace("_", " "), spec)
        return format(self.value, spec or "g")


def _read(reader: Reader, value: float, labels: Mapping[str, Sequence[str]]) -> Any:
    if isinstance(reader, str):
        return labels[reader][int(value)]
    return str(reader(int(value))) if isinstance(reader, ChoiceType) else reader(value)


def decode(
    code: int, values: Sequence[float], labels: Mapping[str, Sequence[str]]
) -> dict[str, Any]:
    """An event as a replay gives it: its name, its sentence, and its values by name."""
    kind = _KINDS[code]
    read = {
        name: _read(reader, value, labels)
        for (name, reader), value in zip(kind.readers.items(), values, strict=False)
    }
    text = kind.text.format_map({name: _Worded(value) for name, value in read.items()})
    sentence = Sentence(text[0].upper() + text[1:])
    sentence.template, sentence.values, sentence.lists = kind.text, read, kind.lists
    plain = {name: str(own) if isinstance(own, str) else own for name, own in read.items()}
    return {"event": kind.name, "text": sentence, "depth": kind.depth, **plain}
