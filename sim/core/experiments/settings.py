"""Declaring what a designer may change: each key with its meaning, legal values and origin."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticUndefined

Origin = Literal["rulebook", "ruling", "stand-in"]

_OPTIONAL_NUMBERS = (int | None, float | None)
_NUMBERS = (int, float, *_OPTIONAL_NUMBERS)
_FRENCH_SWITCHES = {"oui": True, "vrai": True, "non": False, "faux": False}


@lru_cache(maxsize=1024)
def _doubtful(group: Any, names: tuple[str, ...], types: tuple[type, ...]) -> list[str]:
    """The keys that `Settings._plain` may have to convert. A world checks hundreds of others."""
    fields, others = group.__pydantic_fields__, {bool: _NUMBERS, str: (bool, *_OPTIONAL_NUMBERS)}
    return [
        name
        for name, kind in zip(names, types, strict=True)
        if name in fields
        and (kind.__module__ == "numpy" or fields[name].annotation in others.get(kind, ()))
    ]


class Settings(BaseModel):
    """A frozen group of keys. Groups nest, directly or in a `dict[str, Settings]`."""

    # In a group that allows extras: the kind of entry that a designer may add beside its own keys.
    added: ClassVar["type[Settings] | None"] = None
    # Keys under it that the book prints for other entries of their group, but not for this one.
    unprinted: ClassVar[frozenset[str]] = frozenset()

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True, validate_default=True
    )

    @model_validator(mode="before")
    @classmethod
    def _plain_numbers(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        doubtful = _doubtful(cls, tuple(values), tuple(map(type, values.values())))
        return {**values, **{name: cls._plain(name, values[name]) for name in doubtful}}

    @classmethod
    def _plain(cls, name: str, value: Any) -> Any:
        # A notebook's values often come out of a DataFrame as NumPy scalars.
        if type(value).__module__ == "numpy" and not value.shape:
            value = value.item()
        kind = cls.__pydantic_fields__[name].annotation
        if type(value) is bool and kind in _NUMBERS:
            return str(value).lower()  # refused, where pydantic would read true as 1
        if type(value) is str and value in ("null", "none"):  # as `sim rules` prints it
            return None if kind in _OPTIONAL_NUMBERS else value
        if type(value) is str and kind is bool:
            return _FRENCH_SWITCHES.get(value.lower(), value)
        return value

    def __hash__(self) -> int:
        return hash(self.model_dump_json(warnings=False))


@dataclass(frozen=True)
class Legal:
    """Marks a key's type with its legal values in words, where no range or list says them."""

    text: str


@dataclass(frozen=True)
class OneOf:
    """Marks a key's type as naming an entry of this group, so that `all` sweeps them."""

    group: str


class FileName:
    """Marks a key's type as naming a file, which a study gives relative to its own folder."""


def _key(origin: Origin, meaning: str, default: Any, limits: Mapping[str, Any]) -> Any:
    return Field(default, description=meaning, json_schema_extra={"origin": origin}, **limits)


def printed(meaning: str, default: Any = PydanticUndefined, **limits: float) -> Any:
    """A key that the rulebook gives. With no default, its value comes from a data file."""
    return _key("rulebook", meaning, default, limits)


def ruling(meaning: str, default: Any = PydanticUndefined, **limits: float) -> Any:
    """A key that settles a point where the rulebook is unclear."""
    return _key("ruling", meaning, default, limits)


def stand_in(meaning: str, default: Any = PydanticUndefined, **limits: float) -> Any:
    """A key that the rulebook does not give, and that we invented."""
    return _key("stand-in", meaning, default, limits)


S = TypeVar("S", bound=Settings)


def group(model: type[S], values: Mapping[str, Any] | None = None) -> S:
    """The default of a nested group of keys: its own defaults, under `values` from a data file."""
    built: list[S] = []

    def build() -> S:
        if not built:
            built.append(model.model_validate(values or {}))
        return built[0]

    field: S = Field(default_factory=build)
    return field


def entries(model: type[S], values: Mapping[str, Any], most: int) -> dict[str, S]:
    """The default of a `dict[str, model]`, to which a designer may add, up to `most` entries."""
    build = cache(lambda: {name: model.model_validate(entry) for name, entry in values.items()})
    field: dict[str, S] = Field(default_factory=lambda: build(), max_length=most)
    return field


@cache
def read_data(module_file: str, name: str) -> dict[str, Any]:
    """The TOML file `name` in the `data` folder of the game that a module belongs to."""
    game = next(folder for folder in Path(module_file).parents if (folder / "data").is_dir())
    return tomllib.loads((game / "data" / name).read_text(encoding="utf-8"))
