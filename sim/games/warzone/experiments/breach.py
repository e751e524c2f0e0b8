"""The `breach` experiment."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import Legal, Settings, group, printed, stand_in
from sim.core.kernels.records import pack
from sim.games.warzone.keys.base import STAND_INS, known_id
from sim.games.warzone.keys.fieldworks import ObstacleRules, ObstacleRulings

MOST_HITS = 10_000


class Saves(Settings):
    save: int = stand_in(
        "An armour save passes on d20 <= ARM + this - DOM", STAND_INS["base"]["save"], ge=-20, le=20
    )


class Breach(Experiment):
    """Hits, with no attack roll, on one obstacle or fortification until it falls.

    One that these hits cannot harm is `unfinished`, and its `hits` stop at 10,000.
    """

    name: ClassVar[str] = "breach"

    obstacle: Annotated[str, Legal("an id under rules.obstacles. or rules.fortifications.")] = (
        printed("What is hit", "brick")
    )
    damage: int = stand_in("DOM of each hit", 10, ge=0, le=40)
    explosive: bool = stand_in("The hits are explosions, as wire and dragon teeth need", True)
    rules: ObstacleRules = group(ObstacleRules)
    rulings: ObstacleRulings = group(ObstacleRulings)
    base: Saves = group(Saves)

    @model_validator(mode="after")
    def _known_obstacle(self) -> Self:
        vars(self)["obstacle"] = known_id(self.obstacle, self.rules.materials(), "obstacle")
        return self

    def metrics(self) -> Sequence[Metric]:
        return Metric("hits"), Metric("unfinished", rate=True)

    def labels(self) -> Mapping[str, Sequence[str]]:
        return {"material": [self.obstacle]}

    def engine(self) -> Engine:
        from sim.games.warzone.experiments import fieldworks_engine

        laws = {
            "base": self.base,
            "rulings": self.rulings,
            "fieldworks": self.rules.fieldworks,
            "materials": [self.rules.materials()[self.obstacle]],
        }
        hits = {"damage": self.damage, "explosive": self.explosive, "most_hits": MOST_HITS}
        return Engine(
            fieldworks_engine.play_breach, pack(fieldworks_engine.Breach, laws=laws, **hits)
        )
