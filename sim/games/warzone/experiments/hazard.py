"""The `hazard` experiment."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

from pydantic import PlainValidator, model_validator

from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Metric
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.settings import Legal, group, printed
from sim.core.kernels.records import pack
from sim.core.language import later
from sim.games.warzone.experiments.squad import LOSSES, HazardedSquad
from sim.games.warzone.ids import Peril
from sim.games.warzone.keys.hazard_words import PENALTY
from sim.games.warzone.keys.known_hazards import KnownHazards
from sim.games.warzone.keys.places import OptionalPlace, place_warnings
from sim.games.warzone.keys.rules import HazardAndPenaltyRules
from sim.games.warzone.keys.rulings import HazardRulings

TURN_CAP = 200

_METRICS = (*LOSSES, Metric("shots_blocked"), Metric("stuck"), Metric("unfinished", rate=True))


class Hazard(HazardedSquad):
    """One hazard striking one squad that has no other penalty, played to its end.

    `actions_lost` counts the actions that living fighters could not use for their own ends, and
    `shots_blocked` those in which they could not see their target. `panicked` and `routed` say
    whether the squad ever was. `stuck` counts fighters whom nobody is left to free.
    """

    name: ClassVar[str] = "hazard"

    hazard: Annotated[Peril | str, PlainValidator(lambda typed: typed)] = printed(
        "Which hazard", Peril.PYTHON
    )
    environment: Annotated[OptionalPlace, Legal("a spreadsheet or a study")] = printed(
        "A file that holds the hazard; its tables are not played", None
    )
    rules: HazardAndPenaltyRules = group(HazardAndPenaltyRules)
    rulings: HazardRulings = group(HazardRulings)

    @model_validator(mode="after")
    def _known_hazard(self) -> Self:
        if not isinstance(self.environment, Loaded | None):
            raise InputError(
                later("hazard plays no tables; name a file of hazards here, or try march."),
                "environment",
            )
        known = KnownHazards(self)
        known.check()
        try:
            id_ = known.find(str(self.hazard) if isinstance(self.hazard, Peril) else self.hazard)
        except ValueError as error:
            raise InputError(error, "hazard") from None
        vars(self)["hazard"] = id_ if id_ in known.own else Peril.parse(id_)
        if known.rewritten:
            known.scripts([known.ids.index(id_)])  # refused now if it is too long
        return self

    def warnings(self) -> Sequence[str]:
        return place_warnings(self.environment)

    def unread(self) -> Sequence[str]:
        steps = KnownHazards(self).steps(str(self.hazard))
        return () if any(step.effects(PENALTY) for step in steps) else ("rules.penalties",)

    def metrics(self) -> Sequence[Metric]:
        return _METRICS

    def engine(self) -> Engine:
        from sim.games.warzone.experiments import squad_engine

        known = KnownHazards(self)
        number = known.ids.index(str(self.hazard))
        values = self.drill(
            hazards=self.rules.hazards,
            scripts=known.scripts([number]),
            penalties=self.rules.penalties,
            rulings=self.rulings,
        )
        setup = pack(squad_engine.Setup, **values, hazard=number, turns=TURN_CAP)
        return Engine(squad_engine.play_hazard, setup)
