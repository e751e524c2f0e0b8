"""Reading a club's recorded games: one a row, with its settings and its outcome."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sim.analysis.axes import at
from sim.analysis.figures import WIN, wins
from sim.analysis.sheet import Line, Sheet, is_a_total, read_number, read_sheet, read_switch
from sim.core import keys, names
from sim.core.errors import InputError, shown
from sim.core.experiment import Experiment, Metric
from sim.core.keys import Key
from sim.core.study import Study
from sim.core.sweep import Cell

MAX_SETTINGS = 1000
WINNER = "winner"  # a column that stands for every side's wins
_NO_WINNER = ("draw", "tie", "unfinished")

names.add_french(
    {
        WINNER: ["Vainqueur", "Gagnant", "Result", "Résultat"],
        "draw": ["Nul", "Match nul", "Égalité", "Tie"],
        "tie": ["Nul", "Match nul", "Égalité", "Draw"],
    }
)


class Group(NamedTuple):
    """The games that were played with the same settings."""

    cell: Cell
    games: list[dict[str, float]]  # each game's value of the metrics that were noted


class Records(NamedTuple):
    path: Path
    groups: list[Group]
    warnings: list[str]


class _Reader:
    def __init__(self, study: Study, path: Path) -> None:
        self.study = study
        cells = study.cells()
        if len(cells) > 1:
            raise InputError("check takes no sweep; give each game's settings in the file.")
        usual = cells[0].experiment
        self.keys = {key.name: key for key, _ in keys.walk(usual)}
        outcomes = [WINNER] * bool(wins(usual)) + [metric.name for metric in usual.metrics()]
        self.titles = {names.fold(name): name for name in [*self.keys, *outcomes]}
        self.french = [name for name in self.titles.values() if "." not in name]
        example = ",".join([next(iter(self.keys), "game"), outcomes[0]])
        self.sheet: Sheet = read_sheet(path, lambda title: bool(self.name(title)), example)
        self.columns: dict[str, int] = {}
        for column, title in enumerate(self.sheet.header.cells):
            name = self.name(title) or f"?{column}"
            if self.columns.setdefault(name, column) != column:
                raise self.sheet.error(self.sheet.header, column, "is given twice; keep one.")
        self.settings = [n for n in self.columns if n in self.keys and n not in outcomes]
        self.used = {self.columns[name] for name in self.settings}
        self.blanks: dict[int, list[int]] = {}
        self.cells: dict[str, tuple[Cell, dict[int, Metric]]] = {}
        self.groups: dict[str, Group] = {}

    def name(self, title: str) -> str | None:
        return self.titles.get(names.fold(title)) or names.find(title, self.french)

    def read(self, line: Line) -> None:
        cell, metrics = self.setting(line)
        game: dict[str, float] = {}
        for column in [*metrics, *([self.columns[WINNER]] if WINNER in self.columns else [])]:
            self.used.add(column)
            if not (text := line.cells[column]):
                self.blanks.setdefault(column, []).append(line.number)
                continue
            try:
                noted = _outcome(metrics.get(column), text, cell.experiment)
                if any(game.setdefault(name, value) != value for name, value in noted.items()):
                    raise ValueError("it contradicts another column of this game; mend one.")
            except ValueError as error:
                raise self.sheet.error(line, column, error) from None
        if game:
            self.groups.setdefault(repr(cell.swept), Group(cell, [])).games.append(game)

    def setting(self, line: Line) -> tuple[Cell, dict[int, Metric]]:
        """A line's experiment, and the metric in each column: other settings may add some."""
        values = {}
        for name in self.settings:
            column = self.columns[name]
            if not (text := line.cells[column]):
                self.blanks.setdefault(column, []).append(line.number)
                continue
            try:
                values[name] = _setting(self.keys[name], text, self.sheet.path.parent)
            except ValueError as error:
                raise self.sheet.error(line, column, error) from None
        if repr(values) not in self.cells:
            if len(self.cells) == MAX_SETTINGS:
                raise InputError(
                    f"{self.sheet.path}, line {line.number}: more than the limit of "
                    f"{MAX_SETTINGS:,} different settings; split the file."
                )
            experiment = self.experiment(line, values)
            swept = {name: keys.value_of(experiment, name) for name in self.settings}
            own = {names.fold(metric.name): metric for metric in experiment.metrics()}
            metrics = {
                column: metric
                for column, title in enumerate(self.sheet.header.cells)
                if self.name(title) not in self.settings
                and (metric := own.get(names.fold(self.name(title) or title)))
            }
            self.cells[repr(values)] = Cell(swept, experiment), metrics
        return self.cells[repr(values)]

    def experiment(self, line: Line, values: Mapping[str, Any]) -> Experiment:
        try:
            return at(self.study, values)
        except InputError as error:
            if error.key in self.columns:
                raise self.sheet.error(line, self.columns[error.key], error) from None
            raise InputError(f"{self.sheet.path}, line {line.number}: {error}") from None

    def warnings(self) -> list[str]:
        said = []
        for column, title in enumerate(self.sheet.header.cells):
            if column in self.blanks:
                lines = self.blanks[column]
                fate = "take its usual value" if self.name(title) in self.settings else "lack it"
                said.append(
                    f"Column {shown(title)} is empty in {len(lines)} of the rows (first at line "
                    f"{lines[0]}): those games {fate}."
                )
            elif column not in self.used and any(line.cells[column] for line in self.sheet.lines):
                close = difflib.get_close_matches(names.fold(title[:100]), self.titles, 1, 0.75)
                hint = f" Did you mean {self.titles[close[0]]}?" if close else ""
                said.append(f"Column {shown(title)} is no key or metric, so it is left out.{hint}")
        return said


def _setting(key: Key, text: str, folder: Path) -> Any:
    if key.numeric:
        return read_number(text, whole=key.kind is int)
    if key.names_a_file and len(text) < 200 and (folder / text).is_file():
        return str(folder / text)
    return read_switch(text) if key.kind is bool else text


def _outcome(metric: Metric | None, text: str, experiment: Experiment) -> dict[str, float]:
    if metric is None:
        endings = {name.removeprefix(WIN): name for name in wins(experiment)}
        endings |= {m.name: m.name for m in experiment.metrics() if m.name in _NO_WINNER}
        ending = names.resolve(text, endings)
        return {name: float(word == ending) for word, name in endings.items()}
    if metric.rate:
        return {metric.name: float(read_switch(text))}
    value = read_number(text, whole=metric.scale == 1)
    if value < 0 and not metric.signed:
        raise ValueError(f"{metric.name} cannot be negative; mend {shown(text)}.")
    return {metric.name: value}


def read_records(study: Study, path: Path) -> Records:
    reader = _Reader(study, path)
    totals = []
    for line in reader.sheet.lines:
        if is_a_total(line.cells):
            totals.append(f"Line {line.number} is a total, not a game, so it is left out.")
        else:
            reader.read(line)
    if not reader.groups:
        experiment = study.cells()[0].experiment
        outcomes = [WINNER] * bool(wins(experiment)) + [m.name for m in experiment.metrics()]
        raise InputError(
            f"{path}: no game has an outcome; under the titles, give one game a row, with a "
            f"column such as {' or '.join(outcomes[:2])}."
        )
    return Records(path, list(reader.groups.values()), reader.warnings() + totals)
