"""Playing the battles that the fast model is fitted to, or measured on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PrivateAttr

from sim.core.experiments import keys
from sim.core.experiments.experiment import Engine, Metric
from sim.core.kernels.batch import seed_key
from sim.core.running.trials import TrialRunner
from sim.games.magamance.experiments.mission import SIDES, Mission

if TYPE_CHECKING:
    from sim.games.magamance.season.experiment import Magamance

Floats = NDArray[np.float64]
Army = tuple[str, int]  # its name in the odds, and its points


class _Observed(Mission):
    fate_columns: ClassVar[bool] = True

    def metrics(self) -> list[Metric]:
        fates = [Metric(f"{side}.{unit.name}") for side in SIDES for unit in self.units(side)]
        return [*super().metrics(), *fates]


class _Allied(Mission):
    # By side, a battle in which the ally has that side.
    _allies: dict[str, Mission] = PrivateAttr(default_factory=dict)

    def stocked(self) -> Any:
        stocked = super().stocked()
        for ally in self._allies.values():
            more = ally.stocked()
            shared = {key: vars(stocked)[key] | vars(more)[key] for key in ("profiles", "weapons")}
            stocked = stocked.model_copy(update=shared)
        return stocked

    def engine(self) -> Engine:
        engine, stocked = super().engine(), self.stocked()
        setup: Any = engine.setup
        for side, ally in self._allies.items():
            seat = 2 + SIDES.index(side)
            update = {key: vars(stocked)[key] for key in ("profiles", "weapons")}
            setup.rosters[seat], setup.companies[seat] = ally.model_copy(update=update).army(side)
        return engine


def _of_its_battles(season: "Magamance") -> dict[str, Any]:
    shared = {key.name for key, _ in keys.walk(Mission())}
    own = ("armies.", "profiles.", "weapons.", "doctrines.", "rules.missions.")
    changes = {k: v for k, v in season.departures().items() if k in shared or k.startswith(own)}
    return changes | {f"{side}.doctrine": season.doctrine for side in SIDES}


def observed(season: "Magamance") -> Mission:
    """A battle under a season's own rules, whose metrics end with each unit's `Fate`."""
    return _Observed().changed(_of_its_battles(season))


class Sample(NamedTuple):
    results: Floats  # how many wins for the attacker, wins for the defender, and draws
    fates: list[dict[str, Floats]]  # by side, then unit: counts by its `Outcome`, then its `Fate`


class Sampler:
    """Battles under a season's own rules."""

    def __init__(self, season: "Magamance", seed: int) -> None:
        self._duel, self._team = observed(season), _Allied().changed(_of_its_battles(season))
        self._armies, self._seed = season.fielded(), seed

    def _keys(self, mission: str, armies: Sequence[Army]) -> dict[str, Any]:
        changes: dict[str, Any] = {"mission": mission}
        for side, (army, points) in zip(SIDES, armies, strict=True):
            changes |= {f"{side}.army": self._armies[army], f"{side}.points": points}
        return changes

    def _rows(self, battle: Mission, count: int, label: object) -> NDArray[np.int32]:
        runner = TrialRunner(battle, seed_key(self._seed, repr(label)))
        firsts = range(0, count, runner.most)
        return np.concatenate([runner.rows(n, min(runner.most, count - n)).copy() for n in firsts])

    def duel(self, mission: str, armies: Sequence[Army], count: int, stream: object) -> Sample:
        """Each `stream` has dice of its own."""
        battle = self._duel.changed(self._keys(mission, armies))
        rows = self._rows(battle, count, (mission, armies, stream))
        column, fates = len(Mission.metrics(battle)), [dict[str, Floats]() for _ in SIDES]
        for number, side in enumerate(SIDES):
            outcomes = rows[:, 2] + 2 * rows[:, 1 - number]
            for unit, models in zip(battle.units(side), battle.bought(side), strict=False):
                if models:
                    cells = np.bincount(3 * outcomes + rows[:, column], minlength=9)
                    fates[number][unit.name] = cells.reshape(3, 3).astype(float)
                column += 1
        return Sample(rows[:, :3].sum(0).astype(float), fates)

    def teams(self, mission: str, sides: Sequence[Sequence[Army]], count: int) -> Floats:
        """The results of one or two armies a side."""
        battle = self._team.changed(self._keys(mission, [armies[0] for armies in sides]))
        battle._allies = {
            side: self._duel.changed(self._keys(mission, [armies[1]] * 2))
            for side, armies in zip(SIDES, sides, strict=True)
            if armies[1:]
        }
        results: Floats = self._rows(battle, count, (mission, sides))[:, :3].sum(0).astype(float)
        return results
