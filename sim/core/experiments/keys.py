"""Dotted keys: listing them, finding them as typed, and changing their values."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments.settings import FileName, Legal, OneOf, Settings
from sim.core.language import fixed, later, names, placed


@dataclass(frozen=True)
class Key:
    """One thing that a designer may change."""

    name: str
    field: FieldInfo
    unprinted: bool = False

    @property
    def kind(self) -> Any:
        """The type of the key's value, leaving aside None."""
        kind: Any = self.field.annotation
        if get_origin(kind) in (Union, UnionType):
            kind = next(member for member in get_args(kind) if member is not NoneType)
        return get_args(kind)[0] if get_origin(kind) is Annotated else kind

    @property
    def numeric(self) -> bool:
        return self.kind in (int, float)

    @property
    def names_a_file(self) -> bool:
        return FileName in self.field.metadata

    @property
    def one_of(self) -> str | None:
        """The group whose entries it chooses among."""
        return next((mark.group for mark in self.field.metadata if isinstance(mark, OneOf)), None)

    @property
    def meaning(self) -> str:
        return self.field.description or ""

    @property
    def origin(self) -> str:
        assert isinstance(self.field.json_schema_extra, dict)
        return "stand-in" if self.unprinted else str(self.field.json_schema_extra["origin"])

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and highest values of a numeric key."""
        marks = self.field.metadata
        return (
            next(mark.ge for mark in marks if hasattr(mark, "ge")),
            next(mark.le for mark in marks if hasattr(mark, "le")),
        )

    @property
    def legal(self) -> str:
        """What the key accepts, in words that can be translated."""
        for mark in self.field.metadata:
            if isinstance(mark, Legal):
                return fixed(mark.text)
        if self.numeric:
            low, high = (f"{end:g}" for end in self.bounds)  # with a point, as they must be typed
            ends = {"whole": self.kind is int, "low": low, "high": high}
            return later("a {whole:whole |}number from {low} to {high}", **ends)
        if isinstance(self.kind, names.ChoiceType):
            return fixed(", ".join(self.kind.ids()))  # type: ignore[attr-defined]
        return fixed("true or false" if self.kind is bool else "text")


def _members(annotation: Any) -> Any:
    """What a group holds: a Settings class, or `dict[str, group]`. None for a single key."""
    if get_origin(annotation) is Annotated:
        annotation = get_args(annotation)[0]
    is_model = isinstance(annotation, type) and issubclass(annotation, Settings)
    if is_model or (get_origin(annotation) is dict and _members(get_args(annotation)[1])):
        return annotation
    return None


def _children(node: Any) -> dict[str, Any]:
    if isinstance(node, Settings):
        return vars(node) | (node.model_extra or {})
    return dict(node or {})


def _field(node: Any, name: str) -> FieldInfo | None:
    """None for an entry, whose name is the designer's."""
    return type(node).model_fields.get(name) if isinstance(node, Settings) else None


def walk(root: Settings) -> Iterator[tuple[Key, Any]]:
    """Every key under a group, with its value as JSON holds it."""
    return _walk(root, "", root.unprinted)


def _walk(node: Any, prefix: str, unprinted: frozenset[str]) -> Iterator[tuple[Key, Any]]:
    for name, value in _children(node).items():
        field = _field(node, name)
        if field is None or _members(field.annotation):
            yield from _walk(value, f"{prefix}{name}.", unprinted)
        else:
            yield Key(prefix + name, field, prefix + name in unprinted), _plain(value)


