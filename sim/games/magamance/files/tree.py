"""A roster's file as one tree of selections, whichever schema or format it was saved in."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sim.core.errors import InputError, shown
from sim.core.files import archives
from sim.core.files.text import decode
from sim.core.language import later, names
from sim.core.language.foreign import parser_cause
from sim.games.magamance.files import words
from sim.games.magamance.files.drafts import Line

MAX_SELECTIONS = 10_000
MAX_PROFILES = 50  # on one selection
MAX_ELEMENTS = 300_000  # a large roster has 10,000

_MOST = 1_000_000  # as a cost, or as a selection's number
_LONGEST_TEXT = 2000
_POINTS = ("pts", "pt", "points", "point")
_EXPORT = later("save the list as .ros, .rosz or New Recruit's JSON")

Node = dict[str, Any]


class Card(NamedTuple):
    """A profile of any type: a model's, a weapon's, a piece of wargear's."""

    type: str
    line: Line
    titles: frozenset[str]  # folded, whether they are known or not
    description: str


@dataclass(eq=False)
class Selection:
    name: str
    type: str
    number: int
    points: float  # its own, for all of its number
    cards: list[Card]
    rules: list[str]
    role: str
    children: list["Selection"]

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Roster(NamedTuple):
    name: str
    system: str
    points: float | None
    forces: list[list[Selection]]
    rules: list[str]  # of whole forces


def content(path: Path, raw: bytes) -> bytes | None:
    """The roster that a file holds, whatever its name. None if it may be a spreadsheet."""
    if archives.is_zip(raw):
        members = archives.unzip(path, raw)
        if any(name.lower() in ("[content_types].xml", "content.xml") for name in members):
            return None
        found = [
            data for name, data in members.items() if _is_markup(data) and "MACOSX" not in name
        ]
        if len(found) != 1:
            raise InputError(
                later(
                    "{file}: this archive holds {count} rosters; give it just one.",
                    file=path,
                    count=len(found),
                )
            )
        return found[0]
    if not raw.strip():
        raise InputError(later("{file}: is empty; save it again.", file=path))
    return raw if _is_markup(raw) or b'"gameSystemName"' in raw else None


def _is_markup(raw: bytes) -> bool:
    """In any encoding. A spreadsheet's first cell may start with < too."""
    start = raw[:4000].translate(None, b"\0\xef\xbb\xbf\xff\xfe").lstrip().lower()
    return bool(re.match(rb"\[?\s*\{|<(\?|!|html|(\w+:)?(roster|catalogue|gamesystem))", start))


def read_tree(path: Path, raw: bytes) -> Roster:
    text = decode(path, raw).lstrip("\ufeff \t\n")
    root = _from_xml(path, text) if text.startswith("<") else _from_json(path, text)
    return _Reader(path).roster(root)


def _too_large(path: Path) -> InputError:
    return InputError(
        later(
            "{file}: more than the limit of {selections:,} selections, {profiles} profiles on "
            "one, or {elements:,} elements; is it the right file?",
            file=path,
            selections=MAX_SELECTIONS,
            profiles=MAX_PROFILES,
            elements=MAX_ELEMENTS,
        )
    )


def _from_xml(path: Path, text: str) -> Node:
    """In the shape of the JSON: a plural element becomes the list of its children."""
    if re.match(r"<(!doctype )?html", text[:20], re.IGNORECASE):
        raise InputError(later("{file}: a web page, not a roster; {fix}.", file=path, fix=_EXPORT))
    if text.count("<") - text.count("</") > MAX_ELEMENTS:
        raise _too_large(path)
    # The text is already decoded, and an editor may have changed the encoding that it declares.
    bare = re.sub(r"^<\?xml[^>]*>", "", text).encode(errors="replace")
    opened: list[list[tuple[str, Any]]] = [[]]
    for done, element in archives.walk_xml(path, bare):
        if not done:
            opened.append([])
            continue
        children = opened.pop()
        node = {**element.attrib, "$text": element.text or ""}
        node |= {tag: child["$all"] for tag, child in children}
        opened[-1].append((element.tag, node | {"$all": [child for _, child in children]}))
    tag, root = opened[0][0]
    if tag != "roster":
        raise InputError(
            later(
                "{file}: holds {tag}, not a roster; {fix}.", file=path, tag=shown(tag), fix=_EXPORT
            )
        )
    return dict(root)


