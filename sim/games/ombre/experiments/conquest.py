"""The `conquest` experiment."""

from collections.abc import Sequence
from typing import ClassVar, Self

from pydantic import model_validator

from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import group, printed
from sim.core.kernels.records import pack
from sim.core.language import later
from sim.games.ombre.keys.rules import Building, ConquestRules, ConquestRulings


class Conquest(Experiment):
    """One 2d6 roll to take a hex. By default it is adjacent and empty, on the first attempt."""

    name: ClassVar[str] = "conquest"
    default_trials: ClassVar[int] = 10_000_000

    adjacent: bool = printed("The hex touches one of the attacker's", True)
    building: Building = printed("What stands on the hex", Building.NONE)
    ruins: bool = printed("The hex holds ruins", False)
    shielded: bool = printed("The hex touches a generator of its owner", False)
    generators: int = printed("If shielded, by how many generators", 1, ge=1, le=6)
    beaten: bool = printed("The hex belongs to the coalition just fought", False)
    attempt: int = printed("Which attempt of the turn this is", 1, ge=1, le=100)
    failures: int = printed("How many of the earlier attempts failed", 0, ge=0, le=99)
    rules: ConquestRules = group(ConquestRules)
    rulings: ConquestRulings = group(ConquestRulings)

    @model_validator(mode="after")
    def _failures_came_before(self) -> Self:
        if self.failures >= self.attempt:
            raise InputError(
                later("must be less than attempt, which is {attempt}.", attempt=self.attempt),
                "failures",
            )
        return self

    def metrics(self) -> Sequence[Metric]:
        return (Metric("success", rate=True),)

    def engine(self) -> Engine:
        from sim.games.ombre.rules import conquest_roll

        attack = {
            "adjacent": self.adjacent,
            "building": self.building,
            "ruins": self.ruins,
            "generators": self.generators * self.shielded,
            "beaten": self.beaten,
            "attempts": self.attempt - 1,
            "taken": self.attempt - 1 - self.failures,
        }
        rules = {"numbers": self.rules.conquest, **vars(self.rulings)}
        setup = pack(conquest_roll.Setup, rules=rules, attack=attack)
        return Engine(conquest_roll.play, setup, sides=(6, 6))
