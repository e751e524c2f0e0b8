"""Reading a club's recorded games: one a row, with its settings and its outcome."""

import hashlib
import re
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from sim.analysis.axes import at
from sim.analysis.measures import WIN, wins
from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.keys import Key
from sim.core.experiments.study import Study
from sim.core.experiments.sweep import Cell
from sim.core.files.sheets import (
    Row,
    Table,
    is_a_total,
    read_book,
    read_number,
    read_switch,
    titles,
)
from sim.core.language import either, later, names

MAX_SETTINGS = 1000
WINNER = "winner"  # a column that stands for every side's wins
_NO_WINNER = ("draw", "tie", "unfinished")

_LITTLE_WORDS = ("de", "du", "des", "d", "l", "la", "le", "of", "the", "s")
_LONGEST_TITLE = 4  # words


class Group(NamedTuple):
    """The games that were played with the same settings."""

    cell: Cell
    games: list[dict[str, float]]  # each game's value of the metrics that were noted


class Records(NamedTuple):
    path: Path
    groups: list[Group]
    warnings: list[str]

    def digest(self) -> str:
        """Of what was read, so saving the file again does not change it."""
        read = [(group.cell.swept, group.games) for group in self.groups]
        return hashlib.sha256(ascii(read).encode()).hexdigest()[:16]


class _Reader:
    def __init__(self, study: Study, path: Path) -> None:
        self.study = study
        cells = study.cells()
        if len(cells) > 1:
            raise InputError(later("check takes no sweep; give each game's settings in the file."))
        usual = cells[0].experiment
        self.keys = {key.name: key for key, _ in keys.walk(usual)}
        self.outcomes = [WINNER] * bool(wins(usual)) + [m.name for m in usual.metrics()]
        self.titles = {names.fold(name): name for name in [*self.keys, *self.outcomes]}
        self.parts = {part for name in self.titles.values() for part in name.split(".")}
        self.french = titles(language.catalogue("columns"))
        self.name = cache(self._name)
        example = ",".join([next(iter(self.keys), "game"), self.outcomes[0]])
        self.book = read_book(path, self.name, example)
        given = {name: None for table in self.book.tables for name in table.columns}
        self.settings = [name for name in given if name in self.keys and name not in self.outcomes]
        self.cells: dict[str, tuple[Cell, dict[str, Metric]]] = {}
        self.groups: dict[str, Group] = {}
        self.warnings = list(self.book.warnings)

    def _name(self, title: str) -> str | None:
        """A key or a metric, in either language: "Points de l'attaquant" is attacker.points."""
        if found := self.titles.get(names.fold(title)):
            return found
        words = [word for word in names.fold(title).split("_") if word not in _LITTLE_WORDS]
        if title[:1].isdigit() or len(words) > _LONGEST_TITLE:
            return None
        for cut in range(len(words)):
            parts = [self._part("_".join(own)) for own in (words[:cut], words[cut:]) if own]
            for ordered in (parts, parts[::-1]):
                if found := self.titles.get("_".join(ordered)):
                    return found
        return None

    def _part(self, word: str) -> str:
        player = re.sub(r"^(?:joueur|player)_?(?=\d)", "player", word)
        return self.french(word) or names.find(player, self.parts) or player

    def read(self, table: Table) -> None:
        blanks: dict[str, list[int]] = {}
        used = {name for name in table.columns if name in self.settings or name == WINNER}
        named = {self.name(title) or title: at for at, title in enumerate(table.header.cells)}
        for row in table.rows:
            if is_a_total(row.cells):
                self.warnings.append(
                    later("Line {line} is a total, not a game, so it is left out.", line=row.line)
                )
                continue
            cell, metrics = self.setting(row)
            game: dict[str, float] = {}
            for name, column in named.items():
                metric = None if name in self.settings else metrics.get(names.fold(name))
                if metric:
                    used.add(name)
                if (metric or name == WINNER) and not _is_blank(row.cells[column]):
                    noted = row.read(column, partial(_outcome, metric, cell.experiment))
                    if any(game.setdefault(key, value) != value for key, value in noted.items()):
                        raise row.error(
                            later("it contradicts another column of this game; mend one."), column
                        )
                elif name in used and _is_blank(row.cells[column]):
                    blanks.setdefault(name, []).append(row.line)
            if game:
                self.groups.setdefault(repr(cell.swept), Group(cell, [])).games.append(game)
        if not used - set(self.settings) and table.rows:
            self.warnings.append(
                later(
                    "The table at row {row} has no outcome, so it is left out.",
                    row=table.header.number,
                )
            )
        for name, lines in blanks.items():
            self.warnings.append(
                later(
                    "Column {title} is empty in {n:,} of the rows (first at line {line}): those "
                    "games {usual:take its usual value|lack it}.",
                    title=table.title(named[name]),
                    n=len(lines),
                    line=lines[0],
                    usual=name in self.settings,
                )
            )
        table.columns = {name: named[name] for name in used}
        self.warnings += table.unread(self.titles.values())

    def setting(self, row: Row) -> tuple[Cell, dict[str, Metric]]:
        """A row's experiment and its metrics: other settings may add some."""
        values = {
            name: row.read(name, partial(_setting, self.keys[name], row.table.path.parent))
            for name in self.settings
            if not _is_blank(row.text(name))
        }
        if repr(values) not in self.cells:
            if len(self.cells) == MAX_SETTINGS:
                raise row.error(
                    later(
                        "more than the limit of {most:,} different settings; split the file.",
                        most=MAX_SETTINGS,
                    )
                )
            try:
                experiment = at(self.study, values)
            except InputError as error:
                raise row.error(error, error.key if error.key in values else None) from None
            swept = {name: keys.value_of(experiment, name) for name in self.settings}
            metrics = {names.fold(metric.name): metric for metric in experiment.metrics()}
            self.cells[repr(values)] = Cell(swept, experiment), metrics
        return self.cells[repr(values)]


def _is_blank(text: str) -> bool:
    return not text.strip("-–—")


def _setting(key: Key, folder: Path, text: str) -> Any:
    if key.numeric:
        return read_number(text, whole=key.kind is int)
    if key.names_a_file and len(text) < 200 and (folder / text).is_file():
        return str(folder / text)
    return read_switch(text) if key.kind is bool else text


def _outcome(metric: Metric | None, experiment: Experiment, text: str) -> dict[str, float]:
    if metric is None:
        endings = {name.removeprefix(WIN): name for name in wins(experiment)}
        endings |= {m.name: m.name for m in experiment.metrics() if m.name in _NO_WINNER}
        ending = names.resolve(text, endings)
        return {name: float(word == ending) for word, name in endings.items()}
    if metric.rate:
        return {metric.name: float(read_switch(text))}
    value = read_number(text, whole=metric.scale == 1)
    if value < 0 and not metric.signed:
        raise ValueError(
            later("{metric} cannot be negative; mend {text}.", metric=metric.name, text=shown(text))
        )
    return {metric.name: value}


def read_records(study: Study, path: Path) -> Records:
    reader = _Reader(study, path)
    for table in reader.book.tables:
        reader.read(table)
    if not reader.groups:
        raise InputError(
            later(
                "{path}: no game has an outcome; under the titles, give one game a row, with a "
                "column such as {outcomes}.",
                path=path,
                outcomes=either(reader.outcomes[:2]),
            )
        )
    return Records(path, list(reader.groups.values()), list(dict.fromkeys(reader.warnings)))
