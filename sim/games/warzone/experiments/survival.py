"""The `survival` experiment."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import Legal, group, printed
from sim.core.kernels.records import pack
from sim.games.warzone.ids import Penalty, Peril
from sim.games.warzone.keys.environments import HIGHEST_LEVEL, LOWEST_LEVEL
from sim.games.warzone.keys.known_hazards import KnownHazards
from sim.games.warzone.keys.places import Place, climate_in, place_id, place_warnings
from sim.games.warzone.keys.rules import TableRules
from sim.games.warzone.keys.rulings import SurvivalRulings

_METRICS = tuple(
    Metric(name, rate=True)
    for name in (
        "failed",
        "hazard",
        *(f"penalty.{penalty}" for penalty in Penalty),
        *(f"hazard.{hazard}" for hazard in Peril),
    )
)


class Survival(Experiment):
    """One survival test and the table rolls that follow it.

    `failed` and `hazard` are shares of all tests, and so are `penalty.ID` (rolled penalties only)
    and `hazard.ID`.
    """

    name: ClassVar[str] = "survival"
    default_trials: ClassVar[int] = 10_000_000

    environment: Annotated[
        Place, Legal("jungle, desert, arctic, underground, or a spreadsheet")
    ] = printed("Where the game is played", "jungle")
    level: int = printed("Difficulty; lower is harsher", 15, ge=LOWEST_LEVEL, le=HIGHEST_LEVEL)
    bonus: int = printed("The unit's survival bonuses, added up", 0, ge=-10, le=20)
    rules: TableRules = group(TableRules)
    rulings: SurvivalRulings = group(SurvivalRulings)

    @model_validator(mode="after")
    def _known_environment(self) -> Self:
        vars(self)["environment"] = place_id(self.rules, self.environment, self.level)
        KnownHazards(self).check()
        return self

    def warnings(self) -> Sequence[str]:
        return place_warnings(self.environment)

    def metrics(self) -> Sequence[Metric]:
        return (*_METRICS, *(Metric(f"hazard.{id_}", rate=True) for id_ in KnownHazards(self).own))

    def labels(self) -> Mapping[str, Sequence[str]]:
        return KnownHazards(self).labels()

    def engine(self) -> Engine:
        from sim.games.warzone.rules import survival_test

        setup = pack(
            survival_test.Setup,
            climate=climate_in(self),
            bonus=self.bonus,
            natural_20=self.rulings.survival_natural_20,
        )
        return Engine(survival_test.play, setup, sides=(20, 20, 20))