def differences(node: Any, usual: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The keys that `usual` lacks or holds otherwise. Most groups are shared, and are skipped."""
    others = _children(usual)
    for name, value in _children(node).items():
        if name in others and value is others[name]:
            continue
        if (field := _field(node, name)) is None or _members(field.annotation):
            yield from differences(value, others.get(name), f"{prefix}{name}.")
        elif name not in others and value is None:  # a new entry's key that was left unset
            continue
        elif name not in others or _plain(others[name]) != _plain(value):
            yield prefix + name, _plain(value)


def rows(root: Settings) -> list[dict[str, Any]]:
    return [
        {"key": k.name, "value": value, "meaning": k.meaning, "origin": k.origin, "legal": k.legal}
        for k, value in walk(root)
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, names.Choice) else value


def value_of(root: Settings, key: str) -> Any:
    node: Any = root
    for part in key.split("."):
        entries = node if isinstance(node, dict) else getattr(node, "model_extra", None) or {}
        node = entries[part] if part in entries or entries is node else getattr(node, part)
    return _plain(node)


def locate(root: Settings, typed: str) -> Key | str:
    """The key that `typed` spells, or the proper name of a group of keys."""
    node: Any = root
    kind: Any = type(root)
    field: FieldInfo | None = None
    path = []
    for part in typed.split("."):
        if kind is None or not part.strip():
            raise _unknown(root, typed)
        children = _children(node)
        if get_origin(kind) is dict:
            name = names.find(part, children) or part.strip()  # a designer may add an entry
            kind = _members(get_args(kind)[1])
        elif kind.added and not names.find(part, kind.model_fields):
            name, kind = names.find(part, children) or part.strip(), kind.added
        else:
            name = names.find(part, kind.model_fields) or ""
            if not name:
                raise _unknown(root, typed)
            field = kind.model_fields[name]
            kind = _members(kind.model_fields[name].annotation)
        node = children.get(name)
        path.append(name)
    assert field is not None
    name = ".".join(path)
    return name if kind else Key(name, field, name in root.unprinted)


def find_key(root: Settings, typed: str) -> Key:
    found = locate(root, typed)
    if isinstance(found, str):
        within = (key.name for key, _ in walk(root) if key.name.startswith(f"{found}."))
        if not (guess := next(within, None)):
            raise _unknown(root, typed)
        raise InputError(
            later(
                "{found} is a group of keys; name one, such as {guess}.", found=found, guess=guess
            ),
            typed,
        )
    return found


def _nearest(root: Settings, typed: str, entries: bool = False) -> str | None:
    """The key that `typed` is close to, if any; or with `entries`, the group."""

    def likeness(key: str) -> tuple[float, float]:
        # "fighters" should find "squad.fighters", however long the groups' names are. But each
        # part must be close to one of the key's: "rules.hazards.zzz" finds nothing.
        parts = [names.fold(part) for part in key.split(".")]
        groups = [max(alike(own, part) for part in parts) for own in wanted[:-1]]
        last = alike(wanted[-1], parts[-1])
        whole = difflib.SequenceMatcher(None, "_".join(wanted), "_".join(parts)).ratio()
        without_dots = whole if len(wanted) < len(parts) and whole > 0.9 else 0
        return max(min([last, *groups]), without_dots), whole

    alike = cache(names.likeness)
    wanted = [names.fold(part) for part in typed[:200].split(".")]
    known = [key.name for key, _ in walk(root)]
    if entries:
        known = [name[:at] for name in known for at in range(len(name)) if name[at] == "."]
    best = max(dict.fromkeys(known), key=likeness, default="")
    return best if best and likeness(best)[0] >= names.CLOSE else None


def _unknown(root: Settings, typed: str) -> InputError:
    guess = _nearest(root, typed) or _nearest(root, typed, entries=True)
    french = language.catalogue("keys")  # tables show these names, so designers try them
    for key, _ in walk(root):
        if key.name in french and names.fold(french[key.name]) == names.fold(typed):
            guess = key.name
    if guess:
        said = later("unknown key {typed}; did you mean {guess}?", typed=shown(typed), guess=guess)
    else:
        said = later(
            "unknown key {typed}; `sim rules {experiment}` lists them.",
            typed=shown(typed),
            experiment=getattr(root, "name", "EXPERIMENT"),
        )
    return InputError(said, typed)


def flatten(root: Settings, values: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Nested or dotted values, as typed, under the proper names of their keys."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        typed = f"{prefix}{name}"
        found = locate(root, typed)
        if isinstance(found, str) and isinstance(value, Settings | Mapping):
            inner = flatten(root, _children(value), typed + ".")
        else:
            inner = {find_key(root, typed).name: value}
        for key in inner.keys() & flat.keys():
            raise InputError(later("{key} is given twice; keep one.", key=key), typed)
        flat |= inner
    return flat


def overlay(node: Any, changes: Mapping[str, Any]) -> dict[str, Any]:
    """A group's values with `changes` laid over them. Untouched groups are shared, not copied."""
    return _laid_over(node, _branches(tuple(changes)), changes)


class _Branches(NamedTuple):
    keys: list[tuple[str, str]]  # each by its last name, then its whole one
    groups: dict[str, "_Branches"]


@lru_cache(maxsize=64)  # every cell of a sweep, and every world, changes the same keys
def _branches(names: tuple[str, ...]) -> _Branches:
    root = _Branches([], {})
    for name in names:
        branch, (*path, last) = root, name.split(".")
        for part in path:
            branch = branch.groups.setdefault(part, _Branches([], {}))
        branch.keys.append((last, name))
    return root


def _laid_over(node: Any, branch: _Branches, changes: Mapping[str, Any]) -> dict[str, Any]:
    values = _children(node)
    for last, name in branch.keys:
        values[last] = changes[name]
    for part, inner in branch.groups.items():
        values[part] = _laid_over(values.get(part), inner, changes)
    return values


def explain(root: Settings, error: ValidationError) -> InputError:
    """Pydantic's first complaint, in a designer's words."""
    problem = error.errors()[0]
    cause = problem.get("ctx", {}).get("error")
    path = [str(part) for part in problem["loc"] if not isinstance(part, int)]
    if isinstance(cause, InputError) and cause.key:  # a check across keys names the one to mend
        path.append(cause.key)
    name = ".".join(path)
    if cause is not None:
        return InputError(placed(name, cause) if name else cause, name)
    if problem["type"] == "too_long":
        return InputError(
            later(
                "{name} may hold {most} entries at most.",
                name=name,
                most=problem["ctx"]["max_length"],
            ),
            name,
        )
    if problem["type"] == "missing":
        entry = name.rpartition(".")[0]
        said = later(
            "{entry} is a new entry, so it needs {needed} too.", entry=entry, needed=path[-1]
        )
        return InputError(names.or_else(said, _nearest(root, entry, entries=True)), entry)
    legal = find_key(root, name).legal
    return InputError(
        later(
            "{name} must be {legal}, not {input}.",
            name=name,
            legal=legal,
            input=shown(problem["input"]),
        ),
        name,
    )