def _from_json(path: Path, text: str) -> Node:
    too_deep = InputError(
        later(
            "{file}: nested deeper than the limit of {most}; is it the right file?",
            file=path,
            most=archives.MAX_DEPTH,
        )
    )
    if text.count("{") + text.count("[") > MAX_ELEMENTS:
        raise _too_large(path)
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(
            later(
                "{file}: damaged JSON ({cause}); export it again.",
                file=path,
                cause=parser_cause(error),
            )
        ) from None
    level = [document]
    for _ in range(archives.MAX_DEPTH):
        nested = [value for value in level if isinstance(value, dict | list)]
        level = [v for value in nested for v in (value.values() if type(value) is dict else value)]
    if level:
        raise too_deep
    root = document.get("roster", document) if isinstance(document, dict) else None
    if not isinstance(root, dict) or not root.keys() & {"forces", "gameSystemName"}:
        raise InputError(later("{file}: this JSON holds no roster; {fix}.", file=path, fix=_EXPORT))
    return root


def _text(node: Node, *keys: str) -> str:
    """Under the first of these keys that the schema uses."""
    value = next((node[key] for key in keys if node.get(key) is not None), "")
    return "" if isinstance(value, dict | list) else str(value)[:_LONGEST_TEXT]


def _name(node: Node, *keys: str) -> str:
    return words.tidy(_text(node, *keys or ("name",)))


def _is(node: Node, flag: str) -> bool:
    return _text(node, flag).strip().lower() in ("true", "1")


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path, self.selections = path, 0
        self.forces: list[list[Selection]] = []
        self.rules: list[str] = []

    def _all(self, node: Node, key: str) -> list[Node]:
        found = node.get(key) or []
        if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
            raise InputError(
                later(
                    "{file}: the {key} of {name} are no list; export it again.",
                    file=self.path,
                    key=key,
                    name=shown(_name(node)),
                )
            )
        return found

    def _shown(self, node: Node, key: str) -> list[Node]:
        return [item for item in self._all(node, key) if not _is(item, "hidden")]

    def _number(self, node: Node, key: str, text: str, whole: bool = False) -> float:
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not abs(value) <= _MOST or (whole and (value < 0 or value % 1)):
            raise InputError(
                later(
                    "{file}: the {key} of {name} cannot be {text}; export the list again.",
                    file=self.path,
                    key=key,
                    name=shown(_name(node)),
                    text=shown(text),
                )
            )
        return value

    def _points(self, node: Node) -> float | None:
        costs = [c for c in self._all(node, "costs") if names.fold(_name(c)) in _POINTS]
        text = _text(costs[0], "value") if costs else _text(node, "points")
        return self._number(node, "cost", text) if text or costs else None

    def _card(self, node: Node) -> Card:
        written = {
            _name(value): _text(value, "value", "$text")
            for value in self._all(node, "characteristics")
        }
        cells = {id_: words.tidy(t) for title, t in written.items() if (id_ := words.title(title))}
        kind = names.fold(_name(node, "typeName", "profileTypeName", "type"))
        titles = frozenset(map(names.fold, written))
        return Card(kind, Line(_name(node) or "?", cells), titles, " ".join(written.values()))

    def _selections(self, parent: Node, role: str, roles: dict[str, str]) -> list[Selection]:
        found = []
        for node in self._all(parent, "selections"):
            self.selections += 1
            if self.selections > MAX_SELECTIONS or len(self._all(node, "profiles")) > MAX_PROFILES:
                raise _too_large(self.path)
            links = self._all(node, "categories") + self._all(node, "categoryLinks")
            own = [roles.get(_text(c, "targetId"), _name(c)) for c in links if _is(c, "primary")]
            number = _text(node, "number") if "number" in node else "1"
            selection = Selection(
                _name(node, "customName") or _name(node) or "?",
                names.fold(_name(node, "type")),
                int(self._number(node, "number", number, whole=True)),
                self._points(node) or 0,
                [self._card(profile) for profile in self._shown(node, "profiles")],
                [_name(rule) for rule in self._shown(node, "rules") if _name(rule)],
                own[0] if own else role,
                self._selections(node, "", roles),
            )
            found += [selection] * bool(selection.number)
        return found

    def _forces(self, parent: Node) -> None:
        for force in self._all(parent, "forces"):
            categories = self._all(force, "categories")
            roles = {_text(c, "entryId"): _name(c) for c in categories if _text(c, "entryId")}
            selections = self._selections(force, "", roles)
            for category in categories:  # the oldest schema
                selections += self._selections(category, _name(category), roles)
            self.forces.append(selections)
            self.rules += filter(None, map(_name, self._shown(force, "rules")))
            self._forces(force)

    def roster(self, root: Node) -> Roster:
        self._forces(root)
        system = _name(root, "gameSystemName")
        return Roster(_name(root), system, self._points(root), self.forces, self.rules)
