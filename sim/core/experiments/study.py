"""A study: an experiment, its keys, its sweep and its options, from a file or from a caller."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue, keys, ranges
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Options
from sim.core.experiments.outline import Outline, take, take_outline
from sim.core.experiments.sweep import Cell, grid, spelled_out
from sim.core.experiments.values import Values
from sim.core.files.text import read_text
from sim.core.language import later, names, placed, relayed

_OPTIONS = [option.name for option in fields(Options)]
# "lists\new.xlsx" is good TOML, with a line break in it.
_MISREAD_PATH = re.compile(
    r'[^#]{0,200}?[=,[] *"[^"\\]{0,200}\\[bfnrt][^"]{0,200}\.[a-z]{3,4}"',
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Study:
    """Keys are held by their proper names, and checked together only when the cells are made."""

    base: Experiment
    values: Mapping[str, Any] = field(default_factory=dict)
    sweep: Mapping[str, Any] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    file: "_File | None" = None
    overridden: frozenset[str] = frozenset()
    outline: Outline = field(default_factory=Outline)
    ranges: Mapping[str, Values | None] = field(default_factory=dict)  # in place of the game's

    def override(self, values: Mapping[str, Any], sweep: Mapping[str, Any] | None) -> "Study":
        """This study with a caller's keys in place of its own, swept or not."""
        if not isinstance(sweep, Mapping | None):
            raise InputError(
                later('sweep must be a dictionary, such as {{"level": [11, 15]}}.'), "sweep"
            )
        values, sweep = keys.flatten(self.base, values), keys.flatten(self.base, sweep or {})
        return replace(
            self,
            values={**{k: v for k, v in self.values.items() if k not in sweep}, **values},
            sweep={**{k: v for k, v in self.sweep.items() if k not in values}, **sweep},
            overridden=self.overridden | values.keys() | sweep.keys(),
        )

    def cells(self, repeats: bool = False) -> list[Cell]:
        try:
            return grid(self.base, self.sweep, self.values, repeats)
        except InputError as error:
            if self.file is None or error.key in self.overridden:
                raise
            raise self.file.blame(error) from None


Subject = Experiment | str | os.PathLike[str] | Study


def open_study(subject: Subject) -> Study:
    """The study of an experiment, of an experiment's name, or in a file."""
    if isinstance(subject, Study):
        return subject
    if isinstance(subject, Experiment):
        return Study(subject)
    if not isinstance(subject, str | os.PathLike):
        raise InputError(
            later(
                "expected an experiment such as sim.Survival(), or a study file, not {subject}.",
                subject=shown(subject),
            )
        )
    text = os.fspath(subject)
    if names.find(text, catalogue.entries()) or not (re.search(r"[./\\]", text) or _exists(text)):
        return Study(catalogue.load(text)())
    file = _File(Path(text))
    try:
        return file.study()
    except InputError as error:
        with language.speaking(None):
            language.prefer(file.lang())
            raise file.blame(error) from None


