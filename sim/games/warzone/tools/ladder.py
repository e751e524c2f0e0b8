"""The tables that `curve` may propose for an environment.

Edits keep the environment's character: they use only the penalties and hazards that it already has
at some level.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Self

from sim.core.errors import InputError
from sim.core.experiments import dice_tables
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.file_keys import Loaded
from sim.core.language import later
from sim.games.warzone.ids import HAZARD, NO_EFFECT, Penalty
from sim.games.warzone.keys.environments import (
    HIGHEST_LEVEL,
    LOWEST_LEVEL,
    Band,
    Entry,
    EnvironmentRules,
    band_at,
    read_entry,
)
from sim.games.warzone.keys.places import as_keys

LEVELS = range(HIGHEST_LEVEL, LOWEST_LEVEL - 1, -1)  # the mildest first, as printed

_SIGHTS = (*range(1, 25), 30, 36)
_HAZARD_FACES = range(1, 11)
_FEW_SIGHTS, _FEW_FACES = (3, 6, 12, 18, 24), (1, 4, 10)
_DANGER = Entry(HAZARD, 1)


def _harshness(entry: Entry) -> float:
    return 1 / entry.amount if entry.outcome == Penalty.LOW_VISIBILITY else entry.amount


class Freedom(NamedTuple):
    """What the edits must keep to."""

    locked: frozenset[str] = frozenset()  # columns
    steps: tuple[tuple[int, int], ...] = ()  # a penalty, and what its amounts are multiples of
    coarse: bool = False  # only a few large edits are tried, as battles are slow and noisy

    def allows(self, entry: Entry) -> bool:
        return not entry.amount % dict(self.steps).get(entry.outcome, 1)


class Table(NamedTuple):
    """One level's row of the printed table."""

    automatic: tuple[Entry, ...]
    penalties: tuple[Entry, ...]  # by face
    hazards: tuple[str, ...]

    @classmethod
    def of(cls, band: Band) -> Self:
        rolled = dice_tables.by_face(band.penalties, read_entry)
        return cls(tuple(map(read_entry, band.automatic)), tuple(rolled), band.hazards)

    def written(self) -> dict[str, list[str]]:
        """As a study gives it."""
        return {
            "automatic": [str(entry) for entry in self.automatic],
            "penalties": [
                f"{run[0] + 1}{f'-{run[-1] + 1}' * (len(run) > 1)} {self.penalties[run[0]]}"
                for run in self._runs()
            ],
            "hazards": list(self.hazards),
        }

    def _runs(self) -> list[list[int]]:
        return [list(run) for _, run in groupby(range(20), self.penalties.__getitem__)]

    def _limits(self) -> dict[int, float]:
        return {entry.outcome: _harshness(entry) for entry in self.automatic}

    def _with_limit(self, outcome: int, entry: Entry | None) -> Self:
        limits = {own.outcome: own for own in self.automatic} | {outcome: entry}
        return self._replace(automatic=tuple(own for own in limits.values() if own))

    def at_least(self, milder: "Table") -> Self:
        """This table, with no automatic limit lighter than the other's."""
        table = self
        for entry in milder.automatic:
            if self._limits().get(entry.outcome, 0) < _harshness(entry):
                table = table._with_limit(entry.outcome, entry)
        return table

    def distance(self, other: "Table") -> float:
        """About how many edits part two tables. Those to hazards, which kill, count for more."""
        mine, theirs = self._limits(), other._limits()
        limits = [(mine.get(outcome, 0), theirs.get(outcome, 0)) for outcome in mine | theirs]
        rolled = sum(a != b for a, b in zip(self.penalties, other.penalties, strict=True))
        return (
            sum(0.5 + abs(a - b) / max(a, b) for a, b in limits if a != b)
            + (rolled > 0) / 2
            + rolled / 6
            + abs(self.penalties.count(_DANGER) - other.penalties.count(_DANGER))
            + 2 * (self.hazards != other.hazards)
        )

    def edits(self, printed: Sequence["Table"], freedom: Freedom) -> Iterator[Self]:
        """Every table that is one edit away, within what the `printed` ones use."""
        if "automatic" not in freedom.locked:
            yield from self._other_limits(printed, freedom)
        if "penalties" not in freedom.locked:
            yield from self._other_penalties(printed, freedom)
        if "hazards" not in freedom.locked:
            yield from (self._replace(hazards=table.hazards) for table in printed)

    def _other_limits(self, printed: Sequence["Table"], freedom: Freedom) -> Iterator[Self]:
        limits = [entry for table in printed for entry in table.automatic]
        for outcome in dict.fromkeys(entry.outcome for entry in limits):
            heaviest = max(entry.amount for entry in limits if entry.outcome == outcome)
            sight = outcome == Penalty.LOW_VISIBILITY
            entries = [Entry(outcome, n) for n in (_SIGHTS if sight else range(1, heaviest + 1))]
            entries = [*filter(freedom.allows, entries)]
            if freedom.coarse:
                few = [entry for entry in entries if sight and entry.amount in _FEW_SIGHTS]
                entries = few or entries[:: -max(len(entries) // 2, 1)]
            yield from (self._with_limit(outcome, entry) for entry in [None, *entries])

    def _other_penalties(self, printed: Sequence["Table"], freedom: Freedom) -> Iterator[Self]:
        rolled = (entry for table in printed for entry in table.penalties if entry != _DANGER)
        results = [*filter(freedom.allows, dict.fromkeys(rolled)), Entry(NO_EFFECT, 1)]
        for run in () if freedom.coarse else self._runs():
            for entry in results * (self.penalties[run[0]] != _DANGER):
                faces = [entry if face in run else own for face, own in enumerate(self.penalties)]
                yield self._replace(penalties=tuple(faces))
        for table in printed if freedom.coarse else ():
            if all(map(freedom.allows, table.penalties)):
                yield self._replace(penalties=table.penalties)
        safe = [entry for entry in self.penalties if entry != _DANGER] or [Entry(NO_EFFECT, 1)]
        for count in _FEW_FACES if freedom.coarse else _HAZARD_FACES:
            kept = (safe + safe[-1:] * 20)[: 20 - count]
            yield self._replace(penalties=(*kept, *[_DANGER] * count))


class Ladder:
    """An experiment's environment, level by level or band by band.

    A band goes by its mildest level, at which it is measured.
    """

    def __init__(
        self, experiment: Experiment, freedom: Freedom | None = None, bands: bool = False
    ) -> None:
        self.freedom = freedom or Freedom()
        self.given = experiment  # which may name a file, whose tables become keys here
        if isinstance(file := getattr(experiment, "environment", None), Loaded):
            experiment = experiment.changed(as_keys(file, vars(experiment)["rules"]))
        rules: Any = getattr(experiment, "rules", None)
        if not isinstance(rules, EnvironmentRules):
            raise InputError(
                later(
                    "curve edits an environment's tables, and {experiment} has none; try march.",
                    experiment=experiment.name,
                )
            )
        self.environment: str = vars(experiment)["environment"]
        if self.environment not in rules.environments:
            raise InputError(
                later("curve needs an environment; give one, as in environment=jungle.")
            )
        self.experiment = experiment
        today = {n: band_at(rules, self.environment, n) for n in LEVELS}
        runs = [[*run] for _, run in groupby(LEVELS, lambda n: today[n] if bands else n)]
        self.spans = {run[0]: f"{run[-1]}-{run[0]}" if run[1:] else str(run[0]) for run in runs}
        self.levels = [*self.spans]
        self.printed = {n: Table.of(today[n]) for n in self.levels}

    def changes(self, tables: Mapping[int, Table]) -> dict[str, Any]:
        """The keys that give each edited level a band of its own."""
        return {
            f"rules.environments.{self.environment}.{self.spans[level]}.{part}": rows
            for level, table in tables.items()
            if table != self.printed[level]
            for part, rows in table.written().items()
        }

    def at(self, level: int, table: Table) -> Experiment:
        return self.experiment.changed({"level": level, **self.changes({level: table})})
