"""The `hazard` experiment."""

from collections.abc import Sequence
from typing import ClassVar

from sim.core.experiments.experiment import Engine, Metric
from sim.core.experiments.settings import group, printed
from sim.core.kernels.records import pack
from sim.games.warzone.experiments.squad import LOSSES, SquadExperiment
from sim.games.warzone.ids import Peril
from sim.games.warzone.keys.hazards import HazardRules
from sim.games.warzone.keys.rulings import HazardRulings

TURN_CAP = 200

_METRICS = (*LOSSES, Metric("shots_blocked"), Metric("stuck"), Metric("unfinished", rate=True))


class Hazard(SquadExperiment):
    """One hazard striking one squad that has no other penalty, played to its end.

    `actions_lost` counts the actions that living fighters could not use for their own ends, and
    `shots_blocked` those in which they could not see their target. `panicked` and `routed` say
    whether the squad ever was. `stuck` counts fighters whom nobody is left to free.
    """

    name: ClassVar[str] = "hazard"

    hazard: Peril = printed("Which hazard", Peril.PYTHON)
    rules: HazardRules = group(HazardRules)
    rulings: HazardRulings = group(HazardRulings)

    def metrics(self) -> Sequence[Metric]:
        return _METRICS

    def engine(self) -> Engine:
        from sim.games.warzone.experiments import squad_engine

        values = self.drill(hazards=self.rules.hazards, rulings=self.rulings)
        return Engine(
            squad_engine.play_hazard,
            pack(squad_engine.Setup, **values, hazard=self.hazard, turns=TURN_CAP),
        )