def _exists(path: str | Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (takes any text without raising)


def _misplaced(base: Experiment, error: InputError) -> InputError:
    """A line added at the end of a file falls into the last section, whatever it names."""
    section, _, name = (error.key or "").rpartition(".")
    if names.fold(name) in Outline._fields:
        return InputError(later("move {name} above the first [section].", name=name), error.key)
    if names.fold(name) in _OPTIONS:
        return InputError(
            later("{name} is an option; move it under [options].", name=name), error.key
        )
    if section and names.find(name, type(base).model_fields):
        try:
            keys.locate(base, f"{section}.{name}")
        except InputError:
            return InputError(
                later(
                    "{cause} If you meant {name}, move it above the first [section].",
                    cause=error,
                    name=name,
                ),
                error.key,
            )
    return error


def _backslashes(path: Path, line: int) -> InputError:
    cause = later(
        'a backslash between "double quotes" is not read as typed. Write the path with / instead, '
        'as in "C:/Users/army.xlsx".'
    )
    return InputError(placed(path, cause, line))


class _File:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._given: list[str] = []  # the study's own keys, which hold in its steps
        self.text = read_text(path).replace("\u00a0", " ")
        try:
            self.content = tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise self._not_toml(error) from None
        for number, line in enumerate(self.text.split("\n"), start=1):
            if _MISREAD_PATH.match(line):
                raise _backslashes(path, number)

    def _not_toml(self, error: Exception) -> InputError:
        lines = self.text.rstrip("\n").split("\n")
        place = re.search(r" \(at (?:line (\d+).*|end of document)\)", str(error))
        number = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
        cause = later("a value is too long or too deep")
        if place:  # tomllib gives no code for a fault, so French only says what kind it is
            cause = relayed(str(error)[: place.start()].lower(), later("a syntax error"))
        fix = later('Write key = value, with text in "straight quotes" and a point for decimals.')
        if "overwrite" in cause or "twice" in cause:
            cause, fix = later("a key is given twice"), later("Keep one.")
        if re.search(r'"[^"]*\\', lines[number - 1]):
            return _backslashes(self.path, number)
        text = shown(lines[number - 1])
        fault = later("{cause} in {text}. {fix}", cause=cause, text=text, fix=fix)
        return InputError(placed(self.path, fault, number))

    def lang(self) -> str | None:
        """The language that the file asks for, even if something else in it is wrong."""
        try:
            return language.read(self.content["options"]["lang"])
        except (KeyError, TypeError, InputError):
            return None

    def study(self) -> Study:
        content = dict(self.content)
        name, sweep, options = (take(content, s) for s in ("experiment", "sweep", "options"))
        if not isinstance(name, str):
            raise InputError(
                later('name the experiment first, as in experiment = "march".'), "experiment"
            )
        for title, table in (("sweep", sweep), ("options", options)):
            if not isinstance(table, dict | None):
                raise InputError(
                    later("{title} must be a section: write [{title}].", title=title), title
                )
        base = catalogue.load(name)()
        outline = take_outline(content)
        own = ranges.read_own(base, take(content, "ranges") or {})
        values, swept = self.set_and_swept(base, content, sweep or {}, "sweep")
        self._given = [*values]
        chosen = self._options(base, options or {})
        return Study(base, values, swept, chosen, self, outline=outline, ranges=own)

    def set_and_swept(
        self, base: Experiment, content: Mapping[str, Any], sweep: Mapping[str, Any], to: str
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The keys of the study, or of a step. `to` is the section that holds its sweep."""
        values, swept = self._keys(base, content), self._keys(base, sweep)
        for key, value in values.items():
            if key in swept:
                raise InputError(later("{key} is both set and swept; keep one.", key=key), key)
            found = keys.find_key(base, key)
            every = spelled_out(base, found, value, [*self._given, *values])
            if every not in (value, [value]) or (
                found.numeric and (isinstance(value, list) or ".." in str(value))
            ):
                raise InputError(
                    later("{key} has several values; move it under [{to}].", key=key, to=to), key
                )
        return values, swept

    @staticmethod
    def _options(base: Experiment, table: dict[str, Any]) -> Options:
        given = {name: take(table, name) for name in _OPTIONS}
        for typed in table:
            if names.find(typed, [*type(base).model_fields, *Outline._fields]):
                raise InputError(
                    later("{typed} is a key; move it above the first [section].", typed=typed),
                    typed,
                )
            if not (guess := names.nearest(typed, _OPTIONS)):
                raise InputError(names.unknown(typed, _OPTIONS), typed)
            raise InputError(
                later(
                    "unknown option {typed}; did you mean {guess}?", typed=shown(typed), guess=guess
                ),
                typed,
            )
        return Options.read(**given)

    def _keys(self, base: Experiment, table: Mapping[str, Any]) -> dict[str, Any]:
        try:
            flat = keys.flatten(base, table)
        except InputError as error:
            raise _misplaced(base, error) from None
        return {
            key: self._beside(value) if keys.find_key(base, key).names_a_file else value
            for key, value in flat.items()
        }

    def _beside(self, value: Any) -> Any:
        """A file that the study names is looked for in the study's folder first."""
        if isinstance(value, list):
            return [self._beside(item) for item in value]
        there = isinstance(value, str) and _exists(self.path.parent / value)
        return str(self.path.parent / value) if there else value

    def blame(self, error: InputError) -> InputError:
        """The same error, placed at the line that gives its key."""
        line = self._line(error.key) if error.key else None
        return InputError(placed(self.path, error, line), error.key)

    def _line(self, key: str) -> int | None:
        # tomllib keeps no positions, so find the line whose name shares most with the key.
        def parts(name: str) -> list[str]:
            return [names.fold(part) for part in name.split(".") if part]

        wanted, section = parts(key), ""
        best, found = 0.0, None
        for number, line in enumerate(self.text.split("\n"), start=1):
            if header := re.match(r"\s*\[+([^\],]+)\]", line):
                section = "" if names.fold(header[1]) in ("sweep", "options") else header[1]
                name = parts(header[1])
            elif "=" in line and not line.lstrip().startswith("#"):
                name = parts(f"{section}.{line.partition('=')[0]}")
            else:
                continue
            name = name[1:] if name[:1] in (["sweep"], ["options"]) and name != wanted else name
            pairs = list(zip(name, wanted, strict=False))
            agree = all(names.find(typed, [proper]) for typed, proper in pairs)
            score = len(pairs) + (len(name) == len(wanted)) / 2
            if pairs and agree and score > best:
                best, found = score, number
        return found
