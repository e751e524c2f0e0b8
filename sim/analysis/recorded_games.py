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
    is_day_count,
    mishap,
    read_book,
    read_number,
    read_switch,
    titles,
    without_totals,
)
from sim.core.language import either, later, names

MAX_SETTINGS = 1000
WINNER = "winner"  # a column that stands for every side's wins
_NO_WINNER = ("draw", "tie", "unfinished")

_LITTLE_WORDS = ("de", "du", "des", "d", "l", "la", "le", "of", "the", "s")
_LONGEST_TITLE = 4  # words
_MOST_NICKNAMES = 100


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
        self.warnings = list(self.book.warnings)
        for table in self.book.tables:
            self.warnings += without_totals(table)
            self._leave_out_words(table, {metric.name: metric for metric in usual.metrics()})
        given = {name: None for table in self.book.tables for name in table.columns}
        self.settings = [name for name in given if name in self.keys and name not in self.outcomes]
        self.cells: dict[str, tuple[Cell, dict[str, Metric]]] = {}
        self.groups: dict[str, Group] = {}
        self.noted: dict[tuple[object, ...], dict[str, float]] = {}
        self.typed: dict[tuple[str, ...], tuple[Cell, dict[str, Metric]]] = {}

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

    def _leave_out_words(self, table: Table, metrics: dict[str, Metric]) -> None:
        """A column Players may hold their names, where the key of that name is their number."""
        for name, column in list(table.columns.items()):
            key, metric = self.keys.get(name), metrics.get(name)
            cells = [row.cells[column] for row in table.rows if not _is_blank(row.cells[column])]
            counts = not metric.rate if metric else key and key.numeric
            alone = len(table.columns) == 1
            if alone or not cells or any(not own[0].isalpha() or mishap(own) for own in {*cells}):
                continue
            said = {"title": table.title(column), "text": shown(cells[0])}
            if counts:
                warning = later(
                    "Column {title} holds words such as {text}, and no numbers, so it is left out.",
                    **said,
                )
            elif key and table.header.cells[column] != name and self._are_nicknames(key, cells):
                warning = later(
                    "Column {title} holds names such as {text}, of which none is known, so it is "
                    "left out, and the games take its usual value.",
                    **said,
                )
            else:
                continue
            self.warnings.append(warning)
            del table.columns[name]
            table.header.cells[column] = ""
            for row in table.rows:
                row.cells[column] = ""

    def _are_nicknames(self, key: Key, cells: list[str]) -> bool:
        """As a club names its armies: none is a file, a value of the key, or a slip for one."""
        if not key.names_a_file or len(texts := set(cells)) > _MOST_NICKNAMES:
            return False
        for text in texts:
            try:
                at(self.study, {key.name: _setting(key, self.book.tables[0].path.parent, text)})
            except InputError as error:
                offered = re.findall(r"\w+", str(error).replace(shown(text), ""))
                if not re.search(r"[./\\]", text) and not names.nearest(text, offered):
                    continue
            return False
        return True

    def read(self, table: Table) -> None:
        blanks: dict[str, list[int]] = {}
        used = {name for name in table.columns if name in self.settings or name == WINNER}
        named = {self.name(title) or title: at for at, title in enumerate(table.header.cells)}
        for row in table.rows:
            if self._is_a_heading(row):
                said = {"place": row.where(), "text": shown(row.filled[0])}
                self.warnings.append(later("No game is at {place}, so {text} is left out.", **said))
                continue
            cell, metrics = self.setting(row)
            game: dict[str, float] = {}
            for name, column in named.items():
                metric = None if name in self.settings else metrics.get(names.fold(name))
                if metric:
                    used.add(name)
                if (metric or name == WINNER) and not _is_blank(row.cells[column]):
                    noted = self._noted(row, column, metric, cell)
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

    def _is_a_heading(self, row: Row) -> bool:
        """Such as "March evening", alone on its row. A lone outcome is a game."""
        cells = [at for at, cell in enumerate(row.cells) if cell]
        if len(cells) > 1 or len(row.table.columns) < 3:
            return False
        title = row.table.header.cells[cells[0]]
        return self.name(title) not in self.outcomes

    def _noted(self, row: Row, column: int, metric: Metric | None, cell: Cell) -> dict[str, float]:
        """What a cell says of its game. A club writes the same few things again and again."""
        above = [] if metric else [row.table.header.cells[at] for at in _namesakes(row, column)]
        seen = (id(cell), metric, row.cells[column], *above)
        if seen not in self.noted:
            self.noted[seen] = row.read(column, partial(_outcome, metric, cell.experiment, above))
        return self.noted[seen]

    def setting(self, row: Row) -> tuple[Cell, dict[str, Metric]]:
        """A row's experiment and its metrics: other settings may add some."""
        typed = tuple(map(row.text, self.settings))
        if typed not in self.typed:
            self.typed[typed] = self._read_setting(row)
        return self.typed[typed]

    def _read_setting(self, row: Row) -> tuple[Cell, dict[str, Metric]]:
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


def _namesakes(row: Row, column: int) -> list[int]:
    name = names.fold(row.cells[column])
    return [at for at, cell in enumerate(row.cells) if at != column and names.fold(cell) == name]


def _endings(experiment: Experiment) -> dict[str, str]:
    """The metric of each way for a game to end."""
    endings = {name.removeprefix(WIN): name for name in wins(experiment)}
    return endings | {m.name: m.name for m in experiment.metrics() if m.name in _NO_WINNER}


def _outcome(
    metric: Metric | None, experiment: Experiment, above: list[str], text: str
) -> dict[str, float]:
    """A winner may go by a player's name, which another column holds with a side `above` it."""
    if metric is None:
        endings = _endings(experiment)
        sides = [side for title in above if (side := names.find(title, endings))]
        named = len(sides) == 1 and not names.find(text, endings)
        ending = sides[0] if named else names.resolve(text, endings)
        return {name: float(word == ending) for word, name in endings.items()}
    if metric.rate:
        return {metric.name: float(read_switch(text))}
    value = read_number(text, whole=metric.scale == 1)
    if is_day_count(text):
        raise ValueError(mishap(text))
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
